/* calls.c: calling Java from C.
 *
 * Each call pushes two frames: an entry frame, at which returns and exceptions leave the loop, and the
 * callee's. */
#include "../translator/translate.h"
#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"
#include "cjvm/thread/continuation.h"
#include "frames.h"
#include "interface_table.h"
#include "loop.h"
#include "slow_paths.h"

static Slot *first_free_slot(const FrameStack *stack)
{
    if (stack->top == stack->bottom)
        return stack->slots;
    return stack->top->locals + (stack->top->code ? stack->top->code->slot_count : 0);
}

/* A frame of a virtual thread has ended, and its caller is still frozen. This thaws the caller, and then has
 * the exception go on, or has the frame return once more. */
static void cross_barrier(Thread *thread)
{
    static Instruction returns[] = {{.op = OP_return_void}, {.op = OP_return_word}, {.op = OP_return_wide}};
    Frame ended = thread->frames.top[-1];
    Slot *arguments = continuation_thaw_callers(thread);
    thread_catch_up(thread);
    if (thread->exception) {
        retry(thread);
    } else {
        char type = ended.code->method->return_type;
        int slots = slot_store(arguments, type, slot_load(ended.locals, type));
        *--thread->frames.top = (Frame){thread->pc, arguments, ended.code};
        thread->pc = &returns[slots];
    }
    interpret(thread);
}

Value call_method(Thread *thread, Method *method, const Value *arguments)
{
    assert(!thread->exception);
    if (!native_stack_check(thread))
        return VOID_VALUE;
    Code *code = code_to_run(thread, method);
    sampling_poll(thread);
    FrameStack *stack = &thread->frames;
    Slot *locals = first_free_slot(stack);
    if (!frame_fits(stack->top - 2, locals, code) &&
        !frame_fits_in_reserve(thread, stack->top - 2, locals, code)) {
        throw_stack_overflow(thread);
        return VOID_VALUE;
    }

    Slot *slot = locals;
    if (!(method->flags & ACC_STATIC))
        slot += slot_store(slot, 'L', *arguments++);
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip(type))
        slot += slot_store(slot, *type, *arguments++);

    *--stack->top = (Frame){thread->pc, locals, NULL};
    *--stack->top = (Frame){entry_instructions, locals, code};
    thread->pc = code->instructions;
    interpret(thread);
    /* A virtual thread may leave the loop at a barrier, and not at the entry frame. */
    while (UNLIKELY(stack->top->locals != locals))
        cross_barrier(thread);
    pop_frame(thread);
    return thread->exception ? VOID_VALUE : slot_load(locals, method->return_type);
}

Value call_virtual(Thread *thread, Method *resolved, const Value *arguments)
{
    if (!arguments[0].l) {
        THROW(thread, NullPointerException, NULL);
        return VOID_VALUE;
    }
    Class *receiver = class_of(arguments[0].l);
    Method *target = resolved;
    if (resolved->vtable_index != NOT_VIRTUAL)
        target = receiver->vtable[resolved->vtable_index];
    else if (class_is_interface(resolved->owner))
        target = interface_select(thread, receiver, resolved->owner, resolved); /* Collects only to throw. */
    return target ? call_method(thread, target, arguments) : VOID_VALUE;
}

/* ---- Methods by name ---- */

enum { NAMED_ARGUMENT_LIMIT = 16 };

static Method *find_named(Thread *thread, NamedMethod *named)
{
    Class *cls = class_load_boot(thread, named->class_name);
    if (!cls || !class_initialize(thread, cls))
        return NULL;
    Method *method = class_find_method(cls, symbol_of(named->name), symbol_of(named->descriptor));
    if (!method)
        THROW(thread, NoSuchMethodError, "%s.%s%s", named->class_name, named->name, named->descriptor);
    else if (class_is_initialized(cls))
        named->method = method;
    return method;
}

/* Loads nothing: where there is a receiver, its class is loaded already. */
static bool takes_receiver(const NamedMethod *named)
{
    const Class *cls = class_find_loaded(vm->boot_loader, symbol_of(named->class_name));
    const Method *method =
        cls ? class_find_method(cls, symbol_of(named->name), symbol_of(named->descriptor)) : NULL;
    return method && !(method->flags & ACC_STATIC);
}

Value call_named(Thread *thread, NamedMethod *named, const Value *arguments)
{
    Method *method = named->method;
    if (method && method->name != vm->init_name)
        return (method->flags & ACC_STATIC ? call_method : call_virtual)(thread, method, arguments);

    /* Finding the method or making the object can collect, so the arguments need roots. */
    bool constructor = named->name[0] == '<', receiver = !constructor && takes_receiver(named);
    Value copies[NAMED_ARGUMENT_LIMIT] = {receiver ? *arguments++ : VOID_VALUE};
    Root roots[NAMED_ARGUMENT_LIMIT];
    roots[0] = root_enter(thread, &roots[0], &copies[0].l);
    int count = 1;
    for (const char *type = named->descriptor + 1; *type != ')'; type = descriptor_skip(type), count++) {
        assert(count < NAMED_ARGUMENT_LIMIT);
        copies[count] = *arguments++;
        if (type_is_reference(*type))
            roots[count] = root_enter(thread, &roots[count], &copies[count].l);
    }

    Value result = VOID_VALUE;
    method = named->method ? named->method : find_named(thread, named);
    if (method && !constructor) {
        result = receiver ? call_virtual(thread, method, copies) : call_method(thread, method, copies + 1);
    } else if (method && (copies[0].l = instance_new(thread, method->owner))) {
        call_method(thread, method, copies);
        result = thread->exception ? VOID_VALUE : copies[0];
    }
    root_leave(&roots[0]);
    return result;
}
