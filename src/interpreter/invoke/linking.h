/* linking.h: what the files that link call sites and dynamic constants share. */
#ifndef CJVM_INVOKE_LINKING_H
#define CJVM_INVOKE_LINKING_H

#include "assembler.h"

/* ---- Pool entries ---- */

/* The classes in a method descriptor. There is room for one more parameter than any has. */
typedef struct Signature {
    int count;
    Class *result;
    Class *parameters[UINT8_MAX + 1];
} Signature;

/* Loads them as resolving a MethodType does. */
bool signature_load(Thread *thread, Class *from, const Symbol *descriptor, Signature *signature);

/* The Field or Method of a MethodHandle entry, and the class that the entry names. */
void *resolve_handle_member(Thread *thread, Class *from, int index, Class **named);
/* Whether an entry is a handle for a static method of that name. */
bool handle_names(const ConstantPool *pool, int index, const char *class_name, const char *name);

/* An entry of the BootstrapMethods attribute (JVMS 4.7.23). Its parts are indexes into the pool. */
typedef struct Bootstrap {
    int method; /* A MethodHandle entry. */
    int argument_count;
    const uint8_t *arguments;
} Bootstrap;

/* The bootstrap specifier of a Dynamic or InvokeDynamic entry. */
Bootstrap bootstrap_of(Class *cls, int index);

static inline int bootstrap_argument(const Bootstrap *bootstrap, int n)
{
    return read_u2(bootstrap->arguments + 2 * (size_t)n);
}

/* Has the class library run the bootstrap method of a Dynamic entry, which gives its value; or of an
 * InvokeDynamic entry, which gives a MemberName and stores an appendix in the array. */
Object *bootstrap_run(Thread *thread, Class *from, int index, Object *appendix_box);

/* ---- Methods with many descriptors ---- */

/* Appends Object for any reference type, and int for the types that are stored as one. */
void descriptor_append_erased(Buffer *out, char type);
/* The one hidden native method with the model's class, name and kind, and the erasure of that descriptor. */
Method *erased_native(const Method *model, const Symbol *descriptor);
/* That of invokeBasic or a linkTo*; NULL for any other declared method. */
Method *linker_method(const Method *declared, const Symbol *descriptor);

/* ---- A field of one of the library's objects, by name. For linking only: these search. ---- */

Field *named_field(const Class *cls, const char *name); /* Declared or inherited; NULL if there is none. */
Value named_value(const Object *object, const char *name);

static inline Class *named_class(const Object *object, const char *name)
{
    return class_of_mirror(named_value(object, name).l);
}

/* ---- Sites that the VM links by itself ----
 *
 * Each link_ function gives the method for the site to call. NULL leaves the site to the class library,
 * even with a LinkageError pending: the library meets the same trouble, and reports it in its own way. */

typedef struct DynamicSite {
    Class *host;
    const Symbol *name, *descriptor;
    Bootstrap bootstrap;
} DynamicSite;

/* The pool index of a static argument; 0 if there is none, or it has another tag. */
static inline int site_argument(const DynamicSite *site, int n, ConstantTag tag)
{
    int index = n < site->bootstrap.argument_count ? bootstrap_argument(&site->bootstrap, n) : 0;
    return site->host->pool.tags[index] == tag ? index : 0;
}

Method *link_lambda(Thread *thread, const DynamicSite *site);
Method *link_alternative_lambda(Thread *thread, const DynamicSite *site);
Method *link_concatenation(Thread *thread, const DynamicSite *site);
Method *link_record_method(Thread *thread, const DynamicSite *site);
Method *link_type_switch(Thread *thread, const DynamicSite *site);
Method *link_enum_switch(Thread *thread, const DynamicSite *site);
/* For a site that the library has bound to one handle for good. */
Method *link_constant_call_site(Thread *thread, Class *host, const Symbol *descriptor, Object *handle);

typedef struct PolymorphicSite {
    Method *caller;
    int bci;
    Method *declared;
    const Symbol *descriptor;
} PolymorphicSite;

/* These give instance methods whose `this` is the handle, so that a null one fails in the caller. */
Method *link_method_handle_call(Thread *thread, const PolymorphicSite *site, Object *handle);
Method *link_var_handle_call(Thread *thread, const PolymorphicSite *site, Object *handle);

/* Whether the caller has just read the receiver from a static final field. Then the site will probably see no
 * other, and keeps nothing alive by remembering this one. */
bool receiver_is_constant(const PolymorphicSite *site, const Object *receiver);

/* Writes what a handle does with the parameters that start at `slot`, and a return of the result. */
void asm_return_handle_call(Assembler *a, Object *handle, const char *descriptor, int slot);

/* ---- Writing a string concatenation ---- */

enum { MAX_CONCATENATED_SLOTS = 200 }; /* As StringConcatFactory allows. */

typedef struct Concatenation {
    Assembler *assembler;
    struct Recipe *recipe;
    Buffer pieces, text, descriptor;
    int slots;
} Concatenation;

Concatenation concatenation_begin(Assembler *a);
void concatenation_add_text(Concatenation *c, const char *text, size_t size);
void concatenation_add_value(Concatenation *c, const char *type); /* The one on top of the stack. */
void concatenation_end(Concatenation *c);                         /* Leaves the string on the stack. */

#endif
