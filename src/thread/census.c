/* census.c: counting the live platform threads, and finding one by its id. */
#include "cjvm/heap.h"
#include "life.h"

enum { FIRST_BUCKET_COUNT = 16 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Census census;

/* A hash table, chained through ThreadLife.next_in_bucket, with at least one bucket for each thread. */
static ThreadLife *first_buckets[FIRST_BUCKET_COUNT], **buckets = first_buckets;
static uint32_t bucket_count = FIRST_BUCKET_COUNT;

static ThreadLife **bucket_of(int64_t id)
{
    return &buckets[((uint64_t)id * GOLDEN_RATIO >> 32) % bucket_count];
}

static void insert(ThreadLife *life)
{
    life->next_in_bucket = *bucket_of(life->id);
    *bucket_of(life->id) = life;
}

static void grow(void)
{
    ThreadLife **old = buckets;
    uint32_t old_count = bucket_count;
    bucket_count *= 2;
    buckets = checked_calloc(bucket_count, sizeof(ThreadLife *));
    for (uint32_t i = 0; i < old_count; i++) {
        for (ThreadLife *life = old[i], *next; life; life = next) {
            next = life->next_in_bucket;
            insert(life);
        }
    }
    if (old != first_buckets)
        free(old);
}

/* The link that leads to the thread with that id, or else the NULL that ends its chain. */
static ThreadLife **link_to(int64_t id)
{
    ThreadLife **link = bucket_of(id);
    while (*link && (*link)->id != id)
        link = &(*link)->next_in_bucket;
    return link;
}

void census_add(const Thread *thread)
{
    pthread_mutex_lock(&mutex);
    census.started++;
    census.live++;
    census.daemons += !thread->life->keeps_vm_alive;
    census.peak = MAX(census.peak, census.live);
    if ((uint32_t)census.live > bucket_count)
        grow();
    thread->life->id = thread_id(thread);
    insert(thread->life);
    pthread_mutex_unlock(&mutex);
}

void census_remove(const Thread *thread)
{
    pthread_mutex_lock(&mutex);
    census.live--;
    census.daemons -= !thread->life->keeps_vm_alive;
    census.ended_allocation += (int64_t)heap_allocated_bytes(thread);
    ThreadLife **link = link_to(thread->life->id);
    assert(*link == thread->life);
    *link = thread->life->next_in_bucket;
    pthread_mutex_unlock(&mutex);
}

Census census_take(void)
{
    pthread_mutex_lock(&mutex);
    Census copy = census;
    pthread_mutex_unlock(&mutex);
    return copy;
}

void census_reset_peak(void)
{
    pthread_mutex_lock(&mutex);
    census.peak = census.live;
    pthread_mutex_unlock(&mutex);
}

Object *census_find(int64_t id)
{
    pthread_mutex_lock(&mutex);
    const ThreadLife *life = *link_to(id);
    Object *object = life ? life->thread->object : NULL;
    pthread_mutex_unlock(&mutex);
    return object;
}

int64_t census_cpu_nanos(int64_t id, bool user_only)
{
    pthread_mutex_lock(&mutex);
    const ThreadLife *life = *link_to(id);
    int64_t nanos = life ? thread_cpu_nanos(life->thread, user_only) : -1;
    pthread_mutex_unlock(&mutex);
    return nanos;
}
