#include "common/io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    COPY_BYTES = 1 << 16
};

void files_protect(struct files *files, const char *output)
{
    files->has_output = !stat(output, &files->output) && S_ISREG(files->output.st_mode);
}

static void check_identity(struct files *files, const char *path, const struct stat *status)
{
    if (files->has_output && status->st_dev == files->output.st_dev && status->st_ino == files->output.st_ino)
        diagnostics_usage(files->diagnostics, "the output would overwrite %s, which is an input",
                          path_shown(path));
}

int64_t files_check(struct files *files, const char *path)
{
    struct stat status;
    if (stat(path, &status))
        return -1;
    check_identity(files, path, &status);
    return status.st_size;
}

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static void refuse_temporary(struct diagnostics *diagnostics, int error)
{
    diagnostics_refuse(diagnostics, "temporary file in %s: %s; set TMPDIR to a folder with room",
                       temporary_folder(), strerror(error));
}

int files_temporary(struct diagnostics *diagnostics)
{
    char *path = mem_printf("%s/topaje-XXXXXX", temporary_folder());
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        refuse_temporary(diagnostics, errno);
    else
        unlink(path);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    free(path);
    return descriptor;
}

int write_all(int descriptor, const void *bytes, size_t size)
{
    for (const char *at = bytes; size;) {
        ssize_t written = write(descriptor, at, size);
        if (written < 0 && errno != EINTR)
            return errno;
        at += MAX(written, 0);
        size -= (size_t)MAX(written, 0);
    }
    return 0;
}

bool files_write_temporary(struct diagnostics *diagnostics, int descriptor, const void *bytes, size_t size)
{
    int error = write_all(descriptor, bytes, size);
    if (error)
        refuse_temporary(diagnostics, error);
    return !error;
}

static int spool(struct files *files, const char *path, int pipe)
{
    int copy = files_temporary(files->diagnostics);
    if (copy < 0)
        return -1;
    GROW_TO(files->spools, files->spool_capacity, files->spool_count);
    files->spools[files->spool_count++] = (struct spool){mem_printf("%s", path), copy};
    char bytes[COPY_BYTES];
    for (ssize_t size; (size = read(pipe, bytes, sizeof bytes)) != 0;) {
        if (size < 0 && errno == EINTR)
            continue;
        if (size < 0)
            diagnostics_refuse(files->diagnostics, "%s: %s", path_shown(path), strerror(errno));
        if (size < 0 || !files_write_temporary(files->diagnostics, copy, bytes, (size_t)size))
            break;
    }
    return dup(copy);
}

/* Takes a descriptor, and returns it or the one to use in its place. */
static int make_seekable(struct files *files, const char *path, int descriptor)
{
    struct stat status;
    int usable = -1;
    if (!fstat(descriptor, &status)) {
        check_identity(files, path, &status);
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

void files_free(struct files *files)
{
    for (size_t i = 0; i < files->spool_count; i++) {
        close(files->spools[i].descriptor);
        free(files->spools[i].path);
    }
    free(files->spools);
}
