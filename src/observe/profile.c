/* profile.c: -Xprof, which adds up processor time by Java stack and writes a line for each at exit:
 *
 *     Main.main;java.util.ArrayList.sort;java.util.TimSort.sort 4100
 *
 * The number is in microseconds. The stacks are kept as a tree, so that they share their callers. */
#include "cjvm/observe.h"
#include "cjvm/thread/inspection.h"
#include "observer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

enum { DEEPEST = 2048 }; /* The older frames of a deeper stack are left out. */

typedef struct FrameName {
    const char *owner; /* Empty if it is not a method. */
    const char *name;
} FrameName;

typedef struct Node {
    FrameName name; /* A copy, which lasts when the class is unloaded. */
    int64_t nanos;  /* Without its callees'. */
    struct Node *first_callee, *next;
} Node;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* Guards all of these. */
static Node root;
static FILE *file; /* NULL once written. */
static char *path;

/* ---- Sampling ---- */

static Node *callee_of(Node *caller, FrameName name)
{
    Node **link = &caller->first_callee;
    while (*link &&
           (strcmp((*link)->name.name, name.name) != 0 || strcmp((*link)->name.owner, name.owner) != 0))
        link = &(*link)->next;
    if (!*link) {
        *link = checked_calloc(1, sizeof(Node));
        (*link)->name = (FrameName){checked_format("%s", name.owner), checked_format("%s", name.name)};
    }
    return *link;
}

static void add_sample(const Event *event)
{
    static FrameName names[DEEPEST + 2]; /* The newest first. */
    pthread_mutex_lock(&mutex);
    int count = 0;
    if (event->text)
        names[count++] = (FrameName){"", event->text};
    StackWalk walk = stack_walk_start(event->thread);
    for (int depth = 0; walk.method && depth < DEEPEST; depth++, stack_walk_next(&walk))
        names[count++] = (FrameName){walk.method->owner->name->text, walk.method->name->text};
    if (walk.method || !count)
        names[count++] = (FrameName){"", walk.method ? "[older frames]" : "[VM]"};
    Node *node = &root;
    while (count)
        node = callee_of(node, names[--count]);
    node->nanos += event->nanos;
    pthread_mutex_unlock(&mutex);
}

/* A collection runs on the thread that needed it. This is that thread's processor time at its start. */
static int64_t collection_start;

static void collection_began(const Event *event)
{
    collection_start = thread_cpu_nanos(thread_current(), false);
}

static void collection_ended(const Event *event)
{
    bool minor = event->collection->kind == COLLECTION_MINOR;
    Thread *thread = thread_current();
    sampling_report_activity(thread, minor ? "[minor collection]" : "[full collection]",
                             thread_cpu_nanos(thread, false) - collection_start);
}

/* ---- Writing ---- */

/* Leaves out the address in a hidden class's name, so that two runs can be compared. A class file may have
 * a line break in a name, but no semicolon. */
static void append_name(Buffer *line, const char *text)
{
    for (const char *c = text; *c && !text_starts_with(c, "+0x"); c++)
        buffer_append(line, *c == '/' ? "." : (uint8_t)*c < ' ' ? "?" : c, 1);
}

/* `line` holds the stack up to `caller`. */
static void write_callees(const Node *caller, Buffer *line)
{
    size_t start = line->size;
    for (const Node *node = caller->first_callee; node; node = node->next) {
        line->size = start;
        if (*node->name.owner) {
            append_name(line, node->name.owner);
            buffer_append(line, ".", 1);
        }
        append_name(line, node->name.name);
        if (node->nanos >= 1000)
            fprintf(file, "%.*s %" PRId64 "\n", (int)line->size, line->data, node->nanos / 1000);
        buffer_append(line, ";", 1);
        write_callees(node, line);
    }
}

static void write_profile(const Event *event)
{
    pthread_mutex_lock(&mutex);
    if (file) {
        AUTO_BUFFER line = {0};
        write_callees(&root, &line);
        bool failed = ferror(file);
        if (fclose(file) != 0 || failed)
            fprintf(stderr, "Error writing profile '%s': %s\n", path, strerror(errno));
        file = NULL;
    }
    pthread_mutex_unlock(&mutex);
}

char *profile_start(const char *path_pattern)
{
    path = *path_pattern ? log_expand_path(path_pattern) : NULL;
    if (!path)
        return checked_format("-Xprof: needs the name of a file");
    file = fopen(path, "we");
    if (!file)
        return checked_format("Error opening profile '%s': %s", path, strerror(errno));
    events_listen(EVENT_SAMPLE, add_sample);
    events_listen(EVENT_COLLECTION_BEGAN, collection_began);
    events_listen(EVENT_COLLECTION_ENDED, collection_ended);
    events_listen(EVENT_VM_EXITING, write_profile);
    return sampling_start() ? NULL : checked_format("Could not start the profiler's thread");
}
