/* translate.c: the translation of a whole method, from choosing the effort to installing the Code. */
#include "../interpreter/accesses.h"
#include "cjvm/jdk/intrinsics.h"
#include "cjvm/linkage.h"
#include "cjvm/runtime/options.h"
#include "translator.h"

enum {
    INLINING_SLOTS = 128,   /* Room for the frames of inlined methods. */
    MOST_FACTS = 256,       /* Nothing is known of higher slots, since each join looks at all. */
    TRANSLATION_LIMIT = 16, /* After so many, hot code has no traps, and so brings no other. */
};

Effort first_effort = EFFORT_QUICK;

void interpreter_prepare(void)
{
    vm->untranslated = arena_alloc(&vm->arena, sizeof(Code));
    vm->untranslated->frame_size = UINT32_MAX;
    if (options.take_back_stress)
        take_back_under_stress();
}

/* ---- What comes before a method's bytecode, or instead of it ---- */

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
    int intrinsic = t->unlinked ? NO_INTRINSIC : intrinsic_function_of(t->method);
    if (intrinsic == NO_INTRINSIC || t->effort == EFFORT_LITERAL)
        return;
    int otherwise = label_new(t);
    if (intrinsic_hides_steps(t->method))
        emit(t, OP_skip_intrinsic, otherwise, 0, 0);
    emit(t, OP_try_intrinsic, otherwise, intrinsic, t->body->stack);
    emit_return(t, t->method->return_type, t->body->stack);
    label_place(t, otherwise);
}

/* invokeBasic and linkTo* (see linkage/members.c) jump to the Method that a MemberName stands for. */
static void emit_handle_jump(Translator *t)
{
    const char *name = t->method->name->text;
    int member = t->method->argument_slots - 1, target = (int)FIELD(MEMBER_NAME, "vmtarget");
    if (!strcmp(name, "invokeBasic"))
        emit(t, OP_invoke_basic, (int)FIELD(METHOD_HANDLE, "form"), (int)FIELD(LAMBDA_FORM, "vmentry"),
             target);
    else if (!strcmp(name, "linkToStatic") || !strcmp(name, "linkToSpecial"))
        emit(t, OP_link_to_direct, 0, member, target)->instruction.d = !strcmp(name, "linkToSpecial");
    else
        emit(t, OP_link_to_virtual, 0, member, target);
}

static bool is_handle_jump(const Method *method)
{
    const char *name = method->name->text;
    return method->traits & TRAIT_POLYMORPHIC && !(method->flags & ACC_VARARGS) &&
           (!strcmp(name, "invokeBasic") ||
            (text_starts_with(name, "linkTo") && strcmp(name, "linkToNative") != 0));
}

static void translate_native(Translator *t)
{
    int result = t->body->stack;
    Special special = special_of(t->method);
    emit_report(t, EVENT_NATIVE_ENTERED, 0);
    if (special.pattern == SAME_BITS) {
        result = 0;
    } else if (special.pattern != NOT_SPECIAL) {
        emit_special(t, special, 0, result);
    } else {
        emit_intrinsic_attempt(t);
        emit_lock(t);
        emit(t, OP_run_native, 0, 0, result);
    }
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
        emit_report(t, EVENT_METHOD_ENTERED, 0);
        translate_body(t);
    } else if (method->flags & ACC_ABSTRACT) {
        emit(t, OP_run_abstract, 0, 0, 0);
    } else if (is_handle_jump(method)) {
        emit_handle_jump(t);
    } else {
        translate_native(t);
    }
}

/* ---- One translation ---- */

/* A translation leaves its buffers as spares for the next, which then need not grow its own. There is one
 * set, so a translation that finds it taken by another thread starts with empty ones. */
static atomic_flag spares_are_taken = ATOMIC_FLAG_INIT;

/* Swaps the translator's buffers with the spare ones if it has taken those, and otherwise frees them. */
static void exchange_buffers(Translator *t, bool has_spares)
{
    Buffer *own[] = {&t->model,  &t->drafts,  &t->aside,         &t->labels,
                     &t->scopes, &t->entries, &t->absent_values, &t->assumptions};
    static Buffer spares[COUNT_OF(own)];
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        if (has_spares) {
            Buffer emptied = {own[i]->data, 0, own[i]->capacity};
            *own[i] = spares[i];
            spares[i] = emptied;
        } else {
            buffer_free(own[i]);
        }
    }
}

/* Makes the outermost body, its Scope and the model of its frame. */
static void begin_frame(Translator *t, Body *body)
{
    Method *method = t->method;
    body_begin(t, body, method, 0);
    t->body = body;
    t->first_operand = body->stack;
    t->slot_count = body->stack + (method->bytecode ? method->max_stack : 0);
    t->slot_capacity = t->slot_count + (t->effort == EFFORT_HOT ? INLINING_SLOTS : 0);
    t->fact_count = t->effort == EFFORT_HOT ? MIN(t->slot_capacity + SPARE_SLOTS, MOST_FACTS) : 0;
    t->slots = buffer_extend(&t->model, (t->slot_capacity + SPARE_SLOTS) * sizeof *t->slots +
                                            t->fact_count * sizeof *t->facts);
    t->facts = t->fact_count ? (Facts *)&t->slots[t->slot_capacity + SPARE_SLOTS] : NULL;
    buffer_append(&t->scopes, &(Scope){.method = method}, sizeof(Scope));
}

/* `t` has the method, the effort and the choices that go with it. */
static Code *translate(Translator t)
{
    t.arena = &method_keeper(t.method)->arena;
    bool has_spares = !atomic_flag_test_and_set_explicit(&spares_are_taken, memory_order_acquire);
    exchange_buffers(&t, has_spares);
    Body body;
    begin_frame(&t, &body);

    translate_method(&t);
    drafts_join(&t);
    if (t.effort == EFFORT_HOT) {
        improve_flow(&t);
        lay_out(&t);
        fuse_instructions(&t);
    }
    Code *code = make_code(&t);
    if (!only_describes(&t))
        EMIT(EVENT_CODE_MADE, .code = code);

    body_end(&body);
    exchange_buffers(&t, has_spares);
    if (has_spares)
        atomic_flag_clear_explicit(&spares_are_taken, memory_order_release);
    return code;
}

/* Threads may translate a method at the same time. The first to finish wins. */
static Code *install(Code *code, Code *replaced)
{
    return atomic_compare_exchange_strong(&code->method->code, &replaced, code) ? code : replaced;
}

Code *method_literal_code(Method *method)
{
    MetaWord word = atomic_load_explicit(&method->literal_code, memory_order_acquire);
    if (word)
        return meta_decode(word);
    Code *code = translate((Translator){.method = method, .effort = EFFORT_LITERAL, .reports = true});
    bool first = atomic_compare_exchange_strong(&method->literal_code, &word, meta_encode(code));
    return first ? code : meta_decode(word);
}

Code *method_code(Method *method)
{
    Code *code = atomic_load_explicit(&method->code, memory_order_acquire);
    if (code != vm->untranslated)
        return code;
    if (event_is_wanted(EVENT_BYTECODE))
        return install(method_literal_code(method), code);
    Effort effort = options.literal ? EFFORT_LITERAL : first_effort;
    Code *cached = method_cached_code(method);
    return install(cached ? cached : translate((Translator){.method = method, .effort = effort}), code);
}

Code *method_unlinked_code(Method *method, Effort effort)
{
    return translate((Translator){.method = method, .effort = effort, .unlinked = true});
}

void code_enlist(Code *code)
{
    _Atomic MetaWord *list = &method_keeper(code->method)->listed_code;
    code->next = *list;
    while (!atomic_compare_exchange_weak(list, &code->next, meta_encode(code)))
        continue;
}

Code *method_profiling_code(const Method *method)
{
    Code *code = method->code;
    while (code && (code->effort == EFFORT_HOT || code->taken_back))
        code = code->previous;
    return code == vm->untranslated ? NULL : code;
}

Code *method_next_code(Code *current)
{
    int translations = 0;
    for (const Code *code = current; code; code = code->previous)
        translations++;
    bool hot = current->effort >= EFFORT_WARM;
    Code *next = translate((Translator){.method = current->method,
                                        .effort = hot ? EFFORT_HOT : EFFORT_WARM,
                                        .may_trap = translations < TRANSLATION_LIMIT,
                                        .lists_absent = hot});
    next->previous = current;
    if (hot)
        code_enlist(next);
    return install(next, current);
}

/* Most code stays quick and is never taken back, so it goes without lists of absent values. Nothing that is
 * linked or learnt changes how values wait in it, so another quick translation can make them.
 * That leaves out no call, since a frame may be stopped at one that has been linked to an empty method since.
 */
Code *quick_absent_values(Method *method)
{
    return translate((Translator){.method = method, .effort = EFFORT_QUICK, .lists_absent = true});
}
