/* machine.h: the interpreter's registers, and the vocabulary of its handlers.
 *
 * A handler is a function that the loop inlines once for each of its forms. `form` is then a constant
 * and the Machine a set of machine registers, so that what is left is a few instructions. The files of
 * handlers/ are parts of loop.c, and nothing else includes them. */
#ifndef CJVM_MACHINE_H
#define CJVM_MACHINE_H

#include "slow_paths.h"

typedef struct Machine {
    Instruction *pc;
    Slot *slots; /* frame->locals */
    Frame *frame;
    Thread *thread;
    char *base; /* vm_base */

    /* The accumulators repeat the latest result, so that the next instruction need not wait for the
     * slot. Slots are always written too, so nothing is lost when a slow path forgets these. */
    uint64_t integer;
    float single;
    double real;

    SlowPath *slow_path;
    intptr_t detail;
} Machine;

typedef enum Step {
    STEP_ON,     /* To the next instruction. */
    STEP_JUMPED, /* pc is set. */
    STEP_SLOW,   /* slow_path is set. */
    STEP_EXIT,
} Step;

/* Hides where a value came from, so that the compiler keeps it in a register and does not derive it again. */
#ifdef __clang__
#define OPAQUE(variable) ((void)0) /* With the asm, Clang 14 fetches some operations through the old pc. */
#else
#define OPAQUE(variable) __asm__("" : "+r"(variable))
#endif

/* Begins a handler: see instructions.h. */
#define INSTRUCTION(name, forms, operands) ALWAYS_INLINE Step op_##name(Machine *m, Form form)

ALWAYS_INLINE Step slow_with(Machine *m, SlowPath *path, intptr_t detail)
{
    m->slow_path = path;
    m->detail = detail;
    return STEP_SLOW;
}

ALWAYS_INLINE Step slow(Machine *m, SlowPath *path)
{
    return slow_with(m, path, 0);
}

/* After a call into C: lets the compiler drop the accumulators rather than save them. */
ALWAYS_INLINE void forget_accumulators(Machine *m)
{
    m->integer = 0;
    m->single = 0;
    m->real = 0;
}

/* Slots are only 4-aligned. */
typedef int64_t __attribute__((aligned(4))) SlotLong;
typedef double __attribute__((aligned(4))) SlotDouble;

#define SLOT(type, operand) (*(type *)&m->slots[m->pc->operand])
#define META(type, operand) ((type *)meta_from(m->base, m->pc->operand))

ALWAYS_INLINE float float_from_bits(int32_t bits)
{
    return (Value){.i = bits}.f;
}

/* The operands, wherever the form says that they are. */
#define INT_A (form & HELD_A ? (int32_t)m->integer : SLOT(int32_t, a))
#define INT_B (form & HELD_B ? (int32_t)m->integer : SLOT(int32_t, b))
#define INT_C (form & HELD_C ? (int32_t)m->integer : form & CONST_C ? m->pc->c : SLOT(int32_t, c))
#define LONG_A (form & HELD_A ? (int64_t)m->integer : SLOT(SlotLong, a))
#define LONG_B (form & HELD_B ? (int64_t)m->integer : SLOT(SlotLong, b))
#define LONG_C (form & HELD_C ? (int64_t)m->integer : form & CONST_C ? *META(int64_t, c) : SLOT(SlotLong, c))
#define FLOAT_A (form & HELD_A ? m->single : SLOT(float, a))
#define FLOAT_B (form & HELD_B ? m->single : SLOT(float, b))
#define FLOAT_C (form & HELD_C ? m->single : form & CONST_C ? float_from_bits(m->pc->c) : SLOT(float, c))
#define DOUBLE_A (form & HELD_A ? m->real : SLOT(SlotDouble, a))
#define DOUBLE_B (form & HELD_B ? m->real : SLOT(SlotDouble, b))
#define DOUBLE_C (form & HELD_C ? m->real : form & CONST_C ? *META(double, c) : SLOT(SlotDouble, c))
#define REF_A ((Ref)INT_A)
#define REF_B ((Ref)INT_B)

/* Each of these ends a handler with its result, which goes to slot a. */
ALWAYS_INLINE Step give_int(Machine *m, uint32_t result)
{
    m->integer = SLOT(uint32_t, a) = result;
    return STEP_ON;
}

ALWAYS_INLINE Step give_long(Machine *m, uint64_t result)
{
    SLOT(SlotLong, a) = (int64_t)result;
    m->integer = result;
    return STEP_ON;
}

ALWAYS_INLINE Step give_float(Machine *m, float result)
{
    m->single = SLOT(float, a) = result;
    return STEP_ON;
}

ALWAYS_INLINE Step give_double(Machine *m, double result)
{
    m->real = SLOT(SlotDouble, a) = result;
    return STEP_ON;
}

ALWAYS_INLINE Object *object_at(const Machine *m, Ref ref)
{
    return object_from(m->base, ref);
}

ALWAYS_INLINE Class *class_at(const Machine *m, Ref ref)
{
    return class_from(m->base, object_at(m, ref));
}

ALWAYS_INLINE bool must_poll(const Machine *m)
{
    return UNLIKELY(atomic_load_explicit(&m->thread->poll, memory_order_relaxed));
}

ALWAYS_INLINE bool call_needs_care(const Machine *m)
{
    return UNLIKELY(__atomic_load_n(&m->thread->call_needs_care, __ATOMIC_RELAXED));
}

ALWAYS_INLINE Step jump_by(Machine *m, int32_t bytes)
{
    m->pc = (Instruction *)((char *)m->pc + bytes);
    return STEP_JUMPED;
}

/* A jump that may close a loop. */
ALWAYS_INLINE Step branch_by(Machine *m, int32_t bytes)
{
    return must_poll(m) ? slow(m, answer_poll) : jump_by(m, bytes);
}

ALWAYS_INLINE Step branch_if(Machine *m, bool condition)
{
    return condition ? branch_by(m, m->pc->a) : STEP_ON;
}

#endif
