/* option_table.h: the one list of options, which drives the parser, --help and the manual. */
#ifndef CJVM_OPTION_TABLE_H
#define CJVM_OPTION_TABLE_H

#include "cjvm/boot.h"

/* What an option does. `field` is an offset in Command. */
typedef enum OptionAction {
    OPTION_HEADING,  /* Not an option: `help` is the title of the rows below. */
    OPTION_SWITCH,   /* Stores `number` in the bool `field`; -XX:-Name stores the opposite. */
    OPTION_CHOICE,   /* Stores `number` in the enum `field`. */
    OPTION_SIZE,     /* A size_t of at most `number`. `detail` names it in errors. */
    OPTION_STACK,    /* The stack size, in units of `number` bytes. */
    OPTION_PERCENT,  /* A double from 0 to 100. */
    OPTION_TEXT,     /* Stores the value in `field`. */
    OPTION_LIST,     /* Adds the value to the TextList `field`. */
    OPTION_PATH,     /* Adds the value to the colon-separated `field`. */
    OPTION_DEFINE,   /* -Dkey=value */
    OPTION_PROPERTY, /* Sets the property `detail` to the value, or to "true". */
    OPTION_NUMBERED, /* Sets the next of the properties `detail`0, `detail`1 ... */
    OPTION_ASSERT,   /* Enables or disables assertions, as `number` says. */
    OPTION_MODE,     /* `number` is the LaunchMode. */
    OPTION_REQUEST,  /* `number` is the Request. */
    OPTION_IGNORED,  /* Does nothing. */
    OPTION_OBSOLETE, /* Warns, with `help`. */
    OPTION_REFUSED,  /* Fails, with `help`. */
} OptionAction;

/* `spellings` are separated by ", ", and each shows its own syntax:
 *
 *     -Xmx<size>      the value is joined on
 *     -cp <path>      the value is the next argument; after a --long name it may follow "=" instead
 *     -ea[:<name>]    the value is optional
 *     -XX:+Name       -XX:-Name is matched too */
typedef struct OptionRow {
    const char *spellings, *help;
    OptionAction action;
    uint32_t field;
    size_t number;
    const char *detail;
    bool launcher; /* Only a command line may have it. */
} OptionRow;

extern INTERNAL const OptionRow option_table[]; /* Ends with a row without help. */

/* The spelling after this one, or NULL. */
static inline const char *spelling_next(const char *spelling)
{
    const char *comma = strchr(spelling, ',');
    return comma ? comma + 2 : NULL;
}

static inline int spelling_length(const char *spelling)
{
    return (int)strcspn(spelling, ",");
}

/* The spelling that is most like an unknown option, or NULL if none is close. */
const char *spelling_nearest(const char *option);

/* Adds to an array that the command owns, and returns the array, which may have moved. */
void *command_append(Command *command, void *array, size_t *count, const void *item, size_t item_size);

static inline void text_list_add(Command *command, TextList *list, const char *text)
{
    list->items = command_append(command, list->items, &list->count, &text, sizeof text);
}

#endif
