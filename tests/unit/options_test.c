/* options_test.c: the option parser, and the splitting of variables and argument files. */
#include "options/option_table.h"

#include <check.h>

static Command command;

/* Parses a command line that is written as a shell would take it. */
static bool parse(const char *line)
{
    command_init(&command);
    TextList words = {0};
    ck_assert(words_of_variable(&command, "LINE", line, &words));
    for (size_t i = 0; i < words.count; i++)
        if (!command_add_argument(&command, words.items[i]))
            return false;
    return command_finish(&command);
}

static void tear_down(void)
{
    command_free(&command);
}

static const char *property(const char *key)
{
    return options_property(&command.options, key);
}

static const char *joined(const char **items, size_t count)
{
    Buffer text = {0};
    buffer_printf(&text, "|");
    for (size_t i = 0; i < count; i++)
        buffer_printf(&text, "%s|", items[i]);
    return command_own(&command, text.data);
}

START_TEST(sizes_take_units_in_either_case)
{
    ck_assert(parse("-Xms64M -Xmx1g -Xmx0x2k -Xmn8m -XX:ThreadStackSize=512 -XX:MaxDirectMemorySize=1T"));
    ck_assert_uint_eq(command.options.initial_heap, 64 * MB);
    ck_assert_uint_eq(command.options.max_heap, 2 * KB);
    ck_assert_uint_eq(command.options.new_size, 8 * MB);
    ck_assert_uint_eq(command.options.max_new_size, 8 * MB);
    ck_assert_uint_eq(command.options.stack_size, 512 * KB);
    ck_assert_str_eq(property("sun.nio.MaxDirectMemorySize"), "1099511627776");
}
END_TEST

START_TEST(switches_take_both_signs)
{
    ck_assert(parse("-XX:+DisableExplicitGC -XX:-DisableExplicitGC -XX:-UseGCOverheadLimit "
                    "-XX:-ShowCodeDetailsInExceptionMessages -XX:+ShowCodeDetailsInExceptionMessages "
                    "-XX:-FlightRecorder"));
    ck_assert(!command.options.disable_explicit_gc);
    ck_assert(!command.options.gc_overhead_limit);
    ck_assert(command.options.helpful_messages);
}
END_TEST

START_TEST(the_last_verify_option_wins)
{
    static const char *const lines[] = {"-Xverify:all -Xverify:none", "-Xverify:all -Xverify:remote",
                                        "-Xverify:none -Xverify:all"};
    ck_assert(parse(lines[_i]));
    ck_assert_int_eq(command.options.verify, _i != 0);
    ck_assert_int_eq(command.options.verify_jdk, _i == 2);
}
END_TEST

START_TEST(options_end_at_the_main_class)
{
    ck_assert(parse("-cp a -Dk=v=w --add-opens m/p=x -p mods --add-opens=m/q=y -ea:p... Main -Xmx1 ''"));
    ck_assert_str_eq(command.class_path, "a");
    ck_assert_str_eq(command.target, "Main");
    ck_assert_str_eq(joined(command.arguments.items, command.arguments.count), "|-Xmx1||");
    ck_assert_str_eq(joined(command.options.vm_arguments, command.options.vm_argument_count),
                     "|-Dk=v=w|--add-opens=m/p=x|--module-path=mods|--add-opens=m/q=y|-ea:p...|");
    ck_assert_str_eq(property("k"), "v=w");
    ck_assert_str_eq(property("jdk.module.addopens.1"), "m/q=y");
    ck_assert_str_eq(command.options.assertions[0].name, "p...");
}
END_TEST

START_TEST(a_jar_may_follow_more_options)
{
    ck_assert(parse("-jar -Xss2m app.jar one"));
    ck_assert_int_eq(command.mode, LAUNCH_JAR);
    ck_assert_str_eq(command.target, "app.jar");
    ck_assert_uint_eq(command.options.stack_size, 2 * MB);
}
END_TEST

START_TEST(module_properties_come_only_from_their_options)
{
    ck_assert(parse("-Djdk.module.path=x -Djdk.module.addmods.7=y --add-modules z -m app/p.Main -ea"));
    ck_assert_ptr_null(property("jdk.module.path"));
    ck_assert_str_eq(property("jdk.module.addmods.0"), "z");
    ck_assert_str_eq(property("jdk.module.main"), "app");
    ck_assert_uint_eq(command.arguments.count, 1);
    ck_assert_ptr_nonnull(strstr(command.notes.data, "Ignoring -Djdk.module.path"));
}
END_TEST

START_TEST(unknown_options_can_be_ignored_afterwards)
{
    ck_assert(parse("-XX:+NoSuchFlag -XX:+IgnoreUnrecognizedVMOptions -XX:MaxPermSize=64m Main"));
    ck_assert_ptr_nonnull(strstr(command.notes.data, "-XX:MaxMetaspaceSize"));
}
END_TEST

START_TEST(flags_of_hotspot_warn_only_if_they_would_show_something)
{
    ck_assert(parse("-XX:+AlwaysPreTouch -XX:G1HeapRegionSize=1m -XX:-PrintCodeCache -XX:-UseMD5Intrinsics "
                    "-XX:FlightRecorderOptions:stackdepth=9 -XX:CompileCommand=exclude,a::b"));
    ck_assert_uint_eq(command.notes.size, 0);
    tear_down();
    ck_assert(parse("-XX:+PrintCodeCache -XX:StartFlightRecording"));
    ck_assert_str_eq(command.notes.data,
                     "cjvm: warning: Ignoring option -XX:+PrintCodeCache. Only HotSpot has it.\n"
                     "cjvm: warning: Ignoring option -XX:StartFlightRecording. cjvm has no flight recorder: "
                     "-Xprof writes a profile.\n");
}
END_TEST

static const struct {
    const char *line, *error;
} mistakes[] = {
    {"-Xmx", "Invalid maximum heap size: -Xmx\n"},
    {"-Xmx64mb", "Invalid maximum heap size: -Xmx64mb\n"},
    {"-Xmx1.5g", "Invalid maximum heap size"},
    {"-Xmx-1", "Invalid maximum heap size"},
    {"-Xmx0", "Invalid maximum heap size"},
    {"-Xmx99999999999g", "Invalid maximum heap size"},
    {"-Xss1k", "Specify at least 16k"},
    {"-Xss2g", "The most allowed is 1g"},
    {"-XX:MaxTenuringThreshold=17", "Improperly specified VM option 'MaxTenuringThreshold=17'"},
    {"-XX:MaxRAMPercentage=nan", "from 0 to 100"},
    {"-XX:+DisableExplicitGc", "'DisableExplicitGc'\nDid you mean -XX:+DisableExplicitGC?"},
    {"-XX:+NewRatio", "Did you mean -XX:NewRatio=<n>?"},
    {"-XX:MaxMetaspceSize=1m", "Did you mean -XX:MaxMetaspaceSize=<size>?"},
    {"--classpath x", "Unrecognized option: --classpath\nDid you mean -classpath <path>?"},
    {"-xmx64m", "Did you mean -Xmx<size>?"},
    {"--no-such-option", "cjvm --help lists the options."},
    {"-cp", "Error: -cp requires class path specification"},
    {"--add-opens -ea", "Error: --add-opens requires modules to be specified"},
    {"--source 17 -jar x", "only one of"},
    {"-XX:+UseG1GCC", "Did you mean -XX:+UseG1GC?"},
    {"-XX:MaxGCPauseMilis=5", "Did you mean -XX:MaxGCPauseMillis=<value>?"},
    {"-XX:+MaxGCPauseMillis", "Did you mean -XX:MaxGCPauseMillis=<value>?"},
    {"-XX:AlwaysPreTouch=true", "Did you mean -XX:+AlwaysPreTouch?"},
    {"-XX:AlwaysPreTouch", "Unrecognized VM option 'AlwaysPreTouch'"},
    {"-XX:+G1HeapRegionSize=1m", "Unrecognized VM option"},
    {"-XX:+PrintFlagFinal", "Did you mean -XX:+PrintFlagsFinal?"},
    {"-XX:", "Unrecognized VM option ''"},
    {"-XX:VMOptionsFile=/dev/null/absent", "Could not open options file '/dev/null/absent'"},
};

START_TEST(mistakes_are_named)
{
    ck_assert(!parse(mistakes[_i].line));
    ck_assert_msg(strstr(command.error, mistakes[_i].error), "%s gives: %s", mistakes[_i].line,
                  command.error);
}
END_TEST

START_TEST(an_embedder_cannot_give_launcher_options)
{
    command_init(&command);
    ck_assert(command_add_option(&command, "-jar"));
    ck_assert(!command_finish(&command));
}
END_TEST

static const struct {
    const char *text, *words;
} files[] = {
    {"a  b\n\tc", "|a|b|c|"},
    {"\xEF\xBB\xBF-ea\r\n-cp x\r\n", "|-ea|-cp|x|"},
    {"# all\na # rest\rb#c", "|a|b|"},
    {"\"a b\"c 'd\"#' \"\"", "|a bc|d\"#||"},
    {"\"\\t\\\\\\\"\" c:\\dir", "|\t\\\"|c:\\dir|"},
    {"\"one \\\r\n    two\"", "|one two|"},
    {"\"open\nnext \"\\", "|open|next||"},
};

START_TEST(argument_files_are_split)
{
    command_init(&command);
    TextList words = {0};
    ck_assert(words_of_file(&command, "file", files[_i].text, strlen(files[_i].text), &words));
    ck_assert_str_eq(joined(words.items, words.count), files[_i].words);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("options");
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_test(tests, sizes_take_units_in_either_case);
    tcase_add_test(tests, switches_take_both_signs);
    tcase_add_loop_test(tests, the_last_verify_option_wins, 0, 3);
    tcase_add_test(tests, options_end_at_the_main_class);
    tcase_add_test(tests, a_jar_may_follow_more_options);
    tcase_add_test(tests, module_properties_come_only_from_their_options);
    tcase_add_test(tests, unknown_options_can_be_ignored_afterwards);
    tcase_add_test(tests, flags_of_hotspot_warn_only_if_they_would_show_something);
    tcase_add_loop_test(tests, mistakes_are_named, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, an_embedder_cannot_give_launcher_options);
    tcase_add_loop_test(tests, argument_files_are_split, 0, COUNT_OF(files));
    Suite *suite = suite_create("options");
    suite_add_tcase(suite, tests);
    return suite;
}
