/* sites.c: choosing the stand-in that links a call site. */
#include "sites.h"

/* ---- invokedynamic ---- */

#define LOOKUP_AND_NAME "(Ljava/lang/invoke/MethodHandles$Lookup;" STRING_TYPE
#define FACTORY(rest) LOOKUP_AND_NAME METHOD_TYPE rest ")Ljava/lang/invoke/CallSite;"

/* The bootstrap methods that javac uses. Only the JDK can define a class of such a name. */
static const struct {
    const char *class_name, *name, *descriptor;
    Method *(*link)(Thread *thread, const DynamicSite *site);
    StandIn stand_in;
} known_bootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory", FACTORY(METHOD_TYPE HANDLE_TYPE METHOD_TYPE),
     link_lambda, STAND_IN_lambdas},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", FACTORY("[" OBJECT_TYPE),
     link_alternative_lambda, STAND_IN_lambdas},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", FACTORY(STRING_TYPE "[" OBJECT_TYPE),
     link_concatenation, STAND_IN_concatenation},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     LOOKUP_AND_NAME "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" STRING_TYPE "[" HANDLE_TYPE
                     ")" OBJECT_TYPE,
     link_record_method, STAND_IN_records},
    {"java/lang/runtime/SwitchBootstraps", "typeSwitch", FACTORY("[" OBJECT_TYPE), link_type_switch,
     STAND_IN_switches},
    {"java/lang/runtime/SwitchBootstraps", "enumSwitch", FACTORY("[" OBJECT_TYPE), link_enum_switch,
     STAND_IN_switches},
};

Method *jdk_link_dynamic_site(Thread *thread, Class *host, int index)
{
    const ConstantPool *pool = &host->pool;
    DynamicSite site = {host, pool_member_name(pool, index), pool_member_descriptor(pool, index),
                        bootstrap_of(host, index)};
    int handle = site.bootstrap.method;
    for (size_t i = 0; i < COUNT_OF(known_bootstraps); i++) {
        if (!handle_names(pool, handle, known_bootstraps[i].class_name, known_bootstraps[i].name) ||
            strcmp(pool_member_descriptor(pool, pool->entries[handle].second)->text,
                   known_bootstraps[i].descriptor) != 0)
            continue;
        if (!stand_in_is_on(thread, known_bootstraps[i].stand_in) ||
            !bootstrap_load_classes(thread, host, index))
            return NULL;
        Method *target = known_bootstraps[i].link(thread, &site);
        /* The site then goes to the library, which reports a linkage error in its own way and time. */
        if (thread->exception && class_is_subtype(class_of(thread->exception), vm->known.linkage_error_class))
            thread->exception = NULL;
        return target;
    }
    return NULL;
}

Method *jdk_link_constant_site(Thread *thread, Class *host, const Symbol *descriptor, Object *handle)
{
    ROOT(thread, handle);
    return stand_in_is_on(thread, STAND_IN_method_handles)
               ? link_constant_call_site(thread, host, descriptor, handle)
               : NULL;
}

/* ---- Signature polymorphic methods ---- */

bool receiver_is_constant(const PolymorphicSite *site, const Object *receiver)
{
    /* Reading backwards may mistake an operand for a getstatic. That does no harm, because the field that
     * it names counts only if it really holds the receiver. */
    enum { REACH = 256, GETSTATIC_LENGTH = 3 };
    const ConstantPool *pool = &site->caller->owner->pool;
    const uint8_t *code = site->caller->bytecode;
    for (int at = site->bci - GETSTATIC_LENGTH; at >= MAX(0, site->bci - REACH); at--) {
        int index = read_u2(code + at + 1);
        if (code[at] != BC_getstatic || (uint32_t)index >= pool->count ||
            pool->tags[index] != CONSTANT_Fieldref)
            continue;
        const Field *field = pool_resolved(pool, index);
        if (field && (field->flags & (ACC_STATIC | ACC_FINAL)) == (ACC_STATIC | ACC_FINAL) &&
            field->descriptor->text[0] == 'L' &&
            field_load_ref(class_mirror(field->owner), field->offset) == receiver)
            return true;
    }
    return false;
}

Method *jdk_link_polymorphic_site(Thread *thread, const PolymorphicSite *site, Object *handle)
{
    ROOT(thread, handle);
    if (site->declared->owner->name == SYMBOL(METHOD_HANDLE))
        return stand_in_is_on(thread, STAND_IN_method_handles) ? link_method_handle_call(thread, site, handle)
                                                               : NULL;
    return stand_in_is_on(thread, STAND_IN_var_handles) ? link_var_handle_call(thread, site, handle) : NULL;
}
