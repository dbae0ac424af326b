/* search.h: following references as a collection does, but without changing the heap.
 * All of it is for a safepoint. */
#ifndef CJVM_HEAP_SEARCH_H
#define CJVM_HEAP_SEARCH_H

#include "cjvm/runtime.h"

/* The roots of a full collection; and all that an object keeps alive, but for a Reference's referent.
 * Both tell the visitor of the loaders that are kept alive, whose handles are then roots too. */
void heap_visit_roots(RootVisitor *visitor);
void object_visit(Object *object, RootVisitor *visitor);
/* Visits a loader's handles, except the references below `lowest`. A `lowest` of 1 leaves out only null. */
void loader_visit_handles(Loader *loader, Ref lowest, RootVisitor *visitor);

/* The objects that a search has met. They are noted in the collector's bitmap, so a search must end with
 * search_end before anything collects. */
bool search_has_met(Ref ref);
bool search_meet(Ref ref); /* False for null, and for an object that it has met before. */
void search_end(void);

/* Appends an Object * for each strongly reachable instance of a class or its subclasses. */
void heap_find_instances(const Class *cls, Buffer *found);

#endif
