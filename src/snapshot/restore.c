/* restore.c: decides whether this run may start from a snapshot, and maps it. */
#include "snapshot.h"

#include "cjvm/jdk.h"

#include <sys/mman.h>
#include <unistd.h>

static Snapshot chosen;   /* Its path is NULL while there is none. */
static bool is_ruled_out; /* By a property, and so on every machine. */

/* ---- The guards ---- */

/* Whether -ea:name or -da:name could concern a class of the JDK, whose assertion status a snapshot has fixed.
 */
static bool names_jdk_class(const char *name)
{
    return name && patterns_match("java.* javax.* jdk.* sun.* ", name);
}

/* The source launcher asks for ALL-DEFAULT, which are the modules that a class path gets anyway. */
static bool adds_nothing(const Options *given, const Property *property)
{
    return strcmp(property->key, "jdk.module.addmods.0") == 0 &&
           strcmp(property->value, "ALL-DEFAULT") == 0 && !options_property(given, "jdk.module.addmods.1");
}

static bool logs_classes(const Options *given)
{
    for (size_t i = 0; i < given->logs.count; i++)
        if (strstr(given->logs.items[i], "class") || strstr(given->logs.items[i], "all"))
            return true;
    return given->verbose_class;
}

static bool options_suit(const Options *given)
{
    /* The snapshot's classes are loaded and translated already, and no listener or agent has seen that. */
    if (given->share == SHARE_OFF || (given->literal && !given->seeded) || !given->use_stand_ins ||
        given->disabled_stand_ins || given->hot_threshold || given->print_translation ||
        given->take_back_stress || given->system_assertions || given->verify_jdk || given->agents.count ||
        given->boot_append)
        return false;
    if (given->share != SHARE_ON && logs_classes(given))
        return false;
    for (size_t i = 0; i < given->assertion_count; i++)
        if (names_jdk_class(given->assertions[i].name))
            return false;
    return true;
}

bool snapshot_is_wanted(const Options *given)
{
    return options_suit(given) && !is_ruled_out;
}

/* The snapshot was made with no property given, so none that booting read may be given now. */
static bool properties_suit(const Options *given, const SnapshotHeader *header)
{
    for (size_t i = 0; i < given->property_count; i++) {
        AUTO_FREE char *key = checked_format(" %s ", given->properties[i].key);
        if (strstr(header->keys, key) && !adds_nothing(given, &given->properties[i]))
            return false;
    }
    return true;
}

/* Whether ulimit leaves room to make one, and then to use it. */
static bool could_make(const Options *given)
{
    return heap_leaves_room_for(given, LARGEST_SNAPSHOT) &&
           heap_leaves_room_for(&(Options){.max_heap = MAKER_HEAP}, LARGEST_SNAPSHOT + MAKER_HEAP);
}

Outlook snapshot_look(const Options *given)
{
    Provenance provenance;
    if (!options_suit(given) || (!chosen.path && !provenance_compute(given->java_home, &provenance)))
        return SNAPSHOT_UNSUITABLE;
    if (!chosen.path && !snapshot_find(given, &provenance, &chosen))
        return could_make(given) ? SNAPSHOT_MISSING : SNAPSHOT_UNSUITABLE;
    const SnapshotHeader *header = &chosen.header;
    is_ruled_out = !header->base || !properties_suit(given, header);
    if (!is_ruled_out && heap_leaves_room_for(given, header->file_size))
        return SNAPSHOT_READY;
    close(chosen.file);
    free(chosen.path);
    chosen.path = NULL;
    return SNAPSHOT_UNSUITABLE;
}

/* Whether the bootstrap loader may find a class of the library anywhere but in lib/modules. */
static bool alters_library(const Options *given)
{
    for (size_t i = 0; i < given->property_count; i++)
        if (text_starts_with(given->properties[i].key, "jdk.module.patch."))
            return true;
    return given->boot_append;
}

void snapshot_lend_verdicts(const Options *given)
{
    static Snapshot lender;
    Provenance provenance;
    if (alters_library(given) || !provenance_compute(given->java_home, &provenance) ||
        !snapshot_find(given, &provenance, &lender))
        return;
    close(lender.file);
    if (lender.header.base)
        jdk_trust_library(lender.header.verdicts);
}

/* ---- Mapping ---- */

void snapshot_parts(const SnapshotHeader *header, Range parts[PART_COUNT])
{
    parts[0] = (Range){vm_base - METASPACE_SPAN, header->metaspace_size};
    heap_image_ranges(header->heap_size, parts + 1);
}

void snapshot_suspect(void)
{
    if (chosen.path)
        snapshot_examine(chosen.path, &chosen.header);
}

static void suspect_after_crash(const Event *event)
{
    snapshot_suspect();
}

bool snapshot_create_heap(bool *restored, char **error)
{
    const SnapshotHeader *header = &chosen.header;
    bool created = heap_create_for_image(header->base, header->heap_size, header->metaspace_size, error);
    *restored = created && vm_base == header->base;
    if (*restored) {
        events_listen(EVENT_VM_CRASHED, suspect_after_crash);
        Range parts[PART_COUNT];
        snapshot_parts(header, parts);
        size_t offset = PART_ALIGNMENT;
        for (size_t i = 0; i < PART_COUNT; offset += align_up(parts[i++].size, PART_ALIGNMENT))
            if (mmap(parts[i].start, parts[i].size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED,
                     chosen.file, (off_t)offset) == MAP_FAILED)
                fatal("cannot map the snapshot: %m");
        vm = arena_region_open(parts[0].start, METASPACE_SIZE, sizeof *vm);
        heap_adopt_image();
    }
    close(chosen.file);
    return created;
}
