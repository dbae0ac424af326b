/* fingerprint.c: a hash of the library code that a stand-in rests on. guard.h says what counts. */
#include "guard.h"

#include "cjvm/linkage.h"

/* Every intrinsic rests on what it calls in these, besides its own class. */
static const char common_words[] =
    "java/lang/Object java/lang/String java/lang/StringLatin1 java/lang/StringUTF16 java/lang/StringCoding "
    "java/lang/Character java/lang/CharacterData java/lang/Integer java/lang/Long java/lang/Math "
    "java/util/Objects java/util/Arrays jdk/internal/util/ArraysSupport jdk/internal/util/Preconditions "
    "jdk/internal/misc/Unsafe ";

enum { DEEPEST_CONSTANT = 8 }; /* A dynamic constant may be its own argument. */

typedef struct Survey {
    const Basis *basis;
    Fingerprint result;
    Buffer methods;   /* Pointers to those of the basis, in the order in which they were met. */
    bool is_throwing; /* The bytecode in hand leads straight to an athrow. */
    struct {
        const Symbol *name;
        Class *cls; /* NULL if the basis does not cover it. */
    } recent[64];   /* The classes that were last looked at, by the hashes of their names. */
} Survey;

/* ---- Hashing. Recorded fingerprints depend on every step of it. ---- */

static void add_number(Survey *survey, int64_t number)
{
    uint64_t hash = (survey->result.hash ^ (uint64_t)number) * 0x9e3779b97f4a7c15u;
    survey->result.hash = hash ^ hash >> 29;
}

static void add_symbol(Survey *survey, const Symbol *symbol)
{
    add_number(survey, symbol->length);
    int64_t bytes;
    uint32_t at = 0;
    for (; at + sizeof bytes <= symbol->length; at += sizeof bytes) {
        memcpy(&bytes, symbol->text + at, sizeof bytes);
        add_number(survey, bytes);
    }
    if (at < symbol->length) {
        bytes = 0;
        memcpy(&bytes, symbol->text + at, symbol->length - at);
        add_number(survey, bytes);
    }
}

static void add_member(Survey *survey, const Symbol *owner, const Symbol *name, const Symbol *descriptor)
{
    add_symbol(survey, owner);
    add_symbol(survey, name);
    add_symbol(survey, descriptor);
}

/* ---- Finding the basis ---- */

/* Whether a word starts with the outermost class of that name. */
static bool is_among(const char *words, const Symbol *class_name)
{
    size_t length = strcspn(class_name->text, "$");
    for (const char *word = words; word && *word; word = strchr(word, ' '), word += word != NULL)
        if (!strncmp(word, class_name->text, length) && strchr(" .$", word[length]))
            return true;
    return false;
}

bool basis_covers(const Basis *basis, const Symbol *class_name)
{
    return is_among(basis->words, class_name) ||
           (basis->owner && (is_among(basis->owner->text, class_name) || is_among(common_words, class_name)));
}

static Class *look_at(Survey *survey, const Symbol *name)
{
    size_t i = name->hash % COUNT_OF(survey->recent);
    if (survey->recent[i].name == name)
        return survey->recent[i].cls;
    Class *cls = basis_covers(survey->basis, name) ? library_class(name) : NULL;
    if (cls && class_is_preview(cls))
        survey->result.previewed = name;
    survey->recent[i].name = name;
    return survey->recent[i].cls = cls;
}

static void include_method(Survey *survey, const Method *method)
{
    /* Where a built-in has taken a method's place, the code is in a later copy: see injection.c. */
    const Method *end = method->owner->methods + method->owner->method_count;
    for (const Method *copy = end - 1; copy->traits & TRAIT_INJECTED; copy--)
        if (copy->name == method->name && copy->descriptor == method->descriptor)
            method = copy;
    for (size_t i = 0; i < ITEM_COUNT(Method *, survey->methods); i++)
        if (ITEMS(Method *, survey->methods)[i] == method)
            return;
    buffer_append(&survey->methods, &method, sizeof(Method *));
}

static void include_field(Survey *survey, const Field *field)
{
    add_member(survey, field->owner->name, field->name, field->descriptor);
    add_number(survey, field->flags & (ACC_STATIC | ACC_VOLATILE));
    if (!(field->flags & ACC_STATIC) || field->descriptor->text[0] == 'L' ||
        field->name == SYMBOL("$assertionsDisabled"))
        return;
    const Method *initializer = class_declared_method(field->owner, vm->clinit_name, SYMBOL("()V"));
    if (initializer)
        include_method(survey, initializer);
}

static bool is_anonymous(const Symbol *class_name)
{
    const char *dollar = strrchr(class_name->text, '$');
    return dollar && dollar[1] >= '0' && dollar[1] <= '9';
}

/* Includes the member that a reference names, if the basis covers its class. */
static void follow(Survey *survey, const Symbol *owner, const Symbol *name, const Symbol *descriptor)
{
    enum { DEEPEST_CLASS = 16 }; /* A preview may be its own superclass. */
    const Class *cls = survey->is_throwing ? NULL : look_at(survey, owner);
    for (int depth = 0; cls && depth < DEEPEST_CLASS; depth++) {
        const Method *method = class_declared_method(cls, name, descriptor);
        const Field *field = class_declared_field(cls, name, descriptor);
        if (method)
            include_method(survey, method);
        /* An anonymous class is made for its overriding methods, which no reference names. */
        for (uint32_t i = 0; name == vm->init_name && is_anonymous(owner) && i < cls->method_count; i++)
            include_method(survey, &cls->methods[i]);
        if (field)
            include_field(survey, field);
        cls = method || field || !cls->super ? NULL : look_at(survey, cls->super->name);
    }
}

/* `pattern` ends with a space. */
static bool name_fits(const Symbol *name, const char *pattern)
{
    size_t length = strcspn(pattern, " *");
    return !strncmp(name->text, pattern, length) && (pattern[length] == '*' || name->length == length);
}

static void include_named_members(Survey *survey)
{
    for (const char *word = survey->basis->words; *word; word = strchr(word, ' ') + 1) {
        const char *dot = word + strcspn(word, " .");
        const Class *cls = *dot == '.' ? look_at(survey, symbol_intern(word, (size_t)(dot - word))) : NULL;
        for (uint32_t i = 0; cls && i < cls->field_count; i++)
            if (name_fits(cls->fields[i].name, dot + 1) && !(cls->fields[i].traits & TRAIT_INJECTED))
                include_field(survey, &cls->fields[i]);
        for (uint32_t i = 0; cls && i < cls->method_count; i++)
            if (name_fits(cls->methods[i].name, dot + 1))
                include_method(survey, &cls->methods[i]);
    }
}

static void include_replaced_methods(Survey *survey)
{
    const Basis *basis = survey->basis;
    const Class *cls = look_at(survey, basis->owner);
    for (uint32_t i = 0; cls && i < cls->method_count; i++)
        if ((cls->methods[i].name == basis->name || !basis->name->length) &&
            text_starts_with(cls->methods[i].descriptor->text, basis->descriptor))
            include_method(survey, &cls->methods[i]);
}

/* ---- Spelling it out ---- */

/* The library's classes are not verified, so the index may be anything. */
static void add_constant(Survey *survey, Class *cls, int index, int depth)
{
    const ConstantPool *pool = &cls->pool;
    ConstantTag tag = (uint32_t)index < pool->count && depth < DEEPEST_CONSTANT ? pool->tags[index] : 0;
    add_number(survey, tag);
    switch (tag) {
    case CONSTANT_Integer:
    case CONSTANT_Float: add_number(survey, pool->entries[index].number.i); break;
    case CONSTANT_Long:
    case CONSTANT_Double: add_number(survey, pool->entries[index].number.j); break;
    case CONSTANT_Class:
    case CONSTANT_String:
    case CONSTANT_MethodType: add_symbol(survey, pool_symbol(pool, index)); break;
    case CONSTANT_Fieldref:
    case CONSTANT_Methodref:
    case CONSTANT_InterfaceMethodref: {
        const Symbol *owner = pool_symbol(pool, pool->entries[index].first);
        add_member(survey, owner, pool_member_name(pool, index), pool_member_descriptor(pool, index));
        follow(survey, owner, pool_member_name(pool, index), pool_member_descriptor(pool, index));
        break;
    }
    case CONSTANT_MethodHandle:
        add_number(survey, pool->entries[index].first);
        add_constant(survey, cls, pool->entries[index].second, depth + 1);
        break;
    case CONSTANT_Dynamic:
    case CONSTANT_InvokeDynamic: {
        Bootstrap bootstrap = bootstrap_of(cls, index);
        add_member(survey, cls->name, pool_member_name(pool, index), pool_member_descriptor(pool, index));
        add_constant(survey, cls, bootstrap.method, depth + 1);
        for (int i = 0; i < bootstrap.argument_count; i++)
            add_constant(survey, cls, bootstrap_argument(&bootstrap, i), depth + 1);
        break;
    }
    default: break;
    }
}

/* A place in the code counts by the number of its instruction, which the widths of earlier ones do not
 * change. */
typedef struct Numbering {
    uint16_t *numbers; /* By bci. */
    int length;
} Numbering;

static void add_place(Survey *survey, Numbering numbering, int bci)
{
    add_number(survey, bci >= 0 && bci < numbering.length ? numbering.numbers[bci] : -1);
}

static void add_bytecode(Survey *survey, Class *cls, Numbering numbering, const Bytecode *at)
{
    add_number(survey, at->opcode);
    switch (opcode_info[at->opcode].operands) {
    case OPERANDS_NONE: break;
    case OPERANDS_BYTE:
    case OPERANDS_SHORT: add_number(survey, at->value); break;
    case OPERANDS_LOCAL:
    case OPERANDS_ARRAY_TYPE: add_number(survey, at->index); break;
    case OPERANDS_INCREMENT:
        add_number(survey, at->index);
        add_number(survey, at->value);
        break;
    case OPERANDS_BRANCH: add_place(survey, numbering, at->target); break;
    case OPERANDS_SWITCH:
        add_place(survey, numbering, at->target);
        for (int i = 0; i < at->index; i++) {
            add_number(survey, bytecode_case_key(at, i));
            add_place(survey, numbering, bytecode_case_target(at, i));
        }
        break;
    default:
        add_number(survey, at->opcode == BC_multianewarray ? at->value : 0);
        add_constant(survey, cls, at->index, 0);
    }
}

/* The first bytecode from `at` on that branches, returns or throws. */
static Bytecode end_of_run(const Method *method, Bytecode at)
{
    while (bytecode_falls_through(&at) && !bytecode_has_target(&at) &&
           bytecode_decode(method->bytecode, method->code_length, at.next, &at))
        continue;
    return at;
}

static void add_method(Survey *survey, const Method *method)
{
    add_member(survey, method->owner->name, method->name, method->descriptor);
    add_number(survey, method->flags & (ACC_STATIC | ACC_SYNCHRONIZED | ACC_NATIVE));
    int length = method->code_length;
    AUTO_FREE uint16_t *numbers = checked_calloc((size_t)length + 1, sizeof *numbers);
    Numbering numbering = {numbers, length};
    Bytecode at, run = {.bci = -1};
    for (int bci = 0, count = 0; bytecode_decode(method->bytecode, length, bci, &at); bci = at.next)
        numbers[bci] = (uint16_t)count++;
    for (int bci = 0; bytecode_decode(method->bytecode, length, bci, &at); bci = at.next) {
        if (bci > run.bci) {
            run = end_of_run(method, at);
            survey->is_throwing = run.opcode == BC_athrow;
        }
        add_bytecode(survey, method->owner, numbering, &at);
    }
    for (int i = 0; i < method->handler_count; i++) {
        const ExceptionHandler *handler = &method->handlers[i];
        add_place(survey, numbering, handler->start_pc);
        add_place(survey, numbering, handler->end_pc);
        add_place(survey, numbering, handler->handler_pc);
        add_constant(survey, method->owner, handler->catch_type, 0);
    }
}

Fingerprint fingerprint_of(const Basis *basis)
{
    Survey survey = {.basis = basis};
    const char *first_dot = strchr(basis->words, '.');
    if (basis->owner)
        include_replaced_methods(&survey);
    bool is_present =
        basis->owner ? survey.methods.size != 0
                     : library_class(symbol_intern(basis->words, (size_t)(first_dot - basis->words))) != NULL;
    if (!is_present)
        return survey.result;
    include_named_members(&survey);
    for (size_t i = 0; i < ITEM_COUNT(Method *, survey.methods); i++)
        add_method(&survey, ITEMS(Method *, survey.methods)[i]);
    buffer_free(&survey.methods);
    return survey.result;
}
