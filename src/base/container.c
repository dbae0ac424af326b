/* container.c: memory and processor limits from control groups.
 *
 * Each line of /proc/self/cgroup is "id:controllers:path". Version 1 has a hierarchy for each list of
 * controllers; version 2 has one for all, with an empty list. A limit binds every group below it, so
 * all the ancestors count. That also serves a container that sees its own group as the root. */
#include "container.h"

#define NO_LIMIT UINT64_MAX

typedef uint64_t LimitReader(const char *folder, bool version_2);

/* Number `index` of those in a file, or 0 if it is "max", negative or missing. */
static uint64_t read_number(const char *folder, const char *file, int index)
{
    AUTO_FREE char *path = checked_format("%s/%s", folder, file);
    AUTO_BUFFER text = {0};
    if (!os_read_file(path, &text))
        return 0;
    char *at = text.data;
    long long number = 0;
    for (int i = 0; i <= index; i++)
        number = strtoll(at, &at, 10);
    return number > 0 ? (uint64_t)number : 0;
}

static uint64_t read_memory_limit(const char *folder, bool version_2)
{
    uint64_t bytes = read_number(folder, version_2 ? "memory.max" : "memory.limit_in_bytes", 0);
    return bytes ? bytes : NO_LIMIT;
}

static uint64_t read_processor_limit(const char *folder, bool version_2)
{
    uint64_t quota = read_number(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (!quota)
        return NO_LIMIT;
    uint64_t period = read_number(folder, version_2 ? "cpu.max" : "cpu.cfs_period_us", version_2);
    return period ? (quota + period - 1) / period : NO_LIMIT;
}

/* The path of the group in the hierarchy of that controller, up to the end of its line; or NULL. */
static const char *group_path(const char *groups, const char *controller)
{
    size_t wanted = strlen(controller);
    for (const char *line = groups; line; line = strchr(line + 1, '\n')) {
        const char *name = strchr(line, ':');
        if (!name)
            break;
        do {
            size_t length = strcspn(++name, ",:\n");
            if (length == wanted && memcmp(name, controller, length) == 0) {
                const char *end = name + strcspn(name, ":\n");
                return *end == ':' ? end + 1 : NULL;
            }
            name += length;
        } while (*name == ',');
    }
    return NULL;
}

static uint64_t least_limit(const char *groups, const char *root, const char *controller, LimitReader *read)
{
    const char *path = group_path(groups, controller);
    bool version_2 = !path;
    if (version_2)
        path = group_path(groups, "");
    if (!path)
        return NO_LIMIT;

    AUTO_BUFFER folder = {0};
    buffer_printf(&folder, "%s/%s", root, version_2 ? "" : controller);
    char *end;
    size_t top = folder.size, length = strcspn(path, "\n");
    buffer_append(&folder, path, length > 1 ? length : 0);
    uint64_t least = read(folder.data, version_2);
    while ((end = strrchr(folder.data + top, '/'))) {
        *end = '\0';
        uint64_t limit = read(folder.data, version_2);
        least = MIN(least, limit);
    }
    return least;
}

uint64_t container_memory_limit(const char *groups, const char *root)
{
    return least_limit(groups, root, "memory", read_memory_limit);
}

uint64_t container_processor_limit(const char *groups, const char *root)
{
    return least_limit(groups, root, "cpu", read_processor_limit);
}
