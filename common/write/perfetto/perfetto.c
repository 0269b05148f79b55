/* Perfetto's native trace: a protobuf of packets, each with one track's description or one event. */
#include "common/write/perfetto/flows.h"
#include "common/write/perfetto/samples.h"

static const struct flaw_kind flaw_backward_flow = {
    .what = "links that end before they start",
    .advice = "Perfetto has no backward flows, so its output lacks them; try --fix-clocks"};
static const struct flaw_kind note_missed_slice = {.what = "ends of links that came long after their states",
                                                   .advice =
                                                       "in Perfetto, each hangs on an instant at its time",
                                                   .harmless = true};

struct perfetto_options {
    bool flow_instants;
};

struct perfetto {
    struct packets packets;
    struct tracks tracks;
    struct slices slices;
    struct samples samples;
};

static void *perfetto_open(struct writing *writing)
{
    const struct perfetto_options *options = writing->options;
    struct perfetto *perfetto = mem_zeroed(1, sizeof *perfetto);
    packets_open(&perfetto->packets, writing);
    tracks_open(&perfetto->tracks, &perfetto->packets, writing->layout);
    perfetto->samples.tracks = &perfetto->tracks;
    perfetto->slices =
        (struct slices){writing, &perfetto->packets, &perfetto->tracks,
                        .instants_only = options->flow_instants || writing->settings->no_states};
    return perfetto;
}

static void perfetto_write(void *writer, const struct event *events, size_t count)
{
    struct perfetto *perfetto = writer;
    for (const struct event *event = events, *end = count ? event + count : event; event != end; event++) {
        if (event->kind <= EVENT_LEAVE &&
            (event = slices_take_boundaries(&perfetto->slices, event, end)) == end)
            break;
        if (event->kind == EVENT_LINK)
            flows_take_link(&perfetto->slices, event);
        else if (event->kind == EVENT_COUNTER || event->kind == EVENT_INSTANT)
            samples_write(&perfetto->samples, event);
    }
    flows_end_batch(&perfetto->slices);
}

static void perfetto_close(void *writer)
{
    struct perfetto *perfetto = writer;
    struct diagnostics *diagnostics = perfetto->slices.writing->diagnostics;
    flows_finish(&perfetto->slices);
    slices_close(&perfetto->slices);
    diagnostics_flaw(diagnostics, &flaw_backward_flow, perfetto->slices.backward);
    diagnostics_flaw(diagnostics, &note_missed_slice, perfetto->slices.missed);
    samples_close(&perfetto->samples);
    tracks_close(&perfetto->tracks);
    packets_close(&perfetto->packets);
    free(perfetto);
}

static const struct option_spec perfetto_option_specs[] = {
    {"flow-instants", 0, NULL, parse_flag, offsetof(struct perfetto_options, flow_instants),
     .help = "join instants at a link's times, not its states"},
    {0},
};

const struct writer perfetto_writer = {
    .name = "perfetto",
    .suffixes = {".pftrace", ".perfetto-trace"},
    .needs = NEED_ATTRIBUTES,
    .options = perfetto_option_specs,
    .options_size = sizeof(struct perfetto_options),
    .open = perfetto_open,
    .write = perfetto_write,
    .close = perfetto_close,
};
