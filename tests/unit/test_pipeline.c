/* All of common/ at once, from events to text. */
#include <string.h>

#include "common/pair/pair.h"
#include "common/repair/repair.h"
#include "tests/unit/memory_format.h"
#include "tests/unit/suite.h"

/* The CSV's states, as "NAME START-END" in nanoseconds, after "/" for each level of depth. */
static void assert_states(struct memory_run *run, const char *want)
{
    char got[512] = "";
    run->csv = true;
    memory_convert(run);
    for (const char *row = run->text; (row = strstr(row, "State, "));) {
        char *rest = strstr(row, "STATE, ") + 7;
        double start = strtod(rest, &rest), end = strtod(rest + 1, &rest);
        int depth = (int)strtod(strchr(rest + 1, ',') + 1, &rest);
        snprintf(strchr(got, 0), 64, "%s%.*s%c %.0f-%.0f", *got ? ", " : "", depth, "////", rest[2],
                 start * 1e9, end * 1e9);
        row = rest;
    }
    ck_assert_str_eq(got, want);
}

enum {
    A = MEMORY_FIRST_VALUE,
    B,
    C,
    D
};

#define AT(when, what, name, ...)                                          \
    {                                                                      \
        .time = (when), .value = (name), .kind = EVENT_##what, __VA_ARGS__ \
    }

static const struct scene {
    const char *states;
    const struct flaw_kind *flaw; /* Found once; NULL for no flaw. */
    struct event events[10];      /* Up to one that is all zeros. */
} scenes[] = {
    {"/d 1-2, c 0-2", &flaw_closed_by_outer, {AT(0, ENTER, C, ), AT(1, ENTER, D, ), AT(2, LEAVE, C, )}},
    {"c 0-2", &flaw_stray_leave, {AT(0, ENTER, C, ), AT(1, LEAVE, D, ), AT(2, LEAVE, NONE, )}},
    {"b 0-1", NULL, {AT(0, ENTER, B, ), AT(1, LEAVE, A, )}}, /* A task that was renamed. */
    {"c 0-7", &flaw_open_at_end, {AT(0, ENTER, C, ), AT(7, TOUCH, 0, ), AT(9, TOUCH, 0, .track = 1)}},
    {"/d 5-5, c 0-6",
     &flaw_step_back, /* Only a boundary holds the next one back. */
     {AT(0, ENTER, C, ), AT(5, ENTER, D, ), AT(3, LEAVE, D, ), AT(8, TOUCH, 0, ), AT(6, LEAVE, C, )}},
    {"c 0-3, d 3-5",
     &flaw_overlap,
     {AT(0, INTERVAL, C, .interval.duration = 9), AT(3, INTERVAL, D, .interval.duration = 2)}},
    {"/d 2-3, c 0-4, d 5-6",
     NULL, /* An untied task takes its state to another thread. */
     {AT(0, ENTER, C, ), AT(1, TASK_SWITCH, 0, .task.id = 1), AT(2, ENTER, D, ),
      AT(3, TASK_SWITCH, 0, .task.implicit = true), AT(4, LEAVE, C, ),
      AT(5, TASK_SWITCH, 0, .track = 1, .task.id = 1), AT(6, LEAVE, D, .track = 1)}},
    {"c 0-2, d 2-4",
     NULL, /* Sources that hand over at one instant, in the wrong order, leave no sliver. */
     {AT(0, SWITCH, C, .flat.source = 1), AT(2, SWITCH, D, .flat.source = 2),
      AT(2, SWITCH, NONE, .flat.source = 1), AT(4, SWITCH, NONE, .flat.source = 2)}},
    {"/d 1-2, c 0-2, d 2-4",
     NULL, /* Sources that cross cut the inner one in two. */
     {AT(0, SWITCH, C, .flat.source = 1), AT(1, SWITCH, D, .flat.source = 2),
      AT(2, SWITCH, NONE, .flat.source = 1), AT(4, SWITCH, NONE, .flat.source = 2)}},
};

START_TEST(states_are_repaired_by_the_rules)
{
    struct memory_run run = {0};
    for (const struct event *event = scenes[_i].events; event->time || event->value; event++)
        events_copy(&run.tracks[event->track], event);
    assert_states(&run, scenes[_i].states);
    ck_assert_uint_eq(run.diagnostics.flaw_count, scenes[_i].flaw != NULL);
    ck_assert_uint_eq(diagnostics_flaw_count(&run.diagnostics, scenes[_i].flaw), scenes[_i].flaw != NULL);
    memory_free(&run);
}
END_TEST

START_TEST(a_sample_that_steps_back_keeps_its_time_unless_its_own_type_is_ahead)
{
    struct memory_run run = {.csv = true};
    memory_add(&run, EVENT_TOUCH, 0, 0, NONE);
    events_add_sample(&run.tracks[0], EVENT_COUNTER, 300, 0, MEMORY_COUNTER, number_whole(5));
    events_add_sample(&run.tracks[0], EVENT_INSTANT, 200, 0, MEMORY_INSTANT, number_whole(7));
    events_add_sample(&run.tracks[0], EVENT_INSTANT, 100, 0, MEMORY_INSTANT, number_whole(8));
    memory_convert(&run);
    ck_assert_ptr_nonnull(strstr(run.text, ", 0.000000200, 7\n"));
    ck_assert_ptr_nonnull(strstr(run.text, ", 0.000000200, 8\n"));
    ck_assert_uint_eq(diagnostics_flaw_count(&run.diagnostics, &flaw_sample_steps_back), 1);
    memory_free(&run);
}
END_TEST

/* Deep stacks are searched through an index, which must follow them as they shrink and grow. */
START_TEST(leaves_find_their_state_in_a_deep_stack)
{
    struct memory_run run = {0};
    uint32_t stack[4000], depth = 0;
    uint64_t state = (uint64_t)_i, stray = 0, closed = 0;
    for (int64_t time = 0; time < (int64_t)COUNT_OF(stack); time++) {
        bool leaves = !test_random(&state, 30);
        uint32_t value = leaves || !test_random(&state, 100) ? D + test_random(&state, 5) : C, at = depth;
        memory_add(&run, leaves ? EVENT_LEAVE : EVENT_ENTER, time, 0, value);
        if (!leaves) {
            stack[depth++] = value;
            continue;
        }
        while (at && stack[at - 1] != value)
            at--;
        stray += !at;
        closed += at ? depth - at : 0;
        depth = at ? at - 1 : depth;
    }
    ck_assert_pstr_eq(memory_convert(&run), NULL);
    ck_assert_uint_eq(diagnostics_flaw_count(&run.diagnostics, &flaw_stray_leave), stray);
    ck_assert_uint_eq(diagnostics_flaw_count(&run.diagnostics, &flaw_closed_by_outer), closed);
    ck_assert_uint_eq(diagnostics_flaw_count(&run.diagnostics, &flaw_open_at_end), depth);
    memory_free(&run);
}
END_TEST

START_TEST(any_number_of_links_may_each_end_earlier_than_the_one_before)
{
    enum {
        LINKS = 700
    };
    struct memory_run run = {0};
    for (int64_t i = 0; i < LINKS; i++) {
        memory_add(&run, EVENT_SEND, i, 0, LINK_PTP)->half.peer = 1;
        memory_add(&run, EVENT_RECEIVE, 1999 - i, 2, LINK_PTP);
    }
    ck_assert_pstr_eq(memory_convert(&run), NULL);
    ck_assert_uint_eq(run.tally.links, LINKS);
    const char *at = run.text;
    for (int i = 0; i < LINKS; i++) {
        char end[32];
        snprintf(end, sizeof end, "\n3 0.%09d ", 1999 - i);
        ck_assert_ptr_nonnull(at = strstr(at, end));
    }
    memory_free(&run);
}
END_TEST

static void fill_at_random(struct event *event, uint64_t *state)
{
    uint32_t few = test_random(state, 3), id = test_random(state, 4), comm = test_random(state, 2);
    if (event->kind <= EVENT_LEAVE) {
        event->value = MEMORY_FIRST_VALUE + test_random(state, MEMORY_VALUES);
    } else if (event->kind <= EVENT_TASK_END) {
        event->task.id = id;
    } else if (event->kind <= EVENT_INSTANT) {
        event->sample.type = event->kind == EVENT_COUNTER ? MEMORY_COUNTER : MEMORY_INSTANT;
    } else if (event->kind < EVENT_ROOT) {
        event->value = LINK_PTP;
        event->flags = (uint16_t)(test_random(state, 32) & (FLAG_SIZE | FLAG_MARK | FLAG_REQUEST));
        event->half = (struct half){.request = id, .peer = few, .tag = comm};
    } else {
        event->value = MEMORY_COLLECTIVE;
        event->group = (struct group_half){.comm = comm, .root = few, .members = 3, .to_root = comm};
    }
}

/* Adds events of the given kinds in no sensible order, and counts them by kind. */
static void add_noise(struct memory_run *run, uint64_t *state, const enum event_kind *kinds, uint32_t count,
                      uint64_t *read)
{
    for (uint32_t track = 0; track < MEMORY_TRACKS; track++) {
        int64_t time = test_random(state, 3000);
        for (uint32_t left = test_random(state, 900); left; left--) {
            enum event_kind kind = kinds[test_random(state, count)];
            time += (int64_t)test_random(state, 100) - 8;
            fill_at_random(memory_add(run, kind, time, track, NONE), state);
            read[kind]++;
        }
    }
}

static uint64_t flaws(const struct memory_run *run, const struct flaw_kind *kind)
{
    return diagnostics_flaw_count(&run->diagnostics, kind);
}

START_TEST(each_record_is_converted_left_out_or_reported)
{
    static const enum event_kind kinds[] = {EVENT_ENTER,   EVENT_LEAVE, EVENT_LEAVE,   EVENT_COUNTER,
                                            EVENT_INSTANT, EVENT_SEND,  EVENT_RECEIVE, EVENT_POST};
    struct memory_run run = {.settings.jobs = 1 + (unsigned)_i % 2};
    uint64_t state = (uint64_t)_i, read[EVENT_LINK + 1] = {0};
    add_noise(&run, &state, kinds, COUNT_OF(kinds), read);
    ck_assert_pstr_eq(memory_convert(&run), NULL);
    struct tally all = run.tally;
    ck_assert_uint_eq(all.states, read[EVENT_ENTER]);
    ck_assert_uint_eq(all.states - flaws(&run, &flaw_closed_by_outer) - flaws(&run, &flaw_open_at_end) +
                          flaws(&run, &flaw_stray_leave),
                      read[EVENT_LEAVE]);
    ck_assert_uint_eq(all.links + flaws(&run, &flaw_unpaired_send), read[EVENT_SEND]);
    ck_assert_uint_eq(all.links + flaws(&run, &flaw_unpaired_receive), read[EVENT_RECEIVE]);
    ck_assert_uint_eq(all.backward_messages, flaws(&run, &flaw_backward));
    ck_assert_uint_eq(all.samples, read[EVENT_COUNTER]);
    ck_assert_uint_eq(all.instants, read[EVENT_INSTANT]);

    /* What --exclude leaves out is what --match keeps. */
    run.settings.no_links = run.settings.no_counters = true;
    parse_pattern("[a-c]", &run.settings.exclude);
    ck_assert_pstr_eq(memory_convert(&run), NULL);
    struct tally kept = run.tally;
    run.settings.match = run.settings.exclude;
    run.settings.exclude = (struct patterns){0};
    ck_assert_pstr_eq(memory_convert(&run), NULL);
    ck_assert_uint_eq(kept.states + run.tally.states, all.states);
    ck_assert_uint_eq(kept.links + kept.samples, 0);
    ck_assert_uint_eq(kept.instants, all.instants);
    memory_free(&run);
}
END_TEST

START_TEST(any_events_and_any_selection_give_valid_paje)
{
    static const enum event_kind kinds[] = {
        EVENT_ENTER,   EVENT_ENTER,     EVENT_LEAVE,       EVENT_TASK_SWITCH,    EVENT_TASK_END,
        EVENT_COUNTER, EVENT_INSTANT,   EVENT_SEND,        EVENT_POST,           EVENT_RECEIVE,
        EVENT_ROOT,    EVENT_SEND_DONE, EVENT_SEND_CANCEL, EVENT_RECEIVE_CANCEL, EVENT_MEMBER};
    struct memory_run run = {0};
    struct settings *settings = &run.settings;
    uint64_t state = (uint64_t)_i, read[EVENT_LINK + 1] = {0};
    add_noise(&run, &state, kinds, COUNT_OF(kinds), read);
    if (test_random(&state, 2))
        settings->from = (struct moment){MOMENT_SHARE, test_random(&state, 50), 100};
    if (test_random(&state, 2))
        settings->to = (struct moment){MOMENT_SHARE, 50 + test_random(&state, 50), 100};
    if (!test_random(&state, 4))
        ranges_add(&settings->ranks, 1, 2);
    settings->min_duration = test_random(&state, 2) ? test_random(&state, 300) : 0;
    settings->max_depth = test_random(&state, 4);
    settings->rebase = test_random(&state, 2);
    settings->fix_clocks = test_random(&state, 2);
    settings->group = test_random(&state, 4);
    ck_assert_pstr_eq(memory_convert(&run), NULL);
    ck_assert(settings->fix_clocks ? !run.tally.backward_messages : run.tally.instants > 0);
    memory_free(&run);
}
END_TEST

/* Ranks pass a token around; each has a clock that is off, drifts, and for odd _i also jumps about. */
START_TEST(fixed_clocks_lose_no_message)
{
    enum {
        ROUNDS = 600,
        STEP = 100000
    };
    struct memory_run run = {.settings.fix_clocks = true};
    uint64_t state = (uint64_t)_i;
    double offsets[3], drifts[3];
    for (int rank = 0; rank < 3; rank++) {
        offsets[rank] = 1e9 + test_random(&state, 50000000);
        drifts[rank] = (test_random(&state, 400) - 200.0) * 1e-6;
    }
    for (int64_t hop = 0; hop < ROUNDS; hop++) {
        uint32_t from = (uint32_t)(hop % 3), to = (from + (_i % 4 < 2 ? 1 : 1 + (uint32_t)(hop / 3 % 2))) % 3;
        int64_t start = (int64_t)(offsets[from] + (1 + drifts[from]) * (double)(hop * STEP));
        int64_t end = (int64_t)(offsets[to] + (1 + drifts[to]) * (double)(hop * STEP + 1000));
        memory_add(&run, EVENT_SEND, start, 2 * from, LINK_PTP)->half.peer = to;
        memory_add(&run, EVENT_RECEIVE, end - (_i % 2 && hop % 50 == 0 ? 40000 : 0), 2 * to, LINK_PTP)
            ->half.peer = from;
    }
    ck_assert_pstr_eq(memory_convert(&run), NULL);
    ck_assert_uint_eq(run.tally.links, ROUNDS);
    ck_assert_uint_eq(run.tally.backward_messages, 0);
    ck_assert_uint_eq(run.diagnostics.flaw_count, 0);
    memory_free(&run);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pipeline");
    TCase *tests = tcase_create("pipeline");
    tcase_add_loop_test(tests, states_are_repaired_by_the_rules, 0, COUNT_OF(scenes));
    tcase_add_loop_test(tests, each_record_is_converted_left_out_or_reported, 0, 40);
    tcase_add_loop_test(tests, any_events_and_any_selection_give_valid_paje, 0, 200);
    tcase_add_loop_test(tests, fixed_clocks_lose_no_message, 0, 40);
    tcase_add_test(tests, a_sample_that_steps_back_keeps_its_time_unless_its_own_type_is_ahead);
    tcase_add_loop_test(tests, leaves_find_their_state_in_a_deep_stack, 0, 8);
    tcase_add_test(tests, any_number_of_links_may_each_end_earlier_than_the_one_before);
    suite_add_tcase(suite, tests);
    return suite;
}
