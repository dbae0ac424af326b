/* constants.c: method types, method handles and dynamically computed constants (JVMS 5.4.3.5, 5.4.3.6).
 *
 * The VM resolves the classes and members that such an entry names, and the class library makes the
 * object. Threads may race to do so: the first outcome, a value or an error, stands for all. */
#include "cjvm/heap.h"
#include "cjvm/linkage.h"

/* ---- Method types ---- */

static Class *resolve_type(Thread *thread, Class *from, const char *type)
{
    Class *cls = class_load_type(thread, from->loader, type);
    return cls && class_check_access(thread, from, cls) ? cls : NULL;
}

bool signature_load(Thread *thread, Class *from, const Symbol *descriptor, Signature *signature)
{
    signature->count = 0;
    const char *type = descriptor->text + 1;
    for (; *type != ')'; type = descriptor_skip(type)) {
        if (signature->count == UINT8_MAX)
            return THROW(thread, IllegalArgumentException, "bad parameter count %d",
                         descriptor_argument_slots(descriptor->text));
        Class *cls = signature->parameters[signature->count++] = resolve_type(thread, from, type);
        if (!cls)
            return false;
    }
    signature->result = resolve_type(thread, from, type + 1);
    return signature->result;
}

Object *method_type_of(Thread *thread, Class *from, const Symbol *descriptor)
{
    Signature signature;
    if (!signature_load(thread, from, descriptor, &signature))
        return NULL;
    Object *parameters = array_new(thread, vm->known.class_array, signature.count);
    if (!parameters)
        return NULL;
    for (int i = 0; i < signature.count; i++)
        array_store_ref(parameters, i, class_mirror(signature.parameters[i]));
    return jdk_method_type(thread, signature.result, parameters);
}

/* A MethodType for a method descriptor, or a Class for a field descriptor. */
static Object *type_of(Thread *thread, Class *from, const Symbol *descriptor)
{
    if (descriptor->text[0] == '(')
        return method_type_of(thread, from, descriptor);
    Class *cls = resolve_type(thread, from, descriptor->text);
    return cls ? class_mirror(cls) : NULL;
}

/* Loads the classes that type_of would. */
static bool type_load(Thread *thread, Class *from, const Symbol *descriptor)
{
    Signature signature;
    return descriptor->text[0] == '(' ? signature_load(thread, from, descriptor, &signature)
                                      : resolve_type(thread, from, descriptor->text) != NULL;
}

/* ---- Method handles ---- */

static bool check_reference_tag(Thread *thread, const Class *from, int member, const Class *cls)
{
    ConstantTag tag = from->pool.tags[member];
    if (tag == CONSTANT_Fieldref || (tag == CONSTANT_InterfaceMethodref) == class_is_interface(cls))
        return true;
    AUTO_FREE char *name = class_binary_name(cls);
    return THROW(thread, IncompatibleClassChangeError,
                 "Inconsistent constant pool data in classfile for class %s. Method '%s%s' at index %d is %s",
                 name, pool_member_name(&from->pool, member)->text,
                 pool_member_descriptor(&from->pool, member)->text, member,
                 tag == CONSTANT_Methodref ? "CONSTANT_MethodRef and should be CONSTANT_InterfaceMethodRef"
                                           : "CONSTANT_InterfaceMethodRef and should be CONSTANT_MethodRef");
}

void *resolve_handle_member(Thread *thread, Class *from, int index, Class **named)
{
    const ConstantPool *pool = &from->pool;
    ReferenceKind kind = pool->entries[index].first;
    int member = pool->entries[index].second;
    const Symbol *name = pool_member_name(pool, member), *descriptor = pool_member_descriptor(pool, member);
    Class *cls = *named = resolve_class(thread, from, pool->entries[member].first);
    if (!cls || !check_reference_tag(thread, from, member, cls))
        return NULL;
    if (reference_is_to_field(kind))
        return resolve_field_in(thread, from, cls, name, descriptor);
    return resolve_method_of_kind(thread, from, kind, cls, name, descriptor);
}

bool handle_names(const ConstantPool *pool, int index, const char *class_name, const char *name)
{
    if (pool->tags[index] != CONSTANT_MethodHandle || pool->entries[index].first != REF_invokeStatic)
        return false;
    int member = pool->entries[index].second;
    return strcmp(pool_member_name(pool, member)->text, name) == 0 &&
           strcmp(pool_symbol(pool, pool->entries[member].first)->text, class_name) == 0;
}

static Object *method_handle_of(Thread *thread, Class *from, int index)
{
    const ConstantPool *pool = &from->pool;
    ReferenceKind kind = pool->entries[index].first;
    int member = pool->entries[index].second;
    /* The class library resolves the member again, but its errors are not those of a bytecode. */
    Class *cls;
    if (!resolve_handle_member(thread, from, index, &cls))
        return NULL;
    Object *type = type_of(thread, from, pool_member_descriptor(pool, member));
    if (!type)
        return NULL;
    ROOT(thread, type);
    Object *name_string = string_of_symbol(thread, pool_member_name(pool, member));
    if (!name_string)
        return NULL;
    return jdk_method_handle(thread, from, kind, cls, name_string, type);
}

/* ---- Bootstrap methods ---- */

/* Entries differ in length, so the first use of the attribute notes where each one starts. */
static const uint32_t *bootstrap_offsets(Class *cls, Bytes attribute)
{
    uint32_t *offsets = atomic_load_explicit(&cls->bootstrap_offsets, memory_order_acquire);
    if (offsets)
        return offsets;
    int count = read_u2(attribute.data);
    offsets = arena_alloc(&cls->version_keeper->arena, count * sizeof *offsets);
    uint32_t at = 2;
    for (int i = 0; i < count; i++) {
        offsets[i] = at;
        at += 4 + 2 * read_u2(attribute.data + at + 2);
    }
    atomic_store_explicit(&cls->bootstrap_offsets, offsets, memory_order_release);
    return offsets;
}

Bootstrap bootstrap_of(Class *cls, int index)
{
    Bytes attribute = attribute_find(cls, cls->attributes, "BootstrapMethods");
    const uint8_t *entry = attribute.data + bootstrap_offsets(cls, attribute)[cls->pool.entries[index].first];
    return (Bootstrap){read_u2(entry), read_u2(entry + 2), entry + 4};
}

/* The value of a loadable entry, boxed if it is primitive. A Dynamic one may be null. */
static Object *loadable_constant(Thread *thread, Class *from, int index)
{
    Value number = from->pool.entries[index].number;
    Handle handle;
    switch (from->pool.tags[index]) {
    case CONSTANT_Integer: return value_box(thread, 'I', number);
    case CONSTANT_Float: return value_box(thread, 'F', number);
    case CONSTANT_Long: return value_box(thread, 'J', number);
    case CONSTANT_Double: return value_box(thread, 'D', number);
    case CONSTANT_Class: {
        Class *cls = resolve_class(thread, from, index);
        return cls ? class_mirror(cls) : NULL;
    }
    case CONSTANT_String: handle = resolve_string(thread, from, index); break;
    default: handle = resolve_dynamic_constant(thread, from, index); break;
    }
    return handle ? ref_decode(*handle) : NULL;
}

static Object *static_arguments(Thread *thread, Class *from, const Bootstrap *bootstrap)
{
    Object *arguments = array_new(thread, vm->known.object_array, bootstrap->argument_count);
    if (!arguments)
        return NULL;
    ROOT(thread, arguments);
    for (int i = 0; i < bootstrap->argument_count; i++) {
        Object *argument = loadable_constant(thread, from, bootstrap_argument(bootstrap, i));
        if (thread->exception)
            return NULL;
        array_store_ref(arguments, i, argument);
    }
    return arguments;
}

static void wrap_unless_error(Thread *thread)
{
    if (thread->exception && !class_is_subtype(class_of(thread->exception), vm->known.error_class))
        throw_wrapped(thread, JAVA_LANG(BootstrapMethodError), "bootstrap method initialization exception");
}

Object *bootstrap_run(Thread *thread, Class *from, int index, Object *appendix_box)
{
    Object *type = NULL, *arguments = NULL;
    ROOT(thread, appendix_box);
    ROOT(thread, type);
    ROOT(thread, arguments);
    Bootstrap bootstrap = bootstrap_of(from, index);
    Handle method = resolve_dynamic_constant(thread, from, bootstrap.method);
    if (method)
        type = type_of(thread, from, pool_member_descriptor(&from->pool, index));
    if (type)
        arguments = static_arguments(thread, from, &bootstrap);
    Object *name = arguments ? string_of_symbol(thread, pool_member_name(&from->pool, index)) : NULL;
    Object *result = NULL;
    if (name) {
        Object *specifier[] = {ref_decode(*method), name, type, arguments, appendix_box};
        result = jdk_run_bootstrap(thread, from, index, specifier);
    }
    wrap_unless_error(thread);
    return result;
}

/* Loads what resolving a loadable entry would, and fails as that would, but makes no object. */
static bool load_classes_of(Thread *thread, Class *from, int index)
{
    const ConstantPool *pool = &from->pool;
    Class *named;
    const Symbol *type;
    switch (pool->tags[index]) {
    case CONSTANT_Class: return resolve_class(thread, from, index);
    case CONSTANT_MethodType:
        return resolution_check_failure(thread, from, index, 0) &&
               type_load(thread, from, pool_symbol(pool, index));
    case CONSTANT_MethodHandle:
        type = pool_member_descriptor(pool, pool->entries[index].second);
        return resolution_check_failure(thread, from, index, 0) &&
               resolve_handle_member(thread, from, index, &named) && type_load(thread, from, type);
    default: return true;
    }
}

bool bootstrap_load_classes(Thread *thread, Class *from, int index)
{
    Bootstrap bootstrap = bootstrap_of(from, index);
    bool loaded = type_load(thread, from, pool_member_descriptor(&from->pool, index));
    for (int i = 0; loaded && i < bootstrap.argument_count; i++)
        loaded = load_classes_of(thread, from, bootstrap_argument(&bootstrap, i));
    wrap_unless_error(thread);
    return loaded;
}

/* ---- Resolution ---- */

static Object *compute_constant(Thread *thread, Class *from, int index)
{
    switch (from->pool.tags[index]) {
    case CONSTANT_MethodType: return method_type_of(thread, from, pool_symbol(&from->pool, index));
    case CONSTANT_MethodHandle: return method_handle_of(thread, from, index);
    default: return bootstrap_run(thread, from, index, NULL);
    }
}

Handle resolve_dynamic_constant(Thread *thread, Class *from, int index)
{
    ConstantPool *pool = &from->pool;
    Handle handle = pool_resolved(pool, index);
    if (handle)
        return handle;
    PIN_VERSION(thread, from);
    /* A constant may be its own static argument. */
    if (!native_stack_check(thread) || !resolution_check_failure(thread, from, index, 0))
        return NULL;
    Object *value = compute_constant(thread, from, index);
    handle = thread->exception ? NULL : loader_new_handle(from->version_keeper, value);
    return resolution_publish(thread, from, index, 0, &pool->entries[index].resolved, handle);
}
