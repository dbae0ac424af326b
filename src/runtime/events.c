/* events.c: the list of listeners. */
#include "cjvm/runtime/events.h"

typedef struct Subscription {
    EventKind kind;
    Listener *listener;
} Subscription;

uint32_t events_with_listeners;
BytecodeFilter *events_bytecode_filter;
static Buffer subscriptions;

void events_listen(EventKind kind, Listener *listener)
{
    buffer_append(&subscriptions, &(Subscription){kind, listener}, sizeof(Subscription));
    events_with_listeners |= 1U << kind;
}

void event_dispatch(const Event *event)
{
    /* The list may grow, and so move, while a listener waits for its turn to stop the world. */
    for (size_t i = 0; i < ITEM_COUNT(Subscription, subscriptions); i++) {
        Subscription subscription = ITEMS(Subscription, subscriptions)[i];
        if (subscription.kind == event->kind)
            subscription.listener(event);
    }
}
