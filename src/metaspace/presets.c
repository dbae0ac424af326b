/* presets.c: deciding whether a run may use the initialisation that a snapshot has done on premises. */
#include "cjvm/metaspace/presets.h"
#include "cjvm/runtime/events.h"
#include "cjvm/runtime/options.h"
#include "classes.h"

bool preset_file_key(const char *path, ContentKey *key)
{
    AUTO_BUFFER contents = {0};
    if (!os_read_file(path, &contents))
        return false;
    *key = content_key(contents.data, contents.size, 0);
    return true;
}

static bool file_is_unchanged(const FilePremise *file)
{
    AUTO_FREE char *path = checked_format("%s%s", options_property(&options, "java.home"), file->path->text);
    ContentKey key;
    return preset_file_key(path, &key) && content_keys_equal(key, file->key);
}

/* A security manager must be asked what the initialisers would ask. */
static bool premises_hold(Thread *thread, const Preset *preset)
{
    if (security_manager_is_set())
        return false;
    for (size_t i = 0; i < preset->key_count; i++) {
        Value value = CALL(thread, JAVA_LANG(System), "getProperty", "(Ljava/lang/String;)Ljava/lang/String;",
                           OBJECT_VALUE(ref_decode(*preset->keys[i])));
        if (thread->exception || value.l)
            return false;
    }
    for (size_t i = 0; i < preset->file_count; i++)
        if (!file_is_unchanged(&preset->files[i]))
            return false;
    if (preset->base && !(preset_decide(thread, preset->base) && preset->base->preset->holds))
        return false;
    return !preset->test || (call_method(thread, preset->test, NULL).i && !thread->exception);
}

/* An initialiser meets the same fault in its own way, such as a broken list of service providers. Only a lack
 * of stack or memory says nothing of the premises. */
static bool is_lack_of_room(const Object *thrown)
{
    return class_extends_boot_class(class_of(thrown), SYMBOL(JAVA_LANG(VirtualMachineError)));
}

static bool is_leader(const Class *cls)
{
    for (size_t i = 0; i < cls->preset->leader_count; i++)
        if (cls->preset->classes[i] == cls)
            return true;
    return false;
}

bool preset_decide(Thread *thread, const Class *cls)
{
    Preset *preset = cls->preset;
    if (preset->is_decided)
        return true;
    /* The check runs Java, which may come to need the class. Then its initialiser has to run. */
    bool holds = is_leader(cls) && atomic_exchange(&preset->checker, thread) != thread &&
                 premises_hold(thread, preset);
    preset->checker = NULL;
    if (thread->exception && is_lack_of_room(thread->exception))
        return false;
    thread->exception = NULL;
    pthread_mutex_lock(&class_state_lock);
    bool is_first = !preset->is_decided;
    for (size_t i = 0; is_first && i < preset->class_count; i++) {
        if (holds)
            preset->classes[i]->state = CLASS_INITIALIZED;
        else
            class_clear_statics(preset->classes[i]);
    }
    preset->holds |= is_first && holds;
    preset->is_decided = true;
    pthread_mutex_unlock(&class_state_lock);
    for (size_t i = 0; is_first && holds && i < preset->class_count; i++)
        EMIT(EVENT_CLASS_CHANGED, .cls = preset->classes[i]);
    return true;
}
