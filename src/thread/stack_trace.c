/* stack_trace.c: printing frames and exceptions, even where the class library cannot. */
#include "cjvm/metaspace.h"
#include "life.h"

#include <stdio.h>

enum { LONGEST_CAUSE_CHAIN = 16 };

void frame_print(Buffer *out, const Method *method, int bci)
{
    AUTO_FREE char *class_name = class_binary_name(method->owner);
    buffer_printf(out, "\tat %s.%s(", class_name, method->name->text);
    const Module *module = class_module(method->owner);
    const Symbol *name = module ? module_name(module) : NULL, *version = name ? module_version(module) : NULL;
    if (name)
        buffer_printf(out, "%s%s%s/", name->text, version ? "@" : "", version ? version->text : "");
    const Symbol *file = class_source_file(method->owner);
    int line = method_line_number(method, bci);
    if (method->flags & ACC_NATIVE)
        buffer_printf(out, "Native Method)\n");
    else if (file && line >= 0)
        buffer_printf(out, "%s:%d)\n", file->text, line);
    else
        buffer_printf(out, "%s)\n", file ? file->text : "Unknown Source");
}

void throwable_describe(Buffer *out, const Object *throwable)
{
    for (int link = 0; throwable && link < LONGEST_CAUSE_CHAIN; link++) {
        AUTO_FREE char *name = class_binary_name(class_of(throwable));
        const Object *message = throwable_message(throwable);
        AUTO_FREE char *text = message ? string_to_utf8(message) : NULL;
        buffer_printf(out, "%s%s%s%s\n", link ? "Caused by: " : "", name, text ? ": " : "", text ? text : "");
        const Object *backtrace = throwable_backtrace(throwable);
        for (int i = 0, bci; backtrace && i < backtrace_depth(backtrace); i++) {
            const Method *method = backtrace_frame(backtrace, i, &bci);
            frame_print(out, method, bci);
        }
        const Object *cause = throwable_cause(throwable);
        throwable = cause == throwable ? NULL : cause;
    }
}

void exception_describe(Thread *thread)
{
    Object *exception = thread->exception;
    if (!exception)
        return;
    ROOT(thread, exception);
    thread->exception = NULL;
    if (field_load_ref(class_mirror(vm->known.system_class), FIELD("java/lang/System", "err"))) {
        AUTO_FREE char *name = thread_name(thread);
        fprintf(stderr, "Exception in thread \"%s\" ", name);
        CALL(thread, THROWABLE, "printStackTrace", "()V", OBJECT_VALUE(exception));
        if (!thread->exception)
            return;
        thread->exception = NULL;
    }
    AUTO_BUFFER out = {0};
    throwable_describe(&out, exception);
    fputs(out.data, stderr);
}
