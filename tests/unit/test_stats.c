/* The figures behind the summary and the page. */
#include <string.h>

#include "common/figures/histogram.h"
#include "common/figures/profile.h"
#include "common/figures/text.h"
#include "common/write/html/bins.h"
#include "common/write/html/counters.h"
#include "tests/unit/suite.h"

/* A trace of one thread, fed to the statistics by hand. */
struct scene {
    struct diagnostics diagnostics;
    struct settings settings;
    struct hostfile hostfile;
    struct defs *defs;
    struct layout *layout;
    struct stats *stats;
    uint32_t track;
};

static bool want_all(void *user, uint32_t track)
{
    (void)user;
    return track != NONE;
}

static void scene_open(struct scene *scene)
{
    *scene = (struct scene){0};
    scene->defs = defs_open(&scene->diagnostics, false);
    scene->track = defs_thread(scene->defs, defs_process(scene->defs, 0, 0), 0);
    scene->layout = layout_open(scene->defs, &scene->settings, &scene->hostfile, want_all, NULL);
    scene->stats = stats_open(scene->defs, scene->layout);
}

/* Enters the state, or with NULL leaves the innermost. */
static void step(struct scene *scene, int64_t time, const char *name)
{
    struct event event = {.time = time, .track = scene->track, .kind = name ? EVENT_ENTER : EVENT_LEAVE};
    event.value = name ? defs_value(scene->defs, MAIN_TYPE, name) : NONE;
    stats_add(scene->stats, &event, 1);
}

static void scene_close(struct scene *scene)
{
    stats_close(scene->stats);
    layout_close(scene->layout);
    defs_close(scene->defs);
}

static uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 4;
}

static int compare_times(const void *left, const void *right)
{
    const int64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/* Twice f > g > f, beneath _i other states. */
START_TEST(recursion_counts_once_at_any_depth)
{
    struct scene scene;
    scene_open(&scene);
    for (int i = 0; i < _i; i++)
        step(&scene, 0, "outer");
    for (int64_t start = 0; start < 200; start += 100) {
        step(&scene, start, "f");
        step(&scene, start + 10, "g");
        step(&scene, start + 20, "f");
        step(&scene, start + 50, NULL);
        step(&scene, start + 60, NULL);
        step(&scene, start + 100, NULL);
    }
    for (int i = 0; i < _i; i++)
        step(&scene, 200, NULL);

    struct profile profile = profile_of(scene.stats, 2, NULL);
    ck_assert_str_eq(profile.rows[0].value->name, "f");
    ck_assert_uint_eq(profile.rows[0].all.count, 4);
    ck_assert(profile.rows[0].all.inclusive == 200 && profile.rows[0].all.exclusive == 160);
    ck_assert(profile.rows[1].all.inclusive == 100 && profile.rows[1].all.exclusive == 40);
    ck_assert_uint_eq(profile.unlisted, _i > 0);
    profile_free(&profile);
    scene_close(&scene);
}
END_TEST

static const size_t counts[] = {1, 2, 3, 4, 5, 100, DURATIONS_EXACT, DURATIONS_EXACT + 1, 50000};

START_TEST(percentiles_are_exact_or_within_a_bucket)
{
    size_t count = counts[_i], spent = 0;
    int64_t *all = mem_zeroed(count, sizeof *all);
    struct durations durations = {0};
    struct spread spread = {0};
    for (uint64_t i = 0, seed = 1; i < count; i++) {
        all[i] = (int64_t)(next_random(&seed) >> i % 61);
        durations_add(&durations, all[i], &spent);
    }
    qsort(all, count, sizeof *all, compare_times);
    spread_add(&spread, &durations);
    ck_assert(durations.least == all[0] && durations.most == all[count - 1]);
    for (unsigned percent = 1; percent <= 100; percent++) {
        int64_t want = all[(count * percent + 99) / 100 - 1], got = spread_percentile(&spread, percent);
        ck_assert_int_le(got, want);
        ck_assert_int_ge(got, count > DURATIONS_EXACT ? want - want / 256 : want);
    }
    spread_free(&spread);
    durations_free(&durations);
    free(all);
}
END_TEST

START_TEST(past_the_budget_only_count_and_extremes_remain)
{
    struct durations durations = {0};
    struct spread spread = {0};
    size_t spent = 0;
    for (int64_t i = 1; i <= 100000; i++) {
        spent = (size_t)i == counts[_i] ? DURATIONS_BUDGET : spent;
        durations_add(&durations, i, &spent);
    }
    spread_add(&spread, &durations);
    ck_assert(spread.lost && spread.total == 100000 && durations.least == 1 && durations.most == 100000);
    spread_free(&spread);
    durations_free(&durations);
}
END_TEST

/* The cubes of 0 to 4999, rising, falling or scattered. Each call starts at its duration's root. */
START_TEST(histogram_keeps_every_call_and_the_longest_of_each_bar)
{
    static const int64_t strides[] = {1, 4999, 2003};
    struct histogram histogram = {0};
    size_t spent = 0;
    for (int64_t i = 0; i < 5000; i++) {
        int64_t root = i * strides[_i] % 5000;
        histogram_add(&histogram, 7, root, root + root * root * root, &spent);
    }
    ck_assert_uint_eq(1U << histogram.shift, HISTOGRAM_STEPS);
    ck_assert_uint_eq(histogram.count, 1 + 34);
    int64_t root = 0;
    for (const struct bar *bar = histogram.bars; bar < histogram.bars + histogram.count; bar++) {
        uint64_t time = 0;
        ck_assert_int_eq(bar->least, root * root * root);
        for (uint64_t i = 0; i < bar->count; i++, root++)
            time += (uint64_t)(root * root * root);
        ck_assert(bar->time == time && bar->track == 7 && bar->start == root - 1);
        ck_assert(bar->most == bar->start * bar->start * bar->start && bar->most <= 2 * bar->least);
    }
    ck_assert_int_eq(root, 5000);
    free(histogram.bars);
}
END_TEST

START_TEST(histogram_past_the_budget_is_lost)
{
    struct histogram histogram = {0};
    size_t spent = 0;
    histogram_add(&histogram, 0, 0, 10, &spent);
    spent = HISTOGRAM_BUDGET;
    histogram_add(&histogram, 0, 0, 10, &spent);
    ck_assert(!histogram.lost && histogram.bars->count == 2);
    histogram_add(&histogram, 0, 0, 1000, &spent);
    histogram_add(&histogram, 0, 0, 10, &spent);
    ck_assert(histogram.lost && !histogram.count);
}
END_TEST

/* One track more than there are series, each with a spike among its samples. */
START_TEST(counters_keep_their_range_and_their_last_value)
{
    struct counters *counters = mem_zeroed(1, sizeof *counters);
    struct defs *defs = defs_open(&(struct diagnostics){0}, false);
    counters->defs = defs;
    for (uint32_t track = 0; track <= COUNTER_SERIES; track++)
        for (int64_t time = 0; time < 100; time++)
            counters_add(counters, &(struct event){.time = time * 1000,
                                                   .track = track,
                                                   .sample.number = number_integer(time == 41 ? -5 : time)});
    ck_assert(counters->full && counters->count == COUNTER_SERIES);
    for (const struct counter_series *series = counters->series; series < counters->series + COUNTER_SERIES;
         series++) {
        ck_assert(series->count * COUNTER_SERIES <= COUNTER_POINTS);
        ck_assert(series->points[41000 >> series->shift].low == -5 &&
                  series->points[series->count - 1].value == 99);
    }
    counters_free(counters);
    free(counters);
    defs_close(defs);
}
END_TEST

/* One long state among a hundred short ones, far from time 0. */
START_TEST(bins_keep_the_longest_state_and_the_total)
{
    struct bins bins = {.limit = 16};
    uint64_t time = (uint64_t)1 << 59;
    for (uint32_t i = 0; i < 4096; i++, time += (uint64_t)1 << 46) {
        bins_add(&bins, time, time + ((uint64_t)1 << 44), 1 + i % 100);
        bins_add(&bins, time + ((uint64_t)1 << 44), time + ((uint64_t)1 << 46), 0);
    }
    bins_widen(&bins, 57);
    ck_assert_uint_eq(bins.count, 6);
    ck_assert_uint_eq(bins.items[3].shares[0], 0);
    for (const struct bin *bin = bins.items + 4; bin < bins.items + 6; bin++) {
        uint32_t total = bin->others;
        for (size_t i = 0; i < BIN_STATES; i++)
            total += bin->shares[i];
        ck_assert(bin->values[0] == 0 && bin->shares[0] == 3U << (BIN_WHOLE_BITS - 2));
        ck_assert_uint_eq(total, 1U << BIN_WHOLE_BITS);
    }
    bins_free(&bins);
}
END_TEST

static const char *const spellings[][2] = {
    {"\xf0\x9f\x98\x80\t\xc3\xa9", "\xf0\x9f\x98\x80 \xc3\xa9"},
    {"\xc0\xbc", "\\xc0\\xbc"},                   /* An overlong "<". */
    {"\xed\xa0\x80", "\\xed\\xa0\\x80"},          /* A surrogate. */
    {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"}, /* Past U+10FFFF. */
    {"a\xe2\x82", "a\\xe2\\x82"},                 /* Cut short. */
    {"123456789012345\xc3\xa9z", "123456789012345\xc3\xa9..."},
};

START_TEST(text_becomes_valid_utf8)
{
    char *text = text_printable(spellings[_i][0], strlen(spellings[_i][0]), 16);
    ck_assert_str_eq(text, spellings[_i][1]);
    free(text);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("stats");
    TCase *tests = tcase_create("stats");
    tcase_add_loop_test(tests, recursion_counts_once_at_any_depth, 0, 20);
    tcase_add_loop_test(tests, percentiles_are_exact_or_within_a_bucket, 0, COUNT_OF(counts));
    tcase_add_loop_test(tests, past_the_budget_only_count_and_extremes_remain, 0, COUNT_OF(counts));
    tcase_add_loop_test(tests, histogram_keeps_every_call_and_the_longest_of_each_bar, 0, 3);
    tcase_add_test(tests, histogram_past_the_budget_is_lost);
    tcase_add_test(tests, counters_keep_their_range_and_their_last_value);
    tcase_add_test(tests, bins_keep_the_longest_state_and_the_total);
    tcase_add_loop_test(tests, text_becomes_valid_utf8, 0, COUNT_OF(spellings));
    suite_add_tcase(suite, tests);
    return suite;
}
