/* warm_up.c: does in advance what programs would otherwise do as they first use the class library.
 *
 * Loading, resolving and translating have no effect that a program can see. Initialising a class, or linking
 * a call site, runs Java code that may. So each such step is first tried in a forked copy of the VM, which
 * watch.c ends at the first sign of that. Only the steps that pass are taken for real. */
#include "snapshot.h"

#include "cjvm/classfile/bytecode.h"
#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"
#include "cjvm/natives.h"
#include "cjvm/natives/run_state.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define VAR_HANDLE "java/lang/invoke/VarHandle"

/* Initialising `cls` or, if that is NULL, linking the call site at `bci` in `method`. */
typedef struct Step {
    Class *cls;
    Method *method;
    int bci;
    const Field *handle; /* The static field that holds the VarHandle of such a call. */
} Step;

/* ---- Loading ---- */

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

/* In the order of their names, so that classes which are used together share pages. */
static void load_common_classes(Thread *thread)
{
    const Jimage *image = boot_image(NULL);
    AUTO_FREE char **names = checked_calloc(image->slot_count, sizeof *names);
    size_t count = 0;
    for (uint32_t slot = 0; slot < image->slot_count; slot++) {
        names[count] = jimage_class_at(image, slot);
        if (names[count] && patterns_match(jdk_common_classes, names[count]))
            count++;
        else
            free(names[count]);
    }
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count; i++) {
        class_try_load(thread, vm->boot_loader, symbol_of(names[i]));
        thread->exception = NULL; /* A jlink image may lack a superclass. */
        free(names[i]);
    }
}

Buffer list_classes(void)
{
    size_t count = 0;
    for (const Class *cls = vm->boot_loader->classes; cls; cls = cls->next)
        count++;
    Buffer list = {0};
    Class **classes = buffer_extend(&list, count * sizeof(Class *));
    for (Class *cls = vm->boot_loader->classes; cls; cls = cls->next)
        classes[--count] = cls;
    return list;
}

#define EACH_BYTECODE(at, method) \
    for (Bytecode at = {0}; (method)->bytecode && at.next < (method)->code_length && \
                            (at = bytecode_at(method, at.next), true);)

/* ---- Trials ---- */

static bool take_step(Thread *thread, const Step *step)
{
    if (step->cls)
        return class_initialize(thread, step->cls);
    const Field *handle = step->handle;
    if (handle && !class_is_initialized(handle->owner))
        return true;
    Slot argument = handle ? FIELD_AT(Ref, class_mirror(handle->owner), handle->offset) : 0;
    return call_site_link(thread, step->method, step->bci, &argument);
}

static void take_harmless_steps(Thread *thread, const Step *steps, size_t count)
{
    volatile size_t *passed =
        mmap(NULL, sizeof *passed, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (size_t next = 0; passed != MAP_FAILED && next < count; next++) {
        *passed = next;
        pid_t trial = fork_helper();
        if (trial == 0) {
            while (*passed < count && take_step(thread, &steps[*passed]))
                ++*passed;
            _exit(EXIT_SUCCESS);
        }
        if (trial < 0 || waitpid(trial, NULL, 0) < 0)
            return;
        for (; next < *passed; next++)
            if (!take_step(thread, &steps[next]))
                _exit(EXIT_FAILURE);
    }
}

/* A call on a VarHandle is linked for the handle that it expects. In the JDK that is the constant which the
 * method has loaded last, and a wrong guess would only make the call slower. */
static void add_call_sites(Buffer *steps, Method *method)
{
    const ConstantPool *pool = &method->owner->pool;
    const Field *handle = NULL;
    EACH_BYTECODE (at, method) {
        if (at.opcode == BC_invokedynamic) {
            buffer_append(steps, &(Step){.method = method, .bci = at.bci}, sizeof(Step));
        } else if (at.opcode == BC_getstatic &&
                   pool_member_descriptor(pool, at.index) == SYMBOL("L" VAR_HANDLE ";")) {
            handle = class_declared_field(method->owner, pool_member_name(pool, at.index), NULL);
        } else if (handle && handle->flags & ACC_STATIC && at.opcode == BC_invokevirtual &&
                   pool_symbol(pool, pool->entries[at.index].first) == SYMBOL(VAR_HANDLE)) {
            const Class *cls = class_find_loaded(vm->boot_loader, SYMBOL(VAR_HANDLE));
            const Method *callee =
                cls ? class_declared_method(cls, pool_member_name(pool, at.index), NULL) : NULL;
            if (callee && callee->traits & TRAIT_POLYMORPHIC)
                buffer_append(steps, &(Step){.method = method, .bci = at.bci, .handle = handle},
                              sizeof(Step));
        }
    }
}

/* ---- Resolving and translating ---- */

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

/* ---- The order of work ---- */

/* Whatever the rehearsal used comes first, and so lies close together. */
void warm_up(Thread *thread)
{
    watch_strictly(false);
    rehearse_loading(thread);
    watch_strictly(true);
    load_common_classes(thread);
    AUTO_BUFFER classes = list_classes();
    AUTO_BUFFER steps = {0};
    EACH (Class *, cls, classes)
        if (class_link(thread, *cls) && !class_is_initialized(*cls))
            buffer_append(&steps, &(Step){.cls = *cls}, sizeof(Step));
    EACH (Class *, cls, classes)
        if (patterns_match(jdk_linked_classes, (*cls)->name->text))
            for (uint32_t i = 0; i < (*cls)->method_count; i++)
                add_call_sites(&steps, &(*cls)->methods[i]);
    take_harmless_steps(thread, (Step *)steps.data, steps.size / sizeof(Step));
    watch_strictly(false);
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
