/* observer.h: what the listeners that watch a program share. */
#ifndef CJVM_OBSERVE_OBSERVER_H
#define CJVM_OBSERVE_OBSERVER_H

#include "cjvm/heap.h"
#include "cjvm/metaspace.h"
#include "cjvm/observe.h"
#include "cjvm/runtime/options.h"
#include "cjvm/thread.h"

/* What they keep for each thread. Only that thread uses it, or another one at a safepoint. */
typedef struct Observer {
    uint32_t granted; /* What Thread.quiet_steps was set to, if those bytecodes are to be counted. */
    uint64_t objects, bytes;
    char *overflow; /* The explanation of its latest StackOverflowError. */

    /* The store that it was about to make at its last event: to an object, or by a putstatic. */
    uint32_t stored_object;
    const Class *storing_class;
    int storing_entry;
} Observer;

/* ---- program.c ---- */

/* False, with a malloc'd message, if an option is wrong or a file cannot be written. */
bool program_listeners_start(char **error);
Observer *observer_of(Thread *thread);
/* Makes the thread's next bytecode have its event. */
void observer_wake(Thread *thread);

/* Neither the JDK's, nor made up by it or by the VM. */
bool class_is_programs(const Class *cls);
/* The program starts at the first bytecode of one of its own classes. Booting is nobody's business. */
bool program_has_started(void);
/* The bytes in direct buffers and their limit, as the class library counts them. 0 before the first. */
size_t direct_memory_used(void);
size_t direct_memory_limit(void);

/* ---- names.c: short names for people, and what is safe to show them ---- */

void print_class(Buffer *out, const Class *cls);      /* "Person", "int[]", "Map$Entry" */
void print_method(Buffer *out, const Method *method); /* "Person.work" */
void print_count(Buffer *out, uint64_t count);        /* "1,234,567" */
void print_size(Buffer *out, uint64_t bytes);         /* "640 bytes", "1.5 MB" */
/* Appends text without the control characters that a terminal would obey. */
void print_harmless(Buffer *out, const char *text, size_t size);
/* Writes text, made harmless, to standard error, and empties the buffer. */
void say(Buffer *text);

/* ---- counts.c, explain.c and hprof.c ---- */

void counts_start(void);
/* Counts the bytecodes since the thread's last event, and this one. Returns how many may follow quietly. */
uint32_t counts_add_bytecodes(Thread *thread);
void counts_end_thread(Thread *thread);

void explain_start(void);
void hprof_start(void);

#endif
