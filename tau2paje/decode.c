#include "tau2paje/decode.h"

#include <inttypes.h>

uint32_t decoder_process(struct decoder *decoder, uint32_t node)
{
    if (UNLIKELY(!decoder->processes[node]))
        decoder->processes[node] = defs_process(decoder->reading->defs, 0, node) + 1;
    return decoder->processes[node] - 1;
}

static uint32_t decoder_track(struct decoder *decoder, uint32_t place)
{
    struct defs *defs = decoder->reading->defs;
    uint32_t known = defs->tracks.count, node = place >> 16, number = place & UINT16_MAX;
    uint32_t track = defs_thread(defs, decoder_process(decoder, node), number);
    if (track == known) {
        char label[64];
        snprintf(label, sizeof label, "node %" PRIu32 " thread %" PRIu32, node, number);
        track_at(defs, track)->label = defs_label(defs, label);
        track_at(defs, track)->id = (uint64_t)number << 32 | node;
    }
    return track;
}

static NEVER_INLINE uint32_t find_thread(struct decoder *decoder, struct tau_stream *stream, uint32_t place)
{
    struct key key = {(uintptr_t)stream, place, 0};
    struct map_slot *slot = map_slot(&decoder->thread_index, key);
    if (slot->value == MAP_ABSENT) {
        uint32_t id = (uint32_t)decoder->thread_count++;
        GROW_TO(decoder->threads, decoder->thread_capacity, id);
        decoder->threads[id] =
            (struct thread){place, decoder_track(decoder, place), decoder_process(decoder, place >> 16),
                            .next = stream->threads};
        stream->threads = id;
        map_fill(&decoder->thread_index, slot, key, id);
    }
    return (uint32_t)slot->value;
}

static inline struct thread *thread_at(struct decoder *decoder, struct tau_stream *stream, uint32_t place)
{
    uint32_t id = stream->threads;
    if (id == NONE || decoder->threads[id].place != place)
        id = find_thread(decoder, stream, place);
    return &decoder->threads[id];
}

static inline uint32_t peer_node(const struct record *message)
{
    uint64_t bits = (uint64_t)message->parameter;
    return (uint32_t)((bits >> 48 & 0xff00) | (bits >> 24 & 0xff));
}

static ALWAYS_INLINE void set_message(struct event *event, const struct record *record, bool sends,
                                      uint32_t track, uint32_t peer)
{
    uint64_t bits = (uint64_t)record->parameter;
    *event = (struct event){record->time,
                            track,
                            LINK_PTP,
                            sends ? EVENT_SEND : EVENT_RECEIVE,
                            FLAG_SIZE | FLAG_TAG,
                            .half = {.size = (bits >> 16 & 0x3ff0000) | (bits & 0xffff),
                                     .comm = bits >> 42 & 0x3f,
                                     .peer = peer,
                                     .tag = (uint32_t)((bits >> 40 & 0xff00) | (bits >> 16 & 0xff))}};
}

static void add_message(struct decoder *decoder, const struct record *record, bool sends, uint32_t track,
                        struct events *out)
{
    set_message(events_room(out, 1), record, sends, track, decoder_process(decoder, peer_node(record)));
    out->count++;
}

static void take_bookkeeping(struct defs *defs, struct thread *thread, struct meaning meaning)
{
    struct process *process = process_at(defs, thread->process);
    thread->opened = true;
    thread->closed |= meaning.role == ROLE_CLOSE;
    if (meaning.role == ROLE_HOST && !defs->sealed && (process->host == NONE || !meaning.traits))
        process->host = meaning.target;
}

/* A GPU queue is one more thread, known by what it runs. */
static void note_gpu(struct defs *defs, const struct thread *thread)
{
    if (thread->runs_on_gpu && !defs->sealed && thread->place & UINT16_MAX)
        track_at(defs, thread->track)->kind = TRACK_DEVICE;
}

static void take_state(struct defs *defs, struct thread *thread, struct meaning meaning,
                       const struct record *record, struct events *out)
{
    bool leaves = record->parameter < 0;
    thread->runs_on_gpu |= (meaning.traits & TRAIT_DEVICE) != 0;
    note_gpu(defs, thread);
    if (!(meaning.traits & TRAIT_FLUSH)) {
        /* With TAU_CALLPATH, a GPU also leaves the copy's caller before it logs its end. */
        thread->state_traits = meaning.traits | (leaves ? thread->state_traits & TRAIT_COPY : 0);
        thread->state_left = leaves;
    }
    events_add(out, record->parameter < 0 ? EVENT_LEAVE : EVENT_ENTER, record->time, thread->track,
               meaning.target);
}

static NEVER_INLINE void take_rare(struct decoder *decoder, struct tau_stream *stream, struct thread *thread,
                                   struct meaning meaning, const struct record *record, struct events *out)
{
    struct defs *defs = decoder->reading->defs;
    if (meaning.role == ROLE_STATE) {
        input_damage(stream->input,
                     "a state's parameter is %" PRId64 ", not 1 or -1; is %s this trace's event file?",
                     record->parameter, stream->edf->path);
    } else if (meaning.role >= ROLE_COPY_SEND) {
        thread_take_copy(thread, stream->edf, meaning, record, decoder->reading->diagnostics, out);
        note_gpu(defs, thread);
    } else if (meaning.role == ROLE_FLUSH_ENTER || meaning.role == ROLE_FLUSH_EXIT) {
        events_add(out, meaning.role == ROLE_FLUSH_ENTER ? EVENT_ENTER : EVENT_LEAVE, record->time,
                   defs_flush_track(defs, thread->track), defs_flush_value(defs));
    } else if (meaning.role == ROLE_INSTANT) {
        events_add_sample(out, EVENT_INSTANT, record->time, thread->track, meaning.target,
                          number_integer(record->parameter));
    } else {
        take_bookkeeping(defs, thread, meaning);
        events_add(out, EVENT_TOUCH, record->time, thread->track, 0);
    }
}

/* 1 or -1 */
static bool is_state_parameter(int64_t parameter)
{
    return !(((uint64_t)parameter + 1) & ~(uint64_t)2);
}

static bool is_message(struct meaning meaning)
{
    return meaning.role == ROLE_SEND || meaning.role == ROLE_RECEIVE;
}

/* Returns whether the record is no business of the thread that it names. */
static ALWAYS_INLINE bool take_foreign(struct decoder *decoder, struct tau_stream *stream,
                                       struct meaning meaning, const struct record *record,
                                       struct events *out)
{
    if (!meaning.role) {
        input_damage(stream->input, "event %" PRId64 " is not defined in %s", record->id, stream->edf->path);
    } else if (!record->id && !record->time && !record->parameter) {
        input_damage(stream->input, "the record is all zeros; did the machine crash?");
    } else if (meaning.role == ROLE_CONTINUATION) {
        diagnostics_named_flaw(decoder->reading->diagnostics, &flaw_not_drawn, "CONT_EVENT", 1);
    } else if (is_message(meaning) && stream->file->unmerged && record->place >> 16 != stream->file->node) {
        /* The origin of a put or a get writes both of its ends. */
        add_message(decoder, record, meaning.role == ROLE_SEND, decoder_track(decoder, record->place), out);
        out->items[out->count - 1].flags |= FLAG_REMOTE;
    } else {
        return false;
    }
    return true;
}

static ALWAYS_INLINE void take(struct decoder *decoder, struct tau_stream *stream,
                               const struct record *record, struct events *out)
{
    struct meaning meaning = edf_meaning(stream->edf, record->id);
    bool state = meaning.role == ROLE_STATE;
    if (!state && take_foreign(decoder, stream, meaning, record, out))
        return;
    struct thread *thread = thread_at(decoder, stream, record->place);
    if (UNLIKELY(thread->held) && meaning.role != ROLE_COUNTER && !(meaning.traits & TRAIT_FLUSH))
        thread_release_samples(thread, out);
    if (state && LIKELY(is_state_parameter(record->parameter)))
        take_state(decoder->reading->defs, thread, meaning, record, out);
    else if (is_message(meaning))
        add_message(decoder, record, meaning.role == ROLE_SEND, thread->track, out);
    else if (meaning.role == ROLE_COUNTER)
        thread_take_sample(thread, meaning, record, out);
    else
        take_rare(decoder, stream, thread, meaning, record, out);
}

/* Most records: a state or a message of a thread that is known, with nothing held. Returns where they stop.
 */
static ALWAYS_INLINE uint8_t *take_easy(struct decoder *decoder, struct tau_stream *stream, uint8_t *at,
                                        const uint8_t *end, struct record_layout layout, bool unmerged,
                                        struct events *out)
{
    const struct meaning *table = stream->edf->table;
    const uint64_t dense = stream->edf->dense;
    struct thread *threads = decoder->threads, *thread = &threads[stream->threads];
    struct event *event = events_room(out, (size_t)(end - at) / layout.size);
    for (; at < end; at += layout.size) {
        struct record record = record_at(at, layout);
        if (!unmerged) {
            uint64_t id = map_get(&decoder->thread_index, (struct key){(uintptr_t)stream, record.place, 0});
            thread = id == MAP_ABSENT ? thread : &threads[id];
        }
        if (UNLIKELY(thread->place != record.place || thread->held))
            break;
        if (LIKELY((uint64_t)record.id < dense)) {
            const struct meaning *meaning = &table[record.id];
            if (UNLIKELY(meaning->role != ROLE_STATE || meaning->traits || thread->state_traits ||
                         !is_state_parameter(record.parameter)))
                break;
            bool leaves = thread->state_left = record.parameter < 0;
            *event++ = (struct event){record.time, thread->track, meaning->target, .kind = leaves};
            continue;
        }
        struct meaning meaning = edf_meaning(stream->edf, record.id);
        uint32_t peer = decoder->processes[peer_node(&record)];
        if (!is_message(meaning) || !peer || (unmerged && record.place >> 16 != stream->file->node))
            break;
        set_message(event++, &record, meaning.role == ROLE_SEND, thread->track, peer - 1);
    }
    out->count = (size_t)(event - out->items);
    return at;
}

static ALWAYS_INLINE void take_all(struct decoder *decoder, struct tau_stream *stream, size_t count,
                                   struct record_layout layout, bool unmerged, struct events *out)
{
    struct input *input = stream->input;
    for (const uint8_t *end = input->at + count * layout.size; input->at < end; input->at += layout.size) {
        if (LIKELY(stream->threads != NONE) &&
            (input->at = take_easy(decoder, stream, input->at, end, layout, unmerged, out)) == end)
            break;
        struct record record = record_at(input->at, layout);
        take(decoder, stream, &record, out);
    }
}

void decode_records(struct decoder *decoder, struct tau_stream *stream, size_t count, struct events *out)
{
    static const struct record_layout usual = {24, false};
    if (stream->layout.size != usual.size || stream->layout.swapped)
        take_all(decoder, stream, count, stream->layout, stream->file->unmerged, out);
    else if (stream->file->unmerged)
        take_all(decoder, stream, count, usual, true, out);
    else
        take_all(decoder, stream, count, usual, false, out);
}

void decode_end(struct decoder *decoder, struct tau_stream *stream, struct events *out)
{
    uint64_t unfinished = stream->threads == NONE;
    for (uint32_t id = stream->threads; id != NONE; id = decoder->threads[id].next) {
        thread_end_samples(&decoder->threads[id], out);
        unfinished += decoder->threads[id].opened && !decoder->threads[id].closed;
    }
    diagnostics_flaw(decoder->reading->diagnostics, &flaw_unfinished_file, unfinished);
}

void decode_rewind(struct decoder *decoder, struct tau_stream *stream)
{
    for (uint32_t id = stream->threads; id != NONE; id = decoder->threads[id].next) {
        struct thread *thread = &decoder->threads[id];
        *thread = (struct thread){thread->place, thread->track, thread->process, .next = thread->next};
    }
}

/* Threads are listed from the newest. They are saved from the oldest, so that loading lists them as they
 * were. */
void decode_snapshot(struct decoder *decoder, struct tau_stream *stream, struct snapshot *snapshot)
{
    size_t count = 0;
    for (uint32_t id = stream->threads; id != NONE; id = decoder->threads[id].next)
        count++;
    uint32_t *ids = mem_resize(NULL, count, sizeof *ids);
    for (uint32_t id = stream->threads, left = (uint32_t)count; left; id = decoder->threads[id].next)
        ids[--left] = id;
    count = snapshot_count(snapshot, count);
    for (size_t i = 0; i < count; i++) {
        struct thread thread = snapshot->loading ? (struct thread){0} : decoder->threads[ids[i]];
        SNAPSHOT(snapshot, thread);
        if (snapshot->loading) {
            uint32_t id = find_thread(decoder, stream, thread.place);
            thread.next = decoder->threads[id].next;
            decoder->threads[id] = thread;
        }
    }
    free(ids);
}

void decoder_free(struct decoder *decoder)
{
    free(decoder->threads);
    map_free(&decoder->thread_index);
}
