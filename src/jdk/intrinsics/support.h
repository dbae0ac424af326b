/* support.h: what intrinsics are written with: outcomes, arguments, range checks and allocation. */
#ifndef CJVM_INTRINSICS_SUPPORT_H
#define CJVM_INTRINSICS_SUPPORT_H

#include "cjvm/heap.h"
#include "cjvm/jdk/intrinsics.h"
#include "cjvm/metaspace.h"
#include "cjvm/thread.h"

#define FAMILY(name, basis)
#define FUNCTION(class_name, name, descriptor, function) Intrinsic intrinsic_##function;
#define ONE_INSTRUCTION(class_name, name, descriptor, op)
#include "methods.h"
#undef FAMILY
#undef FUNCTION
#undef ONE_INSTRUCTION

#define INTRINSIC(name) Outcome intrinsic_##name(Thread *thread, const Slot *args)

#define DEFINE_INTRINSIC(name, outcome) \
    INTRINSIC(name) \
    { \
        return outcome; \
    }

#define DECLINED ((Outcome){0, false})
#define DONE ((Outcome){0, true})

static inline Outcome int_outcome(int32_t result)
{
    return (Outcome){(uint32_t)result, true};
}

static inline Outcome long_outcome(int64_t result)
{
    return (Outcome){(uint64_t)result, true};
}

static inline Outcome double_outcome(double result)
{
    return long_outcome(DOUBLE_VALUE(result).j);
}

/* Declines for NULL, which is what a failed allocation gives. */
static inline Outcome object_outcome(const Object *result)
{
    return (Outcome){ref_encode(result), result != NULL};
}

/* Arguments, by slot. */
#define OBJECT_ARG(slot) ref_decode(args[slot])
#define INT_ARG(slot) ((int32_t)args[slot])
#define LONG_ARG(slot) long_in(&args[slot])
#define DOUBLE_ARG(slot) (LONG_VALUE(LONG_ARG(slot)).d)

static inline int64_t long_in(const Slot *slot)
{
    int64_t value;
    memcpy(&value, slot, sizeof value);
    return value;
}

/* Whether the array is there, and has `count` elements from `start`. */
static inline bool has_range(const Object *array, int64_t start, int64_t count)
{
    return array && start >= 0 && count >= 0 && start + count <= array_length(array);
}

/* For an intrinsic that may touch a mapped file. After a fault it declines, and the call then throws. */
static inline Outcome unless_faulted(const Thread *thread, Outcome outcome)
{
    return thread_has_faulted(thread) ? DECLINED : outcome;
}

/* The address of `count` units of `size` bytes from unit `start` of a primitive array, or NULL. */
static inline void *units_in(const Object *array, int64_t start, int64_t count, int64_t size)
{
    bool fits = array && start >= 0 && count >= 0 &&
                (start + count) * size <= (int64_t)array_length(array) << class_of(array)->element_shift;
    return fits ? ELEMENTS(char, array) + start * size : NULL;
}

/* The name is a literal, so this compiles to a few comparisons. */
#define IS_BOOT_CLASS(cls, class_name) \
    ((cls)->name->length == sizeof(class_name) - 1 && \
     !memcmp((cls)->name->text, class_name, sizeof(class_name) - 1) && (cls)->loader == vm->boot_loader)

/* What an object or null, and a long offset after it, stand for to Unsafe. */
static inline void *unsafe_address(const Slot *args)
{
    return (void *)((uintptr_t)OBJECT_ARG(0) + (uintptr_t)LONG_ARG(1));
}

/* arrays.c: the index of the first byte that differs, or `size`. */
size_t bytes_mismatch(const uint8_t *x, const uint8_t *y, size_t size);

enum { LARGEST_RESULT = 64 << 20 }; /* In bytes. It is far below every limit that the library checks. */

/* These give a young object, or NULL rather than collect. */
static inline Object *try_new(Thread *thread, const Class *cls, size_t size)
{
    Object *object = heap_try_allocate(thread, size);
    if (UNLIKELY(!object) && size <= LARGEST_RESULT)
        object = heap_try_allocate_slowly(thread, size);
    if (object)
        object->class_word = meta_encode(cls);
    return object;
}

static inline Object *try_new_array(Thread *thread, const Class *cls, int64_t length)
{
    Object *array = length < 0 ? NULL : try_new(thread, cls, array_size(cls, (size_t)length));
    if (array)
        ((Array *)array)->length = (int32_t)length;
    return array;
}

#endif
