#include "common/cli/overwrite.h"

#include <string.h>

#include "common/cli/descriptors.h"
#include "common/run/detect.h"
#include "common/run/format_names.h"

static bool writes_format(const struct writer *writer, const struct format *format)
{
    return writer && !strcasecmp(writer->name, format->name);
}

/* A name that an output may have too, such as one in .json, says nothing about what the file holds. */
static const struct format *foreign_by_name(const struct registry *registry, const char *path,
                                            const struct writer *writer)
{
    const struct format *found = NULL;
    for (size_t i = registry->format_count; i-- && !writer_of_path(registry, path);) {
        if (!format_may_have_name(registry->formats[i], path))
            continue;
        found = registry->formats[i];
        if (writes_format(writer, found))
            return NULL;
    }
    return found;
}

/* The format of the trace that the file belongs to, unless that is the writer's; else NULL. */
static const struct format *foreign_format(const struct registry *registry, const char *path,
                                           const struct writer *writer)
{
    /* The run's own files would take this one for an input. */
    struct diagnostics ignored = {0};
    struct files files = {.diagnostics = &ignored};
    const struct format *format = format_by_content(registry, &files, path);
    files_free(&files);
    diagnostics_free(&ignored);
    if (format)
        return writes_format(writer, format) ? NULL : format;
    char *target = follow_links(path);
    format = foreign_by_name(registry, target, writer);
    free(target);
    return format;
}

static void check_file(const struct registry *registry, struct files *files, const char *path,
                       const struct writer *writer)
{
    struct stat status;
    files_protect(files, path);
    if (files->diagnostics->refusal || stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size)
        return;
    const struct format *format = foreign_format(registry, path, writer);
    if (format)
        diagnostics_usage(
            files->diagnostics,
            "the output would overwrite %s, which holds %s data; name another file, or remove that one first",
            path, format->name);
}

void check_overwrite(const struct registry *registry, struct files *files, const char *path,
                     const struct writer *writer)
{
    struct paths entries = {0};
    paths_list(&entries, path, "", files->diagnostics);
    check_file(registry, files, path, writer);
    for (size_t i = 0; i < entries.count; i++)
        check_file(registry, files, entries.items[i], writer);
    paths_free(&entries);
}
