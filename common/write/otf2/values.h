/* The values in an archive: attributes, metrics and parameters. Each is defined when it is first used. */
#ifndef TOPAJE_OTF2_VALUES_H
#define TOPAJE_OTF2_VALUES_H

#include "common/write/otf2/locations.h"

/* Starts zeroed, apart from the first two fields. */
struct out_values {
    const struct defs *defs;
    struct otf2_out *out;
    uint64_t lost_attributes; /* How many did not fit into their record. */

    uint8_t *forms; /* By type: a bit for each form of number that its samples need. */
    size_t form_capacity;
    struct map refs;
    OTF2_AttributeList *list;
    struct attribute_list stored;
    uint32_t attribute_count, line_count, parameter_count, metric_count;
    struct metric_use *uses;
    size_t use_count, use_capacity;
};

/* The list of a message holds the attributes of both its ends. */
enum attribute_side {
    SIDE_EITHER,
    SIDE_SEND,
    SIDE_RECEIVE,
};

/* All samples of a metric have one type in OTF2, so each must be shown here before any is written. */
void out_values_note_sample(struct out_values *values, uint32_t type, struct number number);
/* The list for the next record, of a stored list and a call's site. The library empties it as it writes. */
OTF2_AttributeList *out_values_attributes(struct out_values *values, uint32_t attributes, uint32_t site,
                                          enum attribute_side side);
void out_values_write_sample(struct out_values *values, OTF2_EvtWriter *writer,
                             OTF2_AttributeList *attributes, const struct point *point,
                             const struct out_location *location);
void out_values_write_instant(struct out_values *values, OTF2_EvtWriter *writer,
                              OTF2_AttributeList *attributes, const struct point *point);
/* This comes after the definitions of the locations. */
void out_values_define_metrics(struct out_values *values, const struct locations *locations);
void out_values_free(struct out_values *values);

#endif
