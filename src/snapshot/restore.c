/* restore.c: decides whether this run may start from a snapshot, and maps it. */
#include "snapshot.h"

#include "cjvm/jdk.h"
#include "cjvm/jdk/run_state.h"

#include <sys/mman.h>
#include <unistd.h>

static Snapshot chosen;                   /* Its path is NULL while there is none. */
static const SnapshotImage *chosen_image; /* The one of it that suits this run. */

/* ---- The guards ---- */

/* Whether -ea:name or -da:name could concern a JDK class, whose assertion status a snapshot has fixed. */
static bool names_jdk_class(const char *name)
{
    return name &&
           patterns_match("java.* javax.* jdk.* sun.* com... com.sun.* org... org.w3c.* org.xml.* ", name);
}

/* A native agent may ask for events from before the library's start. The library of Java agents does not. */
static bool has_native_agent(const Options *given)
{
    for (size_t i = 0; i < given->agents.count; i++)
        if (!text_starts_with(given->agents.items[i], "-javaagent:"))
            return true;
    return false;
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
        given->take_back_stress || given->system_assertions || given->verify_jdk || has_native_agent(given) ||
        given->boot_append)
        return false;
    if (given->share != SHARE_ON && logs_classes(given))
        return false;
    for (size_t i = 0; i < given->assertion_count; i++)
        if (names_jdk_class(given->assertions[i].name))
            return false;
    return true;
}

/* The snapshot was made with no property given, so none that booting read may be given now. */
static bool properties_suit(const Options *given, const SnapshotHeader *header)
{
    for (size_t i = 0; i < given->property_count; i++) {
        AUTO_FREE char *key = checked_format(" %s ", given->properties[i].key);
        if (strstr(header->keys, key) &&
            !(header->changes_layer && patterns_match(jdk_layer_properties, given->properties[i].key)))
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

static const SnapshotImage *choose_image(const Options *given, const SnapshotHeader *header)
{
    const SnapshotImage *full = &header->images[IMAGE_FULL], *lean = &header->images[IMAGE_LEAN];
    if (!given->agents.count && !given->has_launcher_agent && heap_leaves_room_for(given, full->size))
        return full;
    return heap_leaves_room_for(given, lean->size) ? lean : NULL;
}

Outlook snapshot_look(const Options *given)
{
    Provenance provenance;
    if (!options_suit(given) || (!chosen.path && !provenance_compute(given->java_home, &provenance)))
        return SNAPSHOT_UNSUITABLE;
    if (!chosen.path && !snapshot_find(given, &provenance, &chosen))
        return could_make(given) ? SNAPSHOT_MISSING : SNAPSHOT_UNSUITABLE;
    if (chosen.header.base && properties_suit(given, &chosen.header) &&
        (chosen_image = choose_image(given, &chosen.header)))
        return SNAPSHOT_READY;
    close(chosen.file);
    free(chosen.path);
    chosen.path = NULL;
    return SNAPSHOT_UNSUITABLE;
}

/* Whether the bootstrap loader may find a class of the library anywhere but in lib/modules. */
static bool alters_library(const Options *given)
{
    return given->boot_append || options_have_properties(given, "jdk.module.patch.");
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

void snapshot_parts(const SnapshotImage *image, Range parts[PART_COUNT])
{
    parts[0] = (Range){vm_base - METASPACE_SPAN, image->metaspace_size};
    heap_image_ranges(image->heap_size, parts + 1);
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

static void map_image(const Range parts[PART_COUNT], size_t offset)
{
    for (const Range *part = parts; part < parts + PART_COUNT; part++) {
        if (mmap(part->start, part->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, chosen.file,
                 (off_t)offset) == MAP_FAILED)
            fatal("cannot map the snapshot: %m");
        /* If the kernel has to read the file again, this has it cached in large units. Mapping and unmapping
         * single pages would add a quarter to every later start. */
        if (part->size >= HUGE_PAGE)
            os_advise_huge_pages(part->start, part->start + part->size);
        offset += align_up(part->size, PART_ALIGNMENT);
    }
}

bool snapshot_create_heap(bool *restored, char **error)
{
    const SnapshotHeader *header = &chosen.header;
    const SnapshotImage *image = chosen_image;
    bool created = heap_create_for_image(header->base, image->heap_size, image->metaspace_size, error);
    *restored = created && vm_base == header->base;
    if (*restored) {
        events_listen(EVENT_VM_CRASHED, suspect_after_crash);
        Range parts[PART_COUNT];
        snapshot_parts(image, parts);
        map_image(parts, image->offset);
        vm = arena_region_open(parts[0].start, METASPACE_SIZE, sizeof *vm);
        heap_adopt_image();
        if (image == &header->images[IMAGE_LEAN]) /* It has judged only the stand-ins that it uses. */
            jdk_trust_library(header->verdicts);
    }
    close(chosen.file);
    return created;
}
