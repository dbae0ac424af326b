/* lookup.c: asks the class cache for each class that is defined, and counts what it lacks. */
#include "cache.h"

#include "cjvm/base/cache.h"
#include "cjvm/runtime/options.h"

#include <fcntl.h>
#include <stdio.h>

/* Opening a pack costs as much as preparing a few classes, so the smallest programs go without. */
#define FIRST_BYTES (32 * KB)
/* A chore is worth its fork if the cache has lacked so many bytes, and one in so many. */
#define LEAST_LACK (16 * KB)
enum { LEAST_SHARE = 50 };

static char *folder;
static _Atomic(Pack *) packs[PACK_COUNT];
/* Bytes of the class files that have come by, of those that have a note, and of what the cache has lacked. */
static _Atomic size_t defined, attached, lacked;
static _Atomic size_t hits, misses; /* Classes. */

void class_cache_open(void)
{
    AUTO_FREE char *top = options.use_class_cache ? cache_folder(options.cache_directory) : NULL;
    folder = top ? checked_format("%s/classes", top) : NULL;
}

const char *class_cache_folder(void)
{
    return folder;
}

bool class_cache_fell_short(void)
{
    return lacked >= MAX(LEAST_LACK, attached / LEAST_SHARE);
}

void class_cache_print(void)
{
    fprintf(stderr, "cjvm: %zu of %zu classes came from the class cache%s%s\n", (size_t)hits, hits + misses,
            folder ? " in " : ", which is off", folder ? folder : "");
}

static const Pack *pack_for(const Symbol *class_name)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    uint32_t number = pack_number_of(class_name);
    if (packs[number])
        return packs[number];
    pthread_mutex_lock(&lock);
    if (!packs[number]) {
        Pack *pack = checked_calloc(1, sizeof *pack);
        pack->number = number;
        pack_open(pack, AT_FDCWD, folder);
        packs[number] = pack;
    }
    pthread_mutex_unlock(&lock);
    return packs[number];
}

/* ---- Classes ---- */

CacheNote class_cache_note(const ClassDefinition *definition, const ParseOptions *parsing)
{
    if (!folder || definition->hidden || !definition->name || !vm->known.object_class ||
        atomic_fetch_add(&defined, definition->size) + definition->size < FIRST_BYTES)
        return (CacheNote){0};
    return (CacheNote){.pack = pack_for(definition->name),
                       .file_size = (uint32_t)definition->size,
                       .rules = (definition->trusted ? RULES_TRUSTED : 0) |
                                (parsing->trusted ? RULES_UNCHECKED : 0) |
                                (parsing->annotations ? RULES_ANNOTATIONS : 0)};
}

static bool read_class(CacheNote *note, ContentKey key, Loader *loader, ClassFile *file)
{
    const CachedClass *cached = pack_find(note->pack, key);
    if (!cached || cached->rules != note->rules ||
        (cached->minor_version == PREVIEW_MINOR_VERSION && !options.enable_preview))
        return false;
    note->cached = cached;
    if (!cached_class_read(note, loader, file)) {
        classfile_free(file);
        *file = (ClassFile){0};
        note->cached = NULL;
        return false;
    }
    note->plain = cached->plain;
    if (!note->packed.low)
        note->packed = cached->packed;
    return true;
}

/* A jar's directory gives a size and a CRC, and an entry that does not match them is damaged. So they belong
 * to the key. The seed is never 0, which is that of a plain class file. */
bool class_cache_read_packed(CacheNote *note, const ClassDefinition *definition, ClassFile *file)
{
    const Resource *packed = &definition->found->resource;
    if (!note->pack || !packed->is_packed)
        return false;
    note->packed = content_key(packed->storage.data, packed->storage.size,
                               (uint64_t)(packed->size + 1) << 32 | packed->crc);
    return read_class(note, note->packed, definition->loader, file);
}

bool class_cache_read_plain(CacheNote *note, const ClassDefinition *definition, ClassFile *file)
{
    if (!note->pack)
        return false;
    note->plain = content_key(definition->bytes, definition->size, 0);
    return read_class(note, note->plain, definition->loader, file);
}

void class_cache_attach(Class *cls, const CacheNote *note, const ClassFile *file)
{
    if (!note->pack || cls->traits & TRAIT_ACCESSOR)
        return;
    cls->cache_note = arena_copy(&cls->keeper->arena, note, sizeof *note);
    cls->cache_note->this_class = file->this_class;
    cls->cache_note->super_class = file->super_class;
    cls->cache_note->traits = file->traits;
    attached += note->file_size;
    lacked += note->cached ? 0 : note->file_size;
    atomic_fetch_add(note->cached ? &hits : &misses, 1);
}

/* ---- Code ---- */

Bytes class_cache_code(const Method *method)
{
    const CacheNote *note = cache_note_of(method->owner);
    if (!note || !note->cached)
        return (Bytes){0};
    Bytes code = cached_class_code(note->cached, method - method->owner->methods);
    if (!code.data)
        lacked += method->code_length;
    return code;
}
