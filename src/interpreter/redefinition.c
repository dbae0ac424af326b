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
} Change;

static void take_back_class(Class *cls, const Class *draft)
{
    for (uint32_t i = 0; i < cls->method_count; i++) {
        Method *method = &cls->methods[i];
        if (!method->bytecode)
            continue;
        if (call_may_be_elided(method) && !methods_are_equivalent(method, &draft->methods[i]))
            take_back_elided_calls(method);
        take_back_method(method);
        if (method->literal_code)
            take_back_code(code_at(method->literal_code));
    }
}

/* Code that was made from the old bytecode must name that, for as long as some frame has yet to leave it. */
static void rename_methods(const Class *cls, const Class *old)
{
    EACH_LISTED_CODE(code)
    {
        for (Scope *scope = code->scopes; scope < code->scopes + code->scope_count; scope++) {
            size_t index = ((uintptr_t)scope->method - (uintptr_t)cls->methods) / sizeof(Method);
            if (index < cls->method_count)
                scope->method = &old->methods[index];
        }
        if (code->method == code->scopes->method)
            continue;
        code->method = code->scopes->method;
        for (Code *stub = code_at(code->stubs); stub; stub = code_at(stub->next))
            stub->method = code->method;
    }
}

/* The class library drops what it has cached of a class's members, inherited ones too, when this count
 * changes. */
static void forget_reflection(const Class *redefined)
{
    bool has_subtypes = !(redefined->flags & ACC_FINAL);
    for (const Loader *keeper = vm->loaders; keeper; keeper = keeper->next)
        for (const Class *cls = has_subtypes || keeper == redefined->keeper ? keeper->classes : NULL; cls;
             cls = cls->next)
            if (class_is_subtype(cls, redefined))
                FIELD_AT(int32_t, class_mirror(cls), FIELD("java/lang/Class", "classRedefinedCount"))++;
}

static void apply(const Change *change)
{
    take_back_class(change->cls, change->draft);
    rename_methods(change->cls, version_install(change->cls, change->draft));
    forget_reflection(change->cls);
}

/* False, with nothing done, while one of the classes has its version pinned. */
static bool try_to_apply(Thread *thread, const Change *changes, size_t count)
{
    safepoint_begin(thread);
    bool possible = true;
    for (size_t i = 0; i < count; i++)
        possible &= !version_is_pinned(changes[i].cls);
    for (size_t i = 0; possible && i < count; i++)
        apply(&changes[i]);
    bool lost_stand_ins = false;
    for (size_t i = 0; possible && i < count; i++)
        lost_stand_ins |= jdk_class_changed(changes[i].cls);
    if (lost_stand_ins)
        take_back_everything();
    frames_catch_up();
    for (size_t i = 0; possible && i < count; i++)
        EMIT(EVENT_CLASS_REDEFINED, .thread = thread, .cls = changes[i].cls);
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
        changes[i].cls = redefinitions[i].cls;
        error = version_prepare(thread, changes[i].cls, file, &changes[i].draft, &token);
        changes[i].token = handle_new(token);
    }
    for (int retries = 0; !error && !try_to_apply(thread, changes, count); retries++) {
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
