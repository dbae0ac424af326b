/* printer.c: instructions and constants in the words and columns of `javap -c`. */
#include "cjvm/classfile/printer.h"

#include "cjvm/classfile.h"

#include <math.h>
#include <stdio.h>

enum { OPERAND_COLUMN = 14, COMMENT_COLUMN = 34, MOST_DIGITS = 32 };

/* ---- Constants ---- */

static void print_escaped(Buffer *out, const Symbol *text)
{
    static const char special[] = "\t\n\r\b\f\"'\\", escapes[] = "tnrbf\"'\\";
    for (const uint8_t *at = (const uint8_t *)text->text; *at; at++) {
        const char *found = strchr(special, *at);
        if (found) {
            buffer_printf(out, "\\%c", escapes[found - special]);
        } else if (*at < ' ' || *at == 0x7f) {
            buffer_printf(out, "\\u%04x", *at);
        } else if (*at == 0xc0 || (*at == 0xc2 && at[1] < 0xa0)) { /* NUL, and the other controls. */
            buffer_printf(out, "\\u%04x", (at[0] & 3) << 6 | (at[1] & 0x3f));
            at++;
        } else {
            buffer_append(out, at, 1);
        }
    }
}

/* In quotes, unless it is made of Java identifiers and slashes. */
static void print_name(Buffer *out, const Symbol *name)
{
    bool plain = name->length > 0;
    uint8_t previous = '/';
    for (const uint8_t *at = (const uint8_t *)name->text; *at; previous = *at++)
        plain &= is_java_letter(*at) || (previous != '/' && (*at == '/' || (*at >= '0' && *at <= '9')));
    buffer_printf(out, plain ? "%s" : "\"%s\"", name->text);
}

/* Stores the fewest digits that give the number back, and returns the power of ten of the first. */
static int shortest_digits(double magnitude, bool single, char *digits)
{
    char text[MOST_DIGITS];
    int precision = 1, count = 0;
    do
        snprintf(text, sizeof text, "%.*e", precision++, magnitude);
    while ((single ? strtof(text, NULL) : strtod(text, NULL)) != magnitude);
    const char *at = text;
    for (; *at != 'e'; at++)
        if (*at >= '0' && *at <= '9')
            digits[count++] = *at;
    while (count > 1 && digits[count - 1] == '0')
        digits[--count] = '\0';
    return (int)strtol(at + 1, NULL, 10);
}

void print_floating(Buffer *out, double number, bool single)
{
    if (!isfinite(number)) {
        buffer_printf(out, isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity");
        return;
    }
    char digits[MOST_DIGITS] = "";
    int exponent = shortest_digits(fabs(number), single, digits), count = (int)strlen(digits);
    buffer_printf(out, "%s", signbit(number) ? "-" : "");
    if (exponent < -3 || exponent >= 7)
        buffer_printf(out, "%c.%sE%d", digits[0], count > 1 ? digits + 1 : "0", exponent);
    else if (exponent < 0)
        buffer_printf(out, "0.%.*s%s", -exponent - 1, "00", digits);
    else if (count > exponent + 1)
        buffer_printf(out, "%.*s.%s", exponent + 1, digits, digits + exponent + 1);
    else
        buffer_printf(out, "%s%.*s.0", digits, exponent + 1 - count, "000000");
}

static void print_name_and_type(Buffer *out, const ConstantPool *pool, int index)
{
    print_name(out, pool_member_name(pool, index));
    buffer_printf(out, ":%s", pool_member_descriptor(pool, index)->text);
}

static void print_member(Buffer *out, const Class *cls, int index, bool always_qualified)
{
    const Symbol *owner = pool_symbol(&cls->pool, cls->pool.entries[index].first);
    if (always_qualified || owner != cls->name) {
        print_name(out, owner);
        buffer_printf(out, ".");
    }
    print_name_and_type(out, &cls->pool, index);
}

void print_constant(Buffer *out, const Class *cls, int index)
{
    static const char kinds[][16] = {
        [CONSTANT_Integer] = "int",
        [CONSTANT_Float] = "float",
        [CONSTANT_Long] = "long",
        [CONSTANT_Double] = "double",
        [CONSTANT_Class] = "class",
        [CONSTANT_String] = "String",
        [CONSTANT_Fieldref] = "Field",
        [CONSTANT_Methodref] = "Method",
        [CONSTANT_InterfaceMethodref] = "InterfaceMethod",
        [CONSTANT_MethodHandle] = "MethodHandle",
        [CONSTANT_MethodType] = "MethodType",
        [CONSTANT_Dynamic] = "Dynamic",
        [CONSTANT_InvokeDynamic] = "InvokeDynamic",
    };
    static const char references[][17] = {"getField",      "getStatic",        "putField",
                                          "putStatic",     "invokeVirtual",    "invokeStatic",
                                          "invokeSpecial", "newInvokeSpecial", "invokeInterface"};
    const ConstantPool *pool = &cls->pool;
    const Constant *entry = &pool->entries[index];
    buffer_printf(out, "%s ", kinds[pool->tags[index]]);
    switch (pool->tags[index]) {
    case CONSTANT_Integer: buffer_printf(out, "%d", entry->number.i); break;
    case CONSTANT_Long: buffer_printf(out, "%lldl", (long long)entry->number.j); break;
    case CONSTANT_Float:
        print_floating(out, entry->number.f, true);
        buffer_printf(out, "f");
        break;
    case CONSTANT_Double:
        print_floating(out, entry->number.d, false);
        buffer_printf(out, "d");
        break;
    case CONSTANT_Class: print_name(out, pool_symbol(pool, index)); break;
    case CONSTANT_String:
    case CONSTANT_MethodType: print_escaped(out, pool_symbol(pool, index)); break;
    case CONSTANT_MethodHandle:
        buffer_printf(out, "REF_%s ", references[entry->first - 1]);
        print_member(out, cls, entry->second, true);
        break;
    case CONSTANT_Dynamic:
    case CONSTANT_InvokeDynamic:
        buffer_printf(out, "#%d:", entry->first);
        print_name_and_type(out, pool, index);
        break;
    default: print_member(out, cls, index, false); break;
    }
}

/* ---- Instructions ---- */

static void pad_to(Buffer *out, size_t position)
{
    buffer_printf(out, "%*s", out->size < position ? (int)(position - out->size) : 1, "");
}

static void print_switch(Buffer *out, const Bytecode *bytecode)
{
    if (bytecode->opcode == BC_tableswitch)
        buffer_printf(out, "{ // %d to %d\n", bytecode->value,
                      bytecode_case_key(bytecode, bytecode->index - 1));
    else
        buffer_printf(out, "{ // %d\n", bytecode->index);
    for (int n = 0; n < bytecode->index; n++)
        buffer_printf(out, "%22d: %d\n", bytecode_case_key(bytecode, n), bytecode_case_target(bytecode, n));
    buffer_printf(out, "%22s: %d\n%11s", "default", bytecode->target, "}");
}

static const char *primitive_name(char letter)
{
#define X(type_letter, name, wrapper) \
    if (letter == (type_letter)) \
        return #name;
    PRIMITIVE_TYPES(X)
#undef X
    return "?";
}

int print_instruction(Buffer *out, const Method *method, int bci)
{
    Bytecode bytecode = bytecode_at(method, bci);
    bool wide = method->bytecode[bci] == BC_wide;
    const OpcodeInfo *info = &opcode_info[method->bytecode[bci + wide]];
    size_t start = out->size;
    buffer_printf(out, "%s%s", info->name, wide ? "_w" : "");
    if (info->operands != OPERANDS_NONE)
        pad_to(out, start + OPERAND_COLUMN);
    switch (info->operands) {
    case OPERANDS_BYTE:
    case OPERANDS_SHORT: buffer_printf(out, "%d", bytecode.value); break;
    case OPERANDS_LOCAL: buffer_printf(out, "%d", bytecode.index); break;
    case OPERANDS_INCREMENT: buffer_printf(out, "%d, %d", bytecode.index, bytecode.value); break;
    case OPERANDS_ARRAY_TYPE:
        buffer_printf(out, " %s", primitive_name(newarray_element(bytecode.index)));
        break;
    case OPERANDS_BRANCH:
    case OPERANDS_BRANCH_WIDE: buffer_printf(out, "%d", bytecode.target); break;
    case OPERANDS_SWITCH: print_switch(out, &bytecode); break;
    case OPERANDS_POOL_BYTE ... OPERANDS_POOL_DIMENSIONS:
        buffer_printf(out, "#%d", bytecode.index);
        if (info->operands >= OPERANDS_POOL_CALL)
            buffer_printf(out, ",  %d", bytecode.value);
        pad_to(out, start + COMMENT_COLUMN);
        buffer_printf(out, "// ");
        print_constant(out, method->owner, bytecode.index);
        break;
    default: break;
    }
    return bytecode.next;
}
