/* shelves.c: putting a snapshot's classes away, module by module, and taking them out when they are asked
 * for. */
#include "cjvm/metaspace/shelves.h"
#include "cjvm/runtime/options.h"
#include "loaders.h"

/* All that opening needs is here, so that it reads no Class. They lie far apart. */
typedef struct ShelvedClass {
    MetaWord cls, mirror;
    uint32_t hash; /* Of its name. */
    bool is_hidden;
} ShelvedClass;

typedef struct Shelf {
    _Atomic bool is_open;
    ShelvedClass *classes; /* Without the array classes. */
    Package **packages;
    Module **needs;
    size_t class_count, package_count, need_count;
    const Symbol *sample;   /* The name of one class. */
    Class *newest, *oldest; /* The ends of its part of Loader.classes. */
} Shelf;

bool shelves_are_being_stocked;
static atomic_bool locked;

/* ---- Stocking ---- */

Module *built_in_module_of(const Symbol *class_name)
{
    static const Loader *built_in[3]; /* vm->loaders is long, since it lists the keepers of hidden classes. */
    size_t count = 0;
    for (const Loader *loader = vm->loaders; loader && !built_in[2]; loader = loader->next)
        if (loader->permanent)
            built_in[count++] = loader;
    for (size_t i = 0; i < COUNT_OF(built_in) && built_in[i]; i++) {
        const Package *package = package_find_for_class(built_in[i], class_name);
        if (package && package->module->name)
            return package->module;
    }
    return NULL;
}

Class *shelf_stock(Thread *thread, Module *module, const Symbol *name)
{
    if (module->loader == vm->boot_loader)
        return class_try_load(thread, module->loader, name);
    Class *cls = dictionary_find(module->loader, name);
    AUTO_RESOURCE resource = {0};
    if (cls || image_read_class(module, name, &resource) != READ_OK)
        return cls;
    return class_define(thread, &(ClassDefinition){.loader = module->loader,
                                                   .name = symbol_intern(name->text, name->length),
                                                   .bytes = resource.bytes,
                                                   .size = resource.size,
                                                   .source = module->source.name,
                                                   .trusted = true});
}

/* Takes the module's classes off their loader's list. */
static void unlist_classes(Module *module, Shelf *shelf)
{
    Class **end = &shelf->newest;
    for (Class **link = &module->loader->classes, *cls; (cls = *link);) {
        if (class_module(cls) == module) {
            *link = cls->next;
            *end = shelf->oldest = cls;
            end = &cls->next;
        } else {
            link = &cls->next;
        }
    }
    *end = NULL;
}

static void put_away(Module *module)
{
    Shelf shelf = {0};
    unlist_classes(module, &shelf);
    AUTO_BUFFER classes = {0};
    AUTO_BUFFER packages = {0};
    Table seen = {0};
    Arena scratch = {0};
    for (Class *cls = shelf.newest; cls; cls = cls->next) {
        if (class_is_array(cls))
            continue;
        ShelvedClass entry = {meta_encode(cls), meta_encode(cls->mirror), cls->name->hash,
                              cls->traits & TRAIT_HIDDEN};
        buffer_append(&classes, &entry, sizeof entry);
        table_remove(&module->loader->dictionary, cls->name->hash, cls);
        if (!set_contains(&seen, cls->package)) {
            table_insert(&seen, &scratch, pointer_hash(cls->package), cls->package);
            buffer_append(&packages, &cls->package, sizeof(Package *));
        }
        cls->package->boot_location = NULL;
        shelf.sample = cls->name;
    }
    arena_free(&scratch);
    if (!shelf.sample)
        return;
    AUTO_BUFFER needs = {0};
    Module *other;
    for (uint32_t cursor = 0; (other = table_next(&module->reads, &cursor));)
        if (module->loader != vm->boot_loader || other->loader == vm->boot_loader)
            buffer_append(&needs, &other, sizeof(Module *));
    shelf.classes = arena_copy(&vm->arena, classes.data, classes.size);
    shelf.class_count = ITEM_COUNT(ShelvedClass, classes);
    shelf.packages = arena_copy(&vm->arena, packages.data, packages.size);
    shelf.package_count = ITEM_COUNT(Package *, packages);
    shelf.needs = arena_copy(&vm->arena, needs.data, needs.size);
    shelf.need_count = ITEM_COUNT(Module *, needs);
    module->shelf = arena_copy(&vm->arena, &shelf, sizeof shelf);
}

/* A package of the JDK's is in just one module, so its loaders cannot disagree on a name. That is why their
 * constraints can go. */
void shelves_put_away(void)
{
    shelves_are_being_stocked = false;
    for (Loader *loader = vm->loaders; loader; loader = loader->next) {
        Module *module;
        for (uint32_t cursor = 0; loader->permanent && (module = table_next(&loader->modules, &cursor));)
            if (module != vm->java_base)
                put_away(module);
        loader->constraints = (Table){0};
        if (loader != vm->boot_loader)
            loader->dictionary = (Table){0};
    }
}

/* ---- Opening ---- */

void shelves_lock(void)
{
    pthread_mutex_lock(&dictionary_lock);
    locked = true;
    pthread_mutex_unlock(&dictionary_lock);
}

static bool matches_any(const void *entry, const void *key)
{
    return true;
}

static bool may_be_in(const Table *table, const ShelvedClass *entry)
{
    return !entry->is_hidden && table_find(table, entry->hash, matches_any, NULL);
}

/* Whether the loader has, or is bound to, another class by one of the shelf's names. */
static bool is_forestalled(const Loader *loader, const Shelf *shelf)
{
    for (const ShelvedClass *entry = shelf->classes; entry < shelf->classes + shelf->class_count; entry++) {
        const Class *cls = meta_decode(entry->cls);
        if ((may_be_in(&loader->dictionary, entry) && dictionary_find(loader, cls->name)) ||
            (may_be_in(&loader->constraints, entry) && constraint_required_class(loader, cls->name)))
            return true;
    }
    return false;
}

static void enter_classes(const Module *module, Shelf *shelf)
{
    ASSERT_LOCKED(&dictionary_lock);
    Loader *loader = module->loader;
    for (size_t i = 0; i < shelf->package_count && loader == vm->boot_loader; i++)
        shelf->packages[i]->boot_location = module->location;
    Class **end = &shelf->oldest->next;
    *end = __atomic_load_n(&loader->classes, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&loader->classes, end, shelf->newest, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    for (const ShelvedClass *entry = shelf->classes; entry < shelf->classes + shelf->class_count; entry++) {
        if (options.seeded)
            class_forget_unmarked_code(meta_decode(entry->cls));
        if (may_be_in(&loader->constraints, entry))
            constraint_bind(loader, meta_decode(entry->cls));
        if (!entry->is_hidden)
            table_insert(&loader->dictionary, &loader->arena, entry->hash, meta_decode(entry->cls));
    }
    shelf->is_open = true;
}

/* Has the class loader do what it would have done in defining the classes. Threads that do this at the same
 * time get the same answers. */
static bool introduce_to_loader(Thread *thread, const Module *module, const Shelf *shelf)
{
    for (size_t i = 0; i < shelf->package_count; i++)
        if (!class_loader_note_package(thread, module->loader, shelf->packages[i]->name,
                                       module_object(module)))
            return false;
    const Object *domain = class_loader_module_domain(thread, module->loader, shelf->sample);
    for (size_t i = 0; domain && i < shelf->class_count; i++)
        field_store_ref(ref_decode(*(Handle)meta_decode(shelf->classes[i].mirror)),
                        vm->offsets.mirror_protection_domain, domain);
    return domain;
}

/* A shelf that cannot open locks all the others, since they may be linked to its classes. */
static bool open_shelf(Thread *thread, const Module *module)
{
    Shelf *shelf = module->shelf;
    if (!shelf || shelf->is_open || locked)
        return true;
    for (size_t i = 0; i < shelf->need_count; i++)
        if (!open_shelf(thread, shelf->needs[i]))
            return false;
    bool is_possible = module->loader == vm->boot_loader || !security_manager_is_set();
    if (is_possible && module->loader != vm->boot_loader && !introduce_to_loader(thread, module, shelf))
        return false;
    pthread_mutex_lock(&dictionary_lock);
    if (!shelf->is_open && (!is_possible || is_forestalled(module->loader, shelf)))
        locked = true;
    if (!shelf->is_open && !locked)
        enter_classes(module, shelf);
    pthread_mutex_unlock(&dictionary_lock);
    return true;
}

bool shelf_open_for(Thread *thread, const Loader *loader, const Symbol *class_name)
{
    const Package *package = package_find_for_class(loader, class_name);
    return !package || open_shelf(thread, package->module);
}
