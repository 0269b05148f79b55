#include "common/io/find.h"

#include <errno.h>
#include <string.h>

void find_files(const char *const *inputs, size_t count, const char *suffix, struct paths *paths,
                struct diagnostics *diagnostics)
{
    for (size_t i = 0; i < count; i++) {
        const char *input = inputs[i];
        if (!path_is_folder(input))
            paths_add(paths, input);
        else if (!paths_list(paths, input, suffix, diagnostics))
            diagnostics_damage(diagnostics, "%s: no %s file in this folder", input, suffix);
    }
}

/* NULL if there is none. */
static char *with_suffix(const char *name, const char *suffix)
{
    size_t length = strlen(name);
    while (length > 1 && name[length - 1] == '/')
        length--;
    char *path = path_or_gzipped(mem_printf("%.*s%s", (int)length, name, suffix));
    if (path_exists(path))
        return path;
    free(path);
    return NULL;
}

static char *find_in_folder(const char *folder, const char *suffix, const char *advice,
                            struct diagnostics *diagnostics)
{
    struct paths found = {0};
    char *path = NULL;
    if (paths_list(&found, folder, suffix, diagnostics) > 1)
        diagnostics_usage(diagnostics, "%s holds several traces, such as %s and %s; name one", folder,
                          path_base(found.items[0]), path_base(found.items[1]));
    else if (!(path = found.count ? mem_printf("%s", found.items[0]) : with_suffix(folder, suffix)))
        diagnostics_damage(diagnostics, "%s: no %s file here; %s", folder, suffix, advice);
    paths_free(&found);
    return path;
}

char *find_main_file(const char *const *inputs, size_t count, const char *suffix, const char *advice,
                     struct diagnostics *diagnostics)
{
    const char *input = inputs[0];
    if (count > 1) {
        diagnostics_usage(diagnostics, "name one trace only: its %s file, or the folder that holds it",
                          suffix);
        return NULL;
    }
    if (!strcmp(input, "-")) {
        diagnostics_usage(diagnostics, "this kind of trace is several files, so it cannot come from a pipe");
        return NULL;
    }
    if (path_is_folder(input))
        return find_in_folder(input, suffix, advice, diagnostics);
    char *path = with_suffix(input, suffix);
    return path ? path : path_or_gzipped(mem_printf("%s", input));
}

void refuse_two_traces(const char *one, const char *other, struct diagnostics *diagnostics)
{
    const char *missing = path_is_missing(one) ? one : path_is_missing(other) ? other : NULL;
    if (missing)
        diagnostics_refuse(diagnostics, "%s: %s", missing, strerror(errno));
    else
        diagnostics_usage(diagnostics, "%s and %s are of two traces; convert one at a time", path_shown(one),
                          path_shown(other));
}
