/*
 * Builds the usual containers for the tracks whose trace declares none: groups of hosts, hosts, tasks,
 * timelines and the tracks beside them, as --group and --names ask.
 */
#ifndef TOPAJE_RANK_TREE_H
#define TOPAJE_RANK_TREE_H

#include "common/model/container.h"
#include "common/model/defs.h"
#include "common/model/hostfile.h"
#include "common/model/settings.h"

/* Adds a container to the tree, and returns its id. */
typedef uint32_t container_adder(void *tree, struct container container);

/* Borrows its arguments. The names that it gives live until rank_tree_close(). */
struct rank_tree *rank_tree_open(const struct defs *defs, const struct settings *settings,
                                 const struct hostfile *hostfile, container_adder *add, void *tree);
void rank_tree_add_root(struct rank_tree *ranks);
/* If the track is a device, gives it the next number in its process, unless it has one. */
void rank_tree_number_device(struct rank_tree *ranks, uint32_t track);
/* Returns the container for a track that is no side track. Adds it, with its parents, if need be. */
uint32_t rank_tree_place(struct rank_tree *ranks, uint32_t track);
/* Adds the container of a side track next to that of its timeline, and returns it. */
uint32_t rank_tree_place_side(struct rank_tree *ranks, uint32_t track, struct container timeline);
void rank_tree_close(struct rank_tree *ranks);

#endif
