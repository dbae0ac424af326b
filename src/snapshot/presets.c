/* presets.c: makes the presets (metaspace/presets.h) that the rules list.
 *
 * While one is filled, the watch lets through what can be checked again later, and notes it as a premise: the
 * reading of a system property that is not set, and of a file of the JDK's. Anything else ends the trial, and
 * then those classes are simply left for the run to initialise. */
#include "snapshot.h"

#include "cjvm/jdk/run_state.h"
#include "cjvm/metaspace/presets.h"
#include "cjvm/metaspace/shelves.h"
#include "cjvm/thread.h"

#include <unistd.h>

#define PRESETS "jdk/internal/vm/Presets"

/* The preset that is being filled, and its premises. */
static const PresetRule *filling;
static Buffer keys, files;

/* ---- Premises ---- */

static bool matches(const char *patterns_or_null, const Class *cls)
{
    return patterns_or_null && patterns_match(patterns_or_null, cls->name->text);
}

static bool note_property(const Thread *thread)
{
    Object *key = watched_property_key(thread);
    if (!key)
        return false;
    Handle handle = loader_new_handle(vm->boot_loader, key);
    buffer_append(&keys, &handle, sizeof handle);
    return true;
}

static bool note_file(const Object *name)
{
    if (class_extends_boot_class(class_of(name), SYMBOL("java/io/File")) &&
        boot_field_offset("java/io/File", "path"))
        name = field_load_ref(name, boot_field_offset("java/io/File", "path"));
    if (class_of(name) != vm->known.string_class)
        return false;
    AUTO_FREE char *path = string_to_utf8(name);
    size_t length = strlen(options.java_home);
    FilePremise file;
    if (strncmp(path, options.java_home, length) != 0 || path[length] != '/' ||
        !preset_file_key(path, &file.key))
        return false;
    file.path = symbol_of(path + length);
    EACH (FilePremise, known, files)
        if (known->path == file.path)
            return true;
    buffer_append(&files, &file, sizeof file);
    return true;
}

static bool note_premise(const Event *event)
{
    const Class *owner = event->field ? event->field->owner : event->method->owner;
    const Symbol *name = event->field ? event->field->name : event->method->name;
    if (member_matches(jdk_property_fields, owner, name))
        return watched_properties_are_private(event->thread) || note_property(event->thread);
    if (member_matches(jdk_file_openers, owner, name))
        return note_file(ref_decode(event->thread->frames.top->locals[1]));
    return member_matches(jdk_preset_members, owner, name) ||
           (filling->covered && member_matches(filling->covered, owner, name));
}

/* ---- Filling ---- */

static Method *method_of_presets(Thread *thread, const char *name)
{
    Class *cls = name ? class_initialize_boot(thread, PRESETS) : NULL;
    return cls ? class_declared_method(cls, symbol_of(name), NULL) : NULL;
}

static bool fill(Thread *thread, const PresetRule *rule, const Buffer *classes)
{
    filling = rule;
    keys.size = files.size = 0;
    Method *filler = method_of_presets(thread, rule->filler);
    if (filler)
        call_method(thread, filler, NULL);
    EACH (Class *, cls, *classes)
        if (!thread->exception && matches(rule->leaders, *cls))
            class_initialize(thread, *cls);
    return !thread->exception;
}

static void *lasting_copy(const Buffer *buffer)
{
    return arena_copy(&vm->arena, buffer->data, buffer->size);
}

/* The classes that are initialised, less those whose fields the filler adds to. */
static Table note_initialized(const PresetRule *rule, const Buffer *classes, Arena *arena)
{
    Table initialized = {0};
    EACH (Class *, cls, *classes)
        if (class_is_initialized(*cls) && !matches(rule->caches, *cls))
            table_insert(&initialized, arena, pointer_hash(*cls), *cls);
    return initialized;
}

/* Whether the class has static fields that filling has given their values. */
static bool is_follower(const PresetRule *rule, const Class *cls, const Table *initialized_before)
{
    return class_is_initialized(cls) && class_declared_method(cls, vm->clinit_name, NULL) &&
           !(cls->traits & TRAIT_HIDDEN) && !matches(rule->leaders, cls) &&
           !matches(jdk_forgotten_classes, cls) && !set_contains(initialized_before, cls);
}

static Class *base_of(const PresetRule *rule)
{
    return rule->base ? class_find_loaded(vm->boot_loader, symbol_of(rule->base)) : NULL;
}

/* Its classes are those that the rule names, and whatever else has been initialised for their sake. */
static Preset *make_preset(Thread *thread, const PresetRule *rule)
{
    AUTO_BUFFER before = list_classes_by_name();
    Arena scratch = {0};
    Table initialized = note_initialized(rule, &before, &scratch);
    if (!fill(thread, rule, &before))
        _exit(EXIT_FAILURE);
    AUTO_BUFFER after = list_classes_by_name();
    AUTO_BUFFER members = {0};
    EACH (Class *, cls, after)
        if (matches(rule->leaders, *cls))
            buffer_append(&members, cls, sizeof(Class *));
    size_t leader_count = ITEM_COUNT(Class *, members);
    EACH (Class *, cls, after)
        if (is_follower(rule, *cls, &initialized))
            buffer_append(&members, cls, sizeof(Class *));
    arena_free(&scratch);
    Preset preset = {.classes = lasting_copy(&members),
                     .class_count = ITEM_COUNT(Class *, members),
                     .leader_count = leader_count,
                     .keys = lasting_copy(&keys),
                     .key_count = ITEM_COUNT(Handle, keys),
                     .files = lasting_copy(&files),
                     .file_count = ITEM_COUNT(FilePremise, files),
                     .base = base_of(rule),
                     .test = method_of_presets(thread, rule->test)};
    return arena_copy(&vm->arena, &preset, sizeof preset);
}

static void enrol(Preset *preset)
{
    for (size_t i = 0; i < preset->class_count; i++)
        preset->classes[i]->preset = preset;
}

static void withhold(const Preset *preset)
{
    for (size_t i = 0; i < preset->class_count; i++)
        preset->classes[i]->state = CLASS_LINKED;
}

static bool rests_on(const Preset *preset, const Preset *other)
{
    return preset && (preset == other || (preset->base && rests_on(preset->base->preset, other)));
}

/* A preset may use no other but its bases, since that one could fail while it holds. So in the trial, the
 * others look as they will in a run, and any use of one decides it. Its premises must hold here at least:
 * each property must really be unset. */
static bool try_out(Thread *thread, const PresetRule *rule, const Buffer *earlier)
{
    Preset *base = base_of(rule) ? base_of(rule)->preset : NULL;
    if (rule->base && !base)
        return false;
    EACH (Preset *, preset, *earlier)
        if (!rests_on(base, *preset))
            withhold(*preset);
    drop_code();
    Preset *made = make_preset(thread, rule);
    EACH (Preset *, preset, *earlier)
        if ((*preset)->is_decided)
            return false;
    enrol(made);
    withhold(made);
    watch_strictly(false);
    return made->leader_count && preset_decide(thread, made->classes[0]) && made->holds;
}

static bool passes_trial(Thread *thread, const PresetRule *rule, const Buffer *earlier)
{
    pid_t trial = fork_helper();
    if (trial == 0)
        _exit(try_out(thread, rule, earlier) ? EXIT_SUCCESS : EXIT_FAILURE);
    int status = -1;
    return fork_await(trial, &status) && status == 0;
}

/* Leaves the methods with only a `return`, and gives copies of what they were. */
static Buffer empty_methods(const Buffer *methods)
{
    static const uint8_t nothing[] = {BC_return};
    Buffer originals = {0};
    EACH (Method *, method, *methods) {
        buffer_append(&originals, *method, sizeof(Method));
        (*method)->bytecode = nothing;
        (*method)->code_length = sizeof nothing;
        (*method)->handler_count = 0;
    }
    drop_code();
    return originals;
}

static void restore_methods(const Buffer *methods, const Buffer *originals)
{
    const Method *original = ITEMS(Method, *originals);
    EACH (Method *, method, *methods)
        memcpy(*method, original++, sizeof(Method));
    drop_code();
}

void presets_make(Thread *thread)
{
    class_initialize_boot(thread, PRESETS);
    AUTO_BUFFER skipped = jdk_skipped_by_presets(thread);
    EACH (Method *, method, skipped)
        class_link(thread, (*method)->owner);
    AUTO_BUFFER originals = empty_methods(&skipped);
    watch_excuse(note_premise);
    AUTO_BUFFER presets = {0};
    for (const PresetRule *rule = jdk_presets; rule->leaders; rule++) {
        if (passes_trial(thread, rule, &presets)) {
            Preset *preset = make_preset(thread, rule);
            enrol(preset);
            buffer_append(&presets, &preset, sizeof(Preset *));
        }
    }
    watch_excuse(NULL);
    EACH (Preset *, preset, presets)
        withhold(*preset);
    restore_methods(&skipped, &originals);
}
