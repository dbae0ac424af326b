/* traces.c: the stacks of past accesses, in little time and little room.
 *
 * An access remembers only the number of a trace. That is found by a hash of the newest return addresses, so
 * a stack is walked only when it is first met. A trace holds text, and so outlasts its classes. */
#include "races.h"

#include "cjvm/metaspace/versions.h"
#include "cjvm/runtime/seeded.h"

enum {
    HASHED_FRAMES = 12,
    MOST_TRACES = 1 << 19, /* After so many, new ones are cut short, and so are seldom new. */
    FEW_FRAMES = 2,
};

typedef struct TraceLine {
    uint64_t key;
    const Method *method; /* NULL if it is of a version that a collection may free, with no event. */
    int bci;
    uint32_t unloadings, redefinitions; /* As it was made. */
    bool lasts, is_programs;
    char *text;
} TraceLine;

typedef struct Trace {
    uint64_t key;
    uint32_t number, line_count;
    bool is_cut;
    const TraceLine *lines[];
} Trace;

static Arena arena;
static Table lines, traces;
static Buffer numbered; /* Trace pointers. */
/* These go into the keys, since an address may mean another method, or other code, afterwards. */
static uint32_t unloadings, redefinitions;

static void class_unloaded(const Event *event)
{
    unloadings++;
}

static void class_redefined(const Event *event)
{
    redefinitions++;
}

void traces_start(void)
{
    events_listen(EVENT_CLASS_REDEFINED, class_redefined);
    events_listen(EVENT_CLASS_UNLOADED, class_unloaded);
}

static const TraceLine *line_of(Method *method, int bci)
{
    bool lasts = method_keeper(method)->permanent;
    uint64_t key = scramble((uint64_t)(uint32_t)meta_encode(method) << 32 | (uint64_t)bci) + redefinitions +
                   (lasts ? 0 : unloadings);
    TraceLine *line = table_find(&lines, (uint32_t)key, has_key, &key);
    if (line)
        return line;
    Buffer text = {0};
    frame_print(&text, method, bci);
    line = checked_calloc(1, sizeof *line);
    *line = (TraceLine){
        key,   version_is_lasting(method->owner) ? method : NULL, bci,      unloadings, redefinitions,
        lasts, class_exposure(method->owner) == EXPOSURE_PROGRAM, text.data};
    table_insert(&lines, &arena, (uint32_t)key, line);
    return line;
}

/* It has the activations of the frames before `end`, since only those are in its key. */
static Trace *trace_new(const Thread *thread, const Frame *end, uint64_t key)
{
    AUTO_BUFFER found = {0};
    StackWalk walk = stack_walk_current(thread);
    for (; walk.method && walk.frame < end && !stack_walk_is_frozen(&walk); stack_walk_next(&walk))
        if (!(walk.method->traits & TRAIT_HIDDEN))
            buffer_append(&found, &(const TraceLine *){line_of(walk.method, walk.bci)}, sizeof(TraceLine *));
    Trace *trace = checked_calloc(1, sizeof *trace + found.size);
    *trace = (Trace){key, (uint32_t)ITEM_COUNT(Trace *, numbered), (uint32_t)ITEM_COUNT(TraceLine *, found),
                     walk.method};
    if (found.size)
        memcpy(trace->lines, found.data, found.size);
    buffer_append(&numbered, &trace, sizeof(Trace *));
    table_insert(&traces, &arena, (uint32_t)key, trace);
    return trace;
}

uint32_t trace_capture(const Thread *thread)
{
    const FrameStack *stack = &thread->frames;
    const Frame *end =
        stack->top + MIN(stack->bottom - stack->top, traces.count < MOST_TRACES ? HASHED_FRAMES : FEW_FRAMES);
    uint64_t key = (uintptr_t)thread->pc + ((uint64_t)(unloadings + redefinitions) << 48);
    for (const Frame *frame = stack->top; frame + 1 < end; frame++)
        key = (key << 21 | key >> 43) * GOLDEN_RATIO + (uintptr_t)frame->return_pc;
    key = scramble(key);
    const Trace *trace = table_find(&traces, (uint32_t)key, has_key, &key);
    return (trace ? trace : trace_new(thread, end, key))->number;
}

void trace_print(Buffer *out, uint32_t number)
{
    const Trace *trace = ITEMS(Trace *, numbered)[number];
    for (uint32_t i = 0; i < trace->line_count; i++)
        buffer_printf(out, "%s", trace->lines[i]->text);
    if (trace->is_cut)
        buffer_printf(out, "\t...\n");
}

uint64_t trace_locate(uint32_t number, RaceSide *side)
{
    const Trace *trace = ITEMS(Trace *, numbered)[number];
    const TraceLine *line = trace->line_count ? trace->lines[0] : NULL;
    for (uint32_t i = trace->line_count; i-- > 0;)
        if (trace->lines[i]->is_programs)
            line = trace->lines[i];
    if (!line)
        return 0;
    bool is_current = line->redefinitions == redefinitions && (line->lasts || line->unloadings == unloadings);
    side->method = is_current ? line->method : NULL;
    side->bci = line->bci;
    return hash_bytes(line->text, strlen(line->text));
}
