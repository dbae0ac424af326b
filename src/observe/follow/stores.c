/* stores.c: finding out which recorded objects and static fields may have changed.
 *
 * The library's stores are followed as well as the program's, so that the page is never out of date. A thread
 * has an event before a store, which notes the target, and another after it. */
#include "recording.h"

/* A builder's text is in an array that the page does not have. So the end of each of its methods counts as a
 * store into the builder itself. */
static bool leaves_builder(const Method *method, Opcode opcode)
{
    return opcode >= BC_ireturn && opcode <= BC_return && !(method->flags & ACC_STATIC) &&
           method->owner->name == SYMBOL("java/lang/AbstractStringBuilder");
}

bool bytecode_stores(const Method *method, int bci)
{
    Opcode opcode = method->bytecode[bci];
    return opcode == BC_putfield || opcode == BC_putstatic ||
           (opcode >= BC_iastore && opcode <= BC_sastore) || leaves_builder(method, opcode);
}

bool store_begin(const Event *event)
{
    const Method *method = event->method;
    Observer *observer = event->thread->observer;
    Bytecode bytecode = bytecode_at(method, event->index);
    if (bytecode.opcode == BC_putstatic) {
        observer->storing_class = method->owner;
        observer->storing_entry = bytecode.index;
        return true;
    }
    const Slot *target = leaves_builder(method, bytecode.opcode)
                             ? event->thread->frames.top->locals
                             : event->operands - bytecode_stack_effect(&bytecode, &method->owner->pool).pops;
    const Identity *identity = identity_if_any(*target);
    observer->stored_object = identity && (identity->recorded || identity->strand) ? identity->number : 0;
    return observer->stored_object;
}

void store_end(Observer *observer)
{
    Identity *identity = observer->stored_object ? identity_by_number(observer->stored_object) : NULL;
    const Field *field = observer->storing_class
                             ? pool_resolved(&observer->storing_class->pool, observer->storing_entry)
                             : NULL;
    if (identity)
        record_touch_object(identity);
    if (identity && identity->strand && strand_update_name(identity))
        record_new_name(identity->strand);
    if (field)
        record_touch_statics(field->owner);
    else if (observer->storing_class)
        record_touch_statics(class_current(observer->storing_class));
    observer->stored_object = 0;
    observer->storing_class = NULL;
}

void store_by_native(const Thread *thread, const Method *method)
{
    const SlotLayout *layout = method_layout(method_notes(method), 0);
    for (int slot = 0; slot < layout->count; slot++) {
        Ref ref = layout->letters[slot] == 'L' ? thread->frames.top->locals[slot] : 0;
        Identity *identity = ref ? identity_if_any(ref) : NULL;
        if (identity)
            record_touch_object(identity);
        if (ref && class_of(ref_decode(ref))->shape == SHAPE_MIRROR)
            record_touch_statics(class_of_mirror(ref_decode(ref)));
    }
}
