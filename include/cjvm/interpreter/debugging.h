/* debugging.h: what a debugger can do to running code. It hears back through runtime/events.h.
 *
 * Only literal code that reports can stop at a bytecode. So a method runs as that while it has a
 * breakpoint, and a thread runs all its methods as that while it is stepped. The rest stays hot.
 *
 * A `target` is the calling thread, or one that is stopped at a safepoint or suspended. */
#ifndef CJVM_INTERPRETER_DEBUGGING_H
#define CJVM_INTERPRETER_DEBUGGING_H

#include "cjvm/thread.h"

/* ---- Breakpoints ---- */

/* While a bytecode has a breakpoint, each thread that comes to it emits EVENT_STEP. The method's class is
 * linked. Redefining the class clears its breakpoints. Stops the world. */
void method_set_breakpoint(Thread *thread, Method *method, int bci, bool set);

/* For a listener to EVENT_CODE_MADE: that bytecode has its EVENT_BYTECODE even while its thread is quiet. */
void code_always_report(Code *code, int bci);

/* ---- Following one thread ---- */

/* How much a thread reports. Each level includes those before it. */
typedef enum Reports {
    REPORT_NOTHING,
    /* EVENT_METHOD_LEFT from each frame that the thread has now. Some later frames send their events too. */
    REPORT_RETURNS,
    REPORT_CALLS, /* EVENT_METHOD_ENTERED and EVENT_METHOD_LEFT from every frame, native ones too. */
    REPORT_STEPS, /* EVENT_STEP before each bytecode. */
} Reports;

/* It is for a platform thread, and covers whatever virtual thread that carries. Does not collect. */
void thread_set_reports(Thread *target, Reports reports);

/* ---- Frames ---- */

/* Puts each value of a frame in its slot, and has the frame go on in literal code. `pc` is where its PC is
 * kept: in its thread, or in the return_pc of the frame above. Does not collect. */
void frame_take_back(Frame *frame, Instruction **pc);

/* A local variable of the activation that a walk has reached, wherever its code keeps it. Does not collect.
 */
Slot activation_local(StackWalk *walk, int index);

/* The local variables of the activation that a walk of the target's stack has reached, to write to.
 * It must not be frozen. The walk stays valid. Does not collect. */
Slot *activation_locals(Thread *target, StackWalk *walk);

/* These two take effect when the target goes on, in place of any exception that it is throwing. Each is false
 * if the frames that it needs do not run bytecode, or if such a request is waiting already.
 *
 * The first ends the newest activation, and has its caller come to the call again. */
bool thread_pop_activation(Thread *target);
/* Has the newest activation return `result`, which is of its method's return type. */
bool thread_return_early(Thread *target, Value result);
/* Whether one of them is waiting for the top frame, and not for one below a call that an agent has made. */
bool thread_must_exit(const Thread *target);

/* ---- Exceptions. EVENT_THROWN and EVENT_CAUGHT come from every thread while they are listened to. ---- */

/* The bci at which a method would catch the pending exception if it were thrown at `bci`, or -1. A class
 * that it fails to load replaces that exception with its error. */
int method_find_handler(Thread *thread, const Method *method, int bci);

#endif
