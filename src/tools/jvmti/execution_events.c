/* execution_events.c: SingleStep, MethodEntry, MethodExit and FramePop, for which a whole thread runs literal
 * code. */
#include "targets.h"

#include "cjvm/classfile/bytecode.h"
#include "cjvm/metaspace/versions.h"

static bool is_wanted_for(int event, const Object *thread_object)
{
    EACH_ENVIRONMENT (each)
        if (environment_wants(each, event, thread_object))
            return true;
    return false;
}

/* Whether the event of a method is to be posted, if it is wanted. */
static bool is_shown(const Event *event)
{
    return method_is_shown(event->method) && thread_is_shown(event->thread);
}

/* ---- Requests for FramePop ----
 *
 * They slow a thread down only while it has the event enabled. So a frame may end unseen, and its request is
 * then dropped when a later frame of that height ends. */

typedef struct FramePop {
    Environment *environment;
    jmethodID method;
    jint height; /* The number of frames up to and with this one. */
} FramePop;

static void free_frame_pops(ObjectMap *map, int64_t value)
{
    buffer_free((Buffer *)value);
    free((Buffer *)value);
}

/* A Buffer * of them, by java.lang.Thread. It is its thread's, or that of whoever has stopped that. */
static ObjectMap frame_pops = {.on_death = free_frame_pops};

static Buffer *frame_pops_of(const Object *thread_object)
{
    return (Buffer *)object_map_get(&frame_pops, thread_object);
}

/* Takes away the requests from that height up, of one environment or with NULL of all. */
static void take_frame_pops(const Object *thread_object, jint height, const Environment *only, Buffer *taken)
{
    Buffer *requests = frame_pops_of(thread_object);
    if (!requests)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < ITEM_COUNT(FramePop, *requests); i++) {
        FramePop request = ITEMS(FramePop, *requests)[i];
        if (request.height < height || (only && request.environment != only))
            ITEMS(FramePop, *requests)[kept++] = request;
        else if (taken)
            buffer_append(taken, &request, sizeof request);
    }
    requests->size = kept * sizeof(FramePop);
}

void frame_pops_drop_newest(const Object *object, const Inspected *inspected)
{
    take_frame_pops(object, frame_count(inspected->walk), NULL, NULL);
}

static bool awaits_frame_pop(const Object *thread_object)
{
    const Buffer *requests =
        is_wanted_for(JVMTI_EVENT_FRAME_POP, thread_object) ? frame_pops_of(thread_object) : NULL;
    return requests && requests->size;
}

void reports_update(Thread *target)
{
    const Object *object = target->current;
    Reports reports = REPORT_NOTHING;
    if (is_wanted_for(JVMTI_EVENT_SINGLE_STEP, object))
        reports = REPORT_STEPS;
    else if (is_wanted_for(JVMTI_EVENT_METHOD_ENTRY, object) ||
             is_wanted_for(JVMTI_EVENT_METHOD_EXIT, object))
        reports = REPORT_CALLS;
    else if (awaits_frame_pop(object))
        reports = REPORT_RETURNS;
    if (reports != target->reports)
        thread_set_reports(target, reports);
}

static void update_all_reports(void)
{
    for (Thread *each = threads_first(); each; each = each->next)
        if (each->current)
            reports_update(each);
}

static jvmtiError notify_frame_pop(jvmtiEnv *env, jthread reference, jint depth)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(generate_frame_pop_events));
    TARGET_ARGUMENT(reference);
    REQUIRE_SUSPENDED_OR_CURRENT();
    StackWalk frame;
    TRY(frame_find(target.walk, depth, &frame));
    REQUIRE(frame.method->bytecode, OPAQUE_FRAME);
    FramePop request = {self, (jmethodID)method_current(frame.method), frame_count(frame)};
    Buffer *requests = frame_pops_of(target_object);
    if (!requests) {
        requests = checked_calloc(1, sizeof *requests);
        object_map_set(&frame_pops, target_object, (intptr_t)requests);
    }
    for (size_t i = 0; i < ITEM_COUNT(FramePop, *requests); i++) {
        FramePop other = ITEMS(FramePop, *requests)[i];
        REQUIRE(other.environment != self || other.height != request.height || other.method != request.method,
                DUPLICATE);
    }
    buffer_append(requests, &request, sizeof request);
    if (target.runner) {
        reports_update(target.runner);
    } else { /* Some carrier may have made it current, and have yet to thaw its frames. */
        safepoint_begin(thread);
        update_all_reports();
        safepoint_end(thread);
    }
    return JVMTI_ERROR_NONE;
}

static jvmtiError clear_all_frame_pops(jvmtiEnv *env, jthread reference)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(generate_frame_pop_events));
    TARGET_ARGUMENT(reference);
    REQUIRE_SUSPENDED_OR_CURRENT();
    take_frame_pops(target_object, 0, self, NULL);
    if (target.runner)
        reports_update(target.runner);
    return JVMTI_ERROR_NONE;
}

/* ---- Calls and returns ---- */

static void on_method_entered(const Event *event)
{
    if (!is_shown(event) || !is_wanted_for(JVMTI_EVENT_METHOD_ENTRY, event->thread->current))
        return;
    POSTING(event->thread);
    jmethodID method = method_id(event->method);
    POST(MethodEntry, posting.jni, posting.current, method);
}

static void post_frame_pops(Thread *thread, jmethodID method, bool by_exception)
{
    StackWalk walk = stack_walk_current(thread);
    jmethodID requested = (jmethodID)method_current(walk.method);
    jint height = frame_count(walk);
    AUTO_BUFFER due = {0};
    take_frame_pops(thread->current, height, NULL, &due);
    POSTING(thread);
    for (size_t i = 0; i < ITEM_COUNT(FramePop, due); i++) {
        FramePop request = ITEMS(FramePop, due)[i];
        if (request.height != height || request.method != requested)
            continue;
        for (Delivery delivery = {.event = JVMTI_EVENT_FRAME_POP}; delivery_next(&posting, &delivery);)
            if (delivery.to == request.environment)
                ((jvmtiEventFramePop)delivery.callback)(jvmti_env(delivery.to), posting.jni, posting.current,
                                                        method, by_exception);
    }
    if (due.size) {
        take_frame_pops(thread->current, height, NULL, NULL); /* A callback may have asked again. */
        reports_update(thread);
    }
}

static void on_method_left(const Event *event)
{
    Thread *thread = event->thread;
    if (!is_shown(event))
        return;
    jmethodID method = method_id(event->method);
    if (is_wanted_for(JVMTI_EVENT_METHOD_EXIT, thread->current)) {
        POSTING(thread);
        char type = event->method->return_type;
        bool has_result = event->operands && type != 'V';
        jvalue result = jvalue_of(thread, type, has_result ? slot_load(event->operands, type) : VOID_VALUE);
        POST(MethodExit, posting.jni, posting.current, method, !event->operands, result);
    }
    if (awaits_frame_pop(thread->current))
        post_frame_pops(thread, method, !event->operands);
}

/* ---- Steps ---- */

/* The frame whose last step was to a bytecode that names a field or a method, or NULL. To link such a one the
 * VM may run Java, which nobody wants to step through: a class loader, or a bootstrap method. */
static _Thread_local const Frame *linking;

static bool is_within_linking(const Thread *thread)
{
    return linking && thread->frames.top < linking - 1 && !linking[-1].code;
}

/* A step comes before a breakpoint, and that before a watchpoint. A callback may end the frame. */
static void on_step(const Event *event)
{
    Thread *thread = event->thread;
    if (!is_shown(event))
        return;
    bool is_step = thread->reports == REPORT_STEPS && !is_within_linking(thread);
    if (is_step || breakpoint_is_set(event->method, event->index))
        linking = NULL;
    if (is_step) {
        POSTING(thread);
        jmethodID method = method_id(event->method);
        POST(SingleStep, posting.jni, posting.current, method, event->index);
    }
    if (!thread_must_exit(thread))
        breakpoint_post(event);
    if (!thread_must_exit(thread))
        watchpoint_post(event);
    if (thread->reports != REPORT_STEPS || thread_must_exit(thread)) {
        linking = NULL;
    } else if (!is_within_linking(thread)) {
        Opcode opcode = stack_walk_start(thread).method->bytecode[event->index];
        linking = opcode >= BC_getstatic && opcode <= BC_invokedynamic ? thread->frames.top : NULL;
    }
}

/* Only threads and methods that have been asked to report emit these, so it costs nothing to listen. */
static void adjust(Thread *thread)
{
    events_listen(EVENT_METHOD_ENTERED, on_method_entered);
    events_listen(EVENT_METHOD_LEFT, on_method_left);
    events_set_listening(
        EVENT_STEP, on_step,
        capability_is_held(CAN(generate_single_step_events) | CAN(generate_breakpoint_events) |
                           CAN(generate_field_access_events) | CAN(generate_field_modification_events)));
    update_all_reports();
}

void jvmti_install_execution_events(Offer *offer)
{
    offer->capabilities |= CAN(generate_single_step_events) | CAN(generate_method_entry_events) |
                           CAN(generate_method_exit_events) | CAN(generate_frame_pop_events);
    offer->functions.NotifyFramePop = notify_frame_pop;
    offer_slot(offer, SLOT_CLEAR_ALL_FRAME_POPS, clear_all_frame_pops);
    offer_adjuster(offer, adjust);
}
