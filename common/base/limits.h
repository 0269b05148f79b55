/* What a trace may hold. docs/limits.md says what happens past each. */
#ifndef TOPAJE_LIMITS_H
#define TOPAJE_LIMITS_H

enum {
    LIMIT_TRACKS = 1 << 20,     /* Timelines and the tracks beside them; also processes, and hosts. */
    LIMIT_NAMES = 1 << 21,      /* State and event names; also types and counters. */
    LIMIT_NAME_BYTES = 3900,    /* ViTE breaks on lines of 4096 bytes. */
    LIMIT_LINE_BYTES = 1 << 26, /* A line of a text input, or one record. */
    LIMIT_DEPTH = 1 << 16,      /* Open states on one track. */
    LIMIT_SUSPENDED = 1 << 21,  /* Open states of all suspended tasks. */
    LIMIT_UNPAIRED = 1 << 20,   /* Message halves that wait for a partner. */
    LIMIT_LOOK_AHEAD = 1 << 18, /* Message records held behind a request that has not completed. */
    LIMIT_CALLS_HELD =
        1 << 19, /* MPI calls that --analyse holds behind one whose partners are not yet known. */
    LIMIT_HALVES_HELD = 1 << 19, /* Unpaired halves, and open requests, whose calls it remembers. */
    LIMIT_TIME_BITS = 60,        /* Nanoseconds from the first record: 36 years. */
};

#endif
