/* events.h: what the VM tells its listeners. Logs, traces and recordings all come from here, so no
 * other part prints anything. An event that nobody listens to costs one test of a bit. */
#ifndef CJVM_RUNTIME_EVENTS_H
#define CJVM_RUNTIME_EVENTS_H

#include "cjvm/runtime/class.h"

/* The memory areas that have a size and a limit. */
typedef enum Area { AREA_EDEN, AREA_SURVIVOR, AREA_OLD, AREA_METASPACE, AREA_COUNT } Area;

/* In bytes. For AREA_SURVIVOR they are those of the one space that is in use. */
typedef struct Usage {
    size_t used, committed;
} Usage;

typedef enum CollectionKind { COLLECTION_MINOR, COLLECTION_FULL, COLLECTION_KINDS } CollectionKind;

enum { MAX_AGE = 15 };

typedef struct Collection {
    CollectionKind kind;
    const char *cause;  /* In java's words: "Allocation Failure", "System.gc()" ... */
    uint64_t number;    /* From 0, over both kinds. */
    int64_t start, end; /* By os_nanos. */
    Usage before[AREA_COUNT], after[AREA_COUNT];

    /* Minor collections only. */
    bool promotion_failed;
    uint32_t tenuring_threshold; /* The age at which the next one will promote. */
    size_t desired_survivor_size;
    size_t bytes_of_age[MAX_AGE + 1];
} Collection;

/* What an access means in the memory model (JLS 17.4). The first two are plain, and so can race. */
typedef enum AccessKind {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_ACQUIRE,  /* As reading a volatile field, or locking, does. */
    ACCESS_RELEASE,  /* As writing one, or unlocking, does. */
    ACCESS_EXCHANGE, /* Both. */
} AccessKind;

typedef struct SharedAccess {
    AccessKind kind;
    /* For a static field, its class's mirror. To acquire NULL is to come after all that has happened. */
    const Object *object;
    size_t offset;        /* Of the field or the element. 0 stands for the object's monitor. */
    uint32_t count;       /* Of the elements from there on, or 1. */
    const Field *field;   /* NULL unless a bytecode names it. */
    const Method *method; /* That makes the access, or NULL for the VM. */
} SharedAccess;

/* One of the two accesses of a data race. */
typedef struct RaceSide {
    const char *thread_name;
    int64_t thread_id; /* As Thread.getId gives it. */
    bool writes;
    const Method *method; /* The newest on its stack that is the program's, or NULL if that is unknown. */
    int bci;
} RaceSide;

typedef struct Race {
    RaceSide earlier, later; /* The later access is about to be made. */
    const Field *field;      /* NULL for an element. */
    int32_t index;           /* Of the element. */
} Race;

/* A thread that cannot go on. Each member is a java.lang.Thread, but for the blocker. */
typedef struct StuckThread {
    const Object *waiter;
    const Object *blocker; /* The monitor or lock that it waits for, or NULL. */
    const Object *owner;   /* That holds the blocker, or whose end it waits for; or NULL. */
    bool in_cycle;
} StuckThread;

/* Each kind, with the members of Event that it sets. */
typedef enum EventKind {
    EVENT_CLASS_LOADED,     /* cls; text: where it came from, or NULL. */
    EVENT_CLASS_CHANGED,    /* cls: it has a new ClassState. */
    EVENT_ENTRY_RESOLVED,   /* cls, index: of its constant pool. */
    EVENT_CLASS_UNLOADED,   /* cls, before its memory is freed. Its mirror is gone. */
    EVENT_COLLECTION_BEGAN, /* collection, without what comes after. At a safepoint. */
    EVENT_COLLECTION_ENDED, /* collection. At a safepoint. */
    EVENT_OBJECT_ALLOCATED, /* thread, size. Threads have no allocation buffers while this is heard. */
    EVENT_OUT_OF_MEMORY,    /* thread; text: the error's message. Before it is thrown. */
    /* thread; field or method. One that is TRAIT_WATCHED is read or called, or a static final field is read
     * before its class's initialiser has set it. */
    EVENT_WATCHED_USE,
    EVENT_SAMPLE,         /* thread; nanos: processor time; text: what the VM spent it on, or NULL. */
    EVENT_STACK_OVERFLOW, /* thread. Before the error is thrown. */
    EVENT_UNWINDING,      /* thread: its top frame is about to look for a handler of thread->exception. */
    EVENT_UNCAUGHT,       /* thread, object: the exception, which has been reported. */
    EVENT_QUIT_SIGNALLED, /* thread: the one that has got a SIGQUIT. A listener may collect and block. */
    EVENT_THREAD_ENDED,   /* thread: it will run no more Java. */
    EVENT_VM_EXITING,     /* thread; index: the status, or -1 if the program has simply ended. */

    /* These are for agents. Each sets thread, and a listener may collect, block and run Java. */
    EVENT_CLASS_FILE_READ, /* definition: not of a hidden class. It is yet to be parsed, and may be changed.
                            */
    EVENT_CLASS_DEFINED,   /* cls, definition: its loader has it now. */
    EVENT_CLASS_PREPARED,  /* cls: it has been linked. */
    EVENT_NATIVE_BINDING,  /* method, function: what it is about to be bound to, which may be changed. */
    EVENT_OUT_OF_THREADS,  /* text: the error's message. Before it is thrown. */
    EVENT_DUMP_REQUESTED,  /* A SIGQUIT has printed a thread dump. */
    EVENT_VM_DYING,        /* The shutdown hooks have run, or the program halts. Other threads still run. */
    EVENT_VM_CRASHED,      /* In the signal's handler, before the report. */
    EVENT_THREAD_STARTED,  /* Thread.currentThread(), which may be virtual, is about to run its task. */
    EVENT_THREAD_ENDING,   /* It has done so, and is still alive. */
    EVENT_CURRENT_THREAD_CHANGED, /* A virtual thread is about to be mounted, or has been unmounted. */
    EVENT_MONITOR_CONTENDED,      /* object: another thread has its monitor, so this one is about to block. */
    EVENT_MONITOR_ENTERED,        /* object: after that. */
    EVENT_MONITOR_WAITING,        /* object; nanos: the timeout. Object.wait has been called. */
    EVENT_MONITOR_WAITED,         /* object; index: whether it timed out. It has the monitor again. */
    /* field; object: NULL if it is static; operands: the value to be stored, or NULL if it is to be read. */
    EVENT_JNI_FIELD_USED,

    EVENT_CLASS_REDEFINED, /* thread, cls. At the safepoint. */

    EVENT_CODE_MADE, /* code: a translation, before anything runs it. */

    /* These come only under a seed, from the thread whose turn it is. */
    /* thread: the one whose turn begins; other: the one before, or NULL if that has ended; text: what has
     * become of it, such as "is preempted"; nanos: the virtual time since the start. */
    EVENT_THREADS_SWITCHED,
    EVENT_THREAD_SPAWNED, /* thread; other: a platform thread of the program that it has just started. */
    EVENT_ACCESS,         /* thread, access: what it is about to do. Only under -Xraces. */
    EVENT_RACE,           /* thread, race; object: whose field or element it is; text: its name. */
    EVENT_DEADLOCK,       /* thread; stuck, size: the threads that wait. At a safepoint, before the exit. */

    /* These come only from literal code that reports, which is made if EVENT_BYTECODE is listened to. */
    EVENT_BYTECODE,       /* thread, method, index, operands: as for EVENT_STEP. See Thread.quiet_steps. */
    EVENT_NATIVE_ENTERED, /* thread, method: it has its frame. */
    EVENT_NATIVE_LEFT,    /* thread, method: it has not thrown, and still has its frame. */

    /* These are for debuggers, and interpreter/debugging.h says when they come. Each sets thread, method and
     * index, which is a bci. A listener may collect, block and run Java. No exception is pending. */
    EVENT_STEP,           /* operands: the slot above the operand stack. The bytecode is about to run. */
    EVENT_METHOD_ENTERED, /* It has its frame, and any monitor. */
    EVENT_METHOD_LEFT,    /* It still has both. operands: its result, or NULL if an exception ends it. */
    EVENT_THROWN,         /* object: the exception. This is the first frame with bytecode that it meets. */
    EVENT_CAUGHT,         /* object: the exception. The handler is about to run. */
} EventKind;

typedef struct Event {
    EventKind kind;
    Thread *thread, *other;
    const Class *cls;
    const Field *field;
    const Method *method;
    struct ClassDefinition *definition;
    void **function;
    Code *code;
    const Slot *operands;
    const char *text;
    const Collection *collection;
    const SharedAccess *access;
    const Race *race;
    const StuckThread *stuck;
    int64_t nanos;
    const Object *object;
    int index;
    size_t size;
} Event;

/* Runs on the thread that caused the event, perhaps on several at once. Unless the comment on its kind
 * allows more, it must not collect, and may stop the world only for OUT_OF_MEMORY, BYTECODE, UNWINDING and
 * VM_EXITING. */
typedef void Listener(const Event *event);

/* Once there is a second thread, these two may be called only at a safepoint. A listener that events_listen
 * adds stays for the rest of the process. */
void events_listen(EventKind kind, Listener *listener);
void events_set_listening(EventKind kind, Listener *listener, bool listens);

extern INTERNAL uint64_t events_with_listeners; /* A bit for each EventKind. */
void event_dispatch(const Event *event);

static inline bool event_is_wanted(EventKind kind)
{
    return UNLIKELY(events_with_listeners & (UINT64_C(1) << kind));
}

/* For example EMIT(EVENT_CLASS_LOADED, .cls = cls). The members are evaluated only for a listener. */
#define EMIT(event_kind, ...) \
    (event_is_wanted(event_kind) ? event_dispatch(&(Event){.kind = (event_kind), __VA_ARGS__}) : (void)0)

#endif
