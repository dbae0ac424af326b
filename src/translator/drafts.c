/* drafts.c: the instructions and labels of a translation, until they become a Code. */
#include "translator.h"

static Buffer *output(Translator *t)
{
    return t->setting_aside ? &t->aside : &t->drafts;
}

Draft *emit(Translator *t, Op op, int a, int b, int c)
{
    uint32_t absent = t->lists_absent ? list_absent_values(t) : t->absent;
    Draft *draft = item_add(output(t), sizeof *draft);
    *draft = (Draft){.instruction = {.op = op, .a = a, .b = b, .c = c},
                     .site = {(uint16_t)t->at.bci, (uint16_t)t->body->scope, absent}};
    return draft;
}

void emit_report(Translator *t, EventKind kind, int operands)
{
    if (t->reports)
        emit(t, kind == EVENT_BYTECODE ? OP_report_bytecode : OP_report_frame, operands, 0, kind);
}

int label_new(Translator *t)
{
    do
        *(Label *)item_add(&t->labels, sizeof(Label)) = (Label){0};
    while (ITEM_COUNT(Label, t->labels) == 1); /* 0 is no label. */
    return ITEM_COUNT(Label, t->labels) - 1;
}

void label_place(Translator *t, int label)
{
    label_at(t, label)->at = ITEM_COUNT(Draft, *output(t));
    label_at(t, label)->aside = t->setting_aside;
}

int label_to(Translator *t, int index)
{
    int label = label_new(t);
    label_at(t, label)->at = index;
    return label;
}

void entry_add(Translator *t, int bci, int label)
{
    label_at(t, label)->pinned = true;
    buffer_append(&t->entries, &(Entry){(uint16_t)bci, (uint16_t)t->body->scope, label}, sizeof(Entry));
}

void drafts_join(Translator *t)
{
    if (!t->aside.size)
        return;
    for (size_t i = 0; i < ITEM_COUNT(Label, t->labels); i++)
        if (label_at(t, i)->aside)
            label_at(t, i)->at += ITEM_COUNT(Draft, t->drafts);
    buffer_append(&t->drafts, t->aside.data, t->aside.size);
}

void drafts_replace(Translator *t, Buffer drafts, const int *moved)
{
    for (size_t i = 0; i < ITEM_COUNT(Label, t->labels); i++)
        label_at(t, i)->at = moved[label_at(t, i)->at];
    buffer_free(&t->drafts);
    t->drafts = drafts;
}

void mark_targets(Translator *t)
{
    Draft *drafts = ITEMS(Draft, t->drafts);
    int count = ITEM_COUNT(Draft, t->drafts);
    for (int i = 0; i < count; i++)
        drafts[i].targeted = false;
    for (int i = 0; i < count; i++)
        if (draft_has_target(&drafts[i]))
            drafts[target_of(t, &drafts[i])].targeted = true;
    for (size_t i = 0; i < ITEM_COUNT(Label, t->labels); i++)
        if (label_at(t, i)->pinned)
            drafts[label_at(t, i)->at].targeted = true;
}

bool draft_falls_through(const Draft *draft)
{
    Op op = draft->instruction.op;
    return !(op >= OP_jump && op <= OP_trap) && !(op >= OP_return_void && op <= OP_return_constant);
}
