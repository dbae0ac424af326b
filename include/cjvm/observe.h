/* observe.h: the listeners that show the VM at work. */
#ifndef CJVM_OBSERVE_H
#define CJVM_OBSERVE_H

#include "cjvm/runtime.h"

/* Starts the logs that `options` asks for. Comes after heap_create and before the first class is loaded.
 * False, with a malloc'd message, if an -Xlog option is wrong or its file cannot be opened. */
bool observe_start(char **error);

#endif
