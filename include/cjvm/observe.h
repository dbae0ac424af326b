/* observe.h: the listeners that show the VM at work. They learn of it through runtime/events.h alone.
 * observe_start is in runtime/upcalls.h, because booting needs it. */
#ifndef CJVM_OBSERVE_H
#define CJVM_OBSERVE_H

#include "cjvm/runtime.h"

/* Obeys what follows "-Xlog:". Returns NULL, or a malloc'd message that says what is wrong. */
char *log_configure(const char *option);

#endif
