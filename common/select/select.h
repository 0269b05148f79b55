/* Keeps what the user asked for: a window of time, some ranks or containers, some states. Its output is still
 * balanced. */
#ifndef TOPAJE_SELECT_H
#define TOPAJE_SELECT_H

#include "common/model/hostfile.h"
#include "common/model/stage.h"
#include "common/model/window.h"

struct stage *select_open(struct stage_context *context, struct time_window window,
                          const struct hostfile *hostfile);
/* Before any event: whether the track is worth a container. */
bool select_wants_track(struct stage *stage, uint32_t track);
/* Whether --ranks and --containers keep the track. */
bool select_keeps_track(struct stage *stage, uint32_t track);
bool select_kept_a_state(const struct stage *stage);
/* Whether the state with that ENTER, end and depth in the trace is sure to be kept. Under --max-depth a
 * deeper one may be kept too, if states around it are left out. */
bool select_keeps_state(struct stage *select, const struct event *enter, int64_t end, size_t depth);

#endif
