/* record.c: -Xrecord: the steps, the keyframes and the file.
 *
 * The file is the viewer and then the recording, which grows as the program runs. It is a working page at
 * every moment, so even a process that is killed leaves one. A segment is a keyframe and the steps that
 * follow it. Past the limit, segments wait in memory and the oldest are dropped, which keeps the end. */
#include "recording.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum { FIRST_STEPS = 1000000, LAST_STEPS = 100000, SAMPLES_PER_DOUBLING = 300 };

#define FIRST_BYTES (48 * MB)
#define LAST_BYTES (8 * MB)
#define SMALLEST_SEGMENT (32 * KB)
#define MOST_OUTPUT (64 * KB)

typedef struct Segment {
    Buffer text;
    uint64_t first_step;
} Segment;

Recording recording;

static const char *path;
static int file, file_error;
static size_t file_size, output_size;
static Segment segment;
static size_t segment_written, keyframe_size;
static bool is_past_limit;
static Buffer waiting; /* Segments. */
static size_t waiting_size;
static uint32_t last_strand;
static size_t last_used[5], last_capacities[5];

/* ---- Text ---- */

void json_units(Buffer *out, const uint16_t *units, size_t count)
{
    buffer_append(out, "\"", 1);
    for (size_t i = 0; i < count; i++) {
        char ascii = (char)units[i];
        if (units[i] < ' ' || units[i] > '~' || strchr("\"\\<", ascii))
            buffer_printf(out, "\\u%04x", units[i]);
        else
            buffer_append(out, &ascii, 1);
    }
    buffer_append(out, "\"", 1);
}

void json_text(Buffer *out, const char *text, size_t size)
{
    AUTO_FREE uint16_t *units = checked_calloc(size + 1, sizeof *units);
    json_units(out, units, size ? utf8_decode(text, size, units) : 0);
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
    Identity *identity = cell.type == 'L' && cell.value.j ? identity_by_number((uint32_t)cell.value.j) : NULL;
    if (identity)
        record_object(identity);
}

/* ---- The file ---- */

static void write_out(const char *bytes, size_t size)
{
    if (size && !file_error && !os_write_all(file, bytes, size))
        file_error = errno;
    file_size += size;
}

/* Facts go first, because steps refer to them. */
static void flush(void)
{
    write_out(recording.facts.data, recording.facts.size);
    recording.facts.size = 0;
    if (!is_past_limit && segment_written < segment.text.size) {
        write_out(segment.text.data + segment_written, segment.text.size - segment_written);
        segment_written = segment.text.size;
    }
}

static void keep_waiting(void)
{
    buffer_append(&waiting, &segment, sizeof segment);
    waiting_size += segment.text.size;
    Segment *oldest = ITEMS(Segment, waiting);
    while (waiting.size > sizeof segment &&
           (recording.step - oldest[1].first_step >= LAST_STEPS || waiting_size > LAST_BYTES)) {
        waiting_size -= oldest->text.size;
        buffer_free(&oldest->text);
        memmove(oldest, oldest + 1, waiting.size -= sizeof segment);
    }
}

static void end_segment(void)
{
    flush();
    if (is_past_limit)
        keep_waiting();
    else
        buffer_free(&segment.text);
    is_past_limit = is_past_limit || recording.step >= FIRST_STEPS || file_size >= FIRST_BYTES;
    segment = (Segment){.first_step = recording.step};
    segment_written = 0;
}

static void end_line(void)
{
    buffer_append(&segment.text, recording.line.data, recording.line.size);
    buffer_append(&segment.text, "\n", 1);
    recording.line.size = 0;
}

/* ---- Threads and frames ---- */

static void record_thread(const Strand *strand, bool with_name)
{
    if (strand->number != last_strand || with_name)
        buffer_printf(&recording.line, "\tt:%u", last_strand = strand->number);
    if (with_name) {
        buffer_printf(&recording.line, ":%zu:", strand->stack_size);
        json_text(&recording.line, strand->name, strlen(strand->name));
    }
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
    static const char letters[] = {[STOP_NATIVE] = 'N', [STOP_UNWINDING] = 'U', [STOP_OUTSIDE] = 'O'};
    if (strand->stop != STOP_BYTECODE)
        buffer_printf(&recording.line, "\tk:%c:%u", letters[strand->stop], strand->exception);
    Identity *exception = strand->exception ? identity_by_number(strand->exception) : NULL;
    if (exception)
        record_object(exception);
}

/* Only so many threads are looked at, or a step would cost as much as there are virtual threads. */
static void record_natives(bool all)
{
    int left = 64;
    for (Strand *strand = strands_first(); strand && (all || left--); strand = strand->next) {
        if (strand->native != (all ? NULL : strand->recorded_native))
            buffer_printf(&recording.line, "\tw:%u:%u", strand->number,
                          strand->native ? recorded_method(strand->native) : 0);
        strand->recorded_native = strand->native;
    }
}

/* ---- The heap's sizes ---- */

static bool record_sizes(char letter, const size_t sizes[5], size_t last[5], bool always)
{
    if (!always && memcmp(sizes, last, 5 * sizeof *sizes) == 0)
        return false;
    memcpy(last, sizes, 5 * sizeof *sizes);
    buffer_printf(&recording.line, "\t%c:%zu:%zu:%zu:%zu:%zu", letter, sizes[0], sizes[1], sizes[2], sizes[3],
                  sizes[4]);
    return true;
}

static void record_heap(bool always)
{
    static uint64_t next_sample;
    static bool is_sampled;
    HeapLayout heap = heap_layout();
    size_t used[] = {heap.eden.top - heap.eden.start, heap.from.top - heap.from.start,
                     heap.old.top - heap.old.start, arena_region_used(), direct_memory_used()};
    is_sampled &= !record_sizes('h', used, last_used, always);
    size_t capacities[] = {heap.eden.end - heap.eden.start, heap.from.end - heap.from.start,
                           heap.old.end - heap.old.start, heap.from.start > heap.to.start,
                           used[4] ? direct_memory_limit() : 0};
    record_sizes('H', capacities, last_capacities, always);
    if (is_sampled || recording.step < next_sample)
        return;
    buffer_printf(&recording.facts, "{\"kind\":\"sample\",\"step\":%" PRIu64 ",\"used\":[%zu,%zu,%zu]}\n",
                  recording.step, used[0], used[1], used[2]);
    next_sample = recording.step + 1 + recording.step / SAMPLES_PER_DOUBLING;
    is_sampled = true;
}

/* ---- Steps ---- */

static void record_keyframe(void)
{
    recording.epoch++;
    buffer_printf(&recording.line, "#%" PRIu64, recording.step);
    uint32_t present = last_strand;
    for (const Strand *strand = strands_first(); strand; strand = strand->next) {
        if (!strand->frames.size)
            continue;
        record_thread(strand, true);
        record_frames(strand, 0);
        record_stop(strand);
    }
    buffer_printf(&recording.line, "\tt:%u", last_strand = present);
    record_natives(true);
    record_statics(true);
    record_objects();
    record_other_objects();
    record_heap(true);
    keyframe_size = recording.line.size;
    end_line();
}

/* Keyframes take at most a third of the file, however deep the stacks are. */
static void end_step(void)
{
    record_natives(false);
    record_statics(false);
    record_objects();
    record_heap(false);
    end_line();
    recording.step++;
    if (segment.text.size < MAX(SMALLEST_SEGMENT, 3 * keyframe_size))
        return;
    end_segment();
    record_keyframe();
}

static void record_notes(const Strand *strand)
{
    const char *end = strand->notes.data + strand->notes.size;
    for (const char *line = strand->notes.data, *next; line != end; line = next + 1) {
        next = strchr(line, '\n');
        buffer_printf(&recording.line, "\tn:");
        json_text(&recording.line, line, (size_t)(next - line));
    }
}

void record_step(const Step *step)
{
    const Strand *strand = step->strand;
    Buffer *line = &recording.line;
    record_thread(strand, step->kept + step->popped_count == 0);
    if (step->popped_count)
        buffer_printf(line, "\t-:%zu", step->popped_count);
    if (step->anchor) {
        const Activation *anchor = strand_frame(strand, step->anchor - 1);
        if (step->anchor != step->kept)
            buffer_printf(line, "\tf:%zu", step->anchor - 1);
        record_slots(anchor, false);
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
    record_fates(collection, dead, &fact);
    buffer_printf(&recording.facts, "%s}\n", fact.data);
    buffer_printf(&recording.line, "\tk:C:%u", count++);
    end_step();
}

/* ---- The program's output ---- */

static void record_output(const Slot *arguments)
{
    const Object *stream = ref_decode(arguments[0]), *bytes = ref_decode(arguments[1]);
    const Object *descriptor = field_load_ref(stream, FIELD("java/io/FileOutputStream", "fd"));
    int number = descriptor ? FIELD_AT(int32_t, descriptor, FIELD("java/io/FileDescriptor", "fd")) : -1;
    size_t offset = arguments[2], size = arguments[3];
    if ((number != STDOUT_FILENO && number != STDERR_FILENO) || !bytes || output_size >= MOST_OUTPUT ||
        offset + size > (size_t)array_length(bytes))
        return;
    output_size += size;
    buffer_printf(&recording.facts, "{\"kind\":\"output\",\"step\":%" PRIu64 ",\"text\":", recording.step);
    json_text(&recording.facts, ELEMENTS(char, bytes) + offset, size);
    buffer_printf(&recording.facts, "}\n");
    if (output_size >= MOST_OUTPUT)
        buffer_printf(&recording.facts,
                      "{\"kind\":\"output\",\"step\":%" PRIu64 ",\"text\":\"\\n(The rest was not kept.)\"}\n",
                      recording.step);
}

/* Native code may block for good, or crash. */
void record_native_call(const Method *method, const Slot *arguments)
{
    if (method->name == SYMBOL("writeBytes") && method->owner->name == SYMBOL("java/io/FileOutputStream"))
        record_output(arguments);
    flush();
}

/* ---- The beginning and the end ---- */

bool record_start(const char *given, char **error)
{
    if (!text_ends_with(given, ".html") && !text_ends_with(given, ".htm")) {
        *error = checked_format("-Xrecord needs a file that ends in .html, as in -Xrecord:run.html");
        return false;
    }
    path = checked_format("%s", given);
    file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0) {
        *error = checked_format("Cannot write the recording %s: %s", path, strerror(errno));
        return false;
    }
    write_out(viewer_page, strlen(viewer_page));
    const char *command = options_property(&options, "sun.java.command");
    buffer_printf(&recording.facts, "{\"kind\":\"run\",\"program\":");
    json_text(&recording.facts, command, command ? strcspn(command, " ") : 0);
    buffer_printf(&recording.facts, "}\n");
    recording.epoch = 1;
    buffer_printf(&segment.text, "#0\n");
    flush();
    return true;
}

void record_end(void)
{
    buffer_printf(&recording.facts, "{\"kind\":\"end\",\"step\":%" PRIu64 "}\n", recording.step);
    end_segment();
    for (size_t i = 0; i < ITEM_COUNT(Segment, waiting); i++)
        write_out(ITEMS(Segment, waiting)[i].text.data, ITEMS(Segment, waiting)[i].text.size);
    write_out("</script>\n", strlen("</script>\n"));
    if (close(file) != 0 && !file_error)
        file_error = errno;
    if (file_error) {
        AUTO_BUFFER out = {0};
        buffer_printf(&out, "cjvm: the recording %s is incomplete: %s\n", path, strerror(file_error));
        say(&out);
    }
}
