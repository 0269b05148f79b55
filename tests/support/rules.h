/* Holds Paje text to the writer's rules, which are stricter than what pj_dump or ViTE complain of. */
#ifndef TOPAJE_TEST_RULES_H
#define TOPAJE_TEST_RULES_H

#include <stdint.h>
#include <stdio.h>

struct tally {
    uint64_t states, links, backward_messages, samples, instants;
    uint64_t line; /* The last one read. */
};

/* Returns NULL, or the rule that line `tally->line` breaks. An empty file breaks none. */
const char *rules_check(FILE *paje, struct tally *tally);

#endif
