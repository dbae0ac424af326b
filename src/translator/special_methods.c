/* special_methods.c: the library's methods that translate to one instruction instead of a call. */
#include "cjvm/jdk.h"
#include "cjvm/jdk/intrinsics.h"
#include "translator.h"

/* Whether every store of this processor is a release. */
#ifdef __x86_64__
enum { STORES_ARE_ORDERED = true };
#else
enum { STORES_ARE_ORDERED = false };
#endif

static bool skip_prefix(const char **text, const char *prefix)
{
    if (!text_starts_with(*text, prefix))
        return false;
    *text += strlen(prefix);
    return true;
}

/* Unsafe has a hundred accessors, such as getIntVolatile(Object, long), so these go by their pattern.
 * Acquiring is made volatile. So is releasing, unless a plain store does that, as one of a reference does. */
static Special unsafe_accessor(const Method *method)
{
    static const char type_names[][10] = {"Boolean", "Byte",  "Short",  "Char",     "Int",
                                          "Long",    "Float", "Double", "Reference"};
    const char *name = method->name->text, *rest = method->descriptor->text;
    bool put = skip_prefix(&name, "put");
    if ((!put && !skip_prefix(&name, "get")) || !skip_prefix(&rest, "(Ljava/lang/Object;J"))
        return (Special){0};
    size_t i = 0;
    while (i < COUNT_OF(type_names) && !skip_prefix(&name, type_names[i]))
        i++;
    if (i == COUNT_OF(type_names) || *(put ? descriptor_skip(rest) : rest) != ')')
        return (Special){0};

    char type = "ZBSCIJFDL"[i];
    bool plain = !*name || !strcmp(name, "Unaligned") || !strcmp(name, "Opaque") ||
                 ((type == 'L' || STORES_ARE_ORDERED) && !strcmp(name, "Release"));
    Form form = plain ? UNSAFE : UNSAFE | VOLATILE;
    if (put)
        return (Special){AS_UNSAFE_PUT, op_put_field(type, form)};
    return type == 'Z' ? (Special){0} : (Special){AS_UNSAFE_GET, op_get_field(type, form)};
}

Special special_of(Method *method)
{
    if (method->owner->loader == vm->boot_loader &&
        !strcmp(method->owner->name->text, "jdk/internal/misc/Unsafe"))
        return stand_in_is_on(NULL, STAND_IN_unsafe_accessors) ? unsafe_accessor(method) : (Special){0};
    static const Op ops[] = {[INTRINSIC_none] = OP_none,
#define X(name) [INTRINSIC_##name] = OP_##name,
                             INTRINSIC_INSTRUCTIONS(X)
#undef X
    };
    Op op = ops[intrinsic_instruction_of(method)];
    return (Special){op == OP_none ? NOT_SPECIAL : op == OP_nop ? SAME_BITS : AS_OPERANDS, op};
}

void emit_special(Translator *t, Special special, int arguments, int result)
{
    if (special.pattern != AS_OPERANDS) {
        int a = special.pattern == AS_UNSAFE_PUT ? source_of(t, arguments + 4) : result;
        int b = source_of(t, arguments + 1);
        emit(t, special.op, a, b, source_of(t, arguments + 2));
        return;
    }
    const char *operands = op_info[special.op].operands;
    int b = source_of(t, arguments);
    Draft *draft = operands[2] == '-'
                       ? emit(t, special.op, result, b, 0)
                       : emit_reading(t, special.op, result, b, arguments + type_slots(operands[1]));
    if (special.op == OP_string_length || special.op == OP_string_char_at)
        draft->instruction.d = (uint16_t)(vm->offsets.string_value | vm->offsets.string_coder << 8);
}
