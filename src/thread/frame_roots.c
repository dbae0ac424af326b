/* frame_roots.c: which slots of a frame hold references.
 *
 * Slots carry no tags. Data flow over a method's bytecode gives a map for any bci (reference_map_at), and a
 * frame's map is put together from those of the methods that are active in it, inlined ones included. */
#include "cjvm/metaspace.h"
#include "cjvm/thread.h"

static size_t words_for(size_t bits)
{
    return bits / 64 + 1;
}

static void set_bit(uint64_t *bits, size_t n)
{
    bits[n / 64] |= (uint64_t)1 << n % 64;
}

static bool has_bit(const uint64_t *bits, size_t n)
{
    return bits[n / 64] >> n % 64 & 1;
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
    size_t end = code->slot_count, words = words_for(end);
    AUTO_FREE uint64_t *own = checked_calloc(words, sizeof *own);
    int bci = site->bci;
    for (const Scope *scope = &code->scopes[site->scope];; scope = &code->scopes[scope->caller]) {
        reference_map_at(scope->method, bci, own);
        for (size_t slot = scope->base; slot < end; slot++)
            if (has_bit(own, slot - scope->base) && !slot_is_absent(code, site, slot))
                set_bit(bits, slot);
        if (scope == code->scopes)
            return;
        end = scope->base;
        bci = scope->caller_bci;
        memset(own, 0, words * sizeof *own);
    }
}

/* Maps of frames with fewer than 64 slots are remembered. The top bit says that one is known.
 * Virtual threads that park come here outside any safepoint, so several may work out the same map. */
static uint64_t small_map(Code *code, const Instruction *pc)
{
    const uint64_t known = (uint64_t)1 << 63;
    MetaWord word = atomic_load_explicit(&code->reference_bits, memory_order_acquire);
    if (!word) {
        word = meta_encode(
            arena_alloc(&method_keeper(code->method)->arena, code->instruction_count * sizeof known));
        atomic_store_explicit(&code->reference_bits, word, memory_order_release);
    }
    uint64_t *maps = meta_decode(word);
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
        size_t count = code ? code->slot_count : 0;
        if (count >= 64) {
            AUTO_FREE uint64_t *bits = checked_calloc(words_for(count), sizeof *bits);
            map_site(code, code_site(code, pc), bits);
            for (size_t word = 0; word < words_for(count); word++)
                visit_slots(frame->locals + word * 64, bits[word], callee_slots, visitor);
        } else if (code) {
            visit_slots(frame->locals, small_map(code, pc), callee_slots, visitor);
        }
        /* The method's keeper also keeps the loaders of the methods that are inlined in it. */
        if (code && visitor->loader)
            visitor->loader(visitor, method_keeper(code->method));
        callee_slots = frame->locals;
        pc = frame->return_pc;
    }
}
