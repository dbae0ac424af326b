/* command.c: a Command's memory, properties and errors. */
#include "option_table.h"

#include <stdio.h>

void command_init(Command *command)
{
    *command = (Command){.options = options,
                         .mode = LAUNCH_CLASS,
                         .subject = "",
                         .origin = ORIGIN_VM_CREATION,
                         .read_file = os_read_file};
}

void command_free(Command *command)
{
    for (size_t i = 0; i < ITEM_COUNT(void *, command->owned); i++)
        free(ITEMS(void *, command->owned)[i]);
    buffer_free(&command->owned);
    buffer_free(&command->notes);
}

char *command_own(Command *command, char *memory)
{
    buffer_append(&command->owned, &memory, sizeof memory);
    return memory;
}

void *command_append(Command *command, void *array, size_t *count, const void *item, size_t item_size)
{
    enum { LEAST = 16 };
    char *items = array;
    bool full = *count == 0 || (*count >= LEAST && (*count & (*count - 1)) == 0);
    if (full) {
        items = command_own(command, checked_calloc(MAX(LEAST, 2 * *count), item_size));
        if (*count)
            memcpy(items, array, *count * item_size);
    }
    memcpy(items + (*count)++ * item_size, item, item_size);
    return items;
}

void command_add_property(Command *command, const char *key, const char *value)
{
    Options *given = &command->options;
    given->properties = command_append(command, given->properties, &given->property_count,
                                       &(Property){key, value}, sizeof(Property));
}

bool command_fail(Command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message;
    if (vasprintf(&message, format, arguments) < 0)
        fatal("out of memory");
    va_end(arguments);
    command->error = command_own(command, message);
    return false;
}
