/* patterns.c: the patterns by which an option names methods. docs/watching.md has their forms. */
#include "observer.h"

#include <fnmatch.h>

void method_patterns_add(MethodPatterns *patterns, const char *list)
{
    do {
        size_t length = strcspn(list, ",");
        patterns->has_program |= length == 0;
        if (length) {
            buffer_append(&patterns->texts, list, length);
            buffer_extend(&patterns->texts, 1);
        }
        list += length;
    } while (*list++);
}

/* A pattern may leave out the package, and the classes around a nested one. */
static bool matches(const char *pattern, const char *name, size_t class_length)
{
    for (size_t i = 0; i < class_length; i++)
        if ((i == 0 || name[i - 1] == '.' || name[i - 1] == '$') &&
            fnmatch(pattern, name + i, FNM_NOESCAPE) == 0)
            return true;
    return false;
}

bool method_patterns_match(const MethodPatterns *patterns, const Method *method)
{
    const Class *cls = method->owner;
    if (patterns->has_program && class_is_programs(cls))
        return true;
    if (!patterns->texts.size || (cls->traits | method->traits) & TRAIT_HIDDEN)
        return false;
    AUTO_FREE char *class_name = class_binary_name(cls);
    AUTO_FREE char *name = checked_format("%s.%s", class_name, method->name->text);
    size_t length = strlen(class_name);
    for (const char *at = patterns->texts.data; at < patterns->texts.data + patterns->texts.size;
         at += strlen(at) + 1)
        if (matches(at, class_name, length) || matches(at, name, length))
            return true;
    return false;
}
