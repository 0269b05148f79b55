/*
 * Threads for work that is only done ahead of need: whoever needs a piece that no thread has started does it
 * itself. So any number of them will do, and a thread that would otherwise wait can lend a hand.
 */
#ifndef TOPAJE_POOL_H
#define TOPAJE_POOL_H

#include <stdbool.h>

/* Does one piece, on any thread and on several at once. False if there is none for now. */
typedef bool pool_task(void *user);

struct pool;

/* For a run that may use so many cores, its own thread's among them. NULL if that is one. */
struct pool *pool_open(unsigned cores);
/* How many cores the run's own threads take from now on. The pool uses the rest. */
void pool_leave_cores(struct pool *pool, unsigned taken);
/* There is one task at a time. False if the pool has one already. */
bool pool_offer(struct pool *pool, pool_task *task, void *user);
/* The task may have pieces again. */
void pool_wake(struct pool *pool);
/* Does one piece on the caller's thread. False if there is none. */
bool pool_help(struct pool *pool);
/* Returns once no thread is in the task. */
void pool_withdraw(struct pool *pool);
void pool_close(struct pool *pool);

#endif
