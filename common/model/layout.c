#include "common/model/layout.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/model/hosts.h"

static const char *const type_names[] = {"ROOT", "GROUP", "HOST", "TASK", "PROCESS", "TRACK"};

/* What the index holds beside containers, which are under their kind. */
enum {
    INDEX_DEVICES = CONTAINER_TRACK + 1,
    INDEX_DEVICE_NUMBERS,
    INDEX_TIMELINES,
    INDEX_LABELS,
    INDEX_CLAIMED,
    INDEX_NODES
};

static uint32_t append_container(struct layout *layout, struct container container)
{
    GROW_TO(layout->containers, layout->capacity, layout->count);
    container.start = container.end = layout->start;
    layout->containers[layout->count] = container;
    return (uint32_t)layout->count++;
}

/* These two take an allocated name, and free it. */
static uint32_t add(struct layout *layout, enum container_kind kind, uint32_t parent, uint32_t process,
                    char *name)
{
    const char *unique = names_add(&layout->names, 0, name, strlen(name));
    free(name);
    return append_container(
        layout, (struct container){kind, type_names[kind], unique, parent, process, .track = NONE});
}

static uint32_t find_or_add(struct layout *layout, struct key key, uint32_t parent, uint32_t process,
                            char *name)
{
    struct map_slot *slot = map_slot(&layout->index, key);
    if (slot->value == MAP_ABSENT)
        map_fill(&layout->index, slot, key, add(layout, (enum container_kind)key.a, parent, process, name));
    else
        free(name);
    return (uint32_t)slot->value;
}

/* Returns how often the key was counted before. */
static uint64_t count_up(struct layout *layout, struct key key)
{
    uint64_t before = map_get(&layout->index, key) + 1;
    map_set(&layout->index, key, before);
    return before;
}

static uint32_t place_domain(struct layout *layout, struct key key, uint32_t parent, bool padding)
{
    const char *name = layout->hosts->domains[key.b].name;
    bool reserved = !strncmp(name, "rank", 4) || !strncmp(name, "task", 4); /* Those must keep their names. */
    const char *prefix = reserved && isdigit((unsigned char)name[4]) ? "host." : "";
    return find_or_add(layout, key, parent, NONE,
                       mem_printf("%s%s%s", prefix, name, padding ? ".group" : ""));
}

static uint32_t place_host(struct layout *layout, uint32_t process)
{
    if (!layout->by_host)
        return 0;
    uint32_t host = hosts_of_process(layout->hosts, process), parent = 0;
    const struct domain *domain = &layout->hosts->domains[host];
    for (size_t level = 0; level < HOST_LEVELS; level++)
        if (layout->hosts->branches[level])
            parent = place_domain(layout, (struct key){CONTAINER_GROUP, domain->above[level], level}, parent,
                                  level >= domain->depth);
    return place_domain(layout, (struct key){CONTAINER_HOST, host, 0}, parent, false);
}

/* A node that is no host of a process becomes a childless HOST under the root. */
static uint32_t place_host_node(struct layout *layout, uint32_t node)
{
    uint32_t domain = hosts_of_node(layout->hosts, node);
    /* The counters of two nodes must not meet in one container, where they could be out of order. */
    uint64_t copy = count_up(layout, (struct key){INDEX_CLAIMED, domain, 0});
    struct key key = {CONTAINER_HOST, domain, 0};
    key.c = map_get(&layout->index, key) != MAP_ABSENT ? copy : copy + 1;
    return place_domain(layout, key, 0, false);
}

/* A node with a type, such as a socket, lies in its parent's container and is named after it. */
static uint32_t place_node(struct layout *layout, uint32_t id)
{
    const struct node *node = node_at(layout->defs, id);
    struct key key = {INDEX_NODES, id, 0};
    uint64_t container = map_get(&layout->index, key);
    if (container != MAP_ABSENT)
        return (uint32_t)container;
    if (node->type) {
        uint32_t parent = node->parent == NONE ? 0 : place_node(layout, node->parent);
        const char *prefix = parent ? layout->containers[parent].name : "";
        container = add(layout, CONTAINER_GROUP, parent, NONE,
                        mem_printf("%s%s%s", prefix, parent ? "." : "", node->name));
        layout->containers[container].type = node->type;
    } else {
        container = place_host_node(layout, id);
    }
    map_set(&layout->index, key, container);
    return (uint32_t)container;
}

static int name_process(char *text, const struct process *process, const char *word)
{
    int length = process->application ? sprintf(text, "app%" PRIu32 ".", process->application + 1) : 0;
    return length + sprintf(text + length, "%s%" PRIu64, word, process->rank);
}

/* A label that the trace gives to several things is followed by the usual name. */
static char *choose_name(const struct layout *layout, const char *label, const char *usual)
{
    if (layout->settings->names != NAMES_TRACE || !label)
        return mem_printf("%s", usual);
    uint64_t others = map_get(&layout->index, key_of_text(INDEX_LABELS, label, strlen(label)));
    return !others || others == MAP_ABSENT ? mem_printf("%s", label) : mem_printf("%s (%s)", label, usual);
}

static uint32_t place_task(struct layout *layout, uint32_t id)
{
    const struct process *process = process_at(layout->defs, id);
    char usual[128];
    name_process(usual, process, "task");
    return find_or_add(layout, (struct key){CONTAINER_TASK, id, 0}, place_host(layout, id), id,
                       choose_name(layout, process->label, usual));
}

/* The devices of a process are numbered in the order in which this is first asked of them. */
static uint64_t device_number(struct layout *layout, uint32_t id)
{
    const struct track *track = track_at(layout->defs, id);
    struct key key = {INDEX_DEVICE_NUMBERS, id, 0};
    if (track->kind == TRACK_DEVICE && map_get(&layout->index, key) == MAP_ABSENT)
        map_set(&layout->index, key, count_up(layout, (struct key){INDEX_DEVICES, track->process, 0}));
    return map_get(&layout->index, key);
}

static uint32_t place_timeline(struct layout *layout, const struct track *track)
{
    char usual[128];
    char *end = usual + name_process(usual, process_at(layout->defs, track->process), "rank");
    if (layout->settings->names == NAMES_ID)
        sprintf(usual, "t%" PRIu64, track->id);
    else if (track->kind == TRACK_DEVICE)
        sprintf(end, ".gpu%" PRIu64, device_number(layout, track->owner));
    else if (track->number)
        sprintf(end, ".%" PRIu64, track->number);
    uint32_t parent =
        layout->by_task ? place_task(layout, track->process) : place_host(layout, track->process);
    return add(layout, CONTAINER_PROCESS, parent, track->process, choose_name(layout, track->label, usual));
}

static uint32_t place_side(struct layout *layout, const struct track *track)
{
    uint32_t id = layout_place(layout, track->owner);
    const struct container *owner = &layout->containers[id];
    char *name = mem_printf("%s.%s", owner->name, type_at(layout->defs, track->type)->name);
    for (char *at = name + strlen(owner->name); *at; at++)
        if (*at == ' ' || iscntrl((unsigned char)*at))
            *at = '_';
    return add(layout, CONTAINER_TRACK, owner->parent, track->process, name);
}

/* The container of a node of the trace's own tree. Its parent must have one. */
static uint32_t add_own_container(struct layout *layout, uint32_t id)
{
    const struct node *node = node_at(layout->defs, id);
    const struct track *track = track_at(layout->defs, node->track);
    uint32_t parent = (uint32_t)map_get(&layout->index, (struct key){INDEX_NODES, node->parent, 0});
    enum container_kind kind = !id                            ? CONTAINER_ROOT
                               : track_is_timeline(track)     ? CONTAINER_PROCESS
                               : track->kind == TRACK_SIDE    ? CONTAINER_TRACK
                               : track->kind == TRACK_PROCESS ? CONTAINER_TASK
                                                              : CONTAINER_GROUP;
    uint32_t container = append_container(
        layout, (struct container){kind, node->type, node->name, parent, track->process,
                                   id ? node->track : NONE, .attributes = node->attributes, .node = id});
    map_set(&layout->index, (struct key){INDEX_NODES, id, 0}, container);
    if (id && node->parent && track->process != NONE &&
        process_at(layout->defs, track->process)->host == node->parent)
        layout->containers[parent].kind = CONTAINER_HOST;
    return container;
}

static uint32_t node_of(const struct defs *defs, const struct track *track)
{
    return track->kind == TRACK_NODE ? track->owner
           : track->node             ? track->node
                                     : track_at(defs, track->owner)->node;
}

/* Adds the missing ancestors first, from the top. A tree may be too deep for recursion. */
static uint32_t place_in_own_tree(struct layout *layout, const struct track *track)
{
    uint32_t node = node_of(layout->defs, track);
    uint32_t *missing = NULL;
    size_t count = 0, capacity = 0;
    uint64_t container;
    for (; (container = map_get(&layout->index, (struct key){INDEX_NODES, node, 0})) == MAP_ABSENT;
         node = node_at(layout->defs, node)->parent) {
        GROW_TO(missing, capacity, count);
        missing[count++] = node;
    }
    while (count)
        container = add_own_container(layout, missing[--count]);
    free(missing);
    return (uint32_t)container;
}

uint32_t layout_own_holder(const struct layout *layout, const struct event *link)
{
    uint64_t container = map_get(&layout->index, (struct key){INDEX_NODES, link->link.tag, 0});
    return container == MAP_ABSENT ? 0 : (uint32_t)container;
}

static uint32_t place_by_rank(struct layout *layout, uint32_t id)
{
    const struct track *track = track_at(layout->defs, id);
    uint32_t container = track->kind == TRACK_NODE      ? place_node(layout, track->owner)
                         : track->kind == TRACK_PROCESS ? place_task(layout, track->process)
                         : track->kind == TRACK_SIDE    ? place_side(layout, track)
                                                        : place_timeline(layout, track);
    if (track->kind <= TRACK_SIDE)
        layout->containers[container].track = id;
    return container;
}

uint32_t layout_place(struct layout *layout, uint32_t id)
{
    GROW_TO(layout->placed, layout->placed_capacity, id);
    if (layout->placed[id])
        return layout->placed[id];
    /* A device that is defined late keeps its name when those before it are left out. */
    for (; layout->settings->containers.count && layout->numbered <= id; layout->numbered++)
        device_number(layout, layout->numbered);
    uint32_t container = layout->defs->own_tree ? place_in_own_tree(layout, track_at(layout->defs, id))
                                                : place_by_rank(layout, id);
    if (container) {
        GROW_TO(layout->late, layout->late_capacity, layout->late_count);
        layout->late[layout->late_count++] = id;
    }
    return layout->placed[id] = container;
}

void layout_snapshot(struct layout *layout, struct snapshot *snapshot)
{
    for (size_t i = 0, count = snapshot_count(snapshot, layout->late_count); i < count; i++) {
        uint32_t track = snapshot->loading ? 0 : layout->late[i];
        SNAPSHOT(snapshot, track);
        layout_place(layout, track);
    }
}

struct place {
    uint64_t order[6];
    uint32_t track;
};

static struct place place_of(const struct defs *defs, uint32_t id)
{
    const struct track *track = track_at(defs, id);
    if (defs->own_tree)
        return (struct place){{node_of(defs, track), id}, id};
    if (track->kind == TRACK_NODE)
        return (struct place){{UINT64_MAX, id}, id};
    const struct track *owner = track_at(defs, track->owner);
    const struct process *process = process_at(defs, track->process);
    return (struct place){{process->application, process->rank, owner->kind, owner->number, track->type, id},
                          id};
}

static int compare_places(const void *left, const void *right)
{
    const struct place *a = left, *b = right;
    for (size_t i = 0; i < COUNT_OF(a->order); i++)
        if (a->order[i] != b->order[i])
            return COMPARE(a->order[i], b->order[i]);
    return 0;
}

static void count_label(struct layout *layout, const char *label)
{
    if (label && layout->settings->names == NAMES_TRACE)
        count_up(layout, key_of_text(INDEX_LABELS, label, strlen(label)));
}

static void choose_levels(struct layout *layout)
{
    bool several = false;
    for (uint32_t i = 0; i < layout->defs->tracks.count; i++) {
        const struct track *track = track_at(layout->defs, i);
        if (!track_is_timeline(track))
            continue;
        several |= count_up(layout, (struct key){INDEX_TIMELINES, track->process, 0}) > 0;
        count_label(layout, track->label);
    }
    enum grouping group = layout->settings->group;
    layout->by_host = group == GROUP_HOST;
    layout->by_task = group == GROUP_PROCESS || (several && group != GROUP_NONE);
    for (uint32_t i = 0; layout->by_task && i < layout->defs->processes.count; i++)
        count_label(layout, process_at(layout->defs, i)->label);
}

struct layout *layout_open(const struct defs *defs, const struct settings *settings,
                           const struct hostfile *hostfile, bool (*wanted)(void *user, uint32_t track),
                           void *user)
{
    struct layout *layout = mem_zeroed(1, sizeof *layout);
    layout->defs = defs;
    layout->settings = settings;
    if (defs->own_tree) {
        add_own_container(layout, 0);
    } else {
        layout->hosts = hosts_open(defs, hostfile);
        names_add(&layout->names, 0, "0", 1); /* Rows give this name to the parent of the root. */
        add(layout, CONTAINER_ROOT, NONE, NONE, mem_printf("root"));
        choose_levels(layout);
    }

    struct place *places = mem_zeroed(defs->tracks.count, sizeof *places);
    uint32_t count = layout->numbered = defs->tracks.count;
    for (uint32_t i = 0; i < count; i++)
        places[i] = place_of(defs, i);
    qsort(places, count, sizeof *places, compare_places);
    for (size_t i = 0; i < count; i++) {
        device_number(layout, places[i].track);
        if (wanted(user, places[i].track))
            layout_place(layout, places[i].track);
    }
    free(places);
    layout->late_count = 0;
    return layout;
}

void layout_close(struct layout *layout)
{
    if (!layout)
        return;
    hosts_close(layout->hosts);
    map_free(&layout->index);
    names_free(&layout->names);
    free(layout->placed);
    free(layout->late);
    free(layout->containers);
    free(layout);
}
