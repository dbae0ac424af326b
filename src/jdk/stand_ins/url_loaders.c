/* url_loaders.c: the VM defines classes for a URLClassLoader, on which Maven's and Gradle's loaders are
 * built.
 *
 * The library opens each place on the loader's path, and defines the first class of each package from each
 * place. So a subclass still has its say on packages and permissions. The VM searches the places that are
 * open, reading a jar through the library's descriptor, and defines the later classes with the same answers.
 *
 * The URLClassPath's monitor guards all of this, and keeps those descriptors open. */
#include "short_cut.h"

#include "cjvm/heap.h"
#include "cjvm/thread.h"

/* Indexing its jars once more would not pay for a loader of fewer classes. */
enum { LEAST_CLASSES = 16 };

/* What the VM knows of one of the URLClassPath's Loaders. With neither a jar nor a folder, it is the
 * library's to search. */
typedef struct UrlPlace {
    Handle reader; /* That Loader. */
    Source source;
    Jar *jar;
    const char *folder;
    struct UrlPlace *next;
} UrlPlace;

/* ---- Places ---- */

static Object *jar_file_of(const Object *reader)
{
    return field_load_ref(reader, FIELD(URL_CLASS_PATH "$JarLoader", "jar"));
}

static const char *keep_text(Loader *loader, char *text)
{
    const char *kept = arena_copy(&loader->arena, text, strlen(text) + 1);
    free(text);
    return kept;
}

/* Returns the URL that the jar's classes have for their source. */
static Object *open_jar(UrlPlace *place, const Object *reader)
{
    Object *url = field_load_ref(reader, FIELD(URL_CLASS_PATH "$JarLoader", "csu"));
    uint32_t index = OPTIONAL_FIELD(URL_CLASS_PATH "$JarLoader", "index");
    AUTO_FREE char *name = url_name(url);
    /* Other protocols go through a URLConnection, which may give any kind of JarFile. */
    if (text_starts_with(name, "file:") && !(index && field_load_ref(reader, index)))
        place->jar = jar_open_borrowed(jar_file_descriptor(jar_file_of(reader)));
    return url;
}

static Object *open_folder(UrlPlace *place, Loader *loader, const Object *reader)
{
    const Object *folder = field_load_ref(reader, FIELD(URL_CLASS_PATH "$FileLoader", "dir"));
    const char *path =
        keep_text(loader, string_to_utf8(field_load_ref(folder, FIELD("java/io/File", "path"))));
    place->folder = text_is_ascii(path) ? path : NULL;
    return field_load_ref(reader, FIELD(URL_CLASS_PATH "$Loader", "base"));
}

static UrlPlace *place_new(Loader *loader, Object *reader)
{
    UrlPlace *place = arena_alloc(&loader->arena, sizeof *place);
    place->reader = loader_new_handle(loader, reader);
    const Symbol *kind = class_of(reader)->name;
    Object *url = kind == SYMBOL(URL_CLASS_PATH "$JarLoader")    ? open_jar(place, reader)
                  : kind == SYMBOL(URL_CLASS_PATH "$FileLoader") ? open_folder(place, loader, reader)
                                                                 : NULL;
    if (url) {
        place->source.url = loader_new_handle(loader, url);
        place->source.name = keep_text(loader, url_name(url));
    }
    return place;
}

void jdk_forget_loader(const Loader *dying)
{
    for (const UrlPlace *place = dying->url_places; place; place = place->next)
        if (place->jar)
            jar_close(place->jar);
}

/* ---- Searching ---- */

/* READ_DAMAGED stands for every reason to leave the class to the library. */
static ReadResult place_read(const UrlPlace *place, const Object *reader, const char *file,
                             Resource *resource)
{
    if (ref_decode(*place->reader) != reader) /* Reflection has changed the list. */
        return READ_DAMAGED;
    if (place->folder)
        return folder_read(place->folder, file, resource);
    if (place->jar && !jar_may_have(place->jar, file))
        return READ_MISSING;
    bool is_plain = place->jar && !jar_is_signed(place->jar) && !jar_has_variant(place->jar, file) &&
                    jar_descriptor(place->jar) == jar_file_descriptor(jar_file_of(reader));
    return is_plain ? jar_read_packed(place->jar, file, resource) : READ_DAMAGED;
}

/* Reads the class from the first open place that has it. NULL declines. */
static Source *search(Loader *loader, const Object *path, const char *name, Resource *resource)
{
    if (FIELD_AT(bool, path, FIELD(URL_CLASS_PATH, "closed")))
        return NULL;
    const Object *list = field_load_ref(path, FIELD(URL_CLASS_PATH, "loaders"));
    const Object *readers = field_load_ref(list, FIELD("java/util/ArrayList", "elementData"));
    int32_t count = MIN(FIELD_AT(int32_t, list, FIELD("java/util/ArrayList", "size")), array_length(readers));
    AUTO_FREE char *file = class_file_name(name);
    UrlPlace **link = &loader->url_places;
    for (int32_t i = 0; i < count && array_load_ref(readers, i); i++, link = &(*link)->next) {
        if (!*link)
            *link = place_new(loader, array_load_ref(readers, i));
        ReadResult result = place_read(*link, array_load_ref(readers, i), file, resource);
        if (result != READ_MISSING)
            return result == READ_OK ? &(*link)->source : NULL;
    }
    return NULL;
}

/* ---- Defining ---- */

static bool comes_from(const Class *cls, const Source *source)
{
    const Object *domain = class_protection_domain(cls);
    const Object *code_source =
        domain ? field_load_ref(domain, FIELD("java/security/ProtectionDomain", "codesource")) : NULL;
    return code_source && field_load_ref(code_source, FIELD("java/security/CodeSource", "location")) ==
                              ref_decode(*source->url);
}

static Source *read_class(Thread *thread, Loader *loader, const char *name, Resource *resource)
{
    Object *path = field_load_ref(loader_object(loader), FIELD("java/net/URLClassLoader", "ucp"));
    if (!path)
        return NULL;
    ROOT(thread, path);
    monitor_enter(thread, path);
    Source *source = search(loader, path, name, resource);
    monitor_exit(thread, path);
    return source;
}

Class *url_loader_find_class(Thread *thread, Loader *loader, const char *binary_name, ClassFinder *library,
                             void *context)
{
    AUTO_FREE char *text = text_replace(checked_format("%s", binary_name), '.', '/');
    AUTO_FOUND found = {0};
    bool may_search = __atomic_load_n(&loader->dictionary.count, __ATOMIC_RELAXED) >= LEAST_CLASSES &&
                      !strchr(binary_name, '/') && is_plain_name(text) && !security_manager_is_set() &&
                      stand_in_is_on(thread, STAND_IN_url_loaders);
    Source *source = may_search ? read_class(thread, loader, text, &found.resource) : NULL;
    const Symbol *name = source ? symbol_held_by(loader, text, strlen(text)) : NULL;
    Class *cls = source ? define_like_the_last(thread, loader, source, name, &found) : NULL;
    if (cls || thread->exception)
        return cls;
    cls = library(thread, context);
    if (cls && source && comes_from(cls, source))
        remember_definition(source, cls);
    return cls;
}
