/* errors.c: the text of the verifier's errors, laid out as java's is. */
#include "verifier.h"

#include <stdio.h>

enum { SHOWN_SLOTS = 256 };

static void print_type(Buffer *out, Type type)
{
    static const char names[][18] = {
        [TYPE_TOP] = "top",
        [TYPE_INT] = "integer",
        [TYPE_FLOAT] = "float",
        [TYPE_LONG] = "long",
        [TYPE_LONG_HALF] = "long_2nd",
        [TYPE_DOUBLE] = "double",
        [TYPE_DOUBLE_HALF] = "double_2nd",
        [TYPE_VOID] = "void",
        [TYPE_NULL] = "null",
        [TYPE_UNINITIALIZED_THIS] = "uninitializedThis",
    };
    if (type_is_named(type))
        buffer_printf(out, "'%s'", type_name(type)->text);
    else if (type < COUNT_OF(names))
        buffer_printf(out, "%s", names[type]);
    else if (type_is_return_address(type))
        buffer_printf(out, "returnAddress");
    else
        buffer_printf(out, "uninitialized %u", type & TYPE_NUMBER_MASK);
}

static void print_row(Buffer *out, const char *name, const Row *row, int length)
{
    buffer_printf(out, "    %s: {", name);
    for (int slot = 0; slot < MIN(length, SHOWN_SLOTS); slot++) {
        buffer_printf(out, slot ? ", " : " ");
        print_type(out, row->items[slot]);
    }
    buffer_printf(out, "%s }\n", length > SHOWN_SLOTS ? ", ..." : "");
}

static void print_frame(Verifier *verifier, int bci)
{
    Buffer *out = &verifier->message;
    const AbstractFrame *frame = &verifier->frame;
    int locals = verifier->method->max_locals;
    while (locals && frame->locals.items[locals - 1] == TYPE_TOP)
        locals--;
    buffer_printf(out, "  Current Frame:\n    bci: @%d\n    flags: {%s }\n", bci,
                  frame->constructing ? " flagThisUninit" : "");
    print_row(out, "locals", &frame->locals, locals);
    print_row(out, "stack", &frame->stack, verifier->start_depth);
}

/* False if there has been a fault already. */
static bool begin_message(Verifier *verifier, const char *error_class, const char *format, va_list arguments)
{
    if (verifier->failed)
        return false;
    char headline[512];
    vsnprintf(headline, sizeof headline, format, arguments);
    verifier->failed = true;
    verifier->error_class = error_class;
    verifier->message.size = 0;
    buffer_printf(&verifier->message, "%s", headline);
    return true;
}

/* Returns the bci as the class file has it. */
static int print_location(Verifier *verifier)
{
    const Method *method = verifier->original;
    int bci = verifier->origins ? verifier->origins[verifier->bci].bci : verifier->bci;
    const char *opcode = bci >= method->code_length              ? "<invalid>"
                         : method->bytecode[bci] >= OPCODE_COUNT ? "<illegal>"
                                                                 : opcode_info[method->bytecode[bci]].name;
    buffer_printf(&verifier->message,
                  "\nException Details:\n  Location:\n    %s.%s%s @%d: %s\n  Reason:\n    ",
                  verifier->cls->name->text, method->name->text, method->descriptor->text, bci, opcode);
    return bci;
}

bool verify_error(Verifier *verifier, const char *reason, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (begin_message(verifier, JAVA_LANG(VerifyError), format, arguments)) {
        print_location(verifier);
        buffer_printf(&verifier->message, "%s\n", reason);
    }
    va_end(arguments);
    return false;
}

static void print_mismatch(Buffer *out, const Mismatch *mismatch)
{
    bool one_wanted = mismatch->wanted != TYPE_TOP || mismatch->wanted_text;
    buffer_printf(out, one_wanted ? "Type " : "Invalid type: ");
    print_type(out, mismatch->found);
    buffer_printf(out, " (current frame, %s[%d])%s", mismatch->part, mismatch->slot,
                  one_wanted ? " is not assignable to " : "");
    if (mismatch->wanted != TYPE_TOP)
        print_type(out, mismatch->wanted);
    if (mismatch->wanted_text)
        buffer_printf(out, "%s", mismatch->wanted_text);
    if (mismatch->in_stack_map)
        buffer_printf(out, " (stack map, %s[%d])", mismatch->part, mismatch->slot);
    buffer_printf(out, "\n");
}

bool type_error(Verifier *verifier, Mismatch mismatch, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (begin_message(verifier, JAVA_LANG(VerifyError), format, arguments)) {
        int bci = print_location(verifier);
        print_mismatch(&verifier->message, &mismatch);
        print_frame(verifier, bci);
    }
    va_end(arguments);
    return false;
}

bool format_error(Verifier *verifier, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (begin_message(verifier, JAVA_LANG(ClassFormatError), format, arguments)) {
        AUTO_FREE char *name = method_source_name(verifier->original);
        buffer_printf(&verifier->message, " in method '%s'", name);
    }
    va_end(arguments);
    return false;
}
