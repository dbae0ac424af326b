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
    ThreadLife *life;
} Waiter;

typedef struct WaiterQueue {
    Waiter *first, *last;
} WaiterQueue;

typedef struct Monitor {
    Object *object;
    uint32_t hash;
    struct Monitor *next;
    WaiterQueue entry_queue, wait_set;
} Monitor;

/* Finds or makes an object's Monitor, for this thread's sole use until monitor_close. Nothing in between
 * may collect. */
Monitor *monitor_open(Thread *thread, Object *object);
void monitor_close(Monitor *monitor);

void queue_add_first(WaiterQueue *queue, Waiter *waiter);
void queue_add_last(WaiterQueue *queue, Waiter *waiter);
void queue_remove(WaiterQueue *queue, Waiter *waiter);

#endif
