/* ahead.h: translating methods before they are called, for a snapshot. No thread may be running them. */
#ifndef CJVM_INTERPRETER_AHEAD_H
#define CJVM_INTERPRETER_AHEAD_H

#include "cjvm/runtime.h"

/* Translates a linked method, and links each site that needs nothing to be loaded, initialised or run. */
void method_translate_ahead(Method *method);
/* Selects the targets of a class's interface methods before their first calls. Runs no Java. */
void class_select_ahead(Thread *thread, Class *cls);

/* ---- Hot code, from the tallies that a fork of this process has gathered ---- */

/* In the fork: each method that is translated from now on is warm at once. */
void tally_from_the_start(void);

typedef bool ClassTest(const Class *cls, const void *context);

/* How a method has been used. */
typedef struct MethodUse {
    uint32_t heat;       /* How often its busiest block has run. */
    bool is_polymorphic; /* One of its calls has seen several classes, or one that failed the test. */
} MethodUse;

/* In the fork: appends the method's tallies, in which only receivers that pass the test are named. */
MethodUse method_write_tallies(const Method *method, ClassTest *may_name, const void *context, Buffer *out);
/* Gives an untranslated method warm code with those tallies. */
void method_warm_ahead(Method *method, Bytes saved);
/* Then, once the methods that it calls are translated, this gives it hot code. */
void method_heat_ahead(Method *method);

#endif
