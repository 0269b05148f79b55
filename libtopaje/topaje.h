/* libtopaje: the events of any trace that topaje reads. See libtopaje(3). */
#ifndef TOPAJE_H
#define TOPAJE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Later versions may add kinds, so pass over those that you do not know. */
enum topaje_kind {
    TOPAJE_ENTER,   /* A state begins. */
    TOPAJE_LEAVE,   /* The innermost state of that type ends. */
    TOPAJE_LINK,    /* A message, or another link between two containers. */
    TOPAJE_COUNTER, /* A counter takes a value. */
    TOPAJE_INSTANT,
};

/* Later versions may add fields at the end, so only the library makes these. */
struct topaje_event {
    enum topaje_kind kind;
    int64_t start, end;         /* Nanoseconds. They differ for a LINK, and a LEAVE gives its whole state. */
    const char *type;           /* Such as STATE or LINK; or the counter's name. */
    const char *name;           /* For a counter, or an instant that has no name: its number, exactly. */
    double value;               /* That number; else 0. */
    const char *container;      /* For a link, where it starts. */
    int64_t rank;               /* Of that container, or -1. */
    const char *to;             /* Where a link ends; else NULL. */
    int64_t to_rank, size, tag; /* Of a link; -1 where there is none. */
};

struct topaje_trace;

#pragma GCC visibility push(default)

/* Takes a file or a folder. Never NULL: a trace that cannot be read has no events, and has failed. */
struct topaje_trace *topaje_open(const char *path);
/* NULL after the last. The event and its texts are valid until the next call for this trace. */
const struct topaje_event *topaje_next(struct topaje_trace *trace);
/* After the last event: 1 if the trace could not be read, or is damaged; else 0. */
int topaje_failed(const struct topaje_trace *trace);
/* After the last event: a line for each error and each kind of flaw, from 0. NULL past the last. */
const char *topaje_message(const struct topaje_trace *trace, size_t index);
/* At any time. It takes NULL too. */
void topaje_close(struct topaje_trace *trace);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
