/* run_state.c: takes one run's state out of the booted class library, and gives it another's.
 *
 * The new state is made by the library's own code, System.initPhase1 and initPhase3, so it is what a cold
 * boot would make. This file only clears the way. A field that this JDK lacks is passed over. */
#include "cjvm/jdk/run_state.h"
#include "cjvm/metaspace.h"
#include "cjvm/natives.h"
#include "cjvm/natives/native_code.h"
#include "cjvm/runtime/options.h"
#include "cjvm/thread.h"

#include <fcntl.h>

#define SYSTEM "java/lang/System"
#define VM "jdk/internal/misc/VM"
#define LOCALE "java/util/Locale"

enum { MAX_HELPERS = 4, MAX_NATIVES = 16, STREAM_COUNT = 3, MODULES_READY = 2 };

/* A field of a particular object, or a static one. */
typedef struct RunField {
    Handle holder; /* NULL if this JDK has no such field. */
    uint32_t offset;
    char type;
} RunField;

/* All is looked up in advance, because a search by name touches pages all over the snapshot. */
typedef struct RunState {
    Handle main_thread, helpers[MAX_HELPERS];
    Method *natives[MAX_NATIVES]; /* Those of libjava that booting called. */
    Handle file_system;
    Method *phase1, *phase3, *file_system_constructor, *class_path_constructor, *default_locale;
    RunField init_level, processors, appends[STREAM_COUNT], java_home, class_path, locale;
} RunState;

/* ---- Finding and setting the library's members ---- */

static Class *class_named(const char *name)
{
    return class_find_loaded(vm->boot_loader, symbol_of(name));
}

static Method *method_named(const char *class_name, const char *name, const char *descriptor)
{
    return class_declared_method(class_named(class_name), symbol_of(name), symbol_of(descriptor));
}

/* The field is static if `holder` is NULL. */
static RunField run_field(Object *holder, const char *class_name, const char *name)
{
    const Class *cls = class_named(class_name);
    Field *field = cls ? class_declared_field(cls, symbol_of(name), NULL) : NULL;
    if (!field)
        return (RunField){0};
    field->traits |= TRAIT_VARIES; /* Though it may be final, the snapshot's hot code must read it. */
    Handle handle = holder ? loader_new_handle(vm->boot_loader, holder) : cls->mirror;
    return (RunField){handle, field->offset, field->descriptor->text[0]};
}

static void set(RunField place, Value value)
{
    if (place.holder)
        value_store(ref_decode(*place.holder), place.offset, place.type, value);
}

static Object *static_object(const char *class_name, const char *name)
{
    RunField place = run_field(NULL, class_name, name);
    return place.holder ? field_load_ref(ref_decode(*place.holder), place.offset) : NULL;
}

/* `names` has a space after each. */
static void clear(Object *holder, const char *class_name, const char *names)
{
    for (const char *end; (end = strchr(names, ' ')); names = end + 1) {
        AUTO_FREE char *name = checked_format("%.*s", (int)(end - names), names);
        set(run_field(holder, class_name, name), VOID_VALUE);
    }
}

/* ---- Presets ---- */

Object *jdk_system_properties(void)
{
    return static_object(SYSTEM, "props");
}

static void add_skipped(Thread *thread, Buffer *methods, const char *class_name, const char *name,
                        const char *descriptor)
{
    const Class *cls = class_try_load(thread, vm->boot_loader, symbol_of(class_name));
    Method *method = cls ? class_declared_method(cls, symbol_of(name), symbol_of(descriptor)) : NULL;
    if (method)
        buffer_append(methods, &method, sizeof(Method *));
}

Buffer jdk_skipped_by_presets(Thread *thread)
{
    Buffer methods = {0};
    /* A file that is closed again needs no cleaner, whose thread the snapshot could not hold. */
    add_skipped(thread, &methods, "java/io/FileCleanable", "register", "(Ljava/io/FileDescriptor;)V");
    /* It reads through java.nio.file, which needs a native library and the current folder. */
    if (stand_in_is_on(thread, STAND_IN_security_settings))
        add_skipped(thread, &methods, "java/security/Security$SecPropLoader", "loadMaster", "()V");
    return methods;
}

/* ---- Forgetting ---- */

bool jdk_note_boot(void)
{
    RunState *state = vm->run_state = arena_alloc(&vm->arena, sizeof *state);
    size_t count = 0;
    for (const Class *cls = vm->boot_loader->classes; cls; cls = cls->next)
        for (Method *method = cls->methods; method < cls->methods + cls->method_count; method++)
            if (method->native_binding && !builtin_find(method) && method->traits & TRAIT_WATCHED) {
                if (count == MAX_NATIVES)
                    return false;
                state->natives[count++] = method;
            }
    return true;
}

/* On 17 the helper threads are started by class initialisers, so their objects stay, and initPhase1 adds the
 * main thread to its group. Later JDKs start the helpers in initPhase1, and have no lists in groups. */
static void forget_threads(Thread *thread, RunState *state)
{
    uint32_t group_offset = boot_field_offset("java/lang/Thread", "group");
    Object *group = group_offset ? field_load_ref(thread->object, group_offset) : NULL;
    bool keep_helpers = group_offset != 0;
    if (keep_helpers) {
        clear(group, "java/lang/ThreadGroup", "threads nthreads ");
        set(run_field(group, "java/lang/ThreadGroup", "nUnstartedThreads"), INT_VALUE(1));
    } else {
        *threads_id_counter() = FIELD_AT(int64_t, thread->object, FIELD("java/lang/Thread", "tid")) + 1;
    }
    clear(thread->object, "java/lang/Thread", "contextClassLoader threadLocals ");
    state->main_thread = loader_new_handle(vm->boot_loader, thread->object);
    size_t count = 0;
    for (Thread *each = threads_first(); each; each = each->next) {
        if (each != thread && keep_helpers && count < MAX_HELPERS)
            state->helpers[count++] = loader_new_handle(vm->boot_loader, each->object);
        if (each != thread)
            thread_release_object(each);
    }
}

/* Makes a class uninitialised again. No code that reads its fields is linked, so the first use reruns its
 * initialiser. */
static void forget_class(Class *cls)
{
    if (!cls || !class_is_initialized(cls))
        return;
    class_clear_statics(cls);
    cls->state = CLASS_LINKED;
}

static void forget_streams(RunState *state)
{
    static const char names[STREAM_COUNT][4] = {"in", "out", "err"};
    clear(NULL, SYSTEM, "in out err initialIn initialErr initialErrStream ");
    clear(NULL, "java/nio/charset/Charset", "defaultCharset ");
    for (int i = 0; i < STREAM_COUNT; i++) {
        Object *descriptor = static_object("java/io/FileDescriptor", names[i]);
        clear(descriptor, "java/io/FileDescriptor", "parent otherParents ");
        state->appends[i] = run_field(descriptor, "java/io/FileDescriptor", "append");
    }
}

static void forget_paths(RunState *state)
{
    Object *file_system = static_object("java/io/File", "fs");
    if (!file_system)
        file_system = static_object("java/io/File", "FS");
    clear(file_system, "java/io/UnixFileSystem", "userDir javaHome cache javaHomePrefixCache ");
    state->file_system = loader_new_handle(vm->boot_loader, file_system);
    state->file_system_constructor = method_named("java/io/UnixFileSystem", "<init>", "()V");
    state->java_home = run_field(NULL, "jdk/internal/loader/BootLoader", "JAVA_HOME");
    set(state->java_home, VOID_VALUE);

    Object *loader = static_object("jdk/internal/loader/ClassLoaders", "APP_LOADER");
    state->class_path = run_field(loader, "jdk/internal/loader/BuiltinClassLoader", "ucp");
    set(state->class_path, VOID_VALUE);
    state->class_path_constructor =
        method_named("jdk/internal/loader/URLClassPath", "<init>", "(Ljava/lang/String;Z)V");
    clear(NULL, "java/lang/ClassLoader", "scl ");
}

bool jdk_forget(Thread *thread)
{
    RunState *state = vm->run_state;
    forget_threads(thread, state);
    forget_streams(state);
    forget_paths(state);
    for (const char *name = jdk_forgotten_classes, *end; (end = strchr(name, ' ')); name = end + 1)
        forget_class(class_find_loaded(vm->boot_loader, symbol_intern(name, (size_t)(end - name))));
    clear(NULL, SYSTEM, "props lineSeparator allowSecurityManager notSupportedJnuEncoding ");
    clear(NULL, VM, "savedProps directMemory ");
    clear(NULL, "java/lang/Terminator", "handler ");
    clear(NULL, LOCALE, "defaultLocale defaultDisplayLocale defaultFormatLocale ");

    state->phase1 = method_named(SYSTEM, "initPhase1", "()V");
    state->phase3 = method_named(SYSTEM, "initPhase3", "()V");
    state->default_locale = method_named(LOCALE, "initDefault", "()Ljava/util/Locale;");
    state->locale = run_field(NULL, LOCALE, "defaultLocale");
    state->init_level = run_field(NULL, VM, "initLevel");
    state->processors = run_field(NULL, "java/util/concurrent/ConcurrentHashMap", "NCPU");
    return state->phase1 && state->phase3 && state->default_locale && state->file_system_constructor &&
           state->class_path_constructor && state->class_path.holder && state->init_level.holder;
}

bool jdk_drain_references(Thread *thread)
{
    CALL(thread, "java/lang/ref/Reference", "processPendingReferences", "()V");
    return !thread->exception;
}

/* ---- Replaying ---- */

static bool call(Thread *thread, Method *method, const Value *arguments)
{
    call_method(thread, method, arguments);
    return !thread->exception;
}

static bool replay_process(Thread *thread, const RunState *state)
{
    thread_adopt_object(thread, ref_decode(*state->main_thread), false);
    for (size_t i = 0; i < MAX_HELPERS && state->helpers[i]; i++)
        if (!thread_start(thread, ref_decode(*state->helpers[i])))
            return false;
    /* libjava keeps the fields that these look up in C variables. */
    for (size_t i = 0; i < MAX_NATIVES && state->natives[i]; i++)
        if (strcmp(state->natives[i]->name->text, "initIDs") == 0 && !call(thread, state->natives[i], NULL))
            return false;
    for (int i = 0; i < STREAM_COUNT; i++) {
        int flags = fcntl(i, F_GETFL);
        set(state->appends[i], INT_VALUE(flags >= 0 && flags & O_APPEND));
    }
    set(state->processors, INT_VALUE(available_processor_count()));
    set(state->init_level, INT_VALUE(0));
    return true;
}

static bool replay_paths(Thread *thread, const RunState *state)
{
    if (!call(thread, state->file_system_constructor, &OBJECT_VALUE(ref_decode(*state->file_system))))
        return false;
    Object *text = string_from_platform(thread, options_property(&options, "java.home"));
    set(state->java_home, OBJECT_VALUE(text));
    /* An empty class path means the current folder, unless there is a main module. */
    const char *class_path = options_property(&options, "java.class.path");
    bool has_class_path = *class_path || !options_property(&options, "jdk.module.main");
    text = text && has_class_path ? string_from_platform(thread, class_path) : NULL;
    ROOT(thread, text);
    Object *path = !thread->exception ? object_new(thread, state->class_path_constructor->owner) : NULL;
    set(state->class_path, OBJECT_VALUE(path));
    return path && call(thread, state->class_path_constructor,
                        (Value[]){OBJECT_VALUE(path), OBJECT_VALUE(text), INT_VALUE(false)});
}

bool jdk_replay(Thread *thread)
{
    const RunState *state = vm->run_state;
    if (!replay_process(thread, state) || !call(thread, state->phase1, NULL) || !replay_paths(thread, state))
        return false;
    set(state->locale, call_method(thread, state->default_locale, NULL));
    if (thread->exception || !jdk_replay_module_options(thread))
        return false;
    set(state->init_level, INT_VALUE(MODULES_READY));
    return call(thread, state->phase3, NULL);
}
