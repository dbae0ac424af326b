/* heap_graph.h: every object that is alive, and one path from a root to each. Good only at a safepoint. */
#ifndef CJVM_OBSERVE_HEAP_GRAPH_H
#define CJVM_OBSERVE_HEAP_GRAPH_H

#include "cjvm/heap.h"
#include "cjvm/metaspace.h"
#include "cjvm/thread.h"

typedef enum RootKind { ROOT_CLASS, ROOT_THREAD, ROOT_SLOT, ROOT_CONSTANT, ROOT_OTHER } RootKind;

typedef struct GraphRoot {
    RootKind kind;
    Ref ref;
    const Thread *thread; /* For a thread or a slot. */
    const Method *method; /* For a slot, as are the rest. */
    int bci, slot;
    int frame_number; /* The newest is 0. */
} GraphRoot;

#define FROM_ROOT ((uint32_t)1 << 31)

typedef struct GraphNode {
    Ref ref;
    uint32_t parent; /* A node; or FROM_ROOT with the number of a root. */
    uint32_t anchor; /* The first node on its path, not counting a class that holds it in a static field. */
} GraphNode;

/* The weakest kind of reference on a path, from the strongest. All but the first are in the order of Shape.
 */
typedef enum Strength {
    STRENGTH_STRONG,
    STRENGTH_SOFT,
    STRENGTH_WEAK,
    STRENGTH_FINAL,
    STRENGTH_PHANTOM,
    STRENGTH_COUNT
} Strength;

/* That of a java.lang.ref.Reference. */
static inline Strength shape_strength(Shape shape)
{
    return (Strength)(STRENGTH_SOFT + shape - SHAPE_SOFT_REFERENCE);
}

typedef struct HeapGraph {
    Buffer roots, nodes;
    uint32_t ends[STRENGTH_COUNT]; /* The nodes of each strength end here, and those of the next begin. */
} HeapGraph;

HeapGraph heap_graph_build(void);
void heap_graph_free(HeapGraph *graph);
/* That of the strongest path to a node, which is the one that the graph has. */
Strength heap_graph_strength(const HeapGraph *graph, uint32_t node);
const GraphRoot *heap_graph_root(const HeapGraph *graph, uint32_t node);
/* For example "static field Shop.orders → ArrayList.elementData → Object[] → Order". */
void heap_graph_print_path(Buffer *out, const HeapGraph *graph, uint32_t node);

#define AUTO_GRAPH __attribute__((cleanup(heap_graph_free))) HeapGraph

static inline GraphNode *graph_node(const HeapGraph *graph, uint32_t node)
{
    return &ITEMS(GraphNode, graph->nodes)[node];
}

static inline Object *graph_object(const HeapGraph *graph, uint32_t node)
{
    return object_from(vm_base, graph_node(graph, node)->ref);
}

static inline uint32_t graph_size(const HeapGraph *graph)
{
    return (uint32_t)ITEM_COUNT(GraphNode, graph->nodes);
}

#endif
