/* versions.c: giving a class a new version, and finding its old ones. See cjvm/metaspace/versions.h. */
#include "classes.h"

#include "cjvm/runtime/options.h"

/* ---- The draft ---- */

static RedefinitionError take_error(Thread *thread, RedefinitionError usual)
{
    bool no_memory =
        class_extends_boot_class(class_of(thread->exception), SYMBOL(JAVA_LANG(OutOfMemoryError)));
    thread->exception = NULL;
    return no_memory ? REDEFINITION_OUT_OF_MEMORY : usual;
}

/* A full collection marks the Loader of each ClassLoader that it meets, so the token is one of those. */
static Loader *new_version_keeper(Thread *thread, Class *cls, size_t file_size, Object **token)
{
    if (!metaspace_make_room(thread, file_size, true) ||
        !(*token = object_new(thread, vm->known.class_loader_class)))
        return NULL;
    Loader *keeper = loader_new_keeper(cls->loader);
    FIELD_AT(Loader *, *token, vm->offsets.loader_data) = keeper;
    keeper->token = loader_new_handle(keeper, *token);
    loader_new_handle(keeper, class_mirror(cls));
    return keeper;
}

/* A Class that has the other's place among classes, but cannot have instances. */
static Class *class_copy(const Class *cls, Loader *keeper)
{
    ASSERT_AT_SAFEPOINT();
    Class *copy = arena_copy(&keeper->arena, cls, sizeof *cls);
    copy->version_keeper = keeper;
    copy->current = class_current(cls);
    copy->vtable_count = 0;
    return copy;
}

static RedefinitionError parse_draft(Class *cls, Bytes bytes, Class *draft)
{
    ParseOptions parsing = {.intern = symbols_intern,
                            .loader = draft->version_keeper,
                            .name = cls->name->text,
                            .newest_version = vm->known.class_class->major_version,
                            .enable_preview = options.enable_preview};
    __attribute__((cleanup(classfile_free))) ClassFile file;
    if (!classfile_parse(&file, bytes.data, bytes.size, &parsing))
        return strcmp(file.error_class, JAVA_LANG(UnsupportedClassVersionError)) == 0
                   ? REDEFINITION_UNSUPPORTED_VERSION
                   : REDEFINITION_INVALID_CLASS_FORMAT;
    if (file.name != cls->name)
        return REDEFINITION_NAMES_DONT_MATCH;
    if (cls->loader == vm->boot_loader)
        jdk_prepare_class(&file);
    classfile_copy(&file, draft, arena_alloc(&draft->version_keeper->arena, classfile_copy_size(&file)));
    draft->traits = file.traits | (cls->traits & TRAIT_ACCESSOR ? TRAIT_ACCESSOR | TRAIT_TRUSTED : 0);
    draft->bootstrap_offsets = NULL;
    atomic_init(&draft->pool.entries[file.this_class].resolved, meta_encode(cls));
    return check_compatibility(cls, draft, &file);
}

static void sort_methods(Class *draft, const Class *cls)
{
    AUTO_FREE Method *sorted = checked_calloc(cls->method_count, sizeof *sorted);
    for (uint32_t i = 0; i < cls->method_count; i++)
        memcpy(&sorted[i], method_counterpart(draft, &cls->methods[i]), sizeof *sorted);
    if (cls->method_count)
        memcpy(draft->methods, sorted, cls->method_count * sizeof *sorted);
    draft->method_index = cls->method_index;
}

RedefinitionError version_prepare(Thread *thread, Class *cls, Bytes file, Class **draft, Object **token)
{
    if (!class_is_modifiable(cls))
        return REDEFINITION_UNMODIFIABLE_CLASS;
    if (cls->state == CLASS_ERRONEOUS)
        return REDEFINITION_INVALID_CLASS;
    if (!class_link(thread, cls))
        return take_error(thread, REDEFINITION_INVALID_CLASS);
    Loader *keeper = new_version_keeper(thread, cls, file.size, token);
    if (!keeper)
        return take_error(thread, REDEFINITION_OUT_OF_MEMORY);
    ROOT_AT(thread, token_root, token);
    safepoint_begin(thread); /* Other threads fill in a class's members as they first need them. */
    *draft = class_copy(cls, keeper);
    safepoint_end(thread);
    RedefinitionError error = parse_draft(cls, file, *draft);
    if (error)
        return error;
    sort_methods(*draft, cls);
    return class_verify(thread, *draft) ? REDEFINITION_OK
                                        : take_error(thread, REDEFINITION_FAILS_VERIFICATION);
}

/* ---- Installing it ---- */

bool version_is_pinned(const Class *cls)
{
    for (const Thread *thread = threads_first(); thread; thread = thread->next)
        for (const Pin *pin = thread->native_stack.pins; pin; pin = pin->outer)
            if (pin->version == cls)
                return true;
    return false;
}

static Class *set_aside(Class *cls)
{
    Loader *keeper = cls->version_keeper;
    Class *old = class_copy(cls, keeper);
    old->methods = arena_alloc(&keeper->arena, cls->method_count * sizeof(Method));
    for (uint32_t i = 0; i < cls->method_count; i++) {
        Method *method = memcpy(&old->methods[i], &cls->methods[i], sizeof *method);
        method->owner = old;
        method->code = vm->untranslated;
        method->literal_code = 0;
    }
    if (keeper != cls->keeper)
        keeper->old_version = old;
    return old;
}

static void install_method(Method *method, const Method *draft)
{
    method->attributes = draft->attributes;
    if (!method->bytecode)
        return;
    method->code = vm->untranslated;
    method->bytecode = draft->bytecode;
    method->code_length = draft->code_length;
    method->handlers = draft->handlers;
    method->handler_count = draft->handler_count;
    method->code_attributes = draft->code_attributes;
    method->max_stack = draft->max_stack;
    method->max_locals = draft->max_locals;
    method->reference_maps = method->call_sites = method->literal_code = 0;
}

Class *version_install(Class *cls, const Class *draft)
{
    Class *old = cls->previous_version = set_aside(cls);
    cls->version++;
    cls->version_keeper = draft->version_keeper;
    if (cls->version <= LASTING_VERSIONS) /* The versions that do not last take turns in one handle. */
        cls->version_token = loader_new_handle(cls->keeper, NULL);
    *cls->version_token = *cls->version_keeper->token;

    cls->pool = draft->pool;
    cls->attributes = draft->attributes;
    cls->bootstrap_offsets = NULL;
    cls->major_version = draft->major_version;
    cls->minor_version = draft->minor_version;
    for (uint32_t i = 0; i < cls->field_count; i++)
        cls->fields[i].attributes = draft->fields[i].attributes;
    for (uint32_t i = 0; i < cls->method_count; i++)
        install_method(&cls->methods[i], &draft->methods[i]);
    return old;
}

void version_unload(const Loader *dying)
{
    if (!dying->old_version)
        return;
    Class **link = &class_current(dying->old_version)->previous_version;
    while (*link != dying->old_version)
        link = &(*link)->previous_version;
    *link = dying->old_version->previous_version;
}

/* ---- Old versions ---- */

Method *method_in_version(Method *method, uint16_t number)
{
    Class *version = method->owner;
    if ((uint16_t)version->version == number)
        return method;
    while (version && (uint16_t)version->version != number)
        version = version->previous_version;
    return version ? version->methods + (method - method->owner->methods) : NULL;
}
