/* detector.c: the threads' vector clocks, and the check of each access against them. */
#include "races.h"

#include "cjvm/thread/inspection.h"

typedef struct Lane {
    uint32_t time;  /* The latest that any thread in it has had. */
    uint32_t users; /* Threads that have not ended. */
} Lane;

static Lane lanes[MOST_LANES];
static uint32_t lane_count;
static Buffer actors; /* Actor pointers. */

/* A class's initialisation happens before every use of the class (JLS 12.4.2), and most uses report nothing.
 * So the accesses of an initialiser are taken to race with nothing. */
static _Thread_local int initializers;

/* ---- Clocks ---- */

static void join(uint32_t *clock, const uint32_t *other, size_t count)
{
    for (size_t i = 0; i < count; i++)
        clock[i] = MAX(clock[i], other[i]);
}

/* What the actor does from now on is not covered by anything that it has released. */
static void tick(Actor *actor)
{
    actor->clock[actor->lane] = ++lanes[actor->lane].time;
}

static void acquire_everything(Actor *actor)
{
    for (uint32_t i = 0; i < lane_count; i++)
        actor->clock[i] = lanes[i].time;
    tick(actor);
}

static CellExtras *extras_of(RaceCell *cell)
{
    return cell->extras ? cell->extras : (cell->extras = checked_calloc(1, sizeof(CellExtras)));
}

static void acquire(Actor *actor, const RaceCell *cell)
{
    if (cell && cell->extras)
        join(actor->clock, ITEMS(uint32_t, cell->extras->clock), ITEM_COUNT(uint32_t, cell->extras->clock));
}

static void release(Actor *actor, RaceCell *cell)
{
    Buffer *clock = &extras_of(cell)->clock;
    if (ITEM_COUNT(uint32_t, *clock) < lane_count)
        buffer_extend(clock, lane_count * sizeof(uint32_t) - clock->size);
    join(ITEMS(uint32_t, *clock), actor->clock, lane_count);
    tick(actor);
}

/* ---- Actors ---- */

/* A lane is as good as new if all that was done in it happens before the new thread's start. */
static uint32_t choose_lane(const uint32_t *clock)
{
    uint32_t emptiest = 0;
    for (uint32_t i = 0; i < lane_count; i++) {
        if (!lanes[i].users && clock[i] + 1 >= lanes[i].time)
            return i;
        if (lanes[i].users < lanes[emptiest].users)
            emptiest = i;
    }
    return lane_count < MOST_LANES ? lane_count++ : emptiest;
}

/* A thread that no other is known to have started comes after all that has happened. */
static Actor *actor_new(const Object *object, Actor *starter)
{
    Actor *actor = *actor_place(object) = checked_calloc(1, sizeof *actor);
    actor->number = (uint32_t)ITEM_COUNT(Actor *, actors);
    buffer_append(&actors, &actor, sizeof(Actor *));
    actor->id = thread_object_id(object);
    actor->name = thread_object_describe(object);
    actor->clock = checked_calloc(MOST_LANES, sizeof(uint32_t));
    for (uint32_t i = 0; i < lane_count; i++)
        actor->clock[i] = starter ? starter->clock[i] : lanes[i].time;
    actor->lane = choose_lane(actor->clock);
    lanes[actor->lane].users++;
    tick(actor);
    if (starter)
        tick(starter);
    return actor;
}

/* NULL for a thread that has no name yet, or has ended. */
static Actor *actor_of(const Object *object)
{
    Actor *actor = object ? *actor_place(object) : NULL;
    if (!actor && object && jdk_thread_name(object))
        actor = actor_new(object, NULL);
    return actor && actor->clock ? actor : NULL;
}

static void actor_end(Actor *actor)
{
    lanes[actor->lane].users--;
    free(actor->clock);
    actor->clock = NULL;
}

/* ---- Accesses ---- */

static const Actor *maker_of(Footprint footprint)
{
    return ITEMS(Actor *, actors)[footprint.actor];
}

static bool happens_before(Footprint footprint, const Actor *actor)
{
    return !footprint.time || footprint.time <= actor->clock[maker_of(footprint)->lane];
}

static void check(Thread *thread, const SharedAccess *access, const Actor *actor, Footprint earlier,
                  bool writes)
{
    if (UNLIKELY(!happens_before(earlier, actor)))
        race_report(thread, access, actor, maker_of(earlier), earlier.trace, writes);
}

/* The new read takes the place of those that happen before it. */
static void add_read(RaceCell *cell, const Actor *actor, Footprint read)
{
    if (cell->extras && cell->extras->reads.size) {
        Buffer *reads = &cell->extras->reads;
        size_t kept = 0;
        for (size_t i = 0; i < ITEM_COUNT(Footprint, *reads); i++)
            if (!happens_before(ITEMS(Footprint, *reads)[i], actor) && kept < MOST_LANES)
                ITEMS(Footprint, *reads)[kept++] = ITEMS(Footprint, *reads)[i];
        reads->size = kept * sizeof read;
    }
    if (!happens_before(cell->read, actor))
        buffer_append(&extras_of(cell)->reads, &cell->read, sizeof read);
    cell->read = read;
}

/* `now` gets its trace when it is first needed. A repeated access with no release in between tells nothing.
 */
static void check_variable(Thread *thread, const SharedAccess *access, const Actor *actor, Footprint *now)
{
    RaceCell *cell = cell_at(access->object, access->offset, true);
    const Footprint *last = access->kind == ACCESS_READ ? &cell->read : &cell->write;
    if (last->time == now->time && last->actor == now->actor &&
        (access->kind == ACCESS_READ || !cell->read.time || cell->read.actor == now->actor))
        return;
    if (now->trace == UINT32_MAX)
        now->trace = trace_capture(thread);
    check(thread, access, actor, cell->write, true);
    if (access->kind == ACCESS_READ) {
        add_read(cell, actor, *now);
        return;
    }
    check(thread, access, actor, cell->read, false);
    for (size_t i = 0; cell->extras && i < ITEM_COUNT(Footprint, cell->extras->reads); i++)
        check(thread, access, actor, ITEMS(Footprint, cell->extras->reads)[i], false);
    if (cell->extras)
        cell->extras->reads.size = 0;
    cell->write = *now;
    cell->read = (Footprint){0};
}

static void check_plain(Thread *thread, SharedAccess access, const Actor *actor)
{
    if (initializers || (actor->is_optimistic && access.kind == ACCESS_READ))
        return;
    Footprint now = {actor->clock[actor->lane], actor->number, UINT32_MAX};
    size_t stride = (size_t)1 << class_of(access.object)->element_shift;
    for (; access.count--; access.offset += stride)
        check_variable(thread, &access, actor, &now);
}

static void synchronise(const SharedAccess *access, Actor *actor)
{
    if (access->method && (actor->is_optimistic || class_exposure(access->method->owner) == EXPOSURE_LOCK))
        actor->is_optimistic = jdk_begins_optimistic_read(access->method) ||
                               class_exposure(access->method->owner) != EXPOSURE_LOCK;
    if (access->kind == ACCESS_ACQUIRE) {
        acquire(actor, cell_at(access->object, access->offset, false));
        return;
    }
    /* A virtual thread is started by the first exchange of its state. */
    if (access->kind == ACCESS_EXCHANGE && jdk_is_virtual_thread_state(access->object, access->offset) &&
        !*actor_place(access->object))
        actor_new(access->object, actor);
    RaceCell *cell = cell_at(access->object, access->offset, true);
    if (access->kind == ACCESS_EXCHANGE)
        acquire(actor, cell);
    release(actor, cell);
}

/* On JDK 17 this would order a thread that has ended before each that starts later, and so hide their races.
 */
static bool is_incidental(const Thread *thread, const SharedAccess *access)
{
    const Method *locker =
        access->kind == ACCESS_ACQUIRE && !access->offset ? stack_walk_start(thread).method : NULL;
    return locker && jdk_locks_to_count_threads(locker);
}

static void accessed(const Event *event)
{
    const SharedAccess *access = event->access;
    Actor *actor = actor_of(event->thread->current);
    if (!actor || is_incidental(event->thread, access))
        return;
    if (access->kind <= ACCESS_WRITE)
        check_plain(event->thread, *access, actor);
    else if (access->object)
        synchronise(access, actor);
    else
        acquire_everything(actor);
}

/* ---- Threads ---- */

/* Until a second thread starts there is nothing to remember, since all of it happens before that start. */
static void thread_spawned(const Event *event)
{
    events_listen(EVENT_ACCESS, accessed);
    actor_new(event->other->object, actor_of(event->thread->current));
}

/* A carrier tells others what has become of its virtual thread, so it comes after all that that has done. The
 * reverse edge is left out, or all the threads of one carrier would be ordered. */
static void current_thread_changed(const Event *event)
{
    static _Thread_local Actor *carried;
    static _Thread_local bool has_ended;
    Thread *thread = event->thread;
    if (event->kind == EVENT_THREAD_ENDING) {
        has_ended = thread->current != thread->object;
        return;
    }
    Actor *carrier = actor_of(thread->object);
    if (carried && carried->clock && carrier) {
        join(carrier->clock, carried->clock, lane_count);
        tick(carried);
        if (has_ended)
            actor_end(carried);
    }
    has_ended = false;
    carried = thread->current != thread->object ? actor_of(thread->current) : NULL;
}

/* The first virtual thread is started before its carrier is. */
static void class_changed(const Event *event)
{
    if (event->cls->state == CLASS_INITIALIZING)
        initializers++;
    else if (event->cls->state > CLASS_INITIALIZING && initializers)
        initializers--;
    if (event->cls->name == SYMBOL("java/lang/VirtualThread"))
        events_listen(EVENT_ACCESS, accessed);
}

static void thread_ended(const Event *event)
{
    Actor *actor = event_is_wanted(EVENT_ACCESS) ? actor_of(event->thread->object) : NULL;
    if (actor)
        actor_end(actor);
}

char *races_start(void)
{
    if (!cells_start())
        return checked_format("Could not reserve the memory that -Xraces needs, which is half of -Xmx");
    traces_start();
    events_listen(EVENT_THREAD_SPAWNED, thread_spawned);
    events_listen(EVENT_CURRENT_THREAD_CHANGED, current_thread_changed);
    events_listen(EVENT_THREAD_ENDING, current_thread_changed);
    events_listen(EVENT_THREAD_ENDED, thread_ended);
    events_listen(EVENT_CLASS_CHANGED, class_changed);
    return NULL;
}
