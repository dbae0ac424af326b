/* requests_test.c: the parsers of attach requests and of diagnostic commands. */
#include "tools/attach.h"
#include "tools/commands.h"

#include <check.h>

Suite *test_suite(void);

START_TEST(a_request_is_whole_only_with_its_last_nul)
{
    static const char bytes[] = "1\0setflag\0Name\0\0third";
    AttachRequest request;
    for (size_t size = 0; size < sizeof bytes; size++)
        ck_assert_int_eq(attach_request_parse(bytes, size, &request), PARSE_INCOMPLETE);
    ck_assert_int_eq(attach_request_parse(bytes, sizeof bytes, &request), PARSE_DONE);
    ck_assert_str_eq(request.operation, "setflag");
    ck_assert_str_eq(request.arguments[0], "Name");
    ck_assert_str_eq(request.arguments[1], "");
    ck_assert_str_eq(request.arguments[2], "third");
}
END_TEST

START_TEST(other_versions_and_endless_requests_are_refused)
{
    AttachRequest request;
    ck_assert_int_eq(attach_request_parse("2", 1, &request), PARSE_BAD_VERSION);
    ck_assert_int_eq(attach_request_parse("11", 2, &request), PARSE_BAD_VERSION);
    AUTO_FREE char *bytes = checked_calloc(REQUEST_LIMIT, 1);
    memset(bytes + 2, 'a', REQUEST_LIMIT - 2);
    bytes[0] = '1';
    ck_assert_int_eq(attach_request_parse(bytes, REQUEST_LIMIT, &request), PARSE_TOO_LONG);
}
END_TEST

static const struct {
    const char *line, *result;
} lines[] = {
    {" GC.heap_dump\t-gz=3 'a b'\"'\"c  -all ", "GC.heap_dump -all= -gz=3 filename=a b'c"},
    {"GC.heap_dump a=b -overwrite=FALSE", "GC.heap_dump -overwrite=FALSE filename=a=b"},
    {"VM.set_flag HeapDumpPath ''", "VM.set_flag flag name=HeapDumpPath string value="},
    {"ManagementAgent.start a=1 b='2 3'", "ManagementAgent.start settings=a=1\nb=2 3"},
    {"GC.run --help", "help command name=GC.run"},
    {" ", "Unknown diagnostic command\n"},
    {"gc.run", "Unknown diagnostic command\n"},
    {"GC.run now", "Unknown argument 'now' in diagnostic command.\n"},
    {"GC.heap_dump -all", "The argument 'filename' is mandatory.\n"},
    {"GC.heap_dump 'a", "Unmatched quote in diagnostic command arguments\n"},
    {"GC.heap_dump a -gz=-1", "Option -gz takes a whole number, not '-1'.\n"},
    {"Thread.print -l=yes", "Option -l takes true or false, not 'yes'.\n"},
    {"Thread.print -l -l", "Duplicates in diagnostic command arguments\n"},
};

START_TEST(command_lines_are_taken_apart)
{
    AUTO_FREE char *line = strdup(lines[_i].line);
    AUTO_BUFFER result = {0};
    Invocation invocation;
    if (invocation_parse(line, &invocation, &result)) {
        buffer_printf(&result, "%s", invocation.command->name);
        for (int i = 0; i < MAX_PARAMETERS; i++)
            if (invocation.values[i])
                buffer_printf(&result, " %s=%s", invocation.command->parameters[i].name,
                              invocation.values[i]);
    }
    ck_assert_str_eq(result.data, lines[_i].result);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("requests");
    tcase_add_test(tests, a_request_is_whole_only_with_its_last_nul);
    tcase_add_test(tests, other_versions_and_endless_requests_are_refused);
    tcase_add_loop_test(tests, command_lines_are_taken_apart, 0, COUNT_OF(lines));
    Suite *suite = suite_create("requests");
    suite_add_tcase(suite, tests);
    return suite;
}
