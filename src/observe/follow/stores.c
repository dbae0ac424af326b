/* stores.c: finding out which recorded objects and static fields may have changed.
 *
 * The library's stores are followed as well as the program's, so that the page is never out of date. A thread
 * has an event before a store, which notes the target, and another after it. */
#include "recording.h"

bool opcode_stores(Opcode opcode)
{
    return opcode == BC_putfield || opcode == BC_putstatic || (opcode >= BC_iastore && opcode <= BC_sastore);
}

bool store_begin(Thread *thread, MethodNotes *notes, int bci)
{
    const Method *method = notes->method;
    Observer *observer = thread->observer;
    Bytecode bytecode = bytecode_at(method, bci);
    if (bytecode.opcode == BC_putstatic) {
        observer->storing_class = method->owner;
        observer->storing_entry = bytecode.index;
        return true;
    }
    int slot = method_layout(notes, bci)->count - bytecode_stack_effect(&bytecode, &method->owner->pool).pops;
    const Identity *identity = identity_if_any(thread->frames.top->locals[slot]);
    observer->stored_object = identity && identity->recorded ? identity->number : 0;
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
    if (field)
        record_touch_statics(field->owner);
    else if (observer->storing_class)
        record_touch_statics(observer->storing_class);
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
