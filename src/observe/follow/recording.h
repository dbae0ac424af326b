/* recording.h: the recording that -Xrecord appends to the viewer's page. viewer/recording.js reads it.
 *
 * It is lines of ASCII without a "<", so nothing in it can end the element that holds it.
 *
 *     {...}    a fact, in JSON: a class, a method, a source file, a collection and so on
 *     #N ...   a keyframe: the whole state before step N
 *     ...      a step: what has changed
 *
 * The last two are items with a tab before each. An item is a letter and then parts with colons between:
 *
 *     t:thread[:stack size:name]               the thread that the following items are about
 *     +:method:shown:bytes   push a frame      -:count   pop frames
 *     f:index           choose a frame         p:bci     its PC
 *     d:count           its slots in use       s:slot:value
 *     u:flag            it is unwinding        w:thread:method   the library has called a native method
 *     o:object:class:size:length:step          a:object:space:offset:age
 *     v:object:index:value                     g:class:index:value   a static field
 *     q:object:interned:text                   b:object:bytes        its direct memory
 *     x:object          it has died
 *     h:eden:survivor:old:metaspace:direct     bytes in use
 *     H:eden:survivor:old:from:direct          capacities, and which survivor space is in use
 *     k:stop:object     why the thread has stopped, if not for a bytecode; or "C" and a collection
 *     c:row             a handler has caught   n:text    a note
 *
 * A value is a type's letter and a number, "_" for a second half, or empty. A text is a JSON string. */
#ifndef CJVM_OBSERVE_RECORDING_H
#define CJVM_OBSERVE_RECORDING_H

#include "follow.h"

/* The viewer's sources as one page. viewer/viewer.cmake makes it. */
extern INTERNAL const char viewer_page[];

typedef struct Recording {
    Buffer facts;   /* Whole lines that wait to be written. */
    Buffer line;    /* The items of the next step. */
    uint64_t step;  /* Its number, from 0. */
    uint32_t epoch; /* Counts the keyframes. */
} Recording;

extern INTERNAL Recording recording;

typedef struct RecordedClass {
    uint32_t number;
    Buffer fields, statics; /* The Field * of those that are shown. */
    int64_t *static_values; /* NULL unless the class is in the page's method area. */
    bool is_touched;
} RecordedClass;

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

#endif
