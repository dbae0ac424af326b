/* access.c: access control, and the nests within which private members are shared (JVMS 5.4.4). */
#include "classes.h"

/* ---- Nests ---- */

bool class_list_names(const Class *cls, Bytes list, const Symbol *name)
{
    for (uint32_t at = 2; at < list.size; at += 2)
        if (pool_symbol(&cls->pool, read_u2(list.data + at)) == name)
            return true;
    return false;
}

/* A class whose claim to a host does not hold is a nest of its own. */
static Class *find_nest_host(Thread *thread, Class *cls)
{
    Bytes claim = attribute_find(cls, cls->attributes, "NestHost");
    if (!claim.data)
        return cls;
    Class *host = resolve_class(thread, cls, read_u2(claim.data));
    if (!host) {
        if (class_extends_boot_class(class_of(thread->exception), SYMBOL(JAVA_LANG(VirtualMachineError))))
            return NULL;
        thread->exception = NULL;
        return cls;
    }
    bool holds = host->package == cls->package &&
                 class_list_names(host, attribute_find(host, host->attributes, "NestMembers"), cls->name);
    return holds ? host : cls;
}

Class *class_nest_host(Thread *thread, Class *cls)
{
    cls = class_current(cls);
    Class *host = __atomic_load_n(&cls->nest_host, __ATOMIC_ACQUIRE);
    if (!host && (host = find_nest_host(thread, cls)))
        __atomic_store_n(&cls->nest_host, host, __ATOMIC_RELEASE);
    return host;
}

bool classes_are_nestmates(Thread *thread, Class *first, Class *second)
{
    if (first == second)
        return true;
    Class *host = class_nest_host(thread, first);
    return host && host == class_nest_host(thread, second);
}

/* If the class has made a claim that does not hold, says why. */
static void print_failed_claim(Thread *thread, Class *cls, Buffer *out)
{
    PIN_VERSION(thread, cls);
    Bytes claim = attribute_find(cls, cls->attributes, "NestHost");
    if (!claim.data || class_nest_host(thread, cls) != cls)
        return;
    MESSAGE_PARTS;
    const char *separator = out->size ? ", " : "";
    const Class *host = resolve_class(thread, cls, read_u2(claim.data));
    if (host && host != cls) {
        buffer_printf(out, "%sType %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
                      separator, NAME_OF(cls), PART(loader_describe(cls->loader)), NAME_OF(host),
                      PART(loader_describe(host->loader)),
                      host->package == cls->package ? "current type is not listed as a nest member"
                                                    : "types are in different packages");
    } else if (!host) {
        const Object *message = throwable_message(thread->exception);
        buffer_printf(out, "%sNest host resolution of %s with host %s failed: %s", separator, NAME_OF(cls),
                      pool_symbol(&cls->pool, read_u2(claim.data))->text,
                      NAME_OF(class_of(thread->exception)));
        if (message)
            buffer_printf(out, ": %s", PART(string_to_utf8(message)));
    }
    thread->exception = NULL;
}

/* ---- Classes ---- */

/* Compilers before Java 5 made illegal accesses, which java tolerates within one jar of the class path. */
static bool is_tolerated(const Class *from, const Class *cls)
{
    return from->major_version < JAVA_5 && cls->major_version < JAVA_5 && from->loader == cls->loader &&
           from->loader->permanent && from->mirror &&
           class_protection_domain(from) == class_protection_domain(cls);
}

bool class_is_accessible(const Class *from, const Class *cls, char **reason)
{
    cls = class_element(cls);
    if (from->package == cls->package || class_is_primitive(cls) || (from->traits & TRAIT_ACCESSOR))
        return true;
    if (!(cls->flags & ACC_PUBLIC))
        return is_tolerated(from, cls);
    *reason = module_access_refusal(from, cls);
    return !*reason;
}

bool class_check_access(Thread *thread, const Class *from, const Class *cls)
{
    if (from != cls && from->loader != vm->boot_loader &&
        !class_check_package_access(thread, from->loader, class_protection_domain(from), cls))
        return false;
    AUTO_FREE char *reason = NULL;
    if (class_is_accessible(from, cls, &reason))
        return true;
    if (reason)
        return THROW(thread, IllegalAccessError, "%s", reason);
    MESSAGE_PARTS;
    cls = class_element(cls);
    return THROW(thread, IllegalAccessError, "failed to access class %s from class %s (%s)", NAME_OF(cls),
                 NAME_OF(from), PART(classes_describe_origin(cls, from)));
}

/* ---- Members ---- */

/* A protected instance member must also be named through a relative of the class that uses it. The
 * verifier makes the other half of this check, on the object. */
static bool may_use_protected(const Class *from, const Class *named, const Class *owner, int flags)
{
    return class_is_subtype(from, owner) &&
           ((flags & ACC_STATIC) || class_is_subtype(from, named) || class_is_subtype(named, from));
}

static bool member_is_accessible(Thread *thread, Class *from, const Class *named, Class *owner, int flags)
{
    if ((flags & ACC_PUBLIC) || from == owner || (from->traits & TRAIT_ACCESSOR))
        return true;
    if (flags & ACC_PRIVATE)
        return is_tolerated(from, owner) || classes_are_nestmates(thread, from, owner);
    return from->package == owner->package ||
           ((flags & ACC_PROTECTED) && may_use_protected(from, named, owner, flags)) ||
           is_tolerated(from, owner);
}

static const char *visibility(int flags)
{
    return flags & ACC_PROTECTED ? "protected " : flags & ACC_PRIVATE ? "private " : "";
}

/* What follows the member in a refusal, in malloc memory. */
static char *describe_parties(Thread *thread, Class *from, Class *owner, int flags)
{
    AUTO_FREE char *origin = classes_describe_origin(from, owner);
    AUTO_BUFFER claims = {0};
    if (flags & ACC_PRIVATE) {
        print_failed_claim(thread, from, &claims);
        print_failed_claim(thread, owner, &claims);
    }
    return claims.size ? checked_format("(%s), (%s)", origin, claims.data) : checked_format("(%s)", origin);
}

bool check_field_access(Thread *thread, Class *from, const Class *named, const Field *field)
{
    if (member_is_accessible(thread, from, named, field->owner, field->flags))
        return true;
    MESSAGE_PARTS;
    return !thread->exception &&
           THROW(thread, IllegalAccessError, "class %s tried to access %sfield %s.%s %s", NAME_OF(from),
                 visibility(field->flags), NAME_OF(field->owner), field->name->text,
                 PART(describe_parties(thread, from, field->owner, field->flags)));
}

bool check_method_access(Thread *thread, Class *from, const Class *named, const Method *method)
{
    if (member_is_accessible(thread, from, named, method->owner, method->flags) ||
        (class_is_array(named) && method->name == SYMBOL("clone")))
        return true;
    MESSAGE_PARTS;
    return !thread->exception &&
           THROW(thread, IllegalAccessError, "class %s tried to access %s%smethod '%s' %s", NAME_OF(from),
                 method->flags & ACC_ABSTRACT ? "abstract " : "", visibility(method->flags),
                 PART(method_source_name(method)),
                 PART(describe_parties(thread, from, method->owner, method->flags)));
}
