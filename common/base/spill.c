#include "common/base/spill.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

/* Returns 0, or errno. No signal comes between the making of the file and the removal of its name. */
static int create(struct spill *spill)
{
    char *path = mem_printf("%s/topaje-XXXXXX", temporary_folder());
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    spill->descriptor = mkostemp(path, O_CLOEXEC);
    spill->open = spill->descriptor >= 0;
    int error = spill->open ? 0 : errno;
    if (spill->open)
        unlink(path);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    free(path);
    return error;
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

void spill_write(struct spill *spill, const void *bytes, size_t size)
{
    if (spill->diagnostics->refusal)
        return;
    int error = spill->open ? 0 : create(spill);
    error = error ? error : write_all(spill->descriptor, bytes, size);
    if (error)
        diagnostics_refuse(spill->diagnostics, "temporary file in %s: %s; set TMPDIR to a folder with room",
                           temporary_folder(), strerror(error));
    else
        spill->size += size;
}

bool spill_read(struct spill *spill, uint64_t offset, void *bytes, size_t size)
{
    ssize_t got = pread(spill->descriptor, bytes, size, (off_t)offset);
    if (got != (ssize_t)size)
        diagnostics_refuse(spill->diagnostics, "temporary file: %s",
                           got < 0 ? strerror(errno) : "it was cut short");
    return got == (ssize_t)size;
}

void spill_free(struct spill *spill)
{
    if (spill->open)
        close(spill->descriptor);
}
