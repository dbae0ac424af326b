/* verify.c: verifying a class (JVMS 4.10), and ridding its methods of subroutines. */
#include "../classes.h"
#include "cjvm/runtime/options.h"
#include "verifier.h"

#define TOO_LARGE "Method is too large once its subroutines are expanded"

static void verify_old_method(Verifier *verifier, Method *method)
{
    if (!check_old_code(verifier))
        return;
    if (!method_has_subroutines(verifier->original)) {
        infer_types(verifier);
        return;
    }
    Expansion expansion;
    if (subroutines_expand(verifier->original, &expansion)) {
        verifier->method = &expansion.method;
        verifier->origins = (const Origin *)expansion.origins.data;
        infer_types(verifier);
    } else {
        verify_error(verifier, "This is a limit of cjvm.", TOO_LARGE);
    }
    if (!verifier->failed && method->bytecode == verifier->original->bytecode)
        expansion_install(&expansion, method);
    expansion_free(&expansion);
}

static void verify_methods(Verifier *verifier, bool by_inference)
{
    for (uint32_t i = 0; i < verifier->cls->method_count && !verifier->failed; i++) {
        Method *method = &verifier->cls->methods[i];
        if (!method->bytecode)
            continue;
        /* A copy, because a class loader that runs meanwhile may link this very class. */
        const Method original = *method;
        verifier->method = verifier->original = &original;
        verifier->origins = NULL;
        verifier->bci = 0;
        if (by_inference)
            verify_old_method(verifier, method);
        else
            check_types(verifier);
        verifier->method = verifier->original = NULL;
    }
}

static void verifier_free(Verifier *verifier)
{
    free(verifier->signature_at);
    abstract_frame_free(&verifier->frame);
    coverage_free(&verifier->coverage);
    buffer_free(&verifier->signatures);
    buffer_free(&verifier->questions);
    buffer_free(&verifier->place_storage);
    buffer_free(&verifier->stack_map);
    buffer_free(&verifier->zones);
    buffer_free(&verifier->message);
}

static bool verify(Thread *thread, Class *cls)
{
    PIN_VERSION(thread, cls);
    __attribute__((cleanup(verifier_free))) Verifier verifier = {
        .thread = thread,
        .cls = cls,
        .this_type = type_named(cls->name),
        .object_type = type_named(vm->known.object_class->name),
        .throwable_type = type_named(vm->known.throwable_class->name),
    };
    if (cached_answers_hold(&verifier) || verifier.failed)
        return !verifier.failed;
    verifier.signature_at = checked_calloc(cls->pool.count, sizeof(uint32_t));
    verify_methods(&verifier, cls->major_version < JAVA_6);
    /* Tools of its day wrote version 50 without stack maps, so that one gets a second chance. */
    if (verifier.error_class && cls->major_version == JAVA_6 && !verifier.damaged_stack_map) {
        verifier.failed = false;
        verifier.error_class = NULL;
        verify_methods(&verifier, true);
    }
    if (verifier.error_class)
        throw_new(thread, verifier.error_class, "%s", verifier.message.data);
    if (!verifier.failed)
        note_questions(&verifier);
    return !verifier.failed;
}

static bool expand_unverified(Thread *thread, Class *cls)
{
    for (uint32_t i = 0; i < cls->method_count; i++) {
        Method *method = &cls->methods[i];
        if (!method_has_subroutines(method))
            continue;
        Expansion expansion;
        bool fits = subroutines_expand(method, &expansion);
        if (fits)
            expansion_install(&expansion, method);
        expansion_free(&expansion);
        if (!fits)
            return THROW(thread, VerifyError, TOO_LARGE ": %s.%s%s", cls->name->text, method->name->text,
                         method->descriptor->text);
    }
    return true;
}

bool class_verify(Thread *thread, Class *cls)
{
    /* What the JDK and the VM generate at run time breaks the rules on purpose. */
    bool generated = cls->traits & (TRAIT_HIDDEN | TRAIT_ACCESSOR);
    if (cls->traits & TRAIT_TRUSTED && (generated || !options.verify_jdk))
        return cls->major_version >= JAVA_7 || expand_unverified(thread, cls);
    return options.verify ? verify(thread, cls) : expand_unverified(thread, cls);
}
