/* heap_graph.c: a breadth-first search of the heap that remembers how it got to each object.
 *
 * Many roots may lead to one object. The search takes them in the order that best tells a programmer whom
 * to blame: static fields and threads, then frames from the oldest, then the VM's own, then referents
 * from the strongest. */
#include "cjvm/observe/heap_graph.h"
#include "observer.h"

#include "cjvm/heap/search.h"

enum { FIRST_HOPS = 3, LAST_HOPS = 2 };

typedef struct Search {
    RootVisitor visitor;
    HeapGraph graph;
    Buffer loaders;    /* The mortal ones that have been met, whose `marked` is set meanwhile. */
    uint32_t explored; /* The nodes before this one have had their fields read. */
    uint32_t parent;   /* The node whose fields are being read. */
    StackWalk walk;    /* The frame whose slots are being listed. */
    GraphRoot root;    /* What the next root is, but for its reference. */
} Search;

static bool is_class_root(const HeapGraph *graph, uint32_t node)
{
    uint32_t parent = graph_node(graph, node)->parent;
    return parent & FROM_ROOT && ITEMS(GraphRoot, graph->roots)[parent & ~FROM_ROOT].kind == ROOT_CLASS;
}

static void reach(Search *search, Ref ref, uint32_t parent)
{
    HeapGraph *graph = &search->graph;
    if (graph_size(graph) == FROM_ROOT || !search_meet(ref))
        return;
    bool anchors = parent & FROM_ROOT || is_class_root(graph, parent);
    GraphNode node = {ref, parent, anchors ? graph_size(graph) : graph_node(graph, parent)->anchor};
    buffer_append(&graph->nodes, &node, sizeof node);
}

static void follow_field(RootVisitor *visitor, Ref *cell)
{
    Search *search = (Search *)visitor;
    reach(search, *cell, search->parent);
}

static void follow_loader(RootVisitor *visitor, Loader *loader)
{
    if (loader->permanent || loader->marked)
        return;
    loader->marked = true;
    buffer_append(&((Search *)visitor)->loaders, &loader, sizeof(Loader *));
    loader_visit_handles(loader, 1, visitor);
}

static void explore(Search *search)
{
    search->visitor = (RootVisitor){follow_field, follow_loader};
    for (; search->explored < graph_size(&search->graph); search->explored++) {
        Object *object = graph_object(&search->graph, search->parent = search->explored);
        object_visit(object, &search->visitor);
        follow_loader(&search->visitor, class_of(object)->keeper);
    }
}

/* ---- Roots ---- */

static uint32_t root_count(const Search *search)
{
    return (uint32_t)ITEM_COUNT(GraphRoot, search->graph.roots);
}

static void list_root(Search *search, Ref ref)
{
    search->root.ref = ref;
    if (ref)
        buffer_append(&search->graph.roots, &search->root, sizeof search->root);
}

static void enter_root(Search *search, uint32_t root)
{
    reach(search, ITEMS(GraphRoot, search->graph.roots)[root].ref, FROM_ROOT | root);
}

/* For a root that is worth listing only if nothing else leads to its object. */
static void add_new_root(RootVisitor *visitor, Ref *cell)
{
    Search *search = (Search *)visitor;
    if (*cell && !search_has_met(*cell)) {
        list_root(search, *cell);
        enter_root(search, root_count(search) - 1);
    }
}

static void add_loader_roots(RootVisitor *visitor, Loader *loader)
{
    Search *search = (Search *)visitor;
    search->root.kind = ROOT_CONSTANT;
    if (loader->permanent)
        loader_visit_handles(loader, 1, visitor);
    else
        follow_loader(visitor, loader);
    search->root.kind = ROOT_OTHER;
}

static void list_slot(RootVisitor *visitor, Ref *cell)
{
    Search *search = (Search *)visitor;
    StackWalk *walk = &search->walk;
    for (; walk->scope || cell < walk->frame->locals; search->root.frame_number++)
        stack_walk_next(walk);
    search->root.method = walk->method;
    search->root.bci = walk->bci;
    search->root.slot = (int)(cell - walk->frame->locals);
    list_root(search, *cell);
}

static void search_from_classes_and_threads(Search *search)
{
    search->root = (GraphRoot){.kind = ROOT_CLASS};
    for (const Loader *loader = vm->loaders; loader; loader = loader->next)
        for (const Class *cls = loader->classes; cls && loader->permanent; cls = cls->next)
            list_root(search, *cls->mirror);
    for (const Thread *thread = threads_first(); thread; thread = thread->next) {
        search->root = (GraphRoot){.kind = ROOT_THREAD, .thread = thread};
        list_root(search, ref_encode(thread->object));
    }
    for (uint32_t root = 0; root < root_count(search); root++)
        enter_root(search, root);
    explore(search);
}

/* Its slots are listed from the newest frame, and searched from the oldest. */
static void search_from_frames(Search *search, const Thread *thread)
{
    uint32_t first = root_count(search);
    search->root = (GraphRoot){.kind = ROOT_SLOT, .thread = thread};
    search->walk = stack_walk_start(thread);
    search->visitor = (RootVisitor){list_slot, NULL};
    frames_visit_roots(thread->frames.top, thread->frames.bottom, thread->pc, &search->visitor);
    const GraphRoot *roots = ITEMS(GraphRoot, search->graph.roots);
    for (uint32_t end = root_count(search), start = end; end > first; end = start) {
        while (start > first && roots[start - 1].frame_number == roots[end - 1].frame_number)
            start--;
        for (uint32_t root = start; root < end; root++)
            enter_root(search, root);
        explore(search);
    }
}

/* Follows the references that are no weaker than `strength`. */
static void search_from_referents(Search *search, Buffer *references, uint32_t *listed, Strength strength)
{
    const HeapGraph *graph = &search->graph;
    for (size_t i = 0;; i++) {
        for (; *listed < graph_size(graph); ++*listed)
            if (shape_is_reference(class_of(graph_object(graph, *listed))->shape))
                buffer_append(references, listed, sizeof *listed);
        if (i == ITEM_COUNT(uint32_t, *references))
            return;
        uint32_t node = ITEMS(uint32_t, *references)[i];
        const Object *object = graph_object(graph, node);
        if (shape_strength(class_of(object)->shape) <= strength) {
            reach(search, FIELD_AT(Ref, object, vm->offsets.reference_referent), node);
            explore(search);
        }
    }
}

HeapGraph heap_graph_build(void)
{
    ASSERT_AT_SAFEPOINT();
    Search search = {0};
    search_from_classes_and_threads(&search);
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        search_from_frames(&search, thread);
    search.root = (GraphRoot){.kind = ROOT_OTHER};
    search.visitor = (RootVisitor){add_new_root, add_loader_roots};
    heap_visit_roots(&search.visitor);
    explore(&search);
    search.graph.ends[STRENGTH_STRONG] = graph_size(&search.graph);
    AUTO_BUFFER references = {0}; /* Their nodes. */
    uint32_t listed = 0;
    for (Strength strength = STRENGTH_SOFT; strength < STRENGTH_COUNT; strength++) {
        search_from_referents(&search, &references, &listed, strength);
        search.graph.ends[strength] = graph_size(&search.graph);
    }

    for (size_t i = 0; i < ITEM_COUNT(Loader *, search.loaders); i++)
        ITEMS(Loader *, search.loaders)[i]->marked = false;
    buffer_free(&search.loaders);
    search_end();
    return search.graph;
}

void heap_graph_free(HeapGraph *graph)
{
    buffer_free(&graph->roots);
    buffer_free(&graph->nodes);
}

/* ---- Paths ---- */

Strength heap_graph_strength(const HeapGraph *graph, uint32_t node)
{
    Strength strength = STRENGTH_STRONG;
    while (node >= graph->ends[strength])
        strength++;
    return strength;
}

const GraphRoot *heap_graph_root(const HeapGraph *graph, uint32_t node)
{
    for (node = graph_node(graph, node)->anchor; !(node & FROM_ROOT);)
        node = graph_node(graph, node)->parent;
    return &ITEMS(GraphRoot, graph->roots)[node & ~FROM_ROOT];
}

/* The field of `holder` that refers to `held`: an instance field of cls, or with ACC_STATIC a static one. */
static const Field *field_holding(const Object *holder, const Class *cls, int kind, const Object *held)
{
    for (; cls; cls = kind == ACC_STATIC ? NULL : cls->super)
        for (const Field *field = cls->fields; field < cls->fields + cls->field_count; field++)
            if ((field->flags & ACC_STATIC) == kind && type_is_reference(field->descriptor->text[0]) &&
                field_load_ref(holder, field->offset) == held)
                return field;
    return NULL;
}

/* An object on a path, with the field that leads to the next one. */
static void print_hop(Buffer *out, const Object *object, const Object *next)
{
    bool is_mirror = class_of(object)->shape == SHAPE_MIRROR;
    const Class *cls = is_mirror ? class_of_mirror(object) : class_of(object);
    const Field *field = next ? field_holding(object, cls, is_mirror ? ACC_STATIC : 0, next) : NULL;
    if (is_mirror)
        buffer_printf(out, field ? "static field " : "class ");
    print_class(out, cls);
    if (field)
        buffer_printf(out, ".%s", field->name->text);
}

static void print_slot(Buffer *out, const GraphRoot *root)
{
    const Method *method = root->method;
    const Symbol *name = method_local(method, root->bci, root->slot, false).name;
    if (name)
        buffer_printf(out, "local variable %s", name->text);
    else if (!method->bytecode)
        buffer_printf(out, "an argument");
    else if (root->slot < method->max_locals)
        buffer_printf(out, "local slot %d", root->slot);
    else
        buffer_printf(out, "the operand stack");
    buffer_printf(out, " of ");
    print_method(out, method);
}

static void print_root(Buffer *out, const GraphRoot *root)
{
    AUTO_FREE char *name = root->thread ? thread_name(root->thread) : NULL;
    switch (root->kind) {
    case ROOT_CLASS: return;
    case ROOT_THREAD: buffer_printf(out, "thread \"%s\"", name); break;
    case ROOT_SLOT:
        print_slot(out, root);
        buffer_printf(out, " in thread \"%s\"", name);
        break;
    case ROOT_CONSTANT: buffer_printf(out, "a constant in the method area"); break;
    case ROOT_OTHER: buffer_printf(out, "the VM or native code"); break;
    }
    buffer_printf(out, " → ");
}

void heap_graph_print_path(Buffer *out, const HeapGraph *graph, uint32_t node)
{
    AUTO_BUFFER path = {0};
    for (; !(node & FROM_ROOT); node = graph_node(graph, node)->parent)
        buffer_append(&path, &node, sizeof node);
    print_root(out, &ITEMS(GraphRoot, graph->roots)[node & ~FROM_ROOT]);
    const uint32_t *nodes = ITEMS(uint32_t, path);
    size_t count = ITEM_COUNT(uint32_t, path);
    for (size_t left = count; left-- > 0;) {
        if (left == count - 1 - FIRST_HOPS && left > LAST_HOPS) {
            buffer_printf(out, "(");
            print_count(out, left + 1 - LAST_HOPS);
            buffer_printf(out, " more) → ");
            left = LAST_HOPS - 1;
        }
        print_hop(out, graph_object(graph, nodes[left]), left ? graph_object(graph, nodes[left - 1]) : NULL);
        if (left)
            buffer_printf(out, " → ");
    }
}
