/* layout.c: where fields lie, in an instance and in a mirror.
 *
 * Space comes in aligned blocks of 8 bytes. A smaller field splits a block in halves, and the halves
 * that are left over go to later fields, those of subclasses too:
 *
 *     class A { byte b; long j; }     | header | b . . . . . . . | j |
 *     class B extends A { int i; }    | header | b . . . i i i i | j |
 *
 * So fewer than 8 bytes of any object are unused. */
#include "classes.h"

enum { BLOCK_SHIFT = 3, REFERENCE_SHIFT = 2 };

int type_size_shift(char type)
{
    switch (type) {
    case 'Z':
    case 'B': return 0;
    case 'C':
    case 'S': return 1;
    case 'J':
    case 'D': return 3;
    default: return 2;
    }
}

/* The offset for 1 << shift bytes. There is at most one gap of each size. */
static uint32_t place(uint32_t *end, uint32_t gaps[BLOCK_SHIFT], int shift)
{
    int found = shift;
    while (found < BLOCK_SHIFT && !gaps[found])
        found++;
    uint32_t offset = found < BLOCK_SHIFT ? gaps[found] : *end;
    if (found < BLOCK_SHIFT)
        gaps[found] = 0;
    else
        *end += 1 << BLOCK_SHIFT;
    while (found-- > shift)
        gaps[found] = offset + (1U << found);
    return offset;
}

static bool is_reference_field(const Field *field, int static_flag)
{
    return (field->flags & ACC_STATIC) == static_flag && type_is_reference(field->descriptor->text[0]);
}

/* Places the static fields or the others. References go first, and so lie side by side in ascending
 * order, above any that are there already. Returns how many of them there are. */
static uint32_t place_fields(Class *cls, int static_flag, uint32_t *end, uint32_t gaps[BLOCK_SHIFT])
{
    uint32_t references = 0;
    for (uint32_t i = 0; i < cls->field_count; i++) {
        if (is_reference_field(&cls->fields[i], static_flag)) {
            cls->fields[i].offset = place(end, gaps, REFERENCE_SHIFT);
            references++;
        }
    }
    for (uint32_t i = 0; i < cls->field_count; i++) {
        Field *field = &cls->fields[i];
        char type = field->descriptor->text[0];
        if ((field->flags & ACC_STATIC) == static_flag && !type_is_reference(type))
            field->offset = place(end, gaps, type_size_shift(type));
    }
    return references;
}

void lay_out_instance(Class *cls)
{
    cls->instance_size = sizeof(Object);
    if (cls->super) {
        cls->instance_size = cls->super->instance_size;
        cls->reference_count = cls->super->reference_count;
        memcpy(cls->gaps, cls->super->gaps, sizeof cls->gaps);
    }
    cls->reference_count += place_fields(cls, 0, &cls->instance_size, cls->gaps);
}

MirrorLayout lay_out_statics(Class *cls)
{
    MirrorLayout layout = mirror_without_statics();
    uint32_t gaps[BLOCK_SHIFT] = {0};
    layout.references = place_fields(cls, ACC_STATIC, &layout.size, gaps);
    return layout;
}

static void list_reference_offsets(Class *cls)
{
    const Class *super = cls->super;
    uint32_t inherited = super ? super->reference_count : 0;
    bool drops_referent = super && shape_is_reference(cls->shape) && super->shape == SHAPE_PLAIN;
    if (cls->reference_count == inherited && !drops_referent) {
        cls->reference_offsets = super ? super->reference_offsets : NULL;
        return;
    }
    uint32_t *offsets = arena_alloc(loader_class_arena(cls->keeper), cls->reference_count * sizeof *offsets);
    uint32_t count = 0;
    for (uint32_t i = 0; i < inherited; i++)
        if (!drops_referent || super->reference_offsets[i] != vm->offsets.reference_referent)
            offsets[count++] = super->reference_offsets[i];
    for (uint32_t i = 0; i < cls->field_count; i++)
        if (is_reference_field(&cls->fields[i], 0))
            offsets[count++] = cls->fields[i].offset;
    cls->reference_offsets = offsets;
    cls->reference_count = count;
}

void describe_references(Class *cls)
{
    list_reference_offsets(cls);
    for (uint32_t i = 0; i < cls->reference_count && cls->shape == SHAPE_PLAIN; i++) {
        size_t bit = (cls->reference_offsets[i] - sizeof(Object)) / sizeof(Ref);
        if (bit < 32)
            cls->reference_mask |= 1U << bit;
        else
            cls->shape = SHAPE_WIDE;
    }
}
