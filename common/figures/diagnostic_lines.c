#include "common/figures/diagnostic_lines.h"

#include <inttypes.h>
#include <string.h>

#include "common/io/files.h"

static void add_line(struct diagnostic_lines *text, char *line)
{
    GROW_TO(text->lines, text->capacity, text->count);
    text->lines[text->count++] = line;
}

static void add_flaws(struct diagnostic_lines *text, const struct diagnostics *diagnostics, bool harmless)
{
    for (size_t i = 0; i < diagnostics->flaw_count; i++) {
        const struct flaw *flaw = &diagnostics->flaws[i];
        if (flaw->kind->harmless == harmless)
            add_line(text, mem_printf("%s%s%s: %" PRIu64 "; %s", flaw->kind->what, *flaw->name ? " " : "",
                                      flaw_name_without_folders(flaw), flaw->count, flaw->kind->advice));
    }
}

const char *message_without_folders(const char *message)
{
    const char *end = strstr(message, ": ");
    const char *slash = end ? memrchr(message, '/', (size_t)(end - message)) : NULL;
    return slash && slash + 1 < end ? slash + 1 : message;
}

const char *flaw_name_without_folders(const struct flaw *flaw)
{
    return flaw->kind->of_file ? path_base(flaw->name) : flaw->name;
}

struct diagnostic_lines diagnostic_lines_of(const struct diagnostics *diagnostics)
{
    struct diagnostic_lines text = {0};
    if (diagnostics->refusal)
        add_line(&text, mem_printf("stopped early: %s", message_without_folders(diagnostics->refusal)));
    for (size_t i = 0; i < MIN(diagnostics->damage_count, DIAGNOSTICS_MESSAGES); i++)
        add_line(&text, mem_printf("damage: %s", message_without_folders(diagnostics->messages[i])));
    if (diagnostics->damage_count > DIAGNOSTICS_MESSAGES)
        add_line(&text,
                 mem_printf("damage: %" PRIu64 " more", diagnostics->damage_count - DIAGNOSTICS_MESSAGES));
    add_flaws(&text, diagnostics, false);
    return text;
}

struct diagnostic_lines harmless_lines_of(const struct diagnostics *diagnostics)
{
    struct diagnostic_lines text = {0};
    add_flaws(&text, diagnostics, true);
    return text;
}

void diagnostic_lines_free(struct diagnostic_lines *text)
{
    for (size_t i = 0; i < text->count; i++)
        free(text->lines[i]);
    free(text->lines);
}
