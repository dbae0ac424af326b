/* roster.c: finding live threads by their ids. */
#include "management.h"

#include "cjvm/thread/inspection.h"

static int compare_ids(const void *first, const void *second)
{
    int64_t first_id = thread_id(*(Thread *const *)first), second_id = thread_id(*(Thread *const *)second);
    return (first_id > second_id) - (first_id < second_id);
}

void roster_take(Buffer *roster)
{
    for (Thread *thread = threads_first(); thread; thread = thread->next)
        if (thread_is_alive(thread))
            buffer_append(roster, &thread, sizeof(Thread *));
    if (roster->size)
        qsort(roster->data, ITEM_COUNT(Thread *, *roster), sizeof(Thread *), compare_ids);
}

static int compare_with_id(const void *key, const void *entry)
{
    int64_t wanted = *(const int64_t *)key, id = thread_id(*(Thread *const *)entry);
    return (wanted > id) - (wanted < id);
}

Thread *roster_find(const Buffer *roster, int64_t id)
{
    if (!roster->size)
        return NULL;
    Thread *const *found =
        bsearch(&id, roster->data, ITEM_COUNT(Thread *, *roster), sizeof(Thread *), compare_with_id);
    return found ? *found : NULL;
}
