/* explore.c: where a run with a seed begins, and -Xexplore, which tries one seed after another from there. */
#include "runs.h"
#include "steps.h"

#include "cjvm/thread/inspection.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define PROGRESS_PERIOD timeout_of_millis(100)

enum { FEW_SWITCHES = 12 }; /* Of more, only those are listed that depart from the usual order. */

typedef struct Exploration {
    Runner *runners;
    size_t runner_count;
    uint64_t first_seed, run_count, started, passed;
    Runner *failed; /* With the first seed that has failed. */
    bool may_not_repeat, shows_progress;
} Exploration;

/* ---- The search ---- */

static void show_progress(const Exploration *exploration)
{
    static int64_t shown;
    if (exploration->shows_progress && os_nanos() - shown > PROGRESS_PERIOD) {
        shown = os_nanos();
        dprintf(STDERR_FILENO, "\rcjvm: %" PRIu64 " of %" PRIu64 " runs have passed", exploration->passed,
                exploration->run_count);
    }
}

static uint64_t place_of(const Exploration *exploration, const Runner *runner)
{
    return runner->seed.number - exploration->first_seed;
}

/* Runs of earlier seeds go on after a failure, so that the same one is found on any number of processors. */
static void note_end(Exploration *exploration, Runner *runner)
{
    exploration->may_not_repeat |= runner->report->record.may_not_repeat;
    if (!runner->status) {
        exploration->passed++;
    } else if (!exploration->failed ||
               place_of(exploration, runner) < place_of(exploration, exploration->failed)) {
        exploration->failed = runner;
        for (const Runner *each = exploration->runners;
             each < exploration->runners + exploration->runner_count; each++)
            if (each->process && place_of(exploration, each) > place_of(exploration, runner))
                kill(each->process, SIGKILL);
    }
    if (place_of(exploration, runner) == 0)
        run_learn_methods(runner);
}

static void search(Exploration *exploration)
{
    for (size_t running = 0;; running--) {
        for (size_t i = 0; i < exploration->runner_count; i++) {
            if (exploration->runners[i].process || exploration->failed ||
                exploration->started == exploration->run_count)
                continue;
            Seed seed = {exploration->first_seed + exploration->started, SEED_STRICT, {0}};
            run_start(&exploration->runners[i], seed, exploration->started++ ? DUTY_NONE : DUTY_METHODS);
            if (own_runner)
                return;
            running++;
        }
        if (!running)
            return;
        show_progress(exploration);
        note_end(exploration, run_await(exploration->runners, exploration->runner_count));
    }
}

/* ---- The report ---- */

static void print_failure(const Exploration *exploration)
{
    static const char *const causes[] = {[FAILURE_UNCAUGHT] = "an uncaught exception",
                                         [FAILURE_DEADLOCK] = "a deadlock",
                                         [FAILURE_STEPS] = "too many steps",
                                         [FAILURE_RACE] = "a data race"};
    const Runner *runner = exploration->failed;
    RunFailure failure = runner->report->record.failure;
    AUTO_FREE char *cause =
        failure ? checked_format("%s", causes[failure]) : checked_format("status %d", runner->status);
    dprintf(STDERR_FILENO, "\ncjvm: run %" PRIu64 " of %" PRIu64 " failed, with %s.\n",
            place_of(exploration, runner) + 1, exploration->run_count, cause);
}

static void print_switches(const Runner *runner)
{
    const RunReport *report = runner->report;
    uint32_t shown = 0;
    bool shows_all = report->switch_count <= FEW_SWITCHES;
    dprintf(STDERR_FILENO, "cjvm: %s with %u switch%s of threads%s\n",
            runner->seed.form == SEED_SCRIPTED ? "reduced, it fails" : "it could not be reduced, and runs",
            report->switch_count, report->switch_count == 1 ? "" : "es", report->switch_count ? ":" : ".");
    for (uint32_t i = 0; i < report->listed_count; i++)
        if (shows_all || report->switches[i].departs)
            dprintf(STDERR_FILENO, "%4u. %s\n", ++shown, report->switches[i].text);
    if (shown < report->switch_count)
        dprintf(STDERR_FILENO, "      and %u more%s\n", report->switch_count - shown,
                runner->seed.form == SEED_SCRIPTED && shown < MOST_SWITCHES_LISTED
                    ? ", each to the thread that has been ready for longest"
                    : "");
}

/* Returns only in a run. */
static void report_failure(const Exploration *exploration)
{
    Runner *runner = exploration->failed;
    int status = runner->status;
    run_show_output(runner);
    print_failure(exploration);
    Seed seed = schedule_reduce(runner);
    if (!own_runner)
        run_start(runner, seed, DUTY_SWITCHES);
    if (own_runner)
        return;
    run_await(runner, 1);
    print_switches(runner);
    if (!runner->status)
        dprintf(STDERR_FILENO,
                "cjvm: warning: It did not fail again. It depends on more than the seed, such as on "
                "files that the runs share.\n");
    AUTO_BUFFER text = {0};
    seed_print(&text, &seed);
    dprintf(STDERR_FILENO, "cjvm: replay it with %s-Xseed:%s\n", options.races ? "-Xraces " : "", text.data);
    _exit(status);
}

/* Returns only in a run. */
static void explore(const Options *given)
{
    Seed first;
    seed_parse(given->seed ? given->seed : "1", &first);
    Exploration exploration = {.first_seed = first.number,
                               .run_count = explore_run_count(given->explore),
                               .shows_progress = isatty(STDERR_FILENO)};
    size_t processes = given->explore_processes ? given->explore_processes : (size_t)os_processor_count();
    exploration.runner_count = MIN(processes, exploration.run_count);
    exploration.runners = runners_new(exploration.runner_count);
    search(&exploration);
    if (own_runner)
        return;
    if (exploration.shows_progress)
        dprintf(STDERR_FILENO, "\r\033[K");
    if (exploration.failed) {
        report_failure(&exploration);
        return;
    }
    if (exploration.may_not_repeat && given->warnings)
        dprintf(STDERR_FILENO,
                "cjvm: warning: A thread waited for something outside the VM, such as a socket or a "
                "process, so these runs may not repeat.\n");
    dprintf(STDERR_FILENO, "cjvm: %" PRIu64 " run%s passed\n", exploration.passed,
            exploration.passed == 1 ? "" : "s");
    _exit(EXIT_SUCCESS);
}

/* ---- Beginning ---- */

/* An agent may start threads as the VM boots, and a fork would lose them. */
void explore_before_boot(const Command *command)
{
    if (command->options.explore && command->options.agents.count)
        explore(&command->options);
}

static void begin(Thread *thread)
{
    if (options.explore && !own_runner) {
        for (Thread *other = threads_first(); other; other = other->next) {
            if (other != thread && !thread_is_helper(other)) {
                fputs("Error: -Xexplore cannot copy a VM that has started threads before the program\n",
                      stderr);
                _exit(EXIT_FAILURE);
            }
        }
        explore(&options);
        thread_note_system_ids(thread);
    }
    schedule_begin(thread, own_runner ? &own_runner->seed : NULL,
                   own_runner ? &own_runner->report->record : NULL);
}

static void begin_at_first_class(const Event *event)
{
    if (event->cls->state == CLASS_INITIALIZING && class_exposure((Class *)event->cls) == EXPOSURE_PROGRAM) {
        events_set_listening(EVENT_CLASS_CHANGED, begin_at_first_class, false);
        begin(thread_current());
    }
}

/* A source file is compiled once, and not in each run. */
void seeded_run_begin(Thread *thread, const Command *command)
{
    if (command->mode == LAUNCH_SOURCE)
        events_listen(EVENT_CLASS_CHANGED, begin_at_first_class);
    else
        begin(thread);
}
