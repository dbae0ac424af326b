/* translator_test.c: what each effort makes of small methods, and what must hold for all code. */
#include "booted.h"
#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"
#include "translator/translator.h"

static Thread *thread;

static void start(void)
{
    thread = BOOT("-Xmx64m");
}

static Method *method_new(const char *descriptor, int max_locals, const uint8_t *bytecode, size_t length)
{
    Method *method = arena_alloc(&vm->arena, sizeof *method);
    method->code = vm->untranslated;
    method->owner = vm->known.object_class;
    method->name = symbol_of("sample");
    method->descriptor = symbol_of(descriptor);
    method->flags = ACC_STATIC;
    method->bytecode = arena_copy(&vm->arena, bytecode, length);
    method->code_length = (uint16_t)length;
    method->max_locals = (uint16_t)max_locals;
    method->max_stack = 6;
    method->argument_slots = (uint16_t)descriptor_argument_slots(descriptor);
    method->return_type = descriptor_return_type(descriptor);
    return method;
}

#define METHOD(descriptor, max_locals, ...) \
    method_new(descriptor, max_locals, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

/* Hot code for all of a method that has not run. The first tries are only a trap. */
static Code *hot_code(Method *method)
{
    Code *code = method_code(method);
    while (code->effort != EFFORT_HOT || code->has_traps)
        code = method_next_code(code);
    return code;
}

/* The names of the operations, each as it would be with no accumulator and no fusion. */
static void expect_operations(const Code *code, const char *expected)
{
    AUTO_BUFFER names = {0};
    for (uint32_t i = 0; i < code->instruction_count; i++)
        buffer_printf(&names, i ? " %s" : "%s", op_name(op_alone(code->instructions[i].op)));
    ck_assert_str_eq(names.data, expected);
}

/* ---- Small methods ---- */

static Method *add_and_store(void)
{
    return METHOD("(II)I", 3, BC_iload_0, BC_iload_1, BC_iadd, BC_istore_2, BC_iload_2, BC_ireturn);
}

START_TEST(loads_and_stores_fold_into_their_instruction)
{
    const Code *code = method_code(add_and_store());
    expect_operations(code, "count iadd return_word");
    const Instruction *add = &code->instructions[1];
    ck_assert(add->a == 2 && add->b == 0 && add->c == 1);
    ck_assert_uint_eq(code_site(code, add)->bci, 2);
    ck_assert_uint_eq(code_site(code, add)->absent, 3);
}

START_TEST(literal_code_has_every_bytecode)
{
    Code *code = method_literal_code(add_and_store());
    expect_operations(code,
                      "report_frame report_bytecode move report_bytecode move report_bytecode iadd "
                      "report_bytecode move report_bytecode move report_bytecode report_frame return_word");
    for (int bci = 0; bci < 6; bci++)
        ck_assert_ptr_eq(code_entry(code, 0, bci), &code->instructions[1 + 2 * bci]);
}

/* x + (x = 5), in which the first x must not wait in its local. */
START_TEST(a_copy_settles_before_its_local_changes)
{
    Method *method = METHOD("(I)I", 1, BC_iload_0, BC_iconst_5, BC_dup, BC_istore_0, BC_iadd, BC_ireturn);
    expect_operations(method_code(method), "count move constant iadd_k return_word");
    ck_assert_int_eq(call_method(thread, method, &INT_VALUE(37)).i, 42);
}

START_TEST(bytecode_that_cannot_run_is_left_out)
{
    expect_operations(method_code(METHOD("()I", 0, BC_iconst_1, BC_ireturn, BC_iadd, BC_athrow)),
                      "count return_constant");
}

/* int sum = 0; for (int i = 0; i < n; i++) sum += i; */
static Method *sum_below(void)
{
    return METHOD("(I)I", 3, BC_iconst_0, BC_istore_1, BC_iconst_0, BC_istore_2, BC_iload_2, BC_iload_0,
                  BC_if_icmpge, 0, 13, BC_iload_1, BC_iload_2, BC_iadd, BC_istore_1, BC_iinc, 2, 1, BC_goto,
                  0xff, 0xf4, BC_iload_1, BC_ireturn);
}

START_TEST(a_running_loop_gets_hot_and_is_inverted)
{
    Method *method = sum_below();
    ck_assert_int_eq(call_method(thread, method, &INT_VALUE(5000)).i, 4999 * 5000 / 2);
    Code *code = method->code;
    ck_assert(code->effort == EFFORT_HOT && code->previous->effort == EFFORT_WARM);
    /* Warm code was entered within the loop, so it has seen neither what comes before nor after. */
    expect_operations(code, "trap if_icmpge iadd iadd_k if_icmplt trap");
    ck_assert_ptr_eq(code_entry(code, 0, 4), &code->instructions[1]);
}

/* 7L + a / b: at the division, both halves of the constant and both ints are absent. */
START_TEST(hot_code_says_where_absent_values_are)
{
    const Code *code = hot_code(
        METHOD("(II)J", 2, BC_lconst_1, BC_iload_0, BC_iload_1, BC_idiv, BC_i2l, BC_ladd, BC_lreturn));
    ck_assert_int_eq(op_alone(code->instructions[0].op), OP_idiv);
    static const AbsentValue expected[] = {
        {5, VALUE_COPY, 1, 0}, {4, VALUE_COPY, 0, 0}, {3, VALUE_CONSTANT, 0, 0}, {2, VALUE_CONSTANT, 1, 0}};
    const AbsentValue *absent = code_absent_value(code, code->sites[0].absent);
    for (size_t i = 0; i < COUNT_OF(expected); i++, absent = code_absent_value(code, absent->next))
        ck_assert(absent->slot == expected[i].slot && absent->where == expected[i].where &&
                  absent->value == expected[i].value);
    ck_assert_ptr_null(absent);
}

/* ---- The class library's methods ---- */

static bool starts_bytecode(const Method *method, int bci)
{
    EACH_BYTECODE (at, method)
        if (at.bci == bci)
            return true;
    return false;
}

static void check_instruction(const Code *code, uint32_t index)
{
    const Instruction *pc = &code->instructions[index];
    const OpInfo *info = &op_info[op_alone(pc->op)];
    const int32_t operands[] = {pc->a, pc->b, pc->c};
    for (int n = 0; n < 3; n++) {
        bool is_slot = strchr("IJFDijfd", info->operands[n]) && !(n == 1 && info->form & STATIC) &&
                       !(n == 2 && info->form & CONST_C);
        if (is_slot && (uint32_t)operands[n] >= code->slot_count)
            ck_abort_msg("%s: a slot is outside the frame", code->method->name->text);
    }
    if (info->operands[0] == 'T' && index + pc->a / (int)sizeof *pc >= code->instruction_count)
        ck_abort_msg("%s: a target is outside the code", code->method->name->text);

    const Site *site = code_site(code, pc);
    if (!starts_bytecode(code->scopes[site->scope].method, site->bci))
        ck_abort_msg("%s: a site is at no bytecode", code->method->name->text);
    for (const AbsentValue *absent = code->effort == EFFORT_HOT ? code_absent_value(code, site->absent)
                                                                : NULL;
         absent; absent = code_absent_value(code, absent->next))
        if (absent->where == VALUE_COPY && slot_is_absent(code, site, absent->value))
            ck_abort_msg("%s: a copy is of a slot that is absent itself", code->method->name->text);
}

START_TEST(code_stays_within_its_frame)
{
    static const char *const names[] = {"java/lang/String", "java/util/HashMap", "java/math/BigInteger",
                                        "java/util/regex/Pattern"};
    Class *cls = class_load_boot(thread, names[_i]);
    ck_assert(cls && class_link(thread, cls));
    uint32_t checked = 0;
    for (Method *method = cls->methods; method < cls->methods + cls->method_count; method++) {
        if (!method->bytecode)
            continue;
        for (const Code *code = hot_code(method); code; code = code->previous)
            for (uint32_t i = 0; i < code->instruction_count; i++, checked++)
                check_instruction(code, i);
    }
    ck_assert_uint_gt(checked, 1000);
}

Suite *test_suite(void)
{
    TCase *cases = tcase_create("translator");
    tcase_add_checked_fixture(cases, start, NULL);
    tcase_set_timeout(cases, 60);
    tcase_add_test(cases, loads_and_stores_fold_into_their_instruction);
    tcase_add_test(cases, literal_code_has_every_bytecode);
    tcase_add_test(cases, a_copy_settles_before_its_local_changes);
    tcase_add_test(cases, bytecode_that_cannot_run_is_left_out);
    tcase_add_test(cases, a_running_loop_gets_hot_and_is_inverted);
    tcase_add_test(cases, hot_code_says_where_absent_values_are);
    tcase_add_loop_test(cases, code_stays_within_its_frame, 0, 4);
    Suite *suite = suite_create("translator");
    suite_add_tcase(suite, cases);
    return suite;
}
