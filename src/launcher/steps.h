/* steps.h: what the files of launcher/ share. */
#ifndef CJVM_LAUNCHER_STEPS_H
#define CJVM_LAUNCHER_STEPS_H

#include "cjvm/boot.h"

/* Parses the command line, with the argument files and environment variables that add to it. */
bool command_line_read(Command *command, int argc, char **argv);

/* Loads and runs the program, and returns the exit status. What main throws is left pending. */
int program_run(Thread *thread, const Command *command);

/* --make-home */
bool home_make(Command *command, const char *folder);

#endif
