/* instrumentation.c: the natives of sun.instrument.InstrumentationImpl, in place of those in the JDK's
 * libinstrument, which is written against JVMTI. Their arguments are (this, long nativeAgent, ...). */
#include "../jdk/jdk.h"
#include "agents.h"
#include "builtin.h"

enum { AGENT = 1, FIRST = 3 };

static Agent *arg_agent(const Slot *args)
{
    return arg_address(args, AGENT);
}

static Value set_has_transformers(Thread *thread, Slot *args)
{
    arg_agent(args)->has_transformers[false] = arg_int(args, FIRST);
    return VOID_VALUE;
}

static Value set_has_retransformable_transformers(Thread *thread, Slot *args)
{
    arg_agent(args)->has_transformers[true] = arg_int(args, FIRST);
    return VOID_VALUE;
}

static Value is_retransform_supported(Thread *thread, Slot *args)
{
    return INT_VALUE(arg_agent(args)->can_retransform);
}

static Value is_modifiable_class(Thread *thread, Slot *args)
{
    const Class *cls = arg_class(args, FIRST);
    return INT_VALUE(cls->type == 'L' && !(cls->traits & TRAIT_HIDDEN));
}

static Value refuse_redefinition(Thread *thread, Slot *args)
{
    THROW(thread, UnsupportedOperationException,
          "cjvm cannot redefine or retransform a class that is already loaded");
    return VOID_VALUE;
}

static Value get_object_size(Thread *thread, Slot *args)
{
    return LONG_VALUE((int64_t)object_size(arg_object(args, FIRST)));
}

static Value append_to_search(Thread *thread, Slot *args)
{
    if (arg_int(args, FIRST + 1)) {
        AUTO_FREE char *path = arg_text(args, FIRST);
        boot_path_append(path);
    } else {
        agents_append_to_class_path(thread, arg_object(args, FIRST));
    }
    return VOID_VALUE;
}

/* ---- Lists of classes ---- */

static void list_with_arrays(Buffer *list, const Class *cls)
{
    for (; cls; cls = cls->array_class)
        buffer_append(list, &cls, sizeof cls);
}

/* The classes that a loader has initiated; or with NULL, all that there are. */
static void list_classes(Buffer *list, const Loader *initiator)
{
    if (initiator) {
        const Class *cls;
        for (uint32_t cursor = 0; (cls = table_next(&initiator->dictionary, &cursor));)
            list_with_arrays(list, cls);
    } else {
        for (const Loader *loader = vm->loaders; loader; loader = loader->next)
            for (const Class *cls = loader->classes; cls; cls = cls->next)
                if (cls->type == 'L')
                    list_with_arrays(list, cls);
    }
    for (const char *type = "ZCFDBSIJ"; *type; type++)
        list_with_arrays(list, class_of_primitive(*type)->array_class);
}

/* The safepoint keeps other threads from adding to the lists. Allocating the array may unload classes,
 * so they are listed again afterwards. */
static Object *class_array(Thread *thread, const Loader *initiator)
{
    AUTO_BUFFER list = {0};
    Object *array = NULL;
    safepoint_begin(thread);
    list_classes(&list, initiator);
    for (size_t allocated = SIZE_MAX; list.size != allocated && !thread->exception;) {
        allocated = list.size;
        array = array_new(thread, vm->known.class_array, (int32_t)ITEM_COUNT(Class *, list));
        list.size = 0;
        list_classes(&list, initiator);
    }
    for (int32_t i = 0; array && i < array_length(array); i++)
        array_store_ref(array, i, class_mirror(ITEMS(Class *, list)[i]));
    safepoint_end(thread);
    return array;
}

static Value get_all_loaded_classes(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(class_array(thread, NULL));
}

static Value get_initiated_classes(Thread *thread, Slot *args)
{
    return OBJECT_VALUE(class_array(thread, loader_of(arg_object(args, FIRST))));
}

static const Builtin methods[] = {
    {"setHasTransformers", NULL, set_has_transformers},
    {"setHasRetransformableTransformers", NULL, set_has_retransformable_transformers},
    {"isRetransformClassesSupported0", NULL, is_retransform_supported},
    {"isModifiableClass0", NULL, is_modifiable_class},
    {"retransformClasses0", NULL, refuse_redefinition},
    {"redefineClasses0", NULL, refuse_redefinition},
    {"getObjectSize0", NULL, get_object_size},
    {"appendToClassLoaderSearch0", NULL, append_to_search},
    {"getAllLoadedClasses0", NULL, get_all_loaded_classes},
    {"getInitiatedClasses0", NULL, get_initiated_classes},
    {0},
};

const BuiltinClass instrumentation_builtins[] = {{INSTRUMENTATION, methods}, {0}};
