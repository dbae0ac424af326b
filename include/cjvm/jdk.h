/* jdk.h: how the other rooms reach jdk/, which holds what cjvm knows of the class library's insides.
 * Any room may include it. The translator and the interpreter also use jdk/intrinsics.h. */
#ifndef CJVM_JDK_INTERFACE_H
#define CJVM_JDK_INTERFACE_H

#include "cjvm/classfile.h"

/* ---- Private members ---- */

/* The offset of a field that a loaded bootstrap class declares, looked up once. The field is in
 * jdk/members.h, in jdk/injection.c, or in the basis of the stand-in that reads it. If it is missing, the VM
 * ends. */
#define FIELD(class_name, name) \
    ({ \
        static _Atomic uint32_t offset_; \
        uint32_t found_ = offset_; \
        if (!found_) \
            offset_ = found_ = required_field_offset(class_name, name); \
        found_; \
    })
uint32_t required_field_offset(const char *class_name, const char *name);
/* The same for a field that only some JDKs have, and 0 in the others. boot_field_offset remembers nothing,
 * and also gives 0 if the class is not loaded. */
#define OPTIONAL_FIELD(class_name, name) \
    ({ \
        static _Atomic int32_t offset_ = -1; \
        if (offset_ < 0) \
            offset_ = (int32_t)boot_field_offset(class_name, name); \
        (uint32_t) offset_; \
    })
uint32_t boot_field_offset(const char *class_name, const char *name);

/* For each class that the bootstrap loader defines: adds the VM's own members to it, and ends the VM if it
 * lacks a member of jdk/members.h. */
void jdk_prepare_class(ClassFile *file);
/* Makes the same check of the classes of java.base that have not been loaded. */
void jdk_check_members(void);

/* These fill in vm->offsets: first those in java.lang.Class, and then those in the other known classes. */
void jdk_find_mirror_offsets(void);
void jdk_find_known_offsets(void);

/* ---- Throwables. These read and write fields, so no overriding method runs and nothing collects. ---- */

Object *throwable_message(const Object *throwable);
Object *throwable_cause(const Object *throwable); /* The throwable itself, until a cause has been set. */
void throwable_set_message(Object *throwable, const Object *message);
void throwable_set_cause(Object *throwable, const Object *cause);
void throwable_set_stack_trace(Object *throwable, const Object *elements);

/* ---- Instances of java.lang.ClassLoader ---- */

Object *class_loader_parent(const Object *class_loader);
Object *class_loader_unnamed_module(const Object *class_loader);
/* The String that names it in messages. NULL until its constructor has finished. */
Object *class_loader_name_and_id(const Object *class_loader);
bool class_loader_is_parallel_capable(const Object *class_loader);
/* Puts a class in its loader's own list, which keeps the mirror alive for as long as the loader. */
bool class_loader_add_class(Thread *thread, Class *cls);
/* What the platform or application loader does as it defines a class of a named module. It notes the package,
 * and finds the URL and the ProtectionDomain of the module that has the class of that name. */
bool class_loader_note_package(Thread *thread, const Loader *loader, const Symbol *package, Object *module);
Object *class_loader_module_url(Thread *thread, const Loader *loader, const Symbol *class_name);
Object *class_loader_module_domain(Thread *thread, const Loader *loader, const Symbol *class_name);
/* Asks the security manager whether code of that ProtectionDomain may name the class. */
bool class_loader_check_package_access(Thread *thread, const Loader *loader, const Class *cls,
                                       Object *domain);

/* ---- java.lang.ref ---- */

/* SoftReference.get stamps each reference with a clock, in milliseconds, that only the VM advances. The clock
 * is NULL until the class is loaded, and the pointer lasts until objects move. */
int64_t *soft_reference_clock(void);
int64_t soft_reference_timestamp(const Object *reference);
/* Arranges for finalize() to be called once the object is unreachable. */
bool jdk_register_finalizer(Thread *thread, Object *object);

/* ---- Loading and linking ---- */

/* Reflection defines each accessor class that it generates in a loader of its own, and counts on the VM to
 * find that class's names as the parent would. For such a loader this is the parent, and otherwise NULL. */
Loader *jdk_accessor_parent(const Loader *loader);

/* Has the class library link a Dynamic or InvokeDynamic entry. `specifier` holds five objects: the
 * bootstrap method, the name, the type, the static arguments and, for a call site, a box for the appendix. */
Object *jdk_run_bootstrap(Thread *thread, Class *from, int index, Object *const *specifier);

/* The MethodType with that result, and those parameters in a Class[]. */
Object *jdk_method_type(Thread *thread, Class *result, Object *parameters);
/* The MethodHandle for a constant of `from` that names a member of `owner`. `kind` is a ReferenceKind. */
Object *jdk_method_handle(Thread *thread, Class *from, int kind, Class *owner, Object *name, Object *type);
/* Has the class library link a call of a signature polymorphic method of `owner`. Returns the MemberName to
 * call, and stores any appendix in the box, which is an Object[1]. */
Object *jdk_link_method(Thread *thread, Class *from, Class *owner, Object *name, Object *type, Object *box);

/* How the JDK's own VM reports linkage errors, where its releases differ. */
typedef struct Wording {
    bool describes_missing_field;  /* With its class and type, and not by name alone. */
    bool explains_sealing;         /* Says which of the rules for a sealed type's subtypes is broken. */
    bool explains_interface_calls; /* invokeinterface says as much of default methods as invokevirtual. */
} Wording;

Wording jdk_wording(void);
/* Whether the JDK's loaders heed a jar's INDEX.LIST. */
bool jdk_reads_jar_indexes(Thread *thread);

/* ---- Threads ---- */

/* The fields of a platform thread's java.lang.Thread that later JDKs keep in another object. The
 * pointers last until the next collection. */
typedef struct ThreadFields {
    int32_t *status, *priority;
    uint8_t *daemon;
    int64_t *stack_size;
    Object *holder; /* The object that has these fields. */
} ThreadFields;

ThreadFields jdk_thread_fields(Object *object);
Object *jdk_thread_name(const Object *object); /* Of a virtual thread too. */
/* Whether it is one of the class library's threads that have nothing to do until after a collection. */
bool jdk_thread_serves_collector(const Object *object);
/* Runs the constructor of the calling thread's own java.lang.Thread. `name` may be NULL. */
bool jdk_thread_construct(Thread *thread, Object *group, Object *name, bool is_main);
/* Makes ScopedValue look for its bindings on the stack when it next needs them. Does not collect. */
void jdk_thread_forget_scoped_values(Thread *thread);

/* Whether a virtual thread may leave its carrier while it holds or wants a monitor. Only then are the
 * other four used, to tell a java.lang.VirtualThread what becomes of it. None of them collects. */
bool jdk_monitors_let_unmount(void);
void jdk_virtual_thread_block(Object *object);
void jdk_virtual_thread_wait(Object *object, int64_t timeout);
void jdk_virtual_thread_notify(Object *object);
void jdk_virtual_thread_wake(Object *object);

/* ---- Under a seed (docs/turns.md) ---- */

/* How much the scheduler and the race detector see of a class's code. */
typedef enum Exposure {
    /* They see nothing of it, nor of the library code that it calls. 0 stands for not yet known. */
    EXPOSURE_OPAQUE = 1,
    EXPOSURE_CONDUIT, /* It passes on what its caller asks for, as reflection and VarHandles do. */
    /* In the rest, an access is a step if the program has asked for it. */
    EXPOSURE_LOCK,       /* As the next, but its writes do not count as progress. */
    EXPOSURE_CONCURRENT, /* Every access synchronises, for it orders even the plain ones, with fences. */
    EXPOSURE_STEPPED,    /* Its plain accesses are not checked for races. */
    EXPOSURE_CHECKED,    /* Those are checked, since whoever shares its objects must hold a lock. */
    EXPOSURE_PROGRAM,
} Exposure;

Exposure jdk_find_exposure(const Class *cls);

static inline Exposure class_exposure(Class *cls)
{
    if (UNLIKELY(!cls->exposure))
        cls->exposure = jdk_find_exposure(cls);
    return cls->exposure;
}

/* Whether it is a field in which a checked class keeps something that it could work out again. */
bool jdk_field_races_harmlessly(const Field *field);

/* A hash of a class's name, without the parts that depend on how many classes the library has spun so far. */
uint32_t jdk_lasting_name_hash(const Symbol *name);
/* Gives a number that is the same in every run to one of the library's classes or enum constants. */
bool jdk_lasting_identity(const Object *object, uint64_t *identity);

/* What a call does, as far as the names of its class and method tell. */
typedef enum CallEffect {
    CALL_ORDINARY,
    /* Unsafe's accessors, whose first two parameters are an object and an offset. */
    CALL_READS,
    CALL_WRITES,
    CALL_ACQUIRES,
    CALL_RELEASES,
    CALL_EXCHANGES,
    CALL_COPIES, /* System.arraycopy */
    CALL_SPINS,  /* Thread.onSpinWait */
    CALL_REPORTS_UNCAUGHT,
} CallEffect;

/* The effect of calling the method at that index of the pool. */
CallEffect jdk_call_effect(const ConstantPool *pool, int index);
/* Whether a thread that has just synchronised in this method reads ahead of a check that may fail. */
bool jdk_begins_optimistic_read(const Method *method);
/* Whether the method takes a lock only to count a thread in or out, which promises a program no order. */
bool jdk_locks_to_count_threads(const Method *method);
/* Whether it is the write by which the starter of a virtual thread, or later its carrier, sets its state. */
bool jdk_is_virtual_thread_state(const Object *object, size_t offset);

/* Whether native code waits for something outside the VM. */
typedef enum NativeWait {
    WAIT_UNLIKELY,
    WAIT_POSSIBLE,
    WAIT_EXPECTED,  /* As for a socket or a child process. */
    WAIT_TO_PRINT,  /* At most for whoever reads the standard output or error. */
    WAIT_FOR_INPUT, /* Possibly, for the standard input. */
} NativeWait;

NativeWait jdk_native_wait(const Method *method, const Slot *arguments);
/* Whether it is a thread of the library that works only after collections. */
bool jdk_thread_is_helper(const Object *object);

/* ---- For booting and launching ---- */

/* Initialises what the class library takes for granted because java has always used it early. */
bool jdk_finish_boot(Thread *thread);

typedef struct MainForm {
    bool is_static, takes_arguments;
} MainForm;

/* The kind of main method that LauncherHelper.checkAndLoadMain has found. */
MainForm jdk_main_form(void);
/* The "module/class" that runs source files; NULL if this JDK has no compiler. */
const char *jdk_source_launcher(Thread *thread);

/* ---- For the natives and the tools ---- */

/* Asks the class library for a symbol, among the libraries that a method's class loader has loaded. */
void *jdk_find_native(Thread *thread, const Method *method, const char *symbol);
/* A direct ByteBuffer over memory that it does not own. */
Object *jdk_new_direct_buffer(Thread *thread, void *address, int32_t capacity);
int32_t jdk_jni_version(void);
/* If it is the launcher of source files that asks for the VM's arguments: one more, which makes it compile
 * with -g. Otherwise NULL. */
const char *jdk_argument_for_local_names(const Thread *thread);

/* Called before threads are listed or counted. Never throws. */
void jdk_start_service_threads(Thread *thread);
/* Called for each thread that has started. JDK 17's groups list their threads without asking the VM, so one
 * that starts late is taken out of its group's list. */
void jdk_unlist_service_thread(Thread *thread, Object *object);

/* ---- Stand-ins: C that does the work of the library's Java, only for speed (docs/stand-ins.md) ---- */

/* The stand-ins other than intrinsics, which are found by their methods: see jdk/intrinsics.h. */
typedef enum StandIn {
    STAND_IN_lambdas,
    STAND_IN_concatenation,
    STAND_IN_records,
    STAND_IN_switches,
    STAND_IN_method_handles,
    STAND_IN_var_handles,
    STAND_IN_accessors,
    STAND_IN_proxies,
    STAND_IN_short_cut,
    STAND_IN_url_loaders,
    STAND_IN_unsafe_accessors,
    STAND_IN_boot_layer,
    STAND_IN_security_settings,
} StandIn;

/* Frees what the stand-ins hold for a loader that is being unloaded. */
void jdk_forget_loader(const Loader *dying);

/* Whether the library code that it replaces is code that it was checked against. This may load that code, but
 * throws nothing. With a NULL thread it loads nothing and does not collect. */
bool stand_in_is_on(Thread *thread, StandIn stand_in);

/* These two are called at a safepoint, or before any stand-in is in use. They turn stand-ins off for whatever
 * is linked from then on, and say whether one was on. If so, the caller drops all translated code. */
bool jdk_classes_changed(Class *const *classes, size_t count); /* These boot classes were redefined. */
bool jdk_expect_transformers(void); /* Before an agent may first change classes as they load. */

/* False, with a malloc'd message, if -XX:DisableStandIns names what is no family. */
bool stand_ins_check_options(char **error);
/* For a snapshot: judges every stand-in, and copies out the verdicts. */
void stand_ins_judge_all(uint8_t verdicts[STAND_IN_LIMIT]);
/* Before a cold boot: says that this build has made a snapshot of the very same class library, with these
 * verdicts. Then neither the stand-ins nor the private members need to be checked again. */
void jdk_trust_library(const uint8_t verdicts[STAND_IN_LIMIT]);
/* Prints a line for each stand-in: whether it is on, its fingerprint, its family and any method. */
void stand_ins_print(void);

typedef struct PolymorphicSite {
    Method *caller;
    int bci;
    Method *declared;
    const Symbol *descriptor;
} PolymorphicSite;

/* These give the method for a site to call. NULL, with no exception, leaves the site to the class library. */
Method *jdk_link_dynamic_site(Thread *thread, Class *host, int index);
Method *jdk_link_polymorphic_site(Thread *thread, const PolymorphicSite *site, Object *handle);
/* For an invokedynamic that the library has bound to one handle for good. */
Method *jdk_link_constant_site(Thread *thread, Class *host, const Symbol *descriptor, Object *handle);

#endif
