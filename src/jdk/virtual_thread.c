/* virtual_thread.c: jdk.internal.vm.Continuation, and java.lang.VirtualThread's part in monitors.
 *
 * On 21 a monitor pins a virtual thread to its carrier. On 25 the thread yields: the VM sets its state to say
 * why, and later hands it to the JDK's unblocker thread, which schedules it again. */
#include "cjvm/heap.h"
#include "cjvm/interpreter.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/runtime/events.h"
#include "cjvm/thread/continuation.h"

#define CONTINUATION "jdk/internal/vm/Continuation"
#define VIRTUAL_THREAD "java/lang/VirtualThread"

/* ---- Continuations ---- */

/* enterSpecial(Continuation c, boolean isContinue, boolean isVirtualThread). Its first two arguments are
 * those of Continuation.enter. */
static Value enter_special(Thread *thread, Slot *args)
{
    static _Atomic(Method *) enter;
    if (arg_int(args, 1)) {
        continuation_resume(thread, arg_object(args, 0), arg_int(args, 2));
        thread_catch_up(thread);
        /* A continuation that is resumed sees this as the result of its doYield. */
        return INT_VALUE(NOT_PINNED);
    }
    if (!enter)
        enter = class_declared_method(builtin_method(thread)->owner, symbol_of("enter"), NULL);
    continuation_start(thread, arg_int(args, 2));
    native_frame_become(thread, enter);
    return VOID_VALUE;
}

static Value do_yield(Thread *thread, Slot *args)
{
    return INT_VALUE(continuation_yield(thread));
}

static Value is_pinned(Thread *thread, Slot *args)
{
    return INT_VALUE(continuation_pinned(thread));
}

static Value change_pin_count(Thread *thread, int32_t change)
{
    Object *continuation = continuation_current(thread);
    if (!continuation)
        return VOID_VALUE;
    int32_t *count = &FIELD_AT(int32_t, continuation, FIELD(CONTINUATION, "pinCount"));
    if (change < 0 ? *count == 0 : *count == INT32_MAX)
        THROW(thread, IllegalStateException, change < 0 ? "not pinned" : "pin overflow");
    else
        *count += change;
    return VOID_VALUE;
}

static Value pin(Thread *thread, Slot *args)
{
    return change_pin_count(thread, 1);
}

static Value unpin(Thread *thread, Slot *args)
{
    return change_pin_count(thread, -1);
}

/* ---- Monitors ---- */

/* The value of one of VirtualThread's constants for its states. */
#define STATE(name) FIELD_AT(int32_t, class_mirror(class_of(object)), FIELD(VIRTUAL_THREAD, #name))
#define VOLATILE(type, name) FIELD_AT(_Atomic type, object, FIELD(VIRTUAL_THREAD, #name))

/* The threads for the unblocker, linked through VirtualThread.next. */
static struct {
    pthread_mutex_t mutex;
    pthread_cond_t grown;
    Handle first, last;
} woken = {.mutex = PTHREAD_MUTEX_INITIALIZER, .grown = PTHREAD_COND_INITIALIZER};

bool jdk_monitors_let_unmount(void)
{
    static _Atomic int answer = -1;
    if (answer < 0)
        answer = boot_field_offset(VIRTUAL_THREAD, "blockPermit") != 0;
    return answer;
}

void jdk_virtual_thread_block(Object *object)
{
    VOLATILE(int32_t, state) = STATE(BLOCKING);
}

void jdk_virtual_thread_wait(Object *object, int64_t timeout)
{
    VOLATILE(bool, notified) = false;
    VOLATILE(int64_t, timeout) = timeout / NANOS_PER_MILLI;
    VOLATILE(int32_t, state) = timeout == FOREVER ? STATE(WAITING) : STATE(TIMED_WAITING);
}

/* A thread that is still on its way off the carrier looks at `notified` when it gets there. */
void jdk_virtual_thread_notify(Object *object)
{
    VOLATILE(bool, notified) = true;
    int32_t state = VOLATILE(int32_t, state);
    if (state == STATE(WAIT) || state == STATE(TIMED_WAIT))
        atomic_compare_exchange_strong(&VOLATILE(int32_t, state), &state, STATE(BLOCKED));
}

void jdk_virtual_thread_wake(Object *object)
{
    if (atomic_exchange(&VOLATILE(bool, onWaitingList), true))
        return;
    pthread_mutex_lock(&woken.mutex);
    if (!woken.first) {
        woken.first = handle_new(NULL);
        woken.last = handle_new(NULL);
    }
    if (*woken.first)
        field_store_ref(ref_decode(*woken.last), FIELD(VIRTUAL_THREAD, "next"), object);
    else
        *woken.first = ref_encode(object);
    *woken.last = ref_encode(object);
    pthread_mutex_unlock(&woken.mutex);
    threads_wake(&woken.grown);
}

static Value take_threads_to_unblock(Thread *thread, Slot *args)
{
    pthread_mutex_lock(&woken.mutex);
    while (!woken.first || !*woken.first)
        thread_wait(thread, &woken.grown, &woken.mutex);
    Object *list = ref_decode(*woken.first);
    *woken.first = *woken.last = 0;
    pthread_mutex_unlock(&woken.mutex);
    return OBJECT_VALUE(list);
}

/* ---- For agents ---- */

static Value report_start(Thread *thread, Slot *args)
{
    EMIT(EVENT_THREAD_STARTED, .thread = thread);
    return VOID_VALUE;
}

static Value report_end(Thread *thread, Slot *args)
{
    EMIT(EVENT_THREAD_ENDING, .thread = thread);
    return VOID_VALUE;
}

static const Builtin continuation_methods[] = {
    {"enterSpecial", NULL, enter_special},
    {"doYield", NULL, do_yield},
    {"isPinned0", NULL, is_pinned},
    {"pin", NULL, pin},
    {"unpin", NULL, unpin},
    {0},
};

/* Those that do nothing are there for HotSpot's own bookkeeping. */
static const Builtin virtual_thread_methods[] = {
    {"takeVirtualThreadListToUnblock", NULL, take_threads_to_unblock},
    {"notifyJvmtiStart", NULL, report_start},
    {"notifyJvmtiEnd", NULL, report_end},
    {"notifyJvmtiMount", NULL, NULL},
    {"notifyJvmtiUnmount", NULL, NULL},
    {"notifyJvmtiHideFrames", NULL, NULL},
    {"notifyJvmtiDisableSuspend", NULL, NULL},
    {"startTransition", NULL, NULL},
    {"endTransition", NULL, NULL},
    {"endFirstTransition", NULL, report_start},
    {"startFinalTransition", NULL, report_end},
    {"postPinnedEvent", NULL, NULL},
    {0},
};

const BuiltinClass virtual_thread_builtins[] = {
    {"jdk/internal/vm/ContinuationSupport", METHODS({"isSupported0", NULL, builtin_yes})},
    {CONTINUATION, continuation_methods},
    {VIRTUAL_THREAD, virtual_thread_methods},
    {0},
};
