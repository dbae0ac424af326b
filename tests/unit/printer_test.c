/* printer_test.c: instructions and constants as text. The expected lines are in javap's form. */
#include "cjvm/classfile/bytecode.h"
#include "cjvm/classfile/printer.h"

#include <check.h>
#include <math.h>

enum { POOL_SIZE = 32 };

static uint8_t tags[POOL_SIZE];
static Constant entries[POOL_SIZE];
static Class cls;

static int add(ConstantTag tag, Constant constant)
{
    cls.pool = (ConstantPool){tags, entries, MAX(cls.pool.count, 1) + 1};
    tags[cls.pool.count - 1] = tag;
    entries[cls.pool.count - 1] = constant;
    return (int)cls.pool.count - 1;
}

static int add_text(const char *text)
{
    Symbol *symbol = checked_calloc(1, sizeof *symbol + strlen(text) + 1);
    symbol->length = (uint32_t)strlen(text);
    memcpy(symbol->text, text, symbol->length);
    return add(CONSTANT_Utf8, (Constant){.utf8 = symbol});
}

static int add_pair(ConstantTag tag, int first, int second)
{
    return add(tag, (Constant){.first = (uint16_t)first, .second = (uint16_t)second});
}

static int add_member(ConstantTag tag, const char *owner, const char *name, const char *descriptor)
{
    int owner_at = add_pair(CONSTANT_Class, add_text(owner), 0), name_at = add_text(name);
    return add_pair(tag, owner_at, add_pair(CONSTANT_NameAndType, name_at, add_text(descriptor)));
}

static void assert_constant(int index, const char *expected)
{
    AUTO_BUFFER text = {0};
    print_constant(&text, &cls, index);
    ck_assert_str_eq(text.data, expected);
}

START_TEST(numbers)
{
    static const struct {
        double value;
        const char *text;
    } doubles[] = {{0.1, "double 0.1d"},   {-0.0, "double -0.0d"},       {1500, "double 1500.0d"},
                   {1e7, "double 1.0E7d"}, {0.00125, "double 0.00125d"}, {1.25e-4, "double 1.25E-4d"},
                   {12.5, "double 12.5d"}, {NAN, "double NaNd"},         {-INFINITY, "double -Infinityd"}};
    for (size_t n = 0; n < COUNT_OF(doubles); n++)
        assert_constant(add(CONSTANT_Double, (Constant){.number.d = doubles[n].value}), doubles[n].text);
    assert_constant(add(CONSTANT_Float, (Constant){.number.f = 0.1F}), "float 0.1f");
    assert_constant(add(CONSTANT_Long, (Constant){.number.j = -7}), "long -7l");
}

START_TEST(names)
{
    assert_constant(add_pair(CONSTANT_String, add_text("a\"\n\xc0\x80"), 0), "String a\\\"\\n\\u0000");
    assert_constant(add_pair(CONSTANT_Class, add_text("[I"), 0), "class \"[I\"");
    int field = add_member(CONSTANT_Fieldref, "p/C", "f1", "I");
    assert_constant(field, "Field p/C.f1:I");
    cls.name = pool_symbol(&cls.pool, entries[field].first);
    assert_constant(field, "Field f1:I");
    assert_constant(add_pair(CONSTANT_MethodHandle, 1, field), "MethodHandle REF_getField p/C.f1:I");
}

START_TEST(listing)
{
    int init = add_member(CONSTANT_Methodref, "java/lang/Object", "<init>", "()V");
    const uint8_t code[] = {BC_aload_0,  BC_invokespecial,
                            0,           (uint8_t)init,
                            BC_wide,     BC_iinc,
                            1,           44,
                            255,         254,
                            BC_newarray, 10,
                            BC_goto,     255,
                            244,         BC_lookupswitch,
                            0,           0,
                            0,           17,
                            0,           0,
                            0,           1,
                            255,         255,
                            255,         255,
                            255,         255,
                            255,         245,
                            BC_return};
    Method method = {.owner = &cls, .bytecode = code, .code_length = sizeof code};
    AUTO_BUFFER text = {0};
    for (int bci = 0; bci < method.code_length;) {
        buffer_printf(&text, "    %4d: ", bci);
        bci = print_instruction(&text, &method, bci);
        buffer_printf(&text, "\n");
    }
    ck_assert_str_eq(text.data,
                     "       0: aload_0\n"
                     "       1: invokespecial #6                  // Method java/lang/Object.\"<init>\":()V\n"
                     "       4: iinc_w        300, -2\n"
                     "      10: newarray       int\n"
                     "      12: goto          0\n"
                     "      15: lookupswitch  { // 1\n"
                     "                    -1: 4\n"
                     "               default: 32\n"
                     "          }\n"
                     "      32: return\n");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("printer");
    TCase *tests = tcase_create("printer");
    tcase_add_test(tests, numbers);
    tcase_add_test(tests, names);
    tcase_add_test(tests, listing);
    suite_add_tcase(suite, tests);
    return suite;
}
