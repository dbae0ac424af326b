/* option_fuzzer.c: any bytes as an argument file, as a command line, and as JAVA_TOOL_OPTIONS. */
#include "cjvm/boot.h"
#include "fuzzer.h"

static const char *input;
static size_t input_size;

/* Every file that an option names holds the input. */
static bool read_input(const char *path, Buffer *contents)
{
    buffer_append(contents, input, input_size);
    return true;
}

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
    command.read_file = read_input;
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
    command.read_file = read_input;
    finish(&command,
           command_add_variable(&command, "JAVA_TOOL_OPTIONS", command_own(&command, strndup(text, size))));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input = (const char *)data;
    input_size = size;
    parse_file(input, size);
    parse_variable(input, size);
    return 0;
}
