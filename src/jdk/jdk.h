/* jdk.h: the calls into the class library that differ between JDKs, and that only this part makes. */
#ifndef CJVM_JDK_H
#define CJVM_JDK_H

#include "cjvm/runtime.h"

#define INSTRUMENTATION "sun/instrument/InstrumentationImpl"

/* An InstrumentationImpl, which passes `agent` back to its natives. */
Object *jdk_new_instrumentation(Thread *thread, void *agent, bool can_redefine);

/* Asks the class library for a symbol, among the libraries that a method's class loader has loaded. */
void *jdk_find_native(Thread *thread, const Method *method, const char *symbol);
/* A direct ByteBuffer over memory that it does not own. */
Object *jdk_new_direct_buffer(Thread *thread, void *address, int32_t capacity);
int32_t jdk_jni_version(void);

#endif
