/* reduce.c: finding a short schedule that fails as a long one does.
 *
 * This is delta debugging on the list of departures: it leaves out ever smaller parts of the list, and keeps
 * each shorter list that still fails. Whatever is left out goes in the usual order. */
#include "runs.h"

#define TIME_ALLOWED timeout_of_millis(15000)

enum { LONGEST_PRINTED = 100 }; /* With more departures than this, the seed's number is handier. */

typedef struct Reduction {
    Runner *runner;
    RunFailure failure;
    uint32_t exception_hash;
    int status;
    Seed best;
    int64_t deadline;
} Reduction;

static size_t length_of(const Reduction *reduction)
{
    return ITEM_COUNT(Departure, reduction->best.departures);
}

static void adopt_departures(Reduction *reduction)
{
    const RunRecord *record = &reduction->runner->report->record;
    reduction->best.departures.size = 0;
    buffer_append(&reduction->best.departures, record->departures,
                  record->departure_count * sizeof(Departure));
}

static bool may_go_on(const Reduction *reduction)
{
    return !own_runner && os_nanos() < reduction->deadline;
}

/* What the run has recorded is kept, and not what it was given: some of that may have had no effect.
 * If it `leaps`, the departure before the part gives the turn to the thread that would have had it after. */
static bool fails_without(Reduction *reduction, size_t first, size_t count, bool leaps)
{
    const Departure *all = ITEMS(Departure, reduction->best.departures);
    size_t end = MIN(first + count, length_of(reduction));
    Seed trial = {reduction->best.number, SEED_SCRIPTED, {0}};
    for (size_t i = 0; i < length_of(reduction); i++)
        if (i < first || i >= end)
            buffer_append(&trial.departures, &all[i], sizeof *all);
    if (leaps)
        ITEMS(Departure, trial.departures)[first - 1].value = all[end - 1].value;
    Runner *runner = reduction->runner;
    run_start(runner, trial, DUTY_NONE);
    if (own_runner)
        return false;
    run_await(runner, 1);
    buffer_free(&trial.departures);
    const RunRecord *record = &runner->report->record;
    bool fails = runner->status == reduction->status && record->failure == reduction->failure &&
                 record->exception_hash == reduction->exception_hash;
    if (fails)
        adopt_departures(reduction);
    return fails;
}

static bool can_leap(const Reduction *reduction, size_t first, size_t count)
{
    const Departure *all = ITEMS(Departure, reduction->best.departures);
    const Departure *last = &all[MIN(first + count, length_of(reduction)) - 1];
    return first && !all[first - 1].holds && !last->holds && all[first - 1].value != last->value;
}

/* A switch away and the switch back can only go together, so pairs are tried at every place. */
static void leave_out_parts(Reduction *reduction, size_t size)
{
    for (size_t first = 0; first < length_of(reduction) && may_go_on(reduction);)
        if (!fails_without(reduction, first, size, false) &&
            !(may_go_on(reduction) && can_leap(reduction, first, size) &&
              fails_without(reduction, first, size, true)))
            first += size == 2 ? 1 : size;
}

Seed schedule_reduce(Runner *runner)
{
    const RunRecord *record = &runner->report->record;
    Seed drawn = runner->seed;
    Reduction reduction = {runner,
                           record->failure,
                           record->exception_hash,
                           runner->status,
                           {drawn.number, SEED_SCRIPTED, {0}},
                           os_nanos() + TIME_ALLOWED};
    if (record->departure_count > MOST_DEPARTURES)
        return drawn;
    adopt_departures(&reduction);
    bool repeats = fails_without(&reduction, 0, 0, false);
    for (size_t before = SIZE_MAX; repeats && length_of(&reduction) < before && may_go_on(&reduction);) {
        before = length_of(&reduction);
        for (size_t size = before; size; size = size == 3 ? 2 : size / 2)
            leave_out_parts(&reduction, size);
    }
    if (repeats && length_of(&reduction) <= LONGEST_PRINTED)
        return reduction.best;
    buffer_free(&reduction.best.departures);
    return drawn;
}
