/* usage: scramble SEED FILE. Cuts the file if the seed is even, and else overwrites a few of its bytes. */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static uint64_t next(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 33;
}

int main(int argc, char **argv)
{
    int file = argc == 3 ? open(argv[2], O_RDWR) : -1;
    off_t size = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    if (size <= 0) {
        fputs("usage: scramble SEED FILE, which is not empty\n", stderr);
        return 2;
    }
    uint64_t seed = strtoull(argv[1], NULL, 10), state = seed ^ (uint64_t)size << 20;
    next(&state);
    /* Half of the time in the first bytes, where the headers are. */
    uint64_t reach = seed & 2 && size > 200 ? 200 : (uint64_t)size;
    if (seed % 2 == 0)
        return ftruncate(file, (off_t)(next(&state) % reach)) != 0;
    for (uint64_t count = 1 + next(&state) % 6; count; count--) {
        uint8_t byte = next(&state) % 3 ? (uint8_t)next(&state) : (uint8_t) "\0\xff\n:9\""[next(&state) % 6];
        if (pwrite(file, &byte, 1, (off_t)(next(&state) % reach)) != 1)
            return 1;
    }
    return 0;
}
