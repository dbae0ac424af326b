/* interface_table.h: what each interface method means for one class.
 *
 * A class starts with no table, and gains an entry at the first call of each method. So linking builds
 * nothing, and a site that sees many classes costs one probe. */
#ifndef CJVM_INTERFACE_TABLE_H
#define CJVM_INTERFACE_TABLE_H

#include "cjvm/runtime.h"

/* Open addressing, at most half full. An entry is the target above the selector, or 0. */
typedef struct InterfaceTable {
    uint32_t mask, count;
    _Atomic uint64_t entries[];
} InterfaceTable;

/* Stands for a method that an interface inherits. Only its address is used as a key. */
typedef struct Selector {
    Method *resolved;
    struct Selector *next;
} Selector;

/* The key for calling `resolved` on an instance of `interface`, which declares or inherits it. */
MetaWord selector_of(Class *interface, Method *resolved);

/* Checks the receiver's class, selects the method (JVMS 5.4.6) and enters it in the table. */
Method *interface_select(Thread *thread, Class *receiver, Class *interface, Method *resolved);

ALWAYS_INLINE uint32_t selector_hash(MetaWord selector)
{
    return (uint32_t)selector * 0x9e3779b1U >> 14;
}

/* The target, or 0 if interface_select has yet to find it. */
ALWAYS_INLINE MetaWord interface_table_find(const Class *receiver, MetaWord selector)
{
    const InterfaceTable *table = atomic_load_explicit(&receiver->interface_table, memory_order_acquire);
    if (UNLIKELY(!table))
        return 0;
    for (uint32_t i = selector_hash(selector);; i++) {
        uint64_t entry = atomic_load_explicit(&table->entries[i & table->mask], memory_order_acquire);
        if (LIKELY((MetaWord)entry == selector) || !entry)
            return (MetaWord)(entry >> 32);
    }
}

#endif
