/* Perfetto's native trace: a protobuf of packets, each with one track's description or one event. */
#include "common/write/digits.h"
#include "common/write/perfetto/flows.h"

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
};

static void *perfetto_open(struct writing *writing)
{
    const struct perfetto_options *options = writing->options;
    struct perfetto *perfetto = mem_zeroed(1, sizeof *perfetto);
    packets_open(&perfetto->packets, writing);
    tracks_open(&perfetto->tracks, &perfetto->packets, writing->layout);
    perfetto->slices =
        (struct slices){writing, &perfetto->packets, &perfetto->tracks,
                        .instants_only = options->flow_instants || writing->settings->no_states};
    return perfetto;
}

static void add_counter_value(struct buffer *fields, struct number number)
{
    if (number.form == NUMBER_INTEGER || (number.form == NUMBER_WHOLE && number.whole <= INT64_MAX))
        proto_varint(fields, TRACK_EVENT_INTEGER, number.whole);
    else
        proto_fixed(fields, TRACK_EVENT_REAL, number_real(number_as_real(number)).whole);
}

static void write_sample(struct perfetto *perfetto, const struct event *event)
{
    struct packets *packets = &perfetto->packets;
    bool counter = event->kind == EVENT_COUNTER;
    uint64_t uuid = tracks_for_samples(&perfetto->tracks, event->track, event->sample.type);
    if (counter) {
        add_counter_value(&packets->fields, event->sample.number);
    } else if (event->value == NONE) {
        char text[64];
        proto_bytes(&packets->fields, TRACK_EVENT_NAME, text,
                    (size_t)(put_number(text, event->sample.number) - text));
    }
    if (event->attributes)
        packets_add_attributes(packets, event, 0);
    packets_write_gathered(packets, (struct track_event){event->time, counter ? TRACK_COUNTER : TRACK_INSTANT,
                                                         counter ? NONE : event->value, .uuid = uuid});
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
            write_sample(perfetto, event);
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
