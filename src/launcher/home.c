/* home.c: --make-home, which makes a folder that tools take for a JDK.
 *
 *     bin/java                a copy of cjvm
 *     bin/javac ...           copies of the JDK's launchers, which load the libjvm.so of their own home
 *     lib/server/libjvm.so    a copy of cjvm's, with a snapshot beside it
 *     all the rest            links into the JDK
 *
 * Executables are copied because they find their home from their real path. */
#include "steps.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_file(const char *from, const char *to)
{
    AUTO_BUFFER contents = {0};
    int file = os_read_file(from, &contents) ? open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0755) : -1;
    if (file < 0)
        return false;
    bool written = os_write_all(file, contents.data, contents.size);
    return close(file) == 0 && written;
}

/* The entries that the new home gets from cjvm, or does without: HotSpot's folders among them. */
static bool is_replaced(const char *from, const char *part, const char *name)
{
    AUTO_FREE char *vm_library = checked_format("%s/libjvm.so", from);
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || access(vm_library, F_OK) == 0)
        return true;
    if (!*part)
        return strcmp(name, "bin") == 0 || strcmp(name, "lib") == 0;
    return strcmp(part, "/bin") == 0 && strcmp(name, "java") == 0;
}

/* Fills the folder `part` of the new home from the JDK's. */
static bool mirror(const char *jdk, const char *home, const char *part)
{
    AUTO_FREE char *source = checked_format("%s%s", jdk, part);
    AUTO_FREE char *folder = checked_format("%s%s", home, part);
    if (mkdir(folder, 0755) != 0)
        return false;
    DIR *entries = opendir(source);
    if (!entries)
        return errno == ENOENT; /* jlink can leave bin out. */
    bool done = true;
    for (const struct dirent *entry; done && (entry = readdir(entries));) {
        AUTO_FREE char *from = checked_format("%s/%s", source, entry->d_name);
        AUTO_FREE char *to = checked_format("%s/%s", folder, entry->d_name);
        if (!is_replaced(from, part, entry->d_name))
            done = strcmp(part, "/bin") == 0 ? copy_file(from, to) : symlink(from, to) == 0;
    }
    closedir(entries);
    return done;
}

static bool fill(const char *jdk, const char *home)
{
    AUTO_FREE char *java = checked_format("%s/bin/java", home);
    AUTO_FREE char *server = checked_format("%s/lib/server", home);
    AUTO_FREE char *library = checked_format("%s/libjvm.so", server);
    return mirror(jdk, home, "") && mirror(jdk, home, "/bin") && mirror(jdk, home, "/lib") &&
           mkdir(server, 0755) == 0 && copy_file(vm_library_path(), library) &&
           copy_file("/proc/self/exe", java);
}

static bool add_snapshot(Command *command, const char *home)
{
    AUTO_FREE char *library = checked_format("%s/lib/server/libjvm.so", home);
    AUTO_FREE char *path = snapshot_path_beside(library);
    return snapshot_dump(command, path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

/* The home is built beside its place and then renamed, which fails unless that is free or empty. */
bool home_make(Command *command, const char *folder)
{
    int length = (int)strlen(folder);
    while (length > 1 && folder[length - 1] == '/')
        length--;
    AUTO_FREE char *draft = checked_format("%.*s.%d.part", length, folder, getpid());
    if (fill(command->options.java_home, draft) && rename(draft, folder) == 0) {
        if (!add_snapshot(command, folder)) /* The home works without a snapshot, so this is only a note. */
            buffer_printf(&command->notes, "%s\n", command->error);
        command->error = NULL;
        return true;
    }
    command_fail(command, "Error: could not make a home in %s: %s", folder, strerror(errno));
    nftw(draft, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return false;
}
