/* read_ahead.c: a second processor reads, inflates and parses the classes that the class path may be asked
 * for.
 *
 * The guesses are the classes that the constant pools name. Many are never loaded, and a program cannot tell,
 * because nothing is defined here: a result is used only if the loader's own search ends at the same entry of
 * the same jar. Classes that come from the class cache bring no guesses. So little is left to do for them
 * that a second thread costs as much as it saves.
 *
 * The reader is no Java thread, and stops at no safepoint. It ends when it has been idle for a while. */
#include "loaders.h"

#include "cjvm/runtime/options.h"

#include <signal.h>
#include <time.h>

/* Of class files that wait to be taken. Each takes about twice its size in memory. */
#define MAX_WAITING (12 * MB)
/* Their names stay in metaspace, so a tight limit on that is not put at risk. */
#define LEAST_METASPACE (128 * MB)

enum {
    FIRST_CLASSES = 24, /* A program of fewer is over before a thread could help. */
    /* Waking a thread costs the waker as much as a class. So the reader first naps, and looks by itself. */
    NAP_NANOS = 100 * 1000,
    NAPS = 100,
    IDLE_SECONDS = 2,
    BUCKETS = 4096,
};

/* A name that the reader has taken up. */
typedef struct Guess {
    const Symbol *name;
    const Jar *jar; /* NULL unless `found` waits to be taken. */
    FoundClass found;
    struct Guess *next;
} Guess;

/* Guards all of the following, and is held only for moments. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_added = PTHREAD_COND_INITIALIZER;
static enum { READER_ABSENT, READER_AWAKE, READER_ASLEEP, READER_BARRED } state;
static Loader *loader;
static Buffer jars;  /* Jar pointers, in the order of the class path. */
static Buffer pools; /* The ConstantPools of classes that have been defined, and not yet looked at. */
static Guess **guesses;
static size_t waiting;

/* The reader holds this while it works on a class. */
static pthread_mutex_t working = PTHREAD_MUTEX_INITIALIZER;

void found_class_free(FoundClass *found)
{
    if (found->parsed)
        classfile_free(&found->parsed->file);
    free(found->parsed);
    resource_free(&found->resource);
    *found = (FoundClass){0};
}

static Guess **guess_link(const Symbol *name)
{
    Guess **link = &guesses[name->hash % BUCKETS];
    while (*link && !symbols_equal((*link)->name, name))
        link = &(*link)->next;
    return link;
}

/* ---- The reader ---- */

/* `names` is a stack of Symbol pointers. The pool's first name, which tends to be needed first, ends on top.
 */
static void push_names(Buffer *names, const ConstantPool *pool)
{
    for (uint32_t i = pool->count; --i;) {
        const Symbol *name = pool->tags[i] == CONSTANT_Class ? pool_symbol(pool, (int)i) : NULL;
        if (name && name->text[0] != '[' && !text_starts_with(name->text, "java/"))
            buffer_append(names, &name, sizeof(Symbol *));
    }
}

static void push_supertypes(Buffer *names, const ClassFile *file)
{
    for (size_t i = 0; i <= file->interface_count; i++) {
        int index = i < file->interface_count ? read_u2(file->interfaces + 2 * i) : file->super_class;
        const Symbol *name = index ? pool_symbol(&file->pool, index) : file->name;
        buffer_append(names, &name, sizeof(Symbol *));
    }
}

/* The first jar that may have the class, if the name is new. */
static const Jar *take_up(const Symbol *name, Guess **guess, char **file)
{
    ASSERT_LOCKED(&lock);
    Guess **link = guess_link(name);
    if (*link || dictionary_find(loader, name))
        return NULL;
    *guess = *link = checked_calloc(1, sizeof **link);
    (*guess)->name = name;
    *file = class_file_name(name->text);
    for (size_t i = 0; i < ITEM_COUNT(Jar *, jars); i++)
        if (jar_may_have(ITEMS(const Jar *, jars)[i], *file))
            return ITEMS(const Jar *, jars)[i];
    return NULL;
}

/* It is called with the lock, which it gives up meanwhile. */
static void read_one(const Symbol *name, Buffer *names)
{
    Guess *guess;
    AUTO_FREE char *file = NULL;
    const Jar *jar = take_up(name, &guess, &file);
    if (!jar)
        return;
    pthread_mutex_unlock(&lock);
    pthread_mutex_lock(&working);
    FoundClass found = {0};
    if (jar_read_packed(jar, file, &found.resource) == READ_OK && class_parse_ahead(loader, name, &found))
        push_supertypes(names, &found.parsed->file);
    if (!found.parsed || dictionary_find(loader, name))
        found_class_free(&found);
    pthread_mutex_unlock(&working);
    pthread_mutex_lock(&lock);
    guess->found = found;
    guess->jar = found.parsed ? jar : NULL;
    waiting += found.resource.size;
}

/* False if none comes. */
static bool await_work(void)
{
    for (int i = 0; i < NAPS && !pools.size; i++) {
        pthread_mutex_unlock(&lock);
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOS}, NULL);
        pthread_mutex_lock(&lock);
    }
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += IDLE_SECONDS;
    state = READER_ASLEEP;
    while (!pools.size && pthread_cond_clockwait(&work_added, &lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    state = READER_AWAKE;
    return pools.size;
}

static void forget_guesses(void)
{
    for (size_t i = 0; i < BUCKETS; i++) {
        for (Guess *guess; (guess = guesses[i]); free(guess)) {
            guesses[i] = guess->next;
            found_class_free(&guess->found);
        }
    }
    waiting = 0;
}

static void *run_reader(void *unused)
{
    AUTO_BUFFER names = {0};
    pthread_mutex_lock(&lock);
    while (waiting < MAX_WAITING && (names.size || pools.size || await_work())) {
        for (size_t i = 0; i < ITEM_COUNT(ConstantPool, pools); i++) {
            ConstantPool pool = ITEMS(ConstantPool, pools)[i];
            pthread_mutex_unlock(&lock);
            push_names(&names, &pool);
            pthread_mutex_lock(&lock);
        }
        pools.size = 0;
        if (names.size) {
            names.size -= sizeof(Symbol *);
            read_one(*(const Symbol **)(names.data + names.size), &names);
        }
    }
    forget_guesses();
    state = READER_ABSENT;
    pthread_mutex_unlock(&lock);
    return NULL;
}

/* ---- What the VM's threads call ---- */

/* -Xexplore forks the VM, which a thread would not survive. */
static bool start_reader(void)
{
    if (options.seeded || os_processor_count() < 2 || options.active_processor_count == 1 ||
        os_space_is_limited() || (options.max_metaspace_size && options.max_metaspace_size < LEAST_METASPACE))
        return false;
    if (!guesses)
        guesses = checked_calloc(BUCKETS, sizeof(Guess *));
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t reader;
    bool started = pthread_create(&reader, NULL, run_reader, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started && pthread_detach(reader) == 0;
}

void read_ahead_add_jar(const Jar *jar)
{
    pthread_mutex_lock(&lock);
    buffer_append(&jars, &jar, sizeof(Jar *));
    pthread_mutex_unlock(&lock);
}

void read_ahead_of(const Class *cls)
{
    static size_t count;
    if (cls->cache_note && cls->cache_note->cached)
        return;
    pthread_mutex_lock(&lock);
    if (!loader)
        loader = cls->loader;
    if (state != READER_BARRED && jars.size) {
        buffer_append(&pools, &cls->pool, sizeof cls->pool);
        if (state == READER_ASLEEP)
            pthread_cond_signal(&work_added);
        if (++count >= FIRST_CLASSES)
            state = state != READER_ABSENT || start_reader() ? READER_AWAKE : READER_BARRED;
    }
    pthread_mutex_unlock(&lock);
}

bool read_ahead_take(const Jar *jar, const Symbol *name, FoundClass *found)
{
    pthread_mutex_lock(&lock);
    Guess *guess = guesses ? *guess_link(name) : NULL;
    bool ready = guess && guess->jar == jar;
    if (ready) {
        *found = guess->found;
        guess->found = (FoundClass){0};
        guess->jar = NULL;
        waiting -= found->resource.size;
    }
    pthread_mutex_unlock(&lock);
    return ready;
}

void read_ahead_pause(void)
{
    pthread_mutex_lock(&working);
}

void read_ahead_resume(void)
{
    pthread_mutex_unlock(&working);
}
