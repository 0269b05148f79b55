/*
 * Prints the longest state and the largest message of any trace.
 *     cc longest.c $(pkg-config --cflags --libs topaje) -o longest && ./longest run/
 */
#include <inttypes.h>
#include <stdio.h>
#include <topaje.h>

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s TRACE\n", argv[0]);
        return 2;
    }
    char state[512] = "none", message[512] = "none";
    int64_t longest = -1, largest = -1, states = 0, links = 0;

    struct topaje_trace *trace = topaje_open(argv[1]);
    for (const struct topaje_event *event; (event = topaje_next(trace));) {
        states += event->kind == TOPAJE_LEAVE;
        links += event->kind == TOPAJE_LINK;
        /* An event's texts last only until the next event, so they are copied. */
        if (event->kind == TOPAJE_LEAVE && event->end - event->start > longest) {
            longest = event->end - event->start;
            snprintf(state, sizeof state, "%.9f s, %s on %s", (double)longest / 1e9, event->name,
                     event->container);
        } else if (event->kind == TOPAJE_LINK && event->size > largest) {
            largest = event->size;
            snprintf(message, sizeof message, "%" PRId64 " bytes, %s to %s", largest, event->container,
                     event->to);
        }
    }
    printf("longest of %" PRId64 " states: %s\n", states, state);
    printf("largest of %" PRId64 " links: %s\n", links, message);

    for (size_t i = 0; topaje_message(trace, i); i++)
        fprintf(stderr, "%s\n", topaje_message(trace, i));
    int failed = topaje_failed(trace);
    topaje_close(trace);
    return failed;
}
