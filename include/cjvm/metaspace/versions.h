/* versions.h: the versions of a class that is redefined (JVMTI, RedefineClasses).
 *
 * A Class, its Fields and its Methods stay where they are, so vtables, pools and method handles go on
 * naming them. What the class file gave them changes: the pool, the attributes and the bytecode. The old ones
 * move to a copy of the Class and of its Methods, an old version, for the frames that still run them.
 *
 * Each version but the original has a keeper of its own. A collection frees that when the version is old, and
 * no frame runs it. */
#ifndef CJVM_METASPACE_VERSIONS_H
#define CJVM_METASPACE_VERSIONS_H

#include "cjvm/runtime.h"

/* These have the names of the specification's errors, but for the last. */
typedef enum RedefinitionError {
    REDEFINITION_OK,
    REDEFINITION_UNMODIFIABLE_CLASS,
    REDEFINITION_INVALID_CLASS,
    REDEFINITION_INVALID_CLASS_FORMAT,
    REDEFINITION_UNSUPPORTED_VERSION,
    REDEFINITION_NAMES_DONT_MATCH,
    REDEFINITION_HIERARCHY_CHANGED,
    REDEFINITION_CLASS_MODIFIERS_CHANGED,
    REDEFINITION_CLASS_ATTRIBUTE_CHANGED,
    REDEFINITION_SCHEMA_CHANGED,
    REDEFINITION_METHOD_ADDED,
    REDEFINITION_METHOD_DELETED,
    REDEFINITION_METHOD_MODIFIERS_CHANGED,
    REDEFINITION_FAILS_VERIFICATION,
    REDEFINITION_OUT_OF_MEMORY,
    REDEFINITION_CLASS_IN_USE, /* A thread has pinned its version, and does not go on. */
} RedefinitionError;

/* The first few versions last as long as their class, and only those are inlined into other classes. So
 * redefining a class again and again costs its callers no more translations, and nothing is left over. */
enum { LASTING_VERSIONS = 4 };

static inline bool version_is_lasting(const Class *version)
{
    return version->version < LASTING_VERSIONS;
}

/* An object that keeps a version, and its class. */
static inline Object *version_token(const Class *version)
{
    return version_is_lasting(version) ? class_mirror(version) : ref_decode(*version->version_keeper->token);
}

static inline bool class_is_modifiable(const Class *cls)
{
    return cls->type == 'L' && !(cls->traits & TRAIT_HIDDEN);
}

/* ---- Making a version ---- */

/* Parses, compares and verifies a class file. The result is a draft, whose methods are in the order of those
 * of `cls`. `*token` gets an object that keeps it. No exception is left pending. */
RedefinitionError version_prepare(Thread *thread, Class *cls, Bytes file, Class **draft, Object **token);
/* At a safepoint: whether some thread has pinned the class's version. */
bool version_is_pinned(const Class *cls);
/* At a safepoint: makes the draft the present version, with no code. Returns the one that it replaces. */
Class *version_install(Class *cls, const Class *draft);
/* At a safepoint: unlinks the old version that a dying Loader keeps, if it keeps one. */
void version_unload(const Loader *dying);

/* ---- Old versions ---- */

/* The Method of the class itself, for which this may stand in an old version. */
static inline Method *method_current(const Method *method)
{
    return class_current(method->owner)->methods + (method - method->owner->methods);
}

/* A method as it was in the version whose number has those low 16 bits; NULL if that has been freed. */
Method *method_in_version(Method *method, uint16_t number);

/* ---- Annotations ----
 *
 * The class library keeps the bytes of annotations, and looks up their constants later. So those of a class
 * that has been redefined are numbered in a pool of their own, which begins as the original and only grows.
 */

const ConstantPool *class_annotation_pool(const Class *cls);
/* Renumbers a copy of the contents of the attribute of that name. Does nothing in an original version. */
void annotations_renumber(Class *cls, const char *attribute, uint8_t *bytes, size_t size);

#endif
