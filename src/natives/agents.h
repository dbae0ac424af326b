/* agents.h: what the files that deal with agents share. */
#ifndef CJVM_AGENTS_H
#define CJVM_AGENTS_H

#include "cjvm/runtime.h"

/* What the natives know as `long nativeAgent`. */
typedef struct Agent {
    Handle instrumentation;
    bool can_retransform;
    _Atomic bool has_transformers[2]; /* Ordinary, and retransformation capable. */
    _Atomic(struct Agent *) next;
} Agent;

/* Has the system class loader search another jar. */
bool agents_append_to_class_path(Thread *thread, Object *path);

/* Starts the JDK's agent for JMX, if a property on the command line asks for it. */
bool management_agent_start(Thread *thread);

#endif
