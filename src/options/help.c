/* help.c: the table of options for people: --help, the manual's tables, the man page,
 * the shell's completions, and "did you mean". */
#include "option_table.h"

#include <ctype.h>

enum { LINE_WIDTH = 100, HELP_COLUMN = 32, NAME_LIMIT = 64 };

/* Appends words from the current column on, and goes on at `indent` when a line is full. A word ends at
 * `separator`. Returns the column reached. */
static int wrap(Buffer *out, const char *text, const char *separator, int column, int indent)
{
    while (*text) {
        const char *end = strstr(text, separator);
        int length = (int)(end ? end + strlen(separator) - 1 - text : (ptrdiff_t)strlen(text));
        if (column > indent && column + 1 + length > LINE_WIDTH) {
            buffer_printf(out, "\n");
            column = 0;
        }
        int padding = column < indent ? indent - column : 1;
        buffer_printf(out, "%*s%.*s", padding, "", length, text);
        column += padding + length;
        text += length + (end != NULL);
    }
    return column;
}

static void describe_as_text(Buffer *out, const OptionRow *row)
{
    if (row->action == OPTION_HEADING) {
        buffer_printf(out, "\n%s:\n", row->help);
        return;
    }
    int column = wrap(out, row->spellings, ", ", 0, 2);
    if (column > HELP_COLUMN - 2) {
        buffer_printf(out, "\n");
        column = 0;
    }
    wrap(out, row->help, " ", column, HELP_COLUMN);
    buffer_printf(out, "\n");
}

static void describe_as_markdown(Buffer *out, const OptionRow *row)
{
    if (row->action == OPTION_HEADING) {
        buffer_printf(out, "\n## %s\n\n| Option | Meaning |\n| --- | --- |\n", row->help);
        return;
    }
    for (const char *spelling = row->spellings; spelling; spelling = spelling_next(spelling))
        buffer_printf(out, "%s `%.*s`", spelling == row->spellings ? "|" : ",", spelling_length(spelling),
                      spelling);
    buffer_printf(out, " | ");
    for (const char *c = row->help; *c; c++)
        buffer_printf(out, *c == '*' ? "\\%c" : "%c", *c);
    buffer_printf(out, " |\n");
}

/* A dash that is not escaped may be set as a hyphen, which cannot be pasted into a shell. */
static void append_roff(Buffer *out, const char *before, const char *text)
{
    buffer_printf(out, "%s", before);
    for (; *text; text++)
        buffer_printf(out, *text == '-' ? "\\%c" : "%c", *text);
    buffer_printf(out, "\n");
}

static void describe_as_man(Buffer *out, const OptionRow *row)
{
    if (row->spellings)
        append_roff(out, ".TP\n.ft B\n", row->spellings);
    append_roff(out, row->spellings ? ".ft R\n\\&" : ".SS ", row->help);
}

/* What can be typed of each option that has an effect, a line each. */
static void describe_as_words(Buffer *out, const OptionRow *row)
{
    if (row->action >= OPTION_FIXED)
        return;
    for (const char *spelling = row->spellings; spelling; spelling = spelling_next(spelling))
        buffer_printf(out, "%.*s\n", (int)strcspn(spelling, "<[, "), spelling);
}

void options_describe(Buffer *out, HelpFormat format)
{
    if (format == HELP_TEXT)
        buffer_printf(out, "Usage: cjvm [options] <class> [arguments]\n"
                           "       cjvm [options] -jar <jar> [arguments]\n"
                           "       cjvm [options] -m <module>[/<class>] [arguments]\n"
                           "       cjvm [options] <source file> [arguments]\n"
                           "Before the class, @FILE stands for the arguments in FILE.\n");
    for (const OptionRow *row = option_table; row->help; row++) {
        switch (format) {
        case HELP_TEXT: describe_as_text(out, row); break;
        case HELP_MARKDOWN: describe_as_markdown(out, row); break;
        case HELP_MAN: describe_as_man(out, row); break;
        case HELP_WORDS: describe_as_words(out, row); break;
        }
    }
}

/* ---- The nearest spelling ---- */

/* The letters of an option's name, in lower case, without its value. Returns their number. */
static int letters_of(const char *option, char letters[NAME_LIMIT])
{
    int count = 0;
    for (const char *c = option; !strchr("=<[, ", *c) && count < NAME_LIMIT; c++)
        if (isalpha((unsigned char)*c))
            letters[count++] = (char)tolower((unsigned char)*c);
        else if (isdigit((unsigned char)*c) && strncmp(option, "-XX", 3) != 0)
            break;
    return count;
}

/* The fewest insertions, deletions, changes and swaps of neighbours that turn one name into another. */
static int edit_distance(const char *from, int from_length, const char *to, int to_length)
{
    uint8_t distance[NAME_LIMIT + 1][NAME_LIMIT + 1];
    for (int i = 0; i <= from_length; i++)
        for (int j = 0; j <= to_length; j++) {
            int best = i + j;
            if (i && j)
                best = MIN(distance[i - 1][j - 1] + (from[i - 1] != to[j - 1]),
                           MIN(distance[i - 1][j], distance[i][j - 1]) + 1);
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                best = MIN(best, distance[i - 2][j - 2] + 1);
            distance[i][j] = (uint8_t)best;
        }
    return distance[from_length][to_length];
}

char *spelling_nearest(const char *option)
{
    AUTO_BUFFER all = {0};
    for (const OptionRow *row = option_table; row->help; row++)
        if (row->spellings && row->action != OPTION_HOTSPOT)
            buffer_printf(&all, ", %s", row->spellings);
    hotspot_flags_spell(&all);

    char given[NAME_LIMIT], known[NAME_LIMIT];
    int length = letters_of(option, given), least = length / 3 + 1;
    const char *nearest = NULL;
    for (const char *spelling = all.data; length && (spelling = spelling_next(spelling));) {
        int known_length = letters_of(spelling, known);
        int distance =
            abs(known_length - length) < least ? edit_distance(given, length, known, known_length) : least;
        if (distance < least) {
            least = distance;
            nearest = spelling;
        }
    }
    char *result = nearest ? checked_format("%.*s", spelling_length(nearest), nearest) : NULL;
    if (result && has_sign(result) && has_sign(option))
        result[ADVANCED_LENGTH] = option[ADVANCED_LENGTH];
    return result;
}
