/* follow.c: the listeners that decide where a thread stops, and pass each step on. */
#include "follow.h"

enum { MOST_NOTES = 40 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Strand *first_strand;
static bool has_stepped, has_ended;

static void unlock(const bool *unused)
{
    pthread_mutex_unlock(&lock);
}

/* Holds the lock until the block ends. */
#define LOCKED __attribute__((cleanup(unlock), unused)) const bool locked = !pthread_mutex_lock(&lock)

static bool is_following(void)
{
    return program_has_started() && !has_ended;
}

/* ---- Strands ---- */

Strand *strands_first(void)
{
    return first_strand;
}

/* The strand that a thread runs now, or NULL if that has no frames. */
static Strand *strand_if_any(const Thread *thread)
{
    const Identity *identity =
        thread && thread->current ? identity_if_any(ref_encode(thread->current)) : NULL;
    return identity ? identity->strand : NULL;
}

static Strand *strand_begin(const Thread *thread)
{
    Identity *identity = identity_of(thread->current);
    const Object *name = field_load_ref(thread->current, FIELD(JAVA_LANG(Thread), "name"));
    Strand *strand = identity->strand = checked_calloc(1, sizeof *strand);
    *strand = (Strand){.number = identity->number, .next = first_strand};
    strand->name =
        name && string_length(name) ? string_to_utf8(name) : checked_format("Thread@%u", strand->number);
    strand->stack_size = (size_t)((char *)thread->frames.bottom - (char *)thread->frames.slots);
    if (first_strand)
        first_strand->previous = strand;
    return first_strand = strand;
}

static void strand_end(Identity *identity)
{
    Strand *strand = identity->strand;
    *(strand->previous ? &strand->previous->next : &first_strand) = strand->next;
    if (strand->next)
        strand->next->previous = strand->previous;
    for (size_t i = 0; i < strand_depth(strand); i++)
        free(strand_frame(strand, i)->cells);
    buffer_free(&strand->frames);
    buffer_free(&strand->notes);
    free(strand->name);
    free(strand);
    identity->strand = NULL;
}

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
    Step step = {.strand = strand ? strand : (strand = strand_begin(thread))};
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

/* ---- Stores. The library's are followed too, so that a recorded object is never out of date. ---- */

static bool is_store(Opcode opcode)
{
    return opcode == BC_putfield || opcode == BC_putstatic || (opcode >= BC_iastore && opcode <= BC_sastore);
}

/* Notes the target of a store that is about to be made. Returns whether it is of interest. */
static bool begin_store(Thread *thread, MethodNotes *notes, int bci)
{
    const Method *method = notes->method;
    Observer *observer = thread->observer;
    Bytecode bytecode = bytecode_at(method, bci);
    if (bytecode.opcode == BC_putstatic) {
        observer->storing_class = method->owner;
        observer->storing_entry = bytecode.index;
        return true;
    }
    int slot = method_layout(notes, bci)->count - bytecode_stack_effect(&bytecode, &method->owner->pool).pops;
    const Identity *identity = identity_if_any(thread->frames.top->locals[slot]);
    observer->stored_object = identity && identity->recorded ? identity->number : 0;
    return observer->stored_object;
}

static void end_store(Observer *observer)
{
    Identity *identity = observer->stored_object ? identity_by_number(observer->stored_object) : NULL;
    const Field *field = observer->storing_class
                             ? pool_resolved(&observer->storing_class->pool, observer->storing_entry)
                             : NULL;
    if (identity)
        record_touch_object(identity);
    if (field)
        record_touch_statics(field->owner);
    else if (observer->storing_class)
        record_touch_statics(observer->storing_class);
    observer->stored_object = 0;
    observer->storing_class = NULL;
}

/* A native method may have written to any of its arguments. */
static void touch_arguments(const Thread *thread, const Method *method)
{
    const Layout *layout = method_layout(method_notes(method), 0);
    for (int slot = 0; slot < layout->count; slot++) {
        Ref ref = layout->letters[slot] == 'L' ? thread->frames.top->locals[slot] : 0;
        Identity *identity = ref ? identity_if_any(ref) : NULL;
        if (identity)
            record_touch_object(identity);
        if (ref && class_of(ref_decode(ref))->shape == SHAPE_MIRROR)
            record_touch_statics(class_of_mirror(ref_decode(ref)));
    }
}

/* ---- Bytecodes, native methods and exceptions ---- */

bool follow_needs(const Method *method, int bci)
{
    return (options.record && is_store(method->bytecode[bci])) || method_is_watched(method);
}

bool follow_bytecode(const Event *event)
{
    Thread *thread = event->thread;
    LOCKED;
    if (has_ended || !thread->current)
        return false;
    end_store(thread->observer);
    MethodNotes *notes = method_notes(event->method);
    Opcode opcode = event->method->bytecode[event->index];
    Strand *strand = strand_if_any(thread);
    if (notes->is_watched) {
        strand = stop_at(thread, STOP_BYTECODE);
        strand_top(strand)->is_leaving = opcode >= BC_ireturn && opcode <= BC_return;
    } else if (may_be_leaving(strand) && shadow_top_is_gone(thread, strand)) {
        strand = stop_at(thread, STOP_OUTSIDE);
    }
    bool stores = options.record && is_store(opcode) && begin_store(thread, notes, event->index);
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
        touch_arguments(thread, method);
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

/* Where the present thread's next note goes; NULL if it is not being followed, or has enough of them. */
static Buffer *begin_note(void)
{
    Strand *strand = strand_if_any(thread_current());
    if (!strand || strand->note_count > MOST_NOTES)
        return NULL;
    if (strand->note_count++ < MOST_NOTES)
        return &strand->notes;
    buffer_printf(&strand->notes, "and more\n");
    return NULL;
}

static void note_state(const ClassNotes *notes)
{
    static const char *const actions[] = {
        [CLASS_LOADED] = "load class",
        [CLASS_LINKED] = "verify and prepare",
        [CLASS_INITIALIZING] = "start to initialise",
        [CLASS_ERRONEOUS] = "fail to initialise",
        [CLASS_INITIALIZED] = "finish initialising",
    };
    Buffer *note = begin_note();
    ClassState state = notes->cls->state;
    if (note)
        buffer_printf(note, "%s %s\n", actions[state], notes->name);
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
    Buffer *note = thread && top_frame_is_shown(thread) ? begin_note() : NULL;
    if (note) {
        buffer_printf(note, "resolve #%d to ", event->index);
        print_resolution(note, event->cls, event->index);
        buffer_printf(note, "\n");
    }
    if (options.record)
        record_resolution(notes, event->index);
}

static void collection_ended(const Event *event)
{
    LOCKED;
    AUTO_BUFFER dead = {0};
    identities_update(&dead);
    if (options.trace && is_following() && has_stepped)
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

bool follow_start(char **error)
{
    if (options.record) {
        const char *comma = strchr(options.record, ',');
        AUTO_FREE char *path = checked_format("%.*s", (int)strcspn(options.record, ","), options.record);
        if (!record_start(path, error))
            return false;
        if (comma || !options.trace)
            watch_methods(comma ? comma + 1 : "");
        events_listen(EVENT_OBJECT_ALLOCATED, object_allocated);
    }
    if (options.trace) {
        trace_start();
        if (*options.trace || !options.record || !strchr(options.record, ','))
            watch_methods(options.trace);
    }
    events_listen(EVENT_NATIVE_ENTERED, native_entered);
    events_listen(EVENT_NATIVE_LEFT, native_left);
    events_listen(EVENT_UNWINDING, unwinding);
    events_listen(EVENT_CLASS_LOADED, class_changed);
    events_listen(EVENT_CLASS_CHANGED, class_changed);
    events_listen(EVENT_CLASS_UNLOADED, class_unloaded);
    events_listen(EVENT_ENTRY_RESOLVED, entry_resolved);
    events_listen(EVENT_COLLECTION_ENDED, collection_ended);
    events_listen(EVENT_VM_EXITING, vm_exiting);
    return true;
}
