/* object.h: the address space, references, and the layout of objects.
 *
 *     vm_base - 2 GB              - 66 MB             vm_base
 *     | metaspace: all the arenas | summary | cards   | unused page | old generation | young generation |
 *
 * Everything is found from vm_base, which the interpreter keeps in a register. */
#ifndef CJVM_RUNTIME_OBJECT_H
#define CJVM_RUNTIME_OBJECT_H

#include "cjvm/base.h"

typedef struct Class Class;
typedef struct Thread Thread;

typedef uint32_t Ref;     /* An object's distance above vm_base, in units of 8 bytes. Null is 0. */
typedef int32_t MetaWord; /* Metadata's distance from vm_base, in bytes; always negative. */
typedef uint32_t Slot;    /* A local variable or an operand. A long or a double takes two. */
typedef Ref *Handle;      /* A cell that never moves, and that the collector keeps up to date. */

extern INTERNAL char *vm_base;
extern INTERNAL Ref young_start; /* Lower references are old. Changes only at a safepoint. */

enum {
    REF_SHIFT = 3,
    CARD_SHIFT = 9,     /* A card stands for 512 bytes of heap, */
    SUMMARY_SHIFT = 16, /* and a summary byte for 128 cards. */
    CARDS_AT = -(64 << 20),
    SUMMARY_AT = -(66 << 20),
};

#define METASPACE_SPAN (2 * GB)
#define METASPACE_SIZE (METASPACE_SPAN + SUMMARY_AT)
#define HEAP_SPAN (32 * GB)

/* The mark word:   | 1 bit: contended | 25 bits: identity hash | 4 bits: age | 2 bits: lock state |
 * The collector owns the age and preserves the rest. A new object's mark word is 0. */
enum { MARK_LOCK_MASK = 3, MARK_AGE_SHIFT = 2, MARK_AGE_MASK = 15 << MARK_AGE_SHIFT, MARK_PAYLOAD_SHIFT = 6 };

typedef struct Object {
    MetaWord class_word;
    _Atomic uint32_t mark;
} Object;

/* Elements start at 16 for every type, as programs that view bytes as longs expect. */
typedef struct Array {
    Object header;
    int32_t length;
    _Alignas(8) char elements[];
} Array;

/* A Java value in C. Booleans, bytes, chars and shorts are widened into i. */
typedef union Value {
    int64_t j;
    int32_t i;
    float f;
    double d;
    Object *l;
} Value;

#define VOID_VALUE ((Value){0})
#define INT_VALUE(x) ((Value){.j = (int32_t)(x)})
#define LONG_VALUE(x) ((Value){.j = (x)})
#define FLOAT_VALUE(x) ((Value){.f = (x)})
#define DOUBLE_VALUE(x) ((Value){.d = (x)})
#define OBJECT_VALUE(x) ((Value){.l = (x)})

/* The two decodings, for a caller that has vm_base at hand. ref is not null. */
ALWAYS_INLINE Object *object_from(char *base, Ref ref)
{
    return (Object *)(base + ((size_t)ref << REF_SHIFT));
}

ALWAYS_INLINE void *meta_from(char *base, MetaWord word)
{
    return base + word;
}

static inline Object *ref_decode(Ref ref)
{
    return ref ? object_from(vm_base, ref) : NULL;
}

static inline Ref ref_encode(const Object *object)
{
    return object ? (Ref)((size_t)((const char *)object - vm_base) >> REF_SHIFT) : 0;
}

static inline void *meta_decode(MetaWord word)
{
    return meta_from(vm_base, word);
}

static inline MetaWord meta_encode(const void *metadata)
{
    return (MetaWord)((const char *)metadata - vm_base);
}

/* The class is whole even if the reference came through a data race in Java: references are stored with
 * release, and each load here depends on the one before. ThreadSanitizer knows only of acquire. */
void class_acquire(const Class *cls);
ALWAYS_INLINE Class *class_from(char *base, const Object *object)
{
    Class *cls = meta_from(base, object->class_word);
#ifdef CJVM_THREAD_SANITIZER
    class_acquire(cls);
#endif
    return cls;
}

static inline Class *class_of(const Object *object)
{
    return class_from(vm_base, object);
}

ALWAYS_INLINE void card_dirty(char *base, const void *address)
{
    ptrdiff_t offset = (const char *)address - base;
    __atomic_store_n(&base[CARDS_AT + (offset >> CARD_SHIFT)], 1, __ATOMIC_RELAXED);
    __atomic_store_n(&base[SUMMARY_AT + (offset >> SUMMARY_SHIFT)], 1, __ATOMIC_RELAXED);
}

/* Follows every store of a reference into the heap, so that a minor collection can find the old
 * objects that point to young ones without reading the old generation. */
ALWAYS_INLINE void write_barrier(char *base, Ref holder, const Ref *field, Ref value)
{
    if (UNLIKELY(holder < young_start) && value >= young_start)
        card_dirty(base, field);
}

/* A primitive field or the elements of an array, as lvalues. */
#define FIELD_AT(type, object, offset) (*(type *)((char *)(object) + (offset)))
#define ELEMENTS(type, array) ((type *)((Array *)(array))->elements)

static inline Object *field_load_ref(const Object *object, size_t offset)
{
    return ref_decode(FIELD_AT(Ref, object, offset));
}

static inline void field_store_ref(Object *object, size_t offset, const Object *value)
{
    Ref *field = &FIELD_AT(Ref, object, offset);
    Ref ref = ref_encode(value);
    __atomic_store_n(field, ref, __ATOMIC_RELEASE);
    write_barrier(vm_base, ref_encode(object), field, ref);
}

static inline int32_t array_length(const Object *array)
{
    return ((const Array *)array)->length;
}

static inline Object *array_load_ref(const Object *array, int32_t index)
{
    return ref_decode(ELEMENTS(Ref, array)[index]);
}

static inline void array_store_ref(Object *array, int32_t index, const Object *value)
{
    field_store_ref(array, sizeof(Array) + (size_t)index * sizeof(Ref), value);
}

/* A value of the type that a descriptor letter names, in a field or an element of object. */
Value value_load(const Object *object, size_t offset, char type);
void value_store(Object *object, size_t offset, char type, Value value);

/* The same in slots. slot_store returns the number of slots that it filled. */
Value slot_load(const Slot *slot, char type);
int slot_store(Slot *slot, char type, Value value);

/* Converts a primitive by identity or widening (JLS 5.1.2). False if neither leads from one to the other. */
bool value_widen(Value *value, char from, char to);

#endif
