/* attributes.c: checking the attributes that the JVMS defines (4.7).
 *
 * They stay in the format of the file, because most are never read. An attribute that is unknown, out
 * of its place or newer than the file's version is skipped. */
#include "parser.h"

typedef enum AttributeLocation {
    IN_CLASS = 1,
    IN_FIELD = 2,
    IN_METHOD = 4,
    IN_CODE = 8,
    IN_COMPONENT = 16
} AttributeLocation;

enum { IN_MEMBER = IN_FIELD | IN_METHOD, IN_DECLARATION = IN_CLASS | IN_MEMBER | IN_COMPONENT };

/* What a table of attributes belongs to. */
typedef struct Holder {
    AttributeLocation place;
    Field *field;
    Method *method;
    uint32_t seen;   /* A bit for each AttributeKind. */
    uint32_t length; /* Of the attribute at hand. */
} Holder;

/* The name, the version that brought it, its places, whether a table may have several, and the function
 * that reads its contents. */
#define ATTRIBUTES(X) \
    X(Code, JAVA_1, IN_METHOD, false, read_code) \
    X(LineNumberTable, JAVA_1, IN_CODE, true, read_line_numbers) \
    X(LocalVariableTable, JAVA_1, IN_CODE, true, read_variables) \
    X(LocalVariableTypeTable, JAVA_5, IN_CODE, true, read_variable_types) \
    X(StackMapTable, JAVA_6, IN_CODE, false, read_anything) \
    X(Signature, JAVA_5, IN_DECLARATION, false, read_signature) \
    X(Exceptions, JAVA_1, IN_METHOD, false, read_exceptions) \
    X(ConstantValue, JAVA_1, IN_FIELD, false, read_constant_value) \
    X(SourceFile, JAVA_1, IN_CLASS, false, read_source_file) \
    X(InnerClasses, JAVA_1, IN_CLASS, false, read_inner_classes) \
    X(NestHost, JAVA_11, IN_CLASS, false, read_nest_host) \
    X(NestMembers, JAVA_11, IN_CLASS, false, read_nest_members) \
    X(BootstrapMethods, JAVA_7, IN_CLASS, false, read_bootstrap_methods) \
    X(EnclosingMethod, JAVA_5, IN_CLASS, false, read_enclosing_method) \
    X(RuntimeVisibleAnnotations, JAVA_5, IN_DECLARATION, false, read_annotations) \
    X(MethodParameters, JAVA_1, IN_METHOD, false, read_method_parameters) \
    X(Deprecated, JAVA_1, IN_CLASS | IN_MEMBER, true, read_nothing) \
    X(Synthetic, JAVA_1, IN_CLASS | IN_MEMBER, true, read_synthetic) \
    X(Record, JAVA_16, IN_CLASS, false, read_record) \
    X(PermittedSubclasses, JAVA_17, IN_CLASS, false, read_permitted_subclasses) \
    X(SourceDebugExtension, JAVA_1, IN_CLASS, false, read_anything) \
    X(AnnotationDefault, JAVA_5, IN_METHOD, false, read_anything) \
    X(RuntimeInvisibleAnnotations, JAVA_5, IN_DECLARATION, false, read_anything) \
    X(RuntimeVisibleParameterAnnotations, JAVA_5, IN_METHOD, false, read_anything) \
    X(RuntimeInvisibleParameterAnnotations, JAVA_5, IN_METHOD, false, read_anything) \
    X(RuntimeVisibleTypeAnnotations, JAVA_5, IN_DECLARATION, false, read_anything) \
    X(RuntimeInvisibleTypeAnnotations, JAVA_5, IN_DECLARATION, false, read_anything)

typedef enum AttributeKind {
#define X(name, since, places, repeats, reader) ATTRIBUTE_##name,
    ATTRIBUTES(X)
#undef X
        ATTRIBUTE_UNKNOWN
} AttributeKind;

static const struct AttributeRule {
    char name[38];
    uint8_t name_length, since, places;
    bool repeats;
} rules[] = {
#define X(name, since, places, repeats, reader) {#name, sizeof #name - 1, since, places, repeats},
    ATTRIBUTES(X)
#undef X
        {"", 0, 0, 0, true},
};

static bool parse_table(Parser *parser, Holder *holder, Bytes *table);

static AttributeKind kind_named(const Symbol *name, int version)
{
    for (AttributeKind kind = 0; kind < ATTRIBUTE_UNKNOWN; kind++)
        if (name->length == rules[kind].name_length && strcmp(name->text, rules[kind].name) == 0)
            return version >= rules[kind].since ? kind : ATTRIBUTE_UNKNOWN;
    return ATTRIBUTE_UNKNOWN;
}

static AttributeKind kind_at(Parser *parser, int index)
{
    TextFacts *facts = &parser->facts[index];
    if (!facts->attribute)
        facts->attribute = (uint8_t)(kind_named(text_at(parser, index), parser->version) + 1);
    return facts->attribute - 1;
}

static bool has_seen(const Holder *holder, AttributeKind kind)
{
    return holder->seen & 1U << kind;
}

static uint64_t key_of_four(uint16_t first, uint16_t second, uint16_t third, uint16_t fourth)
{
    return (uint64_t)first << 48 | (uint64_t)second << 32 | (uint64_t)third << 16 | fourth;
}

/* ---- Attributes of any declaration ---- */

static bool read_nothing(Parser *parser, Holder *holder)
{
    return true;
}

static bool read_anything(Parser *parser, Holder *holder)
{
    return take(parser, holder->length);
}

static bool read_synthetic(Parser *parser, Holder *holder)
{
    if (holder->field)
        holder->field->flags |= ACC_SYNTHETIC;
    else if (holder->method)
        holder->method->flags |= ACC_SYNTHETIC;
    else
        parser->file->flags |= ACC_SYNTHETIC;
    return true;
}

static bool read_signature(Parser *parser, Holder *holder)
{
    uint16_t index = take_u2(parser);
    if (holder->place == IN_CLASS)
        REQUIRE(parser, tag_at(parser, index) == CONSTANT_Utf8,
                "Invalid constant pool index %u in Signature attribute", index);
    REQUIRE(parser, tag_at(parser, index) == CONSTANT_Utf8,
            "Invalid Signature attribute at constant pool index %u", index);
    return true;
}

static bool read_annotations(Parser *parser, Holder *holder)
{
    Bytes contents = {take(parser, holder->length), holder->length};
    _Atomic uint16_t *traits = holder->field    ? &holder->field->traits
                               : holder->method ? &holder->method->traits
                                                : NULL;
    if (contents.data && traits && parser->options->annotations)
        *traits |= annotation_traits(&parser->file->pool, contents);
    return contents.data;
}

/* A count and that many Class entries. The two texts go around a bad index in the message. */
static bool read_class_list(Parser *parser, const char *fault, const char *fault_end)
{
    for (int count = take_u2(parser); count > 0; count--) {
        uint16_t index = take_u2(parser);
        REQUIRE(parser, tag_at(parser, index) == CONSTANT_Class, "%s %u%s", fault, index, fault_end);
    }
    return true;
}

/* ---- Attributes of fields and methods ---- */

static bool read_constant_value(Parser *parser, Holder *holder)
{
    if (!(holder->field->flags & ACC_STATIC)) {
        holder->seen &= ~(1U << ATTRIBUTE_ConstantValue);
        return read_anything(parser, holder);
    }
    uint16_t index = take_u2(parser);
    REQUIRE(parser, index > 0 && index < parser->file->pool.count,
            "Bad initial value index %u in ConstantValue attribute", index);
    int tag = tag_at(parser, index);
    const Symbol *type = holder->field->descriptor;
    char letter = type->text[0];
    REQUIRE(parser, letter != '[', "Unable to set initial value %u", index);
    if (letter == 'L') {
        REQUIRE(parser, tag == CONSTANT_String && TEXT_IS(type, "Ljava/lang/String;"),
                "Bad string initial value");
        return true;
    }
    int wanted = letter == 'J'   ? CONSTANT_Long
                 : letter == 'D' ? CONSTANT_Double
                 : letter == 'F' ? CONSTANT_Float
                                 : CONSTANT_Integer;
    REQUIRE(parser, tag == wanted, "Inconsistent constant value type");
    return true;
}

static bool read_exceptions(Parser *parser, Holder *holder)
{
    return read_class_list(parser, "Exception name has bad type at constant pool", "");
}

/* Reflection checks the items, as MalformedParametersException promises. */
static bool read_method_parameters(Parser *parser, Holder *holder)
{
    return take(parser, take_u1(parser) * (size_t)4);
}

/* ---- Code ---- */

static bool read_exception_table(Parser *parser, Method *method)
{
    method->handler_count = take_u2(parser);
    parser->file->handler_count += method->handler_count;
    for (int i = 0; i < method->handler_count; i++) {
        uint16_t start = take_u2(parser);
        uint16_t end = take_u2(parser);
        uint16_t handler = take_u2(parser);
        uint16_t type = take_u2(parser);
        REQUIRE(parser, start < end && end <= method->code_length, "Illegal exception table range");
        REQUIRE(parser, handler < method->code_length, "Illegal exception table handler");
        REQUIRE(parser, !type || tag_at(parser, type) == CONSTANT_Class,
                "Catch type in exception table has bad constant type");
    }
    return true;
}

static bool read_line_numbers(Parser *parser, Holder *holder)
{
    size_t count = take_u2(parser);
    REQUIRE(parser, holder->length == 2 + count * 4, "LineNumberTable attribute has wrong length");
    const uint8_t *lines = take(parser, count * 4);
    for (size_t i = 0; lines && parser->thorough && i < count; i++)
        REQUIRE(parser, read_u2(lines + i * 4) < holder->method->code_length,
                "Invalid pc in LineNumberTable");
    return lines;
}

static bool check_variable(Parser *parser, const Method *method, LocalVariable variable, AttributeKind kind)
{
    const char *table = rules[kind].name;
    uint16_t start = variable.start_pc, length = variable.length, name = variable.name, type = variable.type;
    REQUIRE(parser, start < method->code_length, "Invalid start_pc %u in %s", start, table);
    REQUIRE(parser, start + length <= method->code_length, "Invalid length %u in %s", length, table);
    REQUIRE(parser, tag_at(parser, name) == CONSTANT_Utf8, "Name index %u in %s has bad constant type", name,
            table);
    REQUIRE(parser, tag_at(parser, type) == CONSTANT_Utf8, "Signature index %u in %s has bad constant type",
            type, table);
    if (!parser->thorough)
        return true;
    bool generic = kind == ATTRIBUTE_LocalVariableTypeTable;
    if (!check_field_name(parser, name) || (!generic && !check_field_descriptor(parser, name, type)))
        return false;
    int slots = generic ? 1 : type_slots(text_at(parser, type)->text[0]);
    REQUIRE(parser, variable.slot + slots <= method->max_locals, "Invalid index %u in %s", variable.slot,
            table);
    return true;
}

static bool read_variable_table(Parser *parser, const Holder *holder, AttributeKind kind)
{
    const uint8_t *table = parser->at;
    uint32_t count = take_u2(parser);
    if (holder->length != 2 + count * LOCAL_VARIABLE_SIZE)
        return malformed(parser, "%s has wrong length", rules[kind].name);
    if (!take(parser, count * LOCAL_VARIABLE_SIZE))
        return false;
    for (uint32_t n = 0; n < count; n++)
        if (!check_variable(parser, holder->method, local_variable_at(table, (int)n), kind))
            return false;
    return true;
}

static bool read_variables(Parser *parser, Holder *holder)
{
    return read_variable_table(parser, holder, ATTRIBUTE_LocalVariableTable);
}

static bool read_variable_types(Parser *parser, Holder *holder)
{
    return read_variable_table(parser, holder, ATTRIBUTE_LocalVariableTypeTable);
}

/* A variable is its range, name and slot. No two are the same, and only they have generic types. */
static bool match_variables(Parser *parser, Bytes table, AttributeKind kind)
{
    for (AttributeWalk walk = attribute_walk(table); walk.left;) {
        Bytes contents;
        if (kind_at(parser, attribute_step(&walk, &contents)) != kind)
            continue;
        for (int n = 0; n < read_u2(contents.data); n++) {
            LocalVariable variable = local_variable_at(contents.data, n);
            uint16_t name = variable.name;
            uint64_t key = key_of_four(variable.start_pc, variable.length, name, variable.slot);
            if (kind == ATTRIBUTE_LocalVariableTable)
                REQUIRE(parser, key_set_add(&parser->keys, key),
                        "Duplicated LocalVariableTable attribute entry for '%s'",
                        text_at(parser, name)->text);
            else if (!key_set_has(&parser->keys, key))
                return refuse(parser, FORMAT_ERROR,
                              "LVTT entry for '%s' in class file %s does not match any LVT entry",
                              text_at(parser, name)->text, parser->name);
        }
    }
    return true;
}

static bool read_code(Parser *parser, Holder *holder)
{
    Method *method = holder->method;
    REQUIRE(parser, !(method->flags & (ACC_NATIVE | ACC_ABSTRACT)),
            "Code attribute in native or abstract methods");
    method->max_stack = take_u2(parser);
    method->max_locals = take_u2(parser);
    uint32_t length = take_u4(parser);
    REQUIRE(parser, method->argument_slots <= method->max_locals, "Arguments can't fit into locals");
    REQUIRE(parser, length > 0 && length <= UINT16_MAX, "Invalid method Code length %u", length);
    method->code_length = (uint16_t)length;
    method->bytecode = take(parser, length);

    Holder code = {.place = IN_CODE, .method = method};
    if (!read_exception_table(parser, method) || !parse_table(parser, &code, &method->code_attributes))
        return false;
    if (!parser->thorough || parser->version < JAVA_5 || !has_seen(&code, ATTRIBUTE_LocalVariableTable))
        return true;
    key_set_clear(&parser->keys, method->code_attributes.size / LOCAL_VARIABLE_SIZE);
    return match_variables(parser, method->code_attributes, ATTRIBUTE_LocalVariableTable) &&
           (!has_seen(&code, ATTRIBUTE_LocalVariableTypeTable) ||
            match_variables(parser, method->code_attributes, ATTRIBUTE_LocalVariableTypeTable));
}

/* ---- Attributes of classes ---- */

static bool read_source_file(Parser *parser, Holder *holder)
{
    uint16_t index = take_u2(parser);
    REQUIRE(parser, tag_at(parser, index) == CONSTANT_Utf8,
            "Invalid SourceFile attribute at constant pool index %u", index);
    return true;
}

static bool read_inner_class(Parser *parser)
{
    uint16_t inner = take_u2(parser);
    uint16_t outer = take_u2(parser);
    uint16_t name = take_u2(parser);
    uint16_t flags = take_u2(parser);
    REQUIRE(parser, tag_at(parser, inner) == CONSTANT_Class,
            "inner_class_info_index %u has bad constant type", inner);
    REQUIRE(parser, !outer || tag_at(parser, outer) == CONSTANT_Class,
            "outer_class_info_index %u has bad constant type", outer);
    REQUIRE(parser, !outer || pool_symbol(&parser->file->pool, outer)->text[0] != '[',
            "Outer class is an array class");
    REQUIRE(parser, !name || tag_at(parser, name) == CONSTANT_Utf8,
            "inner_name_index %u has bad constant type", name);
    if (!parser->thorough)
        return true;
    REQUIRE(parser, inner != outer, "Class is both outer and inner class");
    if (!check_class_flags(parser, &flags, true))
        return false;
    uint64_t key = key_of_four(inner, outer, name, flags);
    REQUIRE(parser, parser->version < JAVA_5 || key_set_add(&parser->keys, key),
            "Duplicate entry in InnerClasses attribute");
    return true;
}

static bool read_inner_classes(Parser *parser, Holder *holder)
{
    const uint8_t *start = parser->at;
    uint16_t count = take_u2(parser);
    if (parser->thorough)
        key_set_clear(&parser->keys, count);
    for (int i = 0; i < count; i++)
        if (!read_inner_class(parser))
            return false;
    size_t used = (size_t)(parser->at - start);
    /* Compilers before Java 5 could leave unused bytes at the end. */
    if (parser->version < JAVA_5 && used < holder->length)
        take(parser, holder->length - used);
    return true;
}

static bool read_enclosing_method(Parser *parser, Holder *holder)
{
    uint16_t cls = take_u2(parser);
    uint16_t method = take_u2(parser);
    REQUIRE(parser, cls, "Invalid class index in EnclosingMethod attribute");
    REQUIRE(parser, tag_at(parser, cls) == CONSTANT_Class,
            "Invalid or out-of-bounds class index in EnclosingMethod attribute");
    REQUIRE(parser, !method || tag_at(parser, method) == CONSTANT_NameAndType,
            "Invalid or out-of-bounds method index in EnclosingMethod attribute");
    return true;
}

static bool read_nest_host(Parser *parser, Holder *holder)
{
    REQUIRE(parser, !has_seen(holder, ATTRIBUTE_NestMembers),
            "Conflicting NestMembers and NestHost attributes");
    uint16_t index = take_u2(parser);
    REQUIRE(parser, tag_at(parser, index) == CONSTANT_Class,
            "Nest-host class_info_index %u has bad constant type", index);
    return true;
}

static bool read_nest_members(Parser *parser, Holder *holder)
{
    REQUIRE(parser, !has_seen(holder, ATTRIBUTE_NestHost), "Conflicting NestHost and NestMembers attributes");
    return read_class_list(parser, "Nest member class_info_index", " has bad constant type");
}

static bool read_permitted_subclasses(Parser *parser, Holder *holder)
{
    if (parser->file->flags & ACC_FINAL)
        return refuse(parser, FORMAT_ERROR, "PermittedSubclasses attribute in final class file %s",
                      parser->name);
    parser->file->traits |= TRAIT_SEALED;
    return read_class_list(parser, "Permitted subclass class_info_index", " has bad constant type");
}

static bool is_loadable(int tag)
{
    return (tag >= CONSTANT_Integer && tag <= CONSTANT_String) ||
           (tag >= CONSTANT_MethodHandle && tag <= CONSTANT_Dynamic);
}

static bool read_bootstrap_methods(Parser *parser, Holder *holder)
{
    uint16_t count = take_u2(parser);
    REQUIRE(parser, count >= parser->bootstraps_needed, "Short length on BootstrapMethods");
    for (int i = 0; i < count; i++) {
        uint16_t method = take_u2(parser);
        REQUIRE(parser, tag_at(parser, method) == CONSTANT_MethodHandle,
                "bootstrap_method_index %u has bad constant type", method);
        for (int arguments = take_u2(parser); arguments > 0; arguments--) {
            uint16_t argument = take_u2(parser);
            REQUIRE(parser, is_loadable(tag_at(parser, argument)), "argument_index %u has bad constant type",
                    argument);
        }
    }
    return true;
}

static bool read_record_component(Parser *parser)
{
    uint16_t name = take_u2(parser);
    uint16_t descriptor = take_u2(parser);
    REQUIRE(parser, tag_at(parser, name) == CONSTANT_Utf8,
            "Invalid constant pool index %u for name in Record attribute", name);
    REQUIRE(parser, tag_at(parser, descriptor) == CONSTANT_Utf8,
            "Invalid constant pool index %u for descriptor in Record attribute", descriptor);
    Bytes table;
    return check_field_name(parser, name) && check_field_descriptor(parser, name, descriptor) &&
           parse_table(parser, &(Holder){.place = IN_COMPONENT}, &table);
}

static bool read_record(Parser *parser, Holder *holder)
{
    ClassFile *file = parser->file;
    if ((file->flags & ACC_FINAL) && file->super_class &&
        TEXT_IS(pool_symbol(&file->pool, file->super_class), "java/lang/Record"))
        file->traits |= TRAIT_RECORD;
    for (int count = take_u2(parser); count > 0; count--)
        if (!read_record_component(parser))
            return false;
    return true;
}

/* ---- Tables of attributes ---- */

static bool read_contents(Parser *parser, Holder *holder, AttributeKind kind)
{
#define X(name, since, places, repeats, reader) \
    if (kind == ATTRIBUTE_##name) \
        return reader(parser, holder);
    ATTRIBUTES(X)
#undef X
    return read_anything(parser, holder);
}

static bool refuse_name(Parser *parser, AttributeLocation place, uint16_t index)
{
    if (place == IN_CLASS)
        return malformed(parser, "Attribute name has bad constant pool index %u", index);
    if (place == IN_FIELD)
        return malformed(parser, "Invalid field attribute index %u", index);
    const char *holder = place == IN_METHOD ? "method" : place == IN_CODE ? "code" : "Record";
    return malformed(parser, "Invalid %s attribute name index %u", holder, index);
}

static bool refuse_repeat(Parser *parser, AttributeLocation place, AttributeKind kind)
{
    if (kind == ATTRIBUTE_ConstantValue)
        return malformed(parser, "Duplicate ConstantValue attribute");
    const char *holder = place == IN_FIELD       ? " for field"
                         : place == IN_COMPONENT ? " for Record component"
                                                 : "";
    if (place == IN_METHOD && rules[kind].since >= JAVA_5)
        holder = " for method";
    return malformed(parser, "Multiple %s attributes%s", rules[kind].name, holder);
}

static bool refuse_length(Parser *parser, const Holder *holder, AttributeKind kind)
{
    const char *name = rules[kind].name;
    switch (kind) {
    case ATTRIBUTE_Code: return malformed(parser, "Code segment has wrong length");
    case ATTRIBUTE_BootstrapMethods: return malformed(parser, "Bad length on BootstrapMethods");
    case ATTRIBUTE_Exceptions:
    case ATTRIBUTE_Record: return malformed(parser, "%s attribute has wrong length", name);
    case ATTRIBUTE_Signature:
    case ATTRIBUTE_EnclosingMethod:
        return malformed(parser, "%s %s attribute length %u", holder->method ? "Invalid" : "Wrong", name,
                         holder->length);
    case ATTRIBUTE_ConstantValue:
    case ATTRIBUTE_MethodParameters:
    case ATTRIBUTE_Synthetic:
    case ATTRIBUTE_Deprecated: {
        const char *place = holder->field ? "field" : holder->method ? "method" : "classfile";
        return malformed(parser, "Invalid %s %s attribute length %u", name, place, holder->length);
    }
    default: return malformed(parser, "Wrong %s attribute length", name);
    }
}

static bool parse_attribute(Parser *parser, Holder *holder)
{
    const uint8_t *header = take(parser, 6);
    if (!header)
        return false;
    uint16_t name = read_u2(header);
    holder->length = read_u4(header + 2);
    if (tag_at(parser, name) != CONSTANT_Utf8)
        return refuse_name(parser, holder->place, name);

    AttributeKind kind = kind_at(parser, name);
    if (!(rules[kind].places & holder->place))
        kind = ATTRIBUTE_UNKNOWN;
    if (has_seen(holder, kind) && !rules[kind].repeats)
        return refuse_repeat(parser, holder->place, kind);
    holder->seen |= 1U << kind;
    const uint8_t *start = parser->at;
    return read_contents(parser, holder, kind) &&
           ((size_t)(parser->at - start) == holder->length || refuse_length(parser, holder, kind));
}

static bool parse_table(Parser *parser, Holder *holder, Bytes *table)
{
    const uint8_t *start = parser->at;
    for (int count = take_u2(parser); count > 0; count--)
        if (!parse_attribute(parser, holder))
            return false;
    *table = (Bytes){start, (uint32_t)(parser->at - start)};
    return !parser->file->error;
}

bool parse_field_attributes(Parser *parser, Field *field)
{
    return parse_table(parser, &(Holder){.place = IN_FIELD, .field = field}, &field->attributes);
}

bool parse_method_attributes(Parser *parser, Method *method)
{
    if (!parse_table(parser, &(Holder){.place = IN_METHOD, .method = method}, &method->attributes))
        return false;
    REQUIRE(parser, method->bytecode || (method->flags & (ACC_NATIVE | ACC_ABSTRACT)),
            "Absent Code attribute in method that is not native or abstract");
    return true;
}

bool parse_class_attributes(Parser *parser)
{
    Holder holder = {.place = IN_CLASS};
    if (!parse_table(parser, &holder, &parser->file->attributes))
        return false;
    REQUIRE(parser, !parser->bootstraps_needed || has_seen(&holder, ATTRIBUTE_BootstrapMethods),
            "Missing BootstrapMethods attribute");
    return true;
}

int attribute_first_version(const Symbol *name)
{
    return rules[kind_named(name, UINT16_MAX)].since;
}
