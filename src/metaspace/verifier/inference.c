/* inference.c: verification by type inference, for class files without stack maps (JVMS 4.10.2).
 *
 * The rules are the type checker's. The frames where paths meet are found by data flow instead of
 * being declared, and code that cannot be reached need only be well formed. */
#include "verifier.h"

/* Stands in for a jsr or a ret, or for what was wrong with one. False for any other instruction. */
static bool apply_subroutine_rule(Verifier *verifier, const Origin *origin)
{
    Type address = TYPE_RETURN_ADDRESS + origin->call;
    switch ((Role)origin->role) {
    case ROLE_COPY: return false;
    case ROLE_CALL: push_type(verifier, address); break;
    case ROLE_RETURN: {
        int local = bytecode_at(verifier->original, origin->bci).index;
        if (verifier->frame.locals.items[local] != address)
            verify_error(verifier, BAD_BYTECODE, "Register %d does not contain return address", local);
        break;
    }
    case ROLE_RECURSION: verify_error(verifier, BAD_BYTECODE, "Recursive call to jsr entry"); break;
    case ROLE_STRAY_RETURN: verify_error(verifier, BAD_BYTECODE, "Illegal return from subroutine"); break;
    case ROLE_END_OF_CODE: verify_error(verifier, BAD_BYTECODE, "Falling off the end of the code"); break;
    }
    return true;
}

static void execute(void *client, const Bytecode *bytecode)
{
    Verifier *verifier = client;
    verifier->bci = bytecode->bci;
    if (!verifier->origins || !apply_subroutine_rule(verifier, &verifier->origins[bytecode->bci]))
        apply_rule(verifier, bytecode);
    verifier->flow->stopped = verifier->failed;
}

static void push_exception(void *client, const ExceptionHandler *handler)
{
    Verifier *verifier = client;
    verifier->bci = handler->handler_pc;
    push_type(verifier, handler_catch_type(verifier, handler));
    verifier->flow->stopped = verifier->failed;
}

static uint32_t merge_local(void *client, int slot, Type old, Type incoming)
{
    Verifier *verifier = client;
    Type merged = type_merge(verifier, old, incoming);
    verifier->flow->stopped = verifier->failed;
    return merged;
}

static uint32_t merge_operand(void *client, int slot, Type old, Type incoming)
{
    Verifier *verifier = client;
    Type merged = type_merge(verifier, old, incoming);
    if (merged == TYPE_TOP)
        type_error(verifier, (Mismatch){"stack", slot, incoming, old, NULL, false}, "Mismatched stack types");
    verifier->flow->stopped = verifier->failed;
    return merged;
}

static void refuse(void *client, const char *why)
{
    Verifier *verifier = client;
    verify_error(verifier, BAD_BYTECODE, "%s", why);
    verifier->flow->stopped = true;
}

static bool check_targets(Verifier *verifier, const Bytecode *bytecode)
{
    bool legal = !bytecode_has_target(bytecode) || is_instruction(verifier, bytecode->target);
    for (int n = 0; bytecode->cases && n < bytecode->index; n++)
        legal &= is_instruction(verifier, bytecode_case_target(bytecode, n));
    return legal || verify_error(verifier, BAD_BYTECODE, "Illegal target of jump or branch");
}

bool check_old_code(Verifier *verifier)
{
    if (!find_instructions(verifier))
        return false;
    for (verifier->bci = 0; verifier->bci < verifier->method->code_length;) {
        Bytecode bytecode = bytecode_at(verifier->method, verifier->bci);
        if (!check_operands(verifier, &bytecode) || !check_targets(verifier, &bytecode))
            return false;
        verifier->bci = bytecode.next;
    }
    verifier->bci = 0;
    return check_handlers(verifier);
}

void infer_types(Verifier *verifier)
{
    static const FlowRules rules = {execute, push_exception, merge_local, merge_operand, refuse};
    Flow flow = {.rules = &rules, .client = verifier, .method = verifier->method, .frame = &verifier->frame};
    enter_method(verifier);
    verifier->flow = &flow;
    flow_run(&flow);
    verifier->flow = NULL;
    flow_free(&flow);
}
