/* environment.h: what the files that make up JVMTI share.
 *
 * A jvmtiEnv * is an Environment *. References, jmethodIDs and jfieldIDs are JNI's. Each file has one
 * subject, and a line in subjects.h. Its install function offers that subject's functions and capabilities.
 *
 * One binary serves every JDK, so whatever is newer than JDK 17's jvmti.h is declared here. */
#ifndef CJVM_JVMTI_ENVIRONMENT_H
#define CJVM_JVMTI_ENVIRONMENT_H

#include "cjvm/natives/jni_environment.h"
#include "object_map.h"

#include "cjvm/metaspace.h"
#include "cjvm/runtime/events.h"

#include <jvmti.h>

/* ---- Capabilities, as a bit for each member of jvmtiCapabilities ---- */

typedef uint64_t Capabilities;

static inline Capabilities capability_bits(jvmtiCapabilities members)
{
    Capabilities bits;
    memcpy(&bits, &members, sizeof bits);
    return bits;
}

/* For example CAN(tag_objects). */
#define CAN(name) capability_bits((jvmtiCapabilities){.can_##name = 1})
#define CAN_SUPPORT_VIRTUAL_THREADS (CAN(generate_sampled_object_alloc_events) << 1)

/* ---- Numbers that JDK 17 has no names for ---- */

enum { ERROR_UNSUPPORTED_OPERATION = 73 };
enum {
    SLOT_CLEAR_ALL_FRAME_POPS = 67,
    SLOT_SUSPEND_ALL_VIRTUAL_THREADS = 118,
    SLOT_RESUME_ALL_VIRTUAL_THREADS
};

/* A jvmtiEvent, or one of these. Those below JVMTI_MIN_EVENT_TYPE_VAL are extensions. */
enum {
    FIRST_NOTIFICATION = 47,
    NOTIFY_CLASS_UNLOAD = 49,
    NOTIFY_VIRTUAL_THREAD_START = 87,
    NOTIFY_VIRTUAL_THREAD_END,
    NOTIFICATION_COUNT = NOTIFY_VIRTUAL_THREAD_END + 1 - FIRST_NOTIFICATION,
};

/* ---- Environments ---- */

typedef uint64_t Notifications; /* A set of events. */

static inline Notifications notification_bit(int event)
{
    return (Notifications)1 << (event - FIRST_NOTIFICATION);
}

typedef void Callback(void);

/* It is never freed. What decides which events it gets changes only at a safepoint. */
typedef struct Environment {
    jvmtiEnv functions; /* First, so that an Environment * is its own jvmtiEnv *. */
    _Atomic(struct Environment *) next;
    _Atomic bool disposed;
    _Atomic Capabilities capabilities;
    _Atomic(const void *) local_storage;

    Callback *callbacks[NOTIFICATION_COUNT];
    Notifications enabled;       /* For all threads. */
    ObjectMap enabled_by_thread; /* Notifications, by java.lang.Thread. */
    Notifications wanted;        /* Enabled for some thread, with a callback, and due in this phase. */
    bool has_enabled_load_hook;  /* From then on it cannot become retransformation capable. */
    bool is_retransformation_capable;

    ObjectMap thread_storage; /* By java.lang.Thread. */
    ObjectMap tags;
    Buffer prefixes; /* For native methods, each with its NUL. */
} Environment;

extern INTERNAL _Atomic(Environment *) environments; /* In the order of their creation. */

#define EACH_ENVIRONMENT(each) for (Environment *each = environments; each; each = each->next)

static inline jvmtiEnv *jvmti_env(Environment *self)
{
    return &self->functions;
}

/* Whether some environment has any of these. */
bool capability_is_held(Capabilities capabilities);
/* The newest version of JVMTI that this JDK knows has the JDK's own number. */
int jvmti_major_version(void);
enum { FIRST_WITH_VIRTUAL_THREADS = 21 };

/* ---- Subjects ---- */

/* Makes the VM agree with what the environments have enabled and which capabilities they hold, for instance
 * with events_set_listening. It runs after each change of those, and of the phase, at a safepoint; or before
 * the VM has threads, with NULL. */
typedef void Adjuster(Thread *thread);

typedef struct Offer {
    union {
        struct jvmtiInterface_1_ functions; /* One that nobody fills in fails with NOT_AVAILABLE. */
        void *slots[sizeof(struct jvmtiInterface_1_) / sizeof(void *)];
    };
    Capabilities capabilities;
    Capabilities exclusive; /* Those that one environment at a time may hold. */
    Buffer adjusters;
    Buffer extensions; /* See offer_extension. */
} Offer;

extern INTERNAL Offer jvmti_offer;

/* A function by its number in the specification. */
static inline void offer_slot(Offer *offer, int number, void *function)
{
    offer->slots[number - 1] = function;
}

static inline void offer_adjuster(Offer *offer, Adjuster *adjuster)
{
    buffer_append(&offer->adjusters, &adjuster, sizeof adjuster);
}

/* A function or an event beyond the specification. */
typedef struct Extension {
    const char *id, *description;
    void *function; /* NULL for an event. */
    int event;
    jvmtiParamInfo parameters[2]; /* Those that it lacks have no name. */
} Extension;

static inline void offer_extension(Offer *offer, Extension extension)
{
    buffer_append(&offer->extensions, &extension, sizeof extension);
}

#define SUBJECT(name) void jvmti_install_##name(Offer *offer);
#include "subjects.h"
#undef SUBJECT

/* A change to what the adjusters look at goes between these two, which stop the world and then run them.
 * `thread` is NULL in the OnLoad phase. */
void settings_change_begin(Thread *thread);
void settings_change_end(Thread *thread);

/* ---- Phases ---- */

typedef enum Phases {
    IN_ONLOAD = 1 << JVMTI_PHASE_ONLOAD,
    IN_START = 1 << JVMTI_PHASE_START,
    IN_LIVE = 1 << JVMTI_PHASE_LIVE,
    IN_PRIMORDIAL = 1 << JVMTI_PHASE_PRIMORDIAL,
    IN_ONLOAD_OR_LIVE = IN_ONLOAD | IN_LIVE,
    IN_START_OR_LIVE = IN_START | IN_LIVE,
    IN_ANY_PHASE = IN_ONLOAD | IN_PRIMORDIAL | IN_START | IN_LIVE | 1 << JVMTI_PHASE_DEAD,
} Phases;

/* The start phase begins earlier for an environment that asks for that. `self` may be NULL. */
jvmtiPhase phase_of(const Environment *self);

static inline bool phase_is(const Environment *self, Phases phases)
{
    return phases & 1 << phase_of(self);
}

/* ---- The beginning of a function. Each of these macros returns an error if its check fails. ---- */

#define TRY(attempt) \
    do { \
        jvmtiError error_ = (attempt); \
        if (error_) \
            return error_; \
    } while (0)

/* For example REQUIRE(count >= 0, ILLEGAL_ARGUMENT). */
#define REQUIRE(condition, error) TRY((condition) ? JVMTI_ERROR_NONE : JVMTI_ERROR_##error)
#define REQUIRE_POINTER(pointer) REQUIRE(pointer, NULL_POINTER)
#define REQUIRE_CAPABILITY(bits) REQUIRE(self->capabilities &(bits), MUST_POSSESS_CAPABILITY)

jvmtiError environment_check(const Environment *self, Phases phases);

/* Declares `self`. It is all that a function needs if it touches no object: any pthread may call such a one,
 * and so may a callback during a collection. */
#define JVMTI_CHECK(env, phases) \
    Environment *const self = (Environment *)(env); \
    TRY(environment_check(self, phases))

typedef struct Incall {
    SetAside aside; /* Its thread is NULL on a pthread that is not attached. */
    bool entered;   /* The thread was not in the VM already. */
} Incall;

Incall incall_begin(void);
void incall_end(const Incall *call);

/* Also declares `thread`, which is in the VM until the block ends, and is NULL only in the OnLoad phase. The
 * function finds no exception pending, and whichever it leaves gives way to the one that was. */
#define JVMTI_ENTER(env, phases) \
    JVMTI_CHECK(env, phases); \
    __attribute__((cleanup(incall_end))) const Incall incall = incall_begin(); \
    Thread *const thread = incall.aside.thread; \
    REQUIRE(thread || phase_is(self, IN_ONLOAD), UNATTACHED_THREAD)

/* ---- Arguments. These functions give NULL for an invalid one. ---- */

/* The object of a reference, if it is an instance of that bootstrap class. */
Object *instance_argument(jobject reference, const Symbol *class_name);
Class *class_argument(jclass reference);
Method *method_argument(jmethodID id);
Field *field_argument(const Class *cls, jfieldID id);

/* These declare their first parameter. */
#define OBJECT_ARGUMENT(object, reference) \
    Object *object = jni_object(reference); \
    REQUIRE(object, INVALID_OBJECT)
#define CLASS_ARGUMENT(cls, reference) \
    Class *cls = class_argument(reference); \
    REQUIRE(cls, INVALID_CLASS)
#define METHOD_ARGUMENT(method, id) \
    Method *method = method_argument(id); \
    REQUIRE(method, INVALID_METHODID)
#define FIELD_ARGUMENT(field, reference, id) \
    CLASS_ARGUMENT(field##_class, reference); \
    Field *field = field_argument(field##_class, id); \
    REQUIRE(field, INVALID_FIELDID)
/* A java.lang.Thread, which need not be alive. NULL stands for the current one. */
#define THREAD_ARGUMENT(object, reference) \
    Object *object = \
        (reference) ? instance_argument(reference, SYMBOL(JAVA_LANG(Thread))) : thread->current; \
    REQUIRE(object, INVALID_THREAD)

/* Whether a java.lang.Thread, virtual or not, has started and not ended. */
bool thread_object_is_alive(Object *object);

/* ---- Results. What an agent is to Deallocate is malloc memory. ---- */

/* These copy into such memory. NULL gives NULL. */
char *give_text(const char *text);
char *give_symbol(const Symbol *symbol);

/* Hands over a buffer's memory as an array. */
#define GIVE_ARRAY(buffer, count, items) \
    (*(count) = (jint)((buffer).size / sizeof(__typeof__(**(items)))), *(items) = (void *)(buffer).data, \
     (buffer) = (Buffer){0})

/* Appends a new local reference. Does not collect. */
static inline void list_local(Thread *thread, Buffer *list, Object *object)
{
    jobject reference = local_new(thread, object);
    buffer_append(list, &reference, sizeof(jobject));
}

/* ---- Posting events:
 *
 *     if (!notification_is_wanted(JVMTI_EVENT_CLASS_LOAD))
 *         return;
 *     POSTING(thread);
 *     jclass mirror = local_new(thread, class_mirror(cls));
 *     POST(ClassLoad, posting.jni, posting.current, mirror);
 *
 * life.c posts the ThreadStart of the main thread, and the ThreadEnd of the one that ends the VM. ---- */

extern INTERNAL Notifications notifications_wanted; /* By any environment, for any thread. */

static inline bool notification_is_wanted(int event)
{
    return notifications_wanted & notification_bit(event);
}

/* For an adjuster: listens to one of the VM's events for as long as one of JVMTI's is wanted. */
static inline void listen_for(EventKind kind, Listener *listener, int notification)
{
    events_set_listening(kind, listener, notification_is_wanted(notification));
}

/* Whether an environment wants an event that concerns a java.lang.Thread, or with NULL one that concerns
 * none. */
bool environment_wants(Environment *self, int event, const Object *thread_object);
/* Drops what was enabled for one thread, which has ended. It may stop the world. */
void notifications_forget_thread(Thread *thread, Object *thread_object);

static inline Callback *callback_of(const Environment *self, int event)
{
    return self->callbacks[event - FIRST_NOTIFICATION];
}

typedef struct Posting {
    JNIEnv *jni;
    jthread current; /* Whose settings count. It starts as Thread.currentThread(), and may be changed. */
    Outcall frame;
    SetAside aside;
} Posting;

Posting posting_begin(Thread *thread);
void posting_end(Posting *posting);

/* Declares `posting`. Until the block ends the thread has a frame for local references, and its pending
 * exception is set aside. */
#define POSTING(thread) __attribute__((cleanup(posting_end))) Posting posting = posting_begin(thread)

typedef struct Delivery {
    int event;
    Environment *to; /* NULL before the first. */
    Callback *callback;
    Outcall outcall;
} Delivery;

/* Comes back into the VM after the last callback, finds the next, and if there is one leaves the VM. */
bool delivery_next(const Posting *posting, Delivery *delivery);

/* Calls each environment that wants the event. The callbacks may run Java. The arguments are those after the
 * jvmtiEnv, and are evaluated outside the VM. */
#define POST_AS(number, Type, ...) \
    for (Delivery delivery = {.event = (number)}; delivery_next(&posting, &delivery);) \
    ((Type)delivery.callback)(jvmti_env(delivery.to), ##__VA_ARGS__)

/* The same, by the event's member of jvmtiEventCallbacks. */
#define POST(name, ...) \
    POST_AS(JVMTI_MIN_EVENT_TYPE_VAL + (int)(offsetof(jvmtiEventCallbacks, name) / sizeof(Callback *)), \
            jvmtiEvent##name, ##__VA_ARGS__)

/* ---- What one subject does for another ---- */

/* events.c: recomputes what each environment wants. */
void notifications_update(void);
/* agents.c: runs each Agent_OnUnload. */
void agents_unload(Thread *thread);
/* extensions.c */
bool extension_event_exists(int event);
/* general.c: sets a system property, in the OnLoad phase. */
void property_set(const char *key, const char *value);
/* life.c: enters the OnLoad phase, or leaves it for the primordial one. */
void phase_set_onload(bool onload);
/* Has the end of the VM run agents_unload. It is a change of settings. */
void life_await_end(void);

/* postponed.c: has another thread post an ObjectFree, if it is wanted, once the collection has ended. */
void postpone_object_free(Environment *self, jlong tag);
/* Posts the events that are waiting, on this thread. */
void post_postponed(Thread *thread);

/* class_events.c: shows a definition's bytes to each environment, which may replace them. `redefined` is NULL
 * for a new class. A retransformation leaves out the environments that are not capable of it. */
void load_hook_run(Thread *thread, ClassDefinition *definition, const Class *redefined,
                   bool is_retransformation);
/* The bytes from which a retransformation starts. The first takes over the definition's; if that has none,
 * they are the class's own from now on. The second appends them. */
void initial_bytes_keep(const Class *cls, ClassDefinition *definition);
void initial_bytes_write(const Class *cls, Buffer *out);

/* class_file.c: appends the entries of a class's constant pool, or its whole class file. */
void pool_write(const ConstantPool *pool, Buffer *out);
void class_file_write(const Class *cls, Buffer *out);

/* modules.c: an agent has changed a class of this module, whose new code may call the agent. So a named
 * module comes to read the unnamed ones of the bootstrap and system class loaders. */
void module_let_read_agents(Thread *thread, const Module *module);

/* classes.c: the Signature attribute among those of a class or its member, for the agent; or NULL. */
char *give_generic_signature(const Class *cls, Bytes attributes);

#endif
