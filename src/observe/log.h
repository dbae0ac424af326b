/* log.h: java's unified logging (-Xlog), for the topics that cjvm has. */
#ifndef CJVM_OBSERVE_LOG_H
#define CJVM_OBSERVE_LOG_H

#include "observer.h"

/* A topic is a set of tags. */
#define LOG_TOPICS(X) \
    X(GC, "gc") \
    X(GC_INIT, "gc,init") \
    X(GC_START, "gc,start") \
    X(GC_AGE, "gc,age") \
    X(GC_PROMOTION, "gc,promotion") \
    X(GC_HEAP, "gc,heap") \
    X(GC_METASPACE, "gc,metaspace") \
    X(GC_CPU, "gc,cpu") \
    X(GC_HEAP_EXIT, "gc,heap,exit") \
    X(CLASS_LOAD, "class,load") \
    X(CLASS_UNLOAD, "class,unload")

typedef enum Topic {
#define X(name, tags) TOPIC_##name,
    LOG_TOPICS(X)
#undef X
        TOPIC_COUNT
} Topic;

/* An output takes a topic's messages up to the level that it has for it. */
typedef enum Level { LEVEL_OFF, LEVEL_ERROR, LEVEL_WARNING, LEVEL_INFO, LEVEL_DEBUG, LEVEL_TRACE } Level;

/* In the order in which they start a line. */
#define LOG_DECORATORS(X) \
    X(TIME, "time", "t") \
    X(UTC_TIME, "utctime", "utc") \
    X(UPTIME, "uptime", "u") \
    X(TIME_MILLIS, "timemillis", "tm") \
    X(UPTIME_MILLIS, "uptimemillis", "um") \
    X(TIME_NANOS, "timenanos", "tn") \
    X(UPTIME_NANOS, "uptimenanos", "un") \
    X(HOSTNAME, "hostname", "hn") \
    X(PID, "pid", "p") \
    X(TID, "tid", "ti") \
    X(LEVEL, "level", "l") \
    X(TAGS, "tags", "tg")

typedef enum Decorator {
#define X(name, word, abbreviation) DECORATOR_##name,
    LOG_DECORATORS(X)
#undef X
        DECORATOR_COUNT
} Decorator;

typedef struct LogOutput {
    struct LogOutput *next;
    char *name; /* "stdout", "stderr" or a path. */
    int file;
    Level levels[TOPIC_COUNT];
    uint32_t decorators;         /* A bit for each. */
    int widths[DECORATOR_COUNT]; /* The widest so far: later lines are padded to it. */
    /* A file that reaches file_size becomes one of file_count archives. If either is 0, it never does. */
    size_t written, file_size, file_count;
} LogOutput;

extern INTERNAL const char *const log_topic_tags[TOPIC_COUNT];
extern INTERNAL const char *const log_level_names[LEVEL_TRACE + 1];

/* ---- log.c ---- */

/* The output of that name, which is added, not yet open, if there is none. */
LogOutput *log_output(const char *name);
bool log_open(LogOutput *output); /* False, with errno set, if it cannot. */
void log_disable(void);
bool log_is_on(Topic topic);
void log_line(Topic topic, Level level, const char *format, ...) PRINTF_LIKE(3);

/* ---- log_options.c ---- */

/* Obeys what follows "-Xlog:". Returns NULL, or a malloc'd message that says what is wrong. */
char *log_configure(const char *option);

#endif
