/* coverage.c: building the segment tree of a method's exception handlers. */
#include "cjvm/metaspace/coverage.h"

static void add_cover(Coverage *coverage, int zone, uint32_t handler)
{
    uint32_t *first = &ITEMS(uint32_t, coverage->firsts)[zone];
    uint32_t number = (uint32_t)ITEM_COUNT(Cover, coverage->covers) + 1;
    buffer_append(&coverage->covers, &(Cover){handler, *first ? number - *first : 0}, sizeof(Cover));
    *first = number;
}

void coverage_build(Coverage *coverage, const Method *method, HandlersAlike *alike, void *context)
{
    coverage->firsts.size = coverage->covers.size = 0;
    coverage->leaves = method->handler_count ? method->code_length : 0;
    if (!coverage->leaves)
        return;
    buffer_extend(&coverage->firsts, 2 * sizeof(uint32_t) * (size_t)coverage->leaves);
    /* From the last, so that each zone lists its handlers in the table's order. */
    for (int n = method->handler_count; n-- > 0;) {
        const ExceptionHandler *handler = &method->handlers[n];
        int low = coverage_leaf(coverage, handler->start_pc), high = coverage_leaf(coverage, handler->end_pc);
        while (low < high) {
            if (low % 2 == 0 && high % 2 == 0) {
                low /= 2;
                high /= 2;
                continue;
            }
            int zone = low % 2 ? low++ : --high;
            const Cover *last = coverage_first(coverage, zone);
            if (!last || !alike || !alike(context, &method->handlers[last->handler], handler))
                add_cover(coverage, zone, (uint32_t)n);
        }
    }
}

void coverage_free(Coverage *coverage)
{
    buffer_free(&coverage->firsts);
    buffer_free(&coverage->covers);
}
