/* ahead.c: code that is translated before it is called, for a snapshot.
 *
 * Quick code writes to itself as its sites link. In a snapshot each such write copies a page, which costs
 * more than running the method. So this code is linked in advance. */
#include "cjvm/interpreter/ahead.h"
#include "../translator/translate.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/options.h"
#include "interface_table.h"
#include "linker.h"

void method_translate_ahead(Method *method)
{
    Code *code = method_code(method);
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        Instruction *instruction = &code->instructions[i];
        if (!op_is_unlinked(instruction->op))
            continue;
        Method *source = code->scopes[code->sites[i].scope].method;
        Bytecode bytecode = bytecode_at(source, code->sites[i].bci);
        instruction->op = link_quietly(source, &bytecode, instruction);
    }
}

static void select_ahead(Thread *thread, Class *cls, Class *interface, Method *method)
{
    if (!(method->flags & (ACC_STATIC | ACC_PRIVATE)) && !interface_select(thread, cls, interface, method))
        thread->exception = NULL; /* It will be thrown again if the call is ever made. */
}

void class_select_ahead(Thread *thread, Class *cls)
{
    class_exposure(cls); /* Or a run with a seed would write to every class. */
    for (uint32_t i = 0; i < cls->secondary_count && !(cls->flags & ACC_ABSTRACT); i++) {
        Class *interface = meta_decode(cls->secondaries[i]);
        if (!class_is_interface(interface))
            continue;
        for (uint32_t j = 0; j < interface->method_count; j++)
            select_ahead(thread, cls, interface, &interface->methods[j]);
        for (const Selector *selector = interface->selectors; selector; selector = selector->next)
            select_ahead(thread, cls, interface, selector->resolved);
    }
}

/* ---- Tallies ---- */

/* As many runs as a method has had, by default, when its tallies are read. */
enum { USUAL_HEAT = 900 };

/* One tallying instruction. The two processes may link a method's sites differently, so its place in the code
 * is no name for it. */
typedef struct SavedTally {
    uint16_t op, bci;
    uint32_t count;
    Receivers receivers;
} SavedTally;

static bool is_tally(Op op)
{
    return op == OP_tally_block || op == OP_tally_branch || op == OP_tally_receiver;
}

void tally_from_the_start(void)
{
    first_effort = EFFORT_WARM;
}

static Receivers name_receivers(const Receivers *seen, ClassTest *may_name, const void *context)
{
    Receivers named = {.others = seen->others};
    for (int i = 0, count = 0; i < RECEIVER_LIMIT && seen->classes[i]; i++) {
        if (may_name(meta_decode(seen->classes[i]), context)) {
            named.classes[count] = seen->classes[i];
            named.counts[count++] = seen->counts[i];
        } else {
            named.others += seen->counts[i];
        }
    }
    return named;
}

MethodUse method_write_tallies(const Method *method, ClassTest *may_name, const void *context, Buffer *out)
{
    MethodUse use = {0};
    const Code *code = method_profiling_code(method);
    for (uint32_t i = 0; code && i < code->instruction_count; i++) {
        const Instruction *instruction = &code->instructions[i];
        if (!is_tally(instruction->op))
            continue;
        SavedTally tally = {.op = instruction->op, .bci = code->sites[i].bci};
        if (instruction->op == OP_tally_receiver)
            tally.receivers = name_receivers(meta_decode(instruction->c), may_name, context);
        else
            tally.count = (uint32_t)instruction->b;
        use.heat = MAX(use.heat, tally.count);
        use.is_polymorphic |= tally.receivers.others || tally.receivers.classes[1];
        buffer_append(out, &tally, sizeof tally);
    }
    return use;
}

/* Searches from `*next` on and round again, since they mostly come in the same order. */
static const SavedTally *find_tally(const SavedTally *tallies, size_t count, size_t *next, Op op, int bci)
{
    for (size_t i = 0; i < count; i++) {
        const SavedTally *tally = &tallies[(*next)++ % count];
        if (tally->op == op && tally->bci == bci)
            return tally;
    }
    return NULL;
}

/* Small counts are multiplied up to what a run would have gathered, or no call would seem worth inlining. */
void method_warm_ahead(Method *method, Bytes saved)
{
    first_effort = EFFORT_WARM;
    method_translate_ahead(method);
    first_effort = EFFORT_QUICK;
    const SavedTally *tallies = (const SavedTally *)saved.data;
    size_t count = saved.size / sizeof *tallies, next = 0;
    uint32_t heat = 1;
    for (size_t i = 0; i < count; i++)
        heat = MAX(heat, tallies[i].count);
    uint32_t factor = MAX(USUAL_HEAT / heat, 1);
    Code *code = method->code;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        Instruction *instruction = &code->instructions[i];
        const SavedTally *tally = is_tally(instruction->op)
                                      ? find_tally(tallies, count, &next, instruction->op, code->sites[i].bci)
                                      : NULL;
        if (tally && tally->op != OP_tally_receiver) {
            instruction->b = (int32_t)(tally->count * factor);
        } else if (tally) {
            *(Receivers *)meta_decode(instruction->c) = tally->receivers;
        }
    }
}

void method_heat_ahead(Method *method)
{
    method_next_code(method->code);
}
