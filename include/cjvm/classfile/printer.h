/* printer.h: bytecode as text, the way `javap -c` has it. The method is trusted or verified. */
#ifndef CJVM_CLASSFILE_PRINTER_H
#define CJVM_CLASSFILE_PRINTER_H

#include "cjvm/runtime.h"

/* Appends the instruction at bci, without its offset or a final newline, and returns the next bci:
 *
 *     invokevirtual #13                 // Method java/io/PrintStream.println:(I)V
 *
 * Only a switch takes several lines. */
int print_instruction(Buffer *out, const Method *method, int bci);

/* Appends what a constant pool entry stands for, such as "Field count:I" or "long 7l". */
void print_constant(Buffer *out, const Class *cls, int index);

/* As Float.toString and Double.toString do: the fewest digits that give the number back. */
void print_floating(Buffer *out, double number, bool single);

#endif
