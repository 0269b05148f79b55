/* The analysis at its limits, which are made small here. */
#include <string.h>

#include "common/analyse/analyse.h"
#include "common/pair/pair.h"
#include "tests/unit/suite.h"

enum {
    CALLS = 32,
    HALVES = 64
};

/* Track and process N are rank N. */
struct run {
    struct stage sink;
    struct diagnostics diagnostics;
    struct stage_context context;
    struct stage *pair, *analyse;
};

static void discard(struct stage *sink, struct events *batch)
{
    (void)sink;
    batch->count = 0;
}

static void start_run(struct run *run, bool whole_messages)
{
    *run = (struct run){.sink.take = discard};
    struct defs *defs = defs_open(&run->diagnostics, false);
    defs->whole_messages = whole_messages;
    for (uint32_t rank = 0; rank < 2; rank++)
        defs_thread(defs, defs_process(defs, 0, rank), 0);
    run->context = (struct stage_context){defs, .diagnostics = &run->diagnostics, .read_until = INT64_MAX};
    run->pair = pair_open(&run->context, (struct pair_plan){1000, 1000, .notices = true});
    struct analyse_plan plan = {
        {INT64_MIN, INT64_MAX, .rebase = 0}, CALLS, HALVES, CALLS / 8, .tracks = false};
    run->analyse = run->pair->next = analyse_open(&run->context, plan);
    run->analyse->next = &run->sink;
}

static void feed(struct run *run, struct event event)
{
    run->pair->take(run->pair, &(struct events){&event, 1, 1});
}

/* Any name with "Send" or "Recv" comes with that half, unless the tag is NONE. */
static void call(struct run *run, uint32_t rank, const char *name, int64_t enter, int64_t leave, uint32_t tag)
{
    feed(run,
         (struct event){enter, rank, defs_value(run->context.defs, MAIN_TYPE, name), .kind = EVENT_ENTER});
    bool sends = strstr(name, "Send");
    if (tag != NONE)
        feed(run,
             (struct event){sends ? enter : leave, rank, LINK_PTP, .kind = sends ? EVENT_SEND : EVENT_RECEIVE,
                            .half = {.peer = !rank, .tag = tag}});
    feed(run, (struct event){leave, rank, NONE, .kind = EVENT_LEAVE});
}

/* Calls of rank 0 that have to be held, from time 100 on. Each sends what is never received. */
static void fill(struct run *run, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        call(run, 0, "MPI_Send", 100 + 2 * i, 101 + 2 * i,
             run->context.defs->whole_messages ? NONE : 1000 + i);
}

static const struct analysis *finish_run(struct run *run)
{
    feed(run, (struct event){.kind = EVENT_END});
    run->pair->finish(run->pair);
    run->analyse->finish(run->analyse);
    return analyse_results(run->analyse);
}

static void free_run(struct run *run)
{
    run->pair->close(run->pair);
    run->analyse->close(run->analyse);
    defs_close(run->context.defs);
    diagnostics_free(&run->diagnostics);
}

START_TEST(a_receive_that_waits_too_long_for_its_send_is_told)
{
    struct run run;
    start_run(&run, false);
    call(&run, 1, "MPI_Recv", 0, 10, 0);
    fill(&run, _i ? CALLS : CALLS - 2);
    call(&run, 0, "MPI_Send", 5000, 5001, 0);
    const struct waits *waits = &finish_run(&run)->waits[WAIT_LATE_SENDER];
    ck_assert_int_eq((int64_t)waits->time, _i ? 0 : 10);
    ck_assert_int_eq(waits->lower_bound != NULL, _i);
    ck_assert_int_eq((int)diagnostics_flaw_count(&run.diagnostics, &flaw_late_partner), _i);
    free_run(&run);
}
END_TEST

START_TEST(lost_and_early_sends_past_the_limits_change_no_wait)
{
    struct run run;
    start_run(&run, false);
    call(&run, 0, "MPI_Send", 0, 1, 0);
    fill(&run, CALLS + 4);
    call(&run, 1, "MPI_Recv", 400, 401, 0);
    for (uint32_t i = 0; i < 10 * HALVES; i++)
        call(&run, 0, "MPI_Send", 1000 + i, 1001 + i, 1);
    call(&run, 0, "MPI_Send", 5007, 5008, 0);
    call(&run, 1, "MPI_Recv", 5000, 5010, 0);
    ck_assert_int_eq((int64_t)finish_run(&run)->waits[WAIT_LATE_SENDER].time, 7);
    ck_assert_uint_eq(diagnostics_flaw_count(&run.diagnostics, &flaw_late_partner), 0);
    free_run(&run);
}
END_TEST

START_TEST(a_collective_whose_members_end_too_far_apart_is_absent)
{
    struct run run;
    start_run(&run, false);
    call(&run, 1, "MPI_Init", 0, 0, NONE);
    call(&run, 0, "MPI_Barrier", 0, 10, NONE);
    fill(&run, _i ? CALLS : CALLS - 2);
    call(&run, 1, "MPI_Barrier", 4, 5000, NONE);
    const struct waits *waits = &finish_run(&run)->waits[WAIT_BARRIER];
    ck_assert_int_eq((int64_t)waits->time, _i ? 0 : 4);
    ck_assert_int_eq(waits->absent && strstr(waits->absent, "too far apart"), _i);
    free_run(&run);
}
END_TEST

START_TEST(a_whole_message_whose_calls_are_forgotten_is_told)
{
    struct run run;
    start_run(&run, true);
    call(&run, 1, "MPI_Irecv", 6, 7, NONE);
    call(&run, 0, "MPI_Send", 0, 10, NONE);
    fill(&run, _i ? CALLS : 1);
    call(&run, 1, "MPI_Wait", 5000, 5001, NONE);
    feed(&run, (struct event){5001, 0, LINK_PTP, EVENT_LINK, .link = {.duration = 5001, .to = 1}});
    feed(&run,
         (struct event){5001, 1, LINK_PTP, EVENT_LINK, FLAG_POSTING, .link = {.duration = 4995, .to = 1}});
    ck_assert_int_eq((int64_t)finish_run(&run)->waits[WAIT_LATE_RECEIVER].time, _i ? 0 : 6);
    ck_assert_int_eq(diagnostics_flaw_count(&run.diagnostics, &flaw_late_partner) > 0, _i);
    free_run(&run);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("analyse");
    TCase *tests = tcase_create("limits");
    tcase_add_loop_test(tests, a_receive_that_waits_too_long_for_its_send_is_told, 0, 2);
    tcase_add_test(tests, lost_and_early_sends_past_the_limits_change_no_wait);
    tcase_add_loop_test(tests, a_collective_whose_members_end_too_far_apart_is_absent, 0, 2);
    tcase_add_loop_test(tests, a_whole_message_whose_calls_are_forgotten_is_told, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
