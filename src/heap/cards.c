/* cards.c: finding the dirty cards. The summary keeps that from growing with the old generation:
 * a clean gigabyte is 16 KB to search, and its cards are never read. */
#include "cards.h"

enum { CARDS_PER_REGION = 1 << (SUMMARY_SHIFT - CARD_SHIFT) };

static void scan_region(size_t region, char *top, CardScanner *scan, void *context)
{
    char *cards = vm_base + CARDS_AT;
    char *end = cards + (region + 1) * CARDS_PER_REGION;
    for (char *card = end - CARDS_PER_REGION; (card = memchr(card, 1, (size_t)(end - card)));) {
        char *start = vm_base + ((card - cards) << CARD_SHIFT);
        char *stop = start;
        for (; card < end && *card && stop < top; stop += CARD_SIZE)
            *card++ = 0;
        if (stop > top) /* Objects that were just promoted share this card, and may have dirtied it. */
            card_dirty(vm_base, top);
        if (start >= top) { /* From here on the cards hold only such objects, which have been scanned. */
            card_dirty(vm_base, start);
            return;
        }
        scan(context, start, MIN(stop, top));
    }
}

void cards_scan(char *top, CardScanner *scan, void *context)
{
    char *summary = vm_base + SUMMARY_AT;
    char *end = summary + ((top - 1 - vm_base) >> SUMMARY_SHIFT) + 1;
    for (char *byte = summary; (byte = memchr(byte, 1, (size_t)(end - byte))); byte++) {
        *byte = 0;
        scan_region((size_t)(byte - summary), top, scan, context);
    }
}

static void pass_over(void *context, char *start, char *end)
{
}

void cards_clean(char *top)
{
    cards_scan(top, pass_over, NULL);
}

void cards_dirty_where_young(const Ref *fields, size_t count)
{
    const Ref *end = fields + count;
    Ref young = young_start;
    while (fields < end) {
        const Ref *card_end =
            (const Ref *)(vm_base + align_up((size_t)((char *)(fields + 1) - vm_base), CARD_SIZE));
        card_end = MIN(card_end, end);
        while (fields < card_end && *fields < young)
            fields++;
        if (fields < card_end)
            card_dirty(vm_base, fields);
        fields = card_end;
    }
}
