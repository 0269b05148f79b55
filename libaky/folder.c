#include "libaky/folder.h"

#include "libaky/descriptor.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

static void move_aside(const char *name, uint64_t run)
{
    char from[FOLDER_PATH_SIZE], to[FOLDER_PATH_SIZE];
    snprintf(from, sizeof from, "%s/%s", tracer.folder, name);
    int length = snprintf(to, sizeof to, "%s/before-%016" PRIx64, tracer.folder, run);
    mkdir(to, 0777);
    snprintf(to + length, sizeof to - (size_t)length, "/%s", name);
    /* ENOENT: a rank on another host was quicker. */
    if (rename(from, to) != 0 && errno != ENOENT)
        tracer_stop(tracer.folder, errno);
}

static bool is_replaced(const char *name, uint32_t rank, uint32_t ranks)
{
    if (!is_trace_file(name))
        return false;
    unsigned long long owner = strtoull(name + strlen("rastro-"), NULL, 10);
    return owner == rank || (rank == 0 && owner >= ranks);
}

void folder_set_aside(uint64_t run, uint32_t rank, uint32_t ranks)
{
    int folder = tracer.stopped ? -1 : descriptor_open(tracer.folder, O_RDONLY | O_DIRECTORY);
    if (folder < 0) {
        tracer_stop(tracer.folder, errno);
        return;
    }
    /* opendir allocates, which a signal handler must not. */
    _Alignas(struct dirent64) char entries[4096];
    long size;
    while ((size = descriptor_list(folder, entries, sizeof entries)) > 0) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            if (is_replaced(entry->d_name, rank, ranks))
                move_aside(entry->d_name, run);
            at += entry->d_reclen;
        }
    }
    descriptor_close(folder);
}

void folder_path(char path[FOLDER_PATH_SIZE], const struct identity *identity, uint32_t thread)
{
    char *at = stpcpy(path, tracer.folder);
    if (!identity->named) {
        sprintf(at, "/rastro-%016" PRIx64 "-%" PRIu32 ".part", tracer.process_id, thread);
        return;
    }
    if (identity->spawned) {
        at += sprintf(at, "/spawn-%016" PRIx64, identity->run ? identity->run : tracer.process_id);
        mkdir(path, 0777);
    }
    sprintf(at, "/rastro-%" PRIu32 "-%" PRIu32 ".rst", identity->rank, thread);
}
