#include "common/model/open_states.h"

void open_states_list(const struct open_states *states, struct events *out)
{
    for (size_t track = 0; track < states->capacity; track++)
        for (size_t i = 0; i < states->tracks[track].depth; i++)
            events_copy(out, &states->tracks[track].items[i].enter);
}

void open_states_snapshot(struct open_states *states, struct attribute_store *store,
                          struct snapshot *snapshot)
{
    struct events enters = {0};
    open_states_list(states, &enters);
    events_snapshot(&enters, store, snapshot);
    if (snapshot->loading) {
        for (size_t track = 0; track < states->capacity; track++)
            states->tracks[track].depth = 0;
        for (size_t i = 0; i < enters.count; i++)
            open_states_enter(states, &enters.items[i]);
    }
    events_free(&enters);
}

void open_states_free(struct open_states *states)
{
    for (size_t track = 0; track < states->capacity; track++)
        free(states->tracks[track].items);
    free(states->tracks);
}
