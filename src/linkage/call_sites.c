/* call_sites.c: linking invokedynamic, and calls of signature polymorphic methods (JVMS 5.4.3.6, 2.9.3).
 *
 * Either kind of site becomes a plain call. For the usual ones the VM writes the target itself. For the
 * rest the class library chooses an adapter that fits the site's descriptor, and an appendix for it: the
 * CallSite, or the type to check against. */
#include "linking.h"

#include "cjvm/thread.h"

#define LOOKUP_AND_NAME "(Ljava/lang/invoke/MethodHandles$Lookup;" STRING_TYPE
#define FACTORY(rest) LOOKUP_AND_NAME METHOD_TYPE rest ")Ljava/lang/invoke/CallSite;"

/* The bootstrap methods that javac uses. Only the JDK can define a class of such a name. */
static const struct {
    const char *class_name, *name, *descriptor;
    Method *(*link)(Thread *thread, const DynamicSite *site);
} known_bootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory", FACTORY(METHOD_TYPE HANDLE_TYPE METHOD_TYPE),
     link_lambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", FACTORY("[" OBJECT_TYPE),
     link_alternative_lambda},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", FACTORY(STRING_TYPE "[" OBJECT_TYPE),
     link_concatenation},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     LOOKUP_AND_NAME "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" STRING_TYPE "[" HANDLE_TYPE
                     ")" OBJECT_TYPE,
     link_record_method},
    {"java/lang/runtime/SwitchBootstraps", "typeSwitch", FACTORY("[" OBJECT_TYPE), link_type_switch},
    {"java/lang/runtime/SwitchBootstraps", "enumSwitch", FACTORY("[" OBJECT_TYPE), link_enum_switch},
};

/* ---- The table of a method's linked sites ---- */

/* An invoke bytecode is at least three bytes long, so bci / 3 tells the sites of a method apart. */
enum { SHORTEST_INVOKE = 3 };

static const CallSite *linked_site(const Method *caller, int bci)
{
    MetaWord table = atomic_load_explicit(&caller->call_sites, memory_order_acquire);
    if (!table)
        return NULL;
    _Atomic MetaWord *sites = meta_decode(table);
    MetaWord site = atomic_load_explicit(&sites[bci / SHORTEST_INVOKE], memory_order_acquire);
    return site ? meta_decode(site) : NULL;
}

/* Where the site is kept once it is linked. */
static _Atomic MetaWord *site_cell(Method *caller, int bci)
{
    if (!atomic_load(&caller->call_sites)) {
        MetaWord none = 0;
        void *table = arena_alloc(&method_keeper(caller)->arena,
                                  caller->code_length / SHORTEST_INVOKE * sizeof(MetaWord));
        atomic_compare_exchange_strong(&caller->call_sites, &none, meta_encode(table));
    }
    _Atomic MetaWord *sites = meta_decode(atomic_load(&caller->call_sites));
    return &sites[bci / SHORTEST_INVOKE];
}

static const CallSite *lasting_copy(const Method *caller, CallSite site)
{
    return arena_copy(&method_keeper(caller)->arena, &site, sizeof site);
}

/* Returns the site that was published first. */
static const CallSite *publish_site(Method *caller, int bci, CallSite site)
{
    MetaWord none = 0;
    atomic_compare_exchange_strong(site_cell(caller, bci), &none, meta_encode(lasting_copy(caller, site)));
    return linked_site(caller, bci);
}

/* ---- Linking by the VM ---- */

/* After a link_ function gave NULL: whether the class library may have its turn. */
static bool may_go_on(Thread *thread)
{
    if (thread->exception && exception_is(thread, JAVA_LANG(LinkageError)))
        thread->exception = NULL;
    return !thread->exception;
}

static Method *link_known_bootstrap(Thread *thread, Class *host, int index)
{
    const ConstantPool *pool = &host->pool;
    DynamicSite site = {host, pool_member_name(pool, index), pool_member_descriptor(pool, index),
                        bootstrap_of(host, index)};
    int handle = site.bootstrap.method;
    for (size_t i = 0; i < COUNT_OF(known_bootstraps); i++)
        if (handle_names(pool, handle, known_bootstraps[i].class_name, known_bootstraps[i].name) &&
            !strcmp(pool_member_descriptor(pool, pool->entries[handle].second)->text,
                    known_bootstraps[i].descriptor))
            return known_bootstraps[i].link(thread, &site);
    return NULL;
}

bool receiver_is_constant(const PolymorphicSite *site, const Object *receiver)
{
    /* Reading backwards may take an operand for an opcode, but what it finds is true all the same. */
    enum { REACH = 256 };
    const ConstantPool *pool = &site->caller->owner->pool;
    const uint8_t *code = site->caller->bytecode;
    for (int at = site->bci - SHORTEST_INVOKE; at >= MAX(0, site->bci - REACH); at--) {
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

/* ---- Linking by the class library ---- */

/* Asks the class library for the adapter of invoke, invokeExact or an access mode of VarHandle. */
static Object *find_invoker(Thread *thread, Class *from, int index, const Method *declared,
                            Object *appendix_box)
{
    ROOT(thread, appendix_box);
    Object *type = method_type_of(thread, from, pool_member_descriptor(&from->pool, index));
    ROOT(thread, type);
    Object *name = type ? string_of_symbol(thread, declared->name) : NULL;
    if (!name)
        return NULL;
    return CALL(thread, METHOD_HANDLE_NATIVES, "linkMethod",
                "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)"
                "Ljava/lang/invoke/MemberName;",
                OBJECT_VALUE(class_mirror(from)), INT_VALUE(REF_invokeVirtual),
                OBJECT_VALUE(class_mirror(declared->owner)), OBJECT_VALUE(name), OBJECT_VALUE(type),
                OBJECT_VALUE(appendix_box))
        .l;
}

/* `declared` is the signature polymorphic method, or NULL for invokedynamic. */
static bool link_in_java(Thread *thread, Class *from, int index, const Method *declared, CallSite *site)
{
    Object *appendix_box = array_new(thread, vm->known.object_array, 1);
    if (!appendix_box)
        return false;
    ROOT(thread, appendix_box);
    Object *member = declared ? find_invoker(thread, from, index, declared, appendix_box)
                              : bootstrap_run(thread, from, index, appendix_box);
    if (!member)
        return false;
    ROOT(thread, member);
    /* The appendix of a ConstantCallSite is its target, which can then be written in line. */
    Object *handle = declared ? NULL : array_load_ref(appendix_box, 0);
    if (handle && !from->current &&
        class_is_subtype(class_of(handle), class_find_loaded(vm->boot_loader, SYMBOL(METHOD_HANDLE)))) {
        site->target =
            link_constant_call_site(thread, from, pool_member_descriptor(&from->pool, index), handle);
        if (site->target || thread->exception)
            return site->target;
    }
    site->target = MEMBER_TARGET(member);
    loader_depend_on(from->version_keeper, site->target->owner);
    Object *appendix = array_load_ref(appendix_box, 0);
    site->appendix = appendix ? loader_new_handle(from->version_keeper, appendix) : NULL;
    return class_initialize(thread, site->target->owner);
}

/* ---- Sites ---- */

/* Each invokedynamic instruction links, or fails, by itself. */
static const CallSite *link_dynamic(Thread *thread, Method *caller, const Bytecode *bytecode)
{
    Class *from = caller->owner;
    PIN_VERSION(thread, from);
    uint64_t key = (uint64_t)(caller - from->methods + 1) << 16 | (uint64_t)bytecode->bci;
    if (!native_stack_check(thread) || !resolution_check_failure(thread, from, bytecode->index, key))
        return NULL;
    CallSite site = {from->current ? NULL : link_known_bootstrap(thread, from, bytecode->index), NULL};
    bool linked =
        site.target || (may_go_on(thread) && link_in_java(thread, from, bytecode->index, NULL, &site));
    return resolution_settle(thread, from, bytecode->index, key, site_cell(caller, bytecode->bci),
                             linked ? lasting_copy(caller, site) : NULL);
}

static const CallSite *link_polymorphic(Thread *thread, Method *caller, const Bytecode *bytecode,
                                        const Slot *arguments)
{
    Class *from = caller->owner;
    Method *declared = link_method(thread, caller, bytecode->opcode, bytecode->index);
    if (!declared)
        return NULL;
    PolymorphicSite call = {caller, bytecode->bci, declared,
                            pool_member_descriptor(&from->pool, bytecode->index)};
    CallSite site = {linker_method(declared, call.descriptor), NULL};
    if (site.target)
        return publish_site(caller, call.bci, site);
    if (!thread)
        return NULL;
    PIN_VERSION(thread, from);
    Object *handle = ref_decode(arguments[0]);
    if (!handle) {
        THROW(thread, NullPointerException, NULL);
        return NULL;
    }
    if (!from->current) /* The stand-ins do not serve an old version of a class. */
        site.target = declared->owner->name == SYMBOL(METHOD_HANDLE)
                          ? link_method_handle_call(thread, &call, handle)
                          : link_var_handle_call(thread, &call, handle);
    if (site.target || (may_go_on(thread) && link_in_java(thread, from, bytecode->index, declared, &site)))
        return publish_site(caller, call.bci, site);
    return NULL;
}

const CallSite *call_site_link(Thread *thread, Method *caller, int bci, const Slot *arguments)
{
    const CallSite *site = linked_site(caller, bci);
    if (site)
        return site;
    Bytecode bytecode = bytecode_at(caller, bci);
    if (bytecode.opcode != BC_invokedynamic)
        return link_polymorphic(thread, caller, &bytecode, arguments);
    return thread ? link_dynamic(thread, caller, &bytecode) : NULL;
}
