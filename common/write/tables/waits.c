#include "common/write/tables/waits.h"

#include <math.h>

#include "common/model/site.h"

/* The columns that hold names. */
enum {
    WAIT_CONTAINER,
    WAIT_KIND = 2,
    WAIT_CALL,
    WAIT_CAUSE_CALL = 9,
    WAIT_CAUSE_SITE,
};

static struct quoted site_cell(struct name_cells *names, uint32_t site)
{
    struct quoted *cell = quoted_entry(&names->sites, site);
    if (!cell->text) {
        char *text = site == NO_SITE ? NULL : site_text(names->layout->defs, site);
        *cell = name_cell(names, text ? text : "");
        free(text);
    }
    return *cell;
}

char *put_wait(struct sheet *sheet, struct name_cells *names, const struct event *enter, int64_t end)
{
    const struct defs *defs = names->layout->defs;
    const struct wait_details *wait = &enter->state.wait;
    const int64_t length = end - enter->time,
                  times[] = {enter->time, end, length, llround(wait->direct_share * (double)length)};
    char *at = put_name(sheet, WAIT_CONTAINER, sheet_start_row(sheet), container_cell(names, enter->track));
    at = put_comma(put_whole(at, process_at(defs, track_at(defs, enter->track)->process)->rank));
    at = put_name(sheet, WAIT_KIND, at, value_cell(names, enter->value));
    at = put_name(sheet, WAIT_CALL, at, value_cell(names, wait->call));
    for (size_t i = 0; i < COUNT_OF(times); i++)
        at = put_comma(put_seconds(at, times[i]));
    at = put_comma(put_whole(at, process_at(defs, wait->cause)->rank));
    at = wait->cause_call == NONE ? put_comma(at)
                                  : put_name(sheet, WAIT_CAUSE_CALL, at, value_cell(names, wait->cause_call));
    struct quoted site = site_cell(names, wait->cause_site);
    site.length--; /* The last cell has no comma. */
    return put_name(sheet, WAIT_CAUSE_SITE, at, site);
}
