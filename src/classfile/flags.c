/* flags.c: which access flags go together (JVMS 4.1, 4.5, 4.6). Older versions are held to less. */
#include "parser.h"

enum {
    FIELD_FLAGS =
        VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_VOLATILE | ACC_TRANSIENT | ACC_SYNTHETIC | ACC_ENUM,
    METHOD_FLAGS = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS |
                   ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT | ACC_SYNTHETIC,
};

static bool has_all(int flags, int wanted)
{
    return (flags & wanted) == wanted;
}

static bool has_several(int flags, int among)
{
    return (flags & among) & ((flags & among) - 1);
}

/* Gives `flags` if the class file has that version or a later one, and otherwise 0. */
static int since(const Parser *parser, int version, int flags)
{
    return parser->version >= version ? flags : 0;
}

static bool class_flags_are_legal(const Parser *parser, int flags)
{
    if (has_all(flags, ACC_ABSTRACT | ACC_FINAL))
        return false;
    if (flags & ACC_INTERFACE)
        return (flags & ACC_ABSTRACT) && !(flags & since(parser, JAVA_5, ACC_SUPER | ACC_ENUM));
    return !(flags & since(parser, JAVA_5, ACC_ANNOTATION));
}

bool check_class_flags(Parser *parser, uint16_t *flags, bool inner)
{
    if (*flags & since(parser, JAVA_9, ACC_MODULE))
        return refuse(parser, JAVA_LANG(NoClassDefFoundError),
                      "%s is not a class because access_flag ACC_MODULE is set", parser->name);
    *flags &= inner ? INNER_CLASS_FLAGS : CLASS_FLAGS;
    if ((*flags & ACC_INTERFACE) && parser->version < JAVA_6)
        *flags |= ACC_ABSTRACT;
    return !parser->thorough || class_flags_are_legal(parser, *flags) ||
           refuse(parser, FORMAT_ERROR, "Illegal class modifiers in class %s: 0x%X", parser->name, *flags);
}

static bool field_flags_are_legal(const Parser *parser, int flags)
{
    if (has_several(flags, VISIBILITY) || has_all(flags, ACC_FINAL | ACC_VOLATILE))
        return false;
    return !(parser->file->flags & ACC_INTERFACE) ||
           (has_all(flags, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) &&
            !(flags & (ACC_TRANSIENT | since(parser, JAVA_5, ACC_ENUM))));
}

bool check_field_flags(Parser *parser, Field *field)
{
    field->flags &= FIELD_FLAGS;
    return !parser->thorough || field_flags_are_legal(parser, field->flags) ||
           refuse(parser, FORMAT_ERROR, "Illegal field modifiers in class %s: 0x%X", parser->name,
                  field->flags);
}

static bool method_flags_are_legal(const Parser *parser, int flags, bool constructor)
{
    if (parser->file->flags & ACC_INTERFACE) {
        if (parser->version < JAVA_8 && !has_all(flags, ACC_PUBLIC | ACC_ABSTRACT))
            return false;
        if (parser->version < JAVA_5)
            return !(flags & (ACC_STATIC | ACC_FINAL | ACC_NATIVE));
        if (!(flags & VISIBILITY) || (flags & (ACC_PROTECTED | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE)))
            return false;
    } else if (constructor && (flags & (ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE |
                                        ACC_ABSTRACT | since(parser, JAVA_5, ACC_BRIDGE)))) {
        return false;
    }
    int strict = parser->version < JAVA_17 ? ACC_STRICT : 0;
    int never_abstract =
        ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_NATIVE | since(parser, JAVA_5, ACC_SYNCHRONIZED | strict);
    return !has_several(flags, VISIBILITY) && !((flags & ACC_ABSTRACT) && (flags & never_abstract));
}

bool check_method_flags(Parser *parser, Method *method)
{
    if (TEXT_IS(method->name, "<clinit>")) {
        REQUIRE(parser, parser->version < JAVA_7 || (method->flags & ACC_STATIC),
                "Method <clinit> is not static");
        method->flags = ACC_STATIC;
        return true;
    }
    method->flags &= METHOD_FLAGS;
    if (!parser->thorough)
        return true;
    bool constructor = TEXT_IS(method->name, "<init>");
    if (!method_flags_are_legal(parser, method->flags, constructor))
        return refuse(parser, FORMAT_ERROR, "Method %s in class %s has illegal modifiers: 0x%X",
                      method->name->text, parser->name, method->flags);
    return !constructor || !(parser->file->flags & ACC_INTERFACE) ||
           refuse(parser, FORMAT_ERROR, "Interface cannot have a method named <init>, class file %s",
                  parser->name);
}
