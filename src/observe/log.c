/* log.c: the outputs of -Xlog: decorating lines, writing them, and rotating files. */
#include "log.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DEFAULT_FILE_SIZE (20 * MB)
enum { DEFAULT_FILE_COUNT = 5 };
enum { DEFAULT_DECORATORS = 1 << DECORATOR_UPTIME | 1 << DECORATOR_LEVEL | 1 << DECORATOR_TAGS };

#define X(name, tags) tags,
const char *const log_topic_tags[] = {LOG_TOPICS(X)};
#undef X
const char *const log_level_names[] = {"off", "error", "warning", "info", "debug", "trace"};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(LogOutput *) outputs;

/* ---- Outputs ---- */

LogOutput *log_output(const char *name)
{
    pthread_mutex_lock(&lock);
    LogOutput *output = outputs;
    while (output && strcmp(output->name, name) != 0)
        output = output->next;
    if (!output) {
        output = checked_calloc(1, sizeof *output);
        *output = (LogOutput){outputs, checked_format("%s", name), .decorators = DEFAULT_DECORATORS};
        if (strcmp(name, "stdout") == 0) {
            output->file = STDOUT_FILENO;
        } else if (strcmp(name, "stderr") == 0) {
            output->file = STDERR_FILENO;
        } else {
            output->file = -1;
            output->file_size = DEFAULT_FILE_SIZE;
            output->file_count = DEFAULT_FILE_COUNT;
        }
        outputs = output;
    }
    pthread_mutex_unlock(&lock);
    return output;
}

/* Renames the file to the first of NAME.0, NAME.1 ... that is free, or else to the oldest. */
static void archive(const LogOutput *output)
{
    AUTO_FREE char *chosen = NULL;
    int64_t oldest = INT64_MAX;
    for (size_t i = 0; i < output->file_count && oldest; i++) {
        AUTO_FREE char *path = checked_format("%s.%zu", output->name, i);
        struct stat status;
        int64_t time = stat(path, &status) == 0 ? timespec_nanos(status.st_mtim) : 0;
        if (time < oldest) {
            oldest = time;
            free(chosen);
            chosen = checked_format("%s", path);
        }
    }
    if (chosen)
        (void)rename(output->name, chosen);
}

bool log_open(LogOutput *output)
{
    struct stat status;
    if (lstat(output->name, &status) == 0 && !S_ISREG(status.st_mode))
        output->file_count = 0; /* A pipe, a device or a link stays what it is. */
    else if (access(output->name, F_OK) == 0)
        archive(output);
    output->written = 0;
    output->file = open(output->name, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    return output->file >= 0;
}

void log_disable(void)
{
    for (LogOutput *output = outputs; output; output = output->next)
        memset(output->levels, 0, sizeof output->levels);
}

bool log_is_on(Topic topic)
{
    for (const LogOutput *output = outputs; output; output = output->next)
        if (output->levels[topic] >= LEVEL_INFO)
            return true;
    return false;
}

/* ---- Lines ---- */

static void print_time(Buffer *line, struct timespec now, struct tm *split(const time_t *, struct tm *))
{
    struct tm parts;
    char date[32];
    char zone[8];
    split(&now.tv_sec, &parts);
    (void)strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", &parts);
    (void)strftime(zone, sizeof zone, "%z", &parts);
    buffer_printf(line, "%s.%03ld%s", date, now.tv_nsec / 1000000, zone);
}

static void print_decoration(Buffer *line, Decorator decorator, Topic topic, Level level)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    long long uptime = os_nanos() - vm_start_nanos;
    char host[HOST_NAME_MAX + 1] = "";
    switch (decorator) {
    case DECORATOR_TIME: print_time(line, now, localtime_r); break;
    case DECORATOR_UTC_TIME: print_time(line, now, gmtime_r); break;
    case DECORATOR_UPTIME:
        buffer_printf(line, "%lld.%03llds", uptime / 1000000000, uptime / 1000000 % 1000);
        break;
    case DECORATOR_TIME_MILLIS:
        buffer_printf(line, "%lldms", now.tv_sec * 1000LL + now.tv_nsec / 1000000);
        break;
    case DECORATOR_UPTIME_MILLIS: buffer_printf(line, "%lldms", uptime / 1000000); break;
    case DECORATOR_TIME_NANOS: buffer_printf(line, "%lldns", vm_start_nanos + uptime); break;
    case DECORATOR_UPTIME_NANOS: buffer_printf(line, "%lldns", uptime); break;
    case DECORATOR_HOSTNAME:
        (void)gethostname(host, sizeof host - 1);
        buffer_printf(line, "%s", host);
        break;
    case DECORATOR_PID: buffer_printf(line, "%d", getpid()); break;
    case DECORATOR_TID: buffer_printf(line, "%d", gettid()); break;
    case DECORATOR_LEVEL: buffer_printf(line, "%s", log_level_names[level]); break;
    default: buffer_printf(line, "%s", log_topic_tags[topic]); break;
    }
}

static void write_line(LogOutput *output, Topic topic, Level level, const char *message)
{
    AUTO_BUFFER line = {0};
    for (Decorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if (!(output->decorators & 1U << decorator))
            continue;
        buffer_printf(&line, "[");
        size_t start = line.size;
        print_decoration(&line, decorator, topic, level);
        int width = (int)(line.size - start);
        output->widths[decorator] = MAX(output->widths[decorator], width);
        buffer_printf(&line, "%*s]", output->widths[decorator] - width, "");
    }
    buffer_printf(&line, "%s%s\n", output->decorators ? " " : "", message);
    (void)os_write_all(output->file, line.data, line.size); /* A full disk must not stop the program. */
    output->written += line.size;
    if (output->file_count && output->file_size && output->written >= output->file_size) {
        close(output->file);
        log_open(output);
    }
}

void log_line(Topic topic, Level level, const char *format, ...)
{
    if (!log_is_on(topic))
        return;
    AUTO_FREE char *message = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&message, format, arguments);
    va_end(arguments);
    if (length < 0)
        fatal("out of memory for a log message");
    pthread_mutex_lock(&lock);
    for (LogOutput *output = outputs; output; output = output->next)
        if (output->levels[topic] >= level)
            write_line(output, topic, level, message);
    pthread_mutex_unlock(&lock);
}
