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

/* Where an instruction came from. At a safepoint the frame is as it would be just before that bytecode,
 * except that a value may be absent from its slot because it is only a constant or a copy. */
typedef struct Site {
    uint16_t bci, scope;
    /* In hot code, the number of the first AbsentValue of a list. In other code, bit n is set if the nth
     * slot of the operand stack is absent. Either way it is 0 if nothing is. */
    uint32_t absent;
} Site;

enum { ABSENT_BITS = 32 };

/* Where the value of a slot is. */
typedef enum Whereabouts {
    VALUE_IN_PLACE,
    VALUE_COPY,      /* In another slot, which is in place. */
    VALUE_CONSTANT,  /* Nowhere, for it is known. */
    VALUE_IN_HANDLE, /* In a Handle, which never changes. */
} Whereabouts;

/* Sites share the tails of their lists, which go from the highest slot down. */
typedef struct AbsentValue {
    uint32_t slot : 30, where : 2;
    int32_t value; /* The other slot, the constant's bits, or the Handle. */
    uint32_t next; /* Numbers start at 1. */
} AbsentValue;

/* A place where an exception handler or a running loop can enter the Code. Literal code has one for each
 * bytecode. */
typedef struct Entry {
    uint16_t bci, scope;
    uint32_t instruction;
} Entry;

/* How hard the translator has tried: see translator/translate.h. A stub is no translation, but what a frame
 * runs once its code has been taken back: see interpreter/deoptimize.c. */
typedef enum Effort { EFFORT_LITERAL, EFFORT_QUICK, EFFORT_WARM, EFFORT_HOT, EFFORT_STUB } Effort;

/* One block in metaspace:
 *
 *     | Code | instructions | their sites | scopes | entries | absent values | */
struct Code {
    Method *method;
    Code *previous;    /* The translation that this one replaced, or NULL. */
    const Site *sites; /* One for each instruction. */
    Scope *scopes;
    _Atomic MetaWord reference_bits; /* thread/: remembered maps of reference slots. */
    MetaWord stubs;                  /* The first of those that have been made for its instructions. */
    MetaWord next;                   /* In Loader.listed_code, or among the stubs of one Code. */
    uint32_t slot_count, instruction_count, entry_count;
    uint16_t scope_count;
    Effort effort : 8;
    bool reports : 1;    /* Literal code that tells of each bytecode, and of its start and end. */
    bool has_traps : 1;  /* Hot code that may have left out what had never run. */
    bool taken_back : 1; /* It rests on something that no longer holds, so no frame may go on in it. */
    /* Bytes for its slots, and for the control records that its inlined methods get if it is taken back.
     * It comes last, so that a call reads one cache line. */
    uint32_t frame_size;
    Instruction instructions[];
};

/* That a Code rests on a member with TRAIT_ASSUMED. */
typedef struct Assumption {
    MetaWord code, member, next;
} Assumption;

static inline const Site *code_site(const Code *code, const Instruction *pc)
{
    return &code->sites[pc - code->instructions];
}

/* By ascending scope, then bci. */
static inline Entry *code_entries(const Code *code)
{
    return (Entry *)&code->scopes[code->scope_count];
}

/* NULL for the number 0. */
static inline AbsentValue *code_absent_value(const Code *code, uint32_t number)
{
    return number ? (AbsentValue *)&code_entries(code)[code->entry_count] + number - 1 : NULL;
}

static inline bool slot_is_absent(const Code *code, const Site *site, size_t slot)
{
    if (code->effort != EFFORT_HOT) {
        size_t operand = slot - code->method->max_locals; /* For a local it wraps around. */
        return operand < ABSENT_BITS && site->absent >> operand & 1;
    }
    const AbsentValue *absent = code_absent_value(code, site->absent);
    while (absent && absent->slot > slot)
        absent = code_absent_value(code, absent->next);
    return absent && absent->slot == slot;
}

#endif
