/* bindings_test.c: every native method in the common modules of the JDK in JAVA_HOME has code to run.
 *
 * An update of a JDK may add one, and then this names it. */
#include "cjvm/natives/native_code.h"
#include "loaders/loaders.h"
#include "snapshot/snapshot.h"

#include <check.h>
#include <dlfcn.h>

Suite *test_suite(void);

static const char *const modules[] = {
    "java.base",  "java.instrument", "java.management",      "java.prefs", "java.rmi",
    "jdk.attach", "jdk.management",  "jdk.management.agent", "jdk.net",    "jdk.security.auth",
};

static const char *const library_names[] = {
    "java",  "net", "nio",    "zip",    "management", "management_ext", "management_agent",
    "prefs", "rmi", "attach", "extnet", "jaas",       "instrument",
};

/* These need no binding. The lists are patterns, as in snapshot_rules.c. */
static const char excused[] =
    /* The interpreter links them, or their library registers them. */
    "java/lang/invoke/MethodHandle.* java/lang/invoke/VarHandle.* java/nio/MappedMemoryUtils.* "
    /* Only Windows calls them, or nothing does. */
    "com/sun/security/auth/module/NTSystem.* sun/nio/ch/Net.discardOOB "
    "java/lang/invoke/MethodHandleNatives.getMembers java/lang/invoke/MethodHandleNatives.copyOutBootstrap* "
    /* They go with what cjvm does not have: generated stubs, class data sharing, persistent memory, */
    "jdk/internal/foreign/abi/* jdk/internal/invoke/NativeEntryPoint.* "
    "jdk/internal/foreign/abi/fallback/LibFallback.doDowncall java/lang/invoke/LambdaProxyClassArchive.* "
    "jdk/internal/misc/CDS.defineArchivedModules jdk/internal/misc/CDS.dump* "
    "jdk/internal/misc/CDS.logLambdaFormInvoker jdk/internal/misc/Unsafe.writeback* "
    /* and HotSpot's own counters and tools. */
    "jdk/internal/misc/Unsafe.getUncompressedObject "
    "com/sun/management/internal/Flag.* sun/management/HotspotThread.* "
    "sun/management/VMManagementImpl.getClass* sun/management/VMManagementImpl.getInitializedClassCount "
    "sun/management/VMManagementImpl.getLoadedClassSize sun/management/VMManagementImpl.getUnloadedClassSize "
    "sun/management/VMManagementImpl.getMethodDataSize sun/management/VMManagementImpl.getSafepoint* "
    "sun/management/VMManagementImpl.getTotalApplicationNonStoppedTime "
    "sun/management/VMManagementImpl.getTotalCompileTime sun/management/VMManagementImpl.getTotalSafepointTime ";

/* Here a library's function does not count, because it would only call a JVM_* function that throws. */
static const char vm_territory[] =
    "!java/lang/Process* !java/lang/StrictMath.* !java/lang/System.mapLibraryName java/lang/** "
    "!jdk/internal/misc/VM.gete* !jdk/internal/misc/VM.getgid !jdk/internal/misc/VM.getuid "
    "jdk/internal/misc/* jdk/internal/reflect/* jdk/internal/vm/* java/security/* "
    "!sun/management/VMManagementImpl.getVersion0 sun/management/* "
    "!com/sun/management/internal/OperatingSystemImpl.* com/sun/management/** ";

static void *libraries[COUNT_OF(library_names)];

static bool is_bound(const Method *method, const char *name)
{
    if (builtin_find(method))
        return true;
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (native_lookup_in(libraries[i], method))
            return !patterns_match(vm_territory, name);
    return false;
}

static void check_class(const Resource *resource, Buffer *unbound, int *count)
{
    static const ParseOptions parsing = {.intern = symbols_intern, .newest_version = 255, .trusted = true};
    ClassFile file;
    ck_assert(classfile_parse(&file, resource->bytes, resource->size, &parsing));
    Class cls = {.name = file.name, .loader = vm->boot_loader};
    for (Method *method = file.methods; method < file.methods + file.method_count; method++) {
        if (!(method->flags & ACC_NATIVE))
            continue;
        method->owner = &cls;
        ++*count;
        AUTO_FREE char *name = checked_format("%s.%s", cls.name->text, method->name->text);
        if (!is_bound(method, name) && !patterns_match(excused, name))
            buffer_printf(unbound, "%s%s\n", name, method->descriptor->text);
    }
    classfile_free(&file);
}

START_TEST(native_methods_are_bound)
{
    const char *home = getenv("JAVA_HOME");
    ck_assert(home && vm_reserve(MB));
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        AUTO_FREE char *path = checked_format("%s/lib/lib%s.so", home, library_names[i]);
        libraries[i] = dlopen(path, RTLD_NOW);
        ck_assert_msg(libraries[i], "%s", dlerror());
    }
    Jimage image;
    AUTO_FREE char *path = checked_format("%s/lib/modules", home);
    ck_assert_ptr_null(jimage_map(&image, path));

    AUTO_BUFFER unbound = {0};
    int count = 0;
    for (uint32_t slot = 0; slot < image.slot_count; slot++) {
        AUTO_FREE char *name = jimage_class_at(&image, slot);
        for (size_t i = 0; name && i < COUNT_OF(modules); i++) {
            AUTO_FREE char *entry = checked_format("/%s/%s.class", modules[i], name);
            AUTO_RESOURCE resource = {0};
            if (jimage_read(&image, entry, &resource) == READ_OK)
                check_class(&resource, &unbound, &count);
        }
    }
    ck_assert_int_gt(count, 700);
    ck_assert_msg(!unbound.size, "these have no binding:\n%s", unbound.data);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("bindings");
    TCase *cases = tcase_create("bindings");
    tcase_add_test(cases, native_methods_are_bound);
    suite_add_tcase(suite, cases);
    return suite;
}
