/* linker.h: linking an instruction before it runs, for the translator and for a snapshot.
 *
 * Each function fills in the operands that come from the constant pool, and gives the operation. The caller
 * has set those that name slots. Each gives OP_unlinked rather than load, initialise or throw. */
#ifndef CJVM_LINKER_H
#define CJVM_LINKER_H

#include "cjvm/classfile/bytecode.h"
#include "operations.h"

/* Any bytecode with a symbolic reference. */
Op link_quietly(Method *method, const Bytecode *bytecode, Instruction *instruction);
/* A call that selects by its receiver and is resolved, on a receiver of exactly that class. */
Op link_to_class(Method *method, const Bytecode *bytecode, const Class *receiver, Instruction *instruction);

/* A test of null resolves nothing, so a test has its own way of being unlinked. */
static inline Op op_unlinked_for(Opcode opcode)
{
    return opcode == BC_checkcast || opcode == BC_instanceof ? OP_unlinked_test : OP_unlinked;
}

static inline bool method_is_empty(const Method *method)
{
    return method->code_length == 1 && method->bytecode[0] == BC_return;
}

/* Whether it is Object's own constructor. */
static inline bool method_constructs_object(const Method *method)
{
    return !method->owner->super && method->name == vm->init_name;
}

#endif
