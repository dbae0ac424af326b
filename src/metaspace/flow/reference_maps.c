/* reference_maps.c: which slots of a frame hold references, for the collector.
 *
 * A slot holds one if it does on every path to the instruction. StackMapTable is no help here: it
 * forgets a local that is out of scope, and such a local must keep its object. The flow runs when a
 * collection first meets the method. Its result for each block is kept, and the rest is replayed. */
#include "slot_flow.h"

/* A row has one bit for each slot, so up to 32 locals and 32 operands need no nodes at all. */
enum { ITEM_BITS = 32 };

typedef struct BlockMap {
    uint16_t bci, depth;
    SavedRow locals, stack;
} BlockMap;

typedef struct ReferenceMaps {
    const RowNode *nodes;
    int block_count;
    BlockMap blocks[]; /* The reachable ones, by ascending bci. */
} ReferenceMaps;

typedef struct Mapper {
    const ConstantPool *pool;
    AbstractFrame frame;
} Mapper;

static bool get_bit(const Row *row, int slot)
{
    return row->items[slot / ITEM_BITS] >> slot % ITEM_BITS & 1;
}

static void set_bit(Row *row, int slot, bool reference)
{
    if (get_bit(row, slot) != reference)
        row_set(row, slot / ITEM_BITS, row->items[slot / ITEM_BITS] ^ 1U << slot % ITEM_BITS);
}

static uint32_t get_letter(const Row *row, int slot)
{
    return get_bit(row, slot) ? 'L' : SLOT_UNSET;
}

static void set_letter(Row *row, int slot, uint32_t letter)
{
    set_bit(row, slot, letter == 'L');
}

static const SlotCoding as_bits = {get_letter, set_letter};

static void execute(void *client, const Bytecode *bytecode)
{
    Mapper *mapper = client;
    slots_execute(as_bits, &mapper->frame, bytecode, mapper->pool);
}

static void push_exception(void *client, const ExceptionHandler *handler)
{
    slots_push(as_bits, &((Mapper *)client)->frame, 'L');
}

static uint32_t on_both_paths(void *client, int index, uint32_t old, uint32_t incoming)
{
    return old & incoming;
}

static void mapper_reset(Mapper *mapper, const Method *method)
{
    mapper->pool = &method->owner->pool;
    abstract_frame_reset(&mapper->frame, (method->max_locals + ITEM_BITS - 1) / ITEM_BITS,
                         (method->max_stack + ITEM_BITS - 1) / ITEM_BITS);
}

static void mark_arguments(Row *locals, const Method *method)
{
    char letters[method->argument_slots + 1];
    for (int slot = argument_letters(method, letters); slot-- > 0;)
        set_bit(locals, slot, letters[slot] == 'L');
}

static ReferenceMaps *keep_blocks(const Flow *flow)
{
    const Method *method = flow->method;
    Arena *arena = &method_keeper(method)->arena;
    size_t count = 0;
    for (int bci = 0; bci < method->code_length; bci++)
        count += flow->frames[bci].present;
    ReferenceMaps *maps = arena_alloc(arena, sizeof *maps + count * sizeof(BlockMap));
    AUTO_BUFFER nodes = {0};
    for (int bci = 0; bci < method->code_length; bci++) {
        const SavedFrame *saved = &flow->frames[bci];
        if (!saved->present)
            continue;
        BlockMap *block = &maps->blocks[maps->block_count++];
        block->bci = (uint16_t)bci;
        block->depth = saved->depth;
        block->locals = row_export(&flow->frame->locals, saved->locals, &nodes);
        block->stack = row_export(&flow->frame->stack, saved->stack, &nodes);
    }
    if (nodes.size)
        maps->nodes = arena_copy(arena, nodes.data, nodes.size);
    return maps;
}

/* Two threads may both do the work. Their results are the same. */
static const ReferenceMaps *maps_of(Mapper *mapper, Method *method)
{
    static const FlowRules rules = {execute, push_exception, on_both_paths, on_both_paths, NULL};
    MetaWord word = atomic_load_explicit(&method->reference_maps, memory_order_acquire);
    if (word)
        return meta_decode(word);
    mapper_reset(mapper, method);
    mark_arguments(&mapper->frame.locals, method);
    Flow flow = {.rules = &rules, .client = mapper, .method = method, .frame = &mapper->frame};
    flow_run(&flow);
    ReferenceMaps *maps = keep_blocks(&flow);
    flow_free(&flow);
    atomic_store_explicit(&method->reference_maps, meta_encode(maps), memory_order_release);
    return maps;
}

static const BlockMap *block_at(const ReferenceMaps *maps, int bci)
{
    int low = 0, high = maps->block_count;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (maps->blocks[middle].bci <= bci)
            low = middle;
        else
            high = middle;
    }
    return &maps->blocks[low];
}

static void copy_bits(uint64_t *bits, int first_slot, const Row *row, int slots)
{
    for (int start = 0; start < slots; start += ITEM_BITS) {
        for (uint32_t item = row->items[start / ITEM_BITS]; item; item &= item - 1) {
            int slot = first_slot + start + __builtin_ctz(item);
            bits[slot / 64] |= 1ULL << slot % 64;
        }
    }
}

void reference_map_at(Method *method, int bci, uint64_t *bits)
{
    Mapper mapper = {0};
    AbstractFrame *frame = &mapper.frame;
    const ReferenceMaps *maps = maps_of(&mapper, method);
    const BlockMap *block = block_at(maps, bci);
    mapper_reset(&mapper, method);
    row_import(&frame->locals, maps->nodes, block->locals);
    row_import(&frame->stack, maps->nodes, block->stack);
    frame->depth = block->depth;
    for (int at = block->bci; at < bci;) {
        Bytecode bytecode = bytecode_at(method, at);
        execute(&mapper, &bytecode);
        at = bytecode.next;
    }
    copy_bits(bits, 0, &frame->locals, method->max_locals);
    copy_bits(bits, method->max_locals, &frame->stack, frame->depth);
    abstract_frame_free(frame);
}
