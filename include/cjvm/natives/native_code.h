/* native_code.h: finding the code of a native method, and binding the method to it. */
#ifndef CJVM_NATIVE_CODE_H
#define CJVM_NATIVE_CODE_H

#include "cjvm/natives/builtin.h"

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
/* The same in one library from dlopen, or NULL. */
void *native_lookup_in(void *library, const Method *method);

#endif
