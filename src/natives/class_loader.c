/* class_loader.c: the natives that define and find classes, and those of the JDK's own loaders. */
#include "cjvm/jdk.h"
#include "cjvm/metaspace/shelves.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/thread.h"

/* The flags of defineClass0. */
enum { NESTMATE_CLASS = 1, HIDDEN_CLASS = 2, STRONG_LOADER_LINK = 4, ACCESS_VM_ANNOTATIONS = 8 };

/* ---- Defining ---- */

/* `name` may be null. */
static Class *define_named(Thread *thread, ClassDefinition *definition, const Object *name)
{
    if (name) {
        AUTO_FREE char *text = string_to_internal_name(name);
        definition->name = class_name_intern(thread, definition->loader, text, strlen(text));
        if (!definition->name)
            return NULL;
    }
    return class_define(thread, definition);
}

/* From (String name, byte[] bytes, int offset, int length). The bytes are copied, as the array may move. */
static Class *define_from_array(Thread *thread, ClassDefinition *definition, const Slot *args)
{
    const Object *array = arg_object(args, 1);
    int32_t offset = arg_int(args, 2), length = arg_int(args, 3);
    if (!array) {
        THROW(thread, NullPointerException, NULL);
    } else if (length < 0) {
        THROW(thread, ArrayIndexOutOfBoundsException, NULL);
    } else if (array_check_region(thread, array, offset, length)) {
        AUTO_BUFFER copy = {0};
        buffer_append(&copy, ELEMENTS(uint8_t, array) + offset, (size_t)length);
        definition->bytes = (const uint8_t *)copy.data;
        definition->size = copy.size;
        return define_named(thread, definition, arg_object(args, 0));
    }
    return NULL;
}

/* What (ClassLoader, String, bytes, int, int, ProtectionDomain, String source) have in common. */
static ClassDefinition definition_from(const Slot *args, const char *source)
{
    Loader *loader = loader_of(arg_object(args, 0));
    return (ClassDefinition){.loader = loader,
                             .source = source,
                             .protection_domain = arg_object(args, 5),
                             .trusted = source_is_image(loader, source)};
}

static Value define_class1(Thread *thread, Slot *args)
{
    AUTO_FREE char *source = arg_text(args, 6);
    ClassDefinition definition = definition_from(args, source);
    return mirror_value(define_from_array(thread, &definition, args + 1));
}

/* The caller has checked that the buffer is direct, and passes its own position and length. */
static Value define_class2(Thread *thread, Slot *args)
{
    AUTO_FREE char *source = arg_text(args, 6);
    ClassDefinition definition = definition_from(args, source);
    const uint8_t *start =
        FIELD_AT(const uint8_t *, arg_object(args, 2), FIELD("java/nio/Buffer", "address"));
    definition.size = (size_t)arg_int(args, 4);
    /* The JDK's own classes are parsed where they lie. Another thread could change any other bytes. */
    AUTO_BUFFER copy = {0};
    definition.bytes = start + arg_int(args, 3);
    if (!definition.trusted) {
        buffer_append(&copy, definition.bytes, definition.size);
        definition.bytes = (const uint8_t *)copy.data;
    }
    return mirror_value(define_named(thread, &definition, arg_object(args, 1)));
}

/* (ClassLoader, Class lookup, String name, byte[], int, int, ProtectionDomain, boolean initialize,
 * int flags, Object classData): a class of a Lookup's loader. */
static Value define_class0(Thread *thread, Slot *args)
{
    Class *lookup = arg_class(args, 1);
    int32_t flags = arg_int(args, 8);
    Class *nest_host = flags & NESTMATE_CLASS ? class_nest_host(thread, lookup) : NULL;
    if (thread->exception)
        return VOID_VALUE;
    AUTO_FREE char *source = class_binary_name(nest_host ? nest_host : lookup);
    ClassDefinition definition = {.loader = lookup->loader,
                                  .source = source,
                                  .protection_domain = arg_object(args, 6),
                                  .class_data = arg_object(args, 9),
                                  .nest_host = nest_host,
                                  .hidden = flags & HIDDEN_CLASS,
                                  .weak = flags & HIDDEN_CLASS && !(flags & STRONG_LOADER_LINK),
                                  .trusted =
                                      flags & ACCESS_VM_ANNOTATIONS || lookup->loader == vm->boot_loader};
    Class *cls = define_from_array(thread, &definition, args + 2);
    if (!cls)
        return VOID_VALUE;
    Object *mirror = class_mirror(cls);
    ROOT(thread, mirror);
    /* MethodHandleProxies gives each of its hidden classes a package of its own. */
    if (cls->package != lookup->package && (!definition.hidden || nest_host)) {
        THROW(thread, IllegalArgumentException, "Lookup class and defined class are in different packages");
        return VOID_VALUE;
    }
    bool ready = arg_int(args, 7) ? class_initialize(thread, cls) : class_link(thread, cls);
    return OBJECT_VALUE(ready ? mirror : NULL);
}

/* Unsafe.defineClass0(String name, byte[], int, int, ClassLoader, ProtectionDomain) */
static Value define_class_unsafely(Thread *thread, Slot *args)
{
    ClassDefinition definition = {.loader = loader_of(arg_object(args, 5)),
                                  .protection_domain = arg_object(args, 6)};
    return mirror_value(define_from_array(thread, &definition, args + 1));
}

/* ---- Finding ---- */

static Value find_bootstrap_class(Thread *thread, Slot *args)
{
    if (!arg_object(args, 0))
        return VOID_VALUE;
    AUTO_FREE char *name = string_to_internal_name(arg_object(args, 0));
    size_t length = strlen(name);
    if (length > UINT16_MAX || !class_name_is_valid(name, length))
        return VOID_VALUE;
    return mirror_value(class_try_load_named(thread, vm->boot_loader, name));
}

/* The caller of findLoadedClass, if that is a method of the JDK's own class loaders; or NULL. */
static const Method *asking_loader_method(const Thread *thread)
{
    StackWalk walk = stack_walk_start(thread);
    for (int i = 0; i < 2 && walk.method; i++)
        stack_walk_next(&walk);
    const Class *owner = walk.method ? walk.method->owner : NULL;
    return owner && owner->loader == vm->boot_loader && owner->shape == SHAPE_LOADER ? walk.method : NULL;
}

static bool is_about_to_load(const Method *asker, const Loader *loader)
{
    /* Class.forName(Module, String) is how services are loaded, the JDK's locale data among them. */
    return asker->name == SYMBOL("loadClassOrNull") ||
           (asker->descriptor == SYMBOL("(Ljava/lang/Module;Ljava/lang/String;)Ljava/lang/Class;") &&
            !loader_is_application(loader));
}

/* Every request to one of the JDK's loaders starts here, with the name's lock held. So this is where the VM
 * steps in, if it can find the class by itself. */
static Value find_loaded_class(Thread *thread, Slot *args)
{
    if (!arg_object(args, 1))
        return VOID_VALUE;
    Loader *loader = loader_of(arg_object(args, 0));
    AUTO_FREE char *text = string_to_internal_name(arg_object(args, 1));
    const Symbol *name = symbol_find(text, strlen(text));
    Class *cls = name ? class_find_loaded(loader, name) : NULL;
    const Method *asker = !cls && loader->permanent ? asking_loader_method(thread) : NULL;
    if (asker && name) {
        if (!shelf_open_for(thread, loader, name))
            return VOID_VALUE;
        cls = class_find_loaded(loader, name);
    }
    if (!cls && asker && is_about_to_load(asker, loader) && stand_in_is_on(thread, STAND_IN_short_cut))
        cls = load_by_short_cut(thread, loader, text);
    return mirror_value(cls);
}

static bool is_missing_resource(Thread *thread, const Slot *args)
{
    AUTO_FREE char *name = arg_text(args, 1);
    return name && stand_in_is_on(thread, STAND_IN_short_cut) &&
           class_path_lacks(thread, loader_of(arg_object(args, 0)), name);
}

/* These two take the place of BuiltinClassLoader's findResourceOnClassPath and findResourcesOnClassPath. */
static Value find_resource(Thread *thread, Slot *args)
{
    return is_missing_resource(thread, args) ? VOID_VALUE : call_replaced_method(thread, args);
}

static Value find_resources(Thread *thread, Slot *args)
{
    if (is_missing_resource(thread, args))
        return CALL(thread, "java/util/Collections", "emptyEnumeration", "()Ljava/util/Enumeration;");
    return call_replaced_method(thread, args);
}

/* Takes the place of BuiltinClassLoader.findClassOnClassPathOrNull, since libraries often try for classes
 * that are optional. */
static Value find_class(Thread *thread, Slot *args)
{
    AUTO_FREE char *name = args[1] ? string_to_internal_name(arg_object(args, 1)) : NULL;
    AUTO_FREE char *file = name ? checked_format("%s.class", name) : NULL;
    bool missing = file && stand_in_is_on(thread, STAND_IN_short_cut) &&
                   class_path_lacks(thread, loader_of(arg_object(args, 0)), file);
    return missing ? VOID_VALUE : call_replaced_method(thread, args);
}

/* A ClassFinder, whose context is the arguments of findClass. */
static Class *find_class_in_java(Thread *thread, void *context)
{
    Object *mirror = call_replaced_method(thread, context).l;
    return mirror ? class_of_mirror(mirror) : NULL;
}

/* Takes the place of URLClassLoader.findClass. */
static Value find_class_by_url(Thread *thread, Slot *args)
{
    AUTO_FREE char *name = arg_text(args, 1);
    Loader *loader = loader_of(arg_object(args, 0));
    return mirror_value(name ? url_loader_find_class(thread, loader, name, find_class_in_java, args)
                             : find_class_in_java(thread, args));
}

/* A JarFileOpener, whose context is the arguments of getJarFile. */
static Object *open_jar_file(Thread *thread, Object *url, void *context)
{
    Slot *args = context;
    args[1] = ref_encode(url);
    return call_replaced_method(thread, args).l;
}

/* Takes the place of URLClassPath.JarLoader.getJarFile(URL). */
static Value get_jar_file(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(class_path_open_jar(thread, arg_object(args, 1), open_jar_file, args));
}

/* ---- BootLoader ---- */

static Value get_system_package_names(Thread *thread, Slot *args)
{
    AUTO_BUFFER names = {0};
    const Package *package;
    for (uint32_t cursor = 0; (package = table_next(&vm->boot_loader->packages, &cursor));)
        if (package->boot_location && package->name->length)
            buffer_append(&names, &(const char *){package->name->text}, sizeof(const char *));
    return OBJECT_VALUE(string_array_new(thread, ITEMS(const char *, names), ITEM_COUNT(const char *, names),
                                         string_from_utf8));
}

static Value get_system_package_location(Thread *thread, Slot *args)
{
    AUTO_FREE char *name = arg_text(args, 0);
    const Package *package = *name ? package_find(vm->boot_loader, name, strlen(name)) : NULL;
    const Symbol *location = package ? package->boot_location : NULL;
    return OBJECT_VALUE(location ? string_from_utf8(thread, location->text) : NULL);
}

static Value set_boot_loader_unnamed_module(Thread *thread, Slot *args)
{
    module_define_boot_unnamed(arg_object(args, 0));
    return VOID_VALUE;
}

/* ---- NativeImageBuffer ---- */

/* Lends the class library the VM's mapping of lib/modules, which saves it a FileChannel. */
static Value get_native_map(Thread *thread, Slot *args)
{
    const char *image_path;
    const Jimage *image = boot_image(&image_path);
    AUTO_FREE char *path = arg_text(args, 0);
    if (image->size > INT32_MAX || strcmp(path, image_path) != 0)
        return VOID_VALUE;
    return OBJECT_VALUE(jdk_new_direct_buffer(thread, (void *)image->bytes, (int32_t)image->size));
}

const BuiltinClass class_loader_builtins[] = {
    {"jdk/internal/misc/Unsafe", METHODS({"defineClass0", NULL, define_class_unsafely})},
    {"java/lang/ClassLoader",
     METHODS({"defineClass0", NULL, define_class0}, {"defineClass1", NULL, define_class1},
             {"defineClass2", NULL, define_class2}, {"findBootstrapClass", NULL, find_bootstrap_class},
             {"findLoadedClass0", NULL, find_loaded_class})},
    {"jdk/internal/loader/BootLoader",
     METHODS({"getSystemPackageNames", NULL, get_system_package_names},
             {"getSystemPackageLocation", NULL, get_system_package_location},
             {"setBootLoaderUnnamedModule0", NULL, set_boot_loader_unnamed_module})},
    {"jdk/internal/loader/BuiltinClassLoader", METHODS({"findClassOnClassPathOrNull", NULL, find_class},
                                                       {"findResourceOnClassPath", NULL, find_resource},
                                                       {"findResourcesOnClassPath", NULL, find_resources})},
    {"java/net/URLClassLoader", METHODS({"findClass", NULL, find_class_by_url})},
    {"jdk/internal/loader/URLClassPath$JarLoader", METHODS({"getJarFile", NULL, get_jar_file})},
    {"jdk/internal/jimage/NativeImageBuffer", METHODS({"getNativeMap", NULL, get_native_map})},
    {0},
};
