/* Asking for memory a while before it is needed. */
#ifndef TOPAJE_PREFETCH_H
#define TOPAJE_PREFETCH_H

/* Use this and not the builtin: gcc takes a function that only prefetches to have no effect, and drops every
 * call to it. The empty statement is an effect that it must keep. */
static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

#endif
