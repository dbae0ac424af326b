/* pages.c: where the heap uses transparent huge pages.
 *
 * The first touch of a huge page usually costs a tenth as much as that of the small pages in it. But it
 * costs five times as much as they do in a virtual machine that has handed its free memory back to the
 * host, and more where the kernel must first defragment. So fresh huge pages are timed, and given up
 * when they lose. That changes how fast the heap is, and nothing that a program can see. */
#include "spaces.h"

#include <time.h>

/* With less in the heap than this, the side tables would use too little of each huge page. */
#define HUGE_TABLES_FROM (512 * MB)

enum { SMALL_PAGES_NANOS = 750000, GREATEST_LOSS_NANOS = 2000000 };

static char *heap_end;

void pages_begin(char *huge_from, char *end)
{
    heap_end = end;
    os_advise_huge_pages(huge_from, end);
}

void pages_prefer_huge(void)
{
    static bool for_heap, for_tables;
    if (!for_heap) {
        for_heap = true;
        os_advise_huge_pages(vm_base + HUGE_PAGE, heap_end);
    }
    if (!for_tables && heap_used() >= HUGE_TABLES_FROM) {
        for_tables = true;
        os_advise_huge_pages(heap.live, heap.highest);
    }
}

static int64_t thread_nanos(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return timespec_nanos(time);
}

void pages_try_fresh(const Space *space, const char *start, const char *end)
{
    static _Atomic int64_t loss;
    char *page = vm_base + align_up((size_t)(MAX(start, space->untouched) - vm_base), HUGE_PAGE);
    if (page >= end)
        return;
    int64_t before = thread_nanos();
    *(volatile char *)page = 0;
    int64_t total = loss + thread_nanos() - before - SMALL_PAGES_NANOS;
    loss = MAX(total, 0);
    if (total > GREATEST_LOSS_NANOS)
        os_give_up_huge_pages(vm_base, heap_end);
}
