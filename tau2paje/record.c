#include "tau2paje/record.h"

enum {
    INIT_PARAMETER = 3,
    RECORDS_TRIED = 16
};

/* The first record's parameter is 3, but node 3 or time 3 can put a 3 where another layout looks for it. */
struct record_layout record_layout_of(const uint8_t *bytes, size_t size, const struct edf *edf)
{
    static const struct record_layout layouts[] = {{32, false}, {32, true}, {24, false}, {24, true}};
    struct record_layout best = {0};
    double best_share = -1;
    for (const struct record_layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        size_t count = MIN(size / layout->size, RECORDS_TRIED), defined = 0;
        if (!count || record_at(bytes, *layout).parameter != INIT_PARAMETER)
            continue;
        for (size_t i = 0; i < count; i++) {
            int64_t id = record_at(bytes + i * layout->size, *layout).id;
            defined += id && edf_meaning(edf, id).role;
        }
        if ((double)defined / (double)count > best_share) {
            best_share = (double)defined / (double)count;
            best = *layout;
        }
    }
    return best;
}
