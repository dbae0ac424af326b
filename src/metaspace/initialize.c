/* initialize.c: running a class's static initialiser, once and on one thread (JVMS 5.5).
 *
 * The steps are those of the specification. A class's initializer is a Thread, which also identifies a
 * virtual thread: class_initialize is a C frame, so it pins that thread to its carrier. */
#include "cjvm/metaspace/presets.h"
#include "cjvm/runtime/events.h"
#include "classes.h"

#define THROWABLE JAVA_LANG(Throwable)

/* ---- Taking and giving up the class ---- */

/* Steps 1 to 6. Waits for any other thread, and returns the state found. If that is CLASS_LINKED, the
 * class is now this thread's to initialise. */
static ClassState claim(Thread *thread, Class *cls)
{
    pthread_mutex_lock(&class_state_lock);
    while (cls->state == CLASS_INITIALIZING && cls->initializer != thread)
        thread_wait(thread, &class_state_changed, &class_state_lock);
    ClassState found = cls->state;
    if (found == CLASS_LINKED) {
        cls->state = CLASS_INITIALIZING;
        __atomic_store_n(&cls->initializer, thread, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&class_state_lock);
    return found;
}

static void release(Class *cls, ClassState state)
{
    pthread_mutex_lock(&class_state_lock);
    __atomic_store_n(&cls->initializer, NULL, __ATOMIC_RELAXED);
    cls->state = state;
    threads_wake(&class_state_changed);
    pthread_mutex_unlock(&class_state_lock);
    EMIT(EVENT_CLASS_CHANGED, .cls = cls);
}

/* ---- Failure ---- */

/* An error that tells of `thrown` and has its stack trace. Unlike `thrown` it is all text, so it keeps
 * no class from being unloaded. No constructor runs, so a full stack costs only the trace.
 * NULL if it cannot be made. Either way an exception may be pending. */
static Object *describe_failure(Thread *thread, Object *thrown)
{
    ROOT(thread, thrown);
    MESSAGE_PARTS;
    const Object *detail = throwable_message(thrown);
    const Object *name = thread->current ? jdk_thread_name(thread->current) : NULL;
    Object *text = string_from_utf8(
        thread, PART(checked_format("Exception %s%s%s [in thread \"%s\"]", NAME_OF(class_of(thrown)),
                                    detail ? ": " : "", detail ? PART(string_to_utf8(detail)) : "",
                                    name ? PART(string_to_utf8(name)) : "main")));
    if (!text)
        return NULL;
    ROOT(thread, text);
    Class *error_class = class_load_boot(thread, JAVA_LANG(ExceptionInInitializerError));
    Object *error = error_class ? object_new(thread, error_class) : NULL;
    if (!error)
        return NULL;
    ROOT(thread, error);
    throwable_set_message(error, text);
    Object *trace =
        CALL(thread, THROWABLE, "getStackTrace", "()[Ljava/lang/StackTraceElement;", OBJECT_VALUE(thrown)).l;
    throwable_set_stack_trace(error, trace);
    return error;
}

/* Steps 7, 11 and 12: the pending exception has ended the initialisation. */
static bool fail(Thread *thread, Class *cls)
{
    Object *thrown = thread->exception;
    ROOT(thread, thrown);
    thread->exception = NULL;
    Object *failure = describe_failure(thread, thrown);
    /* A full heap has no room for a description, so the error itself is kept. Only the first few such errors
     * have a stack trace that would keep classes loaded. */
    if (!failure && class_of(thrown)->name == SYMBOL(JAVA_LANG(OutOfMemoryError)))
        failure = thrown;
    if (failure)
        cls->failure = loader_new_handle(cls->keeper, failure);
    release(cls, CLASS_ERRONEOUS);

    thread->exception = NULL;
    if (!class_is_subtype(class_of(thrown), vm->known.error_class))
        thrown = CALL(thread, JAVA_LANG(ExceptionInInitializerError), "<init>", "(Ljava/lang/Throwable;)V",
                      OBJECT_VALUE(thrown))
                     .l;
    if (thrown)
        thread->exception = thrown;
    return false;
}

static bool refuse_erroneous(Thread *thread, const Class *cls)
{
    MESSAGE_PARTS;
    if (!cls->failure)
        return THROW(thread, NoClassDefFoundError, "Could not initialize class %s", NAME_OF(cls));
    thread->exception = ref_decode(*cls->failure);
    return throw_wrapped(thread, JAVA_LANG(NoClassDefFoundError), "Could not initialize class %s",
                         NAME_OF(cls));
}

/* ---- The work ---- */

/* What a static field's ConstantValue attribute says. False if it has none, or with an exception. */
static bool constant_value(Thread *thread, const Field *field, Value *value)
{
    const Class *cls = field->owner;
    Bytes constant = attribute_find(cls, field->attributes, "ConstantValue");
    if (!constant.data)
        return false;
    int index = read_u2(constant.data);
    *value = cls->pool.entries[index].number;
    return field->descriptor->text[0] != 'L' ||
           (value->l = string_of_symbol(thread, pool_symbol(&cls->pool, index)));
}

static void store_static(const Field *field, Value value)
{
    value_store(class_mirror(field->owner), field->offset, field->descriptor->text[0], value);
}

static bool has_reference(const Field *field)
{
    return field->descriptor->text[0] == 'L' && field_load_ref(class_mirror(field->owner), field->offset);
}

/* The end of step 6. A snapshot may have done it already. */
bool class_set_constant_values(Thread *thread, const Class *cls)
{
    for (uint32_t i = 0; i < cls->field_count && !thread->exception; i++) {
        Value value;
        if ((cls->fields[i].flags & ACC_STATIC) && !has_reference(&cls->fields[i]) &&
            constant_value(thread, &cls->fields[i], &value))
            store_static(&cls->fields[i], value);
    }
    return !thread->exception;
}

void class_clear_statics(const Class *cls)
{
    for (uint32_t i = 0; i < cls->field_count; i++)
        if (cls->fields[i].flags & ACC_STATIC)
            store_static(&cls->fields[i], VOID_VALUE);
}

void field_set_constant_early(Thread *thread, const Field *field)
{
    Value value;
    if (class_is_initialized(field->owner) || !constant_value(thread, field, &value))
        return;
    pthread_mutex_lock(&class_state_lock);
    if (field->owner->state <= CLASS_LINKED)
        store_static(field, value);
    pthread_mutex_unlock(&class_state_lock);
}

static bool awaits_initialization(const Thread *thread, const Class *interface)
{
    return (interface->traits & TRAIT_DEFAULT_METHODS) && !class_is_initialized(interface) &&
           __atomic_load_n(&interface->initializer, __ATOMIC_RELAXED) != thread;
}

/* Looking first keeps a lattice of interfaces from being walked along each of its paths. */
static bool has_work_above(const Thread *thread, const Class *interface)
{
    for (uint32_t i = 0; i < interface->secondary_count; i++)
        if (awaits_initialization(thread, meta_decode(interface->secondaries[i])))
            return true;
    return false;
}

/* Step 7: those that declare default methods, each after its own superinterfaces. */
static bool initialize_superinterfaces(Thread *thread, const Class *cls)
{
    for (uint32_t i = 0; i < cls->interface_count; i++) {
        Class *interface = cls->interfaces[i];
        if (!has_work_above(thread, interface))
            continue;
        if (!native_stack_check(thread) || !initialize_superinterfaces(thread, interface) ||
            (awaits_initialization(thread, interface) && !class_initialize(thread, interface)))
            return false;
    }
    return true;
}

static bool run_initializers(Thread *thread, Class *cls)
{
    assert(cls->state != CLASS_LOADED && cls->initializer == thread);
    assert(!thread->exception);
    if (!class_is_interface(cls) && cls->super &&
        !(class_initialize(thread, cls->super) && initialize_superinterfaces(thread, cls)))
        return false;
    Method *initializer = class_declared_method(cls, vm->clinit_name, SYMBOL("()V"));
    if (initializer)
        call_method(thread, initializer, NULL);
    return !thread->exception;
}

bool class_initialize(Thread *thread, Class *cls)
{
    ASSERT_IN_VM(thread);
    if (LIKELY(class_is_initialized(cls)) || __atomic_load_n(&cls->initializer, __ATOMIC_RELAXED) == thread)
        return true;
    Object *mirror = class_mirror(cls);
    ROOT(thread, mirror);
    if (!native_stack_check(thread) || !class_link(thread, cls) ||
        (cls->preset && !preset_decide(thread, cls)))
        return false;
    ClassState found = claim(thread, cls);
    if (found != CLASS_LINKED)
        return found != CLASS_ERRONEOUS || refuse_erroneous(thread, cls);

    EMIT(EVENT_CLASS_CHANGED, .cls = cls);
    if (!class_set_constant_values(thread, cls)) {
        release(cls, CLASS_LINKED); /* None of its code has run, so a later use may try again. */
        return false;
    }
    if (!run_initializers(thread, cls))
        return fail(thread, cls);
    release(cls, CLASS_INITIALIZED);
    return true;
}

Class *class_initialize_boot(Thread *thread, const char *name)
{
    Class *cls = class_load_boot(thread, name);
    return cls && class_initialize(thread, cls) ? cls : NULL;
}
