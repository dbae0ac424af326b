/* booted.h: for the unit tests that need a running VM. Check gives each test a process, and so a VM, of its
 * own. */
#ifndef CJVM_TESTS_BOOTED_H
#define CJVM_TESTS_BOOTED_H

#include "cjvm/boot.h"

#include <check.h>

/* Boots the JDK in JAVA_HOME with these options, which end with NULL, and returns the main thread. */
static inline Thread *boot_with(const char *const *flags)
{
    static Command command;
    command_init(&command);
    ck_assert(command_add_option(&command, "-Xrs") && command_add_option(&command, "-Xshare:off"));
    for (; *flags; flags++)
        ck_assert(command_add_option(&command, *flags));
    ck_assert(command_finish(&command) && jdk_find(&command, NULL));
    Thread *thread = vm_create(&command);
    ck_assert_ptr_nonnull(thread);
    return thread;
}

#define BOOT(...) boot_with((const char *[]){__VA_ARGS__, NULL})

#endif
