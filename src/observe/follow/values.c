/* values.c: values and objects as text. No Java runs here, so nothing calls toString. */
#include "cjvm/classfile/printer.h"
#include "follow.h"

enum { QUOTED_UNITS = 40 };

Cell cell_of(char type, Value value)
{
    Cell cell = {.type = type_is_reference(type) ? 'L' : type};
    if (cell.type == 'L')
        cell.value.j = value.l ? identity_of(value.l)->number : 0;
    else
        cell.value.j = type == 'J' || type == 'D' ? value.j : value.i;
    return cell;
}

void print_integer(Buffer *out, int64_t number)
{
    char digits[20], *first = text_put_decimal(digits + sizeof digits, number);
    buffer_append(out, first, (size_t)(digits + sizeof digits - first));
}

void print_number(Buffer *out, Cell cell)
{
    if (cell.type == 'F' || cell.type == 'D')
        print_floating(out, cell.type == 'F' ? cell.value.f : cell.value.d, cell.type == 'F');
    else
        print_integer(out, cell.value.j);
}

/* ---- The text of an object. It may not be constructed yet, and another thread may be changing it. ---- */

static void append_units(Buffer *units, const Object *bytes, int coder, size_t count, size_t limit)
{
    count = MIN(count, (size_t)array_length(bytes) >> coder);
    for (size_t i = 0; i < MIN(count, limit); i++) {
        uint16_t unit = coder == CODER_LATIN1 ? ELEMENTS(uint8_t, bytes)[i] : ELEMENTS(uint16_t, bytes)[i];
        buffer_append(units, &unit, sizeof unit);
    }
    if (count > limit)
        buffer_append(units, u"…", sizeof(uint16_t));
}

static bool string_text(Buffer *units, const Object *string, size_t limit)
{
    const Object *bytes = string ? field_load_ref(string, vm->offsets.string_value) : NULL;
    if (bytes)
        append_units(units, bytes, FIELD_AT(uint8_t, string, vm->offsets.string_coder), SIZE_MAX, limit);
    return bytes;
}

#define BUILDER "java/lang/AbstractStringBuilder"

static bool builder_text(Buffer *units, const Object *builder, size_t limit)
{
    const Object *bytes = field_load_ref(builder, FIELD(BUILDER, "value"));
    if (bytes)
        append_units(units, bytes, FIELD_AT(uint8_t, builder, FIELD(BUILDER, "coder")),
                     FIELD_AT(uint32_t, builder, FIELD(BUILDER, "count")), limit);
    return bytes;
}

bool object_text(Buffer *units, const Object *object, size_t limit)
{
    const Class *cls = class_of(object);
    if (cls == vm->known.string_class)
        return string_text(units, object, limit);
    if (cls->super && cls->super->name == SYMBOL(BUILDER))
        return builder_text(units, object, limit);
    if (class_is_subtype(cls, vm->known.thread_class))
        return string_text(units, jdk_thread_name(object), limit);
    if (class_is_subtype(cls, vm->known.throwable_class))
        return string_text(units, throwable_message(object), limit);
    if (cls->shape != SHAPE_MIRROR)
        return false;
    AUTO_FREE char *name = class_source_name(class_of_mirror(object));
    size_t size = strlen(name);
    utf8_decode(name, size, buffer_extend(units, utf8_decode(name, size, NULL) * sizeof(uint16_t)));
    return true;
}

static void print_quoted(Buffer *out, Buffer units)
{
    static const char special[] = "\t\n\r\"\\", escapes[] = "tnr\"\\";
    buffer_printf(out, " \"");
    for (size_t i = 0; i < ITEM_COUNT(uint16_t, units); i++) {
        uint16_t unit = ITEMS(uint16_t, units)[i];
        const char *found = unit && unit < 0x80 ? strchr(special, unit) : NULL;
        char bytes[3];
        if (found)
            buffer_printf(out, "\\%c", escapes[found - special]);
        else if (unit < ' ' || (unit >= 0x7f && unit < 0xa0) || (unit >= 0xd800 && unit < 0xe000))
            buffer_printf(out, "\\u%04x", unit);
        else
            buffer_append(out, bytes, (size_t)utf8_encode(unit, bytes));
    }
    buffer_printf(out, "\"");
}

static void print_object(Buffer *out, uint32_t number)
{
    const Identity *identity = identity_by_number(number);
    buffer_printf(out, "%s@%u", identity ? identity->cls->name : "", number);
    AUTO_BUFFER units = {0};
    if (identity && object_text(&units, identity_object(identity), QUOTED_UNITS))
        print_quoted(out, units);
}

void print_cell(Buffer *out, Cell cell)
{
    if (cell.type != 'L') {
        buffer_printf(out, "%s ", class_of_primitive(cell.type)->name->text);
        print_number(out, cell);
    } else if (cell.value.j) {
        print_object(out, (uint32_t)cell.value.j);
    } else {
        buffer_printf(out, "null");
    }
}

uint32_t print_resolution(Buffer *out, const Class *cls, int index)
{
    const void *target = pool_resolved(&cls->pool, index);
    const Field *field = target;
    const Method *method = target;
    switch (cls->pool.tags[index]) {
    case CONSTANT_Class:
        buffer_printf(out, "class ");
        print_class(out, target);
        return 0;
    case CONSTANT_Fieldref:
        buffer_printf(out, field->flags & ACC_STATIC ? "static field " : "field ");
        print_class(out, field->owner);
        buffer_printf(out, ".%s", field->name->text);
        if (!(field->flags & ACC_STATIC))
            buffer_printf(out, ", at byte %u", field->offset);
        return 0;
    case CONSTANT_Methodref:
    case CONSTANT_InterfaceMethodref:
        buffer_printf(out, "method ");
        print_method(out, method);
        if (method->vtable_index != NOT_VIRTUAL && !((method->flags | method->owner->flags) & ACC_FINAL))
            buffer_printf(out, ", vtable index %d", method->vtable_index);
        return 0;
    case CONSTANT_InvokeDynamic: buffer_printf(out, "a call site"); return 0;
    default: {
        Cell cell = cell_of('L', OBJECT_VALUE(ref_decode(*(const Ref *)target)));
        print_cell(out, cell);
        return (uint32_t)cell.value.j;
    }
    }
}
