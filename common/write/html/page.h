/* What the page gathers, and its parts. Between its beginning and its end comes one JSON object. */
#ifndef TOPAJE_PAGE_H
#define TOPAJE_PAGE_H

#include "common/figures/figures.h"
#include "common/figures/matrix.h"
#include "common/write/html/close_ups.h"
#include "common/write/html/counters.h"
#include "common/write/html/set_aside.h"
#include "common/write/json/emit.h"

enum {
    PAGE_ROWS = 1000, /* Of a list of names. */
    PAGE_RANKS = 8192,
};

struct page {
    struct writing *writing;
    struct figures *figures;
    struct chart *chart;
    struct set_aside aside;
    struct close_ups close_ups;
    struct counters counters;
    struct type_pairs by_type;
    uint64_t links;
};

void page_begin(struct output *output);
void page_end(struct output *output);

/* Each writes the member of its name. The report has members of --format json, with their lists cut short. */
void page_put_report(struct emitter *json, const struct page *page);
/* The chart is first made coarse enough for a page of a few megabytes. The arrows come after it. */
void page_put_chart(struct emitter *json, struct page *page);
void page_put_arrows(struct emitter *json, const struct page *page);
void page_put_histograms(struct emitter *json, const struct page *page);
void page_put_matrices(struct emitter *json, const struct page *page);
void page_put_counters(struct emitter *json, const struct page *page);

/* Shares out the bytes for a list of so many names. */
static inline void page_limit_names(struct emitter *json, size_t names)
{
    json->script_text_limit = MAX(120000 / MAX(names, 1), 120);
}

#endif
