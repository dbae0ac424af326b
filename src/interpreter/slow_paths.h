/* slow_paths.h: what the loop leaves to ordinary functions.
 *
 * A handler does only the common case, and neither collects nor throws. For the rest it names a slow
 * path. The loop stores its registers in the Thread, calls that, loads them again, and runs the
 * operation that comes back on whatever instruction thread->pc is then.
 *
 * Wherever a slow path may collect, its frame's code may be taken back, which changes thread->pc. So one
 * that has a result puts it where thread->pc says afterwards. */
#ifndef CJVM_SLOW_PATHS_H
#define CJVM_SLOW_PATHS_H

#include "operations.h"

/* `detail` is 0 unless a comment below says what it is. */
typedef Op SlowPath(Thread *thread, intptr_t detail);

/* ---- unwind.c. A slow path ends in one of the first two, which handle any pending exception. ---- */

Op retry(Thread *thread);   /* Goes on at thread->pc. */
Op advance(Thread *thread); /* Goes on after it. */
SlowPath throw_operand;     /* detail: the Ref */
SlowPath leave_monitors;

/* ---- slow_paths.c ---- */

SlowPath fault_null, fault_division, fault_cast, fault_array_store, fault_abstract, fault_receiver;
SlowPath fault_bounds; /* detail: the index */
SlowPath answer_poll;
SlowPath allocate;
SlowPath register_finalizer;          /* detail: the Ref */
SlowPath enter_monitor, exit_monitor; /* detail: the Ref */
SlowPath start_call;                  /* detail: the callee */
SlowPath run_native;
SlowPath redo_call; /* For an instruction that stands for a method: runs that method instead. */
SlowPath heat_up, add_receiver;

/* ---- deoptimize.c, debugging.c and accesses.c ---- */

SlowPath deoptimize, spring_trap, report_bytecode, report_frame, report_access;

/* ---- linker.c ---- */

SlowPath link_site, select_for_site;
SlowPath select_for_handle; /* detail: the resolved method */

#endif
