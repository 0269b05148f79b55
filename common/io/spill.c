#include "common/io/spill.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/io/files.h"

void spill_write(struct spill *spill, const void *bytes, size_t size)
{
    if (!spill->open) {
        spill->descriptor = files_temporary(spill->diagnostics);
        spill->open = spill->descriptor >= 0;
    }
    if (spill->open && !spill->diagnostics->refusal &&
        files_write_temporary(spill->diagnostics, spill->descriptor, bytes, size))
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
