/* core_objects.c: the private members of the library that loading, linking and collecting use.
 * members.h lists each of them, so one that is missing has already ended the start. */
#include "cjvm/loaders.h"

#define BUILT_IN_LOADER "jdk/internal/loader/BuiltinClassLoader"
#define THROWABLE JAVA_LANG(Throwable)
#define CLASS_LOADER JAVA_LANG(ClassLoader)
#define SOFT_REFERENCE "java/lang/ref/SoftReference"

/* ---- The offsets that hot paths need ---- */

void jdk_find_mirror_offsets(void)
{
    const Class *cls = vm->known.class_class;
    KnownOffsets *at = &vm->offsets;
    at->mirror_class = field_offset_in(cls, "vmclass");
    at->mirror_size = field_offset_in(cls, "vmsize");
    at->mirror_references = field_offset_in(cls, "vmreferences");
    at->mirror_statics = cls->instance_size;
    at->mirror_loader = field_offset_in(cls, "classLoader");
    at->mirror_module = field_offset_in(cls, "module");
    at->mirror_component = field_offset_in(cls, "componentType");
    at->mirror_class_data = field_offset_in(cls, "classData");
    at->mirror_protection_domain = field_offset_in(cls, "protectionDomain");
    at->mirror_modifiers = field_offset_in(cls, "modifiers");
    at->mirror_primitive = field_offset_in(cls, "primitive");
}

void jdk_find_known_offsets(void)
{
    const KnownClasses *known = &vm->known;
    KnownOffsets *at = &vm->offsets;
    at->string_value = field_offset_in(known->string_class, "value");
    at->string_coder = field_offset_in(known->string_class, "coder");
    at->reference_referent = field_offset_in(known->reference_class, "referent");
    at->reference_next = field_offset_in(known->reference_class, "next");
    at->reference_discovered = field_offset_in(known->reference_class, "discovered");
    at->loader_data = field_offset_in(known->class_loader_class, "vmloader");
    at->system_security = field_offset_in(known->system_class, "security");
}

/* ---- Throwables ---- */

Object *throwable_message(const Object *throwable)
{
    return field_load_ref(throwable, FIELD(THROWABLE, "detailMessage"));
}

Object *throwable_cause(const Object *throwable)
{
    return field_load_ref(throwable, FIELD(THROWABLE, "cause"));
}

void throwable_set_message(Object *throwable, const Object *message)
{
    field_store_ref(throwable, FIELD(THROWABLE, "detailMessage"), message);
}

void throwable_set_cause(Object *throwable, const Object *cause)
{
    field_store_ref(throwable, FIELD(THROWABLE, "cause"), cause);
}

void throwable_set_stack_trace(Object *throwable, const Object *elements)
{
    field_store_ref(throwable, FIELD(THROWABLE, "stackTrace"), elements);
}

/* ---- Class loaders ---- */

Object *class_loader_parent(const Object *class_loader)
{
    return field_load_ref(class_loader, FIELD(CLASS_LOADER, "parent"));
}

Object *class_loader_unnamed_module(const Object *class_loader)
{
    return field_load_ref(class_loader, FIELD(CLASS_LOADER, "unnamedModule"));
}

Object *class_loader_name_and_id(const Object *class_loader)
{
    return field_load_ref(class_loader, FIELD(CLASS_LOADER, "nameAndId"));
}

bool class_loader_is_parallel_capable(const Object *class_loader)
{
    return field_load_ref(class_loader, FIELD(CLASS_LOADER, "parallelLockMap"));
}

bool class_loader_add_class(Thread *thread, Class *cls)
{
    CALL(thread, CLASS_LOADER, "addClass", "(Ljava/lang/Class;)V", OBJECT_VALUE(loader_object(cls->loader)),
         OBJECT_VALUE(class_mirror(cls)));
    return !thread->exception;
}

static Object *binary_name_string(Thread *thread, const Symbol *name)
{
    AUTO_FREE char *dotted = binary_name_of(name);
    return string_from_utf8(thread, dotted);
}

bool class_loader_note_package(Thread *thread, const Loader *loader, const Symbol *package, Object *module)
{
    ROOT(thread, module);
    Object *name = binary_name_string(thread, package);
    if (name)
        CALL(thread, CLASS_LOADER, "getNamedPackage",
             "(Ljava/lang/String;Ljava/lang/Module;)Ljava/lang/NamedPackage;",
             OBJECT_VALUE(loader_object(loader)), OBJECT_VALUE(name), OBJECT_VALUE(module));
    return !thread->exception;
}

Object *class_loader_module_url(Thread *thread, const Loader *loader, const Symbol *class_name)
{
    Object *object = binary_name_string(thread, class_name);
    if (object)
        object = CALL(thread, BUILT_IN_LOADER, "findLoadedModule",
                      "(Ljava/lang/String;)L" BUILT_IN_LOADER "$LoadedModule;",
                      OBJECT_VALUE(loader_object(loader)), OBJECT_VALUE(object))
                     .l;
    if (object)
        object = CALL(thread, BUILT_IN_LOADER "$LoadedModule", "codeSourceURL", "()Ljava/net/URL;",
                      OBJECT_VALUE(object))
                     .l;
    return object;
}

Object *class_loader_module_domain(Thread *thread, const Loader *loader, const Symbol *class_name)
{
    Object *object = class_loader_module_url(thread, loader, class_name);
    if (object)
        object =
            CALL(thread, "java/security/CodeSource", "<init>", "(Ljava/net/URL;[Ljava/security/CodeSigner;)V",
                 OBJECT_VALUE(object), OBJECT_VALUE(NULL))
                .l;
    if (object)
        object = CALL(thread, "java/security/SecureClassLoader", "getProtectionDomain",
                      "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;",
                      OBJECT_VALUE(loader_object(loader)), OBJECT_VALUE(object))
                     .l;
    return object;
}

bool class_loader_check_package_access(Thread *thread, const Loader *loader, const Class *cls, Object *domain)
{
    CALL(thread, CLASS_LOADER, "checkPackageAccess", "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V",
         OBJECT_VALUE(loader_object(loader)), OBJECT_VALUE(class_mirror(cls)), OBJECT_VALUE(domain));
    return !thread->exception;
}

/* ---- java.lang.ref ---- */

int64_t *soft_reference_clock(void)
{
    const Class *cls = class_find_loaded(vm->boot_loader, SYMBOL(SOFT_REFERENCE));
    return cls ? &FIELD_AT(int64_t, class_mirror(cls), FIELD(SOFT_REFERENCE, "clock")) : NULL;
}

int64_t soft_reference_timestamp(const Object *reference)
{
    return FIELD_AT(int64_t, reference, FIELD(SOFT_REFERENCE, "timestamp"));
}

bool jdk_register_finalizer(Thread *thread, Object *object)
{
    CALL(thread, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", OBJECT_VALUE(object));
    return !thread->exception;
}
