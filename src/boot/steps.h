/* steps.h: what the files of boot/ share. */
#ifndef CJVM_BOOT_STEPS_H
#define CJVM_BOOT_STEPS_H

#include "cjvm/boot.h"

/* Adds the properties that a VM defines, to those of the command line. */
void properties_complete(Command *command, bool from_snapshot);
/* Once the class library has booted, replaces those of its own that do not suit. False with a pending
 * exception. */
bool properties_amend(Thread *thread);

/* Takes the class library from nothing to where it can run a program. If it cannot, it gives false with a
 * malloc'd message or a pending exception; or with neither, when the library has already said why. */
bool library_boot(Thread *thread, char **error);

/* Whether vm_create has been called, and whether the VM that it made is running. */
bool vm_was_attempted(void);
bool vm_is_running(void);

#endif
