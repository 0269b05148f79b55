/* --format folded: a line for each call path, as flamegraph.pl and speedscope read them. */
#include <string.h>

#include "common/figures/path_tree.h"
#include "common/figures/text.h"
#include "common/io/output.h"
#include "common/model/writer.h"
#include "common/write/buffer.h"

static const struct flaw_kind note_other_calls = {
    .what = "calls past the limits of call paths",
    .advice = "the frame " OTHER_CALLS " stands for them; --max-depth and --exclude leave fewer paths",
    .harmless = true};

struct folded {
    struct writing *writing;
    struct open_states states;
    struct path_times times;
};

static void *folded_open(struct writing *writing)
{
    struct folded *folded = mem_zeroed(1, sizeof *folded);
    *folded = (struct folded){writing, .times = path_times_open(writing->defs)};
    return folded;
}

static void folded_write(void *writer, const struct event *events, size_t count)
{
    struct folded *folded = writer;
    struct path_times *times = &folded->times;
    call_stacks_add(times->stacks, events, count);
    for (size_t i = 0; i < count; i++) {
        const struct event *event = &events[i];
        if (event->kind == EVENT_ENTER)
            path_times_enter(times, &folded->states, event, call_stacks_share(times->stacks, event->track));
        else if (event->kind == EVENT_LEAVE)
            path_times_leave(times, &folded->states, event);
    }
}

/*
 * Appends the name as a frame. A semicolon would end the frame. And flamegraph.pl takes a number after the
 * last blank of a name for the time of another run, so "Step 15" becomes "Step_15".
 */
static void add_frame(struct buffer *line, const char *name)
{
    char *frame = text_printable(*name ? name : "?", MAX(strlen(name), 1), SIZE_MAX);
    for (char *at = frame; (at = strchr(at, ';'));)
        *at = ',';
    char *blank = strrchr(frame, ' ');
    if (blank && blank[1] && !blank[1 + strspn(blank + 1, "0123456789.")])
        *blank = '_';
    buffer_add(line, frame, strlen(frame));
    free(frame);
}

static void write_lines(const struct path_tree *tree, struct output *output)
{
    struct buffer line = {0};
    size_t *ends = mem_zeroed(tree->count, sizeof *ends); /* Where each row's last frame ends in the line. */
    for (size_t i = 0; i < tree->count; i++) {
        const struct path_row *row = &tree->rows[i];
        line.size = row->parent == NONE ? 0 : ends[row->parent];
        if (row->parent != NONE)
            buffer_add(&line, ";", 1);
        add_frame(&line, row->path->name);
        ends[i] = line.size;
        if (row->exclusive) {
            output_bytes(output, line.bytes, line.size);
            output_printf(output, " %s\n", show_whole(row->exclusive).text);
        }
    }
    free(ends);
    free(line.bytes);
}

static void folded_close(void *writer)
{
    struct folded *folded = writer;
    path_times_finish(&folded->times);
    struct path_tree tree = path_tree_of(&folded->times, SIZE_MAX, NULL);
    write_lines(&tree, folded->writing->output);
    diagnostics_flaw(folded->writing->diagnostics, &note_other_calls, tree.cut_calls);
    path_tree_free(&tree);
    path_times_close(&folded->times);
    open_states_free(&folded->states);
    free(folded);
}

const struct writer folded_writer = {
    .name = "folded",
    .suffixes = {".folded"},
    .totals_only = true,
    .needs = NEED_SITES,
    .open = folded_open,
    .write = folded_write,
    .close = folded_close,
};
