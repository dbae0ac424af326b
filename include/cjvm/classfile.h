/* classfile.h: the class file format (JVMS 4). Bytes go in, and a checked structure comes out.
 *
 * Parsing needs no running VM: it neither loads, throws nor touches an arena. */
#ifndef CJVM_CLASSFILE_H
#define CJVM_CLASSFILE_H

#include "cjvm/classfile/bytecode.h"
#include "cjvm/runtime.h"

/* The major versions that changed the format. */
enum {
    JAVA_1 = 45,
    JAVA_1_4 = 48,
    JAVA_5 = 49,
    JAVA_6 = 50,
    JAVA_7 = 51,
    JAVA_8 = 52,
    JAVA_9 = 53,
    JAVA_11 = 55,
    JAVA_12 = 56,
    JAVA_16 = 60,
    JAVA_17 = 61,
};

typedef enum ReferenceKind {
    REF_getField = 1,
    REF_getStatic,
    REF_putField,
    REF_putStatic,
    REF_invokeVirtual,
    REF_invokeStatic,
    REF_invokeSpecial,
    REF_newInvokeSpecial,
    REF_invokeInterface,
} ReferenceKind;

enum { MAX_DIMENSIONS = 255, PREVIEW_MINOR_VERSION = 0xffff };

/* A text of the constant pool, and where its Symbol goes. */
typedef struct PoolText {
    const char *text;
    size_t length;
    const Symbol **symbol;
} PoolText;

enum { TEXT_BATCH = 32 };

typedef struct ParseOptions {
    /* Given up to TEXT_BATCH at a time. Equal texts must get the same Symbol. */
    void (*intern)(Loader *loader, const PoolText *texts, size_t count);
    Loader *loader;   /* Passed on to `intern`. */
    const char *name; /* For messages, or NULL. */
    uint16_t newest_version;
    bool enable_preview;
    bool trusted;     /* Skip the costly checks: of text, of flags and for duplicates. */
    bool annotations; /* Turn the VM's annotations into traits. */
} ParseOptions;

/* A parsed class. Its arrays are in malloc memory, and its Bytes point into the caller's bytes. */
typedef struct ClassFile {
    const Symbol *name;
    ConstantPool pool;
    Field *fields;   /* Without owner and offset. */
    Method *methods; /* Without owner, code and vtable_index. */
    MemberIndex field_index, method_index;
    ExceptionHandler *handlers; /* Those of all the methods. */
    const uint8_t *interfaces;  /* Pool indexes, in the file's format. */
    Bytes attributes;
    Bytes body; /* What follows the interfaces: every other Bytes lies within it. */
    uint32_t field_count, method_count, interface_count, handler_count;
    uint16_t this_class, super_class; /* Pool indexes; super_class is 0 for Object. */
    uint16_t flags, traits, major_version, minor_version;

    const char *error_class; /* If it was refused: the LinkageError to throw, */
    char *error;             /* and its message. */
} ClassFile;

/* Makes the format checks of JVMS 4.8. Whatever the outcome, the file is to be freed. */
bool classfile_parse(ClassFile *file, const uint8_t *bytes, size_t size, const ParseOptions *options);
void classfile_free(ClassFile *file);
/* For a file that is put together from what an earlier parse gave: makes its indexes and its handlers. */
void classfile_complete(ClassFile *file);

/* Gives `cls` its own copy of the pool, members and attributes, in that many zero bytes, 8-aligned. */
size_t classfile_copy_size(const ClassFile *file);
void classfile_copy(const ClassFile *file, Class *cls, void *memory);
/* The same, with its methods and fields in a block of their own, which takes that part of the size. */
size_t classfile_members_size(const ClassFile *file);
void classfile_copy_apart(const ClassFile *file, Class *cls, void *members, void *rest);
/* ClassFile.body in that copy, as it was in the file. */
Bytes classfile_body(const Class *cls);

/* ---- Members by name and descriptor ---- */

Field *fields_find(Field *fields, MemberIndex index, const Symbol *name, const Symbol *descriptor);
Method *methods_find(Method *methods, MemberIndex index, const Symbol *name, const Symbol *descriptor);

/* ---- Attributes ----
 *
 * A table of attributes is kept as in the file, from its attributes_count on. The parser has checked
 * the lengths and pool indexes in each attribute that the JVMS defines for that place, except within
 * annotations, StackMapTable and MethodParameters. */

typedef struct AttributeWalk {
    const uint8_t *next;
    uint32_t left;
} AttributeWalk;

static inline AttributeWalk attribute_walk(Bytes table)
{
    return table.data ? (AttributeWalk){table.data + 2, read_u2(table.data)} : (AttributeWalk){0};
}

/* The contents of the next attribute of that name. One that is newer than the class file's version
 * means nothing, and is never found. */
Bytes attribute_next(const Class *cls, AttributeWalk *walk, const char *name);
/* The contents of the first attribute of that name among a class's, a member's or a Code's. */
Bytes attribute_find(const Class *cls, Bytes attributes, const char *name);
/* The checked table that starts at `count`, such as a record component's. */
Bytes attribute_table_at(const uint8_t *count);

/* Replaces each constant pool index in the contents of an attribute that holds annotations. */
typedef uint16_t IndexMap(uint16_t index, void *context);
void annotations_map_indexes(const char *attribute, uint8_t *bytes, size_t size, IndexMap *map,
                             void *context);

/* An entry of a LocalVariableTable or a LocalVariableTypeTable. `name` and `type` are pool indexes. */
typedef struct LocalVariable {
    uint16_t start_pc, length, name, type, slot;
} LocalVariable;

enum { LOCAL_VARIABLE_SIZE = 10 };

/* `table` is the contents of such an attribute, which start with the number of entries. */
static inline LocalVariable local_variable_at(const uint8_t *table, int n)
{
    const uint8_t *entry = table + 2 + (size_t)n * LOCAL_VARIABLE_SIZE;
    return (LocalVariable){read_u2(entry), read_u2(entry + 2), read_u2(entry + 4), read_u2(entry + 6),
                           read_u2(entry + 8)};
}

int method_line_number(const Method *method, int bci); /* -1 if unknown, -2 if native. */

/* What the source calls a local at bci, and the descriptor that it gives it. Both are NULL if the class file
 * does not say. With `inclusive`, a scope still holds at the bci that ends it. */
typedef struct DeclaredLocal {
    const Symbol *name, *type;
} DeclaredLocal;
DeclaredLocal method_local(const Method *method, int bci, int local, bool inclusive);

const Symbol *class_source_file(const Class *cls); /* Or NULL. */
uint16_t class_modifiers(const Class *cls);        /* As Class.getModifiers has them. */

/* ---- Names (JVMS 4.2, 4.3) ---- */

/* Whether the text, which a NUL follows, is a binary name in internal form or an array type. */
bool class_name_is_valid(const char *name, size_t length);

/* Whether a Java identifier may start with this byte. Any character beyond ASCII counts as a letter. */
static inline bool is_java_letter(uint8_t byte)
{
    return byte >= 0x80 || byte == '_' || byte == '$' || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

#endif
