#include "common/model/reader.h"

#include <errno.h>
#include <string.h>

void reading_add_stream(struct reading *reading, enum stream_order order, uint32_t process)
{
    GROW_TO(reading->streams, reading->stream_capacity, reading->stream_count);
    reading->streams[reading->stream_count++] = (struct stream_info){order, process};
}

void reading_list_files(const struct reading *reading, const char *suffix, struct paths *paths)
{
    for (size_t i = 0; i < reading->input_count; i++) {
        const char *input = reading->inputs[i];
        if (!path_is_folder(input))
            paths_add(paths, input);
        else if (!paths_list(paths, input, suffix))
            diagnostics_damage(reading->diagnostics, "%s: no %s file in this folder", input, suffix);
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

static char *index_in_folder(const struct reading *reading, const char *folder, const char *suffix,
                             const char *advice)
{
    struct paths found = {0};
    char *path = NULL;
    if (paths_list(&found, folder, suffix) > 1)
        diagnostics_usage(reading->diagnostics, "%s holds several traces, such as %s and %s; name one",
                          folder, path_base(found.items[0]), path_base(found.items[1]));
    else if (!(path = found.count ? mem_printf("%s", found.items[0]) : with_suffix(folder, suffix)))
        diagnostics_damage(reading->diagnostics, "%s: no %s file here; %s", folder, suffix, advice);
    paths_free(&found);
    return path;
}

char *reading_find_index(const struct reading *reading, const char *suffix, const char *advice)
{
    const char *input = reading->inputs[0];
    if (reading->input_count > 1) {
        diagnostics_usage(reading->diagnostics,
                          "name one trace only: its %s file, or the folder that holds it", suffix);
        return NULL;
    }
    if (!strcmp(input, "-")) {
        diagnostics_usage(reading->diagnostics,
                          "this kind of trace is several files, so it cannot come from a pipe");
        return NULL;
    }
    if (path_is_folder(input))
        return index_in_folder(reading, input, suffix, advice);
    char *path = with_suffix(input, suffix);
    return path ? path : path_or_gzipped(mem_printf("%s", input));
}

void reading_refuse_two_traces(const struct reading *reading, const char *one, const char *other)
{
    const char *missing = path_is_missing(one) ? one : path_is_missing(other) ? other : NULL;
    if (missing)
        diagnostics_refuse(reading->diagnostics, "%s: %s", missing, strerror(errno));
    else
        diagnostics_usage(reading->diagnostics, "%s and %s are of two traces; convert one at a time",
                          path_shown(one), path_shown(other));
}
