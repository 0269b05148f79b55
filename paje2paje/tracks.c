/* The tracks of a container, and its process if it is plainly a rank or a part of one. */
#include <ctype.h>

#include "paje2paje/starpu.h"
#include "paje2paje/trace.h"

/* Gives the track to the container, unless another has it. An earlier pass may have done so already. */
static uint32_t claim(struct trace *trace, uint32_t container, uint32_t id)
{
    struct track *track = track_at(trace->defs, id);
    if (track->node != NONE && track->node != container)
        return NONE;
    track->node = container;
    return id;
}

static void set_timeline(struct trace *trace, uint32_t index, uint32_t track)
{
    struct paje_container *container = &trace->containers[index];
    uint32_t state_type = trace->types[container->type].state_type;
    node_at(trace->defs, index)->track = container->timeline = track;
    if (track_is_timeline(track_at(trace->defs, track)) && state_type != NONE)
        track_at(trace->defs, track)->type = state_type;
}

/* A timeline with no process. `number` is below 2^32 for a container's first. */
static uint32_t lone_timeline(struct trace *trace, uint32_t container, uint64_t number)
{
    uint32_t id = defs_thread(trace->defs, NONE, number);
    claim(trace, container, id);
    return id;
}

static bool take_number(const char **name, uint64_t *number)
{
    return isdigit((unsigned char)**name) && scan_unsigned(name, number);
}

/* Takes "rank3", "rank-3" or "app2.rank3", with `word` in the place of "rank". */
static bool take_rank(const char **name, const char *word, uint64_t *application, uint64_t *rank)
{
    *application = 1;
    if (scan_literal(name, "app") &&
        !(take_number(name, application) && *application - 1 < UINT32_MAX && scan_literal(name, ".")))
        return false;
    if (strncasecmp(*name, word, strlen(word)) != 0)
        return false;
    *name += strlen(word);
    *name += **name && strchr("-_ ", **name);
    return take_number(name, rank);
}

/* Takes ".2" or ".gpu2", if that is a whole part of the name. Returns whether it is a device. */
static bool take_thread(const char **name, uint64_t *number)
{
    const char *rest = *name;
    bool device = scan_literal(&rest, ".gpu");
    if ((device || scan_literal(&rest, ".")) && take_number(&rest, number) && (!*rest || *rest == '.')) {
        *name = rest;
        return device;
    }
    *number = 0;
    return false;
}

static void set_process(struct trace *trace, uint32_t index, uint32_t process)
{
    trace->containers[index].process = process;
    uint32_t above = trace->containers[index].parent;
    if (!strcmp(node_at(trace->defs, above)->type, "HOST"))
        process_at(trace->defs, process)->host = above;
}

/* If another container has the track, this one becomes one more thread of its process, and false is returned.
 */
static bool adopt_timeline(struct trace *trace, uint32_t index, uint32_t track)
{
    uint32_t process = track_at(trace->defs, track)->process;
    bool vacant = claim(trace, index, track) != NONE;
    if (!vacant)
        track = claim(trace, index, defs_thread(trace->defs, process, (uint64_t)LIMIT_TRACKS + index));
    if (track != NONE) {
        set_timeline(trace, index, track);
        set_process(trace, index, process);
    }
    return vacant;
}

/* SimGrid's and Akypuera's ranks; our threads, devices and side tracks. */
static bool recognise_timeline(struct trace *trace, uint32_t index, const struct node *node)
{
    const char *name = node->name;
    uint64_t application, rank, number;
    if (!take_rank(&name, "rank", &application, &rank))
        return false;
    bool device = take_thread(&name, &number), side = *name == '.' && !strcmp(node->type, "TRACK");
    if (*name && !side)
        return false;
    uint32_t process = defs_process(trace->defs, (uint32_t)(application - 1), rank);
    size_t known = trace->defs->tracks.count;
    uint32_t track = (device ? defs_device : defs_thread)(trace->defs, process, number);
    if (side && track < known && track_at(trace->defs, track)->node < index)
        trace->containers[index].beside = track;
    else
        trace->containers[index].namesake = !adopt_timeline(trace, index, track);
    return true;
}

/* What holds the threads of a rank: our task3, and EZTrace's P#3. */
static bool recognise_process(struct trace *trace, uint32_t index, const struct node *node)
{
    const char *name = node->name, *word = !strcmp(node->type, "TASK") ? "task" : "P#";
    uint64_t application, rank;
    if (!take_rank(&name, word, &application, &rank) || *name)
        return false;
    uint32_t process = defs_process(trace->defs, (uint32_t)(application - 1), rank);
    uint32_t track = claim(trace, index, defs_process_track(trace->defs, process));
    if (track == NONE) {
        trace->containers[index].namesake =
            !adopt_timeline(trace, index, defs_process_track(trace->defs, process));
        return true;
    }
    node_at(trace->defs, index)->track = trace->containers[index].plain = track;
    set_process(trace, index, process);
    return true;
}

void recognise_rank(struct trace *trace, uint32_t index)
{
    const struct node *node = node_at(trace->defs, index);
    struct paje_container *parent = &trace->containers[node->parent];
    if (recognise_timeline(trace, index, node) || recognise_process(trace, index, node) ||
        parent->process == NONE)
        return;
    uint64_t number = parent->threads++ + (uint64_t)(parent->timeline != NONE);
    adopt_timeline(trace, index, defs_thread(trace->defs, parent->process, number));
}

/* Returns false if the track has a stack of states already. */
static bool claim_stack(struct trace *trace, uint32_t track)
{
    struct key key = {SUBJECT_STACK, track, 0};
    bool unused = track != NONE && map_get(&trace->index, key) == MAP_ABSENT;
    map_set(&trace->index, key, 0);
    return unused;
}

uint32_t track_for_states(struct trace *trace, uint32_t index, uint32_t type_id)
{
    struct defs *defs = trace->defs;
    struct paje_container *container = &trace->containers[index];
    if (container->timeline == NONE && container->beside == NONE)
        set_timeline(trace, index, lone_timeline(trace, index, index));
    uint32_t owner = container->beside != NONE ? container->beside : container->timeline, track = owner;
    if (container->beside != NONE || !claim_stack(trace, track)) {
        track = claim(trace, index, defs_side_track(defs, owner, type_id));
        if (track ==
            NONE) /* Another container is that side track, as where a timeline has several of one type. */
            track = claim(trace, index, defs_numbered_side_track(defs, owner, type_id, index));
        if (!claim_stack(trace, track))
            track = lone_timeline(trace, index, (uint64_t)trace->series_count << 32);
    }
    if (container->timeline == NONE)
        set_timeline(trace, index, track);
    track_at(defs, track)->type = type_id;
    struct track *timeline = track_at(defs, track_at(defs, track)->owner);
    if (type_at(defs, type_id)->role == TYPE_IS_WORKER && !timeline->gpu)
        timeline->gpu = starpu_gpu_of_worker(defs, node_at(defs, index)->name);
    return track;
}

uint32_t track_for_others(struct trace *trace, uint32_t index, bool on_timeline)
{
    struct paje_container *container = &trace->containers[index];
    if (container->timeline == NONE && container->plain == NONE && container->beside == NONE && on_timeline &&
        trace->types[container->type].state_type != NONE)
        set_timeline(trace, index, lone_timeline(trace, index, index));
    if (container->timeline != NONE)
        return container->timeline;
    if (container->plain == NONE)
        node_at(trace->defs, index)->track = container->plain =
            claim(trace, index, defs_node_track(trace->defs, index));
    return container->plain;
}

uint32_t track_for_links(struct trace *trace, uint32_t index)
{
    if (trace->containers[index].link_end == NONE)
        trace->containers[index].link_end = track_for_others(trace, index, true);
    return trace->containers[index].link_end;
}
