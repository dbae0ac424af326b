/* hashing.c: hash codes of arrays and strings, and look-ups in the two common hash maps. */
#include "text.h"

/* hash * 31 + element, over and over. Four at a time, only one multiplication waits for the last. */
#define POLYNOMIAL(type) \
    static uint32_t polynomial_##type(uint32_t hash, const type *values, int32_t count) \
    { \
        int32_t i = 0; \
        for (; i < count - 3; i += 4) \
            hash = hash * (31 * 31 * 31 * 31) + (values[i] * (31U * 31 * 31) + values[i + 1] * (31U * 31) + \
                                                 values[i + 2] * 31U + values[i + 3]); \
        for (; i < count; i++) \
            hash = hash * 31 + values[i]; \
        return hash; \
    }

POLYNOMIAL(int8_t)
POLYNOMIAL(uint8_t)
POLYNOMIAL(int16_t)
POLYNOMIAL(uint16_t)
POLYNOMIAL(int32_t)

uint32_t text_hash(Text text)
{
    return text.coder == CODER_LATIN1 ? polynomial_uint8_t(0, text.bytes, text.length)
                                      : polynomial_uint16_t(0, (const uint16_t *)text.bytes, text.length);
}

static uint32_t string_hash(Object *string)
{
    uint32_t *cached = &FIELD_AT(uint32_t, string, FIELD("java/lang/String", "hash")), hash = *cached;
    if (LIKELY(hash))
        return hash;
    bool *is_zero = &FIELD_AT(bool, string, FIELD("java/lang/String", "hashIsZero"));
    if (*is_zero)
        return 0;
    hash = text_hash(text_of(string));
    if (hash)
        *cached = hash;
    else
        *is_zero = true;
    return hash;
}

INTRINSIC(string_hash_code)
{
    return has_text(args[0]) ? int_outcome((int32_t)string_hash(OBJECT_ARG(0))) : DECLINED;
}

#define HASH_RANGE(type, array, start, count, hash) \
    (units_in(array, start, count, sizeof(type)) \
         ? int_outcome((int32_t)polynomial_##type(hash, ELEMENTS(type, array) + (start), count)) \
         : DECLINED)

/* Arrays.hashCode */
#define ARRAY_HASH(name, type) \
    INTRINSIC(name) \
    { \
        const Object *array = OBJECT_ARG(0); \
        return array ? HASH_RANGE(type, array, 0, array_length(array), 1) : DECLINED; \
    }

ARRAY_HASH(hash_bytes, int8_t)
ARRAY_HASH(hash_chars, uint16_t)
ARRAY_HASH(hash_ints, int32_t)

/* ArraysSupport.vectorizedHashCode(array, start, count, hash, type). The types are those of newarray, but
 * "boolean" stands for unsigned bytes. */
INTRINSIC(hash_range)
{
    enum { UNSIGNED_BYTES = 4, CHARS = 5, BYTES = 8, SHORTS = 9, INTS = 10 };
    const Object *array = OBJECT_ARG(0);
    if (!array || class_of(array)->shape != SHAPE_PRIMITIVE_ARRAY)
        return DECLINED;
    switch (args[4]) {
    case UNSIGNED_BYTES: return HASH_RANGE(uint8_t, array, INT_ARG(1), INT_ARG(2), args[3]);
    case CHARS: return HASH_RANGE(uint16_t, array, INT_ARG(1), INT_ARG(2), args[3]);
    case BYTES: return HASH_RANGE(int8_t, array, INT_ARG(1), INT_ARG(2), args[3]);
    case SHORTS: return HASH_RANGE(int16_t, array, INT_ARG(1), INT_ARG(2), args[3]);
    case INTS: return HASH_RANGE(int32_t, array, INT_ARG(1), INT_ARG(2), args[3]);
    default: return DECLINED;
    }
}

/* ---- Keys whose hashCode and equals need no Java ---- */

typedef enum KeyKind { KEY_OTHER, KEY_STRING, KEY_INTEGER, KEY_LONG, KEY_IDENTITY } KeyKind;

typedef struct Key {
    Object *object;
    KeyKind kind;
    uint32_t hash; /* With its upper half folded down, as both maps do. */
} Key;

#define INTEGER_VALUE_OF(box) FIELD_AT(uint32_t, box, FIELD("java/lang/Integer", "value"))
#define LONG_VALUE_OF(box) FIELD_AT(uint64_t, box, FIELD("java/lang/Long", "value"))

/* The class whose version of one of Object's methods `cls` has. */
#define IMPLEMENTER(cls, name) \
    ({ \
        static _Atomic(const Method *) method_; \
        if (!method_) \
            method_ = class_declared_method(vm->known.object_class, symbol_of(name), NULL); \
        (cls)->vtable[method_->vtable_index]->owner; \
    })

static bool goes_by_identity(const Class *cls)
{
    const Class *hasher = IMPLEMENTER(cls, "hashCode");
    return hasher == vm->known.object_class ? IMPLEMENTER(cls, "equals") == hasher
                                            : IS_BOOT_CLASS(hasher, "java/lang/Enum");
}

ALWAYS_INLINE Key key_of(Thread *thread, Ref ref)
{
    Object *object = ref_decode(ref);
    const Class *cls = class_of(object);
    Key key = {object, KEY_OTHER, 0};
    if (cls == vm->known.string_class && has_text(ref))
        key = (Key){object, KEY_STRING, string_hash(object)};
    else if (IS_BOOT_CLASS(cls, "java/lang/Integer"))
        key = (Key){object, KEY_INTEGER, INTEGER_VALUE_OF(object)};
    else if (IS_BOOT_CLASS(cls, "java/lang/Long"))
        key = (Key){object, KEY_LONG, (uint32_t)(LONG_VALUE_OF(object) ^ LONG_VALUE_OF(object) >> 32)};
    else if (goes_by_identity(cls) && (key.hash = (uint32_t)object_try_hash(thread, object)))
        key.kind = KEY_IDENTITY;
    key.hash ^= key.hash >> 16;
    return key;
}

ALWAYS_INLINE bool key_equals(Key key, const Object *other)
{
    if (other == key.object)
        return true;
    if (!other || other->class_word != key.object->class_word)
        return false;
    switch (key.kind) {
    case KEY_STRING: return text_equals(text_of(key.object), text_of(other));
    case KEY_INTEGER: return INTEGER_VALUE_OF(key.object) == INTEGER_VALUE_OF(other);
    case KEY_LONG: return LONG_VALUE_OF(key.object) == LONG_VALUE_OF(other);
    default: return false;
    }
}

/* ---- The maps ---- */

/* A longer chain has become a tree, or has been made a cycle by threads that race. */
enum { LONGEST_CHAIN = 8 };

ALWAYS_INLINE Object *acquire(const Object *object, size_t offset)
{
    return ref_decode(__atomic_load_n(&FIELD_AT(Ref, object, offset), __ATOMIC_ACQUIRE));
}

ALWAYS_INLINE Object *first_in_bin(const Object *table, uint32_t hash)
{
    if (!table || !array_length(table))
        return NULL;
    return acquire(table, sizeof(Array) + (hash & (uint32_t)(array_length(table) - 1)) * sizeof(Ref));
}

#define HASH_NODE(name) FIELD("java/util/HashMap$Node", name)

/* HashMap.getNode(key) */
INTRINSIC(hash_map_get_node)
{
    Key key = args[0] && args[1] ? key_of(thread, args[1]) : (Key){0};
    if (key.kind == KEY_OTHER)
        return DECLINED;
    Object *node = first_in_bin(acquire(OBJECT_ARG(0), FIELD("java/util/HashMap", "table")), key.hash);
    for (int steps = 0; node; node = acquire(node, HASH_NODE("next"))) {
        if (FIELD_AT(uint32_t, node, HASH_NODE("hash")) == key.hash &&
            key_equals(key, acquire(node, HASH_NODE("key"))))
            break;
        if (++steps > LONGEST_CHAIN)
            return DECLINED;
    }
    return (Outcome){ref_encode(node), true};
}

#define CONCURRENT_MAP "java/util/concurrent/ConcurrentHashMap"
#define CONCURRENT_NODE(name) FIELD(CONCURRENT_MAP "$Node", name)

/* A negative hash marks a tree, or a bin that is being moved or computed. */
INTRINSIC(concurrent_map_get)
{
    Key key = args[0] && args[1] ? key_of(thread, args[1]) : (Key){0};
    if (key.kind == KEY_OTHER)
        return DECLINED;
    key.hash &= INT32_MAX;
    Object *node = first_in_bin(acquire(OBJECT_ARG(0), FIELD(CONCURRENT_MAP, "table")), key.hash);
    for (int steps = 0; node; node = acquire(node, CONCURRENT_NODE("next"))) {
        uint32_t hash = FIELD_AT(uint32_t, node, CONCURRENT_NODE("hash"));
        if (hash == key.hash && key_equals(key, acquire(node, CONCURRENT_NODE("key"))))
            return (Outcome){ref_encode(acquire(node, CONCURRENT_NODE("val"))), true};
        if (hash > INT32_MAX || ++steps > LONGEST_CHAIN)
            return DECLINED;
    }
    return DONE;
}
