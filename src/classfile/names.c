/* names.c: the forms of names and descriptors (JVMS 4.2, 4.3).
 *
 * The scanners rely on the NUL after a symbol, which belongs to no name and so stops each of them. */
#include "parser.h"

typedef enum TextUse {
    AS_CLASS_NAME = 1,
    AS_FIELD_NAME = 2,
    AS_METHOD_NAME = 4,
    AS_FIELD_DESCRIPTOR = 8,
    AS_METHOD_DESCRIPTOR = 16,
} TextUse;

/* ---- Scanners. Each returns the end of what it scans, or NULL if that is not there. ---- */

static const char *scan_unqualified_name(const char *start)
{
    static const bool ends_name[256] = {[0] = true, ['.'] = true, [';'] = true, ['['] = true, ['/'] = true};
    const char *at = start;
    while (!ends_name[(uint8_t)*at])
        at++;
    return at == start ? NULL : at;
}

static const char *scan_binary_name(const char *at)
{
    while ((at = scan_unqualified_name(at)) && *at == '/')
        at++;
    return at;
}

static const char *scan_field_type(const char *start, bool thorough)
{
    const char *at = start;
    while (*at == '[')
        at++;
    if (at - start > MAX_DIMENSIONS)
        return NULL;
    switch (*at) {
#define X(letter, name, wrapper) case letter:
        PRIMITIVE_TYPES(X)
#undef X
        return at + 1;
    case 'L':
        at = thorough ? scan_binary_name(at + 1) : strchr(at, ';');
        return at && *at == ';' ? at + 1 : NULL;
    default: return NULL;
    }
}

static const char *scan_method_descriptor(const char *at, bool thorough, TextFacts *facts)
{
    if (*at++ != '(')
        return NULL;
    uint32_t slots = 0;
    while (*at != ')') {
        slots += (uint32_t)type_slots(*at);
        if (!(at = scan_field_type(at, thorough)))
            return NULL;
    }
    at++;
    facts->argument_slots = (uint8_t)slots;
    facts->too_many_arguments = slots > UINT8_MAX;
    facts->return_type = (char)(*at == '[' ? 'L' : *at);
    return *at == 'V' ? at + 1 : scan_field_type(at, thorough);
}

static const char *scan_class_name(const char *at)
{
    return *at == '[' ? scan_field_type(at, true) : scan_binary_name(at);
}

bool class_name_is_valid(const char *name, size_t length)
{
    return scan_class_name(name) == name + length;
}

/* Before Java 5 a name was made of Java identifiers. */
static bool suits_version(const Parser *parser, const char *name)
{
    if (parser->version >= JAVA_5 || *name == '[')
        return true;
    for (const char *at = name; *at; at++)
        if (!is_java_letter((uint8_t)*at) && *at != '/' && (at == name || *at < '0' || *at > '9'))
            return false;
    return true;
}

/* ---- Checks of pool entries ---- */

static bool is_known(const Parser *parser, int index, TextUse use)
{
    return parser->facts[index].valid_as & use;
}

/* Notes that an entry is valid for that use, if a scanner stopped just at its end. */
static bool accept(Parser *parser, int index, TextUse use, const char *end)
{
    const Symbol *symbol = text_at(parser, index);
    if (end != symbol->text + symbol->length)
        return false;
    parser->facts[index].valid_as |= use;
    return true;
}

/* Looks for the two faults of a field type that java reports with messages of their own. */
static bool check_type_faults(Parser *parser, const char *type)
{
    size_t dimensions = strspn(type, "[");
    REQUIRE(parser, dimensions <= MAX_DIMENSIONS, "Array type descriptor has more than 255 dimensions");
    REQUIRE(parser, type[dimensions] != 'L' || !strchr(type, ';') || scan_field_type(type, true),
            "Class name is empty or contains illegal character in descriptor");
    return true;
}

bool check_class_name(Parser *parser, int index)
{
    const char *name = text_at(parser, index)->text;
    return is_known(parser, index, AS_CLASS_NAME) ||
           (suits_version(parser, name) && accept(parser, index, AS_CLASS_NAME, scan_class_name(name))) ||
           ((*name != '[' || check_type_faults(parser, name)) &&
            malformed(parser, "Illegal class name \"%s\"", name));
}

bool check_field_name(Parser *parser, int index)
{
    const char *name = text_at(parser, index)->text;
    return is_known(parser, index, AS_FIELD_NAME) ||
           (suits_version(parser, name) &&
            accept(parser, index, AS_FIELD_NAME, scan_unqualified_name(name))) ||
           refuse(parser, FORMAT_ERROR, "Illegal field name \"%s\" in class %s", name, parser->name);
}

bool check_method_name(Parser *parser, int index)
{
    const Symbol *symbol = text_at(parser, index);
    const char *name = symbol->text;
    if (is_known(parser, index, AS_METHOD_NAME) || TEXT_IS(symbol, "<init>") || TEXT_IS(symbol, "<clinit>"))
        return true;
    return (suits_version(parser, name) && !strchr(name, '<') && !strchr(name, '>') &&
            accept(parser, index, AS_METHOD_NAME, scan_unqualified_name(name))) ||
           refuse(parser, FORMAT_ERROR, "Illegal method name \"%s\" in class %s", name, parser->name);
}

bool refuse_descriptor(Parser *parser, const char *kind, int name, int index)
{
    return refuse(parser, FORMAT_ERROR, "%s \"%s\" in class %s has illegal signature \"%s\"", kind,
                  name ? text_at(parser, name)->text : "", parser->name, text_at(parser, index)->text);
}

static bool refuse_types(Parser *parser, const char *kind, int name, int index)
{
    const char *type = text_at(parser, index)->text;
    if (*kind == 'M' && *type == '(')
        type++;
    for (const char *end; *kind == 'M' && (end = scan_field_type(type, true));)
        type = end + (*end == ')');
    return check_type_faults(parser, type) && refuse_descriptor(parser, kind, name, index);
}

bool check_field_descriptor(Parser *parser, int name, int index)
{
    const char *text = text_at(parser, index)->text;
    return is_known(parser, index, AS_FIELD_DESCRIPTOR) ||
           accept(parser, index, AS_FIELD_DESCRIPTOR, scan_field_type(text, parser->thorough)) ||
           refuse_types(parser, "Field", name, index);
}

bool check_method_descriptor(Parser *parser, int name, int index)
{
    const char *text = text_at(parser, index)->text;
    TextFacts *facts = &parser->facts[index];
    if (!is_known(parser, index, AS_METHOD_DESCRIPTOR) &&
        !accept(parser, index, AS_METHOD_DESCRIPTOR, scan_method_descriptor(text, parser->thorough, facts)))
        return refuse_types(parser, "Method", name, index);
    if (!name || text_at(parser, name)->text[0] != '<')
        return true;
    bool takes_nothing = parser->version >= JAVA_7 && TEXT_IS(text_at(parser, name), "<clinit>");
    return (facts->return_type == 'V' && (!takes_nothing || text[1] == ')')) ||
           refuse_descriptor(parser, "Method", name, index);
}
