/* heap_references.c: FollowReferences, in which the agent is told of each reference and chooses whether to
 * follow it. The roots are those of observe/heap_graph.c, and the marks those of heap/search.c. */
#include "cjvm/observe/heap_graph.h"
#include "heap_walk.h"

#include "cjvm/heap.h"
#include "cjvm/heap/search.h"
#include "cjvm/thread/inspection.h"

typedef struct Following {
    HeapWalk walk; /* First, so that a FieldVisitor can find the rest. */
    RootVisitor visitor;
    const Thread *thread; /* Whose local references the visitor is being shown. */
    bool has_roots;
    Buffer unexplored; /* Refs. */
} Following;

/* Returns the agent's answer. `referrer` is NULL for a root. */
static jint ask(HeapWalk *walk, Sighting *seen, jvmtiHeapReferenceKind kind,
                const jvmtiHeapReferenceInfo *info, Object *referrer)
{
    Sighting other = referrer ? sighting_of(walk, referrer) : (Sighting){0};
    Sighting *holder = referrer == seen->object ? seen : &other;
    jint answer = walk->callbacks->heap_reference_callback(
        kind, info, seen->class_tag, holder->class_tag, seen->size, &seen->tag,
        referrer ? &holder->tag : NULL, seen->length, walk->user_data);
    sighting_conclude(walk, seen, answer);
    if (referrer)
        sighting_conclude(walk, holder, answer);
    return answer;
}

/* An object that the filters hide is followed without asking. */
static void report(Following *following, jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
                   Object *referrer, Object *object)
{
    if (!object)
        return;
    HeapWalk *walk = &following->walk;
    Sighting seen = sighting_of(walk, object);
    bool asks = walk->callbacks->heap_reference_callback && sighting_passes_filters(walk, &seen);
    Ref ref = ref_encode(object);
    if ((!asks || ask(walk, &seen, kind, info, referrer) & JVMTI_VISIT_OBJECTS) && search_meet(ref))
        buffer_append(&following->unexplored, &ref, sizeof ref);
}

/* What only the VM holds, or what the specification has no kind of reference for, appears as a root. */
static void report_other(Following *following, Object *object)
{
    if (following->has_roots && object && !search_has_met(ref_encode(object)))
        report(following, JVMTI_HEAP_REFERENCE_OTHER, NULL, NULL, object);
}

/* ---- The references of an object ---- */

static void follow_field(HeapWalk *walk, Object *holder, const Field *field, jint index)
{
    if (!type_is_reference(field->descriptor->text[0]))
        return;
    bool is_static = field->flags & ACC_STATIC;
    Object *object = field_load_ref(holder, field->offset);
    if (index < 0 || (!is_static && class_of(holder)->shape == SHAPE_MIRROR))
        report_other((Following *)walk, object);
    else
        report((Following *)walk, is_static ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD,
               &(jvmtiHeapReferenceInfo){.field.index = index}, holder, object);
}

static void follow_constants(Following *following, const Class *cls)
{
    for (int i = 1; i < (int)cls->pool.count; i++) {
        uint8_t tag = cls->pool.tags[i];
        const void *resolved =
            tag == CONSTANT_Class || tag == CONSTANT_String ? pool_resolved(&cls->pool, i) : NULL;
        if (resolved)
            report(following, JVMTI_HEAP_REFERENCE_CONSTANT_POOL,
                   &(jvmtiHeapReferenceInfo){.constant_pool.index = i}, class_mirror(cls),
                   tag == CONSTANT_Class ? class_mirror(resolved) : ref_decode(*(const Ref *)resolved));
    }
}

static void follow_class(Following *following, Object *mirror)
{
    const Class *cls = class_of_mirror(mirror);
    if (cls->type != 'L')
        return;
    if (cls->super && cls->super != vm->known.object_class)
        report(following, JVMTI_HEAP_REFERENCE_SUPERCLASS, NULL, mirror, class_mirror(cls->super));
    report(following, JVMTI_HEAP_REFERENCE_CLASS_LOADER, NULL, mirror, loader_object(cls->loader));
    report(following, JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN, NULL, mirror, class_protection_domain(cls));
    report(following, JVMTI_HEAP_REFERENCE_SIGNERS, NULL, mirror,
           field_load_ref(mirror, FIELD(JAVA_LANG(Class), "signers")));
    follow_constants(following, cls);
    for (uint32_t i = 0; i < cls->interface_count; i++)
        report(following, JVMTI_HEAP_REFERENCE_INTERFACE, NULL, mirror, class_mirror(cls->interfaces[i]));
    fields_visit(&following->walk, mirror, ACC_STATIC, follow_field);
}

static void follow_object(Following *following, Object *object)
{
    const Class *cls = class_of(object);
    if (cls->shape == SHAPE_MIRROR)
        follow_class(following, object);
    else
        report(following, JVMTI_HEAP_REFERENCE_CLASS, NULL, object, class_mirror(cls));
    fields_visit(&following->walk, object, 0, follow_field);
    for (jint i = 0; cls->shape == SHAPE_REFERENCE_ARRAY && i < array_length(object); i++)
        report(following, JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, &(jvmtiHeapReferenceInfo){.array.index = i},
               object, array_load_ref(object, i));
    report_primitives(&following->walk, object);
}

static void explore(Following *following)
{
    Buffer *unexplored = &following->unexplored;
    while (unexplored->size && !following->walk.aborted) {
        unexplored->size -= sizeof(Ref);
        follow_object(following, ref_decode(*(Ref *)(unexplored->data + unexplored->size)));
    }
}

/* ---- Roots ---- */

static Following *following_of(RootVisitor *visitor)
{
    return (Following *)((char *)visitor - offsetof(Following, visitor));
}

/* Both kinds of local start with these two members. */
static jvmtiHeapReferenceInfo describe_thread(Following *following, const Thread *thread)
{
    if (!thread->object)
        return (jvmtiHeapReferenceInfo){0};
    return (jvmtiHeapReferenceInfo){.stack_local.thread_tag =
                                        object_map_get(following->walk.tags, thread->object),
                                    .stack_local.thread_id = thread_id(thread)};
}

static void report_slot(Following *following, const GraphRoot *root)
{
    jvmtiHeapReferenceInfo info = describe_thread(following, root->thread);
    info.stack_local.depth = root->frame_number;
    info.stack_local.method = (jmethodID)root->method;
    info.stack_local.location = root->bci;
    info.stack_local.slot = root->slot;
    report(following,
           root->method->bytecode ? JVMTI_HEAP_REFERENCE_STACK_LOCAL : JVMTI_HEAP_REFERENCE_JNI_LOCAL, &info,
           NULL, ref_decode(root->ref));
}

static void report_local(RootVisitor *visitor, Ref *cell)
{
    Following *following = following_of(visitor);
    jvmtiHeapReferenceInfo info = describe_thread(following, following->thread);
    info.jni_local.method = (jmethodID)stack_walk_start(following->thread).method;
    report(following, JVMTI_HEAP_REFERENCE_JNI_LOCAL, &info, NULL, ref_decode(*cell));
}

static void report_if_global(RootVisitor *visitor, Ref *cell)
{
    if (*cell && handle_is_global(cell))
        report(following_of(visitor), JVMTI_HEAP_REFERENCE_JNI_GLOBAL, NULL, NULL, ref_decode(*cell));
}

static void ignore_loader(RootVisitor *visitor, Loader *loader)
{
}

static void report_jni_roots(Following *following)
{
    following->visitor = (RootVisitor){report_if_global, ignore_loader};
    heap_visit_roots(&following->visitor);
    following->visitor.reference = report_local;
    for (Thread *each = threads_first(); each; each = each->next) {
        following->thread = each;
        jni_visit_local_references(each, &following->visitor);
    }
}

static void follow_from_roots(Following *following)
{
    AUTO_GRAPH graph = heap_graph_build();
    report_jni_roots(following);
    for (size_t i = 0; i < ITEM_COUNT(GraphRoot, graph.roots); i++) {
        const GraphRoot *root = &ITEMS(GraphRoot, graph.roots)[i];
        Object *object = ref_decode(root->ref);
        if (root->kind == ROOT_SLOT)
            report_slot(following, root);
        else if (root->kind == ROOT_THREAD)
            report(following, JVMTI_HEAP_REFERENCE_THREAD, NULL, NULL, object);
        else if (root->kind == ROOT_CLASS)
            report(following, JVMTI_HEAP_REFERENCE_SYSTEM_CLASS, NULL, NULL, object);
        else
            report_other(following, object);
    }
}

void heap_follow(Thread *thread, HeapWalk walk, jobject initial)
{
    Following following = {.walk = walk, .has_roots = !initial};
    safepoint_begin(thread);
    if (!initial)
        follow_from_roots(&following);
    else if (search_meet(*(Handle)initial))
        follow_object(&following, jni_object(initial));
    explore(&following);
    search_end();
    safepoint_end(thread);
    buffer_free(&following.unexplored);
}

static jvmtiError follow_references(jvmtiEnv *env, jint filter, jclass only, jobject initial,
                                    const jvmtiHeapCallbacks *callbacks, const void *user_data)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(tag_objects));
    REQUIRE(!only || class_argument(only), INVALID_CLASS);
    REQUIRE(!initial || jni_object(initial), INVALID_OBJECT);
    REQUIRE_POINTER(callbacks);
    heap_follow(thread,
                (HeapWalk){&self->tags, filter, class_argument(only), callbacks, (void *)user_data, false},
                initial);
    return JVMTI_ERROR_NONE;
}

void jvmti_install_heap_references(Offer *offer)
{
    offer->functions.FollowReferences = follow_references;
}
