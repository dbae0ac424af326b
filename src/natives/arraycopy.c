/* arraycopy.c: System.arraycopy, with its checks in java's order and words. */
#include "cjvm/heap.h"
#include "cjvm/natives/builtin.h"

#define THROW_STORE(thread, ...) THROW(thread, ArrayStoreException, "arraycopy: " __VA_ARGS__)
#define THROW_BOUNDS(thread, ...) THROW(thread, ArrayIndexOutOfBoundsException, "arraycopy: " __VA_ARGS__)

static const char *element_kind(const Object *array)
{
    const Class *component = class_of(array)->component;
    return class_is_primitive(component) ? component->name->text : "object array";
}

static bool check_is_array(Thread *thread, const Object *object, const char *role)
{
    if (class_is_array(class_of(object)))
        return true;
    AUTO_FREE char *name = class_binary_name(class_of(object));
    return THROW_STORE(thread, "%s type %s is not an array", role, name);
}

static bool check_types(Thread *thread, const Object *from, const Object *to)
{
    if (!from || !to)
        return THROW(thread, NullPointerException, NULL);
    if (!check_is_array(thread, from, "source") || !check_is_array(thread, to, "destination"))
        return false;
    if (from->class_word == to->class_word ||
        (class_of(from)->shape == SHAPE_REFERENCE_ARRAY && class_of(to)->shape == SHAPE_REFERENCE_ARRAY))
        return true;
    return THROW_STORE(thread, "type mismatch: can not copy %s[] into %s[]", element_kind(from),
                       element_kind(to));
}

static bool check_index(Thread *thread, const Object *array, int64_t index, bool fits, const char *role)
{
    return fits || THROW_BOUNDS(thread, "%s index %lld out of bounds for %s[%d]", role, (long long)index,
                                element_kind(array), array_length(array));
}

static bool check_bounds(Thread *thread, const Object *from, int64_t from_index, const Object *to,
                         int64_t to_index, int32_t count)
{
    int64_t from_end = from_index + count;
    int64_t to_end = to_index + count;
    return check_index(thread, from, from_index, from_index >= 0, "source") &&
           check_index(thread, to, to_index, to_index >= 0, "destination") &&
           (count >= 0 || THROW_BOUNDS(thread, "length %d is negative", count)) &&
           check_index(thread, from, from_end, from_end <= array_length(from), "last source") &&
           check_index(thread, to, to_end, to_end <= array_length(to), "last destination");
}

static bool throw_element_mismatch(Thread *thread, const Class *source, const Class *target)
{
    AUTO_FREE char *source_name = class_binary_name(source);
    AUTO_FREE char *target_name = class_binary_name(target);
    if (!class_is_subtype(target, source))
        return THROW_STORE(thread, "type mismatch: can not copy %s[] into %s[]", source_name, target_name);
    return THROW_STORE(thread,
                       "element type mismatch: can not cast one of the elements of %s[] to the type of the "
                       "destination array, %s",
                       source_name, target_name);
}

/* The elements before the first that does not fit are copied. The arrays are not the same. */
static bool copy_checked(Thread *thread, const Object *from, int32_t from_index, Object *to, int32_t to_index,
                         int32_t count)
{
    const Class *target = class_of(to)->component;
    for (int32_t i = 0; i < count; i++) {
        const Object *element = array_load_ref(from, from_index + i);
        if (element && !class_is_subtype(class_of(element), target))
            return throw_element_mismatch(thread, class_of(from)->component, target);
        array_store_ref(to, to_index + i, element);
    }
    return true;
}

static Value system_arraycopy(Thread *thread, Slot *args)
{
    const Object *from = arg_object(args, 0);
    Object *to = arg_object(args, 2);
    int32_t from_index = arg_int(args, 1);
    int32_t to_index = arg_int(args, 3);
    int32_t count = arg_int(args, 4);
    if (!check_types(thread, from, to) || !check_bounds(thread, from, from_index, to, to_index, count))
        return VOID_VALUE;
    const Class *cls = class_of(from);
    int shift = cls->element_shift;
    if (cls->shape == SHAPE_PRIMITIVE_ARRAY)
        memmove(ELEMENTS(char, to) + ((size_t)to_index << shift),
                ELEMENTS(char, from) + ((size_t)from_index << shift), (size_t)count << shift);
    else if (cls == class_of(to) || class_is_subtype(cls->component, class_of(to)->component))
        array_copy_refs(to, to_index, from, from_index, count);
    else
        copy_checked(thread, from, from_index, to, to_index, count);
    return VOID_VALUE;
}

const BuiltinClass arraycopy_builtins[] = {
    {"java/lang/System", METHODS({"arraycopy", NULL, system_arraycopy})},
    {0},
};
