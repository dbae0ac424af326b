/* options.h: what the command line asked for. boot/ fills it in before anything else runs. */
#ifndef CJVM_RUNTIME_OPTIONS_H
#define CJVM_RUNTIME_OPTIONS_H

#include "cjvm/base.h"

/* One of -ea, -da, -ea:name and -da:name. */
typedef struct AssertionOption {
    const char *name; /* A class, or a package followed by "..."; NULL for all. */
    bool enabled;
} AssertionOption;

typedef struct Property {
    const char *key, *value;
} Property;

typedef struct TextList {
    const char **items;
    size_t count;
} TextList;

/* What -Xshare says about the start-up snapshot. */
typedef enum Sharing { SHARE_AUTO, SHARE_OFF, SHARE_ON, SHARE_DUMP } Sharing;

/* Sizes are in bytes, and 0 where the user gave none unless a default is shown. */
typedef struct Options {
    const char *java_home;
    int jdk_version;         /* 17, 21 or 25. To be reported, not to tell the JDKs apart by. */
    const char *jdk_release; /* Its whole version, such as 25.0.3+9-LTS. */
    const char *boot_append; /* -Xbootclasspath/a:, joined by colons; or NULL. */
    Property *properties;    /* All that the VM gives to the class library; a later one wins. */
    size_t property_count;
    const char **vm_arguments; /* For RuntimeMXBean.getInputArguments. */
    size_t vm_argument_count;
    AssertionOption *assertions;
    size_t assertion_count;
    bool system_assertions;
    TextList agents;          /* Each -javaagent, -agentlib, -agentpath and -Xrun, whole. */
    bool has_launcher_agent;  /* The jar of -jar brings one. */
    bool late_agents;         /* true */
    TextList logs;            /* What follows each -Xlog: */
    const char *profile_file; /* -Xprof:, or NULL. */
    Sharing share;
    bool use_class_cache;                        /* true */
    const char *snapshot_file, *cache_directory; /* Or NULL. */
    bool makes_snapshot;                         /* This is the process whose memory becomes one. */

    size_t stack_size; /* 1 MB */
    size_t initial_heap, max_heap, new_size, max_new_size, pretenure_size, max_ram;
    size_t metaspace_size; /* 32 MB */
    size_t max_metaspace_size, max_direct_memory;
    size_t new_ratio, survivor_ratio, max_tenuring_threshold; /* 2, 8, 15 */
    double max_ram_percentage, min_ram_percentage;            /* 25, 50 */
    size_t gc_stress, take_back_stress;
    size_t active_processor_count;
    bool disable_explicit_gc, exit_on_out_of_memory, crash_on_out_of_memory;
    TextList on_out_of_memory, on_error;  /* For run_error_commands. */
    bool gc_overhead_limit, finalization; /* true */

    size_t hot_threshold; /* Calls or back edges before the hot translation; 0 for the default. */
    bool literal;         /* -Xliteral */
    bool use_stand_ins;   /* true */
    bool print_stand_ins, print_class_cache;
    const char *disabled_stand_ins; /* Families, with commas between them; or NULL. */
    bool verify;                    /* true */
    bool verify_jdk;                /* -Xverify:all, which implies `verify`. */
    bool enable_preview;
    bool reduce_signals;    /* -Xrs */
    bool helpful_messages;  /* true: -XX:+ShowCodeDetailsInExceptionMessages */
    size_t max_trace_depth; /* 1024 */
    bool stack_traces;      /* true */
    bool show_hidden_frames;
    size_t auto_box_cache_max; /* 128 */
    bool ignore_unrecognized;
    bool print_flags_final, print_flags_initial, print_command_line_flags, print_vm_options;

    const char *gc_log_file; /* -Xloggc:, or NULL. */
    bool verbose_class, verbose_gc, print_gc_details, print_tenuring_distribution;

    const char *trace, *record; /* What follows -Xtrace: and -Xrecord:, or NULL. */
    const char *source_path, *heap_dump_path;
    const char *print_translation; /* Its patterns, or NULL. */
    size_t heap_dump_gzip_level, max_bytecodes;
    bool explain, statistics, heap_dump;

    const char *seed, *explore; /* What follows -Xseed: and -Xexplore:, or NULL. */
    bool races;
    bool seeded; /* One of those three was given, so threads take turns. */
    size_t explore_processes, max_steps;
    bool warnings; /* true */

    bool perf_data; /* true */
    bool private_perf_data, disable_attach, start_attach_listener;
    bool print_concurrent_locks, print_class_histogram; /* With the thread dump of SIGQUIT. */

    void (*exit_hook)(int status); /* The "exit" option of JNI_CreateJavaVM, or NULL. */
} Options;

extern INTERNAL Options options;

/* The last value given to a property, or NULL. */
const char *options_property(const Options *given, const char *key);
/* Whether any property whose key starts so is given. */
bool options_have_properties(const Options *given, const char *prefix);
/* The options of the VM with spaces in between, in malloc memory. */
char *options_join_arguments(const Options *given);

/* Runs what -XX:OnError or -XX:OnOutOfMemoryError gave, and waits for each command. `flag` is that name. A
 * signal handler may call it. */
void run_error_commands(const char *flag, const TextList *texts);

#endif
