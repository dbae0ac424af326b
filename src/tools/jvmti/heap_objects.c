/* heap_objects.c: what a walk of the heap tells of one object, and IterateThroughHeap. */
#include "cjvm/observe/heap_graph.h"
#include "heap_walk.h"

#include "cjvm/heap.h"

Sighting sighting_of(const HeapWalk *walk, Object *object)
{
    const Class *cls = class_of(object);
    return (Sighting){object, object_map_get(walk->tags, object),
                      object_map_get(walk->tags, class_mirror(cls)), (jlong)object_size(object),
                      class_is_array(cls) ? array_length(object) : -1};
}

bool sighting_passes_filters(const HeapWalk *walk, const Sighting *sighting)
{
    jint kinds = (sighting->tag ? JVMTI_HEAP_FILTER_TAGGED : JVMTI_HEAP_FILTER_UNTAGGED) |
                 (sighting->class_tag ? JVMTI_HEAP_FILTER_CLASS_TAGGED : JVMTI_HEAP_FILTER_CLASS_UNTAGGED);
    return !walk->aborted && !(walk->filter & kinds) &&
           (!walk->cls || walk->cls == class_of(sighting->object));
}

void sighting_conclude(HeapWalk *walk, const Sighting *sighting, jint answer)
{
    object_map_set(walk->tags, sighting->object, sighting->tag);
    walk->aborted |= (answer & JVMTI_VISIT_ABORT) != 0;
}

/* ---- Fields ---- */

static jint declared_field_count(const Class *cls)
{
    jint count = (jint)cls->field_count;
    while (count && cls->fields[count - 1].traits & TRAIT_INJECTED)
        count--;
    return count;
}

/* The fields of all superinterfaces are numbered first, and then each class's from Object down. */
void fields_visit(HeapWalk *walk, Object *holder, int kind, FieldVisitor *visitor)
{
    const Class *cls = kind == ACC_STATIC ? class_of_mirror(holder) : class_of(holder);
    jint first = 0;
    for (uint32_t i = 0; i < cls->secondary_count; i++) {
        const Class *super = meta_decode(cls->secondaries[i]);
        first += super != cls && class_is_interface(super) ? declared_field_count(super) : 0;
    }
    for (const Class *each = cls; each; each = each->super)
        first += declared_field_count(each);
    for (; cls; cls = kind == ACC_STATIC ? NULL : cls->super) {
        first -= declared_field_count(cls);
        for (uint32_t i = 0; i < cls->field_count; i++)
            if ((cls->fields[i].flags & ACC_STATIC) == kind)
                visitor(walk, holder, &cls->fields[i],
                        cls->fields[i].traits & TRAIT_INJECTED ? -1 : first + (jint)i);
    }
}

/* ---- Primitive values ---- */

static void report_field(HeapWalk *walk, Object *holder, const Field *field, jint index)
{
    char type = field->descriptor->text[0];
    if (index < 0 || type_is_reference(type))
        return;
    Sighting seen = sighting_of(walk, holder);
    if (!sighting_passes_filters(walk, &seen))
        return;
    jvalue value = {.j = value_load(holder, field->offset, type).j}; /* Narrower members are its low bytes. */
    jint answer = walk->callbacks->primitive_field_callback(
        field->flags & ACC_STATIC ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD,
        &(jvmtiHeapReferenceInfo){.field.index = index}, seen.class_tag, &seen.tag, value,
        (jvmtiPrimitiveType)type, walk->user_data);
    sighting_conclude(walk, &seen, answer);
}

static jint report_text(const HeapWalk *walk, Sighting *seen)
{
    if (!field_load_ref(seen->object, vm->offsets.string_value)) /* It is under construction. */
        return 0;
    jint length = string_length(seen->object);
    AUTO_FREE jchar *units = checked_calloc((size_t)length + 1, sizeof *units);
    for (jint i = 0; i < length; i++)
        units[i] = string_unit(seen->object, i);
    return walk->callbacks->string_primitive_value_callback(seen->class_tag, seen->size, &seen->tag, units,
                                                            length, walk->user_data);
}

static jint report_elements(const HeapWalk *walk, Sighting *seen)
{
    return walk->callbacks->array_primitive_value_callback(
        seen->class_tag, seen->size, &seen->tag, seen->length,
        (jvmtiPrimitiveType)class_of(seen->object)->component->type, ELEMENTS(char, seen->object),
        walk->user_data);
}

void report_primitives(HeapWalk *walk, Object *object)
{
    const Class *cls = class_of(object);
    const jvmtiHeapCallbacks *callbacks = walk->callbacks;
    if (callbacks->primitive_field_callback)
        fields_visit(walk, object, cls->shape == SHAPE_MIRROR ? ACC_STATIC : 0, report_field);
    bool has_text = cls == vm->known.string_class && callbacks->string_primitive_value_callback;
    if (!has_text && !(cls->shape == SHAPE_PRIMITIVE_ARRAY && callbacks->array_primitive_value_callback))
        return;
    Sighting seen = sighting_of(walk, object);
    if (sighting_passes_filters(walk, &seen))
        sighting_conclude(walk, &seen, has_text ? report_text(walk, &seen) : report_elements(walk, &seen));
}

/* ---- Iterating. The specification lets it pass over objects that are dead. ---- */

static void report_object(HeapWalk *walk, Object *object)
{
    Sighting seen = sighting_of(walk, object);
    jvmtiHeapIterationCallback callback = walk->callbacks->heap_iteration_callback;
    if (callback && sighting_passes_filters(walk, &seen))
        sighting_conclude(walk, &seen,
                          callback(seen.class_tag, seen.size, &seen.tag, seen.length, walk->user_data));
    report_primitives(walk, object);
}

void heap_iterate(Thread *thread, HeapWalk *walk, const Class *supertype)
{
    safepoint_begin(thread);
    AUTO_GRAPH graph = heap_graph_build();
    for (uint32_t node = 0; node < graph_size(&graph) && !walk->aborted; node++)
        if (class_is_subtype(class_of(graph_object(&graph, node)), supertype))
            report_object(walk, graph_object(&graph, node));
    safepoint_end(thread);
}

static jvmtiError iterate_through_heap(jvmtiEnv *env, jint filter, jclass only,
                                       const jvmtiHeapCallbacks *callbacks, const void *user_data)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(tag_objects));
    REQUIRE(!only || class_argument(only), INVALID_CLASS);
    REQUIRE_POINTER(callbacks);
    HeapWalk walk = {&self->tags, filter, class_argument(only), callbacks, (void *)user_data, false};
    heap_iterate(thread, &walk, vm->known.object_class);
    return JVMTI_ERROR_NONE;
}

void jvmti_install_heap_objects(Offer *offer)
{
    offer->functions.IterateThroughHeap = iterate_through_heap;
}
