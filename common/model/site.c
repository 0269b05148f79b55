#include "common/model/site.h"

#include <string.h>

static char *file_and_line(const struct site *site)
{
    const char *slash = strrchr(site->file, '/'), *name = slash ? slash + 1 : site->file;
    return site->line ? mem_printf("%s:%u", name, site->line) : mem_printf("%s", name);
}

char *site_text(const struct defs *defs, uint32_t id)
{
    const struct site *site = site_at(defs, id);
    if (!site->file)
        return site->function ? mem_printf("%s", site->function) : NULL;
    char *place = file_and_line(site);
    if (!site->function)
        return place;
    char *text = mem_printf("%s (%s)", site->function, place);
    free(place);
    return text;
}
