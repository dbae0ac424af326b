/* breakpoints.c: breakpoints and watchpoints.
 *
 * Both are the interpreter's breakpoints. A watched field has one at each bytecode that uses a field of its
 * name and type, so only the methods with such bytecodes slow down. One environment at a time can set each
 * kind, and the lists change only at a safepoint. */
#include "targets.h"

#include "cjvm/classfile/bytecode.h"
#include "cjvm/heap.h"
#include "cjvm/interpreter/redefinition.h"

typedef enum Kind { BREAKPOINT, ACCESS_WATCH, MODIFICATION_WATCH, KIND_COUNT } Kind;

typedef struct Point {
    void *member; /* A Method or a Field. */
    int bci;
    Handle token; /* Keeps the member loaded. */
} Point;

static Buffer points[KIND_COUNT];

static Capabilities capability_of(Kind kind)
{
    return kind == BREAKPOINT     ? CAN(generate_breakpoint_events)
           : kind == ACCESS_WATCH ? CAN(generate_field_access_events)
                                  : CAN(generate_field_modification_events);
}

static Point *point_find(Kind kind, const void *member, int bci)
{
    for (size_t i = 0; i < ITEM_COUNT(Point, points[kind]); i++) {
        Point *point = &ITEMS(Point, points[kind])[i];
        if (point->member == member && point->bci == bci)
            return point;
    }
    return NULL;
}

static void point_remove(Kind kind, Point *point)
{
    handle_free(point->token);
    points[kind].size -= sizeof *point;
    *point = ITEMS(Point, points[kind])[ITEM_COUNT(Point, points[kind])];
}

bool breakpoint_is_set(const Method *method, int bci)
{
    return point_find(BREAKPOINT, method, bci);
}

/* ---- The bytecodes at which threads stop ---- */

static bool uses_field(Opcode opcode)
{
    return opcode >= BC_getstatic && opcode <= BC_putfield;
}

static Kind watch_kind(Opcode opcode)
{
    return opcode == BC_getstatic || opcode == BC_getfield ? ACCESS_WATCH : MODIFICATION_WATCH;
}

static bool may_name(const ConstantPool *pool, int index, const Field *field)
{
    return pool_member_name(pool, index) == field->name &&
           pool_member_descriptor(pool, index) == field->descriptor;
}

static bool may_be_watched(const Method *method, const Bytecode *bytecode)
{
    if (!uses_field(bytecode->opcode))
        return false;
    const Buffer *watches = &points[watch_kind(bytecode->opcode)];
    for (size_t i = 0; i < ITEM_COUNT(Point, *watches); i++)
        if (may_name(&method->owner->pool, bytecode->index, ITEMS(Point, *watches)[i].member))
            return true;
    return false;
}

static void update_bytecode(Thread *thread, Method *method, int bci)
{
    Bytecode bytecode = bytecode_at(method, bci);
    method_set_breakpoint(thread, method, bci,
                          breakpoint_is_set(method, bci) || may_be_watched(method, &bytecode));
}

static bool class_may_name(const Class *cls, const Field *field)
{
    for (int index = 1; index < (int)cls->pool.count; index++)
        if (cls->pool.tags[index] == CONSTANT_Fieldref && may_name(&cls->pool, index, field))
            return true;
    return false;
}

static void update_uses_in(Thread *thread, const Class *cls, Kind kind, const Field *field)
{
    if (!class_may_name(cls, field))
        return;
    for (Method *method = cls->methods; method < cls->methods + cls->method_count; method++)
        EACH_BYTECODE (at, method)
            if (uses_field(at.opcode) && watch_kind(at.opcode) == kind &&
                may_name(&cls->pool, at.index, field))
                update_bytecode(thread, method, at.bci);
}

/* At a safepoint, once a point has been added or removed. */
static void update_point(Thread *thread, Kind kind, void *member, int bci)
{
    if (kind == BREAKPOINT) {
        update_bytecode(thread, member, bci);
        return;
    }
    for (const Loader *keeper = vm->loaders; keeper; keeper = keeper->next)
        for (const Class *cls = keeper->classes; cls; cls = cls->next)
            if (cls->state >= CLASS_LINKED)
                update_uses_in(thread, cls, kind, member);
}

static bool is_any_use_in(const Class *cls)
{
    for (Kind kind = ACCESS_WATCH; kind < KIND_COUNT; kind++)
        for (size_t i = 0; i < ITEM_COUNT(Point, points[kind]); i++)
            if (class_may_name(cls, ITEMS(Point, points[kind])[i].member))
                return true;
    return false;
}

static void on_class_prepared(const Event *event)
{
    if (event->cls->state < CLASS_LINKED || !is_any_use_in(event->cls))
        return;
    safepoint_begin(event->thread);
    for (Kind kind = ACCESS_WATCH; kind < KIND_COUNT; kind++)
        for (size_t i = 0; i < ITEM_COUNT(Point, points[kind]); i++)
            update_uses_in(event->thread, event->cls, kind, ITEMS(Point, points[kind])[i].member);
    safepoint_end(event->thread);
}

static void on_class_redefined(const Event *event)
{
    for (size_t i = ITEM_COUNT(Point, points[BREAKPOINT]); i-- > 0;) {
        Point *point = &ITEMS(Point, points[BREAKPOINT])[i];
        if (((Method *)point->member)->owner == event->cls)
            point_remove(BREAKPOINT, point);
    }
    on_class_prepared(event);
}

/* ---- Setting and clearing ---- */

/* At a safepoint. */
static jvmtiError change_point(Thread *thread, Kind kind, void *member, int bci, Object *token, bool set)
{
    Point *point = point_find(kind, member, bci);
    if (set) {
        REQUIRE(!point, DUPLICATE);
        buffer_append(&points[kind], &(Point){member, bci, handle_new(token)}, sizeof(Point));
    } else {
        REQUIRE(point, NOT_FOUND);
        point_remove(kind, point);
    }
    update_point(thread, kind, member, bci);
    return JVMTI_ERROR_NONE;
}

static bool begins_bytecode(const Method *method, jlocation location)
{
    EACH_BYTECODE (at, method)
        if (at.bci == location)
            return true;
    return false;
}

static jvmtiError change_breakpoint(jvmtiEnv *env, jmethodID id, jlocation location, bool set)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(capability_of(BREAKPOINT));
    METHOD_ARGUMENT(method, id);
    REQUIRE(method->owner->state >= CLASS_LINKED, CLASS_NOT_PREPARED);
    safepoint_begin(thread);
    jvmtiError error =
        begins_bytecode(method, location)
            ? change_point(thread, BREAKPOINT, method, (int)location, version_token(method->owner), set)
            : JVMTI_ERROR_INVALID_LOCATION;
    safepoint_end(thread);
    return error;
}

static jvmtiError set_breakpoint(jvmtiEnv *env, jmethodID id, jlocation location)
{
    return change_breakpoint(env, id, location, true);
}

static jvmtiError clear_breakpoint(jvmtiEnv *env, jmethodID id, jlocation location)
{
    return change_breakpoint(env, id, location, false);
}

static jvmtiError change_watch(jvmtiEnv *env, jclass reference, jfieldID id, Kind kind, bool set)
{
    JVMTI_ENTER(env, IN_LIVE);
    REQUIRE_CAPABILITY(capability_of(kind));
    FIELD_ARGUMENT(field, reference, id);
    settings_change_begin(thread);
    jvmtiError error = change_point(thread, kind, field, 0, class_mirror(field->owner), set);
    settings_change_end(thread);
    return error;
}

static jvmtiError set_field_access_watch(jvmtiEnv *env, jclass reference, jfieldID id)
{
    return change_watch(env, reference, id, ACCESS_WATCH, true);
}

static jvmtiError clear_field_access_watch(jvmtiEnv *env, jclass reference, jfieldID id)
{
    return change_watch(env, reference, id, ACCESS_WATCH, false);
}

static jvmtiError set_field_modification_watch(jvmtiEnv *env, jclass reference, jfieldID id)
{
    return change_watch(env, reference, id, MODIFICATION_WATCH, true);
}

static jvmtiError clear_field_modification_watch(jvmtiEnv *env, jclass reference, jfieldID id)
{
    return change_watch(env, reference, id, MODIFICATION_WATCH, false);
}

/* ---- Events ---- */

/* An earlier callback may have redefined the class, so these two ask what the frame runs now. */
void breakpoint_post(const Event *step)
{
    Method *method = method_newest_equivalent(stack_walk_start(step->thread).method);
    if (!breakpoint_is_set(method, step->index))
        return;
    POSTING(step->thread);
    POST(Breakpoint, posting.jni, posting.current, (jmethodID)method, step->index);
}

/* `holder` is NULL for a static field, and `new_value` for a field that is read. */
static void post_use(Thread *thread, const Field *field, Object *holder, const Slot *new_value)
{
    StackWalk top = stack_walk_start(thread);
    if (!point_find(new_value ? MODIFICATION_WATCH : ACCESS_WATCH, field, 0) || !walk_to_shown(&top))
        return;
    POSTING(thread);
    jmethodID method = method_id(top.method);
    jlocation location = location_in(top.method, top.bci);
    jclass cls = local_new(thread, class_mirror(field->owner));
    jobject object = local_new(thread, holder);
    if (!new_value) {
        POST(FieldAccess, posting.jni, posting.current, method, location, cls, object, (jfieldID)field);
        return;
    }
    char type = field->descriptor->text[0];
    jvalue value = jvalue_of(thread, type, slot_load(new_value, type));
    POST(FieldModification, posting.jni, posting.current, method, location, cls, object, (jfieldID)field,
         type == '[' ? 'L' : type, value);
}

/* What goes wrong in linking the bytecode here is its own exception. */
void watchpoint_post(const Event *step)
{
    Thread *thread = step->thread;
    const Method *method = stack_walk_start(thread).method;
    Bytecode bytecode = bytecode_at(method, step->index);
    if (!may_be_watched(method, &bytecode))
        return;
    const Field *field = link_field(thread, method, bytecode.opcode, bytecode.index);
    if (!field || (field->flags & ACC_STATIC && !class_initialize(thread, field->owner)))
        return;
    bool is_write = watch_kind(bytecode.opcode) == MODIFICATION_WATCH;
    const Slot *value = step->operands - (is_write ? type_slots(field->descriptor->text[0]) : 0);
    Object *holder = field->flags & ACC_STATIC ? NULL : ref_decode(value[-1]);
    if (holder || field->flags & ACC_STATIC)
        post_use(thread, field, holder, is_write ? value : NULL);
}

static void on_jni_field_used(const Event *event)
{
    if (thread_is_shown(event->thread))
        post_use(event->thread, event->field, (Object *)event->object, event->operands);
}

/* The points of an environment go with its capability. */
static void adjust(Thread *thread)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        while (points[kind].size && !capability_is_held(capability_of(kind))) {
            Point point = *ITEMS(Point, points[kind]);
            change_point(thread, kind, point.member, point.bci, NULL, false);
        }
    }
    bool watches = points[ACCESS_WATCH].size || points[MODIFICATION_WATCH].size;
    events_set_listening(EVENT_JNI_FIELD_USED, on_jni_field_used, watches);
    events_set_listening(EVENT_CLASS_PREPARED, on_class_prepared, watches);
    events_listen(EVENT_CLASS_REDEFINED, on_class_redefined);
}

void jvmti_install_breakpoints(Offer *offer)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        offer->capabilities |= capability_of(kind);
        offer->exclusive |= capability_of(kind);
    }
    offer->functions.SetBreakpoint = set_breakpoint;
    offer->functions.ClearBreakpoint = clear_breakpoint;
    offer->functions.SetFieldAccessWatch = set_field_access_watch;
    offer->functions.ClearFieldAccessWatch = clear_field_access_watch;
    offer->functions.SetFieldModificationWatch = set_field_modification_watch;
    offer->functions.ClearFieldModificationWatch = clear_field_modification_watch;
    offer_adjuster(offer, adjust);
}
