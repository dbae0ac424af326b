/* cache.h: the user's cache, where one run leaves files that make later runs quicker.
 *
 * No run needs the cache, so nothing here is fatal. A function that fails sets errno. */
#ifndef CJVM_BASE_CACHE_H
#define CJVM_BASE_CACHE_H

#include "cjvm/base.h"

#include <sys/stat.h>

/* ---- cache.c: where it is, which of its files can be trusted, and how large it may grow ---- */

/* The cache's folder, in malloc memory: `given` unless that is NULL or empty, else one in XDG_CACHE_HOME or
 * in the user's home. NULL if there is neither. It need not exist. */
char *cache_folder(const char *given);
/* Opens a folder that this user may write to, or gives -1. It makes the folder and its parents if need be,
 * but never a home. */
int cache_open_folder(const char *path);
/* Opens a file for reading, or gives -1. What a cache holds is as good as code, so it must be a regular file
 * that nobody but this user and root can have written. `folder` may be AT_FDCWD. */
int cache_open_file(int folder, const char *name, struct stat *status);
/* Removes the files with that suffix that were modified longest ago, until they take at most `limit` bytes.
 * The newest always stays. */
void cache_trim(int folder, const char *suffix, uint64_t limit);
/* Takes the right to write to a folder, until all copies of the descriptor are closed. False if another
 * process has it and `wait` is false. */
bool cache_lock(int folder, bool wait);

/* ---- draft.c: files that are never seen half written ---- */

typedef struct DraftFile {
    int folder, file;
    char *temporary_name; /* NULL if the file has none. */
} DraftFile;

/* Begins a file in a folder that the caller has locked. It fails at once unless the disk and ulimit -f leave
 * room for `room` bytes. The writer must truncate the file if it writes fewer. */
bool draft_begin(DraftFile *draft, int folder, size_t room);
/* Names it, in place of any file of that name. */
bool draft_publish(const DraftFile *draft, const char *name);
/* Follows draft_begin, whatever that gave. The folder stays open. */
void draft_end(const DraftFile *draft);

/* ---- chore.c: work for the cache that no run waits for ---- */

typedef struct Chore {
    const char *folder;                      /* Where it writes. */
    void (*work)(int folder, void *context); /* It is given that folder, open and locked. */
    void *context;
    bool at_exit; /* The caller is about to end, which saves a fork. */
} Chore;

/* Has the work done by a fork of the calling thread, and returns at once. Nothing is done if the folder
 * cannot be written to, or already has a chore.
 *
 * That process has a low priority, "/" for its directory, /dev/null for its streams, and no other file of
 * the caller's. It may be ended at any moment, so it should write only drafts. */
void chore_start(const Chore *chore);
/* In a chore, waits until no job has just wanted it. A script may remove the folder as soon as its job has
 * ended, and that fails if a new name appears there meanwhile. */
void chore_give_way(int folder);

#endif
