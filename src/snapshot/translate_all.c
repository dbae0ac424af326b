/* translate_all.c: resolves and translates methods in advance, so that running one writes to no page of
 * the snapshot. Neither has an effect that a program can see. */
#include "snapshot.h"

#include "cjvm/interpreter/ahead.h"
#include "cjvm/jdk/run_state.h"
#include "cjvm/metaspace/shelves.h"
#include "cjvm/natives.h"

/* ---- Resolving ---- */

static bool is_loaded(const ConstantPool *pool, int class_index)
{
    const Symbol *name = pool_symbol(pool, class_index);
    size_t dimensions = strspn(name->text, "[");
    if (dimensions && name->text[dimensions] != 'L')
        return true;
    if (dimensions)
        name = symbol_find(name->text + dimensions + 1, name->length - dimensions - 2);
    const Module *module = name ? built_in_module_of(name) : NULL;
    return module && class_find_loaded(module->loader, name);
}

/* Resolves what a bytecode refers to, unless that would load another class. */
static void resolve_operand(Thread *thread, Method *method, const Bytecode *at)
{
    Class *owner = method->owner;
    const ConstantPool *pool = &owner->pool;
    bool is_member = at->opcode >= BC_getstatic && at->opcode <= BC_invokeinterface;
    if (is_member && is_loaded(pool, pool->entries[at->index].first)) {
        if (at->opcode <= BC_putfield)
            link_field(thread, method, at->opcode, at->index);
        else
            link_method(thread, method, at->opcode, at->index);
    } else if (at->opcode == BC_ldc && pool->tags[at->index] == CONSTANT_String) {
        /* A string's first hashCode writes to it, which would copy its page. */
        Handle string = resolve_string(thread, owner, at->index);
        if (string)
            CALL(thread, "java/lang/String", "hashCode", "()I", OBJECT_VALUE(ref_decode(*string)));
    } else if (at->opcode == BC_new || at->opcode == BC_anewarray || at->opcode == BC_checkcast ||
               at->opcode == BC_instanceof || at->opcode == BC_ldc) {
        Class *cls = pool->tags[at->index] == CONSTANT_Class && is_loaded(pool, at->index)
                         ? resolve_class(thread, owner, at->index)
                         : NULL;
        if (cls && at->opcode == BC_anewarray)
            class_array_of(thread, cls);
    }
    thread->exception = NULL; /* It will be thrown again if the bytecode ever runs. */
}

/* ---- Translating ---- */

static bool may_run(const Method *method)
{
    const Class *cls = method->owner;
    return cls->state != CLASS_LOADED && !(method->name == vm->clinit_name && class_is_initialized(cls)) &&
           !(method->flags & ACC_ABSTRACT) && !(method->traits & TRAIT_POLYMORPHIC);
}

void drop_code(void)
{
    for (Loader *loader = vm->loaders; loader; loader = loader->next) {
        loader->listed_code = loader->assumptions = 0;
        for (Class *cls = loader->classes; cls; cls = cls->next)
            for (uint32_t i = 0; i < cls->method_count; i++)
                cls->methods[i].code = vm->untranslated;
    }
}

/* The next entry whose method may run, or NULL after the last. `previous` is NULL at first. */
static const RehearsedMethod *next_rehearsed(const Buffer *rehearsed, const RehearsedMethod *previous)
{
    size_t at = previous ? (size_t)((const char *)previous - rehearsed->data) + rehearsed_size(previous) : 0;
    while (at < rehearsed->size) {
        const RehearsedMethod *entry = (const void *)(rehearsed->data + at);
        if (may_run(entry->method))
            return entry;
        at += rehearsed_size(entry);
    }
    return NULL;
}

/* The methods that may run, as Method pointers. Those of the rehearsal come first, and may come again. */
static Buffer list_methods(const Buffer *rehearsed, const Buffer *classes)
{
    Buffer methods = {0};
    for (const RehearsedMethod *entry = NULL; (entry = next_rehearsed(rehearsed, entry));)
        buffer_append(&methods, &entry->method, sizeof(Method *));
    EACH (Class *, cls, *classes) {
        if (!patterns_match(jdk_translated_classes, (*cls)->name->text))
            continue;
        for (Method *method = (*cls)->methods; method < (*cls)->methods + (*cls)->method_count; method++)
            if (may_run(method))
                buffer_append(&methods, &method, sizeof(Method *));
    }
    return methods;
}

static void select_all(Thread *thread, const Buffer *classes)
{
    EACH (Class *, cls, *classes)
        if ((*cls)->state != CLASS_LOADED)
            class_select_ahead(thread, *cls);
}

/* Only what is translated already can be inlined. A method that serves programs comes after the hot code, so
 * that it is really called, and gathers the program's own tallies. */
static void translate_rehearsed(Thread *thread, const Buffer *rehearsed, const Buffer *classes)
{
    for (const RehearsedMethod *entry = NULL; (entry = next_rehearsed(rehearsed, entry));)
        if (entry->tally_size)
            method_warm_ahead(entry->method, (Bytes){entry->tallies, entry->tally_size});
    for (const RehearsedMethod *entry = NULL; (entry = next_rehearsed(rehearsed, entry));)
        if (!entry->tally_size && !entry->serves_programs)
            method_translate_ahead(entry->method);
    select_all(thread, classes);
    for (const RehearsedMethod *entry = NULL; (entry = next_rehearsed(rehearsed, entry));)
        if (entry->tally_size)
            method_heat_ahead(entry->method);
}

void translate_all(Thread *thread, ImageKind kind)
{
    /* Code that has run is scattered and, until it is hot, writes to itself as it runs again. */
    drop_code();
    AUTO_BUFFER classes = list_classes();
    EACH (Class *, cls, classes)
        if (!(*cls)->keeper->permanent) /* A collection must not unload it from under these lists. */
            loader_depend_on(vm->boot_loader, *cls);
    AUTO_BUFFER rehearsed = rehearse_calls(thread, kind);
    AUTO_BUFFER methods = list_methods(&rehearsed, kind == IMAGE_FULL ? &classes : &(Buffer){0});
    EACH (Method *, method, methods)
        EACH_BYTECODE (at, *method)
            resolve_operand(thread, *method, &at);
    EACH (Class *, cls, classes)
        if ((*cls)->state == CLASS_LINKED && !(*cls)->preset)
            class_set_constant_values(thread, *cls);
    drop_code(); /* Resolving has run some Java. */
    translate_rehearsed(thread, &rehearsed, &classes);
    EACH (Method *, method, methods)
        if ((*method)->code == vm->untranslated)
            method_translate_ahead(*method);
    select_all(thread, &classes);
    EACH (Class *, cls, classes)
        for (Method *method = (*cls)->methods; method < (*cls)->methods + (*cls)->method_count; method++)
            if (method->flags & ACC_NATIVE)
                native_bind_ahead(method);
}
