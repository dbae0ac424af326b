/* slot_types.c: what each slot of a frame holds, for those who show frames to people.
 *
 * Slots have no tags, so their types come from the bytecode. This is the flow of reference_maps.c with a
 * letter for each slot. The two agree: a slot is an L here just where the collector keeps it up to date. */
#include "slot_flow.h"

struct SlotTypes {
    AbstractFrame frame;
    Flow flow;
};

static uint32_t get_letter(const Row *row, int slot)
{
    return row->items[slot];
}

static const SlotCoding as_letters = {get_letter, row_set};

static void execute(void *client, const Bytecode *bytecode)
{
    SlotTypes *types = client;
    slots_execute(as_letters, &types->frame, bytecode, &types->flow.method->owner->pool);
}

static void push_exception(void *client, const ExceptionHandler *handler)
{
    slots_push(as_letters, &((SlotTypes *)client)->frame, 'L');
}

static uint32_t conflict(void *client, int index, uint32_t old, uint32_t incoming)
{
    return SLOT_UNSET;
}

int argument_letters(const Method *method, char *letters)
{
    int slot = 0;
    if (!(method->flags & ACC_STATIC))
        letters[slot++] = 'L';
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) {
        letters[slot++] = type_is_reference(*type) ? 'L' : strchr("JFD", *type) ? *type : 'I';
        if (type_slots(*type) == 2)
            letters[slot++] = SLOT_SECOND_HALF;
    }
    return slot;
}

SlotTypes *slot_types_new(const Method *method)
{
    static const FlowRules rules = {execute, push_exception, conflict, conflict, NULL};
    SlotTypes *types = checked_calloc(1, sizeof *types);
    types->flow = (Flow){.rules = &rules, .client = types, .method = method, .frame = &types->frame};
    abstract_frame_reset(&types->frame, method->max_locals, method->max_stack);
    AUTO_FREE char *letters = checked_calloc(method->argument_slots + 1, 1);
    for (int slot = argument_letters(method, letters); slot-- > 0;)
        row_set(&types->frame.locals, slot, letters[slot]);
    flow_run(&types->flow);
    return types;
}

/* Half of a long or a double is nothing, once the other half has been overwritten. */
static void forget_halves(char *letters, int count)
{
    for (int slot = 0; slot < count; slot++) {
        bool wide = letters[slot] == 'J' || letters[slot] == 'D';
        if (wide && slot + 1 < count && letters[slot + 1] == SLOT_SECOND_HALF)
            slot++;
        else if (wide || letters[slot] == SLOT_SECOND_HALF)
            letters[slot] = SLOT_UNSET;
    }
}

int slot_types_at(SlotTypes *types, int bci, char *letters)
{
    const Method *method = types->flow.method;
    AbstractFrame *frame = &types->frame;
    int at = bci;
    while (!types->flow.frames[at].present)
        at--;
    abstract_frame_restore(frame, &types->flow.frames[at]);
    while (at < bci) {
        Bytecode bytecode = bytecode_at(method, at);
        execute(types, &bytecode);
        at = bytecode.next;
    }
    for (int slot = 0; slot < method->max_locals; slot++)
        letters[slot] = (char)frame->locals.items[slot];
    for (int slot = 0; slot < frame->depth; slot++)
        letters[method->max_locals + slot] = (char)frame->stack.items[slot];
    forget_halves(letters, method->max_locals);
    return method->max_locals + frame->depth;
}

bool slot_types_reach_handler(const SlotTypes *types, const ExceptionHandler *handler)
{
    const SavedFrame *frame = &types->flow.frames[handler->handler_pc];
    return frame->present && frame->depth == 1;
}

void slot_types_free(SlotTypes *types)
{
    if (!types)
        return;
    flow_free(&types->flow);
    abstract_frame_free(&types->frame);
    free(types);
}
