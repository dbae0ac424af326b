/* subroutines.c: copying each subroutine to its callers.
 *
 * The class file does not say where a subroutine ends. An instruction belongs to the outermost call
 * that reaches it without a jsr, so a jump or an exception can leave a subroutine for its caller's
 * code. The method's body is laid out first, and each call's code after that of its caller. */
#include "subroutines.h"

#include "cjvm/classfile.h"
#include "cjvm/metaspace/coverage.h"

enum { MAX_NESTING = 255, UNCLAIMED = -1, NO_LOCAL = -1 };

/* The method's body, or one copy of a subroutine. */
typedef struct SubroutineCall {
    const struct SubroutineCall *caller;
    int number, nesting;
    int entry, return_bci;
    int address_local; /* Where its first instruction stores the return address. */
    Buffer bcis;       /* int: its instructions. The end of the code counts as one. */
    Buffer handlers;   /* int: those that cover any of them. */
    Buffer jumps;      /* Jump */
} SubroutineCall;

/* An offset to fill in once its target has an address. */
typedef struct Jump {
    int from, at, size;
    int target;     /* In the original. */
    int return_bci; /* Of a jsr whose subroutine is to be copied; otherwise 0. */
    int call;       /* That copy's number. */
} Jump;

typedef struct Expander {
    const Method *method;
    Expansion *out;
    Coverage coverage;
    int *address;                  /* By original bci: its copy in a current call, or UNCLAIMED. */
    int *zone_seen, *handler_seen; /* The last call that met each, by its number + 1. */
    int call_count;
    bool far; /* Use 32-bit offsets, because 16 were too few. */
    bool offset_overflow, too_large;
} Expander;

typedef enum Fit { FITS, NEEDS_FAR_JUMPS, TOO_LARGE } Fit;

bool method_has_subroutines(const Method *method)
{
    for (int bci = 0; bci < method->code_length;) {
        Bytecode bytecode;
        if (!bytecode_decode(method->bytecode, method->code_length, bci, &bytecode))
            return false;
        if (bytecode.opcode == BC_jsr || bytecode.opcode == BC_ret)
            return true;
        bci = bytecode.next;
    }
    return false;
}

/* ---- Finding a call's instructions ---- */

static void claim(Expander *expander, SubroutineCall *call, int bci)
{
    if (expander->address[bci] == UNCLAIMED) {
        expander->address[bci] = 0;
        buffer_append(&call->bcis, &bci, sizeof bci);
    }
}

static void claim_handlers(Expander *expander, SubroutineCall *call, int bci)
{
    const Coverage *coverage = &expander->coverage;
    int stamp = call->number + 1;
    for (int zone = coverage_leaf(coverage, bci); zone && expander->zone_seen[zone] != stamp; zone /= 2) {
        expander->zone_seen[zone] = stamp;
        for (const Cover *cover = coverage_first(coverage, zone); cover; cover = cover_next(cover)) {
            if (expander->handler_seen[cover->handler] == stamp)
                continue;
            expander->handler_seen[cover->handler] = stamp;
            buffer_append(&call->handlers, &cover->handler, sizeof(int));
            claim(expander, call, expander->method->handlers[cover->handler].handler_pc);
        }
    }
}

static int compare_ints(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

static void claim_all(Expander *expander, SubroutineCall *call)
{
    claim(expander, call, call->entry);
    for (size_t i = 0; i < ITEM_COUNT(int, call->bcis); i++) {
        int bci = ITEMS(int, call->bcis)[i];
        if (bci == expander->method->code_length)
            continue;
        Bytecode bytecode = bytecode_at(expander->method, bci);
        if (bytecode_falls_through(&bytecode) || bytecode.opcode == BC_jsr)
            claim(expander, call, bytecode.next);
        if (bytecode_has_target(&bytecode) && bytecode.opcode != BC_jsr)
            claim(expander, call, bytecode.target);
        for (int n = 0; bytecode.cases && n < bytecode.index; n++)
            claim(expander, call, bytecode_case_target(&bytecode, n));
        claim_handlers(expander, call, bci);
    }
    qsort(call->bcis.data, ITEM_COUNT(int, call->bcis), sizeof(int), compare_ints);
    if (call->handlers.size)
        qsort(call->handlers.data, ITEM_COUNT(int, call->handlers), sizeof(int), compare_ints);
}

/* ---- Writing them ---- */

static void store_big_endian(char *at, int size, uint32_t value)
{
    for (; size-- > 0; value >>= 8)
        at[size] = (char)value;
}

static void append_big_endian(Buffer *buffer, int size, uint32_t value)
{
    store_big_endian(buffer_extend(buffer, (size_t)size), size, value);
}

static int here(const Expander *expander)
{
    return (int)expander->out->code.size;
}

static void emit(Expander *expander, int size, uint32_t value)
{
    append_big_endian(&expander->out->code, size, value);
}

/* The result is valid until the next offset is emitted. */
static Jump *emit_offset(Expander *expander, SubroutineCall *call, int from, int size, int target)
{
    Jump *jump = buffer_extend(&call->jumps, sizeof *jump);
    *jump = (Jump){.from = from, .at = here(expander), .size = size, .target = target};
    emit(expander, size, 0);
    return jump;
}

static Jump *emit_goto(Expander *expander, SubroutineCall *call, int target)
{
    emit(expander, 1, expander->far ? BC_goto_w : BC_goto);
    return emit_offset(expander, call, here(expander) - 1, expander->far ? 4 : 2, target);
}

static void emit_conditional(Expander *expander, SubroutineCall *call, const Bytecode *bytecode)
{
    Opcode opcode = bytecode->opcode;
    if (!expander->far) {
        emit(expander, 1, opcode);
        emit_offset(expander, call, here(expander) - 1, 2, bytecode->target);
        return;
    }
    Opcode first = opcode >= BC_ifnull ? BC_ifnull : BC_ifeq;
    emit(expander, 1, first + ((opcode - first) ^ 1)); /* The opposite test skips a goto_w. */
    emit(expander, 2, 3 + 5);
    emit_goto(expander, call, bytecode->target);
}

static void emit_switch(Expander *expander, SubroutineCall *call, const Bytecode *bytecode)
{
    int from = here(expander);
    bool table = bytecode->opcode == BC_tableswitch;
    emit(expander, 1, bytecode->opcode);
    emit(expander, -here(expander) & 3, 0);
    emit_offset(expander, call, from, 4, bytecode->target);
    buffer_append(&expander->out->code, bytecode->cases - (table ? 8 : 4), table ? 8 : 4);
    for (int n = 0; n < bytecode->index; n++) {
        if (!table)
            emit(expander, 4, (uint32_t)bytecode_case_key(bytecode, n));
        emit_offset(expander, call, from, 4, bytecode_case_target(bytecode, n));
    }
}

static Origin emit_trap(Expander *expander, Role role)
{
    emit(expander, 1, BC_aconst_null);
    emit(expander, 1, BC_athrow);
    return (Origin){.role = (uint8_t)role};
}

static Origin emit_call(Expander *expander, SubroutineCall *call, const Bytecode *jsr)
{
    for (const SubroutineCall *active = call; active->caller; active = active->caller)
        if (active->entry == jsr->target)
            return emit_trap(expander, ROLE_RECURSION);
    emit(expander, 1, BC_aconst_null);
    Jump *jump = emit_goto(expander, call, jsr->target);
    jump->return_bci = jsr->next;
    jump->call = ++expander->call_count;
    return (Origin){.call = (uint16_t)jump->call, .role = ROLE_CALL};
}

/* A ret may leave several subroutines at once. This guesses which; the verifier checks. */
static Origin emit_return(Expander *expander, SubroutineCall *call, const Bytecode *ret)
{
    const SubroutineCall *left = call;
    while (left && left->address_local != ret->index)
        left = left->caller;
    if (!left)
        left = call;
    if (!left->caller)
        return emit_trap(expander, ROLE_STRAY_RETURN);
    emit_goto(expander, call, left->return_bci);
    return (Origin){.call = (uint16_t)left->number, .role = ROLE_RETURN};
}

/* `following` is the bci of what the call's code has next. */
static Origin emit_instruction(Expander *expander, SubroutineCall *call, int bci, int following)
{
    if (bci == expander->method->code_length)
        return emit_trap(expander, ROLE_END_OF_CODE);
    Bytecode bytecode = bytecode_at(expander->method, bci);
    if (bytecode.opcode == BC_jsr)
        return emit_call(expander, call, &bytecode);
    if (bytecode.opcode == BC_ret)
        return emit_return(expander, call, &bytecode);
    if (bytecode.opcode == BC_goto)
        emit_goto(expander, call, bytecode.target);
    else if (bytecode.cases)
        emit_switch(expander, call, &bytecode);
    else if (bytecode_has_target(&bytecode))
        emit_conditional(expander, call, &bytecode);
    else
        buffer_append(&expander->out->code, expander->method->bytecode + bci, (size_t)(bytecode.next - bci));
    if (bytecode_falls_through(&bytecode) && bytecode.next != following)
        emit_goto(expander, call, bytecode.next);
    return (Origin){.role = ROLE_COPY};
}

static void emit_code(Expander *expander, SubroutineCall *call)
{
    size_t count = ITEM_COUNT(int, call->bcis);
    for (size_t i = 0; i < count; i++) {
        int bci = ITEMS(int, call->bcis)[i], start = here(expander);
        expander->address[bci] = start;
        Origin origin =
            emit_instruction(expander, call, bci, i + 1 < count ? ITEMS(int, call->bcis)[i + 1] : -1);
        origin.bci = (uint16_t)bci;
        Origin *origins = buffer_extend(&expander->out->origins, (here(expander) - start) * sizeof origin);
        for (int n = 0; n < here(expander) - start; n++)
            origins[n].bci = origin.bci;
        origins[0] = origin;
    }
}

/* The address of the call's first instruction at or after bci. Its code has just been written. */
static int address_from(const Expander *expander, const SubroutineCall *call, int bci)
{
    size_t low = 0, high = ITEM_COUNT(int, call->bcis);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ITEMS(int, call->bcis)[middle] < bci)
            low = middle + 1;
        else
            high = middle;
    }
    return low < ITEM_COUNT(int, call->bcis) ? expander->address[ITEMS(int, call->bcis)[low]]
                                             : here(expander);
}

static void emit_handlers(Expander *expander, const SubroutineCall *call)
{
    for (size_t i = 0; i < ITEM_COUNT(int, call->handlers); i++) {
        ExceptionHandler handler = expander->method->handlers[ITEMS(int, call->handlers)[i]];
        handler.start_pc = (uint16_t)address_from(expander, call, handler.start_pc);
        handler.end_pc = (uint16_t)address_from(expander, call, handler.end_pc);
        handler.handler_pc = (uint16_t)expander->address[handler.handler_pc];
        buffer_append(&expander->out->handlers, &handler, sizeof handler);
    }
}

static int expand_call(Expander *expander, SubroutineCall *call);

static void fill_in_jump(Expander *expander, const SubroutineCall *call, const Jump *jump)
{
    int address = expander->address[jump->target];
    if (address == UNCLAIMED) {
        Bytecode first = bytecode_at(expander->method, jump->target);
        SubroutineCall callee = {.caller = call,
                                 .number = jump->call,
                                 .nesting = call->nesting + 1,
                                 .entry = jump->target,
                                 .return_bci = jump->return_bci,
                                 .address_local = first.opcode == BC_astore ? first.index : NO_LOCAL};
        address = expand_call(expander, &callee);
    }
    int offset = address - jump->from;
    expander->offset_overflow |= jump->size == 2 && offset != (int16_t)offset;
    store_big_endian(expander->out->code.data + jump->at, jump->size, (uint32_t)offset);
}

/* Writes a call's code and that of the calls within it, and returns the address of its entry. */
static int expand_call(Expander *expander, SubroutineCall *call)
{
    claim_all(expander, call);
    emit_code(expander, call);
    emit_handlers(expander, call);
    expander->too_large |= here(expander) > UINT16_MAX || call->nesting > MAX_NESTING ||
                           ITEM_COUNT(ExceptionHandler, expander->out->handlers) > UINT16_MAX;
    for (size_t i = 0; i < ITEM_COUNT(Jump, call->jumps) && !expander->too_large; i++)
        fill_in_jump(expander, call, &ITEMS(Jump, call->jumps)[i]);

    int entry = expander->address[call->entry];
    for (size_t i = 0; i < ITEM_COUNT(int, call->bcis); i++)
        expander->address[ITEMS(int, call->bcis)[i]] = UNCLAIMED;
    buffer_free(&call->bcis);
    buffer_free(&call->handlers);
    buffer_free(&call->jumps);
    return entry;
}

static Fit expand_method(const Method *method, Expansion *out, bool far)
{
    size_t places = method->code_length + 1U;
    AUTO_FREE int *address = checked_calloc(places, sizeof(int));
    AUTO_FREE int *zone_seen = checked_calloc(2 * places, sizeof(int));
    AUTO_FREE int *handler_seen = checked_calloc(method->handler_count, sizeof(int));
    for (size_t bci = 0; bci < places; bci++)
        address[bci] = UNCLAIMED;
    out->code.size = out->handlers.size = out->origins.size = 0;
    Expander expander = {method, out, {0}, address, zone_seen, handler_seen, .far = far};
    coverage_build(&expander.coverage, method, NULL, NULL);
    expand_call(&expander, &(SubroutineCall){.address_local = NO_LOCAL});
    coverage_free(&expander.coverage);
    return expander.too_large ? TOO_LARGE : expander.offset_overflow ? NEEDS_FAR_JUMPS : FITS;
}

bool subroutines_expand(const Method *method, Expansion *expansion)
{
    *expansion = (Expansion){.method = *method};
    Fit outcome = expand_method(method, expansion, false);
    if (outcome == NEEDS_FAR_JUMPS)
        outcome = expand_method(method, expansion, true);
    expansion->method.bytecode = (const uint8_t *)expansion->code.data;
    expansion->method.code_length = (uint16_t)expansion->code.size;
    expansion->method.handlers = ITEMS(ExceptionHandler, expansion->handlers);
    expansion->method.handler_count = (uint16_t)ITEM_COUNT(ExceptionHandler, expansion->handlers);
    return outcome == FITS;
}

/* ---- Installing the result ---- */

/* For each bci of the original, and its end, one more than its line; 0 where there is none. This is
 * method_line_number for all at once: of entries that start together, the first holds there and the
 * last afterwards. */
static int *original_lines(const Method *method)
{
    int *lines = checked_calloc(method->code_length + 1U, sizeof *lines);
    AUTO_FREE int *afterwards = checked_calloc(method->code_length + 1U, sizeof *afterwards);
    AttributeWalk walk = attribute_walk(method->code_attributes);
    for (Bytes table; (table = attribute_next(method->owner, &walk, "LineNumberTable")).data;) {
        for (const uint8_t *entry = table.data + 2; entry + 4 <= table.data + table.size; entry += 4) {
            int start = MIN(read_u2(entry), method->code_length);
            afterwards[start] = read_u2(entry + 2) + 1;
            if (!lines[start])
                lines[start] = afterwards[start];
        }
    }
    for (int bci = 1; bci <= method->code_length; bci++)
        if (!lines[bci])
            lines[bci] = afterwards[bci] = afterwards[bci - 1];
    return lines;
}

/* A table with only a LineNumberTable: the other attributes of Code speak of the old addresses. */
static Bytes new_code_attributes(const Expansion *expansion, const Method *method)
{
    Bytes old = attribute_find(method->owner, method->code_attributes, "LineNumberTable");
    if (!old.data)
        return (Bytes){0};
    AUTO_FREE int *lines = original_lines(method);
    AUTO_BUFFER entries = {0};
    const Origin *origins = ITEMS(Origin, expansion->origins);
    for (int bci = 0, line = 0; bci < expansion->method.code_length; bci++) {
        if (lines[origins[bci].bci] && lines[origins[bci].bci] != line) {
            line = lines[origins[bci].bci];
            append_big_endian(&entries, 2, (uint32_t)bci);
            append_big_endian(&entries, 2, (uint32_t)line - 1);
        }
    }
    AUTO_BUFFER table = {0};
    append_big_endian(&table, 2, 1);
    buffer_append(&table, old.data - 6, 2); /* attribute_name_index */
    append_big_endian(&table, 4, (uint32_t)entries.size + 2);
    append_big_endian(&table, 2, (uint32_t)entries.size / 4);
    buffer_append(&table, entries.data, entries.size);
    return (Bytes){arena_copy(&method_keeper(method)->arena, table.data, table.size), (uint32_t)table.size};
}

void expansion_install(const Expansion *expansion, Method *method)
{
    Arena *arena = &method_keeper(method)->arena;
    method->code_attributes = new_code_attributes(expansion, method);
    method->bytecode = arena_copy(arena, expansion->code.data, expansion->code.size);
    method->code_length = expansion->method.code_length;
    method->handler_count = expansion->method.handler_count;
    if (method->handler_count)
        method->handlers = arena_copy(arena, expansion->handlers.data, expansion->handlers.size);
}

void expansion_free(Expansion *expansion)
{
    buffer_free(&expansion->code);
    buffer_free(&expansion->handlers);
    buffer_free(&expansion->origins);
}
