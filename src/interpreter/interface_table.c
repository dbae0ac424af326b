/* interface_table.c: filling the tables. Readers take no lock; an outgrown table stays valid. */
#include "interface_table.h"

#include "cjvm/metaspace.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

MetaWord selector_of(Class *interface, Method *resolved)
{
    if (resolved->owner == interface)
        return meta_encode(resolved);
    pthread_mutex_lock(&mutex);
    Selector *selector = interface->selectors;
    while (selector && selector->resolved != resolved)
        selector = selector->next;
    if (!selector) {
        Selector added = {resolved, interface->selectors};
        selector = interface->selectors = arena_copy(&interface->keeper->arena, &added, sizeof added);
    }
    pthread_mutex_unlock(&mutex);
    return meta_encode(selector);
}

static void insert(InterfaceTable *table, uint64_t entry)
{
    uint32_t i = selector_hash((MetaWord)entry);
    while (table->entries[i & table->mask])
        i++;
    atomic_store_explicit(&table->entries[i & table->mask], entry, memory_order_release);
    table->count++;
}

static InterfaceTable *table_with_room(Class *cls)
{
    InterfaceTable *old = cls->interface_table;
    if (old && old->count < old->mask / 2)
        return old;
    uint32_t size = old ? 2 * (old->mask + 1) : 8;
    InterfaceTable *table = arena_alloc(&cls->keeper->arena, sizeof *table + size * sizeof table->entries[0]);
    table->mask = size - 1;
    for (uint32_t i = 0; old && i <= old->mask; i++)
        if (old->entries[i])
            insert(table, old->entries[i]);
    atomic_store_explicit(&cls->interface_table, table, memory_order_release);
    return table;
}

Method *interface_select(Thread *thread, Class *receiver, Class *interface, Method *resolved)
{
    MetaWord selector = selector_of(interface, resolved);
    MetaWord known = interface_table_find(receiver, selector);
    if (known)
        return meta_decode(known);
    if (!class_is_subtype(receiver, interface)) {
        AUTO_FREE char *name = class_binary_name(receiver), *wanted = class_binary_name(interface);
        THROW(thread, IncompatibleClassChangeError, "Class %s does not implement the requested interface %s",
              name, wanted);
        return NULL;
    }
    Method *target = resolved->flags & ACC_PRIVATE ? resolved : method_select(thread, receiver, resolved);
    if (!target)
        return NULL;
    if (!(target->flags & (ACC_PUBLIC | ACC_PRIVATE))) {
        AUTO_FREE char *name = method_source_name(target);
        THROW(thread, IllegalAccessError, "'%s'", name);
        return NULL;
    }
    pthread_mutex_lock(&mutex);
    if (!interface_table_find(receiver, selector))
        insert(table_with_room(receiver), (uint64_t)(uint32_t)meta_encode(target) << 32 | (uint32_t)selector);
    pthread_mutex_unlock(&mutex);
    return target;
}
