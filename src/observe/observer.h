/* observer.h: what the listeners share. They learn of the VM's work through runtime/events.h alone, and the
 * rest of the VM knows only cjvm/observe.h. */
#ifndef CJVM_OBSERVE_OBSERVER_H
#define CJVM_OBSERVE_OBSERVER_H

#include "cjvm/heap.h"
#include "cjvm/metaspace.h"
#include "cjvm/runtime/options.h"
#include "cjvm/thread.h"

/* ---- Each starts the listeners of its file. A result is NULL, or a malloc'd error message. ---- */

void gc_log_start(void);
void class_log_start(void);
char *profile_start(const char *path_pattern);
void explain_stack_start(void);
void explain_memory_start(void);
void hprof_start(void);
void exhaustion_start(void); /* After the other listeners to EVENT_OUT_OF_MEMORY: it may end the process. */
char *program_start(void);
void counts_start(void);
char *races_start(void);

/* ---- program.c ---- */

/* What is kept for each thread. Only that thread uses it, or another one at a safepoint. */
typedef struct Observer {
    uint32_t granted; /* What Thread.quiet_steps was set to, if those bytecodes are to be counted. */
    uint64_t objects, bytes;
    char *overflow; /* The explanation of its latest StackOverflowError. */

    /* The store that it was about to make at its last event: to an object, or by a putstatic. */
    uint32_t stored_object;
    const Class *storing_class;
    int storing_entry;
} Observer;

Observer *observer_of(Thread *thread);
/* Makes the thread's next bytecode have its event. */
void observer_wake(Thread *thread);

/* Neither the JDK's, nor made up by it or by the VM. */
bool class_is_programs(const Class *cls);
/* The program starts at the first bytecode of one of its own classes. Nothing before that is shown or
 * counted. */
bool program_has_started(void);

/* ---- patterns.c and translations.c ---- */

typedef struct MethodPatterns {
    Buffer texts; /* Each with its NUL. */
    bool has_program;
} MethodPatterns;

/* Adds patterns, separated by commas. An empty one stands for the program's own classes. */
void method_patterns_add(MethodPatterns *patterns, const char *list);
bool method_patterns_match(const MethodPatterns *patterns, const Method *method);

void translations_start(void);

/* ---- counts.c ---- */

/* Counts the bytecodes since the thread's last event, and this one. Returns how many may follow quietly. */
uint32_t counts_add_bytecodes(Thread *thread);
void counts_end_thread(Thread *thread);

/* ---- usage.c: the sizes that no one Area has ---- */

/* Given a Usage for each Area. */
Usage young_usage(const Usage *areas);
Usage heap_usage(const Usage *areas);
/* The bytes in direct buffers and their limit, as the class library counts them. 0 before the first. */
size_t direct_memory_used(void);
size_t direct_memory_limit(void);
/* The bytes that will be freed when this object dies: 0 unless it is a direct buffer, and no mere view. */
size_t direct_memory_owned_by(const Object *object);

/* ---- names.c: short names for people, and what is safe to show them ---- */

void print_class(Buffer *out, const Class *cls);      /* "Person", "int[]", "Map$Entry" */
void print_method(Buffer *out, const Method *method); /* "Person.work" */
void print_count(Buffer *out, uint64_t count);        /* "1,234,567" */
void print_size(Buffer *out, uint64_t bytes);         /* "640 bytes", "1.5 MB" */
/* Appends text without the control characters that a terminal would obey. */
void print_harmless(Buffer *out, const char *text, size_t size);
/* Writes text, made harmless, to standard error, and empties the buffer. */
void say(Buffer *text);

#endif
