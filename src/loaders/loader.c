/* loader.c: the life of a Loader: how it is made, what it keeps alive, and how it is unloaded (JLS 12.7). */
#include "loaders.h"

#include "cjvm/metaspace/versions.h"
#include "cjvm/runtime/events.h"
#include "cjvm/runtime/options.h"

enum { FIRST_HANDLES = 4, MOST_HANDLES = 512 };

static pthread_mutex_t loaders_lock = PTHREAD_MUTEX_INITIALIZER; /* The list, and all dependencies. */
static pthread_mutex_t handles_lock = PTHREAD_MUTEX_INITIALIZER;

/* A Loader and its handles lie in its own arena. But every collection reads them all, so those of a snapshot
 * lie side by side, where that brings few of its pages into memory. */
static Arena *roots_arena(Arena *own)
{
    return options.makes_snapshot ? &vm->image_roots : own;
}

Handle loader_new_handle(Loader *loader, Object *object)
{
    pthread_mutex_lock(&handles_lock);
    HandleBlock *block = loader->handles;
    if (!block || block->count == block->capacity) {
        uint32_t capacity = block ? MIN(2 * block->capacity, MOST_HANDLES) : FIRST_HANDLES;
        block = arena_alloc(roots_arena(&loader->arena), sizeof *block + capacity * sizeof(Ref));
        block->next = loader->handles;
        block->capacity = capacity;
        loader->handles = block;
    }
    Handle handle = &block->cells[block->count++];
    pthread_mutex_unlock(&handles_lock);
    *handle = ref_encode(object);
    return handle;
}

static Loader *loader_new(Object *class_loader)
{
    ASSERT_LOCKED(&loaders_lock);
    Arena arena = {0};
    Loader *loader = arena_alloc(roots_arena(&arena), sizeof *loader);
    loader->arena = arena;
    loader->object = loader_new_handle(loader, class_loader);
    loader->next = vm->loaders;
    vm->loaders = loader;
    return loader;
}

void loaders_begin(void)
{
    pthread_mutex_lock(&loaders_lock);
    Loader *loader = loader_new(NULL);
    pthread_mutex_unlock(&loaders_lock);
    loader->permanent = true;
    loader->unnamed_module = module_new_unnamed(loader);
    vm->boot_loader = loader;
    modules_begin();
}

#define APPLICATION_LOADER SYMBOL("jdk/internal/loader/ClassLoaders$AppClassLoader")
#define PLATFORM_LOADER SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader")

static bool is_built_in(const Object *class_loader)
{
    const Class *cls = class_of(class_loader);
    return cls->loader == vm->boot_loader &&
           (cls->name == APPLICATION_LOADER || cls->name == PLATFORM_LOADER);
}

bool loader_is_application(const Loader *loader)
{
    return loader->permanent && loader != vm->boot_loader &&
           class_of(loader_object(loader))->name == APPLICATION_LOADER;
}

bool loader_is_platform(const Loader *loader)
{
    return loader->permanent && loader != vm->boot_loader && !loader_is_application(loader);
}

Loader *loader_of(Object *class_loader)
{
    if (!class_loader)
        return vm->boot_loader;
    _Atomic(Loader *) *field = &FIELD_AT(_Atomic(Loader *), class_loader, vm->offsets.loader_data);
    if (LIKELY(*field))
        return *field;
    pthread_mutex_lock(&loaders_lock);
    if (!*field) {
        Loader *loader = loader_new(class_loader);
        loader->permanent = is_built_in(class_loader);
        loader->unnamed_module = module_new_unnamed(loader);
        *field = loader;
    }
    pthread_mutex_unlock(&loaders_lock);
    return *field;
}

/* The keeper's handle on the ClassLoader is what keeps the real Loader alive. */
Loader *loader_new_keeper(Loader *loader)
{
    pthread_mutex_lock(&loaders_lock);
    Loader *keeper = loader_new(loader_object(loader));
    keeper->unnamed_module = loader->unnamed_module;
    pthread_mutex_unlock(&loaders_lock);
    return keeper;
}

/* One mirror keeps its whole Loader, so there is one handle for each Loader that is depended on. */
void loader_depend_on(Loader *loader, const Class *cls)
{
    Loader *needed = cls->keeper;
    if (needed == loader || needed->permanent || set_contains(&loader->dependencies, needed))
        return;
    pthread_mutex_lock(&loaders_lock);
    if (!set_contains(&loader->dependencies, needed)) {
        loader_new_handle(loader, class_mirror(cls));
        table_insert(&loader->dependencies, &loader->arena, pointer_hash(needed), needed);
    }
    pthread_mutex_unlock(&loaders_lock);
}

/* ---- Unloading ----
 *
 * A loader depends on every class in its dictionary, so no living dictionary holds a dying class. Only
 * constraints and module edges are weak. No lock is needed: none is ever held across a safepoint. */

/* Whether it only keeps a weak hidden class or a version, which no constraint or module edge can lead to. */
static bool is_keeper(const Loader *loader)
{
    return loader->unnamed_module->loader != loader;
}

static void report_unloading(const Loader *loader)
{
    for (const Class *cls = loader->classes; cls; cls = cls->next) {
        if (class_is_array(cls))
            continue;
        vm->unloaded_class_count++;
        EMIT(EVENT_CLASS_UNLOADED, .cls = cls);
    }
}

static Loader *unlink_dying_loaders(void)
{
    Loader *dying = NULL;
    for (Loader **link = &vm->loaders, *loader; (loader = *link);) {
        if (loader_is_dying(loader)) {
            *link = loader->next;
            loader->next = dying;
            dying = loader;
        } else {
            link = &loader->next;
        }
    }
    return dying;
}

void loaders_unload(void)
{
    ASSERT_AT_SAFEPOINT();
    Loader *dying = unlink_dying_loaders();
    bool only_keepers = true;
    for (Loader *loader = dying; loader; loader = loader->next) {
        report_unloading(loader);
        version_unload(loader);
        constraints_purge(loader);
        only_keepers &= is_keeper(loader);
    }
    for (Loader *loader = vm->loaders; loader && !only_keepers; loader = loader->next) {
        constraints_purge(loader);
        modules_purge(loader);
    }
    while (dying) {
        Loader *next = dying->next;
        read_ahead_pause();
        symbols_release(dying);
        read_ahead_resume();
        jdk_forget_loader(dying);
        arena_free(&dying->arena);
        dying = next;
    }
}
