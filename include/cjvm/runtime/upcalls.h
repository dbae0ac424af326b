/* upcalls.h: the only way in which a part calls a later one.
 *
 * Loading a class allocates, throws and runs a class loader; collecting stops threads. Those few
 * services are declared here, under the part that provides them, and nowhere else. */
#ifndef CJVM_RUNTIME_UPCALLS_H
#define CJVM_RUNTIME_UPCALLS_H

#include "cjvm/runtime/flags.h"
#include "cjvm/runtime/thread.h"
#include "cjvm/runtime/vm.h"

#include <pthread.h>

/* ---- heap/ ---- */

/* Zeroed objects. object_new does not initialise the class. */
Object *object_new(Thread *thread, Class *cls);
Object *array_new(Thread *thread, Class *array_class, int32_t length); /* Checks the length. */
/* A java.lang.Class of `size` bytes in all. Sets its three mirror_ fields (see KnownOffsets). */
Object *mirror_new(Thread *thread, Class *mirrored, uint32_t size, uint32_t static_references);

static inline Object *byte_array_of(Thread *thread, const void *bytes, size_t size)
{
    Object *array = array_new(thread, vm->known.byte_array, (int32_t)size);
    if (array && size)
        memcpy(ELEMENTS(uint8_t, array), bytes, size);
    return array;
}

Object *string_from_utf8(Thread *thread, const char *text);     /* NULL gives NULL, and no exception. */
Object *string_of_symbol(Thread *thread, const Symbol *symbol); /* Interned. */
char *string_to_utf8(const Object *string);                     /* Modified UTF-8, in malloc memory. */

/* A full collection, so that dead loaders give their metaspace back. */
void heap_collect_for_metaspace(Thread *thread, bool clear_soft_references);
/* A memory area is full: tells the listeners, which may end the process, and throws. Returns false. */
bool heap_report_exhaustion(Thread *thread, const char *message);

/* ---- thread/ ---- */

#define JAVA_LANG(name) "java/lang/" #name

/* Makes a new instance of the named bootstrap class pending, in place of any that was. format may be
 * NULL for no message. Both return false. */
bool throw_new(Thread *thread, const char *class_name, const char *format, ...) PRINTF_LIKE(3);
/* The same, with the exception that was pending as its cause. */
bool throw_wrapped(Thread *thread, const char *class_name, const char *format, ...) PRINTF_LIKE(3);
/* These two run no Java, and work on a full heap or stack. */
bool throw_out_of_memory(Thread *thread, const char *message);
bool throw_stack_overflow(Thread *thread);

#define THROW(thread, name, ...) throw_new(thread, JAVA_LANG(name), __VA_ARGS__)

/* Guards recursion in C. False, with a StackOverflowError, if the native stack is nearly full. */
static inline bool native_stack_check(Thread *thread)
{
    return (const char *)__builtin_frame_address(0) > thread->native_stack.limit ||
           throw_stack_overflow(thread);
}

/* Locks for the top frame, as `synchronized` does. monitor_exit never collects unless it throws. */
void monitor_enter(Thread *thread, Object *object);
bool monitor_exit(Thread *thread, Object *object);
bool monitor_is_held(const Thread *thread, const Object *object); /* Does not collect. */

Thread *thread_current(void);                        /* NULL on a pthread that is not attached. */
int32_t object_hash(Thread *thread, Object *object); /* Does not collect. */

/* pthread_cond_wait that lets collections run meanwhile. It may wake early. */
void thread_wait(Thread *thread, pthread_cond_t *condition, pthread_mutex_t *mutex);

/* Between these two every other thread is stopped or outside the VM. While it waits its turn,
 * safepoint_begin may itself stop for another thread's collection. They nest. */
void safepoint_begin(Thread *thread);
void safepoint_end(Thread *thread);
bool safepoint_is_held(const Thread *thread); /* Or a handshake. */
/* safepoint_begin for a collection: it also waits until native code uses no array in place. */
void safepoint_begin_moving(Thread *thread);

/* At the end of a collection. Only then do the threads that serve the collector get their pthreads, so in a
 * short program they never do. */
void threads_rouse_helpers(void);

/* At a safepoint: the list of threads, and all the roots in their stacks and structs. */
Thread *threads_first(void);
void threads_visit_roots(RootVisitor *visitor);

/* ---- interpreter/ ---- */

/* Runs exactly this method, whose class the caller has initialised. There is one Value for each
 * parameter, after one for any receiver. No exception may be pending. */
Value call_method(Thread *thread, Method *method, const Value *arguments);

/* A method of a bootstrap class, looked up once. */
typedef struct NamedMethod {
    const char *class_name, *name, *descriptor;
    _Atomic(Method *) method;
} NamedMethod;

/* Loads and initialises the class if need be, then calls as Java would: a static method directly, an
 * instance method by its receiver, and "<init>", given no receiver, on a new object that it returns. */
Value call_named(Thread *thread, NamedMethod *named, const Value *arguments);

/* For example CALL(thread, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", INT_VALUE(1)).l
 * No argument expression may collect. */
#define CALL(thread, class_name, name, descriptor, ...) \
    ({ \
        static NamedMethod named_ = {class_name, name, descriptor, NULL}; \
        call_named(thread, &named_, (const Value[]){VOID_VALUE, __VA_ARGS__} + 1); \
    })

/* ---- natives/ ---- */

/* Runs the native method of the top frame, binding it first if need be. The arguments are that
 * frame's locals, so they stay up to date across collections. */
Value native_invoke(Thread *thread, Method *method, Slot *arguments);
void jni_visit_local_references(Thread *thread, RootVisitor *visitor);
/* Set up and free thread->jni_functions and native_stack.locals. Neither collects. */
void jni_thread_begin(Thread *thread);
void jni_thread_end(Thread *thread);

/* The fields of a platform thread's java.lang.Thread that later JDKs keep in another object. The
 * pointers last until the next collection. */
typedef struct ThreadFields {
    int32_t *status, *priority;
    uint8_t *daemon;
    int64_t *stack_size;
} ThreadFields;

ThreadFields jdk_thread_fields(Object *object);
/* Whether it is one of the class library's threads that have nothing to do until after a collection. */
bool jdk_thread_serves_collector(const Object *object);
/* Runs the constructor of the calling thread's own java.lang.Thread. `name` may be NULL. */
bool jdk_thread_construct(Thread *thread, Object *group, Object *name, bool is_main);
/* Has the class library link a Dynamic or InvokeDynamic entry. `specifier` holds five objects: the
 * bootstrap method, the name, the type, the static arguments and, for a call site, a box for the appendix. */
Object *jdk_run_bootstrap(Thread *thread, Class *from, int index, Object *const *specifier);
/* What follows its host's name in the name of a new lambda class. Malloc'd. */
char *jdk_lambda_suffix(Thread *thread);
/* Whether the bridges of a lambda class have ACC_BRIDGE. Ask after jdk_lambda_suffix. */
bool jdk_marks_lambda_bridges(void);
/* Makes ScopedValue look for its bindings on the stack when it next needs them. Does not collect. */
void jdk_thread_forget_scoped_values(Thread *thread);

/* How the JDK's own VM reports linkage errors, where its releases differ. */
typedef struct Wording {
    bool describes_missing_field;  /* With its class and type, and not by name alone. */
    bool explains_sealing;         /* Says which of the rules for a sealed type's subtypes is broken. */
    bool explains_interface_calls; /* invokeinterface says as much of default methods as invokevirtual. */
} Wording;

Wording jdk_wording(void);
/* Whether the JDK's loaders heed a jar's INDEX.LIST. */
bool jdk_reads_jar_indexes(Thread *thread);

/* Whether a virtual thread may leave its carrier while it holds or wants a monitor. Only then are the
 * other four used, to tell a java.lang.VirtualThread what becomes of it. None of them collects. */
bool jdk_monitors_let_unmount(void);
void jdk_virtual_thread_block(Object *object);
void jdk_virtual_thread_wait(Object *object, int64_t timeout);
void jdk_virtual_thread_notify(Object *object);
void jdk_virtual_thread_wake(Object *object);

/* ---- tools/ ---- */

/* Serves the tool that has sent SIGQUIT in order to attach, or else prints a thread dump. */
void services_answer_quit(Thread *thread);
/* The run is no longer so short that no tool could find it. Any pthread may say so, even before there is a
 * VM. */
void services_note_lasting_run(void);

/* ---- boot/ ---- */

/* Fills an empty buffer with a Flag for each flag, in the order of their names; or, given a name, for that
 * one if there is such. flags_free frees the buffer. */
void flags_list(Buffer *flags, const char *name);
void flags_free(Buffer *flags);
void flags_describe(Buffer *out, FlagListing listing);
/* As an option that would set it: -XX:+Name or -XX:Name=value. */
void flag_spell(Buffer *out, const Flag *flag);
/* Changes a writeable flag. A switch takes true, false, 1 or 0. Returns NULL, or a malloc'd message. */
char *flag_set(const char *name, const char *text, FlagOrigin origin);

#define AUTO_FLAGS __attribute__((cleanup(flags_free))) Buffer

/* ---- tools/ ---- */

/* GetEnv for a version of JVMTI. The caller is outside the VM. Returns a JNI status. */
int jvmti_new_environment(void **env, int version);
/* The function that an agent's library has for a native method, or NULL. */
void *agents_find_native(const Method *method);
/* If an agent has put a prefix on a native method's name, the method that has the old one; else NULL. */
Method *agents_wrapper_of(const Method *native);

/* ---- observe/ ---- */

/* Starts the listeners that `options` asks for, after heap_create and before any class is loaded.
 * False, with a malloc'd message, if an -Xlog option is wrong or its file cannot be opened. */
bool observe_start(char **error);
/* Writes the reachable objects to a new file, in the HPROF format. Returns 0, or an errno. */
int hprof_dump_heap(Thread *thread, const char *path);
/* The same, with gzip unless the level is 0. Appends a line that says how it went. */
void hprof_dump_and_report(Thread *thread, const char *path, bool overwrite, int gzip_level, Buffer *out);
/* These append the size and use of each space, and the objects and bytes of each class. */
void heap_describe_spaces(Buffer *out);
void heap_describe_classes(Thread *thread, Buffer *out);
/* Makes %p the process's id, and %t the time. In malloc memory. */
char *log_expand_path(const char *pattern);

#endif
