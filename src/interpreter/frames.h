/* frames.h: a thread's frames, as C code sees them while the loop's registers are in the Thread. */
#ifndef CJVM_FRAMES_H
#define CJVM_FRAMES_H

#include "../translator/translate.h"
#include "cjvm/classfile/bytecode.h"
#include "cjvm/thread.h"

static inline Slot *top_slots(const Thread *thread)
{
    return thread->frames.top->locals;
}

static inline Object *object_in_slot(const Thread *thread, int slot)
{
    return ref_decode(top_slots(thread)[slot]);
}

/* Whether the slots of `code`, which grow up from `locals`, stay below the control record `frame`, and leave
 * the stack's reserve unused. */
static inline bool frame_fits(const Frame *frame, const Slot *locals, const Code *code)
{
    return (uintptr_t)locals + code->frame_size + STACK_RESERVE <= (uintptr_t)frame;
}

/* For a frame that does not fit: whether it may use the reserve, and fits with that. */
static inline bool frame_fits_in_reserve(const Thread *thread, const Frame *frame, const Slot *locals,
                                         const Code *code)
{
    return (uintptr_t)locals + code->frame_size <= (uintptr_t)frame &&
           stack_reserve_is_for(thread, code->method);
}

static inline Code *code_to_run(const Thread *thread, Method *method)
{
    return thread->calls_literally ? method_literal_code(method) : method_code(method);
}

/* Leaves thread->pc at the call that made the frame. */
static inline void pop_frame(Thread *thread)
{
    thread->pc = thread->frames.top->return_pc;
    thread->frames.top++;
}

/* The bytecode that thread->pc came from, and its method, which may be an inlined one. */
static inline Bytecode current_bytecode(const Thread *thread, Method **method)
{
    const Code *code = thread->frames.top->code;
    const Site *site = code_site(code, thread->pc);
    *method = code->scopes[site->scope].method;
    return bytecode_at(*method, site->bci);
}

#endif
