/* library_class.c: looking at a class of the library without loading it.
 *
 * A stand-in is worth having because the Java that it replaces is never loaded, and a program or an agent
 * could tell if the guard loaded it. So the guard parses the class file, and keeps the result in malloc
 * memory. */
#include "guard.h"

typedef struct Preview {
    struct Preview *next;
    Class *cls;
} Preview;

static Preview *previews;
static pthread_mutex_t previews_lock = PTHREAD_MUTEX_INITIALIZER;

static Class *bare_class(const Symbol *name, size_t more)
{
    Class *cls = checked_calloc(1, sizeof *cls + more);
    cls->name = name;
    cls->version_keeper = cls->keeper = cls->loader = vm->boot_loader;
    return cls;
}

static Class *parse(const Symbol *name)
{
    AUTO_RESOURCE resource = {0};
    const char *source;
    if (boot_path_read(name, &resource, &source) != READ_OK)
        return NULL;
    ParseOptions parsing = {.intern = symbols_intern,
                            .loader = vm->boot_loader,
                            .newest_version = UINT16_MAX,
                            .enable_preview = true,
                            .trusted = true};
    ClassFile file;
    Class *cls = NULL;
    if (classfile_parse(&file, resource.bytes, resource.size, &parsing)) {
        check_required_members(&file);
        cls = bare_class(name, classfile_copy_size(&file));
        classfile_copy(&file, cls, cls + 1);
        cls->super = file.super_class ? bare_class(pool_symbol(&file.pool, file.super_class), 0) : NULL;
    }
    classfile_free(&file);
    return cls;
}

Class *library_class(const Symbol *name)
{
    Class *cls = class_find_loaded(vm->boot_loader, name);
    if (cls)
        return cls;
    pthread_mutex_lock(&previews_lock);
    for (const Preview *preview = previews; preview && !cls; preview = preview->next)
        if (preview->cls->name == name)
            cls = preview->cls;
    if (!cls && (cls = parse(name))) {
        Preview *preview = checked_calloc(1, sizeof *preview);
        *preview = (Preview){previews, cls};
        previews = preview;
    }
    pthread_mutex_unlock(&previews_lock);
    return cls;
}
