/* recording.h: the recording that -Xrecord appends to the viewer's page. viewer/state.js applies it.
 *
 * It is lines of ASCII without a "<", so nothing in it can end the element that holds it.
 *
 *     {...}    a fact, in JSON: a class, a method, a source file, a collection and so on
 *     #N ...   a keyframe: the whole state before step N
 *     ...      a step: what has changed
 *
 * The last two are items with a tab before each. An item is a letter and then parts with colons between:
 *
 *     t:thread[:stack size:id:name]            the thread that the following items are about
 *     +:method:shown:bytes   push a frame      -:count   pop frames
 *     f:index           choose a frame         p:bci     its PC
 *     d:count           its slots in use       s:slot:value
 *     u:flag            it is unwinding        w:thread:method   the library has called a native method
 *     l:thread:waiting:object:held,held...     a Waiting and what that is for; and the monitors that it holds
 *     m:thread:name     it has a new name      y:thread:text   why it has lost its turn, under a seed
 *     o:object:class:size:length:step          a:object:space:offset:age
 *     v:object:index:value                     g:class:index:value   a static field
 *     q:object:interned:text                   b:object:bytes        its direct memory
 *     x:object          it has died
 *     h:eden:survivor:old:metaspace:direct     bytes in use
 *     H:eden:survivor:old:from:direct          capacities, and which survivor space is in use
 *     k:stop:object     why the thread has stopped, if not for a bytecode
 *     e:event:number    no frame has changed: "C" is a collection, "W" the start of a wait, and "E" the end
 *     c:row             a handler has caught   n:text    a note
 *
 * A value is a type's letter and a number, "_" for a second half, or empty. A text is a JSON string. */
#ifndef CJVM_OBSERVE_RECORDING_H
#define CJVM_OBSERVE_RECORDING_H

#include "cjvm/observe/heap_graph.h"
#include "follow.h"

/* The viewer's sources as one page. viewer/viewer.cmake makes it. */
extern INTERNAL const char viewer_page[];

typedef struct Recording {
    Buffer facts;        /* Whole lines that wait to be written. */
    Buffer line;         /* The items of the next step. */
    uint64_t step;       /* Its number, from 0. */
    uint32_t epoch;      /* Counts the keyframes. */
    Buffer objects;      /* The numbers of those that the page has had since the last keyframe. */
    Buffer with_statics; /* The ClassNotes * in the page's method area that have static fields. */
} Recording;

extern INTERNAL Recording recording;

typedef struct RecordedClass {
    uint32_t number;
    Buffer fields, statics; /* The Field * of those that are shown. */
    int64_t *static_values; /* NULL unless the class is in the page's method area. */
    uint32_t pool_version;  /* The version of the class whose constant pool the page has. */
    bool is_touched;
} RecordedClass;

typedef struct RecordedObject {
    uint32_t epoch; /* The page has it if this is the recording's. */
    uint64_t first_step;
    uint8_t place, age;
    bool is_touched, has_direct_memory, is_interned;
    uint32_t text_hash; /* Of the text that the page has, or 0. */
    uint32_t path;      /* After record_find_paths: its node in the heap's graph, plus one; or 0. */

    /* These are record_surveys.c's. */
    uint32_t mark, holder; /* The second is a hash of what the last survey found to hold it. */
    bool is_judged;        /* The page has had no path to it since that survey. */
    bool is_garbage;
    bool is_permanent; /* It is the library's, and a static field of the library holds it. */

    int count;
    int64_t values[];
} RecordedObject;

static inline bool is_recorded(const Identity *identity)
{
    return identity->recorded && identity->recorded->epoch == recording.epoch;
}

static inline bool field_is_referent(const Field *field)
{
    return field->owner == vm->known.reference_class && !(field->flags & ACC_STATIC) &&
           field->offset == vm->offsets.reference_referent;
}

/* ---- json.c ---- */

/* These append a string: of UTF-16, of UTF-8, and of UTF-8 that ends with a NUL or is NULL. */
void json_units(Buffer *out, const uint16_t *units, size_t count);
void json_text(Buffer *out, const char *text, size_t size);
void json_string(Buffer *out, const char *text);
/* Closes a list in which a comma follows each item. */
void json_end_list(Buffer *out);

/* ---- record_file.c ---- */

char *record_file_open(const char *given); /* NULL, or a malloc'd message. */
/* Moves recording.line to the present segment, and returns that segment's size. */
size_t record_file_end_line(void);
void record_file_end_segment(void); /* The next line must be a keyframe. */
void record_file_flush(void);
void record_file_close(void);

/* ---- record.c ---- */

/* Ends an item with a value. The second also sees to it that any object in it is recorded. */
void record_plain_value(Cell cell);
void record_value(Cell cell);
void record_new_name(const Strand *strand);

/* ---- record_classes.c ---- */

RecordedClass *recorded_class(ClassNotes *notes);
uint32_t recorded_method(MethodNotes *notes);
void record_touch_statics(const Class *cls); /* They may have changed. */
/* Records the static fields that have changed, or for a keyframe all of them. */
void record_statics(bool all);

/* ---- record_objects.c ---- */

/* Records an object, unless the page has it already. Its fields follow in record_objects. */
void record_object(Identity *identity);
void record_touch_object(Identity *identity); /* Its fields may have changed. */
void record_objects(void);
/* For a keyframe, after all that is reachable: some of the other objects that the page had before. */
void record_other_objects(void);
/* Records what a collection has done to the objects, and appends the "fates" of its fact. */
void record_fates(const Collection *collection, Buffer dead, Buffer *fact);

/* ---- record_surveys.c ---- */

extern INTERNAL const char strength_names[STRENGTH_COUNT][8];

/* A recorded reference has gone, or the library has run, which may have let go of one of its own. */
void record_doubt(bool after_library);
/* At a safepoint: searches the heap, and sets the `path` of each Identity * of `objects`. */
HeapGraph record_find_paths(Buffer objects);
/* Appends the members of a fact that say what holds a node. */
void json_holder(Buffer *fact, const HeapGraph *graph, uint32_t node, bool with_path);

#endif
