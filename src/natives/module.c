/* module.c: the natives of java.lang.Module, by which the class library tells the VM of the module graph.
 * Module has checked its arguments, except against what the VM alone knows. */
#include "cjvm/metaspace/modules.h"
#include "cjvm/natives/builtin.h"

#define MODULE "java/lang/Module"

static Loader *loader_of_module(const Object *object)
{
    return loader_of(field_load_ref(object, FIELD(MODULE, "loader")));
}

/* NULL for null, which stands for every unnamed module. */
static Module *module_of(const Object *object)
{
    if (!object)
        return NULL;
    Module *named = FIELD_AT(Module *, object, FIELD(MODULE, "vmmodule"));
    return named ? named : loader_of_module(object)->unnamed_module;
}

/* (Module, boolean isOpen, String version, String location, Object[] packages) */
static Value define_module(Thread *thread, Slot *args)
{
    Object *object = arg_object(args, 0), *names = arg_object(args, 4);
    Loader *loader = loader_of_module(object);
    int32_t count = array_length(names);
    AUTO_FREE const Symbol **packages = checked_calloc((size_t)count, sizeof(Symbol *));
    for (int32_t i = 0; i < count; i++) {
        AUTO_FREE char *name = string_to_internal_name(array_load_ref(names, i));
        packages[i] = symbol_held_by(loader, name, strlen(name));
    }
    ModuleDefinition definition = {
        .object = object,
        .loader = loader,
        .name = symbol_of_string(loader, field_load_ref(object, FIELD(MODULE, "name"))),
        .version = symbol_of_string(loader, arg_object(args, 2)),
        .location = symbol_of_string(loader, arg_object(args, 3)),
        .packages = packages,
        .package_count = (size_t)count,
        .is_open = arg_int(args, 1)};
    Module *module = module_define(thread, &definition);
    if (module)
        FIELD_AT(Module *, arg_object(args, 0), FIELD(MODULE, "vmmodule")) = module;
    return VOID_VALUE;
}

static Value add_reads(Thread *thread, Slot *args)
{
    module_add_reads(module_of(arg_object(args, 0)), module_of(arg_object(args, 1)));
    return VOID_VALUE;
}

/* The package that (Module, String) name. NULL if it is exported anyway, or else with an exception. */
static Package *package_to_export(Thread *thread, const Slot *args)
{
    const Module *module = module_of(arg_object(args, 0));
    if (module->is_open)
        return NULL;
    AUTO_FREE char *name = string_to_internal_name(arg_object(args, 1));
    Package *package = package_find(module->loader, name, strlen(name));
    if (package && package->module == module)
        return package;
    THROW(thread, IllegalArgumentException, "Package %s not found in from_module %s", name,
          module->name->text);
    return NULL;
}

static Value add_exports(Thread *thread, Slot *args)
{
    Package *package = package_to_export(thread, args);
    if (package)
        package_add_export(package, module_of(arg_object(args, 2)));
    return VOID_VALUE;
}

static Value add_exports_to_all(Thread *thread, Slot *args)
{
    Package *package = package_to_export(thread, args);
    if (package)
        package->exported_to_all = true;
    return VOID_VALUE;
}

static Value add_exports_to_all_unnamed(Thread *thread, Slot *args)
{
    Package *package = package_to_export(thread, args);
    if (package)
        package_add_export(package, NULL);
    return VOID_VALUE;
}

static Value undefine(Thread *thread, Slot *args)
{
    module_undefine(module_of(arg_object(args, 0)));
    return VOID_VALUE;
}

const BuiltinClass module_builtins[] = {
    {MODULE, METHODS({"defineModule0", NULL, define_module}, {"addReads0", NULL, add_reads},
                     {"addExports0", NULL, add_exports}, {"addExportsToAll0", NULL, add_exports_to_all},
                     {"addExportsToAllUnnamed0", NULL, add_exports_to_all_unnamed})},
    {"jdk/internal/module/BootLayer", METHODS({"undefine", NULL, undefine})},
    {0},
};
