#include "common/run/named_window.h"

#include <inttypes.h>

#include "common/base/nearest_names.h"
#include "common/clocks/correction.h"
#include "common/model/plain_names.h"
#include "common/select/select.h"

enum name_verdict {
    NAME_NOT_MET,
    NAME_MATCHES,
    NAME_DIFFERS,
};

/* The matching calls of one track. One that lies inside another is a part of that one. */
struct track_calls {
    uint64_t count;
    size_t depth; /* Of the open states from the current call inwards; 0 outside a call. */
};

struct window_finder {
    struct stage stage;
    const struct settings *settings;
    struct stage *select; /* It is only asked about tracks. */
    struct plain_names plain;
    uint8_t *verdicts; /* By value. */
    size_t verdict_capacity;
    struct track_calls *tracks;
    size_t track_capacity;
    uint64_t most_calls;
    int64_t from, to;
};

static bool name_matches(struct window_finder *finder, uint32_t value)
{
    GROW_TO(finder->verdicts, finder->verdict_capacity, value);
    if (UNLIKELY(finder->verdicts[value] == NAME_NOT_MET))
        finder->verdicts[value] =
            patterns_match(&finder->settings->during, value_at(finder->plain.defs, value)->name,
                           plain_value_name(&finder->plain, value))
                ? NAME_MATCHES
                : NAME_DIFFERS;
    return finder->verdicts[value] == NAME_MATCHES;
}

static void take_call_edge(struct window_finder *finder, const struct track_calls *calls, int64_t time)
{
    const struct range *nth = &finder->settings->nth;
    finder->most_calls = MAX(finder->most_calls, calls->count);
    if (nth->first && (calls->count < nth->first || calls->count > nth->last))
        return;
    finder->from = MIN(finder->from, time);
    finder->to = MAX(finder->to, time);
}

static void find_calls(struct stage *stage, struct events *batch)
{
    struct window_finder *finder = (struct window_finder *)stage;
    for (const struct event *event = batch->items; event < batch->items + batch->count; event++) {
        if (!event_depth_change(event))
            continue;
        GROW_TO(finder->tracks, finder->track_capacity, event->track);
        struct track_calls *calls = &finder->tracks[event->track];
        if (calls->depth) {
            calls->depth += (size_t)event_depth_change(event);
            if (!calls->depth)
                take_call_edge(finder, calls, event->time);
        } else if (event->kind == EVENT_ENTER && select_keeps_track(finder->select, event->track) &&
                   name_matches(finder, event->value)) {
            *calls = (struct track_calls){calls->count + 1, 1};
            take_call_edge(finder, calls, event->time);
        }
    }
}

static void refuse_no_call(const struct window_finder *finder, struct diagnostics *diagnostics)
{
    const struct settings *settings = finder->settings;
    if (finder->most_calls) {
        diagnostics_usage(diagnostics,
                          "--nth %" PRIu64 ": no timeline has more than %" PRIu64
                          " of the states that --during matches",
                          settings->nth.first, finder->most_calls);
        return;
    }
    struct nearest_names nearest = {.wanted = settings->during.last};
    for (uint32_t value = 0; value < finder->verdict_capacity; value++)
        if (finder->verdicts[value] == NAME_DIFFERS)
            nearest_names_offer(&nearest, value_at(finder->plain.defs, value)->name);
    char *names = nearest_names_text(&nearest);
    if (names)
        diagnostics_usage(diagnostics, "--during: no state matches '%s'; did you mean %s?", nearest.wanted,
                          names);
    else
        diagnostics_usage(diagnostics,
                          "--during: no state matches '%s'; the chosen timelines have none at all",
                          nearest.wanted);
    free(names);
}

void find_named_window(struct first_reading reading, struct settings *settings)
{
    struct pass *pass = &reading.pass;
    struct window_finder finder = {{.take = find_calls}, settings, .from = INT64_MAX, .to = INT64_MIN};
    if (first_reading_open(&reading)) {
        finder.plain.defs = pass->context.defs;
        finder.select = select_open(&pass->context, (struct time_window){0}, &reading.job->hostfile);
        if (reading.retiming.apply)
            pass_add_stage(pass, correction_open_stage(pass->context.defs));
        pass_add_stage(pass, &finder.stage);
        pass_run(pass);
        if (finder.from > finder.to)
            refuse_no_call(&finder, reading.job->files->diagnostics);
        settings->from = (struct moment){MOMENT_TIME, .amount = finder.from};
        settings->to = (struct moment){MOMENT_TIME, .amount = finder.to};
        finder.select->close(finder.select);
    }
    first_reading_close(&reading);
    plain_names_free(&finder.plain);
    free(finder.verdicts);
    free(finder.tracks);
}
