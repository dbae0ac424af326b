/* vm.h: the VM's global roots. They are one struct at the start of metaspace, so that an image of
 * metaspace and of the heap is the whole VM. Whatever else is global belongs to this process alone. */
#ifndef CJVM_RUNTIME_VM_H
#define CJVM_RUNTIME_VM_H

#include "cjvm/runtime/class.h"

/* The classes that are loaded before any Java runs. */
#define KNOWN_CLASSES(X) \
    X(object, "java/lang/Object") \
    X(class, "java/lang/Class") \
    X(string, "java/lang/String") \
    X(cloneable, "java/lang/Cloneable") \
    X(serializable, "java/io/Serializable") \
    X(class_loader, "java/lang/ClassLoader") \
    X(system, "java/lang/System") \
    X(thread, "java/lang/Thread") \
    X(throwable, "java/lang/Throwable") \
    X(error, "java/lang/Error") \
    X(linkage_error, "java/lang/LinkageError") \
    X(reference, "java/lang/ref/Reference")

/* The descriptor letter, name and wrapper class of each primitive type. */
#define PRIMITIVE_TYPES(X) \
    X('Z', boolean, "java/lang/Boolean") \
    X('C', char, "java/lang/Character") \
    X('F', float, "java/lang/Float") \
    X('D', double, "java/lang/Double") \
    X('B', byte, "java/lang/Byte") \
    X('S', short, "java/lang/Short") \
    X('I', int, "java/lang/Integer") \
    X('J', long, "java/lang/Long")

typedef struct KnownClasses {
#define X(name, text) Class *name##_class;
    KNOWN_CLASSES(X)
#undef X
#define X(letter, name, wrapper) Class *name##_type, *name##_array;
    PRIMITIVE_TYPES(X)
#undef X
    Class *void_type, *object_array, *class_array, *string_array;
} KnownClasses;

/* Field offsets that the collector and other hot paths need. For the rest, see FIELD. */
typedef struct KnownOffsets {
    uint32_t string_value, string_coder;
    uint32_t reference_referent, reference_next, reference_discovered;
    uint32_t loader_data;       /* long: a ClassLoader's Loader *, or 0. */
    uint32_t system_security;   /* The static field of the security manager; 0 in a JDK without one. */
    uint32_t mirror_class;      /* long: a mirror's Class *. */
    uint32_t mirror_size;       /* int: its bytes, static fields included. */
    uint32_t mirror_references; /* int: how many static reference fields it has. */
    uint32_t mirror_statics;    /* Where static fields start, the references first. */
    uint32_t mirror_loader, mirror_module, mirror_component, mirror_class_data, mirror_protection_domain;
    uint32_t mirror_modifiers, mirror_primitive; /* 0 in a JDK that asks the VM for these. */
} KnownOffsets;

enum { STAND_IN_LIMIT = 512 };

typedef struct Vm {
    Arena arena;                     /* For what outlives every loader. */
    Arena jdk_classes, boot_members; /* See loader_class_arena. */
    Arena image_roots;               /* The snapshot's Loaders and their handles. */
    _Atomic(struct SymbolTable *) symbols;
    Loader *boot_loader;
    Loader *loaders; /* All of them. */
    Module *java_base;
    KnownClasses known;
    KnownOffsets offsets;
    const Symbol *init_name, *clinit_name; /* "<init>" and "<clinit>" */
    Code *untranslated;
    _Atomic uint8_t verdicts[STAND_IN_LIMIT];                 /* jdk/: whether each stand-in is on. */
    _Atomic int64_t loaded_class_count, unloaded_class_count; /* Ever, and without array classes. */

    /* What each part keeps for itself, allocated in `arena`. */
    struct HeapState *heap;
    struct ThreadState *threads;
    struct InvokeState *invoke;
    struct RunState *run_state;
} Vm;

extern INTERNAL Vm *vm;
extern INTERNAL int64_t vm_start_nanos; /* By os_nanos: where uptime counts from. */

/* Reserves metaspace, the card table and heap_span bytes of heap, and sets vm_base and vm. */
bool vm_reserve(size_t heap_span);

static inline Class *class_of_mirror(const Object *mirror)
{
    return FIELD_AT(Class *, mirror, vm->offsets.mirror_class);
}

/* An object's size in bytes, a multiple of 8. */
static inline size_t array_size(const Class *cls, size_t length)
{
    return align_up(sizeof(Array) + (length << cls->element_shift), 8);
}

static inline size_t object_size(const Object *object)
{
    const Class *cls = class_of(object);
    if (class_is_array(cls))
        return array_size(cls, (size_t)array_length(object));
    return cls->shape == SHAPE_MIRROR ? FIELD_AT(uint32_t, object, vm->offsets.mirror_size)
                                      : cls->instance_size;
}

#endif
