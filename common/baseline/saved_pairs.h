/* The pairs in the member "matrix" of a saved report. */
#ifndef TOPAJE_SAVED_PAIRS_H
#define TOPAJE_SAVED_PAIRS_H

#include "common/baseline/pair_list.h"
#include "common/io/input.h"

/* Reads the report from its start. Returns false if that member or "containers" is missing or damaged. */
bool read_saved_pairs(struct input *input, struct pair_list *list);

#endif
