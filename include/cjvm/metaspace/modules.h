/* modules.h: the VM's copy of the module graph, as the class library dictates it (JVMS 5.3.6).
 *
 * A module and its packages lie in their loader's arena. An edge keeps no module alive: it is removed
 * when its target is unloaded. */
#ifndef CJVM_METASPACE_MODULES_H
#define CJVM_METASPACE_MODULES_H

#include "cjvm/metaspace.h"

/* A place that classes come from, as one of the JDK's loaders knows it. Each member is NULL until needed. */
typedef struct Source {
    const char *name; /* The URL as text. */
    _Atomic(Handle) url, manifest, protection_domain;
} Source;

struct Module {
    Loader *loader;
    Handle object;                           /* NULL until defined, and for most unnamed modules. */
    const Symbol *name, *version, *location; /* Each may be NULL. */
    Table reads;                             /* Of Modules. */
    Source source;                           /* For load_by_short_cut. */
    struct Shelf *shelf;                     /* Or NULL: see shelves.h. */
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
    /* The URL of the place from which load_by_short_cut last took one of its classes, or NULL. */
    _Atomic(Handle) checked_url;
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
/* Takes out a module of a snapshot, none of whose classes has been loaded. */
void module_undefine(Module *module);
void module_define_boot_unnamed(Object *object);

/* A NULL target stands for every unnamed module. */
void module_add_reads(Module *module, Module *target);
void package_add_export(Package *package, Module *target);

Package *package_find(const Loader *loader, const char *name, size_t length); /* Or NULL. */
Package *package_find_for_class(const Loader *loader, const Symbol *class_name);

#endif
