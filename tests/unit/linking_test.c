/* linking_test.c: linking and selection, on small classes that it writes. Random hierarchies are compared
 * with the rules of JVMS 5.4.5 and 5.4.6, written out as they stand there. */
#include "booted.h"
#include "cjvm/classfile/bytecode.h"
#include "cjvm/heap.h"
#include "cjvm/metaspace.h"

#include <stdio.h>

enum { NO_METHOD = -1, MOST_TYPES = 10, INTERFACES = 4, ROUNDS = 400 };

static Thread *thread;
static Loader *loader;

/* A class or an interface, which may declare void m() and some fields. */
typedef struct Type {
    char name[32];
    int flags, method_flags;
    const struct Type *super, *interfaces[INTERFACES];
    int interface_count;
    const char *fields; /* A descriptor letter for each. It is also the field's name. */
    bool unverifiable;
    Class *cls;
} Type;

/* ---- Writing and defining ---- */

static void put(Buffer *out, int number)
{
    buffer_append(out, (uint8_t[]){(uint8_t)(number >> 8), (uint8_t)number}, 2);
}

typedef struct Pool {
    Buffer bytes;
    int count;
} Pool;

static int add_text(Pool *pool, const char *text)
{
    buffer_append(&pool->bytes, "\1", 1);
    put(&pool->bytes, (int)strlen(text));
    buffer_append(&pool->bytes, text, strlen(text));
    return ++pool->count;
}

static int add_class(Pool *pool, const char *name)
{
    int text = add_text(pool, name);
    buffer_append(&pool->bytes, "\7", 1);
    put(&pool->bytes, text);
    return ++pool->count;
}

static void put_member(Buffer *out, Pool *pool, int flags, const char *name, const char *descriptor,
                       int attributes)
{
    put(out, flags);
    put(out, add_text(pool, name));
    put(out, add_text(pool, descriptor));
    put(out, attributes);
}

static void put_methods(Buffer *out, Pool *pool, const Type *type)
{
    put(out, type->method_flags != NO_METHOD);
    if (type->method_flags == NO_METHOD)
        return;
    bool has_code = !(type->method_flags & ACC_ABSTRACT);
    put_member(out, pool, type->method_flags, "m", "()V", has_code);
    if (!has_code)
        return;
    /* The attribute's length; max_stack and max_locals; one byte of code; no handlers and no attributes. */
    uint8_t code[] = {0, 0, 0, 13, 0, 1, 0, 1, 0, 0, 0, 1, type->unverifiable ? BC_athrow : BC_return,
                      0, 0, 0, 0};
    put(out, add_text(pool, "Code"));
    buffer_append(out, code, sizeof code);
}

static Class *define(Type *type)
{
    Pool pool = {0};
    AUTO_BUFFER body = {0};
    put(&body, type->flags);
    put(&body, add_class(&pool, type->name));
    put(&body, add_class(&pool, type->super ? type->super->name : "java/lang/Object"));
    put(&body, type->interface_count);
    for (int i = 0; i < type->interface_count; i++)
        put(&body, add_class(&pool, type->interfaces[i]->name));
    const char *fields = type->fields ? type->fields : "";
    put(&body, (int)strlen(fields));
    for (; *fields; fields++)
        put_member(&body, &pool, 0, (char[]){*fields, 0}, *fields == 'L' ? "LAny;" : (char[]){*fields, 0}, 0);
    put_methods(&body, &pool, type);
    put(&body, 0);

    AUTO_BUFFER file = {0};
    buffer_append(&file, "\xca\xfe\xba\xbe\0\0\0\x3d", 8);
    put(&file, pool.count + 1);
    buffer_append(&file, pool.bytes.data, pool.bytes.size);
    buffer_append(&file, body.data, body.size);
    buffer_free(&pool.bytes);
    return type->cls = class_define(
               thread,
               &(ClassDefinition){.loader = loader, .bytes = (uint8_t *)file.data, .size = file.size});
}

static void start(void)
{
    thread = BOOT("-Xmx32m");
    Value object = CALL(thread, "java/security/SecureClassLoader", "<init>", "(Ljava/lang/ClassLoader;)V",
                        OBJECT_VALUE(NULL));
    loader = loader_of(ref_decode(*handle_new(object.l)));
}

static Method *method_of(const Type *type)
{
    return class_declared_method(type->cls, SYMBOL("m"), NULL);
}

/* The simple name of the pending exception, which this clears; or "nothing". */
static const char *thrown(void)
{
    const Object *exception = thread->exception;
    thread->exception = NULL;
    return exception ? strrchr(class_of(exception)->name->text, '/') + 1 : "nothing";
}

/* ---- Linking ---- */

START_TEST(linking_starts_with_the_supertypes)
{
    Type interface = {"I", ACC_INTERFACE | ACC_ABSTRACT, .method_flags = ACC_PUBLIC};
    Type good = {"Good", .method_flags = 0}, bad = {"Bad", .super = &good, .unverifiable = true};
    Type heir = {"Heir", .method_flags = NO_METHOD, .super = &bad};
    Type other = {"Other", .method_flags = NO_METHOD, .interfaces = {&interface}, .interface_count = 1};
    ck_assert(define(&interface) && define(&good) && define(&bad) && define(&heir) && define(&other));
    ck_assert_int_eq(good.cls->state, CLASS_LOADED);
    for (int attempt = 0; attempt < 2; attempt++) {
        ck_assert(!class_link(thread, heir.cls));
        ck_assert_str_eq(thrown(), "VerifyError");
    }
    ck_assert_int_eq(good.cls->state, CLASS_LINKED);
    ck_assert_int_eq(bad.cls->state, CLASS_LOADED);
    ck_assert_int_eq(heir.cls->state, CLASS_LOADED);
    ck_assert(class_link(thread, other.cls));
    ck_assert_int_eq(interface.cls->state, CLASS_LINKED);
}
END_TEST

START_TEST(supertypes_must_suit)
{
    Type closed = {"p/Closed", ACC_PUBLIC | ACC_FINAL, .method_flags = NO_METHOD};
    Type hidden = {"p/Hidden", .method_flags = NO_METHOD};
    Type fixed = {"p/Fixed", ACC_PUBLIC, .method_flags = ACC_FINAL};
    ck_assert(define(&closed) && define(&hidden) && define(&fixed));
    struct {
        Type type;
        const char *error;
    } cases[] = {
        {{"p/A", .super = &closed}, "IncompatibleClassChangeError"},
        {{"p/B", .interfaces = {&hidden}, .interface_count = 1}, "IncompatibleClassChangeError"},
        {{"p/C", .super = &fixed}, "IncompatibleClassChangeError"},
        {{"q/D", .super = &fixed}, "nothing"}, /* From another package it overrides nothing. */
        {{"q/E", .super = &hidden}, "IllegalAccessError"},
        {{"p/F", .super = &(Type){.name = "p/Missing"}}, "NoClassDefFoundError"},
        {{"p/Fixed", .flags = 0}, "LinkageError"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        define(&cases[i].type);
        ck_assert_str_eq(thrown(), cases[i].error);
    }
}
END_TEST

START_TEST(fields_are_aligned_and_fill_the_gaps_of_superclasses)
{
    Type types[] = {{"A", .fields = "BJ"}, {"B", .fields = "LZ"}, {"C", .fields = "DSFC"}};
    bool taken[64] = {false};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        types[i].super = i ? &types[i - 1] : NULL;
        const Class *cls = define(&types[i]);
        for (const Field *field = cls->fields; field < cls->fields + cls->field_count; field++) {
            char letter = field->descriptor->text[0];
            uint32_t size = strchr("JD", letter)   ? 8
                            : strchr("LF", letter) ? 4
                            : strchr("SC", letter) ? 2
                                                   : 1;
            ck_assert(field->offset >= sizeof(Object) && field->offset + size <= cls->instance_size);
            ck_assert_uint_eq(field->offset % size, 0);
            for (uint32_t byte = field->offset; byte < field->offset + size; taken[byte++] = true)
                ck_assert(!taken[byte]);
        }
    }
    ck_assert_uint_eq(types[1].cls->instance_size, 24);
    ck_assert_uint_eq(types[2].cls->instance_size, 40);
    ck_assert_ptr_eq(class_find_field(types[2].cls, SYMBOL("J"), SYMBOL("J"))->owner, types[0].cls);
}
END_TEST

/* ---- The specification's rules ---- */

static bool is_subtype(const Type *type, const Type *other)
{
    for (int i = 0; type && i < type->interface_count; i++)
        if (is_subtype(type->interfaces[i], other))
            return true;
    return type && (type == other || is_subtype(type->super, other));
}

static bool has_virtual_method(const Type *type)
{
    return type->method_flags != NO_METHOD && !(type->method_flags & (ACC_PRIVATE | ACC_STATIC));
}

/* JVMS 5.4.5, for the methods that two types declare. The first letter of a name is its package. */
static bool can_override(const Type *lower, const Type *upper)
{
    if (!has_virtual_method(lower) || !has_virtual_method(upper))
        return false;
    if (upper->method_flags & (ACC_PUBLIC | ACC_PROTECTED) || lower->name[0] == upper->name[0])
        return true;
    for (const Type *between = lower->super; between != upper; between = between->super)
        if (can_override(lower, between) && can_override(between, upper))
            return true;
    return false;
}

/* JVMS 5.4.3.3 */
static bool is_maximally_specific(const Type *types, const Type *receiver, const Type *interface)
{
    for (const Type *other = types; other < types + INTERFACES; other++)
        if (other != interface && is_subtype(receiver, other) && is_subtype(other, interface) &&
            has_virtual_method(other))
            return false;
    return is_subtype(receiver, interface) && has_virtual_method(interface);
}

/* JVMS 5.4.6, with the errors of invokevirtual and invokeinterface: the name of a type, or of an error. */
static const char *expected_selection(const Type *types, const Type *receiver, const Type *resolved)
{
    if (!is_subtype(receiver, resolved))
        return "IncompatibleClassChangeError";
    if (resolved->method_flags & ACC_PRIVATE)
        return resolved->name;
    for (const Type *type = receiver; type; type = type->super) {
        if (!can_override(type, resolved))
            continue;
        if (resolved->flags & ACC_INTERFACE && !(type->method_flags & ACC_PUBLIC))
            return "IllegalAccessError";
        return type->method_flags & ACC_ABSTRACT ? "AbstractMethodError" : type->name;
    }
    const Type *only = NULL;
    for (const Type *interface = types; interface < types + INTERFACES; interface++) {
        if (!is_maximally_specific(types, receiver, interface) || interface->method_flags & ACC_ABSTRACT)
            continue;
        if (only)
            return "IncompatibleClassChangeError";
        only = interface;
    }
    return only ? only->name : "AbstractMethodError";
}

/* ---- Selection ---- */

/* The first INTERFACES types are interfaces, and the rest classes. Each extends only earlier ones. */
static void define_random_type(Type *types, int index, int round, unsigned *seed)
{
    static const int in_interface[] = {NO_METHOD, ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC | ACC_ABSTRACT,
                                       ACC_PUBLIC | ACC_STATIC};
    static const int in_class[] = {
        NO_METHOD,    NO_METHOD,  NO_METHOD,     0,           0,          0,
        ACC_ABSTRACT, ACC_PUBLIC, ACC_PROTECTED, ACC_PRIVATE, ACC_STATIC, ACC_PUBLIC | ACC_ABSTRACT};
    Type *type = &types[index];
    *type = (Type){.flags = ACC_PUBLIC | ACC_ABSTRACT};
    snprintf(type->name, sizeof type->name, "%c/T%d_%d", 'p' + rand_r(seed) % 3, round, index);
    if (index < INTERFACES) {
        type->flags |= ACC_INTERFACE;
        type->method_flags = in_interface[rand_r(seed) % COUNT_OF(in_interface)];
    } else {
        type->method_flags = in_class[rand_r(seed) % COUNT_OF(in_class)];
        type->super = index > INTERFACES ? &types[index - 1] : NULL;
    }
    for (int i = 0; i < MIN(index, INTERFACES); i++)
        if (rand_r(seed) % 3 == 0)
            type->interfaces[type->interface_count++] = &types[i];
    if (!define(type) || !class_link(thread, type->cls))
        ck_abort_msg("%s: %s", type->name, thrown());
}

START_TEST(selection_follows_the_specification)
{
    unsigned seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        Type types[MOST_TYPES];
        for (int i = 0; i < MOST_TYPES; i++)
            define_random_type(types, i, round, &seed);
        for (const Type *receiver = types + INTERFACES; receiver < types + MOST_TYPES; receiver++) {
            for (const Type *resolved = types; resolved <= receiver; resolved++) {
                if (resolved->method_flags == NO_METHOD || resolved->method_flags & ACC_STATIC)
                    continue;
                const Method *selected = method_select(thread, receiver->cls, method_of(resolved));
                const char *actual = selected ? selected->owner->name->text : thrown();
                const char *expected = expected_selection(types, receiver, resolved);
                if (strcmp(actual, expected) != 0)
                    ck_abort_msg("%s.m on a %s gives %s, not %s", resolved->name, receiver->name, actual,
                                 expected);
            }
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("linking");
    TCase *cases = tcase_create("linking");
    tcase_add_checked_fixture(cases, start, NULL);
    tcase_add_test(cases, linking_starts_with_the_supertypes);
    tcase_add_test(cases, supertypes_must_suit);
    tcase_add_test(cases, fields_are_aligned_and_fill_the_gaps_of_superclasses);
    tcase_add_test(cases, selection_follows_the_specification);
    suite_add_tcase(suite, cases);
    return suite;
}
