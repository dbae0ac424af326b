/* watch.c: catches the class library at making a snapshot depend on the run that made it.
 *
 * Java code learns about its process in only two ways: from a native method, or from a field in which an
 * earlier answer is kept. So those natives and fields are marked TRAIT_WATCHED as their classes load, and the
 * VM reports each use. While booting, a use is harmless within code that is replayed, and a property that
 * other code reads becomes one of the snapshot's guards. During the warm-up, no use is harmless: the program
 * could set that property, or change that field, before it first needs the class. Nor may an initialiser read
 * a constant that is still null, since then the order of initialisation matters. */
#include "snapshot.h"

#include "cjvm/jdk/run_state.h"
#include "cjvm/metaspace/shelves.h"
#include "cjvm/runtime/events.h"
#include "cjvm/thread.h"

#include <unistd.h>

static enum { BOOTING, LENIENT, STRICT } phase;
static Buffer objections, keys;
static bool (*excuse)(const Event *event);

bool patterns_match(const char *patterns, const char *name)
{
    for (const char *end; (end = strchr(patterns, ' ')); patterns = end + 1) {
        bool excepted = *patterns == '!';
        const char *pattern = patterns + excepted, *rest = name;
        while (pattern < end && *pattern == *rest)
            pattern++, rest++;
        if (pattern == end ? !*rest : *pattern == '*' && (pattern[1] == '*' || !strchr(rest, '/')))
            return !excepted;
    }
    return false;
}

bool member_matches(const char *patterns, const Class *owner, const Symbol *name)
{
    AUTO_BUFFER text = {0};
    buffer_append(&text, owner->name->text, owner->name->length);
    buffer_append(&text, ".", 1);
    buffer_append(&text, name->text, name->length);
    return patterns_match(patterns, text.data);
}

static void mark_members(const Event *event)
{
    const Class *cls = event->cls;
    for (Field *field = cls->fields; field < cls->fields + cls->field_count; field++)
        if (member_matches(jdk_property_fields, cls, field->name) ||
            member_matches(jdk_run_fields, cls, field->name) ||
            member_matches(jdk_changeable_fields, cls, field->name))
            field->traits |= TRAIT_WATCHED;
    for (Method *method = cls->methods; method < cls->methods + cls->method_count; method++)
        if (method->flags & ACC_NATIVE && !member_matches(jdk_pure_natives, cls, method->name))
            method->traits |= TRAIT_WATCHED;
}

/* ---- While booting ---- */

/* The method on whose behalf the thread is running: the newest that is replayed or renewed, or that is a
 * class initialiser, which runs only once whoever asks for it. Else the oldest. */
static const Method *responsible_method(const Thread *thread)
{
    const Method *method = NULL;
    for (StackWalk walk = stack_walk_start(thread); walk.method; stack_walk_next(&walk)) {
        method = walk.method;
        if (method->name == vm->clinit_name ||
            member_matches(jdk_replayed_methods, method->owner, method->name) ||
            member_matches(jdk_renewed_methods, method->owner, method->name))
            break;
    }
    return method;
}

static void object_to(const Method *user, const char *what, const char *name)
{
    buffer_printf(&objections, "\n%s.%s uses %s%s", user->owner->name->text, user->name->text, what, name);
}

/* A local variable of the running method, or NULL if that has been inlined and so has no frame. */
static Object *running_local(const Thread *thread, int index)
{
    const Frame *frame = thread->frames.top;
    return code_site(frame->code, thread->pc)->scope == 0 ? ref_decode(frame->locals[index]) : NULL;
}

/* The top frame is a method such as Properties.getProperty, whose first parameter is the key. */
Object *watched_property_key(const Thread *thread)
{
    const Method *reader = stack_walk_start(thread).method;
    bool has_key = reader->descriptor->text[1] == 'L';
    Object *object = has_key ? running_local(thread, !(reader->flags & ACC_STATIC)) : NULL;
    return object && class_of(object) == vm->known.string_class ? object : NULL;
}

bool watched_properties_are_private(const Thread *thread)
{
    const Object *receiver =
        stack_walk_start(thread).method->flags & ACC_STATIC ? NULL : running_local(thread, 0);
    return receiver && receiver != jdk_system_properties();
}

static void note_property(const Thread *thread, const Method *user)
{
    const Object *object = watched_property_key(thread);
    if (!object) {
        object_to(user, "the properties through ", stack_walk_start(thread).method->name->text);
        return;
    }
    AUTO_FREE char *key = string_to_utf8(object);
    AUTO_FREE char *entry = checked_format(" %s ", key);
    if (patterns_match(jdk_run_properties, key))
        object_to(user, "the property ", key);
    else if (strcmp(key, "java.class.path") != 0 && !strstr(keys.data, entry))
        buffer_printf(&keys, "%s ", key);
}

/* A class that reads its own constant too early does the same whenever it is initialised. */
static bool is_own_affair(const Event *event)
{
    return event->field && !(event->field->traits & TRAIT_WATCHED) &&
           responsible_method(event->thread)->owner == event->field->owner;
}

/* Asking for a class by name has the same result in every run, if it is in a module that must be there. */
static bool asks_for_sure_class(const Event *event)
{
    if (!event->method || !member_matches(jdk_class_finders, event->method->owner, event->method->name))
        return false;
    const Object *argument = ref_decode(event->thread->frames.top->locals[0]);
    AUTO_FREE char *name = argument ? text_replace(string_to_utf8(argument), '.', '/') : NULL;
    const Module *module = name ? built_in_module_of(symbol_of(name)) : NULL;
    return phase == BOOTING || module == vm->java_base ||
           module == class_module(responsible_method(event->thread)->owner);
}

static void note_use(const Event *event)
{
    if (is_own_affair(event) || asks_for_sure_class(event))
        return;
    if (phase == STRICT && excuse && excuse(event))
        return;
    if (phase == STRICT)
        _exit(EXIT_FAILURE);
    const Method *user = responsible_method(event->thread);
    if (phase == LENIENT || member_matches(jdk_replayed_methods, user->owner, user->name))
        return;
    const Field *field = event->field;
    if (field && member_matches(jdk_property_fields, field->owner, field->name))
        note_property(event->thread, user);
    else if (member_matches(jdk_renewed_methods, user->owner, user->name))
        return;
    else if (field && member_matches(jdk_run_fields, field->owner, field->name))
        object_to(user, "the field ", field->name->text);
    else if (!field && !member_matches(jdk_boot_natives, event->method->owner, event->method->name))
        object_to(user, "the native method ", event->method->name->text);
}

void watch_boot(void)
{
    buffer_printf(&keys, " %s", jdk_copied_properties);
    events_listen(EVENT_CLASS_LOADED, mark_members);
    events_listen(EVENT_WATCHED_USE, note_use);
}

const char *watch_objection(void)
{
    return objections.data;
}

const char *watch_keys(void)
{
    return keys.data;
}

/* ---- Afterwards ---- */

void watch_strictly(bool strict)
{
    phase = strict ? STRICT : LENIENT;
}

void watch_excuse(bool (*is_excused)(const Event *event))
{
    excuse = is_excused;
}

void watch_end(void)
{
    for (const Loader *loader = vm->loaders; loader; loader = loader->next)
        for (Class *cls = loader->classes; cls; cls = cls->next) {
            for (uint32_t i = 0; i < cls->field_count; i++)
                cls->fields[i].traits &= ~TRAIT_WATCHED;
            for (Method *method = cls->methods; method < cls->methods + cls->method_count; method++)
                method->traits &= ~TRAIT_WATCHED;
        }
}
