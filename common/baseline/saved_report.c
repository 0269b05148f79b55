#include "common/baseline/saved_report.h"

#include <stdio.h>
#include <string.h>

#include "common/baseline/json_values.h"
#include "common/baseline/saved_pairs.h"
#include "common/figures/figures.h"

/* The members that must be there, as bits: of the report, and of a row. */
enum {
    HAS_TIME = 1 << TOTAL_KINDS, /* The lists come below. */
    HAS_RANKS = HAS_TIME << 1,

    HAS_NAME = 1,
    HAS_COUNT = 2,
    HAS_AMOUNT = 4,
    WHOLE_ROW = 7,
};

struct report {
    struct run_totals *run;
    bool ours, damaged;
    bool tells_doubt, has_records; /* It has the member "run_time_unknown"; its counts are not all 0. */
    bool of_paje;
    __uint128_t version, timelines;
    unsigned found, found_in_row;
    const char *row_list; /* Of the last row. */
    const char *wrong;    /* The first member of the report that holds something wrong. */
};

static bool is_member(const struct json_value *value, const char *outer, const char *key)
{
    return value->depth == 2 && json_key_is(value, 0, outer) && json_key_is(value, 1, key);
}

static void require(struct report *report, bool right, const char *member)
{
    if (!right && !report->wrong)
        report->wrong = run_totals_text(report->run, member);
}

/* Below 2^bits once it is scaled. */
static __uint128_t number_of(struct report *report, const struct json_value *value, int decimals,
                             unsigned bits)
{
    __uint128_t number = 0;
    bool right =
        value->kind == JSON_NUMBER && json_scaled(value->text, decimals, &number) && !(number >> bits);
    require(report, right, value->path[0]);
    return right ? number : 0;
}

static const char *text_of(struct report *report, const struct json_value *value)
{
    require(report, value->kind == JSON_STRING, value->path[0]);
    return run_totals_text(report->run, value->text);
}

static void end_row(struct report *report)
{
    if (report->row_list)
        require(report, report->found_in_row == WHOLE_ROW, report->row_list);
    report->found_in_row = 0;
}

static void visit_cell(struct report *report, const struct json_value *value, enum total_kind kind)
{
    const struct total_keys *keys = &total_keys[kind];
    struct total_list *list = &report->run->lists[kind];
    struct total *total = &list->items[list->count - 1];
    bool state = kind == TOTALS_OF_STATES;
    if (json_key_is(value, 2, "type")) {
        total->type = text_of(report, value);
    } else if (json_key_is(value, 2, keys->name)) {
        total->name = text_of(report, value);
        report->found_in_row |= HAS_NAME;
    } else if (json_key_is(value, 2, keys->count)) {
        total->count = number_of(report, value, 0, 64);
        report->found_in_row |= HAS_COUNT;
    } else if (json_key_is(value, 2, keys->amount)) {
        total->unknown = !state && value->kind == JSON_NULL;
        total->amount = total->unknown ? 0 : number_of(report, value, state ? 9 : 0, 100);
        report->found_in_row |= HAS_AMOUNT;
    } else if (json_key_is(value, 2, "bookkeeping")) {
        total->bookkeeping = !strcmp(value->text, "true");
    } else if (json_key_is(value, 2, "mpi")) {
        total->mpi = !strcmp(value->text, "true");
    } else if (json_key_is(value, 2, "received")) {
        total->received = value->kind == JSON_NULL ? 0 : number_of(report, value, 0, 100);
    } else if (json_key_is(value, 2, "inclusive")) {
        total->inclusive = number_of(report, value, 9, 100);
    }
}

static bool visit_list(struct report *report, const struct json_value *value, enum total_kind kind)
{
    if (value->depth == 3) {
        visit_cell(report, value, kind);
        return false;
    }
    bool right = value->kind == (value->depth == 1 ? JSON_ARRAY : JSON_OBJECT);
    require(report, right, total_keys[kind].list);
    report->found |= 1U << kind;
    if (value->depth == 2) {
        end_row(report);
        report->row_list = total_keys[kind].list;
        total_list_add(&report->run->lists[kind]);
    }
    return right;
}

static void visit_waits(struct report *report, const struct json_value *value)
{
    for (size_t kind = 0; kind < WAIT_KINDS; kind++) {
        struct analysed_time *waits = &report->run->waits[kind];
        if (!json_key_is(value, 2, wait_names[kind].key))
            continue;
        if (json_key_is(value, 3, "seconds")) {
            waits->time = (__int128_t)number_of(report, value, 9, 100);
            waits->known = true;
        }
        waits->lower_bound |= json_key_is(value, 3, "lower_bound") && value->kind != JSON_NULL;
    }
}

static void visit_roles(struct report *report, const struct json_value *value)
{
    for (size_t role = 0; role < ROLES; role++)
        if (json_key_is(value, 3, role_keys[role]))
            report->run->roles[role] =
                (struct analysed_time){(__int128_t)number_of(report, value, 9, 100), .known = true};
}

static bool visit_analysis(struct report *report, const struct json_value *value)
{
    if (json_key_is(value, 1, "waits")) {
        visit_waits(report, value);
        return value->depth < 4;
    }
    if (json_key_is(value, 1, "time")) {
        if (json_key_is(value, 2, "roles"))
            visit_roles(report, value);
        return value->depth == 2 || json_key_is(value, 2, "roles");
    }
    for (size_t kind = 0; kind < EFFICIENCY_KINDS; kind++) {
        if (json_key_is(value, 2, efficiency_names[kind].key) && value->kind != JSON_NULL) {
            report->run->efficiencies[kind] = (double)number_of(report, value, 15, 64) / 1e15;
            report->run->has_efficiency[kind] = true;
        }
    }
    return value->depth == 1 || is_member(value, "analysis", "efficiency");
}

static bool visit_flaws(struct report *report, const struct json_value *value, struct total_list *flaws)
{
    if (value->depth == 2)
        total_list_add(flaws);
    else if (json_key_is(value, 2, "what"))
        flaws->items[flaws->count - 1].name = text_of(report, value);
    else if (json_key_is(value, 2, "count"))
        flaws->items[flaws->count - 1].count = number_of(report, value, 0, 64);
    return value->depth < 3;
}

static void visit_path_cell(struct report *report, const struct json_value *value)
{
    struct path_totals *paths = &report->run->paths;
    struct path_total *path = &paths->items[paths->count - 1];
    if (json_key_is(value, 2, "name")) {
        path->name = text_of(report, value);
    } else if (json_key_is(value, 2, "parent") && value->kind != JSON_NULL) {
        path->parent = (uint32_t)number_of(report, value, 0, 32);
        require(report, path->parent < paths->count - 1, value->path[0]);
    } else if (json_key_is(value, 2, "inclusive")) {
        path->inclusive = number_of(report, value, 9, 100);
    } else if (json_key_is(value, 2, "exclusive")) {
        path->exclusive = number_of(report, value, 9, 100);
    }
}

static bool visit_paths(struct report *report, const struct json_value *value)
{
    if (value->depth == 3) {
        visit_path_cell(report, value);
        return false;
    }
    bool right = value->kind == (value->depth == 1 ? JSON_ARRAY : JSON_OBJECT);
    require(report, right, value->path[0]);
    report->run->paths.known = true;
    if (value->depth == 2)
        path_totals_add(&report->run->paths);
    return right;
}

/* For the plain members of the report itself. */
static void take_heading(struct report *report, const struct json_value *value)
{
    struct run_totals *run = report->run;
    if (json_key_is(value, 0, "format")) {
        report->ours = !strcmp(value->text, REPORT_FORMAT);
    } else if (json_key_is(value, 0, "version")) {
        report->version = number_of(report, value, 0, 64);
    } else if (json_key_is(value, 0, "tool")) {
        report->of_paje = !strcmp(value->text, "paje2paje");
    } else if (json_key_is(value, 0, "selection")) {
        run->selection = text_of(report, value);
    } else if (json_key_is(value, 0, "run_time_unknown")) {
        report->tells_doubt = true;
        run->time_unknown = value->kind == JSON_NULL ? NULL : text_of(report, value);
    } else if (json_key_is(value, 0, "containers_ended")) {
        for (enum endings endings = ENDINGS_NONE; endings <= ENDINGS_ALL; endings++)
            if (!strcmp(value->text, endings_keys[endings]))
                run->endings = endings;
    }
}

/* For the members of "span", "counts" and "damage". */
static void take_count(struct report *report, const struct json_value *value)
{
    if (is_member(value, "span", "seconds")) {
        report->run->time = (int64_t)number_of(report, value, 9, 63);
        report->found |= HAS_TIME;
    } else if (is_member(value, "counts", "ranks")) {
        report->run->ranks = (uint64_t)number_of(report, value, 0, 64);
        report->found |= HAS_RANKS;
    } else if (is_member(value, "counts", "timelines")) {
        report->timelines = number_of(report, value, 0, 64);
    } else if (is_member(value, "counts", "states") || is_member(value, "counts", "events") ||
               is_member(value, "counts", "counter_samples")) {
        report->has_records |= number_of(report, value, 0, 64) > 0;
    } else if (is_member(value, "damage", "count")) {
        report->damaged |= number_of(report, value, 0, 64) > 0;
    } else if (is_member(value, "damage", "stopped_early")) {
        report->damaged |= value->kind != JSON_NULL;
    }
}

static bool take_member(void *user, const struct json_value *value)
{
    struct report *report = user;
    for (enum total_kind kind = 0; kind < TOTAL_KINDS; kind++)
        if (json_key_is(value, 0, total_keys[kind].list))
            return visit_list(report, value, kind);
    if (json_key_is(value, 0, "analysis"))
        return visit_analysis(report, value);
    if (json_key_is(value, 0, "call_paths"))
        return visit_paths(report, value);
    if (json_key_is(value, 0, "flaws"))
        return visit_flaws(report, value, &report->run->flaws);
    if (json_key_is(value, 0, "notes"))
        return visit_flaws(report, value, &report->run->notes);
    if (value->depth == 1)
        take_heading(report, value);
    else
        take_count(report, value);
    return !value->depth ||
           (value->depth == 1 && (json_key_is(value, 0, "span") || json_key_is(value, 0, "counts") ||
                                  json_key_is(value, 0, "damage")));
}

/* Release 0.1.0 did not say whether the run's time is known. These are its texts for the flaws that hide it.
 */
static void doubt_time_of_old_report(const struct report *report)
{
    static const char *const hiding[] = {"files or threads with no closing record",
                                         "ranks of the run with no file",
                                         "processes that were killed before they knew their rank",
                                         "empty files",
                                         "locations with no .evt file",
                                         "archives with no clock resolution",
                                         "traces with no timer resolution"};
    struct run_totals *run = report->run;
    if (report->damaged)
        run_totals_doubt_time(run, "the trace is damaged");
    for (size_t i = 0; i < run->flaws.count; i++)
        for (size_t k = 0; k < COUNT_OF(hiding); k++)
            if (!strcmp(run->flaws.items[i].name, hiding[k]))
                run_totals_doubt_time(run, "there are %s", hiding[k]);
    if (!run->time || !(report->has_records || run->lists[TOTALS_OF_MESSAGES].count))
        run_totals_doubt_time(run, *run->selection ? "the selection keeps nothing" : "the trace is empty");
}

/* That release also took the numbers of every Paje file for seconds, and its efficiencies were of the main
 * threads alone. */
static void upgrade_old_report(const struct report *report)
{
    struct run_totals *run = report->run;
    doubt_time_of_old_report(report);
    run->in_unit_of_trace = report->of_paje;
    if (report->timelines > run->ranks)
        memset(run->has_efficiency, 0, sizeof run->has_efficiency);
}

static void judge(struct report *report, struct diagnostics *diagnostics, const char *name)
{
    end_row(report);
    if (!report->tells_doubt)
        upgrade_old_report(report);
    require(report, report->version, "version");
    require(report, report->found & HAS_TIME, "span");
    require(report, report->found & HAS_RANKS, "counts");
    for (enum total_kind kind = 0; kind < TOTAL_KINDS; kind++)
        require(report, report->found & 1U << kind, total_keys[kind].list);

    if (!report->ours)
        diagnostics_refuse(diagnostics, "%s: this JSON is not one that --format json wrote", name);
    else if (report->version > REPORT_VERSION)
        diagnostics_refuse(diagnostics,
                           "%s: this report has version %s, and this topaje reads up to %d; use a later one",
                           name, show_whole(report->version).text, REPORT_VERSION);
    else if (report->wrong)
        diagnostics_refuse(diagnostics, "%s: the member \"%s\" is missing or damaged", name, report->wrong);
    else if (report->damaged)
        diagnostics_damage(diagnostics, "%s: this is the report of a damaged trace", name);
}

void read_saved_report(struct files *files, const char *path, struct run_totals *run, struct pair_list *pairs)
{
    struct report report = {.run = run};
    struct diagnostics *diagnostics = files->diagnostics;
    struct input *input = input_open(files, path, 1);
    bool whole = input && json_visit(input, take_member, &report);
    if (whole && pairs)
        require(&report, read_saved_pairs(input, pairs), "matrix");
    input_close(input);
    if (whole)
        judge(&report, diagnostics, path_shown(path));
    else if (diagnostics->damage_count)
        diagnostics_refuse(diagnostics, "%s", diagnostics->messages[0]);
}

bool looks_like_json(struct files *files, const char *path)
{
    if (path_is_folder(path))
        return false;
    if (path_stem(path, ".json") >= 0)
        return true;
    char head[64] = "", quote;
    files->diagnostics->muted = true;
    struct input *input = input_open(files, path, 1);
    if (input) {
        size_t size = MIN(input_fill(input, sizeof head), sizeof head - 1);
        memcpy(head, input->at, size);
    }
    input_close(input);
    files->diagnostics->muted = false;
    const char *text = head;
    scan_literal(&text, "\xef\xbb\xbf");
    return sscanf(text, " { %c", &quote) == 1 && quote == '"';
}
