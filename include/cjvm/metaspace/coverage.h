/* coverage.h: which exception handlers cover a bci.
 *
 * A method may have 65,535 handlers, so nobody searches their table at each instruction. This is a
 * segment tree: zone 1 is the whole code, zones 2z and 2z + 1 are the halves of zone z, and a handler
 * is listed in the few zones that make up its range. Those that cover a bci are found by
 *
 *     for (int zone = coverage_leaf(coverage, bci); zone; zone /= 2)
 *         for (const Cover *cover = coverage_first(coverage, zone); cover; cover = cover_next(cover))
 *
 * and whatever is known of a zone is known for all its handlers at once. */
#ifndef CJVM_METASPACE_COVERAGE_H
#define CJVM_METASPACE_COVERAGE_H

#include "cjvm/runtime.h"

typedef struct Cover {
    uint32_t handler; /* An index into Method.handlers. */
    uint32_t back;    /* How many entries before this one the zone's next is, or 0. */
} Cover;

/* Start one as {0}. */
typedef struct Coverage {
    int leaves;    /* 0 if there are no handlers. Zones are numbered below twice this. */
    Buffer firsts; /* For each zone, the number of its first Cover, from 1. */
    Buffer covers;
} Coverage;

/* Whether a handler needs no entry in a zone that has just been given another. */
typedef bool HandlersAlike(void *context, const ExceptionHandler *first, const ExceptionHandler *second);

/* The ranges lie within the code. `alike` may be NULL. */
void coverage_build(Coverage *coverage, const Method *method, HandlersAlike *alike, void *context);
void coverage_free(Coverage *coverage);

static inline int coverage_leaf(const Coverage *coverage, int bci)
{
    return coverage->leaves ? coverage->leaves + bci : 0;
}

static inline const Cover *coverage_first(const Coverage *coverage, int zone)
{
    uint32_t number = ITEMS(uint32_t, coverage->firsts)[zone];
    return number ? &ITEMS(Cover, coverage->covers)[number - 1] : NULL;
}

static inline const Cover *cover_next(const Cover *cover)
{
    return cover->back ? cover - cover->back : NULL;
}

#endif
