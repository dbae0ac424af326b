/* explain.c: -Xexplain, which says what filled a stack or a memory area.
 *
 * It has to look as the error is thrown. Once that has unwound the stack, the frames are gone, and with
 * them the roots that held the memory. */
#include "heap_graph.h"

enum { LONGEST_CYCLE = 64, CALLS_SHOWN = 12, CLASSES_SHOWN = 5, MOST_CAUSES = 1000000 };

static void print_amount(Buffer *out, const char *before, uint64_t bytes, const char *after)
{
    buffer_printf(out, "%s", before);
    print_size(out, bytes);
    buffer_printf(out, "%s", after);
}

/* ---- StackOverflowError ---- */

typedef struct Call {
    const Method *method;
    int bci;
    size_t slots; /* Up to its callee's first: the arguments that it passes count there. */
} Call;

/* The calls [first, end) repeat with that period. */
typedef struct Cycle {
    size_t first, end, period;
} Cycle;

static Buffer list_calls(const Thread *thread)
{
    Buffer calls = {0};
    const Slot *end = NULL;
    for (StackWalk walk = stack_walk_start(thread); walk.method; stack_walk_next(&walk)) {
        const Frame *frame = walk.frame;
        Call call = {walk.method, walk.bci,
                     end ? (size_t)(end - frame->locals) : frame->code->frame_size / sizeof(Slot)};
        buffer_append(&calls, &call, sizeof call);
        end = frame->locals;
    }
    return calls;
}

/* The longest repetition through the middle of the stack, and of equal ones that with the least period. */
static Cycle find_cycle(const Call *calls, size_t count)
{
    Cycle best = {0};
    for (size_t period = 1; period <= LONGEST_CYCLE && period <= count / 4; period++) {
        size_t first = count / 2, end = count / 2 + period;
        while (first > 0 && calls[first - 1].method == calls[first - 1 + period].method)
            first--;
        while (end < count && calls[end].method == calls[end - period].method)
            end++;
        if (end - first >= MAX(3 * period, count / 4) && end - first > best.end - best.first)
            best = (Cycle){first, end, period};
    }
    return best;
}

static size_t call_size(const Call *call)
{
    return call->slots * sizeof(Slot) + sizeof(Frame);
}

static void print_call(Buffer *out, const Call *call)
{
    buffer_printf(out, "    ");
    print_method(out, call->method);
    const Symbol *file = class_source_file(call->method->owner);
    int line = method_line_number(call->method, call->bci);
    if (file && line >= 0)
        buffer_printf(out, " (%s:%d)", file->text, line);
    buffer_printf(out, ": %zu bytes, for %zu slot%s of %zu bytes and a return record of %zu\n",
                  call_size(call), call->slots, call->slots == 1 ? "" : "s", sizeof(Slot), sizeof(Frame));
}

static void print_cycle(Buffer *out, const Call *calls, Cycle cycle)
{
    size_t repeats = (cycle.end - cycle.first) / cycle.period, size = 0;
    if (cycle.period == 1)
        buffer_printf(out, "  This call repeats ");
    else
        buffer_printf(out, "  These %zu calls repeat ", cycle.period);
    print_count(out, repeats);
    buffer_printf(out, " times:\n");
    for (size_t i = 0; i < cycle.period; i++) {
        const Call *call = &calls[cycle.end - 1 - i];
        size += call_size(call);
        if (i < CALLS_SHOWN)
            print_call(out, call);
        else if (i == CALLS_SHOWN)
            buffer_printf(out, "    and %zu more\n", cycle.period - i);
    }
    buffer_printf(out, "  %zu bytes × ", size);
    print_count(out, repeats);
    buffer_printf(out, " = ");
    print_count(out, size * repeats);
    buffer_printf(out, " bytes");
}

/* ---- Tallies: weights added up by a key ---- */

typedef struct Tally {
    uintptr_t key;
    uint64_t weight, count;
    uint32_t sample;
} Tally;

typedef struct Tallies {
    Arena arena;
    Table table;
} Tallies;

static bool tally_has_key(const void *tally, const void *key)
{
    return ((const Tally *)tally)->key == *(const uintptr_t *)key;
}

static void tally_add(Tallies *tallies, uintptr_t key, uint64_t weight, uint32_t sample)
{
    uint32_t hash = hash_bytes(&key, sizeof key);
    Tally *tally = table_find(&tallies->table, hash, tally_has_key, &key);
    if (!tally) {
        tally = arena_copy(&tallies->arena, &(Tally){.key = key}, sizeof *tally);
        table_insert(&tallies->table, &tallies->arena, hash, tally);
    }
    tally->weight += weight;
    tally->count++;
    tally->sample = sample;
}

/* Removes the heaviest. Its count is 0 if there is none. */
static Tally tallies_take(Tallies *tallies)
{
    Tally *best = NULL, *tally;
    for (uint32_t cursor = 0; (tally = table_next(&tallies->table, &cursor));)
        if (!best || tally->weight > best->weight)
            best = tally;
    if (!best)
        return (Tally){0};
    table_remove(&tallies->table, hash_bytes(&best->key, sizeof best->key), best);
    return *best;
}

static void tallies_free(Tallies *tallies)
{
    arena_free(&tallies->arena);
}

#define AUTO_TALLIES __attribute__((cleanup(tallies_free))) Tallies

static void print_commonest_calls(Buffer *out, const Call *calls, size_t count)
{
    AUTO_TALLIES methods = {0};
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        tally_add(&methods, (uintptr_t)calls[i].method, call_size(&calls[i]), (uint32_t)i);
        total += call_size(&calls[i]);
    }
    buffer_printf(out, "  The calls follow no short cycle. These take the most:\n");
    Tally tally;
    for (int i = 0; i < CLASSES_SHOWN && (tally = tallies_take(&methods)).count; i++) {
        print_call(out, &calls[tally.sample]);
        buffer_printf(out, "      × ");
        print_count(out, tally.count);
        buffer_printf(out, "\n");
    }
    buffer_printf(out, "  In all ");
    print_count(out, total);
    buffer_printf(out, " bytes");
}

static void stack_overflowed(const Event *event)
{
    Thread *thread = event->thread;
    const FrameStack *stack = &thread->frames;
    AUTO_BUFFER calls = list_calls(thread);
    size_t count = ITEM_COUNT(Call, calls), capacity = (size_t)((char *)stack->bottom - (char *)stack->slots);
    /* Printing a long chain of causes may overflow again, but that is not what the program did. */
    if (!count || ITEMS(Call, calls)[count - 1].method->name == SYMBOL("dispatchUncaughtException"))
        return;
    AUTO_FREE char *name = thread_name(thread);
    Buffer out = {0};
    buffer_printf(&out, "cjvm: the stack of thread \"%s\" overflowed at a depth of ", name);
    print_count(&out, count);
    buffer_printf(&out, " frames.\n");
    Cycle cycle = find_cycle(ITEMS(Call, calls), count);
    if (cycle.period)
        print_cycle(&out, ITEMS(Call, calls), cycle);
    else
        print_commonest_calls(&out, ITEMS(Call, calls), count);
    buffer_printf(&out, ", of the ");
    print_count(&out, capacity);
    buffer_printf(&out, " in its frame stack (-Xss%zuk).\n", (capacity + KB - 1) / KB);
    if ((const char *)__builtin_frame_address(0) <= thread->native_stack.limit)
        buffer_printf(&out, "  The native stack filled up first: these calls go through C.\n");
    free(observer_of(thread)->overflow);
    thread->observer->overflow = out.data;
}

static const Object *cause_of(const Object *error)
{
    if (class_of(error)->name == SYMBOL("java/lang/reflect/InvocationTargetException"))
        return field_load_ref(error, FIELD("java/lang/reflect/InvocationTargetException", "target"));
    return field_load_ref(error, FIELD(JAVA_LANG(Throwable), "cause"));
}

/* Recursion through reflection wraps the error once for each turn. A chain of causes may be a circle. */
static void uncaught(const Event *event)
{
    const char *text = observer_of(event->thread)->overflow;
    const Object *error = event->object;
    for (int link = 0; text && error && link < MOST_CAUSES; link++) {
        if (class_of(error)->name == SYMBOL(JAVA_LANG(StackOverflowError))) {
            AUTO_BUFFER out = {0};
            buffer_printf(&out, "%s", text);
            say(&out);
            return;
        }
        error = cause_of(error);
    }
}

/* ---- OutOfMemoryError ---- */

/* What an object adds to the area that is full, and to which class that is put down. */
typedef uint64_t Weigher(const Object *object, const Class **cls);

static uint64_t weigh_in_heap(const Object *object, const Class **cls)
{
    *cls = class_of(object);
    return object_size(object);
}

static uint64_t weigh_in_metaspace(const Object *object, const Class **cls)
{
    *cls = class_of(object);
    if ((*cls)->shape == SHAPE_MIRROR) {
        const Class *mirrored = class_of_mirror(object);
        return mirrored->keeper != mirrored->loader && !class_is_array(mirrored)
                   ? mirrored->keeper->arena.size
                   : 0;
    }
    const Loader *loader =
        (*cls)->shape == SHAPE_LOADER ? FIELD_AT(Loader *, object, vm->offsets.loader_data) : NULL;
    return loader ? loader->arena.size : 0;
}

/* A buffer that has a cleaner owns its memory. The others are views. */
static uint64_t weigh_in_direct_memory(const Object *object, const Class **cls)
{
    *cls = class_of(object);
    if ((*cls)->name != SYMBOL("java/nio/DirectByteBuffer") ||
        !field_load_ref(object, FIELD("java/nio/DirectByteBuffer", "cleaner")))
        return 0;
    return FIELD_AT(uint32_t, object, FIELD("java/nio/Buffer", "capacity"));
}

static void print_holder(Buffer *out, const HeapGraph *graph, Weigher *weigh, Tally of_class)
{
    AUTO_TALLIES anchors = {0};
    for (uint32_t node = 0; node < graph_size(graph); node++) {
        const Class *cls;
        uint64_t weight = weigh(graph_object(graph, node), &cls);
        if (weight && (uintptr_t)cls == of_class.key)
            tally_add(&anchors, graph_node(graph, node)->anchor, weight, node);
    }
    Tally most = tallies_take(&anchors);
    buffer_printf(out, "      %d%% held by ", (int)((200 * most.weight / of_class.weight + 1) / 2));
    heap_graph_print_path(out, graph, most.sample);
    buffer_printf(out, "\n");
}

static void print_largest_classes(Buffer *out, Weigher *weigh, const char *title)
{
    AUTO_GRAPH graph = heap_graph_build();
    AUTO_TALLIES classes = {0};
    uint64_t total = 0;
    for (uint32_t node = 0; node < graph_size(&graph); node++) {
        const Class *cls;
        uint64_t weight = weigh(graph_object(&graph, node), &cls);
        if (weight)
            tally_add(&classes, (uintptr_t)cls, weight, node);
        total += weight;
    }
    if (total)
        buffer_printf(out, "  %s:\n", title);
    Tally tally;
    for (int i = 0; i < CLASSES_SHOWN && (tally = tallies_take(&classes)).count; i++) {
        AUTO_FREE char *name = class_source_name(class_of(graph_object(&graph, tally.sample)));
        print_amount(out, "    ", tally.weight, " in ");
        print_count(out, tally.count);
        buffer_printf(out, " %s\n", name);
        if (i == 0 || tally.weight >= total / 10)
            print_holder(out, &graph, weigh, tally);
    }
}

static void print_heap(Buffer *out)
{
    print_amount(out, "  The area is the heap: ", heap_used(), "");
    print_amount(out, " of ", heap_max(), " (-Xmx) are in use after a full collection.\n");
    print_largest_classes(out, weigh_in_heap, "The largest classes of live objects");
}

static void print_metaspace(Buffer *out)
{
    AreaStatistics area = heap_area_statistics(AREA_METASPACE);
    print_amount(out, "  The area is the method area: ", area.now.used, "");
    if (area.max != SIZE_MAX)
        print_amount(out, " of ", options.max_metaspace_size, " (-XX:MaxMetaspaceSize)");
    buffer_printf(out, " are in use. A class stays for as long as its loader is alive.\n");
    print_amount(out, "  The JDK's own classes take ", vm->boot_loader->arena.size, ".\n");
    print_largest_classes(out, weigh_in_metaspace, "The rest, by the class of the loader");
}

static void print_direct_memory(Buffer *out)
{
    print_amount(out, "  The area is direct memory, outside the heap: ", direct_memory_used(), "");
    print_amount(out, " of ", direct_memory_limit(), " (-XX:MaxDirectMemorySize) are in use.\n");
    print_largest_classes(out, weigh_in_direct_memory, "It is freed when these die");
}

static void print_threads(Buffer *out)
{
    AUTO_TALLIES classes = {0};
    size_t count = 0;
    for (const Thread *thread = threads_first(); thread; thread = thread->next, count++)
        if (thread->object)
            tally_add(&classes, (uintptr_t)class_of(thread->object), 1, ref_encode(thread->object));
    buffer_printf(out, "  The area is native memory for threads: the system refused another, beside %zu.\n",
                  count);
    print_amount(out, "  Each reserves a frame stack of ", options.stack_size, " (-Xss)");
    print_amount(out, " and a native stack of ", thread_native_stack_size(options.stack_size), ".\n");
    Tally tally;
    for (int i = 0; i < CLASSES_SHOWN && (tally = tallies_take(&classes)).count; i++) {
        AUTO_FREE char *name = class_source_name(class_of(ref_decode(tally.sample)));
        buffer_printf(out, "    %zu %s\n", (size_t)tally.count, name);
    }
}

static void print_array_limit(Buffer *out)
{
    buffer_printf(out, "  No area is full. An array has at most 2,147,483,645 elements, whatever -Xmx is.\n");
}

static struct {
    const char *message; /* Part of it. */
    void (*print)(Buffer *out);
    atomic_bool explained;
} errors[] = {
    {"Java heap space", print_heap, false},
    {"GC overhead limit", print_heap, false},
    {"Metaspace", print_metaspace, false},
    {"Requested array size", print_array_limit, false},
    {"direct buffer memory", print_direct_memory, false},
    {"native thread", print_threads, false},
};

/* Explains the first error of each kind, since a program that catches one soon gets the next. */
static void explain_error(Thread *thread, const char *message)
{
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        if (!strstr(message, errors[i].message) || atomic_exchange(&errors[i].explained, true))
            continue;
        AUTO_BUFFER out = {0};
        AUTO_FREE char *name = thread_name(thread);
        buffer_printf(&out, "cjvm: OutOfMemoryError in thread \"%s\": %s\n", name, message);
        safepoint_begin(thread);
        errors[i].print(&out);
        safepoint_end(thread);
        say(&out);
    }
}

static void out_of_memory(const Event *event)
{
    explain_error(event->thread, event->text);
}

/* The errors that come from the class library or the system show only as they are thrown. A frame that an
 * exception has reached from its callee has stale operands, and may not be searched for roots. */
static void unwinding(const Event *event)
{
    Thread *thread = event->thread;
    if (class_of(thread->exception)->name != SYMBOL(JAVA_LANG(OutOfMemoryError)))
        return;
    StackWalk top = stack_walk_start(thread);
    const Object *text = field_load_ref(thread->exception, FIELD(JAVA_LANG(Throwable), "detailMessage"));
    if (text && top.method->owner->traits & TRAIT_TRUSTED &&
        (!top.method->bytecode || top.method->bytecode[top.bci] == BC_athrow)) {
        AUTO_FREE char *message = string_to_utf8(text);
        explain_error(thread, message);
    }
}

void explain_start(void)
{
    events_listen(EVENT_STACK_OVERFLOW, stack_overflowed);
    events_listen(EVENT_UNCAUGHT, uncaught);
    events_listen(EVENT_OUT_OF_MEMORY, out_of_memory);
    events_listen(EVENT_UNWINDING, unwinding);
}
