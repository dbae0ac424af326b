/* text.h: a string's text as java.lang.String keeps it. */
#ifndef CJVM_HEAP_TEXT_H
#define CJVM_HEAP_TEXT_H

#include "cjvm/heap.h"

/* One byte for each unit if they all fit, else two. So equal strings have equal StringTexts. */
typedef struct StringText {
    const void *bytes;
    size_t size;
    int coder;
} StringText;

/* Valid until the next collection. */
StringText text_of_string(const Object *string);
/* Borrows `utf8` if it is ASCII, and otherwise decodes into `scratch`. */
StringText text_of_utf8(const char *utf8, size_t size, Buffer *scratch);
Object *string_from_text(Thread *thread, StringText text); /* The text is outside the heap. */

#endif
