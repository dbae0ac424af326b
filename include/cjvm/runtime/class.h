/* class.h: what the method area holds (JVMS 2.5.4).
 *
 * All of it lives in arenas and never moves. It holds no address of C code or of malloc memory, and
 * refers to objects only through handles, so that a snapshot can map it into another process. */
#ifndef CJVM_RUNTIME_CLASS_H
#define CJVM_RUNTIME_CLASS_H

#include "cjvm/runtime/object.h"

typedef struct Code Code;
typedef struct Module Module;
typedef struct Package Package;

/* Interned text in modified UTF-8, with a NUL after it. Equal symbols are the same pointer. */
typedef struct Symbol {
    uint32_t hash;
    uint32_t length;
    _Atomic uint32_t holders; /* The Loaders that it goes with, or 0 if it is permanent. */
    char text[];
} Symbol;

enum AccessFlag {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SUPER = 0x0020,
    ACC_SYNCHRONIZED = 0x0020,
    ACC_VOLATILE = 0x0040,
    ACC_BRIDGE = 0x0040,
    ACC_TRANSIENT = 0x0080,
    ACC_VARARGS = 0x0080,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_STRICT = 0x0800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

/* What the VM knows of a class or a member beyond its access flags. */
enum Trait {
    TRAIT_HIDDEN = 1 << 0,           /* A hidden class; a method of one, or one marked @Hidden. */
    TRAIT_CALLER_SENSITIVE = 1 << 1, /* Method: marked @CallerSensitive. */
    TRAIT_LAMBDA_FORM = 1 << 2,      /* Method: marked @LambdaForm.Compiled. */
    TRAIT_FORCE_INLINE = 1 << 3,     /* Method: marked @ForceInline. */
    TRAIT_DONT_INLINE = 1 << 4,      /* Method: marked @DontInline or @ChangesCurrentThread. */
    TRAIT_POLYMORPHIC = 1 << 5,      /* Method: signature polymorphic (JVMS 2.9.3). Class: has one. */
    TRAIT_SCOPED = 1 << 6,           /* Method: marked @ScopedMemoryAccess.Scoped. */
    TRAIT_INJECTED = 1 << 7,         /* Member: added by the VM, and invisible to reflection. */
    TRAIT_WATCHED = 1 << 8,          /* Field or native method: see EVENT_WATCHED_USE. */
    TRAIT_FINALIZER = 1 << 9,        /* Class: its finalize() does something. */
    TRAIT_CLONEABLE = 1 << 10,       /* Class. */
    TRAIT_RECORD = 1 << 11,          /* Class. */
    TRAIT_TRUSTED = 1 << 12,         /* Class: the JDK's own or the VM's, so it is not verified. */
    TRAIT_ACCESSOR = 1 << 13,        /* Class: made by reflection, and free of access control. */
    TRAIT_DEFAULT_METHODS = 1 << 14, /* Class: an interface with an instance method that has code. */
    TRAIT_SEALED = 1 << 15,          /* Class. */
    /* A member has none of a class's traits, so these use the same bits. */
    TRAIT_ASSUMED = 1 << 9, /* Hot code takes a static final field for a constant, or a method for final. */
    TRAIT_VARIES = 1 << 10, /* It must not: something can change the field, or has overridden the method. */
};

/* Bytes of a class file, in its own format. */
typedef struct Bytes {
    const uint8_t *data; /* NULL if absent. */
    uint32_t size;
} Bytes;

/* ---- The run-time constant pool (JVMS 5.1) ---- */

typedef enum ConstantTag {
    CONSTANT_Utf8 = 1,
    CONSTANT_Integer = 3,
    CONSTANT_Float = 4,
    CONSTANT_Long = 5,
    CONSTANT_Double = 6,
    CONSTANT_Class = 7,
    CONSTANT_String = 8,
    CONSTANT_Fieldref = 9,
    CONSTANT_Methodref = 10,
    CONSTANT_InterfaceMethodref = 11,
    CONSTANT_NameAndType = 12,
    CONSTANT_MethodHandle = 15,
    CONSTANT_MethodType = 16,
    CONSTANT_Dynamic = 17,
    CONSTANT_InvokeDynamic = 18,
    CONSTANT_Module = 19,
    CONSTANT_Package = 20,
} ConstantTag;

typedef union Constant {
    const Symbol *utf8;
    Value number;
    struct {
        uint16_t first, second; /* The entry's one or two items, as in the class file. */
        /* 0 until resolved. Then the Class, Field or Method; or for a String, MethodType,
         * MethodHandle or Dynamic entry the Handle of its value, boxed if primitive. */
        _Atomic MetaWord resolved;
    };
} Constant;

typedef struct ConstantPool {
    const uint8_t *tags; /* ConstantTag, or 0 for an unusable index. */
    Constant *entries;
    uint32_t count;
} ConstantPool;

/* The text of a Utf8, Class, String or MethodType entry. */
static inline const Symbol *pool_symbol(const ConstantPool *pool, int index)
{
    return pool->entries[pool->tags[index] == CONSTANT_Utf8 ? index : pool->entries[index].first].utf8;
}

/* The parts of a Fieldref, Methodref, InterfaceMethodref, Dynamic or InvokeDynamic entry. */
static inline const Symbol *pool_member_name(const ConstantPool *pool, int index)
{
    return pool->entries[pool->entries[pool->entries[index].second].first].utf8;
}

static inline const Symbol *pool_member_descriptor(const ConstantPool *pool, int index)
{
    return pool->entries[pool->entries[pool->entries[index].second].second].utf8;
}

static inline void *pool_resolved(const ConstantPool *pool, int index)
{
    MetaWord word = atomic_load_explicit(&pool->entries[index].resolved, memory_order_acquire);
    return word ? meta_decode(word) : NULL;
}

/* ---- Fields and methods ---- */

typedef struct Field {
    Class *owner;
    const Symbol *name, *descriptor;
    Bytes attributes; /* See attribute_find. */
    uint32_t offset;  /* In an instance, or for a static field in the owner's mirror. */
    uint16_t flags;
    _Atomic uint16_t traits;
} Field;

typedef struct ExceptionHandler {
    uint16_t start_pc, end_pc, handler_pc, catch_type;
} ExceptionHandler;

enum { NOT_VIRTUAL = -1 };

typedef struct Method {
    _Atomic(Code *) code; /* vm->untranslated until its first call. */
    Class *owner;
    const Symbol *name, *descriptor;
    const uint8_t *bytecode; /* NULL if native or abstract. Has no jsr or ret once linked. */
    const ExceptionHandler *handlers;
    Bytes attributes, code_attributes; /* See attribute_find. */
    /* NOT_VIRTUAL if it belongs to an interface, or is static, private or a constructor. */
    int32_t vtable_index;
    uint16_t flags;
    _Atomic uint16_t traits;
    uint16_t code_length, handler_count, max_stack, max_locals;
    uint16_t argument_slots; /* With the receiver. */
    char return_type;        /* A descriptor letter, with 'L' for arrays too. */

    _Atomic uint16_t intrinsic;      /* jdk/: an index, or 0 until it is looked up. */
    _Atomic uint32_t native_binding; /* natives/: an index, or 0 while unbound. */
    _Atomic MetaWord reference_maps; /* metaspace/: made at the first collection that meets it. */
    _Atomic MetaWord call_sites;     /* linkage/: its linked invokedynamic sites. */
    _Atomic MetaWord literal_code;   /* translator/: made when a frame first needs it. */
} Method;

/* A hash table over a class's fields or methods. A slot holds a member's number plus one, or 0. */
typedef struct MemberIndex {
    uint16_t *slots;
    uint32_t mask;
} MemberIndex;

/* ---- Loaders ---- */

typedef struct HandleBlock {
    struct HandleBlock *next;
    uint32_t count, capacity;
    Ref cells[];
} HandleBlock;

/* The VM's side of a class loader, and the unit of unloading. A weak hidden class has one of its own,
 * and so has each new version of a class that is redefined.
 *
 * A full collection marks a Loader when it meets an instance or the mirror of a class that the Loader
 * keeps, its ClassLoader object, or a frame of one of its methods. Its handles are then roots. */
typedef struct Loader {
    Arena arena;
    HandleBlock *handles; /* Mirrors, constants, and whatever keeps the loaders that it depends on. */
    Handle object;        /* The ClassLoader; holds null for the bootstrap loader. */
    struct Loader *next;  /* In vm->loaders. */
    Class *classes;       /* Those that it keeps, through Class.next. */
    Table dictionary;     /* The classes that it has defined or initiated, by name. */
    Table packages, modules;
    Table constraints;  /* The names on which it must agree with other loaders. */
    Table dependencies; /* The other Loaders that it keeps alive. */
    Table failures;     /* The failed resolutions of the classes that it keeps. */
    Table symbols;      /* Those that it holds. */
    Module *unnamed_module;
    Handle token;                 /* For the keeper of a version of a class: an object that keeps it. */
    Class *old_version;           /* That version, once it has been replaced. */
    struct UrlPlace *url_places;  /* jdk/: the path of a URLClassLoader. */
    _Atomic MetaWord assumptions; /* The first Assumption of the code in its arena. */
    _Atomic MetaWord listed_code; /* The Code in its arena that is hot or has been taken back. */
    bool permanent;               /* The bootstrap, platform and application loaders. */
    bool marked;                  /* The collector's. */
} Loader;

static inline Object *loader_object(const Loader *loader)
{
    return ref_decode(*loader->object);
}

/* ---- Classes ---- */

typedef enum ClassState {
    CLASS_LOADED,
    CLASS_LINKED,
    CLASS_INITIALIZING,
    CLASS_ERRONEOUS,
    CLASS_INITIALIZED,
} ClassState;

/* How the collector reads an instance. */
typedef enum Shape {
    SHAPE_PLAIN,
    SHAPE_PRIMITIVE_ARRAY,
    SHAPE_REFERENCE_ARRAY,
    SHAPE_WIDE,   /* Like a plain object, but with a reference beyond the reach of reference_mask. */
    SHAPE_MIRROR, /* A java.lang.Class, with static fields after its own. */
    SHAPE_LOADER, /* A java.lang.ClassLoader. */
    /* Subclasses of java.lang.ref.Reference. Their referent is not in reference_offsets. */
    SHAPE_SOFT_REFERENCE,
    SHAPE_WEAK_REFERENCE,
    SHAPE_FINAL_REFERENCE,
    SHAPE_PHANTOM_REFERENCE,
} Shape;

static inline bool shape_is_reference(Shape shape)
{
    return shape >= SHAPE_SOFT_REFERENCE && shape <= SHAPE_PHANTOM_REFERENCE;
}

enum { DISPLAY_SIZE = 8, SECONDARY = DISPLAY_SIZE };

/* A class, an interface, an array class, a primitive type or void. */
struct Class {
    uint32_t instance_size;  /* Bytes with the header, a multiple of 8; for an array, of the header. */
    uint8_t shape;           /* Shape */
    uint8_t element_shift;   /* Arrays: log2 of an element's size. */
    _Atomic uint8_t state;   /* ClassState */
    char type;               /* The first letter of its descriptor: 'L', '[', 'I', 'V' ... */
    uint32_t reference_mask; /* SHAPE_PLAIN: bit n is set if the nth Ref after the header is a reference. */
    uint32_t reference_count;
    const uint32_t *reference_offsets; /* Of all the instance's reference fields, ascending. */
    Loader *keeper; /* Whose arena it is in: its loader, unless it is a weak hidden class or their array. */

    /* Subtype tests. A class whose supertypes form a short chain has a depth, and stands at that index
     * in the display of each of its subtypes, itself included. The others (interfaces, arrays of
     * them, deep classes) have the depth SECONDARY and are listed in `secondaries` in the same way. */
    uint16_t depth;
    uint32_t secondary_count;
    MetaWord display[DISPLAY_SIZE];
    const MetaWord *secondaries;

    _Atomic(struct InterfaceTable *) interface_table; /* interpreter/: NULL until an interface call. */
    struct Selector *selectors;                       /* interpreter/: of an interface. */
    _Atomic(uint32_t *) bootstrap_offsets;            /* linkage/: within BootstrapMethods. */
    Class *component;
    _Atomic(Class *) array_class; /* NULL until asked for. */
    Handle mirror;                /* Its java.lang.Class, made as it is loaded. */

    const Symbol *name; /* "java/lang/String", "[I", "int"; a hidden class's ends in "+0x...". */
    Class *super;       /* Object for an interface or an array. */
    Class **interfaces;
    Loader *loader;   /* The defining loader. */
    Package *package; /* An array has its element's; a primitive type has java.lang. */
    Class *nest_host; /* NULL until class_nest_host. */
    Class *next;
    bool above_finalizer; /* It or a linked subclass has TRAIT_FINALIZER. */
    uint8_t exposure;     /* jdk/: 0 until class_exposure. */
    Thread *linker;       /* While it is being linked. */
    Thread *initializer;  /* While CLASS_INITIALIZING. */
    Handle failure;       /* Why it is CLASS_ERRONEOUS, or NULL. */

    struct Preset *preset;        /* Or NULL: see metaspace/presets.h. */
    struct CacheNote *cache_note; /* loaders/: NULL unless the class cache may hold it. */

    /* What follows belongs to one version of the class: see metaspace/versions.h. */
    uint32_t version;        /* How often it had been redefined. */
    Loader *version_keeper;  /* Whose arena holds that, and all that is made from it. At first, `keeper`. */
    Handle version_token;    /* Keeps the version_keeper, unless that is `keeper`. */
    Class *previous_version; /* The latest that has not been freed, or NULL. */
    Class *current;          /* The class itself, if this is a copy of it for another version; else NULL. */
    const ConstantPool *annotation_pool; /* Or NULL. */
    ConstantPool pool;
    Field *fields; /* In the order of the class file; the injected ones follow. */
    Method *methods;
    MemberIndex field_index, method_index;
    uint32_t gaps[3]; /* In an instance: the offsets of 1, 2 and 4 unused bytes, or 0. */
    Bytes attributes;
    uint32_t field_count, method_count, interface_count, vtable_count;
    uint16_t flags, traits, major_version, minor_version;
    Method *vtable[]; /* No entries for methods inherited from interfaces. */
};

static inline bool class_is_interface(const Class *cls)
{
    return cls->flags & ACC_INTERFACE;
}

static inline bool class_is_array(const Class *cls)
{
    return cls->type == '[';
}

/* The innermost component of an array class, or else the class itself. */
static inline Class *class_element(const Class *cls)
{
    while (cls->component)
        cls = cls->component;
    return (Class *)cls;
}

static inline bool type_is_reference(char type)
{
    return type == 'L' || type == '[';
}

static inline int type_slots(char type)
{
    return type == 'J' || type == 'D' ? 2 : type != 'V';
}

static inline bool class_is_primitive(const Class *cls)
{
    return !type_is_reference(cls->type);
}

static inline bool class_is_initialized(const Class *cls)
{
    return atomic_load_explicit(&cls->state, memory_order_acquire) == CLASS_INITIALIZED;
}

static inline Object *class_mirror(const Class *cls)
{
    return ref_decode(*cls->mirror);
}

static inline Class *class_current(const Class *version)
{
    return version->current ? version->current : (Class *)version;
}

/* Whose arena holds what is made from a method's bytecode. */
static inline Loader *method_keeper(const Method *method)
{
    return method->bytecode ? method->owner->version_keeper : method->owner->keeper;
}

/* Whether a value of class `sub` may be stored as a `super`, whose word is given too. */
ALWAYS_INLINE bool class_has_supertype(const Class *sub, const Class *super, MetaWord word)
{
    if (super->depth != SECONDARY)
        return sub->display[super->depth] == word;
    for (uint32_t i = 0; i < sub->secondary_count; i++)
        if (sub->secondaries[i] == word)
            return true;
    return false;
}

static inline bool class_is_subtype(const Class *sub, const Class *super)
{
    return class_has_supertype(sub, super, meta_encode(super));
}

/* Given the start of a field type in a valid descriptor, returns its end. */
const char *descriptor_skip(const char *type);
/* The slots that a valid method descriptor's parameters take, and its Method.return_type. */
int descriptor_argument_slots(const char *descriptor);
char descriptor_return_type(const char *descriptor);
const char *descriptor_result(const char *descriptor); /* Where its return type starts. */

#endif
