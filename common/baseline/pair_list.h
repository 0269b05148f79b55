/*
 * Who sent how much to whom in one run, by names that mean the same in another run. The list may be longer
 * than memory holds.
 */
#ifndef TOPAJE_PAIR_LIST_H
#define TOPAJE_PAIR_LIST_H

#include "common/base/diagnostics.h"
#include "common/figures/volume.h"

struct named_pair {
    uint64_t kind;     /* From pair_list_name(). */
    uint64_t from, to; /* From pair_list_rank() if `of_ranks` is set, else from pair_list_name(). */
    bool of_ranks;
    struct volume volume;
};

struct pair_list;

/* A failure of its temporary file refuses the run. */
struct pair_list *pair_list_open(struct diagnostics *diagnostics);
/* The number that stands for a name of a container or of a kind of link. It is the same in every list. */
uint64_t pair_list_name(struct pair_list *list, const char *name);
uint64_t pair_list_rank(uint64_t application, uint64_t rank);
void pair_list_add(struct pair_list *list, const struct named_pair *pair);

/* Ends the adding, and starts at the first pair. May be called again. */
void pair_list_rewind(struct pair_list *list);
/* Gives the pairs in the order of named_pair_compare(), with equal ones summed. False after the last. */
bool pair_list_next(struct pair_list *list, struct named_pair *pair);
int named_pair_compare(const struct named_pair *a, const struct named_pair *b);
const char *pair_list_kind(const struct pair_list *list, const struct named_pair *pair);
/* "PTP from rank 0 to rank 1", for the caller to free. */
char *pair_list_describe(const struct pair_list *list, const struct named_pair *pair);
/* Takes NULL. */
void pair_list_close(struct pair_list *list);

#endif
