/* dependents.c: finding the code that rests on a fact, when the fact stops holding.
 *
 * Hot code records its assumptions about fields and about overriding. Nothing is recorded for redefinition
 * and breakpoints, which most runs never meet: its scopes say which methods it has inlined, and their
 * bytecode says which calls it may have left out. */
#include "cjvm/interpreter.h"
#include "cjvm/jdk/intrinsics.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/events.h"
#include "cjvm/runtime/options.h"
#include "deoptimize.h"
#include "frames.h"
#include "linker.h"

/* Its method goes back to the translation before it, which has the profile to make it hot again. */
void take_back_code(Code *code)
{
    if (code->taken_back)
        return;
    code->taken_back = true;
    if (code->effort != EFFORT_HOT)
        code_enlist(code); /* A frozen frame may still name it when its class is redefined. */
    Code *usable = code->method->code;
    while (usable && usable->taken_back)
        usable = usable->previous;
    code->method->code = usable ? usable : vm->untranslated;
}

void take_back_translations(const Method *method)
{
    for (Code *code = method->code; code && code != vm->untranslated && !code->reports; code = code->previous)
        take_back_code(code);
}

void take_back_hot_code(MethodTest *test, const void *subject)
{
    EACH_LISTED_CODE(code)
    for (uint32_t i = 0; i < code->scope_count && !code->taken_back; i++)
        if (test(code->scopes[i].method, subject))
            take_back_code(code);
}

static bool is_same_method(const Method *method, const void *other)
{
    return method == other;
}

void take_back_method(Method *method)
{
    if (method->code == vm->untranslated)
        return; /* Only a method that has been translated is inlined. */
    take_back_translations(method);
    take_back_hot_code(is_same_method, method);
}

bool call_may_be_elided(Method *callee)
{
    return method_is_empty(callee) || intrinsic_function_of(callee) != NO_INTRINSIC ||
           intrinsic_instruction_of(callee) != INTRINSIC_none;
}

/* Calls go by name, because hot code also elides a virtual call whose receiver it knows. */
static int compare_names(const void *first, const void *second)
{
    const Method *a = *(const Method *const *)first, *b = *(const Method *const *)second;
    return a->name != b->name ? COMPARE((uintptr_t)a->name, (uintptr_t)b->name)
                              : COMPARE((uintptr_t)a->descriptor, (uintptr_t)b->descriptor);
}

typedef struct Callees {
    const Method **methods; /* In the order of compare_names. */
    size_t count;
} Callees;

static bool may_call(const Method *method, const void *subject)
{
    const Callees *callees = subject;
    const ConstantPool *pool = &method->owner->pool;
    EACH_BYTECODE (at, method) {
        if (at.opcode < BC_invokevirtual || at.opcode > BC_invokeinterface)
            continue;
        const Method *named = &(Method){.name = pool_member_name(pool, at.index),
                                        .descriptor = pool_member_descriptor(pool, at.index)};
        if (bsearch(&named, callees->methods, callees->count, sizeof(Method *), compare_names))
            return true;
    }
    return false;
}

static void take_back_callers_in(const Class *cls, const Callees *callees)
{
    for (const Method *method = cls->methods; method < cls->methods + cls->method_count; method++)
        if (method->code != vm->untranslated && may_call(method, callees))
            take_back_translations(method);
}

void take_back_elided_calls(const Method **methods, size_t count)
{
    if (!count)
        return;
    qsort(methods, count, sizeof(Method *), compare_names);
    Callees callees = {methods, count};
    take_back_hot_code(may_call, &callees);
    for (const Loader *keeper = vm->loaders; keeper; keeper = keeper->next)
        for (const Class *cls = keeper->classes; cls; cls = cls->next)
            for (const Class *version = cls; version; version = version->previous_version)
                take_back_callers_in(version, &callees);
}

void take_back_everything(void)
{
    EACH_LISTED_CODE(code)
    if (code->effort == EFFORT_HOT && code->method->bytecode)
        take_back_code(code);
    for (const Loader *keeper = vm->loaders; keeper; keeper = keeper->next)
        for (const Class *cls = keeper->classes; cls; cls = cls->next)
            for (const Class *version = cls; version; version = version->previous_version)
                for (uint32_t i = 0; i < version->method_count; i++)
                    if (version->methods[i].bytecode)
                        take_back_translations(&version->methods[i]);
}

/* A thread that a debugger follows may run only code that reports. */
static bool must_leave(const Thread *thread, const Code *code)
{
    return code && (code->taken_back || (thread->reports && !code->reports));
}

void thread_catch_up(Thread *thread)
{
    Instruction **pc = &thread->pc;
    for (Frame *frame = thread->frames.top; frame != thread->frames.bottom; pc = &frame++->return_pc)
        if (UNLIKELY(must_leave(thread, frame->code)))
            frame_take_back(frame, pc);
}

void frames_catch_up(void)
{
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        thread_catch_up(thread);
}

static void take_back_running_code(const Event *event)
{
    if (event->collection->number % options.take_back_stress)
        return;
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        for (const Frame *frame = thread->frames.top; frame != thread->frames.bottom; frame++)
            if (frame->code && frame->code->method->bytecode && frame->code->effort != EFFORT_LITERAL &&
                frame->code->effort != EFFORT_STUB)
                take_back_code(frame->code);
    frames_catch_up();
}

void take_back_under_stress(void)
{
    events_listen(EVENT_COLLECTION_ENDED, take_back_running_code);
}

/* ---- Assumptions ---- */

/* See `assume` in translator/facts.c for the other half. */
static void withdraw(Thread *thread, const void *member, _Atomic uint16_t *traits)
{
    uint16_t known = atomic_load(traits);
    if (!(known & TRAIT_VARIES))
        known = atomic_fetch_or(traits, TRAIT_VARIES);
    if (!(known & TRAIT_ASSUMED))
        return;
    safepoint_begin(thread);
    for (const Loader *keeper = vm->loaders; keeper; keeper = keeper->next) {
        for (MetaWord next = keeper->assumptions; next;) {
            const Assumption *assumption = meta_decode(next);
            if (assumption->member == meta_encode(member))
                take_back_code(code_at(assumption->code));
            next = assumption->next;
        }
    }
    frames_catch_up();
    atomic_fetch_and(traits, ~TRAIT_ASSUMED);
    safepoint_end(thread);
}

void field_make_unstable(Thread *thread, Field *field)
{
    if ((field->flags & (ACC_STATIC | ACC_FINAL)) == (ACC_STATIC | ACC_FINAL))
        withdraw(thread, field, &field->traits);
}

/* The constructors that will run on the class's instances may have been translated without their call of
 * Object's, which registers the finalizer. */
static void admit_finalizer(Thread *thread, Class *cls)
{
    cls->above_finalizer = true;
    if (!cls->super->super || cls->super->above_finalizer)
        return;
    safepoint_begin(thread);
    for (Class *above = cls->super; above->super && !above->above_finalizer; above = above->super) {
        above->above_finalizer = true;
        for (uint32_t i = 0; i < above->method_count; i++)
            if (above->methods[i].name == vm->init_name)
                take_back_method(&above->methods[i]);
    }
    frames_catch_up();
    safepoint_end(thread);
}

void code_admit_class(Thread *thread, Class *cls)
{
    if (!cls->super || class_is_interface(cls))
        return;
    if (cls->traits & TRAIT_FINALIZER)
        admit_finalizer(thread, cls);
    for (uint32_t i = 0; i < MIN(cls->vtable_count, cls->super->vtable_count); i++)
        if (cls->vtable[i] != cls->super->vtable[i])
            withdraw(thread, cls->super->vtable[i], &cls->super->vtable[i]->traits);
}
