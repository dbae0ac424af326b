/* log_options.c: reading -Xlog[:SELECTIONS[:OUTPUT[:DECORATORS[:OUTPUT OPTIONS]]]].
 *
 * A function here returns NULL, or a malloc'd message that says what is wrong. */
#include "cjvm/observe.h"
#include "log.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { MOST_FILES = 1000 };

/* Cuts the next part off *rest, at a colon outside quotes. Missing parts are empty. */
static char *next_part(char **rest)
{
    char *part = *rest;
    char *end = part;
    for (bool quoted = false; **rest && (quoted || **rest != ':'); ++*rest) {
        if (**rest == '"')
            quoted = !quoted;
        else
            *end++ = **rest;
    }
    *rest += **rest == ':';
    *end = '\0';
    return part;
}

/* ---- Selections: TAG[+TAG...][*][=LEVEL] ---- */

static bool has_tag(const char *tags, const char *tag, size_t length)
{
    for (; tags; tags = strchr(tags, ',') ? strchr(tags, ',') + 1 : NULL)
        if (strcspn(tags, ",") == length && text_matches_caseless(tags, tag, length))
            return true;
    return false;
}

static bool selects(const char *selection, const char *tags)
{
    if (text_equals_caseless(selection, "all"))
        return true;
    int unmatched = 1;
    for (const char *c = tags; *c; c++)
        unmatched += *c == ',';
    for (const char *tag = selection;; tag++) {
        size_t length = strcspn(tag, "+*");
        if (!has_tag(tags, tag, length))
            return false;
        unmatched--;
        tag += length;
        if (*tag != '+')
            return strcmp(tag, "*") == 0 || (!*tag && unmatched == 0);
    }
}

static char *select_topics(LogOutput *output, char *selection)
{
    char *level_name = selection;
    strsep(&level_name, "=");
    Level level = level_name ? LEVEL_OFF : LEVEL_INFO;
    while (level_name && !text_equals_caseless(level_name, log_level_names[level]))
        if (++level > LEVEL_TRACE)
            return checked_format("Invalid level '%s' in log selection.", level_name);
    bool found = false;
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
        if (selects(selection, log_topic_tags[topic])) {
            output->levels[topic] = level;
            found = true;
        }
    }
    /* No error: start scripts name topics of HotSpot's beside gc, and should still run. */
    if (!found && level >= LEVEL_INFO)
        (void)fprintf(stderr, "cjvm: warning: nothing is logged under '%s'; -Xlog has gc* and class*\n",
                      selection);
    return NULL;
}

/* ---- Decorators and output options ---- */

static char *add_decorator(LogOutput *output, char *name)
{
#define X(id, word, abbreviation) {word, abbreviation},
    static const char *const names[][2] = {LOG_DECORATORS(X)};
#undef X
    for (Decorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if (text_equals_caseless(name, names[decorator][0]) ||
            text_equals_caseless(name, names[decorator][1])) {
            output->decorators |= 1U << decorator;
            return NULL;
        }
    }
    return text_equals_caseless(name, "none") ? NULL : checked_format("Invalid decorator '%s'.", name);
}

static char *set_output_option(LogOutput *output, char *name)
{
    char *value = name;
    strsep(&value, "=");
    size_t number = 0;
    bool is_number = value && text_parse_size(value, &number);
    if (strcmp(name, "filesize") == 0 && is_number)
        output->file_size = number;
    else if (strcmp(name, "filecount") == 0 && is_number && number <= MOST_FILES)
        output->file_count = number;
    else
        return checked_format("Invalid option '%s': a log file has filesize=SIZE and filecount=0..%d.", name,
                              MOST_FILES);
    return NULL;
}

static char *for_each_item(LogOutput *output, char *list, char *apply(LogOutput *, char *))
{
    char *error = NULL;
    for (char *item; !error && (item = strsep(&list, ","));)
        error = *item ? apply(output, item) : NULL;
    return error;
}

/* ---- The whole option ---- */

char *log_expand_path(const char *pattern)
{
    Buffer path = {0};
    for (const char *c = pattern; *c; c++) {
        if (c[0] == '%' && c[1] == 'p') {
            buffer_printf(&path, "%d", getpid());
            c++;
        } else if (c[0] == '%' && c[1] == 't') {
            char text[32];
            struct tm parts;
            localtime_r(&(time_t){time(NULL)}, &parts);
            buffer_append(&path, text, strftime(text, sizeof text, "%Y-%m-%d_%H-%M-%S", &parts));
            c++;
        } else {
            buffer_append(&path, c, 1);
        }
    }
    return path.data;
}

static char *configure(char *rest)
{
    char all[] = "all";
    char *selections = next_part(&rest);
    const char *name = next_part(&rest);
    char *decorators = next_part(&rest);
    char *output_options = next_part(&rest);
    if (text_starts_with(name, "file=") && name[strlen("file=")])
        name += strlen("file=");
    else if (strchr(name, '='))
        return checked_format("Unsupported log output type: %s", name);
    AUTO_FREE char *path = log_expand_path(*name ? name : "stdout");
    LogOutput *output = log_output(path);
    if (*decorators)
        output->decorators = 0;
    char *error = for_each_item(output, *selections ? selections : all, select_topics);
    if (!error)
        error = for_each_item(output, decorators, add_decorator);
    if (error || output->file >= 0) /* An output that is open keeps its options. */
        return error;
    error = for_each_item(output, output_options, set_output_option);
    if (!error && !log_open(output))
        error = checked_format("Error opening log file '%s': %s", path, strerror(errno));
    return error;
}

char *log_configure(const char *option)
{
    if (strcmp(option, "disable") == 0)
        log_disable();
    if (strcmp(option, "disable") == 0 || strcmp(option, "async") == 0)
        return NULL;
    AUTO_FREE char *copy = checked_format("%s", option);
    AUTO_FREE char *error = configure(copy);
    return error ? checked_format("%s\nInvalid -Xlog option '-Xlog:%s'", error, option) : NULL;
}
