/* events.c: the list of listeners. */
#include "cjvm/runtime/events.h"

typedef struct Subscription {
    EventKind kind;
    Listener *listener;
    bool active; /* One that has ended keeps its place, for a dispatch may be under way. */
} Subscription;

uint64_t events_with_listeners;
static Buffer subscriptions;

static Subscription *subscription_of(EventKind kind, Listener *listener)
{
    for (size_t i = 0; i < ITEM_COUNT(Subscription, subscriptions); i++) {
        Subscription *subscription = &ITEMS(Subscription, subscriptions)[i];
        if (subscription->kind == kind && subscription->listener == listener)
            return subscription;
    }
    Subscription *added = buffer_extend(&subscriptions, sizeof *added);
    *added = (Subscription){kind, listener, false};
    return added;
}

void events_set_listening(EventKind kind, Listener *listener, bool listens)
{
    subscription_of(kind, listener)->active = listens;
    uint64_t kinds = 0;
    for (size_t i = 0; i < ITEM_COUNT(Subscription, subscriptions); i++)
        kinds |= (uint64_t)ITEMS(Subscription, subscriptions)[i].active
                 << ITEMS(Subscription, subscriptions)[i].kind;
    events_with_listeners = kinds;
}

void events_listen(EventKind kind, Listener *listener)
{
    events_set_listening(kind, listener, true);
}

void event_dispatch(const Event *event)
{
    /* The list may grow, and so move, while a listener waits for its turn to stop the world. */
    for (size_t i = 0; i < ITEM_COUNT(Subscription, subscriptions); i++) {
        Subscription subscription = ITEMS(Subscription, subscriptions)[i];
        if (subscription.kind == event->kind && subscription.active)
            subscription.listener(event);
    }
}
