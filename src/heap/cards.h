/* cards.h: the card table, from the collector's side. The program's side is write_barrier.
 *
 * Between collections, every old field that refers to a young object lies in a dirty card, and that
 * card's summary byte is set. An object of a shape that goes through object_visit is always scanned
 * whole, so for it any one of its cards will do. */
#ifndef CJVM_HEAP_CARDS_H
#define CJVM_HEAP_CARDS_H

#include "spaces.h"

enum { CARD_SIZE = 1 << CARD_SHIFT, CARD_WORDS = 1 << CARD_WORDS_SHIFT };

static inline bool card_is_dirty(const void *address)
{
    ptrdiff_t offset = (const char *)address - vm_base;
    return vm_base[CARDS_AT + (offset >> CARD_SHIFT)] && vm_base[SUMMARY_AT + (offset >> SUMMARY_SHIFT)];
}

/* Notes an object that is now the last in the old generation. A small one takes one store and no test:
 * if another object follows it in the same card, that one overwrites the entry. */
ALWAYS_INLINE void cards_note_object(Ref *card_objects, Ref object, WordCount words)
{
    uint32_t card = (object >> CARD_WORDS_SHIFT) + 1;
    card_objects[card] = object;
    if (UNLIKELY(words > CARD_WORDS))
        while (++card <= (object + words) >> CARD_WORDS_SHIFT)
            card_objects[card] = object;
}

/* An old object from which a walk upwards meets everything in the card at `start`. */
static inline char *cards_first_object(char *start)
{
    return start == heap.old.start ? start
                                   : address_of(heap.card_objects[word_at(start) >> CARD_WORDS_SHIFT]);
}

typedef void CardScanner(void *context, char *start, char *end);

/* Cleans each run of dirty cards below `top` and passes it to `scan`, which may dirty it again. */
void cards_scan(char *top, CardScanner *scan, void *context);
void cards_clean(char *top);
/* The write barrier for `count` fields of an old object. */
void cards_dirty_where_young(const Ref *fields, size_t count);

#endif
