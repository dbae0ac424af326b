/* jdk.h: the calls into the class library that differ between JDKs, and that only this part makes. */
#ifndef CJVM_JDK_H
#define CJVM_JDK_H

#include "cjvm/runtime.h"

/* Asks the class library for a symbol, among the libraries that a method's class loader has loaded. */
void *jdk_find_native(Thread *thread, const Method *method, const char *symbol);
/* A direct ByteBuffer over memory that it does not own. */
Object *jdk_new_direct_buffer(Thread *thread, void *address, int32_t capacity);
int32_t jdk_jni_version(void);

/* Called before threads are listed or counted. Never throws. */
void jdk_start_service_threads(Thread *thread);
/* Called for each thread that has started. JDK 17's groups list their threads without asking the VM, so one
 * that starts late is taken out of its group's list. */
void jdk_unlist_service_thread(Thread *thread, Object *object);

#endif
