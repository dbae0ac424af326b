/* failures.c: a resolution that has failed once fails in the same way ever after (JVMS 5.4.3).
 *
 * The error is kept as text and made anew each time. The object itself would carry a stale stack trace,
 * and that would keep every class in it from being unloaded. */
#include "classes.h"

typedef struct SavedError {
    const Class *cls;    /* NULL if there is none. */
    const char *message; /* Or NULL. */
} SavedError;

typedef struct Failure {
    const Class *from;
    uint64_t site;
    int index;
    SavedError error, cause;
} Failure;

/* Also held to publish a success, or one thread could succeed while another records a failure. */
static pthread_mutex_t failure_lock = PTHREAD_MUTEX_INITIALIZER;

static uint32_t failure_hash(const Failure *key)
{
    uint64_t words[] = {(uintptr_t)class_current(key->from), key->site, (uint64_t)key->index};
    return hash_bytes(words, sizeof words);
}

static bool failure_matches(const void *entry, const void *key)
{
    const Failure *first = entry;
    const Failure *second = key;
    return class_current(first->from) == class_current(second->from) && first->index == second->index &&
           first->site == second->site;
}

static const Failure *failure_find(const Failure *key)
{
    if (LIKELY(!atomic_load_explicit(&key->from->version_keeper->failures.slots, memory_order_relaxed)))
        return NULL;
    return table_find(&key->from->version_keeper->failures, failure_hash(key), failure_matches, key);
}

static bool can_be_thrown_by_name(const Class *cls)
{
    return cls->loader == vm->boot_loader && !(cls->flags & ACC_ABSTRACT) &&
           class_declared_method(cls, vm->init_name, SYMBOL("(Ljava/lang/String;)V"));
}

static SavedError save(Arena *arena, const Object *throwable)
{
    SavedError saved = {class_of(throwable), NULL};
    while (!can_be_thrown_by_name(saved.cls))
        saved.cls = saved.cls->super;
    const Object *detail = throwable_message(throwable);
    if (detail) {
        AUTO_FREE char *text = string_to_utf8(detail);
        saved.message = arena_copy(arena, text, strlen(text) + 1);
    }
    return saved;
}

static void record(Failure failure, const Object *error)
{
    ASSERT_LOCKED(&failure_lock);
    Loader *keeper = failure.from->version_keeper;
    const Object *cause = throwable_cause(error);
    failure.error = save(&keeper->arena, error);
    if (cause && cause != error)
        failure.cause = save(&keeper->arena, cause);
    table_insert(&keeper->failures, &keeper->arena, failure_hash(&failure),
                 arena_copy(&keeper->arena, &failure, sizeof failure));
}

static bool throw_saved(Thread *thread, SavedError saved, bool wrap)
{
    const char *name = saved.cls->name->text;
    if (saved.message)
        return (wrap ? throw_wrapped : throw_new)(thread, name, "%s", saved.message);
    return (wrap ? throw_wrapped : throw_new)(thread, name, NULL);
}

bool resolution_check_failure(Thread *thread, Class *from, int index, uint64_t site)
{
    const Failure *failure = failure_find(&(Failure){.from = from, .site = site, .index = index});
    if (!failure)
        return true;
    if (failure->cause.cls)
        throw_saved(thread, failure->cause, false);
    return throw_saved(thread, failure->error, failure->cause.cls);
}

void *resolution_publish(Thread *thread, Class *from, int index, uint64_t site, _Atomic MetaWord *cell,
                         const void *result)
{
    Failure key = {.from = from, .site = site, .index = index};
    bool is_lasting = result || class_is_subtype(class_of(thread->exception), vm->known.linkage_error_class);
    pthread_mutex_lock(&failure_lock);
    bool failed_before = failure_find(&key);
    if (is_lasting && !failed_before && !*cell) {
        if (result)
            *cell = meta_encode(result);
        else
            record(key, thread->exception);
    }
    MetaWord winner = *cell;
    pthread_mutex_unlock(&failure_lock);

    if (winner) {
        thread->exception = NULL;
        return meta_decode(winner);
    }
    if (is_lasting && failed_before)
        resolution_check_failure(thread, from, index, site);
    return NULL;
}
