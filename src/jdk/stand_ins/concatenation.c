/* concatenation.c: what StringConcatFactory does.
 *
 * A site's method turns objects and floating-point numbers into strings, in Java, and passes everything to
 * String.joinPieces with a Recipe. That is C, in intrinsics/joining.c. */
#include "../intrinsics/joining.h"
#include "sites.h"

#define CONCAT_HELPER "java/lang/StringConcatHelper"

enum { ARGUMENT_MARK = 1, CONSTANT_MARK = 2 };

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
    Text decoded = {(uint8_t *)units, (int32_t)utf8_decode(c->text.data, c->text.size, units), CODER_UTF16};
    int coder = text_narrowest_coder(decoded);
    uint8_t *bytes = arena_alloc(&c->assembler->host->keeper->arena, ((size_t)decoded.length << coder) + 1);
    text_copy(bytes, coder, decoded);
    buffer_append(&c->pieces, &(Piece){.text = {bytes, decoded.length, coder}}, sizeof(Piece));
    c->text.size = 0;
}

static void write_value_of(Assembler *a, char type)
{
    char descriptor[] = "(?)" STRING_TYPE;
    descriptor[1] = type;
    asm_call_named(a, BC_invokestatic, JAVA_LANG(String), "valueOf", descriptor);
}

void concatenation_add_value(Concatenation *c, const char *type)
{
    if (c->text.size)
        end_text(c);
    if (*type == 'F' || *type == 'D')
        write_value_of(c->assembler, *type);
    else if (type_is_reference(*type) && !text_starts_with(type, STRING_TYPE))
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
    c->recipe->count = (uint32_t)ITEM_COUNT(Piece, c->pieces);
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

/* To the library, a primitive on its own is String.valueOf. For these types that may give a literal, such as
 * "true" or "NaN", and == can tell. */
static bool write_lone_value(Assembler *a, const Signature *signature, const Symbol *recipe)
{
    if (strcmp(recipe->text, "\1") != 0 || !strchr("ZFD", signature->parameters[0]->type))
        return false;
    asm_load(a, signature->parameters[0]->type, 0);
    write_value_of(a, signature->parameters[0]->type);
    return true;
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
    if (!write_lone_value(&a, &signature, recipe) && !write_pair(&a, &signature, recipe))
        write_pieces(&a, site, recipe->text);
    asm_return(&a, 'L');
    return assembler_define_target(&a);
}
