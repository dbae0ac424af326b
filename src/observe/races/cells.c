/* cells.c: finding the cell of a variable.
 *
 * A table beside the heap leads from an object's address to its cells. Each such object has a weak handle, so
 * after a collection the table can follow the objects that have moved, and forget those that have died. */
#include "races.h"

enum { PAGE_CELLS = 32 };

typedef struct FieldCell {
    size_t offset;
    RaceCell cell;
} FieldCell;

typedef struct ObjectCells {
    Handle handle;
    Ref ref; /* Where the table has it. */
    uint32_t field_count, page_count;
    FieldCell *fields; /* An array's monitor is here too. */
    RaceCell **pages;  /* Of an array's elements; each is NULL until it is used. */
    Actor *actor;
    int32_t length;
} ObjectCells;

static uint32_t *table; /* For each Ref: 0, or an index of `objects` plus one. */
static Buffer objects;

static void free_extras(const RaceCell *cell)
{
    if (!cell->extras)
        return;
    buffer_free(&cell->extras->reads);
    buffer_free(&cell->extras->clock);
    free(cell->extras);
}

static size_t page_size(const ObjectCells *cells)
{
    return MIN((size_t)cells->length, PAGE_CELLS);
}

static void free_cells(const ObjectCells *cells)
{
    for (uint32_t i = 0; i < cells->field_count; i++)
        free_extras(&cells->fields[i].cell);
    for (uint32_t i = 0; i < cells->page_count; i++) {
        for (size_t j = 0; cells->pages[i] && j < page_size(cells); j++)
            free_extras(&cells->pages[i][j]);
        free(cells->pages[i]);
    }
    free(cells->fields);
    free(cells->pages);
    handle_free(cells->handle);
}

static void follow_objects(const Event *event)
{
    ObjectCells *all = ITEMS(ObjectCells, objects);
    size_t count = ITEM_COUNT(ObjectCells, objects), living = 0;
    for (size_t i = 0; i < count; i++)
        table[all[i].ref] = 0;
    for (size_t i = 0; i < count; i++) {
        all[i].ref = *all[i].handle;
        if (!all[i].ref) {
            free_cells(&all[i]);
            continue;
        }
        all[living] = all[i];
        table[all[i].ref] = (uint32_t)++living;
    }
    objects.size = living * sizeof *all;
}

bool cells_start(void)
{
    HeapLayout layout = heap_layout();
    const char *end = MAX(MAX(layout.eden.limit, layout.old.limit), MAX(layout.from.limit, layout.to.limit));
    table = os_reserve(NULL, align_up(((size_t)(end - vm_base) >> REF_SHIFT) * sizeof *table, MB) + MB);
    events_listen(EVENT_COLLECTION_ENDED, follow_objects);
    return table;
}

static ObjectCells *cells_of(const Object *object, bool make)
{
    Ref ref = ref_encode(object);
    if (!table[ref]) {
        if (!make)
            return NULL;
        ObjectCells added = {.handle = handle_new_weak((Object *)object), .ref = ref};
        buffer_append(&objects, &added, sizeof added);
        table[ref] = (uint32_t)ITEM_COUNT(ObjectCells, objects);
    }
    return &ITEMS(ObjectCells, objects)[table[ref] - 1];
}

static RaceCell *element_cell(ObjectCells *cells, const Object *array, size_t offset, bool make)
{
    size_t index = (offset - sizeof(Array)) >> class_of(array)->element_shift;
    if (!cells->pages) {
        cells->length = array_length(array);
        cells->page_count = ((uint32_t)cells->length + PAGE_CELLS) / PAGE_CELLS; /* With the padding. */
        cells->pages = checked_calloc(cells->page_count, sizeof(RaceCell *));
    }
    index = MIN(index, (size_t)cells->length - 1); /* Unsafe can reach that padding. */
    RaceCell **page = &cells->pages[index / PAGE_CELLS];
    if (!*page && make)
        *page = checked_calloc(page_size(cells), sizeof(RaceCell));
    return *page ? &(*page)[index % PAGE_CELLS] : NULL;
}

RaceCell *cell_at(const Object *object, size_t offset, bool make)
{
    ObjectCells *cells = cells_of(object, make);
    if (!cells)
        return NULL;
    if (offset && class_is_array(class_of(object)))
        return element_cell(cells, object, offset, make);
    uint32_t count = cells->field_count;
    for (uint32_t i = 0; i < count; i++)
        if (cells->fields[i].offset == offset)
            return &cells->fields[i].cell;
    if (!make)
        return NULL;
    if (count == 0 || (count > 1 && (count & (count - 1)) == 0))
        cells->fields = checked_realloc(cells->fields, MAX(2, 2 * (size_t)count) * sizeof(FieldCell));
    cells->fields[cells->field_count++] = (FieldCell){.offset = offset};
    return &cells->fields[count].cell;
}

Actor **actor_place(const Object *object)
{
    return &cells_of(object, true)->actor;
}
