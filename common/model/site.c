#include "common/model/site.h"

#include <string.h>

#include "common/base/scan.h"

static void place(struct defs *defs, uint32_t id, const char *function, const char *file, uint32_t line)
{
    if (!line || !*file || defs->sealed || defs->diagnostics->refusal)
        return;
    struct value *value = value_at(defs, id);
    uint32_t site = defs_site(defs, function, file, line, NO_SITE);
    if (site == NO_SITE)
        return;
    site_at(defs, site)->of_region = true;
    value->source = value->source == NO_SITE || value->source == site ? site : site_at(defs, site)->frame;
}

void site_place_region(struct defs *defs, uint32_t value, const char *file, uint32_t line)
{
    place(defs, value, value_at(defs, value)->name, file, line);
}

void site_place_timer(struct defs *defs, uint32_t value)
{
    const char *name = value_at(defs, value)->name, *start = NULL;
    for (const char *next = name; (next = strstr(next, " [{")); next++)
        start = next;
    const char *end = start ? strstr(start, "} {") : NULL, *digits = end ? end + strlen("} {") : "";
    uint64_t line;
    if (!end || !scan_unsigned(&digits, &line) || line > UINT32_MAX)
        return;
    const char *path = start + strlen(" [{");
    char *function = mem_printf("%.*s", (int)(start - name), name);
    char *file = mem_printf("%.*s", (int)(end - path), path);
    place(defs, value, function, file, (uint32_t)line);
    free(function);
    free(file);
}

static char *file_and_line(const struct site *site)
{
    const char *slash = strrchr(site->file, '/'), *name = slash ? slash + 1 : site->file;
    return site->line ? mem_printf("%s:%u", name, site->line) : mem_printf("%s", name);
}

uint32_t site_of_call_in(const struct defs *defs, const struct event *enter, uint32_t enclosing)
{
    if (event_site(enter) != NO_SITE || enclosing == NONE)
        return event_site(enter);
    uint32_t source = value_at(defs, enclosing)->source;
    return source != NO_SITE && site_at(defs, source)->of_region ? source : NO_SITE;
}

char *site_text(const struct defs *defs, uint32_t id)
{
    const struct site *site = site_at(defs, id);
    if (!site->file)
        return site->function ? mem_printf("%s", site->function) : NULL;
    char *place = file_and_line(site);
    if (!site->function)
        return place;
    char *text = mem_printf("%s (%s%s)", site->function, site->of_region ? "from " : "", place);
    free(place);
    return text;
}
