#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/pair/pair.h"
#include "tests/unit/suite.h"

/* Track and process N are rank N. */
struct bench {
    struct stage sink;
    struct diagnostics diagnostics;
    struct defs *defs;
    struct stage_context context;
    struct events out;
    struct stage *pair;
    char arrows[256]; /* "FROM@START>TO@END" each. */
};

enum {
    COLLECTIVE = LINK_FORK + 1
};

static void collect(struct stage *sink, struct events *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        events_copy(&((struct bench *)sink)->out, &batch->items[i]);
}

static void begin(struct bench *bench, struct pair_plan plan)
{
    *bench = (struct bench){.sink.take = collect, .defs = defs_open(&bench->diagnostics, false)};
    defs_link_value(bench->defs, LINK_TYPE, "1TA", LINK_IS_COLLECTIVE, NONE);
    for (uint32_t rank = 0; rank < 4; rank++)
        defs_thread(bench->defs, defs_process(bench->defs, 0, rank), 0);
    bench->context =
        (struct stage_context){bench->defs, .diagnostics = &bench->diagnostics, .read_until = INT64_MAX};
    bench->pair = pair_open(&bench->context, plan);
    bench->pair->next = &bench->sink;
}

static void take(struct bench *bench, struct event event)
{
    bench->pair->take(bench->pair, &(struct events){&event, 1, 1});
}

static void finish(struct bench *bench)
{
    take(bench, (struct event){.kind = EVENT_END});
    bench->pair->finish(bench->pair);
    for (size_t i = 0, length = 0; i < bench->out.count && length < sizeof bench->arrows - 64; i++) {
        const struct event *link = &bench->out.items[i];
        length += (size_t)sprintf(bench->arrows + length, "%s%u@%" PRId64 ">%u@%" PRId64, i ? " " : "",
                                  link->track, link_start(link), link->link.to, link_end(link));
    }
}

static void end(struct bench *bench)
{
    bench->pair->close(bench->pair);
    events_free(&bench->out);
    defs_close(bench->defs);
    diagnostics_free(&bench->diagnostics);
}

static const struct pair_plan roomy = {.unpaired = 1000, .look_ahead = 1000};

#define SEND(at, ...)                                                             \
    {                                                                             \
        .time = (at), .track = 0, .half.peer = 1, .kind = EVENT_SEND, __VA_ARGS__ \
    }
#define RECEIVE(at, ...)                                                             \
    {                                                                                \
        .time = (at), .track = 1, .half.peer = 0, .kind = EVENT_RECEIVE, __VA_ARGS__ \
    }
#define REQUEST(number) .flags = FLAG_REQUEST, .half.request = (number)
#define ON(rank, what, at, number)                                              \
    {                                                                           \
        .time = (at), .track = (rank), .kind = (what), .half.request = (number) \
    }
#define ROOT(inward, at, size)                                            \
    {                                                                     \
        .time = (at), .kind = EVENT_ROOT, .value = COLLECTIVE, .group = { \
            .members = (size),                                            \
            .to_root = (inward)                                           \
        }                                                                 \
    }
#define MEMBER(inward, at, rank)                                                                            \
    {                                                                                                       \
        .time = (at), .track = (rank), .kind = EVENT_MEMBER, .value = COLLECTIVE, .group.to_root = (inward) \
    }

static const struct scene {
    const char *arrows;
    struct event events[8]; /* Up to one at time 0. */
} scenes[] = {
    /* Tags and communicators keep messages apart. */
    {"0@2>1@4 0@3>1@5 0@1>1@6",
     {SEND(1, .half.tag = 1), SEND(2, .half.tag = 2), SEND(3, .half.tag = 1, .half.comm = 9),
      RECEIVE(4, .half.tag = 2), RECEIVE(5, .half.tag = 1, .half.comm = 9), RECEIVE(6, .half.tag = 1)}},
    /* One received before it is sent is kept, at the turn of its send. */
    {"0@2>1@3 0@4>1@1",
     {RECEIVE(1, .half.tag = 1), SEND(2, .half.tag = 2), RECEIVE(3, .half.tag = 2), SEND(4, .half.tag = 1)}},
    /* Receives pair in the order of their posting. */
    {"0@4>1@5 0@3>1@6",
     {ON(1, EVENT_POST, 1, 7), ON(1, EVENT_POST, 2, 8), SEND(3, .half.tag = 0), SEND(4, .half.tag = 0),
      RECEIVE(5, REQUEST(8)), RECEIVE(6, REQUEST(7))}},
    /* A blocking receive comes after one posted before it. */
    {"0@3>1@4 0@2>1@5",
     {ON(1, EVENT_POST, 1, 7), SEND(2, .half.tag = 0), SEND(3, .half.tag = 0), RECEIVE(4, .half.tag = 0),
      RECEIVE(5, REQUEST(7))}},
    /* A send may be cancelled after the next one has been received. */
    {"0@2>1@3",
     {SEND(1, REQUEST(7)), SEND(2, .half.tag = 0), RECEIVE(3, .half.tag = 0),
      ON(0, EVENT_SEND_CANCEL, 4, 7)}},
    /* A request that is cancelled, reused or never completed takes no message. */
    {"0@5>1@6",
     {ON(1, EVENT_POST, 1, 6), ON(1, EVENT_POST, 2, 7), ON(1, EVENT_RECEIVE_CANCEL, 3, 7),
      ON(1, EVENT_POST, 4, 7), SEND(5, REQUEST(7)), RECEIVE(6, REQUEST(7))}},
    /* A member passes over a call that it had no part in. */
    {"0@1>1@2 0@3>2@4 0@3>1@5",
     {ROOT(false, 1, 2), MEMBER(false, 2, 1), ROOT(false, 3, 3), MEMBER(false, 4, 2), MEMBER(false, 5, 1)}},
    /* A member may be calls ahead of its root. */
    {"1@1>0@4 2@3>0@4 1@2>0@5 2@6>0@5",
     {MEMBER(true, 1, 1), MEMBER(true, 2, 1), MEMBER(true, 3, 2), ROOT(true, 4, 3), ROOT(true, 5, 3),
      MEMBER(true, 6, 2)}},
};

START_TEST(halves_pair_as_mpi_matches_them)
{
    struct bench bench;
    begin(&bench, roomy);
    for (const struct event *event = scenes[_i].events; event->time; event++)
        take(&bench, *event);
    finish(&bench);
    ck_assert_str_eq(bench.arrows, scenes[_i].arrows);
    ck_assert_uint_eq(bench.diagnostics.flaw_count,
                      diagnostics_flaw_count(&bench.diagnostics, &flaw_backward) +
                          diagnostics_flaw_count(&bench.diagnostics, &flaw_backward_other));
    end(&bench);
}
END_TEST

START_TEST(a_request_that_never_completes_holds_up_only_so_much)
{
    struct bench bench;
    begin(&bench, (struct pair_plan){.unpaired = 1000, .look_ahead = 16});
    take(&bench, (struct event)ON(1, EVENT_POST, 1, 7));
    for (int64_t i = 1; i <= 100; i++) {
        take(&bench, (struct event)SEND(2 * i, .half.tag = 0));
        take(&bench, (struct event)RECEIVE(2 * i + 1, .half.tag = 0));
        ck_assert_uint_eq(bench.out.count, i < 8 ? 0 : (size_t)i);
    }
    take(&bench, (struct event)RECEIVE(300, REQUEST(7)));
    finish(&bench);
    ck_assert_uint_eq(diagnostics_flaw_count(&bench.diagnostics, &flaw_late_request), 1);
    end(&bench);
}
END_TEST

/* As in a trace of EZTrace: a request is posted again and again, and never completes. */
START_TEST(sends_to_receives_that_never_complete_are_counted_and_others_still_pair)
{
    enum {
        LOST = 50000
    };
    struct bench bench;
    begin(&bench, (struct pair_plan){.unpaired = 30000, .look_ahead = 64});
    take(&bench, (struct event)SEND(1, .half.tag = 1));
    for (uint32_t i = 0; i < LOST; i++) {
        take(&bench, (struct event){.time = 2 + i, .track = 1, .kind = EVENT_POST, .half.request = 7});
        take(&bench, (struct event)SEND(2 + i, .half.tag = 0));
    }
    take(&bench, (struct event)RECEIVE(60000, .half.tag = 1));
    finish(&bench);
    ck_assert_str_eq(bench.arrows, "0@1>1@60000");
    ck_assert_uint_eq(bench.diagnostics.flaw_count, 1);
    ck_assert_str_eq(bench.diagnostics.flaws[0].kind->what, flaw_unpaired_send.what);
    ck_assert_uint_eq(bench.diagnostics.flaws[0].count, LOST);
    end(&bench);
}
END_TEST

/* With one tag, or with a tag for each message. */
START_TEST(halves_given_up_are_counted_and_the_rest_pair_rightly)
{
    enum {
        MESSAGES = 500
    };
    struct bench bench;
    begin(&bench, (struct pair_plan){.unpaired = 64, .look_ahead = 64});
    for (uint32_t i = 0; i < MESSAGES; i++)
        take(&bench, (struct event)SEND(1 + i, .half.tag = _i ? i : 0));
    for (uint32_t i = 0; i < MESSAGES; i++) {
        uint32_t message = _i ? MESSAGES - 1 - i : i;
        take(&bench, (struct event)RECEIVE(1001 + message, .half.tag = _i ? message : 0));
    }
    finish(&bench);
    ck_assert_uint_ge(bench.out.count, 32);
    ck_assert_uint_le(bench.out.count, 64);
    for (size_t i = 0; i < bench.out.count; i++)
        ck_assert_int_eq(bench.out.items[i].link.duration, 1000);
    ck_assert_uint_eq(2 * bench.out.count + diagnostics_flaw_count(&bench.diagnostics, &flaw_given_up) +
                          diagnostics_flaw_count(&bench.diagnostics, &flaw_unpaired_receive),
                      (size_t)2 * MESSAGES);
    end(&bench);
}
END_TEST

/* Call number k of rank 0 or 1 happens at `start` + k. */
static void take_call(struct bench *bench, uint32_t rank, bool inward, int64_t start, int64_t k,
                      uint64_t comms)
{
    struct event event =
        rank ? (struct event)MEMBER(inward, start + k, 1) : (struct event)ROOT(inward, start + k, 2);
    event.group.comm = comms ? 1 + (uint64_t)k % comms : 0;
    take(bench, event);
}

/* The root or the member leads, either way, by little or much, on one communicator or on many. */
START_TEST(a_collective_pairs_rightly_or_is_counted_however_far_one_side_leads)
{
    const int64_t calls = 3000, lead = (int64_t[]){3, 20, 150, 700, calls}[_i % 5];
    const uint64_t comms = (uint64_t[]){0, 1, 7, 300, (uint64_t)calls}[_i / 5 % 5];
    const uint32_t leader = (uint32_t)_i / 25 % 2;
    const bool inward = _i / 50;
    struct bench bench;
    begin(&bench, (struct pair_plan){.unpaired = 256, .look_ahead = 64});
    for (int64_t k = 0; k < calls + lead; k++) {
        if (k < calls)
            take_call(&bench, leader, inward, 0, k, comms);
        if (k >= lead)
            take_call(&bench, !leader, inward, lead, k - lead, comms);
    }
    finish(&bench);
    for (size_t i = 0; i < bench.out.count; i++)
        ck_assert_int_eq(bench.out.items[i].link.duration, leader == inward ? lead : -lead);
    bool whole = bench.out.count == (size_t)calls;
    ck_assert(whole || lead > 20);
    ck_assert(whole != (diagnostics_flaw_count(&bench.diagnostics, &flaw_given_up) > 0));
    ck_assert_uint_eq(diagnostics_flaw_count(&bench.diagnostics, &flaw_backward_other),
                      leader == inward ? 0 : bench.out.count);
    end(&bench);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pair");
    TCase *tests = tcase_create("pair");
    tcase_add_loop_test(tests, halves_pair_as_mpi_matches_them, 0, COUNT_OF(scenes));
    tcase_add_test(tests, a_request_that_never_completes_holds_up_only_so_much);
    tcase_add_test(tests, sends_to_receives_that_never_complete_are_counted_and_others_still_pair);
    tcase_add_loop_test(tests, halves_given_up_are_counted_and_the_rest_pair_rightly, 0, 2);
    tcase_add_loop_test(tests, a_collective_pairs_rightly_or_is_counted_however_far_one_side_leads, 0, 100);
    suite_add_tcase(suite, tests);
    return suite;
}
