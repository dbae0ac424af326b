/* sites.h: what the stand-ins that write bytecode share: those of call sites, accessors and proxies. */
#ifndef CJVM_JDK_SITES_H
#define CJVM_JDK_SITES_H

#include "assembler.h"

/* ---- A field of one of the library's objects, by name. For linking only: these search. ---- */

/* Declared or inherited; NULL if there is none. */
static inline Field *named_field(const Class *cls, const char *name)
{
    const Symbol *symbol = symbol_of(name);
    Field *field = NULL;
    for (; cls && !field; cls = cls->super)
        field = class_declared_field(cls, symbol, NULL);
    return field;
}

static inline Value named_value(const Object *object, const char *name)
{
    const Field *field = named_field(class_of(object), name);
    return value_load(object, field->offset, field->descriptor->text[0]);
}

static inline Class *named_class(const Object *object, const char *name)
{
    return class_of_mirror(named_value(object, name).l);
}

/* ---- ../bootstraps.c ---- */

/* What follows its host's name in the name of a new lambda class. Malloc'd. */
char *jdk_lambda_suffix(Thread *thread);
/* Whether the bridges of a lambda class have ACC_BRIDGE. Ask after jdk_lambda_suffix. */
bool jdk_marks_lambda_bridges(void);

/* ---- Sites that the VM links by itself ----
 *
 * Each link_ function gives the method for the site to call. NULL, with no exception, leaves the site to the
 * class library. */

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

/* lambdas.c, concatenation.c, records.c and switches.c */
Method *link_lambda(Thread *thread, const DynamicSite *site);
Method *link_alternative_lambda(Thread *thread, const DynamicSite *site);
Method *link_concatenation(Thread *thread, const DynamicSite *site);
Method *link_record_method(Thread *thread, const DynamicSite *site);
Method *link_type_switch(Thread *thread, const DynamicSite *site);
Method *link_enum_switch(Thread *thread, const DynamicSite *site);
/* handle_calls.c: for a site that the library has bound to one handle for good. */
Method *link_constant_call_site(Thread *thread, Class *host, const Symbol *descriptor, Object *handle);

/* These give instance methods whose `this` is the handle, so that a null one fails in the caller. */
Method *link_method_handle_call(Thread *thread, const PolymorphicSite *site, Object *handle);
Method *link_var_handle_call(Thread *thread, const PolymorphicSite *site, Object *handle);

/* Whether the caller has just read the receiver from a static final field. Then the site will probably see no
 * other, and keeps nothing alive by remembering this one. */
bool receiver_is_constant(const PolymorphicSite *site, const Object *receiver);

/* lambda_forms.c: writes what a handle does with the parameters from `slot` on, and a return. */
void asm_return_handle_call(Assembler *a, Object *handle, const char *descriptor, int slot);

/* ---- concatenation.c: writing a string concatenation ---- */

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

/* ---- accessors.c. The classes are weak: root the mirror before the next collection. ---- */

/* A class whose method calls `method`, or runs it as the constructor of a new `instantiated`. */
Class *accessor_of_method(Thread *thread, Method *method, Class *instantiated);
/* A class whose two methods get and set the field. */
Class *accessor_of_field(Thread *thread, Field *field);

/* ---- The class file of a java.lang.reflect.Proxy ---- */

typedef struct ProxyMethod {
    const Method *method;
    const Class *interface; /* Where the handler's Method is looked up; or Object. */
    bool throws_nothing;    /* Whatever `method` declares. */
} ProxyMethod;

typedef struct ProxyPlan {
    const char *name;
    int flags;
    Buffer interfaces;      /* Class pointers */
    Buffer methods;         /* ProxyMethods. No two have the same name and descriptor. */
    bool initializes_types; /* The interfaces and the methods' parameter types, as the class initialises. */
} ProxyPlan;

/* Appends the proxy's class file. False, with no exception, if the library's generator must write it. */
bool proxy_write(Thread *thread, const ProxyPlan *plan, Buffer *file);

#endif
