/* warm_up.c: does in advance what programs would otherwise do as they first use the class library.
 *
 * Loading a class has no effect that a program can see. Initialising a class, or linking a call site, runs
 * Java code that may have one. So each such step is first tried in a forked copy of the VM, which watch.c
 * ends at the first sign of such an effect. Only the steps that pass are taken for real. */
#include "snapshot.h"

#include "cjvm/interpreter.h"
#include "cjvm/jdk/run_state.h"
#include "cjvm/metaspace/shelves.h"

#include <unistd.h>

#define VAR_HANDLE "java/lang/invoke/VarHandle"

/* Initialising `cls` or, if that is NULL, linking the call site at `bci` in `method`. */
typedef struct WarmUpTask {
    Class *cls;
    Method *method;
    int bci;
    const Field *handle; /* The static field that holds the VarHandle of such a call. */
} WarmUpTask;

/* ---- Loading ---- */

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static void load(Thread *thread, const char *name)
{
    Module *module = built_in_module_of(symbol_of(name));
    if (module)
        shelf_stock(thread, module, symbol_of(name));
    thread->exception = NULL; /* A jlink image may lack a superclass. */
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
        load(thread, names[i]);
        free(names[i]);
    }
}

Buffer list_classes(void)
{
    size_t count = 0;
    for (const Loader *loader = vm->loaders; loader; loader = loader->next)
        for (const Class *cls = loader->classes; cls; cls = cls->next)
            count++;
    Buffer list = {0};
    Class **classes = buffer_extend(&list, count * sizeof(Class *));
    for (const Loader *loader = vm->loaders; loader; loader = loader->next)
        for (Class *cls = loader->classes; cls; cls = cls->next)
            classes[--count] = cls;
    return list;
}

/* ---- Trials ---- */

static bool take_step(Thread *thread, const WarmUpTask *step)
{
    if (step->cls)
        return class_initialize(thread, step->cls);
    const Field *handle = step->handle;
    if (handle && !class_is_initialized(handle->owner))
        return true;
    Slot argument = handle ? FIELD_AT(Ref, class_mirror(handle->owner), handle->offset) : 0;
    return call_site_link(thread, step->method, step->bci, &argument);
}

/* Tries steps in a fork until one fails, takes those that passed, and goes on after the one that did not. */
static void take_harmless_steps(Thread *thread, const WarmUpTask *steps, size_t count)
{
    volatile size_t *passed = fork_shared_memory(sizeof *passed);
    for (size_t next = 0; next < count; next++) {
        *passed = next;
        pid_t trial = fork_helper();
        if (trial == 0) {
            while (*passed < count && take_step(thread, &steps[*passed]))
                ++*passed;
            _exit(EXIT_SUCCESS);
        }
        if (!fork_await(trial, NULL))
            break;
        for (; next < *passed; next++)
            if (!take_step(thread, &steps[next]))
                _exit(EXIT_FAILURE);
    }
    os_release((void *)passed, sizeof *passed);
}

/* A call on a VarHandle is linked for the handle that it expects. In the JDK that is the constant which the
 * method has loaded last, and a wrong guess would only make the call slower. */
static void add_call_sites(Buffer *steps, Method *method)
{
    const ConstantPool *pool = &method->owner->pool;
    const Field *handle = NULL;
    EACH_BYTECODE (at, method) {
        if (at.opcode == BC_invokedynamic) {
            buffer_append(steps, &(WarmUpTask){.method = method, .bci = at.bci}, sizeof(WarmUpTask));
        } else if (at.opcode == BC_getstatic &&
                   pool_member_descriptor(pool, at.index) == SYMBOL("L" VAR_HANDLE ";")) {
            handle = class_declared_field(method->owner, pool_member_name(pool, at.index), NULL);
        } else if (handle && handle->flags & ACC_STATIC && at.opcode == BC_invokevirtual &&
                   pool_symbol(pool, pool->entries[at.index].first) == SYMBOL(VAR_HANDLE)) {
            const Class *cls = class_find_loaded(vm->boot_loader, SYMBOL(VAR_HANDLE));
            const Method *callee =
                cls ? class_declared_method(cls, pool_member_name(pool, at.index), NULL) : NULL;
            if (callee && callee->traits & TRAIT_POLYMORPHIC)
                buffer_append(steps, &(WarmUpTask){.method = method, .bci = at.bci, .handle = handle},
                              sizeof(WarmUpTask));
        }
    }
}

/* ---- The order of work ---- */

static bool is_common(const Class *cls)
{
    return patterns_match(jdk_common_classes, cls->name->text);
}

/* Whether initialising the class runs any initialiser. In the lean image none may, since it could load
 * classes that an agent must see. */
static bool runs_java(const Class *cls)
{
    for (uint32_t i = 0; i < cls->interface_count; i++)
        if (!class_is_initialized(cls->interfaces[i]) && runs_java(cls->interfaces[i]))
            return true;
    return class_declared_method(cls, vm->clinit_name, NULL) ||
           (cls->super && !class_is_initialized(cls->super) && runs_java(cls->super));
}

static int compare_classes(const void *first, const void *second)
{
    return strcmp((*(Class *const *)first)->name->text, (*(Class *const *)second)->name->text);
}

Buffer list_classes_by_name(void)
{
    Buffer classes = list_classes();
    qsort(classes.data, ITEM_COUNT(Class *, classes), sizeof(Class *), compare_classes);
    return classes;
}

/* Whatever the rehearsal used is loaded first, and so lies close together. But that differs a little from one
 * machine to another, so it has no say in what Java runs, or in what order. A seed must give the same run
 * from every snapshot of a JDK. */
void warm_up(Thread *thread, ImageKind kind)
{
    watch_strictly(false);
    AUTO_BUFFER names = rehearse_loading(thread, kind);
    watch_strictly(true);
    shelves_are_being_stocked = kind == IMAGE_FULL;
    for (size_t at = 0; at < names.size; at += strlen(names.data + at) + 1)
        load(thread, names.data + at);
    if (kind == IMAGE_FULL)
        load_common_classes(thread);
    AUTO_BUFFER classes = list_classes_by_name();
    AUTO_BUFFER steps = {0};
    EACH (Class *, cls, classes)
        if (class_link(thread, *cls) && !class_is_initialized(*cls) &&
            (!runs_java(*cls) || (kind == IMAGE_FULL && is_common(*cls))))
            buffer_append(&steps, &(WarmUpTask){.cls = *cls}, sizeof(WarmUpTask));
    EACH (Class *, cls, classes)
        if (kind == IMAGE_FULL && is_common(*cls) && patterns_match(jdk_linked_classes, (*cls)->name->text))
            for (uint32_t i = 0; i < (*cls)->method_count; i++)
                add_call_sites(&steps, &(*cls)->methods[i]);
    take_harmless_steps(thread, ITEMS(WarmUpTask, steps), ITEM_COUNT(WarmUpTask, steps));
    if (kind == IMAGE_FULL)
        presets_make(thread);
    watch_strictly(false);
}
