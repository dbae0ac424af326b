/* backtrace.c: the compact record of a stack that a Throwable holds until someone asks for its elements.
 *
 * A backtrace is an int[] laid out as a Backtrace. If some of its classes could be unloaded, it is an
 * Object[] instead: that int[], and then mirrors that keep those classes. */
#include "cjvm/metaspace.h"
#include "cjvm/runtime/options.h"
#include "life.h"

#define THROWABLE "java/lang/Throwable"

typedef struct TraceEntry {
    MetaWord method;
    int32_t bci;
} TraceEntry;

typedef struct Backtrace {
    int32_t depth;
    int32_t top_was_hidden;
    TraceEntry entries[];
} Backtrace;

enum { USUAL_DEPTH = 128 };

/* A stack as it is being recorded, before its depth is known. */
typedef struct Recording {
    TraceEntry *entries; /* `usual`, or malloc memory. */
    int depth, capacity;
    int mortal_runs; /* Runs of frames whose classes have the same mortal keeper. */
    bool top_was_hidden;
    TraceEntry usual[USUAL_DEPTH];
} Recording;

static Method *entry_method(const TraceEntry *entry)
{
    return meta_decode(entry->method);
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
    *bci = entry->bci;
    return entry_method(entry);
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

static void recording_grow(Recording *recording)
{
    bool first_time = recording->entries == recording->usual;
    recording->capacity *= 8;
    recording->entries =
        checked_realloc(first_time ? NULL : recording->entries, recording->capacity * sizeof(TraceEntry));
    if (first_time)
        memcpy(recording->entries, recording->usual, sizeof recording->usual);
}

static void record(Recording *recording, StackWalk *walk, int limit, bool with_hidden)
{
    recording->entries = recording->usual;
    recording->capacity = USUAL_DEPTH;
    recording->mortal_runs = 0;
    recording->top_was_hidden = walk->method && (walk->method->traits & TRAIT_HIDDEN);
    const Loader *last_keeper = NULL;
    int depth = 0;
    for (; walk->method && depth < limit; stack_walk_next(walk)) {
        if ((walk->method->traits & TRAIT_HIDDEN) && !with_hidden)
            continue;
        if (depth == recording->capacity)
            recording_grow(recording);
        recording->entries[depth++] = (TraceEntry){meta_encode(walk->method), walk->bci};
        recording->mortal_runs += starts_mortal_run(walk->method, &last_keeper);
    }
    recording->depth = depth;
}

static void recording_free(Recording *recording)
{
    if (recording->entries != recording->usual)
        free(recording->entries);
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

static void backtrace_fill(Object *backtrace, const Recording *recording)
{
    Backtrace *data = backtrace_data(backtrace);
    data->depth = recording->depth;
    data->top_was_hidden = recording->top_was_hidden;
    memcpy(data->entries, recording->entries, (size_t)recording->depth * sizeof(TraceEntry));
    const Loader *last_keeper = NULL;
    for (int i = 0, kept = 0; kept < recording->mortal_runs; i++) {
        const Method *method = entry_method(&recording->entries[i]);
        if (starts_mortal_run(method, &last_keeper))
            array_store_ref(backtrace, ++kept, class_mirror(method->owner));
    }
}

Object *backtrace_capture(Thread *thread, StackWalk walk, int limit, bool with_hidden)
{
    Recording recording;
    record(&recording, &walk, limit, with_hidden);
    Object *backtrace = backtrace_new(thread, recording.depth, recording.mortal_runs);
    if (backtrace)
        backtrace_fill(backtrace, &recording);
    recording_free(&recording);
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
    Recording recording;
    StackWalk walk = stack_walk_current(thread);
    record(&recording, &walk, MIN(array_length(spare) - 1, backtrace_limit()), false);
    backtrace_fill(spare, &recording);
    recording_free(&recording);
    set_backtrace(throwable, spare);
}

Method *throwable_top_frame(const Object *throwable, int *bci)
{
    const Object *backtrace = throwable_backtrace(throwable);
    if (!backtrace || !backtrace_depth(backtrace) || backtrace_data(backtrace)->top_was_hidden)
        return NULL;
    return backtrace_frame(backtrace, 0, bci);
}

void frame_print(Buffer *out, const Method *method, int bci)
{
    AUTO_FREE char *class_name = class_binary_name(method->owner);
    buffer_printf(out, "\tat %s.%s(", class_name, method->name->text);
    const Module *module = class_module(method->owner);
    const Symbol *name = module ? module_name(module) : NULL, *version = name ? module_version(module) : NULL;
    if (name)
        buffer_printf(out, "%s%s%s/", name->text, version ? "@" : "", version ? version->text : "");
    const Symbol *file = class_source_file(method->owner);
    int line = method_line_number(method, bci);
    if (method->flags & ACC_NATIVE)
        buffer_printf(out, "Native Method)\n");
    else if (file && line >= 0)
        buffer_printf(out, "%s:%d)\n", file->text, line);
    else
        buffer_printf(out, "%s)\n", file ? file->text : "Unknown Source");
}
