#include "common/base/pool.h"

#include "common/base/feed.h"
#include "common/base/mem.h"

enum {
    MAX_THREADS = 8 /* More would only wait for the merge and the stages. */
};

struct pool {
    pool_task *task; /* Or NULL. */
    void *user;
    unsigned cores, allowed;  /* The second is how many of its threads may work. */
    unsigned working, inside; /* Its own threads in the task; and all that are. */
    bool closing;
    pthread_t threads[MAX_THREADS];
    unsigned thread_count;
    pthread_mutex_t lock;
    pthread_cond_t woken, left;
};

/* Called with the lock held, which it lets go of while it works. */
static bool run_task(struct pool *pool)
{
    pool_task *task = pool->task;
    void *user = pool->user;
    if (!task)
        return false;
    pool->inside++;
    pthread_mutex_unlock(&pool->lock);
    bool done = task(user);
    pthread_mutex_lock(&pool->lock);
    if (!--pool->inside)
        pthread_cond_signal(&pool->left);
    return done;
}

static void *work(void *user)
{
    struct pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        bool done = ++pool->working <= pool->allowed && run_task(pool);
        pool->working--;
        if (!done && !pool->closing)
            pthread_cond_wait(&pool->woken, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct pool *pool_open(unsigned cores)
{
    if (cores < 2)
        return NULL;
    struct pool *pool = mem_zeroed(1, sizeof *pool);
    *pool = (struct pool){.cores = cores,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .woken = PTHREAD_COND_INITIALIZER,
                          .left = PTHREAD_COND_INITIALIZER};
    pool_leave_cores(pool, 1);
    return pool;
}

void pool_leave_cores(struct pool *pool, unsigned taken)
{
    pthread_mutex_lock(&pool->lock);
    pool->allowed = MIN(pool->cores - MIN(taken, pool->cores), MAX_THREADS);
    pthread_mutex_unlock(&pool->lock);
}

bool pool_offer(struct pool *pool, pool_task *task, void *user)
{
    pthread_mutex_lock(&pool->lock);
    bool idle = !pool->task;
    if (idle) {
        pool->task = task;
        pool->user = user;
    }
    pthread_mutex_unlock(&pool->lock);
    return idle;
}

/* Threads start here, so that a small trace has none. */
void pool_wake(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->thread_count < pool->allowed && thread_start(&pool->threads[pool->thread_count], work, pool))
        pool->thread_count++;
    if (pool->working < pool->allowed)
        pthread_cond_broadcast(&pool->woken);
    pthread_mutex_unlock(&pool->lock);
}

bool pool_help(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    bool done = run_task(pool);
    pthread_mutex_unlock(&pool->lock);
    return done;
}

void pool_withdraw(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->task = NULL;
    while (pool->inside)
        pthread_cond_wait(&pool->left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void pool_close(struct pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->woken);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    free(pool);
}
