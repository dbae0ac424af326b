/* pool.c: the constant pool (JVMS 4.4).
 *
 * An entry may refer to a later one, so the entries are read first, then their references are checked,
 * and last the names and descriptors that those lead to. */
#include "parser.h"

/* ---- Reading ---- */

enum { READ_AHEAD = 768 };

static void intern_texts(Parser *parser)
{
    parser->options->intern(parser->options->loader, parser->texts, parser->text_count);
    parser->text_count = 0;
}

/* Early tools wrote overlong forms, which java still takes from class files of their time. */
static bool text_is_legal(const Parser *parser, const uint8_t *text, size_t length)
{
    return utf8_is_valid(text, length) || (parser->version < JAVA_1_4 && utf8_is_loosely_valid(text, length));
}

static bool read_text(Parser *parser, Constant *entry)
{
    uint16_t length = take_u2(parser);
    const uint8_t *text = take(parser, length);
    if (UNLIKELY(parser->file->error))
        return false;
    REQUIRE(parser, !parser->thorough || text_is_legal(parser, text, length),
            "Illegal UTF8 string in constant pool");
    parser->texts[parser->text_count++] = (PoolText){(const char *)text, length, &entry->utf8};
    if (parser->text_count == TEXT_BATCH)
        intern_texts(parser);
    return true;
}

static bool check_tag_version(Parser *parser, int tag, int since)
{
    REQUIRE(parser, parser->version >= since, "Class file version does not support constant tag %d", tag);
    return true;
}

static void read_pair(Parser *parser, Constant *entry)
{
    uint32_t items = take_u4(parser);
    entry->first = (uint16_t)(items >> 16);
    entry->second = (uint16_t)items;
}

static bool read_entry(Parser *parser, int tag, Constant *entry)
{
    switch (tag) {
    case CONSTANT_Utf8: return read_text(parser, entry);
    case CONSTANT_Integer:
    case CONSTANT_Float: entry->number = INT_VALUE(take_u4(parser)); return true;
    case CONSTANT_Long:
    case CONSTANT_Double: {
        uint64_t high = take_u4(parser);
        entry->number = LONG_VALUE((int64_t)(high << 32 | take_u4(parser)));
        return true;
    }
    case CONSTANT_Class:
    case CONSTANT_String: entry->first = take_u2(parser); return true;
    case CONSTANT_Fieldref:
    case CONSTANT_Methodref:
    case CONSTANT_InterfaceMethodref:
    case CONSTANT_NameAndType: read_pair(parser, entry); return true;
    case CONSTANT_MethodHandle:
        entry->first = take_u1(parser);
        entry->second = take_u2(parser);
        return check_tag_version(parser, tag, JAVA_7);
    case CONSTANT_MethodType: entry->first = take_u2(parser); return check_tag_version(parser, tag, JAVA_7);
    case CONSTANT_Dynamic:
    case CONSTANT_InvokeDynamic:
        read_pair(parser, entry);
        parser->bootstraps_needed = MAX(parser->bootstraps_needed, entry->first + 1U);
        return check_tag_version(parser, tag, tag == CONSTANT_Dynamic ? JAVA_11 : JAVA_7);
    case CONSTANT_Module:
    case CONSTANT_Package:
        /* Only a module-info has these, and none is ever loaded. Which error that is depends on the class's
         * flags, which come later. */
        entry->first = take_u2(parser);
        parser->module_tag = tag;
        REQUIRE(parser, parser->version >= JAVA_9, "Unknown constant tag %d", tag);
        return true;
    default: return malformed(parser, "Unknown constant tag %d", tag);
    }
}

static bool read_entries(Parser *parser)
{
    uint32_t count = take_u2(parser);
    REQUIRE(parser, count >= 1, "Illegal constant pool size %u", count);
    Constant *entries = checked_calloc(count, sizeof(Constant) + sizeof(TextFacts) + 1);
    parser->facts = (TextFacts *)(entries + count);
    uint8_t *tags = (uint8_t *)(parser->facts + count);
    parser->file->pool = (ConstantPool){tags, entries, count};

    for (uint32_t i = 1; i < count; i++) {
        /* A mapped file is not in the cache, and each entry's place depends on the one before. */
        __builtin_prefetch(parser->at + MIN(READ_AHEAD, parser->end - parser->at));
        uint8_t tag = tags[i] = take_u1(parser);
        if (!read_entry(parser, tag, &entries[i]))
            return false;
        if (tag == CONSTANT_Long || tag == CONSTANT_Double) {
            REQUIRE(parser, i + 1 < count, "Invalid constant pool entry %u", i);
            i++;
        }
    }
    intern_texts(parser);
    return !parser->file->error;
}

/* ---- References from one entry to another ---- */

ALWAYS_INLINE bool check_reference(Parser *parser, uint16_t index, int tag)
{
    REQUIRE(parser, tag_at(parser, index) == tag, "Invalid constant pool index %u", index);
    return true;
}

static bool check_handle_reference(Parser *parser, uint32_t index, const Constant *entry)
{
    int tag = tag_at(parser, entry->second);
    const char *wanted = NULL;
    switch (entry->first) {
    case REF_getField ... REF_putStatic: wanted = tag == CONSTANT_Fieldref ? NULL : "a field"; break;
    case REF_invokeStatic:
    case REF_invokeSpecial:
        if (tag == CONSTANT_InterfaceMethodref && parser->version >= JAVA_8)
            break;
        __attribute__((fallthrough));
    case REF_invokeVirtual:
    case REF_newInvokeSpecial: wanted = tag == CONSTANT_Methodref ? NULL : "a method"; break;
    case REF_invokeInterface:
        wanted = tag == CONSTANT_InterfaceMethodref ? NULL : "an interface method";
        break;
    default: return malformed(parser, "Bad method handle kind at constant pool index %u", index);
    }
    return !wanted || refuse(parser, FORMAT_ERROR, "Invalid constant pool index %u in class file %s (not %s)",
                             entry->second, parser->name, wanted);
}

static bool check_references(Parser *parser, uint32_t index)
{
    const Constant *entry = &parser->file->pool.entries[index];
    switch (parser->file->pool.tags[index]) {
    case CONSTANT_Class:
    case CONSTANT_String:
    case CONSTANT_MethodType: return check_reference(parser, entry->first, CONSTANT_Utf8);
    case CONSTANT_Fieldref:
    case CONSTANT_Methodref:
    case CONSTANT_InterfaceMethodref:
        return check_reference(parser, entry->first, CONSTANT_Class) &&
               check_reference(parser, entry->second, CONSTANT_NameAndType);
    case CONSTANT_NameAndType:
        return check_reference(parser, entry->first, CONSTANT_Utf8) &&
               check_reference(parser, entry->second, CONSTANT_Utf8);
    case CONSTANT_MethodHandle: return check_handle_reference(parser, index, entry);
    case CONSTANT_Dynamic:
    case CONSTANT_InvokeDynamic: return check_reference(parser, entry->second, CONSTANT_NameAndType);
    default: return true;
    }
}

/* ---- The texts that entries lead to ---- */

static bool is_method_descriptor(const Parser *parser, int index)
{
    return text_at(parser, index)->text[0] == '(';
}

static bool check_name_and_type(Parser *parser, int name, int descriptor)
{
    int empty = !text_at(parser, descriptor)->length ? descriptor : !text_at(parser, name)->length ? name : 0;
    if (empty)
        return refuse(parser, FORMAT_ERROR, "Illegal zero length constant pool entry at %d in class %s",
                      empty, parser->name);
    if (is_method_descriptor(parser, descriptor))
        return check_method_name(parser, name) && check_method_descriptor(parser, name, descriptor);
    return check_field_name(parser, name) && check_field_descriptor(parser, name, descriptor);
}

/* The NameAndType is checked for itself, so what is left is whether it is of the right kind. */
static bool check_member(Parser *parser, int tag, const Constant *entry)
{
    const Constant *member = &parser->file->pool.entries[entry->second];
    bool wants_method = tag != CONSTANT_Fieldref && tag != CONSTANT_Dynamic;
    if (is_method_descriptor(parser, member->second) != wants_method) {
        const char *kind = wants_method ? "Method" : tag == CONSTANT_Dynamic ? "CONSTANT_Dynamic" : "Field";
        return refuse_descriptor(parser, kind, member->first, member->second);
    }
    REQUIRE(parser, tag != CONSTANT_Methodref || !TEXT_IS(text_at(parser, member->first), "<clinit>"),
            "Bad method name at constant pool index %u", member->first);
    return true;
}

static bool check_handle_name(Parser *parser, const Constant *entry)
{
    const Constant *entries = parser->file->pool.entries;
    uint16_t name = entries[entries[entry->second].second].first;
    const Symbol *text = text_at(parser, name);
    if (entry->first == REF_newInvokeSpecial)
        REQUIRE(parser, TEXT_IS(text, "<init>"), "Bad constructor name at constant pool index %u", name);
    else if (entry->first >= REF_invokeVirtual)
        REQUIRE(parser, text->text[0] != '<', "Bad method name at constant pool index %u", name);
    return true;
}

static bool check_texts(Parser *parser, uint32_t index)
{
    const Constant *entry = &parser->file->pool.entries[index];
    int tag = parser->file->pool.tags[index];
    switch (tag) {
    case CONSTANT_Class: return check_class_name(parser, entry->first);
    case CONSTANT_NameAndType: return check_name_and_type(parser, entry->first, entry->second);
    case CONSTANT_Fieldref:
    case CONSTANT_Methodref:
    case CONSTANT_InterfaceMethodref:
    case CONSTANT_Dynamic:
    case CONSTANT_InvokeDynamic: return check_member(parser, tag, entry);
    case CONSTANT_MethodHandle: return check_handle_name(parser, entry);
    case CONSTANT_MethodType: return check_method_descriptor(parser, 0, entry->first);
    default: return true;
    }
}

bool parse_constant_pool(Parser *parser)
{
    if (!read_entries(parser))
        return false;
    uint32_t count = parser->file->pool.count;
    for (uint32_t i = 1; i < count; i++)
        if (!check_references(parser, i))
            return false;
    for (uint32_t i = 1; parser->thorough && i < count; i++)
        if (!check_texts(parser, i))
            return false;
    return true;
}
