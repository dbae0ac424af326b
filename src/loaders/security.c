/* security.c: what the VM does for a security manager, in the JDKs that can have one. */
#include "loaders.h"

bool security_manager_is_set(void)
{
    uint32_t manager = vm->offsets.system_security;
    return manager && field_load_ref(class_mirror(vm->known.system_class), manager);
}

Object *class_protection_domain(const Class *cls)
{
    return field_load_ref(class_mirror(cls), vm->offsets.mirror_protection_domain);
}

bool class_check_package_access(Thread *thread, const Loader *loader, Object *domain, const Class *cls)
{
    static _Thread_local bool asking; /* The manager's own code names classes too. */
    cls = class_element(cls);
    if (!domain || loader == vm->boot_loader || !security_manager_is_set() || asking ||
        class_is_primitive(cls))
        return true;
    if (domain == class_protection_domain(cls)) /* A library may always name its own classes. */
        return true;
    asking = true;
    bool allowed = class_loader_check_package_access(thread, loader, cls, domain);
    asking = false;
    return allowed;
}
