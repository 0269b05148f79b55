#include "common/run/detect.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/index/index_file.h"
#include "common/io/input.h"
#include "common/io/packing.h"
#include "common/run/format_names.h"
#include "common/run/packed_files.h"

enum {
    SEARCHED_ENTRIES = 1000 /* Of a folder, for a trace one folder down. */
};

const struct writer *writer_of_path(const struct registry *registry, const char *path)
{
    for (size_t i = 0; i < registry->writer_count; i++)
        if (path_has_suffix(path, registry->writers[i]->suffixes, COUNT_OF(registry->writers[i]->suffixes)))
            return registry->writers[i];
    return NULL;
}

bool is_index(const char *path)
{
    return text_ends_with(path, ".index") && index_has_title(path);
}

/* Returns up to PROBE_BYTES from the file's start, unpacked and followed by NULs, for the caller to free. */
static char *read_head(struct files *files, const char *path, size_t *size)
{
    bool muted = files->diagnostics->muted;
    files->diagnostics->muted = true;
    struct input *input = input_open(files, path, 2);
    *size = input ? input_fill(input, PROBE_BYTES) : 0;
    *size = MIN(*size, PROBE_BYTES);
    char *head = mem_zeroed(PROBE_BYTES + 1, 1);
    if (*size)
        memcpy(head, input->at, *size);
    input_close(input);
    files->diagnostics->muted = muted;
    return head;
}

const struct format *format_by_content(const struct registry *registry, struct files *files, const char *path)
{
    size_t size;
    char *head = read_head(files, path, &size);
    const struct format *found = NULL;
    enum likeness best = LIKENESS_NONE;
    for (size_t i = 0; i < registry->format_count; i++) {
        enum likeness likeness =
            registry->formats[i]->probe ? registry->formats[i]->probe(head, size) : LIKENESS_NONE;
        found = likeness > best ? registry->formats[i] : found;
        best = MAX(best, likeness);
    }
    free(head);
    return found;
}

/* Whether one of the paths shows that it is of the format. */
typedef bool format_test(const struct format *format, const struct paths *paths);

static bool any_has_name(const struct format *format, const struct paths *paths)
{
    bool found = false;
    for (size_t i = 0; i < paths->count && !found; i++)
        found = format_has_name(format, paths->items[i]);
    return found;
}

/* The run's own files would take it for an input, which no output may then replace. */
static bool probe_knows(const struct format *format, const char *path)
{
    struct diagnostics ignored = {0};
    struct files files = {.diagnostics = &ignored};
    size_t size;
    char *head = read_head(&files, path, &size);
    bool known = format->probe(head, size) != LIKENESS_NONE;
    free(head);
    files_free(&files);
    diagnostics_free(&ignored);
    return known;
}

static bool any_is_main_file(const struct format *format, const struct paths *paths)
{
    bool found = false;
    for (size_t i = 0; i < paths->count && !found; i++) {
        const char *path = paths->items[i];
        found = format_has_main_name(format, path) ||
                (format->shared_suffix && path_stem(path, format->shared_suffix) >= 0 &&
                 path_is_regular(path) && probe_knows(format, path));
    }
    return found;
}

static const struct format *first_that_passes(const struct registry *registry, const struct paths *paths,
                                              format_test *test, const struct format *preferred)
{
    if (preferred && test(preferred, paths))
        return preferred;
    for (size_t i = 0; i < registry->format_count; i++)
        if (test(registry->formats[i], paths))
            return registry->formats[i];
    return NULL;
}

const struct format *detect_format(const struct registry *registry, struct files *files, const char *path,
                                   const struct format *preferred)
{
    struct paths names = {0};
    const struct format *found;
    if (path_is_folder(path)) {
        paths_list(&names, path, "", files->diagnostics);
        found = first_that_passes(registry, &names, any_is_main_file, preferred);
    } else {
        paths_add(&names, path);
        found = format_by_content(registry, files, path);
    }
    found = found ? found : first_that_passes(registry, &names, any_has_name, preferred);
    paths_free(&names);
    return found;
}

/* For a file in an archive, or in a compression other than gzip. Else NULL. */
static char *advise_on_packing(struct files *files, const char *path)
{
    size_t size;
    char *head = read_head(files, path, &size);
    const struct packing *packing = packing_by_content(head), *named = packing_by_name(path);
    free(head);
    if (!packing && named && !named->magic && strcmp(named->suffix, ".gz") != 0)
        packing = named;
    return packing ? mem_printf("%s is packed with %s; unpack it first, with %s", path_shown(path),
                                packing->name, packing->command)
                   : NULL;
}

char *advise_on_input(const struct registry *registry, struct files *files, const char *path)
{
    for (size_t i = 0; i < registry->format_count; i++) {
        const struct format *format = registry->formats[i];
        const char *advice = format->advise ? format->advise(path) : NULL;
        char *unpack = advice ? advise_on_packed_files(format, path, files->diagnostics) : NULL;
        if (advice)
            return unpack ? unpack : mem_printf("%s", advice);
    }
    struct paths entries = {0};
    char *advice = path_is_folder(path) ? NULL : advise_on_packing(files, path);
    paths_list(&entries, path, "", files->diagnostics);
    for (size_t i = 0; i < MIN(entries.count, SEARCHED_ENTRIES) && !advice; i++)
        if (path_is_folder(entries.items[i]) && detect_format(registry, files, entries.items[i], NULL))
            advice = mem_printf("name the very folder that holds its files, such as %s", entries.items[i]);
    for (size_t i = 0; i < MIN(entries.count, SEARCHED_ENTRIES) && !advice; i++)
        if (path_is_regular(entries.items[i]))
            advice = advise_on_packing(files, entries.items[i]);
    paths_free(&entries);
    return advice;
}

char *format_names(const struct registry *registry)
{
    char *names = NULL;
    for (size_t i = 0; i < registry->format_count; i++)
        names = text_add_choice(names, registry->formats[i]->name, i + 1 == registry->format_count);
    return names;
}

void refuse_unknown_input(const struct registry *registry, struct files *files, const char *path)
{
    if (path_is_missing(path) || (strcmp(path, "-") != 0 && access(path, R_OK))) {
        diagnostics_refuse(files->diagnostics, "%s: %s", path, strerror(errno));
        return;
    }
    char *names = format_names(registry), *advice = advise_on_input(registry, files, path);
    diagnostics_refuse(files->diagnostics, "%s: not a %s trace%s%s", path_shown(path), names,
                       advice ? "; " : "", advice ? advice : "");
    free(names);
    free(advice);
}
