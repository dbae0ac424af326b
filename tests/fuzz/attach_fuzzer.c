/* attach_fuzzer.c: any bytes as an attach request, and its first argument as a diagnostic command. */
#include "fuzzer.h"
#include "tools/attach.h"
#include "tools/commands.h"

/* Every refusal says why, and whatever is accepted has the arguments that its command needs. */
static void parse_command(const char *text)
{
    AUTO_FREE char *line = strdup(text);
    AUTO_BUFFER error = {0};
    Invocation invocation;
    if (!invocation_parse(line, &invocation, &error)) {
        REQUIRE(error.size);
        return;
    }
    for (const Parameter *each = invocation.command->parameters; each->name; each++) {
        const char *value = invocation_text(&invocation, each->name);
        REQUIRE(value ? strlen(value) <= strlen(text) : !each->required);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *bytes = (const char *)data;
    AttachRequest request;
    if (attach_request_parse(bytes, size, &request) != PARSE_DONE)
        return 0;
    const char *last = request.arguments[REQUEST_ARGUMENTS - 1];
    size_t used = (size_t)(last - bytes) + strlen(last) + 1;
    REQUIRE(used <= size && attach_request_parse(bytes, used - 1, &(AttachRequest){0}) == PARSE_INCOMPLETE);
    parse_command(request.arguments[0]);
    return 0;
}
