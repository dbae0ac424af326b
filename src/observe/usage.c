/* usage.c: how much of the generations and of direct memory is in use. */
#include "observer.h"

#define DIRECT_BUFFER "java/nio/DirectByteBuffer"

static Usage sum(Usage first, Usage second)
{
    return (Usage){first.used + second.used, first.committed + second.committed};
}

Usage young_usage(const Usage *areas)
{
    return sum(areas[AREA_EDEN], areas[AREA_SURVIVOR]);
}

Usage heap_usage(const Usage *areas)
{
    return sum(young_usage(areas), areas[AREA_OLD]);
}

/* ---- Direct memory, which the class library manages ---- */

static Value bits_static(const Symbol *name)
{
    const Class *bits = class_find_loaded(vm->boot_loader, SYMBOL("java/nio/Bits"));
    const Field *field = bits && class_is_initialized(bits) ? class_declared_field(bits, name, NULL) : NULL;
    return field ? value_load(class_mirror(bits), field->offset, field->descriptor->text[0]) : VOID_VALUE;
}

size_t direct_memory_used(void)
{
    const Object *total = bits_static(SYMBOL("TOTAL_CAPACITY")).l;
    return total ? FIELD_AT(size_t, total, FIELD("java/util/concurrent/atomic/AtomicLong", "value")) : 0;
}

size_t direct_memory_limit(void)
{
    return (size_t)bits_static(SYMBOL("MAX_MEMORY")).j;
}

size_t direct_memory_owned_by(const Object *object)
{
    bool is_owner = class_of(object)->name == SYMBOL(DIRECT_BUFFER) &&
                    field_load_ref(object, FIELD(DIRECT_BUFFER, "cleaner"));
    return is_owner ? FIELD_AT(uint32_t, object, FIELD("java/nio/Buffer", "capacity")) : 0;
}
