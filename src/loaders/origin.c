/* origin.c: says which module and loader a class belongs to, in the words of java's messages. */
#include "loaders.h"

static char *class_loader_describe(const Object *class_loader)
{
    if (!class_loader)
        return checked_format("'bootstrap'");
    /* Null only until the constructor has finished. */
    const Object *name = class_loader_name_and_id(class_loader);
    return name ? string_to_utf8(name) : class_binary_name(class_of(class_loader));
}

char *loader_describe(const Loader *loader)
{
    return class_loader_describe(loader_object(loader));
}

/* The JDK's own modules all have the JDK's version, so messages leave it out. */
static bool shows_version(const Module *module)
{
    const char *location = module->location && module->loader->permanent ? module->location->text : "";
    return module->version && !text_starts_with(location, "jrt:/java.") &&
           !text_starts_with(location, "jrt:/jdk.");
}

static void print_origin(Buffer *out, const Class *cls, const char *verb)
{
    const Module *module = class_module(cls);
    AUTO_FREE char *name = class_binary_name(cls), *loader = loader_describe(cls->loader);
    buffer_printf(out, "%s %s in ", name, verb);
    if (module->name)
        buffer_printf(out, "module %s", module->name->text);
    else
        buffer_printf(out, "unnamed module");
    if (shows_version(module))
        buffer_printf(out, "@%s", module->version->text);
    buffer_printf(out, " of loader %s", loader);
}

char *classes_describe_origin(const Class *first, const Class *second_or_null)
{
    Buffer text = {0};
    if (second_or_null && class_module(first) == class_module(second_or_null)) {
        AUTO_FREE char *name = class_binary_name(first);
        buffer_printf(&text, "%s and ", name);
        print_origin(&text, second_or_null, "are");
        return text.data;
    }
    print_origin(&text, first, "is");
    if (second_or_null) {
        buffer_printf(&text, "; ");
        print_origin(&text, second_or_null, "is");
    }
    return text.data;
}

char *class_describe_origin_and_parent(const Class *cls)
{
    Buffer text = {0};
    print_origin(&text, cls, "is");
    if (!cls->loader->permanent) {
        AUTO_FREE char *parent = class_loader_describe(class_loader_parent(loader_object(cls->loader)));
        buffer_printf(&text, ", parent loader %s", parent);
    }
    return text.data;
}

char *describe_origins(const Class *first, const Class *second)
{
    MESSAGE_PARTS;
    return checked_format("%s; %s", PART(class_describe_origin_and_parent(first)),
                          PART(class_describe_origin_and_parent(second)));
}
