/* metaspace.h: the method area. Symbols, loading, linking, initialisation and resolution (JVMS 5). */
#ifndef CJVM_METASPACE_H
#define CJVM_METASPACE_H

#include "cjvm/classfile.h"
#include "cjvm/classfile/archive.h"
#include "cjvm/jdk.h"
#include "cjvm/runtime.h"

/* Opens the JDK's lib/modules and the rest of the boot path. False, with a malloc'd message, if it cannot. */
bool boot_path_open(char **error);
/* The JDK's lib/modules, once it is open. Sets *path unless path is NULL. */
const Jimage *boot_image(const char **path);
/* Whether an address lies in that file. A signal handler may ask. */
bool boot_image_holds(const void *address);
/* Adds jars and folders, joined by colons, to -Xbootclasspath/a. NULL adds none. */
void boot_path_append(const char *paths);
/* Makes the bootstrap loader, and fills in vm->known and vm->offsets. Runs no Java. */
bool metaspace_bootstrap(Thread *thread);
/* Called before a snapshot is written. Later allocations then go to new chunks, so that they count as the
 * run's own use of metaspace, and dirty few of the snapshot's pages. */
void metaspace_freeze(void);

/* ---- Symbols ---- */

/* These two give a permanent symbol. */
const Symbol *symbol_intern(const char *text, size_t length);
const Symbol *symbol_of(const char *text);
/* A symbol that lasts at least as long as the Loader, or for good if that is NULL. */
const Symbol *symbol_held_by(Loader *loader, const char *text, size_t length);
/* NULL if there is none. The next collection may free it. */
const Symbol *symbol_find(const char *text, size_t length);

/* A symbol in malloc memory, outside the table, for a name that may turn out to mean nothing. It is never the
 * same pointer as another symbol, and nothing may keep it. */
Symbol *symbol_loose(const char *text, size_t length);

/* Compares symbols of which either may be loose. */
static inline bool symbols_equal(const Symbol *first, const Symbol *second)
{
    return first == second || (first->hash == second->hash && first->length == second->length &&
                               memcmp(first->text, second->text, first->length) == 0);
}

/* A literal's symbol, looked up once. */
#define SYMBOL(text) \
    ({ \
        static _Atomic(const Symbol *) symbol_; \
        const Symbol *interned_ = symbol_; \
        if (!interned_) \
            symbol_ = interned_ = symbol_of(text); \
        interned_; \
    })

/* ---- Loaders (JVMS 5.3) ---- */

/* The Loader of a ClassLoader object, made if need be; NULL gives the bootstrap loader. */
Loader *loader_of(Object *class_loader);
bool loader_is_application(const Loader *loader);
/* A new cell that keeps `object` for as long as the loader lives. */
Handle loader_new_handle(Loader *loader, Object *object);
/* Keeps `cls` loaded for as long as `loader` lives. */
void loader_depend_on(Loader *loader, const Class *cls);
/* At a safepoint, after marking: frees each loader that is neither permanent nor marked. */
void loaders_unload(void);

/* The class or array class of that internal name, as `loader` sees it. A missing one is a
 * NoClassDefFoundError, caused by the loader's ClassNotFoundException if there was one. The name may be
 * loose. */
Class *class_load(Thread *thread, Loader *loader, const Symbol *name);
/* The same, but a missing class leaves what the loader threw pending; or nothing, if it threw nothing. */
Class *class_try_load(Thread *thread, Loader *loader, const Symbol *name);
/* class_try_load for a name that a program gives. If there is no such class, nothing is kept of the name. */
Class *class_try_load_named(Thread *thread, Loader *loader, const char *name);
Class *class_load_boot(Thread *thread, const char *name);
/* Throws NoClassDefFoundError unless a class could have a name of that length. */
bool class_name_check_length(Thread *thread, const char *text, size_t length);
/* The symbol for the name of a class that a program defines, after that check. */
const Symbol *class_name_intern(Thread *thread, Loader *loader, const char *text, size_t length);
/* The class of the field type or V that starts at `descriptor`. */
Class *class_load_type(Thread *thread, Loader *loader, const char *descriptor);
/* A class or array class that the loader has already defined or initiated, or NULL. */
Class *class_find_loaded(const Loader *loader, const Symbol *name);

/* Defines a class in the stead of the platform or the application loader, for a caller that holds that
 * loader's lock on the name. NULL, and no exception, leaves the class to the loader. */
Class *load_by_short_cut(Thread *thread, Loader *loader, const char *internal_name);

/* Whether this is the application loader, and its class path surely has no such resource. May throw. */
bool class_path_lacks(Thread *thread, Loader *loader, const char *name);

/* Makes a JarFile from a URL, as one of the JDK's loaders would. */
typedef Object *JarFileOpener(Thread *thread, Object *url, void *context);
/* Opens the jar that a loader of the JDK's knows by `url`. If the short cut has it open already, both end up
 * with the same file and with one descriptor between them. */
Object *class_path_open_jar(Thread *thread, Object *url, JarFileOpener *open, void *context);

/* The library's own URLClassLoader.findClass. */
typedef Class *ClassFinder(Thread *thread, void *context);
/* Does what that does, and calls it only where the VM cannot be sure of the outcome. */
Class *url_loader_find_class(Thread *thread, Loader *loader, const char *binary_name, ClassFinder *library,
                             void *context);

/* ---- Defining classes ---- */

typedef struct ClassDefinition {
    Loader *loader;
    const Symbol *name;   /* The name that it must have, or NULL; for a hidden class, the one to give it. */
    const uint8_t *bytes; /* Outside the heap. Not kept. */
    size_t size;
    /* Or NULL. It takes the place of `bytes` and `size`, and is inflated only if that is needed. If it then
     * proves damaged, class_define gives NULL and throws nothing. */
    struct FoundClass *found;
    const char *source; /* For -verbose:class, or NULL. */
    Object *protection_domain, *class_data;
    Class *nest_host; /* Of a hidden nestmate. */
    bool hidden;
    bool weak;    /* Hidden, and unloaded on its own. */
    bool trusted; /* Not verified, and may use the VM's annotations. */
    /* For the listeners of EVENT_CLASS_FILE_READ, and freed by class_define: the storage of `bytes` if an
     * agent has replaced them, and the bytes from which a retransformation is to start if those differ. */
    Buffer transformed, initial;
} ClassDefinition;

/* Whether a class from that source is the JDK's own: one that its loaders read from lib/modules. */
bool source_is_image(const Loader *loader, const char *source);

/* Parses a class, loads its supertypes and records it in its loader. */
Class *class_define(Thread *thread, ClassDefinition *definition);

Class *class_array_of(Thread *thread, Class *component);
Class *class_of_primitive(char type); /* NULL if the letter names neither a primitive type nor void. */

/* ---- Linking and initialisation (JVMS 5.4, 5.5) ---- */

bool class_link(Thread *thread, Class *cls);
/* Also true while this very thread is initialising it. */
bool class_initialize(Thread *thread, Class *cls);
Class *class_initialize_boot(Thread *thread, const char *name); /* Loads it too. */
/* For a static field that Unsafe is about to reach without initialising its class. On java it has its
 * ConstantValue from the start, which JDK 21's VarHandles count on. May throw. */
void field_set_constant_early(Thread *thread, const Field *field);
/* For a snapshot, and a class that is not initialised: the same for all its fields, and the opposite. */
bool class_set_constant_values(Thread *thread, const Class *cls);
void class_clear_statics(const Class *cls);

/* ---- Looking at classes. Nothing here collects unless it takes a Thread. ---- */

Field *class_declared_field(const Class *cls, const Symbol *name, const Symbol *descriptor_or_null);
uint32_t field_offset_in(const Class *cls, const char *name); /* 0 if it declares none. */
Method *class_declared_method(const Class *cls, const Symbol *name, const Symbol *descriptor_or_null);
/* With supertypes, as resolution searches them (JVMS 5.4.3.2 to 5.4.3.4). NULL if there is none. */
Field *class_find_field(const Class *cls, const Symbol *name, const Symbol *descriptor);
Method *class_find_method(const Class *cls, const Symbol *name, const Symbol *descriptor);

/* Whether a class, or one of its superclasses, is the bootstrap class of that name. */
bool class_extends_boot_class(const Class *cls, const Symbol *name);
Class *class_nest_host(Thread *thread, Class *cls);

/* Names for messages, in malloc memory: as Class.getName has it; as source has it ("int[]"); and
 * "void p.C.m(int, java.lang.String)". */
char *class_binary_name(const Class *cls);
char *class_source_name(const Class *cls);
char *method_source_name(const Method *method);

/* ---- Resolution (JVMS 5.4.3). A failure is remembered and thrown again. ---- */

Class *resolve_class(Thread *thread, Class *from, int index);
Handle resolve_string(Thread *thread, Class *from, int index);

/* Resolves the operand of a field or invoke bytecode, and makes that bytecode's linking checks.
 * For invokespecial the result is the method to run. For a signature polymorphic method it is the
 * declared one. With a NULL thread these load nothing, throw nothing and do not collect: they give
 * NULL unless the pool entry is already resolved and the checks pass. */
Field *link_field(Thread *thread, const Method *from, int opcode, int index);
Method *link_method(Thread *thread, const Method *from, int opcode, int index);

/* The same for a member that is named directly, as by a method handle. A NULL `from` may access all. */
Field *resolve_field_in(Thread *thread, Class *from, Class *cls, const Symbol *name,
                        const Symbol *descriptor);
Method *resolve_method_in(Thread *thread, Class *from, Class *cls, const Symbol *name,
                          const Symbol *descriptor);

/* Asks the security manager, if there is one, whether code of that loader and ProtectionDomain may name
 * `cls`. The domain may be NULL. */
bool class_check_package_access(Thread *thread, const Loader *loader, Object *domain, const Class *cls);
Object *class_protection_domain(const Class *cls);

/* Access control (JVMS 5.4.4). The first throws an IllegalAccessError; the second may load a nest host,
 * and is false with or without an exception. */
bool class_check_access(Thread *thread, const Class *from, const Class *cls);
bool classes_are_nestmates(Thread *thread, Class *first, Class *second);

/* Ends an attempt to resolve an entry, which gave `result`, or NULL and an exception. The first success or
 * LinkageError of any thread is the lasting outcome, which this returns or throws. A success is kept in
 * `cell`. `site` tells the invokedynamic sites of one entry apart, else is 0. */
void *resolution_publish(Thread *thread, Class *from, int index, uint64_t site, _Atomic MetaWord *cell,
                         const void *result);
/* Throws the lasting outcome again, if it is a failure. */
bool resolution_check_failure(Thread *thread, Class *from, int index, uint64_t site);

/* The method that a virtual or interface call runs on an instance of `receiver` (JVMS 5.4.6).
 * Throws if there is none, it is abstract, or there are several; with a NULL thread it only gives NULL. */
Method *method_select(Thread *thread, Class *receiver, Method *resolved);

/* ---- What data flow tells of a method ---- */

/* Sets bit n of `bits` if slot n of a linked method's frame holds a reference just before the bytecode
 * at bci. `bits` is zero, with room for max_locals + max_stack. Safe during a collection. */
void reference_map_at(Method *method, int bci, uint64_t *bits);
/* The same flow with a letter for each slot: I, J, F, D or L, or one of these. */
enum { SLOT_UNSET = 0, SLOT_SECOND_HALF = '_' };
typedef struct SlotTypes SlotTypes;
SlotTypes *slot_types_new(const Method *method);
/* Stores the letters of the locals and the operands before a reachable bci, and returns their number. */
int slot_types_at(SlotTypes *types, int bci, char *letters);
void slot_types_free(SlotTypes *types);
int argument_letters(const Method *method, char *letters); /* The same for its arguments alone. */
/* Says what was null when the bytecode at bci threw a NullPointerException, in malloc memory.
 * NULL if that bytecode throws none of its own. */
char *null_pointer_message(const Method *method, int bci);

/* ---- Packages and modules (JVMS 5.3.6) ---- */

Module *class_module(const Class *cls);
Object *module_object(const Module *module);        /* NULL until the class library has defined it. */
const Symbol *module_name(const Module *module);    /* NULL if unnamed. */
const Symbol *module_version(const Module *module); /* Or NULL. */
/* "A is in unnamed module of loader 'app'; B is in ...", as java's messages have it. Malloc'd. */
char *classes_describe_origin(const Class *first, const Class *second_or_null);

/* ---- Tables whose entries are their own keys ---- */

static inline uint32_t pointer_hash(const void *metadata)
{
    return (uint32_t)((uint32_t)meta_encode(metadata) * GOLDEN_RATIO >> 32);
}

static inline bool pointer_matches(const void *entry, const void *key)
{
    return entry == key;
}

static inline bool set_contains(const Table *set, const void *metadata)
{
    return table_find(set, pointer_hash(metadata), pointer_matches, metadata);
}

#endif
