/* operations.c: the tables that describe operations, and finding one operation from another. */
#include "operations.h"

const OpInfo op_info[SINGLE_OP_COUNT] = {
#define OPERATION(suffix, form, name, operands) {OP_##name, form, operands},
#include "instructions.h"
#undef OPERATION
};

const uint16_t op_parts[OP_COUNT - SINGLE_OP_COUNT][LONGEST_FUSION] = {
#define PART(name) OP_##name,
#define FUSION(number, ...) {EACH_PART(PART, __VA_ARGS__)},
#include "fusions.h"
};

Op op_in_form(Op op, Form form)
{
    Op base = op_info[op].base;
    for (Op other = base; other < SINGLE_OP_COUNT && op_info[other].base == base; other++)
        if (op_info[other].form == form)
            return other;
    return OP_none;
}

Op op_alone(Op op)
{
    op = op_part(op, 0);
    return op_info[op].form & ANY_HELD ? op_in_form(op, op_info[op].form & ~ANY_HELD) : op;
}

Op op_get_field(char type, Form form)
{
    switch (type) {
    case 'Z':
    case 'B': return op_in_form(OP_get_byte, form);
    case 'C': return op_in_form(OP_get_char, form);
    case 'S': return op_in_form(OP_get_short, form);
    case 'J': return op_in_form(OP_get_long, form);
    case 'F': return op_in_form(OP_get_float, form);
    case 'D': return op_in_form(OP_get_double, form);
    default: return op_in_form(OP_get_int, form);
    }
}

Op op_put_field(char type, Form form)
{
    switch (type) {
    case 'Z': return op_in_form(OP_put_boolean, form);
    case 'B': return op_in_form(OP_put_byte, form);
    case 'C':
    case 'S': return op_in_form(OP_put_short, form);
    case 'I': return op_in_form(OP_put_int, form);
    case 'J': return op_in_form(OP_put_long, form);
    case 'F': return op_in_form(OP_put_float, form);
    case 'D': return op_in_form(OP_put_double, form);
    default: return op_in_form(OP_put_reference, form);
    }
}
