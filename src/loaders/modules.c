/* modules.c: run-time packages and modules (JVMS 5.3.6), and what they let a class use (JVMS 5.4.4).
 *
 * The class library builds the module graph, and tells the VM of each module, read and export. The
 * first classes load before that, into a java.base that has no java.lang.Module yet. */
#include "loaders.h"

typedef struct PackageName {
    const char *start;
    size_t length;
} PackageName;

/* Held to change any table of packages, modules or edges. */
static pthread_mutex_t modules_lock = PTHREAD_MUTEX_INITIALIZER;

void modules_begin(void)
{
    vm->java_base = arena_alloc(&vm->arena, sizeof *vm->java_base);
    vm->java_base->loader = vm->boot_loader;
    vm->java_base->name = symbol_of("java.base");
}

Module *module_new_unnamed(Loader *loader)
{
    Module *module = arena_alloc(&loader->arena, sizeof *module);
    module->loader = loader;
    module->is_open = true;
    return module;
}

Module *class_module(const Class *cls)
{
    return cls->package->module;
}

Object *module_object(const Module *module)
{
    if (module->object)
        return ref_decode(*module->object);
    const Object *class_loader = loader_object(module->loader);
    return class_loader ? class_loader_unnamed_module(class_loader) : NULL;
}

const Symbol *module_name(const Module *module)
{
    return module->name;
}

const Symbol *module_version(const Module *module)
{
    return module->version;
}

/* ---- Packages ---- */

static bool package_has_name(const void *package, const void *key)
{
    const Symbol *name = ((const Package *)package)->name;
    const PackageName *text = key;
    return name->length == text->length && memcmp(name->text, text->start, text->length) == 0;
}

Package *package_find(const Loader *loader, const char *name, size_t length)
{
    return table_find(&loader->packages, hash_bytes(name, length), package_has_name,
                      &(PackageName){name, length});
}

static Package *package_add(Module *module, const Symbol *name)
{
    ASSERT_LOCKED(&modules_lock);
    Loader *loader = module->loader;
    Package *package = package_find(loader, name->text, name->length);
    if (!package) {
        package = arena_alloc(&loader->arena, sizeof *package);
        package->name = name;
        package->module = module;
        table_insert(&loader->packages, &loader->arena, name->hash, package);
    }
    return package;
}

static size_t package_name_length(const Symbol *class_name)
{
    const char *slash = memrchr(class_name->text, '/', class_name->length);
    return slash ? (size_t)(slash - class_name->text) : 0;
}

Package *package_find_for_class(const Loader *loader, const Symbol *class_name)
{
    return package_find(loader, class_name->text, package_name_length(class_name));
}

/* The module of the packages that no module has declared. */
static Module *default_module(const Loader *loader)
{
    return loader == vm->boot_loader && !vm->java_base->object ? vm->java_base : loader->unnamed_module;
}

Package *package_of(Loader *loader, const Symbol *class_name)
{
    size_t length = package_name_length(class_name);
    Package *package = package_find(loader, class_name->text, length);
    if (!package) {
        pthread_mutex_lock(&modules_lock);
        package = package_add(default_module(loader), symbol_held_by(loader, class_name->text, length));
        pthread_mutex_unlock(&modules_lock);
    }
    return package;
}

Module *boot_module_of(const Symbol *class_name)
{
    const Package *package = package_find_for_class(vm->boot_loader, class_name);
    return package ? package->module : default_module(vm->boot_loader);
}

/* ---- Defining modules ---- */

static bool module_has_name(const void *module, const void *name)
{
    return ((const Module *)module)->name == name;
}

/* Why the module cannot be defined, as a malloc'd message; or NULL. */
static char *definition_conflict(const ModuleDefinition *definition)
{
    ASSERT_LOCKED(&modules_lock);
    const Symbol *name = definition->name;
    if (table_find(&definition->loader->modules, name->hash, module_has_name, name))
        return checked_format("Module %s is already defined", name->text);
    for (size_t i = 0; i < definition->package_count; i++) {
        const Symbol *wanted = definition->packages[i];
        const Package *package = package_find(definition->loader, wanted->text, wanted->length);
        if (!package || package->module->name == name)
            continue;
        if (!package->module->name)
            return checked_format(
                "Package %s for module %s is already in the unnamed module defined to the class loader",
                wanted->text, name->text);
        return checked_format(
            "Package %s for module %s is already in another module, %s, defined to the class loader",
            wanted->text, name->text, package->module->name->text);
    }
    return NULL;
}

static Module *module_add(const ModuleDefinition *definition)
{
    ASSERT_LOCKED(&modules_lock);
    Loader *loader = definition->loader;
    Module *module = vm->java_base;
    if (loader != module->loader || definition->name != module->name)
        module = arena_alloc(&loader->arena, sizeof *module);
    module->loader = loader;
    module->object = loader_new_handle(loader, definition->object);
    module->name = definition->name;
    module->version = definition->version;
    module->location = definition->location;
    module->source.name = definition->location ? definition->location->text : NULL;
    module->is_open = definition->is_open;
    table_insert(&loader->modules, &loader->arena, module->name->hash, module);
    for (size_t i = 0; i < definition->package_count; i++)
        package_add(module, definition->packages[i]);
    return module;
}

/* Every class so far is in java.base, and its mirror was made when there was no Module to name. */
static void adopt_early_classes(const Object *java_base)
{
    for (const Loader *loader = vm->loaders; loader; loader = loader->next)
        for (const Class *cls = loader->classes; cls; cls = cls->next)
            if (class_module(cls) == vm->java_base)
                field_store_ref(class_mirror(cls), vm->offsets.mirror_module, java_base);
}

/* java.base and the packages under java are kept for the JDK's own loaders. */
static bool check_reserved_names(Thread *thread, const ModuleDefinition *definition)
{
    const Loader *loader = definition->loader;
    if (loader == vm->boot_loader)
        return true;
    if (definition->name == vm->java_base->name)
        return THROW(thread, IllegalArgumentException, "Class loader must be the boot class loader");
    for (size_t i = 0; i < definition->package_count && !loader_is_platform(loader); i++) {
        const Symbol *package = definition->packages[i];
        if (package != SYMBOL("java") && !text_starts_with(package->text, "java/"))
            continue;
        MESSAGE_PARTS;
        return THROW(thread, IllegalArgumentException,
                     "Class loader (instance of): %s tried to define prohibited package name: %s",
                     PART(loader_describe(loader)), PART(binary_name_of(package)));
    }
    return true;
}

Module *module_define(Thread *thread, const ModuleDefinition *definition)
{
    if (!check_reserved_names(thread, definition))
        return NULL;
    pthread_mutex_lock(&modules_lock);
    AUTO_FREE char *conflict = definition_conflict(definition);
    Module *module = conflict ? NULL : module_add(definition);
    pthread_mutex_unlock(&modules_lock);
    if (conflict)
        THROW(thread, IllegalStateException, "%s", conflict);
    else if (module == vm->java_base)
        adopt_early_classes(definition->object);
    return module;
}

void module_undefine(Module *module)
{
    Loader *loader = module->loader;
    pthread_mutex_lock(&modules_lock);
    table_remove(&loader->modules, module->name->hash, module);
    Package *package;
    for (uint32_t cursor = 0; (package = table_next(&loader->packages, &cursor));)
        if (package->module == module)
            table_remove(&loader->packages, package->name->hash, package);
    pthread_mutex_unlock(&modules_lock);
}

void module_define_boot_unnamed(Object *object)
{
    vm->boot_loader->unnamed_module->object = loader_new_handle(vm->boot_loader, object);
}

/* ---- Edges ---- */

static void edge_add(Table *edges, const Module *source, Module *target)
{
    pthread_mutex_lock(&modules_lock);
    if (!set_contains(edges, target))
        table_insert(edges, &source->loader->arena, pointer_hash(target), target);
    pthread_mutex_unlock(&modules_lock);
}

void module_add_reads(Module *module, Module *target)
{
    if (!target)
        module->reads_all_unnamed = true;
    else if (target != vm->java_base)
        edge_add(&module->reads, module, target);
}

void package_add_export(Package *package, Module *target)
{
    if (!target)
        package->exported_to_all_unnamed = true;
    else if (!package->exported_to_all)
        edge_add(&package->exported_to, package->module, target);
}

static void edges_purge(Table *edges)
{
    const Module *target;
    for (uint32_t cursor = 0; (target = table_next(edges, &cursor));)
        if (loader_is_dying(target->loader))
            table_remove(edges, pointer_hash(target), target);
}

void modules_purge(Loader *loader)
{
    Module *module;
    for (uint32_t cursor = 0; (module = table_next(&loader->modules, &cursor));)
        edges_purge(&module->reads);
    Package *package;
    for (uint32_t cursor = 0; (package = table_next(&loader->packages, &cursor));)
        edges_purge(&package->exported_to);
}

/* ---- Access ---- */

static bool module_reads(const Module *module, const Module *target)
{
    return !module->name || target == vm->java_base || (!target->name && module->reads_all_unnamed) ||
           set_contains(&module->reads, target);
}

static bool package_is_exported(const Package *package, const Module *target)
{
    return package->exported_to_all || package->module->is_open ||
           (!target->name && package->exported_to_all_unnamed) || set_contains(&package->exported_to, target);
}

/* In malloc memory. */
static char *module_describe(const Module *module)
{
    if (module->name)
        return checked_format("module %s", module->name->text);
    Object *object = module_object(module);
    return checked_format("unnamed module @0x%x",
                          object ? (unsigned)object_hash(thread_current(), object) : 0);
}

char *module_access_refusal(const Class *from, const Class *cls)
{
    const Module *user = class_module(from), *owner = class_module(cls);
    if (user == owner)
        return NULL;
    bool readable = module_reads(user, owner);
    if (readable && package_is_exported(cls->package, user))
        return NULL;

    MESSAGE_PARTS;
    const char *user_name = PART(module_describe(user)), *owner_name = PART(module_describe(owner));
    const char *package = PART(binary_name_of(cls->package->name));
    const char *reason =
        PART(readable ? checked_format("%s does not export %s to %s", owner_name, package, user_name)
                      : checked_format("%s does not read %s", user_name, owner_name));
    return checked_format("class %s (in %s) cannot access class %s (in %s) because %s", NAME_OF(from),
                          user_name, NAME_OF(cls), owner_name, reason);
}
