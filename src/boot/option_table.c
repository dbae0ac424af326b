/* option_table.c: every option. The first row that matches wins.
 * After a change, `cjvm --help=markdown` gives the tables of docs/options.md. */
#include "option_table.h"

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
#define REQUEST(request) OPTION_REQUEST, .number = (request), LAUNCHER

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
    ROW("-javaagent:<jar>[=<options>]", "Run a Java agent before the program.", LIST(agents)),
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
        .detail = "initial heap size"),
    ROW("-Xmx<size>, -mx<size>, -XX:MaxHeapSize=<size>", "The maximum heap. The default is a quarter of memory.",
        SIZE(max_heap), .detail = "maximum heap size"),
    ROW("-Xmn<size>", "The initial and maximum young generation.", SIZE(new_size),
        .detail = "initial young generation size"),
    ROW("-XX:NewSize=<size>", "The initial young generation.", SIZE(new_size)),
    ROW("-XX:MaxNewSize=<size>", "The maximum young generation.", SIZE(max_new_size)),
    ROW("-XX:NewRatio=<n>", "The old generation's size over the young one's. The default is 2.",
        NUMBER(new_ratio, INT32_MAX)),
    ROW("-XX:SurvivorRatio=<n>", "Eden's size over a survivor space's. The default is 8.",
        NUMBER(survivor_ratio, INT32_MAX)),
    ROW("-XX:MaxTenuringThreshold=<n>", "The age at which an object is promoted at the latest. The default is 15.",
        NUMBER(max_tenuring_threshold, 16)),
    ROW("-XX:PretenureSizeThreshold=<size>", "Allocate larger objects in the old generation.", SIZE(pretenure_size)),
    ROW("-XX:MaxRAM=<size>", "Size the heap as if the machine or container had this much memory.", SIZE(max_ram)),
    ROW("-XX:MaxRAMPercentage=<percent>", "The default maximum heap's share of memory. The default is 25.",
        OPTION_PERCENT, AT(options.max_ram_percentage)),
    ROW("-XX:MinRAMPercentage=<percent>", "Its share for as long as that is under 126 MB. The default is 50.",
        OPTION_PERCENT, AT(options.min_ram_percentage)),
    ROW("-XX:MetaspaceSize=<size>", "The size of metaspace at which classes are first unloaded.", SIZE(metaspace_size)),
    ROW("-XX:MaxMetaspaceSize=<size>", "The limit of metaspace.", SIZE(max_metaspace_size)),
    ROW("-XX:MaxDirectMemorySize=<size>", "The limit of direct buffers. The default is the maximum heap.",
        SIZE(max_direct_memory)),
    ROW("-XX:+DisableExplicitGC", "Make System.gc() do nothing.", ON(disable_explicit_gc)),
    ROW("-XX:+ExitOnOutOfMemoryError", "Exit with status 3 when the heap or metaspace is full.",
        ON(exit_on_out_of_memory)),
    ROW("-XX:+CrashOnOutOfMemoryError", "The same. No core dump is written.", ON(exit_on_out_of_memory)),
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
    ROW("-XX:+HeapDumpOnOutOfMemoryError", "Write the heap as HPROF at the first OutOfMemoryError.", ON(heap_dump)),
    ROW("-XX:HeapDumpPath=<path>", "The file for that, or a folder for java_pidN.hprof.", TEXT(heap_dump_path)),
    ROW("-Xstats", "Print the numbers of bytecodes, objects and collections at exit.", ON(statistics)),
    ROW("-XX:MaxBytecodes=<n>", "End a program that runs more bytecodes, with its stack and status 124.",
        SIZE(max_bytecodes)),

    HEADING("The virtual machine"),
    ROW("-Xliteral", "Translate each bytecode to one instruction, and optimise nothing.", ON(literal)),
    ROW("-XX:HotThreshold=<n>", "The calls or loop turns after which a method gets its hot translation.",
        NUMBER(hot_threshold, INT32_MAX)),
    ROW("-XX:GCStress=<n>", "Collect at every nth allocation, poison vacated space and verify the heap.",
        NUMBER(gc_stress, INT32_MAX)),
    ROW("-Xverify:remote, -verifyremote",
        "Verify all classes but the JDK's own. This is the default.", ON(verify)),
    ROW("-Xverify:all, -Xverify, -verify", "Verify the JDK's classes too.", ON(verify_jdk)),
    ROW("-Xverify:none, -noverify", "Verify nothing. A malformed class can then crash the VM.", OFF(verify)),
    ROW("-Xshare:auto", "Start from the snapshot if there is a valid one. This is the default.",
        CHOICE(options.share, SHARE_AUTO)),
    ROW("-Xshare:off", "Boot the class library from the beginning.", CHOICE(options.share, SHARE_OFF)),
    ROW("-Xshare:on", "Start from the snapshot, or fail.", CHOICE(options.share, SHARE_ON)),
    ROW("-Xshare:dump", "Make the snapshot, and exit.", CHOICE(options.share, SHARE_DUMP)),
    ROW("-XX:SnapshotFile=<file>", "The snapshot to use or to make, in place of the usual ones.", TEXT(snapshot_file)),
    ROW("-Xrs, -XX:+ReduceSignalUsage", "Leave SIGHUP, SIGINT, SIGQUIT and SIGTERM alone.", ON(reduce_signals)),
    ROW("-XX:ActiveProcessorCount=<n>", "The number of processors to report.",
        NUMBER(active_processor_count, INT32_MAX)),
    ROW("-XX:MaxJavaStackTraceDepth=<n>", "The most frames in a stack trace, or 0 for all. The default is 1024.",
        NUMBER(max_trace_depth, INT32_MAX)),
    ROW("-XX:-ShowCodeDetailsInExceptionMessages", "Do not say what was null in a NullPointerException.",
        OFF(helpful_messages)),
    ROW("-XX:+IgnoreUnrecognizedVMOptions", "Skip unknown options.",
        OPTION_SWITCH, AT(ignore_unrecognized), .number = true),

    HEADING("Information"),
    ROW("-version, --version", "Print the version to standard error, or with two dashes to standard output.",
        REQUEST(REQUEST_VERSION)),
    ROW("-fullversion, --full-version", "The same, in one line.", REQUEST(REQUEST_FULL_VERSION)),
    ROW("-showversion", "Print the version to standard error, and go on.", CHOICE(show_version, STREAM_ERROR), LAUNCHER),
    ROW("--show-version", "The same, to standard output.", CHOICE(show_version, STREAM_OUTPUT), LAUNCHER),
    ROW("-XshowSettings[:<topic>]", "Show all settings, or those of vm, properties, locale or system, and go on.",
        OPTION_TEXT, AT(show_settings), LAUNCHER),
    ROW("-Xdiag", "Show the stack trace behind an error of the launcher.", PROPERTY("sun.java.launcher.diag"), LAUNCHER),
    ROW("--help[=<format>], --help-extra, -help, -h, -?, -X", "Print this list. The formats are markdown, man and words.",
        REQUEST(REQUEST_HELP)),

    HEADING("Accepted and ignored"),
    ROW("-server, -client, -Xint, -Xmixed, -Xcomp, -Xbatch, -XX:+TieredCompilation, -XX:TieredStopAtLevel=<n>, "
        "-XX:CICompilerCount=<n>, -XX:CompileThreshold=<n>, -XX:CompileCommand=<text>, -XX:CompileOnly=<text>, "
        "-XX:ReservedCodeCacheSize=<size>, -XX:InitialCodeCacheSize=<size>, -XX:+UseCodeCacheFlushing, "
        "-XX:+SegmentedCodeCache, -XX:+BackgroundCompilation, -XX:+PrintCompilation, -XX:+Inline, "
        "-XX:MaxInlineLevel=<n>, -XX:MaxInlineSize=<n>, -XX:FreqInlineSize=<n>, -XX:+DoEscapeAnalysis, "
        "-XX:+EliminateAllocations, -XX:+EliminateLocks, -XX:+UseOnStackReplacement, -XX:+UseSuperWord, "
        "-XX:+UseLoopPredicate, -XX:LoopUnrollLimit=<n>, -XX:+UseCountedLoopSafepoints, -XX:+OptimizeStringConcat, "
        "-XX:+OmitStackTraceInFastThrow, -XX:+DontCompileHugeMethods, -XX:+DebugNonSafepoints, "
        "-XX:+PreserveFramePointer, -XX:UseAVX=<n>, -XX:UseSSE=<n>, -XX:AutoBoxCacheMax=<n>, -XX:+EnableJVMCI, "
        "-XX:+UseJVMCICompiler, -XX:CompilationMode=<mode>, -XX:+UseCompiler, -XX:Tier<setting>, "
        "-XX:CompileThresholdScaling=<n>, -XX:CompileCommandFile=<file>, -XX:CompilerThreadStackSize=<n>, "
        "-XX:+UseDynamicNumberOfCompilerThreads, -XX:NonProfiledCodeHeapSize=<size>, -XX:ProfiledCodeHeapSize=<size>, "
        "-XX:NonNMethodCodeHeapSize=<size>, -Xmaxjitcodesize<size>, -XX:InlineSmallCode=<n>, -XX:MaxTrivialSize=<n>, "
        "-XX:MaxNodeLimit=<n>, -XX:TypeProfile<setting>, -XX:PerMethod<setting>, -XX:PerBytecode<setting>, "
        "-XX:LoopStripMiningIter=<n>, -XX:MaxVectorSize=<n>, -XX:UseSVE=<n>, -XX:+UseAES<setting>, "
        "-XX:+UseSHA<setting>, -XX:+TrustFinalNonStaticFields",
        "There is no JIT compiler to tune.", OPTION_IGNORED),
    ROW("-XX:+UseSerialGC, -XX:+UseParallelGC, -XX:+UseParallelOldGC, -XX:+UseG1GC, -XX:+UseZGC, -XX:+ZGenerational, "
        "-XX:+UseShenandoahGC, -XX:+UseEpsilonGC, -XX:+UseConcMarkSweepGC, -XX:+UseParNewGC, -XX:G1<setting>, "
        "-XX:ParallelGCThreads=<n>, -XX:ConcGCThreads=<n>, -XX:MaxGCPauseMillis=<n>, -XX:GCTimeRatio=<n>, "
        "-XX:InitiatingHeapOccupancyPercent=<n>, -XX:MinHeapFreeRatio=<n>, -XX:MaxHeapFreeRatio=<n>, "
        "-XX:MinHeapSize=<size>, -XX:SoftMaxHeapSize=<size>, -XX:InitialRAMPercentage=<percent>, "
        "-XX:TargetSurvivorRatio=<n>, -XX:InitialTenuringThreshold=<n>, "
        "-XX:SoftRefLRUPolicyMSPerMB=<n>, -XX:+UseAdaptiveSizePolicy, -XX:AdaptiveSizePolicyWeight=<n>, "
        "-XX:+ParallelRefProcEnabled, -XX:+ExplicitGCInvokesConcurrent, -XX:+ScavengeBeforeFullGC, "
        "-XX:+UseStringDeduplication, -XX:+UseTLAB, -XX:+ResizeTLAB, -XX:+AlwaysPreTouch, -XX:+UseNUMA, "
        "-XX:+UseLargePages, -XX:+UseTransparentHugePages, -XX:+PrintGCDateStamps, -XX:+PrintGCTimeStamps, "
        "-XX:TLABSize=<size>, -Xnoclassgc, -noclassgc, -XX:+ClassUnloading, "
        "-XX:+ClassUnloadingWithConcurrentMark, -XX:+G1<setting>, -XX:Z<setting>, -XX:+Z<setting>, "
        "-XX:Shenandoah<setting>, -XX:+Shenandoah<setting>, -XX:+UseDynamicNumberOfGCThreads, "
        "-XX:+AlwaysActAsServerClassMachine, -XX:+NeverActAsServerClassMachine, -XX:+AggressiveHeap, "
        "-XX:GCTimeLimit=<n>, -XX:GCHeapFreeLimit=<n>, -XX:GCLockerRetryAllocationCount=<n>, -XX:OldSize=<size>, "
        "-Xminf<fraction>, -Xmaxf<fraction>, -XX:+ShrinkHeapInSteps, -XX:MinMetaspaceFreeRatio=<n>, "
        "-XX:MaxMetaspaceFreeRatio=<n>, -XX:StringDeduplication<setting>, -XX:LargePageSizeInBytes=<size>, "
        "-XX:AllocatePrefetch<setting>, -XX:+UseCondCardMark",
        "There is one collector.", OPTION_IGNORED),
    ROW("-XX:+UseCompressedOops, -XX:+UseCompressedClassPointers, -XX:CompressedClassSpaceSize=<size>, "
        "-XX:+UseCompactObjectHeaders, -XX:+CompactStrings, -XX:StringTableSize=<n>, -XX:+UseBiasedLocking, "
        "-XX:+UseContainerSupport, -XX:+UsePerfData, -XX:+PerfDisableSharedMem, -XX:+UseThreadPriorities, "
        "-XX:+MaxFDLimit, -XX:+DisableAttachMechanism, -XX:+EnableDynamicAgentLoading, "
        "-XX:+UnlockDiagnosticVMOptions, -XX:+UnlockExperimentalVMOptions, -XX:+PrintWarnings, "
        "-XX:SharedArchiveFile=<file>, -XX:ArchiveClassesAtExit=<file>, -XX:+AutoCreateSharedArchive, "
        "-XX:AOTCache=<file>, -XX:AOTMode=<mode>, -XX:NativeMemoryTracking=<level>, -Xcheck:jni, -verbose:jni, "
        "-verbose:module, -Xfuture, -Xdebug, -Xnoagent, -splash:<image>, --illegal-access=<action>, "
        "-XX:+RestrictContended, -XX:+AllowRedefinitionToAddDeleteMethods, "
        "-XX:+BytecodeVerificationLocal, -XX:+BytecodeVerificationRemote, -XX:+EnableContended, "
        "-XX:ObjectAlignmentInBytes=<n>, -XX:VMThreadStackSize=<n>, -XX:StackShadowPages=<n>, "
        "-XX:ThreadPriorityPolicy=<n>, -XX:GuaranteedSafepointInterval=<n>, -XX:TrimNativeHeapInterval=<n>, "
        "-XX:+UseFastUnorderedTimeStamps, -XX:+StartAttachListener, -XX:+UseSharedSpaces, -XX:+VerifySharedSpaces, "
        "-XX:+DisplayVMOutput, -XX:+DisplayVMOutputToStderr, -XX:+DisplayVMOutputToStdout",
        "These concern the workings of HotSpot.", OPTION_IGNORED),
    ROW("-XX:OnOutOfMemoryError=<command>, -XX:OnError=<command>, -XX:ErrorFile=<file>, -XX:+CreateCoredumpOnCrash, "
        "-XX:+ErrorFileToStderr, -XX:+ErrorFileToStdout, -XX:+SuppressFatalErrorMessage, -XX:ReplayDataFile=<file>",
        "No core dump or report is written, and no command is run.", OPTION_IGNORED),
    ROW("-XX:PermSize=<size>, -XX:MaxPermSize=<size>",
        "Classes live in metaspace: use -XX:MetaspaceSize and -XX:MaxMetaspaceSize.", OPTION_OBSOLETE),
    ROW("-XX:MaxRAMFraction=<n>, -XX:MinRAMFraction=<n>, -XX:InitialRAMFraction=<n>",
        "Use -XX:MaxRAMPercentage, -XX:MinRAMPercentage or -Xms.", OPTION_OBSOLETE),

    HEADING("Refused"),
    ROW("-agentlib:jdwp[=<options>], -Xrunjdwp[:<options>]", "cjvm has no debugger interface.", OPTION_REFUSED),
    ROW("-agentlib:<library>, -agentpath:<file>, -Xrun<library>",
        "cjvm has no JVMTI, which native agents need. Java agents work, with -javaagent.", OPTION_REFUSED),
    ROW("-XX:StartFlightRecording<options>, -XX:FlightRecorderOptions<options>, -XX:+FlightRecorder",
        "cjvm has no flight recorder.", OPTION_REFUSED),
    ROW("-Xbootclasspath:<path>, -Xbootclasspath/p:<path>", "Use --patch-module, or -Xbootclasspath/a.",
        OPTION_REFUSED),
    ROW("-XX:+PrintFlagsFinal, -XX:+PrintFlagsInitial, -XX:+PrintCommandLineFlags, -XX:+PrintVMOptions",
        "Use -XshowSettings:vm for the sizes in use, or --help for the options.", OPTION_REFUSED),
    ROW("-XX:-StackTraceInThrowable", "Use -XX:MaxJavaStackTraceDepth=1 for short stack traces.", OPTION_REFUSED),
    ROW("-XX:+ShowHiddenFrames", "Use StackWalker.Option.SHOW_HIDDEN_FRAMES.", OPTION_REFUSED),
    ROW("-XX:Flags=<file>, -XX:VMOptionsFile=<file>", "Use an argument file, as in @FILE.", OPTION_REFUSED),
    {0},
};
/* clang-format on */
