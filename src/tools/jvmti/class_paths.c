/* class_paths.c: adding to where the bootstrap and system class loaders search.
 *
 * In the OnLoad phase that is a change to the options. Later only a jar can be added. */
#include "cjvm/natives/builtin.h"
#include "environment.h"

#include "cjvm/runtime/options.h"

/* Returns the new value. */
static const char *append_to_property(const char *key, const char *segment)
{
    const char *former = options_property(&options, key);
    AUTO_FREE char *path = former ? checked_format("%s:%s", former, segment) : give_text(segment);
    property_set(key, path);
    return options_property(&options, key);
}

static bool is_jar(const char *path)
{
    Jar *jar = jar_open(path);
    if (jar)
        jar_close(jar);
    return jar;
}

static jvmtiError add_to_bootstrap_search(jvmtiEnv *env, const char *segment)
{
    JVMTI_ENTER(env, IN_ONLOAD_OR_LIVE);
    REQUIRE_POINTER(segment);
    if (phase_is(self, IN_ONLOAD)) {
        options.boot_append = append_to_property("jdk.boot.class.path.append", segment);
        return JVMTI_ERROR_NONE;
    }
    REQUIRE(is_jar(segment), ILLEGAL_ARGUMENT);
    boot_path_append(segment);
    return JVMTI_ERROR_NONE;
}

static jvmtiError add_to_system_search(jvmtiEnv *env, const char *segment)
{
    JVMTI_ENTER(env, IN_ONLOAD_OR_LIVE);
    REQUIRE_POINTER(segment);
    if (phase_is(self, IN_ONLOAD)) {
        append_to_property("java.class.path", segment);
        return JVMTI_ERROR_NONE;
    }
    REQUIRE(is_jar(segment), ILLEGAL_ARGUMENT);
    Object *path = string_from_platform(thread, segment);
    ROOT(thread, path);
    Object *loader = path ? system_class_loader(thread) : NULL;
    if (!loader)
        return JVMTI_ERROR_INTERNAL;
    Method *append = class_find_method(class_of(loader), SYMBOL("appendToClassPathForInstrumentation"),
                                       SYMBOL("(Ljava/lang/String;)V"));
    REQUIRE(append && !(append->flags & ACC_STATIC), CLASS_LOADER_UNSUPPORTED);
    call_method(thread, append, (Value[]){OBJECT_VALUE(loader), OBJECT_VALUE(path)});
    return thread->exception ? JVMTI_ERROR_INTERNAL : JVMTI_ERROR_NONE;
}

void jvmti_install_class_paths(Offer *offer)
{
    offer->functions.AddToBootstrapClassLoaderSearch = add_to_bootstrap_search;
    offer->functions.AddToSystemClassLoaderSearch = add_to_system_search;
}
