/* printer.c: translated code as text, with each instruction beside the bytecode that it came from. */
#include "cjvm/classfile/printer.h"

#include "cjvm/metaspace.h"
#include "translator.h"

enum { LEFT_WIDTH = 46 };

static const char *const op_names[] = {
#define OPERATION(suffix, form, name, operands) #name #suffix,
#include "../interpreter/instructions.h"
#undef OPERATION
};

const char *op_name(Op op)
{
    assert(op < SINGLE_OP_COUNT);
    return op_names[op];
}

/* ---- Instructions ---- */

static void print_constant_operand(Buffer *out, char type, int32_t operand)
{
    if (type == 'J')
        buffer_printf(out, "%lld", (long long)*(const int64_t *)meta_decode(operand));
    else if (type == 'D')
        print_floating(out, *(const double *)meta_decode(operand), false);
    else if (type == 'F')
        print_floating(out, (Value){.i = operand}.f, true);
    else
        buffer_printf(out, "%d", operand);
}

/* A slot is s3, or (s3) if it is read from an accumulator. */
static void print_operand(Buffer *out, const Code *code, const Instruction *pc, const OpInfo *info, int n)
{
    const int32_t operand = (int32_t[]){pc->a, pc->b, pc->c, pc->d}[n];
    char kind = info->operands[n];
    if (n == 2 && info->form & CONST_C)
        print_constant_operand(out, kind, operand);
    else if (kind == 'T')
        buffer_printf(out, "-> %td", pc - code->instructions + operand / (int)sizeof *pc);
    else if (kind == 'M')
        buffer_printf(out, "%s", ((const Method *)meta_decode(operand))->name->text);
    else if (kind == 'C')
        buffer_printf(out, "%s", ((const Class *)meta_decode(operand))->name->text);
    else if (kind == 'H' || kind == 'P' || (n == 1 && info->form & STATIC))
        buffer_printf(out, "@");
    else if (kind == '#' && !(n == 2 && info->form & UNSAFE))
        buffer_printf(out, "%d", operand);
    else
        buffer_printf(out, info->form & ANY_HELD & (HELD_A << n) ? "(s%d)" : "s%d", operand);
}

/* A plus marks an instruction that runs in the same case of the switch as the one before it. */
static void print_one(Buffer *out, const Code *code, const Instruction *pc, Op op, bool fused)
{
    const OpInfo *info = &op_info[op];
    buffer_printf(out, "%3td %c%s", pc - code->instructions, fused ? '+' : ' ', op_name(op));
    const char *separator = " ";
    for (int n = 0; n < 4; n++) {
        if (info->operands[n] == '-')
            continue;
        buffer_printf(out, "%s", separator);
        print_operand(out, code, pc, info, n);
        separator = ", ";
    }
    buffer_printf(out, "\n");
}

/* ---- Bytecodes ---- */

typedef enum Showing { WITHOUT_INSTRUCTION, WITH_INSTRUCTION, SHOWN } Showing;

/* One line, such as "12: getfield count", indented by how deeply it is inlined. */
static char *describe_bytecode(const Code *code, const Scope *scope, int bci)
{
    AUTO_BUFFER text = {0};
    print_instruction(&text, scope->method, bci);
    int depth = 0;
    for (const Scope *outer = scope; outer != code->scopes; outer = &code->scopes[outer->caller])
        depth++;
    const char *mnemonic_end = text.data + strcspn(text.data, " \n"), *comment = strstr(text.data, "// ");
    const char *operands = comment ? comment + 3 + strcspn(comment + 3, " ") : mnemonic_end;
    operands += strspn(operands, " ");
    return checked_format("%*s%3d: %.*s %.*s", 2 * depth, "", bci, (int)(mnemonic_end - text.data), text.data,
                          (int)strcspn(operands, comment ? ":\n" : "{\n"), operands);
}

/* Prints the bytecodes without instructions that lead up to a site's, and begins the line of that one. */
static void print_bytecodes(Buffer *out, const Code *code, const Site *site, uint8_t *showings)
{
    const Scope *scope = &code->scopes[site->scope];
    int first = 0;
    EACH_BYTECODE (at, scope->method)
        if (at.bci < site->bci && showings[at.bci] != WITHOUT_INSTRUCTION)
            first = at.next;
    for (int bci = first; bci < site->bci; bci = bytecode_at(scope->method, bci).next) {
        AUTO_FREE char *line = describe_bytecode(code, scope, bci);
        size_t length = strlen(line);
        buffer_printf(out, "%.*s\n", (int)(length - (line[length - 1] == ' ')), line);
        showings[bci] = SHOWN;
    }
    AUTO_FREE char *line = describe_bytecode(code, scope, site->bci);
    buffer_printf(out, "%-*.*s", LEFT_WIDTH, LEFT_WIDTH - 1, line);
}

void code_print(Buffer *out, const Code *code)
{
    static const char *const efforts[] = {"literal", "quick", "warm", "hot"};
    AUTO_FREE char *name = method_source_name(code->method);
    buffer_printf(out, "%s, %s: %u instructions\n", name, efforts[code->effort], code->instruction_count);

    AUTO_FREE uint8_t **showings =
        checked_calloc(code->scope_count, sizeof *showings); /* By scope and bci. */
    for (int i = 0; i < code->scope_count; i++)
        showings[i] = checked_calloc(code->scopes[i].method->code_length + 1, 1);
    for (const Site *site = code->sites; site < code->sites + code->instruction_count; site++)
        showings[site->scope][site->bci] = WITH_INSTRUCTION;

    const Instruction *first = NULL; /* Of the last case. */
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        const Site *site = &code->sites[i];
        if (code->method->bytecode && (i == 0 || site->bci != site[-1].bci || site->scope != site[-1].scope))
            print_bytecodes(out, code, site, showings[site->scope]);
        else
            buffer_printf(out, "%*s", LEFT_WIDTH, "");
        const Instruction *pc = &code->instructions[i];
        if (!first || op_part(first->op, pc - first) == OP_none)
            first = pc;
        print_one(out, code, pc, op_part(first->op, pc - first), pc != first);
    }
    for (int i = 0; i < code->scope_count; i++)
        free(showings[i]);
}
