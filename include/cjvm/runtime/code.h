/* code.h: a translated method, and the side tables that lead back to its bytecode.
 *
 * Only the interpreter reads instructions. Stack traces, exception handling and the collector read
 * the tables. */
#ifndef CJVM_RUNTIME_CODE_H
#define CJVM_RUNTIME_CODE_H

#include "cjvm/runtime/class.h"

typedef struct Instruction {
    uint16_t op; /* Patched with a release store, after the operands. */
    uint16_t d;
    int32_t a, b, c; /* Slots, constants, offsets or metadata, as the operation says. */
} Instruction;

/* A method whose bytecode is part of a Code. Scope 0 is the Code's own; the rest are inlined, and
 * each has the very slots that a call would have given it. */
typedef struct Scope {
    Method *method;
    uint32_t base; /* The slot of its local 0. */
    uint16_t caller, caller_bci;
} Scope;

enum { ABSENT_LIMIT = 32 };

/* Where an instruction came from. At a safepoint the frame is as it would be just before that
 * bytecode, except that a value may be absent from its slot because it is only a constant or a copy. */
typedef struct Site {
    uint16_t bci, scope;
    uint32_t absent; /* Bit n: the slot n above the locals of scope 0 holds nothing. */
} Site;

/* A place where an exception handler or a running loop can enter the Code. */
typedef struct Entry {
    uint16_t bci, scope;
    uint32_t instruction;
} Entry;

/* Warm code is quick code that tallies its branches, for the hot translation that follows it. */
typedef enum Effort { EFFORT_LITERAL, EFFORT_QUICK, EFFORT_WARM, EFFORT_HOT } Effort;

struct Code {
    Method *method;
    Code *previous;    /* The translation that this one replaced, or NULL. */
    const Site *sites; /* One for each instruction. */
    const Scope *scopes;
    const Entry *entries;               /* By ascending scope, then bci. */
    _Atomic(uint64_t *) reference_bits; /* thread/: remembered maps of reference slots. */
    uint32_t instruction_count, entry_count;
    Effort effort : 8;
    bool lacks_caches;   /* Its calls say nothing about their receivers: see interpreter/ahead.c. */
    uint32_t frame_size; /* Bytes of slots. Last, so that a call reads one cache line. */
    Instruction instructions[];
};

static inline const Site *code_site(const Code *code, const Instruction *pc)
{
    return &code->sites[pc - code->instructions];
}

#endif
