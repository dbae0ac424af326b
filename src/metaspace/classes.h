/* classes.h: the steps from a parsed class file to a class in use, as the files that take them see them. */
#ifndef CJVM_METASPACE_CLASSES_H
#define CJVM_METASPACE_CLASSES_H

#include "../loaders/loaders.h"
#include "cjvm/metaspace/versions.h"
#include "cjvm/runtime/options.h"

/* ---- define.c ---- */

/* Puts a finished class on its keeper's list. */
void class_enlist(Class *cls);

/* Where a loader's Class structs and reference_offsets go. Those of the JDK lie side by side, because a full
 * collection reads them for each live object, and would otherwise bring most of the snapshot into memory. */
static inline Arena *loader_class_arena(Loader *keeper)
{
    return keeper == vm->boot_loader || options.makes_snapshot ? &vm->jdk_classes : &keeper->arena;
}

/* The same for the bootstrap loader's methods and fields, which running code reads without the rest of the
 * class. */
static inline Arena *loader_member_arena(Loader *keeper)
{
    return keeper == vm->boot_loader ? &vm->boot_members : &keeper->arena;
}

/* ---- compatibility.c ---- */

/* Whether a draft, made from that file, may become a version of the class. */
RedefinitionError check_compatibility(const Class *cls, const Class *draft, const ClassFile *file);
/* The method of a version that has the place of one in another, or NULL. */
Method *method_counterpart(const Class *version, const Method *method);

/* ---- layout.c ---- */

typedef struct MirrorLayout {
    uint32_t size, references;
} MirrorLayout;

int type_size_shift(char type); /* log2 of the size of a field or an element. */
/* These two give the fields their offsets. */
void lay_out_instance(Class *cls);
MirrorLayout lay_out_statics(Class *cls);
/* Tells the collector where an instance has references: see Class.reference_offsets. */
void describe_references(Class *cls);

/* ---- supertypes.c ---- */

/* Whether a class that is being defined may have the supertypes that it names. */
bool check_supertypes(Thread *thread, const Class *cls);
/* Fills in the depth, display and secondaries. An array class needs the array classes of all its
 * component's supertypes. */
void list_supertypes(Class *cls);
/* Of some methods of superinterfaces of `cls`, drops each whose interface is extended by another's.
 * Returns how many are left. */
size_t keep_most_specific(const Class *cls, Method **methods, size_t count);

/* ---- vtable.c ---- */

/* Sets each vtable_index and the vtable_count, and returns the table in malloc memory. */
Method **vtable_plan(Thread *thread, Class *cls);

/* ---- mirrors.c ---- */

/* A mirror of no class yet. It comes before its class, so that nothing collects while a class is half
 * made, and a full heap wastes no metaspace. */
Object *mirror_allocate(Thread *thread, MirrorLayout layout);
void mirror_attach(Class *cls, Object *mirror);

static inline MirrorLayout mirror_without_statics(void)
{
    return (MirrorLayout){vm->offsets.mirror_statics, 0};
}

/* ---- capacity.c ---- */

/* Collects if need be, so that about `size` more bytes of metaspace may be used. */
bool metaspace_make_room(Thread *thread, size_t size, bool unloadable);

/* ---- arrays.c ---- */

Class *primitive_class_new(Thread *thread, char type, const char *name);

/* ---- link.c ---- */

/* Guards each class's state, linker and initializer. Any change of them is broadcast. */
extern INTERNAL pthread_mutex_t class_state_lock;
extern INTERNAL pthread_cond_t class_state_changed;

/* ---- members.c ---- */

/* Appends the Method * of each maximally specific superinterface method (JVMS 5.4.3.3). */
void list_maximally_specific(const Class *cls, const Symbol *name, const Symbol *descriptor, Buffer *methods);
/* The one among them that has code, if there is just one. `count` is how many have. */
Method *only_default_method(const Buffer *methods, int *count);

/* ---- select.c ---- */

/* The method that invokespecial runs in `from`, given one that was resolved in `cls`. */
Method *method_select_special(Thread *thread, Class *from, Class *cls, Method *resolved);

/* The nearest method like `resolved` in a class or its superclasses that has none of those flags. */
Method *find_in_classes(const Class *cls, const Method *resolved, int excluded);

/* ---- access.c ---- */

/* If it is the modules that refuse, `reason` gets a malloc'd message. */
bool class_is_accessible(const Class *from, const Class *cls, char **reason);
/* `named` is the class in the reference. Both throw an IllegalAccessError. */
bool check_field_access(Thread *thread, Class *from, const Class *named, const Field *field);
bool check_method_access(Thread *thread, Class *from, const Class *named, const Method *method);
/* Whether an attribute that is a list of Class entries has one of that name. */
bool class_list_names(const Class *cls, Bytes list, const Symbol *name);

/* ---- verifier/verify.c ---- */

/* Verifies a class unless it is trusted, and rids its methods of jsr and ret. */
bool class_verify(Thread *thread, Class *cls);

#endif
