/* heap_walk.h: what the functions that walk the heap share. The world is stopped throughout a walk. */
#ifndef CJVM_JVMTI_HEAP_WALK_H
#define CJVM_JVMTI_HEAP_WALK_H

#include "environment.h"

typedef struct HeapWalk {
    ObjectMap *tags;
    jint filter;      /* JVMTI_HEAP_FILTER_ bits. */
    const Class *cls; /* Only its direct instances are reported; or NULL. */
    const jvmtiHeapCallbacks *callbacks;
    void *user_data;
    bool aborted;
} HeapWalk;

/* An object as a callback sees it. The callback may change `tag`. */
typedef struct Sighting {
    Object *object;
    jlong tag, class_tag, size;
    jint length; /* -1 unless it is an array. */
} Sighting;

Sighting sighting_of(const HeapWalk *walk, Object *object);
bool sighting_passes_filters(const HeapWalk *walk, const Sighting *sighting);
/* Takes note of a callback's answer, and of the tag that it may have changed. */
void sighting_conclude(HeapWalk *walk, const Sighting *sighting, jint answer);

/* Visits the fields of an instance, inherited ones too, or with ACC_STATIC those that a mirror holds. `index`
 * is the field's number by the specification's rule, or -1 for a field that the VM has injected. */
typedef void FieldVisitor(HeapWalk *walk, Object *holder, const Field *field, jint index);
void fields_visit(HeapWalk *walk, Object *holder, int kind, FieldVisitor *visitor);

/* Runs the callbacks for an object's primitive fields, elements or text. */
void report_primitives(HeapWalk *walk, Object *object);

/* IterateThroughHeap and FollowReferences, without their checks. `initial` is NULL to start at the roots. */
void heap_iterate(Thread *thread, HeapWalk *walk, const Class *supertype);
void heap_follow(Thread *thread, HeapWalk walk, jobject initial);

#endif
