/* translate_all.c: resolves and translates every method in advance, so that running one writes to no page of
 * the snapshot. Neither has an effect that a program can see. */
#include "snapshot.h"

#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"
#include "cjvm/natives.h"

/* ---- Resolving ---- */

static bool is_loaded(const ConstantPool *pool, int class_index)
{
    const Symbol *name = pool_symbol(pool, class_index);
    size_t dimensions = strspn(name->text, "[");
    if (dimensions && name->text[dimensions] != 'L')
        return true;
    if (dimensions)
        name = symbol_find(name->text + dimensions + 1, name->length - dimensions - 2);
    return name && class_find_loaded(vm->boot_loader, name);
}

/* Resolves what a bytecode refers to, unless that would load another class. */
static void resolve_operand(Thread *thread, Method *method, const Bytecode *at)
{
    Class *owner = method->owner;
    const ConstantPool *pool = &owner->pool;
    bool is_member = at->opcode >= BC_getstatic && at->opcode <= BC_invokeinterface;
    if (is_member && is_loaded(pool, pool->entries[at->index].first)) {
        if (at->opcode <= BC_putfield)
            link_field(thread, method, at->opcode, at->index);
        else
            link_method(thread, method, at->opcode, at->index);
    } else if (at->opcode == BC_ldc && pool->tags[at->index] == CONSTANT_String) {
        /* A string's first hashCode writes to it, which would copy its page. */
        Handle string = resolve_string(thread, owner, at->index);
        if (string)
            CALL(thread, "java/lang/String", "hashCode", "()I", OBJECT_VALUE(ref_decode(*string)));
    } else if (at->opcode == BC_new || at->opcode == BC_anewarray || at->opcode == BC_checkcast ||
               at->opcode == BC_instanceof || at->opcode == BC_ldc) {
        Class *cls = pool->tags[at->index] == CONSTANT_Class && is_loaded(pool, at->index)
                         ? resolve_class(thread, owner, at->index)
                         : NULL;
        if (cls && at->opcode == BC_anewarray)
            class_array_of(thread, cls);
    }
    thread->exception = NULL; /* It will be thrown again if the bytecode ever runs. */
}

/* ---- Translating ---- */

static bool may_run(const Method *method)
{
    const Class *cls = method->owner;
    return cls->state != CLASS_LOADED && !(method->name == vm->clinit_name && class_is_initialized(cls)) &&
           !(method->flags & ACC_ABSTRACT) && !(method->traits & TRAIT_POLYMORPHIC);
}

/* Code that has run is scattered and, until it is hot, writes to itself as it runs again. */
static void drop_code(void)
{
    for (Class *cls = vm->boot_loader->classes; cls; cls = cls->next)
        for (uint32_t i = 0; i < cls->method_count; i++)
            if (cls->methods[i].code->effort != EFFORT_HOT)
                cls->methods[i].code = vm->untranslated;
}

/* All the methods that may run, as Method pointers. Those of the rehearsal come first, and again later. */
static Buffer list_methods(Thread *thread)
{
    drop_code();
    AUTO_BUFFER rehearsed = rehearse_calls(thread);
    AUTO_BUFFER classes = list_classes();
    Buffer methods = {0};
    EACH (Method *, method, rehearsed)
        if (may_run(*method))
            buffer_append(&methods, method, sizeof(Method *));
    EACH (Class *, cls, classes)
        for (Method *method = (*cls)->methods; method < (*cls)->methods + (*cls)->method_count; method++)
            if (may_run(method))
                buffer_append(&methods, &method, sizeof(Method *));
    return methods;
}

void translate_all(Thread *thread)
{
    AUTO_BUFFER methods = list_methods(thread);
    EACH (Method *, method, methods)
        EACH_BYTECODE (at, *method)
            resolve_operand(thread, *method, &at);
    drop_code(); /* Resolving has run some Java. */
    EACH (Method *, method, methods)
        method_translate_ahead(*method);
    AUTO_BUFFER classes = list_classes();
    EACH (Class *, cls, classes) {
        for (Method *method = (*cls)->methods; method < (*cls)->methods + (*cls)->method_count; method++)
            if (method->flags & ACC_NATIVE)
                native_bind_ahead(method);
        if ((*cls)->state != CLASS_LOADED)
            class_select_ahead(thread, *cls);
    }
}
