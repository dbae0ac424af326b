/* main_jar.c: what the launcher itself asks of the jar that -jar names. */
#include "steps.h"

#include "cjvm/classfile/archive.h"

#include <errno.h>
#include <stdio.h>

bool main_jar_check(const char *path)
{
    const char *refusal;
    Jar *jar = jar_open_or_explain(path, &refusal);
    bool accessible = jar || errno == EINVAL;
    if (jar)
        jar_close(jar);
    else if (!accessible)
        fprintf(stderr, "Error: Unable to access jarfile %s\n", path);
    else if (refusal)
        fprintf(stderr, "Error: Invalid or corrupt jarfile %s\n", path);
    if (refusal && *refusal)
        fprintf(stderr, "Java cannot read it, because %s. Unpack it, and pack it again with `jar`.\n",
                refusal);
    return accessible && !refusal;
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
        command->options.has_launcher_agent = true;
    if (main_class) {
        command->mode = LAUNCH_CLASS;
        command->target = command_own(command, checked_format("%s", main_class));
    }
}
