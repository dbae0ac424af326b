/* null_pointer.c: the built-in of java.lang.NullPointerException. */
#include "cjvm/natives/builtin.h"
#include "cjvm/runtime/options.h"
#include "cjvm/thread.h"

/* Runs when a program first asks for the message, so throwing costs nothing extra. */
static Value get_extended_message(Thread *thread, Slot *args)
{
    int bci;
    const Method *method = options.helpful_messages ? throwable_top_frame(arg_object(args, 0), &bci) : NULL;
    if (!method || !method->bytecode || bci < 0)
        return VOID_VALUE;
    AUTO_FREE char *message = null_pointer_message(method, bci);
    return OBJECT_VALUE(string_from_utf8(thread, message));
}

const BuiltinClass null_pointer_builtins[] = {
    {JAVA_LANG(NullPointerException), METHODS({"getExtendedNPEMessage", NULL, get_extended_message})}, {0}};
