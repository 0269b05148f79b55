/* What is in force at a checkpoint: the open states, and each counter's last sample. A window starts with
 * them. */
#ifndef TOPAJE_IN_FORCE_H
#define TOPAJE_IN_FORCE_H

#include "common/model/open_states.h"
#include "common/model/stage.h"

/* A last stage that keeps them up to date. */
struct stage *in_force_open(void);
struct open_states *in_force_states(struct stage *stage);
/* The latest time of all events that it has taken. */
int64_t in_force_latest(const struct stage *stage);
/* Appends their events, in an order in which a stage can take them. */
void in_force_list(const struct stage *stage, struct events *out);

#endif
