/* Which tracks --containers keeps: those whose container, or one above it, has a name that matches. */
#ifndef TOPAJE_SELECT_CONTAINERS_H
#define TOPAJE_SELECT_CONTAINERS_H

#include "common/model/plain_names.h"

struct container_choice;

/* NULL if the settings name no containers. */
struct container_choice *container_choice_open(const struct defs *defs, const struct settings *settings,
                                               const struct hostfile *hostfile);
bool container_choice_keeps(struct container_choice *choice, uint32_t track);
void container_choice_close(struct container_choice *choice);

#endif
