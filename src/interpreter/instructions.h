/* instructions.h: the list of instructions, and how each becomes a case of the switch.
 *
 * An instruction is written once, in handlers/:
 *
 *     INSTRUCTION(iadd, BINARY, "iII-")
 *     {
 *         return give_int(m, (uint32_t)INT_B + (uint32_t)INT_C);
 *     }
 *
 * That defines the function op_iadd. The build also copies its first line to rows/arithmetic.h, as a row (see
 * rows.cmake). A row stands for one OPERATION in each of its forms, which operations.h has for BINARY: here
 * iadd, iadd_b, iadd_k, iadd_bk and iadd_c. Whoever defines OPERATION(suffix, form, name, operands) and
 * includes this file sees them all. So operations.h numbers them, and loop.c makes of each
 *
 *     case OP_iadd: op_iadd(&m, 0); m.pc++; NEXT();
 *
 * The string says what the operands a, b, c and d are, and the comment above a handler what they are for:
 *
 *     I J F D   a slot that is read: any 32 bits, a long, a float, a double
 *     i j f d   a slot that is written, by give_int or its like. Hot code relies on that.
 *     S         a slot that is used in some other way
 *     T         a branch target
 *     #         a number
 *     M C H P   the MetaWord of a Method, a Class, a Handle, or something else
 *     -         nothing
 *
 * The translator tests for ranges of operations. operations.h asserts the order that it relies on. */
#include "rows/moves.h"

#include "rows/arithmetic.h"

#include "rows/conversions.h"

#include "rows/library.h"

#include "rows/branches.h"

#include "rows/general.h"

#include "rows/upkeep.h"

#include "rows/fields.h"

#include "rows/arrays.h"

#include "rows/objects.h"

#include "rows/calls.h"
