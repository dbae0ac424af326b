/* container.h: the limits that control groups, version 1 or 2, put on a process.
 *
 * `groups` is the text of /proc/self/cgroup, and `root` the folder where the hierarchies are mounted.
 * Without a limit the result is UINT64_MAX. */
#ifndef CJVM_BASE_CONTAINER_H
#define CJVM_BASE_CONTAINER_H

#include "cjvm/base.h"

uint64_t container_memory_limit(const char *groups, const char *root);
uint64_t container_processor_limit(const char *groups, const char *root); /* Rounded up. */

#endif
