#include "common/model/rank_tree.h"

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

struct rank_tree {
    const struct defs *defs;
    const struct settings *settings;
    container_adder *add;
    void *tree;
    struct hosts *hosts;
    bool by_host, by_task;
    uint32_t numbered; /* The devices among so many tracks have their numbers. */
    struct map index;
    struct names names;
    const char **given; /* By container: the name that it got here. */
    size_t given_capacity;
};

/* What a new container is, and where it goes. */
struct addition {
    enum container_kind kind;
    uint32_t parent, process, track;
    char *name;       /* It is allocated, and the addition frees it. */
    const char *type; /* NULL for the usual type of its kind. */
};

static uint32_t add_named(struct rank_tree *ranks, struct addition one)
{
    const char *unique = names_add(&ranks->names, 0, one.name, strlen(one.name));
    free(one.name);
    uint32_t id =
        ranks->add(ranks->tree, (struct container){one.kind, one.type ? one.type : type_names[one.kind],
                                                   unique, one.parent, one.process, one.track, .node = NONE});
    GROW_TO(ranks->given, ranks->given_capacity, id);
    ranks->given[id] = unique;
    return id;
}

/* The key starts with the container's kind. Frees the name. */
static uint32_t find_or_add(struct rank_tree *ranks, struct key key, uint32_t parent, uint32_t process,
                            char *name)
{
    struct map_slot *slot = map_slot(&ranks->index, key);
    struct addition one = {(enum container_kind)key.a, parent, process, NONE, .name = name};
    if (slot->value == MAP_ABSENT)
        map_fill(&ranks->index, slot, key, add_named(ranks, one));
    else
        free(name);
    return (uint32_t)slot->value;
}

/* Returns how often the key was counted before. */
static uint64_t count_up(struct rank_tree *ranks, struct key key)
{
    uint64_t before = map_get(&ranks->index, key) + 1;
    map_set(&ranks->index, key, before);
    return before;
}

/* With `padding`, the domain only fills a level that its branch of the tree lacks. */
static uint32_t place_domain(struct rank_tree *ranks, struct key key, uint32_t parent, bool padding)
{
    const char *name = ranks->hosts->domains[key.b].name;
    bool reserved = !strncmp(name, "rank", 4) || !strncmp(name, "task", 4); /* Those must keep their names. */
    const char *prefix = reserved && isdigit((unsigned char)name[4]) ? "host." : "";
    return find_or_add(ranks, key, parent, NONE, mem_printf("%s%s%s", prefix, name, padding ? ".group" : ""));
}

static uint32_t place_host(struct rank_tree *ranks, uint32_t process)
{
    if (!ranks->by_host)
        return 0;
    uint32_t host = hosts_of_process(ranks->hosts, process), parent = 0;
    const struct domain *domain = &ranks->hosts->domains[host];
    for (size_t level = 0; level < HOST_LEVELS; level++)
        if (ranks->hosts->branches[level])
            parent = place_domain(ranks, (struct key){CONTAINER_GROUP, domain->above[level], level}, parent,
                                  level >= domain->depth);
    return place_domain(ranks, (struct key){CONTAINER_HOST, host, 0}, parent, false);
}

/* A node that is no host of a process becomes a childless HOST under the root. */
static uint32_t place_host_node(struct rank_tree *ranks, uint32_t node)
{
    uint32_t domain = hosts_of_node(ranks->hosts, node);
    /* The counters of two nodes must not meet in one container, where they could be out of order. */
    uint64_t copy = count_up(ranks, (struct key){INDEX_CLAIMED, domain, 0});
    struct key key = {CONTAINER_HOST, domain, 0};
    key.c = map_get(&ranks->index, key) != MAP_ABSENT ? copy : copy + 1;
    return place_domain(ranks, key, 0, false);
}

/* A node with a type, such as a socket, lies in its parent's container and is named after it. */
static uint32_t place_node(struct rank_tree *ranks, uint32_t id)
{
    const struct node *node = node_at(ranks->defs, id);
    struct key key = {INDEX_NODES, id, 0};
    uint64_t container = map_get(&ranks->index, key);
    if (container != MAP_ABSENT)
        return (uint32_t)container;
    if (node->type) {
        uint32_t parent = node->parent == NONE ? 0 : place_node(ranks, node->parent);
        char *name = mem_printf("%s%s%s", parent ? ranks->given[parent] : "", parent ? "." : "", node->name);
        container =
            add_named(ranks, (struct addition){CONTAINER_GROUP, parent, NONE, NONE, name, node->type});
    } else {
        container = place_host_node(ranks, id);
    }
    map_set(&ranks->index, key, container);
    return (uint32_t)container;
}

static int name_process(char *text, const struct process *process, const char *word)
{
    int length = process->application ? sprintf(text, "app%" PRIu32 ".", process->application + 1) : 0;
    return length + sprintf(text + length, "%s%" PRIu64, word, process->rank);
}

/* A label that the trace gives to several things is followed by the usual name. */
static char *choose_name(const struct rank_tree *ranks, const char *label, const char *usual)
{
    if (ranks->settings->names != NAMES_TRACE || !label)
        return mem_printf("%s", usual);
    uint64_t others = map_get(&ranks->index, key_of_text(INDEX_LABELS, label, strlen(label)));
    return !others || others == MAP_ABSENT ? mem_printf("%s", label) : mem_printf("%s (%s)", label, usual);
}

static uint32_t place_task(struct rank_tree *ranks, uint32_t id)
{
    const struct process *process = process_at(ranks->defs, id);
    char usual[128];
    name_process(usual, process, "task");
    return find_or_add(ranks, (struct key){CONTAINER_TASK, id, 0}, place_host(ranks, id), id,
                       choose_name(ranks, process->label, usual));
}

void rank_tree_number_device(struct rank_tree *ranks, uint32_t id)
{
    const struct track *track = track_at(ranks->defs, id);
    struct key key = {INDEX_DEVICE_NUMBERS, id, 0};
    if (track->kind == TRACK_DEVICE && map_get(&ranks->index, key) == MAP_ABSENT)
        map_set(&ranks->index, key, count_up(ranks, (struct key){INDEX_DEVICES, track->process, 0}));
}

static uint64_t device_number(struct rank_tree *ranks, uint32_t id)
{
    /* A device that is defined late keeps its name when those before it are left out. */
    for (; ranks->settings->containers.count && ranks->numbered < id; ranks->numbered++)
        rank_tree_number_device(ranks, ranks->numbered);
    rank_tree_number_device(ranks, id);
    return map_get(&ranks->index, (struct key){INDEX_DEVICE_NUMBERS, id, 0});
}

static uint32_t place_timeline(struct rank_tree *ranks, uint32_t id)
{
    const struct track *track = track_at(ranks->defs, id);
    char usual[128];
    char *end = usual + name_process(usual, process_at(ranks->defs, track->process), "rank");
    if (ranks->settings->names == NAMES_ID)
        sprintf(usual, "t%" PRIu64, track->id);
    else if (track->kind == TRACK_DEVICE)
        sprintf(end, ".gpu%" PRIu64, device_number(ranks, id));
    else if (track->number)
        sprintf(end, ".%" PRIu64, track->number);
    uint32_t parent = ranks->by_task ? place_task(ranks, track->process) : place_host(ranks, track->process);
    return add_named(ranks, (struct addition){CONTAINER_PROCESS, parent, track->process, id,
                                              .name = choose_name(ranks, track->label, usual)});
}

uint32_t rank_tree_place(struct rank_tree *ranks, uint32_t id)
{
    const struct track *track = track_at(ranks->defs, id);
    if (track->kind == TRACK_NODE)
        return place_node(ranks, track->owner);
    return track->kind == TRACK_PROCESS ? place_task(ranks, track->process) : place_timeline(ranks, id);
}

uint32_t rank_tree_place_side(struct rank_tree *ranks, uint32_t id, struct container timeline)
{
    const struct track *track = track_at(ranks->defs, id);
    const char *type = type_at(ranks->defs, track->type)->name;
    char *name = track->number ? mem_printf("%s.%s%" PRIu64, timeline.name, type, track->number + 1)
                               : mem_printf("%s.%s", timeline.name, type);
    for (char *at = name + strlen(timeline.name); *at; at++)
        if (*at == ' ' || iscntrl((unsigned char)*at))
            *at = '_';
    return add_named(ranks,
                     (struct addition){CONTAINER_TRACK, timeline.parent, track->process, id, .name = name});
}

void rank_tree_add_root(struct rank_tree *ranks)
{
    add_named(ranks, (struct addition){CONTAINER_ROOT, NONE, NONE, NONE, .name = mem_printf("root")});
}

static void count_label(struct rank_tree *ranks, const char *label)
{
    if (label && ranks->settings->names == NAMES_TRACE)
        count_up(ranks, key_of_text(INDEX_LABELS, label, strlen(label)));
}

static void choose_levels(struct rank_tree *ranks)
{
    bool several = false;
    for (uint32_t i = 0; i < ranks->defs->tracks.count; i++) {
        const struct track *track = track_at(ranks->defs, i);
        if (!track_is_timeline(track) || track->node != NONE)
            continue;
        several |= count_up(ranks, (struct key){INDEX_TIMELINES, track->process, 0}) > 0;
        count_label(ranks, track->label);
    }
    enum grouping group = ranks->settings->group;
    ranks->by_host = group == GROUP_HOST;
    ranks->by_task = group == GROUP_PROCESS || (several && group != GROUP_NONE);
    for (uint32_t i = 0; ranks->by_task && i < ranks->defs->processes.count; i++)
        count_label(ranks, process_at(ranks->defs, i)->label);
}

struct rank_tree *rank_tree_open(const struct defs *defs, const struct settings *settings,
                                 const struct hostfile *hostfile, container_adder *add, void *tree)
{
    struct rank_tree *ranks = mem_zeroed(1, sizeof *ranks);
    *ranks = (struct rank_tree){
        defs, settings, add, tree, hosts_open(defs, hostfile), .numbered = defs->tracks.count};
    names_add(&ranks->names, 0, "0", 1); /* Rows give this name to the parent of the root. */
    choose_levels(ranks);
    return ranks;
}

void rank_tree_close(struct rank_tree *ranks)
{
    hosts_close(ranks->hosts);
    map_free(&ranks->index);
    names_free(&ranks->names);
    free(ranks->given);
    free(ranks);
}
