/* members.c: the methods behind method handles.
 *
 * The class library builds every method handle from five primitives. invokeBasic calls a handle whose
 * type is known to fit, and linkToStatic, linkToSpecial, linkToVirtual and linkToInterface call the
 * member that their last argument names. They are signature polymorphic, so the VM makes a Method
 * for each erased descriptor that they are called with: native, hidden and TRAIT_POLYMORPHIC. */
#include "cjvm/linkage.h"

/* ---- A Method for each descriptor ---- */

typedef struct InvokeState {
    Table natives; /* Of Method, by name and erased descriptor. */
} InvokeState;

static pthread_mutex_t natives_lock = PTHREAD_MUTEX_INITIALIZER;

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
    Method key = {.name = model->name, .descriptor = descriptor_erase(descriptor)};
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

/* ---- Resolving the method that a handle names ---- */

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
