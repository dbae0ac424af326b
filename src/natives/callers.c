/* callers.c: the natives that ask who is calling: Reflection.getCallerClass, AccessController and
 * their kin. */
#include "cjvm/natives/builtin.h"
#include "cjvm/thread.h"

#define CONTEXT "java/security/AccessControlContext"

/* Whether a method only passes a call on, for reflection or a method handle, and so is nobody's caller. */
static bool is_go_between(const Method *method)
{
    return (method->traits & (TRAIT_LAMBDA_FORM | TRAIT_POLYMORPHIC)) ||
           (method->name == SYMBOL("invoke") &&
            class_extends_boot_class(method->owner, SYMBOL("java/lang/reflect/Method"))) ||
           class_extends_boot_class(method->owner, SYMBOL("jdk/internal/reflect/MethodAccessorImpl"));
}

static Value get_caller_class(Thread *thread, Slot *args)
{
    StackWalk walk = stack_walk_start(thread);
    stack_walk_next(&walk);
    if (!walk.method)
        return OBJECT_VALUE(NULL);
    if (!(walk.method->traits & TRAIT_CALLER_SENSITIVE)) {
        THROW(thread, InternalError, "CallerSensitive annotation expected at frame 1");
        return VOID_VALUE;
    }
    do
        stack_walk_next(&walk);
    while (walk.method && is_go_between(walk.method));
    return mirror_value(walk.method ? walk.method->owner : NULL);
}

/* For deserialisation: the loader of the newest frame that is neither the JDK's nor reflection's. */
static Value latest_user_defined_loader(Thread *thread, Slot *args)
{
    for (StackWalk walk = stack_walk_current(thread); walk.method; stack_walk_next(&walk)) {
        Object *loader = loader_object(walk.method->owner->loader);
        if (loader &&
            !class_extends_boot_class(class_of(loader),
                                      SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader")) &&
            !class_extends_boot_class(class_of(loader), SYMBOL("jdk/internal/reflect/DelegatingClassLoader")))
            return OBJECT_VALUE(loader);
    }
    return OBJECT_VALUE(NULL);
}

/* Stores the classes on the stack unless `classes` is NULL, and returns their number. */
static int32_t list_class_context(const Thread *thread, Object *classes)
{
    int32_t count = 0;
    for (StackWalk walk = stack_walk_current(thread); walk.method; stack_walk_next(&walk)) {
        if (is_go_between(walk.method) || (walk.method->flags & ACC_NATIVE))
            continue;
        if (classes)
            array_store_ref(classes, count, class_mirror(walk.method->owner));
        count++;
    }
    return count;
}

static Value get_class_context(Thread *thread, Slot *args)
{
    Object *classes = array_new(thread, vm->known.class_array, list_class_context(thread, NULL));
    if (classes)
        list_class_context(thread, classes);
    return OBJECT_VALUE(classes);
}

/* ---- AccessController ---- */

static Value get_inherited_context(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(
        field_load_ref(thread->current, FIELD("java/lang/Thread", "inheritedAccessControlContext")));
}

/* What the stack holds, down to the newest doPrivileged. */
typedef struct Domains {
    int32_t count;
    bool privileged;
    Object *privileged_context;
} Domains;

/* Stores the protection domains unless `array` is NULL. */
static Domains list_domains(const Thread *thread, Object *array)
{
    const Class *controller = builtin_method(thread)->owner;
    Domains found = {0};
    const Object *previous = NULL;
    for (StackWalk walk = stack_walk_current(thread); walk.method && !found.privileged;
         stack_walk_next(&walk)) {
        const Object *mirror = class_mirror(walk.method->owner);
        if (class_current(walk.method->owner) == controller &&
            walk.method->name == SYMBOL("executePrivileged")) {
            /* Its parameters are (action, context, caller). */
            found.privileged = true;
            found.privileged_context = ref_decode(stack_walk_local(&walk, 1));
            mirror = ref_decode(stack_walk_local(&walk, 2));
        }
        const Object *domain = mirror ? class_protection_domain(class_of_mirror(mirror)) : NULL;
        if (!domain || domain == previous)
            continue;
        if (array)
            array_store_ref(array, found.count, domain);
        found.count++;
        previous = domain;
    }
    return found;
}

static Value get_stack_context(Thread *thread, Slot *args)
{
    Domains found = list_domains(thread, NULL);
    if (!found.count && found.privileged && !found.privileged_context)
        return OBJECT_VALUE(NULL); /* Nothing but privileged system code. */
    Object *domains =
        found.count ? boot_array_new(thread, "[Ljava/security/ProtectionDomain;", found.count) : NULL;
    ROOT(thread, domains);
    Class *cls = thread->exception ? NULL : class_initialize_boot(thread, CONTEXT);
    Object *context = cls ? object_new(thread, cls) : NULL;
    if (!context)
        return VOID_VALUE;
    /* The allocation may have moved the privileged context, so look again. */
    found = list_domains(thread, domains);
    field_store_ref(context, FIELD(CONTEXT, "context"), domains);
    field_store_ref(context, FIELD(CONTEXT, "privilegedContext"), found.privileged_context);
    FIELD_AT(bool, context, FIELD(CONTEXT, "isPrivileged")) = found.privileged;
    FIELD_AT(bool, context, FIELD(CONTEXT, "isAuthorized")) = true;
    return OBJECT_VALUE(context);
}

static const Builtin access_controller_methods[] = {
    {"getInheritedAccessControlContext", NULL, get_inherited_context},
    {"getStackAccessControlContext", NULL, get_stack_context},
    {"ensureMaterializedForStackWalk", NULL, NULL},
    {0},
};

const BuiltinClass callers_builtins[] = {
    {"jdk/internal/reflect/Reflection", METHODS({"getCallerClass", NULL, get_caller_class})},
    {"jdk/internal/misc/VM", METHODS({"latestUserDefinedLoader0", NULL, latest_user_defined_loader})},
    {"java/lang/SecurityManager", METHODS({"getClassContext", NULL, get_class_context})},
    {"java/security/AccessController", access_controller_methods},
    {0},
};
