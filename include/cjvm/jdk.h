/* jdk.h: how the other rooms reach jdk/, which holds what cjvm knows of the class library's insides.
 * Any room may include it. The translator and the interpreter also use jdk/intrinsics.h. */
#ifndef CJVM_JDK_INTERFACE_H
#define CJVM_JDK_INTERFACE_H

#include "cjvm/runtime.h"

/* ---- Stand-ins: C that does the work of the library's Java, only for speed (docs/stand-ins.md) ---- */

/* Those that are not intrinsics. */
typedef enum StandIn {
    STAND_IN_lambdas,
    STAND_IN_concatenation,
    STAND_IN_records,
    STAND_IN_switches,
    STAND_IN_method_handles,
    STAND_IN_var_handles,
    STAND_IN_accessors,
    STAND_IN_proxies,
    STAND_IN_short_cut,
    STAND_IN_unsafe_accessors,
} StandIn;

/* Whether the library code that it replaces is code that it was checked against. This may load that code, but
 * throws nothing. With a NULL thread it loads nothing and does not collect. */
bool stand_in_is_on(Thread *thread, StandIn stand_in);

/* These two are called at a safepoint, or before any stand-in is in use. They turn stand-ins off for whatever
 * is linked from then on, and say whether one was on. If so, the caller drops all translated code. */
bool jdk_class_changed(Class *cls); /* After some methods of the class have been redefined. */
bool jdk_expect_transformers(void); /* Before an agent may first change classes as they load. */

void stand_ins_judge_all(void); /* For a snapshot. */
/* Prints a line for each stand-in: whether it is on, its fingerprint, its family and any method. */
void stand_ins_print(void);

typedef struct PolymorphicSite {
    Method *caller;
    int bci;
    Method *declared;
    const Symbol *descriptor;
} PolymorphicSite;

/* These give the method for a site to call. NULL, with no exception, leaves the site to the class library. */
Method *jdk_link_dynamic_site(Thread *thread, Class *host, int index);
Method *jdk_link_polymorphic_site(Thread *thread, const PolymorphicSite *site, Object *handle);
/* For an invokedynamic that the library has bound to one handle for good. */
Method *jdk_link_constant_site(Thread *thread, Class *host, const Symbol *descriptor, Object *handle);

#endif
