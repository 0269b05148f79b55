/*
 * What is kept of a run once its files are parsed. A file says its events in any order, and its rank and the
 * base of its times perhaps last. So each is parsed once, on any thread, into a spool of events in order. The
 * streams then read the spools, and only they touch the definitions.
 */
#ifndef TOPAJE_CHROME_RUN_H
#define TOPAJE_CHROME_RUN_H

#include "chrome2paje/vocabulary.h"
#include "common/model/reader.h"

/* A pid with a tid. Names are words of the vocabulary. */
struct thread {
    uint32_t pid, tid;
    uint32_t name, process_name; /* 0 if the file gives none. */
    uint64_t spans;              /* Apart from the profiler's own. */
    bool of_profiler;            /* It has one of those. */
    bool on_gpu;                 /* By the category of one of its spans. */
    bool stirs;                  /* Its spans are not just frames of Python that all end together. */
    int64_t end_of_frames;       /* Until it stirs. */
};

enum lane_kind {
    LANE_TIMELINE,
    LANE_CROSSING, /* For spans that start inside one of the timeline and end after it. */
    LANE_ASYNC,
    LANE_PROCESS, /* For the counters of the whole file. It has no thread. */
};

/* What becomes a track. */
struct lane {
    enum lane_kind kind;
    uint32_t thread;
    uint32_t number; /* Among the thread's lanes of that kind. */
    uint32_t track;  /* Set once all files are parsed. */
};

/* The ranks that run a series of collectives together. */
struct process_group {
    uint32_t name, ranks; /* Words; 0 if the kernels do not tell. */
    uint32_t size;        /* The same, until all files are parsed. */
    bool of_gloo;
    uint32_t communicator; /* 0 if its collectives cannot be matched. */
};

/* Where a stream stands in the spool of its file. */
struct spool_place {
    size_t block, offset;
};

/* One file, which is one rank. */
struct rank_file {
    char *path;
    bool named; /* The user has named the file itself, and not its folder. */
    struct diagnostics diagnostics;

    bool has_events;                      /* It is an array of events, or an object with traceEvents. */
    bool foreign;                         /* It cannot be parsed, but nothing in it is like a trace. */
    int64_t rank, world_size, all_groups; /* From distributedInfo, or -1. The last counts process groups. */
    bool tells_base, damaged;
    int64_t base;       /* The nanoseconds to add to each time. */
    int64_t start, end; /* Of Kineto's recording, without the base. They are equal if it is not known. */
    struct thread *threads;
    struct lane *lanes;
    struct process_group *groups;
    size_t thread_count, lane_count, group_count;
    size_t thread_capacity, lane_capacity, group_capacity;
    uint32_t *blocks; /* The handles of its spool's blocks. */
    size_t block_count, block_capacity;

    uint32_t process;
    struct spool_place place;
    struct attribute_list block; /* The one at that place, unless it is empty. */
};

struct chrome_run {
    struct reading *reading;
    struct rank_file *files;
    size_t file_count;
    struct vocabulary vocabulary;
    struct attribute_store *spools; /* It keeps any blocks of bytes, the older ones in a temporary file. */
    struct map definitions;         /* The ids of the values, counters and keys that words stand for. */
    uint32_t flow;                  /* The value of its links, or NONE until there is one. */
    struct attribute_list attributes;
};

/* An event in a spool. Its attributes follow it there. */
struct spooled {
    int64_t time;
    union {
        int64_t duration; /* Of a link. */
        double value;     /* Of a counter. */
        uint32_t group;   /* Of a collective. */
    };
    uint32_t lane;
    union {
        uint32_t name;
        uint32_t to; /* The lane at which a link ends. */
    };
    uint32_t attribute_bytes;
    uint8_t kind, category, operation;
};

/* Until a stream reads it, an attribute is a text, and its key is a word and whether the text is a number. */
static inline uint32_t raw_key(uint32_t word, bool is_number)
{
    return word * 2 + is_number;
}

#endif
