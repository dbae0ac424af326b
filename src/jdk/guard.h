/* guard.h: telling whether the class library's code is what a stand-in was checked against.
 *
 * A stand-in's *basis* is the library code that it rests on: the method that it replaces, and whatever that
 * calls within a list of classes. Beyond the list, a method is taken to do what its documentation says. The
 * list is a text of words, each followed by a space:
 *
 *     java/util/regex/Pattern      follow calls into this class and its nested classes
 *     java/lang/Enum.hashCode      the same, and rest on each field and method of that name, called or not
 *     java/lang/Enum.get*          the same for each name that starts so
 *
 * The second form is for overriding methods, and for fields that the C reads and the Java does not. Code that
 * reads a static array or number also rests on the initialiser of its class, so tables are covered. Calls
 * that only make an exception to throw are not followed, because a stand-in leaves throwing to the Java. */
#ifndef CJVM_JDK_GUARD_H
#define CJVM_JDK_GUARD_H

#include "cjvm/jdk.h"
#include "cjvm/loaders.h"

/* ---- library_class.c ---- */

/* The bootstrap class of that name, or NULL. It loads nothing, and does not collect. So one that is not
 * loaded is a preview, parsed from the file that would be: it has members, a pool and its superclass's name,
 * and no mirror. */
Class *library_class(const Symbol *name);

static inline bool class_is_preview(const Class *cls)
{
    return !cls->mirror;
}

/* ---- fingerprint.c ---- */

typedef struct Basis {
    /* The methods that are replaced, where an empty name means all of the class. Both are NULL if the words
     * name them. */
    const Symbol *owner, *name;
    const char *descriptor; /* How the descriptors of those methods start. */
    const char *words;      /* The list of classes and members, as described above. */
} Basis;

typedef struct Fingerprint {
    uint64_t hash;           /* 0 if this JDK has none of the methods that are replaced. */
    const Symbol *previewed; /* A class of the basis that is not loaded, or NULL. */
} Fingerprint;

/* A hash of the basis by content: of its bytecode with each pool reference spelled out. Line numbers, the
 * order of the pool and the choice between ldc and ldc_w do not count. */
Fingerprint fingerprint_of(const Basis *basis);

/* Whether calls into the class of that name are followed. */
bool basis_covers(const Basis *basis, const Symbol *class_name);

/* ---- members.c ---- */

void check_required_members(const ClassFile *file); /* Ends the VM if one is missing. */

/* ---- registry.c ---- */

/* Whether jdk_trust_library has been called, and no agent can have changed the library since. */
bool library_is_trusted(void);

/* Before agents start: loads the basis of each stand-in that the boot has used, so that it can stay on. */
void stand_ins_load_bases(Thread *thread);

/* For a class with a WHOLE_CLASS row, as stand_in_is_on with a NULL thread. False for any other. */
bool class_stand_in_is_on(const Class *cls);

#endif
