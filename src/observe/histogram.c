/* histogram.c: the number and size of the reachable objects of each class, as jmap -histo prints them. */
#include "cjvm/observe/heap_graph.h"
#include "observer.h"

#include "cjvm/metaspace/modules.h"
#include "cjvm/observe.h"

typedef struct ClassTally {
    const Class *cls;
    size_t objects, bytes;
} ClassTally;

static bool is_for_class(const void *tally, const void *cls)
{
    return ((const ClassTally *)tally)->cls == cls;
}

static int compare_bytes(const void *a, const void *b)
{
    const ClassTally *first = *(ClassTally *const *)a, *second = *(ClassTally *const *)b;
    if (first->bytes != second->bytes)
        return first->bytes > second->bytes ? -1 : 1;
    return strcmp(first->cls->name->text, second->cls->name->text);
}

/* Appends a ClassTally * for each class that has objects. */
static void count_objects(Arena *arena, Buffer *tallies)
{
    Table by_class = {0};
    AUTO_GRAPH graph = heap_graph_build();
    for (uint32_t node = 0; node < graph_size(&graph); node++) {
        const Object *object = graph_object(&graph, node);
        const Class *cls = class_of(object);
        uint32_t hash = hash_bytes(&cls, sizeof(Class *));
        ClassTally *tally = table_find(&by_class, hash, is_for_class, cls);
        if (!tally) {
            tally = arena_copy(arena, &(ClassTally){.cls = cls}, sizeof *tally);
            table_insert(&by_class, arena, hash, tally);
            buffer_append(tallies, &tally, sizeof(ClassTally *));
        }
        tally->objects++;
        tally->bytes += object_size(object);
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
    Arena arena = {0};
    AUTO_BUFFER tallies = {0};
    ClassTally total = {0};
    buffer_printf(out, " num     #instances         #bytes  class name (module)\n"
                       "-------------------------------------------------------\n");
    safepoint_begin(thread);
    count_objects(&arena, &tallies);
    qsort(tallies.data, ITEM_COUNT(ClassTally *, tallies), sizeof(ClassTally *), compare_bytes);
    for (size_t i = 0; i < ITEM_COUNT(ClassTally *, tallies); i++) {
        const ClassTally *tally = ITEMS(ClassTally *, tallies)[i];
        print_tally(out, i + 1, tally);
        total.objects += tally->objects;
        total.bytes += tally->bytes;
    }
    arena_free(&arena);
    safepoint_end(thread);
    buffer_printf(out, "Total %13zu %14zu\n", total.objects, total.bytes);
}
