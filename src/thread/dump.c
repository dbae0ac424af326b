/* dump.c: the thread dump that SIGQUIT asks for. */
#include "life.h"

#include <stdio.h>

void threads_print_dump(Thread *thread)
{
    AUTO_BUFFER out = {0};
    buffer_printf(&out, "Full thread dump cjvm:\n");
    safepoint_begin(thread);
    for (const Thread *other = threads_first(); other; other = other->next) {
        AUTO_FREE char *name = thread_name(other);
        buffer_printf(&out, "\n\"%s\"\n", name);
        for (StackWalk walk = stack_walk_start(other); walk.method; stack_walk_next(&walk))
            frame_print(&out, walk.method, walk.bci);
    }
    safepoint_end(thread);
    fputs(out.data, stdout);
    fflush(stdout);
}
