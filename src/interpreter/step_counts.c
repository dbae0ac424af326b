/* step_counts.c: counts how often each hot instruction leads to the next.
 *
 * At exit it appends to the file $CJVM_STEP_COUNTS a line for each hot method, with a word
 * `operation:count` for each instruction. */
#include "step_counts.h"

#ifdef CJVM_COUNT_STEPS
#include "cjvm/runtime/events.h"

#include <stdio.h>

static uint64_t *counts; /* One for each place in metaspace where an Instruction could be. */
static Buffer codes;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static uint64_t *count_at(const void *metadata)
{
    return &counts[(size_t)-meta_encode(metadata) / sizeof(Instruction)];
}

static void write_counts(const Event *event)
{
    FILE *file = fopen(getenv("CJVM_STEP_COUNTS"), "a");
    for (size_t i = 0; file && i < ITEM_COUNT(Code *, codes); i++) {
        const Code *code = ITEMS(const Code *, codes)[i];
        fprintf(file, "%s.%s", code->method->owner->name->text, code->method->name->text);
        for (const Instruction *pc = code->instructions; pc < code->instructions + code->instruction_count;
             pc++)
            fprintf(file, " %s:%lu", op_name(pc->op), (unsigned long)*count_at(pc));
        fputc('\n', file);
    }
    if (file)
        fclose(file);
}

__attribute__((constructor)) static void start_counts(void)
{
    counts = os_reserve(NULL, METASPACE_SPAN / sizeof(Instruction) * sizeof *counts);
    if (getenv("CJVM_STEP_COUNTS"))
        events_listen(EVENT_VM_EXITING, write_counts);
}

void count_step(const Code *code, const Instruction *pc)
{
    if (code->effort != EFFORT_HOT)
        return;
    if (!(*count_at(code))++ && code->method->owner->keeper->permanent) {
        pthread_mutex_lock(&mutex);
        buffer_append(&codes, &code, sizeof(Code *));
        pthread_mutex_unlock(&mutex);
    }
    ++*count_at(pc);
}
#endif
