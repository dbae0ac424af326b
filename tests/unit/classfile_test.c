/* classfile_test.c: the parser, on the JDK's classes, on damaged copies of them, and on the largest ones. */
#include "loaders/loaders.h"

#include <check.h>
#include <stdio.h>

Suite *test_suite(void);

static const char *const samples[] = {
    "java/lang/Object",
    "java/lang/Integer$IntegerCache",
    "java/util/Optional",
    "java/util/function/Function",
    "java/lang/constant/ConstantDesc",
    "java/io/FilterOutputStream",
    "jdk/internal/misc/VM",
};

static const ParseOptions thorough = {.intern = symbols_intern, .newest_version = 255, .annotations = true};
static Jimage image;

static void set_up(void)
{
    ck_assert(vm_reserve(MB));
    ck_assert_ptr_nonnull(getenv("JAVA_HOME"));
    AUTO_FREE char *path = checked_format("%s/lib/modules", getenv("JAVA_HOME"));
    ck_assert_ptr_null(jimage_map(&image, path));
}

static void read_class(const char *name, Resource *resource)
{
    AUTO_FREE char *path = checked_format("/java.base/%s.class", name);
    ck_assert_int_eq(jimage_read(&image, path, resource), READ_OK);
}

/* One malloc block, so that a sanitizer sees any reach past the copy's size. */
static Class *copy_of(const ClassFile *file)
{
    Class *cls = checked_calloc(1, sizeof *cls + classfile_copy_size(file));
    cls->name = file->name;
    cls->flags = file->flags;
    classfile_copy(file, cls, cls + 1);
    return cls;
}

/* The bytes are gone by the time it returns. NULL if they were refused. */
static Class *parse(const void *bytes, size_t size, const ParseOptions *options)
{
    AUTO_FREE uint8_t *exact = checked_calloc(size, 1);
    memcpy(exact, bytes, size);
    ClassFile file;
    Class *cls = classfile_parse(&file, exact, size, options) ? copy_of(&file) : NULL;
    if (!cls != (file.error && file.error_class))
        ck_abort_msg("the outcome and the error disagree");
    classfile_free(&file);
    memset(exact, 0xff, size);
    return cls;
}

static Class *parse_sample(const char *name, const ParseOptions *options)
{
    AUTO_RESOURCE resource = {0};
    read_class(name, &resource);
    Class *cls = parse(resource.bytes, resource.size, options);
    ck_assert_ptr_nonnull(cls);
    return cls;
}

static const Method *method_of(const Class *cls, const char *name, const char *descriptor)
{
    const Method *method = class_declared_method(cls, symbol_of(name), symbol_of(descriptor));
    ck_assert_ptr_nonnull(method);
    return method;
}

START_TEST(members_are_unpacked)
{
    AUTO_FREE Class *cls = parse_sample("java/lang/Long", &thorough);
    ck_assert_str_eq(class_source_file(cls)->text, "Long.java");

    const Method *sum = method_of(cls, "sum", "(JJ)J");
    ck_assert_ptr_eq(sum->owner, cls);
    ck_assert_int_eq(sum->flags, ACC_PUBLIC | ACC_STATIC);
    ck_assert_int_eq(sum->argument_slots, 4);
    ck_assert_int_eq(sum->return_type, 'J');
    ck_assert_int_eq(sum->code_length, 4);
    ck_assert_mem_eq(sum->bytecode, ((uint8_t[]){BC_lload_0, BC_lload_2, BC_ladd, BC_lreturn}), 4);
    ck_assert_int_gt(method_line_number(sum, 2), 0);
    ck_assert_int_eq(method_of(cls, "compareTo", "(Ljava/lang/Long;)I")->argument_slots, 2);
    ck_assert_ptr_null(class_declared_method(cls, symbol_of("sum"), symbol_of("(II)I")));

    const Method *guarded = method_of(cls, "getLong", "(Ljava/lang/String;Ljava/lang/Long;)Ljava/lang/Long;");
    const ExceptionHandler *last = &guarded->handlers[guarded->handler_count - 1];
    ck_assert_str_eq(pool_symbol(&cls->pool, last->catch_type)->text, "java/lang/NumberFormatException");

    const Field *least = class_declared_field(cls, symbol_of("MIN_VALUE"), symbol_of("J"));
    Bytes constant = attribute_find(cls, least->attributes, "ConstantValue");
    ck_assert(cls->pool.entries[read_u2(constant.data)].number.j == INT64_MIN);
}
END_TEST

START_TEST(annotations_count_only_where_allowed)
{
    ParseOptions plain = thorough;
    plain.annotations = false;
    AUTO_FREE Class *privileged = parse_sample("java/lang/Class", &thorough);
    AUTO_FREE Class *ordinary = parse_sample("java/lang/Class", &plain);
    const char *descriptor = "(Ljava/lang/String;)Ljava/lang/Class;";
    ck_assert_int_eq(method_of(privileged, "forName", descriptor)->traits, TRAIT_CALLER_SENSITIVE);
    ck_assert_int_eq(method_of(ordinary, "forName", descriptor)->traits, 0);
}
END_TEST

START_TEST(an_attribute_newer_than_its_file_is_not_found)
{
    AUTO_FREE Class *cls = parse_sample("java/lang/Integer$IntegerCache", &thorough);
    ck_assert_ptr_nonnull(attribute_find(cls, cls->attributes, "NestHost").data);
    cls->major_version = JAVA_8;
    ck_assert_ptr_null(attribute_find(cls, cls->attributes, "NestHost").data);
}
END_TEST

START_TEST(every_truncation_is_refused)
{
    AUTO_RESOURCE resource = {0};
    read_class(samples[_i], &resource);
    size_t misjudged = 0;
    for (size_t size = 0; size < resource.size; size += 1 + size / 2048) {
        ClassFile file;
        misjudged += classfile_parse(&file, resource.bytes, size, &thorough) ||
                     strcmp(file.error, "Truncated class file") != 0;
        classfile_free(&file);
    }
    ck_assert_uint_eq(misjudged, 0);
}
END_TEST

/* Reads a class as the rest of the VM does, with no checks. Returns whether it is consistent. */
static bool is_consistent(const Class *cls)
{
    bool consistent = true;
    class_modifiers(cls);
    class_source_file(cls);
    for (uint32_t i = 0; i < cls->method_count; i++) {
        const Method *method = &cls->methods[i];
        const char *descriptor = method->descriptor->text;
        consistent &=
            method->return_type == descriptor_return_type(descriptor) &&
            method->argument_slots == descriptor_argument_slots(descriptor) + !(method->flags & ACC_STATIC) &&
            class_declared_method(cls, method->name, method->descriptor) &&
            method_line_number(method, method->code_length) >= -2;
        for (int n = 0; n < method->handler_count; n++)
            consistent &= method->handlers[n].handler_pc < method->code_length;
    }
    return consistent;
}

START_TEST(mutants_are_refused_or_consistent)
{
    enum { MUTANTS = 3000 };
    AUTO_RESOURCE resource = {0};
    read_class(samples[_i], &resource);
    AUTO_FREE uint8_t *bytes = checked_calloc(resource.size, 1);
    unsigned seed = (unsigned)_i;
    int accepted = 0;
    for (int round = 0; round < MUTANTS; round++) {
        memcpy(bytes, resource.bytes, resource.size);
        for (int changes = 1 + round % 3; changes > 0; changes--) {
            uint8_t *byte = &bytes[(size_t)rand_r(&seed) % resource.size];
            *byte = (uint8_t)(rand_r(&seed) % 2 ? rand_r(&seed) : *byte + 1);
        }
        ParseOptions options = thorough;
        options.trusted = round % 4 == 0;
        AUTO_FREE Class *cls = parse(bytes, resource.size, &options);
        if (cls && !is_consistent(cls))
            ck_abort_msg("mutant %d of %s", round, samples[_i]);
        accepted += cls != NULL;
    }
    ck_assert(accepted > 0 && accepted < MUTANTS);
}
END_TEST

/* ---- The largest classes ---- */

static void put_u2(Buffer *out, int value)
{
    buffer_append(out, (uint8_t[]){(uint8_t)(value >> 8), (uint8_t)value}, 2);
}

static void put_text(Buffer *out, const char *text)
{
    buffer_append(out, (uint8_t[]){CONSTANT_Utf8}, 1);
    put_u2(out, (int)strlen(text));
    buffer_append(out, text, strlen(text));
}

/* 65,535 methods, from 256 names and 256 descriptors of 60,000 bytes. Checking a descriptor for each
 * method would read 4 GB, and comparing each pair of methods would take as long. */
static void put_largest_class(Buffer *out, bool with_duplicate)
{
    enum { KINDS = 256, FIRST = 5, METHODS = UINT16_MAX };
    buffer_append(out, "\xca\xfe\xba\xbe\0\0\0\x34", 8);
    put_u2(out, FIRST + 2 * KINDS);
    put_text(out, "Large");
    buffer_append(out, "\7\0\1", 3);
    put_text(out, "java/lang/Object");
    buffer_append(out, "\7\0\3", 3);
    for (int i = 0; i < KINDS; i++) {
        AUTO_FREE char *name = checked_format("m%d", i);
        AUTO_FREE char *descriptor = checked_format("(L%60000d;)V", i);
        put_text(out, name);
        put_text(out, descriptor);
    }
    buffer_append(out, "\0\x21\0\2\0\4\0\0\0\0", 10);
    put_u2(out, METHODS);
    for (int i = 0; i < METHODS; i++) {
        int n = with_duplicate && i == METHODS - 1 ? 0 : i;
        put_u2(out, ACC_NATIVE);
        put_u2(out, FIRST + 2 * (n % KINDS));
        put_u2(out, FIRST + 2 * (n / KINDS) + 1);
        put_u2(out, 0);
    }
    put_u2(out, 0);
}

START_TEST(the_largest_class_is_indexed)
{
    AUTO_BUFFER bytes = {0};
    put_largest_class(&bytes, false);
    AUTO_FREE Class *cls = parse(bytes.data, bytes.size, &thorough);
    ck_assert_ptr_nonnull(cls);
    uint32_t found = 0;
    for (const Method *method = cls->methods; method < cls->methods + cls->method_count; method++)
        found += class_declared_method(cls, method->name, method->descriptor) == method;
    ck_assert_uint_eq(found, UINT16_MAX);

    bytes.size = 0;
    put_largest_class(&bytes, true);
    ck_assert_ptr_null(parse(bytes.data, bytes.size, &thorough));
}
END_TEST

START_TEST(class_names)
{
    const char *valid[] = {"A", "p/q/A$1", "a-b)<", "[I", "[[Lp/A;"};
    const char *invalid[] = {"", "p.A", "/A", "p/", "p//A", "A;", "[", "[V", "[L;", "[LA", "[II", "A["};
    for (size_t i = 0; i < COUNT_OF(valid); i++)
        ck_assert_msg(class_name_is_valid(valid[i], strlen(valid[i])), "%s", valid[i]);
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        ck_assert_msg(!class_name_is_valid(invalid[i], strlen(invalid[i])), "%s", invalid[i]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("classfile");
    TCase *tests = tcase_create("parser");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, members_are_unpacked);
    tcase_add_test(tests, annotations_count_only_where_allowed);
    tcase_add_test(tests, an_attribute_newer_than_its_file_is_not_found);
    tcase_add_loop_test(tests, every_truncation_is_refused, 0, COUNT_OF(samples));
    tcase_add_loop_test(tests, mutants_are_refused_or_consistent, 0, COUNT_OF(samples));
    tcase_add_test(tests, the_largest_class_is_indexed);
    tcase_add_test(tests, class_names);
    suite_add_tcase(suite, tests);
    return suite;
}
