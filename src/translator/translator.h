/* translator.h: the state of one translation.
 *
 * The translator walks the bytecode with a model of the frame. Pushing a local or a constant emits
 * nothing: the model just notes where the value is, and the instruction that pops it reads it from
 * there. A result goes straight to the local that the next bytecode would store it in. So
 *
 *     iload_1; iload_2; iadd; istore_3     becomes     iadd 3, 1, 2
 *
 * Such a value *waits*. To *settle* it is to emit the move that puts it in its own slot, as must be done
 * before a call, before control flow joins, and before the local that it copies changes. */
#ifndef CJVM_TRANSLATOR_H
#define CJVM_TRANSLATOR_H

#include "../interpreter/linker.h"
#include "cjvm/metaspace/coverage.h"
#include "cjvm/runtime/events.h"
#include "translate.h"

/* ---- The model of a slot ---- */

typedef struct Operand {
    uint8_t where;   /* Whereabouts */
    bool wide;       /* Known to be the first of two slots. */
    char type;       /* Its descriptor letter if it is a result, else 0. */
    uint32_t listed; /* The number of the AbsentValue that last described it, or 0. */
    int32_t source;  /* The slot that it is a VALUE_COPY of, or the Handle that it is in. */
    int64_t bits;    /* Of a VALUE_CONSTANT. The first slot of a long or a double has all 64. */
} Operand;

/* What hot code knows of the reference in a slot. */
typedef struct Facts {
    bool not_null;
    bool exact;    /* Its class is `cls` itself, and it is not null. */
    Class *cls;    /* It is null or an instance of this; or NULL. */
    uint32_t time; /* When the newest of these was learnt. */
} Facts;

/* The latest instanceof, from which the branch after it may learn. */
typedef struct TypeTest {
    int bci;    /* Of the next bytecode. */
    int slot;   /* That was tested. */
    Class *cls; /* Or NULL. */
} TypeTest;

/* ---- The output ---- */

/* An instruction in the making. Its branch target is still the number of a Label. */
typedef struct Draft {
    Instruction instruction;
    Site site;
    char call_result;  /* For a linked call: the letter of instructions.h for what it leaves, or 0. */
    bool spends_b;     /* For a branch: nothing reads slot b afterwards. */
    bool mostly_taken; /* For a conditional branch. */
    bool targeted;     /* See mark_targets. */
    bool reached;      /* See remove_unreached. */
} Draft;

typedef struct Label {
    int at;      /* The index of a Draft. */
    bool aside;  /* That index is among the drafts set aside. */
    bool used;   /* For the end of an inlined body: some path leads to it. */
    bool pinned; /* Reached from a switch, or from outside the code. */
} Label;

/* ---- The input ---- */

enum {
    NOTE_TARGET = 1 << 0,
    NOTE_LOOP = 1 << 1,    /* The target of a backward branch. */
    NOTE_HANDLER = 1 << 2, /* A handler that has been reached. */
    NOTE_DONE = 1 << 3,
    NOTE_JOINS = 1 << 4,   /* Control can come here in more than one way, or by a branch that has two. */
    NOTE_ENTERED = 1 << 5, /* It can come here in some way. */
    NOTE_TRAPPED = 1 << 6, /* A branch that has gone a way which its tallies do not show. */
};

/* What is known about one bci. */
typedef struct Note {
    const Receivers *receivers;       /* What warm code tallied for a call, or NULL. */
    int label;                        /* 0 until some path reaches it. */
    uint32_t arrivals, fall_throughs; /* What warm code tallied for a block, and for a branch. */
    uint16_t depth;                   /* Of the operand stack. */
    uint8_t flags;
    uint8_t passes; /* How many sweeps have gone over it in vain. */
} Note;

/* Which ways a conditional branch has gone. */
typedef enum Ways { BOTH_WAYS, NEVER_TAKEN, ALWAYS_TAKEN } Ways;

/* The method being translated, or one being inlined into it. */
typedef struct Body {
    Method *method;
    struct Body *caller;
    int scope;
    int base, stack; /* The slots of its local 0 and of its deepest operand. */
    Note *notes;
    Buffer reached;   /* The bcis that have been reached since the last sweep, as ints. */
    int blocks_to_do; /* Those that have been reached and not begun. */
    uint64_t stored;  /* A bit for each local that it stores to; the last stands for the rest. */
    int return_count;
    int size;            /* Bytes of the bytecode that will be translated. */
    uint32_t start_time; /* Facts from before this hold all through it, unless it stores to their slots. */
    bool has_traps;      /* What has never run is left to a trap. */
    bool has_monitors;
    bool tallied;      /* It has run as warm code. */
    uint32_t arrivals; /* How often that came to the present bytecode. */

    /* For a body with exception handlers. */
    Coverage coverage;
    bool *zone_has_code;
    Buffer zones; /* Those that have code and handlers, as ints, in the order in which they got code. */

    /* For an inlined body. */
    int result, end; /* The slot for its value, and the label after it. */
    bool joins;      /* Some other path leads to `end` too. */
    Operand value;   /* What it returns. */
    /* Unless it joins: what is known as it returns. Other blocks may be translated after that. */
    Facts *facts;
} Body;

/* An appendix, an intrinsic's result and `shuffle` reach a little above the operand stack. */
enum { SPARE_SLOTS = 2 };

typedef struct Translator {
    Effort effort;
    Method *method;
    Arena *arena;
    Body *body;        /* The innermost. */
    Bytecode at;       /* The bytecode of that body which is being translated. */
    bool reachable;    /* Whether control can come to the next draft from the last. */
    bool may_trap;     /* Whether it may leave out what has never run. */
    bool reports;      /* As in Code. */
    bool unlinked;     /* Whether it is for the class cache, and must rest on nothing but the class file. */
    bool lists_absent; /* Whether sites get lists of AbsentValues, and not bits. */

    Operand *slots;                /* The model of the frame. */
    int top;                       /* The slot above the operand stack. */
    int slot_count, slot_capacity; /* How many the frame has so far, and how many inlining may bring it to. */
    int first_operand;             /* The slot above the locals of `method`. */
    int top_before;                /* What `top` was before the present bytecode. */
    uint32_t absent;               /* As in a Site that has bits. */

    Facts *facts; /* In hot code, for each of the first `fact_count` slots. */
    int fact_count;
    uint32_t time; /* Counts the facts that are learnt. */
    TypeTest type_test;
    Buffer assumptions; /* Pointers: see Assumption. */

    Buffer model;         /* Holds `slots`. */
    Buffer drafts, aside; /* Drafts. Those set aside seldom run, and go last. */
    bool setting_aside;
    Buffer labels, scopes, entries; /* Labels; Scopes; Entries, which hold labels until the end. */
    Buffer absent_values;
    int inlined_size;   /* Bytes of bytecode. */
    int inlining_depth; /* The most bodies that have been inlined into each other. */
} Translator;

/* Whether the translation is for quick_absent_values, and will never run. */
static inline bool only_describes(const Translator *t)
{
    return t->effort == EFFORT_QUICK && t->lists_absent;
}

/* ---- drafts.c ---- */

/* The result is good until the next one. Its site is the current bytecode. */
Draft *emit(Translator *t, Op op, int a, int b, int c);
/* In code that reports, emits what tells of an event. `operands` is the slot that the event points to. */
void emit_report(Translator *t, EventKind kind, int operands);
int label_new(Translator *t);
void label_place(Translator *t, int label); /* At the next draft. */
/* Makes a label the way in for a handler or a running loop at that bci of the present body. */
void entry_add(Translator *t, int bci, int label);
/* Appends the drafts that were set aside. */
void drafts_join(Translator *t);
/* Sets Draft.targeted on each draft that control can reach other than from the one before. */
void mark_targets(Translator *t);
bool draft_falls_through(const Draft *draft);
/* A new label for a draft that exists. */
int label_to(Translator *t, int index);
/* Replaces the drafts. The one that was at i, or what stands for it, is now at moved[i]. */
void drafts_replace(Translator *t, Buffer drafts, const int *moved);

/* Room for one more item, which is not cleared. Buffers keep their memory between translations. */
ALWAYS_INLINE void *item_add(Buffer *buffer, size_t size)
{
    if (UNLIKELY(buffer->size + size >= buffer->capacity))
        return buffer_extend(buffer, size);
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

static inline Label *label_at(const Translator *t, int label)
{
    return &ITEMS(Label, t->labels)[label];
}

static inline Draft *draft_at(const Translator *t, int index)
{
    return &ITEMS(Draft, t->drafts)[index];
}

static inline int target_of(const Translator *t, const Draft *draft)
{
    return label_at(t, draft->instruction.a)->at;
}

static inline bool draft_has_target(const Draft *draft)
{
    return op_info[op_alone(draft->instruction.op)].operands[0] == 'T';
}

/* ---- operands.c. A slot is named by its number in the frame. ---- */

enum { HOT_WAITING_SLOTS = 128 };

/* Only those slots that a Site can mark as absent may wait. The model knows nothing of the others. */
static inline bool may_wait(const Translator *t, int slot)
{
    return (unsigned)(slot - t->first_operand) < (t->effort == EFFORT_HOT ? HOT_WAITING_SLOTS : ABSENT_BITS);
}

void set_operand(Translator *t, int slot, Operand operand);
/* What a Site must say of the slots that wait now. */
uint32_t list_absent_values(Translator *t);
/* Pushes one slot, or two if the operand is wide. */
void push(Translator *t, Operand operand);
/* How to find the value of `slot` from another. */
Operand copy_of(const Translator *t, int slot, bool wide);
/* Emits what puts the value of one slot in another. The model does not change. */
void copy_value(Translator *t, int to, int from, bool wide);
/* Puts the value of a slot in place, and of all from `first` up to `end`. */
void settle(Translator *t, int slot);
void settle_range(Translator *t, int first, int end);
/* The slot that an instruction can read this slot's value from. */
int source_of(Translator *t, int slot);
/* Emits an instruction whose operand c is the value of a slot, in the CONST_C form if it can be. */
Draft *emit_reading(Translator *t, Op op, int a, int b, int c_slot);
/* Before a local changes, the operands that are copies of it must get their own. */
void settle_copies(Translator *t, int local, bool wide);
/* The translation of istore and its like, and of pop, swap and the dup family. */
void store_local(Translator *t, int local, bool wide);
void rearrange(Translator *t, Opcode opcode);

/* Where the current bytecode should leave a result that it pushes at t->top. */
int result_slot(const Translator *t, char type);
void push_result(Translator *t, int slot, char type);

/* ---- profile.c: what earlier translations have seen ---- */

/* Fills in the notes of a body from its method's warm code. */
void gather_profile(Body *body);
/* In warm code these emit tallies, and in hot code they follow what those have counted. Call them at the
 * start of a block, after a conditional branch, which may have been left out, and before a call that selects
 * by its receiver. */
void tally_block(Translator *t, int bci);
void tally_branch(Translator *t, int bci, Draft *branch);
void tally_receiver(Translator *t, int slot);
/* Of the conditional branch at bci, to which control has come that often. */
Ways branch_ways(const Body *body, const Bytecode *branch, uint32_t arrivals);
/* Whether the present bytecode never ran while it was watched, and whether it ran a lot. */
bool is_rare(const Translator *t);
bool is_frequent(const Translator *t);
void emit_counter(Translator *t, int bci);               /* Of a loop, or COUNTS_CALLS. */
uint16_t heat_counter_of(const Method *method, int bci); /* Which of a thread's counters that uses. */
/* A trap, which goes on in warm code with the present bytecode: at the start of its block, or just before it.
 */
void emit_trap(Translator *t, bool at_block);
int label_of_trap(Translator *t); /* The second kind, set aside. */

/* ---- facts.c. Outside hot code nothing is known. ---- */

Facts facts_of(const Translator *t, int slot);
/* Adds to what is known of a slot's value. */
void facts_learn(Translator *t, int slot, Facts facts);
/* The slot is given a value of which so much is known. */
void facts_set(Translator *t, int slot, Facts facts);
/* Where paths join: only what was known at that time still holds. */
void facts_forget_since(Translator *t, uint32_t time);
/* Has the code taken back if the Method is overridden, or the Field becomes unstable. False if it is. */
bool assume_not_overridden(Translator *t, Method *method);
bool assume_constant(Translator *t, Field *field);

/* ---- survey.c ---- */

/* Surveys a method's bytecode. body_end frees what that took. */
void body_begin(Translator *t, Body *body, Method *method, int base);
void body_end(Body *body);
bool jumps_to_return(const Translator *t, const Method *method, const Bytecode *bytecode);

/* ---- blocks.c ---- */

/* Translates all that can be reached from bci 0. Afterwards t->reachable is false. */
void translate_body(Translator *t);
/* Makes the bytecode at bci the present one, so that the handlers which protect it will be translated. */
void move_to(Translator *t, int bci);
/* The label for a jump to that bci with the present operand stack, which must be in place. */
int label_for(Translator *t, int bci);
/* Jumps to that bci, unless its block has no other way in, and so simply comes next. */
void go_to(Translator *t, int bci);

static inline bool jumps_back(const Translator *t, int bci)
{
    return bci <= t->at.bci || t->body->notes[bci].flags & NOTE_DONE;
}

/* Whether a bytecode has a label, at which every value must be in place. */
static inline bool starts_block(const Translator *t, int bci)
{
    uint8_t flags = t->body->notes[bci].flags;
    return flags & NOTE_TARGET && (flags & NOTE_JOINS || t->effort != EFFORT_HOT);
}

static inline bool body_stores(const Body *body, int local)
{
    return body->stored >> MIN(local, 63) & 1;
}

/* ---- bytecodes.c, branches.c, invocations.c, inlining.c ---- */

/* Each translates t->at. A comparison may take the branch after it along, and says so in t->at.next. */
void translate_bytecode(Translator *t);
void translate_branch(Translator *t);
bool translate_comparison(Translator *t);
void translate_switch(Translator *t);
void translate_invocation(Translator *t);
void translate_return(Translator *t);
/* The instruction that returns a value of that type from a slot. */
void emit_return(Translator *t, char type, int slot);
/* Begins the body of a method that is called with its arguments at `base`, if that is to be inlined. */
bool choose_to_inline(Translator *t, Method *target, int base, Body *body);
/* Translates that body in place of the call. */
void inline_body(Translator *t, Body *body);
/* What one of the if_icmp instructions does with these operands. */
bool branch_is_taken(Op op, int32_t b, int32_t c);

/* ---- special_methods.c: library methods that are an instruction ---- */

typedef enum Pattern {
    NOT_SPECIAL,
    AS_OPERANDS, /* The arguments are the instruction's b and c. */
    SAME_BITS,   /* The argument is the result. */
    AS_UNSAFE_GET,
    AS_UNSAFE_PUT,
} Pattern;

typedef struct Special {
    Pattern pattern;
    Op op;
} Special;

Special special_of(Method *method);
/* The arguments start at the slot `arguments`. */
void emit_special(Translator *t, Special special, int arguments, int result);

/* ---- cached_code.c ---- */

Code *method_cached_code(Method *method); /* Or NULL. */
/* In translate.c: quick or warm code with Translator.unlinked. */
Code *method_unlinked_code(Method *method, Effort effort);

/* ---- flow.c, layout.c, fuse.c and code.c: the passes over the drafts, in order ---- */

/* Only hot code gets the first three. */
void improve_flow(Translator *t);
void lay_out(Translator *t);
void fuse_instructions(Translator *t);
Code *make_code(Translator *t);

#endif
