/* pack_fuzzer.c: any damage to a file of the class cache. What is found in it must be what was written.
 *
 * Random bytes would all fail the first checksum. So an input is a list of edits to a sound pack. */
#include "cjvm/base/cache.h"
#include "fuzzer.h"
#include "loaders/cache/cache.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/mman.h>
#include <unistd.h>

#define FOLDER "packs"

enum { CLASS_COUNT = 12 };

/* Takes `length` bytes at `from` to `to`, or with no length stores `from` there. */
typedef struct Edit {
    uint16_t to, from;
    uint8_t length;
} __attribute__((packed)) Edit;

static Buffer classes[CLASS_COUNT], sound;
static const Symbol *texts[CLASS_COUNT];
static int folder, file;

static void write_sound_pack(void)
{
    PackWriter writer = {0};
    for (uint32_t i = 0; i < CLASS_COUNT; i++) {
        AUTO_FREE char *text = checked_format("text/%0*u", (int)i, i);
        REQUIRE(pack_number_text(&writer, texts[i] = symbol_of(text)) == i);
        CachedClass cached = {.plain = content_key(text, strlen(text), 0),
                              .packed = content_key(text, strlen(text), 1)};
        buffer_append(&classes[i], &cached, sizeof cached);
        buffer_append(&classes[i], text, strlen(text));
        pack_add(&writer, &classes[i]);
    }
    REQUIRE((folder = cache_open_folder(FOLDER)) >= 0);
    pack_write(&writer, NULL, folder, 0);
    cache_trim(folder, PACK_SUFFIX, 0); /* Those of other builds. */

    glob_t found;
    struct stat status;
    REQUIRE(glob(FOLDER "/*" PACK_SUFFIX, 0, NULL, &found) == 0);
    REQUIRE((file = open(found.gl_pathv[0], O_RDWR)) >= 0 && fstat(file, &status) == 0);
    REQUIRE(read(file, buffer_extend(&sound, status.st_size), status.st_size) == status.st_size);
    globfree(&found);
}

static void damage(const Edit *edits, size_t count)
{
    AUTO_BUFFER bytes = {0};
    buffer_append(&bytes, sound.data, sound.size);
    for (const Edit *edit = edits; edit < edits + count; edit++) {
        size_t to = edit->to % bytes.size, from = edit->from % bytes.size;
        if (edit->length)
            memmove(bytes.data + to, bytes.data + from, MIN(edit->length, bytes.size - MAX(to, from)));
        else
            bytes.data[to] = (char)edit->from;
    }
    REQUIRE(pwrite(file, bytes.data, bytes.size, 0) == (ssize_t)bytes.size);
}

static void check_class(const Pack *pack, const Buffer *written, ContentKey key)
{
    const CachedClass *cached = pack_find(pack, key);
    REQUIRE(!cached || memcmp(cached, written->data, written->size) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!sound.size) {
        fuzzer_boot();
        write_sound_pack();
    }
    damage((const Edit *)data, size / sizeof(Edit));
    Pack pack = {0};
    pack_open(&pack, folder, ".");
    if (!pack.header)
        return 0;
    for (uint32_t i = 0; i < CLASS_COUNT; i++) {
        check_class(&pack, &classes[i], ITEMS(CachedClass, classes[i])->plain);
        check_class(&pack, &classes[i], ITEMS(CachedClass, classes[i])->packed);
        const Symbol *text = pack_symbol(&pack, i, NULL);
        REQUIRE(!text || text == texts[i]);
    }
    PackWriter writer = {0};
    pack_write(&writer, pack_inherit(&writer, &pack) ? &pack : NULL, -1, 0); /* All but the file. */
    munmap((void *)pack.header, sound.size);
    free(pack.symbols);
    return 0;
}
