/* attach.h: the attach mechanism, by which a tool sends one request over a socket and reads the reply. */
#ifndef CJVM_TOOLS_ATTACH_H
#define CJVM_TOOLS_ATTACH_H

#include "cjvm/runtime.h"

/* Where every JDK's tools look for a VM's files, whatever java.io.tmpdir says. */
#define TOOLS_FOLDER "/tmp"

/* ---- requests.c ---- */

enum { REQUEST_ARGUMENTS = 3, REQUEST_LIMIT = 256 << 10 };

/* On the socket: the version "1", the operation and three arguments, each followed by a NUL. */
typedef struct AttachRequest {
    const char *operation, *arguments[REQUEST_ARGUMENTS];
} AttachRequest;

typedef enum Parse { PARSE_DONE, PARSE_INCOMPLETE, PARSE_BAD_VERSION, PARSE_TOO_LONG } Parse;

/* The request points into the bytes, and is valid only after PARSE_DONE. */
Parse attach_request_parse(const char *bytes, size_t size, AttachRequest *request);

/* ---- services.c ---- */

/* Prints what SIGQUIT asks for on standard output. */
void services_print_dump(Thread *thread);

/* ---- attach_operations.c ---- */

/* Appends the reply. False if that is the message of an error. No exception is pending afterwards. */
bool attach_perform(Thread *thread, const AttachRequest *request, Buffer *reply);

/* ---- attach.c. None of these collects. ---- */

/* Whether a tool has made the file with which it marks its SIGQUIT as a wish to attach. */
bool attach_is_requested(void);
/* Makes the socket and its listener, unless they are there or attach_end has been called. False, with errno
 * set, if it cannot. */
bool attach_listen(void);
/* Removes the socket of a process that has died, or that had this one's id before. */
void attach_remove_stale(int pid);
void attach_end(void);
void attach_remove_file(void); /* A signal handler may call it. */

#endif
