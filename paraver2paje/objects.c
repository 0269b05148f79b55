#include "paraver2paje/objects.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "paraver2paje/labels.h"

/* "END[_UNIT]:". The end itself is no bound on the records. */
static bool scan_end(const char **text, struct objects *objects, struct defs *defs)
{
    const char *digits = *text;
    uint64_t end;
    if (scan_unsigned(&digits, &end) && end < 1ULL << LIMIT_TIME_BITS)
        objects->end = (int64_t)end;
    size_t length = strcspn(*text, ":");
    const char *unit = memchr(*text, '_', length);
    defs->ticks_per_second = !unit                       ? 1e6
                             : !strncmp(unit, "_ns:", 4) ? 1e9
                             : !strncmp(unit, "_ms:", 4) ? 1e3
                                                         : 1e6;
    *text += length;
    return length && scan_literal(text, ":");
}

/* "0:", "N:" or "N(CPUS,...):". */
static bool scan_resources(const char **text, uint64_t *nodes)
{
    if (!scan_unsigned(text, nodes))
        return false;
    if (**text == '(')
        *text += strspn(*text + 1, "0123456789, ") + 1;
    scan_literal(text, ")");
    return scan_literal(text, ":");
}

/* "TASKS(THREADS:NODE,...)". Only what the line spells out takes memory. */
static bool scan_application(const char **text, struct objects *objects, uint64_t nodes)
{
    uint64_t tasks;
    if (!scan_unsigned(text, &tasks))
        return false;
    scan_literal(text, ":");
    if (!scan_literal(text, "("))
        return false;
    GROW_TO(objects->applications, objects->application_capacity, objects->application_count);
    objects->applications[objects->application_count++] = (struct application){.count = tasks};
    for (uint32_t rank = 0; rank < tasks && objects->thread_count <= LIMIT_TRACKS; rank++) {
        uint64_t threads, node;
        if ((rank && !scan_literal(text, ",")) || !scan_unsigned(text, &threads) ||
            !scan_literal(text, ":") || !scan_unsigned(text, &node) || node > UINT32_MAX)
            return false;
        threads = MIN(threads, LIMIT_TRACKS + 1);
        objects->thread_count += MAX(threads, 1);
        GROW_TO(objects->tasks, objects->task_capacity, objects->task_count);
        objects->tasks[objects->task_count++] =
            (struct paraver_task){.threads = (uint32_t)threads, .node = nodes ? (uint32_t)node : 0};
    }
    return scan_literal(text, ")");
}

/* Returns NULL, or the part that is wrong. */
static const char *scan_header(const char *text, struct objects *objects, struct defs *defs)
{
    uint64_t nodes, applications;
    text += strcspn(text, ")");
    if (!scan_literal(&text, "):") || !scan_end(&text, objects, defs))
        return "(DATE):END_UNIT:";
    if (!scan_resources(&text, &nodes))
        return "the number of nodes";
    if (!scan_unsigned(&text, &applications))
        return "the number of applications";
    for (uint32_t i = 0; i < applications; i++)
        if (!(scan_literal(&text, ":") || scan_literal(&text, ",")) ||
            !scan_application(&text, objects, nodes))
            return "TASKS(THREADS:NODE,...) for each application";
    return NULL;
}

static void define_task(struct objects *objects, struct defs *defs, uint32_t application, size_t rank)
{
    struct paraver_task *task = &objects->applications[application].tasks[rank];
    task->process = defs_process(defs, application, rank);
    task->first_track = (uint32_t)objects->thread_count;
    objects->thread_count += task->threads;
    for (uint64_t thread = 0; thread < task->threads; thread++) {
        char label[80];
        snprintf(label, sizeof label, "THREAD %u.%zu.%" PRIu64, application + 1, rank + 1, thread + 1);
        track_at(defs, defs_thread(defs, task->process, thread))->label = defs_label(defs, label);
    }
}

static void define_threads(struct objects *objects, struct defs *defs)
{
    GROW_TO(objects->tasks, objects->task_capacity, objects->task_count); /* Never NULL, even with no task. */
    objects->thread_count = 0;
    for (size_t i = 0, tasks = 0; i < objects->application_count; tasks += objects->applications[i++].count) {
        objects->applications[i].tasks = objects->tasks + tasks;
        for (size_t rank = 0; rank < objects->applications[i].count; rank++)
            define_task(objects, defs, (uint32_t)i, rank);
        objects->first = objects->applications[0];
    }
}

bool objects_read_header(struct objects *objects, struct input *input, struct defs *defs)
{
    const char *line;
    while ((line = input_line(input)) && !*line)
        continue;
    if (!line) {
        if (!input->failed)
            diagnostics_damage(defs->diagnostics, "%s: the file is empty", input->name);
        return false;
    }
    scan_blanks(&line);
    if (strncasecmp(line, "#Paraver", 8) != 0) {
        input_line_damage(input, !strcmp(line, "new format")
                                     ? "Paraver's \"new format\" is not supported"
                                     : "not a Paraver trace, which starts with #Paraver");
        return false;
    }
    const char *expected = scan_header(line, objects, defs);
    if (objects->thread_count > LIMIT_TRACKS)
        diagnostics_refuse(defs->diagnostics,
                           "%s: line %" PRIu64 ": the header has more than %d threads, which is the limit",
                           input->name, input->line, LIMIT_TRACKS);
    else if (expected)
        input_line_damage(input, "the header lacks %s", expected);
    else
        define_threads(objects, defs);
    return !expected && !defs->diagnostics->refusal;
}

enum row_level {
    LEVEL_OTHER,
    LEVEL_NODE,
    LEVEL_TASK,
    LEVEL_THREAD,
};

/* "LEVEL NAME SIZE N" */
static bool scan_level(const char *line, enum row_level *level, uint64_t *size)
{
    const char *name, *word;
    if (scan_word(&line, &word) != 5 || strncmp(word, "LEVEL", 5) != 0)
        return false;
    size_t length = scan_word(&line, &name);
    if (scan_word(&line, &word) != 4 || strncmp(word, "SIZE", 4) != 0 || !scan_unsigned(&line, size))
        return false;
    *level = length == 4 && !strncmp(name, "NODE", 4)     ? LEVEL_NODE
             : length == 4 && !strncmp(name, "TASK", 4)   ? LEVEL_TASK
             : length == 6 && !strncmp(name, "THREAD", 6) ? LEVEL_THREAD
                                                          : LEVEL_OTHER;
    return true;
}

void objects_read_names(const struct objects *objects, struct input *row, struct defs *defs)
{
    struct paths nodes = {0};
    enum row_level level = LEVEL_OTHER;
    uint64_t size = 0, index = 0;
    struct unread_lines unread = {0};
    for (const char *line; row && (line = input_line(row));) {
        if (scan_level(line, &level, &size))
            index = 0;
        else if (!*line || (index >= size && *line == '#'))
            continue;
        else if (index++ >= size)
            unread_note(&unread, row);
        else if (level == LEVEL_NODE && nodes.count < LIMIT_TRACKS)
            paths_add(&nodes, line);
        else if (level == LEVEL_TASK && index <= objects->task_count)
            process_at(defs, objects->tasks[index - 1].process)->label = defs_label(defs, line);
        else if (level == LEVEL_THREAD && index <= objects->thread_count)
            track_at(defs, (uint32_t)index - 1)->label = defs_label(defs, line);
    }
    unread_report(&unread, row);
    for (size_t i = 0; i < objects->task_count; i++) {
        uint64_t node = objects->tasks[i].node;
        char name[32];
        snprintf(name, sizeof name, "node%" PRIu64, node);
        if (node)
            process_at(defs, objects->tasks[i].process)->host =
                defs_node(defs, NONE, node <= nodes.count ? nodes.items[node - 1] : name);
    }
    paths_free(&nodes);
}

uint32_t objects_define(struct defs *defs, const uint64_t object[3])
{
    return defs_thread(defs, defs_process(defs, (uint32_t)(object[0] - 1), object[1] - 1), object[2] - 1);
}

void objects_free(struct objects *objects)
{
    free(objects->tasks);
    free(objects->applications);
}
