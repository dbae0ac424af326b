/* base_test.c: buffers, arenas, tables, UTF-8, files and container limits; and symbols. */
#include "base/container.h"
#include "loaders/loaders.h"

#include <check.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static uint32_t next_random(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 8;
}

static bool is_filled(const char *bytes, size_t size, char value)
{
    return !size || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static void open_region(void)
{
    ck_assert(vm_reserve(0));
}

static void run_on_threads(void *(*body)(void *), void *results[4])
{
    pthread_t threads[4];
    for (intptr_t i = 0; i < 4; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, body, (void *)i), 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], &results[i]);
}

/* ---- Buffers ---- */

START_TEST(buffer_grows_and_stays_terminated)
{
    AUTO_BUFFER buffer = {0};
    buffer_append(&buffer, NULL, 0);
    ck_assert_str_eq(buffer.data, "");
    buffer_printf(&buffer, "%d-%s", 42, "x");
    buffer_append(&buffer, "yz!", 2);
    ck_assert_str_eq(buffer.data, "42-xyz");
    buffer_printf(&buffer, "%5000d", 7);
    ck_assert_uint_eq(buffer.size, 5006);
    ck_assert_str_eq(buffer.data + 5004, " 7");
    ck_assert(is_filled(buffer_extend(&buffer, 100000), 100001, 0));
}

/* ---- Arenas ---- */

START_TEST(arena_blocks_are_zeroed_and_disjoint_even_when_reused)
{
    enum { BLOCKS = 300 };
    uint32_t seed = 1;
    for (int round = 0; round < 5; round++) {
        Arena arena = {0};
        char *blocks[BLOCKS];
        size_t sizes[BLOCKS];
        for (int i = 0; i < BLOCKS; i++) {
            sizes[i] = next_random(&seed) % (i % 10 ? 200 : 100000);
            blocks[i] = arena_alloc(&arena, sizes[i]);
            ck_assert((uintptr_t)blocks[i] % 8 == 0 && is_filled(blocks[i], sizes[i], 0));
            memset(blocks[i], i | 1, sizes[i]);
        }
        for (int i = 0; i < BLOCKS; i++)
            ck_assert(is_filled(blocks[i], sizes[i], (char)(i | 1)));
        ck_assert_uint_eq(arena_region_used(), arena.size);
        arena_free(&arena);
        ck_assert_uint_eq(arena_region_used(), 0);
    }
}

START_TEST(small_arenas_are_cheap_and_their_chunks_are_reused)
{
    static Arena arenas[1000];
    size_t extent = 0;
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < COUNT_OF(arenas); i++)
            arena_alloc(&arenas[i], 300);
        ck_assert_uint_eq(arena_region_used(), COUNT_OF(arenas) * KB);
        for (size_t i = 0; i < COUNT_OF(arenas); i++)
            arena_free(&arenas[i]);
        extent = extent ? extent : arena_region_extent();
        ck_assert_uint_eq(arena_region_extent(), extent);
    }
}

START_TEST(an_image_of_the_region_carries_on)
{
    Arena *arena = arena_region_open(os_reserve(NULL, MB), MB, sizeof *arena);
    char *start = (char *)((uintptr_t)arena & ~(os_page_size() - 1));
    char *first = arena_copy(arena, "kept", 5);
    ck_assert_ptr_eq(arena_region_open(start, MB, sizeof *arena), arena);
    ck_assert_ptr_eq(arena_alloc(arena, 8), first + 8);
    ck_assert_str_eq(first, "kept");
}

static void *fill_blocks(void *number)
{
    enum { BLOCKS = 20000 };
    char mark = (char)((intptr_t)number + 1);
    AUTO_FREE char **blocks = checked_calloc(BLOCKS, sizeof *blocks);
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = memset(arena_alloc(&vm->arena, 24), mark, 24);
    for (int i = 0; i < BLOCKS; i++)
        if (!is_filled(blocks[i], 24, mark))
            return blocks[i];
    return NULL;
}

START_TEST(threads_share_an_arena)
{
    void *overwritten[4];
    run_on_threads(fill_blocks, overwritten);
    for (int i = 0; i < 4; i++)
        ck_assert_ptr_null(overwritten[i]);
}

/* ---- Tables ---- */

static bool is_same(const void *entry, const void *key)
{
    return entry == key;
}

/* Few hashes, so that searches run long and cross removed entries. */
START_TEST(table_agrees_with_a_model)
{
    static bool present[500];
    Table table = {0};
    uint32_t seed = 2, count = 0;
    for (int step = 0; step < 50000; step++) {
        uint32_t i = next_random(&seed) % COUNT_OF(present), hash = i % 97 * 31;
        if (table_find(&table, hash, is_same, &present[i]) != (present[i] ? &present[i] : NULL))
            ck_abort_msg("step %d", step);
        if (present[i])
            table_remove(&table, hash, &present[i]);
        else
            table_insert(&table, &vm->arena, hash, &present[i]);
        present[i] = !present[i];
        count += present[i] ? 1 : -1;
    }
    ck_assert_uint_eq(table.count, count);
    bool *entry;
    for (uint32_t cursor = 0; (entry = table_next(&table, &cursor)); count--) {
        ck_assert(*entry);
        table_remove(&table, (uint32_t)(entry - present) % 97 * 31, entry);
    }
    ck_assert_uint_eq(count, 0);
    ck_assert_uint_eq(table.count, 0);
}

START_TEST(a_busy_table_does_not_keep_growing)
{
    enum { LIVE = 100 };
    Table table = {0};
    Arena arena = {0};
    for (uintptr_t i = 2; i < 300000; i++) {
        uintptr_t old = i - LIVE;
        table_insert(&table, &arena, hash_bytes(&i, sizeof i), (void *)i);
        if (i >= LIVE + 2)
            table_remove(&table, hash_bytes(&old, sizeof old), (void *)old);
    }
    ck_assert_uint_eq(table.count, LIVE);
    ck_assert_uint_le(arena.size, 64 * KB);
}

START_TEST(every_byte_reaches_the_hash)
{
    char bytes[40] = {0};
    for (size_t size = 1; size <= sizeof bytes; size++) {
        uint32_t plain = hash_bytes(bytes, size);
        ck_assert_uint_ne(plain, hash_bytes(bytes, size - 1));
        for (size_t i = 0; i < size; i++) {
            bytes[i] = 1;
            ck_assert_uint_ne(hash_bytes(bytes, size), plain);
            bytes[i] = 0;
        }
    }
}

/* ---- Symbols ---- */

enum { SYMBOL_COUNT = 60000 };

static void *intern_many(void *unused)
{
    const Symbol **symbols = checked_calloc(SYMBOL_COUNT, sizeof *symbols);
    for (int i = 0; i < SYMBOL_COUNT; i++) {
        char text[16];
        symbols[i] = symbol_intern(text, (size_t)snprintf(text, sizeof text, "name%d", i));
    }
    return symbols;
}

START_TEST(threads_agree_on_symbols)
{
    ck_assert_ptr_null(symbol_find("name7", 5));
    void *lists[4];
    run_on_threads(intern_many, lists);
    const Symbol *seventh = ((const Symbol **)lists[0])[7];
    ck_assert_str_eq(seventh->text, "name7");
    ck_assert_ptr_eq(symbol_find("name7 and more", 5), seventh);
    ck_assert_uint_eq(symbol_of("")->length, 0);
    for (int i = 3; i >= 0; i--) {
        ck_assert(memcmp(lists[i], lists[0], SYMBOL_COUNT * sizeof(Symbol *)) == 0);
        free(lists[i]);
    }
}

START_TEST(frozen_symbols_are_still_found)
{
    const Symbol *early = symbol_of("early");
    symbols_freeze();
    AUTO_FREE const Symbol **later = intern_many(NULL);
    ck_assert_ptr_eq(symbol_of("early"), early);
    ck_assert_ptr_eq(symbol_find("name7", 5), later[7]);
}

static const Symbol *numbered(Loader *loader, int number)
{
    AUTO_FREE char *text = checked_format("%0*d", 1 + number % 300, number);
    return loader ? symbol_held_by(loader, text, strlen(text)) : symbol_find(text, strlen(text));
}

START_TEST(a_symbol_goes_with_its_last_holder)
{
    enum { COUNT = 20000 };
    Loader first = {0}, second = {0}, third = {0};
    for (int i = 0; i < COUNT; i++) {
        const Symbol *symbol = numbered(&first, i);
        ck_assert(numbered(i % 3 == 1 ? &second : &first, i) == symbol);
        if (i % 3 == 2)
            symbol_of(symbol->text);
    }
    symbols_release(&first);
    for (int i = 0; i < COUNT; i++)
        ck_assert_int_eq(numbered(NULL, i) != NULL, i % 3 != 0);
    symbols_release(&second);
    for (int i = 0; i < COUNT; i++)
        ck_assert_int_eq(numbered(NULL, i) != NULL, i % 3 == 2);

    size_t size = vm->arena.size;
    for (int i = 0; i < COUNT; i++)
        ck_assert_int_eq(strtol(numbered(&third, i)->text, NULL, 10), i);
    ck_assert_uint_eq(vm->arena.size, size);
}

/* ---- Text ---- */

START_TEST(every_unit_survives_encoding)
{
    for (uint32_t unit = 0; unit <= UINT16_MAX; unit++) {
        char bytes[3];
        uint16_t decoded;
        size_t size = (size_t)utf8_encode((uint16_t)unit, bytes);
        if (!utf8_is_valid((uint8_t *)bytes, size) || utf8_decode(bytes, size, &decoded) != 1 ||
            decoded != unit)
            ck_abort_msg("U+%04X", unit);
    }
}

START_TEST(a_bad_sequence_is_found_at_any_position)
{
    static const char *const bad[] = {
        "", "\x80", "\xc3", "\xe2\x82", "\xc1\x81", "\xe0\x80\x80", "\xf0\x9f\x98\x80", "\xff"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        size_t length = MAX(strlen(bad[i]), 1);
        for (size_t at = 0; at + length <= 21; at++) {
            uint8_t text[21];
            ck_assert(utf8_is_valid(memset(text, 'a', sizeof text), sizeof text));
            memcpy(text + at, bad[i], length);
            ck_assert(!utf8_is_valid(text, sizeof text));
        }
    }
}

START_TEST(decoding_takes_standard_utf8_and_replaces_the_malformed)
{
    static const char text[] = "a\xf0\x9f\x98\x80\xff\xe2\x82";
    uint16_t units[6], expected[] = {'a', 0xd83d, 0xde00, 0xfffd, 0xfffd, 0xfffd};
    ck_assert_uint_eq(utf8_decode(text, strlen(text), NULL), 6);
    ck_assert_uint_eq(utf8_decode(text, strlen(text), units), 6);
    ck_assert_mem_eq(units, expected, sizeof units);
}

START_TEST(url_paths_are_decoded)
{
    char path[] = "/a%20b/%25+%c3%A9";
    ck_assert(url_path_decode(path));
    ck_assert_str_eq(path, "/a b/%+\xc3\xa9");
    ck_assert(!url_path_decode((char[]){"/a%2"}));
    ck_assert(!url_path_decode((char[]){"/a%00"}));
}

/* ---- The operating system ---- */

static char root[] = "/tmp/cjvm-base-XXXXXX";

static void make_root(void)
{
    ck_assert_ptr_nonnull(mkdtemp(root));
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    return remove(path);
}

static void remove_root(void)
{
    nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *text)
{
    AUTO_FREE char *path = checked_format("%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

START_TEST(cgroup_v2_takes_the_least_limit_of_the_ancestors)
{
    put("a/memory.max", "1048576\n");
    put("a/b/memory.max", "max\n");
    put("a/cpu.max", "max 100000\n");
    put("a/b/cpu.max", "150000 100000\n");
    ck_assert_uint_eq(container_memory_limit("0::/a/b\n", root), MB);
    ck_assert_uint_eq(container_processor_limit("0::/a/b\n", root), 2);
    ck_assert_uint_eq(container_processor_limit("0::/a\n", root), UINT64_MAX);
    ck_assert_uint_eq(container_memory_limit("0::/\n", root), UINT64_MAX);
    ck_assert_uint_eq(container_memory_limit("", root), UINT64_MAX);
}

START_TEST(cgroup_v1_finds_a_container_at_the_root)
{
    const char *groups = "5:cpuset:/other\n4:cpuacct,cpu:/docker/1\n3:memory:/docker/1\n0::/\n";
    put("memory/memory.limit_in_bytes", "2097152\n");
    put("cpu/cpu.cfs_period_us", "100000\n");
    put("cpu/cpu.cfs_quota_us", "-1\n");
    ck_assert_uint_eq(container_memory_limit(groups, root), 2 * MB);
    ck_assert_uint_eq(container_processor_limit(groups, root), UINT64_MAX);
    put("cpu/cpu.cfs_quota_us", "300000\n");
    ck_assert_uint_eq(container_processor_limit(groups, root), 3);
}

START_TEST(files_are_read_whole)
{
    AUTO_BUFFER text = {0};
    put("file", "contents");
    ck_assert(chdir(root) == 0 && os_read_file("file", &text) && os_read_file("file", &text));
    ck_assert_str_eq(text.data, "contentscontents");
    ck_assert(!os_read_file("absent", &text) && errno == ENOENT);
    ck_assert(!os_read_file(".", &text) && errno == EISDIR);
    ck_assert(os_read_file("/proc/self/smaps", &text)); /* Its size is given as 0. */
    ck_assert_uint_eq(strlen(text.data), text.size);
    ck_assert_uint_gt(text.size, 2 * KB);
}

START_TEST(discarding_spares_partial_pages)
{
    size_t page = os_page_size();
    char *memory = memset(os_reserve(NULL, 3 * page), 1, 3 * page);
    os_discard(memory + 1, 3 * page - 2);
    ck_assert(is_filled(memory, page, 1) && is_filled(memory + page, page, 0) &&
              is_filled(memory + 2 * page, page, 1));
    os_release(memory, 3 * page);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("base");
    TCase *memory = tcase_create("memory");
    tcase_add_checked_fixture(memory, open_region, NULL);
    tcase_add_test(memory, buffer_grows_and_stays_terminated);
    tcase_add_test(memory, arena_blocks_are_zeroed_and_disjoint_even_when_reused);
    tcase_add_test(memory, small_arenas_are_cheap_and_their_chunks_are_reused);
    tcase_add_test(memory, an_image_of_the_region_carries_on);
    tcase_add_test(memory, threads_share_an_arena);
    tcase_add_test(memory, table_agrees_with_a_model);
    tcase_add_test(memory, a_busy_table_does_not_keep_growing);
    tcase_add_test(memory, every_byte_reaches_the_hash);
    tcase_add_test(memory, threads_agree_on_symbols);
    tcase_add_test(memory, frozen_symbols_are_still_found);
    tcase_add_test(memory, a_symbol_goes_with_its_last_holder);
    suite_add_tcase(suite, memory);

    TCase *text = tcase_create("text");
    tcase_add_test(text, every_unit_survives_encoding);
    tcase_add_test(text, a_bad_sequence_is_found_at_any_position);
    tcase_add_test(text, decoding_takes_standard_utf8_and_replaces_the_malformed);
    tcase_add_test(text, url_paths_are_decoded);
    suite_add_tcase(suite, text);

    TCase *system = tcase_create("system");
    tcase_add_unchecked_fixture(system, make_root, remove_root);
    tcase_add_test(system, cgroup_v2_takes_the_least_limit_of_the_ancestors);
    tcase_add_test(system, cgroup_v1_finds_a_container_at_the_root);
    tcase_add_test(system, files_are_read_whole);
    tcase_add_test(system, discarding_spares_partial_pages);
    suite_add_tcase(suite, system);
    return suite;
}
