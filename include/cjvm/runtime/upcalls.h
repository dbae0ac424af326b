/* upcalls.h: with jdk.h, the only way in which a room calls a later one.
 *
 * Loading a class allocates, throws and runs a class loader; collecting stops threads. Those few
 * services are declared here, under the room that provides them. A function that no earlier room calls
 * belongs in its own room's header, and news that needs no answer is an event (events.h). */
#ifndef CJVM_RUNTIME_UPCALLS_H
#define CJVM_RUNTIME_UPCALLS_H

#include "cjvm/runtime/thread.h"
#include "cjvm/runtime/vm.h"

/* ---- heap/ ---- */

/* A zeroed instance. It does not initialise the class. */
Object *object_new(Thread *thread, Class *cls);
/* A java.lang.Class of `size` bytes in all. Sets its three mirror_ fields (see KnownOffsets). */
Object *mirror_new(Thread *thread, Class *mirrored, uint32_t size, uint32_t static_references);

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

Thread *thread_current(void);                        /* NULL on a pthread that is not attached. */
int32_t object_hash(Thread *thread, Object *object); /* Does not collect. */
/* The same for an intrinsic, whose frames cannot be walked. 0 if that would be needed. */
int32_t object_try_hash(Thread *thread, Object *object);

/* pthread_cond_wait that lets collections run meanwhile. It may wake early. */
void thread_wait(Thread *thread, pthread_cond_t *condition, pthread_mutex_t *mutex);
void threads_wake(pthread_cond_t *condition); /* Wakes all that wait so. */

/* Between these two every other thread is stopped or outside the VM. While it waits its turn,
 * safepoint_begin may itself stop for another thread's collection. They nest. */
void safepoint_begin(Thread *thread);
void safepoint_end(Thread *thread);
bool safepoint_is_held(const Thread *thread); /* Also true during a handshake. */
#define ASSERT_AT_SAFEPOINT() assert(safepoint_is_held(thread_current()))
/* safepoint_begin for a collection: it also waits until native code uses no array in place. */
void safepoint_begin_moving(Thread *thread);

/* At the end of a collection. Only then do the threads that serve the collector get their pthreads, so in a
 * short program they never do. */
void threads_rouse_helpers(void);

/* At a safepoint: the list of threads, and all the roots in their stacks and structs. */
Thread *threads_first(void);
void threads_visit_roots(RootVisitor *visitor);

/* ---- interpreter/ ---- */

/* Before a class can have instances: takes back the code that rests on there being none like them. */
void code_admit_class(Thread *thread, Class *cls);
/* Under a seed, drops the code that a snapshot has for the class, if it lacks steps that the run needs. */
void class_forget_unmarked_code(Class *cls);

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

/* ---- tools/ ---- */

/* The run has lasted long enough for a tool such as jps to look for it. This is not an event, because any
 * pthread may call it, even before there is a VM. */
void services_note_lasting_run(void);

/* GetEnv for a version of JVMTI. The caller is outside the VM. Returns a JNI status. */
int jvmti_new_environment(void **env, int version);
/* The function that an agent's library has for a native method, or NULL. */
void *agents_find_native(const Method *method);
/* If an agent has put a prefix on a native method's name, the method that has the old one; else NULL. */
Method *agents_wrapper_of(const Method *native);

#endif
