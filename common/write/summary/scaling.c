/* The summary's scaling table. */
#include <math.h>
#include <string.h>

#include "common/write/summary/sections.h"

enum {
    RUNS_SIDE_BY_SIDE = 8
};

static struct short_text percent_or_dash(double fraction)
{
    return isfinite(fraction) ? short_printf("%.1f %%", fraction * 100) : SHORT_DASH;
}

static bool any_has_efficiency(const struct scaling *scaling, enum efficiency_kind kind)
{
    for (size_t i = 0; i < scaling->count; i++)
        if (scaling->columns[i].run->has_efficiency[kind])
            return true;
    return false;
}

/* Serialisation and transfer are factors of MPI's communication, while the others are of all threads. */
static const char *factor_words(enum efficiency_kind kind)
{
    if (kind <= EFFICIENCY_COMMUNICATION)
        return efficiency_names[kind].words;
    return kind == EFFICIENCY_TRANSFER ? "MPI transfer" : "MPI serialisation";
}

static void put_columns(const struct summary *summary, size_t first, size_t count)
{
    const struct scaling *scaling = &summary->figures->scaling;
    const struct scaling_column *columns = scaling->columns + first;
    struct text_table table = {.name_first = true};
    table_row(&table, "run");
    for (size_t i = 0; i < count; i++)
        table_cell(&table, short_printf("(%zu)", first + i + 1));
    if (columns[count - 1].run->ranks) {
        table_row(&table, "ranks");
        for (size_t i = 0; i < count; i++)
            table_cell(&table, columns[i].run->ranks ? show_whole(columns[i].run->ranks) : SHORT_DASH);
    }
    table_row(&table, "run time (s)");
    for (size_t i = 0; i < count; i++)
        table_cell(&table,
                   columns[i].time_unknown ? SHORT_DASH : summary_seconds(summary, columns[i].run->time));
    table_row(&table, "speed-up");
    for (size_t i = 0; i < count; i++)
        table_cell(&table, columns[i].time_unknown ? SHORT_DASH : short_printf("%.2f", columns[i].speedup));
    table_row(&table, "scaling efficiency");
    for (size_t i = 0; i < count; i++)
        table_cell(&table, percent_or_dash(columns[i].efficiency));
    for (enum efficiency_kind kind = 0; kind < EFFICIENCY_KINDS; kind++) {
        if (!any_has_efficiency(scaling, kind))
            continue;
        table_row(&table, factor_words(kind));
        for (size_t i = 0; i < count; i++)
            table_cell(&table, percent_or_dash(columns[i].run->has_efficiency[kind]
                                                   ? columns[i].run->efficiencies[kind]
                                                   : NAN));
    }
    output_text(summary->output, first ? "\n" : "");
    table_write(&table, summary->output);
}

void summary_put_scaling(const struct summary *summary)
{
    const struct scaling *scaling = &summary->figures->scaling;
    if (!scaling->count)
        return;
    output_text(summary->output, "Scaling\n");
    for (size_t first = 0; first < scaling->count; first += RUNS_SIDE_BY_SIDE)
        put_columns(summary, first, MIN(scaling->count - first, RUNS_SIDE_BY_SIDE));
    for (size_t i = 0; i < scaling->count; i++) {
        const struct scaling_column *column = &scaling->columns[i];
        output_printf(summary->output, "  (%zu)", i + 1);
        summary_put_name(summary, " ", column->run->name ? column->run->name : "this run", "");
        const char *selection = column->run->selection;
        if (strcmp(selection, summary->figures->totals.selection) != 0)
            summary_put_name(summary, ", saved with another selection (",
                             *selection ? selection : "the whole trace", ")");
        if (column->time_unknown)
            summary_put_name(summary, ", whose time is not known: ", column->time_unknown, "");
        output_text(summary->output, "\n");
    }
    output_text(summary->output, summary->figures->writing->analysis
                                     ? "\n"
                                     : "--analyse adds the efficiencies of each run.\n\n");
}
