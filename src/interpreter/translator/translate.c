/* translate.c: a whole method: what comes before its bytecode, or instead of it. */
#include "../intrinsics/intrinsics.h"
#include "cjvm/interpreter.h"
#include "cjvm/runtime/options.h"
#include "translator.h"

/* Room for the frames of inlined methods, and how often a method may be translated. */
enum { INLINING_SLOTS = 128, TRANSLATION_LIMIT = 32 };

void interpreter_prepare(void)
{
    vm->untranslated = arena_alloc(&vm->arena, sizeof(Code));
    vm->untranslated->frame_size = UINT32_MAX;
}

static void emit_lock(Translator *t)
{
    if (!(t->method->flags & ACC_SYNCHRONIZED))
        return;
    if (t->method->flags & ACC_STATIC)
        emit(t, OP_lock_class, 0, 0, meta_encode(t->method->owner->mirror));
    else
        emit(t, OP_monitorenter, 0, 0, 0);
}

static void emit_intrinsic_attempt(Translator *t)
{
    int intrinsic = intrinsic_function_of(t->method);
    if (intrinsic == NO_INTRINSIC)
        return;
    int otherwise = label_new(t);
    emit(t, OP_try_intrinsic, otherwise, intrinsic, t->body->stack);
    emit_return(t, t->method->return_type, t->body->stack);
    label_place(t, otherwise);
}

/* invokeBasic and linkTo*: see HandleOffsets. */
static void emit_handle_jump(Translator *t)
{
    HandleOffsets offsets = handle_offsets();
    const char *name = t->method->name->text;
    int member = t->method->argument_slots - 1, target = (int)offsets.member_target;
    if (!strcmp(name, "invokeBasic"))
        emit(t, OP_invoke_basic, (int)offsets.handle_form, (int)offsets.form_entry, target);
    else if (!strcmp(name, "linkToStatic") || !strcmp(name, "linkToSpecial"))
        emit(t, OP_link_to_direct, 0, member, target)->in.d = !strcmp(name, "linkToSpecial");
    else
        emit(t, OP_link_to_virtual, 0, member, target);
}

static bool is_handle_jump(const Method *method)
{
    const char *name = method->name->text;
    return method->traits & TRAIT_POLYMORPHIC && !(method->flags & ACC_VARARGS) &&
           (!strcmp(name, "invokeBasic") ||
            (!strncmp(name, "linkTo", 6) && strcmp(name, "linkToNative") != 0));
}

static void translate_native(Translator *t)
{
    int result = t->body->stack;
    Special special = special_of(t->method);
    emit_report(t, EVENT_NATIVE_ENTERED);
    if (special.pattern == SAME_BITS) {
        result = 0;
    } else if (special.pattern != NOT_SPECIAL) {
        emit_special(t, special, 0, result);
    } else {
        emit_intrinsic_attempt(t);
        emit_lock(t);
        emit(t, OP_run_native, 0, 0, result);
    }
    emit_report(t, EVENT_NATIVE_LEFT);
    emit_return(t, t->method->return_type, result);
}

static void translate_method(Translator *t)
{
    Method *method = t->method;
    if (method->bytecode) {
        if (t->effort == EFFORT_QUICK || t->effort == EFFORT_WARM)
            emit_counter(t, COUNTS_CALLS);
        emit_intrinsic_attempt(t);
        emit_lock(t);
        t->slots[0].not_null = !(method->flags & ACC_STATIC) && !body_stores(t->body, 0);
        translate_body(t);
    } else if (method->flags & ACC_ABSTRACT) {
        emit(t, OP_run_abstract, 0, 0, 0);
    } else if (is_handle_jump(method)) {
        emit_handle_jump(t);
    } else {
        translate_native(t);
    }
}

/* One translation's buffers are kept for the next, so that it need not grow its own. */
static atomic_flag spare_is_taken = ATOMIC_FLAG_INIT;

static void exchange_buffers(Translator *t, bool discard)
{
    Buffer *own[] = {&t->model, &t->drafts, &t->aside, &t->labels, &t->scopes, &t->entries};
    static Buffer spares[COUNT_OF(own)];
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        Buffer buffer = *own[i];
        if (discard) {
            buffer_free(own[i]);
        } else {
            *own[i] = spares[i];
            spares[i] = (Buffer){buffer.data, 0, buffer.capacity};
        }
    }
}

static Code *translate(Method *method, Effort effort, bool counts_loops)
{
    Translator t = {.effort = effort, .method = method, .counts_loops = counts_loops};
    bool borrowed = !atomic_flag_test_and_set_explicit(&spare_is_taken, memory_order_acquire);
    if (borrowed)
        exchange_buffers(&t, false);
    t.arena = &method->owner->keeper->arena;
    Body body;
    body_begin(&t, &body, method, 0);
    t.body = &body;
    t.first_operand = body.stack;
    t.slot_count = body.stack + (method->bytecode ? method->max_stack : 0);
    t.slot_capacity = t.slot_count + (effort == EFFORT_HOT ? INLINING_SLOTS : 0);
    t.slots = buffer_extend(&t.model, (t.slot_capacity + 2) * sizeof *t.slots);
    buffer_append(&t.scopes, &(Scope){.method = method}, sizeof(Scope));

    translate_method(&t);
    drafts_join(&t);
    if (effort == EFFORT_HOT) {
        improve_flow(&t);
        fuse_instructions(&t);
    }
    Code *code = assemble(&t);

    body_end(&body);
    exchange_buffers(&t, !borrowed);
    if (borrowed)
        atomic_flag_clear_explicit(&spare_is_taken, memory_order_release);
    return code;
}

/* Threads may translate a method at the same time. The first to finish wins. */
static Code *install(Code *code, Code *replaced)
{
    return atomic_compare_exchange_strong(&code->method->code, &replaced, code) ? code : replaced;
}

Code *method_code(Method *method)
{
    Code *code = atomic_load_explicit(&method->code, memory_order_acquire);
    if (code != vm->untranslated)
        return code;
    return install(translate(method, options.literal ? EFFORT_LITERAL : EFFORT_QUICK, !options.literal),
                   code);
}

Code *method_next_code(Code *running)
{
    Code *current = running->method->code;
    if (current != running)
        return current;
    int translations = 0;
    for (const Code *code = running; code; code = code->previous)
        translations++;
    Effort effort = running->effort == EFFORT_WARM ? EFFORT_HOT : EFFORT_WARM;
    Code *next =
        translate(running->method, effort, effort == EFFORT_WARM || translations < TRANSLATION_LIMIT);
    next->previous = running;
    return install(next, running);
}
