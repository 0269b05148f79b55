#include "common/model/hostfile.h"

uint64_t hostfile_slots(const struct hostfile *hostfile)
{
    if (!hostfile->count)
        return 0;
    return hostfile->lines[hostfile->count - 1].slots_before + hostfile->lines[hostfile->count - 1].slots;
}

const char *hostfile_place(const struct hostfile *hostfile, uint64_t rank)
{
    uint64_t slots = hostfile_slots(hostfile);
    if (!slots)
        return NULL;
    size_t low = 0;
    for (size_t high = hostfile->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(hostfile->lines[middle].slots_before <= rank % slots ? &low : &high) = middle;
    }
    return hostfile->lines[low].name;
}

void hostfile_free(struct hostfile *hostfile)
{
    for (size_t i = 0; i < hostfile->count; i++)
        free(hostfile->lines[i].name);
    free(hostfile->lines);
}
