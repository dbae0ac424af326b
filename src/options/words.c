/* words.c: splits environment variables and files of options into words, by java's rules.
 *
 * In all, white space separates words, and single or double quotes group any part of one. An argument
 * file also has comments from # to the end of the line, and within quotes the escapes \n, \r, \t and \f, and
 * a backslash that continues the line. */
#include "option_table.h"

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v' || is_line_end(c);
}

/* False if a quote is not closed. */
static bool split_quoted(Command *command, const char *value, TextList *words)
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
            return false;
    }
}

bool words_of_variable(Command *command, const char *name, const char *value, TextList *words)
{
    return split_quoted(command, value, words) ||
           command_fail(command, "Error: Unmatched quote in environment variable %s", name);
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

/* Where a file's text starts, after any byte order mark; or NULL if it is not text. */
static const char *text_start(Command *command, const char *name, const char *text, size_t size)
{
    if (!size)
        return "";
    if (!memchr(text, 0, size))
        return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
    command_fail(command, "Error: `%s' is UTF-16, or is not text. Save it as UTF-8.", name);
    return NULL;
}

bool words_of_options_file(Command *command, const char *name, const char *text, size_t size, TextList *words)
{
    const char *start = text_start(command, name, text, size);
    return start && (split_quoted(command, start, words) ||
                     command_fail(command, "Error: Unmatched quote in options file %s", name));
}

bool words_of_file(Command *command, const char *name, const char *text, size_t size, TextList *words)
{
    const char *next = text_start(command, name, text, size);
    if (!next || !size)
        return next;
    const char *end = text + size;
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
