/* What messages tell of clocks: for each ordered pair, the few quickest flights, which bound all the
 * others. */
#ifndef TOPAJE_FLIGHTS_H
#define TOPAJE_FLIGHTS_H

#include "common/base/map.h"

enum {
    ROUTE_FLIGHTS = 24,
    MAX_ROUTES = 1 << 17
};

struct flight {
    int64_t start, duration; /* Each end by its own clock. */
};

struct route {
    uint32_t from, to, count;
    struct flight flights[ROUTE_FLIGHTS];
};

/* Starts zeroed. */
struct routes {
    struct route *items;
    size_t count, capacity;
    struct map index;
};

/* Flights on further routes than MAX_ROUTES are ignored. */
void routes_add(struct routes *routes, uint32_t from, uint32_t to, struct flight flight);
const struct route *routes_find(const struct routes *routes, uint32_t from, uint32_t to);
void routes_free(struct routes *routes);

#endif
