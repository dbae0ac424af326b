/* flow.c: fewer jumps in hot code.
 *
 * Every loop must keep a poll. `jump` and the guards have none, so until the layout they only go forwards.
 * Every other branch polls when it is taken. */
#include "translator.h"

enum { LONGEST_COPIED_TEST = 6, LONGEST_JUMP_CHAIN = 8 };

/* The first draft that does anything, if control comes to that index. */
static int past_jumps(const Translator *t, int index)
{
    for (int i = 0; i < LONGEST_JUMP_CHAIN && draft_at(t, index)->instruction.op == OP_jump; i++)
        index = target_of(t, draft_at(t, index));
    return index;
}

/* An inlined `return true` that is only tested goes straight to where the test would. */
static void thread_constant(Translator *t, int index)
{
    Draft *draft = draft_at(t, index);
    int next = past_jumps(t, index + 1);
    const Draft *test = draft_at(t, next);
    Op op = test->instruction.op;
    if (op < OP_if_icmpeq || op >= OP_if_lcmpeq || op_info[op].form != CONST_C || !test->spends_b ||
        test->instruction.b != draft->instruction.a)
        return;
    int destination =
        branch_is_taken(op, draft->instruction.c, test->instruction.c) ? target_of(t, test) : next + 1;
    if (destination > index)
        draft->instruction = (Instruction){.op = OP_jump, .a = label_to(t, destination)};
}

/* A branch to a jump goes where that does, and a jump to a return or a `loop` becomes one. */
static void thread_jump(Translator *t, int index)
{
    Draft *draft = draft_at(t, index);
    int destination = past_jumps(t, target_of(t, draft));
    Op there = draft_at(t, destination)->instruction.op;
    if (draft->instruction.op == OP_jump &&
        (there == OP_loop || (there >= OP_return_void && there <= OP_return_constant)))
        *draft = *draft_at(t, destination);
    else if (destination != target_of(t, draft))
        draft->instruction.a = label_to(t, destination);
}

/* ---- Passes that change the number of drafts ---- */

/* Appends what becomes of one draft. Labels still hold the old indexes. */
typedef void Rewrite(Translator *t, int index, Buffer *out);

static void rewrite(Translator *t, Rewrite *each)
{
    int count = ITEM_COUNT(Draft, t->drafts);
    AUTO_FREE int *moved = checked_calloc(count + 1, sizeof *moved);
    Buffer out = {0};
    for (int i = 0; i < count; i++) {
        each(t, i, &out);
        moved[i + 1] = ITEM_COUNT(Draft, out);
    }
    drafts_replace(t, out, moved);
}

static void keep(Buffer *out, const Draft *draft)
{
    buffer_append(out, draft, sizeof *draft);
}

static void keep_if_reached(Translator *t, int index, Buffer *out)
{
    if (draft_at(t, index)->reached)
        keep(out, draft_at(t, index));
}

static void remove_unreached(Translator *t)
{
    AUTO_BUFFER starts = {0};
    buffer_append(&starts, &(int){0}, sizeof(int));
    for (size_t i = 0; i < ITEM_COUNT(Label, t->labels); i++)
        if (label_at(t, i)->pinned)
            buffer_append(&starts, &label_at(t, i)->at, sizeof(int));
    for (size_t i = 0; i < ITEM_COUNT(int, starts); i++) {
        for (Draft *draft = draft_at(t, ITEMS(int, starts)[i]); !draft->reached; draft++) {
            draft->reached = true;
            if (draft_has_target(draft))
                buffer_append(&starts, &label_at(t, draft->instruction.a)->at, sizeof(int));
            if (!draft_falls_through(draft))
                break;
        }
    }
    rewrite(t, keep_if_reached);
}

/* Whether it is a field access or an arraylength on the object in that slot. */
static bool checks_for_null(const Draft *draft, int slot)
{
    const OpInfo *info = &op_info[draft->instruction.op];
    return info->base >= OP_get_byte && info->base <= OP_arraylength && !(info->form & (STATIC | UNSAFE)) &&
           draft->instruction.b == slot;
}

/* Drops a jump to the next draft and a check that it repeats, and turns a branch around a jump into one. */
static void straighten(Translator *t, int index, Buffer *out)
{
    Draft *draft = draft_at(t, index), *next = draft + 1;
    if (draft->instruction.op == OP_nop ||
        (draft->instruction.op == OP_jump && target_of(t, draft) == index + 1))
        return;
    if (draft->instruction.op == OP_null_check && !next->targeted &&
        checks_for_null(next, draft->instruction.b)) {
        next->site = draft->site; /* So that its exception is still the caller's. */
        return;
    }
    if (op_is_conditional(draft->instruction.op) && target_of(t, draft) == index + 2 && !next->targeted &&
        (next->instruction.op == OP_jump || next->instruction.op == OP_loop)) {
        draft->instruction.op = op_negate(draft->instruction.op);
        draft->instruction.a = next->instruction.a;
        draft->mostly_taken = !draft->mostly_taken;
        next->instruction.op = OP_nop;
    }
    keep(out, draft);
}

/* The index of the branch that leaves the loop which `back` closes, if the loop starts with it. */
static int exit_test(const Translator *t, int back)
{
    int head = target_of(t, draft_at(t, back));
    for (int index = head; index < back && index < head + LONGEST_COPIED_TEST; index++) {
        const Draft *draft = draft_at(t, index);
        if (op_is_conditional(draft->instruction.op))
            return target_of(t, draft) > back ? index : -1;
        if (!draft_falls_through(draft))
            break;
    }
    return -1;
}

/* Loop inversion: instead of going back to the test at the top, repeat the test at the bottom. */
static void invert(Translator *t, int index, Buffer *out)
{
    const Draft *draft = draft_at(t, index);
    int test = draft->instruction.op == OP_loop ? exit_test(t, index) : -1;
    if (test < 0) {
        keep(out, draft);
        return;
    }
    for (int i = target_of(t, draft); i < test; i++)
        keep(out, draft_at(t, i));
    Draft again = *draft_at(t, test),
          leave = {.instruction = {.op = OP_jump, .a = again.instruction.a}, .site = again.site};
    again.instruction.op = op_negate(again.instruction.op);
    again.instruction.a = label_to(t, test + 1);
    keep(out, &again);
    keep(out, &leave);
}

void improve_flow(Translator *t)
{
    for (size_t i = 0; i < ITEM_COUNT(Draft, t->drafts); i++)
        if (draft_at(t, i)->instruction.op == OP_constant)
            thread_constant(t, i);
    for (size_t i = 0; i < ITEM_COUNT(Draft, t->drafts); i++)
        if (draft_has_target(draft_at(t, i)))
            thread_jump(t, i);
    remove_unreached(t);
    mark_targets(t);
    rewrite(t, straighten);
    rewrite(t, invert);
    mark_targets(t);
    rewrite(t, straighten);
}
