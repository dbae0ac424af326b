/* boot_path.c: where the bootstrap loader looks for a class.
 *
 * A class in a package of one of its modules comes from that module's --patch-module path, else from
 * lib/modules, else from cjvm's own classlib. Any other class comes from -Xbootclasspath/a.
 * As on java, each file is opened as the VM starts, so that it is still there when it is needed. None of this
 * is part of a snapshot. */
#include "loaders.h"

#include "cjvm/classfile/classlib.h"
#include "cjvm/runtime/options.h"

#include <sys/stat.h>

#define PATCH_PROPERTY "jdk.module.patch."

typedef struct PathEntry {
    char *module; /* The one that it patches; NULL on -Xbootclasspath/a. */
    char *path;
    bool is_folder;
    Jar *jar;
    struct PathEntry *next;
} PathEntry;

static Jimage image;
static char *image_path;
static PathEntry *entries, **entries_end = &entries;
static pthread_mutex_t entries_lock = PTHREAD_MUTEX_INITIALIZER;

/* As in java, an entry that is missing or is no jar is passed over in silence. */
static void add_entries(char *module, const char *paths)
{
    while (paths && *paths) {
        size_t length = strcspn(paths, ":");
        if (length) {
            PathEntry *entry = checked_calloc(1, sizeof *entry);
            entry->module = module;
            entry->path = checked_format("%.*s", (int)length, paths);
            struct stat status;
            entry->is_folder = stat(entry->path, &status) == 0 && S_ISDIR(status.st_mode);
            entry->jar = entry->is_folder ? NULL : jar_open(entry->path);
            *entries_end = entry;
            entries_end = &entry->next;
        }
        paths += length + (paths[length] == ':');
    }
}

static void add_entries_from_options(void)
{
    for (size_t i = 0; i < options.property_count; i++) {
        const char *key = options.properties[i].key, *value = options.properties[i].value;
        const char *equals = text_starts_with(key, PATCH_PROPERTY) ? strchr(value, '=') : NULL;
        if (equals && equals[1])
            add_entries(checked_format("%.*s", (int)(equals - value), value), equals + 1);
    }
    add_entries(NULL, options.boot_append);
}

void boot_path_append(const char *paths)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_mutex_lock(&entries_lock);
    pthread_once(&once, add_entries_from_options);
    add_entries(NULL, paths);
    pthread_mutex_unlock(&entries_lock);
}

bool boot_path_open(char **error)
{
    image_path = checked_format("%s/lib/modules", options.java_home);
    const char *problem = jimage_map(&image, image_path);
    if (problem) {
        *error = checked_format("cannot use %s: %s", image_path, problem);
        return false;
    }
    os_keep_spare_descriptor(); /* java holds one open for lib/modules, so programs lose none by it. */
    boot_path_append(NULL);
    return true;
}

const Jimage *boot_image(const char **path)
{
    if (path)
        *path = image_path;
    return &image;
}

bool boot_image_holds(const void *address)
{
    return (uintptr_t)address - (uintptr_t)image.bytes < image.size;
}

static bool entry_serves(const PathEntry *entry, const Module *module)
{
    return entry->module && module->name ? strcmp(entry->module, module->name->text) == 0
                                         : !entry->module && !module->name;
}

bool module_is_patched(const Module *module)
{
    pthread_mutex_lock(&entries_lock);
    const PathEntry *entry = entries;
    while (entry && !entry_serves(entry, module))
        entry = entry->next;
    pthread_mutex_unlock(&entries_lock);
    return entry;
}

/* ---- Searching ---- */

static ReadResult entry_read(const PathEntry *entry, const Symbol *name, Resource *resource)
{
    AUTO_FREE char *file = class_file_name(name->text);
    if (entry->is_folder)
        return folder_read(entry->path, file, resource);
    return entry->jar ? jar_read(entry->jar, file, resource) : READ_MISSING;
}

static ReadResult entries_read(const Module *module, const Symbol *name, Resource *resource,
                               const char **source)
{
    ReadResult result = READ_MISSING;
    pthread_mutex_lock(&entries_lock);
    for (const PathEntry *entry = entries; entry && result == READ_MISSING; entry = entry->next)
        if (entry_serves(entry, module) && (result = entry_read(entry, name, resource)) != READ_MISSING)
            *source = entry->path;
    pthread_mutex_unlock(&entries_lock);
    return result;
}

ReadResult image_read_class(const Module *module, const Symbol *name, Resource *resource)
{
    AUTO_BUFFER path = {0};
    buffer_append(&path, "/", 1);
    buffer_append(&path, module->name->text, module->name->length);
    buffer_append(&path, "/", 1);
    buffer_append(&path, name->text, name->length);
    buffer_append(&path, ".class", strlen(".class"));
    return jimage_read(&image, path.data, resource);
}

static ReadResult module_read(const Module *module, const Symbol *name, Resource *resource)
{
    ReadResult result = image_read_class(module, name, resource);
    if (result != READ_MISSING)
        return result;
    Bytes own = classlib_find(name->text);
    resource->bytes = own.data;
    resource->size = own.size;
    return own.data ? READ_OK : READ_MISSING;
}

void throw_class_too_large(Thread *thread, const Symbol *name, const char *source)
{
    THROW(thread, ClassFormatError, "Class file %s in %s is larger than the limit of %zu MB", name->text,
          source, MAX_RESOURCE_SIZE / MB);
}

ReadResult boot_path_read(const Symbol *name, Resource *resource, const char **source)
{
    const Module *module = boot_module_of(name);
    ReadResult result = entries_read(module, name, resource, source);
    return result == READ_MISSING && module->name ? module_read(module, name, resource) : result;
}

Class *boot_path_load(Thread *thread, const Symbol *name)
{
    const Module *module = boot_module_of(name);
    const char *source = module->location ? module->location->text : "jrt:/java.base";
    AUTO_RESOURCE resource = {0};
    ReadResult result = boot_path_read(name, &resource, &source);
    if (result == READ_DAMAGED)
        THROW(thread, ClassFormatError, "Cannot read class file %s from %s", name->text, source);
    if (result == READ_TOO_LARGE)
        throw_class_too_large(thread, name, source);
    if (result != READ_OK)
        return NULL;

    Class *cls = class_define(thread, &(ClassDefinition){.loader = vm->boot_loader,
                                                         .name = symbol_intern(name->text, name->length),
                                                         .bytes = resource.bytes,
                                                         .size = resource.size,
                                                         .source = source,
                                                         .trusted = module->name != NULL});
    if (cls && !cls->package->boot_location)
        cls->package->boot_location =
            module->location ? module->location : symbol_of(module->name ? "jrt:/java.base" : source);
    return cls;
}
