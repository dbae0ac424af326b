/* fuse.c: fewer memory waits and fewer dispatches in hot code.
 *
 * Neither step adds, removes or moves an instruction. Each only picks another operation for it, so a
 * branch may still land on any of them, and a slow path may go on with the plain operation. */
#include "../interpreter/step_counts.h"
#include "translator.h"

/* ---- Accumulators ---- */

/* The slot whose value is in an accumulator, and its letter as a source in instructions.h. */
typedef struct Held {
    int slot;
    char type; /* 0 for nothing. */
    bool known;
} Held;

static Held held_after(const Draft *draft)
{
    char letter = op_info[draft->instruction.op].operands[0];
    bool writes = letter >= 'a'; /* Not by ctype.h: in a Turkish locale, i is not the lower case of I. */
    if (draft->call_result)
        return (Held){draft->instruction.a - draft->instruction.d, draft->call_result, true};
    return (Held){draft->instruction.a, (char)(writes ? letter - 'a' + 'A' : 0), true};
}

static void meet(Held *held, Held other)
{
    if (!held->known)
        *held = other;
    else if (held->slot != other.slot || held->type != other.type)
        held->type = 0;
}

/* A jump keeps the accumulators, unless a slow path may have finished the instruction before it. */
static Held held_across(const Draft *jump)
{
    bool kept = jump->instruction.op == OP_jump && !jump->targeted &&
                (jump[-1].call_result || jump[-1].instruction.op == OP_constant ||
                 jump[-1].instruction.op == OP_move);
    return kept ? held_after(&jump[-1]) : (Held){.known = true};
}

static void read_from_accumulator(Instruction *instruction, Held held)
{
    static const Form forms[] = {HELD_A, HELD_B, HELD_C};
    const OpInfo *info = &op_info[instruction->op];
    const int32_t operands[] = {instruction->a, instruction->b, instruction->c};
    for (int i = 0; i < 3; i++) {
        if (info->operands[i] != held.type || operands[i] != held.slot)
            continue;
        Op op = op_in_form(instruction->op, info->form | forms[i]);
        if (op != OP_none) {
            instruction->op = op;
            return;
        }
    }
}

static void use_accumulators(Translator *t, Draft *drafts, int count)
{
    AUTO_FREE Held *held = checked_calloc(count + 1, sizeof *held);
    held[0].known = true;
    for (size_t i = 0; i < ITEM_COUNT(Label, t->labels); i++)
        if (label_at(t, i)->pinned)
            held[label_at(t, i)->at].known = true;
    mark_targets(t);
    drafts[0].targeted = true;
    for (int i = 0; i < count; i++) {
        if (draft_falls_through(&drafts[i]))
            meet(&held[i + 1], held_after(&drafts[i]));
        if (draft_has_target(&drafts[i]))
            meet(&held[label_at(t, drafts[i].instruction.a)->at], held_across(&drafts[i]));
    }
    for (int i = 0; i < count; i++)
        if (held[i].type)
            read_from_accumulator(&drafts[i].instruction, held[i]);
}

/* ---- General instructions: see handlers/general.h ---- */

Op instruction_generalize(Instruction *instruction, int spare_slot)
{
    static const uint8_t outcomes[] = {IF_EQUAL,   IF_LESS | IF_GREATER, IF_LESS, IF_GREATER | IF_EQUAL,
                                       IF_GREATER, IF_LESS | IF_EQUAL};
    Op op = op_alone(instruction->op);
    if (op >= OP_if_icmpeq && op < OP_if_lcmpeq) {
        instruction->d |= outcomes[(op - OP_if_icmpeq) / BINARY_FORM_COUNT];
        return op_in_form(OP_any_if, op_info[op].form);
    }
    switch (op) {
    case OP_constant: instruction->b = instruction->d = 0; return OP_any_move;
    case OP_load_handle: instruction->b = instruction->d = 0; return OP_any_load;
    case OP_move: instruction->c = 0; break;
    case OP_arraylength: instruction->c = offsetof(Array, length); break;
    case OP_null_check:
        *instruction = (Instruction){instruction->op, .a = spare_slot, .b = instruction->b};
        break;
    case OP_iadd_k:
    case OP_get_int: break;
    default: return op;
    }
    instruction->d = UINT16_MAX;
    return op == OP_move || op == OP_iadd_k ? OP_any_move : OP_any_load;
}

/* ---- Fusions ---- */

enum { FUSION_COUNT = OP_COUNT - SINGLE_OP_COUNT };

/* What a dispatch costs, against 1 for a part that is more general than its instruction. In a short loop the
 * dispatches are predicted, and it is accumulators that count. */
enum { MISPREDICTED_DISPATCH = 12, PREDICTED_DISPATCH = 1, SHORT_LOOP = 64 };

/* The fusions as a tree, in which the path to a node spells a run of parts. Nodes are numbered from 1, and
 * the first of them are the single operations. */
typedef struct Prefix {
    uint16_t part, fusion; /* The last of the run, and the operation for all of it or else OP_none. */
    uint16_t child, sibling;
    uint64_t followers; /* A bit for each child's part, modulo 64. Most searches need go no further. */
} Prefix;

static Prefix nodes[1 + SINGLE_OP_COUNT + FUSION_COUNT * (LONGEST_FUSION - 1)];

static int child_of(int parent, Op part)
{
    int child = nodes[parent].child;
    while (child && nodes[child].part != part)
        child = nodes[child].sibling;
    return child;
}

static void plant_tree(void)
{
    int count = SINGLE_OP_COUNT;
    for (int i = FUSION_COUNT - 1; i >= 0; i--) {
        int node = op_parts[i][0] + 1;
        for (const uint16_t *part = op_parts[i] + 1; part < op_parts[i] + LONGEST_FUSION && *part != OP_none;
             part++) {
            if (!child_of(node, *part)) {
                nodes[++count] = (Prefix){*part, OP_none, 0, nodes[node].child, 0};
                nodes[node].child = (uint16_t)count;
                nodes[node].followers |= (uint64_t)1 << *part % 64;
            }
            node = child_of(node, *part);
        }
        nodes[node].fusion = (uint16_t)(SINGLE_OP_COUNT + i);
    }
}

/* The cheapest way found so far through the code from one instruction on. */
typedef struct Way {
    Op own, general, best;
    int cost, dispatch_cost;
} Way;

/* Tries each fusion that goes on from a node, whose parts cover the instructions from `first` to before
 * `next`. */
static void try_fusions(Way *first, const Way *next, int node, int cost)
{
    if (next > first + 1 && nodes[node].fusion != OP_none && cost + next->cost <= first->cost) {
        first->best = nodes[node].fusion;
        first->cost = cost + next->cost;
    }
    if (!((nodes[node].followers >> next->own % 64 | nodes[node].followers >> next->general % 64) & 1))
        return;
    for (int child = nodes[node].child; child; child = nodes[child].sibling)
        if (nodes[child].part == next->own || nodes[child].part == next->general)
            try_fusions(first, next + 1, child, cost + (nodes[child].part != next->own));
}

static void price_dispatches(const Translator *t, Way *ways, int count)
{
    for (int i = 0; i < count; i++) {
        ways[i].dispatch_cost = MISPREDICTED_DISPATCH;
        int head = draft_has_target(draft_at(t, i)) && draft_at(t, i)->instruction.op != OP_jump
                       ? target_of(t, draft_at(t, i))
                       : count;
        for (int inside = head; inside <= i && i - head < SHORT_LOOP; inside++)
            ways[inside].dispatch_cost = PREDICTED_DISPATCH;
    }
}

/* From the end backwards, gives each instruction the operation with which the rest costs least. */
static void use_fusions(const Translator *t, Draft *drafts, int count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, plant_tree);
    AUTO_FREE Way *ways = checked_calloc(count + 1, sizeof *ways);
    ways[count].own = ways[count].general = OP_none;
    price_dispatches(t, ways, count);
    for (Way *way = &ways[count - 1]; way >= ways; way--) {
        Instruction *instruction = &drafts[way - ways].instruction;
        way->best = way->own = instruction->op;
        way->general = instruction_generalize(instruction, t->slot_count);
        way->cost = way->dispatch_cost + way[1].cost;
        try_fusions(way, way + 1, way->own + 1, way->dispatch_cost);
        if (way->general != way->own)
            try_fusions(way, way + 1, way->general + 1, way->dispatch_cost + 1);
        instruction->op = way->best;
    }
}

void fuse_instructions(Translator *t)
{
    use_accumulators(t, ITEMS(Draft, t->drafts), ITEM_COUNT(Draft, t->drafts));
    if (!counting_unfused())
        use_fusions(t, ITEMS(Draft, t->drafts), ITEM_COUNT(Draft, t->drafts));
}
