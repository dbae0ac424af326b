/* attach.c: the socket to which the JDK's tools attach, and the thread that listens on it.
 *
 * A tool looks for the socket /tmp/.java_pidN. If that is missing, the tool makes a file .attach_pidN, sends
 * SIGQUIT and looks again every so often. Each connection then carries one request and its reply, which is a
 * status on a line of its own followed by text. Requests are served one at a time. */
#include "attach.h"

#include "cjvm/runtime/options.h"
#include "cjvm/thread.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#define SOCKET_PATH TOOLS_FOLDER "/.java_pid%d"

enum {
    TRIGGER_SECONDS = 30,  /* The JDK's tools give up after 10. */
    REQUEST_MILLIS = 2000, /* A tool sends its request at once, and one that does not holds up the others. */
    RETRY_MILLIS = 100,
    BACKLOG = 16,
};

enum { STATUS_OK = 0, STATUS_FAILED = -1, STATUS_BAD_VERSION = 101 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int listening = -1; /* The socket that has the path. */
static bool ended;
static _Atomic(char *) own_path; /* NULL until there has been a socket. */

/* ---- Serving ---- */

static bool is_trusted(uid_t user)
{
    return user == geteuid() || user == 0;
}

/* The file's mode already keeps others out, but only where the file system heeds it. */
static bool comes_from_own_user(int connection)
{
    struct ucred peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           is_trusted(peer.uid) && (peer.uid == 0 || peer.gid == getegid());
}

static Parse receive(int connection, Buffer *bytes, AttachRequest *request)
{
    int64_t deadline = os_nanos() / 1000000 + REQUEST_MILLIS;
    Parse parse = PARSE_INCOMPLETE;
    for (int64_t left; parse == PARSE_INCOMPLETE && (left = deadline - os_nanos() / 1000000) > 0;) {
        if (poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, (int)left) <= 0)
            continue;
        char chunk[4 * KB];
        ssize_t size = TEMP_FAILURE_RETRY(read(connection, chunk, sizeof chunk));
        if (size <= 0)
            break;
        buffer_append(bytes, chunk, (size_t)size);
        parse = attach_request_parse(bytes->data, bytes->size, request);
    }
    return parse;
}

/* The thread is outside the VM, except while it performs the request. */
static void serve(Thread *thread, int connection)
{
    AUTO_BUFFER bytes = {0};
    AUTO_BUFFER reply = {0};
    AttachRequest request;
    int status = STATUS_FAILED;
    switch (receive(connection, &bytes, &request)) {
    case PARSE_DONE:
        thread_enter_vm(thread);
        status = attach_perform(thread, &request, &reply) ? STATUS_OK : STATUS_FAILED;
        thread_leave_vm(thread);
        break;
    case PARSE_INCOMPLETE: buffer_printf(&reply, "The request is incomplete.\n"); break;
    case PARSE_TOO_LONG:
        buffer_printf(&reply, "The request is longer than %d bytes.\n", REQUEST_LIMIT);
        break;
    case PARSE_BAD_VERSION: status = STATUS_BAD_VERSION; break;
    }
    /* If the tool has gone, writing fails and SIGPIPE is disregarded. */
    if (dprintf(connection, "%d\n", status) > 0)
        os_write_all(connection, reply.data, reply.size);
}

/* It ends when its socket is shut down. */
static void *run_listener(void *argument)
{
    int server = (int)(intptr_t)argument;
    Thread *thread = NULL;
    for (;;) {
        int connection = accept4(server, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0 && (errno == EINVAL || errno == EBADF || errno == ENOTSOCK))
            break;
        if (connection < 0) {
            poll(NULL, 0, RETRY_MILLIS); /* Perhaps there is no free descriptor. */
            continue;
        }
        if (comes_from_own_user(connection)) {
            if (!thread && (thread = thread_attach(MAX(options.stack_size, MB))))
                thread_leave_vm(thread);
            if (thread)
                serve(thread, connection);
        }
        close(connection);
    }
    if (errno == EINVAL) /* It was shut down. After any other error, someone else has closed the socket. */
        close(server);
    if (thread) {
        thread_enter_vm(thread);
        thread_detach(thread);
    }
    return NULL;
}

/* ---- The files ---- */

/* A tool that was killed leaves its file behind, so an old one does not count. */
static bool has_trigger(const char *folder)
{
    AUTO_FREE char *path = checked_format("%s/.attach_pid%d", folder, getpid());
    struct stat status;
    return stat(path, &status) == 0 && is_trusted(status.st_uid) &&
           time(NULL) - status.st_mtime < TRIGGER_SECONDS;
}

bool attach_is_requested(void)
{
    return has_trigger(".") || has_trigger(TOOLS_FOLDER);
}

/* The socket gets its name last, so a tool that sees it can connect. It takes no connection before it is
 * private. The tools insist that its group is theirs, which a folder with the set-group-id bit would change.
 */
static int open_socket(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    char *early = address.sun_path;
    snprintf(early, sizeof address.sun_path, "%s.tmp", path);
    unlink(early);
    int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (server >= 0 && bind(server, (struct sockaddr *)&address, sizeof address) == 0 &&
        chmod(early, S_IRUSR | S_IWUSR) == 0 && chown(early, geteuid(), getegid()) == 0 &&
        listen(server, BACKLOG) == 0 && rename(early, path) == 0)
        return server;
    int error = errno;
    unlink(early);
    if (server >= 0)
        close(server);
    errno = error;
    return -1;
}

static void stop_listening(void)
{
    if (listening >= 0)
        shutdown(listening, SHUT_RDWR);
    listening = -1;
}

static bool start_listening(void)
{
    if (!own_path)
        own_path = checked_format(SOCKET_PATH, getpid());
    int server = open_socket(own_path);
    if (server < 0)
        return false;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the descriptor travels as the argument.
    if (pthread_spawn(thread_native_stack_size(MAX(options.stack_size, MB)), run_listener,
                      (void *)(intptr_t)server)) {
        listening = server;
        return true;
    }
    unlink(own_path);
    close(server);
    errno = EAGAIN;
    return false;
}

/* Whatever cleans /tmp may have removed the socket of a process that has run for long. */
bool attach_listen(void)
{
    pthread_mutex_lock(&lock);
    if (listening >= 0 && access(own_path, F_OK) != 0)
        stop_listening();
    bool served = ended || listening >= 0 || start_listening();
    pthread_mutex_unlock(&lock);
    return served;
}

void attach_remove_stale(int pid)
{
    AUTO_FREE char *path = checked_format(SOCKET_PATH, pid);
    struct stat status;
    pthread_mutex_lock(&lock);
    if ((pid != getpid() || listening < 0) && lstat(path, &status) == 0 && S_ISSOCK(status.st_mode) &&
        status.st_uid == geteuid())
        unlink(path);
    pthread_mutex_unlock(&lock);
}

void attach_remove_file(void)
{
    if (own_path)
        unlink(own_path);
}

void attach_end(void)
{
    pthread_mutex_lock(&lock);
    ended = true;
    attach_remove_file();
    stop_listening();
    pthread_mutex_unlock(&lock);
}
