/* The parts of the page. Between its beginning and its end come the members of one JSON object. */
#ifndef TOPAJE_PAGE_H
#define TOPAJE_PAGE_H

#include "common/figures/figures.h"
#include "common/figures/matrix.h"
#include "common/io/output.h"
#include "common/write/html/chart.h"

void page_begin(struct output *output);
void page_end(struct output *output);

/* Each writes a comma, then the members named: here "states" and "unlisted". */
void page_put_states(struct output *output, const struct profile *profile);
/* "traffic". */
void page_put_traffic(struct output *output, const struct stats *stats);
/* "balance". */
void page_put_balance(struct output *output, const struct figures *figures);
/* "matrix". Its parties are processes, or else timelines. */
void page_put_matrix(struct output *output, struct matrix *matrix, bool processes,
                     const struct track_list *list);
/* "chart", which is first made coarse enough for a page of a few megabytes. */
void page_put_chart(struct output *output, struct chart *chart, const struct stats *stats,
                    const struct profile *profile, const struct track_list *list);

#endif
