/* stack_frames.c: stack traces, and ending a thread's newest frame before its time. */
#include "targets.h"

#include "cjvm/interpreter/redefinition.h"

jmethodID method_id(const Method *running)
{
    static ObjectMap kept_versions; /* By their tokens. */
    Method *method = method_newest_equivalent((Method *)running);
    const Class *version = method->owner;
    if (version->current && !version_is_lasting(version) &&
        !object_map_set(&kept_versions, version_token(version), true))
        loader_new_handle(version->current->keeper, version_token(version));
    return (jmethodID)method;
}

jint frame_count(StackWalk walk)
{
    jint count = 0;
    EACH_SHOWN_FRAME (each, walk)
        count++;
    return count;
}

jvmtiError frame_find(StackWalk start, jint depth, StackWalk *found)
{
    REQUIRE(depth >= 0, ILLEGAL_ARGUMENT);
    EACH_SHOWN_FRAME (each, start) {
        if (depth-- == 0) {
            *found = each;
            return JVMTI_ERROR_NONE;
        }
    }
    return JVMTI_ERROR_NO_MORE_FRAMES;
}

/* ---- Traces ---- */

/* Describes at most `limit` frames from that depth on, and returns how many. */
static jint describe_frames(StackWalk start, jint depth, jint limit, jvmtiFrameInfo *frames)
{
    jint count = 0;
    stack_walk_pass_blocked_entry(&start);
    EACH_SHOWN_FRAME (each, start) {
        if (count == limit)
            break;
        if (depth-- <= 0)
            frames[count++] = (jvmtiFrameInfo){method_id(each.method), location_in(each.method, each.bci)};
    }
    return count;
}

static jvmtiError get_frame_count(jvmtiEnv *env, jthread reference, jint *count)
{
    JVMTI_ENTER(env, IN_LIVE);
    TARGET_ARGUMENT(reference);
    REQUIRE_POINTER(count);
    *count = frame_count(target.walk);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_frame_location(jvmtiEnv *env, jthread reference, jint depth, jmethodID *method,
                                     jlocation *location)
{
    JVMTI_ENTER(env, IN_LIVE);
    TARGET_ARGUMENT(reference);
    REQUIRE(depth >= 0, ILLEGAL_ARGUMENT);
    REQUIRE_POINTER(method && location);
    jvmtiFrameInfo frame;
    REQUIRE(describe_frames(target.walk, depth, 1, &frame), NO_MORE_FRAMES);
    *method = frame.method;
    *location = frame.location;
    return JVMTI_ERROR_NONE;
}

/* A negative depth counts from the oldest frame. */
static jvmtiError get_stack_trace(jvmtiEnv *env, jthread reference, jint depth, jint limit,
                                  jvmtiFrameInfo *frames, jint *count)
{
    JVMTI_ENTER(env, IN_LIVE);
    TARGET_ARGUMENT(reference);
    REQUIRE(limit >= 0, ILLEGAL_ARGUMENT);
    REQUIRE_POINTER(frames && count);
    if (depth) {
        jint all = frame_count(target.walk);
        REQUIRE(depth < all && depth >= -all, ILLEGAL_ARGUMENT);
        depth += depth < 0 ? all : 0;
    }
    *count = describe_frames(target.walk, depth, limit, frames);
    return JVMTI_ERROR_NONE;
}

/* At a safepoint. The result is one block: a jvmtiStackInfo for each thread, and then all their frames. */
static jvmtiStackInfo *describe_stacks(const jthread *threads, size_t count, jint limit)
{
    Object *chunk;
    size_t frame_total = 0;
    for (size_t i = 0; i < count; i++) {
        jint frames = frame_count(thread_inspect(jni_object(threads[i]), &chunk).walk);
        frame_total += (size_t)MIN(frames, limit);
    }
    jvmtiStackInfo *stacks =
        checked_calloc(1, count * sizeof *stacks + (frame_total + 1) * sizeof(jvmtiFrameInfo));
    jvmtiFrameInfo *frames = (jvmtiFrameInfo *)(stacks + count);
    for (size_t i = 0; i < count; i++) {
        const Object *object = jni_object(threads[i]);
        const Inspected inspected = thread_inspect(object, &chunk);
        stacks[i] = (jvmtiStackInfo){threads[i], thread_state_of(object, &inspected), frames,
                                     describe_frames(inspected.walk, 0, limit, frames)};
        frames += stacks[i].frame_count;
    }
    return stacks;
}

static jvmtiError get_all_stack_traces(jvmtiEnv *env, jint limit, jvmtiStackInfo **stacks, jint *count)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE(limit >= 0, ILLEGAL_ARGUMENT);
    REQUIRE_POINTER(stacks && count);
    AUTO_BUFFER threads = {0};
    safepoint_begin(thread);
    list_threads(thread, NULL, &threads);
    *count = (jint)ITEM_COUNT(jthread, threads);
    *stacks = describe_stacks(ITEMS(jthread, threads), (size_t)*count, limit);
    safepoint_end(thread);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_thread_list_stack_traces(jvmtiEnv *env, jint count, const jthread *threads, jint limit,
                                               jvmtiStackInfo **stacks)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE(count >= 0 && limit >= 0, ILLEGAL_ARGUMENT);
    REQUIRE_POINTER(threads && stacks);
    for (jint i = 0; i < count; i++)
        REQUIRE(instance_argument(threads[i], SYMBOL(JAVA_LANG(Thread))), INVALID_THREAD);
    safepoint_begin(thread);
    *stacks = describe_stacks(threads, (size_t)count, limit);
    safepoint_end(thread);
    return JVMTI_ERROR_NONE;
}

/* ---- Ending a frame ---- */

/* Whether so many of a thread's newest frames are shown, and lie on top of a stack. */
static bool are_on_top(const Object *object, const Inspected *target, int count)
{
    StackWalk walk = target->walk;
    for (; count && walk.method && method_is_shown(walk.method); count--)
        stack_walk_next(&walk);
    return !count && target->runner && target->runner->current == object;
}

static jvmtiError pop_frame(jvmtiEnv *env, jthread reference)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(pop_frame));
    TARGET_ARGUMENT(reference);
    REQUIRE_SUSPENDED_OR_CURRENT();
    StackWalk caller;
    TRY(frame_find(target.walk, 1, &caller));
    REQUIRE(are_on_top(target_object, &target, 2) && thread_pop_activation(target.runner), OPAQUE_FRAME);
    frame_pops_drop_newest(target_object, &target);
    return JVMTI_ERROR_NONE;
}

static jvmtiError force_early_return(jvmtiEnv *env, jthread reference, char letter, jvalue result)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(CAN(force_early_return));
    TARGET_ARGUMENT(reference);
    REQUIRE_SUSPENDED_OR_CURRENT();
    StackWalk newest;
    TRY(frame_find(target.walk, 0, &newest));
    REQUIRE(newest.method->bytecode && are_on_top(target_object, &target, 1), OPAQUE_FRAME);
    const char *type = descriptor_result(newest.method->descriptor->text);
    REQUIRE(slot_letter(*type) == letter, TYPE_MISMATCH);
    REQUIRE(letter != 'L' || object_suits(jni_object(result.l), type), TYPE_MISMATCH);
    REQUIRE(thread_return_early(target.runner, value_of_jvalue(*type, result)), OPAQUE_FRAME);
    return JVMTI_ERROR_NONE;
}

#define X(Name, type, member, letter) \
    static jvmtiError ForceEarlyReturn##Name(jvmtiEnv *env, jthread reference, type result) \
    { \
        return force_early_return(env, reference, letter, (jvalue){.member = result}); \
    }
SLOT_TYPES(X)
#undef X

static jvmtiError force_early_return_void(jvmtiEnv *env, jthread reference)
{
    return force_early_return(env, reference, 'V', (jvalue){0});
}

void jvmti_install_stack_frames(Offer *offer)
{
    offer->capabilities |= CAN(pop_frame) | CAN(force_early_return);
    offer->functions.GetFrameCount = get_frame_count;
    offer->functions.GetFrameLocation = get_frame_location;
    offer->functions.GetStackTrace = get_stack_trace;
    offer->functions.GetAllStackTraces = get_all_stack_traces;
    offer->functions.GetThreadListStackTraces = get_thread_list_stack_traces;
    offer->functions.PopFrame = pop_frame;
    offer->functions.ForceEarlyReturnVoid = force_early_return_void;
#define X(Name, type, member, letter) offer->functions.ForceEarlyReturn##Name = ForceEarlyReturn##Name;
    SLOT_TYPES(X)
#undef X
}
