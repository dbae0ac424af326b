/* option_table.c: every option. The first row that matches wins.
 * After a change, `cjvm --help=markdown` gives the tables of docs/options.md. */
#include "option_table.h"

#include "cjvm/heap.h"

#define ROW(spellings_, help_, ...) \
    { \
        .spellings = (spellings_), .help = (help_), .action = __VA_ARGS__ \
    }
#define AT(member) .field = offsetof(Command, member)

#define HEADING(title) ROW(NULL, title, OPTION_HEADING)
#define ON(member) OPTION_SWITCH, AT(options.member), .number = true
#define OFF(member) OPTION_SWITCH, AT(options.member), .number = false
#define CHOICE(member, value) OPTION_CHOICE, AT(member), .number = (value)
#define NUMBER(member, limit) OPTION_SIZE, AT(options.member), .number = (limit)
#define SIZE(member) NUMBER(member, SIZE_MAX)
#define TEXT(member) OPTION_TEXT, AT(options.member)
#define LIST(member) OPTION_LIST, AT(options.member)
#define PROPERTY(key) OPTION_PROPERTY, .detail = (key)
#define NUMBERED(key) OPTION_NUMBERED, .detail = (key)
#define LAUNCHER .launcher = true
#define WRITEABLE .writeable = true
#define REQUEST(request) OPTION_REQUEST, .number = (request), LAUNCHER

/* ---- The values in effect, of the flags that the VM adjusts or fills in ---- */

static size_t young_size(bool initial)
{
    AreaStatistics eden = heap_area_statistics(AREA_EDEN), survivor = heap_area_statistics(AREA_SURVIVOR);
    return initial ? eden.initial + 2 * survivor.initial : eden.max + 2 * survivor.max;
}

static size_t new_size(void)
{
    return young_size(true);
}

static size_t max_new_size(void)
{
    return young_size(false);
}

static size_t initial_heap(void)
{
    return new_size() + heap_area_statistics(AREA_OLD).initial;
}

static size_t max_ram(void)
{
    return options.max_ram ? options.max_ram : os_memory_size();
}

static size_t max_metaspace_size(void)
{
    return heap_area_statistics(AREA_METASPACE).max;
}

static size_t active_processor_count(void)
{
    /* SIZE_MAX is shown as -1. */
    return options.active_processor_count ? options.active_processor_count : SIZE_MAX;
}

/* clang-format off */
const OptionRow option_table[] = {
    HEADING("Running a program"),
    ROW("-cp <path>, -classpath <path>, --class-path <path>",
        "Folders and jars to load classes from, separated by colons. DIR/* stands for the jars in DIR. "
        "The default is CLASSPATH, or else the current folder.", OPTION_TEXT, AT(class_path), LAUNCHER),
    ROW("-jar", "Run the Main-Class of a jar.", OPTION_MODE, .number = LAUNCH_JAR, LAUNCHER),
    ROW("-m <module>[/<class>], --module <module>[/<class>]", "Run the main class of a module.",
        OPTION_MODE, .number = LAUNCH_MODULE, .detail = "jdk.module.main", LAUNCHER),
    ROW("--source <version>", "Run a source file of that Java version, whatever its name.",
        OPTION_MODE, .number = LAUNCH_SOURCE, .detail = "jdk.internal.javac.source", LAUNCHER),
    ROW("-D<name>=<value>", "Set a system property.", OPTION_DEFINE),
    ROW("-ea[:<name>], -enableassertions[:<name>]",
        "Enable assertions: everywhere but in the JDK, in one class, or in a package followed by three dots.",
        OPTION_ASSERT, .number = true),
    ROW("-da[:<name>], -disableassertions[:<name>]", "Disable assertions.", OPTION_ASSERT, .number = false),
    ROW("-esa, -enablesystemassertions", "Enable the JDK's own assertions.", ON(system_assertions)),
    ROW("-dsa, -disablesystemassertions", "Disable them.", OFF(system_assertions)),
    ROW("--enable-preview", "Allow classes that use preview features.", ON(enable_preview)),
    ROW("-javaagent:<jar>[=<options>]", "Run a Java agent before the program.", OPTION_AGENT, .detail = "java.instrument"),
    ROW("-agentlib:<name>[=<options>], -Xrun<name>[:<options>]", "Load a JVMTI agent, such as the debugger's, jdwp.",
        OPTION_AGENT),
    ROW("-agentpath:<file>[=<options>]", "Load a JVMTI agent from that file.", OPTION_AGENT),
    ROW("-Xbootclasspath/a:<path>", "Add to the bootstrap loader's path.", OPTION_PATH, AT(options.boot_append)),
    ROW("--dry-run", "Load the main class, but do not run it.", REQUEST(REQUEST_DRY_RUN)),
    ROW("--disable-@files", "Stop reading further arguments from each @FILE.",
        OPTION_SWITCH, AT(no_argument_files), .number = true, LAUNCHER),
    ROW("--make-home <folder>", "Make a JDK-shaped folder whose java is cjvm, to use as JAVA_HOME.",
        REQUEST(REQUEST_MAKE_HOME)),

    HEADING("Modules"),
    ROW("-p <path>, --module-path <path>", "Folders and jars to find modules in.", PROPERTY("jdk.module.path")),
    ROW("--upgrade-module-path <path>", "Modules that replace upgradeable ones of the JDK.",
        PROPERTY("jdk.module.upgrade.path")),
    ROW("--add-modules <modules>", "More root modules, or ALL-DEFAULT, ALL-SYSTEM or ALL-MODULE-PATH.",
        NUMBERED("jdk.module.addmods.")),
    ROW("--limit-modules <modules>", "See only these modules and what they need.", PROPERTY("jdk.module.limitmods")),
    ROW("--add-reads <module>=<targets>", "Let a module read others.", NUMBERED("jdk.module.addreads.")),
    ROW("--add-exports <module>/<package>=<targets>", "Export a package to modules, or to ALL-UNNAMED.",
        NUMBERED("jdk.module.addexports.")),
    ROW("--add-opens <module>/<package>=<targets>", "Open a package to reflection.", NUMBERED("jdk.module.addopens.")),
    ROW("--patch-module <module>=<path>", "Override a module's classes and resources.", NUMBERED("jdk.module.patch.")),
    ROW("--enable-native-access <modules>", "Let modules call native code.",
        NUMBERED("jdk.module.enable.native.access.")),
    ROW("--illegal-native-access=<action>", "For the other modules: allow, warn or deny (JDK 25).",
        PROPERTY("jdk.module.illegal.native.access")),
    ROW("--sun-misc-unsafe-memory-access=<action>", "Allow, warn, debug or deny (JDK 25).",
        PROPERTY("sun.misc.unsafe.memory.access")),
    ROW("--list-modules", "List the observable modules.", REQUEST(REQUEST_LIST_MODULES)),
    ROW("-d <module>, --describe-module <module>", "Describe a module.", REQUEST(REQUEST_DESCRIBE_MODULE)),
    ROW("--validate-modules", "Check all modules for conflicts.", REQUEST(REQUEST_VALIDATE_MODULES),
        .detail = "jdk.module.validation"),
    ROW("--show-module-resolution", "Show how modules are resolved.", PROPERTY("jdk.module.showModuleResolution"),
        LAUNCHER),

    HEADING("Memory (a size is in bytes, or ends in k, m, g or t)"),
    ROW("-Xss<size>, -ss<size>", "Each thread's frame stack, from 16k to 1g. The default is 1m.", OPTION_STACK, .number = 1),
    ROW("-XX:ThreadStackSize=<kilobytes>", "The same.", OPTION_STACK, .number = KB),
    ROW("-Xms<size>, -ms<size>, -XX:InitialHeapSize=<size>", "The initial heap.", SIZE(initial_heap),
        .detail = "initial heap size", .in_effect = initial_heap),
    ROW("-Xmx<size>, -mx<size>, -XX:MaxHeapSize=<size>", "The maximum heap. The default is a quarter of memory.",
        SIZE(max_heap), .detail = "maximum heap size", .in_effect = heap_max),
    ROW("-Xmn<size>", "The initial and maximum young generation.", SIZE(new_size),
        .detail = "initial young generation size"),
    ROW("-XX:NewSize=<size>", "The initial young generation.", SIZE(new_size), .in_effect = new_size),
    ROW("-XX:MaxNewSize=<size>", "The maximum young generation.", SIZE(max_new_size), .in_effect = max_new_size),
    ROW("-XX:NewRatio=<n>", "The old generation's size over the young one's. The default is 2.",
        NUMBER(new_ratio, INT32_MAX)),
    ROW("-XX:SurvivorRatio=<n>", "Eden's size over a survivor space's. The default is 8.",
        NUMBER(survivor_ratio, INT32_MAX)),
    ROW("-XX:MaxTenuringThreshold=<n>", "The age at which an object is promoted at the latest. The default is 15.",
        NUMBER(max_tenuring_threshold, 16)),
    ROW("-XX:PretenureSizeThreshold=<size>", "Allocate larger objects in the old generation.", SIZE(pretenure_size)),
    ROW("-XX:MaxRAM=<size>", "Size the heap as if the machine or container had this much memory.", SIZE(max_ram),
        .in_effect = max_ram),
    ROW("-XX:MaxRAMPercentage=<percent>", "The default maximum heap's share of memory. The default is 25.",
        OPTION_PERCENT, AT(options.max_ram_percentage)),
    ROW("-XX:MinRAMPercentage=<percent>", "Its share for as long as that is under 126 MB. The default is 50.",
        OPTION_PERCENT, AT(options.min_ram_percentage)),
    ROW("-XX:MetaspaceSize=<size>", "The size of metaspace at which classes are first unloaded. The default is 32m.",
        SIZE(metaspace_size)),
    ROW("-XX:MaxMetaspaceSize=<size>", "The limit of metaspace.", SIZE(max_metaspace_size),
        .in_effect = max_metaspace_size),
    ROW("-XX:MaxDirectMemorySize=<size>", "The limit of direct buffers. The default is the maximum heap.",
        SIZE(max_direct_memory)),
    ROW("-XX:+DisableExplicitGC", "Make System.gc() do nothing.", ON(disable_explicit_gc)),
    ROW("-XX:+ExitOnOutOfMemoryError", "Exit with status 3 when the heap or metaspace is full.",
        ON(exit_on_out_of_memory)),
    ROW("-XX:+CrashOnOutOfMemoryError", "The same, after the commands of -XX:OnError. No core dump is written.",
        ON(crash_on_out_of_memory)),
    ROW("-XX:OnOutOfMemoryError=<commands>",
        "Run shell commands at the first OutOfMemoryError. Semicolons separate them, and %p is the process id.",
        LIST(on_out_of_memory)),
    ROW("-XX:-UseGCOverheadLimit", "Never throw \"GC overhead limit exceeded\".", OFF(gc_overhead_limit)),
    ROW("--finalization=enabled", "Call the finalize methods of dead objects. This is the default.", ON(finalization)),
    ROW("--finalization=disabled", "Never call them.", OFF(finalization)),

    HEADING("Logs"),
    ROW("-verbose:gc, -verbosegc, -XX:+PrintGC", "Print a line for each collection.", ON(verbose_gc)),
    ROW("-XX:+PrintGCDetails", "Add each space, and a summary of the heap at exit.", ON(print_gc_details)),
    ROW("-XX:+PrintTenuringDistribution", "Add the ages of the survivors.", ON(print_tenuring_distribution)),
    ROW("-Xlog[:<what>]", "Log in the unified format, as in -Xlog:gc, -Xlog:gc* and -Xlog:gc:file=FILE.",
        LIST(logs)),
    ROW("-Xloggc:<file>", "-Xlog:gc:file=FILE, or with -XX:+PrintGCDetails -Xlog:gc*:file=FILE.", TEXT(gc_log_file)),
    ROW("-Xprof:<file>", "Write the processor time of each Java stack at exit, for a flame graph.",
        TEXT(profile_file)),
    ROW("-verbose:class, -verbose", "Print a line for each class that is loaded or unloaded.", ON(verbose_class)),

    HEADING("Watching a run"),
    ROW("-Xtrace[:<pattern>]", "Print each bytecode of the program, or of methods such as Person.work or java.util.*.",
        TEXT(trace)),
    ROW("-Xrecord:<file>", "Write a web page that replays the run. A comma and a pattern may follow.", TEXT(record)),
    ROW("-XX:SourcePath=<path>", "More folders in which those two look for source files.",
        OPTION_PATH, AT(options.source_path)),
    ROW("-Xexplain", "Say what led to a StackOverflowError or an OutOfMemoryError.", ON(explain)),
    ROW("-XX:+HeapDumpOnOutOfMemoryError", "Write the heap as HPROF at the first OutOfMemoryError.", ON(heap_dump),
        WRITEABLE),
    ROW("-XX:HeapDumpPath=<path>", "The file for that, or a folder for java_pidN.hprof.", TEXT(heap_dump_path),
        WRITEABLE),
    ROW("-XX:HeapDumpGzipLevel=<n>", "Compress it with gzip, at a level from 1 to 9.", NUMBER(heap_dump_gzip_level, 9)),
    ROW("-Xstats", "Print the numbers of bytecodes, objects and collections at exit.", ON(statistics)),
    ROW("-XX:MaxBytecodes=<n>", "End a program that runs more bytecodes, with its stack and status 124.",
        SIZE(max_bytecodes)),

    HEADING("Finding races"),
    ROW("-Xseed:<seed>", "Let threads take turns, in an order and on a clock that follow from this number.", TEXT(seed)),
    ROW("-Xexplore[:<runs>]", "Try seeds, 1,000 by default, until a run fails, and print one that replays it.",
        TEXT(explore)),
    ROW("-Xraces", "Report each data race, and end with status 66 if there was one. It implies a seed.", ON(races)),
    ROW("-XX:ExploreProcesses=<n>", "Make so many runs at a time, and not one for each processor.",
        NUMBER(explore_processes, 1024)),
    ROW("-XX:MaxSteps=<n>", "End a run with a seed after so many steps, with status 124. -Xexplore allows 200m.",
        SIZE(max_steps)),
    ROW("-XX:-PrintWarnings", "Do not say that a run with a seed may not repeat.", OFF(warnings)),

    HEADING("The JDK's tools"),
    ROW("-XX:-EnableDynamicAgentLoading", "Let no tool load an agent.", OFF(late_agents)),
    ROW("-XX:+DisableAttachMechanism", "Let no tool attach.", ON(disable_attach)),
    ROW("-XX:+StartAttachListener", "Listen for tools from the start, and not only when one asks.",
        ON(start_attach_listener)),
    ROW("-XX:-UsePerfData", "Publish no performance counters, so that jps and jstat do not see the VM.", OFF(perf_data)),
    ROW("-XX:+PerfDisableSharedMem", "The same.", ON(private_perf_data)),
    ROW("-XX:+PrintConcurrentLocks", "Add each thread's java.util.concurrent locks to the dump that SIGQUIT prints.",
        ON(print_concurrent_locks), WRITEABLE),
    ROW("-XX:+PrintClassHistogram", "Add the objects and bytes of each class to it.", ON(print_class_histogram),
        WRITEABLE),

    HEADING("The virtual machine"),
    ROW("-Xliteral", "Translate each bytecode to one instruction, and optimise nothing.", ON(literal)),
    ROW("-XX:-UseStandIns", "Run the class library's own Java wherever cjvm has C in its place.", OFF(use_stand_ins)),
    ROW("-XX:DisableStandIns=<families>", "The same for some families, with commas between their names.",
        TEXT(disabled_stand_ins)),
    ROW("-XX:+PrintStandIns", "List the stand-ins as the VM starts, and say which are on.", ON(print_stand_ins)),
    ROW("-XX:HotThreshold=<n>", "The calls or loop turns after which a method gets its hot translation.",
        NUMBER(hot_threshold, INT32_MAX)),
    ROW("-XX:GCStress=<n>", "Collect at every nth allocation, poison vacated space and verify the heap.",
        NUMBER(gc_stress, INT32_MAX)),
    ROW("-XX:TakeBackStress=<n>", "At every nth collection, take back the code that each frame runs.",
        NUMBER(take_back_stress, INT32_MAX)),
    ROW("-XX:PrintTranslation=<patterns>", "Print each translation of these methods beside its bytecode.",
        TEXT(print_translation)),
    ROW("-Xverify:remote, -verifyremote",
        "Verify all classes but the JDK's own. This is the default.", ON(verify)),
    ROW("-Xverify:all, -Xverify, -verify", "Verify the JDK's classes too.", ON(verify_jdk)),
    ROW("-Xverify:none, -noverify", "Verify nothing. A malformed class can then crash the VM.", OFF(verify)),
    ROW("-Xshare:auto", "Start from the snapshot if there is a valid one. This is the default.",
        CHOICE(options.share, SHARE_AUTO)),
    ROW("-Xshare:off", "Boot the class library from the beginning.", CHOICE(options.share, SHARE_OFF)),
    ROW("-Xshare:on", "Start from the snapshot, after waiting for it to be made if need be, or fail.",
        CHOICE(options.share, SHARE_ON)),
    ROW("-Xshare:dump", "Make the snapshot, and exit.", CHOICE(options.share, SHARE_DUMP)),
    ROW("-XX:SnapshotFile=<file>", "The snapshot to use or to make, in place of the usual ones.", TEXT(snapshot_file)),
    ROW("-XX:-UseClassCache", "Neither read nor write the classes that earlier runs have prepared.", OFF(use_class_cache)),
    ROW("-XX:+PrintClassCache", "At exit, say how many classes came from there.", ON(print_class_cache)),
    ROW("-XX:CacheDirectory=<dir>", "The folder for what one run leaves to the next, in place of ~/.cache/cjvm.",
        TEXT(cache_directory)),
    ROW("-Xrs, -XX:+ReduceSignalUsage", "Leave SIGHUP, SIGINT, SIGQUIT and SIGTERM alone.", ON(reduce_signals)),
    ROW("-XX:ActiveProcessorCount=<n>", "The number of processors to report.",
        NUMBER(active_processor_count, INT32_MAX), .in_effect = active_processor_count),
    ROW("-XX:MaxJavaStackTraceDepth=<n>", "The most frames in a stack trace, or 0 for all. The default is 1024.",
        NUMBER(max_trace_depth, INT32_MAX)),
    ROW("-XX:-ShowCodeDetailsInExceptionMessages", "Do not say what was null in a NullPointerException.",
        OFF(helpful_messages), WRITEABLE),
    ROW("-XX:-StackTraceInThrowable", "Give exceptions no stack trace.", OFF(stack_traces)),
    ROW("-XX:+ShowHiddenFrames", "Show the frames of lambdas and method handles in stack traces.",
        ON(show_hidden_frames)),
    ROW("-XX:AutoBoxCacheMax=<n>", "The largest Integer that boxing takes from a cache.",
        NUMBER(auto_box_cache_max, INT32_MAX)),
    ROW("-XX:OnError=<commands>", "Run shell commands when the VM crashes, as -XX:OnOutOfMemoryError does.",
        LIST(on_error)),
    ROW("-XX:VMOptionsFile=<file>", "Read options from a file, which is written as JAVA_TOOL_OPTIONS is.",
        OPTION_FILE),
    ROW("-XX:Flags=<file>", "Read flags from a file, which is written as an argument file is but without each -XX:.",
        OPTION_FILE, .detail = "-XX:"),
    ROW("-XX:+IgnoreUnrecognizedVMOptions", "Skip unknown options.", ON(ignore_unrecognized)),

    HEADING("Information"),
    ROW("-version, --version", "Print the version to standard error, or with two dashes to standard output.",
        REQUEST(REQUEST_VERSION)),
    ROW("-fullversion, --full-version", "The same, in one line.", REQUEST(REQUEST_FULL_VERSION)),
    ROW("-showversion", "Print the version to standard error, and go on.", CHOICE(show_version, STREAM_ERROR), LAUNCHER),
    ROW("--show-version", "The same, to standard output.", CHOICE(show_version, STREAM_OUTPUT), LAUNCHER),
    ROW("-XshowSettings[:<topic>]", "Show all settings, or those of vm, properties, locale or system, and go on.",
        OPTION_TEXT, AT(show_settings), LAUNCHER),
    ROW("-XX:+PrintFlagsFinal", "Print each of cjvm's -XX flags with its value, and go on.", ON(print_flags_final)),
    ROW("-XX:+PrintFlagsInitial", "Print their defaults, and exit.", ON(print_flags_initial)),
    ROW("-XX:+PrintCommandLineFlags", "Print those that were given or worked out, in one line, and go on.",
        ON(print_command_line_flags)),
    ROW("-XX:+PrintVMOptions", "Print each -XX option as it was given, and go on.", ON(print_vm_options)),
    ROW("-Xdiag", "Show the stack trace behind an error of the launcher.", PROPERTY("sun.java.launcher.diag"), LAUNCHER),
    ROW("--help[=<format>], --help-extra, -help, -h, -?, -X", "Print this list. The formats are markdown, man and words.",
        REQUEST(REQUEST_HELP)),

    HEADING("Accepted and ignored"),
    ROW("-XX:+UseSerialGC, -XX:-UseParallelGC, -XX:-UseG1GC, -XX:-UseZGC, -XX:-UseShenandoahGC, -XX:-UseEpsilonGC, "
        "-XX:+UseTLAB, -XX:-UseStringDeduplication, -XX:+UseInterpreter, -XX:-UseCompiler, -XX:-TieredCompilation, "
        "-XX:-EnableJVMCI, -XX:-UseJVMCICompiler, -XX:+UseCompressedOops, -XX:+UseCompressedClassPointers, "
        "-XX:+UseCompactObjectHeaders, -XX:+CompactStrings, -XX:+UseContainerSupport, -XX:-FlightRecorder",
        "cjvm always works as these signs say, and reports them so.", OPTION_FIXED),
    ROW("-XX:ObjectAlignmentInBytes=<n>", "It is always 8.", OPTION_FIXED, .number = 1 << REF_SHIFT),
    ROW("-server, -client, -Xint, -Xmixed, -Xcomp, -Xbatch, -Xmaxjitcodesize<size>, -Xnoclassgc, -noclassgc, "
        "-Xminf<fraction>, -Xmaxf<fraction>, -Xcheck:jni, -verbose:jni, -verbose:module, -Xfuture, -Xdebug, -Xnoagent, "
        "-splash:<image>, --illegal-access=<action>, -XX:FlightRecorderOptions<options>",
        "These concern the workings of HotSpot.", OPTION_IGNORED),
    ROW("-XX:StartFlightRecording<options>", "cjvm has no flight recorder: -Xprof writes a profile.", OPTION_OBSOLETE),
    ROW("-XX:PermSize=<size>, -XX:MaxPermSize=<size>",
        "Classes live in metaspace: use -XX:MetaspaceSize and -XX:MaxMetaspaceSize.", OPTION_OBSOLETE),
    ROW("-XX:MaxRAMFraction=<n>, -XX:MinRAMFraction=<n>, -XX:InitialRAMFraction=<n>, -XX:DefaultMaxRAMFraction=<n>",
        "Use -XX:MaxRAMPercentage, -XX:MinRAMPercentage or -Xms.", OPTION_OBSOLETE),
    ROW("-XX:<flag>", "Any other flag of HotSpot 17, 21 or 25. One that would have printed or written something "
        "gives a warning.", OPTION_HOTSPOT),

    HEADING("Refused"),
    ROW("-Xbootclasspath:<path>, -Xbootclasspath/p:<path>", "Use --patch-module, or -Xbootclasspath/a.",
        OPTION_REFUSED),
    {0},
};
/* clang-format on */
