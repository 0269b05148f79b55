#include "common/run/relay.h"

enum {
    STEP_BYTES = 1 << 18,
    HELD_BYTES = 1 << 25 /* Only the pages that get used take memory. */
};

void relay_flush(struct relay *relay)
{
    if (relay->target && (!relay->has_turn || relay->has_turn(relay, true))) {
        output_bytes(relay->target, relay->bytes, (size_t)(relay->output.at - relay->bytes));
        relay->output.error = relay->target->error;
    }
    relay->output.at = relay->bytes;
    relay->output.full = relay->bytes + STEP_BYTES;
}

static void make_room(struct output *output)
{
    struct relay *relay = (struct relay *)output;
    bool may_hold = relay->target && relay->has_turn && output->at - relay->bytes <= HELD_BYTES - STEP_BYTES;
    if (may_hold && !relay->has_turn(relay, false))
        output->full = output->at + STEP_BYTES;
    else
        relay_flush(relay);
}

void relay_open(struct relay *relay, struct output *target)
{
    char *bytes = mem_resize(NULL, HELD_BYTES + OUTPUT_ROOM, 1);
    *relay = (struct relay){{bytes, bytes + STEP_BYTES, .flush = make_room}, target, .bytes = bytes};
}

void relay_free(struct relay *relay)
{
    free(relay->bytes);
}
