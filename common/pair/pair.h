/*
 * Turns halves into links, in the order of their later ends. A receive pairs in the order in which it was
 * posted, and a send may yet be cancelled, so the halves behind a request wait until it completes.
 */
#ifndef TOPAJE_PAIR_H
#define TOPAJE_PAIR_H

#include "common/model/stage.h"

extern const struct flaw_kind flaw_unpaired_send, flaw_unpaired_receive, flaw_unpaired_half, flaw_backward,
    flaw_backward_other, flaw_given_up, flaw_late_request;

struct pair_plan {
    size_t unpaired, look_ahead; /* Limits: of halves with no partner yet, and of those behind a request. */
    const struct ranges *ranks;  /* Unless NULL, a half is left out if either side is not among these. */
    bool no_links;               /* All halves and links are left out. */
    /* Also hands on, with FLAG_NOTICE, all that it takes for pairing as it comes, and an EVENT_PAIRED for
     * each two halves. */
    bool notices;
    bool corrected_times; /* The clocks were corrected, so an early message gets another warning. */
    bool one_file;        /* All ranks are in one file, so none can be missing. */
    bool envelopes;       /* An EVENT_ENVELOPE follows each link of a message. */
};

struct stage *pair_open(struct stage_context *context, struct pair_plan plan);

#endif
