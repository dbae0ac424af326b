/* loading.c: from a name to a class (JVMS 5.3).
 *
 * If the loader's dictionary lacks the name, one thread loads the class and the others wait: here for the
 * bootstrap loader, on the loader's own monitor for an ordinary one, and within loadClass for one that is
 * parallel capable. A name may be a loose symbol, so names are compared with symbols_equal. */
#include "cjvm/metaspace/shelves.h"
#include "loaders.h"

/* ---- Loads in progress ---- */

typedef enum LoadingStage { LOADING_CLASS, LOADING_SUPERTYPES } LoadingStage;

/* What a thread is in the middle of, innermost first. These lie on its native stack. */
typedef struct Attempt {
    const Loader *loader;
    const Symbol *name;
    LoadingStage step;
    struct Attempt *outer;
} Attempt;

static _Thread_local Attempt *attempts;

/* To need what the thread is already in the middle of is a ClassCircularityError. */
static bool attempt_begin(Thread *thread, Attempt *attempt)
{
    for (const Attempt *outer = attempts; outer; outer = outer->outer)
        if (outer->loader == attempt->loader && outer->step == attempt->step &&
            symbols_equal(outer->name, attempt->name))
            return THROW(thread, ClassCircularityError, "%s", attempt->name->text);
    attempt->outer = attempts;
    attempts = attempt;
    return true;
}

static void attempt_end(const Attempt *attempt)
{
    attempts = attempt->outer;
}

/* ---- The bootstrap loader (JVMS 5.3.1) ---- */

/* A thread's wish for a bootstrap class. It is either loading that class or waiting for it. */
typedef struct Claim {
    const Symbol *name;
    const Thread *thread;
    bool waiting;
    struct Claim *next;
} Claim;

static Claim *claims;
static pthread_mutex_t claims_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t claim_released = PTHREAD_COND_INITIALIZER;

/* The thread that is loading that class, or NULL. */
static const Thread *claim_holder(const Symbol *name)
{
    for (const Claim *claim = claims; claim; claim = claim->next)
        if (symbols_equal(claim->name, name) && !claim->waiting)
            return claim->thread;
    return NULL;
}

/* The thread that this one waits for, or NULL. */
static const Thread *claim_blocker(const Thread *thread)
{
    for (const Claim *claim = claims; claim; claim = claim->next)
        if (claim->thread == thread && claim->waiting)
            return claim_holder(claim->name);
    return NULL;
}

/* A thread must not wait if the chain of waits leads back to itself. It then loads the class too, and finds
 * any circularity for itself. */
static bool must_wait(const Thread *thread)
{
    const Thread *blocker = claim_blocker(thread);
    if (!blocker)
        return false;
    for (const Claim *step = claims; step && blocker && blocker != thread; step = step->next)
        blocker = claim_blocker(blocker);
    return blocker != thread;
}

static void claim_acquire(Thread *thread, Claim *claim)
{
    pthread_mutex_lock(&claims_lock);
    claim->next = claims;
    claims = claim;
    while (must_wait(thread))
        thread_wait(thread, &claim_released, &claims_lock);
    claim->waiting = false;
    pthread_mutex_unlock(&claims_lock);
}

static void claim_release(const Claim *claim)
{
    pthread_mutex_lock(&claims_lock);
    Claim **link = &claims;
    while (*link != claim)
        link = &(*link)->next;
    *link = claim->next;
    threads_wake(&claim_released);
    pthread_mutex_unlock(&claims_lock);
}

static Class *load_by_bootstrap_loader(Thread *thread, const Symbol *name)
{
    Attempt attempt = {.loader = vm->boot_loader, .name = name, .step = LOADING_CLASS};
    if (!attempt_begin(thread, &attempt))
        return NULL;
    Claim claim = {.name = name, .thread = thread, .waiting = true};
    claim_acquire(thread, &claim);
    shelf_open_for(thread, vm->boot_loader, name);
    Class *cls = dictionary_find(vm->boot_loader, name);
    if (!cls)
        cls = boot_path_load(thread, name);
    claim_release(&claim);
    attempt_end(&attempt);
    return cls;
}

/* ---- User-defined loaders (JVMS 5.3.2) ---- */

static Class *call_load_class(Thread *thread, Loader *loader, const Symbol *name)
{
    AUTO_FREE char *dotted = binary_name_of(name);
    Object *string = string_from_utf8(thread, dotted);
    if (!string)
        return NULL;
    Object *mirror =
        CALL(thread, "java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;",
             OBJECT_VALUE(loader_object(loader)), OBJECT_VALUE(string))
            .l;
    Class *cls = mirror ? class_of_mirror(mirror) : NULL;
    if (!cls || !symbols_equal(cls->name, name) || cls->type != 'L' || cls->traits & TRAIT_HIDDEN)
        return NULL;
    return loader_record_initiation(thread, loader, cls);
}

static Class *load_holding_monitor(Thread *thread, Loader *loader, const Symbol *name)
{
    Attempt attempt = {.loader = loader, .name = name, .step = LOADING_CLASS};
    if (!attempt_begin(thread, &attempt))
        return NULL;
    monitor_enter(thread, loader_object(loader));
    Class *cls = dictionary_find(loader, name);
    if (!cls)
        cls = call_load_class(thread, loader, name);
    if (!monitor_exit(thread, loader_object(loader)))
        cls = NULL;
    attempt_end(&attempt);
    return cls;
}

/* The platform and application loaders hand any class of the bootstrap loader's modules straight to it,
 * so there is no need to run them, unless a security manager wants to be asked. */
static bool delegates_to_bootstrap_loader(const Loader *loader, const Symbol *name)
{
    return loader->permanent && boot_module_of(name)->name && !security_manager_is_set();
}

static Class *load_by_user_loader(Thread *thread, Loader *loader, const Symbol *name)
{
    if (shelves_are_being_stocked && loader->permanent && built_in_module_of(name))
        return shelf_stock(thread, built_in_module_of(name), name);
    Loader *parent = jdk_accessor_parent(loader);
    if (parent) {
        Class *cls = class_try_load(thread, parent, name);
        return cls ? loader_record_initiation(thread, loader, cls) : NULL;
    }
    if (delegates_to_bootstrap_loader(loader, name)) {
        Class *cls = class_try_load(thread, vm->boot_loader, name);
        if (cls || thread->exception)
            return cls ? loader_record_initiation(thread, loader, cls) : NULL;
    }
    Object *class_loader = loader_object(loader);
    ROOT(thread, class_loader); /* This keeps the Loader from being unloaded meanwhile. */
    return class_loader_is_parallel_capable(class_loader) ? call_load_class(thread, loader, name)
                                                          : load_holding_monitor(thread, loader, name);
}

/* ---- Array classes (JVMS 5.3.3) ---- */

/* An array's name, taken apart. If it is malformed, both `primitive` and `element` are NULL. */
typedef struct ArrayName {
    size_t dimensions;
    Class *primitive;
    const char *element;
    size_t element_length;
} ArrayName;

static ArrayName array_name_parse(const Symbol *name)
{
    ArrayName array = {.dimensions = strspn(name->text, "[")};
    const char *element = name->text + array.dimensions;
    size_t length = name->length - array.dimensions;
    if (array.dimensions > MAX_DIMENSIONS)
        return array;
    if (length == 1 && *element != 'V')
        array.primitive = class_of_primitive(*element);
    else if (length > 2 && element[0] == 'L' && element[1] != '[' && element[length - 1] == ';')
        array = (ArrayName){array.dimensions, NULL, element + 1, length - 2};
    return array;
}

static Class *load_array(Thread *thread, Loader *loader, const Symbol *name)
{
    ArrayName array = array_name_parse(name);
    Class *cls = array.primitive;
    if (array.element) {
        AUTO_FREE Symbol *element = symbol_loose(array.element, array.element_length);
        cls = class_try_load(thread, loader, element);
    }
    for (size_t i = 0; cls && i < array.dimensions; i++)
        cls = class_array_of(thread, cls);
    return cls;
}

/* ---- Loading ---- */

Class *class_find_loaded(const Loader *loader, const Symbol *name)
{
    if (name->text[0] != '[')
        return dictionary_find(loader, name);
    ArrayName array = array_name_parse(name);
    const Symbol *element = array.element ? symbol_find(array.element, array.element_length) : NULL;
    Class *cls = element ? dictionary_find(loader, element) : array.primitive;
    for (size_t i = 0; cls && i < array.dimensions; i++)
        cls = cls->array_class;
    return cls;
}

Class *class_try_load(Thread *thread, Loader *loader, const Symbol *name)
{
    if (name->text[0] == '[')
        return load_array(thread, loader, name);
    Class *cls = dictionary_find(loader, name);
    if (LIKELY(cls) || !native_stack_check(thread))
        return cls;
    return loader == vm->boot_loader ? load_by_bootstrap_loader(thread, name)
                                     : load_by_user_loader(thread, loader, name);
}

Class *class_load(Thread *thread, Loader *loader, const Symbol *name)
{
    Class *cls = class_try_load(thread, loader, name);
    if (LIKELY(cls))
        return cls;
    if (!thread->exception)
        THROW(thread, NoClassDefFoundError, "%s", name->text);
    else if (class_extends_boot_class(class_of(thread->exception), SYMBOL(JAVA_LANG(ClassNotFoundException))))
        throw_wrapped(thread, JAVA_LANG(NoClassDefFoundError), "%s", name->text);
    return NULL;
}

Class *class_load_super(Thread *thread, Loader *loader, const Symbol *class_name, const Symbol *super_name)
{
    Class *super = dictionary_find(loader, super_name);
    if (super)
        return super;
    Attempt attempt = {.loader = loader, .name = class_name, .step = LOADING_SUPERTYPES};
    if (!attempt_begin(thread, &attempt))
        return NULL;
    super = class_load(thread, loader, super_name);
    attempt_end(&attempt);
    return super;
}

bool class_name_check_length(Thread *thread, const char *text, size_t length)
{
    return length <= UINT16_MAX ||
           THROW(thread, NoClassDefFoundError, "Class name exceeds maximum length of %d: %.*s", UINT16_MAX,
                 UINT16_MAX, text);
}

const Symbol *class_name_intern(Thread *thread, Loader *loader, const char *text, size_t length)
{
    return class_name_check_length(thread, text, length) ? symbol_held_by(loader, text, length) : NULL;
}

Class *class_try_load_named(Thread *thread, Loader *loader, const char *name)
{
    AUTO_FREE Symbol *symbol = symbol_loose(name, strlen(name));
    return class_try_load(thread, loader, symbol);
}

Class *class_load_boot(Thread *thread, const char *name)
{
    return class_load(thread, vm->boot_loader, symbol_of(name));
}

Class *class_load_type(Thread *thread, Loader *loader, const char *descriptor)
{
    if (!type_is_reference(*descriptor))
        return class_of_primitive(*descriptor);
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    return class_load(thread, loader,
                      *descriptor == 'L' ? symbol_held_by(loader, descriptor + 1, length - 2)
                                         : symbol_held_by(loader, descriptor, length));
}
