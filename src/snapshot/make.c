/* make.c: makes a snapshot.
 *
 * A forked process does it, with an empty environment and none of the user's options, so that the run which
 * happens to come first leaves no trace in it. That process boots as usual, warms up, forgets its own state,
 * collects, and writes out its memory. */
#include "snapshot.h"

#include "cjvm/jdk.h"
#include "cjvm/jdk/run_state.h"
#include "cjvm/metaspace.h"
#include "cjvm/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* What the forked process tells its parent, in shared memory. */
typedef struct MakerReport {
    bool written;
    char problem[2048];
} MakerReport;

/* The kernel may cache each write as one unit, and then map all of it for a run that reads one byte. */
static bool write_part(int file, SnapshotHeader *header, const char *bytes, size_t size)
{
    bool written = lseek(file, (off_t)header->file_size, SEEK_SET) >= 0;
    for (size_t at = 0; written && at < size; at += PART_ALIGNMENT)
        written = os_write_all(file, bytes + at, MIN(size - at, PART_ALIGNMENT));
    header->file_size += align_up(size, PART_ALIGNMENT);
    return written;
}

static bool write_file(int file, SnapshotHeader *header)
{
    header->file_size = PART_ALIGNMENT;
    if (header->base) {
        Range parts[PART_COUNT];
        snapshot_parts(header, parts);
        for (size_t i = 0; i < PART_COUNT; i++)
            if (!write_part(file, header, parts[i].start, parts[i].size))
                return false;
    }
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
    command.options.max_heap = MAKER_HEAP;
    command.options.reduce_signals = true; /* No second thread, which a fork would lose. */
    /* A snapshot may lack some stand-ins, so that their worth can be measured. That is allowed only in a
     * file that the user has named, where no other run will find it. */
    if (users->snapshot_file)
        command.options.disabled_stand_ins = users->disabled_stand_ins;
    helpers_stay_dormant = true;
    properties_complete(&command, false);
    options = command.options;
    watch_boot();
    Thread *thread = heap_create(error) ? thread_attach(options.stack_size) : NULL;
    return thread && library_boot(thread, error) ? thread : NULL;
}

/* Fills in the header, or says why this JDK can have no snapshot. */
static const char *prepare(Thread *thread, SnapshotHeader *header)
{
    if (watch_objection())
        return watch_objection();
    if (strlen(watch_keys()) >= sizeof header->keys)
        return "it reads too many properties";
    if (!jdk_note_boot())
        return "it calls too many native methods";
    warm_up(thread);
    if (!jdk_forget(thread))
        return "its boot code is not as expected";
    /* With the Reference Handler dormant, a reference left pending would keep Bits.reserveMemory waiting. */
    for (heap_compact_for_image(thread); references_are_pending(); heap_compact_for_image(thread))
        if (!jdk_drain_references(thread))
            return "its references cannot be processed";
    watch_end();
    stand_ins_judge_all(header->verdicts);
    translate_all(thread);
    thread_release_object(thread);
    header->heap_size = heap_compact_for_image(thread);
    if (header->heap_size > HEAP_IMAGE_LIMIT)
        return "its objects take too much room";
    metaspace_freeze();
    header->metaspace_size = arena_region_extent();
    header->base = vm_base;
    snprintf(header->keys, sizeof header->keys, "%s", watch_keys());
    return NULL;
}

/* A JDK that boots but cannot have a snapshot gets a file that says so, or every run would try again. */
static void make_in_this_process(const Options *users, int file, MakerReport *outcome)
{
    static SnapshotHeader header;
    leave_the_users_world();
    char *error = NULL;
    Thread *thread = provenance_compute(users->java_home, &header.provenance) ? boot(users, &error) : NULL;
    if (!thread) {
        snprintf(outcome->problem, sizeof outcome->problem, "%s", error ? error : "the JDK does not boot");
        return;
    }
    const char *refusal = prepare(thread, &header);
    outcome->written = write_file(file, &header);
    if (!outcome->written)
        snprintf(outcome->problem, sizeof outcome->problem, "%s", strerror(errno));
    else if (refusal)
        snprintf(outcome->problem, sizeof outcome->problem, "this JDK can have none: %s", refusal);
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
