/* The data of the page's tables, histograms and matrix. */
#include "common/figures/histogram.h"
#include "common/write/html/json.h"
#include "common/write/html/page.h"

static void put_histogram(struct output *output, const char *before, const struct durations *durations)
{
    struct spread spread = {0};
    spread_add(&spread, durations);
    output_text(output, before);
    if (spread.total && !spread.lost) {
        struct histogram histogram = histogram_of(&spread);
        json_whole(output, "{\"count\":", spread.total);
        json_whole(output, ",\"median\":", (uint64_t)spread_percentile(&spread, 50));
        json_whole(output, ",\"start\":", (uint64_t)histogram.start);
        json_whole(output, ",\"width\":", (uint64_t)histogram.width);
        json_whole(output, ",\"shorter\":", histogram.shorter);
        json_whole(output, ",\"longer\":", histogram.longer);
        output_text(output, ",\"bars\":[");
        for (size_t i = 0; i < histogram.count; i++)
            json_whole(output, json_comma(i), histogram.bars[i]);
        output_text(output, "]}");
    } else {
        output_text(output, "null");
    }
    spread_free(&spread);
}

static void put_state(struct output *output, const struct profile_row *row, size_t name_limit)
{
    json_text(output, "{\"name\":", row->name, name_limit);
    json_text(output, ",\"type\":", row->type, name_limit);
    output_printf(output, ",\"colour\":\"#%06x\"", row->value->colour & 0xffffff);
    json_whole(output, ",\"count\":", row->all.count);
    json_exact(output, ",\"inclusive\":", row->all.inclusive);
    json_exact(output, ",\"exclusive\":", row->all.exclusive);
    json_exact(output, ",\"min\":", (uint64_t)row->all.least);
    json_exact(output, ",\"max\":", (uint64_t)row->all.most);
    if (row->all.median >= 0) {
        json_exact(output, ",\"median\":", (uint64_t)row->all.median);
        json_exact(output, ",\"p99\":", (uint64_t)row->all.p99);
    }
    output_text(output, row->all.estimated ? ",\"estimated\":true" : "");
    put_histogram(output, ",\"cpu\":", &row->tally->durations[ON_CPU]);
    put_histogram(output, ",\"gpu\":", &row->tally->durations[ON_GPU]);
    output_text(output, "}");
}

void page_put_states(struct output *output, const struct profile *profile)
{
    json_whole(output, ",\n\"unlisted\":", profile->unlisted);
    output_text(output, ",\"states\":[");
    for (size_t i = 0; i < profile->count; i++) {
        output_printf(output, "%s\n", json_comma(i));
        put_state(output, &profile->rows[i], json_name_limit(profile->count));
    }
    output_text(output, "]");
}

void page_put_traffic(struct output *output, const struct stats *stats)
{
    output_text(output, ",\n\"traffic\":[");
    for (size_t kind = 0; kind < stats->traffic_count; kind++) {
        const struct traffic *traffic = &stats->traffic[kind];
        output_text(output, json_comma(kind));
        json_text(output, "{\"kind\":", value_at(stats->defs, traffic->value)->name,
                  json_name_limit(stats->traffic_count));
        json_whole(output, ",\"count\":", traffic->volume.count);
        json_whole(output, ",\"backward\":", traffic->backward);
        if (traffic->volume.sized)
            json_exact(output, ",\"bytes\":", traffic->volume.bytes);
        output_text(output, "}");
    }
    output_text(output, "]");
}

void page_put_balance(struct output *output, const struct figures *figures)
{
    output_text(output, ",\n\"balance\":[");
    for (size_t i = 0; i < figures->balance.count; i++) {
        const struct balance_row *row = &figures->balance.rows[i];
        output_printf(output, "%s{\"what\":\"%s\"", json_comma(i), row->what);
        json_exact(output, ",\"min\":", (uint64_t)row->least);
        json_exact(output, ",\"mean\":", (uint64_t)row->mean);
        json_exact(output, ",\"max\":", (uint64_t)row->most);
        json_text(output, ",\"minName\":", figures_container_name(figures, row->least_on->container),
                  json_name_limit(CHART_TIMELINES));
        json_text(output, ",\"maxName\":", figures_container_name(figures, row->most_on->container),
                  json_name_limit(CHART_TIMELINES));
        json_whole(output, ",\"excess\":", row->excess);
        output_text(output, "}");
    }
    output_text(output, "]");
}

/* The parties that share a row and a column of the matrix. */
struct group {
    size_t place, count;
    const char *first, *last;
};

static uint32_t party_at(const struct track_list *list, size_t index, bool processes)
{
    const struct member *member = &list->members[index];
    if (processes)
        return index && member[-1].process == member->process ? NONE : member->process;
    return member->timeline ? member->track : NONE;
}

/* Fills `groups` in the list's order, and returns how many there are. */
static size_t group_parties(struct matrix *matrix, bool processes, const struct track_list *list,
                            struct group groups[MATRIX_SIDE])
{
    size_t count = 0, turns[MATRIX_SIDE] = {0};
    for (size_t i = 0; i < list->count; i++)
        if (party_at(list, i, processes) != NONE)
            matrix_place(matrix, party_at(list, i, processes));
    for (size_t i = 0; i < list->count; i++) {
        if (party_at(list, i, processes) == NONE)
            continue;
        size_t place = matrix_place(matrix, party_at(list, i, processes));
        if (!turns[place]) {
            groups[count] = (struct group){.place = place, .first = list->members[i].name};
            turns[place] = ++count;
        }
        groups[turns[place] - 1].last = list->members[i].name;
        groups[turns[place] - 1].count++;
    }
    return count;
}

void page_put_matrix(struct output *output, struct matrix *matrix, bool processes,
                     const struct track_list *list)
{
    struct group groups[MATRIX_SIDE];
    size_t count = matrix->count ? group_parties(matrix, processes, list, groups) : 0;
    output_printf(output, ",\n\"matrix\":{\"parties\":\"%s\",\"groups\":[",
                  processes ? "ranks" : "timelines");
    for (size_t i = 0; i < count; i++) {
        output_text(output, json_comma(i));
        json_text(output, "{\"first\":", groups[i].first, json_name_limit(CHART_TIMELINES));
        json_text(output, ",\"last\":", groups[i].last, json_name_limit(CHART_TIMELINES));
        json_whole(output, ",\"count\":", groups[i].count);
        output_text(output, "}");
    }
    output_text(output, "],\"cells\":\"");
    for (size_t i = 0; i < count * count; i++) {
        const struct matrix_cell *cell = &matrix->cells[groups[i / count].place][groups[i % count].place];
        json_packed(output, cell->count);
        json_packed(output, cell->bytes);
    }
    output_text(output, "\"}");
}
