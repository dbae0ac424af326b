/* accesses.c: which bytecodes are steps under a seed, and what each means to the scheduler and the detector.
 */
#include "accesses.h"

#include "cjvm/interpreter.h"
#include "cjvm/metaspace.h"
#include "frames.h"
#include "slow_paths.h"

/* ---- Marking ---- */

static bool uses_field(Opcode opcode)
{
    return opcode >= BC_getstatic && opcode <= BC_putfield;
}

static bool loads_element(Opcode opcode)
{
    return opcode >= BC_iaload && opcode <= BC_saload;
}

static bool uses_element(Opcode opcode)
{
    return loads_element(opcode) || (opcode >= BC_iastore && opcode <= BC_sastore);
}

static bool takes_steps(Exposure exposure)
{
    return exposure > EXPOSURE_CONDUIT;
}

/* Unsafe's own methods call each other, and are one step in all. */
static CallEffect effect_of(Method *method, const Bytecode *bytecode)
{
    bool is_call = bytecode->opcode == BC_invokevirtual || bytecode->opcode == BC_invokestatic;
    if (!is_call || method->owner->name == SYMBOL("jdk/internal/misc/Unsafe"))
        return CALL_ORDINARY;
    CallEffect effect = jdk_call_effect(&method->owner->pool, bytecode->index);
    if (class_exposure(method->owner) != EXPOSURE_OPAQUE)
        return effect;
    return options.races && effect >= CALL_ACQUIRES && effect <= CALL_EXCHANGES ? effect : CALL_ORDINARY;
}

/* The detector must see all synchronisation, even that of opaque code. */
static Mark field_marks(Method *method, const Field *field)
{
    if (!takes_steps(class_exposure(method->owner)) && !options.races)
        return 0;
    if (!field ||
        (field->flags & ACC_STATIC && !(field->flags & ACC_FINAL) && !class_is_initialized(field->owner)))
        return MARK_ACCESS | MARK_URGENT;
    if (takes_steps(class_exposure(method->owner)))
        return field->flags & ACC_FINAL ? 0 : MARK_ACCESS;
    return field->flags & ACC_VOLATILE ? MARK_ACCESS : 0;
}

Mark access_marks(Method *method, const Bytecode *bytecode, bool starts_loop)
{
    Opcode opcode = bytecode->opcode;
    bool is_stepped = takes_steps(class_exposure(method->owner));
    /* Only literal code takes a jump back to a return for a loop. */
    Mark marks = is_stepped && starts_loop && !(opcode >= BC_ireturn && opcode <= BC_return) ? MARK_LOOP : 0;
    if (uses_field(opcode))
        return marks | field_marks(method, pool_resolved(&method->owner->pool, bytecode->index));
    if (uses_element(opcode))
        return marks | (is_stepped ? MARK_ACCESS : 0);
    CallEffect effect = effect_of(method, bytecode);
    return marks | (effect ? MARK_ACCESS : 0) | (effect >= CALL_SPINS ? MARK_URGENT : 0);
}

bool access_needs_operands(Method *method, const Bytecode *bytecode)
{
    CallEffect effect = effect_of(method, bytecode);
    return effect == CALL_REPORTS_UNCAUGHT ||
           (options.races && (effect || uses_field(bytecode->opcode) || uses_element(bytecode->opcode)));
}

bool intrinsic_hides_steps(Method *method)
{
    return options.seeded && method->bytecode && takes_steps(class_exposure(method->owner));
}

/* ---- Telling the detector ---- */

static bool synchronises_always(Exposure exposure)
{
    return exposure == EXPOSURE_LOCK || exposure == EXPOSURE_CONCURRENT;
}

/* What a plain access in the library means depends on whom it is made for. One for java.util.concurrent
 * synchronises, one for the program may be checked for races, and the detector does not hear of the rest. */
static void emit_access(Thread *thread, SharedAccess access)
{
    Exposure exposure = class_exposure(access.method->owner);
    if (access.kind <= ACCESS_WRITE && exposure != EXPOSURE_PROGRAM) {
        Behalf behalf = synchronises_always(exposure) || exposure == EXPOSURE_STEPPED ? (Behalf){0}
                                                                                      : thread_behalf(thread);
        if (behalf.method)
            exposure = class_exposure(behalf.method->owner);
        if (synchronises_always(exposure) && access.count == 1)
            access.kind = access.kind == ACCESS_READ ? ACCESS_ACQUIRE : ACCESS_RELEASE;
        else if (!behalf.is_checked || exposure < EXPOSURE_CHECKED)
            return;
    }
    event_dispatch(&(Event){.kind = EVENT_ACCESS, .thread = thread, .access = &access});
}

/* An access that is about to throw touches no element, and so is not reported. */
static void emit_elements(Thread *thread, const Method *method, AccessKind kind, const Slot *place,
                          int32_t count)
{
    const Object *array = ref_decode(place[0]);
    int32_t index = (int32_t)place[1];
    if (array && class_is_array(class_of(array)) && count > 0 && index >= 0 &&
        index <= array_length(array) - count)
        emit_access(thread, (SharedAccess){kind, array,
                                           sizeof(Array) + ((size_t)index << class_of(array)->element_shift),
                                           (uint32_t)count, NULL, method});
}

static void emit_field(Thread *thread, const Method *method, const Field *field, bool writes, const Slot *top)
{
    bool is_static = field->flags & ACC_STATIC, is_volatile = field->flags & ACC_VOLATILE;
    const Object *object = is_static
                               ? class_mirror(field->owner)
                               : ref_decode(top[-1 - (writes ? type_slots(field->descriptor->text[0]) : 0)]);
    Exposure owner = class_exposure(field->owner);
    if (!object ||
        (!is_volatile && owner != EXPOSURE_PROGRAM && !synchronises_always(class_exposure(method->owner)) &&
         (is_static || owner != EXPOSURE_CHECKED)))
        return;
    AccessKind kind = is_volatile ? (writes ? ACCESS_RELEASE : ACCESS_ACQUIRE)
                      : writes    ? ACCESS_WRITE
                                  : ACCESS_READ;
    emit_access(thread, (SharedAccess){kind, object, field->offset, 1, field, method});
}

static void emit_call(Thread *thread, const Method *method, const Bytecode *call, CallEffect effect,
                      const Slot *top)
{
    const Slot *arguments = top - bytecode_stack_effect(call, &method->owner->pool).pops;
    if (effect == CALL_COPIES) {
        emit_elements(thread, method, ACCESS_READ, arguments, (int32_t)arguments[4]);
        emit_elements(thread, method, ACCESS_WRITE, arguments + 2, (int32_t)arguments[4]);
    } else if (effect <= CALL_EXCHANGES && arguments[1]) {
        const Object *object = ref_decode(arguments[1]);
        size_t offset = (size_t)slot_load(arguments + 2, 'J').j;
        size_t first = class_is_array(class_of(object)) ? sizeof(Array) : sizeof(Object);
        if (offset >= first && offset < object_size(object))
            emit_access(thread,
                        (SharedAccess){(AccessKind)(effect - CALL_READS), object, offset, 1, NULL, method});
    }
}

/* ---- Reporting ---- */

static Deed deed_of(Exposure exposure, bool writes, bool is_ordered)
{
    if (!writes)
        return is_ordered ? DEED_POLL : DEED_READ;
    return exposure == EXPOSURE_LOCK ? DEED_POLL : exposure == EXPOSURE_CONCURRENT ? DEED_UPDATE : DEED_WRITE;
}

static Deed deed_of_call(Exposure exposure, CallEffect effect)
{
    if (effect == CALL_SPINS)
        return DEED_YIELD;
    if (effect == CALL_EXCHANGES && exposure != EXPOSURE_LOCK)
        return DEED_UPDATE;
    return deed_of(exposure, effect != CALL_READS && effect != CALL_ACQUIRES, effect == CALL_ACQUIRES);
}

/* The field is resolved, and its class initialised, before the step, as they are in code that runs later. */
static Field *prepare_field(Thread *thread, Method *method, const Bytecode *bytecode, Mark marks)
{
    if (!(marks & MARK_URGENT))
        return pool_resolved(&method->owner->pool, bytecode->index);
    Field *field = link_field(thread, method, bytecode->opcode, bytecode->index);
    bool needs_class = field && field->flags & ACC_STATIC && !(field->flags & ACC_FINAL);
    return needs_class && !class_initialize(thread, field->owner) ? NULL : field;
}

static Mark report_field(Thread *thread, Method *method, const Bytecode *bytecode, Mark marks,
                         const Slot *top)
{
    const Field *field = prepare_field(thread, method, bytecode, marks);
    if (!field)
        return marks;
    if (marks & MARK_URGENT)
        marks = (marks & MARK_LOOP) | field_marks(method, field);
    Exposure exposure = class_exposure(method->owner);
    bool writes = bytecode->opcode == BC_putfield || bytecode->opcode == BC_putstatic;
    if (marks && takes_steps(exposure))
        schedule_step(thread, quiet_counter_of(exposure),
                      marks & MARK_ACCESS ? deed_of(exposure, writes, field->flags & ACC_VOLATILE)
                                          : DEED_LOOP);
    if (marks & MARK_ACCESS && event_is_wanted(EVENT_ACCESS))
        emit_field(thread, method, field, writes, top);
    return marks;
}

Mark access_report(Thread *thread, Mark marks, const Slot *top)
{
    Method *method;
    Bytecode bytecode = current_bytecode(thread, &method);
    Opcode opcode = bytecode.opcode;
    Exposure exposure = class_exposure(method->owner);
    int counter = quiet_counter_of(exposure);
    if (!(marks & MARK_ACCESS)) {
        schedule_step(thread, counter, DEED_LOOP);
    } else if (uses_field(opcode)) {
        return report_field(thread, method, &bytecode, marks, top);
    } else if (uses_element(opcode)) {
        bool writes = !loads_element(opcode);
        schedule_step(thread, counter, deed_of(exposure, writes, false));
        if (event_is_wanted(EVENT_ACCESS))
            emit_elements(thread, method, writes ? ACCESS_WRITE : ACCESS_READ,
                          top - 2 - (writes ? type_slots(opcode_info[opcode].pops[2]) : 0), 1);
    } else {
        CallEffect effect = effect_of(method, &bytecode);
        if (effect == CALL_REPORTS_UNCAUGHT)
            run_note_failure(FAILURE_UNCAUGHT, ref_decode(top[-1]));
        schedule_step(thread, counter, deed_of_call(exposure, effect));
        if (event_is_wanted(EVENT_ACCESS))
            emit_call(thread, method, &bytecode, effect, top);
    }
    return marks;
}

/* If the code is taken back meanwhile, the frame's stub already stands for the bytecode's own instruction. */
Op report_access(Thread *thread, intptr_t detail)
{
    Instruction *pc = thread->pc;
    Mark marks = access_report(thread, pc->b, top_slots(thread) + pc->a);
    if (marks != (Mark)pc->b) {
        pc->b = marks;
        if (!marks)
            __atomic_store_n(&pc->op, OP_nop, __ATOMIC_RELEASE);
    }
    return thread->pc == pc ? advance(thread) : retry(thread);
}

/* ---- Starting from a snapshot ---- */

/* An opaque class keeps its code if only the scheduler is listening. It takes no steps, and neither does the
 * library code that it has inlined. */
void class_forget_unmarked_code(Class *cls)
{
    if (!options.races && !options.literal &&
        (cls->state == CLASS_LOADED || class_exposure(cls) == EXPOSURE_OPAQUE))
        return;
    for (Method *method = cls->methods; method < cls->methods + cls->method_count; method++) {
        if (method->code != vm->untranslated)
            method->code = vm->untranslated;
        if (method->literal_code)
            method->literal_code = 0;
    }
}
