/* postponed.c: ObjectFree and ClassUnload, which a collection causes and another thread posts afterwards.
 *
 * The specification lets ObjectFree come during the collection. But the JDK's debugger agent uses JNI in that
 * callback, and takes locks that a stopped thread may hold. */
#include "environment.h"

#include "cjvm/runtime/options.h"

typedef void ClassUnload(jvmtiEnv *env, JNIEnv *jni, const char *name);

/* It has either a class's name, or a tag and its environment. */
typedef struct Death {
    char *class_name;
    Environment *environment;
    jlong tag;
} Death;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t arrived = PTHREAD_COND_INITIALIZER;
static Buffer deaths;
static bool has_poster;

static bool take(Death *death)
{
    pthread_mutex_lock(&lock);
    bool any = deaths.size;
    if (any) {
        deaths.size -= sizeof *death;
        memcpy(death, deaths.data + deaths.size, sizeof *death);
    }
    pthread_mutex_unlock(&lock);
    return any;
}

void post_postponed(Thread *thread)
{
    POSTING(thread);
    for (Death death; take(&death); free(death.class_name)) {
        if (death.class_name) {
            POST_AS(NOTIFY_CLASS_UNLOAD, ClassUnload *, posting.jni, death.class_name);
            continue;
        }
        for (Delivery delivery = {.event = JVMTI_EVENT_OBJECT_FREE}; delivery_next(&posting, &delivery);)
            if (delivery.to == death.environment)
                ((jvmtiEventObjectFree)delivery.callback)(jvmti_env(delivery.to), death.tag);
    }
}

/* It has no java.lang.Thread, so no program or debugger sees it. */
static void *run_poster(void *unused)
{
    Thread *thread = thread_attach(options.stack_size);
    while (thread) {
        post_postponed(thread);
        pthread_mutex_lock(&lock);
        while (!deaths.size)
            thread_wait(thread, &arrived, &lock);
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

static void postpone(Death death)
{
    pthread_mutex_lock(&lock);
    buffer_append(&deaths, &death, sizeof death);
    if (!has_poster)
        has_poster = pthread_spawn(thread_native_stack_size(options.stack_size), run_poster, NULL);
    pthread_cond_signal(&arrived);
    pthread_mutex_unlock(&lock);
}

void postpone_object_free(Environment *self, jlong tag)
{
    if (environment_wants(self, JVMTI_EVENT_OBJECT_FREE, NULL))
        postpone((Death){.environment = self, .tag = tag});
}

static void on_class_unloaded(const Event *event)
{
    postpone((Death){.class_name = give_symbol(event->cls->name)});
}

static void adjust(Thread *thread)
{
    listen_for(EVENT_CLASS_UNLOADED, on_class_unloaded, NOTIFY_CLASS_UNLOAD);
}

static jvmtiError is_class_unloading_enabled(jvmtiEnv *env, ...)
{
    JVMTI_CHECK(env, IN_ANY_PHASE);
    va_list arguments;
    va_start(arguments, env);
    jboolean *enabled = va_arg(arguments, jboolean *);
    va_end(arguments);
    REQUIRE_POINTER(enabled);
    *enabled = true;
    return JVMTI_ERROR_NONE;
}

/* The extensions have HotSpot's names, which are the ones that agents look for. */
void jvmti_install_postponed(Offer *offer)
{
    offer_adjuster(offer, adjust);
    offer_extension(offer,
                    (Extension){.id = "com.sun.hotspot.functions.IsClassUnloadingEnabled",
                                .description = "Tells whether classes are ever unloaded",
                                .function = is_class_unloading_enabled,
                                .parameters = {{"enabled", JVMTI_KIND_OUT, JVMTI_TYPE_JBOOLEAN, false}}});
    offer_extension(offer, (Extension){.id = "com.sun.hotspot.events.ClassUnload",
                                       .description = "A class has been unloaded",
                                       .event = NOTIFY_CLASS_UNLOAD,
                                       .parameters = {{"jni", JVMTI_KIND_IN_PTR, JVMTI_TYPE_JNIENV, false},
                                                      {"name", JVMTI_KIND_IN_PTR, JVMTI_TYPE_CCHAR, false}}});
}
