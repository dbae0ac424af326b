/* flow_test.c: the data flow's two structures, each against a plain model. */
#include "cjvm/metaspace/coverage.h"
#include "metaspace/flow/row.h"

#include <check.h>

enum { SNAPSHOTS = 8, STEPS = 3000, HANDLERS = 40 };

static const int lengths[] = {1, 2, 16, 17, 300, 5000};

static int random_below(uint32_t *state, int limit)
{
    *state = *state * 1664525 + 1013904223;
    return (int)((*state >> 8) % (uint32_t)limit);
}

static uint32_t intersect(void *context, int index, uint32_t old, uint32_t incoming)
{
    return old & incoming;
}

START_TEST(rows_match_arrays)
{
    int length = lengths[_i];
    size_t size = length * sizeof(uint32_t);
    uint32_t seed = 1;
    AUTO_FREE uint32_t *model = checked_calloc(SNAPSHOTS + 1, size);
    SavedRow snapshots[SNAPSHOTS + 1] = {0};
    Row row = {0};
    row_reset(&row, length);
    for (int step = 0; step < STEPS; step++) {
        int n = 1 + random_below(&seed, SNAPSHOTS), index = random_below(&seed, length);
        uint32_t *saved = model + (size_t)n * length;
        switch (random_below(&seed, 12)) {
        case 0:
        case 1:
            snapshots[n] = row_save(&row);
            memcpy(saved, model, size);
            break;
        case 2:
            row_restore(&row, snapshots[n]);
            memcpy(model, saved, size);
            break;
        case 3:
            snapshots[n] = row_combine(&row, snapshots[n], row_save(&row), intersect, NULL);
            for (int i = 0; i < length; i++)
                saved[i] &= model[i];
            break;
        default: row_set(&row, index, model[index] = (uint32_t)random_below(&seed, 8)); break;
        }
        ck_assert_mem_eq(row.items, model, size);
    }

    AUTO_BUFFER nodes = {0};
    for (int n = 1; n <= SNAPSHOTS; n++)
        snapshots[n] = row_export(&row, snapshots[n], &nodes);
    for (int n = 1; n <= SNAPSHOTS; n++) {
        row_reset(&row, length);
        row_import(&row, (const RowNode *)nodes.data, snapshots[n]);
        ck_assert_mem_eq(row.items, model + (size_t)n * length, size);
    }
    row_free(&row);
}

START_TEST(a_snapshot_costs_what_changed)
{
    Row row = {0};
    row_reset(&row, UINT16_MAX);
    for (int n = 0; n < 1000; n++) {
        row_set(&row, 0, (uint32_t)n + 1);
        row_set(&row, UINT16_MAX - 1 - n, 1);
        row_save(&row);
    }
    ck_assert_uint_le(row.nodes.size, 1000 * 2 * 4 * sizeof(RowNode)); /* Two paths of four nodes each. */
    row_free(&row);
}

START_TEST(coverage_finds_each_handler_once)
{
    int length = lengths[_i];
    uint32_t seed = 2;
    ExceptionHandler handlers[HANDLERS] = {0};
    for (int n = 0; n < HANDLERS; n++) {
        handlers[n].start_pc = (uint16_t)random_below(&seed, length);
        handlers[n].end_pc = (uint16_t)(length - random_below(&seed, length - handlers[n].start_pc));
    }
    Coverage coverage = {0};
    coverage_build(
        &coverage,
        &(Method){.code_length = (uint16_t)length, .handlers = handlers, .handler_count = HANDLERS}, NULL,
        NULL);
    for (int bci = 0; bci < length; bci++) {
        int found[HANDLERS] = {0}, expected[HANDLERS];
        for (int zone = coverage_leaf(&coverage, bci); zone; zone /= 2)
            for (const Cover *cover = coverage_first(&coverage, zone); cover; cover = cover_next(cover))
                found[cover->handler]++;
        for (int n = 0; n < HANDLERS; n++)
            expected[n] = handlers[n].start_pc <= bci && bci < handlers[n].end_pc;
        ck_assert_mem_eq(found, expected, sizeof found);
    }
    coverage_free(&coverage);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("flow");
    TCase *tests = tcase_create("flow");
    tcase_add_loop_test(tests, rows_match_arrays, 0, COUNT_OF(lengths));
    tcase_add_test(tests, a_snapshot_costs_what_changed);
    tcase_add_loop_test(tests, coverage_finds_each_handler_once, 0, COUNT_OF(lengths));
    suite_add_tcase(suite, tests);
    return suite;
}
