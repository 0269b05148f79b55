#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/base/scan.h"
#include "common/io/files.h"

bool path_is_folder(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

bool path_is_regular(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

bool path_exists(const char *path)
{
    return !access(path, F_OK);
}

bool path_is_missing(const char *path)
{
    return strcmp(path, "-") != 0 && !path_exists(path);
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    return mem_printf("%.*s.", (int)(path_base(path) - path), path);
}

const char *path_shown(const char *path)
{
    return strcmp(path, "-") != 0 ? path : "standard input";
}

int path_stem(const char *path, const char *suffix)
{
    size_t length = strlen(path) - (text_ends_with(path, ".gz") ? 3 : 0), tail = strlen(suffix);
    return length >= tail && !strncasecmp(path + length - tail, suffix, tail) ? (int)(length - tail) : -1;
}

bool path_has_suffix(const char *path, const char *const *suffixes, size_t count)
{
    for (size_t i = 0; i < count && suffixes[i]; i++)
        if (path_stem(path, suffixes[i]) >= 0)
            return true;
    return false;
}

char *path_or_gzipped(char *path)
{
    char *twin = mem_printf("%s.gz", path);
    bool gzipped = !path_exists(path) && path_exists(twin);
    free(gzipped ? path : twin);
    return gzipped ? twin : path;
}

void paths_add(struct paths *paths, const char *path)
{
    GROW_TO(paths->items, paths->capacity, paths->count);
    paths->items[paths->count++] = mem_printf("%s", path);
}

static bool has_plain_twin(const char *path)
{
    if (!text_ends_with(path, ".gz"))
        return false;
    char *plain = mem_printf("%.*s", (int)strlen(path) - 3, path);
    bool exists = path_exists(plain);
    free(plain);
    return exists;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

size_t paths_list(struct paths *paths, const char *folder, const char *suffix,
                  struct diagnostics *diagnostics)
{
    size_t before = paths->count;
    DIR *listing = opendir(folder);
    if (!listing) {
        diagnostics_refuse_shortage(diagnostics, folder, errno);
        return 0;
    }
    for (struct dirent *entry; errno = 0, (entry = readdir(listing));) {
        if (entry->d_name[0] == '.' || path_stem(entry->d_name, suffix) < 0)
            continue;
        char *path = mem_printf("%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", entry->d_name);
        if (!has_plain_twin(path))
            paths_add(paths, path);
        free(path);
    }
    if (errno)
        diagnostics_refuse(diagnostics, "%s: %s", folder, strerror(errno));
    closedir(listing);
    if (paths->count > before)
        qsort(paths->items + before, paths->count - before, sizeof(char *), compare_paths);
    return paths->count - before;
}

bool path_or_entry_matches(const char *path, bool (*test)(const char *path))
{
    struct paths paths = {0};
    bool matches = test(path);
    struct diagnostics ignored = {0};
    paths_list(&paths, path, "", &ignored);
    diagnostics_free(&ignored);
    for (size_t i = 0; i < paths.count && !matches; i++)
        matches = test(paths.items[i]);
    paths_free(&paths);
    return matches;
}

void paths_free(struct paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
    *paths = (struct paths){0};
}
