/* life.c: the phases of the VM's life, and the events that concern the VM as a whole. */
#include "environment.h"

#include "cjvm/tools.h"

/* A run without agents at start-up stays in the live phase throughout: nobody could see another. */
static _Atomic jvmtiPhase phase = JVMTI_PHASE_LIVE;
static _Atomic bool has_started_early;

static bool starts_early(const Environment *self)
{
    return self && self->capabilities & CAN(generate_early_vmstart);
}

jvmtiPhase phase_of(const Environment *self)
{
    jvmtiPhase now = phase;
    return now == JVMTI_PHASE_PRIMORDIAL && has_started_early && starts_early(self) ? JVMTI_PHASE_START : now;
}

static void phase_enter(Thread *thread, jvmtiPhase next)
{
    settings_change_begin(thread);
    phase = next;
    settings_change_end(thread);
}

static jvmtiError get_phase(jvmtiEnv *env, jvmtiPhase *result)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    REQUIRE_POINTER(result);
    *result = phase_of(self);
    return JVMTI_ERROR_NONE;
}

/* ---- Beginning ---- */

void phase_set_onload(bool onload)
{
    phase_enter(NULL, onload ? JVMTI_PHASE_ONLOAD : JVMTI_PHASE_PRIMORDIAL);
}

static void post_start(Thread *thread, bool early)
{
    POSTING(thread);
    for (Delivery delivery = {.event = JVMTI_EVENT_VM_START}; delivery_next(&posting, &delivery);)
        if (starts_early(delivery.to) == early)
            ((jvmtiEventVMStart)delivery.callback)(jvmti_env(delivery.to), posting.jni);
}

void jvmti_start_early(Thread *thread)
{
    if (phase != JVMTI_PHASE_PRIMORDIAL)
        return;
    has_started_early = true;
    phase_enter(thread, JVMTI_PHASE_PRIMORDIAL);
    post_start(thread, true);
}

/* A debugger can name only a class that is prepared, and counts on those that java has from its start. */
static void prepare_exceptions(Thread *thread)
{
    static const char names[][40] = {
        JAVA_LANG(ArithmeticException),          JAVA_LANG(ArrayStoreException),
        JAVA_LANG(ClassCastException),           JAVA_LANG(IllegalArgumentException),
        JAVA_LANG(IllegalMonitorStateException), JAVA_LANG(NullPointerException)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!class_initialize_boot(thread, names[i]))
            thread->exception = NULL; /* Whoever needs the class meets that again. */
}

void jvmti_start(Thread *thread)
{
    if (phase != JVMTI_PHASE_PRIMORDIAL)
        return;
    prepare_exceptions(thread);
    phase_enter(thread, JVMTI_PHASE_START);
    post_start(thread, false);
}

void jvmti_go_live(Thread *thread)
{
    if (phase != JVMTI_PHASE_START)
        return;
    phase_enter(thread, JVMTI_PHASE_LIVE);
    POSTING(thread);
    POST(VMInit, posting.jni, posting.current);
    POST(ThreadStart, posting.jni, posting.current);
}

/* ---- Ending ---- */

static void post_death(Thread *thread)
{
    post_postponed(thread);
    POSTING(thread);
    if (posting.current)
        POST(ThreadEnd, posting.jni, posting.current);
    POST(VMDeath, posting.jni);
}

/* Several threads may halt the VM at once. The others wait here until the agents have been told. */
static void on_dying(const Event *event)
{
    static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    static bool told;
    Thread *thread = event->thread;
    thread_leave_vm(thread);
    pthread_mutex_lock(&lock);
    thread_enter_vm(thread);
    if (!told) {
        told = true;
        post_death(thread);
        phase_enter(thread, JVMTI_PHASE_DEAD);
        agents_unload(thread);
    }
    pthread_mutex_unlock(&lock);
}

void life_await_end(void)
{
    events_listen(EVENT_VM_DYING, on_dying);
}

/* ---- In between ---- */

static void on_dump_requested(const Event *event)
{
    POSTING(event->thread);
    POST(DataDumpRequest);
}

/* The callback may itself run out of memory. */
static void post_exhaustion(Thread *thread, jint resource, const char *description)
{
    static _Thread_local bool is_posting;
    if (is_posting || safepoint_is_held(thread))
        return;
    is_posting = true;
    POSTING(thread);
    POST(ResourceExhausted, posting.jni, JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR | resource, NULL, description);
    is_posting = false;
}

static void on_out_of_memory(const Event *event)
{
    bool is_heap = strcmp(event->text, "Metaspace") != 0;
    post_exhaustion(event->thread, is_heap ? JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP : 0, event->text);
}

static void on_out_of_threads(const Event *event)
{
    post_exhaustion(event->thread, JVMTI_RESOURCE_EXHAUSTED_THREADS, event->text);
}

static void adjust(Thread *thread)
{
    life_await_end();
    listen_for(EVENT_DUMP_REQUESTED, on_dump_requested, JVMTI_EVENT_DATA_DUMP_REQUEST);
    listen_for(EVENT_OUT_OF_MEMORY, on_out_of_memory, JVMTI_EVENT_RESOURCE_EXHAUSTED);
    listen_for(EVENT_OUT_OF_THREADS, on_out_of_threads, JVMTI_EVENT_RESOURCE_EXHAUSTED);
}

void jvmti_install_life(Offer *offer)
{
    offer->capabilities |= CAN(generate_early_vmstart) | CAN(generate_resource_exhaustion_heap_events) |
                           CAN(generate_resource_exhaustion_threads_events);
    offer->functions.GetPhase = get_phase;
    offer_adjuster(offer, adjust);
}
