#include "common/clocks/flights.h"

#include <string.h>

static int compare_flights(const void *left, const void *right)
{
    const struct flight *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->duration > b->duration) - (a->duration < b->duration);
}

/* How far a flight lies below the line through its neighbours. */
static double dip(struct flight before, struct flight at, struct flight after)
{
    double share = (double)(at.start - before.start) / (double)(after.start - before.start);
    return (double)(before.duration - at.duration) + share * (double)(after.duration - before.duration);
}

/* Whatever the drift, the quickest flight is on the lower convex hull. Keeps at most half of the room. */
static void keep_hull(struct route *route)
{
    struct flight *flights = route->flights;
    qsort(flights, route->count, sizeof *flights, compare_flights);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < route->count; i++) {
        if (flights[i].start == flights[kept - 1].start)
            continue;
        while (kept > 1 && dip(flights[kept - 2], flights[kept - 1], flights[i]) <= 0)
            kept--;
        flights[kept++] = flights[i];
    }
    for (; kept > ROUTE_FLIGHTS / 2; kept--) {
        uint32_t least = 1;
        for (uint32_t i = 2; i < kept - 1; i++)
            if (dip(flights[i - 1], flights[i], flights[i + 1]) <
                dip(flights[least - 1], flights[least], flights[least + 1]))
                least = i;
        memmove(&flights[least], &flights[least + 1], (kept - least - 1) * sizeof *flights);
    }
    route->count = kept;
}

void routes_add(struct routes *routes, uint32_t from, uint32_t to, struct flight flight)
{
    struct key key = {from, to, 0};
    struct map_slot *slot = map_slot(&routes->index, key);
    if (slot->value == MAP_ABSENT) {
        if (routes->count == MAX_ROUTES)
            return;
        GROW_TO(routes->items, routes->capacity, routes->count);
        routes->items[routes->count] = (struct route){.from = from, .to = to};
        map_fill(&routes->index, slot, key, routes->count++);
    }
    struct route *route = &routes->items[slot->value];
    if (route->count == ROUTE_FLIGHTS)
        keep_hull(route);
    route->flights[route->count++] = flight;
}

const struct route *routes_find(const struct routes *routes, uint32_t from, uint32_t to)
{
    uint64_t index = map_get(&routes->index, (struct key){from, to, 0});
    return index == MAP_ABSENT ? NULL : &routes->items[index];
}

void routes_free(struct routes *routes)
{
    free(routes->items);
    map_free(&routes->index);
}
