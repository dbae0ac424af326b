/* code.c: making a Code of the finished drafts. */
#include "translator.h"

static int compare_entries(const void *first, const void *second)
{
    const Entry *x = first, *y = second;
    return x->scope != y->scope ? x->scope - y->scope : x->bci - y->bci;
}

Instruction *code_entry(Code *code, int scope, int bci)
{
    const Entry key = {.bci = (uint16_t)bci, .scope = (uint16_t)scope};
    const Entry *entry = bsearch(&key, code_entries(code), code->entry_count, sizeof key, compare_entries);
    return entry ? &code->instructions[entry->instruction] : NULL;
}

static int32_t distance(const Translator *t, int from, int label)
{
    return (label_at(t, label)->at - from) * (int)sizeof(Instruction);
}

/* Turns labels into distances. */
static void resolve_targets(const Translator *t, Code *code, int index)
{
    Instruction *instruction = &code->instructions[index];
    const OpInfo *info = &op_info[op_alone(instruction->op)];
    if (info->operands[0] == 'T') {
        instruction->a = distance(t, index, instruction->a);
    } else if (info->base == OP_table_switch || info->base == OP_lookup_switch) {
        SwitchTable *table = meta_decode(instruction->c);
        table->otherwise = distance(t, index, table->otherwise);
        for (int i = 0; i < table->count; i++)
            table->cases[i].target = distance(t, index, table->cases[i].target);
    }
}

static void record_assumptions(const Translator *t, const Code *code)
{
    _Atomic MetaWord *list = &method_keeper(t->method)->assumptions;
    for (size_t i = 0; i < ITEM_COUNT(void *, t->assumptions); i++) {
        Assumption *added = arena_alloc(t->arena, sizeof *added);
        *added = (Assumption){meta_encode(code), meta_encode(ITEMS(void *, t->assumptions)[i]), *list};
        while (!atomic_compare_exchange_weak(list, &added->next, meta_encode(added)))
            continue;
    }
}

Code *make_code(Translator *t)
{
    int count = ITEM_COUNT(Draft, t->drafts), entry_count = ITEM_COUNT(Entry, t->entries);
    size_t size = sizeof(Code) + count * (sizeof(Instruction) + sizeof(Site));
    Code *code = arena_alloc(t->arena, size + t->scopes.size + t->entries.size + t->absent_values.size);
    Site *sites = (Site *)&code->instructions[count];
    Scope *scopes = (Scope *)&sites[count];
    Entry *entries = (Entry *)((char *)scopes + t->scopes.size);

    for (int i = 0; i < count; i++) {
        const Draft *draft = &ITEMS(Draft, t->drafts)[i];
        code->instructions[i] = draft->instruction;
        sites[i] = draft->site;
        if (t->labels.size)
            resolve_targets(t, code, i);
    }
    memcpy(scopes, t->scopes.data, t->scopes.size);
    for (int i = 0; i < entry_count; i++) {
        entries[i] = ITEMS(Entry, t->entries)[i];
        entries[i].instruction = label_at(t, (int)entries[i].instruction)->at;
    }
    if (entry_count > 1)
        qsort(entries, entry_count, sizeof *entries, compare_entries);
    if (t->absent_values.size)
        memcpy(&entries[entry_count], t->absent_values.data, t->absent_values.size);

    code->slot_count = t->slot_count + SPARE_SLOTS;
    code->frame_size = code->slot_count * sizeof(Slot) + t->inlining_depth * sizeof(Frame);
    code->instruction_count = count;
    code->entry_count = entry_count;
    code->effort = t->effort;
    code->method = t->method;
    code->sites = sites;
    code->scopes = scopes;
    code->scope_count = ITEM_COUNT(Scope, t->scopes);
    code->reports = t->reports;
    code->has_traps = t->may_trap;
    record_assumptions(t, code);
    return code;
}
