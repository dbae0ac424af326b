/* monitor.c: synchronized, wait and notify (JLS 17.1, 17.2), beyond the fast paths of thin_lock.h.
 *
 * A thread that cannot get a lock spins for a while, then sets MARK_QUEUED and sleeps in the object's
 * entry queue. The owner clears both bits as it leaves, and wakes one sleeper if MARK_QUEUED was set.
 * That thread competes with any newcomers. It sets MARK_QUEUED again whether it wins or goes back to
 * sleep, so the rest of the queue is not forgotten, and no second thread is woken meanwhile.
 *
 * The fast exit is a plain store, which could wipe out MARK_QUEUED. So the first thread ever to block on
 * an object sets MARK_CONTENDED and calls fence_all_threads. After that, either it sees the owner's store,
 * or the owner sees MARK_CONTENDED after its store and looks in the queue. All later exits are atomic. */
#include "cjvm/jdk.h"
#include "cjvm/runtime/events.h"
#include "cjvm/thread/turns.h"
#include "monitor_table.h"

enum { FIRST_LOCK_CAPACITY = 16, LONGEST_BACKOFF = 256 };

/* ---- The lock bits ---- */

/* Under a seed no lock is thin: every entry comes to this file, and so does every exit of a contended one. */
static bool note_locked(Thread *thread, Object *object)
{
    if (UNLIKELY(options.seeded)) {
        object->mark |= MARK_CONTENDED;
        report_edge(thread, ACCESS_ACQUIRE, object, 0);
    }
    return true;
}

static bool try_lock(Thread *thread, Object *object, uint8_t bits)
{
    uint8_t state = atomic_load_explicit(lock_byte(object), memory_order_relaxed);
    return !(state & MARK_LOCKED) &&
           atomic_compare_exchange_strong(lock_byte(object), &state, state | bits) &&
           note_locked(thread, object);
}

/* Looks ever more rarely, so that a busy owner keeps the object in its cache. */
bool lock_by_spinning(Thread *thread, Object *object, const Waiter *waiter)
{
    uint8_t bits = waiter->state == WAITER_WOKEN ? MARK_LOCKED | MARK_QUEUED : MARK_LOCKED;
    if (UNLIKELY(options.seeded))
        return try_lock(thread, object, bits);
    for (int backoff = 4; backoff <= LONGEST_BACKOFF && !thread->poll; backoff *= 2) {
        if (try_lock(thread, object, bits))
            return true;
        for (int i = 0; i < backoff; i++)
            spin_pause();
    }
    return false;
}

static WaiterQueue *entry_queue_for(Monitor *monitor, const Waiter *waiter)
{
    return waiter->life ? &monitor->entry_queue : &monitor->virtual_entry_queue;
}

bool lock_or_enqueue(Thread *thread, Object *object, Waiter *waiter)
{
    Monitor *monitor = monitor_open(thread, object);
    if (!lock_is_contended(object)) {
        object->mark |= MARK_CONTENDED;
        fence_all_threads();
    }
    bool locked = !(atomic_fetch_or(lock_byte(object), MARK_LOCKED | MARK_QUEUED) & MARK_LOCKED);
    if (!locked) {
        if (waiter->state == WAITER_WOKEN) /* It lost to a newcomer, and keeps its place. */
            queue_add_first(entry_queue_for(monitor, waiter), waiter);
        else
            queue_add_last(entry_queue_for(monitor, waiter), waiter);
        waiter->state = WAITER_ENTERING;
    }
    monitor_close(monitor);
    return locked && note_locked(thread, object);
}

/* Returns a copy, because the Waiter may be gone as soon as its state says that it is woken. */
static Waiter wake_first(WaiterQueue *queue)
{
    Waiter *waiter = queue->first;
    if (!waiter)
        return (Waiter){0};
    Waiter copy = {.life = waiter->life, .virtual_thread = waiter->virtual_thread};
    queue_remove(queue, waiter);
    waiter->state = WAITER_WOKEN;
    return copy;
}

static void wake_successor(Thread *thread, Object *object)
{
    Monitor *monitor = monitor_open(thread, object);
    ThreadLife *life = wake_first(&monitor->entry_queue).life;
    Object *virtual_thread = wake_first(&monitor->virtual_entry_queue).virtual_thread;
    monitor_close(monitor);
    if (life)
        permit_give(&life->nudge);
    if (virtual_thread)
        jdk_virtual_thread_wake(virtual_thread);
}

/* A thread that is suspended meanwhile goes on as far as lock_contended. */
static bool await_nudge(Thread *thread, int64_t deadline)
{
    return thread_await_even_if_suspended(thread, &thread->life->nudge, deadline);
}

static void await_turn(Thread *thread, const Waiter *waiter)
{
    while (waiter->state != WAITER_WOKEN)
        await_nudge(thread, FOREVER);
}

/* Locks life->monitor, however long that takes. The waiter is in no queue. */
static void lock_contended(Thread *thread, Waiter *waiter)
{
    ThreadLife *life = thread->life;
    for (;;) {
        if (UNLIKELY(thread->poll & POLL_SUSPEND)) {
            /* This thread is about to be suspended, so another waiter must get its turn. */
            wake_successor(thread, life->monitor);
            thread_await_resumption(thread);
        }
        if (lock_by_spinning(thread, life->monitor, waiter) || lock_or_enqueue(thread, life->monitor, waiter))
            break;
        thread_set_status(thread, STATUS_BLOCKED);
        await_turn(thread, waiter);
    }
    thread_set_status(thread, STATUS_RUNNABLE);
}

void report_contention(Thread *thread, Object *object)
{
    if (!event_is_wanted(EVENT_MONITOR_CONTENDED))
        return;
    thread->life->monitor = object;
    thread_set_status(thread, STATUS_BLOCKED);
    EMIT(EVENT_MONITOR_CONTENDED, .thread = thread, .object = object);
}

static void unlock(Thread *thread, Object *object)
{
    report_edge(thread, ACCESS_RELEASE, object, 0);
    if (atomic_fetch_and(lock_byte(object), (uint8_t)~MARK_LOCK_MASK) & MARK_QUEUED)
        wake_successor(thread, object);
}

/* ---- Lock records ---- */

/* The newest of the thread's records for an object, or NULL. */
static LockRecord *find_record(const FrameStack *stack, const Object *object)
{
    Ref ref = ref_encode(object);
    for (uint32_t i = stack->lock_count; i-- > 0;)
        if (stack->locks[i].object == ref)
            return &stack->locks[i];
    return NULL;
}

bool monitor_is_held(const Thread *thread, const Object *object)
{
    return (*lock_byte((Object *)object) & MARK_LOCKED) && find_record(&thread->frames, object);
}

/* The records are in order of depth, so those of the top frame come last. An object's first one is its
 * LOCK_FIRST, here and in exit_record. */
void lock_record_insert(FrameStack *stack, LockRecord record)
{
    if (stack->lock_count == stack->lock_capacity) {
        stack->lock_capacity = MAX(FIRST_LOCK_CAPACITY, 2 * stack->lock_capacity);
        stack->locks = checked_realloc(stack->locks, stack->lock_capacity * sizeof record);
        stack->thin_limit = options.seeded ? 0 : stack->lock_capacity;
    }
    uint32_t at = stack->lock_count++;
    for (; at > 0 && stack->locks[at - 1].depth > record.depth; at--) {
        LockRecord *later = &stack->locks[at];
        *later = stack->locks[at - 1];
        if (later->object == record.object && later->kind == LOCK_FIRST) {
            later->kind = LOCK_NESTED;
            record.kind = LOCK_FIRST;
        }
    }
    stack->locks[at] = record;
}

static void enter_at_depth(Thread *thread, Object *object, uint32_t depth)
{
    LockKind kind = monitor_is_held(thread, object) ? LOCK_NESTED : LOCK_FIRST;
    bool is_contended = kind == LOCK_FIRST && !try_lock(thread, object, MARK_LOCKED);
    if (is_contended) {
        ROOT(thread, object);
        ThreadLife *life = thread->life;
        report_contention(thread, object);
        life->monitor = object;
        lock_contended(thread, &(Waiter){.life = life});
        life->monitor = NULL;
    }
    lock_record_insert(&thread->frames,
                       (LockRecord){.object = ref_encode(object), .kind = kind, .depth = depth});
    if (is_contended)
        EMIT(EVENT_MONITOR_ENTERED, .thread = thread, .object = object);
}

static void exit_record(Thread *thread, LockRecord *record)
{
    FrameStack *stack = &thread->frames;
    LockRecord removed = *record;
    for (const LockRecord *end = &stack->locks[--stack->lock_count]; record < end; record++) {
        *record = record[1];
        if (record->object == removed.object && removed.kind == LOCK_FIRST) {
            record->kind = LOCK_FIRST;
            removed.kind = LOCK_NESTED;
        }
    }
    if (removed.kind == LOCK_FIRST)
        unlock(thread, ref_decode(removed.object));
    else if (removed.kind == LOCK_RELEASED)
        wake_successor(thread, ref_decode(removed.object));
}

static bool refuse_stranger(Thread *thread)
{
    return THROW(thread, IllegalMonitorStateException, "current thread is not owner");
}

void monitor_enter(Thread *thread, Object *object)
{
    ASSERT_IN_VM(thread);
    enter_at_depth(thread, object, frame_depth(&thread->frames, thread->frames.top));
}

/* Locking is structured (JVMS 2.11.10): a frame can leave only what it has entered. */
bool monitor_exit(Thread *thread, Object *object)
{
    ASSERT_IN_VM(thread);
    LockRecord *record = find_record(&thread->frames, object);
    if (!record || record->depth != frame_depth(&thread->frames, thread->frames.top))
        return THROW(thread, IllegalMonitorStateException, NULL);
    exit_record(thread, record);
    return true;
}

void monitor_enter_unscoped(Thread *thread, Object *object)
{
    enter_at_depth(thread, object, 0);
}

bool monitor_exit_unscoped(Thread *thread, Object *object)
{
    FrameStack *stack = &thread->frames;
    for (uint32_t i = 0; i < stack->lock_count && stack->locks[i].depth == 0; i++) {
        if (stack->locks[i].object == ref_encode(object)) {
            exit_record(thread, &stack->locks[i]);
            return true;
        }
    }
    return refuse_stranger(thread);
}

void monitors_exit_all(Thread *thread)
{
    while (thread->frames.lock_count)
        exit_record(thread, &thread->frames.locks[thread->frames.lock_count - 1]);
}

/* ---- Waiting ---- */

void wait_set_join(Thread *thread, Object *object, Waiter *waiter)
{
    Monitor *monitor = monitor_open(thread, object);
    object->mark |= MARK_CONTENDED; /* No fast exit is under way, since this thread is the owner. */
    waiter->state = WAITER_WAITING;
    queue_add_last(&monitor->wait_set, waiter);
    monitor_close(monitor);
    unlock(thread, object);
}

bool wait_set_leave(Thread *thread, Object *object, Waiter *waiter)
{
    if (waiter->state != WAITER_WAITING)
        return false;
    Monitor *monitor = monitor_open(thread, object);
    bool waiting = waiter->state == WAITER_WAITING;
    if (waiting)
        queue_remove(&monitor->wait_set, waiter);
    monitor_close(monitor);
    return waiting;
}

bool monitor_wait(Thread *thread, Object *object, int64_t timeout)
{
    if (!monitor_is_held(thread, object))
        return refuse_stranger(thread);
    ROOT(thread, object);
    EMIT(EVENT_MONITOR_WAITING, .thread = thread, .object = object, .nanos = timeout);
    if (thread_is_disturbed(thread)) {
        EMIT(EVENT_MONITOR_WAITED, .thread = thread, .object = object);
        return thread_check_interrupt(thread, NULL);
    }
    ThreadLife *life = thread->life;
    int64_t deadline = program_deadline(timeout);
    Waiter waiter = {.life = life};
    life->monitor = object;
    thread_set_status(thread, timeout == FOREVER ? STATUS_WAITING : STATUS_TIMED_WAITING);
    wait_set_join(thread, object, &waiter);
    while (waiter.state == WAITER_WAITING && !thread_is_disturbed(thread) && await_nudge(thread, deadline))
        continue;
    bool notified = !wait_set_leave(thread, life->monitor, &waiter);
    if (notified)
        await_turn(thread, &waiter);
    lock_contended(thread, &waiter);
    life->monitor = NULL;
    EMIT(EVENT_MONITOR_WAITED, .thread = thread, .object = object,
         .index = !notified && !thread_is_disturbed(thread));
    /* A thread that has used up a notification must not throw (JLS 17.2.4). */
    return notified || thread_check_interrupt(thread, NULL);
}

/* A notified thread could not get the lock yet, so it moves to the entry queue without waking. */
bool monitor_notify(Thread *thread, Object *object, bool all)
{
    if (!monitor_is_held(thread, object))
        return refuse_stranger(thread);
    if (!lock_is_contended(object))
        return true;
    Monitor *monitor = monitor_open(thread, object);
    for (bool wanted = true; wanted && monitor->wait_set.first; wanted = all) {
        Waiter *waiter = monitor->wait_set.first;
        queue_remove(&monitor->wait_set, waiter);
        queue_add_last(entry_queue_for(monitor, waiter), waiter);
        if (waiter->life) {
            thread_set_status(waiter->life->thread, STATUS_BLOCKED);
        } else {
            waiter->notified = true;
            jdk_virtual_thread_notify(waiter->virtual_thread);
        }
        waiter->state = WAITER_ENTERING;
        *lock_byte(object) |= MARK_QUEUED;
    }
    monitor_close(monitor);
    return true;
}
