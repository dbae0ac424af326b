/* stack_walk.c: reading frames through the side tables of their code (see runtime/code.h). */
#include "cjvm/metaspace.h"
#include "cjvm/thread.h"

/* Stops at the innermost activation of walk->frame, or of the first Java frame below it. */
static void settle(StackWalk *walk)
{
    while (walk->frame != walk->bottom && !walk->frame->code)
        walk->pc = walk->frame++->return_pc;
    if (walk->frame == walk->bottom) {
        walk->method = NULL;
        return;
    }
    const Code *code = walk->frame->code;
    const Site *site = code_site(code, walk->pc);
    walk->scope = site->scope;
    walk->bci = site->bci;
    walk->method = site->scope ? code->scopes[site->scope].method : code->method;
}

StackWalk stack_walk_frames(const Frame *top, const Frame *bottom, const Instruction *pc)
{
    StackWalk walk = {.frame = top, .bottom = bottom, .pc = pc};
    settle(&walk);
    return walk;
}

StackWalk stack_walk_start(const Thread *thread)
{
    return stack_walk_frames(thread->frames.top, thread->frames.bottom, thread->pc);
}

void stack_walk_next(StackWalk *walk)
{
    if (walk->scope == 0) {
        walk->pc = walk->frame++->return_pc;
        settle(walk);
        return;
    }
    const Scope *scopes = walk->frame->code->scopes;
    walk->bci = scopes[walk->scope].caller_bci;
    walk->scope = scopes[walk->scope].caller;
    walk->method = scopes[walk->scope].method;
}

/* ---- Roots ---- */

static size_t words_for(size_t bits)
{
    return bits / 64 + 1;
}

static void set_bit(uint64_t *bits, size_t n)
{
    bits[n / 64] |= (uint64_t)1 << n % 64;
}

static void map_arguments(const Method *method, uint64_t *bits)
{
    char letters[method->argument_slots + 1];
    for (int slot = argument_letters(method, letters); slot-- > 0;)
        if (letters[slot] == 'L')
            set_bit(bits, (size_t)slot);
}

/* Lays the maps of the site's scopes side by side. Each ends where the one that it calls begins. */
static void map_site(const Code *code, const Site *site, uint64_t *bits)
{
    if (!code->method->bytecode) {
        map_arguments(code->method, bits);
        return;
    }
    size_t end = code->frame_size / sizeof(Slot), first_operand = code->method->max_locals;
    AUTO_FREE uint64_t *own = checked_calloc(words_for(end), sizeof *own);
    int bci = site->bci;
    for (const Scope *scope = &code->scopes[site->scope];; scope = &code->scopes[scope->caller]) {
        reference_map_at(scope->method, bci, own);
        for (size_t slot = scope->base; slot < end; slot++) {
            size_t n = slot - scope->base, operand = slot - first_operand;
            if (own[n / 64] >> n % 64 & 1 && !(operand < ABSENT_LIMIT && site->absent >> operand & 1))
                set_bit(bits, slot);
        }
        if (scope == code->scopes)
            return;
        end = scope->base;
        bci = scope->caller_bci;
        memset(own, 0, words_for(code->frame_size / sizeof(Slot)) * sizeof *own);
    }
}

/* Maps of frames with fewer than 64 slots are remembered. The top bit says that one is known.
 * Virtual threads that park come here outside any safepoint, so several may work out the same map. */
static uint64_t small_map(Code *code, const Instruction *pc)
{
    const uint64_t known = (uint64_t)1 << 63;
    uint64_t *maps = atomic_load_explicit(&code->reference_bits, memory_order_acquire);
    if (!maps) {
        maps = arena_alloc(&code->method->owner->keeper->arena, code->instruction_count * sizeof *maps);
        atomic_store_explicit(&code->reference_bits, maps, memory_order_release);
    }
    uint64_t map = __atomic_load_n(&maps[pc - code->instructions], __ATOMIC_RELAXED);
    if (!map) {
        map = known;
        map_site(code, code_site(code, pc), &map);
        __atomic_store_n(&maps[pc - code->instructions], map, __ATOMIC_RELAXED);
    }
    return map & ~known;
}

static void visit_slots(Slot *slots, uint64_t bits, const Slot *end, RootVisitor *visitor)
{
    for (; bits; bits &= bits - 1) {
        Slot *slot = slots + __builtin_ctzll(bits);
        if (end && slot >= end)
            return;
        visitor->reference(visitor, slot);
    }
}

void frames_visit_roots(const Frame *top, const Frame *bottom, const Instruction *pc, RootVisitor *visitor)
{
    const Slot *callee_slots = NULL; /* Arguments belong to the callee once it has a frame. */
    for (const Frame *frame = top; frame != bottom; frame++) {
        Code *code = frame->code;
        size_t count = code ? code->frame_size / sizeof(Slot) : 0;
        if (count >= 64) {
            AUTO_FREE uint64_t *bits = checked_calloc(words_for(count), sizeof *bits);
            map_site(code, code_site(code, pc), bits);
            for (size_t word = 0; word < words_for(count); word++)
                visit_slots(frame->locals + word * 64, bits[word], callee_slots, visitor);
        } else if (code) {
            visit_slots(frame->locals, small_map(code, pc), callee_slots, visitor);
        }
        if (code && visitor->loader) /* Which keeps the loaders of what it has inlined. */
            visitor->loader(visitor, code->method->owner->keeper);
        callee_slots = frame->locals;
        pc = frame->return_pc;
    }
}
