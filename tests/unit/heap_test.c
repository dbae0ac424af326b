/* heap_test.c: the mark bitmap against an array of booleans, and global handles. */
#include "heap/bitmap.h"

#include <check.h>

enum { WORDS = 1024, ROUNDS = 200, HANDLES = 1000 };

static Ref random_below(unsigned *seed, Ref bound)
{
    return (Ref)rand_r(seed) % bound;
}

static void compare_bitmap(const uint64_t *bits, const bool *model, Ref end)
{
    Ref next[2] = {end, end};
    for (Ref word = end; word-- > 0;) {
        next[model[word]] = word;
        Ref rank = 0;
        for (Ref below = word / 64 * 64; below < word; below++)
            rank += model[below];
        if (bitmap_test(bits, word) != model[word] || bitmap_rank(bits, word) != rank ||
            bitmap_find(bits, word, end, false) != next[0] || bitmap_find(bits, word, end, true) != next[1])
            ck_abort_msg("the bitmap is wrong at word %u of %u", word, end);
    }
}

START_TEST(bitmap_agrees_with_booleans)
{
    unsigned seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t bits[WORDS / 64] = {0};
        bool model[WORDS] = {false};
        for (int range = 0; range < 6; range++) {
            Ref count = 1 + random_below(&seed, range % 2 ? 8 : 200);
            Ref first = random_below(&seed, WORDS - count + 1);
            bitmap_set_range(bits, first, count);
            memset(&model[first], true, count);
        }
        compare_bitmap(bits, model, 1 + random_below(&seed, WORDS));
    }
}
END_TEST

START_TEST(handles_know_their_kind_and_are_reused)
{
    char *error = NULL;
    options.max_heap = 8 * MB;
    ck_assert(heap_create(&error));
    Handle handles[HANDLES];
    for (Ref i = 0; i < HANDLES; i++)
        handles[i] = (i % 2 ? handle_new_weak : handle_new)(ref_decode(i));
    for (Ref i = 0; i < HANDLES; i++) {
        ck_assert_uint_eq(*handles[i], i);
        ck_assert(handle_is_global(handles[i]));
        ck_assert_int_eq(handle_is_weak(handles[i]), i % 2);
    }
    Ref local[2] = {0};
    ck_assert(!handle_is_global(local));

    handle_free(handles[10]);
    handle_free(handles[10]);
    ck_assert(!handle_is_global(handles[10]));
    ck_assert_ptr_eq(handle_new(NULL), handles[10]);
    ck_assert_ptr_ne(handle_new(NULL), handles[10]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("heap");
    TCase *cases = tcase_create("heap");
    tcase_add_test(cases, bitmap_agrees_with_booleans);
    tcase_add_test(cases, handles_know_their_kind_and_are_reused);
    suite_add_tcase(suite, cases);
    return suite;
}
