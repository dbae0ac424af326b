/* members.c: the methods behind method handles.
 *
 * The class library builds every method handle from five primitives. invokeBasic calls a handle whose
 * type is known to fit, and linkToStatic, linkToSpecial, linkToVirtual and linkToInterface call the
 * member that their last argument names. They are signature polymorphic, so the VM makes a Method
 * for each descriptor that they are called with. */
#include "linking.h"

typedef struct InvokeState {
    Table natives; /* Of Method, by name and erased descriptor. */
} InvokeState;

static pthread_mutex_t natives_lock = PTHREAD_MUTEX_INITIALIZER;

HandleOffsets handle_offsets(void)
{
    return (HandleOffsets){
        .handle_form = FIELD(METHOD_HANDLE, "form"),
        .form_entry = FIELD(LAMBDA_FORM, "vmentry"),
        .member_target = FIELD(MEMBER_NAME, "vmtarget"),
    };
}

Field *named_field(const Class *cls, const char *name)
{
    const Symbol *symbol = symbol_of(name);
    Field *field = NULL;
    for (; cls && !field; cls = cls->super)
        field = class_declared_field(cls, symbol, NULL);
    return field;
}

Value named_value(const Object *object, const char *name)
{
    const Field *field = named_field(class_of(object), name);
    return value_load(object, field->offset, field->descriptor->text[0]);
}

void descriptor_append(Buffer *out, const Class *cls)
{
    if (!class_is_array(cls))
        buffer_append(out, &cls->type, 1);
    if (!class_is_primitive(cls))
        buffer_append(out, cls->name->text, cls->name->length);
    if (cls->type == 'L')
        buffer_append(out, ";", 1);
}

void descriptor_append_erased(Buffer *out, char type)
{
    if (type_is_reference(type))
        buffer_append(out, OBJECT_TYPE, strlen(OBJECT_TYPE));
    else
        buffer_append(out, strchr("ZBCS", type) ? "I" : &type, 1);
}

static const Symbol *erase(const Symbol *descriptor)
{
    AUTO_BUFFER erased = {0};
    const char *type = descriptor->text + 1;
    buffer_append(&erased, "(", 1);
    for (; *type != ')'; type = descriptor_skip(type))
        descriptor_append_erased(&erased, *type);
    buffer_append(&erased, ")", 1);
    descriptor_append_erased(&erased, type[1]);
    return symbol_intern(erased.data, erased.size);
}

static bool same_native(const void *entry, const void *key)
{
    const Method *first = entry, *second = key;
    return first->name == second->name && first->descriptor == second->descriptor;
}

static Method *native_new(const Method *model, const Symbol *descriptor)
{
    Method *method = arena_alloc(&vm->arena, sizeof *method);
    method->code = vm->untranslated;
    method->owner = model->owner;
    method->name = model->name;
    method->descriptor = descriptor;
    method->vtable_index = NOT_VIRTUAL;
    method->flags = ACC_NATIVE | ACC_FINAL | ACC_SYNTHETIC | (model->flags & ACC_STATIC);
    method->traits = TRAIT_HIDDEN | (model->traits & TRAIT_POLYMORPHIC);
    method->argument_slots =
        (uint16_t)(descriptor_argument_slots(descriptor->text) + !(model->flags & ACC_STATIC));
    method->max_locals = method->argument_slots;
    method->return_type = descriptor_return_type(descriptor->text);
    return method;
}

Method *erased_native(const Method *model, const Symbol *descriptor)
{
    Method key = {.name = model->name, .descriptor = erase(descriptor)};
    uint32_t hash = key.name->hash ^ key.descriptor->hash;

    pthread_mutex_lock(&natives_lock);
    if (!vm->invoke)
        vm->invoke = arena_alloc(&vm->arena, sizeof(InvokeState));
    Method *method = table_find(&vm->invoke->natives, hash, same_native, &key);
    if (!method) {
        method = native_new(model, key.descriptor);
        table_insert(&vm->invoke->natives, &vm->arena, hash, method);
    }
    pthread_mutex_unlock(&natives_lock);
    return method;
}

Method *linker_method(const Method *declared, const Symbol *descriptor)
{
    /* invoke, invokeExact and the access modes of VarHandle are public; the primitives are not. */
    bool is_primitive = declared->traits & TRAIT_POLYMORPHIC && !(declared->flags & ACC_PUBLIC);
    return is_primitive ? erased_native(declared, descriptor) : NULL;
}

static bool throw_about_method(Thread *thread, const char *error, const char *complaint, const Method *method)
{
    AUTO_FREE char *name = method_source_name(method);
    return throw_new(thread, error, "%s'%s'", complaint, name);
}

static bool check_class_fits_kind(Thread *thread, const Class *cls, ReferenceKind kind)
{
    if (kind != (class_is_interface(cls) ? REF_invokeVirtual : REF_invokeInterface))
        return true;
    AUTO_FREE char *name = class_binary_name(cls);
    if (class_is_interface(cls))
        return THROW(thread, IncompatibleClassChangeError, "Found interface %s, but class was expected",
                     name);
    return THROW(thread, IncompatibleClassChangeError, "Found class %s, but interface was expected", name);
}

static bool check_method_fits_kind(Thread *thread, const Class *cls, const Method *method, ReferenceKind kind)
{
    const char *mismatch = JAVA_LANG(IncompatibleClassChangeError);
    if (kind == REF_invokeStatic)
        return method->flags & ACC_STATIC ||
               throw_about_method(thread, mismatch, "Expected static method ", method);
    if (method->flags & ACC_STATIC)
        return throw_about_method(thread, mismatch, "Expecting non-static method ", method);
    if (method->name == vm->init_name && method->owner != cls)
        return throw_about_method(thread, JAVA_LANG(NoSuchMethodError), "", method);
    if (kind == REF_invokeSpecial && method->flags & ACC_ABSTRACT)
        return throw_about_method(thread, JAVA_LANG(AbstractMethodError), "", method);
    return true;
}

Method *resolve_method_of_kind(Thread *thread, Class *from, ReferenceKind kind, Class *cls,
                               const Symbol *name, const Symbol *descriptor)
{
    if (!check_class_fits_kind(thread, cls, kind))
        return NULL;
    Method *method = resolve_method_in(thread, from, cls, name, descriptor);
    if (!method || !check_method_fits_kind(thread, cls, method, kind))
        return NULL;
    Method *linker = linker_method(method, descriptor);
    return linker ? linker : method;
}
