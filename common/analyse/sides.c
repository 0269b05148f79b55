#include "common/analyse/sides.h"

struct early_steps {
    struct early_step {
        struct side *side;
        struct step_record record;
    } * items;
    size_t count, capacity;
};

struct side *sides_add(struct sides *sides, enum part_kind kind)
{
    struct side *side = recycler_take(&sides->store, sizeof *side);
    *side = (struct side){.part.kind = kind, .birth = sides->births++, .references = 1};
    return side;
}

static void count_gaps(struct sides *sides, const struct side *send, const struct side *receive)
{
    const struct call *sent = send->part.calls[STEP_START], *send_done = send->part.calls[STEP_FINISH];
    const struct call *posted = receive->part.calls[STEP_START];
    sides->no_sender += receive->part.calls[STEP_FINISH] && !sent;
    sides->no_receiver += sent && !(posted && send_done);
    bool sender_waited = posted && send_done && posted->enter < send_done->leave &&
                         (posted->enter > send_done->enter || send->large);
    sides->late += (receive->forced && sent) || (send->forced && sender_waited);
}

static void free_side(struct sides *sides, struct side *side)
{
    threads_release_call(sides->threads, side->part.calls[STEP_START]);
    threads_release_call(sides->threads, side->part.calls[STEP_FINISH]);
    recycler_give_back(&sides->store, side);
}

void sides_release(struct sides *sides, struct side *side)
{
    struct side *partner = side->partner;
    if (--side->references || (partner && partner->references))
        return;
    bool receives = side->part.kind == PART_RECEIVE;
    sides->lone_sends += !partner && !receives;
    if (partner) {
        count_gaps(sides, receives ? partner : side, receives ? side : partner);
        free_side(sides, partner);
    } else if (side->part.calls[STEP_FINISH]) {
        ++*(receives ? &sides->no_sender : &sides->no_receiver);
    }
    free_side(sides, side);
}

static void give_step(struct side *side, enum step step, struct call *call)
{
    call_take_step(call, &side->part, step);
    side->placing[step] = false;
    if (step == STEP_FINISH)
        side->references++;
}

/* A blocking call takes both steps of its side. */
static void give_to_call(struct sides *sides, struct side *side, enum step step, struct call *call)
{
    bool receives = side->part.kind == PART_RECEIVE, moves_data = receives == (step == STEP_FINISH);
    enum step other = step == STEP_START ? STEP_FINISH : STEP_START;
    give_step(side, step, call);
    if (moves_data && !side->part.calls[other] &&
        call_is(call, receives ? BLOCKING_RECEIVES : BLOCKING_SENDS))
        give_step(side, other, call);
    *(receives ? &call->receives : &call->sends) = true;
    threads_queue_call(sides->threads, call);
}

static void give_to_stand_in(struct sides *sides, struct side *side, struct step_record record,
                             struct thread *thread)
{
    struct call **calls = side->part.calls;
    calls[record.step] = threads_stand_in(sides->threads, thread, record.time);
    if (side->part.kind == PART_SEND && !calls[STEP_FINISH])
        calls[STEP_FINISH] = call_hold(calls[STEP_START]);
    side->forced = calls[STEP_FINISH] && calls[STEP_FINISH]->state == CALL_IS_STAND_IN;
}

static bool can_take_step(const struct call *call, struct step_record record)
{
    return call && call->enter <= record.time && record.time <= call->leave && call_is(call, record.kinds);
}

enum {
    SCORE_FULL = 1,
    SCORE_HOLDS,
    SCORE_BEGINS,
};

/* The best call so far for a step whose time lies where calls touch. */
struct choice {
    struct call *call;
    int score;
};

/* A call that can have only one such message gets no second while another has none. A send is recorded as its
 * call begins. Otherwise the first call counts. */
static void consider_call(struct choice *choice, struct call *call, const struct side *side,
                          struct step_record record)
{
    if (!can_take_step(call, record))
        return;
    bool receives = side->part.kind == PART_RECEIVE;
    bool full = (receives ? call->receives : call->sends) &&
                !call_is(call, 1 << CALL_WAIT | 1 << CALL_TEST | 1 << CALL_START_EITHER);
    int score = full                                                      ? SCORE_FULL
                : record.step == STEP_START && call->enter == record.time ? SCORE_BEGINS
                                                                          : SCORE_HOLDS;
    if (score > choice->score)
        *choice = (struct choice){call, score};
}

/* The order of the records tells the call of a half. That of a whole message has only its time to go by. */
static struct call *find_call(const struct sides *sides, const struct thread *thread, const struct side *side,
                              struct step_record record)
{
    if (!sides->threads->defs->whole_messages && can_take_step(thread->open, record))
        return thread->open;
    struct choice choice = {0};
    const struct call_queue *queued = &thread->queued;
    for (size_t i = call_queue_search(queued, record.time); i < queued->end; i++) {
        consider_call(&choice, queued->items[i].call, side, record);
        if (queued->items[i].time > record.time)
            break;
    }
    if (thread->last && thread->last->state == CALL_HAS_ENDED)
        consider_call(&choice, thread->last, side, record);
    consider_call(&choice, thread->open, side, record);
    bool next_may_come = choice.call && choice.score == SCORE_FULL && choice.call == thread->last &&
                         choice.call->leave == record.time;
    return next_may_come ? NULL : choice.call;
}

/* Gives the steps to the call if they lie in it. It may be NULL. Forgets those that come before it. */
static void place_early_steps(struct sides *sides, struct early_steps *steps, struct call *call)
{
    size_t kept = 0;
    for (size_t i = 0; i < steps->count; i++) {
        struct early_step step = steps->items[i];
        if (call && step.side->placing[step.record.step]) {
            if (can_take_step(call, step.record)) {
                give_to_call(sides, step.side, step.record.step, call);
            } else if (step.record.time >= call->leave) {
                steps->items[kept++] = step;
                continue;
            }
        }
        step.side->placing[step.record.step] = false;
        sides_release(sides, step.side);
    }
    sides->early_count -= steps->count - kept;
    steps->count = kept;
}

void sides_end_call(struct sides *sides, struct call *call)
{
    if (sides->early_count && call->thread->index < sides->early_capacity)
        place_early_steps(sides, &sides->early[call->thread->index], call);
}

void sides_forget_early_steps(struct sides *sides)
{
    for (size_t i = 0; i < sides->early_capacity; i++)
        place_early_steps(sides, &sides->early[i], NULL);
}

static void add_early_step(struct sides *sides, const struct thread *thread, struct early_step step)
{
    if (UNLIKELY(sides->early_count >= sides->limit))
        sides_forget_early_steps(sides);
    GROW_TO(sides->early, sides->early_capacity, thread->index);
    struct early_steps *steps = &sides->early[thread->index];
    GROW_TO(steps->items, steps->capacity, steps->count);
    steps->items[steps->count++] = step;
    step.side->placing[step.record.step] = true;
    step.side->references++;
    sides->early_count++;
}

void sides_place_step(struct sides *sides, struct side *side, struct step_record record)
{
    struct thread *thread = threads_find(sides->threads, record.track);
    if (!thread || side->part.calls[record.step])
        return;
    struct call *call = find_call(sides, thread, side, record);
    /* A whole message may come before the states of its time, so the open call may yet end before that. */
    if (call && (call != thread->open || !sides->threads->defs->whole_messages))
        give_to_call(sides, side, record.step, call);
    else if (!call && record.time <= thread->settled_until)
        give_to_stand_in(sides, side, record, thread);
    else if (!thread->last || record.time >= thread->last->leave)
        add_early_step(sides, thread, (struct early_step){side, record});
}

void sides_free(struct sides *sides)
{
    for (size_t i = 0; i < sides->early_capacity; i++)
        free(sides->early[i].items);
    free(sides->early);
    arena_free(&sides->store.arena);
}
