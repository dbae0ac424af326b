/* constraints.c: the static constraints on code, which need no types (JVMS 4.9.1). */
#include "verifier.h"

#define TAG(name) (1U << CONSTANT_##name)

bool find_instructions(Verifier *verifier)
{
    const Method *method = verifier->method;
    const uint8_t *code = method->bytecode;
    verifier->place_storage.size = 0;
    BciFacts *places = buffer_extend(&verifier->place_storage, (method->code_length + 1U) * sizeof(BciFacts));
    verifier->places = places;
    for (int bci = 0; bci < method->code_length;) {
        Bytecode bytecode;
        places[bci].instruction = true;
        if (code[bci] < OPCODE_COUNT && opcode_info[code[bci]].operands == OPERANDS_NONE) {
            bci++;
        } else if (bytecode_decode(code, method->code_length, bci, &bytecode)) {
            bci = bytecode.next;
        } else {
            verifier->bci = bci;
            return verify_error(verifier, BAD_BYTECODE, "Bad instruction");
        }
    }
    return true;
}

static bool check_entry(Verifier *verifier, int index, uint32_t tags)
{
    const Class *cls = verifier->cls;
    if (index == 0 || (uint32_t)index >= cls->pool.count)
        return verify_error(verifier, "Constant pool index is invalid",
                            "Illegal constant pool index %d in class %s", index, cls->name->text);
    return tags >> cls->pool.tags[index] & 1 ||
           verify_error(verifier, "Constant pool index is invalid",
                        "Illegal type at constant pool entry %d in class %s", index, cls->name->text);
}

static bool check_constant(Verifier *verifier, const Bytecode *bytecode)
{
    bool wide = verifier->method->bytecode[bytecode->bci] == BC_ldc2_w;
    uint32_t tags = TAG(Integer) | TAG(Float) | TAG(String) | TAG(MethodHandle) | TAG(MethodType) |
                    (verifier->cls->major_version >= JAVA_5 ? TAG(Class) : 0);
    if (!check_entry(verifier, bytecode->index, TAG(Dynamic) | (wide ? TAG(Long) | TAG(Double) : tags)))
        return false;
    return verifier->cls->pool.tags[bytecode->index] != CONSTANT_Dynamic ||
           type_is_wide(signature_of_entry(verifier, bytecode->index)->result) == wide ||
           verify_error(verifier, BAD_BYTECODE, "Invalid constant size in ldc");
}

static bool check_field(Verifier *verifier, int index)
{
    if (!check_entry(verifier, index, TAG(Fieldref)))
        return false;
    return !type_is_array(type_of_class_entry(verifier, verifier->cls->pool.entries[index].first)) ||
           verify_error(verifier, BAD_BYTECODE,
                        "Expecting reference to class in class %s at constant pool index %d",
                        verifier->cls->name->text, index);
}

static uint32_t call_tags(const Verifier *verifier, Opcode opcode)
{
    switch (opcode) {
    case BC_invokevirtual: return TAG(Methodref);
    case BC_invokeinterface: return TAG(InterfaceMethodref);
    case BC_invokedynamic: return TAG(InvokeDynamic);
    default: return TAG(Methodref) | (verifier->cls->major_version >= JAVA_8 ? TAG(InterfaceMethodref) : 0);
    }
}

static bool check_call(Verifier *verifier, const Bytecode *call)
{
    const ConstantPool *pool = &verifier->cls->pool;
    if (!check_entry(verifier, call->index, call_tags(verifier, call->opcode)))
        return false;
    const uint8_t *bytes = verifier->method->bytecode + call->bci;
    if (call->opcode == BC_invokeinterface) {
        if (call->value != 1 + descriptor_argument_slots(pool_member_descriptor(pool, call->index)->text))
            return verify_error(verifier, BAD_BYTECODE, "Inconsistent args count operand in invokeinterface");
        if (bytes[4])
            return verify_error(verifier, BAD_BYTECODE,
                                "Fourth operand byte of invokeinterface must be zero");
    } else if (call->opcode == BC_invokedynamic && (bytes[3] || bytes[4])) {
        return verify_error(verifier, BAD_BYTECODE,
                            "Third and fourth operand bytes of invokedynamic must be zero");
    }
    const Symbol *name = pool_member_name(pool, call->index);
    if (name->text[0] != '<')
        return true;
    if (call->opcode != BC_invokespecial || name != vm->init_name)
        return verify_error(verifier, BAD_BYTECODE, "Illegal call to internal method");
    return signature_of_entry(verifier, call->index)->result == TYPE_VOID ||
           verify_error(verifier, BAD_BYTECODE, "Return type must be void in <init> method");
}

static bool check_class(Verifier *verifier, const Bytecode *bytecode)
{
    if (!check_entry(verifier, bytecode->index, TAG(Class)))
        return false;
    const char *name = pool_symbol(&verifier->cls->pool, bytecode->index)->text;
    int dimensions = *name == '[' ? (int)strspn(name, "[") : 0;
    if (bytecode->opcode == BC_new && dimensions)
        return verify_error(verifier, BAD_BYTECODE, "Illegal new instruction");
    if (bytecode->opcode == BC_anewarray && dimensions >= MAX_DIMENSIONS)
        return verify_error(verifier, BAD_BYTECODE,
                            "Illegal anewarray instruction, array has more than 255 dimensions");
    if (bytecode->opcode == BC_multianewarray && (bytecode->value == 0 || bytecode->value > dimensions))
        return verify_error(verifier, BAD_BYTECODE, "Illegal dimension in multianewarray instruction: %d",
                            bytecode->value);
    return true;
}

static bool check_switch(Verifier *verifier, const Bytecode *bytecode)
{
    if (verifier->cls->major_version < JAVA_7)
        for (int at = bytecode->bci + 1; at % 4; at++)
            if (verifier->method->bytecode[at])
                return verify_error(verifier, BAD_BYTECODE,
                                    "Nonzero padding byte in lookupswitch or tableswitch");
    for (int n = 1; bytecode->opcode == BC_lookupswitch && n < bytecode->index; n++)
        if (bytecode_case_key(bytecode, n) <= bytecode_case_key(bytecode, n - 1))
            return verify_error(verifier, BAD_BYTECODE, "Bad lookupswitch instruction");
    return true;
}

static bool check_local(Verifier *verifier, const Bytecode *bytecode)
{
    Opcode opcode = bytecode->opcode;
    bool loads_wide = opcode == BC_lload || opcode == BC_dload;
    bool wide = loads_wide || opcode == BC_lstore || opcode == BC_dstore;
    return bytecode->index + wide < verifier->method->max_locals ||
           verify_error(verifier, "Local index is invalid",
                        loads_wide ? "get long/double overflows locals" : "Local variable table overflow");
}

/* All but branch targets, which each verifier checks in its own way. */
bool check_operands(Verifier *verifier, const Bytecode *bytecode)
{
    switch (bytecode->opcode) {
    case BC_iload ... BC_aload:
    case BC_istore ... BC_astore:
    case BC_iinc:
    case BC_ret: return check_local(verifier, bytecode);
    case BC_ldc: return check_constant(verifier, bytecode);
    case BC_getstatic ... BC_putfield: return check_field(verifier, bytecode->index);
    case BC_invokevirtual ... BC_invokedynamic: return check_call(verifier, bytecode);
    case BC_new:
    case BC_anewarray:
    case BC_checkcast:
    case BC_instanceof:
    case BC_multianewarray: return check_class(verifier, bytecode);
    case BC_newarray:
        return newarray_element(bytecode->index) ||
               verify_error(verifier, BAD_BYTECODE, "Illegal newarray instruction");
    case BC_tableswitch:
    case BC_lookupswitch: return check_switch(verifier, bytecode);
    default: return true;
    }
}

/* The parser has checked that the ranges lie within the code, and the catch types' entries. */
bool check_handlers(Verifier *verifier)
{
    const Method *method = verifier->method;
    for (int n = 0; n < method->handler_count; n++) {
        const ExceptionHandler *handler = &method->handlers[n];
        if (!is_instruction(verifier, handler->start_pc))
            return format_error(verifier, "Illegal exception table start_pc %d", handler->start_pc);
        if (handler->end_pc != method->code_length && !is_instruction(verifier, handler->end_pc))
            return format_error(verifier, "Illegal exception table end_pc %d", handler->end_pc);
        if (!is_instruction(verifier, handler->handler_pc))
            return format_error(verifier, "Illegal exception table handler_pc %d", handler->handler_pc);
        verifier->places[handler->start_pc].handler_start = true;
        verifier->bci = handler->handler_pc;
        if (!type_is_assignable(verifier, handler_catch_type(verifier, handler), verifier->throwable_type))
            return verify_error(verifier, "The catch type is not assignable to 'java/lang/Throwable'",
                                "Catch type is not a subclass of Throwable in exception handler %d",
                                handler->handler_pc);
    }
    return true;
}
