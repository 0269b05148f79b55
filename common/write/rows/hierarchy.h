/* The trees of types and of containers, in the forms that pj_dump has for them. */
#ifndef TOPAJE_HIERARCHY_H
#define TOPAJE_HIERARCHY_H

#include "common/model/writer.h"

struct hierarchy;

struct hierarchy *hierarchy_open(struct writing *writing);
/* A trace that declares no types has those that its events use. */
void hierarchy_note(struct hierarchy *hierarchy, const struct event *events, size_t count);
/* After the last event, and before anything is written. */
void hierarchy_finish(struct hierarchy *hierarchy);

void hierarchy_write_types(struct hierarchy *hierarchy, struct output *output);
void hierarchy_write_entities(struct hierarchy *hierarchy, struct output *output);
void hierarchy_write_dot(struct hierarchy *hierarchy, struct output *output);
void hierarchy_write_containers(struct hierarchy *hierarchy, struct output *output);
void hierarchy_close(struct hierarchy *hierarchy);

#endif
