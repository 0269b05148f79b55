/*
 * usage: print_events TOOL TRACE
 * Prints what that tool's reader yields, stream by stream: a track's id, the ticks, the kind and its fields.
 */
#include <inttypes.h>
#include <string.h>

#include "common/io/files.h"
#include "common/model/collective.h"
#include "topaje/registry.h"

static void print_number(struct number number)
{
    if (number.form == NUMBER_REAL)
        printf("%g", number.real);
    else if (number.form == NUMBER_INTEGER)
        printf("%" PRId64, number.integer);
    else
        printf("%" PRIu64, number.whole);
}

static int64_t rank_of(const struct defs *defs, uint32_t process)
{
    return process == NONE ? -1 : (int64_t)process_at(defs, process)->rank;
}

static void print_sample(const struct defs *defs, const struct event *event)
{
    printf("%s %s ", event->kind == EVENT_COUNTER ? "COUNTER" : "INSTANT",
           type_at(defs, event->sample.type)->name);
    if (event->value == NONE)
        print_number(event->sample.number);
    else
        printf("%s", value_at(defs, event->value)->name);
}

static void print_fields(const struct defs *defs, const struct event *event)
{
    const struct collective *collective = &event->collective;
    if (event->kind <= EVENT_LEAVE)
        printf("%s %s", event->kind == EVENT_ENTER ? "ENTER" : "LEAVE",
               event->value == NONE ? "-" : value_at(defs, event->value)->name);
    else if (event->kind == EVENT_COUNTER || event->kind == EVENT_INSTANT)
        print_sample(defs, event);
    else if (event->kind == EVENT_SEND || event->kind == EVENT_RECEIVE)
        printf("%s %s peer %" PRId64 " comm %" PRIu64 " tag %" PRIu32 " size %" PRIu64 " request %" PRIu64,
               event->kind == EVENT_SEND ? "SEND" : "RECEIVE", value_at(defs, event->value)->name,
               rank_of(defs, event->half.peer), event->half.comm, event->half.tag, event->half.size,
               event->half.request);
    else if (event->kind >= EVENT_POST && event->kind <= EVENT_RECEIVE_CANCEL)
        printf("REQUEST %" PRIu64, event->half.request);
    else if (event->kind == EVENT_COLLECTIVE)
        printf("COLLECTIVE %s comm %" PRIu64 " of %" PRIu32 " root %" PRId64 " bytes %" PRIu64 " %" PRIu64
               "%s",
               operation_names[collective->operation], collective->comm, collective->members,
               rank_of(defs, collective->root), collective->sent, collective->received,
               collective->nonblocking ? " nonblocking" : "");
    else if (event->kind == EVENT_INTERVAL)
        printf("INTERVAL until %" PRId64, event->time + event->interval.duration);
    else if (event->kind == EVENT_LINK)
        printf("LINK to %" PRIu64 " size %" PRIu64, track_at(defs, event->link.to)->id, event->link.size);
    else
        printf("%s", event->kind == EVENT_COLLECTIVE_BEGIN ? "COLLECTIVE_BEGIN" : "OTHER");
}

static void print_event(const struct defs *defs, const struct event *event)
{
    const struct track *track = track_at(defs, event->track);
    struct attribute_list list = {0};
    printf("%" PRIu64 " %" PRId64 " ", (track->kind == TRACK_SIDE ? track_at(defs, track->owner) : track)->id,
           event->kind == EVENT_LINK ? link_start(event) : event->time);
    print_fields(defs, event);
    attribute_store_get(defs->attributes, event->attributes, &list);
    for (struct attribute attribute; attribute_list_next(&list, &attribute);) {
        printf(" %s=", attribute_key_at(defs, attribute.key)->name);
        if (attribute.text)
            printf("\"%s\"", attribute.text);
        else
            print_number(attribute.number);
    }
    attribute_list_free(&list);
    putchar('\n');
}

static void print_streams(const struct format *format, void *reader, const struct reading *reading)
{
    struct events batch = {0};
    for (uint32_t stream = 0; stream < reading->stream_count; stream++) {
        for (bool more = true; more; batch.count = 0) {
            more = format->read(reader, stream, &batch, 100);
            for (size_t i = 0; i < batch.count; i++)
                print_event(reading->defs, &batch.items[i]);
        }
    }
    events_free(&batch);
}

int main(int argc, char **argv)
{
    const struct format *format = NULL;
    for (size_t i = 0; argc == 3 && i < topaje_registry.format_count; i++)
        if (!strcmp(argv[1], topaje_registry.formats[i]->tool))
            format = topaje_registry.formats[i];
    if (!format || format->options_size)
        return 2;
    struct diagnostics diagnostics = {0};
    struct files files = {.diagnostics = &diagnostics};
    struct reading reading = {.inputs = (const char *const *)argv + 2,
                              .input_count = 1,
                              .files = &files,
                              .diagnostics = &diagnostics,
                              .defs = defs_open(&diagnostics, false),
                              .needs = NEED_ATTRIBUTES | NEED_COLLECTIVES};
    void *reader = format->open(&reading);
    if (reader) {
        print_streams(format, reader, &reading);
        format->close(reader);
    }
    if (diagnostics.damage_count)
        fprintf(stderr, "%s\n", diagnostics.messages[0]);
    return !reader || diagnostics.damage_count;
}
