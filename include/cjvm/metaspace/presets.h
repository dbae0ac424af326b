/* presets.h: classes that a snapshot has initialised on premises, such as that a property is not set.
 *
 * A program may change the property before it uses them, so the premises cannot be checked as the run starts.
 * The classes are left CLASS_LINKED, with their static fields filled in. When the first of them is to be
 * initialised, either the premises hold and all of them are initialised at a stroke, or their fields are
 * cleared and their initialisers run in the usual way. */
#ifndef CJVM_METASPACE_PRESETS_H
#define CJVM_METASPACE_PRESETS_H

#include "cjvm/runtime.h"

/* That a file of the JDK's has this content. */
typedef struct FilePremise {
    const Symbol *path; /* What follows java.home. */
    ContentKey key;
} FilePremise;

typedef struct Preset {
    _Atomic bool is_decided;
    bool holds;
    _Atomic(Thread *) checker; /* The last thread to start checking the premises. */
    /* The leaders come first. Any other class can be used long before the premises are read, so if one of
     * those is the first to be initialised, the preset is given up. */
    Class **classes;
    Handle *keys; /* The Strings that name system properties which must not be set. */
    FilePremise *files;
    Class *base;  /* A leader of another preset, which must hold too; or NULL. */
    Method *test; /* A static method that must return true, or NULL. */
    size_t class_count, leader_count, key_count, file_count;
} Preset;

/* Before a class of a preset is initialised: checks the premises if that has not been done. False with an
 * exception, which leaves it undecided. */
bool preset_decide(Thread *thread, const Class *cls);
/* False if the file cannot be read. */
bool preset_file_key(const char *path, ContentKey *key);

#endif
