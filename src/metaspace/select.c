/* select.c: from the method that a call names to the method that it runs (JVMS 5.4.6, invokespecial).
 *
 * A class's method is selected by its vtable entry. An interface's is searched for, and the interpreter
 * remembers the result. */
#include "classes.h"

static Method *refuse_abstract(Thread *thread, const Class *receiver, const Method *resolved,
                               const Method *selected)
{
    if (!thread)
        return NULL;
    MESSAGE_PARTS;
    AUTO_BUFFER message = {0};
    const char *name = PART(describe_method(NULL, resolved->name, resolved->descriptor));
    buffer_printf(&message,
                  "Receiver class %s does not define or inherit an implementation of the resolved method "
                  "'%s%s' of %s %s.",
                  NAME_OF(receiver), resolved->flags & ACC_ABSTRACT ? "abstract " : "", name,
                  class_kind(resolved->owner), NAME_OF(resolved->owner));
    if (selected && selected != resolved)
        buffer_printf(&message, " Selected method is 'abstract %s'.", PART(method_source_name(selected)));
    THROW(thread, AbstractMethodError, "%s", message.data);
    return NULL;
}

static void refuse_conflict(Thread *thread, const Buffer *methods)
{
    AUTO_BUFFER message = {0};
    for (size_t i = 0; i < ITEM_COUNT(Method *, *methods); i++) {
        const Method *method = ITEMS(Method *, *methods)[i];
        buffer_printf(&message, " %s.%s", method->owner->name->text, method->name->text);
    }
    THROW(thread, IncompatibleClassChangeError, "Conflicting default methods:%s", message.data);
}

static bool inherits_default_methods(const Class *cls)
{
    for (uint32_t i = 0; i < cls->secondary_count; i++)
        if (((const Class *)meta_decode(cls->secondaries[i]))->traits & TRAIT_DEFAULT_METHODS)
            return true;
    return false;
}

static bool is_at_invokeinterface(const Thread *thread)
{
    const Code *code = thread->frames.top < thread->frames.bottom ? thread->frames.top->code : NULL;
    if (!code || !code->method->bytecode)
        return false;
    const Site *site = code_site(code, thread->pc);
    return code->scopes[site->scope].method->bytecode[site->bci] == BC_invokeinterface;
}

/* There is no default method, or there are several. java words this in its own way for a class that
 * inherits any default method at all. */
static void refuse_default(Thread *thread, const Class *cls, const Method *resolved, const Buffer *methods,
                           int count)
{
    if (!inherits_default_methods(cls) ||
        (is_at_invokeinterface(thread) && !jdk_wording().explains_interface_calls))
        refuse_abstract(thread, cls, resolved, NULL);
    else if (count)
        refuse_conflict(thread, methods);
    else
        THROW(thread, AbstractMethodError, "Method %s.%s%s is abstract", cls->name->text,
              resolved->name->text, resolved->descriptor->text);
}

/* Where no class has the method, the one maximally specific default method runs. */
static Method *select_default(Thread *thread, const Class *cls, const Method *resolved)
{
    AUTO_BUFFER methods = {0};
    list_maximally_specific(cls, resolved->name, resolved->descriptor, &methods);
    int count;
    Method *method = only_default_method(&methods, &count);
    if (count != 1 && thread)
        refuse_default(thread, cls, resolved, &methods, count);
    return method;
}

Method *find_in_classes(const Class *cls, const Method *resolved, int excluded)
{
    for (; cls; cls = cls->super) {
        Method *method = class_declared_method(cls, resolved->name, resolved->descriptor);
        if (method && !(method->flags & excluded))
            return method;
    }
    return NULL;
}

static bool check_implements(Thread *thread, const Class *receiver, const Class *interface)
{
    MESSAGE_PARTS;
    return class_is_subtype(receiver, interface) ||
           REFUSE(thread, IncompatibleClassChangeError,
                  "Class %s does not implement the requested interface %s", NAME_OF(receiver),
                  NAME_OF(interface));
}

static bool check_public(Thread *thread, const Class *receiver, const Method *method)
{
    MESSAGE_PARTS;
    return (method->flags & ACC_PUBLIC) ||
           REFUSE(thread, IllegalAccessError, "'%s'",
                  PART(describe_method(receiver, method->name, method->descriptor)));
}

Method *method_select(Thread *thread, Class *receiver, Method *resolved)
{
    Method *selected = resolved;
    if (resolved->vtable_index != NOT_VIRTUAL) {
        selected = receiver->vtable[resolved->vtable_index];
    } else if (class_is_interface(resolved->owner) && !(resolved->flags & (ACC_PRIVATE | ACC_STATIC))) {
        if (!check_implements(thread, receiver, resolved->owner))
            return NULL;
        selected = find_in_classes(receiver, resolved, ACC_PRIVATE | ACC_STATIC);
        if (!selected)
            return select_default(thread, receiver, resolved);
        if (!check_public(thread, receiver, selected))
            return NULL;
    }
    return selected->flags & ACC_ABSTRACT ? refuse_abstract(thread, receiver, resolved, selected) : selected;
}

/* ---- invokespecial ---- */

static bool is_direct_superinterface(const Class *from, const Class *interface)
{
    for (uint32_t i = 0; i < from->interface_count; i++)
        if (from->interfaces[i] == interface)
            return true;
    return false;
}

static bool check_special(Thread *thread, const Class *from, const Class *cls, const Method *resolved)
{
    MESSAGE_PARTS;
    if (resolved->name == vm->init_name) /* Constructors are not inherited. */
        return resolved->owner == cls ||
               REFUSE(thread, NoSuchMethodError, "%s: method '%s' not found", NAME_OF(cls),
                      PART(describe_method(NULL, resolved->name, resolved->descriptor)));
    return !from || !class_is_interface(cls) || cls == from || (from->traits & TRAIT_ACCESSOR) ||
           is_direct_superinterface(from, cls) ||
           REFUSE(thread, IncompatibleClassChangeError,
                  "Interface method reference: '%s', is in an indirect superinterface of %s",
                  PART(describe_method(cls, resolved->name, resolved->descriptor)), NAME_OF(from));
}

Method *method_select_special(Thread *thread, Class *from, Class *cls, Method *resolved)
{
    if (!check_special(thread, from, cls, resolved))
        return NULL;
    if (resolved->name == vm->init_name)
        return resolved;
    /* A call that names any superclass starts at the direct one, which may have gained an override. */
    const Class *start = cls;
    Method *selected = resolved;
    if (from && from != cls && from->super != cls && !class_is_interface(cls) &&
        class_is_subtype(from, cls)) {
        start = from->super;
        selected = find_in_classes(start, resolved, ACC_STATIC);
    }
    if (!selected || (selected->owner != start && class_is_interface(selected->owner))) {
        if (!selected || inherits_default_methods(start))
            return select_default(thread, start, resolved);
        cls = selected->owner;
    }
    if (!(selected->flags & ACC_ABSTRACT))
        return selected;
    MESSAGE_PARTS;
    if (thread)
        THROW(thread, AbstractMethodError, "'%s'",
              PART(describe_method(cls, resolved->name, resolved->descriptor)));
    return NULL;
}
