/* provide.c: when a snapshot is made, and who waits for it. */
#include "snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* A snapshot that is to be made. */
typedef struct SnapshotOrder {
    const Options *given;
    const char *path;
    bool in_cache;
} SnapshotOrder;

static char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? checked_format("%.*s", (int)MAX(slash - path, 1), path) : checked_format(".");
}

static char *place_in_cache(const Options *given)
{
    Provenance provenance;
    return provenance_compute(given->java_home, &provenance) ? snapshot_path_in_cache(given, &provenance)
                                                             : NULL;
}

/* The folder is locked. Returns what went wrong, in malloc memory; or NULL. */
static char *fulfil(const SnapshotOrder *order, int folder)
{
    const char *slash = strrchr(order->path, '/');
    char *problem = snapshot_make(order->given, folder, slash ? slash + 1 : order->path);
    if (order->in_cache)
        cache_trim(folder, SNAPSHOT_SUFFIX, SNAPSHOT_CACHE_LIMIT);
    return problem;
}

/* The same, after waiting for the lock. Meanwhile another process may have made the snapshot, and then only
 * -Xshare:dump makes it again. */
static char *fulfil_in_turn(const SnapshotOrder *order)
{
    AUTO_FREE char *path = folder_of(order->path);
    int folder = cache_open_folder(path);
    if (folder < 0)
        return checked_format("%s", strerror(errno));
    cache_lock(folder, true);
    bool is_made = order->given->share != SHARE_DUMP && order->in_cache &&
                   snapshot_look(order->given) != SNAPSHOT_MISSING;
    char *problem = is_made ? NULL : fulfil(order, folder);
    close(folder);
    return problem;
}

/* Jobs that each have a cache of their own would start a maker each. The lock on libjvm.so allows one. */
static void fulfil_as_chore(int folder, void *context)
{
    const SnapshotOrder *order = context;
    if (cache_lock(open(vm_library_path(), O_RDONLY), false) &&
        snapshot_look(order->given) == SNAPSHOT_MISSING)
        free(fulfil(order, folder));
}

bool snapshot_dump(Command *command, const char *path)
{
    AUTO_FREE char *cached = path ? NULL : place_in_cache(&command->options);
    if (!path && !(path = cached))
        return command_fail(command,
                            "Error: a snapshot needs a JDK, and HOME, XDG_CACHE_HOME or -XX:SnapshotFile");
    AUTO_FREE char *problem = fulfil_in_turn(&(SnapshotOrder){&command->options, path, cached});
    return !problem || command_fail(command, "Error: could not make the snapshot %s: %s", path, problem);
}

void snapshot_provide(Command *command)
{
    const Options *given = &command->options;
    AUTO_FREE char *path =
        snapshot_look(given) == SNAPSHOT_MISSING && !given->snapshot_file ? place_in_cache(given) : NULL;
    if (!path)
        return;
    SnapshotOrder order = {given, path, true};
    AUTO_FREE char *folder = folder_of(path);
    if (given->share == SHARE_ON || given->seeded)
        free(fulfil_in_turn(&order));
    else if (os_file_size_limit() >= LARGEST_SNAPSHOT)
        chore_start(&(Chore){.folder = folder, .work = fulfil_as_chore, .context = &order});
}
