/* null_message.c: what a NullPointerException says of the expression that was null (JEP 358).
 *
 *     Cannot read field "count" because "list[i].next" is null
 *
 * A pass over the method finds which instruction pushed each operand. The expression is then rebuilt
 * backwards from the null one. Programs match on these texts, so they are java's to the letter. */
#include "../messages.h"
#include "slot_flow.h"

enum { MAX_DETAIL = 5, MAX_INDEX_NESTING = 64, TRACKED_LOCALS = 64 };

/* Like java's, the first sweeps run all that has been reached. Later ones run only what has changed. */
enum { FULL_SWEEPS = 16 };

/* An item of the stack is 1 + the bci that pushed it, or UNKNOWN if paths disagree. */
enum { UNKNOWN = 0 };

typedef struct Before {
    bool reached;
    int depth;
    SavedRow stack;
    uint64_t written; /* Bit n: local n may no longer hold its argument. */
} Before;

typedef struct Explainer {
    const Method *method;
    const ConstantPool *pool;
    Before *before; /* By bci. */
    bool *pending;  /* By bci: whether the next sweep runs it. */
    Row stack;
    Buffer text;
    int index_nesting;
} Explainer;

/* ---- Where operands come from ---- */

static uint32_t disagree(void *context, int index, uint32_t old, uint32_t incoming)
{
    return UNKNOWN;
}

/* Returns whether the bci was not reached before. */
static bool reach(Explainer *explainer, int bci, Before *state)
{
    Before *old = &explainer->before[bci];
    bool first = !old->reached;
    if (!first) {
        state->stack = row_combine(&explainer->stack, old->stack, state->stack, disagree, NULL);
        state->written |= old->written;
    }
    explainer->pending[bci] |= first || state->stack != old->stack || state->written != old->written;
    *old = *state;
    return first;
}

static Before execute(Explainer *explainer, const Bytecode *bytecode)
{
    Before state = explainer->before[bytecode->bci];
    Row *stack = &explainer->stack;
    Opcode opcode = bytecode->opcode;
    StackEffect effect = bytecode_stack_effect(bytecode, explainer->pool);
    if (opcode == BC_checkcast)
        return state;
    row_restore(stack, state.stack);
    uint32_t popped[4];
    for (int n = effect.pops; n-- > 0;) {
        popped[n % 4] = stack->items[--state.depth];
        row_set(stack, state.depth, UNKNOWN);
    }
    bool shuffle = opcode >= BC_pop && opcode <= BC_swap;
    for (int n = 0; n < effect.pushes; n++)
        row_set(stack, state.depth++,
                shuffle ? popped[opcode_info[opcode].pushes[n] - 'a'] : (uint32_t)bytecode->bci + 1);
    for (int n = 0; opcode >= BC_istore && opcode <= BC_astore && n < effect.pops; n++)
        if (bytecode->index + n < TRACKED_LOCALS)
            state.written |= 1ULL << (bytecode->index + n);
    state.stack = row_save(stack);
    return state;
}

/* Type inference passes over a handler that nothing can reach, so its code may do anything to the stack.
 * Only a flow can tell which those are. */
static void enter_handlers(Explainer *explainer)
{
    const Method *method = explainer->method;
    bool maybe_inferred = method->handler_count && method->owner->major_version <= JAVA_6;
    SlotTypes *types = maybe_inferred ? slot_types_new(method) : NULL;
    for (int n = 0; n < method->handler_count; n++) {
        const ExceptionHandler *handler = &method->handlers[n];
        if (!types || slot_types_reach_handler(types, handler))
            reach(explainer, handler->handler_pc, &(Before){.reached = true, .depth = 1});
    }
    slot_types_free(types);
}

/* Runs one instruction. Returns whether that led to one that was not reached before. */
static bool step(Explainer *explainer, int bci)
{
    Bytecode bytecode = bytecode_at(explainer->method, bci);
    Before state = execute(explainer, &bytecode);
    bool progress = bytecode_falls_through(&bytecode) && reach(explainer, bytecode.next, &state);
    if (bytecode_has_target(&bytecode))
        progress |= reach(explainer, bytecode.target, &state);
    for (int n = 0; bytecode.cases && n < bytecode.index; n++)
        progress |= reach(explainer, bytecode_case_target(&bytecode, n), &state);
    return progress;
}

/* The first pending bci from this one on, or -1. */
static int next_pending(const Explainer *explainer, int bci)
{
    const bool *found = memchr(explainer->pending + bci, true, explainer->method->code_length - bci);
    return found ? (int)(found - explainer->pending) : -1;
}

/* Unlike a true data flow, this stops when it first comes to `wanted`, and a handler starts with no
 * local written. That decides whether a local is called a parameter, so it must be as java has it. */
static void trace_operands(Explainer *explainer, int wanted)
{
    enter_handlers(explainer);
    if (!explainer->before[0].reached)
        reach(explainer, 0, &(Before){.reached = true});
    bool progress = true;
    for (int sweep = 1; progress; sweep++) {
        progress = false;
        for (int bci = next_pending(explainer, 0); bci >= 0; bci = next_pending(explainer, bci + 1)) {
            if (bci == wanted)
                return;
            explainer->pending[bci] = sweep < FULL_SWEEPS;
            progress |= step(explainer, bci);
        }
    }
}

/* The instruction that pushed the slot that has `above` others over it at bci. */
static bool find_source(Explainer *explainer, int bci, int above, Bytecode *source)
{
    const Before *state = &explainer->before[bci];
    if (!state->reached)
        return false;
    row_restore(&explainer->stack, state->stack);
    uint32_t item = explainer->stack.items[state->depth - 1 - above];
    if (item != UNKNOWN)
        *source = bytecode_at(explainer->method, (int)item - 1);
    return item != UNKNOWN;
}

/* ---- Names ---- */

static bool is_call(Opcode opcode)
{
    return opcode >= BC_invokevirtual && opcode <= BC_invokeinterface;
}

static void print_owner(Explainer *explainer, int index)
{
    const Symbol *name = pool_symbol(explainer->pool, explainer->pool->entries[index].first);
    bool familiar = name == vm->known.object_class->name || name == vm->known.string_class->name;
    for (const char *at = name->text + (familiar ? strlen("java/lang/") : 0); *at; at++)
        buffer_append(&explainer->text, *at == '/' ? "." : at, 1);
    buffer_printf(&explainer->text, ".%s", pool_member_name(explainer->pool, index)->text);
}

static void print_method(Explainer *explainer, int index)
{
    print_owner(explainer, index);
    buffer_printf(&explainer->text, "(");
    const char *first = pool_member_descriptor(explainer->pool, index)->text + 1;
    for (const char *type = first; *type != ')';) {
        buffer_printf(&explainer->text, "%s", type == first ? "" : ", ");
        AUTO_BUFFER name = {0};
        type = descriptor_print(&name, type);
        /* By prefix, so that StringBuilder is shortened too. */
        bool familiar = text_starts_with(name.data, "java.lang.Object") ||
                        text_starts_with(name.data, "java.lang.String");
        buffer_printf(&explainer->text, "%s", name.data + (familiar ? strlen("java.lang.") : 0));
    }
    buffer_printf(&explainer->text, ")");
}

static void print_local(Explainer *explainer, const Bytecode *load, uint64_t written)
{
    const Method *method = explainer->method;
    const Symbol *name = method_local(method, load->bci, load->index, true).name;
    int slot = !(method->flags & ACC_STATIC);
    if (name) {
        buffer_printf(&explainer->text, "%s", name->text);
    } else if (load->index >= MIN(method->argument_slots, TRACKED_LOCALS) || written >> load->index & 1) {
        buffer_printf(&explainer->text, "<local%d>", load->index);
    } else if (load->index < slot) {
        buffer_printf(&explainer->text, "this");
    } else {
        int number = 0;
        for (const char *type = method->descriptor->text + 1; slot <= load->index; number++) {
            slot += type_slots(*type);
            type = descriptor_skip(type);
        }
        buffer_printf(&explainer->text, "<parameter%d>", number);
    }
}

/* ---- The message ---- */

static bool print_operand(Explainer *explainer, int bci, int above, int detail);

static void print_element(Explainer *explainer, int bci, int detail)
{
    if (!print_operand(explainer, bci, 1, detail - 1))
        buffer_printf(&explainer->text, "<array>");
    buffer_printf(&explainer->text, "[");
    if (++explainer->index_nesting > MAX_INDEX_NESTING || !print_operand(explainer, bci, 0, detail))
        buffer_printf(&explainer->text, "...");
    buffer_printf(&explainer->text, "]");
}

/* False, with nothing printed, if it is no simple expression or lies more than `detail` steps away. */
static bool print_operand(Explainer *explainer, int bci, int above, int detail)
{
    Bytecode source;
    if (detail <= 0 || !find_source(explainer, bci, above, &source))
        return false;
    Buffer *text = &explainer->text;
    switch (source.opcode) {
    case BC_iload:
    case BC_aload: print_local(explainer, &source, explainer->before[bci].written); break;
    case BC_aconst_null: buffer_printf(text, "null"); break;
    case BC_iconst_m1 ... BC_iconst_5: buffer_printf(text, "%d", (int)source.opcode - BC_iconst_0); break;
    case BC_bipush: buffer_printf(text, "%d", source.value); break;
    case BC_sipush: buffer_printf(text, "%d", (uint16_t)source.value); break;
    case BC_iaload:
    case BC_aaload: print_element(explainer, source.bci, detail); break;
    case BC_getstatic: print_owner(explainer, source.index); break;
    case BC_getfield:
        if (print_operand(explainer, source.bci, 0, detail - 1))
            buffer_printf(text, ".");
        buffer_printf(text, "%s", pool_member_name(explainer->pool, source.index)->text);
        break;
    case BC_invokevirtual ... BC_invokeinterface: print_method(explainer, source.index); break;
    default: return false;
    }
    return true;
}

/* False if the instruction cannot have met a null, so that the exception was made by hand. */
static bool print_action(Explainer *explainer, const Bytecode *bytecode)
{
    static const char elements[][13] = {"int",    "long",         "float", "double",
                                        "object", "byte/boolean", "char",  "short"};
    Buffer *text = &explainer->text;
    Opcode opcode = bytecode->opcode;
    switch (opcode) {
    case BC_iaload ... BC_saload:
        buffer_printf(text, "Cannot load from %s array", elements[opcode - BC_iaload]);
        break;
    case BC_iastore ... BC_sastore:
        buffer_printf(text, "Cannot store to %s array", elements[opcode - BC_iastore]);
        break;
    case BC_arraylength: buffer_printf(text, "Cannot read the array length"); break;
    case BC_athrow: buffer_printf(text, "Cannot throw exception"); break;
    case BC_monitorenter: buffer_printf(text, "Cannot enter synchronized block"); break;
    case BC_monitorexit: buffer_printf(text, "Cannot exit synchronized block"); break;
    case BC_getfield:
    case BC_putfield:
        buffer_printf(text, "Cannot %s field \"%s\"", opcode == BC_getfield ? "read" : "assign",
                      pool_member_name(explainer->pool, bytecode->index)->text);
        break;
    case BC_invokevirtual:
    case BC_invokespecial:
    case BC_invokeinterface:
        buffer_printf(text, "Cannot invoke \"");
        print_method(explainer, bytecode->index);
        buffer_printf(text, "\"");
        return pool_member_name(explainer->pool, bytecode->index) != vm->init_name;
    default: return false;
    }
    return true;
}

char *null_pointer_message(const Method *method, int bci)
{
    Explainer explainer = {.method = method, .pool = &method->owner->pool};
    Bytecode bytecode = bytecode_at(method, bci), source;
    if (!print_action(&explainer, &bytecode)) {
        buffer_free(&explainer.text);
        return NULL;
    }
    explainer.before = checked_calloc(method->code_length + 1U, sizeof(Before));
    explainer.pending = checked_calloc(method->code_length + 1U, sizeof(bool));
    row_reset(&explainer.stack, method->max_stack);
    trace_operands(&explainer, bci);
    /* The null is always the deepest of the instruction's operands. */
    int above = bytecode_stack_effect(&bytecode, explainer.pool).pops - 1;
    if (find_source(&explainer, bci, above, &source)) {
        buffer_printf(&explainer.text, " because %s\"", is_call(source.opcode) ? "the return value of " : "");
        if (print_operand(&explainer, bci, above, MAX_DETAIL))
            buffer_printf(&explainer.text, "\" is null");
    }
    free(explainer.before);
    free(explainer.pending);
    row_free(&explainer.stack);
    return explainer.text.data;
}
