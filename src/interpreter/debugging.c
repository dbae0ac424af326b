/* debugging.c: breakpoints, stepping, and ending a frame before its time. */
#include "accesses.h"
#include "cjvm/heap.h"
#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/events.h"
#include "deoptimize.h"
#include "frames.h"
#include "slow_paths.h"

/* ---- Breakpoints ---- */

static void set_mark(Code *code, int bci, Mark mark, bool set)
{
    Instruction *report = code_entry(code, 0, bci);
    if (report) /* Bytecode that cannot be reached is not translated. */
        report->b = set ? report->b | (int32_t)mark : report->b & ~(int32_t)mark;
}

void code_always_report(Code *code, int bci)
{
    set_mark(code, bci, MARK_ALWAYS, true);
}

static bool has_breakpoints(const Code *code)
{
    for (const Instruction *pc = code->instructions; pc < code->instructions + code->instruction_count; pc++)
        if (pc->op == OP_report_bytecode && pc->b & MARK_BREAKPOINT)
            return true;
    return false;
}

void method_set_breakpoint(Thread *thread, Method *method, int bci, bool set)
{
    safepoint_begin(thread);
    Code *literal = method_literal_code(method);
    set_mark(literal, bci, MARK_BREAKPOINT, set);
    if (!has_breakpoints(literal)) {
        if (method->code == literal)
            method->code = vm->untranslated;
    } else if (method->code != literal) {
        take_back_method(method);
        if (call_may_be_elided(method))
            take_back_elided_calls((const Method *[]){method}, 1);
        method->code = literal;
        frames_catch_up();
    }
    safepoint_end(thread);
}

/* ---- Reports ---- */

void thread_set_reports(Thread *target, Reports reports)
{
    target->reports = reports;
    __atomic_store_n(&target->calls_literally, reports >= REPORT_CALLS, __ATOMIC_RELAXED);
    if (reports == REPORT_STEPS)
        target->quiet_steps = 0;
    thread_catch_up(target);
}

Op report_bytecode(Thread *thread, intptr_t detail)
{
    const Frame *frame = thread->frames.top;
    const Instruction *pc = thread->pc;
    Event event = {.kind = EVENT_BYTECODE,
                   .thread = thread,
                   .method = frame->code->method,
                   .index = code_site(frame->code, pc)->bci,
                   .operands = frame->locals + pc->a};
    if (pc->b & (MARK_ACCESS | MARK_LOOP)) {
        access_report(thread, pc->b & (MARK_ACCESS | MARK_LOOP | MARK_URGENT), event.operands);
        if (thread->exception)
            return retry(thread);
        if (!(pc->b & (MARK_BREAKPOINT | MARK_ALWAYS)) && thread->quiet_steps) {
            thread->quiet_steps--;
            return advance(thread);
        }
    }
    bool at_breakpoint = pc->b & MARK_BREAKPOINT;
    if (event_is_wanted(EVENT_BYTECODE))
        event_dispatch(&event);
    else
        thread->quiet_steps = UINT32_MAX;
    if (thread->reports == REPORT_STEPS)
        thread->quiet_steps = 0;
    event.kind = EVENT_STEP;
    if (at_breakpoint || thread->reports == REPORT_STEPS)
        event_dispatch(&event);
    if (thread->poll & POLL_THROW && !thread->exception) /* A debugger has stopped the thread right here. */
        safepoint_poll(thread);
    return advance(thread);
}

Op report_frame(Thread *thread, intptr_t detail)
{
    const Frame *frame = thread->frames.top;
    Event event = {.kind = thread->pc->c,
                   .thread = thread,
                   .method = frame->code->method,
                   .index = code_site(frame->code, thread->pc)->bci,
                   .operands = frame->locals + thread->pc->a};
    if (!event.method->bytecode) {
        event_dispatch(&event);
        event.kind = event.kind == EVENT_NATIVE_ENTERED ? EVENT_METHOD_ENTERED : EVENT_METHOD_LEFT;
    }
    if (!thread->reports)
        return advance(thread);

    /* The collector knows of a native method's arguments, but not of its result. */
    Slot *result = (Slot *)event.operands;
    bool holds_result =
        !event.method->bytecode && event.kind == EVENT_METHOD_LEFT && event.method->return_type == 'L';
    Object *object = holds_result ? ref_decode(*result) : NULL;
    ROOT(thread, object);
    event_dispatch(&event);
    if (holds_result)
        *result = ref_encode(object);
    return advance(thread);
}

/* ---- Frames ---- */

Slot *activation_locals(Thread *target, StackWalk *walk)
{
    assert(!stack_walk_is_frozen(walk));
    Frame *frame = (Frame *)walk->frame;
    Instruction **pc = frame == target->frames.top ? &target->pc : &frame[-1].return_pc;
    frame_take_back(frame, pc);
    walk->code = frame->code;
    walk->pc = *pc;
    return frame->locals + frame->code->scopes[walk->scope].base;
}

typedef struct Exit {
    bool returns;   /* Else the caller is to make its call again. */
    Value result;   /* Unless it is an object. */
    Handle object;  /* Or NULL. */
    uint32_t depth; /* Of the frame. */
} Exit;

static bool runs_bytecode(const Thread *thread, const Frame *frame)
{
    return frame != thread->frames.bottom && frame->code && frame->code->method->bytecode;
}

/* A stub makes sure that the thread comes to force_exit. */
static void request_exit(Thread *target, Exit exit)
{
    exit.depth = frame_depth(&target->frames, target->frames.top);
    target->forced_exit = memcpy(checked_calloc(1, sizeof exit), &exit, sizeof exit);
    frame_take_back(target->frames.top, &target->pc);
}

/* The call of a method handle's target has one more argument, whose slot the target has used for other
 * things. */
static bool call_can_be_repeated(const Thread *target)
{
    StackWalk caller = stack_walk_start(target);
    stack_walk_next(&caller);
    Bytecode call = bytecode_at(caller.method, caller.bci);
    const Method *named =
        call.opcode == BC_invokestatic ? link_method(NULL, caller.method, call.opcode, call.index) : NULL;
    return !named || !(named->traits & TRAIT_POLYMORPHIC);
}

bool thread_pop_activation(Thread *target)
{
    const Frame *top = target->frames.top;
    if (target->forced_exit || !runs_bytecode(target, top) ||
        (!code_site(top->code, target->pc)->scope && !runs_bytecode(target, top + 1)) ||
        !call_can_be_repeated(target))
        return false;
    request_exit(target, (Exit){0});
    return true;
}

bool thread_return_early(Thread *target, Value result)
{
    if (target->forced_exit || !runs_bytecode(target, target->frames.top))
        return false;
    bool is_object = stack_walk_start(target).method->return_type == 'L';
    request_exit(
        target, (Exit){.returns = true, .result = result, .object = is_object ? handle_new(result.l) : NULL});
    return true;
}

bool thread_must_exit(const Thread *target)
{
    return target->forced_exit &&
           target->forced_exit->depth == frame_depth(&target->frames, target->frames.top);
}

/* The caller takes a popped frame's parameters for its arguments, but bytecode may have put a number where a
 * reference was. */
static void clear_lost_arguments(const Frame *frame, int bci)
{
    Method *method = frame->code->method;
    AUTO_FREE uint64_t *bits = checked_calloc(frame->code->slot_count / 64 + 1, sizeof *bits);
    reference_map_at(method, bci, bits);
    char letters[method->argument_slots + 1];
    for (int slot = argument_letters(method, letters); slot-- > 0;)
        if (letters[slot] == 'L' && !(bits[slot / 64] >> slot % 64 & 1))
            frame->locals[slot] = 0;
}

static Value exit_result(const Exit *exit)
{
    return exit->object ? OBJECT_VALUE(ref_decode(*exit->object)) : exit->result;
}

void force_exit(Thread *thread)
{
    AUTO_FREE Exit *exit = thread->forced_exit;
    thread->forced_exit = NULL;
    thread->exception = NULL;
    frame_expand(thread);
    Frame *frame = thread->frames.top;
    Method *method = frame->code->method;
    int bci = code_site(frame->code, thread->pc)->bci;
    if (!exit->returns)
        clear_lost_arguments(frame, bci);
    if (exit->returns && thread->reports) {
        Slot result[2];
        slot_store(result, method->return_type, exit_result(exit));
        discard_operands(frame, frame->code->scopes);
        EMIT(EVENT_METHOD_LEFT, .thread = thread, .method = method, .index = bci, .operands = result);
    }
    if (thread->forced_exit) { /* The listener has asked for another end. */
        if (exit->object)
            handle_free(exit->object);
        force_exit(thread);
        return;
    }
    Slot *arguments = frame->locals;
    const FrameStack *stack = &thread->frames;
    while (frame_holds_monitor(stack, frame))
        monitor_exit(thread, ref_decode(stack->locks[stack->lock_count - 1].object));
    pop_frame(thread);
    if (exit->returns) {
        if (method->return_type != 'V')
            slot_store(arguments - thread->pc->d, method->return_type, exit_result(exit));
        thread->pc++;
    } else {
        frame_take_back(thread->frames.top, &thread->pc);
        frame_expand(thread);
        thread->pc--; /* To the report of the call. */
    }
    if (exit->object)
        handle_free(exit->object);
}
