/* Chrome's Trace Event JSON, as PyTorch, JAX and many others write it: one file for each rank. */
#include <string.h>

#include "chrome2paje/load.h"
#include "chrome2paje/ranks.h"
#include "chrome2paje/spool.h"
#include "chrome2paje/stream.h"
#include "common/io/files.h"

extern const struct format chrome_format;

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/* Whether the text has the key, and after it a value that starts so. */
static bool has_member(const char *text, const char *key, const char *value)
{
    for (const char *at = text; (at = strstr(at, key));) {
        at = skip_space(at + strlen(key));
        if (*at == ':' && !strncmp(skip_space(at + 1), value, strlen(value)))
            return true;
    }
    return false;
}

static bool is_json_in_utf16(const char *head, size_t size)
{
    if (size < 2 || (memcmp(head, "\xff\xfe", 2) != 0 && memcmp(head, "\xfe\xff", 2) != 0))
        return false;
    size_t at = 2;
    while (at < size && (unsigned char)head[at] <= ' ')
        at++;
    return at < size && strchr("[{", head[at]);
}

static enum likeness chrome_probe(const char *head, size_t size)
{
    if (is_json_in_utf16(head, size))
        return LIKENESS_WEAK; /* The parser will say why it cannot read it. */
    scan_literal(&head, "\xef\xbb\xbf");
    head = skip_space(head);
    const char *inside = *head ? skip_space(head + 1) : head;
    if (*head == '[' && *inside == '{' && has_member(head, "\"ph\"", ""))
        return LIKENESS_SURE;
    if (*head != '{' || *inside != '"')
        return LIKENESS_NONE;
    if (has_member(head, "\"traceEvents\"", "["))
        return LIKENESS_SURE;
    /* Other members may come first, and be large. Our own reports can be large too. */
    return size == PROBE_BYTES && !has_member(head, "\"format\"", "\"topaje ") ? LIKENESS_WEAK
                                                                               : LIKENESS_NONE;
}

static void chrome_close(void *reader)
{
    struct chrome_run *run = reader;
    for (size_t i = 0; i < run->file_count; i++)
        rank_file_free(&run->files[i]);
    free(run->files);
    vocabulary_close(&run->vocabulary);
    attribute_store_close(run->spools);
    map_free(&run->definitions);
    attribute_list_free(&run->attributes);
    free(run);
}

static void *chrome_open(struct reading *reading)
{
    struct diagnostics *diagnostics = reading->diagnostics;
    struct chrome_run *run = mem_zeroed(1, sizeof *run);
    *run = (struct chrome_run){reading, .spools = attribute_store_open(), .flow = NONE};
    vocabulary_open(&run->vocabulary);
    load_files(run);
    if (!run->file_count && !diagnostics->damage_count)
        diagnostics_damage(diagnostics, "%s: no JSON with traceEvents here, so it is no Chrome trace",
                           path_shown(reading->inputs[0]));
    if (!run->file_count || diagnostics->refusal) {
        chrome_close(run);
        return NULL;
    }
    define_ranks(run);
    return run;
}

static void chrome_rewind(void *reader, uint32_t stream)
{
    spool_go_to(&((struct chrome_run *)reader)->files[stream], (struct spool_place){0});
}

const struct format chrome_format = {
    .name = "Chrome JSON",
    .tool = "chrome2paje",
    .inputs = "FOLDER | FILE.json[.gz]...",
    .summary = "Converts Chrome's Trace Event JSON, one file for each rank, to Paje. - reads standard input.",
    .shared_suffix = ".json",
    .usual_names = {"trace.json"},
    .probe = chrome_probe,
    .open = chrome_open,
    .read = chrome_read,
    .skim = chrome_skim,
    .rewind = chrome_rewind,
    .close = chrome_close,
};
