/* words.c: splits environment variables and argument files into words, by java's rules.
 *
 * In both, white space separates words, and single or double quotes group any part of one. A file also
 * has comments from # to the end of the line, and within quotes the escapes \n, \r, \t and \f, and a
 * backslash that continues the line. */
#include "option_table.h"

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v' || is_line_end(c);
}

bool words_of_variable(Command *command, const char *name, const char *value, TextList *words)
{
    char *out = command_own(command, checked_calloc(strlen(value) + 1, 1));
    for (const char *next = value;; out++) {
        while (is_space(*next))
            next++;
        if (!*next)
            return true;
        text_list_add(command, words, out);
        char quote = 0;
        for (; *next && (quote || !is_space(*next)); next++)
            if (quote ? *next == quote : *next == '"' || *next == '\'')
                quote ^= *next;
            else
                *out++ = *next;
        if (quote)
            return command_fail(command, "Error: Unmatched quote in environment variable %s", name);
    }
}

static char unescape(char c)
{
    switch (c) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'f': return '\f';
    default: return c;
    }
}

/* Copies a word to *out, and returns its end. A line's end closes an open quote. */
static const char *copy_file_word(const char *next, const char *end, char **out)
{
    char quote = 0;
    while (next < end && (quote ? !is_line_end(*next) : !is_space(*next) && *next != '#')) {
        char c = *next++;
        if (quote ? c == quote : c == '"' || c == '\'')
            quote ^= c;
        else if (!quote || c != '\\')
            *(*out)++ = c;
        else if (next < end && !is_line_end(*next))
            *(*out)++ = unescape(*next++);
        else
            while (next < end && is_space(*next))
                next++;
    }
    return next;
}

bool words_of_file(Command *command, const char *name, const char *text, size_t size, TextList *words)
{
    if (!size)
        return true;
    if (memchr(text, 0, size))
        return command_fail(command, "Error: `%s' is UTF-16, or is not text. Save it as UTF-8.", name);
    const char *next = text, *end = text + size;
    if (size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) /* A byte order mark. */
        next += 3;
    char *out = command_own(command, checked_calloc(size + 1, 1));
    while (next < end) {
        if (*next == '#') {
            while (next < end && !is_line_end(*next))
                next++;
        } else if (is_space(*next)) {
            next++;
        } else {
            text_list_add(command, words, out);
            next = copy_file_word(next, end, &out);
            out++;
        }
    }
    return true;
}
