/* splitting.c: cutting text into pieces, for String.split and StringTokenizer. */
#include "text.h"

/* ---- String.split ---- */

enum { ANY_SPACE = -1 };

typedef struct Separator {
    int unit; /* An ASCII character, or ANY_SPACE. */
    bool repeats;
} Separator;

/* Takes the patterns that are one ASCII character, perhaps escaped, or \s; and any of those with a plus. */
static bool separator_parse(Text pattern, Separator *separator)
{
    bool escaped = pattern.length > 1 && text_at(pattern, 0) == '\\';
    if (!pattern.length || pattern.coder != CODER_LATIN1)
        return false;
    int unit = text_at(pattern, escaped);
    bool repeats = pattern.length == escaped + 2 && text_at(pattern, escaped + 1) == '+';
    *separator = (Separator){escaped && unit == 's' ? ANY_SPACE : unit, repeats};
    if (unit >= 0x80 || pattern.length != 1 + escaped + repeats)
        return false;
    return escaped ? unit == 's' || digit_value(unit, 36) < 0 : !strchr(".$|()[]{}^?*+\\", unit);
}

static bool separates(Separator separator, uint16_t unit)
{
    return separator.unit == ANY_SPACE ? unit == ' ' || (unit >= '\t' && unit <= '\r')
                                       : unit == separator.unit;
}

/* The piece at *at, which then moves past the separator that follows. */
static Text next_piece(Text text, Separator separator, int32_t *at)
{
    int32_t start = *at, end = start;
    while (end < text.length && !separates(separator, text_at(text, end)))
        end++;
    *at = end + (end < text.length);
    while (separator.repeats && *at < text.length && separates(separator, text_at(text, *at)))
        ++*at;
    return text_slice(text, start, end - start);
}

/* The library's empty pieces are all the literal "". */
static Object *try_empty_string(Thread *thread)
{
    Object *string = try_blank_string(thread, 0, CODER_LATIN1);
    return string ? string_intern(string) : NULL;
}

/* split(string, pattern) drops the empty pieces at the end, and gives the string itself if it is the only
 * one. */
INTRINSIC(string_split)
{
    Separator separator;
    if (!has_text(args[0]) || !has_text(args[1]) || !separator_parse(text_of(OBJECT_ARG(1)), &separator))
        return DECLINED;
    Text text = text_of(OBJECT_ARG(0));
    int32_t count = !text.length, at = 0;
    for (int32_t seen = 1; at < text.length; seen++)
        if (next_piece(text, separator, &at).length)
            count = seen;
    Object *pieces = try_new_array(thread, vm->known.string_array, count), *empty = NULL;
    at = 0;
    for (int32_t i = 0; pieces && i < count; i++) {
        Text piece = next_piece(text, separator, &at);
        if (!piece.length && !empty)
            empty = try_empty_string(thread);
        Object *string = piece.length == text.length ? OBJECT_ARG(0)
                         : piece.length              ? try_new_string(thread, piece)
                                                     : empty;
        if (!string)
            return DECLINED;
        array_store_ref(pieces, i, string);
    }
    return object_outcome(pieces);
}

/* ---- StringTokenizer ---- */

#define TOKENIZER_FIELD(type, name) FIELD_AT(type, OBJECT_ARG(0), FIELD("java/util/StringTokenizer", name))

static bool text_contains(Text text, uint16_t unit)
{
    for (int32_t i = 0; i < text.length; i++)
        if (text_at(text, i) == unit)
            return true;
    return false;
}

/* (tokenizer, start): the end of the run of delimiters, or of other characters, that starts there. */
static Outcome tokenizer_pass(const Slot *args, bool delimiting)
{
    if (!args[0] || !has_text(TOKENIZER_FIELD(Ref, "str")) || !has_text(TOKENIZER_FIELD(Ref, "delimiters")) ||
        TOKENIZER_FIELD(bool, "retDelims") || TOKENIZER_FIELD(bool, "hasSurrogates") || INT_ARG(1) < 0)
        return DECLINED;
    Text text = text_of(ref_decode(TOKENIZER_FIELD(Ref, "str")));
    Text delimiters = text_of(ref_decode(TOKENIZER_FIELD(Ref, "delimiters")));
    int32_t at = INT_ARG(1);
    while (at < text.length && text_contains(delimiters, text_at(text, at)) == delimiting)
        at++;
    return int_outcome(at);
}

DEFINE_INTRINSIC(skip_delimiters, tokenizer_pass(args, true))
DEFINE_INTRINSIC(scan_token, tokenizer_pass(args, false))
