/* late_files.c: opening files and libraries in mid-run, when the program may have used every descriptor.
 *
 * cjvm puts off much that java opens as it starts. So it keeps one descriptor spare, which it gives up for
 * the moment that such a file is open. Another thread may take it first, so a caller must survive failure. */
#include "cjvm/base.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

static _Atomic int spare = -1;

void os_keep_spare_descriptor(void)
{
    int none = -1, file = spare < 0 ? open("/", O_PATH | O_CLOEXEC) : -1;
    if (file >= 0 && !atomic_compare_exchange_strong(&spare, &none, file))
        close(file);
}

bool os_free_spare_descriptor(void)
{
    int file = atomic_exchange(&spare, -1);
    return file >= 0 && close(file) == 0;
}

/* The dynamic linker says why it failed only in words, so any failure is tried again. */
static void *open_library(const char *name, bool apart)
{
    void *library = apart ? dlmopen(LM_ID_NEWLM, name, RTLD_LAZY) : dlopen(name, RTLD_LAZY);
    if (!library && os_free_spare_descriptor()) {
        library = open_library(name, apart);
        os_keep_spare_descriptor();
    }
    return library;
}

void *os_open_library(const char *path)
{
    return open_library(path, false);
}

void *os_open_private_library(const char *soname)
{
    return open_library(soname, true);
}
