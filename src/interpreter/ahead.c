/* ahead.c: code that is translated before it is called, for a snapshot.
 *
 * Quick code writes to itself as its sites link. In a snapshot each such write copies a page, which costs
 * more than running the method. So this code is linked in advance. */
#include "../translator/translate.h"
#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"
#include "interface_table.h"
#include "linker.h"

void method_translate_ahead(Method *method)
{
    Code *code = method_code(method);
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        Instruction *instruction = &code->instructions[i];
        if (!op_is_unlinked(instruction->op))
            continue;
        Method *source = code->scopes[code->sites[i].scope].method;
        Bytecode bytecode = bytecode_at(source, code->sites[i].bci);
        instruction->op = link_quietly(source, &bytecode, instruction);
    }
}

static void select_ahead(Thread *thread, Class *cls, Class *interface, Method *method)
{
    if (!(method->flags & (ACC_STATIC | ACC_PRIVATE)) && !interface_select(thread, cls, interface, method))
        thread->exception = NULL; /* It will be thrown again if the call is ever made. */
}

void class_select_ahead(Thread *thread, Class *cls)
{
    class_exposure(cls); /* Or a run with a seed would write to every class. */
    for (uint32_t i = 0; i < cls->secondary_count && !(cls->flags & ACC_ABSTRACT); i++) {
        Class *interface = meta_decode(cls->secondaries[i]);
        if (!class_is_interface(interface))
            continue;
        for (uint32_t j = 0; j < interface->method_count; j++)
            select_ahead(thread, cls, interface, &interface->methods[j]);
        for (const Selector *selector = interface->selectors; selector; selector = selector->next)
            select_ahead(thread, cls, interface, selector->resolved);
    }
}
