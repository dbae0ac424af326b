/* signal.c: jdk.internal.misc.Signal and java.lang.Shutdown: how a program is told to end, and ends. */
#include "cjvm/natives/builtin.h"
#include "cjvm/runtime/events.h"
#include "cjvm/thread.h"

#include <signal.h>

// clang-format off
#define SIGNAL(name) {#name, SIG##name}
// clang-format on

static const struct {
    const char *name;
    int number;
} signals[] = {
    SIGNAL(HUP),  SIGNAL(INT),  SIGNAL(QUIT), SIGNAL(ILL),    SIGNAL(TRAP), SIGNAL(ABRT),  SIGNAL(IOT),
    SIGNAL(BUS),  SIGNAL(FPE),  SIGNAL(KILL), SIGNAL(USR1),   SIGNAL(SEGV), SIGNAL(USR2),  SIGNAL(PIPE),
    SIGNAL(ALRM), SIGNAL(TERM), SIGNAL(CHLD), SIGNAL(STKFLT), SIGNAL(CLD),  SIGNAL(CONT),  SIGNAL(STOP),
    SIGNAL(TSTP), SIGNAL(TTIN), SIGNAL(TTOU), SIGNAL(URG),    SIGNAL(XCPU), SIGNAL(XFSZ),  SIGNAL(VTALRM),
    SIGNAL(PROF), SIGNAL(IO),   SIGNAL(POLL), SIGNAL(PWR),    SIGNAL(SYS),  SIGNAL(WINCH),
};

static Value find_signal(Thread *thread, Slot *args)
{
    if (!arg_object(args, 0)) {
        THROW(thread, NullPointerException, "name");
        return VOID_VALUE;
    }
    AUTO_FREE char *name = arg_text(args, 0);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (strcmp(signals[i].name, name) == 0)
            return INT_VALUE(signals[i].number);
    return INT_VALUE(-1);
}

static Value handle(Thread *thread, Slot *args)
{
    return LONG_VALUE(signal_set_handler(arg_int(args, 0), arg_long(args, 1)));
}

static Value raise_signal(Thread *thread, Slot *args)
{
    raise(arg_int(args, 0));
    return VOID_VALUE;
}

static Value halt(Thread *thread, Slot *args)
{
    EMIT(EVENT_VM_DYING, .thread = thread);
    thread_halt(thread, arg_int(args, 0));
}

static const Builtin signal_methods[] = {
    {"findSignal0", NULL, find_signal},
    {"handle0", NULL, handle},
    {"raise0", NULL, raise_signal},
    {0},
};

const BuiltinClass signal_builtins[] = {
    {"jdk/internal/misc/Signal", signal_methods},
    {"java/lang/Shutdown", METHODS({"beforeHalt", NULL, NULL}, {"halt0", NULL, halt})},
    {0},
};
