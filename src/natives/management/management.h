/* management.h: what the files behind java.lang.management share. */
#ifndef CJVM_MANAGEMENT_H
#define CJVM_MANAGEMENT_H

#include "cjvm/heap.h"
#include "cjvm/natives/builtin.h"

#define MEMORY_USAGE "Ljava/lang/management/MemoryUsage;"
#define COLLECTOR_IMPL "com/sun/management/internal/GarbageCollectorExtImpl"

/* Milliseconds from the VM's start to a time that os_nanos gave. */
int64_t uptime_millis(int64_t nanos);

/* ---- Threads ---- */

extern INTERNAL _Atomic bool contention_enabled; /* Whether a ThreadInfo has its times. */

/* ---- Memory ---- */

/* What a bean stands for. */
Area pool_area(const Object *pool);
CollectionKind collector_kind(const Object *collector);

/* The bean of a collector, once it has been made. */
Object *collector_bean(CollectionKind kind);
Object *memory_usage_new(Thread *thread, Area area, Usage usage);
/* A com.sun.management.GcInfo for the collection, which was the `index`th of its kind. */
Object *collection_info_new(Thread *thread, Object *builder, const Collection *collection, uint64_t index);

#endif
