/* translate.h: from bytecode to instructions that name frame slots.
 *
 * There are three efforts. Literal (-Xliteral) gives each bytecode its own instruction and keeps every
 * operand in its slot. Quick runs at a method's first call, in one pass, and leaves out the moves. Hot
 * runs once a method or a loop has been counted often enough, and has been watched for a while as warm
 * code. It inlines, lays the likely paths out straight, and fuses instructions.
 * Translating never collects or throws. */
#ifndef CJVM_TRANSLATE_H
#define CJVM_TRANSLATE_H

#include "cjvm/runtime.h"

/* The operand a of `count` is the bci of its loop, or this. */
enum { COUNTS_CALLS = -1 };

/* The code of a method whose class is linked, translated first if need be. */
Code *method_code(Method *method);

/* What replaces `running` once one of its counters is full: hot code after warm, and otherwise warm. */
Code *method_next_code(Code *running);

#endif
