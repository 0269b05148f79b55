/*
 * The data of the space-time chart, as packed numbers (json.h) that data.js reads.
 *   marks:  the time since the previous mark, then a code
 *   bins:   how many equal bins, how many states in each, then for each state a code and its share
 *   arrows: rows from and to, start, end less start with its sign in bit 0, kind * 2 + has a size, size
 */
#include <string.h>

#include "common/write/html/json.h"
#include "common/write/html/page.h"

enum {
    CHART_BYTES = 2500000,
    SHOWN_STATES = 6, /* Of a bin. */
    SHARE_STEPS = 200,
};
enum {
    CODE_LEAVE,
    CODE_OTHER,
    CODE_FIRST_STATE
};

struct packer {
    struct output *output; /* NULL while the size is being measured. */
    struct map codes;      /* By value. */
};

struct packed_bin {
    uint32_t count, codes[SHOWN_STATES + 1], steps[SHOWN_STATES + 1];
};

static uint32_t code_of(const struct packer *packer, uint32_t value)
{
    uint64_t code = value == NONE ? CODE_LEAVE : map_get(&packer->codes, (struct key){value, 0, 0});
    return code == MAP_ABSENT ? CODE_OTHER : (uint32_t)code;
}

static size_t pack_marks(const struct packer *packer, const struct chart_row *row)
{
    size_t bytes = 0;
    for (size_t i = 0; i < row->mark_count; i++) {
        bytes += json_packed(packer->output, row->marks[i].time - (i ? row->marks[i - 1].time : 0));
        bytes += json_packed(packer->output, code_of(packer, row->marks[i].value));
    }
    return bytes;
}

/* Rounds the running total, so that a full bin stays full. */
static struct packed_bin round_bin(const struct packer *packer, const struct bin *bin)
{
    struct packed_bin packed = {0};
    uint64_t total = 0, steps = 0, others = bin->others;
    for (size_t i = SHOWN_STATES; i < BIN_STATES; i++)
        others += bin->shares[i];
    for (size_t i = 0; i <= SHOWN_STATES; i++) {
        total += i < SHOWN_STATES ? bin->shares[i] : others;
        uint64_t reached = (total * SHARE_STEPS + (1U << (BIN_WHOLE_BITS - 1))) >> BIN_WHOLE_BITS;
        if (reached == steps)
            continue;
        packed.codes[packed.count] = i < SHOWN_STATES ? code_of(packer, bin->values[i]) : CODE_OTHER;
        packed.steps[packed.count++] = (uint32_t)(reached - steps);
        steps = reached;
    }
    return packed;
}

static size_t pack_run(const struct packer *packer, const struct packed_bin *bin, size_t length)
{
    size_t bytes = json_packed(packer->output, length);
    bytes += json_packed(packer->output, bin->count);
    for (size_t i = 0; i < bin->count; i++) {
        bytes += json_packed(packer->output, bin->codes[i]);
        bytes += json_packed(packer->output, bin->steps[i]);
    }
    return bytes;
}

static size_t pack_bins(const struct packer *packer, const struct bins *bins)
{
    struct packed_bin run = {0};
    size_t bytes = 0, length = 0;
    for (size_t i = 0; i < bins->count; i++, length++) {
        struct packed_bin bin = round_bin(packer, &bins->items[i]);
        if (length && memcmp(&bin, &run, sizeof bin) != 0) {
            bytes += pack_run(packer, &run, length);
            length = 0;
        }
        run = bin;
    }
    return bytes + (length ? pack_run(packer, &run, length) : 0);
}

/* Gives up detail where it takes most room until the rows fit. Returns the shift of the bins. */
static unsigned fit(const struct packer *packer, struct chart *chart)
{
    chart_bin_alike(chart);
    for (unsigned shift = 0;;) {
        size_t exact = 0, binned = 0;
        shift = chart_widen(chart, shift);
        for (const struct chart_row *row = chart->rows; row < chart->rows + chart->count; row++) {
            exact += pack_marks(packer, row);
            binned += row->bins ? pack_bins(packer, row->bins) : 0;
        }
        if (exact + binned <= CHART_BYTES)
            return shift;
        if (exact < binned)
            shift++;
        for (size_t marks = chart->marks; exact >= binned && chart->marks > marks / 2;)
            chart_bin_fullest(chart);
    }
}

static void put_row(const struct packer *packer, const struct chart *chart, const struct member *member)
{
    const struct chart_row *row = chart_row_of(chart, member->track);
    const struct track *track = track_at(chart->defs, member->track);
    size_t limit = json_name_limit(chart->count);
    json_text(packer->output, "\n{\"name\":", member->name, limit);
    json_text(packer->output, ",\"type\":", type_at(chart->defs, track->type)->name, limit);
    json_whole(packer->output, ",\"id\":", (size_t)(row - chart->rows));
    output_text(packer->output, member->timeline ? "" : ",\"side\":true");
    output_text(packer->output, row->bins ? ",\"bins\":\"" : ",\"marks\":\"");
    if (row->bins)
        pack_bins(packer, row->bins);
    else
        pack_marks(packer, row);
    output_text(packer->output, "\"}");
}

static void put_arrow(struct output *output, const struct chart *chart, const struct stats *stats,
                      const struct event *link)
{
    bool sized = link->flags & FLAG_SIZE;
    json_packed(output, (uint64_t)(chart_row_of(chart, link->track) - chart->rows));
    json_packed(output, (uint64_t)(chart_row_of(chart, link->link.to) - chart->rows));
    json_packed(output, (uint64_t)(link_start(link) - chart->origin));
    json_packed(output, (uint64_t)llabs(link->link.duration) * 2 + (link->link.duration < 0));
    json_packed(output, (stats->slots[link->value] - 1) * 2U + sized);
    json_packed(output, sized ? link->link.size : 0);
}

void page_put_chart(struct output *output, struct chart *chart, const struct stats *stats,
                    const struct profile *profile, const struct track_list *list)
{
    struct packer packer = {0};
    for (size_t i = 0; i < profile->count; i++)
        map_set(&packer.codes, (struct key){profile->rows[i].tally->value, 0, 0}, CODE_FIRST_STATE + i);
    json_whole(output, ",\n\"chart\":{\"binWidth\":", (uint64_t)1 << fit(&packer, chart));
    packer.output = output;

    output_printf(output, ",\"steps\":%d,\"stride\":%zu,\"sidesFull\":%s,\"rows\":[", SHARE_STEPS,
                  chart->stride, chart->count - chart->timelines == CHART_TIMELINES ? "true" : "false");
    for (size_t i = 0, drawn = 0; i < list->count; i++) {
        if (chart_row_of(chart, list->members[i].track)) {
            output_text(output, json_comma(drawn++));
            put_row(&packer, chart, &list->members[i]);
        }
    }
    output_printf(output, "],\n\"arrowsDropped\":%s,\"arrows\":\"", chart->arrows_dropped ? "true" : "false");
    for (size_t i = 0; i < chart->arrows.count; i++)
        put_arrow(output, chart, stats, &chart->arrows.items[i]);
    output_text(output, "\"}");
    map_free(&packer.codes);
}
