/* folder.c: reads the classes that lie in a folder, each in a file of its own. */
#include "cjvm/classfile/archive.h"

#include <sys/stat.h>

ReadResult folder_read(const char *folder, const char *name, Resource *resource)
{
    AUTO_FREE char *path = checked_format("%s/%s", folder, name);
    struct stat status;
    if (stat(path, &status) != 0)
        return READ_MISSING;
    if ((size_t)status.st_size > MAX_RESOURCE_SIZE)
        return READ_TOO_LARGE;
    if (!S_ISREG(status.st_mode) || !os_read_file(path, &resource->storage))
        return READ_DAMAGED;
    resource_use_storage(resource);
    return READ_OK;
}
