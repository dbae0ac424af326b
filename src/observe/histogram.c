/* histogram.c: the number and size of the reachable objects of each class, as jmap -histo prints them. */
#include "cjvm/observe/heap_graph.h"
#include "observer.h"
#include "tallies.h"

#include "cjvm/metaspace/modules.h"
#include "cjvm/observe.h"

typedef struct ClassTally {
    const Class *cls;
    size_t objects, bytes;
} ClassTally;

static int compare_bytes(const void *a, const void *b)
{
    const ClassTally *first = a, *second = b;
    int order = COMPARE(second->bytes, first->bytes);
    return order ? order : strcmp(first->cls->name->text, second->cls->name->text);
}

/* Appends a ClassTally for each class that has objects. */
static void count_objects(Buffer *list)
{
    AUTO_TALLIES classes = {0};
    AUTO_GRAPH graph = heap_graph_build();
    for (uint32_t node = 0; node < graph_size(&graph); node++) {
        const Object *object = graph_object(&graph, node);
        tally_add(&classes, (uintptr_t)class_of(object), object_size(object), node);
    }
    const Tally *tally;
    for (uint32_t cursor = 0; (tally = table_next(&classes.table, &cursor));) {
        ClassTally counted = {class_of(graph_object(&graph, tally->sample)), tally->count, tally->weight};
        buffer_append(list, &counted, sizeof counted);
    }
}

static void print_tally(Buffer *out, size_t rank, const ClassTally *tally)
{
    AUTO_FREE char *name = class_binary_name(tally->cls);
    buffer_printf(out, "%4zu: %13zu %14zu  %s", rank, tally->objects, tally->bytes, name);
    const Module *module = class_module(tally->cls);
    if (module && module->name)
        buffer_printf(out, " (%s%s%s)", module->name->text, module->version ? "@" : "",
                      module->version ? module->version->text : "");
    buffer_printf(out, "\n");
}

void heap_describe_classes(Thread *thread, Buffer *out)
{
    AUTO_BUFFER tallies = {0};
    ClassTally total = {0};
    buffer_printf(out, " num     #instances         #bytes  class name (module)\n"
                       "-------------------------------------------------------\n");
    safepoint_begin(thread);
    count_objects(&tallies);
    qsort(tallies.data, ITEM_COUNT(ClassTally, tallies), sizeof(ClassTally), compare_bytes);
    for (size_t i = 0; i < ITEM_COUNT(ClassTally, tallies); i++) {
        const ClassTally *tally = &ITEMS(ClassTally, tallies)[i];
        print_tally(out, i + 1, tally);
        total.objects += tally->objects;
        total.bytes += tally->bytes;
    }
    safepoint_end(thread);
    buffer_printf(out, "Total %13zu %14zu\n", total.objects, total.bytes);
}
