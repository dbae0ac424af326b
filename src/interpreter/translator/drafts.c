/* drafts.c: collecting instructions and labels, and making a Code of them. */
#include "translator.h"

static Buffer *output(Translator *t)
{
    return t->setting_aside ? &t->aside : &t->drafts;
}

Draft *emit(Translator *t, Op op, int a, int b, int c)
{
    Draft *draft = item_add(output(t), sizeof *draft);
    *draft = (Draft){.in = {.op = op, .a = a, .b = b, .c = c},
                     .site = {(uint16_t)t->at.bci, (uint16_t)t->body->scope, t->absent}};
    return draft;
}

void emit_report(Translator *t, EventKind kind)
{
    if (event_is_wanted(kind))
        emit(t, OP_report, 0, kind != EVENT_BYTECODE || events_bytecode_filter(t->method, t->at.bci), kind);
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
    Op op = draft->in.op;
    return !(op >= OP_jump && op <= OP_athrow) && !(op >= OP_return_void && op <= OP_return_constant);
}

/* ---- The Code ---- */

static int32_t distance(const Translator *t, int from, int label)
{
    return (label_at(t, label)->at - from) * (int)sizeof(Instruction);
}

static void resolve_targets(const Translator *t, Code *code, int index)
{
    Instruction *instruction = &code->instructions[index];
    const OpInfo *info = &op_info[op_alone(instruction->op)];
    if (info->operands[0] == 'T') {
        instruction->a = distance(t, index, instruction->a);
    } else if ((info->base == OP_invoke_hot_static || info->base == OP_invoke_hot_direct) &&
               !instruction->c) {
        instruction->c = meta_encode(code);
    } else if (info->base == OP_table_switch || info->base == OP_lookup_switch) {
        SwitchTable *table = meta_decode(instruction->c);
        table->otherwise = distance(t, index, table->otherwise);
        for (int i = 0; i < table->count; i++)
            table->cases[i].target = distance(t, index, table->cases[i].target);
    }
}

Code *assemble(Translator *t)
{
    /* An appendix, an intrinsic's result and `shuffle` reach a little above the operand stack. */
    enum { SPARE_SLOTS = 2 };
    int count = ITEM_COUNT(Draft, t->drafts), entry_count = ITEM_COUNT(Entry, t->entries);
    size_t size = sizeof(Code) + count * (sizeof(Instruction) + sizeof(Site));
    Code *code = arena_alloc(t->arena, size + t->scopes.size + t->entries.size);
    Site *sites = (Site *)&code->instructions[count];
    Scope *scopes = (Scope *)&sites[count];
    Entry *entries = (Entry *)((char *)scopes + t->scopes.size);

    for (int i = 0; i < count; i++) {
        const Draft *draft = &ITEMS(Draft, t->drafts)[i];
        code->instructions[i] = draft->in;
        sites[i] = draft->site;
        if (t->labels.size || t->effort == EFFORT_HOT)
            resolve_targets(t, code, i);
    }
    memcpy(scopes, t->scopes.data, t->scopes.size);
    for (int i = 0; i < entry_count; i++) {
        entries[i] = ITEMS(Entry, t->entries)[i];
        entries[i].instruction = label_at(t, (int)entries[i].instruction)->at;
    }
    if (entry_count > 1)
        qsort(entries, entry_count, sizeof *entries, compare_entries);

    code->frame_size = (t->slot_count + SPARE_SLOTS) * sizeof(Slot);
    code->instruction_count = count;
    code->entry_count = entry_count;
    code->effort = t->effort;
    code->method = t->method;
    code->sites = sites;
    code->scopes = scopes;
    code->entries = entries;
    return code;
}
