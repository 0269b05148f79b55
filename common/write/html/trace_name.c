#include "common/write/html/trace_name.h"

#include <string.h>

#include "common/io/files.h"

static char *folder_name(const char *folder)
{
    char *real = realpath(folder, NULL), *name = mem_printf("%s", path_base(real ? real : folder));
    free(real);
    return name;
}

static char *name_of_folder_around(const char *path)
{
    char *folder = path_folder(path), *name = folder_name(folder);
    free(folder);
    return name;
}

static bool has_usual_name(const char *path, const char *const *usual_names)
{
    for (const char *const *name = usual_names; *name; name++)
        if (!path_stem(path_base(path), *name))
            return true;
    return false;
}

static char *input_name(const char *path, bool with_folder)
{
    if (path_is_folder(path))
        return folder_name(path);
    if (!with_folder)
        return mem_printf("%s", path_base(path_shown(path)));
    char *folder = name_of_folder_around(path), *name = mem_printf("%s/%s", folder, path_base(path));
    free(folder);
    return name;
}

char *trace_name(const char *const *inputs, size_t count, const char *const *usual_names)
{
    if (count < 2)
        return count ? input_name(inputs[0], has_usual_name(inputs[0], usual_names)) : mem_printf("trace");
    const char *first = inputs[0];
    for (size_t i = 1; i < count; i++)
        first = strcmp(path_base(inputs[i]), path_base(first)) < 0 ? inputs[i] : first;
    char *one = input_name(first, true), *name = mem_printf("%s and %zu more", one, count - 1);
    free(one);
    return name;
}

/* A file keeps its own name, even if it is a link. */
static char *full_path(const char *path)
{
    const char *file = path_is_folder(path) ? "" : path_base(path);
    char *folder = *file ? path_folder(path) : mem_printf("%s", path);
    char *real = realpath(folder, NULL);
    char *full = mem_printf("%s%s%s", real ? real : folder, *file ? "/" : "", file);
    free(real);
    free(folder);
    return full;
}

/* The shortest end of a full path, in whole names, that another does not end in. It is empty if they are the
 * same. */
static const char *distinct_end(const char *full, const char *other)
{
    const char *at = full + strlen(full), *other_at = other + strlen(other);
    if (!strcmp(full, other))
        return at;
    while (at > full && other_at > other && at[-1] == other_at[-1])
        at--, other_at--;
    at -= at > full && *at == '/';
    while (at > full && at[-1] != '/')
        at--;
    return at;
}

char *baseline_name(const char *path, const struct run_totals *baselines, const char *own_name,
                    const char *const *usual_names)
{
    char *name = input_name(path, has_usual_name(path, usual_names) || !strcmp(path_base(path), own_name));
    char *full = full_path(path);
    for (const struct run_totals *run = baselines; run; run = run->next) {
        char *other = full_path(run->name);
        const char *end = distinct_end(full, other);
        if (strlen(end) > strlen(name)) {
            free(name);
            name = mem_printf("%s", end);
        }
        free(other);
    }
    free(full);
    return name;
}
