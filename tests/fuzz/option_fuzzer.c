/* option_fuzzer.c: any bytes as an argument file, as a command line, and as JAVA_TOOL_OPTIONS. */
#include "cjvm/boot.h"
#include "fuzzer.h"

/* Every refusal says why. */
static void finish(Command *command, bool accepted)
{
    REQUIRE((accepted && command_finish(command)) || (command->error && *command->error));
    command_free(command);
}

static void parse_file(const char *text, size_t size)
{
    Command command;
    command_init(&command);
    TextList words = {0};
    bool accepted = words_of_file(&command, "file", text, size, &words);
    for (size_t n = 0; accepted && n < words.count; n++)
        accepted = command_add_argument(&command, words.items[n]);
    finish(&command, accepted);
}

static void parse_variable(const char *text, size_t size)
{
    Command command;
    command_init(&command);
    finish(&command,
           command_add_variable(&command, "JAVA_TOOL_OPTIONS", command_own(&command, strndup(text, size))));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    parse_file((const char *)data, size);
    parse_variable((const char *)data, size);
    return 0;
}
