/* native_code.h: binding native methods, and the services that JNI shares with built-ins. */
#ifndef CJVM_NATIVE_CODE_H
#define CJVM_NATIVE_CODE_H

#include "builtin.h"

/* ---- builtin.c ---- */

/* The positive number of a method's built-in, the same in every run of this build; 0 if it has none. */
uint32_t builtin_find(const Method *method);
BuiltinFunction *builtin_function(uint32_t number);

/* ---- binding.c ---- */

/* RegisterNatives for one method. A NULL function unbinds it. */
bool native_register(Thread *thread, Method *method, void *function);

/* ---- libraries.c ---- */

/* The function that a library has for a native method under JNI's naming rules. Throws if none has. */
void *native_lookup(Thread *thread, Method *method);

/* ---- jni/arrays.c ---- */

/* Throws unless the region lies within the array. */
bool array_check_region(Thread *thread, const Object *array, int32_t start, int32_t count);

/* ---- jni/classes.c ---- */

/* An instance on which no constructor has run, with the checks of AllocObject and allocateInstance. */
Object *instance_allocate(Thread *thread, Class *cls);

/* ---- jdk/instrumentation.c ---- */

Object *jdk_new_instrumentation(Thread *thread, int64_t agent, bool can_redefine);

/* ---- jdk/libraries.c ---- */

/* Asks the class library for a symbol, among the libraries that a method's class loader has loaded. */
void *jdk_find_native(Thread *thread, const Method *method, const char *symbol);
/* A direct ByteBuffer over memory that it does not own. */
Object *jdk_new_direct_buffer(Thread *thread, void *address, int32_t capacity);
int32_t jdk_jni_version(void);

#endif
