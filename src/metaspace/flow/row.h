/* row.h: arrays whose snapshots share what they have in common.
 *
 * A data flow keeps a frame for each branch target, and a method may have 20,000 targets and 65,535
 * locals. So a snapshot is an immutable tree with 16 items to a node. Saving, restoring and combining
 * skip the subtrees that two snapshots share, and cost about as much as has changed between them. */
#ifndef CJVM_METASPACE_ROW_H
#define CJVM_METASPACE_ROW_H

#include "cjvm/base.h"

/* A node's number, or in a row of one item the item itself. 0 is all zeros. */
typedef uint32_t SavedRow;

enum { NODE_SHIFT = 4, NODE_SIZE = 1 << NODE_SHIFT };

typedef struct RowNode {
    uint32_t items[NODE_SIZE]; /* In a leaf, the row's own items; otherwise SavedRows. */
} RowNode;

/* Start one as {0}. */
typedef struct Row {
    uint32_t *items;
    int height;    /* Of its trees. */
    int low, high; /* Outside this range the items equal `saved`. */
    SavedRow saved;
    Buffer storage, nodes, combinations;
} Row;

/* Makes it `length` zeros, and forgets its snapshots. */
void row_reset(Row *row, int length);
void row_free(Row *row);

void row_widen(Row *row, int index);

ALWAYS_INLINE void row_set(Row *row, int index, uint32_t item)
{
    if (UNLIKELY(index < row->low || index >= row->high))
        row_widen(row, index);
    row->items[index] = item;
}

SavedRow row_save(Row *row);
void row_restore(Row *row, SavedRow snapshot);

/* Combines the unequal items of two snapshots; but a zero in `old` stands for "nothing known", and
 * stays. Gives `old` itself if that changes nothing. */
typedef uint32_t RowCombiner(void *context, int index, uint32_t old, uint32_t incoming);
SavedRow row_combine(Row *row, SavedRow old, SavedRow incoming, RowCombiner *combine, void *context);

/* Appends a snapshot's nodes to `kept`, leaving out those that an earlier call put there, and returns
 * its number among them. After this the row is good only for more of the same. */
SavedRow row_export(Row *row, SavedRow snapshot, Buffer *kept);
/* Fills a newly reset row from exported nodes. It can then be changed, but not saved. */
void row_import(Row *row, const RowNode *nodes, SavedRow snapshot);

#endif
