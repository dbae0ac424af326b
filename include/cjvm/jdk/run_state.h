/* run_state.h: the part of the booted class library that belongs to one run, and that a snapshot must
 * therefore leave out and make again. */
#ifndef CJVM_JDK_RUN_STATE_H
#define CJVM_JDK_RUN_STATE_H

#include "cjvm/runtime.h"

/* ---- The rules. Each is a list of patterns with a space after each, and the first match decides. "!" makes
 * a pattern an exception. At its end, "*" stands for any text without a slash, and "**" for any text. ---- */

/* Fields, as "p/Class.name", that lead to the system properties. */
extern INTERNAL const char jdk_property_fields[];
/* Fields whose value is the run's own. Only the replayed methods may read them. */
extern INTERNAL const char jdk_run_fields[];
/* Fields that booting may read, but that a program can change before it first uses some class. */
extern INTERNAL const char jdk_changeable_fields[];
/* Properties that booting reads from a copy in such a field, so that the watch does not see the read. These
 * are plain names, not patterns. */
extern INTERNAL const char jdk_copied_properties[];
/* Properties whose value is the run's own even if no option sets them. */
extern INTERNAL const char jdk_run_properties[];
/* Properties that booting reads, but that jdk_replay heeds too if jdk_prepare_boot_layer has succeeded. */
extern INTERNAL const char jdk_layer_properties[];
/* Native methods that depend on nothing outside the VM, and change nothing there. */
extern INTERNAL const char jdk_pure_natives[];
/* Native methods that find a class by the name in their first argument. */
extern INTERNAL const char jdk_class_finders[];
/* The natives that are not pure but that booting may call, because jdk_replay makes up for them. */
extern INTERNAL const char jdk_boot_natives[];
/* Methods that jdk_replay runs again, so that they may read anything. */
extern INTERNAL const char jdk_replayed_methods[];
/* Methods that may copy jdk_run_fields, because jdk_replay renews the copies. It does not renew what they
 * work out from properties. */
extern INTERNAL const char jdk_renewed_methods[];
/* The classes that a snapshot has ready, beside those that the rehearsal loads. */
extern INTERNAL const char jdk_common_classes[];
/* Those of which every method is translated, and not only the ones that the rehearsal calls. */
extern INTERNAL const char jdk_translated_classes[];
/* Those whose lambdas and other dynamic call sites are linked as well. */
extern INTERNAL const char jdk_linked_classes[];

/* ---- Presets (metaspace/presets.h) ---- */

/* All but `leaders` may be NULL. */
typedef struct PresetRule {
    const char *leaders; /* Patterns of the classes whose first use leads straight to reading the premises. */
    const char *caches;  /* Those of other classes whose static fields the filler adds to. */
    const char *base;    /* The first leader of an earlier preset that it uses, whose state never changes. */
    const char *filler;  /* A method of classlib's Presets to call first. */
    const char *test;    /* One that checks further premises in a run. */
    const char *covered; /* The fields and natives that it may use because of that test. */
} PresetRule;

extern INTERNAL const PresetRule jdk_presets[]; /* Ends with an empty rule. */
/* Natives whose first argument after the receiver is a file to read, as a String or a File. */
extern INTERNAL const char jdk_file_openers[];
/* Other fields and natives that a preset may use, since they only lead to a property or a file. */
extern INTERNAL const char jdk_preset_members[];
/* Classes that each run initialises for itself, even if making the snapshot has done so. */
extern INTERNAL const char jdk_forgotten_classes[];

Object *jdk_system_properties(void);
/* The void methods that are to do nothing while presets are filled, as Method pointers. */
Buffer jdk_skipped_by_presets(Thread *thread);

/* ---- Forgetting and replaying ---- */

/* Right after booting: notes the natives that jdk_replay may call again. False if there are too many. */
bool jdk_note_boot(void);
/* Then: gets ready to change the boot layer's modules. False if that cannot be done for this JDK. */
bool jdk_prepare_boot_layer(Thread *thread);
/* For an image that agents start from: loads what the stand-ins that are in use rest on, so that they stay
 * on. */
void jdk_prepare_for_agents(Thread *thread);
/* Removes the run's state from the heap. Afterwards the library has no properties or streams. */
bool jdk_forget(Thread *thread);
/* Does the work of the Reference Handler thread. */
bool jdk_drain_references(Thread *thread);
/* In a new process, on its main thread: makes that state again. False if that fails. */
bool jdk_replay(Thread *thread);
/* The part of that which concerns modules. It prints its own errors. */
bool jdk_replay_module_options(Thread *thread);

#endif
