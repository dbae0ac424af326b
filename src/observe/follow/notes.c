/* notes.c: which methods are watched, and what has been worked out about classes and methods. */
#include "follow.h"

#include "cjvm/metaspace/versions.h"

enum { LARGEST_KEPT_LAYOUT = 256 };

static MethodPatterns watched;
static Arena arena;
static Table classes, methods;

void watch_methods(const char *list)
{
    method_patterns_add(&watched, list);
}

bool method_is_watched(const Method *method)
{
    return method_patterns_match(&watched, method);
}

/* ---- Notes. Both kinds start with the pointer that they are found by. ---- */

static bool is_about(const void *notes, const void *subject)
{
    return *(const void *const *)notes == subject;
}

ClassNotes *class_notes_if_any(const Class *cls)
{
    return table_find(&classes, pointer_hash(cls), is_about, cls);
}

ClassNotes *class_notes(const Class *cls)
{
    ClassNotes *notes = class_notes_if_any(cls);
    if (notes)
        return notes;
    Buffer name = {0};
    print_class(&name, cls);
    notes = checked_calloc(1, sizeof *notes);
    *notes = (ClassNotes){.cls = cls, .name = name.data};
    table_insert(&classes, &arena, pointer_hash(cls), notes);
    return notes;
}

MethodNotes *method_notes(const Method *method)
{
    MethodNotes *notes = table_find(&methods, pointer_hash(method), is_about, method);
    if (notes)
        return notes;
    Buffer name = {0};
    print_method(&name, method);
    ClassNotes *owner = class_notes(class_current(method->owner));
    notes = checked_calloc(1, sizeof *notes);
    *notes = (MethodNotes){method,
                           owner,
                           owner->methods,
                           name.data,
                           .is_watched = method_is_watched(method),
                           .version = method->owner->version};
    owner->methods = notes;
    table_insert(&methods, &arena, pointer_hash(method), notes);
    return notes;
}

const SlotLayout *method_layout(MethodNotes *notes, int bci)
{
    static SlotLayout *scratch;
    const Method *method = notes->method;
    if (notes->layouts && notes->layouts[bci])
        return notes->layouts[bci];
    size_t room = (size_t)local_count(method) + method->max_stack;
    scratch = checked_realloc(scratch, sizeof(SlotLayout) + room);
    if (!method->bytecode) {
        scratch->count = argument_letters(method, scratch->letters);
        return scratch;
    }
    if (!notes->types) {
        notes->types = slot_types_new(method);
        notes->layout_count = method->code_length;
        notes->layouts = checked_calloc(notes->layout_count, sizeof(SlotLayout *));
    }
    SlotLayout *layout = scratch;
    layout->count = slot_types_at(notes->types, bci, layout->letters);
    if (room <= LARGEST_KEPT_LAYOUT) {
        notes->layouts[bci] = layout;
        scratch = NULL;
    }
    return layout;
}

/* ---- Classes that are unloaded or redefined ---- */

/* It does not read the method, whose memory may be gone. */
static void forget_method(MethodNotes *notes)
{
    table_remove(&methods, pointer_hash(notes->method), notes);
    for (uint32_t bci = 0; bci < notes->layout_count; bci++)
        free(notes->layouts[bci]);
    free(notes->layouts);
    slot_types_free(notes->types);
    notes->method = NULL;
    notes->types = NULL;
    notes->layouts = NULL;
    notes->layout_count = 0;
}

void class_notes_forget(const Class *cls)
{
    ClassNotes *notes = class_notes_if_any(cls);
    if (!notes)
        return;
    for (MethodNotes *each = notes->methods; each; each = each->next)
        if (each->method)
            forget_method(each);
    table_remove(&classes, pointer_hash(cls), notes);
    notes->cls = NULL;
}

void method_notes_set_aside(const Class *cls)
{
    const ClassNotes *notes = class_notes_if_any(cls);
    for (MethodNotes *each = notes ? notes->methods : NULL; each; each = each->next) {
        Method *method = (Method *)each->method;
        if (!method || method->owner != cls)
            continue;
        if (!method->bytecode) { /* A native method's frames go on naming the class itself. */
            each->version = cls->version;
            continue;
        }
        forget_method(each);
        each->method = method_in_version(method, (uint16_t)each->version);
        table_insert(&methods, &arena, pointer_hash(each->method), each);
    }
}

void method_notes_forget_freed(void)
{
    MethodNotes *notes;
    for (uint32_t cursor = 0; (notes = table_next(&methods, &cursor));) {
        const Class *version = notes->owner->cls;
        while (version && version->version != notes->version)
            version = version->previous_version;
        if (!version)
            forget_method(notes);
    }
}
