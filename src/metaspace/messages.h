/* messages.h: the pieces from which linkage errors are worded. A `char *` result is in malloc memory.
 *
 *     MESSAGE_PARTS;
 *     return THROW(thread, LinkageError, "%s in %s", NAME_OF(cls), PART(loader_describe(cls->loader))); */
#ifndef CJVM_METASPACE_MESSAGES_H
#define CJVM_METASPACE_MESSAGES_H

#include "cjvm/loaders.h"
#include "cjvm/metaspace.h"

/* THROW for a check that also answers callers without a Thread, who want nothing thrown. */
#define REFUSE(thread, name, ...) ((thread) && THROW(thread, name, __VA_ARGS__))

/* The malloc'd parts of one message, which are freed when the block of MESSAGE_PARTS ends. */
typedef struct MessageParts {
    size_t count;
    char *parts[12];
} MessageParts;

static inline const char *message_parts_add(MessageParts *parts, char *part)
{
    assert(parts->count < COUNT_OF(parts->parts));
    return parts->parts[parts->count++] = part;
}

static inline void message_parts_free(MessageParts *parts)
{
    while (parts->count)
        free(parts->parts[--parts->count]);
}

#define MESSAGE_PARTS __attribute__((cleanup(message_parts_free))) MessageParts parts_ = {0}
#define PART(text) message_parts_add(&parts_, text)
#define NAME_OF(cls) PART(class_binary_name(cls))

/* ---- describe.c ---- */

/* Appends the source form of the field type at `descriptor`, and returns the end of that type. */
const char *descriptor_print(Buffer *out, const char *descriptor);
/* As method_source_name, but with the given class or with none. */
char *describe_method(const Class *cls, const Symbol *name, const Symbol *descriptor);
const char *class_kind(const Class *cls); /* "class", "abstract class" or "interface" */

/* ---- loaders/origin.c ---- */

char *loader_describe(const Loader *loader); /* "'app'", or "p.MyLoader @1b6d3586" */
/* As classes_describe_origin, but with each loader's parent. */
char *class_describe_origin_and_parent(const Class *cls);
char *describe_origins(const Class *first, const Class *second);

#endif
