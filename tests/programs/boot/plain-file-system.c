/* plain-file-system.c: preloaded, it makes every file system lack O_TMPFILE and fallocate, as NFS does. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

static int unsupported(void)
{
    errno = EOPNOTSUPP;
    return -1;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved. */
int openat(int folder, const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    int mode = flags & O_CREAT ? va_arg(arguments, int) : 0;
    va_end(arguments);
    return (flags & O_TMPFILE) == O_TMPFILE ? unsupported()
                                            : (int)syscall(SYS_openat, folder, path, flags, mode);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int fallocate(int file, int mode, off_t offset, off_t size)
{
    return unsupported();
}
