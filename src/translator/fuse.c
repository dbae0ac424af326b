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

/* ---- Fusions ---- */

enum { FUSION_COUNT = OP_COUNT - SINGLE_OP_COUNT };

/* The fusions that start with each operation, as lists of indexes into op_parts plus one. */
static uint16_t first_fusion[SINGLE_OP_COUNT], next_fusion[FUSION_COUNT + 1];

static void index_fusions(void)
{
    for (int i = FUSION_COUNT; i > 0; i--) {
        next_fusion[i] = first_fusion[op_parts[i - 1][0]];
        first_fusion[op_parts[i - 1][0]] = (uint16_t)i;
    }
}

/* How many of these drafts a fusion covers, or 0 if it does not fit them. */
static int match(const uint16_t *parts, const Draft *drafts, int available)
{
    int length = 1;
    for (; length < LONGEST_FUSION && parts[length] != OP_none; length++)
        if (length == available || drafts[length].instruction.op != parts[length])
            return 0;
    return length;
}

/* From the end backwards, gives each instruction the operation that needs the fewest dispatches to
 * get through the rest. */
static void use_fusions(Draft *drafts, int count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_fusions);
    AUTO_FREE struct {
        int dispatches;
        Op op;
    } *best = checked_calloc(count + 1, sizeof *best);
    for (int i = count - 1; i >= 0; i--) {
        best[i].op = drafts[i].instruction.op;
        best[i].dispatches = best[i + 1].dispatches + 1;
        int best_length = 1;
        for (int n = first_fusion[drafts[i].instruction.op]; n; n = next_fusion[n]) {
            int length = match(op_parts[n - 1], &drafts[i], count - i);
            int dispatches = best[i + length].dispatches + 1;
            if (length && (dispatches < best[i].dispatches ||
                           (dispatches == best[i].dispatches && length > best_length))) {
                best[i].op = SINGLE_OP_COUNT + n - 1;
                best[i].dispatches = dispatches;
                best_length = length;
            }
        }
    }
    for (int i = 0; i < count; i++)
        drafts[i].instruction.op = best[i].op;
}

void fuse_instructions(Translator *t)
{
    use_accumulators(t, ITEMS(Draft, t->drafts), ITEM_COUNT(Draft, t->drafts));
    if (!COUNTING_STEPS)
        use_fusions(ITEMS(Draft, t->drafts), ITEM_COUNT(Draft, t->drafts));
}
