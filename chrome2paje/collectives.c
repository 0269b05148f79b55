/* Which kernels of NCCL and RCCL, and which spans of gloo, are collectives, and of which group. */
#include <ctype.h>

#include "chrome2paje/decimal.h"
#include "chrome2paje/parsing.h"
#include "common/model/collective.h"

enum {
    NAME_LETTERS = 64 /* A kernel's name tells its operation within so many. */
};

/* Takes "_reduce_scatter_base" as well as "ncclDevKernel_ReduceScatter_Sum". The first match wins. */
static enum operation operation_named(const char *name)
{
    static const struct {
        const char *letters;
        enum operation operation;
    } operations[] = {
        {"allreduce", OPERATION_ALLREDUCE}, {"reducescatter", OPERATION_REDUCE_SCATTER},
        {"allgather", OPERATION_ALLGATHER}, {"alltoall", OPERATION_ALLTOALL},
        {"broadcast", OPERATION_BCAST},     {"reduce", OPERATION_REDUCE},
        {"gather", OPERATION_GATHER},       {"scatter", OPERATION_SCATTER},
        {"barrier", OPERATION_BARRIER},
    };
    char letters[NAME_LETTERS + 1] = "";
    for (size_t count = 0; *name && count < NAME_LETTERS; name++)
        if (isalpha((unsigned char)*name))
            letters[count++] = (char)tolower((unsigned char)*name);
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (strstr(letters, operations[i].letters))
            return operations[i].operation;
    return OPERATION_OTHER;
}

static uint32_t group_of(struct parsing *parsing, struct json_event *event, bool of_gloo)
{
    struct attribute size_arg = find_arg(parsing, event, "Group size");
    int64_t size = 0;
    if (size_arg.text &&
        (!decimal_scale(size_arg.text, size_arg.length, 0, &size) || size < 0 || size > INT32_MAX))
        size = 0;
    struct process_group group = {word_of_arg(parsing, event, "Process Group Name"),
                                  word_of_arg(parsing, event, "Process Group Ranks"), .size = (uint32_t)size};
    if (of_gloo) /* Its args are not always kept. */
        group = (struct process_group){.of_gloo = true};
    struct rank_file *file = parsing->file;
    struct key key = {INDEX_GROUP, (uint64_t)group.name << 32 | group.ranks, group.size * 2ULL + of_gloo};
    if (map_get(&parsing->index, key) == MAP_ABSENT) {
        GROW_TO(file->groups, file->group_capacity, file->group_count);
        file->groups[file->group_count] = group;
        map_set(&parsing->index, key, file->group_count++);
    }
    return (uint32_t)map_get(&parsing->index, key);
}

void note_collective(struct parsing *parsing, struct json_event *event, struct record *record)
{
    const char *name = vocabulary_text(parsing->words.vocabulary, event->name.id);
    bool of_gloo = record->category == CATEGORY_GLOO;
    const char *told = of_gloo ? name + strlen("gloo:") : find_arg(parsing, event, "Collective name").text;
    if (told && (!strcmp(told, "send") || !strcmp(told, "recv") || !strcmp(told, "recvAnySource")))
        return;
    record->operation = (uint8_t)operation_named(told ? told : name);
    record->group = group_of(parsing, event, of_gloo) + 1;
}
