/* step_counts.c: counts how often each hot instruction leads to the next, and each case of the switch to
 * another.
 *
 * At exit it appends two kinds of line to the file $CJVM_STEP_COUNTS:
 *
 *     code NAME operation:general:count ...    a hot translation, with a word for each instruction
 *     dispatch FROM TO COUNT                   two operations, of which a fusion goes by its number */
#include "step_counts.h"

#ifdef CJVM_COUNT_STEPS
#include "../translator/translate.h"
#include "cjvm/runtime/events.h"

#include <stdio.h>

static uint64_t *steps; /* One for each place in metaspace where an Instruction could be. */
static uint64_t dispatches[OP_COUNT][OP_COUNT];
static Buffer codes;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static uint64_t *steps_at(const void *metadata)
{
    return &steps[(size_t)-meta_encode(metadata) / sizeof(Instruction)];
}

static void write_code(FILE *file, const Code *code)
{
    fprintf(file, "code %s.%s", code->method->owner->name->text, code->method->name->text);
    for (const Instruction *pc = code->instructions; pc < code->instructions + code->instruction_count;
         pc++) {
        Instruction copy = *pc;
        fprintf(file, " %s:%s:%lu", op_name(op_part(pc->op, 0)), op_name(instruction_generalize(&copy, 0)),
                (unsigned long)*steps_at(pc));
    }
    fputc('\n', file);
}

static void write_operation(FILE *file, Op op)
{
    if (op < SINGLE_OP_COUNT)
        fprintf(file, " %s", op_name(op));
    else
        fprintf(file, " fusion_%d", op - SINGLE_OP_COUNT);
}

static void write_counts(const Event *event)
{
    FILE *file = fopen(getenv("CJVM_STEP_COUNTS"), "a");
    if (!file)
        fatal("cannot write the counts");
    for (size_t i = 0; i < ITEM_COUNT(Code *, codes); i++)
        write_code(file, ITEMS(const Code *, codes)[i]);
    for (Op from = 0; from < OP_COUNT; from++) {
        for (Op to = 0; to < OP_COUNT; to++) {
            if (!dispatches[from][to])
                continue;
            fputs("dispatch", file);
            write_operation(file, from);
            write_operation(file, to);
            fprintf(file, " %lu\n", (unsigned long)dispatches[from][to]);
        }
    }
    fclose(file);
}

__attribute__((constructor)) static void start_counts(void)
{
    steps = os_reserve(NULL, METASPACE_SPAN / sizeof(Instruction) * sizeof *steps);
    if (getenv("CJVM_STEP_COUNTS"))
        events_listen(EVENT_VM_EXITING, write_counts);
}

void count_step(const Code *code, const Instruction *pc)
{
    if (code->effort != EFFORT_HOT)
        return;
    if (!(*steps_at(code))++ && code->method->owner->keeper->permanent) {
        pthread_mutex_lock(&mutex);
        buffer_append(&codes, &code, sizeof(Code *));
        pthread_mutex_unlock(&mutex);
    }
    ++*steps_at(pc);
}

bool counting_unfused(void)
{
    return getenv("CJVM_UNFUSED");
}

void count_dispatch(Op from, Op to)
{
    dispatches[from][to]++;
}
#endif
