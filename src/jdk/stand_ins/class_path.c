/* class_path.c: the VM's own search of the application's class path.
 *
 * It follows the same path as the JDK's URLClassPath, in the same order, and opens each place when it first
 * gets there. It gives a class only when it is sure that the JDK would read those bytes from that place. In
 * any doubt, and whenever a class is missing or damaged, it declines.
 *
 * All of this belongs to the process, not to a snapshot. The URLClassPath's monitor guards it. */
#include "short_cut.h"

#include "cjvm/heap.h"
#include "cjvm/runtime/events.h"
#include "cjvm/thread.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum PathElementKind {
    PLACE_UNOPENED,
    PLACE_FOLDER,
    PLACE_JAR,
    PLACE_MISSING,
    PLACE_REPEATED, /* It came earlier too. */
    PLACE_UNKNOWN,  /* The VM cannot tell what it offers, and so cannot search past it. */
} PathElementKind;

/* An element of the class path. */
typedef struct PathElement {
    PathElementKind kind;
    Source source;
    char *path;
    Jar *jar;
    Handle lender; /* The JarFile whose descriptor the jar reads through, or NULL while it has its own. */
    Manifest manifest;
    bool is_canonical; /* The JDK has resolved the links in its path, as it does for all but a Class-Path. */
    bool indexed;      /* It has an INDEX.LIST, and the JDK's loader reads those. */
    bool redirects;    /* That may send the search for what it lacks elsewhere. */
    struct PathElement *next;
} PathElement;

static _Atomic Handle url_class_path; /* The URLClassPath that `places` was made from. */
static int32_t url_count;             /* How many URLs it had at that time. */
static Loader *application_loader;
static PathElement *places;
static Table opened;   /* Places, by their sources' names. */
static bool searching; /* The search runs a little Java, which an agent can make need a class. */

/* ---- Places ---- */

/* Puts a place for each element of a URL[] at *link. */
static void places_insert(PathElement **link, const Object *urls, bool is_canonical)
{
    for (int32_t i = urls ? array_length(urls) : 0; i--;) {
        PathElement *place = checked_calloc(1, sizeof *place);
        place->source.url = loader_new_handle(application_loader, array_load_ref(urls, i));
        place->is_canonical = is_canonical;
        place->next = *link;
        *link = place;
    }
}

char *url_name(const Object *url)
{
    AUTO_FREE char *protocol = string_to_utf8(field_load_ref(url, FIELD("java/net/URL", "protocol")));
    AUTO_FREE char *file = string_to_utf8(field_load_ref(url, FIELD("java/net/URL", "file")));
    return checked_format("%s:%s", protocol, file);
}

/* Sets the source's name and the path. False unless the URL is simply that of a local file, whose name is the
 * same in every encoding. */
static bool place_locate(PathElement *place)
{
    const Object *url = ref_decode(*place->source.url);
    const Object *authority = url ? field_load_ref(url, FIELD("java/net/URL", "authority")) : NULL;
    if (!url || field_load_ref(url, FIELD("java/net/URL", "ref")))
        return false;
    AUTO_FREE char *host = authority ? string_to_utf8(authority) : NULL;
    place->source.name = url_name(url);
    place->path = checked_format("%s", strchr(place->source.name, ':') + 1);
    return text_starts_with(place->source.name, "file:/") && !(host && *host) &&
           url_path_decode(place->path) && text_is_ascii(place->path);
}

static bool place_has_source(const void *place, const void *source)
{
    return strcmp(((const PathElement *)place)->source.name, source) == 0;
}

/* ---- Manifests ---- */

/* The attributes that a Package takes from the main section, as a manifest of their own. */
static void print_package_attributes(const Manifest *manifest, Buffer *out)
{
    static const char names[][24] = {"Specification-Title",
                                     "Specification-Version",
                                     "Specification-Vendor",
                                     "Implementation-Title",
                                     "Implementation-Version",
                                     "Implementation-Vendor",
                                     "Sealed"};
    enum { LINE = 400 };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = manifest_value(manifest, names[i]);
        if (!value)
            continue;
        buffer_printf(out, "%s:", names[i]);
        for (size_t at = 0, length = strlen(value); !at || at < length; at += LINE)
            buffer_printf(out, " %.*s\n", LINE, value + at);
    }
}

/* Sets the source's manifest to a java.util.jar.Manifest that says as much of packages as the jar's does. It
 * holds null if that is nothing. False if the class library finds fault with the manifest. */
static bool place_make_manifest(Thread *thread, PathElement *place)
{
    if (place->source.manifest)
        return true;
    AUTO_BUFFER text = {0};
    if (place->manifest.has_sections)
        buffer_append(&text, place->manifest.file.bytes, place->manifest.file.size);
    else
        print_package_attributes(&place->manifest, &text);
    Object *object = text.size ? byte_array_of(thread, text.data, text.size) : NULL;
    if (object)
        object = CALL(thread, "java/io/ByteArrayInputStream", "<init>", "([B)V", OBJECT_VALUE(object)).l;
    if (object)
        object =
            CALL(thread, "java/util/jar/Manifest", "<init>", "(Ljava/io/InputStream;)V", OBJECT_VALUE(object))
                .l;
    if (thread->exception)
        return false;
    place->source.manifest = loader_new_handle(application_loader, object);
    return true;
}

/* What a jar's Class-Path names is searched right after it. */
static bool follow_class_path(Thread *thread, PathElement *place)
{
    const Manifest *manifest = &place->manifest;
    const char *value = manifest_value(manifest, "Class-Path");
    /* On meeting these words the loader parses the whole manifest, and drops the jar if it cannot. */
    bool mentioned =
        manifest->file.size && text_contains_caseless((const char *)manifest->file.bytes, "Class-Path: ");
    if (mentioned && manifest->has_sections && !place_make_manifest(thread, place))
        return false;
    if (!value)
        return true;
    Object *string = string_from_utf8(thread, value);
    if (!string)
        return false;
    Object *urls = CALL(thread, URL_CLASS_PATH "$JarLoader", "parseClassPath",
                        "(Ljava/net/URL;Ljava/lang/String;)[Ljava/net/URL;",
                        OBJECT_VALUE(ref_decode(*place->source.url)), OBJECT_VALUE(string))
                       .l;
    places_insert(&place->next, urls, false);
    return !thread->exception;
}

/* ---- Indexes ---- */

/* Whether INDEX.LIST names no jar but this one, perhaps by a symbolic link in the same folder. */
static bool indexes_only_itself(const PathElement *place)
{
    AUTO_RESOURCE index = {0};
    if (jar_read(place->jar, "META-INF/INDEX.LIST", &index) != READ_OK || memchr(index.bytes, 0, index.size))
        return false;
    AUTO_FREE char *text = checked_format("%.*s", (int)index.size, (const char *)index.bytes);
    int folder_size = (int)(strrchr(place->path, '/') - place->path);
    for (char *rest = text, *line; (line = strsep(&rest, "\r\n"));) {
        if (!text_ends_with(line, ".jar"))
            continue;
        AUTO_FREE char *path = checked_format("%.*s/%s", folder_size, place->path, line);
        if (strpbrk(line, "/:%#?") || !jar_is_at(place->jar, path))
            return false;
    }
    return true;
}

/* A loader that reads an index ignores the jar's Class-Path, and takes the jars in the index off the path. */
static bool place_redirects(const PathElement *place)
{
    return place->indexed && (manifest_value(&place->manifest, "Class-Path") || !indexes_only_itself(place));
}

/* ---- Searching ---- */

static bool leads_through_link(const char *folder)
{
    for (const char *slash = folder; (slash = strchr(slash + 1, '/'));) {
        AUTO_FREE char *part = checked_format("%.*s", (int)(slash - folder), folder);
        struct stat status;
        if (lstat(part, &status) == 0 && S_ISLNK(status.st_mode))
            return true;
    }
    return false;
}

static PathElementKind place_open(Thread *thread, PathElement *place)
{
    if (!place_locate(place))
        return PLACE_UNKNOWN;
    uint32_t hash = hash_bytes(place->source.name, strlen(place->source.name));
    if (table_find(&opened, hash, place_has_source, place->source.name))
        return PLACE_REPEATED;
    table_insert(&opened, &application_loader->arena, hash, place);
    /* The loader follows a folder's links once, when it first gets there, and they may move afterwards. */
    if (text_ends_with(place->source.name, "/"))
        return place->is_canonical || !leads_through_link(place->path) ? PLACE_FOLDER : PLACE_UNKNOWN;

    place->jar = jar_open(place->path);
    if (!place->jar)
        return errno == ENOENT ? PLACE_MISSING : PLACE_UNKNOWN;
    bool plain = jar_read_manifest(place->jar, &place->manifest) && place->manifest.is_regular &&
                 follow_class_path(thread, place);
    place->indexed = plain && jar_has_index(place->jar) && jdk_reads_jar_indexes(thread);
    place->redirects = place_redirects(place);
    thread->exception = NULL; /* If it matters, the loader will meet it again. */
    if (plain) {
        read_ahead_add_jar(place->jar);
        return PLACE_JAR;
    }
    jar_close(place->jar);
    place->jar = NULL;
    return PLACE_UNKNOWN;
}

/* A place is opened when a search first comes to it. */
static void place_visit(Thread *thread, PathElement *place)
{
    if (place->kind == PLACE_UNOPENED)
        place->kind = place_open(thread, place);
}

/* READ_DAMAGED stands for every reason to leave the class to the loader. */
static ReadResult place_read(const PathElement *place, const Symbol *name, const char *file,
                             FoundClass *found)
{
    switch (place->kind) {
    case PLACE_MISSING:
    case PLACE_REPEATED: return READ_MISSING;
    case PLACE_FOLDER: return folder_read(place->path, file, &found->resource);
    case PLACE_JAR: {
        ReadResult result = !jar_may_have(place->jar, file)     ? READ_MISSING
                            : jar_has_variant(place->jar, file) ? READ_DAMAGED
                            : read_ahead_take(place->jar, name, found)
                                ? READ_OK
                                : jar_read_packed(place->jar, file, &found->resource);
        bool doubtful =
            result == READ_MISSING ? place->redirects : result == READ_OK && jar_is_signed(place->jar);
        return doubtful ? READ_DAMAGED : result;
    }
    default: return READ_DAMAGED;
    }
}

static Object *url_class_path_of(const Loader *loader)
{
    return field_load_ref(loader_object(loader), FIELD(BUILT_IN_LOADER, "ucp"));
}

/* What is added to the class path later comes after all these places, and is the loader's to search. */
static bool places_begin(Thread *thread, Loader *loader)
{
    if (!url_class_path) {
        Object *urls = CALL(thread, URL_CLASS_PATH, "getURLs", "()[Ljava/net/URL;",
                            OBJECT_VALUE(url_class_path_of(loader)))
                           .l;
        if (!urls)
            return false;
        application_loader = loader;
        url_count = array_length(urls);
        places_insert(&places, urls, true);
        url_class_path = loader_new_handle(loader, url_class_path_of(loader));
    }
    return ref_decode(*url_class_path) == url_class_path_of(loader);
}

static void search_end(Thread *thread, Object *monitor)
{
    searching = false;
    monitor_exit(thread, monitor);
}

/* Takes the places for this thread, until search_end. False if they cannot be used now. */
static bool search_begin(Thread *thread, Loader *loader, Object *monitor)
{
    ROOT(thread, monitor);
    monitor_enter(thread, monitor);
    if (searching) {
        monitor_exit(thread, monitor);
        return false;
    }
    searching = true;
    if (places_begin(thread, loader))
        return true;
    search_end(thread, monitor);
    return false;
}

/* Reads the class from the first place that has it, which is ready to define it. NULL declines. */
static PathElement *search(Thread *thread, const Symbol *name, FoundClass *found)
{
    AUTO_FREE char *file = class_file_name(name->text);
    for (PathElement *place = places; place; place = place->next) {
        place_visit(thread, place);
        ReadResult result = place_read(place, name, file, found);
        if (result == READ_MISSING)
            continue;
        if (result == READ_TOO_LARGE) {
            throw_class_too_large(thread, name, place->source.name);
            return NULL;
        }
        bool in_package = strchr(name->text, '/');
        bool ready = result == READ_OK && (!in_package || place_make_manifest(thread, place));
        thread->exception = NULL;
        return ready ? place : NULL;
    }
    return NULL;
}

Source *class_path_read(Thread *thread, Loader *loader, const Symbol *name, FoundClass *found)
{
    Object *monitor = url_class_path_of(loader);
    ROOT(thread, monitor);
    if (!monitor || !search_begin(thread, loader, monitor))
        return NULL;
    PathElement *place = search(thread, name, found);
    search_end(thread, monitor);
    return place ? &place->source : NULL;
}

/* ---- Missing resources ----
 *
 * The library looks for providers of services as it first logs, formats or uses a time zone, and there are
 * seldom any; nor are there most of the optional classes that programs try for. To find that out the JDK's
 * loader would open every jar. */

/* Whether every kind of place takes the name as it stands. A jar files its versions under their own names. */
static bool is_plain_resource(const char *name)
{
    return *name && text_is_ascii(name) && !text_ends_with(name, "/") && !strchr(name, ':') &&
           !strstr(name, "..") && !text_contains_caseless(name, "/versions/");
}

static bool place_lacks(const PathElement *place, const char *name)
{
    switch (place->kind) {
    case PLACE_MISSING:
    case PLACE_REPEATED: return true;
    case PLACE_FOLDER: {
        AUTO_FREE char *path = checked_format("%s%s", place->path, name);
        return access(path, F_OK) != 0 && errno == ENOENT;
    }
    case PLACE_JAR: return !place->indexed && !jar_may_have(place->jar, name);
    default: return false;
    }
}

static bool places_lack(Thread *thread, const char *name)
{
    const Object *urls = field_load_ref(ref_decode(*url_class_path), FIELD(URL_CLASS_PATH, "path"));
    if (FIELD_AT(int32_t, urls, FIELD("java/util/ArrayList", "size")) != url_count)
        return false; /* The class path has grown. */
    for (PathElement *place = places; place; place = place->next) {
        place_visit(thread, place);
        if (!place_lacks(place, name))
            return false;
    }
    return true;
}

bool class_path_lacks(Thread *thread, Loader *loader, const char *name)
{
    Object *monitor = loader_is_application(loader) ? url_class_path_of(loader) : NULL;
    ROOT(thread, monitor);
    if (!monitor || security_manager_is_set() || !is_plain_resource(name) ||
        !search_begin(thread, loader, monitor))
        return false;
    bool lacks = places_lack(thread, name);
    search_end(thread, monitor);
    return lacks;
}

/* ---- Keeping the JDK's loader in step ----
 *
 * On java a jar is opened once, so a program goes on with the old file if it is replaced or deleted. Here two
 * parties open it, and whichever comes second must get the file that the first did. Once both have it, the VM
 * reads through the loader's descriptor, so that the process holds no more of them than java does. */

/* Opens the places up to the one of that name. NULL if the VM's search cannot get there. */
static PathElement *place_reach(Thread *thread, const char *name)
{
    for (PathElement *place = places; place; place = place->next) {
        place_visit(thread, place);
        if (place->kind == PLACE_UNKNOWN)
            return NULL;
        if (strcmp(place->source.name, name) == 0)
            return place;
        if (place->redirects)
            return NULL;
    }
    return NULL;
}

int jar_file_descriptor(const Object *object)
{
    const uint32_t steps[] = {
        FIELD("java/util/zip/ZipFile", "res"), FIELD("java/util/zip/ZipFile$CleanableResource", "zsrc"),
        FIELD("java/util/zip/ZipFile$Source", "zfile"), FIELD("java/io/RandomAccessFile", "fd")};
    for (size_t i = 0; object && i < COUNT_OF(steps); i++)
        object = field_load_ref(object, steps[i]);
    return object ? FIELD_AT(int32_t, object, FIELD("java/io/FileDescriptor", "fd")) : -1;
}

/* `jar_file` may be NULL. Nothing may close it afterwards. */
static void place_borrow(PathElement *place, Object *jar_file)
{
    read_ahead_pause();
    if (jar_file && jar_borrow_descriptor(place->jar, jar_file_descriptor(jar_file)))
        place->lender = loader_new_handle(application_loader, jar_file);
    read_ahead_resume();
}

/* A URL of the file that the place has open, which its path may no longer lead to. */
static Object *place_url(Thread *thread, const PathElement *place, Object *url)
{
    if (jar_is_at(place->jar, place->path))
        return url;
    AUTO_FREE char *text = checked_format("file:/proc/self/fd/%d", jar_descriptor(place->jar));
    Object *string = string_from_utf8(thread, text);
    return string ? CALL(thread, "java/net/URL", "<init>", "(Ljava/lang/String;)V", OBJECT_VALUE(string)).l
                  : NULL;
}

static Object *open_for_application_loader(Thread *thread, Object *url, JarFileOpener *open, void *context)
{
    ROOT(thread, url);
    AUTO_FREE char *name = url_name(url);
    searching = true;
    PathElement *place = place_reach(thread, name);
    searching = false;
    if (place && place->kind == PLACE_MISSING) {
        throw_new(thread, "java/io/FileNotFoundException", "%s", place->path);
        return NULL;
    }
    if (!place || !place->jar)
        return open(thread, url, context);
    if (!(url = place_url(thread, place, url)))
        return NULL;
    Object *jar_file = open(thread, url, context);
    /* On java the jar would be open by now, so the want of a descriptor must not drop it from the path. */
    if (!jar_file && os_free_spare_descriptor()) {
        thread->exception = NULL;
        jar_file = open(thread, url, context);
    }
    place_borrow(place, jar_file);
    os_keep_spare_descriptor();
    return jar_file;
}

/* Another loader has opened a jar, which may be on the class path too. It can close its JarFile, so the VM
 * opens one more: all JarFiles of one file share a descriptor. */
static void share_with_other_loader(Thread *thread, Object *url, JarFileOpener *open, void *context)
{
    AUTO_FREE char *name = url_name(url);
    PathElement *place = table_find(&opened, hash_bytes(name, strlen(name)), place_has_source, name);
    /* A transformer might need the other loader while it holds the monitor that is wanted here. */
    if (!place || event_is_wanted(EVENT_CLASS_FILE_READ))
        return;
    ROOT(thread, url);
    monitor_enter(thread, ref_decode(*url_class_path));
    if (place->jar && !place->lender && jar_is_at(place->jar, place->path))
        place_borrow(place, open(thread, url, context));
    thread->exception = NULL;
    monitor_exit(thread, ref_decode(*url_class_path));
}

Object *class_path_open_jar(Thread *thread, Object *url, JarFileOpener *open, void *context)
{
    if (!url_class_path)
        return open(thread, url, context);
    /* The thread holds that monitor only if the JarLoader is the application loader's own. */
    if (monitor_is_held(thread, ref_decode(*url_class_path)))
        return searching ? open(thread, url, context)
                         : open_for_application_loader(thread, url, open, context);
    ROOT(thread, url);
    Object *jar_file = open(thread, url, context);
    ROOT(thread, jar_file);
    if (jar_file)
        share_with_other_loader(thread, url, open, context);
    return jar_file;
}
