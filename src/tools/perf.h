/* perf.h: the performance counters, which jps, jstat and VisualVM read from a file that the VM keeps mapped.
 */
#ifndef CJVM_TOOLS_PERF_H
#define CJVM_TOOLS_PERF_H

#include "cjvm/runtime.h"

/* ---- perf_counters.c. None of these collects. ---- */

void perf_prepare(void); /* Listens to events. */
/* Starts a pthread that makes the file and keeps it up to date. */
void perf_start(void);
/* Makes the file at once, unless it is there. */
void perf_publish(void);
void perf_end(void);

/* ---- perf_file.c ---- */

/* Finds or makes the user's folder, /tmp/hsperfdata_USER. False if there can be none that is safe. */
bool perf_folder_open(void);
/* Removes the files that killed VMs have left in it. */
void perf_folder_sweep(void);
/* Makes this process's file with those contents, which are whole pages, and maps it. NULL if it cannot. */
char *perf_file_create(const Buffer *contents);
void perf_file_remove(void); /* A signal handler may call it. */

#endif
