/* deoptimize.c: moving a frame from the code that it runs to literal code, at the same bytecode.
 *
 * The frame may be deep in another thread's stack, under C code that is waiting for a result. So it moves
 * in two steps. The first, frame_take_back, puts its absent values in their slots, and gives it a stub:
 * a Code of two instructions, with the site of the one at which the frame stands.
 *
 *     0: deoptimize    where the frame stands, and so where a slow path that retries comes back to
 *     1: deoptimize    where a call returns to, or a slow path that has finished the instruction
 *
 * The thread takes the second step itself, when it comes to either of them: frame_expand gives each
 * inlined method a control record of its own. No slot moves, because every translation uses the same. */
#include "deoptimize.h"

#include "frames.h"
#include "slow_paths.h"

/* ---- The first step ---- */

static Slot absent_value(const AbsentValue *absent, const Slot *slots)
{
    if (absent->where == VALUE_IN_HANDLE)
        return *(Handle)meta_decode(absent->value);
    return absent->where == VALUE_COPY ? slots[absent->value] : (Slot)absent->value;
}

/* `list` is the number of an absent value of `listing`, which may name slots that have since been filled. */
static void fill_slots(const Frame *frame, const Site *site, const Code *listing, uint32_t list)
{
    for (const AbsentValue *absent; (absent = code_absent_value(listing, list)); list = absent->next)
        if (slot_is_absent(frame->code, site, absent->slot))
            frame->locals[absent->slot] = absent_value(absent, frame->locals);
}

/* Only hot code leaves a local variable out of its slot. */
Slot activation_local(StackWalk *walk, int index)
{
    const Code *code = walk->code;
    int base = walk->scope ? (int)code->scopes[walk->scope].base : 0;
    uint32_t list = code->effort == EFFORT_HOT ? code_site(code, walk->pc)->absent : 0;
    for (const AbsentValue *absent; (absent = code_absent_value(code, list)); list = absent->next)
        if (absent->slot == base + index)
            return absent->where == VALUE_COPY ? stack_walk_local(walk, absent->value - base)
                                               : absent_value(absent, NULL);
    return stack_walk_local(walk, index);
}

/* The first instruction that a bytecode has in that code. */
static const Site *first_site(const Code *code, int bci)
{
    const Site *site = code->sites;
    for (; site->bci != bci; site++)
        assert(site + 1 < code->sites + code->instruction_count);
    return site;
}

/* Whether it is the instruction that locks a synchronized method's monitor, before its first bytecode. */
static bool is_method_lock(const Code *code, const Instruction *pc)
{
    const Site *site = code_site(code, pc);
    Op op = op_alone_at(pc);
    return site->scope == 0 && site->bci == 0 && (op == OP_monitorenter || op == OP_lock_class) &&
           code->method->flags & ACC_SYNCHRONIZED;
}

/* The instruction of literal code that does a bytecode's work. Its report comes before it. */
static Instruction *literal_instruction(Code *literal, int bci)
{
    return code_entry(literal, 0, bci) + 1;
}

/* The index of the instruction in `literal` that does what the one at pc does. */
static ptrdiff_t counterpart(const Code *code, const Instruction *pc, Code *literal)
{
    if (code->reports)
        return pc - code->instructions;
    if (is_method_lock(code, pc))
        return 0;
    return literal_instruction(literal, code_site(code, pc)->bci) - literal->instructions;
}

/* In a stub, a is the slot for the result of the instruction, b is its counterpart, and c is its own index.
 * `previous` is the Code that lists its absent values, if it has any. */
static Code *stub_new(Code *code, const Instruction *pc)
{
    const Site *site = code_site(code, pc);
    const Scope *scope = &code->scopes[site->scope];
    Code *literal = method_literal_code(scope->method);
    ptrdiff_t index = counterpart(code, pc, literal);
    const Instruction instruction = {.op = OP_deoptimize,
                                     .a = (int32_t)scope->base + literal->instructions[index].a,
                                     .b = (int32_t)index,
                                     .c = (int32_t)(pc - code->instructions)};

    Code *stub = arena_alloc(&method_keeper(code->method)->arena,
                             sizeof *stub + 2 * (sizeof(Instruction) + sizeof(Site)));
    Site *sites = (Site *)&stub->instructions[2];
    stub->instructions[0] = stub->instructions[1] = instruction;
    sites[0] = sites[1] = (Site){site->bci, site->scope, 0};
    stub->method = code->method;
    stub->sites = sites;
    stub->scopes = code->scopes;
    stub->effort = EFFORT_STUB;
    stub->instruction_count = 2;
    stub->slot_count = code->slot_count;
    stub->frame_size = code->frame_size;
    if (site->absent)
        stub->previous = code->effort == EFFORT_HOT ? code : quick_absent_values(code->method);
    return stub;
}

static Code *stub_for(Code *code, const Instruction *pc)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    Code *stub = code_at(code->stubs);
    while (stub && stub->instructions[0].c != pc - code->instructions)
        stub = code_at(stub->next);
    if (!stub) {
        stub = stub_new(code, pc);
        stub->next = code->stubs;
        code->stubs = meta_encode(stub);
    }
    pthread_mutex_unlock(&lock);
    return stub;
}

void frame_take_back(Frame *frame, Instruction **pc)
{
    Code *code = frame->code;
    if (!code || !code->method->bytecode || code->effort == EFFORT_STUB)
        return;
    Code *stub = stub_for(code, *pc), *listing = stub->previous;
    const Site *site = code_site(code, *pc);
    if (listing)
        fill_slots(frame, site, listing, (listing == code ? site : first_site(listing, site->bci))->absent);
    frame->code = stub;
    *pc = stub->instructions;
}

/* ---- The second step ---- */

/* Pushes frames for a scope's callers and for itself, the outermost at `place`. Returns the scope's. */
static Frame *push_scope(Frame *place, const Frame *stub_frame, const Scope *scope)
{
    const Scope *scopes = stub_frame->code->scopes;
    Instruction *return_pc = stub_frame->return_pc;
    if (scope != scopes) {
        Frame *caller = push_scope(place, stub_frame, &scopes[scope->caller]);
        return_pc = literal_instruction(caller->code, scope->caller_bci);
        place = caller - 1;
    }
    *place = (Frame){return_pc, stub_frame->locals + scope->base,
                     method_literal_code(method_newest_equivalent(scope->method))};
    return place;
}

void frame_expand(Thread *thread)
{
    const Frame frame = *thread->frames.top;
    const Code *stub = frame.code;
    assert(stub->effort == EFFORT_STUB);
    Frame *top = push_scope(thread->frames.top, &frame, &stub->scopes[stub->sites->scope]);
    assert(frame_fits(top, top->locals, top->code));
    thread->frames.top = top;
    thread->pc = top->code->instructions + thread->pc->b + (thread->pc - stub->instructions);
}

Op deoptimize(Thread *thread, intptr_t detail)
{
    if (thread_must_exit(thread))
        force_exit(thread);
    else
        frame_expand(thread);
    return retry(thread);
}

/* ---- Traps ----
 *
 * A trap leaves hot code in the same way, but for warm code, so that the path which it has found is tallied.
 */

typedef enum Resumption { AT_BLOCK, AT_BYTECODE, AT_CALL } Resumption;

static bool suits(Op op, Resumption where)
{
    if (where == AT_CALL)
        return op == OP_unlinked || (op >= OP_invoke_static && op <= OP_invoke_intrinsic_wide);
    return where == AT_BYTECODE || op == OP_tally_block;
}

/* Where warm code goes on at a bci, or NULL. What comes before its first tally starts the method. */
static Instruction *find_resumption(Code *warm, int bci, Resumption where)
{
    bool has_begun = false;
    for (uint32_t i = 0; warm && warm->effort == EFFORT_WARM && i < warm->instruction_count; i++) {
        Op op = op_alone_at(&warm->instructions[i]);
        has_begun |= op == OP_tally_block;
        if (has_begun && warm->sites[i].bci == bci && suits(op, where))
            return &warm->instructions[i];
    }
    return NULL;
}

/* The tally that follows the branch which starts there, if one does. Its site is the branch's own. */
static void mark_branch(const Code *warm, Instruction *pc)
{
    for (; pc < warm->instructions + warm->instruction_count - 1; pc++) {
        if (code_site(warm, pc)->bci != code_site(warm, pc + 1)->bci &&
            op_alone_at(pc + 1) != OP_tally_branch)
            return;
        if (op_alone_at(pc + 1) == OP_tally_branch) {
            __atomic_store_n(&pc[1].c, true, __ATOMIC_RELAXED);
            return;
        }
    }
}

/* As push_scope, and leaves the scope's PC in the thread. Without warm code, literal code will do. */
static Frame *push_warm_scope(Thread *thread, const Frame *hot, const Scope *scope, int bci, Resumption where)
{
    Frame *place = thread->frames.top;
    Instruction *return_pc = hot->return_pc;
    if (scope != hot->code->scopes) {
        place =
            push_warm_scope(thread, hot, &hot->code->scopes[scope->caller], scope->caller_bci, AT_CALL) - 1;
        return_pc = thread->pc;
    }
    Code *code = method_profiling_code(scope->method);
    thread->pc = find_resumption(code, bci, where);
    if (!thread->pc) {
        code = method_literal_code(scope->method);
        thread->pc = where == AT_BLOCK ? code_entry(code, 0, bci) : literal_instruction(code, bci);
    } else if (where == AT_BYTECODE) {
        mark_branch(code, thread->pc);
    }
    *place = (Frame){return_pc, hot->locals + scope->base, code};
    return place;
}

Op spring_trap(Thread *thread, intptr_t detail)
{
    const Frame hot = *thread->frames.top;
    Instruction *trap = thread->pc;
    const Site *site = code_site(hot.code, trap);
    fill_slots(&hot, site, hot.code, site->absent);
    thread->frames.top = push_warm_scope(thread, &hot, &hot.code->scopes[site->scope], site->bci,
                                         trap->a ? AT_BLOCK : AT_BYTECODE);
    int32_t remaining = __atomic_load_n(&trap->b, __ATOMIC_RELAXED);
    if (remaining > 0)
        __atomic_store_n(&trap->b, remaining - 1, __ATOMIC_RELAXED);
    else if (hot.code->method->code == hot.code)
        method_next_code(hot.code);
    return retry(thread);
}
