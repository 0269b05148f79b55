/* The summary's tables of links and collectives. */
#include <inttypes.h>
#include <string.h>

#include "common/model/collective.h"
#include "common/write/summary/sections.h"

enum {
    LISTED_KINDS = 50
};

/* Links of several types may share their names, so the type is told if it is not the usual one. */
static char *kind_name(const struct summary *summary, uint32_t value)
{
    const struct stats *stats = summary->figures->stats;
    const char *name = plain_value_name(summary->plain, value);
    uint32_t type = value_at(stats->defs, value)->type;
    for (size_t i = 0; i < MIN(stats->traffic_count, LISTED_KINDS); i++) {
        uint32_t other = stats->traffic[i].value;
        if (other != value && !strcmp(plain_value_name(summary->plain, other), name))
            return mem_printf("%s/%s", plain_type_name(summary->plain, type), name);
    }
    return mem_printf("%s", name);
}

static void put_traffic(const struct summary *summary, const char *name, int width,
                        const struct traffic *traffic)
{
    summary_put_name(summary, "  ", name, "");
    output_printf(summary->output, "%*s  %12" PRIu64 "  %16s  %12" PRIu64 "\n",
                  width - (int)MIN(strlen(name), (size_t)width), "", traffic->volume.count,
                  summary_bytes(&traffic->volume).text, traffic->backward);
}

static void explain_kinds(const struct summary *summary, size_t listed)
{
    const struct stats *stats = summary->figures->stats;
    for (size_t i = 0; i < listed; i++) {
        const char *name = value_at(stats->defs, stats->traffic[i].value)->name;
        if (collective_link_meaning(name))
            output_printf(summary->output, "%s is %s: a link between the root and each other member.\n", name,
                          collective_link_meaning(name));
    }
}

void summary_put_messages(const struct summary *summary)
{
    const struct stats *stats = summary->figures->stats;
    if (!stats->traffic_count) {
        output_text(summary->output, "\nMessages: none\n");
        return;
    }
    char *names[LISTED_KINDS];
    size_t listed = MIN(stats->traffic_count, LISTED_KINDS);
    int width = (int)strlen("kind");
    for (size_t i = 0; i < listed; i++) {
        names[i] = kind_name(summary, stats->traffic[i].value);
        width = MAX(width, (int)MIN(strlen(names[i]), TABLE_WIDEST_NAME));
    }
    output_printf(summary->output, "\nMessages\n  %-*s  %12s  %16s  %12s\n", width, "kind", "count", "bytes",
                  "backward");
    for (size_t i = 0; i < listed; i++) {
        put_traffic(summary, names[i], width, &stats->traffic[i]);
        free(names[i]);
    }
    struct traffic rest = {0};
    for (size_t i = listed; i < stats->traffic_count; i++) {
        volume_add(&rest.volume, stats->traffic[i].volume);
        rest.backward += stats->traffic[i].backward;
    }
    if (rest.volume.count) {
        put_traffic(summary, "(rest)", width, &rest);
        output_printf(summary->output, "The rest is %zu more kinds; --format json lists them.\n",
                      stats->traffic_count - listed);
    }
    explain_kinds(summary, listed);
}

void summary_put_collectives(const struct summary *summary)
{
    const struct collective_list *list = &summary->figures->collectives;
    if (!list->count)
        return;
    struct text_table table = {.name_first = true};
    bool partial = false;
    table_heads(&table, "operation", (const char *[]){"calls", "bytes sent", "bytes received", NULL});
    for (const struct collective_row *row = list->rows; row < list->rows + list->count; row++) {
        table_row(&table, row->name);
        table_cell(&table, show_whole(row->total.calls));
        table_cell(&table, row->total.sized ? show_whole(row->total.sent) : SHORT_DASH);
        table_cell(&table, row->total.sized ? show_whole(row->total.received) : SHORT_DASH);
        partial |= row->total.sized && row->total.sized < row->total.calls;
    }
    output_text(summary->output, "\nCollectives, summed over their members\n");
    table_write(&table, summary->output);
    if (partial)
        output_text(summary->output,
                    "The trace gives the bytes of only some calls; --format json counts them.\n");
}
