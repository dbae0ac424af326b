/* stack_trace.h: frames as java.lang.StackTraceElement shows them. */
#ifndef CJVM_STACK_TRACE_H
#define CJVM_STACK_TRACE_H

#include "cjvm/runtime.h"

/* The caller keeps the method's class loaded. */
bool stack_trace_element_fill(Thread *thread, Object *element, const Method *method, int bci);
/* A new StackTraceElement[] of a backtrace's frames. */
Object *stack_trace_new(Thread *thread, Object *backtrace);
Class *stack_trace_class(Thread *thread); /* StackTraceElement[] */

#endif
