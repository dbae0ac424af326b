/* choices.c: which thread runs next, and the beginning and the end of a run with a seed.
 *
 * In the *usual order* a thread runs until it waits or yields, and then the one that has been ready for
 * longest is next. A seed draws one of five ways of departing from that, since each finds faults that the
 * others miss. Every departure is recorded, so a list of them gives the same run with no drawing at all. That
 * list is what -Xexplore reduces. */
#include "scheduler.h"

#define DEFAULT_STEP_LIMIT (200 * MB)
#define NORMAL_PRIORITY (UINT64_C(1) << 63) /* Every drawn priority has this bit. */

enum { NANOS_PER_MICRO = 1000, CHOICES_PER_START = 100000, NEVER = 63, AFTER_READ = 4 };

typedef enum Strategy {
    STRATEGY_UNIFORM,   /* Now and then, any thread at all. */
    STRATEGY_DEMOTING,  /* The highest priority runs, and now and then drops to the lowest. This is PCT. */
    STRATEGY_SAMPLING,  /* Each step draws a priority, as in partial-order sampling. */
    STRATEGY_SITES,     /* Each place in the code has a priority, so all threads pile up at a low one. */
    STRATEGY_ANSWERING, /* As the first, but mostly just after a write, so that another thread sees it. */
    STRATEGY_COUNT,
} Strategy;

static RunRecord own_record;
static Seed own_seed;
static const Seed *seed = &own_seed;

static uint64_t random_state, site_salt;
static uint64_t lowest_priority = NORMAL_PRIORITY;
static Strategy strategy;
/* Something happens at one step in two to the power of these. */
static int rarity, library_rarity, hold_rarity;
static bool holds_at_clock;  /* Few seeds do, since a test framework would use the whole budget up. */
static bool spares_starters; /* A thread that starts others runs until it waits, so they set out together. */
static uint32_t spin_limit;
static int64_t hold_budget; /* In microseconds. */

static uint64_t draw(void)
{
    return scramble(random_state += GOLDEN_RATIO);
}

static int draw_between(int least, int most)
{
    return least + (int)(draw() % (uint64_t)(most - least + 1));
}

static bool happens(int power)
{
    return (draw() & ((UINT64_C(1) << power) - 1)) == 0;
}

static void choices_begin(const Seed *given)
{
    seed = given;
    random_state = scramble(seed->number);
    site_salt = draw();
    strategy = seed->number % STRATEGY_COUNT;
    rarity = strategy == STRATEGY_DEMOTING ? draw_between(2, 9)
                                           : draw_between(0, strategy == STRATEGY_UNIFORM ? 4 : 2);
    library_rarity = happens(1) ? NEVER : draw_between(0, 4);
    spin_limit = happens(1) ? 300 : 3000;
    hold_rarity = draw_between(1, 8);
    hold_budget = draw_between(0, 2) == 0 ? LONGEST_HOLD_MICROS : 0;
    holds_at_clock = happens(2);
    spares_starters = draw_between(0, 2) == 0;
}

void choices_admit(Turn *turn)
{
    turn->priority = draw() | NORMAL_PRIORITY;
}

/* The choices after each start are numbered afresh. So if a reduction leaves out an early departure, the
 * later ones still mean the same places. */
void choices_note_start(Chooser *starter)
{
    /* Most threads have made no choice before their first start, and then keep their short numbers. */
    starter->starts += !starter->starts && starter->choices;
    if (starter->starts < INT32_MAX / CHOICES_PER_START)
        starter->choices = MAX(starter->choices, starter->starts * CHOICES_PER_START);
    starter->starts++;
}

bool choices_may_hold(bool reads_clock)
{
    return hold_budget > 0 && (reads_clock ? holds_at_clock : scheduler.next_deadline != FOREVER);
}

uint32_t choices_spin_limit(void)
{
    return spin_limit;
}

/* ---- Drawing ---- */

static Turn *highest(Turn *best)
{
    for (size_t i = 0; i < ready_count(); i++)
        if (!best || ready_turn(i)->priority > best->priority)
            best = ready_turn(i);
    return best;
}

/* `running` is NULL if the thread cannot go on, or would rather not. */
static Turn *draw_among(Turn *running)
{
    if (strategy != STRATEGY_UNIFORM && strategy != STRATEGY_ANSWERING)
        return highest(running);
    size_t index = draw() % (ready_count() + (running != NULL));
    return index < ready_count() ? ready_turn(index) : running;
}

/* Threads at one place keep the order that their former priorities gave them. */
static uint64_t site_priority(const Thread *thread, uint64_t former)
{
    StackWalk walk = stack_walk_start(thread);
    const Method *method = walk.method;
    uint64_t site = (uint64_t)(method->name->hash ^ method->descriptor->hash ^ method->code_length) << 16;
    return scramble(site_salt + site + (uint64_t)walk.bci) << 32 | (uint32_t)former | NORMAL_PRIORITY;
}

static Turn *draw_at_step(Thread *thread, bool in_program, bool yields)
{
    Turn *turn = thread->life->turn;
    if (!ready_count())
        return turn;
    if (yields) {
        turn->priority = --lowest_priority;
        return draw_among(NULL);
    }
    if (spares_starters && turn->chooser.starts)
        return turn;
    bool counts = in_program || happens(library_rarity);
    if (strategy == STRATEGY_UNIFORM)
        return counts && happens(rarity) ? draw_among(turn) : turn;
    if (strategy == STRATEGY_ANSWERING)
        return counts && happens(rarity + (turn->has_written ? 0 : AFTER_READ)) ? draw_among(NULL) : turn;
    if (counts && strategy == STRATEGY_SAMPLING)
        turn->priority = draw() | NORMAL_PRIORITY;
    else if (counts && strategy == STRATEGY_SITES)
        turn->priority = site_priority(thread, turn->priority);
    else if (counts && happens(rarity))
        turn->priority = --lowest_priority;
    return highest(turn);
}

/* In microseconds, or 0. Where no clock can tell, a hold would be no more than a switch. */
static uint32_t draw_hold(bool reads_clock)
{
    if (hold_budget <= 0)
        return 0;
    if (reads_clock && holds_at_clock && happens(hold_rarity - 1))
        return (uint32_t)draw_between(1, (int)hold_budget);
    int64_t timeout = (scheduler.next_deadline - virtual_nanos) / NANOS_PER_MICRO;
    if (timeout >= hold_budget || !happens(hold_rarity))
        return 0;
    int64_t outlasting = timeout + draw_between(1, 2000);
    return (uint32_t)MIN(outlasting, hold_budget);
}

/* ---- Departures ---- */

/* The departure that the seed has for the thread's present choice, or NULL. */
static const Departure *scripted(Chooser *chooser)
{
    if (chooser->choices < chooser->next_departure)
        return NULL;
    const Departure *found = NULL;
    chooser->next_departure = UINT32_MAX;
    for (size_t i = 0; i < ITEM_COUNT(Departure, seed->departures); i++) {
        const Departure *each = &ITEMS(Departure, seed->departures)[i];
        if (each->thread == chooser->number && each->choice == chooser->choices)
            found = each;
        else if (each->thread == chooser->number && each->choice > chooser->choices)
            chooser->next_departure = MIN(chooser->next_departure, each->choice);
    }
    return found;
}

/* A reduced schedule may name a thread that is not ready. The one that has been ready for longest stands in.
 */
static Turn *named_by(const Departure *departure, Turn *usual)
{
    for (size_t i = 0; departure && !departure->holds && i < ready_count(); i++)
        if (ready_turn(i)->chooser.number == departure->value)
            return ready_turn(i);
    return departure && !departure->holds && ready_count() ? ready_turn(0) : usual;
}

static void record(const Chooser *chooser, uint32_t value, bool holds)
{
    RunRecord *run = scheduler.record;
    if (run && run->departure_count++ < MOST_DEPARTURES)
        run->departures[run->departure_count - 1] =
            (Departure){chooser->number, chooser->choices, value, holds};
}

Choice choose_at_step(Thread *thread, bool in_program, bool yields, bool reads_clock)
{
    Turn *turn = thread->life->turn, *usual = yields && ready_count() ? ready_turn(0) : turn;
    Chooser *chooser = &turn->chooser;
    chooser->choices++;
    bool is_scripted = seed->form == SEED_SCRIPTED;
    const Departure *departure = is_scripted ? scripted(chooser) : NULL;
    uint32_t hold = !is_scripted                    ? draw_hold(reads_clock)
                    : departure && departure->holds ? (uint32_t)MIN(departure->value, hold_budget)
                                                    : 0;
    if (hold) {
        hold_budget -= hold;
        record(chooser, hold, true);
        return (Choice){turn, (int64_t)hold * NANOS_PER_MICRO};
    }
    Turn *next = is_scripted ? named_by(departure, usual) : draw_at_step(thread, in_program, yields);
    if (next != usual)
        record(chooser, next->chooser.number, false);
    return (Choice){next, 0};
}

Turn *choose_successor(Chooser *last)
{
    last->choices++;
    Turn *usual = ready_turn(0);
    Turn *next = seed->form == SEED_SCRIPTED ? named_by(scripted(last), usual) : draw_among(NULL);
    if (next != usual)
        record(last, next->chooser.number, false);
    return next;
}

/* ---- A run ---- */

void schedule_begin(Thread *thread, const Seed *given, RunRecord *run)
{
    if (!given)
        seed_parse(options.seed ? options.seed : "1", &own_seed);
    choices_begin(given ? given : &own_seed);
    seeded_begin(seed->number);
    scheduler.record = run ? run : &own_record;
    helpers_stay_dormant = false;
    thread->life->turn->chooser = (Chooser){.number = thread->life->turn->chooser.number};
    choices_admit(thread->life->turn);
    steps_begin(options.max_steps || seed->form == SEED_PLAIN ? options.max_steps : DEFAULT_STEP_LIMIT);
}

void run_note_failure(RunFailure failure, const Object *exception)
{
    RunRecord *run = scheduler.record;
    if (!run || (run->failure && failure != FAILURE_RACE))
        return;
    run->failure = failure;
    run->exception_hash = exception ? class_of(exception)->name->hash : 0;
}

int run_exit_status(int status)
{
    RunFailure failure = scheduler.record ? scheduler.record->failure : FAILURE_NONE;
    if (failure == FAILURE_RACE)
        return EXIT_RACE;
    return !status && failure && seed->form != SEED_PLAIN ? EXIT_FAILURE : status;
}
