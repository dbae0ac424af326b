/* pack.c: the files of the class cache.
 *
 *     | header | index: from a key to a class | a row for each text | the texts | the classes |
 *
 * The texts are those of all the constant pools, each once, so a run interns each once. A run reads only a
 * part of a pack. So each class and each text has a check of its own, and one that fails it is a miss. */
#include "cache.h"

#include "cjvm/base/cache.h"

#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define MAX_PACK_SIZE (128 * MB)

enum { SECONDS_IN_AN_HOUR = 60 * 60 };

typedef struct PackHeader {
    uint64_t checksum; /* Of the rest of the header. */
    uint32_t slot_count, text_count, texts_size, classes_size;
} PackHeader;

typedef struct IndexSlot {
    uint32_t key_bits;
    uint32_t class_at; /* Its offset among the classes, plus one; or 0. */
} IndexSlot;

typedef struct TextRow {
    uint32_t at, length;
    uint32_t check;
} TextRow;

/* A row in another's place does not pass, nor does one that a power cut has turned to zeroes. */
static uint32_t text_check(uint32_t hash, uint32_t number)
{
    return ~(hash + number);
}

/* ---- The parts ---- */

/* Code is good only for the build that made it, and the parser's verdict for one version of Java. */
static uint64_t identity(void)
{
    static _Atomic uint64_t known;
    if (!known)
        known = content_key_of_build().low + vm->known.object_class->major_version;
    return known;
}

/* Of a header or a class, each of which starts with this. */
static uint64_t checksum_of(const uint64_t *start, size_t size)
{
    return content_key(start + 1, size - sizeof *start, identity()).low;
}

static const IndexSlot *slots_of(const PackHeader *header)
{
    return (const IndexSlot *)(header + 1);
}

static const TextRow *rows_of(const PackHeader *header)
{
    return (const TextRow *)(slots_of(header) + header->slot_count);
}

static const char *texts_of(const PackHeader *header)
{
    return (const char *)(rows_of(header) + header->text_count);
}

static size_t classes_offset(const PackHeader *header)
{
    return align_up(sizeof *header + header->slot_count * sizeof(IndexSlot) +
                        header->text_count * sizeof(TextRow) + header->texts_size,
                    8);
}

static char *file_name(uint32_t number)
{
    return checked_format("%016zx-%03x" PACK_SUFFIX, (size_t)identity(), number);
}

/* ---- Reading ---- */

uint32_t pack_number_of(const Symbol *class_name)
{
    const char *first = strchr(class_name->text, '/'), *second = first ? strchr(first + 1, '/') : NULL;
    const char *end = second ? second : first ? first : class_name->text;
    return hash_bytes(class_name->text, (size_t)(end - class_name->text)) % PACK_COUNT;
}

void pack_open(Pack *pack, int at, const char *folder)
{
    AUTO_FREE char *name = file_name(pack->number), *path = checked_format("%s/%s", folder, name);
    struct stat status;
    int file = cache_open_file(at, path, &status);
    if (file < 0)
        return;
    size_t size = (size_t)status.st_size;
    const PackHeader *header =
        size < sizeof *header ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    /* The packs that go first are those that have not been used for longest. */
    if (time(NULL) - status.st_mtime > SECONDS_IN_AN_HOUR)
        futimens(file, NULL);
    close(file);
    if (header == MAP_FAILED)
        return;
    if (header->checksum != checksum_of(&header->checksum, sizeof *header) ||
        classes_offset(header) + header->classes_size != size) {
        munmap((void *)header, size);
        return;
    }
    pack->header = header;
    pack->symbols = checked_calloc(header->text_count, sizeof *pack->symbols);
}

/* NULL unless there is room for a class of the size that it claims. */
static const CachedClass *class_at_offset(const PackHeader *header, size_t offset)
{
    if (offset % 8 || offset + sizeof(CachedClass) > header->classes_size)
        return NULL;
    const CachedClass *cached = (const CachedClass *)((const char *)header + classes_offset(header) + offset);
    return cached->size >= sizeof *cached && cached->size <= header->classes_size - offset ? cached : NULL;
}

static bool class_is_sound(const CachedClass *cached)
{
    return cached && cached->checksum == checksum_of(&cached->checksum, cached->size);
}

const CachedClass *pack_find(const Pack *pack, ContentKey key)
{
    const PackHeader *header = pack->header;
    for (uint32_t i = 0; header && i < header->slot_count; i++) {
        IndexSlot slot = slots_of(header)[(key.low + i) & (header->slot_count - 1)];
        if (!slot.class_at)
            break;
        const CachedClass *cached =
            slot.key_bits == (uint32_t)key.high ? class_at_offset(header, slot.class_at - 1) : NULL;
        if (cached && (content_keys_equal(cached->packed, key) || content_keys_equal(cached->plain, key)))
            return class_is_sound(cached) ? cached : NULL;
    }
    return NULL;
}

/* NULL if the row points outside the texts. */
static const char *text_of(const PackHeader *header, const TextRow *row)
{
    return (size_t)row->at + row->length <= header->texts_size ? texts_of(header) + row->at : NULL;
}

static bool text_is_sound(const PackHeader *header, uint32_t number)
{
    const TextRow *row = &rows_of(header)[number];
    const char *text = text_of(header, row);
    return text && row->check == text_check(hash_bytes(text, row->length), number);
}

static void intern_batch(const Pack *pack, const PoolText *batch, const uint32_t *numbers, size_t count,
                         Loader *loader)
{
    symbols_intern(loader, batch, count);
    for (size_t i = 0; i < count; i++)
        if (symbol_is_permanent(*batch[i].symbol))
            atomic_store_explicit(&pack->symbols[numbers[i]], meta_encode(*batch[i].symbol),
                                  memory_order_release);
}

bool pack_intern(const Pack *pack, ConstantPool *pool, Loader *loader)
{
    PoolText batch[TEXT_BATCH];
    uint32_t numbers[TEXT_BATCH], count = 0;
    for (uint32_t i = 0; i < pool->count; i++) {
        if (pool->tags[i] != CONSTANT_Utf8)
            continue;
        uint32_t number = (uint32_t)pool->entries[i].number.i;
        MetaWord known = atomic_load_explicit(&pack->symbols[number], memory_order_acquire);
        if (known) {
            pool->entries[i].utf8 = meta_decode(known);
            continue;
        }
        if (!text_is_sound(pack->header, number))
            return false;
        const TextRow *row = &rows_of(pack->header)[number];
        numbers[count] = number;
        batch[count++] = (PoolText){text_of(pack->header, row), row->length, &pool->entries[i].utf8};
        if (count == TEXT_BATCH) {
            intern_batch(pack, batch, numbers, count, loader);
            count = 0;
        }
    }
    if (count)
        intern_batch(pack, batch, numbers, count, loader);
    return true;
}

const Symbol *pack_symbol(const Pack *pack, uint32_t number, Loader *loader)
{
    Constant entry = {.number.i = (int32_t)number};
    ConstantPool pool = {(uint8_t[]){CONSTANT_Utf8}, &entry, 1};
    return pack_intern(pack, &pool, loader) ? entry.utf8 : NULL;
}

/* ---- Writing ---- */

typedef struct SoughtText {
    const PackWriter *writer;
    const Symbol *text;
} SoughtText;

/* An entry of PackWriter.numbers is a text's number, in the arena. */
static bool has_text(const void *entry, const void *key)
{
    const SoughtText *sought = key;
    const TextRow *row = &ITEMS(TextRow, sought->writer->rows)[*(const uint32_t *)entry];
    return row->length == sought->text->length &&
           memcmp(sought->writer->texts.data + row->at, sought->text->text, row->length) == 0;
}

static uint32_t add_text(PackWriter *writer, uint32_t hash, const char *text, uint32_t length)
{
    uint32_t number = (uint32_t)ITEM_COUNT(TextRow, writer->rows);
    buffer_append(&writer->rows, &(TextRow){(uint32_t)writer->texts.size, length, text_check(hash, number)},
                  sizeof(TextRow));
    buffer_append(&writer->texts, text, length);
    table_insert(&writer->numbers, &writer->arena, hash, arena_copy(&writer->arena, &number, sizeof number));
    return number;
}

uint32_t pack_number_text(PackWriter *writer, const Symbol *text)
{
    const uint32_t *number = table_find(&writer->numbers, text->hash, has_text, &(SoughtText){writer, text});
    return number ? *number : add_text(writer, text->hash, text->text, text->length);
}

bool pack_inherit(PackWriter *writer, const Pack *old)
{
    const PackHeader *header = old->header;
    if (!header || classes_offset(header) + header->classes_size > MAX_PACK_SIZE / 2)
        return false;
    for (uint32_t i = 0; i < header->text_count; i++)
        if (!text_is_sound(header, i))
            return false;
    for (const TextRow *row = rows_of(header); row < rows_of(header) + header->text_count; row++)
        add_text(writer, hash_bytes(text_of(header, row), row->length), text_of(header, row), row->length);
    return true;
}

static bool is_same_key(const void *entry, const void *key)
{
    return content_keys_equal(*(const ContentKey *)entry, *(const ContentKey *)key);
}

static void add_class(PackWriter *writer, const CachedClass *cached)
{
    uint32_t hash = (uint32_t)cached->plain.low;
    if (writer->rows.size + writer->texts.size + writer->classes.size + cached->size > MAX_PACK_SIZE ||
        table_find(&writer->keys, hash, is_same_key, &cached->plain))
        return;
    table_insert(&writer->keys, &writer->arena, hash,
                 arena_copy(&writer->arena, &cached->plain, sizeof cached->plain));
    buffer_append(&writer->classes, cached, cached->size);
}

void pack_add(PackWriter *writer, Buffer *bytes)
{
    buffer_extend(bytes, -bytes->size & 7);
    CachedClass *cached = ITEMS(CachedClass, *bytes);
    cached->size = (uint32_t)bytes->size;
    cached->checksum = checksum_of(&cached->checksum, cached->size);
    add_class(writer, cached);
}

/* The classes after a damaged one are lost, since its size cannot be believed. */
static void add_old_classes(PackWriter *writer, const PackHeader *old)
{
    const CachedClass *cached;
    for (size_t at = 0; class_is_sound(cached = class_at_offset(old, at)); at += cached->size)
        add_class(writer, cached);
}

static void index_key(IndexSlot *slots, uint32_t slot_count, ContentKey key, size_t class_at)
{
    uint64_t i = key.low;
    while (slots[i & (slot_count - 1)].class_at)
        i++;
    slots[i & (slot_count - 1)] = (IndexSlot){(uint32_t)key.high, (uint32_t)class_at + 1};
}

/* Makes all that comes before the classes. */
static void write_front(const PackWriter *writer, Buffer *out)
{
    PackHeader header = {.slot_count = 1,
                         .text_count = (uint32_t)ITEM_COUNT(TextRow, writer->rows),
                         .texts_size = (uint32_t)writer->texts.size,
                         .classes_size = (uint32_t)writer->classes.size};
    while (header.slot_count <= 3 * writer->keys.count)
        header.slot_count *= 2;
    header.checksum = checksum_of(&header.checksum, sizeof header);
    buffer_append(out, &header, sizeof header);
    IndexSlot *slots = buffer_extend(out, header.slot_count * sizeof *slots);
    for (size_t at = 0; at < writer->classes.size;) {
        const CachedClass *cached = (const CachedClass *)(writer->classes.data + at);
        index_key(slots, header.slot_count, cached->plain, at);
        if (cached->packed.low)
            index_key(slots, header.slot_count, cached->packed, at);
        at += cached->size;
    }
    buffer_append(out, writer->rows.data, writer->rows.size);
    buffer_append(out, writer->texts.data, writer->texts.size);
    buffer_extend(out, classes_offset(&header) - out->size);
}

void pack_write(PackWriter *writer, const Pack *old, int folder, uint32_t number)
{
    if (old)
        add_old_classes(writer, old->header);
    AUTO_BUFFER front = {0};
    write_front(writer, &front);
    AUTO_FREE char *name = file_name(number);
    DraftFile draft;
    if (draft_begin(&draft, folder, front.size + writer->classes.size) &&
        os_write_all(draft.file, front.data, front.size) &&
        os_write_all(draft.file, writer->classes.data, writer->classes.size))
        draft_publish(&draft, name);
    draft_end(&draft);
    buffer_free(&writer->rows);
    buffer_free(&writer->texts);
    buffer_free(&writer->classes);
    arena_free(&writer->arena);
}
