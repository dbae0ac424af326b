/* short_cut.c: the VM defines classes for the platform and application loaders.
 *
 * Those loaders are written in Java. To open a jar they need three native libraries, a thread and a hundred
 * classes, and each class that they load takes thousands of bytecodes. So where the VM can tell what a
 * loader would do, it does that itself: for the class path, and for the modules in lib/modules.
 *
 * The first class of each package from each source goes through the loader's own methods, which define the
 * Package, check seals and signers, and make the ProtectionDomain. The rest can only get the same answers. */
#include "short_cut.h"

#include "cjvm/heap.h"
#include "cjvm/runtime/events.h"

/* ---- Defining ---- */

static bool define_package(Thread *thread, Loader *loader, const Source *source, const Symbol *class_name)
{
    AUTO_FREE char *name = binary_name_of(class_name);
    char *dot = strrchr(name, '.');
    if (!dot || !source->manifest) /* The packages of a named module need no defining. */
        return true;
    *dot = '\0';
    Object *string = string_from_utf8(thread, name);
    if (string)
        CALL(thread, BUILT_IN_LOADER, "defineOrCheckPackage",
             "(Ljava/lang/String;Ljava/util/jar/Manifest;Ljava/net/URL;)Ljava/lang/Package;",
             OBJECT_VALUE(loader_object(loader)), OBJECT_VALUE(string),
             OBJECT_VALUE(ref_decode(*source->manifest)), OBJECT_VALUE(ref_decode(*source->url)));
    return !thread->exception;
}

static Class *define_by_loader(Thread *thread, Loader *loader, const Source *source, const Symbol *name,
                               Resource *resource)
{
    if (!resource_unpack(resource) || !define_package(thread, loader, source, name))
        return NULL;
    AUTO_FREE char *dotted = binary_name_of(name);
    Object *string = string_from_utf8(thread, dotted);
    ROOT(thread, string);
    Object *bytes = string ? byte_array_of(thread, resource->bytes, resource->size) : NULL;
    ROOT(thread, bytes);
    if (!bytes)
        return NULL;
    Object *code_source =
        CALL(thread, "java/security/CodeSource", "<init>", "(Ljava/net/URL;[Ljava/security/CodeSigner;)V",
             OBJECT_VALUE(ref_decode(*source->url)), OBJECT_VALUE(NULL))
            .l;
    if (!code_source)
        return NULL;
    Object *mirror = CALL(thread, "java/security/SecureClassLoader", "defineClass",
                          "(Ljava/lang/String;[BIILjava/security/CodeSource;)Ljava/lang/Class;",
                          OBJECT_VALUE(loader_object(loader)), OBJECT_VALUE(string), OBJECT_VALUE(bytes),
                          INT_VALUE(0), INT_VALUE(resource->size), OBJECT_VALUE(code_source))
                         .l;
    return mirror ? class_of_mirror(mirror) : NULL;
}

void remember_definition(Source *source, const Class *cls)
{
    if (!source->protection_domain)
        source->protection_domain = loader_new_handle(cls->loader, class_protection_domain(cls));
    cls->package->checked_url = source->url;
}

Class *define_like_the_last(Thread *thread, Loader *loader, const Source *source, const Symbol *name,
                            FoundClass *found)
{
    const Package *package = package_find_for_class(loader, name);
    if (!package || package->checked_url != source->url)
        return NULL;
    return class_define(thread,
                        &(ClassDefinition){.loader = loader,
                                           .name = name,
                                           .found = found,
                                           .source = source->name,
                                           .protection_domain = ref_decode(*source->protection_domain),
                                           .trusted = source_is_image(loader, source->name)});
}

static Class *define(Thread *thread, Loader *loader, Source *source, const Symbol *name, FoundClass *found)
{
    Class *cls = define_like_the_last(thread, loader, source, name, found);
    if (!cls && !thread->exception &&
        (cls = define_by_loader(thread, loader, source, name, &found->resource)))
        remember_definition(source, cls);
    return cls;
}

/* ---- The modules in lib/modules ---- */

bool source_is_image(const Loader *loader, const char *source)
{
    return loader->permanent && source && text_starts_with(source, "jrt:/");
}

/* Asks the loader for the module's URL. False if it has yet to hear of the module. */
static bool module_prepare(Thread *thread, Module *module, const Symbol *class_name)
{
    Object *url = class_loader_module_url(thread, module->loader, class_name);
    if (url)
        module->source.url = loader_new_handle(module->loader, url);
    return url;
}

static Source *module_read(Thread *thread, Module *module, const Symbol *name, Resource *resource)
{
    if (!source_is_image(module->loader, module->source.name) || module_is_patched(module) ||
        image_read_class(module, name, resource) != READ_OK)
        return NULL;
    return module->source.url || module_prepare(thread, module, name) ? &module->source : NULL;
}

/* ---- Deciding ---- */

/* The loader makes a URL of the name, in which a colon would end a scheme. */
bool is_plain_name(const char *name)
{
    size_t length = strlen(name);
    return length <= UINT16_MAX && text_is_ascii(name) && !strpbrk(name, "[:") &&
           class_name_is_valid(name, length);
}

static Module *named_module_of(const Loader *loader, const Symbol *class_name)
{
    const Package *package = package_find_for_class(loader, class_name);
    return package && package->module->name ? package->module : NULL;
}

/* Whether the application loader would leave the class to its parents. */
static bool is_delegated(Thread *thread, Loader *loader, const Symbol *name)
{
    Loader *platform = loader_of(class_loader_parent(loader_object(loader)));
    return !platform->permanent || named_module_of(platform, name) ||
           named_module_of(vm->boot_loader, name) || dictionary_find(platform, name) ||
           class_try_load(thread, vm->boot_loader, name) || thread->exception;
}

Class *load_by_short_cut(Thread *thread, Loader *loader, const char *internal_name)
{
    if (security_manager_is_set() || !is_plain_name(internal_name))
        return NULL;
    AUTO_FREE Symbol *name = symbol_loose(internal_name, strlen(internal_name));
    Module *module = named_module_of(loader, name);
    AUTO_FOUND found = {0};
    Source *source = NULL;
    if (module)
        source = module_read(thread, module, name, &found.resource);
    else if (loader_is_application(loader) && !is_delegated(thread, loader, name))
        source = class_path_read(thread, loader, name, &found);
    Class *cls = source ? define(thread, loader, source, symbol_of(internal_name), &found) : NULL;
    if (cls && !module && !cls->version && !event_is_wanted(EVENT_CLASS_FILE_READ))
        read_ahead_of(cls);
    return cls;
}
