/* members.c: finding the library's private members, and checking those of members.h. */
#include "guard.h"

#include "cjvm/runtime/options.h"

#include <stdio.h>

typedef struct Requirement {
    const char *text; /* The class and the members, run together. */
    uint8_t class_length, first_jdk, last_jdk;
} Requirement;

static const Requirement requirements[] = {
#define REQUIRED(class_name, first, last, members) {class_name members, sizeof(class_name) - 1, first, last},
#include "members.h"
};

/* To go on would be to read or write some other part of an object. */
_Noreturn static void give_up(const char *class_name, const char *name, int length)
{
    AUTO_FREE char *dotted = text_replace(checked_format("%s", class_name), '/', '.');
    fprintf(stderr,
            "Error: cjvm cannot run on this class library. It needs the private member %s.%.*s,\n"
            "which is missing or has another type. If the JDK is unmodified, update cjvm.\n",
            dotted, length, name);
    _Exit(EXIT_FAILURE);
}

/* ---- Offsets ---- */

uint32_t boot_field_offset(const char *class_name, const char *name)
{
    const Class *cls = class_find_loaded(vm->boot_loader, symbol_of(class_name));
    return cls ? field_offset_in(cls, name) : 0;
}

uint32_t required_field_offset(const char *class_name, const char *name)
{
    uint32_t offset = boot_field_offset(class_name, name);
    if (!offset)
        give_up(class_name, name, (int)strlen(name));
    return offset;
}

/* ---- Checking ---- */

/* `word` is as members.h has it. */
static bool is_member(const char *word, const Symbol *name, const Symbol *descriptor)
{
    if (word[0] != name->text[0] || strncmp(word, name->text, name->length) != 0 || word[name->length] != ':')
        return false;
    const char *type = word + name->length + 1;
    return !strncmp(type, descriptor->text, strcspn(type, " "));
}

static void check(const Requirement *requirement, const ClassFile *file)
{
    for (const char *word = requirement->text + requirement->class_length; *word;
         word = strchr(word, ' ') + 1) {
        bool found = false;
        for (uint32_t i = 0; !found && i < file->field_count; i++)
            found = is_member(word, file->fields[i].name, file->fields[i].descriptor);
        for (uint32_t i = 0; !found && i < file->method_count; i++)
            found = is_member(word, file->methods[i].name, file->methods[i].descriptor);
        if (!found)
            give_up(file->name->text, word, (int)strcspn(word, ":"));
    }
}

static bool applies(const Requirement *requirement)
{
    return requirement->first_jdk <= options.jdk_version && options.jdk_version <= requirement->last_jdk;
}

void check_required_members(const ClassFile *file)
{
    for (const Requirement *row = requirements; row < requirements + COUNT_OF(requirements); row++)
        if (row->class_length == file->name->length &&
            !memcmp(row->text, file->name->text, row->class_length) && applies(row))
            check(row, file);
}

/* Loading a class checks it, and so does a preview. */
void jdk_check_members(void)
{
    if (library_is_trusted())
        return;
    for (const Requirement *row = requirements; row < requirements + COUNT_OF(requirements); row++)
        if (applies(row))
            library_class(symbol_intern(row->text, row->class_length));
}
