/* cached_code.c: translations that the class cache keeps from run to run.
 *
 * Such code is made with nothing linked, so it depends on its class file alone, and its sites link as they
 * first run. A method that has warmed up is kept as warm code, and so gets hot sooner. Hot code is not kept:
 * it rests on other classes and on objects.
 *
 *     | Code | instructions | sites | scope | entries | what the instructions' operands c point to ... | */
#include "cjvm/interpreter.h"
#include "cjvm/jdk/intrinsics.h"
#include "cjvm/loaders/class_cache.h"
#include "cjvm/runtime/options.h"
#include "translator.h"

/* These options change what the translator emits, or show it. */
static bool code_may_be_cached(void)
{
    return !options.literal && !options.seeded && !options.hot_threshold && !event_is_wanted(EVENT_CODE_MADE);
}

/* Whether operand c points to something that belongs to the instruction. */
static bool has_attachment(const OpInfo *info)
{
    char letter = info->operands[2];
    return info->form & CONST_C ? letter == 'J' || letter == 'D' : letter == 'P';
}

static size_t attachment_size(const Instruction *instruction)
{
    const SwitchTable *table = meta_decode(instruction->c);
    switch (op_info[instruction->op].base) {
    case OP_table_switch:
    case OP_lookup_switch: return sizeof *table + table->count * sizeof table->cases[0];
    case OP_tally_receiver: return sizeof(Receivers);
    default: return sizeof(int64_t);
    }
}

/* The pointers in the copy are stale, and an attachment is named by its offset. */
static void write_code(const Code *code, Buffer *out)
{
    size_t start = out->size;
    buffer_append(out, code, (size_t)((char *)&code_entries(code)[code->entry_count] - (char *)code));
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        const Instruction *instruction = &code->instructions[i];
        if (!has_attachment(&op_info[instruction->op]))
            continue;
        buffer_extend(out, -(out->size - start) & 7);
        ((Code *)(out->data + start))->instructions[i].c = (int32_t)(out->size - start);
        buffer_append(out, meta_decode(instruction->c), attachment_size(instruction));
    }
}

bool method_write_for_cache(Method *method, Bytes earlier, Buffer *out)
{
    const Code *present = method->code;
    bool has_run = present != vm->untranslated;
    Effort effort = has_run && present->effort >= EFFORT_WARM ? EFFORT_WARM : EFFORT_QUICK;
    if (earlier.data && ((const Code *)earlier.data)->effort >= effort)
        buffer_append(out, earlier.data, earlier.size);
    else if (has_run && code_may_be_cached())
        write_code(method_unlinked_code(method, effort), out);
    else
        return false;
    return true;
}

Code *method_cached_code(Method *method)
{
    bool is_plain = method->bytecode && code_may_be_cached() && intrinsic_function_of(method) == NO_INTRINSIC;
    Bytes bytes = is_plain ? class_cache_code(method) : (Bytes){0};
    if (!bytes.data)
        return NULL;
    Code *code = arena_copy(&method_keeper(method)->arena, bytes.data, bytes.size);
    code->sites = (Site *)&code->instructions[code->instruction_count];
    code->scopes = (Scope *)&code->sites[code->instruction_count];
    code->method = code->scopes[0].method = method;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        Instruction *instruction = &code->instructions[i];
        if (instruction->op == OP_count)
            instruction->d = heat_counter_of(method, instruction->a);
        else if (instruction->op == OP_lock_class)
            instruction->c = meta_encode(method->owner->mirror);
        else if (has_attachment(&op_info[instruction->op]))
            instruction->c = meta_encode((char *)code + instruction->c);
    }
    return code;
}
