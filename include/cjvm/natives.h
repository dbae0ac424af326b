/* natives.h: what booting, launching and the tools need of native methods and JNI. */
#ifndef CJVM_NATIVES_H
#define CJVM_NATIVES_H

#include "cjvm/runtime.h"
#include "cjvm/runtime/options.h"

#include <jni.h>

/* Loads the JDK's libjava. False, with a malloc'd message, if it cannot. */
bool natives_open(char **error);

/* For a snapshot: binds a native method if it is a built-in, and otherwise leaves it unbound. */
void native_bind_ahead(Method *method);

/* Text from the operating system, such as an argument, decoded as sun.jnu.encoding says. Text that is
 * not ASCII needs System.initPhase1 to have begun. */
Object *string_from_platform(Thread *thread, const char *text);

/* ---- Agents ---- */

/* Adds a module of the JDK to the boot layer, if it is not there, so that its classes can be called. */
bool module_provide(Thread *thread, const char *name);
/* Starts the JDK's agent for JMX, if -Dcom.sun.management.* asks for it. */
bool management_agent_start(Thread *thread);

/* ---- The invocation API. A Thread * is a JNIEnv *, and is outside the VM while C code has it. ---- */

/* The process's one JavaVM, with GetEnv and the functions that attach and detach threads. */
JavaVM *jni_java_vm(void);
/* Supplies its DestroyJavaVM. NULL says that the VM is gone, so that no thread may attach. */
void jni_set_destructor(jint (*destroy)(JavaVM *java_vm));
bool jni_version_is_known(jint version); /* Works before the VM exists. */

#endif
