/* monitor_table.h: the queues of threads that are blocked on an object or waiting on it.
 *
 * An object has a Monitor only while a thread is in one of its queues. It is found by the object's
 * identity hash, so the object needs no room for a pointer to it. */
#ifndef CJVM_THREAD_MONITOR_TABLE_H
#define CJVM_THREAD_MONITOR_TABLE_H

#include "life.h"

typedef enum WaiterState {
    WAITER_WAITING,  /* In the wait set. */
    WAITER_ENTERING, /* In the entry queue. */
    WAITER_WOKEN,    /* In neither: it competes for the lock, and sets MARK_QUEUED if it wins. */
} WaiterState;

typedef struct Waiter {
    struct Waiter *next, *previous;
    _Atomic WaiterState state;
    ThreadLife *life;       /* Of a thread that sleeps here; NULL for a virtual thread off its carrier. */
    Object *virtual_thread; /* Valid while it is in a queue. */
    bool in_wait;           /* For a virtual thread: it came from Object.wait, not from monitorenter, */
    bool notified;          /* and need not look for an interrupt. */
} Waiter;

typedef struct WaiterQueue {
    Waiter *first, *last;
} WaiterQueue;

typedef struct Monitor {
    Object *object;
    uint32_t hash;
    struct Monitor *next;
    WaiterQueue wait_set;
    /* One thread of each is woken. A virtual thread alone would not do: it may find no carrier, if those
     * are all blocked here. */
    WaiterQueue entry_queue, virtual_entry_queue;
} Monitor;

/* Finds or makes an object's Monitor, for this thread's sole use until monitor_close. Nothing in between
 * may collect. */
Monitor *monitor_open(Thread *thread, Object *object);
void monitor_close(Monitor *monitor);

void queue_add_first(WaiterQueue *queue, Waiter *waiter);
void queue_add_last(WaiterQueue *queue, Waiter *waiter);
void queue_remove(WaiterQueue *queue, Waiter *waiter);

/* Emits EVENT_MONITOR_CONTENDED, whose listeners see the thread as blocked. */
void report_contention(Thread *thread, Object *object);

/* ---- The steps of monitor.c that virtual_monitor.c shares. None of them collects. ---- */

bool lock_by_spinning(Thread *thread, Object *object, const Waiter *waiter);
/* Either locks the object after all, or puts the waiter in its entry queue and returns false. */
bool lock_or_enqueue(Thread *thread, Object *object, Waiter *waiter);
/* Also unlocks the object. The lock records stay, which is how the thread gets all its entries back. */
void wait_set_join(Thread *thread, Object *object, Waiter *waiter);
/* False if a notification came first. */
bool wait_set_leave(Thread *thread, Object *object, Waiter *waiter);

#endif
