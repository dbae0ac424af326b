/* memory.c: -Xexplain for an OutOfMemoryError: which area is full, and what holds the most of it.
 *
 * It has to look as the error is thrown. Once that has unwound the stack, the frames are gone, and with
 * them the roots that held the memory. */
#include "../observer.h"
#include "../tallies.h"
#include "cjvm/observe/heap_graph.h"

static void print_amount(Buffer *out, const char *before, uint64_t bytes, const char *after)
{
    buffer_printf(out, "%s", before);
    print_size(out, bytes);
    buffer_printf(out, "%s", after);
}

/* ---- The objects that hold an area ---- */

/* What an object adds to the area that is full. For the heap that is object_size. */
typedef size_t Weigher(const Object *object);

/* A loader's arena is put down to its ClassLoader, and that of a weak hidden class to its mirror. */
static size_t metaspace_owned_by(const Object *object)
{
    Shape shape = class_of(object)->shape;
    const Loader *loader = NULL;
    if (shape == SHAPE_LOADER) {
        loader = FIELD_AT(Loader *, object, vm->offsets.loader_data);
    } else if (shape == SHAPE_MIRROR) {
        const Class *cls = class_of_mirror(object);
        loader = cls->keeper != cls->loader && !class_is_array(cls) ? cls->keeper : NULL;
    }
    return loader ? loader->arena.size : 0;
}

static void print_holder(Buffer *out, const HeapGraph *graph, Weigher *weigh, Tally of_class)
{
    AUTO_TALLIES anchors = {0};
    for (uint32_t node = 0; node < graph_size(graph); node++) {
        const Object *object = graph_object(graph, node);
        size_t weight = (uintptr_t)class_of(object) == of_class.key ? weigh(object) : 0;
        if (weight)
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
        const Object *object = graph_object(&graph, node);
        size_t weight = weigh(object);
        if (weight)
            tally_add(&classes, (uintptr_t)class_of(object), weight, node);
        total += weight;
    }
    if (total)
        buffer_printf(out, "  %s:\n", title);
    Tally tally;
    for (int i = 0; i < TALLIES_SHOWN && (tally = tallies_take(&classes)).count; i++) {
        AUTO_FREE char *name = class_source_name(class_of(graph_object(&graph, tally.sample)));
        print_amount(out, "    ", tally.weight, " in ");
        print_count(out, tally.count);
        buffer_printf(out, " %s\n", name);
        if (i == 0 || tally.weight >= total / 10)
            print_holder(out, &graph, weigh, tally);
    }
}

/* ---- Each kind of error ---- */

static void print_heap(Buffer *out)
{
    print_amount(out, "  The area is the heap: ", heap_used(), "");
    print_amount(out, " of ", heap_max(), " (-Xmx) are in use after a full collection.\n");
    print_largest_classes(out, object_size, "The largest classes of live objects");
}

static void print_metaspace(Buffer *out)
{
    AreaStatistics area = heap_area_statistics(AREA_METASPACE);
    print_amount(out, "  The area is the method area: ", area.now.used, "");
    if (area.max != SIZE_MAX)
        print_amount(out, " of ", options.max_metaspace_size, " (-XX:MaxMetaspaceSize)");
    buffer_printf(out, " are in use. A class stays for as long as its loader is alive.\n");
    print_amount(out, "  The JDK's own classes take ", vm->boot_loader->arena.size, ".\n");
    print_largest_classes(out, metaspace_owned_by, "The rest, by the class of the loader");
}

static void print_direct_memory(Buffer *out)
{
    print_amount(out, "  The area is direct memory, outside the heap: ", direct_memory_used(), "");
    print_amount(out, " of ", direct_memory_limit(), " (-XX:MaxDirectMemorySize) are in use.\n");
    print_largest_classes(out, direct_memory_owned_by, "It is freed when these die");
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
    for (int i = 0; i < TALLIES_SHOWN && (tally = tallies_take(&classes)).count; i++) {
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
    const Object *text = throwable_message(thread->exception);
    if (text && top.method->owner->traits & TRAIT_TRUSTED &&
        (!top.method->bytecode || top.method->bytecode[top.bci] == BC_athrow)) {
        AUTO_FREE char *message = string_to_utf8(text);
        explain_error(thread, message);
    }
}

void explain_memory_start(void)
{
    events_listen(EVENT_OUT_OF_MEMORY, out_of_memory);
    events_listen(EVENT_UNWINDING, unwinding);
}
