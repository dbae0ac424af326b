/* thread.h: a thread's own data areas: PC register, frame stack and native stack (JVMS 2.5). */
#ifndef CJVM_RUNTIME_THREAD_H
#define CJVM_RUNTIME_THREAD_H

#include "cjvm/runtime/code.h"

/* The control record of a method's activation (JVMS 2.6). Its slots start at `locals`: first
 * max_locals local variables, then the operand stack. A native method has a frame too.
 *
 * Where C calls Java there is an entry frame, which has no code and no slots. */
typedef struct Frame {
    Instruction *return_pc; /* The PC of the frame below, at the instruction that made this one. */
    Slot *locals;           /* Within the caller's operand stack: arguments are not copied. */
    Code *code;
} Frame;

typedef enum LockKind {
    LOCK_FIRST,    /* The thread's oldest entry of this monitor: leaving it unlocks the object. */
    LOCK_NESTED,   /* A later entry. */
    LOCK_RELEASED, /* Unlocked already, but monitor_exit has yet to wake a blocked thread. */
} LockKind;

/* One monitor entry. `depth` is that of the frame that made it: see frame_depth. */
typedef struct LockRecord {
    Ref object;
    uint32_t kind : 2, depth : 30;
} LockRecord;

/* One block of -Xss bytes. Slots grow up and frames down; where they meet the stack overflows.
 *
 *     slots                                     top               bottom
 *     | main: locals, operands | f: ... |  free  | f | main | entry |
 */
typedef struct FrameStack {
    Frame *top; /* == bottom while the thread runs no Java. */
    Frame *bottom;
    Slot *slots;
    LockRecord *locks; /* Oldest first. */
    uint32_t lock_count, lock_capacity;
    uint32_t thin_limit; /* thin_lock_enter works below this count: lock_capacity, or under a seed 0. */
} FrameStack;

static inline uint32_t frame_depth(const FrameStack *stack, const Frame *frame)
{
    return (uint32_t)((const char *)stack->bottom - (const char *)frame);
}

/* A C variable that the collector updates. */
typedef struct Root {
    Object **variable;
    struct Root *outer;
    Thread *thread;
} Root;

/* A class whose version must stay as it is, because C code holds an index into its pool. */
typedef struct Pin {
    const Class *version;
    struct Pin *outer;
    Thread *thread;
} Pin;

/* The pthread's own stack, and the references that C code on it holds. */
typedef struct NativeStack {
    const char *limit; /* Below it the VM throws StackOverflowError and does not recurse. */
    Root *roots;
    Pin *pins;
    struct LocalFrames *locals; /* natives/: JNI's local references. */
} NativeStack;

/* The thread's share of Eden: zeroed memory that it allocates from without a lock. */
typedef struct AllocationBuffer {
    char *top, *end;
    uint32_t size; /* heap/: of the piece that it took last. */
} AllocationBuffer;

enum { HEAT_COUNTERS = 1024 };

struct Thread {
    const void *jni_functions; /* First, so that a Thread * is its own JNIEnv *. */

    /* The PC register: the top frame's current instruction. The interpreter keeps this and
     * frames.top in machine registers, and stores them before it calls anything that takes a Thread. */
    Instruction *pc;
    FrameStack frames;
    NativeStack native_stack;

    /* A branch tests the first of these, and a call tests both at once. */
    union {
        struct {
            _Atomic uint32_t poll;    /* Not 0: call safepoint_poll soon. */
            uint32_t calls_literally; /* Not 0: each method that it calls is to run as literal code. */
        };
        uint64_t call_needs_care;
    };
    uint32_t reports;      /* interpreter/: the Reports that a debugger wants of it. */
    _Atomic uint32_t mode; /* thread/: whether it may touch the heap now. */
    AllocationBuffer buffer;
    Object *exception; /* Pending, or NULL. */
    Object *object;    /* Its java.lang.Thread. */
    Object *current;   /* Thread.currentThread(): `object`, or the virtual thread mounted on it. */
    Object *scoped_value_cache;
    uint64_t allocated_bytes;     /* heap/: see heap_allocated_bytes. */
    struct ThreadLife *life;      /* thread/: the pthread, parking, waiting. */
    Thread *next;                 /* In the list of all threads. */
    struct Exit *forced_exit;     /* interpreter/: how a debugger wants its top frame to end, or NULL. */
    struct Observer *observer;    /* observe/: NULL until it has something to keep. */
    uint32_t quiet_steps;         /* observe/: so many more bytecodes may run without their event. */
    uint16_t heat[HEAT_COUNTERS]; /* interpreter/: calls and back edges, by a hash of the site. */
};

static inline Root root_enter(Thread *thread, Root *root, Object **variable)
{
    Root entered = {variable, thread->native_stack.roots, thread};
    thread->native_stack.roots = root;
    return entered;
}

static inline void root_leave(Root *root)
{
    root->thread->native_stack.roots = root->outer;
}

/* Makes an `Object *` variable a root until its block ends. */
#define ROOT(thread, var) ROOT_AT(thread, var##_root, &(var))
/* The same for an `Object *` at any address outside the heap. `name` is for the Root itself. */
#define ROOT_AT(thread, name, address) \
    __attribute__((cleanup(root_leave))) Root name = root_enter(thread, &(name), address)

static inline Pin pin_enter(Thread *thread, Pin *pin, const Class *version)
{
    Pin entered = {version, thread->native_stack.pins, thread};
    thread->native_stack.pins = pin;
    return entered;
}

static inline void pin_leave(Pin *pin)
{
    pin->thread->native_stack.pins = pin->outer;
}

/* Keeps a class from being redefined until the block ends. A redefinition can happen wherever a collection
 * can, so a function needs this if it reads a class's pool or attributes both before and after such a
 * place. */
#define PIN_VERSION(thread, cls) __attribute__((cleanup(pin_leave))) Pin pin = pin_enter(thread, &pin, cls)

/* Thread.mode. Only a thread in the VM touches objects and frames, and so only such a thread holds up a
 * safepoint. A critical one is in native code that uses an array in place, and holds up only collections. */
enum { MODE_BLOCKED, MODE_IN_VM, MODE_NATIVE, MODE_CRITICAL };

#define ASSERT_IN_VM(thread) assert((thread)->mode == MODE_IN_VM)

/* What a collection does with each root. Both passes of a full collection visit every root, each
 * exactly once, and `reference` is done with the cell when it returns. */
typedef struct RootVisitor {
    void (*reference)(struct RootVisitor *self, Ref *cell); /* The cell may hold null. */
    /* A loader that is in use. NULL in a pass that does not care. */
    void (*loader)(struct RootVisitor *self, Loader *loader);
} RootVisitor;

static inline void visit_pointer(RootVisitor *visitor, Object **pointer)
{
    Ref ref = ref_encode(*pointer);
    visitor->reference(visitor, &ref);
    __atomic_store_n(pointer, ref_decode(ref), __ATOMIC_RELAXED); /* JNI's ExceptionCheck may be reading. */
}

#endif
