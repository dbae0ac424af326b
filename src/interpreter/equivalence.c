/* equivalence.c: whether redefining a class has really changed a method. Retransforming a class usually
 * leaves most of them alone, but numbers the constant pool differently. */
#include "cjvm/interpreter/redefinition.h"

#include "cjvm/classfile.h"
#include "cjvm/linkage.h"

/* An entry of the pool of a version. */
typedef struct PoolEntry {
    Class *version;
    int index;
} PoolEntry;

enum { DEEPEST_CONSTANT = 8 }; /* A dynamic constant may be its own argument. */

static bool entries_are_equal(PoolEntry x, PoolEntry y, int depth);

static bool parts_are_equal(PoolEntry x, int x_part, PoolEntry y, int y_part, int depth)
{
    return entries_are_equal((PoolEntry){x.version, x_part}, (PoolEntry){y.version, y_part}, depth + 1);
}

static bool bootstraps_are_equal(PoolEntry x, PoolEntry y, int depth)
{
    Bootstrap first = bootstrap_of(x.version, x.index), second = bootstrap_of(y.version, y.index);
    bool equal = first.argument_count == second.argument_count &&
                 parts_are_equal(x, first.method, y, second.method, depth);
    for (int i = 0; equal && i < first.argument_count; i++)
        equal = parts_are_equal(x, bootstrap_argument(&first, i), y, bootstrap_argument(&second, i), depth);
    return equal;
}

static bool entries_are_equal(PoolEntry x, PoolEntry y, int depth)
{
    ConstantTag tag = x.version->pool.tags[x.index];
    const Constant *a = &x.version->pool.entries[x.index], *b = &y.version->pool.entries[y.index];
    if (tag != y.version->pool.tags[y.index] || depth > DEEPEST_CONSTANT)
        return false;
    switch ((int)tag) {
    case 0: return true; /* A handler that catches everything. */
    case CONSTANT_Utf8: return a->utf8 == b->utf8;
    case CONSTANT_Integer:
    case CONSTANT_Float: return a->number.i == b->number.i;
    case CONSTANT_Long:
    case CONSTANT_Double: return a->number.j == b->number.j;
    case CONSTANT_Class:
    case CONSTANT_String:
    case CONSTANT_MethodType: return parts_are_equal(x, a->first, y, b->first, depth);
    case CONSTANT_MethodHandle:
        return a->first == b->first && parts_are_equal(x, a->second, y, b->second, depth);
    case CONSTANT_Dynamic:
    case CONSTANT_InvokeDynamic:
        return bootstraps_are_equal(x, y, depth) && parts_are_equal(x, a->second, y, b->second, depth);
    default:
        return parts_are_equal(x, a->first, y, b->first, depth) &&
               parts_are_equal(x, a->second, y, b->second, depth);
    }
}

static bool indexes_are_equal(const Method *first, int first_index, const Method *second, int second_index)
{
    return entries_are_equal((PoolEntry){first->owner, first_index}, (PoolEntry){second->owner, second_index},
                             0);
}

static bool bytecodes_are_equal(const Method *first, const Method *second, const Bytecode *at)
{
    Operands operands = opcode_info[first->bytecode[at->bci]].operands;
    if (operands < OPERANDS_POOL_BYTE || operands > OPERANDS_POOL_DIMENSIONS)
        return memcmp(first->bytecode + at->bci, second->bytecode + at->bci, at->next - at->bci) == 0;
    if (first->bytecode[at->bci] != second->bytecode[at->bci])
        return false;
    Bytecode other = bytecode_at(second, at->bci);
    return at->value == other.value && indexes_are_equal(first, at->index, second, other.index);
}

bool methods_are_equivalent(const Method *first, const Method *second)
{
    if (first->code_length != second->code_length || first->max_locals != second->max_locals ||
        first->max_stack != second->max_stack || first->handler_count != second->handler_count)
        return false;
    EACH_BYTECODE (at, first)
        if (!bytecodes_are_equal(first, second, &at))
            return false;
    for (int i = 0; i < first->handler_count; i++) {
        const ExceptionHandler *x = &first->handlers[i], *y = &second->handlers[i];
        if (x->start_pc != y->start_pc || x->end_pc != y->end_pc || x->handler_pc != y->handler_pc ||
            !indexes_are_equal(first, x->catch_type, second, y->catch_type))
            return false;
    }
    return true;
}

Method *method_newest_equivalent(Method *method)
{
    if (!method->owner->current)
        return method;
    Method *current = method_current(method);
    return methods_are_equivalent(method, current) ? current : method;
}
