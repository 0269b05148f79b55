#include "common/base/feed.h"

#include <signal.h>

#include "common/base/mem.h"

enum {
    STACK_BYTES = 1 << 20
};

struct feed {
    feed_fill *fill;
    void *user;
    bool threaded, finished, closing;
    uint64_t filled, given, returned;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

bool thread_start(pthread_t *thread, void *(*run)(void *), void *user)
{
    sigset_t blocked, before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGTERM);
    sigaddset(&blocked, SIGHUP);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int error = pthread_create(thread, &attributes, run, user);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return !error;
}

static void *produce(void *user)
{
    struct feed *feed = user;
    pthread_mutex_lock(&feed->lock);
    while (!feed->finished && !feed->closing) {
        if (feed->filled - feed->returned == FEED_SLOTS) {
            pthread_cond_wait(&feed->changed, &feed->lock);
            continue;
        }
        pthread_mutex_unlock(&feed->lock);
        bool more = feed->fill(feed->user, feed->filled % FEED_SLOTS);
        pthread_mutex_lock(&feed->lock);
        feed->filled++;
        feed->finished = !more;
        /* Either side is woken for half of the slots at a time, since a wake-up costs microseconds. */
        if (!more || feed->filled - feed->returned >= FEED_SLOTS / 2)
            pthread_cond_signal(&feed->changed);
    }
    pthread_mutex_unlock(&feed->lock);
    return NULL;
}

struct feed *feed_open(feed_fill *fill, void *user, bool threaded)
{
    struct feed *feed = mem_zeroed(1, sizeof *feed);
    feed->fill = fill;
    feed->user = user;
    pthread_mutex_init(&feed->lock, NULL);
    pthread_cond_init(&feed->changed, NULL);
    feed->threaded = threaded && thread_start(&feed->thread, produce, feed);
    return feed;
}

int feed_next(struct feed *feed)
{
    if (!feed->threaded) {
        if (feed->finished)
            return -1;
        feed->finished = !feed->fill(feed->user, 0);
        return 0;
    }
    pthread_mutex_lock(&feed->lock);
    feed->returned = feed->given;
    if (feed->filled - feed->returned <= FEED_SLOTS / 2)
        pthread_cond_signal(&feed->changed);
    while (feed->given == feed->filled && !feed->finished)
        pthread_cond_wait(&feed->changed, &feed->lock);
    int slot = feed->given < feed->filled ? (int)(feed->given++ % FEED_SLOTS) : -1;
    pthread_mutex_unlock(&feed->lock);
    return slot;
}

bool feed_is_ready(struct feed *feed)
{
    pthread_mutex_lock(&feed->lock);
    bool ready = !feed->threaded || feed->given < feed->filled || feed->finished;
    pthread_mutex_unlock(&feed->lock);
    return ready;
}

void feed_close(struct feed *feed)
{
    if (!feed)
        return;
    if (feed->threaded) {
        pthread_mutex_lock(&feed->lock);
        feed->closing = true;
        pthread_cond_signal(&feed->changed);
        pthread_mutex_unlock(&feed->lock);
        pthread_join(feed->thread, NULL);
    }
    pthread_mutex_destroy(&feed->lock);
    pthread_cond_destroy(&feed->changed);
    free(feed);
}
