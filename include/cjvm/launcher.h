/* launcher.h: from a command line to a program's main method. */
#ifndef CJVM_LAUNCHER_H
#define CJVM_LAUNCHER_H

#include "cjvm/base.h"

/* Does what the command line says, and returns the exit status. */
EXPORT int cjvm_launch(int argc, char **argv);

#endif
