/* collections_test.c: where the minor and the full collection put objects, and a random graph against a
 * model. */
#include "booted.h"
#include "cjvm/thread.h"
#include "heap/cards.h"
#include "heap/collector.h"

static Thread *thread;

/* ---- Nodes. One is an Object[] whose first element is an int[] with its number, and the rest its edges.
 * ---- */

static Object *node_new(int32_t number, int32_t edges)
{
    Object *label = array_new(thread, vm->known.int_array, 1);
    ROOT(thread, label);
    Object *node = label ? array_new(thread, vm->known.object_array, 1 + edges) : NULL;
    if (!node)
        ck_abort_msg("the heap is full");
    ELEMENTS(int32_t, label)[0] = number;
    array_store_ref(node, 0, label);
    return node;
}

static int32_t number_of(const Object *node)
{
    return node ? ELEMENTS(int32_t, array_load_ref(node, 0))[0] : -1;
}

static Object *at(Handle handle)
{
    return ref_decode(*handle);
}

static bool lies_in(const Space *space, Handle handle)
{
    return (char *)at(handle) >= space->start && (char *)at(handle) < space->top;
}

static uint32_t age_of(Handle handle)
{
    return (at(handle)->mark & MARK_AGE_MASK) >> MARK_AGE_SHIFT;
}

static uint64_t count_of(CollectionKind kind)
{
    return heap_collector_statistics(kind).count;
}

/* Makes garbage until Eden is full. */
static void collect_minor(void)
{
    for (uint64_t before = count_of(COLLECTION_MINOR); count_of(COLLECTION_MINOR) == before;)
        array_new(thread, vm->known.byte_array, 900);
}

/* Leaves the young generation empty. */
static void start(const char *flag)
{
    helpers_stay_dormant = true; /* The Reference Handler would allocate while a test counts bytes. */
    thread = BOOT("-Xmx24m", "-Xms24m", "-Xmn2m", flag);
    heap_collect_thoroughly(thread);
}

/* ---- The minor collection ---- */

START_TEST(a_survivor_ages_until_it_is_promoted)
{
    start("-XX:MaxTenuringThreshold=3");
    collect_minor(); /* Those at the start may have lowered the threshold. */
    Handle node = handle_new(node_new(7, 0));
    ck_assert(lies_in(&heap.eden, node));
    for (uint32_t age = 1; age <= 3; age++) {
        const Space *empty = heap.to;
        collect_minor();
        ck_assert(lies_in(empty, node));
        ck_assert_uint_eq(age_of(node), age);
        ck_assert_uint_eq(space_used(heap.to), 0);
    }
    collect_minor();
    ck_assert(lies_in(&heap.old, node));
    ck_assert_int_eq(number_of(at(node)), 7);
}
END_TEST

START_TEST(only_what_is_reachable_is_copied)
{
    start("-XX:MaxTenuringThreshold=15");
    Handle kept = handle_new(node_new(1, 0));
    Handle alias = handle_new_weak(at(kept)), lost = handle_new_weak(node_new(2, 0));
    collect_minor();
    ck_assert_uint_eq(*alias, *kept);
    ck_assert_uint_eq(*lost, 0);
    ck_assert_uint_eq(space_used(heap.from),
                      object_size(at(kept)) + object_size(array_load_ref(at(kept), 0)));
}
END_TEST

START_TEST(a_card_is_dirty_while_it_refers_to_the_young)
{
    enum { EDGE = 700 };
    start("-XX:MaxTenuringThreshold=1");
    Handle old = handle_new(node_new(1, 1000));
    heap_collect_thoroughly(thread);
    const Ref *cell = &ELEMENTS(Ref, at(old))[EDGE];
    ck_assert(!card_is_dirty(cell));
    Object *young = node_new(2, 0);
    Object *holder = at(old);
    if (!holder)
        ck_abort_msg("the old node has died");
    array_store_ref(holder, EDGE, young);
    ck_assert(card_is_dirty(cell) && !card_is_dirty(cell - CARD_SIZE / sizeof *cell));
    collect_minor();
    ck_assert(card_is_dirty(cell) && *cell >= young_start);
    collect_minor();
    ck_assert(!card_is_dirty(cell) && *cell < young_start);
    ck_assert_int_eq(number_of(ref_decode(*cell)), 2);
}
END_TEST

/* ---- The full collection ---- */

START_TEST(objects_slide_down_in_order)
{
    enum { COUNT = 1000 };
    start("-XX:MaxTenuringThreshold=15");
    size_t before = space_used(&heap.old), live = 0;
    Handle arrays[COUNT];
    for (int i = 0; i < COUNT; i++) {
        Object *array = array_new(thread, vm->known.int_array, 1 + i % 90);
        ELEMENTS(int32_t, array)[i % 90] = i;
        arrays[i] = i % 3 ? handle_new_weak(array) : handle_new(array);
    }
    heap_collect_thoroughly(thread);
    for (int i = 0; i < COUNT; i++) {
        if (i % 3) {
            ck_assert_uint_eq(*arrays[i], 0);
            continue;
        }
        ck_assert_ptr_eq(at(arrays[i]), heap.old.start + before + live);
        ck_assert_int_eq(ELEMENTS(int32_t, at(arrays[i]))[i % 90], i);
        live += object_size(at(arrays[i]));
    }
    ck_assert_uint_eq(heap_used(), before + live);
}
END_TEST

START_TEST(a_small_gap_becomes_dead_wood)
{
    start("-XX:PretenureSizeThreshold=1000");
    Handle small = handle_new(array_new(thread, vm->known.byte_array, 1000));
    Handle large = handle_new(array_new(thread, vm->known.byte_array, 1000000));
    size_t gap = object_size(at(small)), used = heap_used();
    Ref place = *large;
    handle_free(small);
    heap_collect_explicitly(thread);
    ck_assert_uint_eq(*large, place);
    ck_assert_uint_eq(heap.dead_wood, gap);
    ck_assert_uint_eq(heap_used(), used - gap);
    heap_collect_thoroughly(thread);
    ck_assert_uint_eq(*large, place - gap / WORD);
    ck_assert_uint_eq(heap.dead_wood, 0);
}
END_TEST

/* ---- Both, against a model ---- */

enum { NODES = 30000, ROOTS = 16, EDGES = 3, CHECK_EVERY = 3000 };

static struct {
    int32_t edges[NODES][EDGES], roots[ROOTS]; /* Numbers of nodes, or -1. */
    bool reached[NODES];
} model;
static Handle roots[ROOTS], watchers[NODES];

/* Some nodes are arrays long enough to be scanned in slices, and have their edges far apart. */
static int32_t index_of_edge(const Object *node, int edge)
{
    return 1 + edge * ((array_length(node) - 1) / EDGES);
}

static void compare_graphs(bool after_full)
{
    static int32_t unexplored[NODES * EDGES + ROOTS];
    int count = 0;
    memset(model.reached, 0, sizeof model.reached);
    for (int i = 0; i < ROOTS; i++)
        ck_assert_int_eq(number_of(at(roots[i])), unexplored[count++] = model.roots[i]);
    while (count) {
        int32_t number = unexplored[--count];
        if (number < 0 || model.reached[number])
            continue;
        model.reached[number] = true;
        const Object *node = at(watchers[number]);
        if (number_of(node) != number)
            ck_abort_msg("node %d is lost", number);
        for (int edge = 0; edge < EDGES; edge++) {
            int32_t target = unexplored[count++] = model.edges[number][edge];
            if (array_load_ref(node, index_of_edge(node, edge)) != (target < 0 ? NULL : at(watchers[target])))
                ck_abort_msg("edge %d of node %d is wrong", edge, number);
        }
    }
    for (int number = 0; after_full && number < NODES && watchers[number]; number++)
        if (!model.reached[number] && *watchers[number])
            ck_abort_msg("node %d is dead, but was kept", number);
}

/* Follows a few edges from a root. */
static int32_t pick_node(unsigned *seed)
{
    int32_t number = model.roots[rand_r(seed) % ROOTS];
    for (int steps = rand_r(seed) % 12; number >= 0 && steps--;) {
        int32_t next = model.edges[number][rand_r(seed) % EDGES];
        number = next < 0 ? number : next;
    }
    return number;
}

static void set_edge(int32_t from, int edge, int32_t to)
{
    Object *node = at(watchers[from]);
    array_store_ref(node, index_of_edge(node, edge), to < 0 ? NULL : at(watchers[to]));
    model.edges[from][edge] = to;
}

START_TEST(a_random_graph_keeps_its_shape)
{
    static const char *const flags[] = {"-XX:MaxTenuringThreshold=0", "-XX:MaxTenuringThreshold=2",
                                        "-XX:PretenureSizeThreshold=1000"};
    start(flags[_i]);
    unsigned seed = 1 + (unsigned)_i;
    memset(&model, -1, sizeof model);
    for (int i = 0; i < ROOTS; i++)
        roots[i] = handle_new(NULL);
    for (int32_t number = 0; number < NODES; number++) {
        watchers[number] = handle_new_weak(node_new(number, rand_r(&seed) % 8 ? EDGES : 600));
        int32_t holder = pick_node(&seed);
        for (int edge = 0; edge < EDGES; edge++)
            set_edge(number, edge, rand_r(&seed) % 2 ? pick_node(&seed) : -1);
        if (holder >= 0 && rand_r(&seed) % 50) {
            set_edge(holder, rand_r(&seed) % EDGES, number);
        } else {
            int root = rand_r(&seed) % ROOTS;
            *roots[root] = *watchers[model.roots[root] = number];
        }
        if ((number + 1) % CHECK_EVERY)
            continue;
        bool full = (number + 1) / CHECK_EVERY % 3 == 0;
        if (full)
            heap_collect_explicitly(thread);
        else
            collect_minor();
        compare_graphs(full);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("collections");
    TCase *cases = tcase_create("collections");
    tcase_add_test(cases, a_survivor_ages_until_it_is_promoted);
    tcase_add_test(cases, only_what_is_reachable_is_copied);
    tcase_add_test(cases, a_card_is_dirty_while_it_refers_to_the_young);
    tcase_add_test(cases, objects_slide_down_in_order);
    tcase_add_test(cases, a_small_gap_becomes_dead_wood);
    tcase_add_loop_test(cases, a_random_graph_keeps_its_shape, 0, 3);
    suite_add_tcase(suite, cases);
    return suite;
}
