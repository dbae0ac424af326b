/* monitor_test.c: lock records against a count of entries, exclusion, wait and notify, and stopping one
 * thread. No class library is loaded, so the objects are bare headers and nothing may throw. */
#include "cjvm/heap.h"
#include "cjvm/runtime/options.h"
#include "thread/life.h"

#include <check.h>
#include <sched.h>

enum { OBJECTS = 5, STEPS = 20000, WORKERS = 3, TURNS = 20000 };

static Thread *thread;
static Object *objects[OBJECTS];
static long counter; /* Guarded by objects[0], as the next two are. */
static int waiting, woken;

static void set_up(void)
{
    char *error = NULL;
    options.max_heap = 8 * MB;
    ck_assert(heap_create(&error));
    thread = thread_attach(64 * KB);
    for (int i = 0; i < OBJECTS; i++)
        objects[i] = ref_decode(young_start + 16 * (Ref)(i + 1));
}

/* As the interpreter does: the fast path, and the slow one if that declines. */
static void enter(Thread *self, Object *object)
{
    if (!thin_lock_enter(self, object, ref_encode(object), 0))
        monitor_enter(self, object);
}

static void leave(Thread *self, Object *object)
{
    if (!thin_lock_exit(self, object, ref_encode(object), 0) && !monitor_exit(self, object))
        ck_abort_msg("a monitor that was entered cannot be left");
}

static bool is_locked(Object *object)
{
    return *lock_byte(object) & MARK_LOCKED;
}

typedef void Work(Thread *self);

static void *run_worker(void *work)
{
    Thread *self = thread_attach(64 * KB);
    (*(Work **)work)(self);
    thread_detach(self);
    return NULL;
}

static void start_workers(pthread_t *workers, Work **work)
{
    for (int i = 0; i < WORKERS; i++)
        ck_assert_int_eq(pthread_create(&workers[i], NULL, run_worker, work), 0);
}

static void join_workers(const pthread_t *workers)
{
    thread_leave_vm(thread);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
    thread_enter_vm(thread);
}

START_TEST(an_object_is_locked_while_it_has_entries)
{
    unsigned seed = 1;
    int entries[OBJECTS] = {0};
    int32_t hash = object_hash(thread, objects[0]);
    for (int step = 0; step < STEPS; step++) {
        int chosen = rand_r(&seed) % OBJECTS;
        bool leaves = entries[chosen] && rand_r(&seed) % 5 < 3;
        (leaves ? leave : enter)(thread, objects[chosen]);
        entries[chosen] += leaves ? -1 : 1;
        for (int i = 0; i < OBJECTS; i++)
            if (is_locked(objects[i]) != !!entries[i] || monitor_is_held(thread, objects[i]) != !!entries[i])
                ck_abort_msg("object %d is wrong with %d entries, at step %d", i, entries[i], step);
    }
    ck_assert_int_eq(object_hash(thread, objects[0]), hash);
    monitors_exit_all(thread);
    for (int i = 0; i < OBJECTS; i++)
        ck_assert(!is_locked(objects[i]));
}
END_TEST

START_TEST(an_unscoped_entry_outlives_a_frames_entry)
{
    thread->frames.top--;
    monitor_enter(thread, objects[0]);
    monitor_enter_unscoped(thread, objects[0]);
    ck_assert(frame_holds_monitor(&thread->frames, thread->frames.top));
    ck_assert(monitor_exit(thread, objects[0]));
    ck_assert(!frame_holds_monitor(&thread->frames, thread->frames.top));
    thread->frames.top++;
    ck_assert(is_locked(objects[0]));
    ck_assert(monitor_exit_unscoped(thread, objects[0]));
    ck_assert(!is_locked(objects[0]));
}
END_TEST

static void count(Thread *self)
{
    for (int turn = 0; turn < TURNS; turn++) {
        enter(self, objects[0]);
        long seen = counter;
        if (turn % 5000 == 0)
            sched_yield();
        counter = seen + 1;
        leave(self, objects[0]);
    }
}

START_TEST(threads_exclude_each_other)
{
    if (_i)
        fences_are_explicit = true;
    pthread_t workers[WORKERS];
    start_workers(workers, &(Work *){count});
    join_workers(workers);
    ck_assert_int_eq(counter, (long)WORKERS * TURNS);
    ck_assert(!is_locked(objects[0]));
}
END_TEST

static void wait_once(Thread *self)
{
    enter(self, objects[0]);
    enter(self, objects[0]);
    waiting++;
    monitor_wait(self, objects[0], FOREVER);
    leave(self, objects[0]);
    woken += monitor_is_held(self, objects[0]);
    leave(self, objects[0]);
}

/* Lets the others have the monitor meanwhile, without joining its wait set. */
static void await_count(const int *variable, int wanted)
{
    while (*variable < wanted) {
        leave(thread, objects[0]);
        thread_sleep(thread, timeout_of_millis(1));
        enter(thread, objects[0]);
    }
}

START_TEST(notify_wakes_one_and_notify_all_the_rest)
{
    pthread_t workers[WORKERS];
    start_workers(workers, &(Work *){wait_once});
    enter(thread, objects[0]);
    await_count(&waiting, WORKERS);
    ck_assert(monitor_notify(thread, objects[0], false));
    ck_assert_int_eq(woken, 0);
    await_count(&woken, 1);
    ck_assert(monitor_wait(thread, objects[0], timeout_of_millis(20)));
    ck_assert_int_eq(woken, 1);
    ck_assert(monitor_notify(thread, objects[0], true));
    leave(thread, objects[0]);
    join_workers(workers);
    ck_assert_int_eq(woken, WORKERS);
}
END_TEST

START_TEST(a_wait_that_times_out_keeps_its_entries)
{
    enter(thread, objects[0]);
    enter(thread, objects[1]);
    enter(thread, objects[0]);
    int64_t start = os_nanos();
    ck_assert(monitor_wait(thread, objects[0], timeout_of_millis(5)));
    ck_assert_int_ge(os_nanos() - start, timeout_of_millis(5));
    leave(thread, objects[0]);
    ck_assert(is_locked(objects[0]) && is_locked(objects[1]));
    leave(thread, objects[0]);
    ck_assert(!is_locked(objects[0]));
}
END_TEST

static _Atomic int started;
static _Atomic(Thread *) spinners[WORKERS];
static _Atomic long laps[WORKERS];
static atomic_bool finished;

static void spin(Thread *self)
{
    int index = started++;
    spinners[index] = self;
    for (; !finished; laps[index]++) {
        safepoint_poll(self);
        sched_yield();
    }
}

static void await_lap(int index)
{
    for (long before = laps[index]; laps[index] <= before + 1;)
        sched_yield();
}

START_TEST(stopping_one_thread_lets_the_others_run)
{
    pthread_t workers[WORKERS];
    start_workers(workers, &(Work *){spin});
    for (int i = 0; i < WORKERS; i++)
        await_lap(i);
    stopper_begin(thread);
    stopper_stop(thread, spinners[0]);
    long stopped_at = laps[0];
    await_lap(1);
    await_lap(2);
    safepoint_begin(thread); /* As a collection within a handshake does. */
    safepoint_end(thread);
    ck_assert_int_eq(laps[0], stopped_at);
    safepoint_end(thread);
    for (int i = 0; i < WORKERS; i++)
        await_lap(i);
    finished = true;
    join_workers(workers);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("monitor");
    TCase *tests = tcase_create("monitor");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, an_object_is_locked_while_it_has_entries);
    tcase_add_test(tests, an_unscoped_entry_outlives_a_frames_entry);
    tcase_add_loop_test(tests, threads_exclude_each_other, 0, 2);
    tcase_add_test(tests, notify_wakes_one_and_notify_all_the_rest);
    tcase_add_test(tests, a_wait_that_times_out_keeps_its_entries);
    tcase_add_test(tests, stopping_one_thread_lets_the_others_run);
    suite_add_tcase(suite, tests);
    return suite;
}
