#include "common/analyse/members.h"

struct member member_of(const struct call *call, const struct call_notes *notes, uint64_t position)
{
    struct member member = {call->enter, call->enter,  call->leave,   call->work_before,
                            position,    call->thread, .sends = true, .receives = true};
    const struct event *event = &notes->collective;
    if (!notes->has_collective || call->traits.wait == WAIT_FINALIZE)
        return member;
    if (notes->has_begin) {
        member.begin = MIN(MAX(notes->begin, call->enter), call->leave);
        member.end = MIN(MAX(event->time, member.begin), call->leave);
    }
    member.root = event->collective.root == call->thread->process;
    if (event->flags & FLAG_SIZE && call->traits.wait != WAIT_BARRIER) {
        member.sends = event->collective.sent > 0;
        member.receives = event->collective.received > 0;
    }
    return member;
}

static void keep_later(struct member *best, const struct member *member)
{
    if (!best->thread || member->begin > best->begin)
        *best = *member;
}

bool members_choose_leaders(struct instance *instance)
{
    struct member last = {0}, last_sender = {0}, first_other = {0}, root = {0};
    int64_t first_end = INT64_MAX;
    for (const struct member *member = instance->members; member < instance->members + instance->count;
         member++) {
        keep_later(&last, member);
        if (member->sends)
            keep_later(&last_sender, member);
        if (member->root)
            root = *member;
        else if (member->sends && (!first_other.thread || member->begin < first_other.begin))
            first_other = *member;
        first_end = MIN(first_end, member->end);
    }
    enum wait_kind kind = instance->traits.wait;
    instance->leader = kind == WAIT_LATE_BROADCAST ? root : last_sender.thread ? last_sender : last;
    instance->awaited = kind == WAIT_LATE_BROADCAST ? root
                        : kind == WAIT_EARLY_REDUCE ? first_other
                                                    : last_sender;
    instance->held = instance->leader.begin <= first_end;
    return root.thread;
}

static int compare_enters(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    return COMPARE(a->enter, b->enter);
}

void members_sort(struct instance *instance, struct calls *calls)
{
    int64_t last_enter = INT64_MIN, first_end = INT64_MAX;
    for (size_t i = 0; i < instance->count; i++) {
        last_enter = MAX(last_enter, instance->members[i].enter);
        first_end = MIN(first_end, instance->members[i].end);
    }
    if (last_enter < first_end)
        return;
    qsort(instance->members, instance->count, sizeof *instance->members, compare_enters);
    for (uint32_t i = 0; i < instance->count; i++)
        calls_at(calls, instance->members[i].position)->member = i;
}
