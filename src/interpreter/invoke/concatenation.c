/* concatenation.c: what StringConcatFactory does.
 *
 * A site's method turns objects and floating-point numbers into strings, in Java, and passes everything to
 * String.joinPieces with a Recipe. That is C: it measures the pieces, allocates once and copies. */
#include "linking.h"

#include "../intrinsics/support.h"
#include "cjvm/heap.h"

#define CONCAT_HELPER "java/lang/StringConcatHelper"

enum { ARGUMENT_MARK = 1, CONSTANT_MARK = 2 };
enum { LONGEST_NUMBER = 20 }; /* Long.MIN_VALUE */

/* A run of characters, of one byte each or two. */
typedef struct Span {
    const void *start;
    uint32_t length;
    uint32_t coder;
} Span;

typedef struct Piece {
    Span text;     /* If it is constant. */
    char type;     /* Of an argument: L for a String, I, J, C or Z. 0 for a constant. */
    uint16_t slot; /* Of an argument. */
} Piece;

typedef struct Recipe {
    const Piece *pieces;
    uint32_t count; /* At least 1. */
} Recipe;

/* ---- Joining ---- */

/* Writes the digits so that they end at `end`. */
static Span span_of_number(int64_t number, char *end)
{
    char *start = text_put_decimal(end, number);
    return (Span){start, (uint32_t)(end - start), CODER_LATIN1};
}

static Span span_of_string(Ref ref)
{
    if (!ref)
        return (Span){"null", 4, CODER_LATIN1};
    const Object *string = ref_decode(ref), *value = field_load_ref(string, vm->offsets.string_value);
    if (UNLIKELY(!value)) /* Its constructor has not run. */
        return (Span){"", 0, CODER_LATIN1};
    uint32_t coder = FIELD_AT(uint8_t, string, vm->offsets.string_coder);
    return (Span){ELEMENTS(char, value), (uint32_t)array_length(value) >> coder, coder};
}

ALWAYS_INLINE Span span_of_piece(const Piece *piece, const Slot *args, char *digits)
{
    const Slot *argument = &args[piece->slot];
    switch (piece->type) {
    case 0: return piece->text;
    case 'L': return span_of_string(*argument);
    case 'C': return (Span){argument, 1, *argument > UINT8_MAX}; /* Its low bytes come first. */
    case 'Z': return *argument ? (Span){"true", 4, CODER_LATIN1} : (Span){"false", 5, CODER_LATIN1};
    case 'I': return span_of_number((int32_t)*argument, digits + LONGEST_NUMBER);
    default: return span_of_number(slot_load(argument, 'J').j, digits + LONGEST_NUMBER);
    }
}

/* Fills in a Span for each piece, which lasts until the next collection. Returns the bytes of the whole. */
ALWAYS_INLINE size_t measure(const Recipe *recipe, const Slot *args, Span *spans, char *digits,
                             uint32_t *coder)
{
    size_t length = 0;
    *coder = CODER_LATIN1;
    for (size_t i = 0; i < recipe->count; i++) {
        spans[i] = span_of_piece(&recipe->pieces[i], args, digits + i * LONGEST_NUMBER);
        length += spans[i].length;
        *coder |= spans[i].coder;
    }
    return length << *coder;
}

ALWAYS_INLINE void fill(Object *string, Object *value, const Span *spans, uint32_t count, uint32_t coder)
{
    char *to = ELEMENTS(char, value);
    for (const Span *span = spans; span < spans + count; span++) {
        if (span->coder == coder)
            memcpy(to, span->start, (size_t)span->length << coder);
        else
            for (uint32_t i = 0; i < span->length; i++)
                ((uint16_t *)to)[i] = ((const uint8_t *)span->start)[i];
        to += (size_t)span->length << coder;
    }
    FIELD_AT(uint8_t, string, vm->offsets.string_coder) = (uint8_t)coder;
    field_store_ref(string, vm->offsets.string_value, value);
    atomic_thread_fence(memory_order_release); /* These are final fields. */
}

/* The usual case: the string and its array fit in the thread's allocation buffer. */
Outcome intrinsic_join_pieces(Thread *thread, const Slot *args)
{
    const Recipe *recipe = meta_decode((MetaWord)args[0]);
    Span spans[recipe->count];
    char digits[recipe->count * LONGEST_NUMBER];
    uint32_t coder;
    size_t size = measure(recipe, args, spans, digits, &coder);
    const Class *string_class = vm->known.string_class, *array_class = vm->known.byte_array;
    Object *string = heap_try_allocate(thread, string_class->instance_size + array_size(array_class, size));
    if (!string)
        return (Outcome){0};
    Array *value = (Array *)((char *)string + string_class->instance_size);
    string->class_word = meta_encode(string_class);
    value->header.class_word = meta_encode(array_class);
    value->length = (int32_t)size;
    fill(string, &value->header, spans, recipe->count, coder);
    return (Outcome){ref_encode(string), true};
}

Value concatenation_join(Thread *thread, Slot *args)
{
    const Recipe *recipe = meta_decode((MetaWord)args[0]);
    Span spans[recipe->count];
    char digits[recipe->count * LONGEST_NUMBER];
    uint32_t coder;
    size_t size = measure(recipe, args, spans, digits, &coder);
    if (size > INT32_MAX)
        return THROW(thread, OutOfMemoryError, "Overflow: String length out of range"), VOID_VALUE;
    Object *value = array_new(thread, vm->known.byte_array, (int32_t)size);
    ROOT(thread, value);
    Object *string = value ? object_new(thread, vm->known.string_class) : NULL;
    if (string) {
        measure(recipe, args, spans, digits, &coder); /* The pieces may have moved. */
        fill(string, value, spans, recipe->count, coder);
    }
    return OBJECT_VALUE(string);
}

/* ---- Writing a recipe, and the code that uses it ---- */

Concatenation concatenation_begin(Assembler *a)
{
    Concatenation c = {
        .assembler = a, .recipe = arena_alloc(&a->host->keeper->arena, sizeof(Recipe)), .slots = 1};
    buffer_append(&c.descriptor, "(I", 2);
    asm_int(a, meta_encode(c.recipe));
    return c;
}

void concatenation_add_text(Concatenation *c, const char *text, size_t size)
{
    buffer_append(&c->text, text, size);
}

/* Makes a piece of the text that has been added since the last argument. */
static void end_text(Concatenation *c)
{
    AUTO_FREE uint16_t *units = checked_calloc(c->text.size + 1, sizeof *units);
    size_t count = utf8_decode(c->text.data, c->text.size, units);
    uint32_t coder = CODER_LATIN1;
    for (size_t i = 0; i < count; i++)
        coder |= units[i] > UINT8_MAX;
    for (size_t i = 0; coder == CODER_LATIN1 && i < count; i++)
        ((uint8_t *)units)[i] = (uint8_t)units[i];
    const void *start = arena_copy(&c->assembler->host->keeper->arena, units, (count << coder) + 1);
    buffer_append(&c->pieces, &(Piece){.text = {start, (uint32_t)count, coder}}, sizeof(Piece));
    c->text.size = 0;
}

static bool is_string(const char *type)
{
    return text_starts_with(type, STRING_TYPE);
}

void concatenation_add_value(Concatenation *c, const char *type)
{
    if (c->text.size)
        end_text(c);
    if (*type == 'F' || *type == 'D')
        asm_call_named(c->assembler, BC_invokestatic, JAVA_LANG(String), "valueOf",
                       *type == 'F' ? "(F)" STRING_TYPE : "(D)" STRING_TYPE);
    else if (type_is_reference(*type) && !is_string(type))
        asm_call_named(c->assembler, BC_invokestatic, CONCAT_HELPER, "stringOf",
                       "(" OBJECT_TYPE ")" STRING_TYPE);
    char kind = (char)(strchr("BS", *type) ? 'I' : strchr("IJCZ", *type) ? *type : 'L');
    buffer_append(&c->pieces, &(Piece){.type = kind, .slot = (uint16_t)c->slots}, sizeof(Piece));
    buffer_printf(&c->descriptor, "%s", kind == 'L' ? OBJECT_TYPE : kind == 'J' ? "J" : "I");
    c->slots += type_slots(kind);
}

void concatenation_end(Concatenation *c)
{
    if (c->text.size || !c->pieces.size)
        end_text(c);
    Assembler *a = c->assembler;
    c->recipe->pieces = arena_copy(&a->host->keeper->arena, c->pieces.data, c->pieces.size);
    c->recipe->count = (uint32_t)(c->pieces.size / sizeof(Piece));
    buffer_printf(&c->descriptor, ")" OBJECT_TYPE);
    Method model = {.owner = vm->known.string_class, .name = SYMBOL("joinPieces"), .flags = ACC_STATIC};
    asm_call(a, model.owner, erased_native(&model, symbol_of(c->descriptor.data)));
    buffer_free(&c->pieces);
    buffer_free(&c->text);
    buffer_free(&c->descriptor);
}

/* ---- Sites ---- */

static const Symbol *text_argument(const DynamicSite *site, int n)
{
    int index = site_argument(site, n, CONSTANT_String);
    return index ? pool_symbol(&site->host->pool, index) : NULL;
}

/* Whether there is a mark for each parameter, and one for each constant, which is a string. */
static bool recipe_fits(const DynamicSite *site, const char *recipe, int parameters)
{
    int constants = 1;
    for (; *recipe; recipe++) {
        parameters -= *recipe == ARGUMENT_MARK;
        if (*recipe == CONSTANT_MARK && !text_argument(site, constants++))
            return false;
    }
    return parameters == 0 && constants == site->bootstrap.argument_count;
}

static void write_pieces(Assembler *a, const DynamicSite *site, const char *recipe)
{
    Concatenation c = concatenation_begin(a);
    const char *type = site->descriptor->text + 1;
    for (int slot = 0, constant = 1; *recipe; recipe++) {
        if (*recipe == ARGUMENT_MARK) {
            asm_load(a, *type, slot);
            concatenation_add_value(&c, type);
            slot += type_slots(*type);
            type = descriptor_skip(type);
        } else if (*recipe == CONSTANT_MARK) {
            const Symbol *text = text_argument(site, constant++);
            concatenation_add_text(&c, text->text, text->length);
        } else {
            concatenation_add_text(&c, recipe, 1);
        }
    }
    concatenation_end(&c);
}

/* The library joins two pieces with simpleConcat, which shows in a stack trace through toString. So the
 * same is done here wherever a toString is called. */
static bool write_pair(Assembler *a, const Signature *signature, const Symbol *recipe)
{
    bool calls_to_string = false;
    for (int i = 0; i < signature->count; i++) {
        if (class_is_primitive(signature->parameters[i]))
            return false;
        calls_to_string |= signature->parameters[i] != vm->known.string_class;
    }
    const char *text = recipe->text;
    if (!calls_to_string || strchr(text, CONSTANT_MARK))
        return false;
    if (strcmp(text, "\1\1") == 0) {
        asm_load(a, 'L', 0);
        asm_load(a, 'L', 1);
    } else if (signature->count == 1 && recipe->length > 1 && text[0] == ARGUMENT_MARK) {
        asm_load(a, 'L', 0);
        asm_text(a, text + 1);
    } else if (signature->count == 1 && recipe->length > 1 && text[recipe->length - 1] == ARGUMENT_MARK) {
        AUTO_FREE char *prefix = checked_format("%.*s", (int)recipe->length - 1, text);
        asm_text(a, prefix);
        asm_load(a, 'L', 0);
    } else {
        return false;
    }
    asm_call_named(a, BC_invokestatic, CONCAT_HELPER, "simpleConcat",
                   "(" OBJECT_TYPE OBJECT_TYPE ")" STRING_TYPE);
    return true;
}

Method *link_concatenation(Thread *thread, const DynamicSite *site)
{
    const Symbol *recipe = text_argument(site, 0);
    Signature signature;
    if (!recipe || descriptor_argument_slots(site->descriptor->text) > MAX_CONCATENATED_SLOTS ||
        !signature_load(thread, site->host, site->descriptor, &signature) ||
        signature.result != vm->known.string_class || !recipe_fits(site, recipe->text, signature.count))
        return NULL;
    AUTO_ASSEMBLER a = assembler_begin(thread, site->host, "$$Concat");
    asm_begin_method(&a, ACC_STATIC, "concat", site->descriptor->text);
    if (!write_pair(&a, &signature, recipe))
        write_pieces(&a, site, recipe->text);
    asm_return(&a, 'L');
    return assembler_define_target(&a);
}
