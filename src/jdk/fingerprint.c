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

typedef struct Hasher {
    const Basis *basis;
    Fingerprint result;
    Buffer methods;   /* Pointers to those of the basis, in the order in which they were met. */
    bool is_throwing; /* The bytecode in hand leads straight to an athrow. */
    struct {
        const Symbol *name;
        Class *cls; /* NULL if the basis does not cover it. */
    } recent[64];   /* The classes that were last looked at, by the hashes of their names. */
} Hasher;

/* ---- Hashing. Recorded fingerprints depend on every step of it. ---- */

static void add_number(Hasher *hasher, int64_t number)
{
    uint64_t hash = (hasher->result.hash ^ (uint64_t)number) * GOLDEN_RATIO;
    hasher->result.hash = hash ^ hash >> 29;
}

static void add_symbol(Hasher *hasher, const Symbol *symbol)
{
    add_number(hasher, symbol->length);
    int64_t bytes;
    uint32_t at = 0;
    for (; at + sizeof bytes <= symbol->length; at += sizeof bytes) {
        memcpy(&bytes, symbol->text + at, sizeof bytes);
        add_number(hasher, bytes);
    }
    if (at < symbol->length) {
        bytes = 0;
        memcpy(&bytes, symbol->text + at, symbol->length - at);
        add_number(hasher, bytes);
    }
}

static void add_member(Hasher *hasher, const Symbol *owner, const Symbol *name, const Symbol *descriptor)
{
    add_symbol(hasher, owner);
    add_symbol(hasher, name);
    add_symbol(hasher, descriptor);
}

/* ---- Finding the basis ---- */

/* Whether a word starts with the outermost class of that name. */
static bool is_among(const char *words, const Symbol *class_name)
{
    size_t length = strcspn(class_name->text, "$");
    for (const char *word = words; word && *word; word += strspn(word, " ")) {
        if (!strncmp(word, class_name->text, length) && strchr(" .$", word[length]))
            return true;
        word += strcspn(word, " ");
    }
    return false;
}

bool basis_covers(const Basis *basis, const Symbol *class_name)
{
    return is_among(basis->words, class_name) ||
           (basis->owner && (is_among(basis->owner->text, class_name) || is_among(common_words, class_name)));
}

static Class *look_at(Hasher *hasher, const Symbol *name)
{
    size_t i = name->hash % COUNT_OF(hasher->recent);
    if (hasher->recent[i].name == name)
        return hasher->recent[i].cls;
    Class *cls = basis_covers(hasher->basis, name) ? library_class(name) : NULL;
    if (cls && class_is_preview(cls))
        hasher->result.previewed = name;
    hasher->recent[i].name = name;
    return hasher->recent[i].cls = cls;
}

static void include_method(Hasher *hasher, const Method *method)
{
    /* Where a built-in has taken a method's place, the code is in a later copy: see injection.c. */
    const Method *end = method->owner->methods + method->owner->method_count;
    for (const Method *copy = end - 1; copy->traits & TRAIT_INJECTED; copy--)
        if (copy->name == method->name && copy->descriptor == method->descriptor)
            method = copy;
    for (size_t i = 0; i < ITEM_COUNT(Method *, hasher->methods); i++)
        if (ITEMS(Method *, hasher->methods)[i] == method)
            return;
    buffer_append(&hasher->methods, &method, sizeof(Method *));
}

static void include_field(Hasher *hasher, const Field *field)
{
    add_member(hasher, field->owner->name, field->name, field->descriptor);
    add_number(hasher, field->flags & (ACC_STATIC | ACC_VOLATILE));
    if (!(field->flags & ACC_STATIC) || field->descriptor->text[0] == 'L' ||
        field->name == SYMBOL("$assertionsDisabled"))
        return;
    const Method *initializer = class_declared_method(field->owner, vm->clinit_name, SYMBOL("()V"));
    if (initializer)
        include_method(hasher, initializer);
}

static bool is_anonymous(const Symbol *class_name)
{
    const char *dollar = strrchr(class_name->text, '$');
    return dollar && dollar[1] >= '0' && dollar[1] <= '9';
}

/* Includes the member that a reference names, if the basis covers its class. */
static void follow(Hasher *hasher, const Symbol *owner, const Symbol *name, const Symbol *descriptor)
{
    enum { DEEPEST_CLASS = 16 }; /* A preview may be its own superclass. */
    const Class *cls = hasher->is_throwing ? NULL : look_at(hasher, owner);
    for (int depth = 0; cls && depth < DEEPEST_CLASS; depth++) {
        const Method *method = class_declared_method(cls, name, descriptor);
        const Field *field = class_declared_field(cls, name, descriptor);
        if (method)
            include_method(hasher, method);
        /* An anonymous class is made for its overriding methods, which no reference names. */
        for (uint32_t i = 0; name == vm->init_name && is_anonymous(owner) && i < cls->method_count; i++)
            include_method(hasher, &cls->methods[i]);
        if (field)
            include_field(hasher, field);
        cls = method || field || !cls->super ? NULL : look_at(hasher, cls->super->name);
    }
}

/* `pattern` ends with a space. */
static bool name_fits(const Symbol *name, const char *pattern)
{
    size_t length = strcspn(pattern, " *");
    return !strncmp(name->text, pattern, length) && (pattern[length] == '*' || name->length == length);
}

static void include_named_members(Hasher *hasher)
{
    for (const char *word = hasher->basis->words; *word; word = strchr(word, ' ') + 1) {
        const char *dot = word + strcspn(word, " .");
        const Class *cls = *dot == '.' ? look_at(hasher, symbol_intern(word, (size_t)(dot - word))) : NULL;
        for (uint32_t i = 0; cls && i < cls->field_count; i++)
            if (name_fits(cls->fields[i].name, dot + 1) && !(cls->fields[i].traits & TRAIT_INJECTED))
                include_field(hasher, &cls->fields[i]);
        for (uint32_t i = 0; cls && i < cls->method_count; i++)
            if (name_fits(cls->methods[i].name, dot + 1))
                include_method(hasher, &cls->methods[i]);
    }
}

static void include_replaced_methods(Hasher *hasher)
{
    const Basis *basis = hasher->basis;
    const Class *cls = look_at(hasher, basis->owner);
    for (uint32_t i = 0; cls && i < cls->method_count; i++)
        if ((cls->methods[i].name == basis->name || !basis->name->length) &&
            text_starts_with(cls->methods[i].descriptor->text, basis->descriptor))
            include_method(hasher, &cls->methods[i]);
}

/* ---- Spelling it out ---- */

/* The library's classes are not verified, so the index may be anything. */
static void add_constant(Hasher *hasher, Class *cls, int index, int depth)
{
    const ConstantPool *pool = &cls->pool;
    ConstantTag tag = (uint32_t)index < pool->count && depth < DEEPEST_CONSTANT ? pool->tags[index] : 0;
    add_number(hasher, tag);
    switch (tag) {
    case CONSTANT_Integer:
    case CONSTANT_Float: add_number(hasher, pool->entries[index].number.i); break;
    case CONSTANT_Long:
    case CONSTANT_Double: add_number(hasher, pool->entries[index].number.j); break;
    case CONSTANT_Class:
    case CONSTANT_String:
    case CONSTANT_MethodType: add_symbol(hasher, pool_symbol(pool, index)); break;
    case CONSTANT_Fieldref:
    case CONSTANT_Methodref:
    case CONSTANT_InterfaceMethodref: {
        const Symbol *owner = pool_symbol(pool, pool->entries[index].first);
        add_member(hasher, owner, pool_member_name(pool, index), pool_member_descriptor(pool, index));
        follow(hasher, owner, pool_member_name(pool, index), pool_member_descriptor(pool, index));
        break;
    }
    case CONSTANT_MethodHandle:
        add_number(hasher, pool->entries[index].first);
        add_constant(hasher, cls, pool->entries[index].second, depth + 1);
        break;
    case CONSTANT_Dynamic:
    case CONSTANT_InvokeDynamic: {
        Bootstrap bootstrap = bootstrap_of(cls, index);
        add_member(hasher, cls->name, pool_member_name(pool, index), pool_member_descriptor(pool, index));
        add_constant(hasher, cls, bootstrap.method, depth + 1);
        for (int i = 0; i < bootstrap.argument_count; i++)
            add_constant(hasher, cls, bootstrap_argument(&bootstrap, i), depth + 1);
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

static void add_place(Hasher *hasher, Numbering numbering, int bci)
{
    add_number(hasher, bci >= 0 && bci < numbering.length ? numbering.numbers[bci] : -1);
}

static void add_bytecode(Hasher *hasher, Class *cls, Numbering numbering, const Bytecode *at)
{
    add_number(hasher, at->opcode);
    switch (opcode_info[at->opcode].operands) {
    case OPERANDS_NONE: break;
    case OPERANDS_BYTE:
    case OPERANDS_SHORT: add_number(hasher, at->value); break;
    case OPERANDS_LOCAL:
    case OPERANDS_ARRAY_TYPE: add_number(hasher, at->index); break;
    case OPERANDS_INCREMENT:
        add_number(hasher, at->index);
        add_number(hasher, at->value);
        break;
    case OPERANDS_BRANCH: add_place(hasher, numbering, at->target); break;
    case OPERANDS_SWITCH:
        add_place(hasher, numbering, at->target);
        for (int i = 0; i < at->index; i++) {
            add_number(hasher, bytecode_case_key(at, i));
            add_place(hasher, numbering, bytecode_case_target(at, i));
        }
        break;
    default:
        add_number(hasher, at->opcode == BC_multianewarray ? at->value : 0);
        add_constant(hasher, cls, at->index, 0);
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

static void add_method(Hasher *hasher, const Method *method)
{
    add_member(hasher, method->owner->name, method->name, method->descriptor);
    add_number(hasher, method->flags & (ACC_STATIC | ACC_SYNCHRONIZED | ACC_NATIVE));
    int length = method->code_length;
    AUTO_FREE uint16_t *numbers = checked_calloc((size_t)length + 1, sizeof *numbers);
    Numbering numbering = {numbers, length};
    Bytecode at, run = {.bci = -1};
    for (int bci = 0, count = 0; bytecode_decode(method->bytecode, length, bci, &at); bci = at.next)
        numbers[bci] = (uint16_t)count++;
    for (int bci = 0; bytecode_decode(method->bytecode, length, bci, &at); bci = at.next) {
        if (bci > run.bci) {
            run = end_of_run(method, at);
            hasher->is_throwing = run.opcode == BC_athrow;
        }
        add_bytecode(hasher, method->owner, numbering, &at);
    }
    for (int i = 0; i < method->handler_count; i++) {
        const ExceptionHandler *handler = &method->handlers[i];
        add_place(hasher, numbering, handler->start_pc);
        add_place(hasher, numbering, handler->end_pc);
        add_place(hasher, numbering, handler->handler_pc);
        add_constant(hasher, method->owner, handler->catch_type, 0);
    }
}

Fingerprint fingerprint_of(const Basis *basis)
{
    Hasher hasher = {.basis = basis};
    const char *first_dot = strchr(basis->words, '.');
    if (basis->owner)
        include_replaced_methods(&hasher);
    bool is_present =
        basis->owner ? hasher.methods.size != 0
                     : library_class(symbol_intern(basis->words, (size_t)(first_dot - basis->words))) != NULL;
    if (!is_present)
        return hasher.result;
    include_named_members(&hasher);
    for (size_t i = 0; i < ITEM_COUNT(Method *, hasher.methods); i++)
        add_method(&hasher, ITEMS(Method *, hasher.methods)[i]);
    buffer_free(&hasher.methods);
    return hasher.result;
}
