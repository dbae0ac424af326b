/* call_sites.c: linking invokedynamic, and calls of signature polymorphic methods (JVMS 5.4.3.6, 2.9.3).
 *
 * Either kind of site becomes a plain call. The class library chooses the target, an adapter that fits
 * the site's descriptor, and an appendix for it: the CallSite, or the MethodType to check against. */
#include "linking.h"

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

/* Returns the site that was published first. */
static const CallSite *publish_site(Method *caller, int bci, CallSite site)
{
    Arena *arena = &caller->owner->keeper->arena;
    MetaWord none = 0;
    if (!atomic_load(&caller->call_sites)) {
        void *table = arena_alloc(arena, caller->code_length / SHORTEST_INVOKE * sizeof(MetaWord));
        atomic_compare_exchange_strong(&caller->call_sites, &none, meta_encode(table));
    }
    _Atomic MetaWord *sites = meta_decode(atomic_load(&caller->call_sites));
    none = 0;
    atomic_compare_exchange_strong(&sites[bci / SHORTEST_INVOKE], &none,
                                   meta_encode(arena_copy(arena, &site, sizeof site)));
    return linked_site(caller, bci);
}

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
    site->target = FIELD_AT(Method *, member, FIELD(MEMBER_NAME, "vmtarget"));
    loader_depend_on(from->keeper, site->target->owner);
    Object *appendix = array_load_ref(appendix_box, 0);
    site->appendix = appendix ? loader_new_handle(from->keeper, appendix) : NULL;
    return class_initialize(thread, site->target->owner);
}

/* Each invokedynamic instruction links, or fails, by itself. */
static const CallSite *link_dynamic(Thread *thread, Method *caller, const Bytecode *bytecode)
{
    Class *from = caller->owner;
    uint64_t key = (uint64_t)(uint32_t)meta_encode(caller) << 16 | (uint64_t)bytecode->bci;
    if (!native_stack_check(thread) || !resolution_check_failure(thread, from, bytecode->index, key))
        return NULL;
    CallSite site = {0};
    if (link_in_java(thread, from, bytecode->index, NULL, &site))
        return resolution_check_failure(thread, from, bytecode->index, key)
                   ? publish_site(caller, bytecode->bci, site)
                   : NULL;
    const CallSite *winner = linked_site(caller, bytecode->bci);
    if (winner)
        thread->exception = NULL;
    else
        resolution_record_failure(thread, from, bytecode->index, key);
    return winner;
}

static const CallSite *link_polymorphic(Thread *thread, Method *caller, const Bytecode *bytecode)
{
    Class *from = caller->owner;
    Method *declared = link_method(thread, caller, bytecode->opcode, bytecode->index);
    if (!declared || !(declared->traits & TRAIT_POLYMORPHIC))
        return NULL;
    CallSite site = {linker_method(declared, pool_member_descriptor(&from->pool, bytecode->index)), NULL};
    if (!site.target && (!thread || !link_in_java(thread, from, bytecode->index, declared, &site)))
        return NULL;
    return publish_site(caller, bytecode->bci, site);
}

const CallSite *call_site_link(Thread *thread, Method *caller, int bci)
{
    const CallSite *site = linked_site(caller, bci);
    if (site)
        return site;
    Bytecode bytecode = bytecode_at(caller, bci);
    if (bytecode.opcode != BC_invokedynamic)
        return link_polymorphic(thread, caller, &bytecode);
    return thread ? link_dynamic(thread, caller, &bytecode) : NULL;
}
