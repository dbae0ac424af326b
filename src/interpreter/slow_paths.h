/* slow_paths.h: what the loop leaves to ordinary functions.
 *
 * A handler does only the common case, and neither collects nor throws. For the rest it names a slow
 * path. The loop stores its registers in the Thread, calls that, loads them again, and runs the
 * operation that comes back on whatever instruction thread->pc is then. */
#ifndef CJVM_SLOW_PATHS_H
#define CJVM_SLOW_PATHS_H

#include "cjvm/classfile/bytecode.h"
#include "operations.h"

typedef Op SlowPath(Thread *thread, intptr_t detail);

/* Runs the top frame and its callees, until it returns or throws into the entry frame below it. */
void interpret(Thread *thread);

/* Stands for the C code that an entry frame belongs to: a call, and then `exit`. */
extern INTERNAL Instruction entry_instructions[2];

static inline Slot *top_slots(const Thread *thread)
{
    return thread->frames.top->locals;
}

static inline bool frame_fits(const Frame *frame, const Slot *locals, const Code *code)
{
    return (uintptr_t)locals + code->frame_size <= (uintptr_t)frame;
}

/* The bytecode that thread->pc came from, and its method. */
Bytecode current_bytecode(const Thread *thread, Method **method);

/* ---- unwind.c. A slow path ends in one of the first two, which handle any pending exception. ---- */

Op retry(Thread *thread);   /* Goes on at thread->pc. */
Op advance(Thread *thread); /* Goes on after it. */
SlowPath throw_operand;     /* detail: the Ref */
SlowPath leave_monitors;

static inline bool method_constructs_object(const Method *method)
{
    return !method->owner->super && method->name == vm->init_name;
}

/* The instruction at which `code` can be entered for that bci of that scope, or NULL. */
Instruction *code_entry(Code *code, int scope, int bci);

static inline int compare_entries(const void *first, const void *second)
{
    const Entry *x = first, *y = second;
    return x->scope != y->scope ? x->scope - y->scope : x->bci - y->bci;
}

/* ---- slow_paths.c ---- */

SlowPath fault_null, fault_division, fault_cast, fault_array_store, fault_abstract;
SlowPath fault_bounds; /* detail: the index */
SlowPath answer_poll, report_event;
SlowPath allocate;
SlowPath register_finalizer;          /* detail: the Ref */
SlowPath enter_monitor, exit_monitor; /* detail: the Ref */
SlowPath prepare_call;                /* detail: the callee */
SlowPath prepare_hot_call;
SlowPath run_native;
SlowPath redo_call; /* For an instruction that stands for a method: runs that method instead. */
SlowPath heat_up;

/* ---- linker.c ---- */

SlowPath link_site, forget_cache, select_for_site;
SlowPath select_for_handle; /* detail: the resolved method */
SlowPath check_receiver;

/* Fills in the operands that come from the constant pool, and gives the operation. The translator has
 * set those that name slots. Gives OP_unlinked if that would take loading, initialising or a receiver. */
Op link_quietly(Method *method, const Bytecode *bytecode, Instruction *instruction);
/* The same for a virtual or interface call, in the form that has no inline cache. */
Op link_for_any_receiver(Method *method, const Bytecode *bytecode, Instruction *instruction);
/* The same for a virtual or interface call on a receiver of exactly that class. */
Op link_to_class(Method *method, const Bytecode *bytecode, const Class *receiver, Instruction *instruction);

#endif
