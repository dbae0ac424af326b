/* option_fuzzer.c: any bytes as an argument file, as a command line, as JAVA_TOOL_OPTIONS, and as a seed. */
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

/* A seed that is accepted is printed as text that means the same. */
static void parse_seed(const char *data, size_t size)
{
    AUTO_FREE char *text = strndup(data, size);
    AUTO_BUFFER printed = {0};
    Seed seed, again = {0};
    if (seed_parse(text, &seed)) {
        seed_print(&printed, &seed);
        REQUIRE(seed_parse(printed.data, &again) && again.number == seed.number && again.form == seed.form &&
                again.departures.size == seed.departures.size);
        for (size_t i = 0; i < ITEM_COUNT(Departure, seed.departures); i++) {
            Departure one = ITEMS(Departure, seed.departures)[i],
                      other = ITEMS(Departure, again.departures)[i];
            REQUIRE(one.thread == other.thread && one.choice == other.choice && one.value == other.value &&
                    one.holds == other.holds);
        }
    }
    buffer_free(&seed.departures);
    buffer_free(&again.departures);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input = (const char *)data;
    input_size = size;
    parse_file(input, size);
    parse_variable(input, size);
    parse_seed(input, size);
    return 0;
}
