/* flags.h: the options that are spelt -XX:Name, as a running VM reports and changes them.
 * runtime/upcalls.h has the functions, because boot/ makes the flags from its table of options. */
#ifndef CJVM_RUNTIME_FLAGS_H
#define CJVM_RUNTIME_FLAGS_H

#include "cjvm/runtime/object.h"

/* What last set a flag, in the order of com.sun.management.VMOption.Origin. */
typedef enum FlagOrigin {
    ORIGIN_DEFAULT,
    ORIGIN_VM_CREATION,
    ORIGIN_ENVIRON_VAR,
    ORIGIN_CONFIG_FILE,
    ORIGIN_MANAGEMENT,
    ORIGIN_ERGONOMIC,
    ORIGIN_ATTACH_ON_DEMAND,
} FlagOrigin;

typedef struct Flag {
    char *name;
    char type;   /* 'Z', 'J' or 'D'; or 'L' for text. */
    Value value; /* Unless it is text. */
    char *text;  /* The value of any type, as java prints it. */
    FlagOrigin origin;
    bool writeable;
    const struct OptionRow *row;
} Flag;

/* The ways in which java lists flags. */
typedef enum FlagListing {
    FLAGS_TABLE,       /* All of them, as -XX:+PrintFlagsFinal has it. */
    FLAGS_COMMAND_LINE /* In one line, those whose origin is not the default. */
} FlagListing;

#endif
