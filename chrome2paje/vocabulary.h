/*
 * The names, categories and ids of all files of a run, each kept once under a number. The numbers depend on
 * which thread came first, so they must never decide an order that shows.
 */
#ifndef TOPAJE_CHROME_VOCABULARY_H
#define TOPAJE_CHROME_VOCABULARY_H

#include <pthread.h>

#include "common/base/diagnostics.h"

/* What the `cat` of a span tells. */
enum category {
    CATEGORY_OTHER,
    CATEGORY_RUNTIME,  /* The host calls a GPU's library. */
    CATEGORY_PROFILER, /* Kineto's span over the whole recording. */
    CATEGORY_OVERHEAD, /* CUPTI's own doings, mostly on a thread that Kineto makes up. */
    CATEGORY_GLOO,     /* No `cat` says this, but the name: a helper thread communicates. */
    CATEGORY_PYTHON,   /* A frame of Python's stack. */
    CATEGORY_DORMANT,  /* No `cat` says this: such a frame, on a thread that is in one call all the time. */
    CATEGORY_SUM,      /* No `cat` says this: one of clang's totals, on a thread that is made up for it. */
    CATEGORY_ON_GPU,   /* It is no work. From here on, all are on a GPU. */
    CATEGORY_KERNEL,
    CATEGORY_COPY,
};

/* The word of the empty text has the id 0, so a zeroed one stands for a text that is absent. */
struct word {
    uint32_t id;
    uint8_t category;  /* If it is used as a `cat`. */
    bool communicates; /* If it is used as the name of a kernel. */
    bool of_gloo;      /* If it is used as the name of a span on the host. */
};

/* Any thread may use it. */
struct vocabulary {
    pthread_mutex_t lock;
    struct map ids;
    const char **texts;
    size_t count, capacity;
    struct arena arena;
};

/* The words that one thread has met lately, which it finds without the lock. */
struct word_cache {
    struct vocabulary *vocabulary;
    struct diagnostics *diagnostics; /* Too many words refuse the run. */
    struct map words;
};

void vocabulary_open(struct vocabulary *vocabulary);
/* The text lives until the vocabulary is closed. A NUL in it has become byte 1. */
const char *vocabulary_text(struct vocabulary *vocabulary, uint32_t id);
void vocabulary_close(struct vocabulary *vocabulary);

struct word word_of_text(struct word_cache *cache, const char *text, size_t length);

#endif
