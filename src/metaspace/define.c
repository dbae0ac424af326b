/* define.c: deriving a class from a class file (JVMS 5.3.5).
 *
 * An arena cannot take memory back, and a program may try a bad class any number of times. So the class
 * is first a draft in malloc memory, and moves into its loader's arena once nothing can go wrong. */
#include "classes.h"

#include "cjvm/runtime/events.h"
#include "cjvm/runtime/options.h"
#include "cjvm/runtime/seeded.h"

/* About how many bytes of metaspace a byte of a class file becomes. */
enum { GROWTH = 2 };

/* ---- What the VM must know of a few classes of the bootstrap loader ---- */

static const struct {
    char name[40];
    uint8_t shape;
    uint16_t traits;
} special_classes[] = {
    {"java/lang/Class", SHAPE_MIRROR, 0},
    {"java/lang/ClassLoader", SHAPE_LOADER, 0},
    {"java/lang/Cloneable", SHAPE_PLAIN, TRAIT_CLONEABLE},
    {"java/lang/ref/SoftReference", SHAPE_SOFT_REFERENCE, 0},
    {"java/lang/ref/WeakReference", SHAPE_WEAK_REFERENCE, 0},
    {"java/lang/ref/FinalReference", SHAPE_FINAL_REFERENCE, 0},
    {"java/lang/ref/PhantomReference", SHAPE_PHANTOM_REFERENCE, 0},
    {"java/lang/invoke/MethodHandle", SHAPE_PLAIN, TRAIT_POLYMORPHIC},
    {"java/lang/invoke/VarHandle", SHAPE_PLAIN, TRAIT_POLYMORPHIC},
    {"jdk/internal/reflect/MagicAccessorImpl", SHAPE_PLAIN, TRAIT_ACCESSOR},
};

static void recognize_special_class(Class *draft)
{
    for (size_t i = 0; i < COUNT_OF(special_classes); i++) {
        if (strcmp(draft->name->text, special_classes[i].name) == 0) {
            draft->shape = special_classes[i].shape;
            draft->traits |= special_classes[i].traits;
        }
    }
}

/* ---- The draft ---- */

static bool check_name(Thread *thread, const ClassDefinition *definition, const Symbol *name)
{
    if (definition->name && definition->name != name)
        return THROW(thread, NoClassDefFoundError, "%s (wrong name: %s)", definition->name->text, name->text);
    if (!text_starts_with(name->text, "java/") || loader_is_the_jdks(definition->loader))
        return true;
    AUTO_FREE char *package = binary_name_of(name);
    *strrchr(package, '.') = '\0';
    return THROW(thread, SecurityException, "Prohibited package name: %s", package);
}

static bool accept_file(Thread *thread, const ClassDefinition *definition, ClassFile *file)
{
    if (definition->hidden)
        return true;
    if (definition->loader == vm->boot_loader)
        jdk_prepare_class(file);
    return check_name(thread, definition, file->name);
}

static void begin_draft(Class *draft, const ClassDefinition *definition, const ClassFile *file)
{
    const Symbol *name = definition->name ? definition->name : file->name;
    *draft = (Class){
        .type = 'L',
        .name = name,
        .loader = definition->loader,
        .package = package_of(definition->loader, name),
        .flags = file->flags,
        .traits = file->traits | (definition->hidden ? TRAIT_HIDDEN : 0) |
                  (definition->trusted ? TRAIT_TRUSTED : 0),
        .major_version = file->major_version,
        .fields = file->fields,
        .field_count = file->field_count,
        .methods = file->methods,
        .method_count = file->method_count,
        .method_index = file->method_index,
        .interface_count = file->interface_count,
    };
}

static Class *load_supertype(Thread *thread, const Class *draft, const ClassFile *file, int index)
{
    const Symbol *name = pool_symbol(&file->pool, index);
    if (name == draft->name && !(draft->traits & TRAIT_HIDDEN)) {
        THROW(thread, ClassCircularityError, "%s", name->text);
        return NULL;
    }
    return class_load_super(thread, draft->loader, draft->name, name);
}

static bool load_supertypes(Thread *thread, Class *draft, const ClassFile *file)
{
    for (size_t i = 0; i < draft->interface_count; i++) {
        draft->interfaces[i] = load_supertype(thread, draft, file, read_u2(file->interfaces + 2 * i));
        if (!draft->interfaces[i])
            return false;
    }
    if (!file->super_class)
        return true;
    draft->super = load_supertype(thread, draft, file, file->super_class);
    return draft->super;
}

static bool has_finalizer(const Class *draft)
{
    const Method *finalize = class_declared_method(draft, SYMBOL("finalize"), SYMBOL("()V"));
    if (!finalize || (finalize->flags & (ACC_STATIC | ACC_PRIVATE)))
        return draft->super && (draft->super->traits & TRAIT_FINALIZER);
    return finalize->code_length != 1 || finalize->bytecode[0] != BC_return;
}

static void inherit_traits(Class *draft)
{
    const Class *super = draft->super;
    if (super) {
        draft->shape = super->shape;
        draft->traits |= super->traits & TRAIT_CLONEABLE;
    }
    for (uint32_t i = 0; i < draft->interface_count; i++)
        draft->traits |= draft->interfaces[i]->traits & TRAIT_CLONEABLE;
    if (options.finalization && has_finalizer(draft))
        draft->traits |= TRAIT_FINALIZER;
    /* The accessors that reflection generates break the rules of both verification and access. */
    if (super && (super->traits & TRAIT_ACCESSOR) &&
        (draft->loader == vm->boot_loader ||
         class_extends_boot_class(class_of(loader_object(draft->loader)),
                                  SYMBOL("jdk/internal/reflect/DelegatingClassLoader"))))
        draft->traits |= TRAIT_ACCESSOR | TRAIT_TRUSTED;
    if (draft->loader == vm->boot_loader && !(draft->traits & TRAIT_HIDDEN))
        recognize_special_class(draft);
}

/* ---- The move into metaspace ---- */

static void finish_methods(Class *cls)
{
    enum { POLYMORPHIC_FLAGS = ACC_NATIVE | ACC_VARARGS };
    for (uint32_t i = 0; i < cls->method_count; i++) {
        Method *method = &cls->methods[i];
        atomic_init(&method->code, vm->untranslated);
        bool may_be_polymorphic = (method->flags & POLYMORPHIC_FLAGS) == POLYMORPHIC_FLAGS;
        uint16_t inherited = cls->traits & (TRAIT_HIDDEN | (may_be_polymorphic ? TRAIT_POLYMORPHIC : 0));
        if (inherited)
            method->traits |= inherited;
    }
}

/* The address makes the name unique among live classes. The pool's unused entry 0 holds the name for
 * this_class, while descriptors and other entries that mention the old name go on meaning the class that a
 * loader finds by it. */
static void name_hidden_class(Class *cls, int this_class)
{
    /* An address depends on what has been translated, so a run with a seed draws a number instead. */
    size_t number = options.seeded ? seeded_draw(jdk_lasting_name_hash(cls->name) + 1) >> 16 : (size_t)cls;
    AUTO_FREE char *name = checked_format("%s+0x%016zx", cls->name->text, number);
    cls->name = cls->pool.entries[0].utf8 = symbol_held_by(cls->keeper, name, strlen(name));
    cls->pool.entries[this_class].first = 0;
}

static Class *move_to_arena(const Class *draft, const ClassFile *file, Method *const *vtable, Loader *keeper)
{
    size_t class_size = sizeof(Class) + (draft->vtable_count + draft->interface_count) * sizeof(void *);
    Class *cls = arena_alloc(loader_class_arena(keeper), class_size);
    memcpy(cls, draft, sizeof *cls);
    cls->keeper = cls->version_keeper = keeper;
    size_t members_size = classfile_members_size(file);
    void *members = arena_alloc(loader_member_arena(keeper), members_size);
    classfile_copy_apart(file, cls, members,
                         arena_alloc(&keeper->arena, classfile_copy_size(file) - members_size));
    for (uint32_t i = 0; i < cls->vtable_count; i++)
        cls->vtable[i] = vtable[i]->owner ? vtable[i] : &cls->methods[vtable[i] - draft->methods];
    cls->interfaces = (Class **)&cls->vtable[cls->vtable_count];
    for (uint32_t i = 0; i < cls->interface_count; i++)
        cls->interfaces[i] = draft->interfaces[i];

    finish_methods(cls);
    describe_references(cls);
    list_supertypes(cls);
    if (cls->traits & TRAIT_HIDDEN)
        name_hidden_class(cls, file->this_class);
    atomic_init(&cls->pool.entries[file->this_class].resolved, meta_encode(cls));
    if (cls->super)
        atomic_init(&cls->pool.entries[file->super_class].resolved, meta_encode(cls->super));
    return cls;
}

void class_enlist(Class *cls)
{
    cls->next = __atomic_load_n(&cls->keeper->classes, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&cls->keeper->classes, &cls->next, cls, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
}

static Class *publish(Thread *thread, Class *cls, ClassDefinition *definition)
{
    Class *known = loader_record_definition(thread, cls);
    if (known != cls)
        return known;
    class_enlist(cls);
    vm->loaded_class_count++;
    EMIT(EVENT_CLASS_LOADED, .thread = thread, .cls = cls, .text = definition->source);
    if (cls->loader != vm->boot_loader && !(cls->traits & TRAIT_HIDDEN))
        class_loader_add_class(thread, cls);
    if (thread->exception)
        return NULL;
    EMIT(EVENT_CLASS_DEFINED, .thread = thread, .cls = cls, .definition = definition);
    return cls;
}

static Class *complete(Thread *thread, ClassDefinition *definition, Class *draft, const ParsedClass *parsed)
{
    AUTO_FREE Method **vtable = vtable_plan(thread, draft);
    if (!vtable)
        return NULL;
    lay_out_instance(draft);

    /* Until java.lang.Class is loaded there can be no mirror: see metaspace_bootstrap. */
    Object *mirror = NULL;
    ROOT(thread, mirror);
    if (vm->known.class_class && !(mirror = mirror_allocate(thread, lay_out_statics(draft))))
        return NULL;
    if (!definition->hidden && !loader_may_define(thread, draft->loader, draft->name))
        return NULL;

    Loader *keeper = definition->weak ? loader_new_keeper(draft->loader) : draft->loader;
    Class *cls = move_to_arena(draft, &parsed->file, vtable, keeper);
    class_cache_attach(cls, &parsed->note, &parsed->file);
    if (mirror) {
        mirror_attach(cls, mirror); /* From here on the mirror keeps the class and its keeper. */
        field_store_ref(mirror, vm->offsets.mirror_protection_domain, definition->protection_domain);
        field_store_ref(mirror, vm->offsets.mirror_class_data, definition->class_data);
    }
    if (definition->hidden) {
        cls->nest_host = definition->nest_host ? definition->nest_host : cls;
        loader_depend_on(keeper, cls->nest_host);
    }
    return publish(thread, cls, definition);
}

static bool may_name_supertypes(Thread *thread, const ClassDefinition *definition, const Class *draft)
{
    for (size_t i = 0; i < draft->interface_count; i++)
        if (!class_check_package_access(thread, draft->loader, definition->protection_domain,
                                        draft->interfaces[i]))
            return false;
    return !draft->super ||
           class_check_package_access(thread, draft->loader, definition->protection_domain, draft->super);
}

static Class *derive(Thread *thread, ClassDefinition *definition, const ParsedClass *parsed)
{
    const ClassFile *file = &parsed->file;
    Class draft;
    begin_draft(&draft, definition, file);
    AUTO_FREE Class **interfaces = checked_calloc(draft.interface_count, sizeof(Class *));
    draft.interfaces = interfaces;
    if (!load_supertypes(thread, &draft, file) || !may_name_supertypes(thread, definition, &draft))
        return NULL;
    inherit_traits(&draft);
    return check_supertypes(thread, &draft) ? complete(thread, definition, &draft, parsed) : NULL;
}

Class *class_define(Thread *thread, ClassDefinition *definition)
{
    ASSERT_IN_VM(thread);
    Object *class_loader = loader_object(definition->loader);
    Object *host = definition->nest_host ? class_mirror(definition->nest_host) : NULL;
    ROOT(thread, class_loader);
    ROOT(thread, host);
    ROOT_AT(thread, domain, &definition->protection_domain);
    ROOT_AT(thread, data, &definition->class_data);

    if (definition->found)
        definition->size = definition->found->resource.size;
    bool unloadable = definition->weak || !definition->loader->permanent;
    if (!native_stack_check(thread) || !metaspace_make_room(thread, GROWTH * definition->size, unloadable))
        return NULL;
    ParsedClass parsed = {0};
    bool sound = class_parse(thread, definition, &parsed) && accept_file(thread, definition, &parsed.file);
    Class *cls = sound ? derive(thread, definition, &parsed) : NULL;
    classfile_free(&parsed.file);
    buffer_free(&definition->transformed);
    buffer_free(&definition->initial);
    return cls;
}
