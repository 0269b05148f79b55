/* What an output format has to provide. */
#ifndef TOPAJE_WRITER_H
#define TOPAJE_WRITER_H

#include "common/model/account.h"
#include "common/model/layout.h"
#include "common/model/option.h"
#include "common/model/run_totals.h"
#include "common/model/window.h"

struct output;
struct open_states;

/* Gets the next part of what a file held. */
typedef void file_taker(void *user, const char *bytes, size_t size);

/* What a writer borrows from open() to close(). */
struct writing {
    struct output *output;   /* NULL if the writer makes a folder. */
    const struct defs *defs; /* Its tables' counts may be read in open() and close() only. */
    struct layout *layout;   /* The writer's own. */
    const struct settings *settings;
    const void *options; /* The writer's own. */
    const char *tool;
    const char *const *inputs;
    size_t input_count;
    const char *const *usual_names; /* As in struct format: only the folder tells such inputs apart. */
    const char *comment;            /* Lines of text from the user, or NULL. */
    int64_t rebased;                /* What --rebase took from every time. */
    int64_t time_shift; /* Where times are literal and some are before 0, this was added to them all. */
    struct time_window window;
    /* While an index is made, and so only skip() is called: the open states, which the run follows anyway. */
    struct open_states *open_states;

    /* Opens one more file, inside the folder if the writer makes one; a name in .gz is compressed. It is
     * closed after close(), and is kept only if the run succeeds. A failure is told then, so this never
     * returns NULL. */
    struct output *(*create_file)(void *place, const char *name);
    /* Starts such a file afresh: replaces its `*output`, then hands all that it held, unpacked, to `take`. */
    void (*rewrite_file)(void *place, struct output **output, file_taker *take, void *user);
    void *place;
    /* For an archive: its path as the user gave it, and the temporary folder to make its parts in. */
    const char *path, *temporary_folder;
    uint64_t least_bytes; /* Set by a writer that writes nothing before close(): its output is no smaller. */
    bool failed;          /* Set by the writer when one of those files has an error, so that the run stops. */

    /* In write(): whether the stages still hold back a link or a state from that time or earlier, which is
     * one before --rebase. */
    bool (*holds)(const void *pass, int64_t time);
    const void *pass;
    /* In preview(): whether --ranks and --containers keep the track. */
    bool (*keeps_track)(void *selection, uint32_t track);
    /* The same for the whole selection and a state; see select_keeps_state(). */
    bool (*keeps_state)(void *selection, const struct event *enter, int64_t end, size_t depth);
    void *selection;

    struct diagnostics *diagnostics;   /* For open() and close() only. By close(), it holds all flaws. */
    int64_t end;                       /* Of the trace or the window; known by close(). */
    const struct analysis *analysis;   /* NULL without --analyse; filled by close(). */
    const struct account *account;     /* The same. */
    const struct run_totals *baseline; /* NULL without --baseline. */
};

struct writer {
    const char *name;        /* For --format. */
    const char *suffixes[4]; /* An output whose name ends in one of these gets this format. */
    bool folder;             /* The output is a folder, which the writer fills through create_file(). */
    bool side_files;         /* It may call create_file() although it makes no folder. */
    bool comments;           /* It has a place for --comment. */
    bool compares;           /* It shows the comparison with a baseline. */
    bool looks_past_window;  /* It draws the links that leave a window, so reading goes on for a while. */
    bool totals_only;        /* It shows no timelines, so it has no use for the tracks of --analyse. */
    unsigned needs;          /* See enum need. */
    const char *lacks;       /* The library without which this build cannot write the format; else NULL. */

    /* For an archive, whose parts the writer makes by itself: what follows the common name in each, and then
     * NULL. The first is the output's own suffix, and an empty one is a folder. */
    const char *parts[4];
    bool (*owns_file)(const char *name); /* Whether an archive may have a file of that name in its folder. */

    /* If not NULL, the program of this name writes nothing else, and only it has the options. They then take
     * the place of any others of the same name or letter. */
    const char *tool, *summary;
    const struct option_spec *options; /* NULL, or ends with a zeroed entry. */
    size_t options_size;               /* Of the struct that they fill, which starts zeroed. */

    void *(*open)(struct writing *writing);
    /* Times are at least the root's start. States are balanced, and a LEAVE has no `value`. Events are in
     * order on each track, but not from one track to the next: a state may come long after later ones of
     * other tracks. */
    void (*write)(void *writer, const struct event *events, size_t count);
    /* Optional: gets the events before the selection does, so none is left out, clipped or rebased. */
    void (*preview)(void *writer, const struct event *events, size_t count);
    void (*close)(void *writer);

    /* For a writer whose output can be made in shards, which are then joined as they are. skip() is write()
     * for events whose bytes are dropped, and snapshot() saves or loads all that the writer
     * has gathered. What is loaded is never older than what the writer has. */
    void (*skip)(void *writer, const struct event *events, size_t count);
    void (*snapshot)(void *writer, struct snapshot *snapshot);
};

#endif
