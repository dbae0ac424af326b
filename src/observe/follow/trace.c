/* trace.c: -Xtrace, which prints each step.
 *
 * A bytecode's line has the frame as it is afterwards, so it is printed at the thread's next stop. Each
 * step is one write, so that it keeps its place among the program's own output. */
#include "cjvm/classfile/printer.h"
#include "follow.h"

#include <unistd.h>

enum { STATE_COLUMN = 30, LONGEST_SOURCE_LINE = 200 };

typedef enum Colour { PLAIN = 0, BOLD = 1, FAINT = 2, RED = 31, GREEN = 32, YELLOW = 33, CYAN = 36 } Colour;

static bool has_colours;
static Buffer out;   /* The lines of this step. */
static Buffer piece; /* Text of one colour, which has yet to be made harmless. */

/* What the last lines were about. */
static uint32_t last_strand;
static const MethodNotes *last_method;
static int last_line, last_bci;

void trace_start(void)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    has_colours = isatty(STDERR_FILENO) && !(refusal && *refusal) && !(terminal && !strcmp(terminal, "dumb"));
}

/* Moves `piece` to the output. */
static void put(Colour colour, const char *after)
{
    if (has_colours && colour != PLAIN)
        buffer_printf(&out, "\033[%dm", colour);
    print_harmless(&out, piece.data, piece.size);
    buffer_printf(&out, "%s%s", has_colours && colour != PLAIN ? "\033[m" : "", after);
    piece.size = 0;
}

static void flush(void)
{
    os_write_all(STDERR_FILENO, out.data, out.size);
    out.size = 0;
}

/* ---- Frames ---- */

static void put_slots(const Activation *frame, int first, int end, bool are_locals)
{
    const char *separator = "";
    buffer_printf(&piece, are_locals ? "locals [" : "stack [");
    for (int slot = first; slot < end; slot++) {
        Cell cell = frame->cells[slot];
        if (cell.type == SLOT_UNSET || cell.type == SLOT_SECOND_HALF)
            continue;
        buffer_printf(&piece, "%s", separator);
        const Symbol *name =
            are_locals ? method_local(frame->notes->method, frame->bci, slot, false).name : NULL;
        if (are_locals)
            buffer_printf(&piece, "%d%s%s=", slot, name ? ":" : "", name ? name->text : "");
        print_cell(&piece, cell);
        separator = ", ";
    }
    buffer_printf(&piece, "]");
}

static void put_locals(const Activation *frame)
{
    put_slots(frame, 0, local_count(frame->notes->method), true);
    put(FAINT, "\n");
}

static void put_state(const Activation *frame)
{
    put_slots(frame, local_count(frame->notes->method), frame->count, false);
    put(CYAN, "  ");
    put_locals(frame);
}

/* Says where the lines that follow are: when the method or the line changes, and when a loop turns. */
static void put_place(MethodNotes *notes, int bci)
{
    int line = method_line_number(notes->method, bci);
    bool is_new = notes != last_method || line != last_line || bci < last_bci;
    last_method = notes;
    last_line = line;
    last_bci = bci;
    if (!is_new)
        return;
    const Symbol *file = class_source_file(notes->method->owner);
    buffer_printf(&piece, "%s", notes->name);
    if (line >= 0)
        buffer_printf(&piece, " (%s:%d)", file ? file->text : "line", line);
    Bytes text = source_line(class_source(notes->owner), line);
    put(FAINT, text.size ? "  " : "");
    buffer_append(&piece, text.data, MIN(text.size, LONGEST_SOURCE_LINE));
    put(BOLD, "\n");
}

/* `after` is NULL if the frame has gone, or has been interrupted by an exception. */
static void put_bytecode(MethodNotes *notes, int bci, const Activation *after)
{
    if (!notes->method)
        return;
    put_place(notes, bci);
    buffer_printf(&piece, "    %4d: ", bci);
    print_instruction(&piece, notes->method, bci);
    if (after)
        buffer_printf(&piece, "%*s", MAX(STATE_COLUMN - (int)piece.size, 2), "");
    put(PLAIN, after ? "" : "\n");
    if (after)
        put_state(after);
}

static void put_thread(const Strand *strand)
{
    if (strand->number == last_strand)
        return;
    last_strand = strand->number;
    last_method = NULL;
    buffer_printf(&piece, "== thread \"%s\"", strand->name);
    put(BOLD, "\n");
}

static void put_notes(const Strand *strand)
{
    const char *note;
    for (size_t cursor = 0; (note = strand_next_note(strand, &cursor));) {
        buffer_printf(&piece, "       *  %s", note);
        put(YELLOW, "\n");
    }
}

static bool is_native(const Activation *frame)
{
    return frame->notes->method && !frame->notes->method->bytecode;
}

static void put_pops(const ObservedStep *step)
{
    for (size_t i = step->popped_count; i-- > 0;) {
        const Activation *frame = &step->popped[i];
        if (!frame->is_shown)
            continue;
        if (frame->is_unwinding && !is_native(frame)) {
            buffer_printf(&piece, "       !  no handler in %s", frame->notes->name);
            put(RED, "\n");
        }
        buffer_printf(&piece, "<- pop %s %s", is_native(frame) ? "native frame" : "frame",
                      frame->notes->name);
        put(GREEN, "\n");
        last_method = NULL;
    }
}

static void put_pushes(const ObservedStep *step)
{
    const Strand *strand = step->strand;
    for (size_t i = step->kept; i < strand_depth(strand); i++) {
        const Activation *frame = strand_frame(strand, i);
        if (!frame->is_shown)
            continue;
        buffer_printf(&piece, "-> push %s %s%s", is_native(frame) ? "native frame" : "frame",
                      frame->notes->name, frame->notes->method->descriptor->text);
        size_t caller = i;
        while (caller && strand_frame(strand, caller - 1)->notes->method->traits & TRAIT_HIDDEN)
            caller--;
        if (caller && !strand_frame(strand, caller - 1)->is_shown)
            buffer_printf(&piece, ", called by %s", strand_frame(strand, caller - 1)->notes->name);
        buffer_printf(&piece, ", at depth %zu%s", i + 1, is_native(frame) ? "; the PC is undefined" : "");
        put(GREEN, "  ");
        put_locals(frame);
        last_method = NULL;
    }
}

/* ---- Exceptions ---- */

static void print_handler(const Method *method, int row)
{
    const ExceptionHandler *handler = &method->handlers[row];
    buffer_printf(&piece, "from %d to %d, target %d, %s", handler->start_pc, handler->end_pc,
                  handler->handler_pc,
                  handler->catch_type ? pool_symbol(&method->owner->pool, handler->catch_type)->text : "any");
}

static void put_search(const ObservedStep *step, const Activation *frame)
{
    const Method *method = frame->notes->method;
    buffer_printf(&piece, "       !  ");
    print_cell(&piece, (Cell){'L', .value.j = step->strand->exception});
    if (method->bytecode)
        buffer_printf(&piece, " at %d in %s: search its exception table%s", frame->bci, frame->notes->name,
                      method->handler_count ? "" : ", which is empty");
    else
        buffer_printf(&piece, " in %s", frame->notes->name);
    for (int row = 0; row < method->handler_count; row++) {
        buffer_printf(&piece, "\n       !    ");
        print_handler(method, row);
    }
    put(RED, "\n");
}

/* ---- Steps ---- */

/* Whether the frame shows what its bytecode did. One that waits for a static initialiser does not yet. */
static bool has_outcome(const ObservedStep *step)
{
    if (step->popped_count || step->ran->is_unwinding)
        return false;
    Opcode opcode = step->ran->notes->method->bytecode[step->ran_bci];
    const Activation *top = strand_top(step->strand);
    return top == step->ran || (opcode >= BC_invokevirtual && opcode <= BC_invokedynamic &&
                                top->notes->method->name != vm->clinit_name);
}

void trace_step(const ObservedStep *step)
{
    const Strand *strand = step->strand;
    const Activation *top = strand_top(strand);
    put_thread(strand);
    if (step->ran)
        put_bytecode(step->ran->notes, step->ran_bci, has_outcome(step) ? step->ran : NULL);
    put_notes(strand);
    put_pops(step);
    put_pushes(step);
    if (strand->stop == STOP_UNWINDING) {
        put_search(step, top);
    } else if (step->handler >= 0) {
        buffer_printf(&piece, "       !  caught: ");
        print_handler(top->notes->method, step->handler);
        put(RED, "  ");
        put_state(top);
    } else if (strand->stop == STOP_BYTECODE && top != step->ran && step->kept == strand_depth(strand)) {
        buffer_printf(&piece, "   back in %s at %d", top->notes->name, top->bci);
        put(GREEN, "  ");
        put_state(top);
    }
    flush();
}

void trace_collection(const Collection *collection)
{
    buffer_printf(&piece, "== %s collection (%s): ", collection->kind == COLLECTION_MINOR ? "minor" : "full",
                  collection->cause);
    print_size(&piece, heap_usage(collection->before).used);
    buffer_printf(&piece, " -> ");
    print_size(&piece, heap_usage(collection->after).used);
    put(YELLOW, "\n");
    flush();
}

/* What the threads were in the middle of, such as a call of System.exit. */
void trace_end(void)
{
    for (const Strand *strand = strands_first(); strand; strand = strand->next) {
        if (strand->stop != STOP_BYTECODE)
            continue;
        put_thread(strand);
        put_bytecode(strand_top(strand)->notes, strand_top(strand)->bci, NULL);
        buffer_printf(&piece, "       *  the VM exits");
        put(YELLOW, "\n");
    }
    flush();
}
