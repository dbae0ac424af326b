/* record_objects.c: the heap in a recording.
 *
 * An object is recorded when it is seen in a slot or a static field, and so is what its fields lead to.
 * It is read again whenever something has stored into it. A keyframe starts afresh from the roots and adds
 * only so much garbage, which keeps the page's state small however many objects the program makes. */
#include "recording.h"

#include <inttypes.h>

enum {
    MOST_ELEMENTS = 256, /* viewer/state.js knows this. */
    LONGEST_TEXT = 200,
    MOST_FOLLOWED = 5000, /* Objects that are reached through fields, in a step or a keyframe. */
    MOST_OTHERS = 500,
    /* The first collections list more objects, and say what keeps each alive. */
    DETAILED_COLLECTIONS = 500,
    MANY_FATES = 100,
    FEW_FATES = 3,
};

#define LARGEST_SEARCHED_HEAP (32 * MB)

typedef enum HeapSpace { PLACE_EDEN, PLACE_SURVIVOR_0, PLACE_SURVIVOR_1, PLACE_OLD, PLACE_NONE } HeapSpace;

static Buffer touched; /* Numbers of objects. */

void record_touch_object(Identity *identity)
{
    if (!is_recorded(identity) || identity->recorded->is_touched)
        return;
    identity->recorded->is_touched = true;
    buffer_append(&touched, &identity->number, sizeof identity->number);
}

/* ---- Where an object is ---- */

static void record_place(Identity *identity)
{
    RecordedObject *recorded = identity->recorded;
    const Object *object = identity_object(identity);
    const char *address = (const char *)object;
    HeapLayout heap = heap_layout();
    const char *starts[] = {heap.eden.start, MIN(heap.from.start, heap.to.start),
                            MAX(heap.from.start, heap.to.start), heap.old.start};
    recorded->place = *identity->handle < young_start ? PLACE_OLD
                      : address < heap.eden.start     ? PLACE_SURVIVOR_0
                      : address < heap.eden.limit     ? PLACE_EDEN
                                                      : PLACE_SURVIVOR_1;
    recorded->age = (object->mark & MARK_AGE_MASK) >> MARK_AGE_SHIFT;
    if (is_recorded(identity))
        buffer_printf(&recording.line, "\ta:%u:%d:%td:%d", identity->number, recorded->place,
                      address - starts[recorded->place], recorded->age);
}

static int value_count(Identity *identity)
{
    const Class *cls = identity->cls->cls;
    if (!class_is_array(cls))
        return (int)ITEM_COUNT(Field *, recorded_class(identity->cls)->fields);
    return MIN(array_length(identity_object(identity)), MOST_ELEMENTS);
}

void record_object(Identity *identity)
{
    if (is_recorded(identity))
        return;
    RecordedObject *recorded = identity->recorded;
    if (!recorded) {
        int count = value_count(identity);
        recorded = identity->recorded = checked_calloc(1, sizeof *recorded + count * sizeof(int64_t));
        recorded->count = count;
        recorded->first_step = recording.step;
    }
    memset(recorded->values, 0, recorded->count * sizeof(int64_t));
    recorded->has_direct_memory = false;
    recorded->text_hash = 0;
    recorded->epoch = recording.epoch;
    buffer_append(&recording.objects, &identity->number, sizeof identity->number);
    const Object *object = identity_object(identity);
    buffer_printf(&recording.line, "\to:%u:%u:%zu:%d:%" PRIu64, identity->number,
                  recorded_class(identity->cls)->number, object_size(object),
                  class_is_array(class_of(object)) ? array_length(object) : -1, recorded->first_step);
    record_place(identity);
    record_touch_object(identity);
}

/* ---- What is in it ---- */

static void record_direct_memory(const Identity *identity)
{
    size_t size =
        identity->recorded->has_direct_memory ? 0 : direct_memory_owned_by(identity_object(identity));
    if (!size)
        return;
    identity->recorded->has_direct_memory = true;
    buffer_printf(&recording.line, "\tb:%u:%zu", identity->number, size);
}

static void record_text(const Identity *identity)
{
    const Object *object = identity_object(identity);
    AUTO_BUFFER units = {0};
    if (!object_text(&units, object, LONGEST_TEXT))
        return;
    bool is_interned = class_of(object) == vm->known.string_class && string_is_interned(object);
    uint32_t hash = (hash_bytes(units.data, units.size) << 2) | is_interned << 1 | 1;
    if (hash == identity->recorded->text_hash)
        return;
    identity->recorded->text_hash = hash;
    identity->recorded->is_interned = is_interned;
    buffer_printf(&recording.line, "\tq:%u:%d:", identity->number, is_interned);
    json_units(&recording.line, ITEMS(uint16_t, units), ITEM_COUNT(uint16_t, units));
}

static Cell read_value(const Identity *identity, int index)
{
    const Object *object = identity_object(identity);
    const Class *cls = class_of(object);
    if (class_is_array(cls)) {
        char type = cls->component->type;
        return cell_of(type, value_load(object, sizeof(Array) + ((size_t)index << cls->element_shift), type));
    }
    const Field *field = ITEMS(Field *, identity->cls->recorded->fields)[index];
    char type = field->descriptor->text[0];
    return cell_of(type, value_load(object, field->offset, type));
}

static void record_contents(const Identity *identity, bool follows)
{
    RecordedObject *recorded = identity->recorded;
    recorded->is_touched = false;
    record_direct_memory(identity);
    record_text(identity);
    for (int i = 0; i < recorded->count; i++) {
        Cell cell = read_value(identity, i);
        if (cell.value.j == recorded->values[i])
            continue;
        if (cell.type == 'L' && recorded->values[i])
            record_doubt(false);
        recorded->values[i] = cell.value.j;
        buffer_printf(&recording.line, "\tv:%u:%d:", identity->number, i);
        (follows ? record_value : record_plain_value)(cell);
    }
}

static void record_touched(size_t most_followed)
{
    size_t limit = ITEM_COUNT(uint32_t, touched) + most_followed;
    for (size_t i = 0; i < ITEM_COUNT(uint32_t, touched); i++) {
        const Identity *identity = identity_by_number(ITEMS(uint32_t, touched)[i]);
        if (identity)
            record_contents(identity, ITEM_COUNT(uint32_t, touched) < limit);
    }
    touched.size = 0;
}

void record_objects(void)
{
    record_touched(MOST_FOLLOWED);
}

static int compare_numbers(const void *first, const void *second)
{
    return COMPARE((*(Identity *const *)first)->number, (*(Identity *const *)second)->number);
}

/* An Identity * for each object that the page had in an epoch, in no order. */
static Buffer list_objects(uint32_t epoch)
{
    Buffer list = {0};
    Identity *identity;
    for (uint32_t cursor = 0; (identity = identities_next(&cursor));)
        if (identity->recorded && identity->recorded->epoch == epoch)
            buffer_append(&list, &identity, sizeof(Identity *));
    return list;
}

/* From the oldest. */
static void sort_objects(Buffer list)
{
    if (list.size)
        qsort(list.data, ITEM_COUNT(Identity *, list), sizeof(Identity *), compare_numbers);
}

void record_other_objects(void)
{
    AUTO_BUFFER others = list_objects(recording.epoch - 1);
    sort_objects(others);
    size_t count = ITEM_COUNT(Identity *, others);
    for (size_t i = count - MIN(count, MOST_OTHERS); i < count; i++)
        record_object(ITEMS(Identity *, others)[i]);
    record_touched(0);
}

/* ---- Collections ---- */

static void json_fate(Buffer *fact, const Identity *identity, HeapSpace from, const HeapGraph *graph)
{
    const RecordedObject *recorded = identity->recorded;
    bool is_alive = *identity->handle;
    buffer_printf(fact, "{\"object\":%u,\"class\":%u,\"from\":%d,\"to\":%d,\"age\":%d", identity->number,
                  identity->cls->recorded->number, from, is_alive ? recorded->place : PLACE_NONE,
                  recorded->age);
    if (is_alive && graph_size(graph) && recorded->path)
        json_holder(fact, graph, recorded->path - 1, true);
    else if (is_alive && graph_size(graph))
        buffer_printf(fact, ",\"strength\":\"none\"");
    buffer_printf(fact, "},");
}

/* Notes where an object has gone, and records that if the page has it. False if the collection has left it
 * alone. */
static bool record_fate(Identity *identity, CollectionKind kind)
{
    if (!*identity->handle) {
        buffer_printf(&recording.line, "\tx:%u", identity->number);
        return true;
    }
    if (shape_is_reference(identity->cls->cls->shape))
        record_touch_object(identity); /* The collector may have cleared its referent. */
    if (identity->recorded->place == PLACE_OLD && kind == COLLECTION_MINOR)
        return false;
    record_place(identity);
    return true;
}

void record_fates(const Collection *collection, Buffer dead, Buffer *fact)
{
    static int collections;
    bool is_detailed = collections++ < DETAILED_COLLECTIONS;
    AUTO_BUFFER objects = list_objects(recording.epoch);
    AUTO_GRAPH graph = {0};
    if (is_detailed && objects.size && heap_used() <= LARGEST_SEARCHED_HEAP)
        graph = record_find_paths(objects);
    for (size_t i = 0; i < ITEM_COUNT(Identity *, dead); i++)
        if (is_recorded(ITEMS(Identity *, dead)[i]))
            buffer_append(&objects, &ITEMS(Identity *, dead)[i], sizeof(Identity *));
    sort_objects(objects);

    int died = 0, survived = 0;
    buffer_printf(fact, "\"fates\":[");
    for (size_t i = 0; i < ITEM_COUNT(Identity *, objects); i++) {
        Identity *identity = ITEMS(Identity *, objects)[i];
        HeapSpace from = identity->recorded->place;
        int *count = *identity->handle ? &survived : &died;
        if (record_fate(identity, collection->kind) && ++*count <= (is_detailed ? MANY_FATES : FEW_FATES))
            json_fate(fact, identity, from, &graph);
    }
    json_end_list(fact);

    /* The totals also count the objects that a keyframe has left out. */
    for (size_t i = 0; i < ITEM_COUNT(Identity *, dead); i++)
        died += ITEMS(Identity *, dead)[i]->recorded && !is_recorded(ITEMS(Identity *, dead)[i]);
    Identity *other;
    for (uint32_t cursor = 0; (other = identities_next(&cursor));)
        survived += other->recorded && !is_recorded(other) && record_fate(other, collection->kind);
    buffer_printf(fact, ",\"died\":%d,\"survived\":%d", died, survived);
}
