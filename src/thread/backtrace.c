/* backtrace.c: the compact record of a stack that a Throwable holds until someone asks for its elements.
 *
 * A backtrace is an int[] laid out as a Backtrace. If some of its classes could be unloaded, it is an
 * Object[] instead: that int[], and then mirrors that keep those classes. */
#include "cjvm/heap.h"
#include "cjvm/metaspace.h"
#include "cjvm/metaspace/versions.h"
#include "cjvm/runtime/options.h"
#include "life.h"

typedef struct TraceEntry {
    MetaWord method; /* Of the class itself, which outlasts its versions. */
    uint16_t bci, version;
} TraceEntry;

typedef struct Backtrace {
    int32_t depth;
    int32_t top_was_hidden;
    TraceEntry entries[];
} Backtrace;

enum { USUAL_DEPTH = 128 };

/* A stack as it is being captured, before its depth is known. */
typedef struct Capture {
    TraceEntry *entries; /* `usual`, or malloc memory. */
    int depth, capacity;
    int mortal_runs; /* Runs of frames whose classes have the same mortal keeper. */
    bool top_was_hidden;
    TraceEntry usual[USUAL_DEPTH];
} Capture;

static Method *entry_method(const TraceEntry *entry)
{
    return meta_decode(entry->method);
}

static TraceEntry trace_entry(const Method *method, int bci)
{
    const Class *version = method->owner;
    return (TraceEntry){meta_encode(UNLIKELY(version->current) ? method_current(method) : method),
                        (uint16_t)bci, (uint16_t)version->version};
}

static Backtrace *backtrace_data(const Object *backtrace)
{
    bool has_mirrors = class_of(backtrace) == vm->known.object_array;
    return ELEMENTS(Backtrace, has_mirrors ? array_load_ref(backtrace, 0) : backtrace);
}

int backtrace_depth(const Object *backtrace)
{
    return backtrace_data(backtrace)->depth;
}

Method *backtrace_frame(const Object *backtrace, int index, int *bci)
{
    const TraceEntry *entry = &backtrace_data(backtrace)->entries[index];
    Method *method = method_in_version(entry_method(entry), entry->version);
    *bci = method ? entry->bci : -1;
    return method ? method : entry_method(entry);
}

/* Whether a frame's class needs a mirror in the backtrace, given the last keeper that got one. */
static bool starts_mortal_run(const Method *method, const Loader **last_keeper)
{
    const Loader *keeper = method->owner->keeper;
    if (keeper->permanent || keeper == *last_keeper)
        return false;
    *last_keeper = keeper;
    return true;
}

static void capture_grow(Capture *capture)
{
    bool first_time = capture->entries == capture->usual;
    capture->capacity *= 8;
    capture->entries =
        checked_realloc(first_time ? NULL : capture->entries, capture->capacity * sizeof(TraceEntry));
    if (first_time)
        memcpy(capture->entries, capture->usual, sizeof capture->usual);
}

static void capture_frames(Capture *capture, StackWalk *walk, int limit, bool with_hidden)
{
    capture->entries = capture->usual;
    capture->capacity = USUAL_DEPTH;
    capture->mortal_runs = 0;
    with_hidden |= options.show_hidden_frames;
    capture->top_was_hidden = !with_hidden && walk->method && (walk->method->traits & TRAIT_HIDDEN);
    const Loader *last_keeper = NULL;
    int depth = 0;
    for (; walk->method && depth < limit; stack_walk_next(walk)) {
        if ((walk->method->traits & TRAIT_HIDDEN) && !with_hidden)
            continue;
        if (depth == capture->capacity)
            capture_grow(capture);
        capture->entries[depth++] = trace_entry(walk->method, walk->bci);
        capture->mortal_runs += starts_mortal_run(walk->method, &last_keeper);
    }
    capture->depth = depth;
}

static void capture_free(Capture *capture)
{
    if (capture->entries != capture->usual)
        free(capture->entries);
}

static Object *backtrace_new(Thread *thread, int depth, int mirror_count)
{
    size_t size = sizeof(Backtrace) + (size_t)depth * sizeof(TraceEntry);
    Object *data = array_new(thread, vm->known.int_array, (int32_t)(size / sizeof(int32_t)));
    if (!data || !mirror_count)
        return data;
    ROOT(thread, data);
    Object *backtrace = array_new(thread, vm->known.object_array, 1 + mirror_count);
    if (backtrace)
        array_store_ref(backtrace, 0, data);
    return backtrace;
}

static void backtrace_fill(Object *backtrace, const Capture *capture)
{
    Backtrace *data = backtrace_data(backtrace);
    data->depth = capture->depth;
    data->top_was_hidden = capture->top_was_hidden;
    memcpy(data->entries, capture->entries, (size_t)capture->depth * sizeof(TraceEntry));
    const Loader *last_keeper = NULL;
    for (int i = 0, kept = 0; kept < capture->mortal_runs; i++) {
        const Method *method = entry_method(&capture->entries[i]);
        if (starts_mortal_run(method, &last_keeper))
            array_store_ref(backtrace, ++kept, class_mirror(method->owner));
    }
}

Object *backtrace_capture(Thread *thread, StackWalk walk, int limit, bool with_hidden)
{
    Capture capture;
    stack_walk_pass_blocked_entry(&walk);
    capture_frames(&capture, &walk, limit, with_hidden);
    Object *backtrace = backtrace_new(thread, capture.depth, capture.mortal_runs);
    if (backtrace)
        backtrace_fill(backtrace, &capture);
    capture_free(&capture);
    return backtrace;
}

int backtrace_limit(void)
{
    return options.max_trace_depth ? (int)MIN(options.max_trace_depth, INT32_MAX) : INT32_MAX;
}

/* ---- The backtrace of a Throwable ---- */

Object *throwable_backtrace(const Object *throwable)
{
    return field_load_ref(throwable, FIELD(THROWABLE, "backtrace"));
}

static void set_backtrace(Object *throwable, Object *backtrace)
{
    field_store_ref(throwable, FIELD(THROWABLE, "backtrace"), backtrace);
    FIELD_AT(int32_t, throwable, FIELD(THROWABLE, "depth")) = backtrace ? backtrace_depth(backtrace) : 0;
}

static void skip_own_methods(StackWalk *walk, const Class *cls, const Symbol *name)
{
    while (walk->method && walk->method->name == name && class_is_subtype(cls, walk->method->owner))
        stack_walk_next(walk);
}

void throwable_fill_in_stack_trace(Thread *thread, Object *throwable)
{
    if (!options.stack_traces)
        return;
    ROOT(thread, throwable);
    Object *pending = thread->exception;
    ROOT(thread, pending);
    thread->exception = NULL;
    StackWalk walk = stack_walk_current(thread);
    skip_own_methods(&walk, class_of(throwable), SYMBOL("fillInStackTrace"));
    skip_own_methods(&walk, class_of(throwable), vm->init_name);
    Object *backtrace = backtrace_capture(thread, walk, backtrace_limit(), false);
    set_backtrace(throwable, backtrace);
    thread->exception = pending;
}

Object *backtrace_new_spare(Thread *thread, int capacity)
{
    return backtrace_new(thread, capacity, capacity);
}

void throwable_fill_spare(Thread *thread, Object *throwable, Object *spare)
{
    if (!options.stack_traces)
        return;
    Capture capture;
    StackWalk walk = stack_walk_current(thread);
    capture_frames(&capture, &walk, MIN(array_length(spare) - 1, backtrace_limit()), false);
    backtrace_fill(spare, &capture);
    capture_free(&capture);
    set_backtrace(throwable, spare);
}

Method *throwable_top_frame(const Object *throwable, int *bci)
{
    const Object *backtrace = throwable_backtrace(throwable);
    if (!backtrace || !backtrace_depth(backtrace) || backtrace_data(backtrace)->top_was_hidden)
        return NULL;
    Method *method = backtrace_frame(backtrace, 0, bci);
    return *bci < 0 ? NULL : method;
}
