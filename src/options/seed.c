/* seed.c: the text of a seed, and the options that go with one. */
#include "option_table.h"

#include <inttypes.h>

enum { DEFAULT_RUNS = 1000, SEEDED_PROCESSORS = 4 };

/* Reads decimal digits, and moves past them. */
static bool read_number(const char **text, uint64_t most, uint64_t *number)
{
    const char *start = *text;
    for (*number = 0; **text >= '0' && **text <= '9'; ++*text)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, **text - '0', number))
            return false;
    return *text > start && *number <= most;
}

static bool read_mark(const char **text, char mark)
{
    if (**text != mark)
        return false;
    ++*text;
    return true;
}

/* THREAD.CHOICE.THREAD or THREAD.CHOICE+MICROSECONDS */
static bool read_departure(const char **text, Buffer *departures)
{
    uint64_t thread, choice, value;
    if (!read_number(text, UINT32_MAX, &thread) || !read_mark(text, '.') ||
        !read_number(text, UINT32_MAX, &choice))
        return false;
    bool holds = read_mark(text, '+');
    if (!(holds || read_mark(text, '.')) ||
        !read_number(text, holds ? LONGEST_HOLD_MICROS : UINT32_MAX, &value))
        return false;
    buffer_append(departures, &(Departure){(uint32_t)thread, (uint32_t)choice, (uint32_t)value, holds},
                  sizeof(Departure));
    return ITEM_COUNT(Departure, *departures) <= MOST_DEPARTURES;
}

bool seed_parse(const char *text, Seed *seed)
{
    *seed = (Seed){0};
    bool is_negative = read_mark(&text, '-');
    if (!read_number(&text, UINT64_MAX, &seed->number))
        return false;
    if (is_negative)
        seed->number = -seed->number;
    if (!read_mark(&text, ':'))
        return !*text;
    seed->form = strcmp(text, "strict") == 0 ? SEED_STRICT : SEED_SCRIPTED;
    if (seed->form == SEED_STRICT || strcmp(text, "none") == 0)
        return true;
    do {
        if (!read_departure(&text, &seed->departures))
            return false;
    } while (read_mark(&text, ','));
    return !*text;
}

void seed_print(Buffer *out, const Seed *seed)
{
    buffer_printf(out, "%" PRIu64, seed->number);
    if (seed->form != SEED_PLAIN && !seed->departures.size)
        buffer_printf(out, seed->form == SEED_STRICT ? ":strict" : ":none");
    for (size_t i = 0; i < ITEM_COUNT(Departure, seed->departures); i++) {
        const Departure *each = &ITEMS(Departure, seed->departures)[i];
        buffer_printf(out, "%c%u.%u%c%u", i ? ',' : ':', each->thread, each->choice, each->holds ? '+' : '.',
                      each->value);
    }
}

uint64_t explore_run_count(const char *text)
{
    uint64_t count = DEFAULT_RUNS;
    return !*text || (read_number(&text, INT64_MAX, &count) && !*text) ? count : 0;
}

static bool check_options(Command *command)
{
    const Options *given = &command->options;
    Seed seed = {0};
    bool is_valid = !given->seed || seed_parse(given->seed, &seed);
    buffer_free(&seed.departures);
    if (!is_valid)
        return command_fail(command,
                            "Invalid seed: -Xseed:%s\nGive a whole number, or all that -Xexplore printed.",
                            given->seed);
    if (!given->explore)
        return true;
    if (!explore_run_count(given->explore))
        return command_fail(command, "Invalid number of runs: -Xexplore:%s\nGive a whole number from 1.",
                            given->explore);
    if (seed.form == SEED_SCRIPTED)
        return command_fail(command, "With -Xexplore, -Xseed takes only the number to start from.");
    if (given->trace || given->record)
        return command_fail(command, "-Xexplore makes many runs, and -Xtrace and -Xrecord show one.\n"
                                     "Give them with the -Xseed that -Xexplore prints.");
    return true;
}

bool seed_options_finish(Command *command)
{
    Options *given = &command->options;
    given->seeded = given->seed || given->explore || given->races;
    if (!given->seeded)
        return true;
    if (!check_options(command)) {
        command->vm_error = true;
        return false;
    }
    /* Pools size themselves by this, so it must be the same on every machine. */
    if (!given->active_processor_count)
        given->active_processor_count = SEEDED_PROCESSORS;
    if (given->explore) {
        /* Their threads would not survive the fork of a run. */
        given->perf_data = false;
        given->disable_attach = true;
    }
    return true;
}
