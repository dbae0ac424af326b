/* record.c: -Xrecord: the steps and the keyframes. */
#include "recording.h"

#include <inttypes.h>
#include <unistd.h>

enum { SAMPLES_PER_DOUBLING = 300, MOST_NATIVE_THREADS = 64 };

#define SMALLEST_SEGMENT (32 * KB)
#define MOST_OUTPUT (64 * KB)

Recording recording;

static size_t keyframe_size;
static uint32_t last_strand;
static const char *switch_reason; /* Why that strand has lost its turn, or NULL. */
static bool is_at_standstill;

/* ---- Values ---- */

/* Sees to it that the object of that number is recorded, if there is one. */
static void record_number(uint32_t number)
{
    Identity *identity = number ? identity_by_number(number) : NULL;
    if (identity)
        record_object(identity);
}

void record_plain_value(Cell cell)
{
    buffer_append(&recording.line, &cell.type, cell.type != SLOT_UNSET);
    if (cell.type != SLOT_UNSET && cell.type != SLOT_SECOND_HALF)
        print_number(&recording.line, cell);
}

void record_value(Cell cell)
{
    record_plain_value(cell);
    if (cell.type == 'L')
        record_number((uint32_t)cell.value.j);
}

/* ---- Threads and frames ---- */

static void record_thread(const Strand *strand, bool with_name)
{
    if (switch_reason && strand->number != last_strand)
        buffer_printf(&recording.line, "\ty:%u:\"%s\"", last_strand, switch_reason);
    switch_reason = NULL;
    if (strand->number != last_strand || with_name)
        buffer_printf(&recording.line, "\tt:%u", last_strand = strand->number);
    if (with_name) {
        buffer_printf(&recording.line, ":%zu:%" PRId64 ":", strand->stack_size, strand->id);
        json_string(&recording.line, strand->name);
    }
}

void record_new_name(const Strand *strand)
{
    buffer_printf(&recording.line, "\tm:%u:", strand->number);
    json_string(&recording.line, strand->name);
}

static void record_lock_item(const Strand *strand)
{
    const Locks *locks = &strand->locks;
    record_number(locks->awaited);
    for (size_t i = 0; i < ITEM_COUNT(uint32_t, locks->held); i++)
        record_number(ITEMS(uint32_t, locks->held)[i]);
    buffer_printf(&recording.line, "\tl:%u:%.1s:%u:", strand->number, (char[]){(char)locks->waiting},
                  locks->awaited);
    for (size_t i = 0; i < ITEM_COUNT(uint32_t, locks->held); i++)
        buffer_printf(&recording.line, i ? ",%u" : "%u", ITEMS(uint32_t, locks->held)[i]);
}

static void record_item(char letter, int number)
{
    buffer_append(&recording.line, (char[]){'\t', letter, ':'}, 3);
    print_integer(&recording.line, number);
}

static void record_slots(const Activation *frame, bool all)
{
    record_item('p', frame->bci);
    record_item('d', frame->count);
    for (int slot = 0; slot < frame->count; slot++) {
        if (all ? frame->cells[slot].type != SLOT_UNSET : frame->cells[slot].changed) {
            record_item('s', slot);
            buffer_append(&recording.line, ":", 1);
            record_value(frame->cells[slot]);
        }
    }
}

static void record_frames(const Strand *strand, size_t first)
{
    for (size_t i = first; i < strand_depth(strand); i++) {
        const Activation *frame = strand_frame(strand, i);
        buffer_printf(&recording.line, "\t+:%u:%d:%u", recorded_method(frame->notes), frame->is_shown,
                      frame->bytes);
        if (frame->is_shown)
            record_slots(frame, true);
        if (frame->is_unwinding)
            buffer_printf(&recording.line, "\tu:1");
    }
}

static void record_stop(const Strand *strand)
{
    static const char letters[] = {
        [STOP_NATIVE] = 'N', [STOP_UNWINDING] = 'U', [STOP_OUTSIDE] = 'O', [STOP_ENTERING] = 'S'};
    if (strand->stop != STOP_BYTECODE)
        buffer_printf(&recording.line, "\tk:%c:%u", letters[strand->stop], strand->exception);
    record_number(strand->exception);
}

/* Only so many threads are looked at, or a step would cost as much as there are virtual threads. */
static void record_natives(bool all)
{
    int left = MOST_NATIVE_THREADS;
    for (Strand *strand = strands_first(); strand && (all || left--); strand = strand->next) {
        if (strand->native != (all ? NULL : strand->recorded_native))
            buffer_printf(&recording.line, "\tw:%u:%u", strand->number,
                          strand->native ? recorded_method(strand->native) : 0);
        strand->recorded_native = strand->native;
    }
}

/* ---- The heap's sizes ---- */

/* The parts of an h or an H item. */
typedef struct Sizes {
    size_t eden, survivor, old, other, direct;
} Sizes;

/* Returns whether it has recorded them. */
static bool record_sizes(char letter, Sizes sizes, Sizes *last, bool always)
{
    if (!always && memcmp(&sizes, last, sizeof sizes) == 0)
        return false;
    *last = sizes;
    buffer_printf(&recording.line, "\t%c:%zu:%zu:%zu:%zu:%zu", letter, sizes.eden, sizes.survivor, sizes.old,
                  sizes.other, sizes.direct);
    return true;
}

/* For the page's chart, ever more rarely as the run goes on. */
static void record_sample(Sizes used, bool is_new)
{
    static uint64_t next_step;
    static bool is_due;
    is_due |= is_new;
    if (!is_due || recording.step < next_step)
        return;
    buffer_printf(&recording.facts, "{\"kind\":\"sample\",\"step\":%" PRIu64 ",\"used\":[%zu,%zu,%zu]}\n",
                  recording.step, used.eden, used.survivor, used.old);
    next_step = recording.step + 1 + recording.step / SAMPLES_PER_DOUBLING;
    is_due = false;
}

static void record_heap(bool always)
{
    static Sizes last_used, last_capacities;
    HeapLayout heap = heap_layout();
    Sizes used = {heap.eden.top - heap.eden.start, heap.from.top - heap.from.start,
                  heap.old.top - heap.old.start, arena_region_used(), direct_memory_used()};
    Sizes capacities = {heap.eden.end - heap.eden.start, heap.from.end - heap.from.start,
                        heap.old.end - heap.old.start, heap.from.start > heap.to.start,
                        used.direct ? direct_memory_limit() : 0};
    record_sample(used, record_sizes('h', used, &last_used, always));
    record_sizes('H', capacities, &last_capacities, always);
}

/* ---- Steps ---- */

static void record_keyframe(void)
{
    recording.epoch++;
    recording.objects.size = 0;
    record_doubt(false);
    buffer_printf(&recording.line, "#%" PRIu64, recording.step);
    uint32_t present = last_strand;
    for (const Strand *strand = strands_first(); strand; strand = strand->next) {
        if (!strand->frames.size)
            continue;
        record_thread(strand, true);
        record_frames(strand, 0);
        record_stop(strand);
        record_lock_item(strand);
    }
    buffer_printf(&recording.line, "\tt:%u", last_strand = present);
    record_natives(true);
    record_statics(true);
    record_objects();
    record_other_objects();
    record_heap(true);
    keyframe_size = recording.line.size;
    record_file_end_line();
}

/* Keyframes take at most a third of the file, however deep the stacks are. */
static void end_step(void)
{
    record_natives(false);
    record_statics(false);
    record_objects();
    record_heap(false);
    size_t segment_size = record_file_end_line();
    recording.step++;
    if (segment_size < MAX(SMALLEST_SEGMENT, 3 * keyframe_size))
        return;
    record_file_end_segment();
    record_keyframe();
}

static void record_notes(const Strand *strand)
{
    const char *note;
    for (size_t cursor = 0; (note = strand_next_note(strand, &cursor));) {
        buffer_printf(&recording.line, "\tn:");
        json_string(&recording.line, note);
    }
}

static bool has_called(const ObservedStep *step)
{
    const Method *method = step->ran ? step->ran->notes->method : NULL;
    Opcode opcode = method ? method->bytecode[step->ran_bci] : BC_nop;
    return opcode >= BC_invokevirtual && opcode <= BC_invokedynamic;
}

void record_step(const ObservedStep *step)
{
    const Strand *strand = step->strand;
    Buffer *line = &recording.line;
    record_thread(strand, step->kept + step->popped_count == 0);
    if (step->has_new_locks)
        record_lock_item(strand);
    if (step->popped_count || strand->stop != STOP_BYTECODE || has_called(step))
        record_doubt(true);
    if (step->popped_count)
        buffer_printf(line, "\t-:%zu", step->popped_count);
    if (step->anchor) {
        const Activation *anchor = strand_frame(strand, step->anchor - 1);
        if (step->anchor != step->kept)
            buffer_printf(line, "\tf:%zu", step->anchor - 1);
        record_slots(anchor, false);
        if (anchor->has_dropped)
            record_doubt(false);
        if (anchor->is_unwinding || step->handler >= 0)
            buffer_printf(line, "\tu:%d", anchor->is_unwinding);
    }
    record_frames(strand, step->kept);
    record_stop(strand);
    if (step->handler >= 0)
        buffer_printf(line, "\tc:%d", step->handler);
    record_notes(strand);
    end_step();
}

/* The thread may never go on, so the file is brought up to date. */
void record_locks(const Strand *strand)
{
    record_lock_item(strand);
    if (!strand->locks.waiting)
        return;
    record_thread(strand, false);
    buffer_printf(&recording.line, "\te:W:0");
    end_step();
    record_file_flush();
}

void record_collection(const Collection *collection, Buffer dead)
{
    static uint32_t count, next_threshold = UINT32_MAX;
    uint32_t threshold = MIN(next_threshold, options.max_tenuring_threshold);
    if (collection->kind == COLLECTION_MINOR)
        next_threshold = collection->tenuring_threshold;
    if (recording.step == 0)
        return;
    AUTO_BUFFER fact = {0};
    const Usage *before = collection->before, *after = collection->after;
    buffer_printf(&fact,
                  "{\"kind\":\"collection\",\"step\":%" PRIu64
                  ",\"full\":%s,\"cause\":\"%s\",\"threshold\":%u,"
                  "\"before\":[%zu,%zu,%zu],\"after\":[%zu,%zu,%zu],",
                  recording.step, collection->kind == COLLECTION_FULL ? "true" : "false", collection->cause,
                  threshold, before[AREA_EDEN].used, before[AREA_SURVIVOR].used, before[AREA_OLD].used,
                  after[AREA_EDEN].used, after[AREA_SURVIVOR].used, after[AREA_OLD].used);
    HeapLayout heap = heap_layout();
    buffer_printf(&fact, "\"failed\":%s,\"survivorRoom\":%zu,\"capacity\":[%zu,%zu,%zu,%d,0],",
                  collection->promotion_failed ? "true" : "false", before[AREA_SURVIVOR].committed,
                  after[AREA_EDEN].committed, after[AREA_SURVIVOR].committed, after[AREA_OLD].committed,
                  heap.from.start > heap.to.start);
    record_fates(collection, dead, &fact);
    buffer_printf(&recording.facts, "%s}\n", fact.data);
    buffer_printf(&recording.line, "\te:C:%u", count++);
    end_step();
}

/* ---- Threads that take turns ---- */

void record_switch(const Strand *strand, const char *reason)
{
    if (strand->number == last_strand)
        switch_reason = reason;
}

static void json_race_side(Buffer *fact, const char *key, const RaceSide *side)
{
    buffer_printf(fact, ",\"%s\":{\"id\":%" PRId64 ",\"writes\":%s,\"method\":%u,\"bci\":%d,\"name\":", key,
                  side->thread_id, side->writes ? "true" : "false",
                  side->method ? recorded_method(method_notes(side->method)) : 0, side->bci);
    json_string(fact, side->thread_name);
    buffer_printf(fact, "}");
}

void record_race(const Event *event)
{
    const Race *race = event->race;
    const Identity *identity = identity_if_any(ref_encode(event->object));
    AUTO_BUFFER fact = {0};
    buffer_printf(&fact, "{\"kind\":\"race\",\"step\":%" PRIu64 ",\"object\":%u,\"index\":%d,\"variable\":",
                  recording.step, identity ? identity->number : 0, race->field ? -1 : race->index);
    json_string(&fact, event->text);
    json_race_side(&fact, "earlier", &race->earlier);
    json_race_side(&fact, "later", &race->later);
    buffer_printf(&recording.facts, "%s}\n", fact.data);
}

void record_uncaught(const Event *event)
{
    const Object *name = jdk_thread_name(event->thread->current);
    AUTO_FREE char *text = name ? string_to_utf8(name) : NULL;
    buffer_printf(&recording.facts, "{\"kind\":\"uncaught\",\"thread\":");
    json_string(&recording.facts, text);
    buffer_printf(&recording.facts, ",\"exception\":");
    json_string(&recording.facts, class_notes(class_of(event->object))->name);
    buffer_printf(&recording.facts, "}\n");
}

void record_standstill(void)
{
    is_at_standstill = true;
}

/* ---- The program's output ---- */

/* Given the arguments of FileOutputStream.writeBytes. */
static void record_output(const Slot *arguments)
{
    static size_t output_size;
    const Object *stream = ref_decode(arguments[0]), *bytes = ref_decode(arguments[1]);
    const Object *descriptor = field_load_ref(stream, FIELD("java/io/FileOutputStream", "fd"));
    int number = descriptor ? FIELD_AT(int32_t, descriptor, FIELD("java/io/FileDescriptor", "fd")) : -1;
    size_t offset = arguments[2], size = arguments[3];
    if ((number != STDOUT_FILENO && number != STDERR_FILENO) || !bytes || output_size >= MOST_OUTPUT ||
        offset + size > (size_t)array_length(bytes))
        return;
    size = MIN(size, MOST_OUTPUT - output_size);
    output_size += size;
    buffer_printf(&recording.facts, "{\"kind\":\"output\",\"step\":%" PRIu64 ",\"text\":", recording.step);
    json_text(&recording.facts, ELEMENTS(char, bytes) + offset, size);
    buffer_printf(&recording.facts, "}\n");
    if (output_size >= MOST_OUTPUT)
        buffer_printf(&recording.facts,
                      "{\"kind\":\"output\",\"step\":%" PRIu64 ",\"text\":\"\\n(The rest was not kept.)\"}\n",
                      recording.step);
}

/* Native code may block for good, or crash, so the file is brought up to date first. */
void record_native_call(const Method *method, const Slot *arguments)
{
    if (method->name == SYMBOL("writeBytes") && method->owner->name == SYMBOL("java/io/FileOutputStream"))
        record_output(arguments);
    record_file_flush();
}

/* ---- The beginning and the end ---- */

char *record_start(const char *path)
{
    char *error = record_file_open(path);
    if (error)
        return error;
    const char *command = options_property(&options, "sun.java.command");
    buffer_printf(&recording.facts, "{\"kind\":\"run\",\"program\":");
    json_text(&recording.facts, command, command ? strcspn(command, " ") : 0);
    buffer_printf(&recording.facts, ",\"seed\":");
    json_string(&recording.facts, options.seed ? options.seed : options.seeded ? "1" : NULL);
    buffer_printf(&recording.facts, "}\n");
    recording.epoch = 1;
    buffer_printf(&recording.line, "#0");
    record_file_end_line();
    record_file_flush();
    return NULL;
}

/* What has made a thread end the process: the oldest of its frames that tells. */
static const char *cause_of_end(const Thread *thread)
{
    const char *cause = "vm";
    for (StackWalk walk = stack_walk_current(thread); walk.method; stack_walk_next(&walk)) {
        const Symbol *owner = walk.method->owner->name, *name = walk.method->name;
        if (text_starts_with(owner->text, "java/lang/Terminator"))
            cause = "signal";
        else if (owner == SYMBOL("java/lang/Runtime") && (name == SYMBOL("exit") || name == SYMBOL("halt")))
            cause = name == SYMBOL("exit") ? "Runtime.exit" : "Runtime.halt";
        else if (owner == SYMBOL("java/lang/System") && name == SYMBOL("exit"))
            cause = "System.exit";
    }
    return cause;
}

void record_end(const Thread *thread, int status)
{
    buffer_printf(&recording.facts, "{\"kind\":\"end\",\"cause\":\"%s\",\"status\":%d}\n",
                  status < 0         ? "finished"
                  : is_at_standstill ? "deadlock"
                                     : cause_of_end(thread),
                  status);
    const Strand *strand = strand_if_any(thread);
    if (strand)
        record_thread(strand, false);
    if (recording.step) {
        buffer_printf(&recording.line, "\te:E:0");
        end_step();
    }
    record_file_close();
}
