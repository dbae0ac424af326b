/* archive.h: the files that hold classes: the JDK's run-time image, and jars.
 *
 * Nothing here touches the Java heap, and any number of threads may read an open archive. */
#ifndef CJVM_CLASSFILE_ARCHIVE_H
#define CJVM_CLASSFILE_ARCHIVE_H

#include "cjvm/base.h"

/* The VM reads no larger class file. Those that compilers write stay within a few megabytes. */
#define MAX_RESOURCE_SIZE (64 * MB)

/* The contents of an entry. Start one as {0}. */
typedef struct Resource {
    const uint8_t *bytes; /* In `storage`, or in the archive itself. */
    size_t size;
    Buffer storage;
    bool is_packed; /* There are no `bytes` yet: the storage holds what is to inflate to `size` of them, */
    uint32_t crc;   /* with this CRC. */
} Resource;

/* Inflates a resource if it is packed. False if it is damaged. */
bool resource_unpack(Resource *resource);

static inline void resource_free(Resource *resource)
{
    buffer_free(&resource->storage);
}

/* Makes what has been put in the storage the contents. */
static inline void resource_use_storage(Resource *resource)
{
    resource->bytes = (const uint8_t *)resource->storage.data;
    resource->size = resource->storage.size;
}

#define AUTO_RESOURCE __attribute__((cleanup(resource_free))) Resource

typedef enum ReadResult { READ_MISSING, READ_DAMAGED, READ_TOO_LARGE, READ_OK } ReadResult;

/* ---- lib/modules ---- */

typedef struct Jimage {
    const uint8_t *bytes;
    size_t size;
    uint32_t slot_count;
    size_t redirects, offsets, locations, strings, resources; /* Where each part starts. */
} Jimage;

/* Both return NULL, or what is wrong. The bytes must outlive the Jimage; the mapping lasts for good. */
const char *jimage_parse(Jimage *image, const uint8_t *bytes, size_t size);
const char *jimage_map(Jimage *image, const char *path);

/* `name` is like "/java.base/java/lang/Object.class". */
ReadResult jimage_read(const Jimage *image, const char *name, Resource *resource);
/* The internal name, in malloc memory, of the class in a slot below slot_count; NULL if it has none. */
char *jimage_class_at(const Jimage *image, uint32_t slot);

/* The hash of a name from a seed, by FNV-1. */
uint32_t jimage_hash(uint32_t seed, const uint8_t *name, size_t size);
enum { JIMAGE_ATTRIBUTE_COUNT = 8 };
/* Stores those attributes that the location at `bytes` has. False if it is damaged, or longer than `size`. */
bool jimage_decode_location(const uint8_t *bytes, size_t size, uint64_t attributes[JIMAGE_ATTRIBUTE_COUNT]);

/* ---- Jars and folders ---- */

/* "p/C.class" for "p/C", in malloc memory. */
static inline char *class_file_name(const char *class_name)
{
    return checked_format("%s.class", class_name);
}

ReadResult folder_read(const char *folder, const char *name, Resource *resource);

typedef struct Jar Jar;

/* NULL, with errno set, unless the file is a zip archive. */
Jar *jar_open(const char *path);
/* The same, with errno EINVAL if it is the contents that are at fault. If no JDK would open them either,
 * *refusal is a clause that says why, or is empty if the file does not end as a zip archive does. */
Jar *jar_open_or_explain(const char *path, const char **refusal);
/* Reads through a descriptor that the caller keeps open. NULL unless java.util.zip is sure to read the jar in
 * the same way. */
Jar *jar_open_borrowed(int file);
void jar_close(Jar *jar);
int jar_descriptor(const Jar *jar);
/* Closes the jar's own descriptor, to read through one that the caller keeps open. No thread may be reading.
 * False if that is another file's, or if the jar has borrowed one already. */
bool jar_borrow_descriptor(Jar *jar, int file);
bool jar_is_at(const Jar *jar, const char *path); /* Whether the path now leads to that very file. */
/* Of several entries with that name it reads the last, as java.util.zip does. */
ReadResult jar_read(const Jar *jar, const char *name, Resource *resource);
/* The same, but the resource may be packed. */
ReadResult jar_read_packed(const Jar *jar, const char *name, Resource *resource);

/* Whether something else may go by that name: a folder, or a version under META-INF/versions. */
bool jar_has_variant(const Jar *jar, const char *name);
/* False only if it has neither that entry nor a variant of it. */
bool jar_may_have(const Jar *jar, const char *name);
bool jar_is_signed(const Jar *jar);
bool jar_has_index(const Jar *jar); /* META-INF/INDEX.LIST */

/* ---- Manifests ---- */

typedef struct Manifest {
    Resource file; /* Empty if the jar has no manifest. */
    Buffer main;   /* The main section: "name\0value\0" for each attribute. */
    bool has_sections;
    /* There is no doubt that java.util.jar opens the jar, and reads the main section in the same way and in
     * silence. */
    bool is_regular;
} Manifest;

/* False if it is damaged or huge. Either way it is to be freed. */
bool jar_read_manifest(const Jar *jar, Manifest *manifest);
void manifest_parse(Manifest *manifest); /* Fills in the rest from `file`, which a NUL must follow. */
void manifest_free(Manifest *manifest);
/* The value of a main attribute, whose name may be in either case; or NULL. */
const char *manifest_value(const Manifest *manifest, const char *name);

#define AUTO_MANIFEST __attribute__((cleanup(manifest_free))) Manifest

#endif
