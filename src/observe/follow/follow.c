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
    shadow_update(thread, stop, &step);
    strand->exception = stop == STOP_UNWINDING ? identity_of(thread->exception)->number : 0;
    for (size_t i = step.kept; i < strand_depth(strand); i++) {
        const MethodNotes *notes = strand_frame(strand, i)->notes;
        if (notes->is_watched && !notes->owner->is_shown)
            show_class(notes->owner);
    }
    if (options.trace)
        trace_step(&step);
    if (options.record)
        record_step(&step);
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

/* ---- Bytecodes, native methods and exceptions ---- */

bool follow_needs(const Method *method, int bci)
{
    return (options.record && opcode_stores(method->bytecode[bci])) || method_is_watched(method);
}

bool follow_bytecode(const Event *event)
{
    Thread *thread = event->thread;
    LOCKED;
    if (has_ended || !thread->current)
        return false;
    store_end(thread->observer);
    MethodNotes *notes = method_notes(event->method);
    Opcode opcode = event->method->bytecode[event->index];
    Strand *strand = strand_if_any(thread);
    if (notes->is_watched) {
        strand = stop_at(thread, STOP_BYTECODE);
        strand_top(strand)->is_leaving = opcode >= BC_ireturn && opcode <= BC_return;
    } else if (may_be_leaving(strand) && shadow_top_is_gone(thread, strand)) {
        strand = stop_at(thread, STOP_OUTSIDE);
    }
    bool stores = options.record && opcode_stores(opcode) && store_begin(thread, notes, event->index);
    return stores || may_be_leaving(strand);
}

static void native_entered(const Event *event)
{
    Thread *thread = event->thread;
    if (!program_has_started() || !thread->current)
        return;
    LOCKED;
    if (has_ended)
        return;
    Strand *strand = strand_if_any(thread);
    if (top_frame_is_shown(thread))
        stop_at(thread, STOP_NATIVE);
    else if (strand)
        strand->native = method_notes(event->method);
    if (options.record)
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
    if (!program_has_started() || !thread->current)
        return;
    LOCKED;
    if (has_ended)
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
        record_end();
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
    }
    if (options.trace)
        trace_start();
    choose_methods();
    events_listen(EVENT_NATIVE_ENTERED, native_entered);
    events_listen(EVENT_NATIVE_LEFT, native_left);
    events_listen(EVENT_UNWINDING, unwinding);
    events_listen(EVENT_CLASS_LOADED, class_changed);
    events_listen(EVENT_CLASS_CHANGED, class_changed);
    events_listen(EVENT_CLASS_UNLOADED, class_unloaded);
    events_listen(EVENT_ENTRY_RESOLVED, entry_resolved);
    events_listen(EVENT_COLLECTION_ENDED, collection_ended);
    events_listen(EVENT_VM_EXITING, vm_exiting);
    return NULL;
}
