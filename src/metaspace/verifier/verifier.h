/* verifier.h: what the parts of the bytecode verifier share (JVMS 4.9, 4.10).
 *
 *     verify.c          chooses between the two verifiers, and throws the error
 *     type_checker.c    version 50 on: one pass, against the frames of stack_map.c
 *     inference.c       older versions: a data flow, after subroutines are expanded
 *     constraints.c     what an instruction's operands may be
 *     rules.c           what an instruction does to the types in a frame
 *     types.c           assignability and merging
 *     questions.c       what those need to know of other classes, which it may load
 *     errors.c          messages
 *
 * The first fault sets `failed`. From then on nothing is loaded and no other fault is recorded, so a
 * rule can run to its end with no check after each step. */
#ifndef CJVM_METASPACE_VERIFIER_H
#define CJVM_METASPACE_VERIFIER_H

#include "../../loaders/cache/cache.h"
#include "../flow/flow.h"
#include "../flow/subroutines.h"
#include "cjvm/metaspace.h"

/* A verification type (JVMS 4.10.1.2). A class or an array type is the MetaWord of its name. */
typedef uint32_t Type;

enum {
    TYPE_TOP,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_LONG,
    TYPE_LONG_HALF, /* The second slot of each. */
    TYPE_DOUBLE,
    TYPE_DOUBLE_HALF,
    TYPE_VOID, /* Only as a return type. */
    TYPE_NULL,
    TYPE_UNINITIALIZED_THIS,
    TYPE_UNINITIALIZED = 1 << 16,  /* Plus the bci of the `new`. */
    TYPE_RETURN_ADDRESS = 2 << 16, /* Plus Origin.call. */
    TYPE_NUMBER_MASK = 0xffff,
};

/* What the verifier knows of a bci. */
typedef struct BciFacts {
    bool instruction;   /* One starts here. */
    bool handler_start; /* So does a handler's range. */
    uint16_t frame;     /* The number of its stack map frame, from 1. */
} BciFacts;

typedef struct Verifier {
    Thread *thread;
    Class *cls;
    Type this_type, object_type, throwable_type;
    uint32_t *signature_at; /* By the pool index of a descriptor: its offset in `signatures`, + 1. */
    Buffer signatures;
    Buffer questions; /* Those that have been asked. */

    /* The method in hand. */
    const Method *method;
    const Method *original; /* Differs once subroutines are expanded, */
    const Origin *origins;  /* and then this is not NULL. */
    Type return_type;
    BciFacts *places; /* For each bci of the original, and its end. */
    AbstractFrame frame;
    int bci;               /* Of the instruction in hand, */
    int start_depth;       /* and the stack's depth before it. */
    int uninitialized_end; /* No local from here on has ever held an uninitialised object. */
    Flow *flow;            /* Only in inference. */
    Buffer place_storage, stack_map, zones;
    Coverage coverage;

    bool failed;
    const char *error_class; /* NULL if loading a class failed, which left its own exception. */
    bool damaged_stack_map;  /* An error that not even version 50 is forgiven. */
    Buffer message;
} Verifier;

/* ---- types.c ---- */

static inline bool type_is_named(Type type)
{
    return (MetaWord)type < 0;
}

static inline const Symbol *type_name(Type type)
{
    return meta_decode((MetaWord)type);
}

static inline Type type_named(const Symbol *name)
{
    return (Type)meta_encode(name);
}

static inline Type type_of_class_entry(const Verifier *verifier, int index)
{
    return type_named(pool_symbol(&verifier->cls->pool, index));
}

static inline bool type_is_array(Type type)
{
    return type_is_named(type) && type_name(type)->text[0] == '[';
}

static inline bool type_is_wide(Type type)
{
    return type == TYPE_LONG || type == TYPE_DOUBLE;
}

static inline bool type_is_half(Type type)
{
    return type == TYPE_LONG_HALF || type == TYPE_DOUBLE_HALF;
}

static inline bool type_is_uninitialized(Type type)
{
    return type == TYPE_UNINITIALIZED_THIS || (type & ~TYPE_NUMBER_MASK) == TYPE_UNINITIALIZED;
}

static inline bool type_is_return_address(Type type)
{
    return (type & ~TYPE_NUMBER_MASK) == TYPE_RETURN_ADDRESS;
}

/* The specification's `reference`, which takes in objects that are not yet initialised. */
static inline bool type_is_any_reference(Type type)
{
    return type_is_named(type) || type == TYPE_NULL || type_is_uninitialized(type);
}

/* A descriptor as types: a field's has no parameters. */
typedef struct DescriptorTypes {
    Type result;
    uint32_t parameter_count;
    Type parameters[];
} DescriptorTypes;

/* That of a member's or a dynamic entry. Valid until the next call. */
const DescriptorTypes *signature_of_entry(Verifier *verifier, int index);
/* The field type or V that starts there. */
Type type_of_descriptor(const Verifier *verifier, const char *descriptor);
Type type_array_of(const Verifier *verifier, Type component); /* Both are named types. */
Type type_component(const Verifier *verifier, Type array);

bool type_is_assignable(Verifier *verifier, Type from, Type to);
Type type_merge(Verifier *verifier, Type first, Type second); /* TYPE_TOP if nothing covers both. */

/* ---- questions.c ---- */

typedef enum Relation { UNRELATED, TO_INTERFACE, TO_SUPERCLASS } Relation;

typedef enum QuestionKind {
    RELATION_OF,          /* The first type to the second, which is a class. */
    COMMON_SUPERCLASS_OF, /* Two classes. */
    NAMES_SUPERCLASS,     /* Whether a superclass of the class in hand has the first for its name. */
    IS_FOREIGN_PROTECTED, /* Whether the member of that class, at a pool index, is protected in another
                             package. */
} QuestionKind;

/* It may load classes. If that fails, so does the verifier, and the answer means nothing. */
uint32_t ask(Verifier *verifier, QuestionKind kind, Type first, uint32_t second);
/* Whether the class has passed in an earlier run, and would again. */
bool cached_answers_hold(Verifier *verifier);
/* Leaves the questions of a class that has passed for the cache. */
void note_questions(const Verifier *verifier);

/* ---- constraints.c. Each gives false after a fault. ---- */

bool find_instructions(Verifier *verifier); /* Fills in `places`. */
bool check_operands(Verifier *verifier, const Bytecode *bytecode);
bool check_handlers(Verifier *verifier);

static inline bool is_instruction(const Verifier *verifier, int bci)
{
    return (unsigned)bci < verifier->original->code_length && verifier->places[bci].instruction;
}

/* ---- rules.c ---- */

int enter_method(Verifier *verifier); /* Makes the first frame. Returns how many locals it fills. */
void apply_rule(Verifier *verifier, const Bytecode *bytecode);
int write_local(Verifier *verifier, int index, Type type); /* Returns the next index. */
void push_type(Verifier *verifier, Type type);
Type handler_catch_type(const Verifier *verifier, const ExceptionHandler *handler);

/* ---- The two verifiers ---- */

bool read_stack_map(Verifier *verifier, int argument_slots);
void check_types(Verifier *verifier);
bool check_old_code(Verifier *verifier); /* What must hold before subroutines are expanded. */
void infer_types(Verifier *verifier);
void check_handler_frames(Verifier *verifier); /* Against the locals as they now are. */

/* ---- errors.c. All give false. ---- */

/* The type in a slot of the "stack" or the "locals" is not the one wanted; or, if that is TYPE_TOP, not
 * what `wanted_text` says. */
typedef struct Mismatch {
    const char *part;
    int slot;
    Type found, wanted;
    const char *wanted_text;
    bool in_stack_map; /* That is where `wanted` comes from. */
} Mismatch;

/* A VerifyError at the instruction in hand. */
bool verify_error(Verifier *verifier, const char *reason, const char *format, ...) PRINTF_LIKE(3);
bool type_error(Verifier *verifier, Mismatch mismatch, const char *format, ...) PRINTF_LIKE(3);
/* A ClassFormatError, for what the parser leaves to the verifier. */
bool format_error(Verifier *verifier, const char *format, ...) PRINTF_LIKE(2);

#define BAD_BYTECODE "Error exists in the bytecode"

#endif
