/* questions.c: all that the verifier learns from other classes.
 *
 * A verdict follows from the class file and from the answers to these questions. So the class cache keeps the
 * questions of a class that has passed, and a later run need only ask them again. That loads the same classes
 * in the same order. If an answer has changed, the class is verified in full. */
#include "verifier.h"

/* A question is looked for among so many of the last. One that is listed twice does no harm. */
enum { RECENT_QUESTIONS = 48 };

static Class *load(Verifier *verifier, Type type)
{
    if (verifier->failed)
        return NULL;
    if (type == verifier->this_type)
        return class_current(verifier->cls); /* If the class is hidden, no loader could find it by name. */
    Class *cls = class_load(verifier->thread, verifier->cls->loader, type_name(type));
    verifier->failed = !cls;
    return cls;
}

/* ---- The answers ---- */

static Relation relation(Verifier *verifier, Type from, Type to)
{
    const Class *target = load(verifier, to);
    if (target && class_is_interface(target))
        return TO_INTERFACE;
    const Class *source = type_is_array(from) ? NULL : load(verifier, from);
    return source && target && class_is_subtype(source, target) ? TO_SUPERCLASS : UNRELATED;
}

static Type common_superclass(Verifier *verifier, Type first, Type second)
{
    const Class *common = load(verifier, first);
    const Class *other = common && !class_is_interface(common) ? load(verifier, second) : NULL;
    if (!other)
        return verifier->object_type;
    while (!class_is_subtype(other, common))
        common = common->super;
    return type_named(common->name);
}

static bool names_superclass(const Verifier *verifier, Type named)
{
    const Class *super = verifier->cls->super;
    while (super && type_named(super->name) != named)
        super = super->super;
    return super;
}

static bool is_foreign_protected(Verifier *verifier, Type named, int index)
{
    const Class *cls = verifier->cls, *super = load(verifier, named);
    if (!super || !class_is_subtype(cls, super))
        return false;
    const Symbol *name = pool_member_name(&cls->pool, index);
    const Symbol *descriptor = pool_member_descriptor(&cls->pool, index);
    if (cls->pool.tags[index] == CONSTANT_Fieldref) {
        const Field *field = class_find_field(super, name, descriptor);
        return field && field->flags & ACC_PROTECTED && field->owner->package != cls->package;
    }
    const Method *method = class_find_method(super, name, descriptor);
    return method && method->flags & ACC_PROTECTED && method->owner->package != cls->package;
}

static uint32_t answer(Verifier *verifier, const Question *question)
{
    switch (question->kind) {
    case RELATION_OF: return relation(verifier, question->first, question->second);
    case COMMON_SUPERCLASS_OF: return common_superclass(verifier, question->first, question->second);
    case NAMES_SUPERCLASS: return names_superclass(verifier, question->first);
    default: return is_foreign_protected(verifier, question->first, (int)question->second);
    }
}

/* ---- Asking ---- */

uint32_t ask(Verifier *verifier, QuestionKind kind, Type first, uint32_t second)
{
    const Question *asked = ITEMS(Question, verifier->questions);
    size_t count = ITEM_COUNT(Question, verifier->questions);
    for (size_t i = count; i-- && count - i <= RECENT_QUESTIONS;)
        if (asked[i].first == first && asked[i].second == second && asked[i].kind == kind)
            return asked[i].answer;
    Question question = {kind, first, second, 0};
    question.answer = answer(verifier, &question);
    if (!verifier->failed)
        buffer_append(&verifier->questions, &question, sizeof question);
    return question.answer;
}

bool cached_answers_hold(Verifier *verifier)
{
    const CacheNote *note = cache_note_of(verifier->cls);
    AUTO_BUFFER questions = {0};
    if (!note || !cached_class_questions(note, verifier->cls->loader, &questions))
        return false;
    for (size_t i = 0; i < ITEM_COUNT(Question, questions); i++) {
        const Question *question = &ITEMS(Question, questions)[i];
        if (answer(verifier, question) != question->answer || verifier->failed)
            return false;
    }
    return true;
}

void note_questions(const Verifier *verifier)
{
    CacheNote *note = cache_note_of(verifier->cls);
    if (!note)
        return;
    note->question_count = (uint32_t)ITEM_COUNT(Question, verifier->questions);
    note->questions =
        arena_copy(&verifier->cls->keeper->arena, verifier->questions.data, verifier->questions.size);
}
