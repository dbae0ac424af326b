/* collect.c: when to collect, which collection to run, and when to give up. */
#include "collector.h"

#define ALLOCATION_FAILURE "Allocation Failure"

/* The overhead limit is reached by FUTILE_LIMIT futile full collections in a row. One is futile if it took
 * the first percentage of the time since the one before, and freed less than the second percentage of the
 * heap. */
enum { FUTILE_LIMIT = 5, FUTILE_TIME_PERCENT = 98, FUTILE_FREED_PERCENT = 2 };

static size_t expected_promotion; /* In bytes, by the next minor collection. */
static uint32_t futile_collections;
static int64_t last_full_end, paused_since_last_full;

/* When Eden runs out, all threads find out at once. One collects, and the others wait here. */
static pthread_mutex_t turn_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn_ended = PTHREAD_COND_INITIALIZER;
static bool turn_taken;

static void stop_world(Thread *thread)
{
    safepoint_begin_moving(thread);
    for (Thread *each = threads_first(); each; each = each->next)
        heap_retire_buffer(each);
    pages_prefer_huge();
}

static void resume_world(Thread *thread)
{
    spaces_trim_stack();
    threads_rouse_helpers();
    safepoint_end(thread);
    references_announce();
}

/* ---- The two collections ---- */

static bool promotion_should_fit(void)
{
    size_t young = space_used(&heap.eden) + space_used(heap.from);
    return space_room(&heap.old) >= MIN(young, expected_promotion);
}

/* An old generation that has passed its capacity is due for a full collection instead. */
static bool minor_is_worthwhile(void)
{
    return heap.old.top <= heap.old.end && promotion_should_fit();
}

/* False if a promotion failed. */
static bool collect_minor(const char *cause)
{
    Collection collection;
    statistics_begin(&collection, COLLECTION_MINOR, cause);
    MinorOutcome outcome = minor_collect(&collection);
    expected_promotion = MAX(outcome.promoted + outcome.promoted / 8, expected_promotion / 2);
    if (!collection.promotion_failed)
        sizing_after_minor(collection.before[AREA_EDEN].used, outcome.work);
    statistics_end(&collection);
    paused_since_last_full += collection.end - collection.start;
    if (options.gc_stress && !collection.promotion_failed)
        stress_after_collection(COLLECTION_MINOR);
    return !collection.promotion_failed;
}

static bool was_futile(const Collection *collection, size_t freed)
{
    int64_t paused = paused_since_last_full + collection->end - collection->start;
    return heap_is_crowded() && freed < heap_max() / 100 * FUTILE_FREED_PERCENT &&
           paused >= (collection->end - last_full_end) / 100 * FUTILE_TIME_PERCENT;
}

/* `needed` is the size of the allocation that waits for it, if one does. */
static void collect_full(const char *cause, SoftPolicy policy, size_t needed)
{
    Collection collection;
    size_t used = heap_used();
    statistics_begin(&collection, COLLECTION_FULL, cause);
    mark_live_objects(policy);
    /* Under stress, half of the collections move all that they can. */
    bool stressed = options.gc_stress && heap_collector_statistics(COLLECTION_FULL).count % 2;
    compact_live_objects(policy != SOFT_CLEAR_STALE || heap_is_crowded() || stressed);
    sizing_after_full(needed, needed == 0);
    references_tick();
    statistics_end(&collection);

    futile_collections = needed && was_futile(&collection, used - heap_used()) ? futile_collections + 1 : 0;
    last_full_end = collection.end;
    paused_since_last_full = 0;
    expected_promotion /= 2;
    if (options.gc_stress)
        stress_after_collection(COLLECTION_FULL);
}

/* ---- Allocation failure ---- */

static char *claim_after_full(size_t size, SoftPolicy policy)
{
    collect_full(ALLOCATION_FAILURE, policy, size);
    char *start = heap_claim(size);
    return start ? start : heap_claim_old(size);
}

/* Tries ever more thorough collections. Before it gives up with *error, soft references are all cleared,
 * and the snapshot's objects are traced. */
static char *make_room(size_t size, const char **error)
{
    char *start = NULL;
    if (!heap_is_large(size) && minor_is_worthwhile() && collect_minor(ALLOCATION_FAILURE))
        start = heap_claim(size);
    if (!start && size <= heap_max() && futile_collections != FUTILE_LIMIT - 1)
        start = claim_after_full(size, SOFT_CLEAR_STALE);
    if (futile_collections >= FUTILE_LIMIT - 1)
        image_trace_next_time();
    if (!start)
        start = claim_after_full(size, SOFT_CLEAR_ALL);
    if (!start && !image_is_traced()) {
        image_trace_next_time();
        start = claim_after_full(size, SOFT_CLEAR_ALL);
    }
    if (!start) {
        *error = "Java heap space";
    } else if (futile_collections >= FUTILE_LIMIT && options.gc_overhead_limit) {
        *error = "GC overhead limit exceeded";
        space_claimed_from(start)->top = start; /* Gives the room back. */
        start = NULL;
    }
    if (!start)
        futile_collections = 0;
    return start;
}

/* False if another thread had the turn. It has then collected, and there may be room. */
static bool take_turn(Thread *thread)
{
    pthread_mutex_lock(&turn_lock);
    bool is_free = !turn_taken;
    if (is_free)
        turn_taken = true;
    else
        thread_wait(thread, &turn_ended, &turn_lock);
    pthread_mutex_unlock(&turn_lock);
    return is_free;
}

static void end_turn(void)
{
    pthread_mutex_lock(&turn_lock);
    turn_taken = false;
    threads_wake(&turn_ended);
    pthread_mutex_unlock(&turn_lock);
}

char *heap_collect_and_claim(Thread *thread, size_t size)
{
    ASSERT_IN_VM(thread);
    char *start = NULL;
    /* The thread that has the turn may be waiting for this one's safepoint to end. */
    bool needs_turn = !safepoint_is_held(thread);
    while (needs_turn && !take_turn(thread))
        if ((start = heap_claim(size)))
            return start;
    const char *error = NULL;
    stop_world(thread);
    start = heap_claim(size); /* Before the others run again, or they could take all that is freed. */
    if (!start)
        start = make_room(size, &error);
    resume_world(thread);
    if (needs_turn)
        end_turn();
    if (!start)
        heap_report_exhaustion(thread, error);
    return start;
}

bool heap_report_exhaustion(Thread *thread, const char *message)
{
    EMIT(EVENT_OUT_OF_MEMORY, .thread = thread, .text = message);
    return throw_out_of_memory(thread, message);
}

/* ---- Other causes ---- */

void heap_collect_explicitly(Thread *thread)
{
    if (!options.disable_explicit_gc)
        heap_collect_on_request(thread, "System.gc()");
}

void heap_collect_on_request(Thread *thread, const char *cause)
{
    stop_world(thread);
    if (promotion_should_fit())
        collect_minor(cause);
    collect_full(cause, SOFT_CLEAR_STALE, 0);
    resume_world(thread);
}

void heap_collect_for_metaspace(Thread *thread, bool clear_soft_references)
{
    stop_world(thread);
    if (clear_soft_references) {
        image_trace_next_time();
        collect_full("Metadata GC Clear Soft References", SOFT_CLEAR_ALL, 0);
    } else {
        collect_full("Metadata GC Threshold", SOFT_CLEAR_STALE, 0);
    }
    resume_world(thread);
}

void heap_collect_for_stress(Thread *thread)
{
    stop_world(thread);
    if (stress_before_collection() || !minor_is_worthwhile() || !collect_minor("GCStress"))
        collect_full("GCStress", SOFT_CLEAR_STALE, 0);
    resume_world(thread);
}

void heap_collect_thoroughly(Thread *thread)
{
    stop_world(thread);
    image_trace_next_time();
    collect_full("Snapshot", SOFT_KEEP, 0);
    resume_world(thread);
}
