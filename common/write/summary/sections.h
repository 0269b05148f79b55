/* The sections of the summary. Each starts with a blank line and a heading, and indents its rows. */
#ifndef TOPAJE_SECTIONS_H
#define TOPAJE_SECTIONS_H

#include "common/figures/figures.h"
#include "common/write/summary/table.h"

struct summary {
    const struct figures *figures;
    struct plain_names *plain;
    struct output *output;
    int decimals; /* Enough for every time in the table of states to be exact. */
};

/* A dash for a negative time. */
static inline struct short_text summary_seconds(const struct summary *summary, __int128_t time)
{
    return time < 0 ? SHORT_DASH : show_seconds(time, summary->decimals);
}

/* A dash if there are links and none has a size. */
static inline struct short_text summary_bytes(const struct volume *volume)
{
    return volume->sized || !volume->count ? show_whole(volume->bytes) : SHORT_DASH;
}

/* These write the three texts in a row, and make the middle one printable. */
void summary_put_text(const struct summary *summary, const char *before, const char *text, size_t length,
                      const char *after);
void summary_put_name(const struct summary *summary, const char *before, const char *name, const char *after);

int summary_decimals(const struct figures *figures);
/* These four write nothing without --analyse. The first two open the summary, and end with the blank line. */
void summary_put_account(const struct summary *summary);
void summary_put_findings(const struct summary *summary);
void summary_put_efficiencies(const struct summary *summary);
void summary_put_analysis(const struct summary *summary);
/* A finding of the account, after its number. */
void summary_put_loss(const struct summary *summary, const struct loss *loss);
/* These two stand at the top, and so end with the blank line. They write nothing without their baselines. */
void summary_put_scaling(const struct summary *summary);
void summary_put_comparison(const struct summary *summary);
void summary_put_states(const struct summary *summary);
void summary_put_shares(const struct summary *summary);
/* Writes nothing if no state lies in another. */
void summary_put_paths(const struct summary *summary);
void summary_put_messages(const struct summary *summary);
void summary_put_collectives(const struct summary *summary);
void summary_put_balance(const struct summary *summary);
void summary_put_ranks(const struct summary *summary);

#endif
