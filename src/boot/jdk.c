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

/* The major version in a JDK's release file, or 0. */
static int version_of(const char *home)
{
    static const char key[] = "JAVA_VERSION=\"";
    AUTO_FREE char *path = checked_format("%s/release", home);
    AUTO_BUFFER release = {0};
    const char *line = os_read_file(path, &release) && release.size ? strstr(release.data, key) : NULL;
    if (!line)
        return 0;
    const char *version = line + strlen(key);
    return (int)strtol(strncmp(version, "1.", 2) == 0 ? version + 2 : version, NULL, 10);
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

/* HOME, in malloc memory, if this library is HOME/lib/server/libjvm.so, as after --make-home; or NULL. */
static char *enclosing_home(void)
{
    static const char tail[] = "/lib/server/libjvm.so";
    const char *path = vm_library_path();
    return text_ends_with(path, tail) ? checked_format("%.*s", (int)(strlen(path) - strlen(tail)), path)
                                      : NULL;
}

static bool use_jdk(Command *command, const char *home, int version, const char *origin)
{
    char *real = version ? realpath(home, NULL) : NULL;
    if (!real)
        return command_fail(command, "Error: there is no JDK in %s (%s).\n%s", home, origin, advice);
    command->options.java_home = command_own(command, real);
    command->options.jdk_version = version;
    return version == 17 || version == 21 || version == 25 ||
           command_fail(command, "Error: %s (%s) is JDK %d.\n%s", real, origin, version, advice);
}

bool jdk_find(Command *command, const char *home)
{
    if (home)
        return use_jdk(command, home, version_of(home), "the launcher's own");
    AUTO_FREE char *enclosing = enclosing_home();
    if (enclosing)
        return use_jdk(command, enclosing, version_of(enclosing), "where libjvm.so is");
    home = getenv("JAVA_HOME");
    if (home && *home)
        return use_jdk(command, home, version_of(home), "from JAVA_HOME");
    int version = version_of(CJVM_RUNTIME_HOME);
    if (version)
        return use_jdk(command, CJVM_RUNTIME_HOME, version, "which cjvm was built with");
    AUTO_FREE char *found = home_on_path();
    if (found)
        return use_jdk(command, found, version_of(found), "from java on the PATH");
    return command_fail(command, "Error: no JDK was found.\n%s", advice);
}
