/* parser.c: the ClassFile structure, from its magic number to its last attribute (JVMS 4.1, 4.5, 4.6).
 *
 * One pass reads and checks. Attributes are not unpacked, but for the few items of Code that running a
 * method needs. The errors and their messages are java's. */
#include "parser.h"

#include <stdio.h>

enum { MAX_ARGUMENT_SLOTS = 255 };

#define MAGIC 0xcafebabeU

/* ---- Errors ---- */

static void record_error(Parser *parser, const char *error_class, const char *format, va_list arguments)
{
    parser->file->error_class = error_class;
    if (vasprintf(&parser->file->error, format, arguments) < 0)
        fatal("out of memory");
}

bool refuse(Parser *parser, const char *error_class, const char *format, ...)
{
    if (parser->file->error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    record_error(parser, error_class, format, arguments);
    va_end(arguments);
    return false;
}

bool malformed(Parser *parser, const char *format, ...)
{
    if (parser->file->error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    record_error(parser, FORMAT_ERROR, format, arguments);
    va_end(arguments);
    AUTO_FREE char *problem = parser->file->error;
    parser->file->error = checked_format("%s in class file %s", problem, parser->name);
    return false;
}

/* ---- The header ---- */

static bool check_version(Parser *parser, unsigned major, unsigned minor)
{
    const char *error = JAVA_LANG(UnsupportedClassVersionError);
    unsigned newest = parser->options->newest_version;
    if (major < JAVA_1)
        return refuse(parser, error,
                      "%s (class file version %u.%u) was compiled with an invalid major version",
                      parser->name, major, minor);
    if (major > newest)
        return refuse(parser, error,
                      "%s has been compiled by a more recent version of the Java Runtime (class file "
                      "version %u.%u), this version of the Java Runtime only recognizes class file "
                      "versions up to %u.0",
                      parser->name, major, minor, newest);
    if (major < JAVA_12 || minor == 0)
        return true;
    if (minor != PREVIEW_MINOR_VERSION)
        return refuse(parser, error,
                      "%s (class file version %u.%u) was compiled with an invalid non-zero minor version",
                      parser->name, major, minor);
    if (major != newest)
        return refuse(parser, error,
                      "%s (class file version %u.%u) was compiled with preview features that are "
                      "unsupported. This version of the Java Runtime only recognizes preview features for "
                      "class file version %u.%u",
                      parser->name, major, minor, newest, minor);
    return parser->options->enable_preview ||
           refuse(parser, error,
                  "Preview features are not enabled for %s (class file version %u.%u). Try running with "
                  "'--enable-preview'",
                  parser->name, major, minor);
}

static bool parse_header(Parser *parser)
{
    const uint8_t *header = take(parser, 8);
    if (!header)
        return false;
    REQUIRE(parser, read_u4(header) == MAGIC, "Incompatible magic value %u", read_u4(header));
    parser->file->minor_version = read_u2(header + 4);
    parser->file->major_version = parser->version = read_u2(header + 6);
    return check_version(parser, parser->version, parser->file->minor_version);
}

/* ---- The class and its supertypes ---- */

static bool parse_this_class(Parser *parser)
{
    ClassFile *file = parser->file;
    file->flags = take_u2(parser);
    file->this_class = take_u2(parser);
    if (!check_class_flags(parser, &file->flags, false))
        return false;
    REQUIRE(parser, !parser->module_tag, "Unknown constant tag %d", parser->module_tag);
    if (tag_at(parser, file->this_class) != CONSTANT_Class)
        return malformed(parser, "Invalid this class index %u in constant pool", file->this_class);
    file->name = pool_symbol(&file->pool, file->this_class);
    REQUIRE(parser, file->name->text[0] != '[', "Bad class name");
    parser->name = file->name->text;
    return true;
}

static bool parse_super_class(Parser *parser)
{
    ClassFile *file = parser->file;
    uint16_t index = file->super_class = take_u2(parser);
    if (!index && TEXT_IS(file->name, "java/lang/Object"))
        return true;
    REQUIRE(parser, tag_at(parser, index) == CONSTANT_Class, "Invalid superclass index %u", index);
    const Symbol *name = pool_symbol(&file->pool, index);
    REQUIRE(parser, name->text[0] != '[', "Bad superclass name");
    REQUIRE(parser, !(file->flags & ACC_INTERFACE) || TEXT_IS(name, "java/lang/Object"),
            "Interfaces must have java.lang.Object as superclass");
    return true;
}

static bool parse_interfaces(Parser *parser)
{
    ClassFile *file = parser->file;
    file->interface_count = take_u2(parser);
    file->interfaces = parser->at;
    REQUIRE(parser, file->super_class || !file->interface_count,
            "java.lang.Object cannot implement an interface");
    bool may_repeat = parser->thorough && file->interface_count > 1;
    if (may_repeat)
        key_set_clear(&parser->keys, file->interface_count);
    for (uint32_t i = 0; i < file->interface_count; i++) {
        uint16_t index = take_u2(parser);
        REQUIRE(parser, tag_at(parser, index) == CONSTANT_Class,
                "Interface name has bad constant pool index %u", index);
        const Symbol *name = pool_symbol(&file->pool, index);
        REQUIRE(parser, name->text[0] != '[', "Bad interface name");
        REQUIRE(parser, !may_repeat || key_set_add(&parser->keys, (uintptr_t)name),
                "Duplicate interface name \"%s\"", name->text);
    }
    return true;
}

/* ---- Fields and methods ---- */

/* Reads fields_count or methods_count, which a short file cannot use to claim much memory. */
static uint32_t take_member_count(Parser *parser)
{
    enum { SMALLEST_MEMBER = 8 };
    size_t count = take_u2(parser);
    if (count * SMALLEST_MEMBER > (size_t)(parser->end - parser->at)) {
        take(parser, count * SMALLEST_MEMBER);
        return 0;
    }
    return (uint32_t)count;
}

static bool parse_field(Parser *parser, Field *field)
{
    field->flags = take_u2(parser);
    uint16_t name = take_u2(parser);
    uint16_t descriptor = take_u2(parser);
    if (!check_field_flags(parser, field))
        return false;
    REQUIRE(parser, tag_at(parser, name) == CONSTANT_Utf8, "Invalid constant pool index %u for field name",
            name);
    REQUIRE(parser, tag_at(parser, descriptor) == CONSTANT_Utf8,
            "Invalid constant pool index %u for field signature", descriptor);
    field->name = text_at(parser, name);
    field->descriptor = text_at(parser, descriptor);
    return (!parser->thorough || check_field_name(parser, name)) &&
           check_field_descriptor(parser, name, descriptor) && parse_field_attributes(parser, field);
}

static bool parse_fields(Parser *parser)
{
    ClassFile *file = parser->file;
    file->field_count = take_member_count(parser);
    file->fields = checked_calloc(file->field_count, sizeof(Field));
    file->field_index = member_index_new(file->field_count);
    for (uint32_t i = 0; i < file->field_count; i++) {
        Field *field = &file->fields[i];
        if (!parse_field(parser, field))
            return false;
        REQUIRE(parser, fields_enter(file->fields, file->field_index, i) || !parser->thorough,
                "Duplicate field name \"%s\" with signature \"%s\"", field->name->text,
                field->descriptor->text);
    }
    return true;
}

static bool parse_method(Parser *parser, Method *method)
{
    method->flags = take_u2(parser);
    uint16_t name = take_u2(parser);
    uint16_t descriptor = take_u2(parser);
    REQUIRE(parser, tag_at(parser, name) == CONSTANT_Utf8, "Illegal constant pool index %u for method name",
            name);
    REQUIRE(parser, tag_at(parser, descriptor) == CONSTANT_Utf8,
            "Illegal constant pool index %u for method signature", descriptor);
    method->name = text_at(parser, name);
    method->descriptor = text_at(parser, descriptor);
    if ((parser->thorough && !check_method_name(parser, name)) || !check_method_flags(parser, method) ||
        !check_method_descriptor(parser, name, descriptor))
        return false;

    const TextFacts *facts = &parser->facts[descriptor];
    method->argument_slots = facts->argument_slots + !(method->flags & ACC_STATIC);
    method->return_type = facts->return_type;
    REQUIRE(parser, !facts->too_many_arguments && method->argument_slots <= MAX_ARGUMENT_SLOTS,
            "Too many arguments in method signature");
    return parse_method_attributes(parser, method);
}

static bool parse_methods(Parser *parser)
{
    ClassFile *file = parser->file;
    file->method_count = take_member_count(parser);
    file->methods = checked_calloc(file->method_count, sizeof(Method));
    file->method_index = member_index_new(file->method_count);
    for (uint32_t i = 0; i < file->method_count; i++) {
        Method *method = &file->methods[i];
        if (!parse_method(parser, method))
            return false;
        REQUIRE(parser, methods_enter(file->methods, file->method_index, i) || !parser->thorough,
                "Duplicate method name \"%s\" with signature \"%s\"", method->name->text,
                method->descriptor->text);
        if ((file->flags & ACC_INTERFACE) && !(method->flags & (ACC_ABSTRACT | ACC_STATIC)))
            file->traits |= TRAIT_DEFAULT_METHODS;
    }
    return true;
}

/* An exception table lies right after its method's code and its own length. */
static void unpack_handlers(ClassFile *file)
{
    if (!file->handler_count)
        return;
    ExceptionHandler *next = file->handlers = checked_calloc(file->handler_count, sizeof *next);
    for (Method *method = file->methods; method < file->methods + file->method_count; method++) {
        if (!method->handler_count)
            continue;
        method->handlers = next;
        const uint8_t *item = method->bytecode + method->code_length + 2;
        for (int i = 0; i < method->handler_count; i++, item += 8)
            *next++ =
                (ExceptionHandler){read_u2(item), read_u2(item + 2), read_u2(item + 4), read_u2(item + 6)};
    }
}

static bool parse_body(Parser *parser)
{
    ClassFile *file = parser->file;
    file->body = (Bytes){parser->at, (uint32_t)(parser->end - parser->at)};
    if (!parse_fields(parser) || !parse_methods(parser) || !parse_class_attributes(parser))
        return false;
    if (parser->at != parser->end)
        return refuse(parser, FORMAT_ERROR, "Extra bytes at the end of class file %s", parser->name);
    if (file->error)
        return false;
    unpack_handlers(file);
    return true;
}

bool classfile_parse(ClassFile *file, const uint8_t *bytes, size_t size, const ParseOptions *options)
{
    *file = (ClassFile){0};
    PoolText texts[TEXT_BATCH];
    Parser parser = {
        .texts = texts,
        .at = bytes,
        .end = size ? bytes + MIN(size, INT32_MAX) : bytes,
        .file = file,
        .options = options,
        .name = options->name ? options->name : "<Unknown>",
        .thorough = !options->trusted,
    };
    bool parsed = parse_header(&parser) && parse_constant_pool(&parser) && parse_this_class(&parser) &&
                  parse_super_class(&parser) && parse_interfaces(&parser) && parse_body(&parser);
    buffer_free(&parser.keys.memory);
    return parsed;
}

void classfile_complete(ClassFile *file)
{
    file->field_index = member_index_new(file->field_count);
    for (uint32_t i = 0; i < file->field_count; i++)
        fields_enter(file->fields, file->field_index, i);
    file->method_index = member_index_new(file->method_count);
    for (uint32_t i = 0; i < file->method_count; i++)
        methods_enter(file->methods, file->method_index, i);
    unpack_handlers(file);
}

void classfile_free(ClassFile *file)
{
    free(file->pool.entries);
    free(file->fields);
    free(file->methods);
    free(file->field_index.slots);
    free(file->method_index.slots);
    free(file->handlers);
    free(file->error);
}
