/* parser.c: matches arguments against the table of options, and carries them out.
 * The errors are java's, because scripts and people search for their words. */
#include "option_table.h"

#include <ctype.h>
#include <locale.h>

/* An option, as the user wrote it. */
typedef struct OptionMatch {
    const OptionRow *row;
    const char *option;
    const char *value; /* NULL if it has none. */
    bool negated;      /* Its sign is not that of the spelling. */
    bool incomplete;   /* Its value is the next argument. */
} OptionMatch;

/* ---- Matching ---- */

static bool match_spelling(const char *spelling, OptionMatch *match)
{
    const char *option = match->option;
    bool signs = has_sign(option) && has_sign(spelling);
    match->negated = signs && option[ADVANCED_LENGTH] != spelling[ADVANCED_LENGTH];
    size_t i = signs ? ADVANCED_LENGTH + 1 : 0;
    while (spelling[i] && spelling[i] == option[i] && spelling[i] != ',' && spelling[i] != ' ' &&
           spelling[i] != '<' && spelling[i] != '[')
        i++;
    const char *rest = option + i;
    switch (spelling[i]) {
    case '\0':
    case ',': return !*rest;
    case '<': match->value = rest; return true;
    case '[':
        if (*rest != spelling[i + 1])
            return !*rest;
        match->value = rest + 1;
        return true;
    case ' ':
        if (*rest != '=' || option[1] != '-')
            return match->incomplete = !*rest;
        match->value = rest + 1;
        return true;
    default: return false;
    }
}

static bool is_known(const OptionMatch *match)
{
    return match->row->action != OPTION_HOTSPOT || hotspot_flag_find(match->value) != HOTSPOT_UNKNOWN;
}

/* The row is NULL if the option is unknown. */
static OptionMatch match_option(const char *option)
{
    OptionMatch match = {.option = option};
    for (match.row = option_table; match.row->help; match.row++)
        for (const char *spelling = match.row->spellings; spelling; spelling = spelling_next(spelling))
            if (match_spelling(spelling, &match))
                return is_known(&match) ? match : (OptionMatch){.option = option};
    return (OptionMatch){.option = option};
}

/* ---- Numbers ---- */

static bool fail_value(Command *command, const OptionMatch *match, const char *what, const char *advice)
{
    if (is_advanced(match->option))
        return command_fail(command, "Improperly specified VM option '%s'\n%s",
                            match->option + ADVANCED_LENGTH, advice);
    return command_fail(command, "Invalid %s: %s\n%s", what, match->option, advice);
}

static const char size_advice[] = "Give a whole number, with no unit or one of k, m, g and t.";

static bool set_size(Command *command, const OptionMatch *match, size_t *field)
{
    const OptionRow *row = match->row;
    Options *given = &command->options;
    if (field == &given->active_processor_count && strcmp(match->value, "-1") == 0)
        *field = 0;
    else if (!text_parse_size(match->value, field))
        return fail_value(command, match, row->detail, size_advice);
    if (*field > row->number)
        return fail_value(command, match, row->detail,
                          command_own(command, checked_format("The most allowed is %zu.", row->number)));
    if (!*field &&
        (field == &given->survivor_ratio || (field == &given->max_heap && !is_advanced(match->option))))
        return fail_value(command, match, row->detail, "It cannot be 0.");
    if (text_starts_with(match->option, "-Xmn")) {
        given->max_new_size = *field;
        command->origins[offsetof(Options, max_new_size)] = command->origin;
    }
    const char *key = field == &given->max_direct_memory    ? "sun.nio.MaxDirectMemorySize"
                      : field == &given->auto_box_cache_max ? "java.lang.Integer.IntegerCache.high"
                                                            : NULL;
    if (key)
        command_add_property(command, key, command_own(command, checked_format("%zu", *field)));
    return true;
}

static bool set_stack_size(Command *command, const OptionMatch *match)
{
    size_t size;
    if (!text_parse_size(match->value, &size))
        return fail_value(command, match, "thread stack size", size_advice);
    if (size > GB / match->row->number)
        return fail_value(command, match, "thread stack size", "The most allowed is 1g.");
    size *= match->row->number;
    if (size && size < 16 * KB)
        return command_fail(command,
                            "The Java thread stack size specified is too small. Specify at least 16k");
    command->options.stack_size = size ? size : MB;
    return true;
}

static bool set_percent(Command *command, const OptionMatch *match, double *field)
{
    char *end;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL); /* The process's own may have a decimal comma. */
    *field = strtod_l(match->value, &end, plain);
    freelocale(plain);
    return (end != match->value && !*end && *field >= 0 && *field <= 100) ||
           fail_value(command, match, NULL, "Give a number from 0 to 100.");
}

/* ---- Properties ---- */

/* Whether a key is one through which the module options reach the class library. */
static bool is_reserved(const char *key)
{
    if (!text_starts_with(key, "jdk.module."))
        return false;
    for (const OptionRow *row = option_table; row->help; row++)
        if (row->action == OPTION_NUMBERED
                ? text_starts_with(key, row->detail)
                : row->action == OPTION_PROPERTY && !row->launcher && strcmp(key, row->detail) == 0)
            return true;
    return false;
}

static void define_property(Command *command, const char *definition)
{
    const char *equals = strchrnul(definition, '=');
    char *key = command_own(command, checked_calloc((size_t)(equals - definition) + 1, 1));
    memcpy(key, definition, (size_t)(equals - definition));
    if (is_reserved(key)) {
        buffer_printf(&command->notes, "cjvm: warning: Ignoring -D%s, which is reserved for internal use.\n",
                      key);
        return;
    }
    if (strcmp(key, "java.class.path") == 0)
        command->class_path = NULL;
    command_add_property(command, key, *equals ? equals + 1 : "");
}

static void add_numbered_property(Command *command, const char *prefix, const char *value)
{
    const Options *given = &command->options;
    unsigned long number = 0;
    for (size_t i = given->property_count; i-- > 0 && !number;)
        if (text_starts_with(given->properties[i].key, prefix))
            number = strtoul(given->properties[i].key + strlen(prefix), NULL, 10) + 1;
    command_add_property(command, command_own(command, checked_format("%s%lu", prefix, number)), value);
}

/* ---- Actions ---- */

/* The spellings of -Xverify share two switches, and the last one that is given decides both. */
static void set_switch(Options *given, bool *field, bool value)
{
    *field = value;
    if (field == &given->verify)
        given->verify_jdk = false;
    else if (field == &given->verify_jdk)
        given->verify = true;
}

static void add_assertion(Command *command, const OptionMatch *match)
{
    Options *given = &command->options;
    AssertionOption assertion = {match->value && *match->value ? match->value : NULL, match->row->number};
    given->assertions =
        command_append(command, given->assertions, &given->assertion_count, &assertion, sizeof assertion);
}

static void add_agent(Command *command, const OptionMatch *match)
{
    text_list_add(command, &command->options.agents, match->option);
    if (match->row->detail)
        add_numbered_property(command, "jdk.module.addmods.", match->row->detail);
}

static bool set_mode(Command *command, const OptionMatch *match)
{
    if (command->mode != LAUNCH_CLASS && command->mode != match->row->number)
        return command_fail(command, "Error: only one of -jar, --module and --source is allowed");
    command->mode = (LaunchMode)match->row->number;
    if (command->mode == LAUNCH_JAR)
        return true;
    int length = (int)strcspn(match->value, "/");
    if (command->mode == LAUNCH_MODULE)
        command->target = match->value;
    return command_add_option(
        command, command_own(command, checked_format("-D%s=%.*s", match->row->detail, length, match->value)));
}

static void set_request(Command *command, const OptionMatch *match)
{
    command->request = (Request)match->row->number;
    command->subject = match->value ? match->value : "";
    command->stream = match->option[1] == '-' ? STREAM_OUTPUT : STREAM_ERROR;
    if (match->row->detail)
        command_add_property(command, match->row->detail, "true");
}

static bool add_options(Command *command, const TextList *words, const char *prefix, FlagOrigin origin)
{
    FlagOrigin outer = command->origin;
    command->origin = origin;
    bool valid = true;
    for (size_t i = 0; i < words->count && valid; i++)
        valid = command_add_option(command,
                                   command_own(command, checked_format("%s%s", prefix, words->items[i])));
    command->origin = outer;
    return valid;
}

static bool add_options_file(Command *command, const char *path, const char *prefix)
{
    if (command->in_options_file)
        return command_fail(command, "A VM options file may not refer to another: '%s'", path);
    AUTO_BUFFER text = {0};
    if (!command->read_file(path, &text))
        return command_fail(command, "Could not open options file '%s'", path);
    TextList words = {0};
    command->in_options_file = true;
    bool valid =
        (prefix ? words_of_file : words_of_options_file)(command, path, text.data, text.size, &words) &&
        add_options(command, &words, prefix ? prefix : "", prefix ? ORIGIN_CONFIG_FILE : command->origin);
    command->in_options_file = false;
    return valid;
}

static void warn_ignored(Command *command, const OptionMatch *match, const char *reason)
{
    buffer_printf(&command->notes, "cjvm: warning: Ignoring option %s. %s\n", match->option, reason);
}

static bool perform(Command *command, const OptionMatch *match)
{
    const OptionRow *row = match->row;
    const char *value = match->value ? match->value : "";
    void *field = (char *)command + row->field;
    const char **text = field;
    if (row->action <= OPTION_PATH && option_field(row) < sizeof command->origins)
        command->origins[option_field(row)] = command->origin;
    switch (row->action) {
    case OPTION_SWITCH: set_switch(&command->options, field, row->number != match->negated); break;
    case OPTION_CHOICE: *(int *)field = (int)row->number; break;
    case OPTION_SIZE: return set_size(command, match, field);
    case OPTION_STACK: return set_stack_size(command, match);
    case OPTION_PERCENT: return set_percent(command, match, field);
    case OPTION_TEXT: *text = value; break;
    case OPTION_LIST: text_list_add(command, field, value); break;
    case OPTION_PATH:
        *text = *text ? command_own(command, checked_format("%s:%s", *text, value)) : value;
        break;
    case OPTION_DEFINE: define_property(command, value); break;
    case OPTION_PROPERTY: command_add_property(command, row->detail, match->value ? value : "true"); break;
    case OPTION_NUMBERED: add_numbered_property(command, row->detail, value); break;
    case OPTION_AGENT: add_agent(command, match); break;
    case OPTION_ASSERT: add_assertion(command, match); break;
    case OPTION_MODE: return set_mode(command, match);
    case OPTION_REQUEST: set_request(command, match); break;
    case OPTION_FILE: return add_options_file(command, value, row->detail);
    case OPTION_HOTSPOT:
        if (hotspot_flag_find(value) == HOTSPOT_PRODUCTIVE)
            warn_ignored(command, match, "Only HotSpot has it.");
        break;
    case OPTION_OBSOLETE: warn_ignored(command, match, row->help); break;
    case OPTION_REFUSED: return command_fail(command, "Unsupported option: %s\n%s", match->option, row->help);
    case OPTION_HEADING:
    case OPTION_FIXED:
    case OPTION_IGNORED: break;
    }
    return true;
}

/* RuntimeMXBean lists the VM's options, without those that a launcher makes up. */
static void record_option(Command *command, const char *option)
{
    Options *given = &command->options;
    if (!text_starts_with(option, "-Djava.class.path") && !text_starts_with(option, "-Dsun.java.command") &&
        !text_starts_with(option, "-Dsun.java.launcher"))
        given->vm_arguments =
            command_append(command, given->vm_arguments, &given->vm_argument_count, &option, sizeof option);
}

static bool add_match(Command *command, const OptionMatch *match)
{
    if (!match->row || (!match->row->launcher && match->row->action != OPTION_FILE))
        record_option(command, match->option);
    if (!match->row) {
        /* A later option may still say to ignore it. */
        if (!command->unrecognized)
            command->unrecognized = match->option;
        return true;
    }
    if (perform(command, match))
        return true;
    command->vm_error = !match->row->launcher;
    return false;
}

/* ---- Command lines ---- */

static bool fail_missing_value(Command *command)
{
    const char *spelling = command->waiting->spellings, *value = strchr(spelling, '<');
    const char *needs = text_starts_with(spelling, "-cp")      ? "class path specification"
                        : text_starts_with(value, "<path>")    ? "module path specification"
                        : text_starts_with(value, "<version>") ? "source version"
                        : text_starts_with(value, "<folder>")  ? "a folder"
                        : command->waiting->launcher           ? "module name"
                                                               : "modules to be specified";
    return command_fail(command, "Error: %s requires %s", command->waiting_name, needs);
}

/* Completes the option that is waiting, in its one-word form: --long-name=value. */
static bool add_value(Command *command, const char *value)
{
    const OptionRow *row = command->waiting;
    if (row->action != OPTION_TEXT && (!*value || *value == '-'))
        return fail_missing_value(command);
    command->waiting = NULL;
    const char *name = strstr(row->spellings, "--");
    char *option = checked_format("%.*s=%s", (int)strcspn(name, " "), name, value);
    return add_match(command,
                     &(OptionMatch){.row = row, .option = command_own(command, option), .value = value});
}

bool command_add_option(Command *command, const char *option)
{
    OptionMatch match = match_option(option);
    if (match.row && (match.row->launcher || match.incomplete))
        match.row = NULL;
    return add_match(command, &match);
}

bool command_add_argument(Command *command, const char *argument)
{
    if (command->request >= REQUEST_VERSION)
        return true;
    if (command->waiting)
        return add_value(command, argument);
    if (command->target) {
        text_list_add(command, &command->arguments, argument);
        return true;
    }
    if (argument[0] != '-') {
        command->target = argument;
        return true;
    }
    OptionMatch match = match_option(argument);
    if (!match.incomplete)
        return add_match(command, &match);
    command->waiting = match.row;
    command->waiting_name = argument;
    return true;
}

bool command_add_variable(Command *command, const char *name, const char *value)
{
    if (!value)
        return true;
    buffer_printf(&command->notes, "Picked up %s: %s\n", name, value);
    TextList words = {0};
    return words_of_variable(command, name, value, &words) &&
           add_options(command, &words, "", ORIGIN_ENVIRON_VAR);
}

bool command_finish(Command *command)
{
    if (command->waiting)
        return fail_missing_value(command);
    const char *option = command->unrecognized;
    if (option && !command->options.ignore_unrecognized) {
        AUTO_FREE char *nearest = spelling_nearest(option);
        AUTO_FREE char *advice = nearest ? checked_format("Did you mean %s?", nearest)
                                         : checked_format("cjvm --help lists the options.");
        command->vm_error = true;
        if (is_advanced(option))
            return command_fail(command, "Unrecognized VM option '%s'\n%s",
                                option + ADVANCED_LENGTH + has_sign(option), advice);
        return command_fail(command, "Unrecognized option: %s\n%s", option, advice);
    }
    Options *given = &command->options;
    if (given->trace || given->record || given->explain || given->statistics || given->max_bytecodes)
        given->literal = true;
    return seed_options_finish(command);
}
