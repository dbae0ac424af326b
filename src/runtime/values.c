/* values.c: Java values by their descriptor letters, in objects and in slots. */
#include "cjvm/runtime.h"

Value value_load(const Object *object, size_t offset, char type)
{
    switch (type) {
    case 'Z': return INT_VALUE(FIELD_AT(uint8_t, object, offset));
    case 'B': return INT_VALUE(FIELD_AT(int8_t, object, offset));
    case 'C': return INT_VALUE(FIELD_AT(uint16_t, object, offset));
    case 'S': return INT_VALUE(FIELD_AT(int16_t, object, offset));
    case 'I':
    case 'F': return INT_VALUE(FIELD_AT(int32_t, object, offset));
    case 'J':
    case 'D': return LONG_VALUE(FIELD_AT(int64_t, object, offset));
    default: return OBJECT_VALUE(field_load_ref(object, offset));
    }
}

void value_store(Object *object, size_t offset, char type, Value value)
{
    switch (type) {
    case 'Z': FIELD_AT(uint8_t, object, offset) = value.i & 1; break;
    case 'B': FIELD_AT(uint8_t, object, offset) = (uint8_t)value.i; break;
    case 'C':
    case 'S': FIELD_AT(uint16_t, object, offset) = (uint16_t)value.i; break;
    case 'I':
    case 'F': FIELD_AT(int32_t, object, offset) = value.i; break;
    case 'J':
    case 'D': FIELD_AT(int64_t, object, offset) = value.j; break;
    default: field_store_ref(object, offset, value.l); break;
    }
}

Value slot_load(const Slot *slot, char type)
{
    Value value = VOID_VALUE;
    if (type_is_reference(type))
        value.l = ref_decode(*slot);
    else if (type_slots(type) == 2)
        memcpy(&value.j, slot, sizeof value.j);
    else if (type != 'V')
        value = INT_VALUE(*slot);
    return value;
}

int slot_store(Slot *slot, char type, Value value)
{
    if (type_is_reference(type))
        *slot = ref_encode(value.l);
    else if (type_slots(type) == 2)
        memcpy(slot, &value.j, sizeof value.j);
    else if (type != 'V')
        *slot = (Slot)value.i;
    return type_slots(type);
}

bool value_widen(Value *value, char from, char to)
{
    if (from == to)
        return true;
    /* Each type widens to those after it. A char widens as a short does, but not to a short. */
    static const char widths[] = "BSIJFD";
    const char *source = from ? strchr(widths, from == 'C' ? 'S' : from) : NULL;
    if (!source || !strchr(source + 1, to))
        return false;
    int64_t integer = from == 'J' ? value->j : value->i;
    if (to == 'D')
        *value = DOUBLE_VALUE(from == 'F' ? (double)value->f : (double)integer);
    else
        *value = to == 'F' ? FLOAT_VALUE((float)integer) : LONG_VALUE(integer);
    return true;
}
