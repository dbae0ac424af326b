/* follow.c: the listeners that decide where a thread stops, and pass each step on. */
#include "follow.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool has_stepped, has_ended;

static void unlock(const bool *unused)
{
    pthread_mutex_unlock(&lock);
}

/* Holds the lock until the block ends. */
#define LOCKED __attribute__((cleanup(unlock), unused)) const bool locked = !pthread_mutex_lock(&lock)

/* Under the lock: whether what a thread does is shown. `thread` may be NULL. */
static bool is_followed(const Thread *thread)
{
    return program_has_started() && !has_ended && thread && thread->current;
}

/* ---- Stops ---- */

static void show_class(ClassNotes *notes)
{
    notes->is_shown = true;
    if (options.record)
        record_class_state(notes);
}

/* Returns the thread's strand, or NULL if that has no frames left. */
static Strand *stop_at(const Thread *thread, Stop stop)
{
    Strand *strand = strand_if_any(thread);
    if (!strand)
        strand = strand_begin(thread);
    ObservedStep step = {.strand = strand};
    strand->native = NULL;
    strand->has_stopped_early = false;
    shadow_update(thread, stop, &step);
    strand->exception = stop == STOP_UNWINDING ? identity_of(thread->exception)->number : 0;
    for (size_t i = step.kept; i < strand_depth(strand); i++) {
        const MethodNotes *notes = strand_frame(strand, i)->notes;
        if (notes->is_watched && !notes->owner->is_shown)
            show_class(notes->owner);
    }
    if (options.trace)
        trace_step(&step);
    if (options.record) {
        step.has_new_locks = locks_update(strand, thread, NOT_WAITING, NULL);
        record_step(&step);
    }
    has_stepped = true;
    strand->notes.size = 0;
    strand->note_count = 0;
    if (strand->frames.size)
        return strand;
    strand_end(identity_of(thread->current));
    return NULL;
}

/* Whether the top frame may end without a stop in a watched method to show it. */
static bool may_be_leaving(const Strand *strand)
{
    return strand && (strand_top(strand)->is_leaving || strand_top(strand)->is_unwinding);
}

/* ---- Waiting, which only a recording shows ---- */

static void note_waiting(const Thread *thread, Waiting waiting, const Object *awaited)
{
    Strand *strand = options.record ? strand_if_any(thread) : NULL;
    if (strand && locks_update(strand, thread, waiting, awaited))
        record_locks(strand);
}

static void note_parking(const Thread *thread, const Method *method)
{
    Waiting waiting = method_parks(method, thread->frames.top->locals);
    if (waiting)
        note_waiting(thread, waiting, park_blocker(thread));
}

static void monitor_used(const Event *event)
{
    Thread *thread = event->thread;
    LOCKED;
    if (!is_followed(thread))
        return;
    store_end(observer_of(thread));
    StackWalk top = stack_walk_current(thread);
    const Strand *strand = strand_if_any(thread);
    if (event->kind == EVENT_MONITOR_CONTENDED) {
        /* No monitorenter can be a method's first bytecode, so this is a synchronized method. */
        if (top.method && top.method->bytecode && top.bci == 0 && top_frame_is_shown(thread) &&
            !(strand && strand->stop == STOP_ENTERING))
            stop_at(thread, STOP_ENTERING);
        note_waiting(thread, WAITING_TO_ENTER, event->object);
    } else if (event->kind == EVENT_MONITOR_WAITING) {
        note_waiting(thread, WAITING_FOR_NOTICE, event->object);
    } else {
        note_waiting(thread, NOT_WAITING, NULL);
    }
}

/* ---- Threads that take turns ---- */

/* A thread is preempted between two bytecodes, before the event of the second. What the first has done is
 * shown now, since the next thread may depend on it. */
static void threads_switched(const Event *event)
{
    const Thread *other = event->other;
    LOCKED;
    if (!is_followed(other))
        return;
    if (other->observer && options.record)
        store_end(other->observer);
    Strand *strand = strand_if_any(other);
    StackWalk top = stack_walk_current(other);
    if (strand && top.method && top.method->bytecode && top_frame_is_shown(other) &&
        strand->stop == STOP_BYTECODE &&
        (shadow_top_is_gone(other, strand) ||
         (strand_top(strand)->notes->method == top.method && strand_top(strand)->bci < top.bci)))
        stop_at(other, STOP_BYTECODE)->has_stopped_early = true;
    if (strand && options.record)
        record_switch(strand, event->text);
}

static void fault_found(const Event *event)
{
    LOCKED;
    if (has_ended)
        return;
    if (event->kind == EVENT_RACE)
        record_race(event);
    else if (event->kind == EVENT_UNCAUGHT)
        record_uncaught(event);
    else
        record_standstill();
}

/* ---- Bytecodes, native methods and exceptions ---- */

bool follow_needs(const Method *method, int bci)
{
    return method_is_watched(method) ||
           (options.record && (bytecode_stores(method, bci) || (bci == 0 && method_parks(method, NULL))));
}

static bool reach_bytecode(const Event *event, bool *needs_survey)
{
    Thread *thread = event->thread;
    LOCKED;
    if (!is_followed(thread))
        return false;
    store_end(thread->observer);
    MethodNotes *notes = method_notes(event->method);
    Opcode opcode = event->method->bytecode[event->index];
    Strand *strand = strand_if_any(thread);
    bool stops = notes->is_watched || (may_be_leaving(strand) && shadow_top_is_gone(thread, strand));
    if (notes->is_watched) {
        if (!strand || !strand->has_stopped_early || strand_top(strand)->bci != event->index)
            strand = stop_at(thread, STOP_BYTECODE);
        strand->has_stopped_early = false;
        strand_top(strand)->is_leaving = opcode >= BC_ireturn && opcode <= BC_return;
    } else if (stops) {
        strand = stop_at(thread, STOP_OUTSIDE);
    }
    if (!options.record)
        return may_be_leaving(strand);
    if (event->index == 0)
        note_parking(thread, event->method);
    *needs_survey = stops && record_needs_survey();
    bool stores = bytecode_stores(event->method, event->index) && store_begin(event);
    return stores || may_be_leaving(strand);
}

static void survey(void)
{
    LOCKED;
    if (!has_ended)
        record_survey();
}

bool follow_bytecode(const Event *event)
{
    bool needs_survey = false, needs_next = reach_bytecode(event, &needs_survey);
    if (needs_survey) {
        safepoint_begin(event->thread);
        survey();
        safepoint_end(event->thread);
    }
    return needs_next;
}

static void native_entered(const Event *event)
{
    Thread *thread = event->thread;
    LOCKED;
    if (has_ended)
        return;
    if (is_followed(thread)) {
        Strand *strand = strand_if_any(thread);
        if (top_frame_is_shown(thread))
            stop_at(thread, STOP_NATIVE);
        else if (strand && event->method->name != SYMBOL("setCurrentThread")) /* That returns as another. */
            strand->native = method_notes(event->method);
        note_parking(thread, event->method);
    }
    if (options.record) /* Even before the program starts, since a compiler may say why it never does. */
        record_native_call(event->method, thread->frames.top->locals);
}

/* Returns whether the method was shown. */
static bool leave_native(Thread *thread, const Method *method)
{
    Strand *strand = strand_if_any(thread);
    if (options.record)
        store_by_native(thread, method);
    if (strand)
        strand->native = NULL;
    if (method_parks(method, NULL))
        note_waiting(thread, NOT_WAITING, NULL);
    return strand && strand_top(strand)->is_shown && strand_top(strand)->notes->method == method;
}

static void native_left(const Event *event)
{
    if (!program_has_started())
        return;
    LOCKED;
    Strand *strand = strand_if_any(event->thread);
    if (has_ended || !leave_native(event->thread, event->method))
        return;
    strand_top(strand)->is_leaving = true;
    observer_wake(event->thread);
}

static void unwinding(const Event *event)
{
    Thread *thread = event->thread;
    LOCKED;
    if (!is_followed(thread))
        return;
    const Method *method = thread->frames.top->code->method;
    if (!method->bytecode)
        leave_native(thread, method);
    if (!top_frame_is_shown(thread))
        return;
    Strand *strand = strand_if_any(thread);
    /* A return that throws does so in its own frame. */
    if (strand && strand->stop == STOP_BYTECODE)
        strand_top(strand)->is_leaving = false;
    stop_at(thread, STOP_UNWINDING);
    observer_wake(thread);
}

/* ---- What the VM does on the way ---- */

static void note_state(const ClassNotes *notes)
{
    static const char *const actions[] = {
        [CLASS_LOADED] = "load class",
        [CLASS_LINKED] = "verify and prepare",
        [CLASS_INITIALIZING] = "start to initialise",
        [CLASS_ERRONEOUS] = "fail to initialise",
        [CLASS_INITIALIZED] = "finish initialising",
    };
    Strand *strand = strand_if_any(thread_current());
    if (!strand)
        return;
    AUTO_FREE char *note = checked_format("%s %s", actions[notes->cls->state], notes->name);
    strand_add_note(strand, note);
}

static void class_changed(const Event *event)
{
    LOCKED;
    bool is_new = event->kind == EVENT_CLASS_LOADED && class_is_programs(event->cls);
    ClassNotes *notes = is_new ? class_notes(event->cls) : class_notes_if_any(event->cls);
    if (has_ended || !notes || !(is_new || notes->is_shown))
        return;
    if (is_new && event->text)
        notes->origin = checked_format("%s", event->text);
    note_state(notes);
    show_class(notes);
}

static void class_unloaded(const Event *event)
{
    LOCKED;
    ClassNotes *notes = class_notes_if_any(event->cls);
    if (notes && notes->is_shown && options.record && !has_ended)
        record_class_unloaded(notes);
    class_notes_forget(event->cls);
}

static void class_redefined(const Event *event)
{
    LOCKED;
    method_notes_set_aside(event->cls);
    /* A putstatic that is under way names an entry of the old constant pool. */
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        if (thread->observer && thread->observer->storing_class == event->cls)
            thread->observer->storing_class = event->cls->previous_version;
}

static void entry_resolved(const Event *event)
{
    LOCKED;
    ClassNotes *notes = class_notes_if_any(event->cls);
    if (has_ended || !notes || !notes->is_shown)
        return;
    const Thread *thread = thread_current();
    Strand *strand = strand_if_any(thread);
    if (strand && top_frame_is_shown(thread)) {
        AUTO_BUFFER note = {0};
        buffer_printf(&note, "resolve #%d to ", event->index);
        print_resolution(&note, event->cls, event->index);
        strand_add_note(strand, note.data);
    }
    if (options.record)
        record_resolution(notes, event->index);
}

static void collection_ended(const Event *event)
{
    LOCKED;
    AUTO_BUFFER dead = {0};
    identities_update(&dead);
    method_notes_forget_freed();
    if (options.trace && has_stepped && !has_ended)
        trace_collection(event->collection);
    if (options.record && !has_ended)
        record_collection(event->collection, dead);
    for (size_t i = 0; i < ITEM_COUNT(Identity *, dead); i++) {
        Identity *identity = ITEMS(Identity *, dead)[i];
        if (identity->strand)
            strand_end(identity);
        identity_free(identity);
    }
}

static void vm_exiting(const Event *event)
{
    LOCKED;
    if (has_ended)
        return;
    has_ended = true;
    if (options.trace)
        trace_end();
    if (options.record)
        record_end(event->thread, event->index);
    if (has_stepped || !program_has_started())
        return;
    AUTO_BUFFER out = {0};
    buffer_printf(&out,
                  "cjvm: there is nothing to show, because no method that matches has run. Patterns are "
                  "like Person, Person.work and java.util.*\n");
    say(&out);
}

/* Listening to allocations does away with the threads' buffers, so that Eden's size is exact. */
static void object_allocated(const Event *event)
{
}

/* Both flags cover the patterns of either. If neither has one, that is the program's own classes. */
static void choose_methods(void)
{
    const char *comma = options.record ? strchr(options.record, ',') : NULL;
    bool trace_has_patterns = options.trace && *options.trace;
    if (comma)
        watch_methods(comma + 1);
    if (trace_has_patterns)
        watch_methods(options.trace);
    if (!comma && !trace_has_patterns)
        watch_methods("");
}

char *follow_start(void)
{
    if (options.record) {
        AUTO_FREE char *path = checked_format("%.*s", (int)strcspn(options.record, ","), options.record);
        char *error = record_start(path);
        if (error)
            return error;
        events_listen(EVENT_OBJECT_ALLOCATED, object_allocated);
        events_listen(EVENT_MONITOR_CONTENDED, monitor_used);
        events_listen(EVENT_MONITOR_ENTERED, monitor_used);
        events_listen(EVENT_MONITOR_WAITING, monitor_used);
        events_listen(EVENT_MONITOR_WAITED, monitor_used);
        events_listen(EVENT_RACE, fault_found);
        events_listen(EVENT_DEADLOCK, fault_found);
        events_listen(EVENT_UNCAUGHT, fault_found);
    }
    if (options.trace)
        trace_start();
    choose_methods();
    events_listen(EVENT_THREADS_SWITCHED, threads_switched);
    events_listen(EVENT_NATIVE_ENTERED, native_entered);
    events_listen(EVENT_NATIVE_LEFT, native_left);
    events_listen(EVENT_UNWINDING, unwinding);
    events_listen(EVENT_CLASS_LOADED, class_changed);
    events_listen(EVENT_CLASS_CHANGED, class_changed);
    events_listen(EVENT_CLASS_UNLOADED, class_unloaded);
    events_listen(EVENT_CLASS_REDEFINED, class_redefined);
    events_listen(EVENT_ENTRY_RESOLVED, entry_resolved);
    events_listen(EVENT_COLLECTION_ENDED, collection_ended);
    events_listen(EVENT_VM_EXITING, vm_exiting);
    return NULL;
}
