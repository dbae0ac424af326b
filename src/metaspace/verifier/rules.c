/* rules.c: what each instruction needs of the types in a frame, and what it leaves (JVMS 4.10.1.9).
 *
 * The instruction's operands have been checked. Popped types stay in their slots until it is done, so
 * that an error can show the stack as it was. */
#include "verifier.h"

#define BAD_OPERAND "Bad type on operand stack"

/* ---- The stack and the locals ---- */

ALWAYS_INLINE void push(Verifier *verifier, Type type)
{
    AbstractFrame *frame = &verifier->frame;
    bool wide = type_is_wide(type);
    if (UNLIKELY(frame->depth + wide >= verifier->method->max_stack)) {
        verify_error(verifier, "Exceeded max stack size.", "Operand stack overflow");
        return;
    }
    row_set(&frame->stack, frame->depth++, type);
    if (wide)
        row_set(&frame->stack, frame->depth++, type + 1);
}

void push_type(Verifier *verifier, Type type)
{
    push(verifier, type);
}

ALWAYS_INLINE Type pop_slot(Verifier *verifier)
{
    AbstractFrame *frame = &verifier->frame;
    if (LIKELY(frame->depth))
        return frame->stack.items[--frame->depth];
    verify_error(verifier, "Attempt to pop empty stack.", "Operand stack underflow");
    return TYPE_TOP;
}

/* Describes how the slot that was popped last differs from the type that was wanted. */
static Mismatch popped(const Verifier *verifier, Type wanted, const char *wanted_text)
{
    int slot = verifier->frame.depth;
    return (Mismatch){"stack", slot, verifier->frame.stack.items[slot], wanted, wanted_text, false};
}

ALWAYS_INLINE Type pop_one(Verifier *verifier, Type wanted)
{
    Type type = pop_slot(verifier);
    if (type != wanted && !type_is_assignable(verifier, type, wanted))
        type_error(verifier, popped(verifier, wanted, NULL), BAD_OPERAND);
    return type;
}

static Type pop(Verifier *verifier, Type wanted)
{
    if (type_is_wide(wanted))
        pop_one(verifier, wanted + 1);
    return pop_one(verifier, wanted);
}

static Type pop_reference(Verifier *verifier)
{
    Type type = pop_slot(verifier);
    if (!type_is_any_reference(type))
        type_error(verifier, popped(verifier, TYPE_TOP, "reference type"), BAD_OPERAND);
    return type;
}

static Type number_type(char letter)
{
    return letter == 'I' ? TYPE_INT : letter == 'J' ? TYPE_LONG : letter == 'F' ? TYPE_FLOAT : TYPE_DOUBLE;
}

/* `letter` is one of opcodes.h. */
ALWAYS_INLINE Type read_local(Verifier *verifier, int index, char letter)
{
    const Type *locals = verifier->frame.locals.items;
    Type type = locals[index], wanted = letter == 'L' ? TYPE_TOP : number_type(letter);
    if (type_is_wide(wanted) && type == wanted && locals[index + 1] != wanted + 1)
        type = TYPE_TOP; /* Its second half has been overwritten. */
    if (letter == 'L' ? !type_is_any_reference(type) : type != wanted)
        type_error(verifier,
                   (Mismatch){"locals", index, type, wanted, wanted ? NULL : "reference type", false},
                   "Bad local variable type");
    return type;
}

int write_local(Verifier *verifier, int index, Type type)
{
    if (type_is_uninitialized(type))
        verifier->uninitialized_end = MAX(verifier->uninitialized_end, index + 1);
    row_set(&verifier->frame.locals, index++, type);
    if (type_is_wide(type))
        row_set(&verifier->frame.locals, index++, type + 1);
    return index;
}

static void store(Verifier *verifier, const Bytecode *bytecode)
{
    const AbstractFrame *frame = &verifier->frame;
    Type type;
    if (bytecode->opcode != BC_astore)
        type = pop(verifier, number_type(opcode_info[bytecode->opcode].pops[0]));
    else if (frame->depth && type_is_return_address(frame->stack.items[frame->depth - 1]))
        type = pop_slot(verifier);
    else
        type = pop_reference(verifier);
    if (!verifier->failed)
        write_local(verifier, bytecode->index, type);
}

/* The pop, dup and swap families. They may not part the halves of a value, either where they reach
 * down to or where the slots that they move begin. */
static void shuffle(Verifier *verifier, const OpcodeInfo *info)
{
    Type slots[4];
    int moved = info->pushes[0] ? info->pushes[0] - 'a' : 0;
    for (int n = (int)strlen(info->pops); n-- > 0;) {
        slots[n] = pop_slot(verifier);
        if (slots[n] == TYPE_TOP || ((n == 0 || n == moved) && type_is_half(slots[n])))
            type_error(verifier, popped(verifier, TYPE_TOP, "category1 type"), BAD_OPERAND);
    }
    for (const char *letter = info->pushes; *letter && !verifier->failed; letter++)
        if (!type_is_half(slots[*letter - 'a']))
            push(verifier, slots[*letter - 'a']);
}

/* The instructions that the opcode table describes in full. */
static void compute(Verifier *verifier, const OpcodeInfo *info)
{
    for (int n = !info->pops[0] ? 0 : !info->pops[1] ? 1 : 2; n-- > 0;) {
        if (info->pops[n] == 'L')
            pop_reference(verifier);
        else
            pop(verifier, number_type(info->pops[n]));
    }
    if (info->pushes[0])
        push(verifier, number_type(info->pushes[0]));
}

/* ---- Constants and arrays ---- */

static Type constant_type(Verifier *verifier, int index)
{
    switch (verifier->cls->pool.tags[index]) {
    case CONSTANT_Integer: return TYPE_INT;
    case CONSTANT_Float: return TYPE_FLOAT;
    case CONSTANT_Long: return TYPE_LONG;
    case CONSTANT_Double: return TYPE_DOUBLE;
    case CONSTANT_String: return type_named(vm->known.string_class->name);
    case CONSTANT_Class: return type_named(vm->known.class_class->name);
    case CONSTANT_MethodHandle: return type_named(SYMBOL("java/lang/invoke/MethodHandle"));
    case CONSTANT_MethodType: return type_named(SYMBOL("java/lang/invoke/MethodType"));
    default: return signature_of_entry(verifier, index)->result;
    }
}

/* Pops null, or an array whose component's descriptor starts with one of `letters`. */
static Type pop_array(Verifier *verifier, Opcode opcode, const char *letters)
{
    Type array = pop_reference(verifier);
    if (array == TYPE_NULL || (type_is_array(array) && strchr(letters, type_name(array)->text[1])))
        return array;
    type_error(verifier, popped(verifier, TYPE_TOP, NULL), BAD_OPERAND " in %s", opcode_info[opcode].name);
    return TYPE_NULL;
}

static void access_element(Verifier *verifier, Opcode opcode)
{
    static const char components[][3] = {"I", "J", "F", "D", "L[", "BZ", "C", "S"};
    const OpcodeInfo *info = &opcode_info[opcode];
    bool storing = opcode >= BC_iastore;
    if (storing)
        pop(verifier, opcode == BC_aastore ? verifier->object_type : number_type(info->pops[2]));
    pop(verifier, TYPE_INT);
    Type array = pop_array(verifier, opcode, components[opcode - (storing ? BC_iastore : BC_iaload)]);
    if (opcode == BC_aaload)
        push(verifier, array == TYPE_NULL ? TYPE_NULL : type_component(verifier, array));
    else if (!storing)
        push(verifier, number_type(info->pushes[0]));
}

static void create_array(Verifier *verifier, const Bytecode *bytecode)
{
    for (int n = bytecode->opcode == BC_multianewarray ? bytecode->value : 1; n > 0; n--)
        pop(verifier, TYPE_INT);
    if (bytecode->opcode == BC_newarray) {
        push(verifier,
             type_of_descriptor(verifier, (const char[]){'[', newarray_element(bytecode->index), '\0'}));
        return;
    }
    Type named = type_of_class_entry(verifier, bytecode->index);
    push(verifier, bytecode->opcode == BC_anewarray ? type_array_of(verifier, named) : named);
}

/* ---- Fields and calls ---- */

static Type member_class(const Verifier *verifier, int index)
{
    return type_of_class_entry(verifier, verifier->cls->pool.entries[index].first);
}

/* Whether the entry names, in a superclass, a protected member of another run-time package. */
static bool is_foreign_protected(Verifier *verifier, int index)
{
    Type named = member_class(verifier, index);
    return ask(verifier, NAMES_SUPERCLASS, named, 0) &&
           ask(verifier, IS_FOREIGN_PROTECTED, named, (uint32_t)index);
}

/* Such a member may be used only on an object of this class (JVMS 4.10.1.8), which was just popped. */
static void check_protected(Verifier *verifier, const Bytecode *bytecode, Type object)
{
    if (object == verifier->this_type || verifier->failed || !is_foreign_protected(verifier, bytecode->index))
        return;
    const Symbol *name = pool_member_name(&verifier->cls->pool, bytecode->index);
    if (type_is_array(object) && member_class(verifier, bytecode->index) == verifier->object_type &&
        name == SYMBOL("clone"))
        return; /* An array's clone method is public. */
    if (object == verifier->object_type || !type_is_assignable(verifier, object, verifier->this_type))
        type_error(verifier, popped(verifier, verifier->this_type, NULL), "Bad access to protected %s%s",
                   name == vm->init_name ? "<init> method" : "data in ",
                   name == vm->init_name ? "" : opcode_info[bytecode->opcode].name);
}

/* A constructor may set its class's own fields before it calls another. */
static bool is_early_assignment(const Verifier *verifier, int index)
{
    const AbstractFrame *frame = &verifier->frame;
    const ConstantPool *pool = &verifier->cls->pool;
    return frame->depth && frame->stack.items[frame->depth - 1] == TYPE_UNINITIALIZED_THIS &&
           member_class(verifier, index) == verifier->this_type &&
           class_declared_field(verifier->cls, pool_member_name(pool, index),
                                pool_member_descriptor(pool, index));
}

static void pop_holder(Verifier *verifier, const Bytecode *bytecode)
{
    Type wanted = member_class(verifier, bytecode->index), object = pop_slot(verifier);
    if (!type_is_assignable(verifier, object, wanted))
        type_error(verifier, popped(verifier, wanted, NULL), BAD_OPERAND "%s",
                   bytecode->opcode == BC_putfield ? " in putfield" : "");
    check_protected(verifier, bytecode, object);
}

static void access_field(Verifier *verifier, const Bytecode *bytecode)
{
    Opcode opcode = bytecode->opcode;
    Type type = signature_of_entry(verifier, bytecode->index)->result;
    if (opcode == BC_putstatic || opcode == BC_putfield)
        pop(verifier, type);
    if (opcode == BC_putfield && is_early_assignment(verifier, bytecode->index))
        pop_slot(verifier);
    else if (opcode == BC_getfield || opcode == BC_putfield)
        pop_holder(verifier, bytecode);
    if (opcode == BC_getstatic || opcode == BC_getfield)
        push(verifier, type);
}

static void replace_type(Row *row, int length, Type old, Type new)
{
    for (int slot = 0; slot < length; slot++)
        if (row->items[slot] == old)
            row_set(row, slot, new);
}

static void construct(Verifier *verifier, const Bytecode *bytecode)
{
    AbstractFrame *frame = &verifier->frame;
    Type named = member_class(verifier, bytecode->index), object = pop_reference(verifier), made;
    if (object == TYPE_UNINITIALIZED_THIS) {
        made = verifier->this_type;
        const Class *super = verifier->cls->super;
        if (named != made && (!super || named != type_named(super->name)))
            type_error(verifier, popped(verifier, named, NULL), "Bad <init> method call");
    } else if (type_is_uninitialized(object)) {
        int index = read_u2(verifier->method->bytecode + (object & TYPE_NUMBER_MASK) + 1);
        /* The `new` may come later in the code, and so be unchecked as yet. */
        if (!check_operands(verifier, &(Bytecode){.opcode = BC_new, .index = index}))
            return;
        made = type_of_class_entry(verifier, index);
        if (named != made)
            type_error(verifier, popped(verifier, named, NULL), "Call to wrong <init> method");
        check_protected(verifier, bytecode, made);
    } else {
        type_error(verifier, popped(verifier, TYPE_TOP, NULL), "Bad operand type when invoking <init>");
        return;
    }
    if (verifier->failed)
        return;
    replace_type(&frame->stack, frame->depth, object, made);
    replace_type(&frame->locals, verifier->uninitialized_end, object, made);
    /* A constructor that throws may have done part of its work, so a handler must take both states. */
    if (verifier->flow)
        flow_reach_handlers(verifier->flow, bytecode->bci);
    else
        check_handler_frames(verifier);
    if (object == TYPE_UNINITIALIZED_THIS)
        frame->constructing = false;
}

static void check_special_class(Verifier *verifier, int index)
{
    const Class *cls = verifier->cls;
    Type named = member_class(verifier, index);
    if (named == verifier->this_type || (cls->super && named == type_named(cls->super->name)))
        return;
    for (uint32_t i = 0; i < cls->interface_count; i++)
        if (named == type_named(cls->interfaces[i]->name))
            return;
    if (!type_is_assignable(verifier, verifier->this_type, named))
        verify_error(verifier, BAD_BYTECODE,
                     "Bad invokespecial instruction: current class isn't assignable to reference class.");
    else if (cls->pool.tags[index] == CONSTANT_InterfaceMethodref)
        verify_error(
            verifier, BAD_BYTECODE,
            "Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
}

static void invoke(Verifier *verifier, const Bytecode *bytecode)
{
    Opcode opcode = bytecode->opcode;
    int index = bytecode->index;
    bool constructor =
        opcode == BC_invokespecial && pool_member_name(&verifier->cls->pool, index) == vm->init_name;
    if (opcode == BC_invokespecial && !constructor)
        check_special_class(verifier, index);
    const DescriptorTypes *signature = signature_of_entry(verifier, index);
    for (uint32_t n = signature->parameter_count; n-- > 0 && !verifier->failed;)
        pop(verifier, signature->parameters[n]);
    if (constructor)
        construct(verifier, bytecode);
    else if (opcode == BC_invokespecial)
        pop(verifier, verifier->this_type);
    else if (opcode == BC_invokevirtual)
        check_protected(verifier, bytecode, pop(verifier, member_class(verifier, index)));
    else if (opcode == BC_invokeinterface)
        pop(verifier, member_class(verifier, index));
    if (signature->result != TYPE_VOID)
        push(verifier, signature->result);
}

/* ---- Entering and leaving ---- */

int enter_method(Verifier *verifier)
{
    const Method *method = verifier->method;
    AbstractFrame *frame = &verifier->frame;
    abstract_frame_reset(frame, method->max_locals, method->max_stack);
    verifier->start_depth = verifier->uninitialized_end = 0;
    int slot = 0;
    if (!(method->flags & ACC_STATIC)) {
        frame->constructing = method->name == vm->init_name && verifier->cls->super;
        slot =
            write_local(verifier, slot, frame->constructing ? TYPE_UNINITIALIZED_THIS : verifier->this_type);
    }
    const char *type = method->descriptor->text + 1;
    for (; *type != ')'; type = descriptor_skip(type))
        slot = write_local(verifier, slot, type_of_descriptor(verifier, type));
    verifier->return_type = type_of_descriptor(verifier, type + 1);
    return slot;
}

static void leave_method(Verifier *verifier, Opcode opcode)
{
    Type wanted = verifier->return_type;
    if (opcode == BC_return) {
        if (wanted != TYPE_VOID)
            verify_error(verifier, BAD_BYTECODE, "Method expects a return value");
        else if (verifier->frame.constructing && verifier->method->name == vm->init_name)
            verify_error(verifier, BAD_BYTECODE, "Constructor must call super() or this() before return");
        return;
    }
    Type type = opcode == BC_areturn ? pop_reference(verifier)
                                     : pop(verifier, number_type(opcode_info[opcode].pops[0]));
    if (wanted == TYPE_VOID)
        type_error(verifier, popped(verifier, TYPE_TOP, NULL), "Method does not expect a return value");
    else if (!type_is_assignable(verifier, type, wanted))
        type_error(verifier, popped(verifier, wanted, " (from method signature)"), "Bad return type");
}

Type handler_catch_type(const Verifier *verifier, const ExceptionHandler *handler)
{
    return handler->catch_type ? type_of_class_entry(verifier, handler->catch_type)
                               : verifier->throwable_type;
}

void apply_rule(Verifier *verifier, const Bytecode *bytecode)
{
    AbstractFrame *frame = &verifier->frame;
    Opcode opcode = bytecode->opcode;
    const OpcodeInfo *info = &opcode_info[opcode];
    verifier->start_depth = frame->depth;
    switch (opcode) {
    case BC_aconst_null: push(verifier, TYPE_NULL); break;
    case BC_ldc: push(verifier, constant_type(verifier, bytecode->index)); break;
    case BC_iload ... BC_aload: push(verifier, read_local(verifier, bytecode->index, info->pushes[0])); break;
    case BC_istore ... BC_astore: store(verifier, bytecode); break;
    case BC_iinc: read_local(verifier, bytecode->index, 'I'); break;
    case BC_iaload ... BC_saload:
    case BC_iastore ... BC_sastore: access_element(verifier, opcode); break;
    case BC_pop ... BC_swap: shuffle(verifier, info); break;
    case BC_jsr:
    case BC_ret: verify_error(verifier, BAD_BYTECODE, "Bad instruction: %02x", opcode); break;
    case BC_ireturn ... BC_return: leave_method(verifier, opcode); break;
    case BC_getstatic ... BC_putfield: access_field(verifier, bytecode); break;
    case BC_invokevirtual ... BC_invokedynamic: invoke(verifier, bytecode); break;
    case BC_new: push(verifier, TYPE_UNINITIALIZED + (Type)bytecode->bci); break;
    case BC_newarray:
    case BC_anewarray:
    case BC_multianewarray: create_array(verifier, bytecode); break;
    case BC_arraylength:
        pop_array(verifier, opcode, "IJFDL[BZCS");
        push(verifier, TYPE_INT);
        break;
    case BC_athrow: pop(verifier, verifier->throwable_type); break;
    case BC_checkcast:
    case BC_instanceof:
        pop(verifier, verifier->object_type);
        push(verifier, opcode == BC_checkcast ? type_of_class_entry(verifier, bytecode->index) : TYPE_INT);
        break;
    default: compute(verifier, info); break;
    }
    for (int slot = frame->depth; slot < verifier->start_depth; slot++)
        row_set(&frame->stack, slot, TYPE_TOP);
    verifier->start_depth = frame->depth;
}
