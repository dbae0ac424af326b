/* redefinition.h: giving loaded classes other code (JVMTI, RedefineClasses). */
#ifndef CJVM_INTERPRETER_REDEFINITION_H
#define CJVM_INTERPRETER_REDEFINITION_H

#include "cjvm/metaspace/versions.h"

typedef struct Redefinition {
    Class *cls;           /* The caller keeps it loaded. */
    const uint8_t *bytes; /* Outside the heap. Not kept. */
    size_t size;
} Redefinition;

/* Redefines all of the classes at one instant, or none. Each call from then on runs the new code, and a frame
 * that is running finishes in the old. Breakpoints in the classes are cleared. No exception is left pending.
 */
RedefinitionError classes_redefine(Thread *thread, const Redefinition *redefinitions, size_t count);

/* Whether two methods have the same code, apart from the numbers of their constant pool entries. */
bool methods_are_equivalent(const Method *first, const Method *second);
/* The method itself, unless it is in an old version and the present one is equivalent. What is left in an old
 * version is obsolete, in the specification's words. */
Method *method_newest_equivalent(Method *method);

/* At a safepoint, or before any Java runs: an agent may change classes as they load from now on. */
void classes_expect_transformers(void);

#endif
