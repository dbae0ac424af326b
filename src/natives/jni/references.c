/* references.c: JNI's local, global and weak references.
 *
 * Local references are cells on a stack of blocks that never move. Each native call, and each
 * PushLocalFrame, marks the top of that stack and later returns to the mark. */
#include "cjvm/heap.h"
#include "cjvm/natives/jni_environment.h"

static Handle local_cell(LocalFrames *locals)
{
    LocalMark *top = &locals->top;
    if (locals->spare.size > top->spare_floor) {
        Handle cell;
        locals->spare.size -= sizeof cell;
        memcpy(&cell, locals->spare.data + locals->spare.size, sizeof cell);
        return cell;
    }
    if (UNLIKELY(top->used == LOCAL_BLOCK_CELLS)) {
        if (!top->block->next)
            top->block->next = checked_calloc(1, sizeof(LocalBlock));
        top->block = top->block->next;
        top->used = 0;
    }
    return &top->block->cells[top->used++];
}

jobject local_new(Thread *thread, Object *object)
{
    if (!object)
        return NULL;
    Handle cell = local_cell(thread->native_stack.locals);
    *cell = ref_encode(object);
    return (jobject)cell;
}

/* Whether a cell is in the newest block, but not in use: its frame has been popped. */
static bool is_above_top(const LocalMark *top, const Ref *cell)
{
    const Ref *cells = top->block->cells;
    return (uintptr_t)cell >= (uintptr_t)&cells[top->used] &&
           (uintptr_t)cell < (uintptr_t)&cells[LOCAL_BLOCK_CELLS];
}

/* Libraries get away with deleting a reference twice, or just after its frame, so those are ignored. */
void local_delete(Thread *thread, jobject reference)
{
    LocalFrames *locals = thread->native_stack.locals;
    Handle cell = (Handle)reference;
    if (!cell || !*cell || is_above_top(&locals->top, cell))
        return;
    *cell = 0;
    buffer_append(&locals->spare, &cell, sizeof cell);
}

void jni_visit_local_references(Thread *thread, RootVisitor *visitor)
{
    LocalFrames *locals = thread->native_stack.locals;
    if (!locals)
        return;
    for (LocalBlock *block = &locals->first;; block = block->next) {
        bool last = block == locals->top.block;
        for (uint32_t i = 0; i < (last ? locals->top.used : LOCAL_BLOCK_CELLS); i++)
            visitor->reference(visitor, &block->cells[i]);
        if (last)
            return;
    }
}

static jint ensure_local_capacity(JNIEnv *env, jint capacity)
{
    return capacity < 0 ? JNI_ERR : JNI_OK; /* The stack grows as needed. */
}

static jint push_local_frame(JNIEnv *env, jint capacity)
{
    if (capacity < 0)
        return JNI_ERR;
    JNI_ENTER(env);
    LocalFrames *locals = thread->native_stack.locals;
    LocalMark outer = local_frame_push(locals);
    buffer_append(&locals->pushed, &outer, sizeof outer);
    return JNI_OK;
}

static jobject pop_local_frame(JNIEnv *env, jobject result)
{
    JNI_ENTER(env);
    LocalFrames *locals = thread->native_stack.locals;
    Object *object = jni_object(result);
    if (locals->pushed.size) {
        LocalMark outer;
        locals->pushed.size -= sizeof outer;
        memcpy(&outer, locals->pushed.data + locals->pushed.size, sizeof outer);
        local_frame_pop(locals, outer);
    }
    return local_new(thread, object);
}

static jobject new_local_ref(JNIEnv *env, jobject reference)
{
    JNI_ENTER(env);
    return local_new(thread, jni_object(reference));
}

static void delete_local_ref(JNIEnv *env, jobject reference)
{
    JNI_ENTER(env);
    local_delete(thread, reference);
}

static jobject new_global_ref(JNIEnv *env, jobject reference)
{
    JNI_ENTER(env);
    Object *object = jni_object(reference);
    return object ? (jobject)handle_new(object) : NULL;
}

static jweak new_weak_global_ref(JNIEnv *env, jobject reference)
{
    JNI_ENTER(env);
    Object *object = jni_object(reference);
    return object ? (jweak)handle_new_weak(object) : NULL;
}

static void delete_global_ref(JNIEnv *env, jobject reference)
{
    JNI_ENTER(env);
    if (reference)
        handle_free((Handle)reference);
}

static jboolean is_same_object(JNIEnv *env, jobject first, jobject second)
{
    JNI_ENTER(env);
    return jni_object(first) == jni_object(second);
}

static jobjectRefType get_object_ref_type(JNIEnv *env, jobject reference)
{
    JNI_ENTER(env);
    if (!reference)
        return JNIInvalidRefType;
    if (!handle_is_global((Handle)reference))
        return JNILocalRefType;
    return handle_is_weak((Handle)reference) ? JNIWeakGlobalRefType : JNIGlobalRefType;
}

void jni_install_references(JniTable *table)
{
    table->EnsureLocalCapacity = ensure_local_capacity;
    table->PushLocalFrame = push_local_frame;
    table->PopLocalFrame = pop_local_frame;
    table->NewLocalRef = new_local_ref;
    table->DeleteLocalRef = delete_local_ref;
    table->NewGlobalRef = new_global_ref;
    table->DeleteGlobalRef = delete_global_ref;
    table->NewWeakGlobalRef = new_weak_global_ref;
    table->DeleteWeakGlobalRef = delete_global_ref;
    table->IsSameObject = is_same_object;
    table->GetObjectRefType = get_object_ref_type;
}
