/* thread_fields.c: java.lang.Thread as each JDK has it. From 21 on, what only a platform thread needs is
 * in a Thread.FieldHolder, groups do not list their threads, and the VM keeps the counter of thread ids. */
#include "cjvm/jdk.h"
#include "cjvm/metaspace.h"
#include "cjvm/thread.h"

#define THREAD "java/lang/Thread"

enum { NORMAL_PRIORITY = 5 };

/* The offset of Thread.holder, or 0 if this JDK has none. */
static uint32_t holder_offset(void)
{
    return OPTIONAL_FIELD(THREAD, "holder");
}

ThreadFields jdk_thread_fields(Object *object)
{
    const char *owner = THREAD;
    if (holder_offset()) {
        owner = THREAD "$FieldHolder";
        object = field_load_ref(object, holder_offset());
    }
    if (!object) {
        /* A thread that is attaching has no holder until its constructor has made one. */
        static _Thread_local int64_t nowhere[4];
        return (ThreadFields){(int32_t *)nowhere, (int32_t *)(nowhere + 1), (uint8_t *)(nowhere + 2),
                              nowhere + 3, NULL};
    }
    return (ThreadFields){
        .status = &FIELD_AT(int32_t, object, FIELD(owner, "threadStatus")),
        .priority = &FIELD_AT(int32_t, object, FIELD(owner, "priority")),
        .daemon = &FIELD_AT(uint8_t, object, FIELD(owner, "daemon")),
        .stack_size = &FIELD_AT(int64_t, object, FIELD(owner, "stackSize")),
        .holder = object,
    };
}

bool jdk_thread_construct(Thread *thread, Object *group, Object *name, bool is_main)
{
    ROOT(thread, group);
    /* On 17 the constructor copies the priority of the current thread, which is this very one. */
    *jdk_thread_fields(thread->object).priority = NORMAL_PRIORITY;
    const Symbol *descriptor = symbol_of(name ? "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"
                                              : "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V");
    call_method(thread, class_declared_method(vm->known.thread_class, vm->init_name, descriptor),
                (Value[]){OBJECT_VALUE(thread->object), OBJECT_VALUE(group), OBJECT_VALUE(name)});
    if (thread->exception)
        return false;
    if (is_main) /* System.initPhase1 adds it to its group. */
        *threads_id_counter() = FIELD_AT(int64_t, thread->object, FIELD(THREAD, "tid")) + 1;
    else if (!holder_offset())
        CALL(thread, "java/lang/ThreadGroup", "add", "(Ljava/lang/Thread;)V", OBJECT_VALUE(group),
             OBJECT_VALUE(thread->object));
    if (!thread->exception && !is_main)
        jdk_unlist_service_thread(thread, thread->object);
    return !thread->exception;
}

void jdk_thread_forget_scoped_values(Thread *thread)
{
    thread->scoped_value_cache = NULL;
    uint32_t bindings = thread->current ? OPTIONAL_FIELD(THREAD, "scopedValueBindings") : 0;
    if (bindings)
        field_store_ref(thread->current, bindings, NULL);
}

bool jdk_thread_serves_collector(const Object *object)
{
    const Class *cls = class_of(object);
    if (cls->loader != vm->boot_loader)
        return false;
    if (strcmp(cls->name->text, "jdk/internal/misc/InnocuousThread") == 0) {
        AUTO_FREE char *name = string_to_utf8(jdk_thread_name(object));
        return strcmp(name, "Common-Cleaner") == 0;
    }
    return strcmp(cls->name->text, "java/lang/ref/Reference$ReferenceHandler") == 0 ||
           strcmp(cls->name->text, "java/lang/ref/Finalizer$FinalizerThread") == 0;
}

Object *jdk_thread_name(const Object *object)
{
    return field_load_ref(object, FIELD(THREAD, "name"));
}
