/* slot_flow.h: what a bytecode does to the slots of a frame, in the letters of SlotTypes.
 *
 * Reference maps and slot types both follow this, so they agree on where the references are. They
 * differ only in how much of a letter a Row keeps. */
#ifndef CJVM_METASPACE_SLOT_FLOW_H
#define CJVM_METASPACE_SLOT_FLOW_H

#include "cjvm/metaspace.h"
#include "flow.h"

typedef struct SlotCoding {
    uint32_t (*get)(const Row *row, int slot);
    void (*set)(Row *row, int slot, uint32_t letter);
} SlotCoding;

ALWAYS_INLINE void slots_push(SlotCoding coding, AbstractFrame *frame, uint32_t letter)
{
    coding.set(&frame->stack, frame->depth++, letter);
}

ALWAYS_INLINE uint32_t slots_pop(SlotCoding coding, AbstractFrame *frame)
{
    uint32_t letter = coding.get(&frame->stack, --frame->depth);
    coding.set(&frame->stack, frame->depth, SLOT_UNSET);
    return letter;
}

ALWAYS_INLINE void slots_execute(SlotCoding coding, AbstractFrame *frame, const Bytecode *bytecode,
                                 const ConstantPool *pool)
{
    Opcode opcode = bytecode->opcode;
    StackEffect effect = bytecode_stack_effect(bytecode, pool);
    if (opcode >= BC_istore && opcode <= BC_astore) {
        for (int n = effect.pops; n-- > 0;)
            coding.set(&frame->locals, bytecode->index + n, slots_pop(coding, frame));
    } else if (opcode >= BC_pop && opcode <= BC_swap) {
        uint32_t popped[4];
        for (int n = effect.pops; n-- > 0;)
            popped[n] = slots_pop(coding, frame);
        for (const char *letter = opcode_info[opcode].pushes; *letter; letter++)
            slots_push(coding, frame, popped[*letter - 'a']);
    } else {
        for (int n = 0; n < effect.pops; n++)
            slots_pop(coding, frame);
        for (int n = 0; n < effect.pushes; n++)
            slots_push(coding, frame, n ? SLOT_SECOND_HALF : effect.type);
    }
}

/* Whether the flow comes to the handler's code with the one operand that an exception would leave. */
bool slot_types_reach_handler(const SlotTypes *types, const ExceptionHandler *handler);

#endif
