/* linker.c: turns an instruction's symbolic reference into offsets and pointers (JVMS 5.4.3).
 *
 * A site links when it first runs, so errors arise where the JVMS puts them. Other threads may be
 * running or linking it too, so each links a copy, and the first to finish writes the site: its operands
 * first and its operation last. With no Thread, the same code links only what is already resolved. */
#include "linker.h"

#include "accesses.h"
#include "cjvm/interpreter.h"
#include "cjvm/jdk/intrinsics.h"
#include "cjvm/linkage.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/events.h"
#include "frames.h"
#include "interface_table.h"
#include "slow_paths.h"

typedef struct Link {
    Thread *thread; /* Or NULL. */
    Method *method;
    const Bytecode *bytecode;
    Instruction *instruction;
    bool literal;     /* The instruction is in literal code, whose calls are always made. */
    bool provisional; /* Right for this thread and this once: the class is still initialising. */
} Link;

static void patch(Instruction *instruction, Op op)
{
    __atomic_store_n(&instruction->op, op, __ATOMIC_RELEASE);
}

static Class *class_operand(const Link *link)
{
    Class *owner = link->method->owner;
    int index = link->bytecode->index;
    return link->thread ? resolve_class(link->thread, owner, index) : pool_resolved(&owner->pool, index);
}

static bool initialize(Link *link, Class *cls)
{
    if (class_is_initialized(cls))
        return true;
    if (!link->thread || !class_initialize(link->thread, cls))
        return false;
    link->provisional = !class_is_initialized(cls);
    return true;
}

/* ---- Constants, fields and types ---- */

static Op link_constant(const Link *link)
{
    Class *owner = link->method->owner;
    int index = link->bytecode->index;
    ConstantTag tag = owner->pool.tags[index];
    Handle handle;
    if (tag == CONSTANT_Class) {
        Class *cls = class_operand(link);
        handle = cls ? cls->mirror : NULL;
    } else if (!link->thread) {
        handle = pool_resolved(&owner->pool, index);
    } else {
        handle =
            (tag == CONSTANT_String ? resolve_string : resolve_dynamic_constant)(link->thread, owner, index);
    }
    if (!handle)
        return OP_unlinked;

    char type = bytecode_stack_effect(link->bytecode, &owner->pool).type;
    if (type == 'L') {
        link->instruction->c = meta_encode(handle);
        return OP_load_handle;
    }
    Value value;
    value_unbox(ref_decode(*handle), &value);
    link->instruction->b = value.i;
    link->instruction->c = type_slots(type) == 2 ? (int32_t)(value.j >> 32) : value.i;
    return type_slots(type) == 2 ? OP_constant_wide : OP_constant;
}

/* A static final field that is still null. One is read only where the initialisers of classes form a cycle.
 */
static bool is_unset_constant(const Field *field)
{
    return field->flags & ACC_FINAL && type_is_reference(field->descriptor->text[0]) &&
           !field_load_ref(class_mirror(field->owner), field->offset);
}

static Op link_field_access(Link *link)
{
    Opcode opcode = link->bytecode->opcode;
    Field *field = link_field(link->thread, link->method, opcode, link->bytecode->index);
    if (!field)
        return OP_unlinked;
    /* Before Java 9 any method of a class could assign its final fields. */
    if (opcode == BC_putstatic && field->flags & ACC_FINAL && link->method->name != vm->clinit_name) {
        if (!link->thread)
            return OP_unlinked;
        field_make_unstable(link->thread, field);
    }
    Form form = field->flags & ACC_VOLATILE ? VOLATILE : 0;
    if (field->flags & ACC_STATIC) {
        if (!initialize(link, field->owner))
            return OP_unlinked;
        form |= STATIC;
        link->instruction->b = meta_encode(field->owner->mirror);
    }
    link->instruction->c = (int32_t)field->offset;
    bool get = opcode == BC_getfield || opcode == BC_getstatic;
    /* The maker of a snapshot must hear of every such read, so the site stays unlinked. */
    if (get && (field->traits & TRAIT_WATCHED || (link->provisional && is_unset_constant(field)))) {
        EMIT(EVENT_WATCHED_USE, .thread = link->thread, .field = field);
        link->provisional = true;
    }
    return (get ? op_get_field : op_put_field)(field->descriptor->text[0], form);
}

static Op link_new(Link *link, Class *cls)
{
    link->instruction->c = meta_encode(cls);
    if (cls->flags & (ACC_ABSTRACT | ACC_INTERFACE) || cls->shape == SHAPE_MIRROR)
        return OP_new_slowly; /* Which throws. */
    if (!initialize(link, cls))
        return OP_unlinked;
    link->instruction->b = (int32_t)cls->instance_size;
    return OP_new_object;
}

static Op link_new_array(const Link *link, Class *component)
{
    Class *cls = link->thread ? class_array_of(link->thread, component) : component->array_class;
    if (!cls)
        return OP_unlinked;
    link->instruction->c = meta_encode(cls);
    link->instruction->d = cls->element_shift;
    return OP_new_array;
}

static Op link_type(Link *link)
{
    Class *cls = class_operand(link);
    Opcode opcode = link->bytecode->opcode;
    if (!cls)
        return op_unlinked_for(opcode);
    if (opcode == BC_new)
        return link_new(link, cls);
    if (opcode == BC_anewarray)
        return link_new_array(link, cls);
    link->instruction->c = meta_encode(cls);
    if (opcode == BC_multianewarray) {
        link->instruction->d = (uint16_t)link->bytecode->value;
        return OP_new_slowly;
    }
    link->instruction->d = cls->depth;
    if (opcode == BC_checkcast)
        return cls->depth == SECONDARY ? OP_cast_to_interface : OP_cast_to_class;
    return cls->depth == SECONDARY ? OP_instance_of_interface : OP_instance_of_class;
}

/* ---- Calls ---- */

/* Object's constructor registers finalizers. A call of it is left out only where it cannot meet one. */
static bool may_register_finalizer(const Link *link, const Method *callee)
{
    const Class *caller = class_current(link->method->owner);
    return method_constructs_object(callee) && (link->bytecode->opcode != BC_invokespecial ||
                                                caller->above_finalizer || caller->traits & TRAIT_ACCESSOR);
}

static bool does_nothing(const Link *link, const Method *callee)
{
    return method_is_empty(callee) && !(callee->flags & ACC_SYNCHRONIZED) &&
           !may_register_finalizer(link, callee);
}

static Op link_direct_call(const Link *link, Method *callee)
{
    link->instruction->c = meta_encode(callee);
    bool is_static = callee->flags & ACC_STATIC;
    bool must_run = link->literal || callee->code->reports;
    if (!must_run && does_nothing(link, callee)) {
        link->instruction->b = link->instruction->a;
        return is_static ? OP_nop : OP_null_check;
    }
    int intrinsic = must_run || intrinsic_hides_steps(callee) ? NO_INTRINSIC : intrinsic_function_of(callee);
    if (intrinsic == NO_INTRINSIC)
        return is_static ? OP_invoke_static : OP_invoke_direct;
    link->instruction->b = intrinsic;
    return OP_invoke_intrinsic + type_slots(callee->return_type);
}

static Op link_call_site(const Link *link)
{
    const Slot *arguments = link->thread ? &top_slots(link->thread)[link->instruction->a] : NULL;
    const CallSite *site = call_site_link(link->thread, link->method, link->bytecode->bci, arguments);
    if (!site)
        return OP_unlinked;
    if (link->thread && link->bytecode->opcode == BC_invokedynamic)
        EMIT(EVENT_ENTRY_RESOLVED, .cls = link->method->owner, .index = link->bytecode->index);
    link->instruction->c = meta_encode(site->target);
    if (site->appendix) {
        link->instruction->b = meta_encode(site->appendix);
        return link->bytecode->opcode == BC_invokedynamic ? OP_invoke_appendix : OP_invoke_on_handle;
    }
    return link_direct_call(link, site->target);
}

/* The class that a method reference names. It is resolved, since the reference is. */
static Class *referenced_class(const Method *method, const Bytecode *bytecode)
{
    const ConstantPool *pool = &method->owner->pool;
    return pool_resolved(pool, pool->entries[bytecode->index].first);
}

/* Other calls go by the interface table, even an invokevirtual of a method that only an interface has. */
static bool uses_vtable(const Bytecode *bytecode, const Method *resolved)
{
    return bytecode->opcode == BC_invokevirtual && resolved->vtable_index != NOT_VIRTUAL;
}

static Op link_selected_call(const Link *link, Method *resolved)
{
    if (uses_vtable(link->bytecode, resolved)) {
        link->instruction->c = resolved->vtable_index;
        return OP_invoke_virtual;
    }
    link->instruction->b = selector_of(referenced_class(link->method, link->bytecode), resolved);
    return OP_invoke_interface;
}

static Op link_call(Link *link)
{
    Opcode opcode = link->bytecode->opcode;
    Method *callee = link_method(link->thread, link->method, opcode, link->bytecode->index);
    if (!callee)
        return OP_unlinked;
    if (callee->traits & TRAIT_POLYMORPHIC)
        return link_call_site(link);
    if (opcode == BC_invokestatic)
        return initialize(link, callee->owner) ? link_direct_call(link, callee) : OP_unlinked;

    Class *caller = class_current(link->method->owner);
    if (opcode == BC_invokespecial && class_is_interface(caller) && callee->name != vm->init_name) {
        link->instruction->b = meta_encode(caller);
        link->instruction->c = meta_encode(callee);
        return OP_invoke_checked;
    }
    if (opcode == BC_invokespecial)
        return link_direct_call(link, callee);
    bool is_final = callee->flags & (ACC_PRIVATE | ACC_FINAL) ||
                    referenced_class(link->method, link->bytecode)->flags & ACC_FINAL;
    if (opcode == BC_invokevirtual && is_final && !class_is_interface(callee->owner) &&
        !(callee->flags & ACC_ABSTRACT))
        return link_direct_call(link, callee);
    return link_selected_call(link, callee);
}

static Op link_instruction(Link *link)
{
    switch (link->bytecode->opcode) {
    case BC_ldc: return link_constant(link);
    case BC_getstatic ... BC_putfield: return link_field_access(link);
    case BC_invokevirtual ... BC_invokeinterface: return link_call(link);
    case BC_invokedynamic: return link_call_site(link);
    case BC_newarray:
        return link_new_array(link, class_of_primitive(newarray_element(link->bytecode->index)));
    default: return link_type(link);
    }
}

Op link_quietly(Method *method, const Bytecode *bytecode, Instruction *instruction)
{
    return link_instruction(&(Link){NULL, method, bytecode, instruction, false, false});
}

Op link_to_class(Method *method, const Bytecode *bytecode, const Class *receiver, Instruction *instruction)
{
    Method *resolved = link_method(NULL, method, bytecode->opcode, bytecode->index), *target;
    if (!class_is_subtype(receiver, referenced_class(method, bytecode)))
        return OP_unlinked;
    if (uses_vtable(bytecode, resolved)) {
        target = receiver->vtable[resolved->vtable_index];
    } else {
        MetaWord word =
            interface_table_find(receiver, selector_of(referenced_class(method, bytecode), resolved));
        target = word ? meta_decode(word) : NULL;
    }
    if (!target || target->flags & ACC_ABSTRACT)
        return OP_unlinked;
    return link_direct_call(&(Link){NULL, method, bytecode, instruction, false, false}, target);
}

/* ---- Slow paths ---- */

/* An operand that stays as it is must not be written: a thread that linked provisionally is reading it. */
#define UPDATE(operand) \
    (site->operand != linked->operand ? __atomic_store_n(&site->operand, linked->operand, __ATOMIC_RELAXED) \
                                      : (void)0)

/* False if another thread has linked the site meanwhile. */
static bool publish(Instruction *site, const Instruction *linked, bool provisional)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    bool first = op_is_unlinked(__atomic_load_n(&site->op, __ATOMIC_RELAXED));
    if (first) {
        UPDATE(b);
        UPDATE(c);
        UPDATE(d);
        if (!provisional)
            patch(site, linked->op);
    }
    pthread_mutex_unlock(&lock);
    return first;
}

Op link_site(Thread *thread, intptr_t detail)
{
    Instruction *site = thread->pc;
    Instruction copy = {.a = site->a,
                        .b = __atomic_load_n(&site->b, __ATOMIC_RELAXED),
                        .c = __atomic_load_n(&site->c, __ATOMIC_RELAXED),
                        .d = __atomic_load_n(&site->d, __ATOMIC_RELAXED)};
    Method *method;
    Bytecode bytecode = current_bytecode(thread, &method);
    Link link = {thread, method, &bytecode, &copy, thread->frames.top->code->effort == EFFORT_LITERAL, false};
    copy.op = link_instruction(&link);
    bool linked = !thread->exception && thread->pc == site && publish(site, &copy, link.provisional);
    return linked ? copy.op : retry(thread);
}

/* These two add to the receiver's interface table what the instruction did not find there. */
Op select_for_site(Thread *thread, intptr_t detail)
{
    Method *method;
    Bytecode bytecode = current_bytecode(thread, &method);
    Class *receiver = class_of(object_in_slot(thread, thread->pc->a));
    Method *resolved = link_method(thread, method, bytecode.opcode, bytecode.index);
    interface_select(thread, receiver, referenced_class(method, &bytecode), resolved);
    return retry(thread);
}

Op select_for_handle(Thread *thread, intptr_t detail)
{
    Method *resolved = (Method *)detail;
    interface_select(thread, class_of(object_in_slot(thread, 0)), resolved->owner, resolved);
    return retry(thread);
}
