/* modules.h: the VM's copy of the module graph, as the class library dictates it (JVMS 5.3.6).
 *
 * A module and its packages lie in their loader's arena. An edge keeps no module alive: it is removed
 * when its target is unloaded. */
#ifndef CJVM_METASPACE_MODULES_H
#define CJVM_METASPACE_MODULES_H

#include "cjvm/metaspace.h"

struct Module {
    Loader *loader;
    Handle object;                           /* NULL until defined, and for most unnamed modules. */
    const Symbol *name, *version, *location; /* Each may be NULL. */
    Table reads;                             /* Of Modules. */
    _Atomic bool reads_all_unnamed;
    bool is_open; /* Exports every package, as an unnamed module does. */
};

/* A run-time package. Two classes are in the same one if they have the same Package. */
struct Package {
    const Symbol *name; /* "java/lang", or "" */
    Module *module;
    Table exported_to; /* Modules. */
    _Atomic bool exported_to_all, exported_to_all_unnamed;
    /* Where the bootstrap loader first found a class of this package, or NULL. */
    _Atomic(const Symbol *) boot_location;
    _Atomic uint32_t place; /* The element of the class path that last gave it a class, or 0. */
};

typedef struct ModuleDefinition {
    Object *object; /* The java.lang.Module. */
    Loader *loader;
    const Symbol *name, *version, *location;
    const Symbol *const *packages;
    size_t package_count;
    bool is_open;
} ModuleDefinition;

/* NULL, with java's exception, if the loader has such a module or one of the packages already. */
Module *module_define(Thread *thread, const ModuleDefinition *definition);
void module_define_boot_unnamed(Object *object);
Module *module_java_base(void);

/* A NULL target stands for every unnamed module. */
void module_add_reads(Module *module, Module *target);
void package_add_export(Package *package, Module *target);

Package *package_find(const Loader *loader, const char *name, size_t length); /* Or NULL. */
Package *package_find_for_class(const Loader *loader, const Symbol *class_name);

#endif
