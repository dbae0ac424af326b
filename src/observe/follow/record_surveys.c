/* record_surveys.c: what keeps alive the objects that nothing on the page leads to.
 *
 * The page can prove that an object is alive, by a path of recorded references. It can never prove the
 * opposite, because it has only part of the heap. So when an object loses its last recorded path, the
 * recorder makes a survey: it stops the world and searches the real heap, without collecting. The finding is
 * that the object is garbage, or the path that holds it.
 *
 * A search costs as much as the heap is large. So after a fixed amount of work the surveys become ever
 * rarer, and between them the page says that it does not know. */
#include "recording.h"

#include <inttypes.h>

/* Work is counted in objects visited, so that a run gives the same page on any machine. After the free
 * doublings, each WORK_PER_DOUBLING doubles the number of steps from one look for strays to the next. */
enum {
    WORK_PER_DOUBLING = 2000000,
    FREE_DOUBLINGS = 8,
    MOST_PATHS = 100, /* In one survey. */
};

const char strength_names[STRENGTH_COUNT][8] = {"strong", "soft", "weak", "final", "phantom"};

static uint64_t work, next_step;
static bool is_in_doubt, library_has_run;
static uint32_t mark; /* That of the objects which the latest look has reached. */
static Buffer unexplored;

void record_doubt(bool after_library)
{
    is_in_doubt = true;
    library_has_run |= after_library;
}

static void add_work(size_t objects)
{
    work += objects;
    uint64_t doublings = MIN(work / WORK_PER_DOUBLING, 40);
    next_step = recording.step + (((uint64_t)1 << doublings) >> FREE_DOUBLINGS);
}

/* ---- Following the recorded references, as the page does ---- */

static void reach(int64_t number)
{
    const Identity *identity = number ? identity_by_number((uint32_t)number) : NULL;
    if (!identity || !is_recorded(identity) || identity->recorded->mark == mark)
        return;
    identity->recorded->mark = mark;
    identity->recorded->is_judged &= identity->recorded->is_permanent;
    buffer_append(&unexplored, &identity, sizeof(Identity *));
}

static void reach_from_strand(const Strand *strand)
{
    reach(strand->exception);
    for (size_t i = 0; i < strand_depth(strand); i++) {
        const Activation *frame = strand_frame(strand, i);
        for (int slot = 0; slot < frame->count; slot++)
            if (frame->cells[slot].type == 'L')
                reach(frame->cells[slot].value.j);
    }
    add_work(strand_depth(strand));
}

static void reach_from_fields(Buffer fields, const int64_t *values)
{
    for (size_t i = 0; i < ITEM_COUNT(Field *, fields); i++) {
        const Field *field = ITEMS(Field *, fields)[i];
        if (type_is_reference(field->descriptor->text[0]) && !field_is_referent(field))
            reach(values[i]);
    }
}

static void reach_from_object(const Identity *identity)
{
    const RecordedObject *recorded = identity->recorded;
    if (identity->cls->cls->shape != SHAPE_REFERENCE_ARRAY)
        reach_from_fields(identity->cls->recorded->fields, recorded->values);
    else
        for (int i = 0; i < recorded->count; i++)
            reach(recorded->values[i]);
}

/* Appends an Identity * for each object of the page that the page has no path to, and that may be alive. */
static void list_strays(Buffer *strays)
{
    mark++;
    for (const Strand *strand = strands_first(); strand; strand = strand->next)
        reach_from_strand(strand);
    for (size_t i = 0; i < ITEM_COUNT(ClassNotes *, recording.with_statics); i++) {
        const ClassNotes *notes = ITEMS(ClassNotes *, recording.with_statics)[i];
        if (notes->cls)
            reach_from_fields(notes->recorded->statics, notes->recorded->static_values);
    }
    while (unexplored.size) {
        unexplored.size -= sizeof(Identity *);
        reach_from_object(*(Identity **)(unexplored.data + unexplored.size));
    }
    for (size_t i = 0; i < ITEM_COUNT(uint32_t, recording.objects); i++) {
        const Identity *identity = identity_by_number(ITEMS(uint32_t, recording.objects)[i]);
        const RecordedObject *recorded = identity ? identity->recorded : NULL;
        /* String.intern can bring back a string that nothing leads to. */
        if (recorded && recorded->mark != mark && !recorded->is_garbage && !recorded->is_interned)
            buffer_append(strays, &identity, sizeof(Identity *));
    }
    add_work(ITEM_COUNT(uint32_t, recording.objects));
}

/* The library may let go of an object unseen. Asking again about those is the first thing to be given up. */
bool record_needs_survey(void)
{
    if (!is_in_doubt || recording.step < next_step)
        return false;
    bool asks_again = library_has_run && work < WORK_PER_DOUBLING * FREE_DOUBLINGS / 2;
    is_in_doubt = library_has_run = false;
    AUTO_BUFFER strays = {0};
    list_strays(&strays);
    for (size_t i = 0; i < ITEM_COUNT(Identity *, strays); i++) {
        const RecordedObject *recorded = ITEMS(Identity *, strays)[i]->recorded;
        if (!recorded->is_judged || (asks_again && !recorded->is_permanent))
            return true;
    }
    return false;
}

/* ---- Searching the real heap ---- */

HeapGraph record_find_paths(Buffer objects)
{
    Ref lowest = UINT32_MAX, highest = 0;
    for (size_t i = 0; i < ITEM_COUNT(Identity *, objects); i++) {
        const Identity *identity = ITEMS(Identity *, objects)[i];
        identity->recorded->path = 0;
        lowest = MIN(lowest, *identity->handle);
        highest = MAX(highest, *identity->handle);
    }
    HeapGraph graph = heap_graph_build();
    for (uint32_t node = 0; node < graph_size(&graph); node++) {
        Ref ref = graph_node(&graph, node)->ref;
        const Identity *identity = ref >= lowest && ref <= highest ? identity_if_any(ref) : NULL;
        if (identity && identity->recorded)
            identity->recorded->path = node + 1;
    }
    return graph;
}

void json_holder(Buffer *fact, const HeapGraph *graph, uint32_t node, bool with_path)
{
    buffer_printf(fact, ",\"strength\":\"%s\"", strength_names[heap_graph_strength(graph, node)]);
    if (!with_path)
        return;
    AUTO_BUFFER path = {0};
    heap_graph_print_path(&path, graph, node);
    buffer_printf(fact, ",\"path\":");
    json_text(fact, path.data, path.size);
}

/* Returns whether the finding on an object that is alive is worth recording. */
static bool judge(const Identity *identity, const HeapGraph *graph)
{
    RecordedObject *recorded = identity->recorded;
    uint32_t node = recorded->path - 1;
    const GraphRoot *root = heap_graph_root(graph, node);
    uint32_t holder = hash_bytes(&root->method, sizeof(Method *)) + (root->slot * 8 + root->kind) * 8 +
                      heap_graph_strength(graph, node);
    bool is_news = !recorded->is_judged || holder != recorded->holder;
    recorded->holder = holder;
    /* An operand is soon gone, and then there is a better answer. */
    recorded->is_judged = root->kind != ROOT_SLOT || root->slot < local_count(root->method);
    recorded->is_permanent = !class_is_programs(identity->cls->cls) && root->kind == ROOT_CLASS &&
                             !class_is_programs(class_of_mirror(ref_decode(root->ref)));
    return is_news;
}

void record_survey(void)
{
    AUTO_BUFFER strays = {0};
    AUTO_BUFFER held = {0};
    list_strays(&strays);
    AUTO_GRAPH graph = record_find_paths(strays);
    add_work(graph_size(&graph));
    Buffer *fact = &recording.facts;
    buffer_printf(fact, "{\"kind\":\"survey\",\"step\":%" PRIu64 ",\"garbage\":[", recording.step - 1);
    buffer_printf(&held, ",\"held\":[");
    for (size_t i = 0, paths = 0; i < ITEM_COUNT(Identity *, strays); i++) {
        const Identity *identity = ITEMS(Identity *, strays)[i];
        if (!identity->recorded->path) {
            identity->recorded->is_garbage = true;
            buffer_printf(fact, "%u,", identity->number);
        } else if (judge(identity, &graph)) {
            buffer_printf(&held, "{\"object\":%u", identity->number);
            json_holder(&held, &graph, identity->recorded->path - 1, paths++ < MOST_PATHS);
            buffer_printf(&held, "},");
        }
    }
    json_end_list(fact);
    json_end_list(&held);
    buffer_printf(fact, "%s}\n", held.data);
}
