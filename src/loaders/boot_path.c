/* boot_path.c: where the bootstrap loader looks for a class.
 *
 * A class in a package of one of its modules comes from that module's --patch-module path, else from
 * lib/modules, else from cjvm's own classlib. Any other class comes from -Xbootclasspath/a.
 * Each file is opened when first needed, so none of this is part of a snapshot. */
#include "loaders.h"

#include "cjvm/classfile/classlib.h"
#include "cjvm/runtime/options.h"

#include <sys/stat.h>

#define PATCH_PROPERTY "jdk.module.patch."

typedef struct PathEntry {
    const Symbol *module; /* The one that it patches; NULL on -Xbootclasspath/a. */
    char *path;
    bool opened, is_folder;
    Jar *jar;
    struct PathEntry *next;
} PathEntry;

static Jimage image;
static char *image_path;
static const char *image_problem;
static PathEntry *entries, **entries_end = &entries;
static pthread_mutex_t entries_lock = PTHREAD_MUTEX_INITIALIZER;

static void add_entries(const Symbol *module, const char *paths)
{
    while (paths && *paths) {
        size_t length = strcspn(paths, ":");
        if (length) {
            PathEntry *entry = checked_calloc(1, sizeof *entry);
            entry->module = module;
            entry->path = checked_format("%.*s", (int)length, paths);
            *entries_end = entry;
            entries_end = &entry->next;
        }
        paths += length + (paths[length] == ':');
    }
}

static void map_image(void)
{
    image_path = checked_format("%s/lib/modules", options.java_home);
    image_problem = jimage_map(&image, image_path);
}

const Jimage *boot_image(const char **path)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_image);
    if (path)
        *path = image_path;
    return image_problem ? NULL : &image;
}

bool boot_image_holds(const void *address)
{
    return (uintptr_t)address - (uintptr_t)image.bytes < image.size;
}

bool boot_path_open(char **error)
{
    if (!boot_image(NULL))
        *error = checked_format("cannot use %s: %s", image_path, image_problem);
    return !image_problem;
}

/* Needs entries_lock. */
static void add_entries_from_options(void)
{
    static bool added;
    if (added)
        return;
    added = true;
    for (size_t i = 0; i < options.property_count; i++) {
        const Property *property = &options.properties[i];
        if (!text_starts_with(property->key, PATCH_PROPERTY))
            continue;
        const char *equals = strchr(property->value, '=');
        if (equals)
            add_entries(symbol_intern(property->value, (size_t)(equals - property->value)), equals + 1);
    }
    add_entries(NULL, options.boot_append);
}

void boot_path_append(const char *paths)
{
    pthread_mutex_lock(&entries_lock);
    add_entries_from_options();
    add_entries(NULL, paths);
    pthread_mutex_unlock(&entries_lock);
}

bool module_is_patched(const Module *module)
{
    pthread_mutex_lock(&entries_lock);
    add_entries_from_options();
    const PathEntry *entry = entries;
    while (entry && entry->module != module->name)
        entry = entry->next;
    pthread_mutex_unlock(&entries_lock);
    return entry;
}

/* ---- Searching ---- */

/* As in java, an entry that is missing or is no jar is passed over in silence. */
static ReadResult entry_read(PathEntry *entry, const Symbol *name, Resource *resource)
{
    if (!entry->opened) {
        struct stat status;
        entry->opened = true;
        entry->is_folder = stat(entry->path, &status) == 0 && S_ISDIR(status.st_mode);
        entry->jar = entry->is_folder ? NULL : jar_open(entry->path);
    }
    AUTO_FREE char *file = class_file_name(name->text);
    if (entry->is_folder)
        return folder_read(entry->path, file, resource);
    return entry->jar ? jar_read(entry->jar, file, resource) : READ_MISSING;
}

static ReadResult entries_read(const Symbol *module, const Symbol *name, Resource *resource,
                               const char **source)
{
    ReadResult result = READ_MISSING;
    pthread_mutex_lock(&entries_lock);
    add_entries_from_options();
    for (PathEntry *entry = entries; entry && result == READ_MISSING; entry = entry->next)
        if (entry->module == module && (result = entry_read(entry, name, resource)) != READ_MISSING)
            *source = entry->path;
    pthread_mutex_unlock(&entries_lock);
    return result;
}

ReadResult image_read_class(const Module *module, const Symbol *name, Resource *resource)
{
    if (!boot_image(NULL))
        return READ_DAMAGED;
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

Class *boot_path_load(Thread *thread, const Symbol *name)
{
    const Module *module = boot_module_of(name);
    const char *source = module->location ? module->location->text : "jrt:/java.base";
    AUTO_RESOURCE resource = {0};
    ReadResult result = entries_read(module->name, name, &resource, &source);
    if (result == READ_MISSING && module->name)
        result = module_read(module, name, &resource);
    if (result == READ_DAMAGED)
        THROW(thread, ClassFormatError, "Cannot read class file %s from %s", name->text, source);
    if (result != READ_OK)
        return NULL;

    Class *cls = class_define(thread, &(ClassDefinition){.loader = vm->boot_loader,
                                                         .name = name,
                                                         .bytes = resource.bytes,
                                                         .size = resource.size,
                                                         .source = source,
                                                         .trusted = module->name != NULL});
    if (cls && !cls->package->boot_location)
        cls->package->boot_location =
            module->location ? module->location : symbol_of(module->name ? "jrt:/java.base" : source);
    return cls;
}
