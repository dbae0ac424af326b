/* targets.h: what the files that serve debuggers share: stopping a thread, and the frames that it shows. */
#ifndef CJVM_JVMTI_TARGETS_H
#define CJVM_JVMTI_TARGETS_H

#include "environment.h"

#include "cjvm/interpreter/debugging.h"
#include "cjvm/thread/inspection.h"

/* ---- Threads ---- */

/* Begins a handshake, unless the object stands for the calling thread. Returns the thread if it did. */
Thread *target_stop(Thread *thread, Object *object);
void target_release(Thread *const *stopper);

/* Declares `target`, an Inspected, and its rooted `target_object`. It is alive, and is stopped until the
 * block ends. */
#define TARGET_ARGUMENT(reference) \
    THREAD_ARGUMENT(target_object, reference); \
    ROOT(thread, target_object); \
    Object *chunk = NULL; \
    ROOT(thread, chunk); \
    __attribute__((cleanup(target_release), unused)) Thread *const stopper = \
        target_stop(thread, target_object); \
    REQUIRE(thread_object_is_alive(target_object), THREAD_NOT_ALIVE); \
    const Inspected target = thread_inspect(target_object, &chunk)

#define REQUIRE_SUSPENDED_OR_CURRENT() \
    REQUIRE(target_object == thread->current || thread_object_is_suspended(target_object), \
            THREAD_NOT_SUSPENDED)

/* suspension.c */
bool thread_object_is_suspended(const Object *object);
/* Waits for as long as the java.lang.Thread that a thread has just come to run is suspended. */
void suspension_follow_current(Thread *thread);

/* threads.c: a stopped thread's state, in the specification's bits. */
jint thread_state_of(const Object *object, const Inspected *inspected);
/* Appends a local reference for each live platform thread of a group, or with NULL of any. */
void list_threads(Thread *thread, jthreadGroup group, Buffer *list);
/* Whether agents hear of what the calling thread does now. They do not while it is between a carrier's frames
 * and a virtual thread's, nor before a virtual thread's start or after any thread's end. */
bool thread_is_shown(const Thread *thread);

/* execution_events.c: has a thread report what is wanted of the java.lang.Thread that it runs. */
void reports_update(Thread *target);
/* Drops the requests for a FramePop of a stopped thread's newest frame. */
void frame_pops_drop_newest(const Object *object, const Inspected *inspected);

/* breakpoints.c: these post the Breakpoint, and the FieldAccess or FieldModification, of an EVENT_STEP. */
void breakpoint_post(const Event *step);
void watchpoint_post(const Event *step);
bool breakpoint_is_set(const Method *method, int bci);

/* ---- Frames. Those of methods that the VM has made for itself do not count. ---- */

/* Whether GetClassMethods lists it. A debugger cannot cope with a frame of any other method. */
static inline bool method_is_shown(const Method *method)
{
    const Class *owner = method->owner;
    return !(method->traits & TRAIT_INJECTED) &&
           (uintptr_t)method - (uintptr_t)owner->methods < owner->method_count * sizeof *method;
}

#define EACH_SHOWN_FRAME(each, start) \
    for (StackWalk each = (start); walk_to_shown(&each); stack_walk_next(&each))

static inline bool walk_to_shown(StackWalk *walk)
{
    while (walk->method && !method_is_shown(walk->method))
        stack_walk_next(walk);
    return walk->method;
}

/* stack_frames.c */
jint frame_count(StackWalk walk);
jvmtiError frame_find(StackWalk start, jint depth, StackWalk *found);
/* The ID of a method that a frame runs. It stays valid for as long as the class is loaded. */
jmethodID method_id(const Method *running);

static inline jlocation location_in(const Method *method, int bci)
{
    return method->bytecode ? bci : -1;
}

/* ---- Values (locals.c) ---- */

/* Whether a reference may be stored where a descriptor begins with that type. Classes go by name alone. */
bool object_suits(const Object *object, const char *type);

/* The types that have functions of their own: their names there, C types, members of jvalue and letters. */
#define SLOT_TYPES(X) \
    X(Object, jobject, l, 'L') \
    X(Int, jint, i, 'I') \
    X(Long, jlong, j, 'J') \
    X(Float, jfloat, f, 'F') \
    X(Double, jdouble, d, 'D')

/* The one of those letters that stands for a descriptor's. */
static inline char slot_letter(char type)
{
    return type_is_reference(type) ? 'L' : strchr("ZBCS", type) ? 'I' : type;
}

#endif
