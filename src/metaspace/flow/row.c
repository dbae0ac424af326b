/* row.c: snapshots of an array, as trees that share their nodes. Node n is stored at n - 1. */
#include "row.h"

#include <limits.h>

/* Long rows remember recent combinations, which saves time and keeps their results shared. */
enum { REMEMBERING_HEIGHT = 3 };

typedef struct Combination {
    SavedRow old, incoming, result;
} Combination;

static int span(int height)
{
    return 1 << (NODE_SHIFT * height);
}

static const RowNode *node_in(const RowNode *nodes, SavedRow snapshot)
{
    static const RowNode zeros;
    return snapshot ? &nodes[snapshot - 1] : &zeros;
}

/* Valid until the next node is added. */
static const RowNode *node_at(const Row *row, SavedRow snapshot)
{
    return node_in((const RowNode *)row->nodes.data, snapshot);
}

static bool node_equals(const Row *row, SavedRow snapshot, const RowNode *node)
{
    return memcmp(node_at(row, snapshot), node, sizeof *node) == 0;
}

static SavedRow node_add(Buffer *nodes, const RowNode *node)
{
    buffer_append(nodes, node, sizeof *node);
    return (SavedRow)(nodes->size / sizeof *node);
}

void row_reset(Row *row, int length)
{
    row->height = 0;
    while (span(row->height) < length)
        row->height++;
    row->storage.size = row->nodes.size = row->combinations.size = 0;
    row->items = buffer_extend(&row->storage, align_up((size_t)MAX(length, 1), NODE_SIZE) * sizeof(uint32_t));
    row->low = row->high = 0;
    row->saved = 0;
}

void row_free(Row *row)
{
    buffer_free(&row->storage);
    buffer_free(&row->nodes);
    buffer_free(&row->combinations);
}

/* The changed range grows a leaf at a time, and starts afresh rather than span what is unchanged. */
void row_widen(Row *row, int index)
{
    int leaf = index & -NODE_SIZE;
    if (leaf == row->high) {
        row->high += NODE_SIZE;
    } else if (leaf + NODE_SIZE == row->low) {
        row->low = leaf;
    } else {
        row_save(row);
        row->low = leaf;
        row->high = leaf + NODE_SIZE;
    }
}

static SavedRow save(Row *row, SavedRow old, int height, int first)
{
    RowNode node;
    if (height == 1) {
        memcpy(&node, &row->items[first], sizeof node);
    } else {
        node = *node_at(row, old);
        for (int i = 0, step = span(height - 1); i < NODE_SIZE; i++, first += step)
            if (first < row->high && first + step > row->low)
                node.items[i] = save(row, node.items[i], height - 1, first);
    }
    if (node_equals(row, old, &node))
        return old;
    return node_equals(row, 0, &node) ? 0 : node_add(&row->nodes, &node);
}

SavedRow row_save(Row *row)
{
    if (row->low < row->high)
        row->saved = row->height ? save(row, row->saved, row->height, 0) : row->items[0];
    row->low = row->high = 0;
    return row->saved;
}

static void restore(uint32_t *items, const RowNode *nodes, SavedRow old, SavedRow wanted, int height)
{
    const RowNode *from = node_in(nodes, height ? old : 0), *to = node_in(nodes, height ? wanted : 0);
    if (height == 0)
        *items = wanted;
    else if (height == 1)
        memcpy(items, to, sizeof *to);
    else
        for (int i = 0; i < NODE_SIZE; i++)
            if (from->items[i] != to->items[i])
                restore(&items[(size_t)i * span(height - 1)], nodes, from->items[i], to->items[i],
                        height - 1);
}

void row_restore(Row *row, SavedRow snapshot)
{
    if (row->height > 1)
        row_save(row);
    restore(row->items, (const RowNode *)row->nodes.data, row->saved, snapshot, row->height);
    row->low = row->high = 0;
    row->saved = snapshot;
}

typedef struct Combining {
    Row *row;
    RowCombiner *combine;
    void *context;
} Combining;

static SavedRow combine_trees(const Combining *job, SavedRow old, SavedRow incoming, int height, int first)
{
    if (old == 0)
        return 0;
    if (height == 0)
        return job->combine(job->context, first, old, incoming);
    Row *row = job->row;
    Combination unremembered = {0}, *known = &unremembered;
    size_t count = row->combinations.size / sizeof *known;
    if (count && height > 1)
        known = (Combination *)row->combinations.data + ((old * 2654435761U + incoming) & (count - 1));
    if (known->old == old && known->incoming == incoming)
        return known->result;

    RowNode node = *node_at(row, old), other = *node_at(row, incoming);
    for (int i = 0, step = span(height - 1); i < NODE_SIZE; i++, first += step)
        if (node.items[i] != other.items[i])
            node.items[i] = combine_trees(job, node.items[i], other.items[i], height - 1, first);
    SavedRow result = node_equals(row, old, &node)        ? old
                      : node_equals(row, incoming, &node) ? incoming
                      : node_equals(row, 0, &node)        ? 0
                                                          : node_add(&row->nodes, &node);
    *known = (Combination){old, incoming, result};
    return result;
}

SavedRow row_combine(Row *row, SavedRow old, SavedRow incoming, RowCombiner *combine, void *context)
{
    if (old == incoming)
        return old;
    if (row->height >= REMEMBERING_HEIGHT && !row->combinations.size)
        buffer_extend(&row->combinations, (size_t)span(row->height) * sizeof(Combination));
    return combine_trees(&(Combining){row, combine, context}, old, incoming, row->height, 0);
}

static SavedRow export_tree(const Row *row, SavedRow *renumbered, SavedRow tree, int height, Buffer *kept)
{
    if (height == 0 || tree == 0)
        return tree;
    if (!renumbered[tree - 1]) {
        RowNode node = *node_at(row, tree);
        for (int i = 0; i < NODE_SIZE; i++)
            node.items[i] = export_tree(row, renumbered, node.items[i], height - 1, kept);
        renumbered[tree - 1] = node_add(kept, &node);
    }
    return renumbered[tree - 1];
}

SavedRow row_export(Row *row, SavedRow snapshot, Buffer *kept)
{
    if (row->items) { /* From now on the storage holds each node's new number. */
        row->items = NULL;
        row->storage.size = 0;
        buffer_extend(&row->storage, row->nodes.size / sizeof(RowNode) * sizeof(SavedRow));
    }
    return export_tree(row, (SavedRow *)row->storage.data, snapshot, row->height, kept);
}

void row_import(Row *row, const RowNode *nodes, SavedRow snapshot)
{
    restore(row->items, nodes, 0, snapshot, row->height);
    row->high = INT_MAX;
}
