/* observe.h: logs, traces, recordings, dumps and profiles. They learn of the VM through runtime/events.h. */
#ifndef CJVM_OBSERVE_H
#define CJVM_OBSERVE_H

#include "cjvm/runtime.h"

/* Starts the listeners that `options` asks for, after heap_create and before any class is loaded.
 * False, with a malloc'd message, if an -Xlog option is wrong or its file cannot be opened. */
bool observe_start(char **error);
/* Writes the reachable objects to a new file, in the HPROF format. Returns 0, or an errno. */
int hprof_dump_heap(Thread *thread, const char *path);
/* As hprof_dump_heap, with gzip unless the level is 0. Appends a line that says how it went. */
void hprof_dump_and_report(Thread *thread, const char *path, bool overwrite, int gzip_level, Buffer *out);
/* These append the size and use of each space, and the objects and bytes of each class. */
void heap_describe_spaces(Buffer *out);
void heap_describe_classes(Thread *thread, Buffer *out);
/* Makes %p the process's id, and %t the time. The pattern is not empty. In malloc memory. */
char *log_expand_path(const char *pattern);

#endif
