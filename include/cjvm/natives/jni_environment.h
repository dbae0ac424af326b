/* jni_environment.h: what the files that make up JNI share.
 *
 * A JNIEnv * is a Thread *, a jobject is a Handle, a jfieldID is a Field * and a jmethodID a Method *.
 * Native code runs outside the VM, so each JNI function enters it first and leaves it last. */
#ifndef CJVM_JNI_ENVIRONMENT_H
#define CJVM_JNI_ENVIRONMENT_H

#include "cjvm/natives.h"
#include "cjvm/thread.h"

/* The name in JNI's functions, the C type, the descriptor letter and the Java name of each primitive. */
#define JNI_PRIMITIVES(X) \
    X(Boolean, jboolean, 'Z', boolean) \
    X(Byte, jbyte, 'B', byte) \
    X(Char, jchar, 'C', char) \
    X(Short, jshort, 'S', short) \
    X(Int, jint, 'I', int) \
    X(Long, jlong, 'J', long) \
    X(Float, jfloat, 'F', float) \
    X(Double, jdouble, 'D', double)

/* ---- Local references ---- */

enum { LOCAL_BLOCK_CELLS = 126 };

typedef struct LocalBlock {
    struct LocalBlock *next; /* Kept for reuse once its frames have been popped. */
    Ref cells[LOCAL_BLOCK_CELLS];
} LocalBlock;

/* How far the stack of cells has grown. Popping a frame goes back to an earlier mark. */
typedef struct LocalMark {
    LocalBlock *block;
    uint32_t used;        /* Cells of that block. */
    uint32_t spare_floor; /* Bytes of `spare` that belong to older frames. */
} LocalMark;

typedef struct LocalFrames {
    LocalMark top;
    Buffer spare;      /* Handles that were deleted, and can be handed out again. */
    Buffer pushed;     /* A LocalMark for each PushLocalFrame. */
    uint32_t critical; /* Arrays that native code is using in place. */
    LocalBlock first;
} LocalFrames;

static inline LocalMark local_frame_push(LocalFrames *locals)
{
    LocalMark outer = locals->top;
    locals->top.spare_floor = (uint32_t)locals->spare.size;
    return outer;
}

static inline void local_frame_pop(LocalFrames *locals, LocalMark outer)
{
    locals->spare.size = locals->top.spare_floor;
    locals->top = outer;
}

/* A local reference in the thread's newest JNI frame; NULL for null. Does not collect. */
jobject local_new(Thread *thread, Object *object);
void local_delete(Thread *thread, jobject reference);

/* The object of a local, global or weak reference, which may be NULL. */
static inline Object *jni_object(jobject reference)
{
    return reference ? ref_decode(*(Handle)reference) : NULL;
}

/* ---- Crossing between native code and the VM ---- */

static inline Thread *jni_enter(JNIEnv *env)
{
    Thread *thread = (Thread *)env;
    thread_enter_vm_as(thread, thread->native_stack.locals->critical);
    return thread;
}

static inline void jni_leave(Thread *const *thread)
{
    thread_leave_vm_as(*thread, (*thread)->native_stack.locals->critical);
}

/* Declares `thread`, which is in the VM until the block ends. */
#define JNI_ENTER(env) __attribute__((cleanup(jni_leave), unused)) Thread *const thread = jni_enter(env)

typedef struct SetAside {
    Thread *thread;
    jobject exception;
} SetAside;

static inline SetAside exception_set_aside(Thread *thread)
{
    SetAside aside = {thread, thread->exception ? local_new(thread, thread->exception) : NULL};
    thread->exception = NULL;
    return aside;
}

static inline void exception_restore(const SetAside *aside)
{
    if (LIKELY(!aside->exception))
        return;
    if (!aside->thread->exception)
        aside->thread->exception = jni_object(aside->exception);
    local_delete(aside->thread, aside->exception);
}

/* The same for a function that may run Java. Real libraries call those with an exception pending,
 * though they should not; it is pending again afterwards, unless another has taken its place. */
#define JNI_ENTER_JAVA(env) \
    JNI_ENTER(env); \
    __attribute__((cleanup(exception_restore), unused)) const SetAside aside = exception_set_aside(thread)

/* The state of one call out of the VM, into a native method or a library's function. */
typedef struct Outcall {
    LocalMark outer;
    size_t pushed;
} Outcall;

static inline Outcall outcall_begin(Thread *thread)
{
    LocalFrames *locals = thread->native_stack.locals;
    return (Outcall){local_frame_push(locals), locals->pushed.size};
}

/* Comes back into the VM, and drops whatever the native code left: references, frames, and critical
 * sections. A reference that it returned can still be read, until the next local is made. */
static inline void outcall_end(Thread *thread, Outcall call)
{
    LocalFrames *locals = thread->native_stack.locals;
    locals->critical = 0;
    thread_enter_vm(thread);
    if (UNLIKELY(locals->pushed.size > call.pushed)) {
        memcpy(&locals->top, locals->pushed.data + call.pushed, sizeof locals->top);
        locals->pushed.size = call.pushed;
    }
    local_frame_pop(locals, call.outer);
}

/* ---- Values ---- */

static inline Class *jni_class(jclass reference)
{
    return class_of_mirror(jni_object(reference));
}

/* A jvalue holds exactly the type's bytes, where a Value widens. */
static inline Value value_of_jvalue(char type, jvalue value)
{
    switch (type) {
    case 'V': return VOID_VALUE;
    case 'Z': return INT_VALUE(value.z != 0);
    case 'B': return INT_VALUE(value.b);
    case 'C': return INT_VALUE(value.c);
    case 'S': return INT_VALUE(value.s);
    case 'I':
    case 'F': return INT_VALUE(value.i);
    case 'J':
    case 'D': return LONG_VALUE(value.j);
    default: return OBJECT_VALUE(jni_object(value.l));
    }
}

/* A narrow member of the result reads the low bytes of the widened value. */
static inline jvalue jvalue_of(Thread *thread, char type, Value value)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low bytes must come first");
    return type_is_reference(type) ? (jvalue){.l = local_new(thread, value.l)} : (jvalue){.j = value.j};
}

/* ---- The function table ---- */

typedef struct JNINativeInterface_ JniTable;

/* Each file fills in its own functions. */
void jni_install_references(JniTable *table);
void jni_install_classes(JniTable *table);
void jni_install_members(JniTable *table);
void jni_install_arrays(JniTable *table);
void jni_install_strings(JniTable *table);

/* GetStringUTFLengthAsLong, which lies beyond the end of JDK 17's table. */
jlong jni_string_utf_length(JNIEnv *env, jstring reference);

#endif
