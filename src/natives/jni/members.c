/* members.c: JNI's functions that find methods and fields, call the ones and access the others. */
#include "cjvm/linkage.h"
#include "cjvm/natives/builtin.h"
#include "cjvm/natives/jni_environment.h"
#include "cjvm/natives/reflection.h"
#include "cjvm/runtime/events.h"

#define JNI_VALUE_TYPES(X) X(Object, jobject, 'L', object) JNI_PRIMITIVES(X)

/* The member of a jvalue for each C type. */
#define AS_jobject l
#define AS_jboolean z
#define AS_jbyte b
#define AS_jchar c
#define AS_jshort s
#define AS_jint i
#define AS_jlong j
#define AS_jfloat f
#define AS_jdouble d

/* ---- Finding members. Either kind of search initialises the class. ---- */

static const Symbol *known_symbol(const char *text)
{
    return text ? symbol_find(text, strlen(text)) : NULL;
}

/* A constructor is not inherited. Here, unlike in resolution, a signature polymorphic method has only its
 * declared type, and an interface has Object's protected methods too. */
static Method *method_named(const Class *cls, const Symbol *name, const Symbol *descriptor)
{
    Method *method = name->text[0] == '<' ? class_declared_method(cls, name, descriptor)
                                          : class_find_method(cls, name, descriptor);
    if (!method && name->text[0] != '<' && class_is_interface(cls))
        method = class_find_method(cls->super, name, descriptor);
    return method && method->descriptor == descriptor ? method : NULL;
}

static jmethodID find_method(JNIEnv *env, jclass reference, const char *name_text,
                             const char *descriptor_text, bool is_static)
{
    JNI_ENTER_JAVA(env);
    Class *cls = jni_class(reference);
    if (!class_initialize(thread, cls))
        return NULL;
    const Symbol *name = name_text ? known_symbol(name_text) : vm->init_name;
    const Symbol *descriptor = known_symbol(descriptor_text);
    Method *method = name && descriptor ? method_named(cls, name, descriptor) : NULL;
    if (method && is_static == !!(method->flags & ACC_STATIC))
        return (jmethodID)method;
    AUTO_BUFFER owner = {0};
    descriptor_append(&owner, cls);
    THROW(thread, NoSuchMethodError, "%s%s.%s%s", is_static ? "static " : "", owner.data,
          name_text ? name_text : "<init>", descriptor_text ? descriptor_text : "");
    return NULL;
}

static jmethodID get_method_id(JNIEnv *env, jclass cls, const char *name, const char *descriptor)
{
    return find_method(env, cls, name, descriptor, false);
}

static jmethodID get_static_method_id(JNIEnv *env, jclass cls, const char *name, const char *descriptor)
{
    return find_method(env, cls, name, descriptor, true);
}

static jfieldID find_field(JNIEnv *env, jclass reference, const char *name_text, const char *descriptor_text,
                           bool is_static)
{
    JNI_ENTER_JAVA(env);
    Class *cls = jni_class(reference);
    if (!class_initialize(thread, cls))
        return NULL;
    const Symbol *name = known_symbol(name_text), *descriptor = known_symbol(descriptor_text);
    /* A static field does not hide an instance field of a superclass here, nor the other way round. */
    for (const Class *above = cls; name && descriptor && above; above = above->super) {
        Field *field = class_find_field(above, name, descriptor);
        if (field && is_static == !!(field->flags & ACC_STATIC))
            return (jfieldID)field;
    }
    AUTO_FREE char *owner = class_binary_name(cls);
    if (is_static || !name_text || !descriptor_text)
        THROW(thread, NoSuchFieldError, "%s", name_text ? name_text : "");
    else
        THROW(thread, NoSuchFieldError, "%s.%s %s", owner, name_text, descriptor_text);
    return NULL;
}

static jfieldID get_field_id(JNIEnv *env, jclass cls, const char *name, const char *descriptor)
{
    return find_field(env, cls, name, descriptor, false);
}

static jfieldID get_static_field_id(JNIEnv *env, jclass cls, const char *name, const char *descriptor)
{
    return find_field(env, cls, name, descriptor, true);
}

static jmethodID from_reflected_method(JNIEnv *env, jobject reflected)
{
    JNI_ENTER_JAVA(env);
    Method *method = method_of_reflected(jni_object(reflected));
    return class_initialize(thread, method->owner) ? (jmethodID)method : NULL;
}

static jfieldID from_reflected_field(JNIEnv *env, jobject reflected)
{
    JNI_ENTER_JAVA(env);
    Field *field = field_of_reflected(jni_object(reflected));
    return class_initialize(thread, field->owner) ? (jfieldID)field : NULL;
}

static jobject to_reflected_method(JNIEnv *env, jclass cls, jmethodID method, jboolean is_static)
{
    JNI_ENTER_JAVA(env);
    return local_new(thread, reflect_method(thread, (Method *)method));
}

static jobject to_reflected_field(JNIEnv *env, jclass cls, jfieldID field, jboolean is_static)
{
    JNI_ENTER_JAVA(env);
    return local_new(thread, reflect_field(thread, (Field *)field));
}

/* ---- Calling methods ---- */

typedef enum CallKind { CALL_VIRTUAL, CALL_NONVIRTUAL, CALL_STATIC, CALL_NEW } CallKind;

/* A call's arguments are either an array or a va_list. */
typedef struct Arguments {
    const jvalue *array;
    va_list *list;
} Arguments;

static jvalue next_argument(Arguments *arguments, char type)
{
    if (!arguments->list)
        return *arguments->array++;
    switch (type) {
    case 'F': return (jvalue){.f = (jfloat)va_arg(*arguments->list, double)};
    case 'D': return (jvalue){.d = va_arg(*arguments->list, double)};
    case 'J': return (jvalue){.j = va_arg(*arguments->list, jlong)};
    case 'L':
    case '[': return (jvalue){.l = va_arg(*arguments->list, jobject)};
    default: return (jvalue){.i = va_arg(*arguments->list, int)};
    }
}

static Value call_with(Thread *thread, CallKind kind, jobject receiver, Method *method, Arguments arguments)
{
    Value values[method->argument_slots + 1], *next = values;
    if (kind != CALL_STATIC)
        *next++ = OBJECT_VALUE(jni_object(receiver));
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip(type))
        *next++ = value_of_jvalue(*type, next_argument(&arguments, *type));
    if (kind == CALL_VIRTUAL)
        return call_virtual(thread, method, values);
    if (kind == CALL_STATIC || (values[0].l && !(method->flags & ACC_ABSTRACT)))
        return call_method(thread, method, values);
    if (values[0].l)
        THROW(thread, AbstractMethodError, "%s", method->name->text);
    else
        THROW(thread, NullPointerException, NULL);
    return VOID_VALUE;
}

/* `target` is the receiver, or else the class. Getting the ID began the class's initialisation, and a static
 * call does not wait for its end: an initialiser may start a native thread that calls back, and join it. */
static jvalue call(JNIEnv *env, CallKind kind, jobject target, jmethodID id, Arguments arguments)
{
    JNI_ENTER_JAVA(env);
    Method *method = (Method *)id;
    if (kind == CALL_NEW)
        target = local_new(thread, instance_allocate(thread, jni_class(target)));
    Value result = thread->exception ? VOID_VALUE : call_with(thread, kind, target, method, arguments);
    if (thread->exception)
        return (jvalue){.j = 0};
    return kind == CALL_NEW ? (jvalue){.l = target} : jvalue_of(thread, method->return_type, result);
}

/* JNI has each call in three forms: variadic, with a va_list (V) and with an array (A). `finish` ends
 * the function, given its `result`; the macro's last arguments are the parameters that precede `method`. */
#define DEFINE_CALLS(name, type, kind, finish, ...) \
    static type name(JNIEnv *env, __VA_ARGS__, jmethodID method, ...) \
    { \
        va_list list; \
        va_start(list, method); \
        jvalue result = call(env, kind, target, method, (Arguments){.list = &list}); \
        va_end(list); \
        finish; \
    } \
    static type name##V(JNIEnv *env, __VA_ARGS__, jmethodID method, va_list given) \
    { \
        va_list list; \
        va_copy(list, given); \
        jvalue result = call(env, kind, target, method, (Arguments){.list = &list}); \
        va_end(list); \
        finish; \
    } \
    static type name##A(JNIEnv *env, __VA_ARGS__, jmethodID method, const jvalue *array) \
    { \
        jvalue result = call(env, kind, target, method, (Arguments){.array = array}); \
        finish; \
    }

#define DEFINE_CALL_KINDS(Name, type, finish) \
    DEFINE_CALLS(Call##Name##Method, type, CALL_VIRTUAL, finish, jobject target) \
    DEFINE_CALLS(CallNonvirtual##Name##Method, type, CALL_NONVIRTUAL, finish, jobject target, jclass cls) \
    DEFINE_CALLS(CallStatic##Name##Method, type, CALL_STATIC, finish, jclass target)

#define X(Name, type, letter, java_name) DEFINE_CALL_KINDS(Name, type, return result.AS_##type)
JNI_VALUE_TYPES(X)
#undef X
DEFINE_CALL_KINDS(Void, void, (void)result)
DEFINE_CALLS(NewObject, jobject, CALL_NEW, return result.l, jclass target)

/* ---- Accessing fields ---- */

static Object *field_holder(const Field *field, jobject target)
{
    return field->flags & ACC_STATIC ? class_mirror(field->owner) : jni_object(target);
}

/* `stored` is NULL if the field is to be read. */
static __attribute__((noinline)) void report_use(Thread *thread, jobject target, const Field *field,
                                                 const jvalue *stored)
{
    char type = field->descriptor->text[0];
    Slot slots[2];
    if (stored)
        slot_store(slots, type, value_of_jvalue(type, *stored));
    EMIT(EVENT_JNI_FIELD_USED, .thread = thread, .field = field,
         .object = field->flags & ACC_STATIC ? NULL : jni_object(target), .operands = stored ? slots : NULL);
}

ALWAYS_INLINE jvalue get_field(JNIEnv *env, jobject target, const Field *field, char type)
{
    JNI_ENTER(env);
    if (event_is_wanted(EVENT_JNI_FIELD_USED))
        report_use(thread, target, field, NULL);
    Value value = value_load(field_holder(field, target), field->offset, type);
    atomic_thread_fence(memory_order_acquire);
    return jvalue_of(thread, type, value);
}

ALWAYS_INLINE void set_field(JNIEnv *env, jobject target, const Field *field, char type, jvalue value)
{
    JNI_ENTER(env);
    if (event_is_wanted(EVENT_JNI_FIELD_USED))
        report_use(thread, target, field, &(jvalue){.j = value.j});
    if (UNLIKELY(field->flags & ACC_FINAL))
        field_make_unstable(thread, (Field *)field);
    if (type == 'Z')
        value.z &= 1; /* As putfield does. */
    atomic_thread_fence(memory_order_release);
    value_store(field_holder(field, target), field->offset, type, value_of_jvalue(type, value));
    if (field->flags & ACC_VOLATILE)
        atomic_thread_fence(memory_order_seq_cst);
}

#define X(Name, type, letter, java_name) \
    static type Get##Name##Field(JNIEnv *env, jobject target, jfieldID field) \
    { \
        return get_field(env, target, (Field *)field, letter).AS_##type; \
    } \
    static void Set##Name##Field(JNIEnv *env, jobject target, jfieldID field, type value) \
    { \
        set_field(env, target, (Field *)field, letter, (jvalue){.AS_##type = value}); \
    }
JNI_VALUE_TYPES(X)
#undef X

#define INSTALL_CALLS(name) table->name = name, table->name##V = name##V, table->name##A = name##A
#define INSTALL_CALL_KINDS(Name) \
    INSTALL_CALLS(Call##Name##Method), INSTALL_CALLS(CallNonvirtual##Name##Method), \
        INSTALL_CALLS(CallStatic##Name##Method)

void jni_install_members(JniTable *table)
{
    table->GetMethodID = get_method_id;
    table->GetStaticMethodID = get_static_method_id;
    table->GetFieldID = get_field_id;
    table->GetStaticFieldID = get_static_field_id;
    table->FromReflectedMethod = from_reflected_method;
    table->FromReflectedField = from_reflected_field;
    table->ToReflectedMethod = to_reflected_method;
    table->ToReflectedField = to_reflected_field;
    INSTALL_CALLS(NewObject);
    INSTALL_CALL_KINDS(Void);
#define X(Name, type, letter, java_name) \
    INSTALL_CALL_KINDS(Name); \
    table->Get##Name##Field = table->GetStatic##Name##Field = Get##Name##Field; \
    table->Set##Name##Field = table->SetStatic##Name##Field = Set##Name##Field;
    JNI_VALUE_TYPES(X)
#undef X
}
