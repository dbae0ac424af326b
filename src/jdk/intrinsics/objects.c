/* objects.c: intrinsics of Object, Class, Thread and Unsafe, whose natives are too small for a frame. */
#include "support.h"

INTRINSIC(hash_code)
{
    int32_t hash = args[0] ? object_try_hash(thread, OBJECT_ARG(0)) : 0;
    return hash ? int_outcome(hash) : DECLINED;
}

INTRINSIC(current_thread)
{
    return object_outcome(thread->current);
}

#define CLASS_ARG(slot) class_of_mirror(OBJECT_ARG(slot))
#define CLASS_TEST(name, present, test) \
    INTRINSIC(name) \
    { \
        return (present) ? int_outcome(test) : DECLINED; \
    }

CLASS_TEST(is_instance, args[0], args[1] && class_is_subtype(class_of(OBJECT_ARG(1)), CLASS_ARG(0)))
CLASS_TEST(is_assignable_from, args[0] && args[1],
           args[0] == args[1] || class_is_subtype(CLASS_ARG(1), CLASS_ARG(0)))
CLASS_TEST(is_array, args[0], class_is_array(CLASS_ARG(0)))
CLASS_TEST(is_primitive, args[0], class_is_primitive(CLASS_ARG(0)))
CLASS_TEST(is_interface, args[0], class_is_interface(CLASS_ARG(0)))

INTRINSIC(refers_to)
{
    return args[0] ? int_outcome(FIELD_AT(Ref, OBJECT_ARG(0), vm->offsets.reference_referent) == args[1])
                   : DECLINED;
}

/* ---- Unsafe. The arguments are the Unsafe, an object or null, an offset, and then the values. ---- */

#define TARGET(type) ((_Atomic type *)unsafe_address(args + 1))

/* As INTRINSIC, for a method of Unsafe. It declines if the receiver is null. */
#define UNSAFE_INTRINSIC(name) \
    ALWAYS_INLINE Outcome name(Thread *thread, const Slot *args); \
    DEFINE_INTRINSIC(name, LIKELY(args[0]) ? name(thread, args) : DECLINED) \
    ALWAYS_INLINE Outcome name(Thread *thread, const Slot *args)

static Outcome after_reference_store(const Slot *args, Ref stored, uint32_t result)
{
    if (args[1])
        write_barrier(vm_base, args[1], unsafe_address(args + 1), stored);
    return int_outcome((int32_t)result);
}

UNSAFE_INTRINSIC(compare_and_set_int)
{
    int32_t expected = INT_ARG(4);
    return unless_faulted(
        thread, int_outcome(atomic_compare_exchange_strong(TARGET(int32_t), &expected, INT_ARG(5))));
}

UNSAFE_INTRINSIC(compare_and_set_long)
{
    int64_t expected = LONG_ARG(4);
    return unless_faulted(
        thread, int_outcome(atomic_compare_exchange_strong(TARGET(int64_t), &expected, LONG_ARG(6))));
}

UNSAFE_INTRINSIC(compare_and_set_reference)
{
    Ref expected = args[4];
    return after_reference_store(args, args[5],
                                 atomic_compare_exchange_strong(TARGET(Ref), &expected, args[5]));
}

UNSAFE_INTRINSIC(get_and_add_int)
{
    return unless_faulted(thread, int_outcome(atomic_fetch_add(TARGET(int32_t), INT_ARG(4))));
}

UNSAFE_INTRINSIC(get_and_add_long)
{
    return unless_faulted(thread, long_outcome(atomic_fetch_add(TARGET(int64_t), LONG_ARG(4))));
}

UNSAFE_INTRINSIC(get_and_set_int)
{
    return unless_faulted(thread, int_outcome(atomic_exchange(TARGET(int32_t), INT_ARG(4))));
}

UNSAFE_INTRINSIC(get_and_set_reference)
{
    return after_reference_store(args, args[4], atomic_exchange(TARGET(Ref), args[4]));
}

UNSAFE_INTRINSIC(full_fence)
{
    atomic_thread_fence(memory_order_seq_cst);
    return DONE;
}

UNSAFE_INTRINSIC(half_fence)
{
    atomic_thread_fence(memory_order_acq_rel);
    return DONE;
}
