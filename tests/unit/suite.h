/* Each test_*.c is a program of its own, with main.c. */
#ifndef TOPAJE_TEST_SUITE_H
#define TOPAJE_TEST_SUITE_H

#include <check.h>
#include <stdint.h>

Suite *test_suite(void);

/* Below `bound`, and the same on every machine. */
static inline uint32_t test_random(uint64_t *state, uint32_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % bound;
}

#endif
