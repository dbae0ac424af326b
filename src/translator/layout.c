/* layout.c: puts the likely paths of hot code in a straight line, where their instructions can fuse.
 *
 * A trace follows control for as long as it meets new drafts, along the likelier side of each forward
 * branch. Backward branches stay as they are, so every loop keeps its poll. */
#include "translator.h"

typedef struct Layout {
    Translator *t;
    Buffer drafts;
    int *moved; /* -1 until a draft is placed. */
} Layout;

static bool can_follow(const Layout *layout, int from, int to)
{
    return to > from && layout->moved[to] < 0;
}

static void place_trace(Layout *layout, int index)
{
    Translator *t = layout->t;
    for (;;) {
        Draft draft = *draft_at(t, index);
        int next = index + 1;
        layout->moved[index] = ITEM_COUNT(Draft, layout->drafts);
        if (draft.instruction.op == OP_jump && can_follow(layout, index, target_of(t, &draft))) {
            index = target_of(t, &draft);
            continue;
        }
        if (op_is_conditional(draft.instruction.op) && (draft.mostly_taken || layout->moved[next] >= 0) &&
            can_follow(layout, index, target_of(t, &draft))) {
            next = target_of(t, &draft);
            draft.instruction.op = op_negate(draft.instruction.op);
            draft.instruction.a = label_to(t, index + 1);
        }
        buffer_append(&layout->drafts, &draft, sizeof draft);
        if (!draft_falls_through(&draft))
            return;
        if (layout->moved[next] >= 0) {
            Draft jump = {.instruction = {.op = OP_jump, .a = label_to(t, next)}, .site = draft.site};
            buffer_append(&layout->drafts, &jump, sizeof jump);
            return;
        }
        index = next;
    }
}

void lay_out(Translator *t)
{
    int count = ITEM_COUNT(Draft, t->drafts);
    AUTO_FREE int *moved = checked_calloc(count + 1, sizeof *moved);
    memset(moved, -1, count * sizeof *moved);
    Layout layout = {t, {0}, moved};
    for (int i = 0; i < count; i++)
        if (moved[i] < 0)
            place_trace(&layout, i);
    drafts_replace(t, layout.drafts, moved);
}
