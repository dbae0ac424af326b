/* record_file.c: the file that -Xrecord writes.
 *
 * It is the viewer and then the recording, which grows as the program runs. It is a working page at every
 * moment, so even a process that is killed leaves one. A segment is a keyframe and the steps that follow it.
 * Past the limit, segments wait in memory and the oldest are dropped, which keeps the end. */
#include "recording.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { FIRST_STEPS = 1000000, LAST_STEPS = 100000 };

#define FIRST_BYTES (48 * MB)
#define LAST_BYTES (8 * MB)

typedef struct Segment {
    Buffer text;
    uint64_t first_step;
} Segment;

static const char *path;
static int file, file_error;
static size_t file_size;
static Segment segment; /* The newest one. `segment_written` of its bytes are in the file. */
static size_t segment_written;
static bool is_past_limit;
static Buffer waiting; /* Segments. */
static size_t waiting_size;

static void write_out(const char *bytes, size_t size)
{
    if (size && !file_error && !os_write_all(file, bytes, size))
        file_error = errno;
    file_size += size;
}

/* Facts go first, because steps refer to them. */
void record_file_flush(void)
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

void record_file_end_segment(void)
{
    record_file_flush();
    if (is_past_limit)
        keep_waiting();
    else
        buffer_free(&segment.text);
    is_past_limit = is_past_limit || recording.step >= FIRST_STEPS || file_size >= FIRST_BYTES;
    segment = (Segment){.first_step = recording.step};
    segment_written = 0;
}

size_t record_file_end_line(void)
{
    buffer_append(&segment.text, recording.line.data, recording.line.size);
    buffer_append(&segment.text, "\n", 1);
    recording.line.size = 0;
    return segment.text.size;
}

char *record_file_open(const char *given)
{
    if (!text_ends_with(given, ".html") && !text_ends_with(given, ".htm"))
        return checked_format("-Xrecord needs a file that ends in .html, as in -Xrecord:run.html");
    path = checked_format("%s", given);
    file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0)
        return checked_format("Cannot write the recording %s: %s", path, strerror(errno));
    write_out(viewer_page, strlen(viewer_page));
    return NULL;
}

void record_file_close(void)
{
    record_file_end_segment();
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
