#include "common/io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/base/spill.h"

enum {
    COPY_BYTES = 1 << 16
};

enum use {
    USED_AS_INPUT,
    USED_AS_OUTPUT,
};

/* A file is known by its inode, so that no link or other spelling hides it. */
static void note_use(struct files *files, const char *path, const struct stat *status, enum use use)
{
    if (!S_ISREG(status->st_mode))
        return;
    struct key identity = {status->st_dev, status->st_ino, 0};
    uint64_t earlier = map_get(&files->uses, identity);
    if (earlier != MAP_ABSENT && earlier != use)
        diagnostics_usage(files->diagnostics, "the output would overwrite %s, which is an input",
                          path_shown(path));
    map_set(&files->uses, identity, use);
}

void files_protect(struct files *files, const char *output)
{
    struct stat status;
    if (!stat(output, &status))
        note_use(files, output, &status, USED_AS_OUTPUT);
}

void files_forget_seen(struct files *files)
{
    paths_free(&files->seen);
    map_free(&files->seen_index);
    files->seen_digest = (struct key){0};
    files->seen_compressed = false;
}

/* The time of the last change of status is there because a program can set the other back. */
static void note_seen(struct files *files, const char *path, const struct stat *status)
{
    struct key name = key_of_text(0, path_base(path), strlen(path_base(path)));
    struct key identity = {status->st_dev, status->st_ino, name.c};
    if (!S_ISREG(status->st_mode) || map_get(&files->seen_index, identity) != MAP_ABSENT)
        return;
    map_set(&files->seen_index, identity, 0);
    paths_add(&files->seen, path);
    const int64_t facts[] = {(int64_t)name.c,         status->st_size,        status->st_mtim.tv_sec,
                             status->st_mtim.tv_nsec, status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    struct key digest = key_of_text(0, (const char *)facts, sizeof facts);
    files->seen_digest.b += digest.b;
    files->seen_digest.c += digest.c;
}

static void take_note_of(struct files *files, const char *path, const struct stat *status)
{
    note_seen(files, path, status);
    note_use(files, path, status, USED_AS_INPUT);
}

int64_t files_check(struct files *files, const char *path)
{
    struct stat status;
    if (stat(path, &status))
        return -1;
    take_note_of(files, path, &status);
    return status.st_size;
}

/* Copies all that comes from the pipe to a temporary file. */
static int spool(struct files *files, const char *path, int pipe)
{
    struct spill copy = {.diagnostics = files->diagnostics};
    char bytes[COPY_BYTES];
    spill_write(&copy, "", 0);
    if (!copy.open)
        return -1;
    GROW_TO(files->spools, files->spool_capacity, files->spool_count);
    files->spools[files->spool_count++] = (struct spool){mem_printf("%s", path), copy.descriptor};
    for (ssize_t size; !files->diagnostics->refusal && (size = read(pipe, bytes, sizeof bytes)) != 0;) {
        if (size > 0)
            spill_write(&copy, bytes, (size_t)size);
        else if (errno != EINTR)
            diagnostics_refuse(files->diagnostics, "%s: %s", path_shown(path), strerror(errno));
    }
    return dup(copy.descriptor);
}

/* Takes a descriptor, and returns it or the one to use in its place. */
static int make_seekable(struct files *files, const char *path, int descriptor)
{
    struct stat status;
    int usable = -1;
    if (!fstat(descriptor, &status)) {
        take_note_of(files, path, &status);
        if (S_ISREG(status.st_mode) && lseek(descriptor, 0, SEEK_CUR) == 0)
            return descriptor;
        if (S_ISDIR(status.st_mode))
            errno = EISDIR;
        else
            usable = spool(files, path, descriptor);
    }
    int error = errno;
    close(descriptor);
    errno = error;
    return usable;
}

int files_open(struct files *files, const char *path)
{
    for (size_t i = 0; i < files->spool_count; i++)
        if (!strcmp(files->spools[i].path, path))
            return dup(files->spools[i].descriptor);
    int descriptor = strcmp(path, "-") != 0 ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    return descriptor < 0 ? -1 : make_seekable(files, path, descriptor);
}

size_t files_spare_descriptors(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) ? 0 : limit.rlim_cur / 4;
}

void files_free(struct files *files)
{
    for (size_t i = 0; i < files->spool_count; i++) {
        close(files->spools[i].descriptor);
        free(files->spools[i].path);
    }
    free(files->spools);
    map_free(&files->uses);
    files_forget_seen(files);
}
