/* option_table.h: the one list of options, which drives the parser, --help, the manual and the flags
 * that a running VM reports. */
#ifndef CJVM_OPTION_TABLE_H
#define CJVM_OPTION_TABLE_H

#include "cjvm/options.h"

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
    OPTION_AGENT,    /* Adds an agent, and the module `detail` if there is one. */
    OPTION_ASSERT,   /* Enables or disables assertions, as `number` says. */
    OPTION_MODE,     /* `number` is the LaunchMode. */
    OPTION_REQUEST,  /* `number` is the Request. */
    OPTION_FILE,     /* Reads more options. If there is a `detail`, the file leaves that prefix out. */
    /* These have no effect. */
    OPTION_FIXED,    /* The flag's value is always the sign of its spelling, or else `number`. */
    OPTION_IGNORED,  /* Says nothing. */
    OPTION_HOTSPOT,  /* Matches the flags that hotspot.c lists. */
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
    size_t (*in_effect)(void); /* The value of an OPTION_SIZE once there is a heap, if it may differ. */
    bool launcher;             /* Only a command line may have it. */
    bool writeable;            /* An OPTION_SWITCH or OPTION_TEXT that may change while the VM runs. */
} OptionRow;

static_assert(offsetof(Command, options) == 0, "An offset in Command is also one in Options.");

/* The offset in Options of what a row stores. One that is beyond Options is the launcher's. */
static inline size_t option_field(const OptionRow *row)
{
    return row->action == OPTION_STACK ? offsetof(Options, stack_size) : row->field;
}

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

enum { ADVANCED_LENGTH = sizeof "-XX:" - 1 };

static inline bool is_advanced(const char *option)
{
    return text_starts_with(option, "-XX:");
}

static inline bool has_sign(const char *option)
{
    return is_advanced(option) && (option[ADVANCED_LENGTH] == '+' || option[ADVANCED_LENGTH] == '-');
}

/* The spelling that is most like an unknown option, in malloc memory; or NULL if none is close. */
char *spelling_nearest(const char *option);

typedef enum HotSpotFlag { HOTSPOT_UNKNOWN, HOTSPOT_INERT, HOTSPOT_PRODUCTIVE } HotSpotFlag;

/* Given what follows -XX:, says whether HotSpot knows it, and whether it would have shown any result. */
HotSpotFlag hotspot_flag_find(const char *setting);
/* Appends ", " and a spelling for each flag that is listed by name. */
void hotspot_flags_spell(Buffer *out);

/* For command_finish: checks the options of seeds, and sets what they imply. */
bool seed_options_finish(Command *command);

/* Adds to an array that the command owns, and returns the array, which may have moved. */
void *command_append(Command *command, void *array, size_t *count, const void *item, size_t item_size);

static inline void text_list_add(Command *command, TextList *list, const char *text)
{
    list->items = command_append(command, list->items, &list->count, &text, sizeof text);
}

#endif
