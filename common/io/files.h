/* The input files of a run: finding them, opening them, and reading a pipe more than once. */
#ifndef TOPAJE_FILES_H
#define TOPAJE_FILES_H

#include <sys/stat.h>

#include "common/base/diagnostics.h"

/* A list of paths that owns them. Starts zeroed. */
struct paths {
    char **items;
    size_t count, capacity;
};

/* Starts zeroed, apart from `diagnostics`. */
struct files {
    struct diagnostics *diagnostics;
    struct pool *pool; /* Its threads may read ahead. NULL for a run on one thread. */
    struct map uses;   /* For each regular file so far, whether it is an input or an output. */
    struct spool {
        char *path;
        int descriptor;
    } * spools;
    size_t spool_count, spool_capacity;
    size_t held;    /* Descriptors that inputs keep open. */
    unsigned peers; /* How many others like this one share the limit on descriptors. */

    /* The files that were opened or checked since files_forget_seen(). */
    struct paths seen;
    struct map seen_index;
    struct key seen_digest; /* Of their names without folders, sizes and times of change, in any order. */
    bool seen_compressed;
};

/* Refuses the run if this file has been an input, or becomes one. */
void files_protect(struct files *files, const char *output);
void files_forget_seen(struct files *files);
/* For an input that may be absent: returns its size, or -1 with errno set. Applies files_protect(). */
int64_t files_check(struct files *files, const char *path);
/*
 * Returns a descriptor of a regular file, for the caller to pread() and close; or -1 with errno set.
 * What comes from a pipe is copied to a temporary file first, once.
 */
int files_open(struct files *files, const char *path);
/* How many descriptors may go to one purpose, such as keeping inputs open: a quarter of the limit. */
size_t files_spare_descriptors(void);
void files_free(struct files *files);

/* Adds the folder's entries whose names end in `suffix`, or in that and ".gz" if there is no plain twin;
 * hidden ones are left out. They are sorted, and their number is returned. The run is refused if the listing
 * breaks off, or if descriptors or memory run out. */
size_t paths_list(struct paths *paths, const char *folder, const char *suffix,
                  struct diagnostics *diagnostics);
void paths_add(struct paths *paths, const char *path);
void paths_free(struct paths *paths);

/* Whether the test holds for the path or, if that is a folder, for anything in it. */
bool path_or_entry_matches(const char *path, bool (*test)(const char *path));
bool path_is_folder(const char *path);
bool path_is_regular(const char *path);
/* The part after the last slash. */
const char *path_base(const char *path);
/* The folder that holds it, as a path that ends in "."; for the caller to free. */
NEVER_NULL char *path_folder(const char *path);
/* "standard input" for "-", else the path. */
const char *path_shown(const char *path);
/* If the path ends in `suffix` or in that and ".gz", in any case: the length of what comes before,
 * else -1. */
int path_stem(const char *path, const char *suffix);
/* Whether path_stem() finds any of the suffixes. The list may end early, with NULL. */
bool path_has_suffix(const char *path, const char *const *suffixes, size_t count);
/* Takes an allocated path, and returns it, or its twin in ".gz" if only that exists. */
NEVER_NULL char *path_or_gzipped(char *path);
bool path_exists(const char *path);
/* For an input, which may be "-". Sets errno. */
bool path_is_missing(const char *path);

#endif
