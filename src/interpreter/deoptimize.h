/* deoptimize.h: taking code back, for the rest of the interpreter.
 *
 * Code rests on facts: that a method has this body, that nobody has a breakpoint in it, that a field is
 * constant. When one stops holding, the code is marked (dependents.c), and each frame that runs it goes on
 * in literal code (deoptimize.c). */
#ifndef CJVM_DEOPTIMIZE_H
#define CJVM_DEOPTIMIZE_H

#include "cjvm/interpreter/debugging.h"
#include "cjvm/interpreter/redefinition.h"

/* ---- dependents.c. The caller is at a safepoint, and calls frames_catch_up after the others. ---- */

void take_back_code(Code *code);
void take_back_translations(const Method *method); /* Only the method's own. */
typedef bool MethodTest(const Method *method, const void *subject);
/* Takes back each hot Code that has the bytecode of a method which passes the test. */
void take_back_hot_code(MethodTest *test, const void *subject);
/* Takes back the method's own code, and the hot code that has inlined it. */
void take_back_method(Method *method);
/* Takes back the code that may have left out a call of one of the methods, or made it an instruction. It
 * changes their order. */
void take_back_elided_calls(const Method **methods, size_t count);
/* Whether there can be any such code. */
bool call_may_be_elided(Method *callee);
/* For when a stand-in has been turned off: any code may have used it. */
void take_back_everything(void);
/* Gives a stub to each frame of each thread whose code has been taken back. */
void frames_catch_up(void);

/* For each Code that is hot or has been taken back. */
#define EACH_LISTED_CODE(code) \
    for (Loader *keeper_ = vm->loaders; keeper_; keeper_ = keeper_->next) \
        for (Code *code = code_at(keeper_->listed_code); code; code = code_at(code->next))

static inline Code *code_at(MetaWord word)
{
    return word ? meta_decode(word) : NULL;
}

/* ---- deoptimize.c ---- */

/* Turns the top frame, which has a stub, into frames of literal code. Does not collect. */
void frame_expand(Thread *thread);

/* ---- debugging.c and unwind.c ---- */

/* Carries out thread->forced_exit on the top frame, which has a stub. */
void force_exit(Thread *thread);
/* Clears the slots from the operand stack of that scope up. */
void discard_operands(const Frame *frame, const Scope *scope);

#endif
