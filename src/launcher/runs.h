/* runs.h: the runs of -Xexplore. Each is a fork of the VM as it is just before the program starts. */
#ifndef CJVM_LAUNCHER_RUNS_H
#define CJVM_LAUNCHER_RUNS_H

#include "cjvm/thread/turns.h"

#include <sys/types.h>

enum { MOST_SWITCHES_LISTED = 60, SWITCH_TEXT_SIZE = 400, MOST_METHODS_NOTED = 8192 };

typedef struct ListedSwitch {
    bool departs; /* From the usual order. */
    char text[SWITCH_TEXT_SIZE];
} ListedSwitch;

typedef struct NotedMethod {
    const Class *owner;
    uint32_t index;
} NotedMethod;

/* What a run tells the explorer, in shared memory. */
typedef struct RunReport {
    RunRecord record;
    uint32_t switch_count, listed_count, method_count;
    ListedSwitch switches[MOST_SWITCHES_LISTED]; /* If there are more, only those that depart. */
    NotedMethod methods[MOST_METHODS_NOTED];     /* Those that it has translated. */
} RunReport;

/* What else a run is to report. */
typedef enum RunDuty { DUTY_NONE, DUTY_SWITCHES, DUTY_METHODS } RunDuty;

/* A place for one run at a time. */
typedef struct Runner {
    pid_t process; /* 0 while it is idle. */
    int processor; /* That its runs keep to, or -1. */
    int output, errors;
    RunReport *report;
    Seed seed;  /* Of its latest run. It does not own the departures. */
    int status; /* As a shell would give it. */
} Runner;

/* In a run, its Runner. In the explorer it is NULL. A function that may start a run returns in both, and its
 * caller must then return at once if this is set. */
extern INTERNAL Runner *own_runner;

/* ---- runs.c ---- */

/* Prepares the process to be forked, and makes so many runners. */
Runner *runners_new(size_t count);
void run_start(Runner *runner, Seed seed, RunDuty duty);
/* Waits for any of the runs to end, and returns its runner. */
Runner *run_await(Runner *runners, size_t count);
void run_show_output(const Runner *runner);
/* Translates, once and for all later runs, what a run with DUTY_METHODS has had to. */
void run_learn_methods(const Runner *runner);

/* ---- reduce.c ---- */

/* Finds a seed with few departures that fails as the runner's latest run has. */
Seed schedule_reduce(Runner *runner);

#endif
