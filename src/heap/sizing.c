/* sizing.c: how large the heap and its generations are: at the start, and after each collection.
 *
 * Every decision rests on byte counts and none on a clock, so a program with one thread collects at
 * the same points in every run. */
#include "collector.h"

#define SMALLEST_HEAP (2 * MB)
#define LARGEST_HEAP (HEAP_SPAN - HEAP_IMAGE_LIMIT - 4 * MB) /* The 4 MB are for padding. */
#define SMALLEST_INITIAL_HEAP MB
#define DEFAULT_INITIAL_HEAP (48 * MB)
/* Up to this size, which is java's, the default heap may have MinRAMPercentage of a small machine. */
#define MODEST_HEAP (126 * MB)
#define SMALLEST_YOUNG (4 * GRAIN)
/* Up to this size the young generation grows whenever that saves work. Beyond, it follows the old. */
#define MODEST_YOUNG (128 * MB)
/* What ulimit must leave beside the heap: for lib/modules and the JDK's libraries, which are only read; and
 * for the first threads, classes and malloc. */
#define LIBRARY_SPACE (160 * MB)
#define LEAST_SPACE_BESIDE_HEAP (40 * MB)

enum { SIDE_TABLES_SHARE = 30 }; /* The side tables take one byte for every 30 of heap. */

static struct {
    size_t max_heap;
    size_t initial_young, max_young, initial_old;
    size_t young; /* The present capacity of Eden and both survivor spaces. */
    bool crowded;
} sizes;

static size_t whole_grains(size_t size)
{
    return size & ~(GRAIN - 1);
}

static size_t clamp(size_t size, size_t least, size_t most)
{
    return MIN(MAX(size, least), most);
}

static size_t survivor_share(size_t young)
{
    size_t share = whole_grains(young / (MIN(options.survivor_ratio, young) + 2));
    return young < SMALLEST_YOUNG ? 0 : MAX(share, GRAIN);
}

static size_t eden_share(size_t young)
{
    return young - 2 * survivor_share(young);
}

static void set_young_capacity(size_t young)
{
    sizes.young = young;
    space_set_capacity(&heap.eden, eden_share(young));
    space_set_capacity(heap.from, survivor_share(young));
    space_set_capacity(heap.to, survivor_share(young));
}

/* ---- At the start ---- */

static size_t share_of(uint64_t memory, double percentage, size_t most)
{
    return (size_t)MIN((double)memory * percentage / 100, (double)most);
}

static size_t less(size_t size, size_t taken)
{
    return size - MIN(size, taken);
}

/* The largest heap that leaves a minimum for the rest of the VM in so much address space. */
static size_t largest_heap_in(uint64_t space, const Options *given)
{
    size_t left = less(less(space, given->stack_size), LEAST_SPACE_BESIDE_HEAP);
    return whole_grains(left - left / SIDE_TABLES_SHARE);
}

/* The largest heap under ulimit -v and -d, if `taken` more bytes go to something else. */
static size_t largest_reservable_heap(const Options *given, size_t taken)
{
    SpaceLeft space = os_space_left();
    return largest_heap_in(less(MIN(less(space.mappable, LIBRARY_SPACE), space.writable), taken), given);
}

bool heap_leaves_room_for(const Options *given, size_t size)
{
    if (!os_space_is_limited())
        return true;
    /* A heap that is too large anyway will be made smaller, or refused. */
    bool is_met = given->max_heap <= largest_reservable_heap(given, 0);
    return largest_reservable_heap(given, size) >= MAX(is_met ? given->max_heap : 0, DEFAULT_INITIAL_HEAP);
}

/* Under ulimit, half of what is left is for the snapshot, threads, classes and malloc. The last three get a
 * third of what the snapshot leaves, at least. */
static size_t default_max_heap(size_t snapshot_size)
{
    uint64_t memory = options.max_ram ? options.max_ram : os_memory_size();
    size_t share = MAX(share_of(memory, options.max_ram_percentage, LARGEST_HEAP),
                       share_of(memory, options.min_ram_percentage, MODEST_HEAP));
    size_t reservable = MIN(largest_reservable_heap(&options, 0) / 2,
                            largest_reservable_heap(&options, snapshot_size) / 3 * 2);
    return MAX(MIN(share, reservable), MAX(options.initial_heap, 4 * SMALLEST_HEAP));
}

/* ulimit -d counts java's heap only as it is used, so there an -Xmx above the limit is no error. */
static size_t writable_max_heap(size_t snapshot_size)
{
    size_t largest = largest_heap_in(less(os_space_left().writable, snapshot_size), &options);
    if (options.max_heap <= largest)
        return options.max_heap;
    return MIN(options.max_heap, MAX(largest / 4 * 3, MAX(options.initial_heap, SMALLEST_HEAP)));
}

static char *describe_failed_reservation(size_t max_heap, size_t largest)
{
    AUTO_BUFFER advice = {0};
    if (os_space_is_limited())
        buffer_printf(&advice, "\nulimit -v or -d leaves room for -Xmx%zum", largest / MB);
    return checked_format("Could not reserve enough space for %zuKB object heap%s", max_heap / KB,
                          advice.size ? advice.data : "");
}

static const char *refuse_sizes(size_t max_heap)
{
    if (max_heap < SMALLEST_HEAP)
        return "Too small maximum heap";
    if (options.initial_heap > max_heap)
        return "Initial heap size set to a larger value than the maximum heap size";
    if (options.initial_heap && options.initial_heap < SMALLEST_INITIAL_HEAP)
        return "Too small initial heap";
    if (options.new_ratio == 0)
        return "Invalid young gen ratio specified";
    return NULL;
}

/* Where the flags contradict each other, -Xmx wins, and then -Xms. */
static void choose_generations(void)
{
    size_t initial = options.initial_heap ? options.initial_heap : DEFAULT_INITIAL_HEAP;
    initial = MIN(initial, sizes.max_heap);
    size_t parts = MIN(options.new_ratio, sizes.max_heap) + 1;
    size_t max_young = options.max_new_size ? options.max_new_size : sizes.max_heap / parts;
    size_t young = options.new_size ? options.new_size : initial / parts;
    max_young = MAX(max_young, options.new_size);
    sizes.max_young = whole_grains(clamp(max_young, SMALLEST_YOUNG, sizes.max_heap - GRAIN));
    sizes.initial_young = whole_grains(clamp(young, SMALLEST_YOUNG, sizes.max_young));

    size_t max_old = sizes.max_heap - sizes.max_young;
    if (options.initial_heap && initial > max_old + sizes.initial_young)
        sizes.initial_young = whole_grains(initial - max_old);
    size_t old = initial - MIN(initial, sizes.initial_young);
    if (!options.initial_heap)
        old = MAX(old, initial / 2);
    sizes.initial_old = clamp(align_up(old, GRAIN), GRAIN, max_old);
}

bool heap_create(char **error)
{
    return heap_create_for_image(NULL, 0, 0, error);
}

bool heap_create_for_image(const char *base, size_t image_size, size_t snapshot_size, char **error)
{
    size_t max_heap = options.max_heap ? writable_max_heap(snapshot_size) : default_max_heap(snapshot_size);
    const char *refusal = refuse_sizes(max_heap);
    if (refusal) {
        *error = checked_format("%s", refusal);
        return false;
    }
    size_t extra = whole_grains(image_size);
    sizes.max_heap = align_up(MIN(max_heap, LARGEST_HEAP), GRAIN);
    size_t largest = largest_reservable_heap(&options, 0);
    if (!spaces_reserve(sizes.max_heap + extra) || !arena_region_reserve(snapshot_size)) {
        *error = describe_failed_reservation(max_heap, largest);
        return false;
    }
    choose_generations();
    if (vm_base == base) {
        heap.image_size = image_size;
        sizes.max_heap += extra;
        sizes.initial_old += extra;
    }
    size_t young = sizes.max_young;
    spaces_divide(sizes.max_heap - young, eden_share(young), survivor_share(young));
    space_set_capacity(&heap.old, sizes.initial_old);
    set_young_capacity(sizes.initial_young);
    heap.tenuring_threshold = (uint32_t)options.max_tenuring_threshold;
    if (!vm->heap)
        vm->heap = arena_alloc(&vm->arena, sizeof *vm->heap);
    return true;
}

size_t sizing_initial(Area area)
{
    if (area == AREA_OLD)
        return sizes.initial_old - heap_image_room();
    return area == AREA_EDEN ? eden_share(sizes.initial_young) : survivor_share(sizes.initial_young);
}

size_t heap_max(void)
{
    return sizes.max_heap - heap_image_room();
}

bool heap_is_crowded(void)
{
    return sizes.crowded;
}

/* ---- After a collection ---- */

/* A small Eden stays in the processor's cache, so it grows only if collecting it is costly. */
void sizing_after_minor(size_t eden_used, size_t work)
{
    size_t eden = space_capacity(&heap.eden);
    if (sizes.crowded || eden_used < eden / 4 || work < eden / 32)
        return;
    size_t most = MIN(MAX(MODEST_YOUNG, whole_grains(space_used(&heap.old))), sizes.max_young);
    size_t young = MIN(sizes.young * (work < eden / 8 ? 2 : 4), most);
    if (young <= sizes.young)
        return;
    set_young_capacity(young);
    /* The old generation grows too, or else the very next promotion could bring on a full collection. */
    space_set_capacity(&heap.old, MAX(space_capacity(&heap.old), space_used(&heap.old) + 2 * young));
}

/* The generations keep the shares that the flags gave them while the old one has room in its own.
 * After that it takes from the young one, so that live objects can fill the whole heap. */
static void divide_free_space(size_t free)
{
    size_t room_to_promote = MIN((sizes.max_heap - sizes.max_young) / 8, free / 3);
    size_t young = MIN(sizes.max_young, whole_grains(free - room_to_promote));
    size_t eden = eden_share(young);
    size_t survivor = survivor_share(young);
    sizes.crowded = free < sizes.max_heap / 32;
    if (sizes.crowded) {
        young = eden = MIN(eden_share(sizes.max_young), whole_grains(free));
        survivor = 0;
    }
    spaces_divide(sizes.max_heap - young, eden, survivor);
}

/* Pages that are given back cost time to get again, so a busy heap shrinks late and by halves. */
static size_t shrunk(size_t capacity, size_t wanted, bool eager)
{
    if (eager || wanted >= capacity)
        return wanted;
    return wanted < capacity / 2 ? whole_grains(capacity / 2) : capacity;
}

void sizing_after_full(size_t needed, bool eager)
{
    size_t live = space_used(&heap.old);
    size_t taken = needed <= sizes.max_heap - live ? live + needed : live;
    divide_free_space(sizes.max_heap - taken);

    live -= heap.image_size;
    size_t young = clamp(whole_grains(live), sizes.initial_young, sizes.young);
    set_young_capacity(sizes.crowded ? sizes.max_young : shrunk(sizes.young, young, eager));
    size_t old = MAX(taken + live + sizes.young, sizes.initial_old);
    young = space_capacity(&heap.eden) + 2 * space_capacity(heap.to);
    if (options.initial_heap > young) /* The old generation makes up what the young one lacks of -Xms. */
        old = MAX(old, options.initial_heap - young);
    space_set_capacity(&heap.old, shrunk(space_capacity(&heap.old), old, eager));
}
