#include "common/model/hosts.h"

#include <string.h>

/* Scopes of the index, above those of the domains, which are their parents' ids. */
static const uint64_t listed_scope = 1ULL << 32, level_scope = 2ULL << 32;

enum {
    MAX_DEPTH = 64
};

static uint32_t add_domain(struct hosts *hosts, uint32_t parent, const char *name, size_t length)
{
    struct key key = key_of_text(parent, name, length);
    uint64_t known = map_get(&hosts->index, key);
    if (known != MAP_ABSENT)
        return (uint32_t)known;
    uint32_t id = (uint32_t)hosts->count++;
    GROW_TO(hosts->domains, hosts->capacity, id);
    struct domain domain = parent == NONE ? (struct domain){0} : hosts->domains[parent];
    for (uint32_t level = domain.depth; level < HOST_LEVELS; level++)
        domain.above[level] = parent == NONE ? id : parent;
    domain.depth += parent != NONE;
    domain.name = arena_text(&hosts->arena, name, length);
    hosts->domains[id] = domain;
    map_set(&hosts->index, key, id);
    return id;
}

static size_t short_length(const char *host)
{
    bool address = strspn(host, "0123456789.") == strlen(host);
    return address ? strlen(host) : strcspn(host, ".");
}

/* "cluster-7.lab.org" lies in org, lab and cluster. */
static uint32_t add_listed_host(struct hosts *hosts, const char *host)
{
    uint32_t parent = NONE;
    const char *first_dot = host + short_length(host);
    for (const char *end = host + strlen(host), *dot; end > first_dot; end = dot) {
        dot = memrchr(host, '.', (size_t)(end - host));
        parent = add_domain(hosts, parent, dot + 1, (size_t)(end - dot - 1));
    }
    const char *dash = memrchr(host, '-', (size_t)(first_dot - host));
    if (dash)
        parent = add_domain(hosts, parent, host, (size_t)(dash - host));
    return add_domain(hosts, parent, host, (size_t)(first_dot - host));
}

static uint64_t find_listed(const struct hosts *hosts, const char *host)
{
    uint64_t domain = map_get(&hosts->index, key_of_text(listed_scope, host, strlen(host)));
    return domain != MAP_ABSENT ? domain
                                : map_get(&hosts->index, key_of_text(listed_scope, host, short_length(host)));
}

uint32_t hosts_of_node(struct hosts *hosts, uint32_t node)
{
    uint64_t listed = find_listed(hosts, node_at(hosts->defs, node)->name);
    if (listed != MAP_ABSENT)
        return (uint32_t)listed;
    const char *path[MAX_DEPTH];
    size_t depth = 0;
    for (; node != NONE && depth < MAX_DEPTH; node = node_at(hosts->defs, node)->parent)
        path[depth++] = node_at(hosts->defs, node)->name;
    uint32_t domain = NONE;
    while (depth--)
        domain = add_domain(hosts, domain, path[depth], strlen(path[depth]));
    return domain;
}

uint32_t hosts_of_process(struct hosts *hosts, uint32_t id)
{
    const struct process *process = process_at(hosts->defs, id);
    bool named = process->host != NONE;
    if (named && (hosts->by_name || !hosts->hostfile->count))
        return hosts_of_node(hosts, process->host);
    const char *host = hostfile_place(hosts->hostfile, process->rank);
    return add_listed_host(hosts, host ? host : "unknown");
}

static void list_hosts(struct hosts *hosts)
{
    for (size_t i = hosts->hostfile->count; i--;) {
        const char *host = hosts->hostfile->lines[i].name;
        uint32_t domain = add_listed_host(hosts, host);
        map_set(&hosts->index, key_of_text(listed_scope, host, short_length(host)), domain);
        map_set(&hosts->index, key_of_text(listed_scope, host, strlen(host)), domain);
    }
    for (uint32_t i = 0; i < hosts->defs->nodes.count; i++)
        hosts->by_name |= find_listed(hosts, node_at(hosts->defs, i)->name) != MAP_ABSENT;
}

static void find_branches(struct hosts *hosts)
{
    size_t distinct[HOST_LEVELS] = {0};
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < hosts->defs->tracks.count; i++) {
        const struct track *track = track_at(hosts->defs, i);
        if (!track_is_timeline(track) || track->node != NONE)
            continue;
        uint32_t host = hosts_of_process(hosts, track->process);
        deepest = MAX(deepest, hosts->domains[host].depth);
        for (size_t level = 0; level < HOST_LEVELS; level++) {
            size_t before = hosts->index.count;
            map_set(&hosts->index, (struct key){level_scope, level, hosts->domains[host].above[level]}, 0);
            distinct[level] += hosts->index.count - before;
        }
    }
    for (size_t level = 0; level < MIN(deepest, HOST_LEVELS); level++)
        hosts->branches[level] = distinct[level] > (level ? distinct[level - 1] : 1);
}

struct hosts *hosts_open(const struct defs *defs, const struct hostfile *hostfile)
{
    struct hosts *hosts = mem_zeroed(1, sizeof *hosts);
    hosts->defs = defs;
    hosts->hostfile = hostfile;
    list_hosts(hosts);
    find_branches(hosts);
    return hosts;
}

void hosts_close(struct hosts *hosts)
{
    if (!hosts)
        return;
    map_free(&hosts->index);
    arena_free(&hosts->arena);
    free(hosts->domains);
    free(hosts);
}
