/* snapshot.h: the start-up snapshot, images of metaspace and the heap after the class library has booted.
 *
 *     | Header | lean image | full image |
 *
 * and each image is
 *
 *     | metaspace | objects | card table's index |      each part at a multiple of PART_ALIGNMENT
 *
 * Restoring maps the parts at the addresses that they had, so a page costs nothing until it is used. */
#ifndef CJVM_SNAPSHOT_H
#define CJVM_SNAPSHOT_H

#include "../boot/steps.h"
#include "cjvm/base/cache.h"
#include "cjvm/classfile/bytecode.h"
#include "cjvm/heap.h"
#include "cjvm/runtime/events.h"

#include <sys/stat.h>
#include <sys/types.h>

#define SNAPSHOT_SUFFIX ".snapshot"
#define LARGEST_SNAPSHOT (200 * MB) /* No snapshot is as large as this. */
#define SNAPSHOT_CACHE_LIMIT (512 * MB)
#define MAKER_HEAP (64 * MB)

enum { PART_ALIGNMENT = 64 * 1024, PART_COUNT = 1 + HEAP_IMAGE_RANGES };

/* In nanoseconds; both 0 where the file system does not keep the first. */
typedef struct FileTimes {
    int64_t created, modified;
} FileTimes;

/* What a snapshot was made by and from. */
typedef struct Provenance {
    char magic[16];
    ContentKey build;      /* Of libjvm.so. */
    uint64_t image_size;   /* Of lib/modules. */
    uint32_t image_hash;   /* Of its header and the start of its index. */
    uint32_t release_hash; /* Of the JDK's release file. */
    FileTimes image_times;
} Provenance;

/* The full image has the commonly used classes. The lean one has only those that java too loads before it
 * starts an agent, so that the agent sees all the others load. */
typedef enum ImageKind { IMAGE_LEAN, IMAGE_FULL, IMAGE_COUNT } ImageKind;

typedef struct SnapshotImage {
    uint64_t offset, size; /* In the file. */
    uint64_t metaspace_size, heap_size;
} SnapshotImage;

typedef struct SnapshotHeader {
    Provenance provenance;
    uint64_t file_size;
    char *base; /* vm_base; or NULL, and no images, to say that this JDK can have no snapshot. */
    SnapshotImage images[IMAGE_COUNT];
    bool changes_layer;               /* A run may have other modules than those of a class path. */
    struct timespec written;          /* The file's time of modification. */
    char keys[3968];                  /* The properties that booting read, each between two spaces. */
    uint8_t verdicts[STAND_IN_LIMIT]; /* Whether each stand-in is on, for the runs that boot cold. */
    uint64_t checksum;                /* Of all else in the file. */
} SnapshotHeader;

/* A snapshot that has been found. */
typedef struct Snapshot {
    char *path; /* In malloc memory. */
    int file;
    SnapshotHeader header;
} Snapshot;

/* Points `item` at each element of a Buffer. */
#define EACH(type, item, buffer) \
    for (type *item = (type *)(buffer).data; (char *)item < (buffer).data + (buffer).size; item++)

/* ---- files.c ---- */

bool provenance_compute(const char *java_home, Provenance *provenance);
/* The place in the user's cache, in malloc memory; NULL without a home. */
char *snapshot_path_in_cache(const Options *given, const Provenance *provenance);
/* Opens the first snapshot that is whole, safe and made for this provenance, if there is one. */
bool snapshot_find(const Options *given, const Provenance *provenance, Snapshot *found);

/* ---- damage.c ---- */

uint64_t snapshot_checksum(int file, const SnapshotHeader *header);
bool snapshot_set_time(int file, struct timespec time);
/* Checks a file that has been modified since it was written. False if it was damaged, which removes it. */
bool snapshot_vet(const char *path, int file, const SnapshotHeader *header, struct timespec modified);
/* Checks the file at that path. If it is damaged, this removes it and tells the user. Safe after a crash. */
void snapshot_examine(const char *path, const SnapshotHeader *header);

/* ---- make.c ---- */

/* Makes one of that name in a locked folder. Returns what went wrong, in malloc memory; or NULL. */
char *snapshot_make(const Options *users, int folder, const char *name);

/* ---- restore.c ---- */

/* The memory that an image holds, once vm_base is known. */
void snapshot_parts(const SnapshotImage *image, Range parts[PART_COUNT]);

typedef enum Outlook { SNAPSHOT_UNSUITABLE, SNAPSHOT_MISSING, SNAPSHOT_READY } Outlook;

/* Whether this run can start from a snapshot. One that is ready stays open. */
Outlook snapshot_look(const Options *given);
/* heap_create, and then the snapshot that is ready is mapped, unless its address is taken. */
bool snapshot_create_heap(bool *restored, char **error);
/* Before a cold boot: spares it the guard's work, if a snapshot has been made of the same class library. */
void snapshot_lend_verdicts(const Options *given);
/* The run has failed in a way that a damaged snapshot would explain. If it has one, this examines it. */
void snapshot_suspect(void);

/* ---- watch.c: catches the class library at making a snapshot depend on the run ---- */

bool patterns_match(const char *patterns, const char *name);
bool member_matches(const char *patterns, const Class *owner, const Symbol *name);
/* While one of jdk_property_fields is being read: the String that is looked up in it, or NULL if that is
 * unknown. */
Object *watched_property_key(const Thread *thread);
/* Also while such a field is being read: whether it belongs to another Properties than the system's. */
bool watched_properties_are_private(const Thread *thread);

/* Starts the watch. It must be called before the first class is loaded. */
void watch_boot(void);
/* While strict, the first use of anything that could differ ends the process, with EXIT_FAILURE. */
void watch_strictly(bool strict);
/* Lets the uses through for which that gives true. NULL ends it. */
void watch_excuse(bool (*is_excused)(const Event *event));
void watch_end(void);
/* What booting did that no replay makes up for, or NULL; and the properties that it read. */
const char *watch_objection(void);
const char *watch_keys(void);

/* ---- fork.c ---- */

/* fork, for a process that ends when its parent does, and so cannot be left holding a folder's lock. */
pid_t fork_helper(void);
/* Waits for its end, and stores waitpid's status unless that is NULL. False, with errno as fork left it, if
 * there was no such process. */
bool fork_await(pid_t helper, int *status);
/* Zeroed memory through which a helper can answer. os_release frees it. */
void *fork_shared_memory(size_t size);

/* ---- rehearsal.c ---- */

/* The names of the classes that typical programs load, in order, each with its NUL. For the lean image they
 * are those that starting an agent loads. */
Buffer rehearse_loading(Thread *thread, ImageKind kind);

typedef struct RehearsedMethod {
    Method *method;
    bool serves_programs; /* It calls whatever classes a program brings, so its tallies would mislead. */
    uint32_t tally_size;  /* 0 unless it is to be hot. */
    uint8_t tallies[];
} RehearsedMethod;

static inline size_t rehearsed_size(const RehearsedMethod *entry)
{
    return align_up(sizeof *entry + entry->tally_size, _Alignof(RehearsedMethod));
}

/* The methods that they call after a restore, in order, as one RehearsedMethod after another. No method may
 * be translated beforehand. */
Buffer rehearse_calls(Thread *thread, ImageKind kind);

/* ---- warm_up.c ---- */

/* All classes, each loader's oldest first, as Class pointers. */
Buffer list_classes(void);
Buffer list_classes_by_name(void);
/* Loads the common classes, and initialises and links those that can be. */
void warm_up(Thread *thread, ImageKind kind);

/* ---- presets.c ---- */

/* Fills the presets of jdk_presets. The watch must be strict, and all else initialised. */
void presets_make(Thread *thread);

/* ---- translate_all.c ---- */

/* Makes every method untranslated. None may be running. */
void drop_code(void);
/* Resolves and translates the methods that the rehearsal calls and, for the full image, those of
 * jdk_translated_classes. Runs no Java that depends on the run. */
void translate_all(Thread *thread, ImageKind kind);

#endif
