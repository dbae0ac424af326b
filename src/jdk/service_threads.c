/* service_threads.c: the threads that java has from its start, and cjvm only once they are needed.
 *
 * Test rules list the threads before and after a test, and call any new one a leak. So the first listing
 * counts as a need, and a program that never asks pays nothing. */
#include "cjvm/heap.h"
#include "cjvm/jdk.h"
#include "cjvm/metaspace.h"
#include "cjvm/thread.h"

#define THREAD "java/lang/Thread"

void jdk_start_service_threads(Thread *thread)
{
    static atomic_bool started;
    if (started || helpers_stay_dormant)
        return;
    /* Several threads may be here at once, since none of these steps happens twice. */
    signals_start_dispatcher(thread);
    if (class_initialize_boot(thread, "jdk/internal/ref/CleanerFactory"))
        CALL(thread, "jdk/internal/vm/MemoryNotifier", "start", "()V");
    started = !thread->exception;
    thread->exception = NULL; /* The listing is right all the same, and the next one tries again. */
}

static bool starts_late(const Object *object)
{
    const Object *group = field_load_ref(object, FIELD(THREAD, "group"));
    if (!group) /* It has ended already. */
        return false;
    bool in_system_group = !field_load_ref(group, FIELD("java/lang/ThreadGroup", "parent"));
    if (!in_system_group && class_of(object)->name != SYMBOL("jdk/internal/misc/InnocuousThread"))
        return false;
    AUTO_FREE char *name = string_to_utf8(jdk_thread_name(object));
    return strcmp(name, "Common-Cleaner") == 0 || strcmp(name, "Notification Thread") == 0 ||
           strcmp(name, "Signal Dispatcher") == 0;
}

void jdk_unlist_service_thread(Thread *thread, Object *object)
{
    if (OPTIONAL_FIELD(THREAD, "group") && starts_late(object))
        CALL(thread, "java/lang/ThreadGroup", "remove", "(Ljava/lang/Thread;)V",
             OBJECT_VALUE(field_load_ref(object, FIELD(THREAD, "group"))), OBJECT_VALUE(object));
}
