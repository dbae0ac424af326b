/* parsing.c: from the bytes of a class that is being defined to its ClassFile, by the shortest way there is.
 *
 * The class may have been parsed ahead, or by an earlier run. Agents come before both, and may change it. */
#include "loaders.h"

#include "cjvm/runtime/events.h"
#include "cjvm/runtime/options.h"

static ParseOptions parse_options(const ClassDefinition *definition)
{
    const Class *object = vm->known.object_class;
    return (ParseOptions){
        .intern = symbols_intern,
        .loader = definition->loader,
        .name = definition->name ? definition->name->text : NULL,
        .newest_version = object ? object->major_version : UINT16_MAX, /* The JDK's own. */
        .enable_preview = options.enable_preview,
        .trusted = definition->trusted || !options.verify,
        .annotations = definition->trusted || loader_is_the_jdks(definition->loader),
    };
}

static bool unpack(ClassDefinition *definition)
{
    Resource *resource = &definition->found->resource;
    bool sound = resource_unpack(resource);
    definition->bytes = resource->bytes;
    return sound;
}

static bool parse_plain(const ClassDefinition *definition, const ParseOptions *parsing, ParsedClass *parsed)
{
    return class_cache_read_plain(&parsed->note, definition, &parsed->file) ||
           classfile_parse(&parsed->file, definition->bytes, definition->size, parsing);
}

bool class_parse(Thread *thread, ClassDefinition *definition, ParsedClass *parsed)
{
    FoundClass *found = definition->found;
    bool has_agents = !definition->hidden && event_is_wanted(EVENT_CLASS_FILE_READ);
    if (found && found->parsed && !has_agents) {
        *parsed = *found->parsed;
        found->parsed->file = (ClassFile){0};
        return true;
    }
    ParseOptions parsing = parse_options(definition);
    parsed->note = class_cache_note(definition, &parsing);
    if (found && !has_agents && class_cache_read_packed(&parsed->note, definition, &parsed->file))
        return true;
    if (found && !unpack(definition))
        return false;
    if (has_agents)
        EMIT(EVENT_CLASS_FILE_READ, .thread = thread, .definition = definition);
    return parse_plain(definition, &parsing, parsed) ||
           throw_new(thread, parsed->file.error_class, "%s", parsed->file.error);
}

bool class_parse_ahead(Loader *loader, const Symbol *name, FoundClass *found)
{
    ClassDefinition definition = {
        .loader = loader, .name = name, .size = found->resource.size, .found = found};
    ParseOptions parsing = parse_options(&definition);
    ParsedClass parsed = {.note = class_cache_note(&definition, &parsing)};
    if (!class_cache_read_packed(&parsed.note, &definition, &parsed.file) &&
        (!unpack(&definition) || !parse_plain(&definition, &parsing, &parsed))) {
        classfile_free(&parsed.file);
        return false;
    }
    found->parsed = memcpy(checked_calloc(1, sizeof parsed), &parsed, sizeof parsed);
    return true;
}
