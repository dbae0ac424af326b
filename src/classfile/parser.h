/* parser.h: what the files of the class-file parser share.
 *
 * The first error sticks. Reading past the end records "Truncated class file" and gives zeros, which
 * no later check can turn into another message, so a read needs no test of its own. */
#ifndef CJVM_CLASSFILE_PARSER_H
#define CJVM_CLASSFILE_PARSER_H

#include "cjvm/classfile.h"

/* What is known of a Utf8 entry. Any number of items may refer to a long text, so each kind of check
 * is made once for each entry. */
typedef struct TextFacts {
    uint8_t valid_as;  /* TextUse bits. */
    uint8_t attribute; /* The row of the attribute that it names, plus one; 0 until looked up. */
    uint8_t argument_slots;
    bool too_many_arguments;
    char return_type;
} TextFacts;

/* A set of keys other than 0, for finding duplicates in linear time. */
typedef struct KeySet {
    Buffer memory;
    size_t mask;
} KeySet;

typedef struct Parser {
    const uint8_t *at, *end;
    ClassFile *file;
    const ParseOptions *options;
    const char *name; /* Of the class, for messages. */
    bool thorough;    /* Not trusted. */
    uint16_t version;
    TextFacts *facts;
    PoolText *texts; /* Those that are read and not yet interned. */
    size_t text_count;
    KeySet keys;
    uint32_t bootstraps_needed; /* One more than the highest bootstrap_method_attr_index. */
    int module_tag;             /* That of a Module or Package entry, or 0. */
} Parser;

/* Both return false. `malformed` is a ClassFormatError, and adds " in class file NAME". */
__attribute__((cold)) bool refuse(Parser *parser, const char *error_class, const char *format, ...)
    PRINTF_LIKE(3);
__attribute__((cold)) bool malformed(Parser *parser, const char *format, ...) PRINTF_LIKE(2);

#define FORMAT_ERROR JAVA_LANG(ClassFormatError)

#define REQUIRE(parser, condition, ...) \
    do { \
        if (UNLIKELY(!(condition))) \
            return malformed(parser, __VA_ARGS__), false; \
    } while (0)

/* Steps over `size` bytes and returns them, or NULL if the file ends first. */
ALWAYS_INLINE const uint8_t *take(Parser *parser, size_t size)
{
    const uint8_t *start = parser->at;
    if (UNLIKELY(size > (size_t)(parser->end - start))) {
        refuse(parser, FORMAT_ERROR, "Truncated class file");
        parser->at = parser->end;
        return NULL;
    }
    parser->at += size;
    return start;
}

ALWAYS_INLINE uint8_t take_u1(Parser *parser)
{
    const uint8_t *bytes = take(parser, 1);
    return bytes ? *bytes : 0;
}

ALWAYS_INLINE uint16_t take_u2(Parser *parser)
{
    const uint8_t *bytes = take(parser, 2);
    return bytes ? read_u2(bytes) : 0;
}

ALWAYS_INLINE uint32_t take_u4(Parser *parser)
{
    const uint8_t *bytes = take(parser, 4);
    return bytes ? read_u4(bytes) : 0;
}

/* 0 if the index is out of range or unusable. */
ALWAYS_INLINE int tag_at(const Parser *parser, uint32_t index)
{
    return index < parser->file->pool.count ? parser->file->pool.tags[index] : 0;
}

static inline const Symbol *text_at(const Parser *parser, uint32_t index)
{
    return parser->file->pool.entries[index].utf8;
}

#define TEXT_IS(symbol, literal) \
    ((symbol)->length == sizeof(literal) - 1 && memcmp((symbol)->text, literal, sizeof(literal) - 1) == 0)

/* ---- pool.c ---- */

bool parse_constant_pool(Parser *parser);

/* ---- names.c. The indexes are those of Utf8 entries; a name of 0 stands for none. ---- */

bool check_class_name(Parser *parser, int index);
bool check_field_name(Parser *parser, int index);
bool check_method_name(Parser *parser, int index);
bool check_field_descriptor(Parser *parser, int name, int index);
bool check_method_descriptor(Parser *parser, int name, int index); /* Fills in the entry's facts. */
bool refuse_descriptor(Parser *parser, const char *kind, int name, int index);

/* ---- flags.c. Each drops the bits that mean nothing, and checks the rest. ---- */

enum {
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    CLASS_FLAGS = ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC |
                  ACC_ANNOTATION | ACC_ENUM,
    INNER_CLASS_FLAGS = CLASS_FLAGS | VISIBILITY | ACC_STATIC,
};

bool check_class_flags(Parser *parser, uint16_t *flags, bool inner);
bool check_field_flags(Parser *parser, Field *field);
bool check_method_flags(Parser *parser, Method *method);

/* ---- attributes.c ---- */

bool parse_field_attributes(Parser *parser, Field *field);
bool parse_method_attributes(Parser *parser, Method *method);
bool parse_class_attributes(Parser *parser);
int attribute_first_version(const Symbol *name); /* 0 for one that the JVMS does not define. */

/* Gives the next attribute's contents, and returns the index of its name. */
static inline uint16_t attribute_step(AttributeWalk *walk, Bytes *contents)
{
    const uint8_t *attribute = walk->next;
    *contents = (Bytes){attribute + 6, read_u4(attribute + 2)};
    walk->next = contents->data + contents->size;
    walk->left--;
    return read_u2(attribute);
}

/* ---- annotations.c ---- */

/* The traits that the contents of a RuntimeVisibleAnnotations attribute stand for. */
uint16_t annotation_traits(const ConstantPool *pool, Bytes annotations);

/* ---- tables.c ---- */

void key_set_clear(KeySet *set, size_t most_keys);
bool key_set_add(KeySet *set, uint64_t key); /* False if it was there. */
bool key_set_has(const KeySet *set, uint64_t key);

MemberIndex member_index_new(uint32_t count);
size_t member_index_size(MemberIndex index);
/* Enter a member by its number. False if an earlier one has the same name and descriptor. */
bool fields_enter(Field *fields, MemberIndex index, uint32_t number);
bool methods_enter(Method *methods, MemberIndex index, uint32_t number);

#endif
