/* jdk.c: chooses the JDK whose class library the VM runs on, and checks that it is a supported one. */
#include "cjvm/boot.h"

#include <dlfcn.h>
#include <unistd.h>

static const char advice[] = "cjvm runs on the class library of JDK 17, 21 or 25. Install one, as with\n"
                             "`sudo apt install default-jdk-headless`, and set JAVA_HOME to its folder.";

const char *vm_library_path(void)
{
    static Dl_info library;
    if (!library.dli_fname && !dladdr(advice, &library))
        fatal("cannot find libjvm.so's own path");
    return library.dli_fname;
}

/* The value in a line such as JAVA_VERSION="17.0.2", given all up to its quote. It is malloc'd, or NULL. */
static char *release_value(const Buffer *release, const char *key)
{
    const char *line = release->size ? strstr(release->data, key) : NULL;
    return line ? checked_format("%.*s", (int)strcspn(line + strlen(key), "\"\n"), line + strlen(key)) : NULL;
}

/* The fullest version in a JDK's release file, which the command owns; or NULL. */
static const char *release_of(Command *command, const char *home)
{
    AUTO_FREE char *path = checked_format("%s/release", home);
    AUTO_BUFFER release = {0};
    if (!os_read_file(path, &release))
        return NULL;
    char *value = release_value(&release, "JAVA_RUNTIME_VERSION=\"");
    return command_own(command, value ? value : release_value(&release, "JAVA_VERSION=\""));
}

/* The home of the first java on the PATH, in malloc memory; or NULL. */
static char *home_on_path(void)
{
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        AUTO_FREE char *path = checked_format("%.*s/java", length, folder);
        AUTO_FREE char *java = length && access(path, X_OK) == 0 ? realpath(path, NULL) : NULL;
        if (java)
            return checked_format("%.*s/..", (int)(strrchr(java, '/') - java), java);
        folder += length + (folder[length] == ':');
    }
    return NULL;
}

#define PLACE_IN_HOME "/lib/server/libjvm.so"

bool vm_is_in_home(void)
{
    return text_ends_with(vm_library_path(), PLACE_IN_HOME);
}

/* That home, in malloc memory; or NULL. */
static char *enclosing_home(void)
{
    const char *path = vm_library_path();
    return vm_is_in_home() ? checked_format("%.*s", (int)(strlen(path) - strlen(PLACE_IN_HOME)), path) : NULL;
}

static bool use_jdk(Command *command, const char *home, const char *release, const char *origin)
{
    int version =
        release ? (int)strtol(text_starts_with(release, "1.") ? release + 2 : release, NULL, 10) : 0;
    char *real = version ? realpath(home, NULL) : NULL;
    if (!real)
        return command_fail(command, "Error: there is no JDK in %s (%s), or it lacks the file `release`.\n%s",
                            home, origin, advice);
    command->options.java_home = command_own(command, real);
    command->options.jdk_version = version;
    command->options.jdk_release = release;
    return version == 17 || version == 21 || version == 25 ||
           command_fail(command, "Error: %s (%s) is JDK %d.\n%s", real, origin, version, advice);
}

bool jdk_find(Command *command, const char *home)
{
    if (home)
        return use_jdk(command, home, release_of(command, home), "the launcher's own");
    AUTO_FREE char *enclosing = enclosing_home();
    if (enclosing)
        return use_jdk(command, enclosing, release_of(command, enclosing), "where libjvm.so is");
    home = getenv("JAVA_HOME");
    if (home && *home)
        return use_jdk(command, home, release_of(command, home), "from JAVA_HOME");
    const char *release = release_of(command, CJVM_RUNTIME_HOME);
    if (release)
        return use_jdk(command, CJVM_RUNTIME_HOME, release, "which cjvm was built with");
    AUTO_FREE char *found = home_on_path();
    if (found)
        return use_jdk(command, found, release_of(command, found), "from java on the PATH");
    return command_fail(command, "Error: no JDK was found.\n%s", advice);
}
