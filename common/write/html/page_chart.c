/*
 * The data of the space-time chart. The packed numbers are:
 *   marks:  the time since the previous mark, then a code
 *   bins:   how many equal bins, how many states in each, then for each state a code and its share
 */
#include <string.h>

#include "common/write/html/packed.h"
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
    struct emitter *json; /* NULL while the size is being measured. */
    struct map codes;     /* By value. */
};

struct packed_bin {
    uint32_t count, codes[SHOWN_STATES + 1], steps[SHOWN_STATES + 1];
};

static uint32_t code_of(const struct packer *packer, uint32_t value)
{
    uint64_t code = value == NONE ? CODE_LEAVE : map_get(&packer->codes, (struct key){value, 0, 0});
    return code == MAP_ABSENT ? CODE_OTHER : (uint32_t)code;
}

static size_t pack_marks(const struct packer *packer, const struct mark *marks, size_t count)
{
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += packed_add(packer->json, marks[i].time - (i ? marks[i - 1].time : 0));
        bytes += packed_add(packer->json, code_of(packer, marks[i].value));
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
    size_t bytes = packed_add(packer->json, length);
    bytes += packed_add(packer->json, bin->count);
    for (size_t i = 0; i < bin->count; i++) {
        bytes += packed_add(packer->json, bin->codes[i]);
        bytes += packed_add(packer->json, bin->steps[i]);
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
            exact += pack_marks(packer, row->marks, row->mark_count);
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

static void put_row(const struct packer *packer, const struct chart *chart, const struct chart_row *row,
                    const char *name)
{
    static const char *const roles[ROW_ROLES] = {"timeline", "side", "bookkeeping", "waits", "path"};
    struct emitter *json = packer->json;
    const struct track *track = track_at(chart->defs, row->track);
    emit_row(json, NULL);
    emit_whole(json, "id", (size_t)(row - chart->rows));
    emit_whole(json, "owner", (size_t)(chart_row_of(chart, track->owner) - chart->rows));
    emit_text(json, "role", roles[row->role]);
    emit_text(json, "name", name);
    emit_text(json, "type", type_at(chart->defs, track->type)->name);
    if (track->process != NONE)
        emit_whole(json, "rank", process_at(chart->defs, track->process)->rank);
    if (track_is_on_gpu(track_at(chart->defs, track->owner)))
        emit_bool(json, "gpu", true);
    if (type_at(chart->defs, track->type)->role == TYPE_IS_WORKER)
        emit_bool(json, "worker", true);
    packed_begin(json, row->bins ? "bins" : "marks");
    if (row->bins)
        pack_bins(packer, row->bins);
    else
        pack_marks(packer, row->marks, row->mark_count);
    packed_end(json);
    emit_end(json);
}

/* In reading order, then those that are drawn over their timelines. */
static void put_rows(const struct packer *packer, const struct chart *chart, const struct track_list *list)
{
    page_limit_names(packer->json, chart->count);
    emit_array(packer->json, "rows");
    for (const struct listed_track *listed = list->items; listed < list->items + list->count; listed++) {
        const struct chart_row *row = chart_row_of(chart, listed->track);
        if (row && row->role < ROW_WAITS)
            put_row(packer, chart, row, listed->name);
    }
    for (const struct chart_row *row = chart->rows; row < chart->rows + chart->count; row++)
        if (row->role >= ROW_WAITS)
            put_row(packer, chart, row, NULL);
    emit_end(packer->json);
}

/* Its rows are by their ids: the marks, or null for a row that it adds nothing to. */
static void put_close_up(const struct packer *packer, const struct chart *chart,
                         const struct close_up *close_up)
{
    struct emitter *json = packer->json;
    emit_row(json, NULL);
    emit_integer(json, "from", close_up->from);
    emit_integer(json, "to", close_up->to);
    emit_list(json, "rows");
    for (const struct close_up_row *row = close_up->rows; row < close_up->rows + chart->count; row++) {
        if (row->left_out) {
            emit_null(json, NULL);
            continue;
        }
        packed_begin(json, NULL);
        pack_marks(packer, row->marks, row->count);
        packed_end(json);
    }
    emit_end(json);
    emit_end(json);
}

static void give_code(struct packer *packer, uint32_t value)
{
    map_set(&packer->codes, (struct key){value, 0, 0}, CODE_FIRST_STATE + packer->codes.count);
}

/* The report's states get the first codes, and those of --analyse the next. */
static void put_codes(struct emitter *json, struct packer *packer, const struct page *page)
{
    const struct profile *profile = &page->figures->profile;
    const struct defs *defs = page->writing->defs;
    packed_begin(json, "colours");
    for (size_t i = 0; i < profile->count; i++) {
        give_code(packer, profile->rows[i].tally->value);
        packed_add(json, profile->rows[i].value->colour & 0xffffff);
    }
    packed_end(json);
    emit_list(json, "derived");
    for (uint32_t value = 0; value < defs->values.count; value++) {
        if (type_is_derived(type_at(defs, value_at(defs, value)->type))) {
            give_code(packer, value);
            emit_text(json, NULL, value_at(defs, value)->name);
        }
    }
    emit_end(json);
}

/*
 * The role of each state on a thread, then on a GPU. Where one type tells what the threads do, as in Paraver
 * and StarPU, a state of another type is work only for want of a better role, and so gets none.
 */
static void put_roles(struct emitter *json, const struct profile *profile, const struct defs *defs)
{
    bool one_type_tells = false;
    for (size_t i = 0; i < profile->count; i++)
        one_type_tells |= type_tells_activity(type_at(defs, profile->rows[i].value->type));
    emit_list(json, "roles");
    for (size_t i = 0; i < profile->count; i++) {
        const struct value *value = profile->rows[i].value;
        bool silent = one_type_tells && !type_tells_activity(type_at(defs, value->type)) &&
                      value->meaning.role == ROLE_WORK;
        emit_text(json, NULL, role_keys[silent ? ROLE_NONE : value->meaning.role]);
        emit_text(json, NULL, role_keys[silent ? ROLE_NONE : value->meaning.gpu_role]);
    }
    emit_end(json);
}

void page_put_chart(struct emitter *json, struct page *page)
{
    struct packer packer = {0};
    emit_object(json, "chart");
    put_codes(json, &packer, page);
    put_roles(json, &page->figures->profile, page->writing->defs);
    emit_whole(json, "binWidth", (uint64_t)1 << fit(&packer, page->chart));
    emit_whole(json, "steps", SHARE_STEPS);
    emit_whole(json, "stride", page->chart->stride);
    emit_bool(json, "sidesFull", page->chart->sides_full);
    packer.json = json;
    put_rows(&packer, page->chart, &page->figures->tracks);
    close_ups_cut(&page->close_ups, page->chart, page->writing);
    emit_array(json, "closeUps");
    for (size_t i = 0; i < page->close_ups.count; i++)
        put_close_up(&packer, page->chart, &page->close_ups.items[i]);
    emit_end(json);
    emit_end(json);
    map_free(&packer.codes);
}
