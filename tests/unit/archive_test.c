/* archive_test.c: the jimage and jar readers, on archives that are built here and then damaged. */
#include "classfile/jar.h"

#include <check.h>
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#define APPEND(buffer, ...) buffer_append(buffer, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

static void assert_contents(const Resource *resource, const void *expected, size_t size)
{
    ck_assert_uint_eq(resource->size, size);
    ck_assert_mem_eq(resource->bytes, expected, size);
}

/* ---- lib/modules ---- */

static const char strings[] = "\0m\0p\0C\0class\0zip\0compact-cp\0(L;)V";
enum { M = 1, P = 3, C = 5, CLASS = 7, ZIP = 13, COMPACT = 17, OUTLINE = 28 };

static const uint8_t plain_class[] = {0xca, 0xfe, 0xba, 0xbe, 0,   0,   0,   61,  0,   4,
                                      1,    0,    1,    'C',  7,   0,   1,   1,   0,   8,
                                      '(',  'L',  'p',  '/',  'C', ';', ')', 'V', 0xee};
static const uint8_t compact_class[] = {
    0xca, 0xfe, 0xba, 0xbe,           0,    0,    0, 61,       0,   4, 23, 0xa0 | C, 7,
    0,    1,    25,   0xa0 | OUTLINE, 0xa3, 0xc0, P, 0xa0 | C, 0xee};

/* Puts the header of a compressed resource before `bytes`. */
static void wrap(Buffer *bytes, uint32_t method, uint64_t plain_size)
{
    Buffer wrapped = {0};
    buffer_append(&wrapped, &(uint32_t){0xcafefafa}, 4);
    buffer_append(&wrapped, (uint64_t[]){bytes->size, plain_size}, 16);
    buffer_append(&wrapped, (uint32_t[]){method, UINT32_MAX}, 8);
    APPEND(&wrapped, 1);
    buffer_append(&wrapped, bytes->data, bytes->size);
    buffer_free(bytes);
    *bytes = wrapped;
}

enum { COMPACTED = 1, ZIPPED = 2, PACKINGS = 4 };

/* An image of the one resource /m/p/C.class. */
static void build_image(Buffer *image, int packing)
{
    AUTO_BUFFER bytes = {0};
    if (packing & COMPACTED) {
        buffer_append(&bytes, compact_class, sizeof compact_class);
        wrap(&bytes, COMPACT, sizeof plain_class);
    } else {
        buffer_append(&bytes, plain_class, sizeof plain_class);
    }
    if (packing & ZIPPED) {
        uint8_t zipped[200];
        uLongf size = sizeof zipped, plain_size = bytes.size;
        ck_assert_int_eq(compress(zipped, &size, (uint8_t *)bytes.data, plain_size), Z_OK);
        bytes.size = 0;
        buffer_append(&bytes, zipped, size);
        wrap(&bytes, ZIP, plain_size);
    }
    uint8_t location[] = {
        8, M, 16, P, 24, C, 32, CLASS, 48, packing ? (uint8_t)bytes.size : 0, 56, sizeof plain_class, 0};
    uint32_t header[] = {0xcafedada, 0x10000, 0, 1, 1, sizeof location, sizeof strings, UINT32_MAX, 0};
    buffer_append(image, header, sizeof header);
    buffer_append(image, location, sizeof location);
    buffer_append(image, strings, sizeof strings);
    buffer_append(image, bytes.data, bytes.size);
}

START_TEST(image_resources_are_unpacked)
{
    AUTO_BUFFER bytes = {0};
    build_image(&bytes, _i);
    Jimage image;
    ck_assert_ptr_null(jimage_parse(&image, (uint8_t *)bytes.data, bytes.size));
    AUTO_RESOURCE resource = {0};
    static const char *const others[] = {"",           "/m/p/C",      "/m/p/C.classy",
                                         "/m/C.class", "m/p/C.class", "/m/p/D.class"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_int_eq(jimage_read(&image, others[i], &resource), READ_MISSING);
    ck_assert_int_eq(jimage_read(&image, "/m/p/C.class", &resource), READ_OK);
    assert_contents(&resource, plain_class, sizeof plain_class);
}

/* Reads from a copy that ends at an unreadable page. */
static ReadResult read_guarded(const Buffer *bytes, size_t size)
{
    size_t page = os_page_size();
    uint8_t *memory = os_reserve(NULL, 2 * page);
    mprotect(memory + page, page, PROT_NONE);
    Jimage image;
    AUTO_RESOURCE resource = {0};
    ReadResult result = jimage_parse(&image, memcpy(memory + page - size, bytes->data, size), size)
                            ? READ_DAMAGED
                            : jimage_read(&image, "/m/p/C.class", &resource);
    if (result == READ_OK && resource.bytes >= memory && resource.bytes <= memory + page)
        ck_assert(resource.size <= (size_t)(memory + page - resource.bytes));
    os_release(memory, 2 * page);
    return result;
}

START_TEST(a_damaged_image_is_never_read_out_of_bounds)
{
    AUTO_BUFFER bytes = {0};
    build_image(&bytes, _i);
    for (size_t at = 0; at < bytes.size; at++) {
        ck_assert_int_eq(read_guarded(&bytes, at), READ_DAMAGED);
        for (int bit = 0; bit < 8; bit++) {
            bytes.data[at] ^= (char)(1 << bit);
            read_guarded(&bytes, bytes.size);
            bytes.data[at] ^= (char)(1 << bit);
        }
    }
}

START_TEST(the_jdk_image_has_object)
{
    AUTO_FREE char *path = checked_format("%s/lib/modules", getenv("JAVA_HOME"));
    Jimage image;
    AUTO_RESOURCE resource = {0};
    ck_assert_ptr_null(jimage_map(&image, path));
    ck_assert_int_eq(jimage_read(&image, "/java.base/java/lang/Absent.class", &resource), READ_MISSING);
    ck_assert_int_eq(jimage_read(&image, "/java.base/java/lang/Object.class", &resource), READ_OK);
    ck_assert_mem_eq(resource.bytes, plain_class, 4);
    ck_assert_ptr_nonnull(memmem(resource.bytes, resource.size, "Object.java", 11));
    ck_assert_str_eq(jimage_map(&image, "/dev/null/absent"), strerror(ENOTDIR));
}

/* ---- Jars ---- */

typedef struct Entry {
    const char *name, *text;
} Entry;

/* Stored entries, the last of which has no name. */
static void build_jar(Buffer *jar, const Entry *entries, const char *comment)
{
    AUTO_BUFFER directory = {0};
    size_t start = jar->size;
    uint16_t count = 0;
    for (const Entry *entry = entries; entry->name; entry++, count++) {
        uint32_t size = (uint32_t)strlen(entry->text);
        ZipRecord record = {.signature = RECORD_SIGNATURE,
                            .crc = (uint32_t)crc32(0, (const uint8_t *)entry->text, size),
                            .packed_size = size,
                            .size = size,
                            .name_size = (uint16_t)strlen(entry->name),
                            .offset = (uint32_t)(jar->size - start)};
        buffer_append(&directory, &record, sizeof record);
        buffer_printf(&directory, "%s", entry->name);
        APPEND(jar, 'P', 'K', 3, 4);
        buffer_append(jar, (char *)&record + offsetof(ZipRecord, needed), 26);
        buffer_printf(jar, "%s%s", entry->name, entry->text);
    }
    ZipEnd end = {END_SIGNATURE,
                  0,
                  0,
                  count,
                  count,
                  (uint32_t)directory.size,
                  (uint32_t)(jar->size - start),
                  (uint16_t)strlen(comment)};
    buffer_append(jar, directory.data, directory.size);
    buffer_append(jar, &end, sizeof end);
    buffer_printf(jar, "%s", comment);
}

static Jar *open_bytes(const Buffer *bytes, size_t size)
{
    int file = memfd_create("jar", 0);
    ck_assert(write(file, bytes->data, size) == (ssize_t)size);
    AUTO_FREE char *path = checked_format("/proc/self/fd/%d", file);
    Jar *jar = jar_open(path);
    close(file);
    return jar;
}

static void assert_entry(const Jar *jar, const char *name, const char *text)
{
    AUTO_RESOURCE resource = {0};
    ck_assert_int_eq(jar_read(jar, name, &resource), text ? READ_OK : READ_MISSING);
    if (text)
        assert_contents(&resource, text, strlen(text));
}

START_TEST(jar_entries_are_read_despite_a_script_and_a_comment)
{
    AUTO_FREE char *large = checked_format("%3000000d", 1);
    AUTO_BUFFER bytes = {0};
    buffer_printf(&bytes, "%s", _i & 1 ? "#!/bin/sh\n" : "");
    build_jar(
        &bytes,
        (Entry[]){{"twice", "1"}, {"empty", ""}, {"large", large}, {"\xc3\xa9", "e"}, {"twice", "2"}, {0}},
        _i & 2 ? "a comment" : "");
    Jar *jar = open_bytes(&bytes, bytes.size);
    assert_entry(jar, "twice", "2");
    assert_entry(jar, "empty", "");
    assert_entry(jar, "large", large);
    assert_entry(jar, "\xc3\xa9", "e");
    assert_entry(jar, "Twice", NULL);
    ck_assert(!jar_is_signed(jar) && !jar_has_index(jar) && !jar_has_variant(jar, "twice"));
    jar_close(jar);
}

START_TEST(what_makes_a_jar_unusual_is_noticed)
{
    AUTO_BUFFER bytes = {0};
    build_jar(&bytes,
              (Entry[]){{"A", "base"},
                        {"META-INF/versions/11/A", "new"},
                        {"B/", ""},
                        {"meta-inf/key.rsa", ""},
                        {"META-INF/INDEX.LIST", ""},
                        {"META-INF/manifest.mf", "A: b\n"},
                        {0}},
              "");
    Jar *jar = open_bytes(&bytes, bytes.size);
    ck_assert(jar_has_variant(jar, "A") && jar_has_variant(jar, "B") && jar_is_signed(jar) &&
              jar_has_index(jar));
    assert_entry(jar, "A", "base");
    assert_entry(jar, "B", NULL);
    AUTO_MANIFEST manifest = {0};
    ck_assert(jar_read_manifest(jar, &manifest) && !manifest.is_regular);
    jar_close(jar);
}

START_TEST(an_unusual_jar_is_read_but_not_called_regular)
{
    const char *names[] = {"plain", "\xed\x95\x9c", "\xf0\x9f\x98\x80", "\xe9"};
    AUTO_BUFFER bytes = {0};
    build_jar(&bytes, (Entry[]){{names[_i], "other"}, {MANIFEST_NAME, "A: b\n"}, {"A", "class"}, {0}}, "");
    buffer_extend(&bytes, _i == 0 ? 100 : 0);
    Jar *jar = open_bytes(&bytes, bytes.size);
    assert_entry(jar, "A", "class");
    AUTO_MANIFEST manifest = {0};
    ck_assert(jar_read_manifest(jar, &manifest) && !manifest.is_regular);
    ck_assert_str_eq(manifest_value(&manifest, "A"), "b");
    jar_close(jar);
}

START_TEST(a_damaged_jar_never_gives_wrong_bytes)
{
    AUTO_BUFFER bytes = {0};
    build_jar(&bytes, (Entry[]){{"a", "first"}, {"b", "second"}, {0}}, "");
    for (size_t at = 0; at < bytes.size; at++) {
        ck_assert_ptr_null(open_bytes(&bytes, at));
        for (int bit = 0; bit < 8; bit++) {
            bytes.data[at] ^= (char)(1 << bit);
            Jar *jar = open_bytes(&bytes, bytes.size);
            AUTO_RESOURCE resource = {0};
            if (jar && jar_read(jar, "b", &resource) == READ_OK)
                assert_contents(&resource, "second", 6);
            if (jar)
                jar_close(jar);
            bytes.data[at] ^= (char)(1 << bit);
        }
    }
}

/* The one record of a jar that build_jar has made of the entry "a". */
static ZipRecord *only_record(const Buffer *bytes)
{
    return (ZipRecord *)(bytes->data + bytes->size - sizeof(ZipEnd) - sizeof(ZipRecord) - 1);
}

/* Moves that record's size into a zip64 field, which is given `size`. */
static void widen_size(Buffer *bytes, uint64_t size)
{
    only_record(bytes)->size = UINT32_MAX;
    only_record(bytes)->extra_size = 12;
    bytes->size -= sizeof(ZipEnd);
    ZipEnd end = *(ZipEnd *)(bytes->data + bytes->size);
    end.directory_size += 12;
    APPEND(bytes, 1, 0, 8, 0);
    buffer_append(bytes, &size, sizeof size);
    buffer_append(bytes, &end, sizeof end);
}

static ReadResult read_only_entry(const Buffer *bytes)
{
    Jar *jar = open_bytes(bytes, bytes->size);
    AUTO_RESOURCE resource = {0};
    ReadResult result = jar_read(jar, "a", &resource);
    if (result == READ_OK)
        assert_contents(&resource, "text", 4);
    jar_close(jar);
    return result;
}

static void *expect_text(void *bytes)
{
    ck_assert_int_eq(read_only_entry(bytes), READ_OK);
    return NULL;
}

START_TEST(a_zip64_entry_is_read_on_any_thread)
{
    AUTO_BUFFER bytes = {0};
    build_jar(&bytes, (Entry[]){{"a", "text"}, {0}}, "");
    widen_size(&bytes, 4);
    expect_text(&bytes);
    setenv("TZ", "ABC-3", 1);       /* libzip's C library parses this. */
    for (int i = 0; i < 100; i++) { /* These move the environment, which that library must follow. */
        AUTO_FREE char *name = checked_format("FILLER%d", i);
        setenv(name, "", 1);
    }
    pthread_t other;
    pthread_create(&other, NULL, expect_text, &bytes);
    pthread_join(other, NULL);
}

START_TEST(an_entry_needs_its_local_header_and_its_checksum)
{
    AUTO_BUFFER bytes = {0};
    build_jar(&bytes, (Entry[]){{"a", "text"}, {0}}, "");
    if (_i & 1)
        widen_size(&bytes, 4);
    bytes.data[_i & 2 ? sizeof(ZipLocalHeader) + 1 : 0]++;
    ck_assert_int_eq(read_only_entry(&bytes), READ_DAMAGED);
}

START_TEST(a_huge_entry_is_refused_by_its_stated_size)
{
    AUTO_BUFFER bytes = {0};
    build_jar(&bytes, (Entry[]){{"a", "text"}, {0}}, "");
    only_record(&bytes)->size = MAX_RESOURCE_SIZE + 1;
    ck_assert_int_eq(read_only_entry(&bytes), READ_TOO_LARGE);
    widen_size(&bytes, 4 * GB);
    ck_assert_int_eq(read_only_entry(&bytes), READ_TOO_LARGE);
}

/* ---- Manifests ---- */

START_TEST(a_huge_manifest_is_refused)
{
    AUTO_FREE char *text = checked_format("A: %9000000d\n", 1);
    AUTO_BUFFER bytes = {0};
    build_jar(&bytes, (Entry[]){{MANIFEST_NAME, text}, {0}}, "");
    Jar *jar = open_bytes(&bytes, bytes.size);
    AUTO_MANIFEST manifest = {0};
    ck_assert(!jar_read_manifest(jar, &manifest));
    jar_close(jar);
}

static Manifest manifest_of(const char *text)
{
    Manifest manifest = {.file = {.bytes = (const uint8_t *)text, .size = strlen(text)}};
    manifest_parse(&manifest);
    return manifest;
}

START_TEST(manifest_values_are_joined_and_found_in_any_case)
{
    AUTO_MANIFEST manifest = manifest_of("main-class: He\r\n l\n lo\r\nEmpty: \n\r\nName: x\nSealed: true\n");
    ck_assert(manifest.is_regular && manifest.has_sections);
    ck_assert_str_eq(manifest_value(&manifest, "Main-Class"), "Hello");
    ck_assert_str_eq(manifest_value(&manifest, "Empty"), "");
    ck_assert_ptr_null(manifest_value(&manifest, "Sealed"));
    AUTO_MANIFEST plain = manifest_of("A: b\n\n\n");
    ck_assert(plain.is_regular && !plain.has_sections);
}

START_TEST(manifest_lines_end_in_any_way)
{
    const char *texts[] = {"A: b\rC: d\r e\r", "A: b\r\nC: d\r e\n\r", "A: b\nC: de", "A: b\rC: d\r e"};
    AUTO_MANIFEST manifest = manifest_of(texts[_i]);
    ck_assert_str_eq(manifest_value(&manifest, "A"), "b");
    ck_assert_str_eq(manifest_value(&manifest, "C"), "de");
    ck_assert(!manifest.has_sections);
    ck_assert_int_eq(manifest.is_regular, _i < 2); /* java.util.jar drops a last line that has no end. */
}

START_TEST(doubtful_manifests_are_irregular)
{
    AUTO_FREE char *long_line = checked_format("A: %600d\n", 1);
    const char *texts[] = {"A: b", "A:b\n", "A\n", " b\n", "A b: c\n", ": c\n", "A: b\na: c\n", long_line};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        AUTO_MANIFEST manifest = manifest_of(texts[i]);
        ck_assert_msg(!manifest.is_regular, "%s", texts[i]);
    }
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("archive");
    TCase *tests = tcase_create("archive");
    tcase_add_loop_test(tests, image_resources_are_unpacked, 0, PACKINGS);
    tcase_add_loop_test(tests, a_damaged_image_is_never_read_out_of_bounds, 0, PACKINGS);
    tcase_add_test(tests, the_jdk_image_has_object);
    tcase_add_loop_test(tests, jar_entries_are_read_despite_a_script_and_a_comment, 0, 4);
    tcase_add_test(tests, what_makes_a_jar_unusual_is_noticed);
    tcase_add_loop_test(tests, an_unusual_jar_is_read_but_not_called_regular, 0, 4);
    tcase_add_test(tests, a_damaged_jar_never_gives_wrong_bytes);
    tcase_add_test(tests, a_zip64_entry_is_read_on_any_thread);
    tcase_add_loop_test(tests, an_entry_needs_its_local_header_and_its_checksum, 0, 4);
    tcase_add_test(tests, a_huge_entry_is_refused_by_its_stated_size);
    tcase_add_test(tests, a_huge_manifest_is_refused);
    tcase_add_test(tests, manifest_values_are_joined_and_found_in_any_case);
    tcase_add_loop_test(tests, manifest_lines_end_in_any_way, 0, 4);
    tcase_add_test(tests, doubtful_manifests_are_irregular);
    suite_add_tcase(suite, tests);
    return suite;
}
