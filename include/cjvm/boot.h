/* boot.h: the choice of a JDK, the snapshot, and the VM's beginning and end. */
#ifndef CJVM_BOOT_H
#define CJVM_BOOT_H

#include "cjvm/options.h"

/* ---- The JDK ---- */

/* Sets java_home, jdk_version and jdk_release in the command's options. `home` is a JDK that the caller
 * insists on, or NULL. */
bool jdk_find(Command *command, const char *home);
/* The path by which libjvm.so was loaded. */
const char *vm_library_path(void);
/* Whether that is HOME/lib/server/libjvm.so, as after --make-home. */
bool vm_is_in_home(void);

/* Calls System.setProperty, and leaves any exception pending. */
void system_set_property(Thread *thread, const char *key, const char *value);

/* ---- The start-up snapshot. The command has its JDK. ---- */

/* These two fork, so the process must have only one thread, and no VM. */

/* Has the snapshot in the user's cache made, if this run could use one and there is none. Only with
 * -Xshare:on or a seed does it wait for that. Never fails. */
void snapshot_provide(Command *command);
/* Makes one in that file, or if it is NULL in the user's cache. */
bool snapshot_dump(Command *command, const char *path);

/* Where a snapshot goes that belongs with that libjvm.so, in malloc memory. */
char *snapshot_path_beside(const char *library);

/* ---- The VM ---- */

/* Prints a command's notes, and its error if it has one. */
void command_report(Command *command);

/* Boots the class library, and returns the calling pthread as the main thread; or prints why it cannot
 * and returns NULL. The command has its JDK, and is never freed. A process gets one attempt. */
Thread *vm_create(Command *command);
/* Ends the calling thread's life in Java, waits for the threads that are not daemons, and runs the
 * shutdown hooks. */
void vm_destroy(void);

#endif
