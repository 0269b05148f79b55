#include "common/run/packed_files.h"

#include <string.h>

#include "common/io/files.h"
#include "common/io/packing.h"
#include "common/run/format_names.h"

struct search {
    const struct format *format;
    const struct diagnostics *found;
    char *stem; /* Of the input's path, if that is a file. Its folder may then hold other traces too. */
};

static bool is_sought(const struct search *search, const char *plain)
{
    const struct diagnostics *found = search->found;
    if (!search->stem)
        return true;
    size_t length = strlen(search->stem);
    bool sought = !strncmp(plain, search->stem, length) && (!plain[length] || strchr("./", plain[length]));
    for (size_t i = 0; i < MIN(found->damage_count, DIAGNOSTICS_MESSAGES); i++)
        sought |= strstr(found->messages[i], path_base(plain)) != NULL;
    return sought || diagnostics_flaw_count(found, &(struct flaw_kind){.what = RANKS_WITHOUT_FILE});
}

static bool is_packed_part(const struct search *search, const char *path)
{
    const struct format *format = search->format;
    const struct packing *packing = packing_by_name(path);
    if (!packing || (!strcmp(packing->suffix, ".gz") && !format->no_gzip))
        return false;
    char *plain = mem_printf("%.*s", (int)(strlen(path) - strlen(packing->suffix)), path);
    bool named = format_may_have_name(format, plain) || path_has_suffix(plain, &format->shared_suffix, 1);
    bool is_part = named && is_sought(search, plain);
    plain = format->no_gzip ? plain : path_or_gzipped(plain);
    is_part = is_part && !path_exists(plain);
    free(plain);
    return is_part;
}

/* An archive has more files in a folder that is named after its main file. */
static void list_entries(const struct format *format, const char *folder, struct paths *entries)
{
    struct diagnostics ignored = {0};
    size_t count = paths_list(entries, folder, "", &ignored);
    for (size_t i = 0; i < count && format->suffixes[0]; i++) {
        int stem = path_stem(entries->items[i], format->suffixes[0]);
        char *inner = stem > 0 ? mem_printf("%.*s", stem, entries->items[i]) : NULL;
        if (inner && format->companions[0])
            paths_list(entries, inner, "", &ignored);
        free(inner);
    }
    diagnostics_free(&ignored);
}

static char *word_advice(const struct paths *packed)
{
    const struct packing *packing = packing_by_name(packed->items[0]);
    if (packed->count == 1)
        return mem_printf("%s is packed with %s, and was not read; unpack it first, with %s",
                          packed->items[0], packing->name, packing->command);
    return mem_printf("%s and %zu more are packed, and were not read; unpack them first, with %s",
                      packed->items[0], packed->count - 1, packing->command);
}

char *advise_on_packed_files(const struct format *format, const char *input, const struct diagnostics *found)
{
    struct search search = {format, .found = found};
    const char *base = path_base(input);
    bool is_folder = path_is_folder(input);
    if (!strcmp(input, "-"))
        return NULL;
    char *folder = is_folder       ? mem_printf("%s", input)
                   : base == input ? mem_printf("./")
                                   : mem_printf("%.*s", (int)(base - input), input);
    if (!is_folder) {
        int stem = format->suffixes[0] ? path_stem(base, format->suffixes[0]) : -1;
        search.stem = mem_printf("%s%.*s", folder, stem > 0 ? stem : (int)strlen(base), base);
    }
    struct paths entries = {0}, packed = {0};
    list_entries(format, folder, &entries);
    for (size_t i = 0; i < entries.count; i++)
        if (is_packed_part(&search, entries.items[i]))
            paths_add(&packed, entries.items[i]);
    char *advice = packed.count ? word_advice(&packed) : NULL;
    paths_free(&packed);
    paths_free(&entries);
    free(search.stem);
    free(folder);
    return advice;
}
