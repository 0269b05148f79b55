#include "chrome2paje/timelines.h"

#include <ctype.h>
#include <string.h>

struct timeline {
    const struct thread *thread;
    struct lane *lane;
    const char *pid, *tid, *process_name;
    bool on_gpu, main;
};

/* As JAX, TensorFlow 1 and rocprof name a GPU. */
static bool is_name_of_gpu(const char *name)
{
    return scan_literal(&name, "/device:GPU:") || scan_literal(&name, "/gpu:") ||
           (scan_literal(&name, "GPU") && isdigit((unsigned char)*name));
}

static size_t list_timelines(struct chrome_run *run, struct rank_file *file, struct timeline *timelines)
{
    size_t count = 0;
    for (size_t i = 0; i < file->lane_count; i++) {
        if (file->lanes[i].kind != LANE_TIMELINE)
            continue;
        const struct thread *thread = &file->threads[file->lanes[i].thread];
        const char *process_name = vocabulary_text(&run->vocabulary, thread->process_name);
        timelines[count++] =
            (struct timeline){thread,
                              &file->lanes[i],
                              vocabulary_text(&run->vocabulary, thread->pid),
                              vocabulary_text(&run->vocabulary, thread->tid),
                              process_name,
                              .on_gpu = thread->on_gpu || ((thread->spans || thread->of_profiler) &&
                                                           is_name_of_gpu(process_name))};
    }
    return count;
}

/* Kineto makes up threads for its own marks, which come last. */
static int compare_timelines(const void *left, const void *right)
{
    const struct timeline *a = left, *b = right;
    if (a->main != b->main)
        return a->main ? -1 : 1;
    if (!a->thread->spans != !b->thread->spans)
        return a->thread->spans ? -1 : 1;
    int order = strverscmp(a->pid, b->pid);
    return order ? order : strverscmp(a->tid, b->tid);
}

/* On Linux, a process's first thread has the pid as its tid. Without such a one, the busiest stands in. */
static bool is_likelier_main(const struct thread *a, const struct thread *b)
{
    bool a_is_first = a->spans && a->pid == a->tid, b_is_first = b->spans && b->pid == b->tid;
    return a_is_first != b_is_first ? a_is_first : a->spans > b->spans;
}

static void put_main_first(struct timeline *timelines, size_t count)
{
    struct timeline *best = NULL;
    qsort(timelines, count, sizeof *timelines, compare_timelines);
    for (struct timeline *timeline = timelines; timeline < timelines + count; timeline++)
        if (!timeline->on_gpu && (!best || is_likelier_main(timeline->thread, best->thread)))
            best = timeline;
    if (best)
        best->main = true;
    qsort(timelines, count, sizeof *timelines, compare_timelines);
}

static const char *label_of(struct chrome_run *run, const struct timeline *timeline)
{
    struct defs *defs = run->reading->defs;
    const char *label = defs_label(defs, vocabulary_text(&run->vocabulary, timeline->thread->name));
    if (label)
        return label;
    char *text =
        mem_printf("%s %s", *timeline->process_name ? timeline->process_name : timeline->pid, timeline->tid);
    label = defs_label(defs, text);
    free(text);
    return label;
}

static void describe_timeline(struct chrome_run *run, const struct timeline *timeline, struct track *track)
{
    struct defs *defs = run->reading->defs;
    track->label = label_of(run, timeline);
    if (timeline->on_gpu) {
        char *gpu = mem_printf("GPU %s", timeline->pid);
        track->gpu = defs_label(defs, is_name_of_gpu(timeline->process_name) ? timeline->process_name : gpu);
        free(gpu);
    } else if (timeline->thread->of_profiler && !timeline->thread->spans) {
        /* As an ordinary state, the span over the whole recording would top every profile. */
        track->type = defs_type(defs, TYPE_STATE, "PROFILER");
        type_at(defs, track->type)->bookkeeping = true;
    }
}

/* Returns the track of each thread that has one, for the caller to free. */
static uint32_t *define_timelines(struct chrome_run *run, struct rank_file *file)
{
    struct defs *defs = run->reading->defs;
    struct timeline *timelines = mem_zeroed(file->thread_count, sizeof *timelines);
    uint32_t *tracks = mem_zeroed(file->thread_count, sizeof *tracks);
    size_t count = list_timelines(run, file, timelines), threads = 0, devices = 0;
    put_main_first(timelines, count);
    if (count)
        process_at(defs, file->process)->label = defs_label(defs, timelines->process_name);
    for (const struct timeline *timeline = timelines; timeline < timelines + count; timeline++) {
        uint32_t id = timeline->on_gpu ? defs_device(defs, file->process, devices++)
                                       : defs_thread(defs, file->process, threads++);
        describe_timeline(run, timeline, track_at(defs, id));
        tracks[timeline->lane->thread] = id;
    }
    free(timelines);
    return tracks;
}

void give_lanes_tracks(struct chrome_run *run, struct rank_file *file)
{
    struct defs *defs = run->reading->defs;
    uint32_t *timelines = define_timelines(run, file);
    for (size_t i = 0; i < file->lane_count; i++) {
        struct lane *lane = &file->lanes[i];
        if (lane->kind == LANE_PROCESS)
            lane->track = defs_process_track(defs, file->process);
        else if (lane->kind == LANE_TIMELINE)
            lane->track = timelines[lane->thread];
        else
            lane->track = defs_numbered_side_track(
                defs, timelines[lane->thread],
                defs_type(defs, TYPE_STATE, lane->kind == LANE_ASYNC ? "ASYNC" : "CROSSING"), lane->number);
    }
    free(timelines);
}
