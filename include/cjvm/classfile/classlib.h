/* classlib.h: cjvm's own Java classes, which the build compiles from classlib/ and embeds.
 *
 * Those that are in a package of java.base are loaded as part of that module. The other entries are the
 * classes and sources of the snapshot's rehearsal. */
#ifndef CJVM_CLASSFILE_CLASSLIB_H
#define CJVM_CLASSFILE_CLASSLIB_H

#include "cjvm/runtime/class.h"

typedef struct ClasslibEntry {
    char name[88]; /* Not a pointer, which would need relocating at every start. */
    uint32_t offset, size;
} ClasslibEntry;

extern INTERNAL const ClasslibEntry classlib_index[]; /* Ends with an empty entry. */
extern INTERNAL const uint8_t classlib_data[];

/* The class file of that internal name; its data is NULL if there is none. */
static inline Bytes classlib_find(const char *name)
{
    for (const ClasslibEntry *entry = classlib_index; entry->size; entry++)
        if (strcmp(entry->name, name) == 0)
            return (Bytes){classlib_data + entry->offset, entry->size};
    return (Bytes){0};
}

#endif
