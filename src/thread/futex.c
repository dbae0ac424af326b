/* futex.c: futexes and permits. */
#include "scheduler.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NANOS_PER_SECOND = 1000000000 };

int64_t deadline_after(int64_t timeout)
{
    int64_t deadline;
    return timeout == FOREVER || __builtin_add_overflow(os_nanos(), timeout, &deadline) ? FOREVER : deadline;
}

bool futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t deadline)
{
    struct timespec end = {deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
    long result = syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected,
                          deadline == FOREVER ? NULL : &end, NULL, FUTEX_BITSET_MATCH_ANY);
    return result == 0 || errno != ETIMEDOUT;
}

void futex_wake_all(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

enum { PERMIT_ABSENT, PERMIT_GIVEN, PERMIT_AWAITED, PERMIT_AWAITED_IN_TURN };

void permit_give(Permit *permit)
{
    uint32_t former = atomic_exchange(&permit->state, PERMIT_GIVEN);
    if (former == PERMIT_AWAITED)
        futex_wake_all(&permit->state);
    else if (former == PERMIT_AWAITED_IN_TURN)
        turns_wake(permit);
}

bool permit_try_take(Permit *permit)
{
    return permit->state != PERMIT_ABSENT && atomic_exchange(&permit->state, PERMIT_ABSENT) == PERMIT_GIVEN;
}

bool permit_take(Permit *permit, int64_t deadline)
{
    uint32_t absent = PERMIT_ABSENT;
    if (atomic_compare_exchange_strong(&permit->state, &absent, PERMIT_AWAITED)) {
        while (permit->state == PERMIT_AWAITED && futex_wait(&permit->state, PERMIT_AWAITED, deadline))
            continue;
    }
    return permit_try_take(permit);
}

bool permit_take_in_turn(Thread *thread, Permit *permit, int64_t deadline)
{
    uint32_t absent = PERMIT_ABSENT;
    if (atomic_compare_exchange_strong(&permit->state, &absent, PERMIT_AWAITED_IN_TURN))
        turn_wait(thread, permit, deadline);
    return permit_try_take(permit);
}
