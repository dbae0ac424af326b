/* references.c: soft, weak, final and phantom references (java.lang.ref).
 *
 * While it traces, a collection hands over each Reference that it meets, and leaves the referent alone.
 * Afterwards those whose referents were not reached go on the pending list, strongest kind first. The
 * class library's Reference Handler thread takes that list, and does the enqueueing and cleaning. */
#include "collector.h"

#include "cjvm/metaspace.h"
#include "cjvm/runtime/seeded.h"

/* A softly reachable object stays for this long after its last use, for each megabyte that is free. */
enum { SOFT_MILLIS_PER_FREE_MB = 1000 };

static Buffer clearable, finalizable, phantoms; /* Of Ref. */
static bool discovering;
static SoftPolicy soft_policy;
static size_t used_at_last_tick;
static int64_t last_tick, stale_before; /* In milliseconds. */

static pthread_mutex_t pending_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t pending_arrived = PTHREAD_COND_INITIALIZER;

/* ---- Soft references ---- */

static void decide_staleness(void)
{
    const int64_t *clock = soft_reference_clock();
    size_t free_megabytes = (heap_max() - used_at_last_tick) / MB;
    stale_before = (clock ? *clock : 0) - (int64_t)free_megabytes * SOFT_MILLIS_PER_FREE_MB;
}

static bool may_clear_soft(const Object *reference)
{
    if (soft_policy != SOFT_CLEAR_STALE)
        return soft_policy == SOFT_CLEAR_ALL;
    return soft_reference_timestamp(reference) < stale_before;
}

void references_tick(void)
{
    int64_t now = program_nanos() / 1000000;
    int64_t *clock = soft_reference_clock();
    if (clock && last_tick)
        *clock += now - last_tick;
    last_tick = now;
    used_at_last_tick = heap_used();
}

/* ---- Discovery ---- */

void references_begin(SoftPolicy policy)
{
    discovering = true;
    soft_policy = policy;
    if (policy == SOFT_CLEAR_STALE)
        decide_staleness();
}

bool reference_discover(Object *reference)
{
    Shape shape = class_of(reference)->shape;
    if (!discovering || (shape == SHAPE_SOFT_REFERENCE && !may_clear_soft(reference)))
        return false;
    /* A final reference keeps its referent once it has been pending, until finalize() has run. */
    if (shape == SHAPE_FINAL_REFERENCE && field_load_ref(reference, vm->offsets.reference_next))
        return false;
    Buffer *list = shape == SHAPE_FINAL_REFERENCE     ? &finalizable
                   : shape == SHAPE_PHANTOM_REFERENCE ? &phantoms
                                                      : &clearable;
    buffer_append(list, &(Ref){ref_encode(reference)}, sizeof(Ref));
    return true;
}

/* ---- Processing ---- */

static void make_pending(Object *reference)
{
    field_store_ref(reference, vm->offsets.reference_discovered, ref_decode(vm->heap->pending));
    vm->heap->pending = ref_encode(reference);
}

/* Visits a reference's referent, and stores what the visitor makes of it unless that is null. */
static bool update_referent(Object *reference, RootVisitor *visitor)
{
    Ref referent = *referent_of(reference);
    visitor->reference(visitor, &referent);
    if (referent && referent != *referent_of(reference))
        field_store_ref(reference, vm->offsets.reference_referent, ref_decode(referent));
    return referent != 0;
}

/* Leaves in the list the references whose referents are dead, and returns how many there are. */
static size_t drop_reachable(Buffer *list, const Tracer *tracer)
{
    Ref *references = ITEMS(Ref, *list);
    size_t count = 0;
    for (size_t i = 0; i < ITEM_COUNT(Ref, *list); i++)
        if (!update_referent(ref_decode(references[i]), tracer->weak))
            references[count++] = references[i];
    return count;
}

static void clear_unreachable(Buffer *list, const Tracer *tracer)
{
    for (size_t i = 0, count = drop_reachable(list, tracer); i < count; i++) {
        Object *reference = ref_decode(ITEMS(Ref, *list)[i]);
        *referent_of(reference) = 0;
        make_pending(reference);
    }
    buffer_free(list);
}

/* All are judged before any is revived, or one finalizable object would save those that it refers to. */
static void revive_finalizable(const Tracer *tracer)
{
    for (size_t i = 0, count = drop_reachable(&finalizable, tracer); i < count; i++) {
        Object *reference = ref_decode(ITEMS(Ref, finalizable)[i]);
        update_referent(reference, tracer->keep);
        field_store_ref(reference, vm->offsets.reference_next, reference);
        make_pending(reference);
    }
    buffer_free(&finalizable);
    tracer->drain(tracer->keep);
}

void references_process(const Tracer *tracer)
{
    ASSERT_AT_SAFEPOINT();
    discovering = false;
    clear_unreachable(&clearable, tracer);
    revive_finalizable(tracer);
    clear_unreachable(&phantoms, tracer);
}

/* ---- The pending list. It grows only at a safepoint, and only the Reference Handler takes it. ---- */

bool references_are_pending(void)
{
    return __atomic_load_n(&vm->heap->pending, __ATOMIC_RELAXED) != 0;
}

Object *references_take_pending(void)
{
    return ref_decode(__atomic_exchange_n(&vm->heap->pending, 0, __ATOMIC_RELAXED));
}

void references_await_pending(Thread *thread)
{
    pthread_mutex_lock(&pending_lock);
    while (!references_are_pending())
        thread_wait(thread, &pending_arrived, &pending_lock);
    pthread_mutex_unlock(&pending_lock);
}

void references_announce(void)
{
    if (!references_are_pending())
        return;
    pthread_mutex_lock(&pending_lock);
    threads_wake(&pending_arrived);
    pthread_mutex_unlock(&pending_lock);
}
