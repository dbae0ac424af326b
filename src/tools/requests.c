/* requests.c: takes apart what a tool sends: an attach request, and the line of a diagnostic command.
 * Nothing here touches the VM or the system. */
#include "attach.h"
#include "commands.h"

#include <stdio.h>

#define SPACES " \t\r"
#define MANDATORY "The argument '%s' is mandatory."

Parse attach_request_parse(const char *bytes, size_t size, AttachRequest *request)
{
    static const char version[] = "1";
    if (size && memcmp(bytes, version, MIN(size, sizeof version)) != 0)
        return PARSE_BAD_VERSION;
    size_t usable = MIN(size, (size_t)REQUEST_LIMIT), at = sizeof version;
    for (int i = 0; i <= REQUEST_ARGUMENTS; i++) {
        const char *end = at < usable ? memchr(bytes + at, '\0', usable - at) : NULL;
        if (!end)
            return size >= REQUEST_LIMIT ? PARSE_TOO_LONG : PARSE_INCOMPLETE;
        *(i ? &request->arguments[i - 1] : &request->operation) = bytes + at;
        at = (size_t)(end - bytes) + 1;
    }
    return PARSE_DONE;
}

/* ---- Parameters ---- */

bool fail_with(Buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = NULL;
    if (vasprintf(&message, format, arguments) < 0)
        fatal("out of memory");
    va_end(arguments);
    buffer_printf(out, "%s\n", message);
    return false;
}

/* -1 if the command has no such parameter. */
static int place_of(const Diagnostic *command, const char *name)
{
    for (int i = 0; command->parameters[i].name; i++)
        if (strcmp(command->parameters[i].name, name) == 0)
            return i;
    return -1;
}

const char *invocation_text(const Invocation *invocation, const char *name)
{
    int place = place_of(invocation->command, name);
    assert(place >= 0);
    return invocation->values[place];
}

bool invocation_is_on(const Invocation *invocation, const char *name)
{
    const char *text = invocation_text(invocation, name);
    return text && !text_equals_caseless(text, "false");
}

bool invocation_set(Invocation *invocation, const char *name, const char *value, Buffer *error)
{
    int place = place_of(invocation->command, name);
    if (place < 0)
        return fail_with(error, "Unknown argument '%s' in diagnostic command.", name);
    if (invocation->command->parameters[place].required && !*value)
        return fail_with(error, MANDATORY, name);
    char type = invocation->command->parameters[place].type;
    size_t digits = strspn(value, "0123456789");
    if (type == 'Z' && *value && !text_equals_caseless(value, "true") &&
        !text_equals_caseless(value, "false"))
        return fail_with(error, "Option %s takes true or false, not '%s'.", name, value);
    if (type == 'I' && (!digits || digits > 9 || value[digits]))
        return fail_with(error, "Option %s takes a whole number, not '%s'.", name, value);
    if (invocation->values[place])
        return fail_with(error, "Duplicates in diagnostic command arguments");
    invocation->values[place] = value;
    return true;
}

/* ---- Lines ---- */

/* Rewrites a line as its words, each followed by a NUL. Single or double quotes group any part of a word.
 * Returns the number of words, or -1 if a quote is not closed. */
static int split_words(char *line)
{
    int count = 0;
    char *out = line;
    for (const char *next = line + strspn(line, SPACES); *next; count++) {
        char quote = 0;
        for (; *next && (quote || !strchr(SPACES, *next)); next++)
            if (quote ? *next == quote : *next == '"' || *next == '\'')
                quote ^= *next;
            else
                *out++ = *next;
        if (quote)
            return -1;
        next += strspn(next, SPACES);
        *out++ = '\0';
    }
    return count;
}

static char *word_after(char *word)
{
    return word + strlen(word) + 1;
}

/* The first argument that has no value yet, or NULL. */
static const Parameter *next_argument(const Invocation *invocation)
{
    const Parameter *parameters = invocation->command->parameters;
    for (int i = 0; parameters[i].name; i++)
        if (!parameter_is_option(&parameters[i]) && !invocation->values[i])
            return &parameters[i];
    return NULL;
}

static bool add_words(Invocation *invocation, char *word, int count, Buffer *error)
{
    for (char *next; count-- > 0; word = next) {
        next = word_after(word);
        const Parameter *argument = next_argument(invocation);
        const char *name = argument && *word != '-' ? argument->name : word, *value = word;
        if (name == word) {
            char *equals = strchrnul(word, '=');
            value = *equals ? equals + 1 : equals;
            *equals = '\0';
        } else if (argument->type == '[') {
            for (; count > 0; count--, next = word_after(next))
                next[-1] = '\n';
        }
        if (!invocation_set(invocation, name, value, error))
            return false;
    }
    return true;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "-h") == 0 || strcmp(word, "-help") == 0 || strcmp(word, "--help") == 0;
}

bool invocation_parse(char *line, Invocation *invocation, Buffer *error)
{
    int count = split_words(line);
    if (count < 0)
        return fail_with(error, "Unmatched quote in diagnostic command arguments");
    *invocation = (Invocation){count ? diagnostic_find(line) : NULL, {0}};
    if (!invocation->command)
        return fail_with(error, "Unknown diagnostic command");
    if (count > 1 && asks_for_help(word_after(line))) {
        invocation->command = diagnostic_find("help");
        return add_words(invocation, line, 1, error);
    }
    if (!add_words(invocation, word_after(line), count - 1, error))
        return false;
    const Parameter *missing = next_argument(invocation);
    return !missing || !missing->required || fail_with(error, MANDATORY, missing->name);
}
