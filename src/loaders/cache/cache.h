/* cache.h: what the parts of the class cache share.
 *
 *     lookup.c          finds a class as it is defined
 *     cached_class.c    the form of one class in a file
 *     pack.c            the files, which are called packs
 *     save.c            decides what to add to them, when the run is over
 *
 * Nothing in a pack is an address, so it serves any loader in any process. */
#ifndef CJVM_LOADERS_CACHE_H
#define CJVM_LOADERS_CACHE_H

#include "cjvm/loaders.h"
#include "cjvm/loaders/class_cache.h"

/* ---- A class in a pack ---- */

/* How the parser was told to read a file. Other rules would give another ClassFile, or other code. */
typedef enum ParseRules { RULES_TRUSTED = 1, RULES_UNCHECKED = 2, RULES_ANNOTATIONS = 4 } ParseRules;

/* It is followed by arrays, which cached_class.c lays out. */
typedef struct CachedClass {
    uint64_t checksum; /* Of all that follows, seeded with the pack's identity. */
    uint32_t size, question_count;
    ContentKey plain;  /* Of the class file. */
    ContentKey packed; /* Of the same as a jar has deflated it, or 0. */
    uint32_t body_size, attributes_size;
    uint16_t pool_count, field_count, method_count, interface_count;
    uint16_t this_class, super_class, flags, traits, major_version, minor_version;
    uint8_t rules;
    bool verified;
} CachedClass;

/* ---- pack.c ---- */

/* A class belongs to a pack by the first two parts of its package's name, so that all the programs that use a
 * library share its pack, whatever its jar is called. */
enum { PACK_COUNT = 1024 };

#define PACK_SUFFIX ".pack"

typedef struct Pack {
    uint32_t number;
    const struct PackHeader *header; /* NULL if there is no sound file. */
    _Atomic MetaWord *symbols;       /* By the numbers of its texts: those that are interned for good. */
} Pack;

uint32_t pack_number_of(const Symbol *class_name);
/* Maps the file that `pack->number` names, for good. `at` and `folder` lead to it, as for openat. */
void pack_open(Pack *pack, int at, const char *folder);
/* The class that has this for one of its keys, if it is undamaged. */
const CachedClass *pack_find(const Pack *pack, ContentKey key);
/* Replaces each Utf8 entry, which is the number of a text, by its Symbol. False if a text is damaged. */
bool pack_intern(const Pack *pack, ConstantPool *pool, Loader *loader);
/* The same for one text; or NULL. */
const Symbol *pack_symbol(const Pack *pack, uint32_t number, Loader *loader);

/* A pack in the making. Start one as {0}. */
typedef struct PackWriter {
    Buffer rows, texts, classes;
    Table numbers; /* Of the texts so far. */
    Table keys;    /* Of the classes that have been added. */
    Arena arena;   /* For those two. */
} PackWriter;

/* Takes over the texts of an old pack with their numbers, so that its classes can be copied as they are.
 * False if it is damaged, or so large that it is time to start afresh. */
bool pack_inherit(PackWriter *writer, const Pack *old);
uint32_t pack_number_text(PackWriter *writer, const Symbol *text);
/* `bytes` start with a CachedClass that lacks its size and checksum. A full pack takes no more. */
void pack_add(PackWriter *writer, Buffer *bytes);
/* Adds the classes of `old`, which may be NULL, that have not been replaced. Then writes the file, and frees
 * the writer. */
void pack_write(PackWriter *writer, const Pack *old, int folder, uint32_t number);

/* ---- What a running VM notes of a class ---- */

/* The verifier's verdict rests on the class file, and on the answers to a few questions about other classes.
 * The terms are its Types, of which those that name a class are the MetaWord of that name. */
typedef struct Question {
    uint32_t kind, first, second, answer;
} Question;

typedef struct CacheNote {
    ContentKey plain, packed;
    const Pack *pack;          /* NULL if the class is not for the cache. */
    const CachedClass *cached; /* NULL if it was not found there. */
    const Question *questions; /* Those that were asked, if this run has verified it in full; else NULL. */
    uint32_t question_count, file_size;
    uint16_t this_class, super_class, traits; /* As in its ClassFile. */
    uint8_t rules;
} CacheNote;

/* NULL once the class has been redefined. */
static inline CacheNote *cache_note_of(const Class *cls)
{
    return cls->version || cls->current ? NULL : cls->cache_note;
}

/* ---- cached_class.c ---- */

/* False if a text is damaged. The file is to be freed either way. */
bool cached_class_read(const CacheNote *note, Loader *loader, ClassFile *file);
/* False if the cache does not have the class as verified, or a text is damaged. */
bool cached_class_questions(const CacheNote *note, Loader *loader, Buffer *questions);
Bytes cached_class_code(const CachedClass *cached, ptrdiff_t method_number);
/* Whether all that the parser gave can still be told from the class. */
bool class_is_as_parsed(const Class *cls);
void cached_class_write(PackWriter *writer, Class *cls, CodeWriter *write_code);

/* ---- lookup.c ---- */

/* Begins the note on a class that is about to be defined. */
CacheNote class_cache_note(const ClassDefinition *definition, const ParseOptions *parsing);
/* Each fills in the file if the cache has a class with those bytes, and adds their key to the note. */
bool class_cache_read_packed(CacheNote *note, const ClassDefinition *definition, ClassFile *file);
bool class_cache_read_plain(CacheNote *note, const ClassDefinition *definition, ClassFile *file);
/* Gives a class its note, once it has been defined from that file. */
void class_cache_attach(Class *cls, const CacheNote *note, const ClassFile *file);

/* NULL while the cache is closed. */
const char *class_cache_folder(void);
/* Whether this run has had to prepare enough to be worth saving. */
bool class_cache_fell_short(void);

#endif
