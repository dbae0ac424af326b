/* call_sites.c: linking invokedynamic, and calls of signature polymorphic methods (JVMS 5.4.3.6, 2.9.3).
 *
 * Either kind of site becomes a plain call. The class library chooses an adapter that fits the site's
 * descriptor, and an appendix for it: the CallSite, or the type to check against. But a stand-in is asked
 * first, and for the usual sites it writes the target itself. */
#include "cjvm/heap.h"
#include "cjvm/linkage.h"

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
    return jdk_link_method(thread, from, declared->owner, name, type, appendix_box);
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
            jdk_link_constant_site(thread, from, pool_member_descriptor(&from->pool, index), handle);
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
    CallSite site = {from->current ? NULL : jdk_link_dynamic_site(thread, from, bytecode->index), NULL};
    bool linked =
        site.target || (!thread->exception && link_in_java(thread, from, bytecode->index, NULL, &site));
    return resolution_publish(thread, from, bytecode->index, key, site_cell(caller, bytecode->bci),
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
        site.target = jdk_link_polymorphic_site(thread, &call, handle);
    if (site.target || (!thread->exception && link_in_java(thread, from, bytecode->index, declared, &site)))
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
