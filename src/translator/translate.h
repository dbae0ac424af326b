/* translate.h: from bytecode to instructions that name frame slots.
 *
 * There are four efforts. Literal (-Xliteral) gives each bytecode its own instruction and keeps every
 * operand in its slot. Quick runs at a method's first call, in one pass, and leaves out the moves. Warm
 * follows once a method or a loop has been counted often enough, and tallies the paths that are taken. Hot
 * then inlines, lays the likely paths out straight, and fuses instructions.
 * Translating never collects or throws. */
#ifndef CJVM_TRANSLATE_H
#define CJVM_TRANSLATE_H

#include "../interpreter/operations.h"

/* The operand a of `count` is the bci of its loop, or this. */
enum { COUNTS_CALLS = -1 };

/* That of a method's first translation. It is quick, except while a snapshot is made. */
extern INTERNAL Effort first_effort;

/* The code of a method whose class is linked, translated first if need be. */
Code *method_code(Method *method);

/* Literal code that reports. It is what a debugger sees, and where a frame goes whose code is taken back. */
Code *method_literal_code(Method *method);

/* Quick code that is not to be run. Its sites have lists of absent values, as those of hot code do. */
Code *quick_absent_values(Method *method);

/* Gives an instruction the operands with which a general one does its work, and returns that; or else the
 * same instruction with no accumulator. No operand that it reads itself changes. */
Op instruction_generalize(Instruction *instruction, int spare_slot);

/* Adds code to its keeper's listed_code. */
void code_enlist(Code *code);

/* Replaces a method's present code: quick by warm, and warm or hot by hot. */
Code *method_next_code(Code *current);

/* The method's newest code that is not hot and may still run, or NULL. */
Code *method_profiling_code(const Method *method);

/* The instruction at which `code` can be entered for that bci of that scope, or NULL. */
Instruction *code_entry(Code *code, int scope, int bci);

#endif
