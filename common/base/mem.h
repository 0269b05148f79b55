/* Allocation that does not fail: when memory runs out, mem_exhausted() ends the program. */
#ifndef TOPAJE_MEM_H
#define TOPAJE_MEM_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b))) /* -1, 0 or 1, as for qsort(). */
#define LIKELY(x) __builtin_expect(!!(x), 1)
#define UNLIKELY(x) __builtin_expect(!!(x), 0)
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define ALWAYS_INLINE __attribute__((always_inline)) inline
#define NEVER_INLINE __attribute__((noinline))
#define MUST_USE __attribute__((warn_unused_result))
#define NEVER_NULL __attribute__((returns_nonnull))

/* Says so, and exits with 1. It first calls the function that was last given to mem_on_exhaustion(), if any.
 */
_Noreturn void mem_exhausted(void);
void mem_on_exhaustion(void (*clean_up)(void));

/* All of these are released with free(). */
NEVER_NULL void *mem_zeroed(size_t count, size_t size);
NEVER_NULL void *mem_resize(void *block, size_t count, size_t size);
NEVER_NULL char *mem_printf(const char *format, ...) PRINTF_LIKE(1);
NEVER_NULL void *mem_grow_to(void *items, size_t *capacity, size_t index, size_t size);

/* Makes items[index] exist. New items are zero; `capacity` is a size_t. */
#define GROW_TO(items, capacity, index)                                                           \
    (UNLIKELY((index) >= (capacity))                                                              \
         ? (void)((items) = mem_grow_to(items, &(capacity), index, sizeof(__typeof__(*(items))))) \
         : (void)0)

/* Many small blocks that are released together. Starts zeroed. */
struct arena {
    struct arena_block *newest;
    size_t left;
};

NEVER_NULL void *arena_zeroed(struct arena *arena, size_t size);
/* Adds the closing NUL. */
NEVER_NULL char *arena_text(struct arena *arena, const char *text, size_t length);
void arena_free(struct arena *arena);

#endif
