/* locals.c: reading and writing local variables.
 *
 * A slot's type is the one that data flow gives it, which is the one that the collector goes by. So a method
 * needs no LocalVariableTable, and no agent can make a number pass for a reference. */
#include "targets.h"

#include "cjvm/classfile.h"

static bool has_name(const Class *cls, const char *name, size_t length)
{
    return cls->name->length == length && memcmp(cls->name->text, name, length) == 0;
}

static bool class_suits(const Class *cls, const char *type)
{
    if (*type == '[')
        return class_is_array(cls) && class_suits(cls->component, type + 1);
    if (*type != 'L' || class_is_primitive(cls))
        return cls->type == *type;
    size_t length = strcspn(++type, ";");
    for (const Class *super = cls; super; super = super->super)
        if (has_name(super, type, length))
            return true;
    for (uint32_t i = 0; i < cls->secondary_count; i++)
        if (has_name(meta_decode(cls->secondaries[i]), type, length))
            return true;
    return false;
}

bool object_suits(const Object *object, const char *type)
{
    return !object || class_suits(class_of(object), type);
}

static jvmtiError check_slot(const StackWalk *frame, jint slot, char letter)
{
    const Method *method = frame->method;
    REQUIRE(method->bytecode, OPAQUE_FRAME);
    REQUIRE(slot >= 0 && slot <= method->max_locals - type_slots(letter), INVALID_SLOT);
    AUTO_FREE char *letters = checked_calloc((size_t)method->max_locals + method->max_stack, 1);
    SlotTypes *types = slot_types_new(method);
    slot_types_at(types, frame->bci, letters);
    slot_types_free(types);
    REQUIRE(letters[slot] != SLOT_UNSET, INVALID_SLOT);
    REQUIRE(letters[slot] == letter, TYPE_MISMATCH);
    REQUIRE(type_slots(letter) == 1 || letters[slot + 1] == SLOT_SECOND_HALF, INVALID_SLOT);
    return JVMTI_ERROR_NONE;
}

enum { FIRST_TO_NEED_SUSPENSION = 21 };

/* The beginning of each function. It declares `frame`. */
#define ENTER_FOR_FRAME() \
    JVMTI_ENTER(env, IN_LIVE); \
    REQUIRE_CAPABILITY(CAN(access_local_variables)); \
    TARGET_ARGUMENT(reference); \
    if (jvmti_major_version() >= FIRST_TO_NEED_SUSPENSION) \
        REQUIRE_SUSPENDED_OR_CURRENT(); \
    StackWalk frame; \
    TRY(frame_find(target.walk, depth, &frame))

static jvmtiError get_local(jvmtiEnv *env, jthread reference, jint depth, jint slot, char letter,
                            jvalue *value)
{
    ENTER_FOR_FRAME();
    TRY(check_slot(&frame, slot, letter));
    Slot slots[2];
    for (int i = 0; i < type_slots(letter); i++)
        slots[i] = activation_local(&frame, slot + i);
    *value = jvalue_of(thread, letter, slot_load(slots, letter));
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_local(jvmtiEnv *env, jthread reference, jint depth, jint slot, char letter,
                            jvalue value)
{
    ENTER_FOR_FRAME();
    TRY(check_slot(&frame, slot, letter));
    const Symbol *type = letter == 'L' ? method_local(frame.method, frame.bci, slot, false).type : NULL;
    REQUIRE(!type || object_suits(jni_object(value.l), type->text), TYPE_MISMATCH);
    REQUIRE(!stack_walk_is_frozen(&frame), OPAQUE_FRAME);
    slot_store(activation_locals(target.runner, &frame) + slot, letter, value_of_jvalue(letter, value));
    return JVMTI_ERROR_NONE;
}

/* A native method has a receiver too. */
static jvmtiError get_local_instance(jvmtiEnv *env, jthread reference, jint depth, jobject *receiver)
{
    ENTER_FOR_FRAME();
    REQUIRE_POINTER(receiver);
    REQUIRE(!(frame.method->flags & ACC_STATIC), INVALID_SLOT);
    if (frame.method->bytecode)
        TRY(check_slot(&frame, 0, 'L'));
    *receiver = local_new(thread, ref_decode(activation_local(&frame, 0)));
    return JVMTI_ERROR_NONE;
}

#define X(Name, type, member, letter) \
    static jvmtiError GetLocal##Name(jvmtiEnv *env, jthread reference, jint depth, jint slot, \
                                     __typeof__(type) *result) \
    { \
        jvalue value; \
        REQUIRE_POINTER(result); \
        TRY(get_local(env, reference, depth, slot, letter, &value)); \
        *result = value.member; \
        return JVMTI_ERROR_NONE; \
    } \
    static jvmtiError SetLocal##Name(jvmtiEnv *env, jthread reference, jint depth, jint slot, type value) \
    { \
        return set_local(env, reference, depth, slot, letter, (jvalue){.member = value}); \
    }
SLOT_TYPES(X)
#undef X

void jvmti_install_locals(Offer *offer)
{
    offer->capabilities |= CAN(access_local_variables);
    offer->functions.GetLocalInstance = get_local_instance;
#define X(Name, type, member, letter) \
    offer->functions.GetLocal##Name = GetLocal##Name; \
    offer->functions.SetLocal##Name = SetLocal##Name;
    SLOT_TYPES(X)
#undef X
}
