/* steps.h: what the files of launcher/ share. */
#ifndef CJVM_LAUNCHER_STEPS_H
#define CJVM_LAUNCHER_STEPS_H

#include "cjvm/boot.h"

/* Parses the command line, with the argument files and environment variables that add to it. */
bool command_line_read(Command *command, int argc, char **argv);

/* Before the VM is made. A jar that only names a class is started as that class, which saves opening it in
 * Java. One with an agent boots cold, so that the agent sees the JDK's classes load. */
void main_jar_inspect(Command *command);
/* False, and prints why, if the file cannot be read or is no archive that the JDK opens. */
bool main_jar_check(const char *path);

/* Loads and runs the program, and returns the exit status. What main throws is left pending. */
int program_run(Thread *thread, const Command *command);

/* Under a seed: applies it, just before the program starts. Under -Xexplore one of these two forks the runs,
 * and returns only in those. */
void explore_before_boot(const Command *command);
void seeded_run_begin(Thread *thread, const Command *command);

/* --make-home */
bool home_make(Command *command, const char *folder);

#endif
