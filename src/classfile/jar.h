/* jar.h: an open jar, as jar_index.c finds it and jar.c reads it.
 *
 *     | launch script | entries ... | directory: a record for each entry | zip64 end | end | comment | */
#ifndef CJVM_CLASSFILE_JAR_H
#define CJVM_CLASSFILE_JAR_H

#include "cjvm/classfile/archive.h"

#define MANIFEST_NAME "META-INF/MANIFEST.MF"

/* The format's own structures (PKWARE's APPNOTE, 4.3). Like the VM, they are little-endian. */
enum { RECORD_SIGNATURE = 0x02014b50, END_SIGNATURE = 0x06054b50 };

typedef struct __attribute__((packed)) ZipRecord {
    uint32_t signature;
    uint16_t made_by, needed, flags, method, time, date;
    uint32_t crc, packed_size, size;
    uint16_t name_size, extra_size, comment_size, disk, internal_attributes;
    uint32_t external_attributes, offset;
    char name[]; /* Then the extra fields and the comment. */
} ZipRecord;

typedef struct __attribute__((packed)) ZipEnd {
    uint32_t signature;
    uint16_t disk, directory_disk, count_on_disk, count;
    uint32_t directory_size, directory_offset;
    uint16_t comment_size;
} ZipEnd;

/* What is kept of a record. Its name is not: the hash is enough to pass over a jar. */
typedef struct JarEntry {
    uint32_t hash;
    uint32_t next;   /* In its bucket: an entry's number plus one, or 0. */
    uint32_t offset; /* Of the record, in the directory. */
    uint16_t size;   /* Of the record. */
    bool is_variant; /* The hash is that of the name which it is a variant of. */
} JarEntry;

struct Jar {
    int file;
    uint64_t start;     /* Where the archive starts. Its own offsets count from here. */
    uint64_t directory; /* Where the directory starts. */
    JarEntry *entries;
    uint32_t *buckets;
    uint32_t mask;
    uint32_t manifest_count; /* In any mixture of cases. */
    bool is_signed, has_index;
    bool is_unusual; /* java.util.zip may refuse it, or read it in another way. */
};

/* The entries with that hash, the last first: `after` is NULL, or the previous result. */
const JarEntry *jar_next_entry(const Jar *jar, uint32_t hash, const JarEntry *after);
bool jar_read_at(const Jar *jar, uint64_t offset, void *bytes, size_t size);

#endif
