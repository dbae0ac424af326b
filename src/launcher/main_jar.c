/* main_jar.c: what the launcher itself asks of the jar that -jar names. */
#include "steps.h"

#include "cjvm/classfile/archive.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* A zip file ends with its directory's end record, of 22 bytes, and a comment of less than 64 KB. */
static bool has_zip_directory(int file)
{
    enum { RECORD_SIZE = 22 };
    off_t size = lseek(file, 0, SEEK_END);
    char *bytes = size < RECORD_SIZE ? MAP_FAILED : mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        return false;
    bool found = false;
    for (off_t at = size - RECORD_SIZE; !found && at >= 0 && size - at < RECORD_SIZE + 65536; at--)
        found = memcmp(bytes + at, "PK\5\6", 4) == 0;
    munmap(bytes, (size_t)size);
    return found;
}

bool main_jar_check(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool valid = file >= 0 && has_zip_directory(file);
    if (file >= 0)
        close(file);
    if (!valid)
        fprintf(stderr, "Error: %s jarfile %s\n", file < 0 ? "Unable to access" : "Invalid or corrupt", path);
    return valid;
}

/* The Main-Class of a manifest that asks nothing more of the launcher, or NULL. */
static const char *plain_main_class(const Manifest *manifest)
{
    static const char requests[][28] = {
        "Launcher-Agent-Class",     "Add-Exports",   "Add-Opens", "Enable-Native-Access",
        "JavaFX-Application-Class", "JavaFX-Version"};
    bool plain = manifest->is_regular && !manifest->has_sections;
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        plain &= !manifest_value(manifest, requests[i]);
    const char *name = plain ? manifest_value(manifest, "Main-Class") : NULL;
    return name && text_is_ascii(name) && !strpbrk(name, " \t") ? name : NULL;
}

void main_jar_inspect(Command *command)
{
    Jar *jar = command->mode == LAUNCH_JAR && command->target ? jar_open(command->target) : NULL;
    if (!jar)
        return;
    AUTO_MANIFEST manifest = {0};
    const char *main_class = jar_read_manifest(jar, &manifest) ? plain_main_class(&manifest) : NULL;
    jar_close(jar);
    if (manifest_value(&manifest, "Launcher-Agent-Class"))
        command->options.share = SHARE_OFF;
    if (main_class) {
        command->mode = LAUNCH_CLASS;
        command->target = command_own(command, checked_format("%s", main_class));
    }
}
