/* steps.h: what the files of boot/ share. */
#ifndef CJVM_BOOT_STEPS_H
#define CJVM_BOOT_STEPS_H

#include "cjvm/boot.h"

/* Adds the properties that a VM defines, to those of the command line. */
void properties_complete(Command *command);

/* Takes the class library from nothing to where it can run a program. False, with an exception pending
 * unless the library has already said why, if it cannot. */
bool library_boot(Thread *thread);

/* Whether vm_create has been called, and whether the VM that it made is running. */
bool vm_was_attempted(void);
bool vm_is_running(void);

#endif
