/* natives.h: native methods, JNI, and what differs between JDK versions. */
#ifndef CJVM_NATIVES_H
#define CJVM_NATIVES_H

#include "cjvm/runtime.h"

/* Loads the JDK's libjava. False, with a malloc'd message, if it cannot. */
bool natives_open(char **error);

#endif
