/* joining.c: String.joinPieces, which measures the pieces of a concatenation, allocates once and copies. */
#include "joining.h"

#include "cjvm/natives/builtin.h"

#define LITERAL(text) ((Text){(uint8_t *)(text), sizeof(text) - 1, CODER_LATIN1})

/* A number's digits go in `digits`. */
ALWAYS_INLINE Text text_of_piece(const Piece *piece, const Slot *args, uint8_t *digits)
{
    const Slot *argument = &args[piece->slot];
    switch (piece->type) {
    case 0: return piece->text;
    case 'L': return *argument ? text_of(ref_decode(*argument)) : LITERAL("null");
    case 'C': return (Text){(uint8_t *)argument, 1, (uint16_t)*argument > UINT8_MAX}; /* Low bytes first. */
    case 'Z': return *argument ? LITERAL("true") : LITERAL("false");
    case 'I': return text_of_number(digits, (int32_t)*argument);
    default: return text_of_number(digits, long_in(argument));
    }
}

/* Finds each piece's Text. Gives the length and the coder of the whole, or -1 if a String has none. */
ALWAYS_INLINE int64_t measure(const Recipe *recipe, const Slot *args, Text *texts, uint8_t *digits,
                              int *coder)
{
    int64_t length = 0;
    *coder = CODER_LATIN1;
    for (size_t i = 0; i < recipe->count; i++) {
        const Piece *piece = &recipe->pieces[i];
        if (piece->type == 'L' && args[piece->slot] && UNLIKELY(!has_text(args[piece->slot])))
            return -1;
        texts[i] = text_of_piece(piece, args, digits + i * LONGEST_NUMBER);
        length += texts[i].length;
        *coder |= texts[i].coder;
    }
    return length;
}

/* As try_blank_string, but it may collect and throw. */
static Object *blank_string(Thread *thread, int64_t length, int coder)
{
    if (length << coder > INT32_MAX) {
        THROW(thread, OutOfMemoryError, "Overflow: String length out of range");
        return NULL;
    }
    Object *value = array_new(thread, vm->known.byte_array, (int32_t)(length << coder));
    ROOT(thread, value);
    Object *string = value ? object_new(thread, vm->known.string_class) : NULL;
    if (string) {
        FIELD_AT(uint8_t, string, vm->offsets.string_coder) = (uint8_t)coder;
        field_store_ref(string, vm->offsets.string_value, value);
    }
    return string;
}

/* Only the native method has a frame, and so may collect and throw. */
ALWAYS_INLINE Object *join(Thread *thread, const Slot *args, bool has_frame)
{
    const Recipe *recipe = meta_decode((MetaWord)args[0]);
    Text texts[recipe->count];
    uint8_t digits[recipe->count * LONGEST_NUMBER];
    int coder;
    int64_t length = measure(recipe, args, texts, digits, &coder);
    if (length < 0) {
        if (has_frame)
            THROW(thread, NullPointerException, NULL);
        return NULL;
    }
    Object *string =
        has_frame ? blank_string(thread, length, coder) : try_blank_string(thread, length, coder);
    if (!string)
        return NULL;
    if (has_frame)
        measure(recipe, args, texts, digits, &coder); /* The pieces may have moved. */
    uint8_t *to = text_of(string).bytes;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        to = text_copy(to, coder, texts[i]);
    return string;
}

INTRINSIC(join_pieces)
{
    return object_outcome(join(thread, args, false));
}

static Value join_with_frame(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(join(thread, args, true));
}

const BuiltinClass joining_builtins[] = {{JAVA_LANG(String), METHODS({"joinPieces", NULL, join_with_frame})},
                                         {0}};
