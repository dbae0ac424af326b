/* save.c: adds to the class cache what a run has prepared.
 *
 * A chore does it, in a fork of the VM as that ends, so the run neither waits nor keeps anything aside for
 * it. A class is saved by the second run that defines it. The first only lists its key among the sightings,
 * so one-off runs, and classes that are generated afresh each time, leave eight bytes each. */
#include "cache.h"

#include "cjvm/base/cache.h"

#include <unistd.h>

#define MAX_CACHE_SIZE (512 * MB)
#define SIGHTINGS "sightings"

enum { MAX_SIGHTINGS = 64 * 1024 };

/* ---- Sightings: the low halves of keys, the newest last. Damage only delays or hastens a save. ---- */

static void read_sightings(int folder, Buffer *sightings)
{
    struct stat status;
    int file = cache_open_file(folder, SIGHTINGS, &status);
    if (file < 0)
        return;
    size_t size = MIN((size_t)status.st_size / sizeof(uint64_t), MAX_SIGHTINGS) * sizeof(uint64_t);
    if (read(file, buffer_extend(sightings, size), size) != (ssize_t)size)
        sightings->size = 0;
    close(file);
}

static void write_sightings(int folder, const Buffer *sightings)
{
    size_t size = MIN(sightings->size, MAX_SIGHTINGS * sizeof(uint64_t));
    DraftFile draft;
    if (draft_begin(&draft, folder, size) &&
        os_write_all(draft.file, sightings->data + sightings->size - size, size))
        draft_publish(&draft, SIGHTINGS);
    draft_end(&draft);
}

static int compare_sightings(const void *first, const void *second)
{
    return COMPARE(*(const uint64_t *)first, *(const uint64_t *)second);
}

/* ---- Choosing classes ---- */

static bool may_be_cached(const Class *cls)
{
    return !class_is_array(cls) && cache_note_of(cls) && class_is_as_parsed(cls);
}

/* Appends the Class * of each that is in the cache or has been sighted before, and lists the rest. */
static void choose_classes(int folder, Buffer *chosen)
{
    AUTO_BUFFER sightings = {0}, sorted = {0};
    read_sightings(folder, &sightings);
    buffer_append(&sorted, sightings.data, sightings.size);
    size_t count = ITEM_COUNT(uint64_t, sorted);
    qsort(sorted.data, count, sizeof(uint64_t), compare_sightings);
    for (const Loader *loader = vm->loaders; loader; loader = loader->next) {
        for (Class *cls = loader->classes; cls; cls = cls->next) {
            if (!may_be_cached(cls))
                continue;
            const uint64_t *key = &cls->cache_note->plain.low;
            if (cls->cache_note->cached || bsearch(key, sorted.data, count, sizeof *key, compare_sightings))
                buffer_append(chosen, &cls, sizeof(Class *));
            else
                buffer_append(&sightings, key, sizeof *key);
        }
    }
    if (sightings.size > sorted.size)
        write_sightings(folder, &sightings);
}

/* Whether the cache could have spared this run some work on the class. */
static bool has_news(const Class *cls)
{
    const CacheNote *note = cls->cache_note;
    if (!note->cached || note->questions || !content_keys_equal(note->packed, note->cached->packed))
        return true;
    for (uint32_t i = 0; i < cls->method_count; i++)
        if (cls->methods[i].bytecode && cls->methods[i].code != vm->untranslated &&
            !cached_class_code(note->cached, i).data)
            return true;
    return false;
}

/* By pack, and then roughly as they were defined, so that a later run reads a pack from front to back. */
static int compare_classes(const void *first, const void *second)
{
    const CacheNote *x = (*(Class *const *)first)->cache_note, *y = (*(Class *const *)second)->cache_note;
    return x->pack != y->pack ? COMPARE(x->pack->number, y->pack->number) : COMPARE(x, y);
}

/* ---- Saving ---- */

/* The pack is opened again, since another run may have added to it. */
static void save_pack(int folder, Class **classes, size_t count, CodeWriter *write_code)
{
    Pack old = {.number = classes[0]->cache_note->pack->number};
    pack_open(&old, folder, ".");
    PackWriter writer = {0};
    bool inherits = pack_inherit(&writer, &old);
    for (size_t i = 0; i < count; i++)
        cached_class_write(&writer, classes[i], write_code);
    pack_write(&writer, inherits ? &old : NULL, folder, old.number);
}

static void save(int folder, void *context)
{
    AUTO_BUFFER chosen = {0};
    choose_classes(folder, &chosen);
    Class **classes = ITEMS(Class *, chosen);
    size_t count = ITEM_COUNT(Class *, chosen);
    if (count)
        qsort(classes, count, sizeof(Class *), compare_classes);
    bool has_grown = false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool news = false;
        for (; end < count && classes[end]->cache_note->pack == classes[first]->cache_note->pack; end++)
            news = news || has_news(classes[end]);
        if (news)
            save_pack(folder, classes + first, end - first, *(CodeWriter **)context);
        has_grown = has_grown || news;
    }
    if (has_grown)
        cache_trim(folder, PACK_SUFFIX, MAX_CACHE_SIZE);
}

void class_cache_save(CodeWriter *write_code, bool at_exit)
{
    read_ahead_pause(); /* For good, so that the fork finds no lock taken. */
    if (class_cache_fell_short())
        chore_start(&(Chore){class_cache_folder(), save, &write_code, at_exit});
}
