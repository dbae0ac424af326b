/* events.c: which environments want which of JVMTI's events, and calling them back. */
#include "environment.h"

Notifications notifications_wanted;

/* ---- What the specification says of each event ---- */

static int last_event(void)
{
    return jvmti_major_version() >= FIRST_WITH_VIRTUAL_THREADS ? NOTIFY_VIRTUAL_THREAD_END
                                                               : JVMTI_EVENT_SAMPLED_OBJECT_ALLOC;
}

static bool event_exists(int event)
{
    if (event < JVMTI_MIN_EVENT_TYPE_VAL)
        return extension_event_exists(event);
    bool is_reserved = event == 72 || (event >= 77 && event <= 79) || event == 85;
    return event <= last_event() && !is_reserved;
}

static Capabilities capability_for(int event)
{
    switch (event) {
    case JVMTI_EVENT_EXCEPTION:
    case JVMTI_EVENT_EXCEPTION_CATCH: return CAN(generate_exception_events);
    case JVMTI_EVENT_SINGLE_STEP: return CAN(generate_single_step_events);
    case JVMTI_EVENT_FRAME_POP: return CAN(generate_frame_pop_events);
    case JVMTI_EVENT_BREAKPOINT: return CAN(generate_breakpoint_events);
    case JVMTI_EVENT_FIELD_ACCESS: return CAN(generate_field_access_events);
    case JVMTI_EVENT_FIELD_MODIFICATION: return CAN(generate_field_modification_events);
    case JVMTI_EVENT_METHOD_ENTRY: return CAN(generate_method_entry_events);
    case JVMTI_EVENT_METHOD_EXIT: return CAN(generate_method_exit_events);
    case JVMTI_EVENT_NATIVE_METHOD_BIND: return CAN(generate_native_method_bind_events);
    case JVMTI_EVENT_COMPILED_METHOD_LOAD:
    case JVMTI_EVENT_COMPILED_METHOD_UNLOAD: return CAN(generate_compiled_method_load_events);
    case JVMTI_EVENT_MONITOR_WAIT:
    case JVMTI_EVENT_MONITOR_WAITED:
    case JVMTI_EVENT_MONITOR_CONTENDED_ENTER:
    case JVMTI_EVENT_MONITOR_CONTENDED_ENTERED: return CAN(generate_monitor_events);
    case JVMTI_EVENT_GARBAGE_COLLECTION_START:
    case JVMTI_EVENT_GARBAGE_COLLECTION_FINISH: return CAN(generate_garbage_collection_events);
    case JVMTI_EVENT_OBJECT_FREE: return CAN(generate_object_free_events);
    case JVMTI_EVENT_VM_OBJECT_ALLOC: return CAN(generate_vm_object_alloc_events);
    case JVMTI_EVENT_SAMPLED_OBJECT_ALLOC: return CAN(generate_sampled_object_alloc_events);
    case NOTIFY_VIRTUAL_THREAD_START:
    case NOTIFY_VIRTUAL_THREAD_END: return CAN_SUPPORT_VIRTUAL_THREADS;
    default: return 0;
    }
}

static Phases phases_for(const Environment *self, int event)
{
    Capabilities early_hook = CAN(generate_all_class_hook_events) | CAN(generate_early_class_hook_events);
    switch (event) {
    case JVMTI_EVENT_CLASS_FILE_LOAD_HOOK:
        return IN_START_OR_LIVE | ((self->capabilities & early_hook) == early_hook ? IN_PRIMORDIAL : 0);
    case JVMTI_EVENT_NATIVE_METHOD_BIND: return IN_PRIMORDIAL | IN_START_OR_LIVE;
    case JVMTI_EVENT_VM_START:
    case JVMTI_EVENT_THREAD_START:
    case JVMTI_EVENT_THREAD_END:
    case JVMTI_EVENT_CLASS_LOAD:
    case JVMTI_EVENT_CLASS_PREPARE: return IN_START_OR_LIVE;
    default: return IN_LIVE;
    }
}

static bool may_be_set_by_thread(int event)
{
    switch (event) {
    case JVMTI_EVENT_VM_INIT:
    case JVMTI_EVENT_VM_START:
    case JVMTI_EVENT_VM_DEATH:
    case JVMTI_EVENT_THREAD_START:
    case NOTIFY_VIRTUAL_THREAD_START:
    case JVMTI_EVENT_COMPILED_METHOD_LOAD:
    case JVMTI_EVENT_COMPILED_METHOD_UNLOAD:
    case JVMTI_EVENT_DYNAMIC_CODE_GENERATED:
    case JVMTI_EVENT_DATA_DUMP_REQUEST: return false;
    default: return true;
    }
}

/* ---- Who wants what ---- */

static Notifications wanted_by(Environment *self)
{
    Notifications wanted = self->disposed ? 0 : self->enabled;
    AUTO_BUFFER threads = {0};
    object_map_list(&self->enabled_by_thread, &threads);
    for (size_t i = 0; i < ITEM_COUNT(MapEntry, threads); i++)
        wanted |= (Notifications)ITEMS(MapEntry, threads)[i].value;
    for (int event = FIRST_NOTIFICATION; event < FIRST_NOTIFICATION + NOTIFICATION_COUNT; event++)
        if (!callback_of(self, event) || !phase_is(self, phases_for(self, event)))
            wanted &= ~notification_bit(event);
    return wanted;
}

void notifications_update(void)
{
    notifications_wanted = 0;
    EACH_ENVIRONMENT (each)
        notifications_wanted |= each->wanted = wanted_by(each);
}

bool environment_wants(Environment *self, int event, const Object *thread_object)
{
    Notifications bit = self->wanted & notification_bit(event);
    if (!bit || self->enabled & bit)
        return bit;
    return thread_object && (Notifications)object_map_get(&self->enabled_by_thread, thread_object) & bit;
}

void notifications_forget_thread(Thread *thread, Object *thread_object)
{
    bool changed = false;
    EACH_ENVIRONMENT (each)
        changed |= object_map_set(&each->enabled_by_thread, thread_object, 0) != 0;
    if (changed) {
        settings_change_begin(thread);
        settings_change_end(thread);
    }
}

/* ---- Posting ---- */

Posting posting_begin(Thread *thread)
{
    Outcall frame = outcall_begin(thread);
    return (Posting){(JNIEnv *)thread, local_new(thread, thread->current), frame,
                     exception_set_aside(thread)};
}

void posting_end(Posting *posting)
{
    exception_restore(&posting->aside);
    outcall_end(posting->aside.thread, posting->frame);
}

bool delivery_next(const Posting *posting, Delivery *delivery)
{
    Thread *thread = posting->aside.thread;
    if (delivery->to) {
        outcall_end(thread, delivery->outcall);
        thread->exception = NULL;
    }
    do
        delivery->to = delivery->to ? delivery->to->next : environments;
    while (delivery->to && !environment_wants(delivery->to, delivery->event, jni_object(posting->current)));
    if (!delivery->to)
        return false;
    delivery->callback = callback_of(delivery->to, delivery->event);
    delivery->outcall = outcall_begin(thread);
    thread_leave_vm(thread);
    return true;
}

/* ---- The functions ---- */

static jvmtiError set_event_callbacks(jvmtiEnv *env, const jvmtiEventCallbacks *callbacks, jint size)
{
    JVMTI_ENTER(env, IN_ONLOAD_OR_LIVE);
    REQUIRE(size >= 0, ILLEGAL_ARGUMENT);
    Callback **standard = &self->callbacks[JVMTI_MIN_EVENT_TYPE_VAL - FIRST_NOTIFICATION];
    size_t room = (size_t)(last_event() + 1 - JVMTI_MIN_EVENT_TYPE_VAL) * sizeof *standard;
    settings_change_begin(thread);
    memset(standard, 0, room);
    if (callbacks)
        memcpy(standard, callbacks, MIN(room, (size_t)size));
    settings_change_end(thread);
    return JVMTI_ERROR_NONE;
}

static Notifications with_mode(Notifications set, jvmtiEventMode mode, int event)
{
    return mode == JVMTI_ENABLE ? set | notification_bit(event) : set & ~notification_bit(event);
}

static jvmtiError set_event_notification_mode(jvmtiEnv *env, jvmtiEventMode mode, jvmtiEvent event,
                                              jthread target, ...)
{
    JVMTI_ENTER(env, IN_ONLOAD_OR_LIVE);
    REQUIRE(mode == JVMTI_ENABLE || mode == JVMTI_DISABLE, ILLEGAL_ARGUMENT);
    REQUIRE(event_exists((int)event), INVALID_EVENT_TYPE);
    if (mode == JVMTI_ENABLE && capability_for(event))
        REQUIRE_CAPABILITY(capability_for(event));
    if (target) {
        THREAD_ARGUMENT(object, target);
        REQUIRE(thread_object_is_alive(object), THREAD_NOT_ALIVE);
        REQUIRE(may_be_set_by_thread(event), ILLEGAL_ARGUMENT);
    }
    settings_change_begin(thread);
    if (target) {
        Notifications former = (Notifications)object_map_get(&self->enabled_by_thread, jni_object(target));
        object_map_set(&self->enabled_by_thread, jni_object(target), (int64_t)with_mode(former, mode, event));
    } else {
        self->enabled = with_mode(self->enabled, mode, event);
    }
    self->has_enabled_load_hook |= mode == JVMTI_ENABLE && event == JVMTI_EVENT_CLASS_FILE_LOAD_HOOK;
    settings_change_end(thread);
    return JVMTI_ERROR_NONE;
}

/* cjvm generates no machine code, so these two events have nothing to report. */
static jvmtiError generate_events(jvmtiEnv *env, jvmtiEvent event)
{
    JVMTI_CHECK(env, IN_LIVE);
    if (event == JVMTI_EVENT_COMPILED_METHOD_LOAD)
        REQUIRE_CAPABILITY(CAN(generate_compiled_method_load_events));
    else
        REQUIRE(event == JVMTI_EVENT_DYNAMIC_CODE_GENERATED, ILLEGAL_ARGUMENT);
    return JVMTI_ERROR_NONE;
}

void jvmti_install_events(Offer *offer)
{
    offer->capabilities |= CAN(generate_compiled_method_load_events);
    offer->functions.SetEventCallbacks = set_event_callbacks;
    offer->functions.SetEventNotificationMode = set_event_notification_mode;
    offer->functions.GenerateEvents = generate_events;
}
