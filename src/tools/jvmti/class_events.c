/* class_events.c: ClassFileLoadHook, ClassLoad and ClassPrepare.
 *
 *     class file -> incapable environments -> initial bytes -> retransformation capable ones -> class
 *
 * Retransformation starts from the initial bytes. They are kept only if a capable environment has changed
 * them: otherwise they are the loaded class's own. */
#include "environment.h"

#include "cjvm/interpreter/redefinition.h"
#include "cjvm/metaspace/modules.h"

static void free_initial_bytes(ObjectMap *map, int64_t value)
{
    Buffer *bytes = (Buffer *)value;
    if (bytes)
        buffer_free(bytes);
    free(bytes);
}

static ObjectMap initial_bytes = {.on_death = free_initial_bytes}; /* A Buffer *, by mirror. */

void initial_bytes_keep(const Class *cls, ClassDefinition *definition)
{
    Buffer *kept = NULL;
    if (definition->initial.size) {
        kept = checked_calloc(1, sizeof *kept);
        *kept = definition->initial;
        definition->initial = (Buffer){0};
    }
    free_initial_bytes(&initial_bytes, object_map_set(&initial_bytes, class_mirror(cls), (intptr_t)kept));
}

void initial_bytes_write(const Class *cls, Buffer *out)
{
    const Buffer *kept = (const Buffer *)object_map_get(&initial_bytes, class_mirror(cls));
    if (kept)
        buffer_append(out, kept->data, kept->size);
    else
        class_file_write(cls, out);
}

/* ---- The load hook ---- */

static void replace_bytes(ClassDefinition *definition, bool capable, unsigned char *bytes, jint size)
{
    if (capable && !definition->initial.size)
        buffer_append(&definition->initial, definition->bytes, definition->size);
    Buffer copy = {0}; /* Careless agents give back the very bytes that they were shown. */
    buffer_append(&copy, bytes, (size_t)MAX(size, 0));
    if (bytes != definition->bytes)
        free(bytes);
    buffer_free(&definition->transformed);
    definition->transformed = copy;
    definition->bytes = (const uint8_t *)copy.data;
    definition->size = copy.size;
}

/* Shows the bytes to the environments of one kind. `redefined` is NULL for a new class. */
static bool run_hooks(Thread *thread, ClassDefinition *definition, const Class *redefined, bool capable)
{
    POSTING(thread);
    jclass mirror = redefined ? local_new(thread, class_mirror(redefined)) : NULL;
    jobject loader = local_new(thread, loader_object(definition->loader));
    jobject domain =
        local_new(thread, redefined ? class_protection_domain(redefined) : definition->protection_domain);
    bool changed = false;
    for (Delivery delivery = {.event = JVMTI_EVENT_CLASS_FILE_LOAD_HOOK};
         delivery_next(&posting, &delivery);) {
        if (delivery.to->is_retransformation_capable != capable)
            continue;
        unsigned char *bytes = NULL;
        jint size = 0;
        ((jvmtiEventClassFileLoadHook)delivery.callback)(
            jvmti_env(delivery.to), phase_is(delivery.to, IN_PRIMORDIAL) ? NULL : posting.jni, mirror, loader,
            definition->name ? definition->name->text : NULL, domain, (jint)definition->size,
            definition->bytes, &size, &bytes);
        if (bytes)
            replace_bytes(definition, capable, bytes, size);
        changed |= bytes != NULL;
    }
    return changed;
}

void load_hook_run(Thread *thread, ClassDefinition *definition, const Class *redefined,
                   bool is_retransformation)
{
    bool changed = !is_retransformation && run_hooks(thread, definition, redefined, false);
    changed |= run_hooks(thread, definition, redefined, true);
    const Package *package =
        changed && definition->name ? package_find_for_class(definition->loader, definition->name) : NULL;
    if (package)
        module_let_read_agents(thread, package->module);
}

/* ---- Listeners ---- */

static void on_class_file_read(const Event *event)
{
    load_hook_run(event->thread, event->definition, NULL, false);
}

static void on_class_defined(const Event *event)
{
    Thread *thread = event->thread;
    if (event->definition->initial.size && event->cls->mirror)
        initial_bytes_keep(event->cls, event->definition);
    if (!notification_is_wanted(JVMTI_EVENT_CLASS_LOAD))
        return;
    POSTING(thread);
    jclass mirror = local_new(thread, class_mirror(event->cls));
    POST(ClassLoad, posting.jni, posting.current, mirror);
}

static void on_class_prepared(const Event *event)
{
    POSTING(event->thread);
    jclass mirror = local_new(event->thread, class_mirror(event->cls));
    POST(ClassPrepare, posting.jni, posting.current, mirror);
}

static void adjust(Thread *thread)
{
    if (notification_is_wanted(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK))
        classes_expect_transformers();
    listen_for(EVENT_CLASS_FILE_READ, on_class_file_read, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
    events_listen(EVENT_CLASS_DEFINED, on_class_defined);
    listen_for(EVENT_CLASS_PREPARED, on_class_prepared, JVMTI_EVENT_CLASS_PREPARE);
}

void jvmti_install_class_events(Offer *offer)
{
    offer->capabilities |= CAN(generate_all_class_hook_events) | CAN(generate_early_class_hook_events);
    offer_adjuster(offer, adjust);
}
