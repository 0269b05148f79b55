/* Exits with 1 if the Paje on standard input breaks a rule of the writer; else prints what it holds. */
#include <inttypes.h>

#include "tests/support/rules.h"

int main(void)
{
    struct tally tally;
    const char *fault = rules_check(stdin, &tally);
    if (fault)
        fprintf(stderr, "line %" PRIu64 ": %s\n", tally.line, fault);
    else
        printf("%" PRIu64 " states %" PRIu64 " links %" PRIu64 " backward %" PRIu64 " samples %" PRIu64
               " instants\n",
               tally.states, tally.links, tally.backward_messages, tally.samples, tally.instants);
    return fault != NULL;
}
