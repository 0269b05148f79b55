#include "common/base/mem.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    ARENA_BLOCK = 1 << 16,
    ARENA_ALIGN = 8
};

struct arena_block {
    struct arena_block *older;
    char bytes[];
};

static void (*before_exit)(void);

void mem_on_exhaustion(void (*clean_up)(void))
{
    before_exit = clean_up;
}

_Noreturn void mem_exhausted(void)
{
    if (before_exit)
        before_exit();
    fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
    _exit(1);
}

static void *checked(void *block)
{
    if (!block)
        mem_exhausted();
    return block;
}

void *mem_zeroed(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *mem_resize(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, MAX(count, 1), size));
}

char *mem_printf(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void *mem_grow_to(void *items, size_t *capacity, size_t index, size_t size)
{
    size_t grown = MAX(MAX(*capacity * 2, index + 1), 4);
    char *bytes = mem_resize(items, grown, size);
    memset(bytes + *capacity * size, 0, (grown - *capacity) * size);
    *capacity = grown;
    return bytes;
}

void *arena_zeroed(struct arena *arena, size_t size)
{
    size = (size + ARENA_ALIGN - 1) / ARENA_ALIGN * ARENA_ALIGN;
    if (!arena->newest || size > arena->left) {
        arena->left = MAX(size, ARENA_BLOCK);
        struct arena_block *block = mem_resize(NULL, 1, sizeof *block + arena->left);
        block->older = arena->newest;
        arena->newest = block;
    }
    arena->left -= size;
    return memset(arena->newest->bytes + arena->left, 0, size);
}

char *arena_text(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_zeroed(arena, length + 1), text, length);
}

void arena_free(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
