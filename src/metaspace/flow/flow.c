/* flow.c: the work list that carries frames along branches and exception edges. */
#include "flow.h"

/* Long runs of code are cut into blocks too, so that the frame at any bci is quick to replay. */
enum { BLOCK_BYTES = 256 };

/* Verification gives up on a method whose frames outgrow this. Real ones take kilobytes. */
#define SNAPSHOT_LIMIT (256 * MB)

void abstract_frame_reset(AbstractFrame *frame, int local_items, int stack_items)
{
    row_reset(&frame->locals, local_items);
    row_reset(&frame->stack, stack_items);
    frame->depth = 0;
    frame->constructing = false;
}

void abstract_frame_free(AbstractFrame *frame)
{
    row_free(&frame->locals);
    row_free(&frame->stack);
}

SavedFrame abstract_frame_save(AbstractFrame *frame)
{
    return (SavedFrame){row_save(&frame->locals), row_save(&frame->stack), (uint16_t)frame->depth,
                        frame->constructing, true};
}

void abstract_frame_restore(AbstractFrame *frame, const SavedFrame *saved)
{
    row_restore(&frame->locals, saved->locals);
    row_restore(&frame->stack, saved->stack);
    frame->depth = saved->depth;
    frame->constructing = saved->constructing;
}

static void find_blocks(Flow *flow)
{
    const Method *method = flow->method;
    for (int bci = 0, start = 0; bci < method->code_length;) {
        Bytecode bytecode = bytecode_at(method, bci);
        if (bci - start >= BLOCK_BYTES)
            flow->starts_block[start = bci] = true;
        if (bytecode_has_target(&bytecode))
            flow->starts_block[bytecode.target] = true;
        for (int n = 0; bytecode.cases && n < bytecode.index; n++)
            flow->starts_block[bytecode_case_target(&bytecode, n)] = true;
        bci = bytecode.next;
    }
    for (int n = 0; n < method->handler_count; n++) {
        flow->starts_block[method->handlers[n].start_pc] = true;
        flow->starts_block[method->handlers[n].handler_pc] = true;
    }
}

static void refuse(Flow *flow, const char *why)
{
    if (flow->rules->refuse && !flow->stopped)
        flow->rules->refuse(flow->client, why);
}

/* Merges a frame into that of a block or a zone, which is looked at again if it changes. */
static void reach(Flow *flow, int place, SavedFrame incoming)
{
    SavedFrame *old = &flow->frames[place];
    if (old->present) {
        if (old->depth != incoming.depth) {
            refuse(flow, "Inconsistent stack height");
            return;
        }
        Row *locals = &flow->frame->locals, *stack = &flow->frame->stack;
        const FlowRules *rules = flow->rules;
        incoming.stack = row_combine(stack, old->stack, incoming.stack, rules->merge_operand, flow->client);
        incoming.locals = row_combine(locals, old->locals, incoming.locals, rules->merge_local, flow->client);
        incoming.constructing |= old->constructing;
        if (locals->nodes.size + stack->nodes.size > SNAPSHOT_LIMIT)
            refuse(flow, "Method is too complex to verify");
        if (memcmp(old, &incoming, sizeof incoming) == 0)
            return;
    }
    *old = incoming;
    flow->pending[place / 64] |= 1ULL << place % 64;
}

void flow_reach_handlers(Flow *flow, int bci)
{
    AbstractFrame *frame = flow->frame;
    for (int zone = coverage_leaf(&flow->coverage, bci); zone; zone /= 2)
        if (coverage_first(&flow->coverage, zone))
            reach(flow, flow->method->code_length + zone,
                  (SavedFrame){row_save(&frame->locals), 0, 0, frame->constructing, true});
}

static void run_block(Flow *flow, int bci)
{
    abstract_frame_restore(flow->frame, &flow->frames[bci]);
    while (!flow->stopped) {
        Bytecode bytecode = bytecode_at(flow->method, bci);
        flow_reach_handlers(flow, bci);
        flow->rules->execute(flow->client, &bytecode);
        if (flow->stopped)
            return;
        if (bytecode_has_target(&bytecode))
            reach(flow, bytecode.target, abstract_frame_save(flow->frame));
        for (int n = 0; bytecode.cases && n < bytecode.index; n++)
            reach(flow, bytecode_case_target(&bytecode, n), abstract_frame_save(flow->frame));
        if (!bytecode_falls_through(&bytecode))
            return;
        bci = bytecode.next;
        if (bci == flow->method->code_length) {
            refuse(flow, "Falling off the end of the code");
            return;
        }
        if (flow->starts_block[bci]) {
            reach(flow, bci, abstract_frame_save(flow->frame));
            return;
        }
    }
}

static void run_zone(Flow *flow, int zone)
{
    for (const Cover *cover = coverage_first(&flow->coverage, zone); cover && !flow->stopped;
         cover = cover_next(cover)) {
        const ExceptionHandler *handler = &flow->method->handlers[cover->handler];
        abstract_frame_restore(flow->frame, &flow->frames[flow->method->code_length + zone]);
        flow->rules->push_exception(flow->client, handler);
        reach(flow, handler->handler_pc, abstract_frame_save(flow->frame));
    }
}

static bool same_target(void *context, const ExceptionHandler *first, const ExceptionHandler *second)
{
    return first->handler_pc == second->handler_pc && first->catch_type == second->catch_type;
}

/* Goes once through the pending places, in the order of the code. False if there were none. */
static bool sweep(Flow *flow, int words)
{
    bool any = false;
    for (int word = 0; word < words; word++) {
        while (flow->pending[word] && !flow->stopped) {
            int place = word * 64 + __builtin_ctzll(flow->pending[word]);
            flow->pending[word] &= flow->pending[word] - 1;
            if (place < flow->method->code_length)
                run_block(flow, place);
            else
                run_zone(flow, place - flow->method->code_length);
            any = true;
        }
    }
    return any;
}

void flow_run(Flow *flow)
{
    coverage_build(&flow->coverage, flow->method, same_target, NULL);
    int places = flow->method->code_length + 2 * flow->coverage.leaves, words = places / 64 + 1;
    flow->frames = checked_calloc((size_t)places, sizeof *flow->frames);
    flow->pending = checked_calloc((size_t)words, sizeof *flow->pending);
    flow->starts_block = checked_calloc(flow->method->code_length, 1);
    find_blocks(flow);
    reach(flow, 0, abstract_frame_save(flow->frame));
    while (sweep(flow, words))
        continue;
}

void flow_free(Flow *flow)
{
    free(flow->frames);
    free(flow->pending);
    free(flow->starts_block);
    coverage_free(&flow->coverage);
}
