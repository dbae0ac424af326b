/* races.h: the detector of data races behind -Xraces (docs/turns.md).
 *
 * Each thread has a vector clock, which says how much of every thread's past happens before its present. Each
 * variable remembers its last write and its last reads. An access races with one of those that the thread's
 * clock does not cover. As in FastTrack, an earlier access is only one thread's time, and not a whole vector.
 *
 * Threads take turns, so nothing here needs a lock. */
#ifndef CJVM_OBSERVE_RACES_H
#define CJVM_OBSERVE_RACES_H

#include "../observer.h"
#include "cjvm/thread/turns.h"

/* A vector clock has a *lane* for each thread. More threads than this share lanes, which can hide a race
 * between them but cannot make one up. */
enum { MOST_LANES = 128 };

/* A java.lang.Thread, platform or virtual. It is kept after the thread's end, for reports. */
typedef struct Actor {
    uint32_t number, lane;
    uint32_t *clock;    /* MOST_LANES times; NULL once it has ended. */
    bool is_optimistic; /* It reads under a StampedLock's stamp, and will check that. */
    int64_t id;
    char *name;
} Actor;

/* An access that is remembered. Its time is 0 if there has been none. */
typedef struct Footprint {
    uint32_t time, actor, trace;
} Footprint;

/* What only some variables need. */
typedef struct CellExtras {
    Buffer reads; /* Footprints, of reads that are not ordered with RaceCell.read. */
    Buffer clock; /* Of all that has been released here. */
} CellExtras;

/* A field, an element or a monitor. */
typedef struct RaceCell {
    Footprint write, read;
    CellExtras *extras;
} RaceCell;

/* A TableMatch for entries that begin with a 64-bit key. */
static inline bool has_key(const void *entry, const void *key)
{
    return *(const uint64_t *)entry == *(const uint64_t *)key;
}

/* ---- cells.c ---- */

bool cells_start(void);
/* The pointer lasts until the next call. With `make` false it is NULL for a variable that has no cell yet. */
RaceCell *cell_at(const Object *object, size_t offset, bool make);
/* The same for the place of a java.lang.Thread's Actor. */
Actor **actor_place(const Object *object);

/* ---- traces.c ---- */

void traces_start(void);
/* A number for the thread's present stack. */
uint32_t trace_capture(const Thread *thread);
void trace_print(Buffer *out, uint32_t number);
/* Fills in the method and the bci, and returns a hash of their source line. */
uint64_t trace_locate(uint32_t number, RaceSide *side);

/* ---- report.c ---- */

/* Reports the race of an access, which the thread is about to make, unless one like it has been reported. */
void race_report(Thread *thread, const SharedAccess *access, const Actor *actor, const Actor *earlier_actor,
                 uint32_t earlier_trace, bool earlier_writes);

#endif
