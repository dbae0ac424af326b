/* monitor_table.c: a hash table of Monitors, in stripes that each have their own mutex. */
#include "monitor_table.h"

enum { STRIPES = 32 };

typedef struct Stripe {
    _Alignas(64) pthread_mutex_t mutex;
    Monitor **chains;
    uint32_t chain_count, monitor_count;
    Monitor *spare;
} Stripe;

static Stripe stripes[STRIPES] = {[0 ... STRIPES - 1] = {.mutex = PTHREAD_MUTEX_INITIALIZER}};

static Monitor **chain_of(const Stripe *stripe, uint32_t hash)
{
    return &stripe->chains[hash / STRIPES & (stripe->chain_count - 1)];
}

static void insert(Stripe *stripe, Monitor *monitor)
{
    Monitor **chain = chain_of(stripe, monitor->hash);
    monitor->next = *chain;
    *chain = monitor;
}

static void grow(Stripe *stripe)
{
    AUTO_FREE Monitor **former = stripe->chains;
    uint32_t former_count = stripe->chain_count;
    stripe->chain_count = MAX(4, 2 * former_count);
    stripe->chains = checked_calloc(stripe->chain_count, sizeof(Monitor *));
    for (uint32_t i = 0; i < former_count; i++) {
        for (Monitor *monitor = former[i], *next; monitor; monitor = next) {
            next = monitor->next;
            insert(stripe, monitor);
        }
    }
}

Monitor *monitor_open(Thread *thread, Object *object)
{
    ASSERT_IN_VM(thread);
    uint32_t hash = (uint32_t)object_hash(thread, object);
    Stripe *stripe = &stripes[hash % STRIPES];
    pthread_mutex_lock(&stripe->mutex);
    if (stripe->monitor_count == stripe->chain_count)
        grow(stripe);
    for (Monitor *monitor = *chain_of(stripe, hash); monitor; monitor = monitor->next)
        if (monitor->object == object)
            return monitor;
    Monitor *monitor = stripe->spare ? stripe->spare : checked_calloc(1, sizeof *monitor);
    stripe->spare = NULL;
    *monitor = (Monitor){.object = object, .hash = hash};
    insert(stripe, monitor);
    stripe->monitor_count++;
    return monitor;
}

void monitor_close(Monitor *monitor)
{
    Stripe *stripe = &stripes[monitor->hash % STRIPES];
    if (!monitor->entry_queue.first && !monitor->virtual_entry_queue.first && !monitor->wait_set.first) {
        Monitor **link = chain_of(stripe, monitor->hash);
        while (*link != monitor)
            link = &(*link)->next;
        *link = monitor->next;
        stripe->monitor_count--;
        free(stripe->spare);
        stripe->spare = monitor;
    }
    pthread_mutex_unlock(&stripe->mutex);
}

static void monitor_visit_roots(Monitor *monitor, RootVisitor *visitor)
{
    visit_pointer(visitor, &monitor->object);
    for (Waiter *waiter = monitor->wait_set.first; waiter; waiter = waiter->next)
        visit_pointer(visitor, &waiter->virtual_thread);
    for (Waiter *waiter = monitor->virtual_entry_queue.first; waiter; waiter = waiter->next)
        visit_pointer(visitor, &waiter->virtual_thread);
}

void monitors_visit_roots(RootVisitor *visitor)
{
    for (Stripe *stripe = stripes; stripe < stripes + STRIPES; stripe++)
        for (uint32_t i = 0; stripe->monitor_count && i < stripe->chain_count; i++)
            for (Monitor *monitor = stripe->chains[i]; monitor; monitor = monitor->next)
                monitor_visit_roots(monitor, visitor);
}

static void link_between(WaiterQueue *queue, Waiter *waiter, Waiter *previous, Waiter *next)
{
    waiter->previous = previous;
    waiter->next = next;
    *(previous ? &previous->next : &queue->first) = waiter;
    *(next ? &next->previous : &queue->last) = waiter;
}

void queue_add_first(WaiterQueue *queue, Waiter *waiter)
{
    link_between(queue, waiter, NULL, queue->first);
}

void queue_add_last(WaiterQueue *queue, Waiter *waiter)
{
    link_between(queue, waiter, queue->last, NULL);
}

void queue_remove(WaiterQueue *queue, Waiter *waiter)
{
    *(waiter->previous ? &waiter->previous->next : &queue->first) = waiter->next;
    *(waiter->next ? &waiter->next->previous : &queue->last) = waiter->previous;
}
