/* rehearsal.c: finds out what typical programs use, so that a snapshot can have it close together, and hot.
 *
 * The kernel maps a file 64 KB at a time, and metadata cannot be moved once it is made, so the order of
 * making it decides how much of a snapshot a run touches. A forked copy of the VM runs classlib/rehearsal
 * twice: early, to tell in what order it loads classes, and at the end, from the replay on, to tell in what
 * order it calls methods and which ways it takes through them. Nothing else of those runs is kept. */
#include "snapshot.h"

#include "cjvm/classfile/classlib.h"
#include "cjvm/interpreter/ahead.h"
#include "cjvm/jdk/run_state.h"
#include "cjvm/metaspace/shelves.h"
#include "cjvm/thread.h"

#include <fcntl.h>
#include <unistd.h>

#define LAUNCH "jdk/internal/vm/LaunchRehearsal"
#define PACKAGE "rehearsal/"

/* A method whose busiest block has run so often gets hot code. */
enum { LEAST_HEAT = 200 };

/* Runs in the fork, and appends what it finds out. */
typedef void Performance(Thread *thread, ImageKind kind, Buffer *report);

/* Gives the performance's report, which is empty if the fork failed. */
static Buffer run_in_fork(Thread *thread, Performance *performance, ImageKind kind)
{
    Buffer report = {0};
    int ends[2];
    if (pipe(ends) != 0)
        return report;
    pid_t performer = fork_helper();
    if (performer == 0) {
        int nowhere = open("/dev/null", O_WRONLY), out = fcntl(ends[1], F_DUPFD, STDERR_FILENO + 1);
        if (nowhere < 0 || dup2(nowhere, STDOUT_FILENO) < 0 || dup2(nowhere, STDERR_FILENO) < 0)
            _exit(EXIT_FAILURE);
        performance(thread, kind, &report);
        _exit(os_write_all(out, report.data, report.size) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(ends[1]);
    char block[4096];
    for (ssize_t count; (count = read(ends[0], block, sizeof block)) > 0;)
        buffer_append(&report, block, (size_t)count);
    close(ends[0]);
    int status = -1;
    if (!fork_await(performer, &status) || status != 0)
        report.size = 0;
    return report;
}

/* ---- Performing ---- */

static bool is_source(const ClasslibEntry *entry)
{
    return text_ends_with(entry->name, ".java");
}

/* Defines its classes for the application loader. A class that needs another as its supertype succeeds in the
 * second round. */
static Class *define_program(Thread *thread)
{
    Loader *loader = loader_of(
        CALL(thread, "jdk/internal/loader/ClassLoaders", "appClassLoader", "()Ljava/lang/ClassLoader;").l);
    for (int round = 0; round < 2; round++) {
        for (const ClasslibEntry *entry = classlib_index; entry->size; entry++) {
            if (text_starts_with(entry->name, PACKAGE) && !is_source(entry) &&
                !class_find_loaded(loader, symbol_of(entry->name)))
                class_define(thread, &(ClassDefinition){.loader = loader,
                                                        .bytes = classlib_data + entry->offset,
                                                        .size = entry->size});
            thread->exception = NULL;
        }
    }
    return class_find_loaded(loader, symbol_of(PACKAGE "Rehearsal"));
}

static Object *list_sources(Thread *thread, bool wanted)
{
    int32_t count = 0;
    for (const ClasslibEntry *entry = classlib_index; entry->size; entry++)
        count += wanted && is_source(entry);
    Object *sources = array_new(thread, vm->known.string_array, count);
    ROOT(thread, sources);
    for (const ClasslibEntry *entry = classlib_index; sources && count; entry++) {
        if (is_source(entry)) {
            AUTO_FREE char *text = checked_format("%.*s", (int)entry->size, classlib_data + entry->offset);
            Object *source = string_from_utf8(thread, text);
            array_store_ref(sources, --count, source);
        }
    }
    return sources;
}

static void perform_program(Thread *thread, bool with_tools)
{
    Class *program = define_program(thread);
    Object *sources = program && class_initialize(thread, program) ? list_sources(thread, with_tools) : NULL;
    if (sources)
        call_method(thread, class_declared_method(program, symbol_of("perform"), NULL),
                    &OBJECT_VALUE(sources));
}

/* Ends as a program does, and leaves the other threads stopped. */
static void perform(Thread *thread, ImageKind kind, bool with_tools)
{
    if (kind == IMAGE_LEAN)
        CALL(thread, LAUNCH, "startAgent", "()V");
    thread->exception = NULL;
    CALL(thread, LAUNCH, "startProgram", "()V");
    thread->exception = NULL;
    if (kind == IMAGE_FULL)
        perform_program(thread, with_tools);
    thread->exception = NULL;
    CALL(thread, "java/lang/Shutdown", "shutdown", "()V");
    safepoint_begin(thread);
}

/* ---- Classes ---- */

/* Reports names, each with its NUL. */
static void report_classes(Thread *thread, ImageKind kind, Buffer *report)
{
    watch_end();
    if (kind == IMAGE_FULL)
        perform(thread, kind, false);
    else
        CALL(thread, LAUNCH, "startAgent", "()V");
    AUTO_BUFFER classes = list_classes();
    EACH (Class *, cls, classes)
        if ((*cls)->type == 'L' && !((*cls)->traits & TRAIT_HIDDEN) &&
            !text_starts_with((*cls)->name->text, LAUNCH))
            buffer_append(report, (*cls)->name->text, (*cls)->name->length + 1);
}

Buffer rehearse_loading(Thread *thread, ImageKind kind)
{
    return run_in_fork(thread, report_classes, kind);
}

/* ---- Methods ---- */

static const Code *first_code(const Method *method)
{
    const Code *code = method->code;
    while (code->previous)
        code = code->previous;
    return code;
}

/* An arena's chunks lie in the order of their making. */
static int compare_code(const void *first, const void *second)
{
    const Code *one = first_code(*(Method *const *)first), *other = first_code(*(Method *const *)second);
    return COMPARE(one, other);
}

static int compare_addresses(const void *first, const void *second)
{
    return COMPARE(*(const char *const *)first, *(const char *const *)second);
}

static bool is_in_base(const Class *cls)
{
    return class_module(cls) == vm->java_base;
}

/* `context` is the Buffer of the classes that the parent has too, in the order of their addresses. */
static bool is_shared(const Class *cls, const void *context)
{
    const Buffer *shared = context;
    return bsearch(&cls, shared->data, ITEM_COUNT(Class *, *shared), sizeof(Class *), compare_addresses);
}

static bool is_shared_from_base(const Class *cls, const void *context)
{
    return is_in_base(cls) && is_shared(cls, context);
}

/* A call remembers only its first three classes. Where java.base calls many, such as the keys of a HashMap,
 * those places are left for the program's own. */
static void report_method(Method *method, const Buffer *shared, Buffer *report)
{
    AUTO_BUFFER tallies = {0};
    bool in_base = is_in_base(method->owner);
    MethodUse use = method_write_tallies(method, in_base ? is_shared_from_base : is_shared, shared, &tallies);
    RehearsedMethod entry = {.method = method, .serves_programs = in_base && use.is_polymorphic};
    entry.tally_size = use.heat >= LEAST_HEAT && !entry.serves_programs ? (uint32_t)tallies.size : 0;
    RehearsedMethod *added = buffer_extend(report, rehearsed_size(&entry));
    *added = entry;
    if (entry.tally_size)
        memcpy(added->tallies, tallies.data, tallies.size);
}

static void report_calls(Thread *thread, ImageKind kind, Buffer *report)
{
    AUTO_BUFFER classes = list_classes();
    qsort(classes.data, ITEM_COUNT(Class *, classes), sizeof(Class *), compare_addresses);
    if (kind == IMAGE_FULL)
        shelves_put_away();
    tally_from_the_start();
    thread_release_object(thread);
    if (!jdk_replay(thread))
        return;
    perform(thread, kind, true);
    AUTO_BUFFER methods = {0};
    EACH (Class *, cls, classes)
        for (Method *method = (*cls)->methods; method < (*cls)->methods + (*cls)->method_count; method++)
            if (method->code != vm->untranslated)
                buffer_append(&methods, &method, sizeof(Method *));
    qsort(methods.data, ITEM_COUNT(Method *, methods), sizeof(Method *), compare_code);
    EACH (Method *, method, methods)
        report_method(*method, &classes, report);
}

Buffer rehearse_calls(Thread *thread, ImageKind kind)
{
    return run_in_fork(thread, report_calls, kind);
}
