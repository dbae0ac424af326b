/* make.c: makes a snapshot.
 *
 * A forked process does it, with an empty environment and none of the user's options, so that the run which
 * happens to come first leaves no trace in it. That process boots as usual, warms up, forgets its own state,
 * collects, and writes out its memory. */
#include "snapshot.h"

#include "cjvm/jdk.h"
#include "cjvm/jdk/run_state.h"
#include "cjvm/metaspace/shelves.h"
#include "cjvm/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* What the forked process tells its parent, in shared memory. */
typedef struct MakerReport {
    SnapshotHeader header;
    bool written;
    bool is_refusal; /* The problem lies in the JDK. */
    char problem[2048];
} MakerReport;

/* The kernel may cache each write as one unit, and then map all of it for a run that reads one byte. */
static bool write_part(int file, SnapshotHeader *header, Range part)
{
    bool written = lseek(file, (off_t)header->file_size, SEEK_SET) >= 0;
    for (size_t at = 0; written && at < part.size; at += PART_ALIGNMENT)
        written = os_write_all(file, part.start + at, MIN(part.size - at, PART_ALIGNMENT));
    header->file_size += align_up(part.size, PART_ALIGNMENT);
    return written;
}

/* A file that is read again is cached in huge pages (see map_image). One that coincided with a huge page of
 * the address space would be mapped whole. */
static bool lies_askew(const Range parts[PART_COUNT], size_t offset)
{
    for (size_t i = 0; i < PART_COUNT; offset += align_up(parts[i++].size, PART_ALIGNMENT))
        if (((uintptr_t)parts[i].start - offset) % HUGE_PAGE == 0)
            return false;
    return true;
}

static bool write_image(int file, SnapshotHeader *header, SnapshotImage *image)
{
    Range parts[PART_COUNT];
    snapshot_parts(image, parts);
    while (!lies_askew(parts, header->file_size))
        header->file_size += PART_ALIGNMENT;
    image->offset = header->file_size;
    for (size_t i = 0; i < PART_COUNT; i++)
        if (!write_part(file, header, parts[i]))
            return false;
    image->size = header->file_size - image->offset;
    return true;
}

static bool write_header(int file, SnapshotHeader *header)
{
    if (ftruncate(file, (off_t)header->file_size) != 0)
        return false;
    timespec_get(&header->written, TIME_UTC);
    header->checksum = snapshot_checksum(file, header);
    if (lseek(file, 0, SEEK_SET) != 0 || !os_write_all(file, header, sizeof *header))
        return false;
    snapshot_set_time(file, header->written);
    return true;
}

static void leave_the_users_world(void)
{
    signal(SIGCHLD, SIG_DFL);
    clearenv();
    setenv("LC_ALL", "C.UTF-8", 1);
    if (chdir("/") != 0)
        _exit(EXIT_FAILURE);
}

static Thread *boot(const Options *users, char **error)
{
    static Command command;
    command_init(&command);
    command.options.java_home = users->java_home;
    command.options.jdk_version = users->jdk_version;
    command.options.jdk_release = users->jdk_release;
    command.options.makes_snapshot = true;
    command.options.max_heap = MAKER_HEAP;
    command.options.active_processor_count = 2;
    command.options.reduce_signals = true; /* No second thread, which a fork would lose. */
    /* A snapshot may lack some stand-ins, so that their worth can be measured. That is allowed only in a
     * file that the user has named, where no other run will find it. */
    if (users->snapshot_file)
        command.options.disabled_stand_ins = users->disabled_stand_ins;
    helpers_stay_dormant = true;
    properties_complete(&command, false);
    options = command.options;
    watch_boot();
    if (!heap_create(error))
        return NULL;
    /* A fork copies an entry for each page, and the warm-up forks hundreds of times. */
    os_advise_huge_pages(vm_base - METASPACE_SPAN, vm_base - METASPACE_SPAN + LARGEST_SNAPSHOT);
    /* Every run reads much of what booting puts in these arenas. In small chunks among the others, it would
     * bring twice as much into memory. */
    arena_make_room(&vm->jdk_classes, 512 * KB);
    arena_make_room(&vm->boot_members, 2 * MB);
    arena_make_room(&vm->arena, 2 * MB);
    Thread *thread = thread_attach(options.stack_size);
    return thread && library_boot(thread, error) ? thread : NULL;
}

/* Fills in what the images have in common, or says why this JDK can have no snapshot. */
static const char *note_boot(Thread *thread, SnapshotHeader *header)
{
    header->changes_layer = jdk_prepare_boot_layer(thread);
    if (watch_objection())
        return watch_objection();
    if (strlen(watch_keys()) >= sizeof header->keys)
        return "it reads too many properties";
    snprintf(header->keys, sizeof header->keys, "%s", watch_keys());
    return jdk_note_boot() ? NULL : "it calls too many native methods";
}

/* Turns this process's memory into an image, or says why this JDK can have none. */
static const char *prepare_image(Thread *thread, ImageKind kind, SnapshotHeader *header)
{
    warm_up(thread, kind);
    if (kind == IMAGE_LEAN)
        jdk_prepare_for_agents(thread);
    if (!jdk_forget(thread))
        return "its boot code is not as expected";
    /* With the Reference Handler dormant, a reference left pending would keep Bits.reserveMemory waiting. */
    for (heap_compact_for_image(thread); references_are_pending(); heap_compact_for_image(thread))
        if (!jdk_drain_references(thread))
            return "its references cannot be processed";
    watch_end();
    if (kind == IMAGE_FULL)
        stand_ins_judge_all(header->verdicts);
    translate_all(thread, kind);
    if (kind == IMAGE_FULL)
        shelves_put_away();
    else
        jdk_prepare_for_agents(thread);
    thread_release_object(thread);
    SnapshotImage *image = &header->images[kind];
    image->heap_size = heap_compact_for_image(thread);
    string_pool_freeze();
    metaspace_freeze();
    image->metaspace_size = arena_region_extent();
    return image->heap_size > HEAP_IMAGE_LIMIT ? "its objects take too much room" : NULL;
}

static void refuse(MakerReport *outcome, const char *reason)
{
    snprintf(outcome->problem, sizeof outcome->problem, "this JDK can have none: %s", reason);
    outcome->is_refusal = true;
}

static void add_image(Thread *thread, ImageKind kind, int file, MakerReport *outcome)
{
    const char *refusal = prepare_image(thread, kind, &outcome->header);
    if (refusal)
        refuse(outcome, refusal);
    else if (!write_image(file, &outcome->header, &outcome->header.images[kind]))
        snprintf(outcome->problem, sizeof outcome->problem, "%s", strerror(errno));
}

/* Both images start from one boot, so the first is made in a fork. */
static void add_images(Thread *thread, int file, MakerReport *outcome)
{
    pid_t helper = fork_helper();
    if (helper == 0) {
        add_image(thread, IMAGE_LEAN, file, outcome);
        _exit(EXIT_SUCCESS);
    }
    int status = -1;
    if (!fork_await(helper, &status) || status != 0)
        _exit(EXIT_FAILURE);
    if (!*outcome->problem)
        add_image(thread, IMAGE_FULL, file, outcome);
}

/* A JDK that boots but cannot have a snapshot gets a file that says so, or every run would try again. */
static void make_in_this_process(const Options *users, int file, MakerReport *outcome)
{
    SnapshotHeader *header = &outcome->header;
    leave_the_users_world();
    char *error = NULL;
    Thread *thread = provenance_compute(users->java_home, &header->provenance) ? boot(users, &error) : NULL;
    if (!thread) {
        snprintf(outcome->problem, sizeof outcome->problem, "%s", error ? error : "the JDK does not boot");
        return;
    }
    header->file_size = PART_ALIGNMENT;
    const char *refusal = note_boot(thread, header);
    if (refusal)
        refuse(outcome, refusal);
    else
        add_images(thread, file, outcome);
    if (outcome->is_refusal)
        header->file_size = PART_ALIGNMENT;
    else if (*outcome->problem)
        return;
    else
        header->base = vm_base;
    outcome->written = write_header(file, header);
    if (!outcome->written)
        snprintf(outcome->problem, sizeof outcome->problem, "%s", strerror(errno));
}

/* Names the file if it is whole. Returns what went wrong, or NULL. */
static const char *conclude(const DraftFile *draft, const char *name, const MakerReport *outcome)
{
    if (outcome->written && !draft_publish(draft, name))
        return strerror(errno);
    if (*outcome->problem)
        return outcome->problem;
    return outcome->written ? NULL : "its process ended early";
}

char *snapshot_make(const Options *users, int folder, const char *name)
{
    MakerReport *outcome = fork_shared_memory(sizeof *outcome);
    DraftFile draft;
    pid_t maker = draft_begin(&draft, folder, LARGEST_SNAPSHOT) ? fork_helper() : -1;
    if (maker == 0) {
        make_in_this_process(users, draft.file, outcome);
        _exit(EXIT_SUCCESS);
    }
    const char *problem = fork_await(maker, NULL) ? conclude(&draft, name, outcome) : strerror(errno);
    char *copy = problem ? checked_format("%s", problem) : NULL;
    draft_end(&draft);
    os_release(outcome, sizeof *outcome);
    return copy;
}
