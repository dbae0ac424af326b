/* locks.c: the monitors that a strand holds, and what it waits for.
 *
 * Only the program's objects count, and those that it has seen. The library takes many locks of its own,
 * which would mean nothing to a reader. A lock of java.util.concurrent needs no list here, because a field
 * of the lock names its owner. */
#include "follow.h"

#include "cjvm/jdk.h"

static bool concerns_program(const Object *object)
{
    const Class *cls = class_of(object);
    return identity_if_any(ref_encode(object)) ||
           class_is_programs(cls->shape == SHAPE_MIRROR ? class_of_mirror(object) : cls);
}

/* Object.wait gives a monitor up, but leaves its records in place. */
static void list_monitors(const Thread *thread, const Object *given_up, Buffer *numbers)
{
    for (uint32_t i = 0; i < thread->frames.lock_count; i++) {
        const LockRecord *record = &thread->frames.locks[i];
        const Object *object = ref_decode(record->object);
        if (record->kind == LOCK_FIRST && object != given_up && concerns_program(object))
            buffer_append(numbers, &identity_of(object)->number, sizeof(uint32_t));
    }
}

bool locks_update(Strand *strand, const Thread *thread, Waiting waiting, const Object *awaited)
{
    static Buffer held;
    Locks *locks = &strand->locks;
    held.size = 0;
    list_monitors(thread, waiting == WAITING_FOR_NOTICE ? awaited : NULL, &held);
    uint32_t number = awaited && concerns_program(awaited) ? identity_of(awaited)->number : 0;
    if (!number)
        waiting = NOT_WAITING;
    if (waiting == locks->waiting && number == locks->awaited && held.size == locks->held.size &&
        (!held.size || memcmp(held.data, locks->held.data, held.size) == 0))
        return false;
    Buffer spare = locks->held;
    *locks = (Locks){held, waiting, number};
    held = spare;
    return true;
}

/* A platform thread parks in a native method of Unsafe. A virtual one leaves its carrier instead. */
Waiting method_parks(const Method *method, const Slot *arguments)
{
    enum { TIME_SLOT = 2 }; /* Of Unsafe.park(boolean isAbsolute, long time). */
    const Symbol *owner = method->owner->name;
    if (owner == SYMBOL("jdk/internal/misc/Unsafe") && method->name == SYMBOL("park"))
        return arguments && slot_load(arguments + TIME_SLOT, 'J').j ? WAITING_PARKED_AWHILE : WAITING_PARKED;
    if (owner != SYMBOL("java/lang/VirtualThread"))
        return NOT_WAITING;
    return method->name == SYMBOL("park")        ? WAITING_PARKED
           : method->name == SYMBOL("parkNanos") ? WAITING_PARKED_AWHILE
                                                 : NOT_WAITING;
}

const Object *park_blocker(const Thread *thread)
{
    return field_load_ref(thread->current, FIELD("java/lang/Thread", "parkBlocker"));
}
