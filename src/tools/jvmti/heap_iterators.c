/* heap_iterators.c: the four heap functions of JVMTI 1.0, in terms of the two that replaced them. */
#include "heap_walk.h"

/* The agent's callbacks. Any may be NULL. */
typedef struct Iteration {
    jvmtiHeapObjectCallback object;
    jvmtiHeapRootCallback root;
    jvmtiStackReferenceCallback stack;
    jvmtiObjectReferenceCallback reference;
    const void *user_data;
} Iteration;

static jint answer_of(jvmtiIterationControl control)
{
    return control == JVMTI_ITERATION_ABORT      ? JVMTI_VISIT_ABORT
           : control == JVMTI_ITERATION_CONTINUE ? JVMTI_VISIT_OBJECTS
                                                 : 0;
}

/* ---- Over objects ---- */

static jint pass_object(jlong class_tag, jlong size, jlong *tag, jint length, void *data)
{
    const Iteration *iteration = data;
    return answer_of(iteration->object(class_tag, size, tag, (void *)iteration->user_data));
}

static jvmtiError iterate(Environment *self, Thread *thread, const Class *cls, jvmtiHeapObjectFilter filter,
                          Iteration iteration)
{
    REQUIRE_CAPABILITY(CAN(tag_objects));
    REQUIRE(filter >= JVMTI_HEAP_OBJECT_TAGGED && filter <= JVMTI_HEAP_OBJECT_EITHER, ILLEGAL_ARGUMENT);
    REQUIRE_POINTER(iteration.object);
    HeapWalk walk = {.tags = &self->tags,
                     .filter = filter == JVMTI_HEAP_OBJECT_TAGGED     ? JVMTI_HEAP_FILTER_UNTAGGED
                               : filter == JVMTI_HEAP_OBJECT_UNTAGGED ? JVMTI_HEAP_FILTER_TAGGED
                                                                      : 0,
                     .callbacks = &(jvmtiHeapCallbacks){.heap_iteration_callback = pass_object},
                     .user_data = &iteration};
    heap_iterate(thread, &walk, cls);
    return JVMTI_ERROR_NONE;
}

static jvmtiError iterate_over_heap(jvmtiEnv *env, jvmtiHeapObjectFilter filter,
                                    jvmtiHeapObjectCallback callback, const void *user_data)
{
    JVMTI_ENTER(env, IN_LIVE);
    return iterate(self, thread, vm->known.object_class, filter,
                   (Iteration){.object = callback, .user_data = user_data});
}

static jvmtiError iterate_over_instances(jvmtiEnv *env, jclass reference, jvmtiHeapObjectFilter filter,
                                         jvmtiHeapObjectCallback callback, const void *user_data)
{
    JVMTI_ENTER(env, IN_LIVE);
    CLASS_ARGUMENT(cls, reference);
    return iterate(self, thread, cls, filter, (Iteration){.object = callback, .user_data = user_data});
}

/* ---- Over references ---- */

/* The old kinds of root are the new ones less 20, and the other kinds are the same. */
static jint pass_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag,
                           jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag, jint length,
                           void *data)
{
    const Iteration *iteration = data;
    void *user_data = (void *)iteration->user_data;
    if (referrer_tag) {
        int old_kind = kind == JVMTI_HEAP_REFERENCE_SUPERCLASS ? JVMTI_REFERENCE_CLASS : (int)kind;
        return answer_of(iteration->reference(old_kind, class_tag, size, tag, *referrer_tag,
                                              info ? info->field.index : -1, user_data));
    }
    jvmtiHeapRootKind root = kind - JVMTI_HEAP_REFERENCE_JNI_GLOBAL + JVMTI_HEAP_ROOT_JNI_GLOBAL;
    jvmtiIterationControl control = JVMTI_ITERATION_CONTINUE;
    if (info && iteration->stack)
        control =
            iteration->stack(root, class_tag, size, tag, info->stack_local.thread_tag,
                             info->stack_local.depth, info->stack_local.method,
                             root == JVMTI_HEAP_ROOT_STACK_LOCAL ? info->stack_local.slot : -1, user_data);
    else if (!info && iteration->root)
        control = iteration->root(root, class_tag, size, tag, user_data);
    return answer_of(control) & (iteration->reference ? ~0 : ~JVMTI_VISIT_OBJECTS);
}

static jvmtiError follow(Environment *self, Thread *thread, jobject initial, Iteration iteration)
{
    REQUIRE_CAPABILITY(CAN(tag_objects));
    jvmtiHeapCallbacks callbacks = {.heap_reference_callback = pass_reference};
    heap_follow(thread, (HeapWalk){.tags = &self->tags, .callbacks = &callbacks, .user_data = &iteration},
                initial);
    return JVMTI_ERROR_NONE;
}

static jvmtiError iterate_over_reachable(jvmtiEnv *env, jvmtiHeapRootCallback root,
                                         jvmtiStackReferenceCallback stack,
                                         jvmtiObjectReferenceCallback reference, const void *user_data)
{
    JVMTI_ENTER(env, IN_LIVE);
    return follow(self, thread, NULL, (Iteration){NULL, root, stack, reference, user_data});
}

static jvmtiError iterate_from_object(jvmtiEnv *env, jobject initial, jvmtiObjectReferenceCallback reference,
                                      const void *user_data)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE(jni_object(initial), INVALID_OBJECT);
    REQUIRE_POINTER(reference);
    return follow(self, thread, initial, (Iteration){.reference = reference, .user_data = user_data});
}

void jvmti_install_heap_iterators(Offer *offer)
{
    offer->functions.IterateOverHeap = iterate_over_heap;
    offer->functions.IterateOverInstancesOfClass = iterate_over_instances;
    offer->functions.IterateOverReachableObjects = iterate_over_reachable;
    offer->functions.IterateOverObjectsReachableFromObject = iterate_from_object;
}
