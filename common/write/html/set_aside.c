#include "common/write/html/set_aside.h"

/* A state starts, or with NONE the innermost ends. */
struct track_mark {
    int64_t time;
    uint32_t track, value;
};

struct player {
    void (*take)(void *user, const void *event);
    void *user;
};

void set_aside_add(struct set_aside *aside, const struct chart *chart, const struct event *events,
                   size_t count)
{
    for (const struct event *event = events; event < events + count; event++) {
        bool drawn = chart_row_of(chart, event->track);
        if (event->kind <= EVENT_LEAVE && !drawn && track_at(chart->defs, event->track)->process != NONE) {
            struct track_mark mark = {event->time, event->track,
                                      event->kind == EVENT_ENTER ? event->value : NONE};
            tape_add(&aside->marks, &mark, sizeof mark);
        } else if (event->kind == EVENT_LINK && !(drawn && chart_row_of(chart, event->link.to))) {
            tape_add(&aside->links, event, sizeof *event);
        }
    }
}

static void play_mark(void *user, const void *record)
{
    const struct player *player = user;
    const struct track_mark *mark = record;
    struct event event = {.time = mark->time,
                          .track = mark->track,
                          .value = mark->value,
                          .kind = mark->value == NONE ? EVENT_LEAVE : EVENT_ENTER};
    player->take(player->user, &event);
}

void set_aside_play(struct set_aside *aside, void (*take)(void *user, const void *event), void *user)
{
    tape_play(&aside->marks, sizeof(struct track_mark), play_mark, &(struct player){take, user});
    tape_play(&aside->links, sizeof(struct event), take, user);
}

void set_aside_free(struct set_aside *aside, struct diagnostics *diagnostics)
{
    tape_free(&aside->marks, diagnostics);
    tape_free(&aside->links, diagnostics);
}
