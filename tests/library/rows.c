/* Prints all that libtopaje gives of a trace, in the program's locale; or with a count, closes it after so
 * many. */
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <topaje.h>

int main(int argc, char **argv)
{
    static const char *const kinds[] = {"Enter", "State", "Link", "Variable", "Event"};
    setlocale(LC_ALL, "");
    long left = argc > 2 ? strtol(argv[2], NULL, 10) : -1;
    struct topaje_trace *trace = topaje_open(argv[1]);
    for (const struct topaje_event *event; left-- && (event = topaje_next(trace));)
        printf("%s|%s|%s|%" PRId64 "|%" PRId64 "|%s|%s|%" PRId64 "|%" PRId64 "|%" PRId64 "|%" PRId64 "\n",
               kinds[event->kind], event->container, event->type, event->start, event->end, event->name,
               event->to ? event->to : "", event->rank, event->to_rank, event->size, event->tag);
    for (size_t i = 0; topaje_message(trace, i); i++)
        fprintf(stderr, "%s\n", topaje_message(trace, i));
    int failed = topaje_failed(trace);
    topaje_close(trace);
    return failed;
}
