/* memory.c: the natives that stand for the heap: Runtime's sizes, java.lang.ref and String.intern. */
#include "cjvm/heap.h"
#include "cjvm/natives/builtin.h"

/* ---- java.lang.Runtime ---- */

static Value runtime_gc(Thread *thread, Slot *args)
{
    heap_collect_explicitly(thread);
    return VOID_VALUE;
}

static Value runtime_free_memory(Thread *thread, Slot *args)
{
    /* Other threads may make both sizes grow. Reading this one first keeps the difference from being
     * negative. */
    size_t used = heap_used();
    return LONG_VALUE((int64_t)(heap_committed() - used));
}

static Value runtime_total_memory(Thread *thread, Slot *args)
{
    return LONG_VALUE((int64_t)heap_committed());
}

static Value runtime_max_memory(Thread *thread, Slot *args)
{
    return LONG_VALUE((int64_t)heap_max());
}

static const Builtin runtime_methods[] = {
    {"gc", "()V", runtime_gc},
    {"freeMemory", "()J", runtime_free_memory},
    {"totalMemory", "()J", runtime_total_memory},
    {"maxMemory", "()J", runtime_max_memory},
    {0},
};

/* ---- java.lang.ref ---- */

static Value reference_take_pending(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(references_take_pending());
}

static Value reference_has_pending(Thread *thread, Slot *args)
{
    return INT_VALUE(references_are_pending());
}

static Value reference_await_pending(Thread *thread, Slot *args)
{
    references_await_pending(thread);
    return VOID_VALUE;
}

static Value reference_get(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(field_load_ref(arg_object(args, 0), vm->offsets.reference_referent));
}

static Value reference_refers_to(Thread *thread, Slot *args)
{
    return INT_VALUE(field_load_ref(arg_object(args, 0), vm->offsets.reference_referent) ==
                     arg_object(args, 1));
}

static Value reference_clear(Thread *thread, Slot *args)
{
    field_store_ref(arg_object(args, 0), vm->offsets.reference_referent, NULL);
    return VOID_VALUE;
}

static const Builtin reference_methods[] = {
    {"getAndClearReferencePendingList", NULL, reference_take_pending},
    {"hasReferencePendingList", "()Z", reference_has_pending},
    {"waitForReferencePendingList", "()V", reference_await_pending},
    {"get0", NULL, reference_get},
    {"refersTo0", NULL, reference_refers_to},
    {"clear0", "()V", reference_clear},
    {0},
};

static const Builtin finalizer_methods[] = {
    {"isFinalizationEnabled", "()Z", builtin_yes},
    {"reportComplete", NULL, NULL}, /* Only for the flight recorder. */
    {0},
};

/* ---- java.lang.String ---- */

static Value intern_receiver(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(string_intern(arg_object(args, 0)));
}

const BuiltinClass memory_builtins[] = {
    {"java/lang/Runtime", runtime_methods},
    {"java/lang/ref/Reference", reference_methods},
    {"java/lang/ref/PhantomReference", reference_methods},
    {"java/lang/ref/Finalizer", finalizer_methods},
    {"java/lang/String", METHODS({"intern", NULL, intern_receiver})},
    {0},
};
