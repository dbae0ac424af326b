/* redefinition.c: changing the code of classes under running threads. */
#include "cjvm/interpreter/redefinition.h"

#include "cjvm/heap.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/events.h"
#include "deoptimize.h"

#include <unistd.h>

/* A version is pinned for as long as it takes to load a class, unless a debugger has stopped the loader. */
enum { PIN_RETRIES = 2000, MICROSECONDS_BETWEEN_RETRIES = 1000 };

typedef struct Change {
    Class *cls, *draft;
    Handle token;
    size_t position; /* In the request. If a class is there twice, its last draft wins. */
    uint32_t old_version;
} Change;

/* An agent may name every class at once. So each search of the VM's code or classes serves a whole batch. */
typedef struct Batch {
    Change *changes; /* In the order of compare_changes. */
    size_t count;
} Batch;

#define EACH_CHANGE(change, batch) \
    for (Change *change = (batch)->changes; change < (batch)->changes + (batch)->count; change++)

static int compare_classes(const void *a, const void *b)
{
    return COMPARE((uintptr_t)((const Change *)a)->cls, (uintptr_t)((const Change *)b)->cls);
}

static int compare_changes(const void *a, const void *b)
{
    int order = compare_classes(a, b);
    return order ? order : COMPARE(((const Change *)a)->position, ((const Change *)b)->position);
}

/* NULL if the class is not in the batch. */
static const Change *change_of(const Batch *batch, Class *cls)
{
    return bsearch(&(Change){.cls = cls}, batch->changes, batch->count, sizeof(Change), compare_classes);
}

static bool is_replaced(const Method *method, const void *batch)
{
    return method->bytecode && change_of(batch, method->owner);
}

static void take_back_classes(const Batch *batch)
{
    AUTO_BUFFER elided = {0};
    EACH_CHANGE (change, batch) {
        for (uint32_t i = 0; i < change->cls->method_count; i++) {
            Method *method = &change->cls->methods[i];
            if (!method->bytecode)
                continue;
            if (call_may_be_elided(method) && !methods_are_equivalent(method, &change->draft->methods[i]))
                buffer_append(&elided, &method, sizeof(Method *));
            take_back_translations(method);
            if (method->literal_code)
                take_back_code(code_at(method->literal_code));
        }
    }
    take_back_hot_code(is_replaced, batch);
    take_back_elided_calls(ITEMS(const Method *, elided), ITEM_COUNT(Method *, elided));
}

/* Code that was made from the old bytecode must name that, for as long as some frame has yet to leave it. */
static void rename_methods(const Batch *batch)
{
    EACH_LISTED_CODE(code)
    {
        for (Scope *scope = code->scopes; scope < code->scopes + code->scope_count; scope++) {
            const Change *change = change_of(batch, scope->method->owner);
            if (change)
                scope->method = method_in_version(scope->method, (uint16_t)change->old_version);
        }
        if (code->method == code->scopes->method)
            continue;
        code->method = code->scopes->method;
        for (Code *stub = code_at(code->stubs); stub; stub = code_at(stub->next))
            stub->method = code->method;
    }
}

static bool has_changed_supertype(const Batch *batch, Class *cls)
{
    for (uint32_t i = 0; i < cls->secondary_count; i++)
        if (change_of(batch, meta_decode(cls->secondaries[i])))
            return true;
    while (cls && !change_of(batch, cls))
        cls = cls->super;
    return cls;
}

/* The class library drops what it has cached of a class's members, inherited ones too, when this count
 * changes. */
static void forget_reflection(const Batch *batch)
{
    for (const Loader *keeper = vm->loaders; keeper; keeper = keeper->next)
        for (Class *cls = keeper->classes; cls; cls = cls->next)
            if (has_changed_supertype(batch, cls))
                FIELD_AT(int32_t, class_mirror(cls), FIELD("java/lang/Class", "classRedefinedCount"))++;
}

/* Whether one was on that rests on a changed class. */
static bool turn_off_stand_ins(const Batch *batch)
{
    AUTO_BUFFER classes = {0};
    EACH_CHANGE (change, batch)
        if (change->cls->loader == vm->boot_loader)
            buffer_append(&classes, &change->cls, sizeof(Class *));
    return classes.size && jdk_classes_changed(ITEMS(Class *, classes), ITEM_COUNT(Class *, classes));
}

static void apply(const Batch *batch)
{
    take_back_classes(batch);
    EACH_CHANGE (change, batch)
        change->old_version = change->cls->version;
    EACH_CHANGE (change, batch)
        version_install(change->cls, change->draft);
    rename_methods(batch);
    forget_reflection(batch);
    if (turn_off_stand_ins(batch))
        take_back_everything();
    frames_catch_up();
}

/* False, with nothing done, while one of the classes has its version pinned. */
static bool try_to_apply(Thread *thread, const Batch *batch)
{
    safepoint_begin(thread);
    bool possible = true;
    EACH_CHANGE (change, batch)
        possible &= !version_is_pinned(change->cls);
    if (possible) {
        apply(batch);
        EACH_CHANGE (change, batch)
            EMIT(EVENT_CLASS_REDEFINED, .thread = thread, .cls = change->cls);
    }
    safepoint_end(thread);
    return possible;
}

void classes_expect_transformers(void)
{
    if (!jdk_expect_transformers())
        return;
    take_back_everything();
    frames_catch_up();
}

RedefinitionError classes_redefine(Thread *thread, const Redefinition *redefinitions, size_t count)
{
    AUTO_FREE Change *changes = checked_calloc(count, sizeof *changes);
    RedefinitionError error = REDEFINITION_OK;
    for (size_t i = 0; i < count && !error; i++) {
        Object *token = NULL;
        Bytes file = {redefinitions[i].bytes, (uint32_t)redefinitions[i].size};
        changes[i] = (Change){.cls = redefinitions[i].cls, .position = i};
        error = version_prepare(thread, changes[i].cls, file, &changes[i].draft, &token);
        changes[i].token = handle_new(token);
    }
    if (!error)
        qsort(changes, count, sizeof *changes, compare_changes);
    for (int retries = 0; !error && !try_to_apply(thread, &(Batch){changes, count}); retries++) {
        if (retries == PIN_RETRIES)
            error = REDEFINITION_CLASS_IN_USE;
        thread_leave_vm(thread);
        usleep(MICROSECONDS_BETWEEN_RETRIES);
        thread_enter_vm(thread);
    }
    for (size_t i = 0; i < count && changes[i].token; i++)
        handle_free(changes[i].token);
    return error;
}
