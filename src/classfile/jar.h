/* jar.h: an open jar, as jar_index.c finds it and jar.c reads it.
 *
 *     | launch script | entries ... | directory: a record for each entry | zip64 end | end | comment | */
#ifndef CJVM_CLASSFILE_JAR_H
#define CJVM_CLASSFILE_JAR_H

#include "cjvm/classfile/archive.h"

#define MANIFEST_NAME "META-INF/MANIFEST.MF"

/* The format's own structures (PKWARE's APPNOTE, 4.3). Like the VM, they are little-endian. */
enum { LOCAL_SIGNATURE = 0x04034b50, RECORD_SIGNATURE = 0x02014b50, END_SIGNATURE = 0x06054b50 };
enum { STORED = 0, DEFLATED = 8, DEFLATED_64 = 9, BZIP2 = 12 }; /* Methods. */

/* What comes before an entry's bytes. */
typedef struct __attribute__((packed)) ZipLocalHeader {
    uint32_t signature;
    uint8_t repeated[22]; /* The record has these fields too, and is the one that counts. */
    uint16_t name_size, extra_size;
} ZipLocalHeader;

typedef struct __attribute__((packed)) ZipRecord {
    uint32_t signature;
    uint16_t made_by, needed, flags, method, time, date;
    uint32_t crc, packed_size, size;
    uint16_t name_size, extra_size, comment_size, disk, internal_attributes;
    uint32_t external_attributes, offset;
    char name[]; /* Then the extra fields and the comment. */
} ZipRecord;

/* A number that is all ones stands for a wider one in the record's zip64 field. Returns how many bytes those
 * wider numbers take. */
static inline size_t zip64_field_size(const ZipRecord *record)
{
    int wide =
        (record->size == UINT32_MAX) + (record->packed_size == UINT32_MAX) + (record->offset == UINT32_MAX);
    return wide * sizeof(uint64_t) + (record->disk == UINT16_MAX) * sizeof(uint32_t);
}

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
    bool borrows_file;  /* Someone else keeps it open. */
    uint64_t start;     /* Where the archive starts. Its own offsets count from here. */
    uint64_t directory; /* Where the directory starts. */
    JarEntry *entries;
    uint32_t *buckets;
    uint32_t mask;
    uint32_t manifest_count; /* In any mixture of cases. */
    bool is_signed, has_index;
    bool is_unusual;     /* java.util.zip may refuse it, or read it in another way. */
    const char *refusal; /* Why it could not be indexed, if java.util.zip would refuse it too. */
};

/* The entries with that hash, the last first: `after` is NULL, or the previous result. */
const JarEntry *jar_next_entry(const Jar *jar, uint32_t hash, const JarEntry *after);
bool jar_read_at(const Jar *jar, uint64_t offset, void *bytes, size_t size);
/* Appends the contents of the record's entry, unless they are more than `limit` bytes. */
ReadResult jar_read_by_libzip(const Jar *jar, const ZipRecord *record, uint16_t record_size, size_t limit,
                              Buffer *out);

#endif
