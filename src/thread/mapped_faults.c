/* mapped_faults.c: SIGBUS from a mapped file that has been truncated, or whose disk is full.
 *
 * Java expects an InternalError. The access may be anywhere in the interpreter or in memmove, so it can be
 * neither skipped nor abandoned. Instead the handler covers the page with a blank one, lets the access finish
 * there, and asks the thread to poll. The poll puts the file's page back, and throws. */
#include "cjvm/metaspace.h"
#include "life.h"

#include <sys/mman.h>

enum { MOST_COVERS = 16 }; /* Far more pages than one machine instruction touches. */

typedef struct CoveredPage {
    void *page;  /* NULL if unused. */
    void *aside; /* Another mapping of the file's page. */
} CoveredPage;

static CoveredPage covers[MOST_COVERS];
static size_t next_cover;
/* The holder touches no mapped file, so the signal handler may take this. */
static pthread_mutex_t covers_lock = PTHREAD_MUTEX_INITIALIZER;

static void uncover(CoveredPage *cover)
{
    size_t size = os_page_size();
    if (cover->page &&
        mremap(cover->aside, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, cover->page) == MAP_FAILED)
        fatal("cannot restore a page of a mapped file");
    cover->page = NULL;
}

/* The page stays mapped throughout, because other threads may be using it. */
static bool cover(void *page, size_t size)
{
    for (size_t i = 0; i < MOST_COVERS; i++)
        if (covers[i].page == page)
            return true;
    CoveredPage *oldest = &covers[next_cover++ % MOST_COVERS];
    uncover(oldest);
    void *aside = mremap(page, 0, size, MREMAP_MAYMOVE);
    if (aside == MAP_FAILED) /* It is a private mapping, which cannot be duplicated. */
        aside = mremap(page, size, size, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, NULL);
    if (aside == MAP_FAILED)
        return false;
    *oldest = (CoveredPage){page, aside};
    return mmap(page, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page;
}

/* Only the program's mappings count: not the snapshot, and not lib/modules. */
static bool is_vm_memory(const char *address)
{
    return (address >= (const char *)vm && address < (const char *)ref_decode(young_start)) ||
           boot_image_holds(address);
}

bool mapped_fault_absorb(Thread *thread, const char *address)
{
    if (!thread || thread->mode != MODE_IN_VM || is_vm_memory(address))
        return false;
    size_t size = os_page_size();
    pthread_mutex_lock(&covers_lock);
    bool covered = cover((void *)((uintptr_t)address & -size), size);
    pthread_mutex_unlock(&covers_lock);
    if (covered)
        thread->poll |= POLL_FAULT;
    return covered;
}

void mapped_faults_uncover(void)
{
    pthread_mutex_lock(&covers_lock);
    for (size_t i = 0; i < MOST_COVERS; i++)
        uncover(&covers[i]);
    pthread_mutex_unlock(&covers_lock);
}
