/* stack_walker.c: java.lang.StackWalker, whose private protocol differs in each JDK.
 *
 * callStackWalk fills a first batch of frames and calls back into Java, which consumes them and fetches
 * more. The frames cannot change meanwhile, so the walk lives on the C stack, and its address is the
 * "anchor" that Java passes back. */
#include "cjvm/linkage.h"
#include "cjvm/metaspace/versions.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/reflection.h"
#include "cjvm/natives/stack_trace.h"
#include "cjvm/thread/continuation.h"

#define WALKER "java/lang/StackStreamFactory$AbstractStackWalker"
#define FRAME_INFO "java/lang/StackFrameInfo"
#define CLASS_FRAME_INFO "java/lang/ClassFrameInfo"
#define LIVE_FRAME_INFO "java/lang/LiveStackFrameInfo"
#define RESOLVED_NAME "java/lang/invoke/ResolvedMethodName"
#define CONTINUATION "Ljdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;"

enum { MODE_CLASSES_ONLY = 0x2, MODE_CALLER_CLASS = 0x4, MODE_SHOW_HIDDEN = 0x20, MODE_LIVE_FRAMES = 0x100 };

typedef struct Anchor {
    StackWalk walk;
    Object *chunk; /* For continuation_walk. */
    int mode;
    /* From 25 on, frames are ClassFrameInfos, a batch's size includes its start, and Java is told how many
     * frames a batch has instead of where it ends. */
    bool modern;
} Anchor;

/* A StackFrameInfo does not keep a version of a class alive. So a frame whose version may be freed is given
 * no bci, which could be looked up later. */
static bool may_be_freed(const Method *method)
{
    return method->owner->current && !version_is_lasting(method->owner);
}

static Method *frame_method(const StackWalk *walk)
{
    return may_be_freed(walk->method) ? method_current(walk->method) : walk->method;
}

static int32_t frame_bci(const StackWalk *walk)
{
    return may_be_freed(walk->method) ? -1 : walk->bci;
}

static bool store_modern_frame(Thread *thread, const Anchor *anchor, Object *info)
{
    Method *method = frame_method(&anchor->walk);
    FIELD_AT(int32_t, info, FIELD(CLASS_FRAME_INFO, "flags")) |= method->flags | method_trait_flags(method);
    ROOT(thread, info);
    Object *subject = class_mirror(method->owner);
    if (!(anchor->mode & MODE_CLASSES_ONLY)) {
        Class *cls = class_initialize_boot(thread, RESOLVED_NAME);
        subject = cls ? object_new(thread, cls) : NULL;
        if (!subject)
            return false;
        field_store_ref(subject, FIELD(RESOLVED_NAME, "vmholder"), class_mirror(method->owner));
        FIELD_AT(Method *, subject, FIELD(RESOLVED_NAME, "vmtarget")) = method;
        FIELD_AT(int32_t, info, FIELD(FRAME_INFO, "bci")) = frame_bci(&anchor->walk);
    }
    field_store_ref(info, FIELD(CLASS_FRAME_INFO, "classOrMemberName"), subject);
    return true;
}

/* Counts the monitors that the walk's activation has entered, and stores them unless `monitors` is NULL. */
static int32_t list_monitors(const FrameStack *stack, const StackWalk *walk, Object *monitors)
{
    int32_t count = 0;
    for (uint32_t i = 0; i < stack->lock_count && !walk->scope && !stack_walk_is_frozen(walk); i++) {
        if (stack->locks[i].depth != frame_depth(stack, walk->frame))
            continue;
        if (monitors)
            array_store_ref(monitors, count, ref_decode(stack->locks[i].object));
        count++;
    }
    return count;
}

/* A LiveStackFrame has its monitors, which -Djdk.tracePinnedThreads prints, but no locals or operands. */
static bool store_monitors(Thread *thread, const StackWalk *walk, Object *info)
{
    ROOT(thread, info);
    Object *monitors = array_new(thread, vm->known.object_array, list_monitors(&thread->frames, walk, NULL));
    if (!monitors)
        return false;
    list_monitors(&thread->frames, walk, monitors);
    field_store_ref(info, FIELD(LIVE_FRAME_INFO, "monitors"), monitors);
    return true;
}

static Value refuse_slots(Thread *thread, Slot *args)
{
    THROW(thread, UnsupportedOperationException, "cjvm's LiveStackFrame has no locals or operands");
    return VOID_VALUE;
}

static bool store_frame(Thread *thread, const Anchor *anchor, Object *frames, int32_t index)
{
    Object *info = array_load_ref(frames, index);
    if (anchor->modern)
        return store_modern_frame(thread, anchor, info);
    if (anchor->mode & MODE_CLASSES_ONLY) {
        array_store_ref(frames, index, class_mirror(anchor->walk.method->owner));
    } else {
        member_name_set_method(field_load_ref(info, FIELD(FRAME_INFO, "memberName")),
                               frame_method(&anchor->walk));
        FIELD_AT(int32_t, info, FIELD(FRAME_INFO, "bci")) = frame_bci(&anchor->walk);
    }
    return true;
}

static Method *method_of_frame(const Object *info)
{
    uint32_t member_name = OPTIONAL_FIELD(FRAME_INFO, "memberName");
    if (member_name)
        return MEMBER_TARGET(field_load_ref(info, member_name));
    const Object *resolved = field_load_ref(info, FIELD(CLASS_FRAME_INFO, "classOrMemberName"));
    return FIELD_AT(Method *, resolved, FIELD(RESOLVED_NAME, "vmtarget"));
}

/* `batch` are the slots (int size, int start, Object[] frames). Returns the index after the last frame. */
static int32_t fill_batch(Thread *thread, Anchor *anchor, const Slot *batch)
{
    int32_t start = arg_int(batch, 1), index = start;
    int32_t end = MIN(arg_int(batch, 0) + (anchor->modern ? 0 : start), array_length(arg_object(batch, 2)));
    bool show_hidden = (anchor->mode & (MODE_SHOW_HIDDEN | MODE_CALLER_CLASS)) == MODE_SHOW_HIDDEN;
    for (StackWalk *walk = &anchor->walk; walk->method && index < end; stack_walk_next(walk)) {
        if ((walk->method->traits & TRAIT_HIDDEN) && !show_hidden)
            continue;
        if ((anchor->mode & MODE_CALLER_CLASS) && index == start &&
            (walk->method->traits & TRAIT_CALLER_SENSITIVE)) {
            AUTO_FREE char *name = method_source_name(walk->method);
            THROW(thread, UnsupportedOperationException,
                  "StackWalker::getCallerClass called from @CallerSensitive '%s' method", name);
            break;
        }
        if ((anchor->mode & MODE_LIVE_FRAMES) &&
            !store_monitors(thread, walk, array_load_ref(arg_object(batch, 2), index)))
            break;
        if (!store_frame(thread, anchor, arg_object(batch, 2), index++))
            break;
    }
    return index;
}

static bool is_walker_itself(const Class *cls, const Class *walker)
{
    return cls == walker || cls->super == walker ||
           (cls->name == SYMBOL("java/lang/StackWalker") && cls->loader == vm->boot_loader);
}

/* The slots of the last three parameters, which every form of both natives has. */
static const Slot *batch_arguments(const Thread *thread, const Slot *args)
{
    return args + builtin_method(thread)->argument_slots - 3;
}

static Value walk_stack(Thread *thread, Slot *args, int mode, int32_t skip, bool modern)
{
    Anchor anchor = {.mode = mode, .modern = modern};
    ROOT_AT(thread, chunk, &anchor.chunk);
    const Class *walker = builtin_method(thread)->owner;
    const Slot *batch = batch_arguments(thread, args);
    bool has_continuation = strstr(builtin_method(thread)->descriptor->text, CONTINUATION);
    const Object *continuation = has_continuation ? arg_object(batch, -1) : NULL;
    if (continuation && (mode & MODE_LIVE_FRAMES)) {
        THROW(thread, UnsupportedOperationException, "cjvm has no LiveStackFrame for a continuation");
        return VOID_VALUE;
    }
    anchor.walk = continuation ? continuation_walk(continuation, &anchor.chunk) : stack_walk_current(thread);
    while (anchor.walk.method && is_walker_itself(anchor.walk.method->owner, walker))
        stack_walk_next(&anchor.walk);
    for (int32_t i = 0; i < skip && anchor.walk.method; i++)
        stack_walk_next(&anchor.walk);
    int32_t start = arg_int(batch, 1), end = fill_batch(thread, &anchor, batch);
    if (thread->exception)
        return VOID_VALUE;
    return CALL(thread, WALKER, "doStackWalk", "(JIIII)Ljava/lang/Object;", OBJECT_VALUE(arg_object(args, 0)),
                LONG_VALUE((intptr_t)&anchor), INT_VALUE(skip),
                INT_VALUE(anchor.modern ? end - start : arg_int(batch, 0)), INT_VALUE(start), INT_VALUE(end));
}

static Value call_stack_walk(Thread *thread, Slot *args)
{
    return walk_stack(thread, args, (int)arg_long(args, 1), arg_int(args, 3), false);
}

static Value call_modern_stack_walk(Thread *thread, Slot *args)
{
    return walk_stack(thread, args, arg_int(args, 1), arg_int(args, 2), true);
}

static Value fetch_frames(Thread *thread, Slot *args)
{
    return INT_VALUE(fill_batch(thread, arg_address(args, 3), batch_arguments(thread, args)));
}

static Value fetch_modern_frames(Thread *thread, Slot *args)
{
    const Slot *batch = batch_arguments(thread, args);
    return INT_VALUE(fill_batch(thread, arg_address(args, 2), batch) - arg_int(batch, 1));
}

static Value set_continuation(Thread *thread, Slot *args)
{
    Anchor *anchor = arg_address(args, 1);
    anchor->walk = continuation_walk(arg_object(args, 4), &anchor->chunk);
    return VOID_VALUE;
}

static Value expand_frame_info(Thread *thread, Slot *args)
{
    const Method *method = method_of_frame(arg_object(args, 0));
    Object *name = string_of_symbol(thread, method->name);
    field_store_ref(arg_object(args, 0), FIELD(FRAME_INFO, "name"), name);
    if (name && !field_load_ref(arg_object(args, 0), FIELD(FRAME_INFO, "type"))) {
        Object *descriptor = string_of_symbol(thread, method->descriptor);
        field_store_ref(arg_object(args, 0), FIELD(FRAME_INFO, "type"), descriptor);
    }
    return VOID_VALUE;
}

static Value init_stack_trace_element(Thread *thread, Slot *args)
{
    const Object *info = arg_object(args, 1);
    stack_trace_element_fill(thread, arg_object(args, 0), method_of_frame(info),
                             FIELD_AT(int32_t, info, FIELD(FRAME_INFO, "bci")));
    return VOID_VALUE;
}

static const Builtin walker_methods[] = {
    {"callStackWalk", "(JIII[Ljava/lang/Object;)Ljava/lang/Object;", call_stack_walk},
    {"callStackWalk", "(JI" CONTINUATION "II[Ljava/lang/Object;)Ljava/lang/Object;", call_stack_walk},
    {"callStackWalk", "(II" CONTINUATION "II[Ljava/lang/Object;)Ljava/lang/Object;", call_modern_stack_walk},
    {"fetchStackFrames", "(JJII[Ljava/lang/Object;)I", fetch_frames},
    {"fetchStackFrames", "(IJIII[Ljava/lang/Object;)I", fetch_modern_frames},
    {"setContinuation", NULL, set_continuation},
    {0},
};

const BuiltinClass stack_walker_builtins[] = {
    {WALKER, walker_methods},
    {"java/lang/StackStreamFactory", METHODS({"checkStackWalkModes", NULL, builtin_yes})},
    {FRAME_INFO, METHODS({"expandStackFrameInfo", NULL, expand_frame_info})},
    {LIVE_FRAME_INFO, METHODS({"getLocals", NULL, refuse_slots}, {"getStack", NULL, refuse_slots})},
    {"java/lang/StackTraceElement", METHODS({"initStackTraceElement", NULL, init_stack_trace_element})},
    {0},
};
