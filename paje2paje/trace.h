/*
 * What is known of a Paje file. The first reading learns all definitions, and later ones only look them up.
 * The structs hold no pointers, so that they can be saved as they are.
 */
#ifndef TOPAJE_PAJE_TRACE_H
#define TOPAJE_PAJE_TRACE_H

#include "common/io/input.h"
#include "common/model/reader.h"
#include "paje2paje/bindings.h"
#include "paje2paje/numbers.h"
#include "paje2paje/repeats.h"
#include "paje2paje/serials.h"

/* What a line does. */
enum verb {
    PUSH_STATE,
    POP_STATE,
    SET_STATE,
    RESET_STATE,
    START_LINK,
    END_LINK,
    SET_VARIABLE,
    ADD_VARIABLE,
    SUB_VARIABLE,
    NEW_EVENT, /* Up to here they are records. */
    CREATE_CONTAINER,
    DESTROY_CONTAINER,
    DEFINE_TYPE,
    DEFINE_VALUE,
    UNKNOWN_VERB,
};

enum field {
    FIELD_TIME,
    FIELD_CONTAINER,
    FIELD_TYPE,
    FIELD_VALUE,
    FIELD_KEY,
    FIELD_START,
    FIELD_END,
    FIELD_NAME,
    FIELD_ALIAS,
    FIELD_COLOUR,
    FIELD_START_TYPE,
    FIELD_END_TYPE,
    FIELD_COUNT,
};

/* Beside those of enum type_kind. */
enum {
    TYPE_CONTAINER = TYPE_LINK + 1
};

struct extra {
    uint32_t key;
    uint32_t position;
};

/* What a block of the header says of the lines with one id. A position counts words, the id included. */
struct form {
    uint8_t verb;
    uint8_t kind;        /* Of the type that it uses or defines. */
    bool closed;         /* It takes no more fields. */
    bool declared;       /* Its extra fields are among the definitions. */
    bool counts_suffice; /* Its extra fields are the size and the mark as we write them. */
    uint16_t words, least_words;
    uint16_t positions[FIELD_COUNT], size_position, mark_position; /* Or NO_WORD. */
    uint32_t first_extra, extra_count;
};

struct paje_type {
    uint32_t kind;
    uint32_t parent;
    uint32_t id;         /* In the definitions, unless it is a type of containers. */
    uint32_t ends[2];    /* Of a link type: the types of its start and its end, or NONE. */
    uint32_t state_type; /* Of a type of containers: the first type of their states, or NONE. */
};

/* A place in the order of records: by time, then by line. */
struct when {
    int64_t time;
    uint64_t line;
};

struct paje_container {
    uint32_t type, parent;
    int64_t start;
    struct when destroyed, end; /* `end` may be an ancestor's, and is known once the trace is settled. */
    uint32_t process;
    uint32_t threads;
    bool namesake;     /* It is named for a rank or a thread that an earlier container is. */
    uint32_t beside;   /* The timeline that it is a side track of, or NONE. */
    uint32_t timeline; /* These two are NONE until they are needed. */
    uint32_t plain;    /* The track for what is no state, if it has no timeline. */
    uint32_t link_end; /* One of the two: it must not change from one reading to the next. */
};

/* The records of one type in one container. */
struct series {
    uint32_t track;
    uint32_t type, type_id;
    uint32_t value_scope; /* In `values`: its type, unless `type_id` is a copy of that type's. */
    uint8_t kind;
    bool misplaced; /* The type is not one of the container's type. */
    int64_t start;
    struct when end;
    struct when latest; /* In this reading. */
    uint32_t container;
};

enum {
    FORM_SLOTS = 256
};

struct paje_options {
    int64_t time_unit; /* In nanoseconds, or 0 if the user states none. */
};

/* The tracers that count milliseconds, and that never destroy all their containers. */
enum tracer {
    TRACER_OTHER,
    TRACER_STARPU,
    TRACER_EZTRACE,
};

struct trace {
    struct reading *reading;
    struct defs *defs;
    struct input *input;
    struct word words[MAX_WORDS + 1];
    int64_t billionths_per_tick; /* A tick is a nanosecond, so this is 1 in a file of seconds. */
    enum tracer tracer;

    /* What is learnt. An index of `types` is that of the declaration, and one of `containers` of the node. */
    struct bindings bindings;
    struct form *forms;
    struct extra *extras;
    struct paje_type *types;
    struct paje_container *containers;
    struct series *series;
    size_t form_count, extra_count, type_count, container_count, series_count;
    size_t form_capacity, extra_capacity, type_capacity, container_capacity, series_capacity;
    struct map values;        /* From a type and a word; see value_entry(). */
    struct map index;         /* See enum subject. */
    uint64_t learnt;          /* The last line that anything was learnt from. */
    int64_t earliest, latest; /* Of the records; and of all lines. */
    struct serials serials;
    bool end_fields;       /* Some ends of links have extra fields. */
    bool missed_container; /* A record has named a container that was not known yet. */
    bool settled;          /* The file has been read to its end. */

    /* Where this reading stands. */
    bool skimming, from_start, lines_ended;
    uint64_t closed;                /* How many containers, then series, have had their last events. */
    int64_t horizon, batch_horizon; /* The latest time of a record: before this batch, and up to now. */

    /* What words stand for at this line. */
    struct form_slot {
        uint64_t code;
        struct form *form;
    } form_slots[FORM_SLOTS];
    struct map recent_series, recent_ends;
    bool looked_ahead; /* This line names a container that a later one creates, which holds for it alone. */
    struct whole_part last_whole;
    struct repeats repeats;
    const char *repeatable; /* The line at hand, if nothing so far keeps it from being remembered. */
    struct attribute_list attributes;
};

/* What a key of the trace's index stands for. */
enum subject {
    SUBJECT_SERIES,    /* Of a container and a type. */
    SUBJECT_TYPE_ID,   /* A container that has a series with this id of a type. */
    SUBJECT_STACK,     /* A track that has a series of states. */
    SUBJECT_NAMESAKES, /* How many types of one parent and kind have this name. */
};

extern const struct flaw_kind flaw_misplaced, flaw_defined_twice, flaw_after_end;

static inline bool is_before(struct when one, struct when other)
{
    return one.time < other.time || (one.time == other.time && one.line < other.line);
}

static inline struct word field_of(const struct trace *trace, const struct form *form, enum field field)
{
    return trace->words[form->positions[field]];
}

/* The name of the container and of the type that exist from the start. */
static inline struct word root_word(void)
{
    static const char padded[16] = "0";
    return (struct word){padded, 1};
}

/* The alias, or else the name. */
static inline struct word alias_of(const struct trace *trace, const struct form *form)
{
    struct word alias = field_of(trace, form, FIELD_ALIAS);
    return alias.length ? alias : field_of(trace, form, FIELD_NAME);
}

/* Empties the caches, since a word has changed its meaning. */
static inline void forget_recent_words(struct trace *trace)
{
    memset(trace->form_slots, 0, sizeof trace->form_slots);
    repeats_forget(&trace->repeats);
    trace->looked_ahead = false;
    map_free(&trace->recent_series);
    map_free(&trace->recent_ends);
}

/* Whether no reading has yet learnt anything from this line or a later one. */
static inline bool line_is_new(const struct trace *trace)
{
    return trace->input->line > trace->learnt;
}

/* An entry of `values` is the value's id, under the line that defined it or first used it. */
static inline uint64_t value_entry(uint32_t value, uint64_t line)
{
    return line * LIMIT_NAMES + value;
}

/* Turns billionths of the file's unit into ticks. False if they make no whole number of them. */
static ALWAYS_INLINE bool billionths_to_ticks(const struct trace *trace, int64_t *time)
{
    if (LIKELY(trace->billionths_per_tick == 1))
        return true;
    bool whole = *time % trace->billionths_per_tick == 0;
    *time /= trace->billionths_per_tick;
    return whole;
}

/* Each function that looks a word up reports damage if it finds nothing, and then returns NONE or NULL. */

/* unit.c */
option_parser parse_time_unit; /* int64_t: nanoseconds */
/* Call it before the first line is taken. */
void choose_time_unit(struct trace *trace);
/* Reads any time, to the nearest tick. Returns false, having reported damage, if the word is none. */
bool read_time(struct trace *trace, struct word word, int64_t *time);

/* header.c */
void take_header_line(struct trace *trace, size_t count);
struct form *find_form(struct trace *trace);
/* Deals with a line that has not as many words as its form. False if it lacks a field that it needs. */
bool mend_word_count(struct trace *trace, const struct form *form, size_t count);

/* types.c */
/* Returns the model's type, whose names stay as the file has them. `number` tells namesakes apart. */
uint32_t model_type(struct trace *trace, enum type_kind kind, const char *name, uint64_t number);
void add_root_type(struct trace *trace);
/* `kinds` has a bit for each that will do. */
uint32_t find_type(struct trace *trace, struct word word, unsigned kinds);
void define_type(struct trace *trace, const struct form *form);
void define_value(struct trace *trace, const struct form *form);
/* For a word that the series has no value for yet. */
uint32_t add_used_value(struct trace *trace, const struct series *series, struct word word);

/* containers.c */
void add_root_container(struct trace *trace);
/* The container may be created on a later line than the record's, but not at a later time. */
uint32_t find_container_of_record(struct trace *trace, struct word word, int64_t time);
struct series *find_series(struct trace *trace, const struct form *form, int64_t time);
void create_container(struct trace *trace, struct form *form, int64_t time);
void destroy_container(struct trace *trace, const struct form *form, int64_t time);

/* lifetimes.c */
/* After the last line: appends the next events that give the containers their lifetimes. False at the end. */
bool add_lifetimes(struct trace *trace, struct events *out, size_t want);

/* tracks.c */
/* Gives a new container its process and its track, if its name is plainly that of a rank. */
void recognise_rank(struct trace *trace, uint32_t container);
uint32_t track_for_states(struct trace *trace, uint32_t container, uint32_t type_id);
/* With `on_timeline`, a container that may yet get states gets its timeline. */
uint32_t track_for_others(struct trace *trace, uint32_t container, bool on_timeline);
uint32_t track_for_links(struct trace *trace, uint32_t container);

/* extras.c */
/* Adds the form's extra fields to the definitions, if they are not there. */
void declare_extras(struct trace *trace, struct form *form);
/* Adds the line's extra fields to `attributes`. */
void gather_extras(struct trace *trace, struct form *form);
/* Gives the event of a record its extra fields, and a link's half what else is wanted of it. */
void attach_extras(struct trace *trace, struct form *form, struct event *event);

/* records.c */
void take_record(struct trace *trace, struct form *form, struct events *out);
void take_definition(struct trace *trace, struct form *form);

/* lines.c */
extern const struct preparer line_preparer;
bool read_lines(void *reader, uint32_t stream, struct events *out, size_t want);
bool skim_lines(void *reader, uint32_t stream, struct events *out, size_t want);

#endif
