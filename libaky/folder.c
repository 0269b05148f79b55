#include "libaky/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int make_folders(const char *name)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s", name) >= (int)sizeof path)
        return ENAMETOOLONG;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    return mkdir(path, 0777) == 0 ? 0 : errno;
}

void folder_choose(void)
{
    const char *name = getenv("AKY_DIR");
    if (!name || !*name)
        name = ".";
    int error = make_folders(name);
    if (!realpath(name, tracer.folder))
        tracer_stop(name, error ? error : errno);
}

static const char *after_number(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (!text || strncmp(text, prefix, length) != 0)
        return NULL;
    size_t digits = strspn(text + length, "0123456789");
    return digits ? text + length + digits : NULL;
}

static bool is_trace_file(const char *name)
{
    const char *suffix = after_number(after_number(name, "rastro-"), "-");
    return suffix && (strcmp(suffix, ".rst") == 0 || strcmp(suffix, ".rst.gz") == 0);
}

static void move_aside(int folder, const char *name, uint64_t run)
{
    char path[NAME_MAX + 64];
    int length = snprintf(path, sizeof path, "before-%016" PRIx64, run);
    mkdirat(folder, path, 0777);
    snprintf(path + length, sizeof path - (size_t)length, "/%s", name);
    /* ENOENT: a rank on another host was quicker. */
    if (renameat(folder, name, folder, path) != 0 && errno != ENOENT)
        tracer_stop(tracer.folder, errno);
}

void folder_set_aside(uint64_t run)
{
    int folder = tracer.stopped ? -1 : open(tracer.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        tracer_stop(tracer.folder, errno);
        return;
    }
    /* opendir allocates, which a signal handler must not. */
    _Alignas(struct dirent64) char entries[4096];
    long size;
    while ((size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            if (is_trace_file(entry->d_name))
                move_aside(folder, entry->d_name, run);
            at += entry->d_reclen;
        }
    }
    close(folder);
}

void folder_path(char path[FOLDER_PATH_SIZE], enum stage stage, uint32_t thread)
{
    const struct identity *identity = &tracer.identities[stage];
    char *at = stpcpy(path, tracer.folder);
    if (stage == STAGE_UNNAMED) {
        sprintf(at, "/rastro-%016" PRIx64 "-%" PRIu32 ".part", identity->run, thread);
        return;
    }
    if (identity->spawned) {
        at += sprintf(at, "/spawn-%016" PRIx64, identity->run);
        mkdir(path, 0777);
    }
    sprintf(at, "/rastro-%" PRIu32 "-%" PRIu32 ".rst", identity->rank, thread);
}
