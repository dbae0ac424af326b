/* linkage.c: what differs between JDKs in finding classes and in saying why they do not link. */
#include "cjvm/metaspace.h"
#include "cjvm/runtime/options.h"

/* These are the habits of a VM, so the class library has no member to probe for them. */
Wording jdk_wording(void)
{
    return (Wording){.describes_missing_field = options.jdk_version >= 21,
                     .explains_sealing = options.jdk_version >= 25,
                     .explains_interface_calls = options.jdk_version >= 25};
}

bool jdk_reads_jar_indexes(Thread *thread)
{
    const Class *loader = class_load_boot(thread, "jdk/internal/loader/URLClassPath$JarLoader");
    return !loader || class_declared_field(loader, symbol_of("index"), NULL);
}

Loader *jdk_accessor_parent(const Loader *loader)
{
    const Object *object = loader_object(loader);
    if (!class_extends_boot_class(class_of(object), SYMBOL("jdk/internal/reflect/DelegatingClassLoader")))
        return NULL;
    return loader_of(class_loader_parent(object));
}
