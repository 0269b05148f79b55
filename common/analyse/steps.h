/* Finds the call that takes each step of a message. */
#ifndef TOPAJE_STEPS_H
#define TOPAJE_STEPS_H

#include "common/analyse/messages.h"

/* Gives the step to the call at that track and time that has one of the traits, now or when it ends. */
void steps_place(struct messages *messages, uint32_t id, uint32_t track, int64_t time, unsigned traits);
/* Gives the thread's call, which has just ended, the steps that lie in it. */
void steps_end_call(struct messages *messages, struct thread *thread);
/* Stops waiting for a call on each thread that is in none. */
void steps_forget_outside_calls(struct messages *messages);

#endif
