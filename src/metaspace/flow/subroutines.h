/* subroutines.h: turning the jsr and ret of old class files into plain bytecode.
 *
 * Each jsr gets its own copy of its subroutine, so that every ret has just one place to go:
 *
 *     jsr s   ->   aconst_null; goto (the copy of s)
 *     ret n   ->   goto (the instruction after that jsr)
 *
 * The verifier checks the copies, and nothing after it need know that subroutines exist. */
#ifndef CJVM_METASPACE_SUBROUTINES_H
#define CJVM_METASPACE_SUBROUTINES_H

#include "cjvm/classfile/bytecode.h"

typedef enum Role {
    ROLE_COPY,
    ROLE_CALL,   /* The aconst_null that stands for the return address of `call`. */
    ROLE_RETURN, /* A goto that is right if the ret's local holds that address. */
    /* Code that throws, in place of what is an error if it can be reached: */
    ROLE_RECURSION,
    ROLE_STRAY_RETURN,
    ROLE_END_OF_CODE,
} Role;

/* Where an instruction of an expanded method came from. */
typedef struct Origin {
    uint16_t bci;
    uint16_t call; /* Numbers the copies of subroutines, from 1. */
    uint8_t role;  /* Role */
} Origin;

typedef struct Expansion {
    Method method; /* The original, but with the code and handlers below. */
    Buffer code, handlers;
    Buffer origins; /* An Origin for each byte of the code. */
} Expansion;

/* For these the instructions, targets and handler ranges must be well formed. */
bool method_has_subroutines(const Method *method);
/* False if the result would pass the limits of a method: 65,535 bytes or handlers. Also if
 * subroutines nest more than 255 deep. Either way the expansion is to be freed. */
bool subroutines_expand(const Method *method, Expansion *expansion);
/* Gives the method the expanded code, with line numbers to match. */
void expansion_install(const Expansion *expansion, Method *method);
void expansion_free(Expansion *expansion);

#endif
