/* thread.c: a Thread's memory, its place in the list of all threads, and its roots.
 *
 * Besides the pthread's own stack, a thread has one block, of which a shallow one touches two pages:
 *
 *     | stack for signal handlers | frame stack: slots ->      <- frames | Thread |
 */
#include "cjvm/runtime/events.h"
#include "scheduler.h"

#include <signal.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#define MIN_STACK_SIZE (16 * KB)
#define MAX_STACK_SIZE (GB - STACK_RESERVE) /* A LockRecord's depth has 30 bits. */
#define SIGNAL_STACK_SIZE (64 * KB)
/* Lies below native_stack.limit: for a collection, and for the buffers of the JDK's native methods. */
#define NATIVE_RESERVE (160 * KB)
#define LARGEST_SPARE_BLOCK (4 * MB)

enum { SPARE_BLOCKS = 8 };

uint32_t threads_root_visits;
static _Thread_local Thread *current;
static Thread *first, *last; /* In order of creation. Guarded by world_lock. */

/* What ended threads leave for new ones, which saves them mapping and touching fresh pages. */
static struct {
    pthread_mutex_t mutex;
    ThreadLife *lives;
    char *blocks[SPARE_BLOCKS];
    size_t block_sizes[SPARE_BLOCKS];
    int block_count;
} spare = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static size_t block_size(size_t stack_size)
{
    return SIGNAL_STACK_SIZE + stack_size + STACK_RESERVE + sizeof(Thread);
}

static char *block_of(const Thread *thread)
{
    return (char *)thread->frames.slots - SIGNAL_STACK_SIZE;
}

static char *take_block(size_t size)
{
    pthread_mutex_lock(&spare.mutex);
    bool fits = spare.block_count && spare.block_sizes[spare.block_count - 1] == size;
    char *block = fits ? spare.blocks[--spare.block_count] : NULL;
    pthread_mutex_unlock(&spare.mutex);
    return block ? block : os_reserve(NULL, size);
}

static ThreadLife *take_life(void)
{
    pthread_mutex_lock(&spare.mutex);
    ThreadLife *life = spare.lives;
    if (life)
        spare.lives = life->next_spare;
    pthread_mutex_unlock(&spare.mutex);
    return life ? life : checked_calloc(1, sizeof *life);
}

static void thread_free(Thread *thread)
{
    char *block = block_of(thread);
    size_t size = block_size(frame_stack_size(&thread->frames));
    free(thread->frames.locks);
    pthread_mutex_lock(&spare.mutex);
    thread->life->next_spare = spare.lives;
    spare.lives = thread->life;
    bool keep = spare.block_count < SPARE_BLOCKS && size <= LARGEST_SPARE_BLOCK;
    if (keep) {
        spare.blocks[spare.block_count] = block;
        spare.block_sizes[spare.block_count++] = size;
    }
    pthread_mutex_unlock(&spare.mutex);
    if (!keep)
        os_release(block, size);
}

Thread *thread_new(size_t stack_size)
{
    stack_size = align_up(MIN(MAX(stack_size, MIN_STACK_SIZE), MAX_STACK_SIZE), 64);
    char *block = take_block(block_size(stack_size));
    if (!block)
        return NULL;
    if (!vm->threads)
        vm->threads = arena_alloc(&vm->arena, sizeof *vm->threads);
    char *slots = block + SIGNAL_STACK_SIZE;
    Frame *bottom = (Frame *)(slots + stack_size + STACK_RESERVE);
    Thread *thread = (Thread *)bottom;
    FrameStack frames = {.top = bottom, .bottom = bottom, .slots = (Slot *)slots};
    *thread = (Thread){.frames = frames, .life = take_life()};
    *thread->life =
        (ThreadLife){.thread = thread, .hash_state = identity_hash_new_stream(), .birth = os_nanos()};
    jni_thread_begin(thread);
    return thread;
}

size_t thread_native_stack_size(size_t stack_size)
{
    /* Recursion through C, as in class loading, uses more of this stack than of the frame stack. Where
     * address space is scarce, more threads are worth more than such recursion. */
    size_t ample = stack_size + MIN(3 * MIN(stack_size, GB), 256 * MB);
    return align_up((os_space_is_limited() ? MIN(stack_size, 16 * MB) : ample) + 2 * NATIVE_RESERVE, 64 * KB);
}

bool pthread_spawn(size_t native_size, void *(*function)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_t pthread;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    bool started = pthread_attr_setstacksize(&attributes, native_size) == 0 &&
                   pthread_create(&pthread, &attributes, function, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* Lets the crash report run when native code overflows its stack. A stack that the host or a sanitizer
 * has set up stays. */
static void use_signal_stack(const Thread *thread)
{
    stack_t former;
    if (sigaltstack(NULL, &former) == 0 && (former.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = block_of(thread), .ss_size = SIGNAL_STACK_SIZE}, NULL);
}

static void drop_signal_stack(const Thread *thread)
{
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_sp == block_of(thread))
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

void thread_note_system_ids(Thread *thread)
{
    clockid_t clock;
    if (pthread_getcpuclockid(pthread_self(), &clock) == 0)
        thread->life->processor_clock = clock;
    thread->life->system_id = gettid();
}

void thread_adopt_pthread(Thread *thread, size_t native_size)
{
    const char *here = __builtin_frame_address(0);
    thread->native_stack.limit = here - native_size + MIN(NATIVE_RESERVE, native_size / 2);
    thread_note_system_ids(thread);
    use_signal_stack(thread);
    current = thread;
}

/* The bytes of the calling pthread's stack that lie below this function. */
static size_t native_stack_room(void)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (gettid() == getpid()) {
        /* For the first thread pthread_getattr_np would read /proc/self/maps. The name of the
         * executable lies at the very top of its stack. */
        struct rlimit limit;
        getrlimit(RLIMIT_STACK, &limit);
        return MIN(limit.rlim_cur, GB) - (getauxval(AT_EXECFN) - here);
    }
    pthread_attr_t attributes;
    void *lowest;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        fatal("cannot find the stack of a thread");
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return here - (uintptr_t)lowest;
}

Thread *thread_attach(size_t stack_size)
{
    Thread *thread = thread_new(stack_size);
    if (!thread)
        return NULL;
    thread_adopt_pthread(thread, native_stack_room());
    threads_add(NULL, thread);
    if (options.seeded)
        turn_join(thread);
    else
        thread_unblock(thread);
    /* The pthread's earlier processor time is not the program's. */
    if (event_is_wanted(EVENT_SAMPLE))
        thread->life->sampled_nanos = thread_cpu_nanos(thread, false);
    return thread;
}

Thread *thread_current(void)
{
    return current;
}

void threads_add(Thread *thread, Thread *added)
{
    world_lock(thread);
    added->life->previous = last;
    *(last ? &last->next : &first) = added;
    last = added;
    world_unlock();
}

void threads_remove(Thread *thread, Thread *removed)
{
    world_lock(thread);
    Thread *previous = removed->life->previous;
    *(previous ? &previous->next : &first) = removed->next;
    *(removed->next ? &removed->next->life->previous : &last) = previous;
    jni_thread_end(removed);
    world_unlock();
    turn_end(removed);
    if (removed == current) {
        drop_signal_stack(removed);
        current = NULL;
    }
    thread_free(removed);
}

Thread *threads_first(void)
{
    return first;
}

static void thread_visit_roots(Thread *thread, RootVisitor *visitor)
{
    FrameStack *stack = &thread->frames;
    if (stack->top != stack->bottom)
        frames_visit_roots(stack->top, stack->bottom, thread->pc, visitor);
    for (uint32_t i = 0; i < stack->lock_count; i++)
        visitor->reference(visitor, &stack->locks[i].object);
    for (Root *root = thread->native_stack.roots; root; root = root->outer)
        visit_pointer(visitor, root->variable);
    jni_visit_local_references(thread, visitor);
    visit_pointer(visitor, &thread->exception);
    visit_pointer(visitor, &thread->object);
    visit_pointer(visitor, &thread->current);
    visit_pointer(visitor, &thread->scoped_value_cache);
    visit_pointer(visitor, &thread->life->monitor);
    visit_pointer(visitor, &thread->life->thrown_next);
    visit_pointer(visitor, &thread->life->frozen);
    memset(thread->life->outlines, 0, sizeof thread->life->outlines);
}

void threads_visit_roots(RootVisitor *visitor)
{
    ASSERT_AT_SAFEPOINT();
    threads_root_visits++;
    for (Thread *thread = first; thread; thread = thread->next)
        thread_visit_roots(thread, visitor);
    monitors_visit_roots(visitor);
}
