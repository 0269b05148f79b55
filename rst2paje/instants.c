/* A rastro file that is not an MPI trace: its types mean nothing known, so each record is an instant. */
#include "rst2paje/reader.h"

#include <inttypes.h>

enum {
    MAX_TEXT = LIMIT_NAME_BYTES
};

/* The fewest digits that give the value back. */
static int print_real(char *text, size_t size, char letter, double value)
{
    char digits[40];
    for (int precision = letter == 'f' ? 6 : 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if ((letter == 'f' ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
            break;
    }
    return snprintf(text, size, " %c=%s", letter, digits);
}

static int print_field(char *text, size_t size, uint8_t code, const uint8_t *value)
{
    union {
        double d;
        float f;
        uint16_t w;
    } as;
    /* The input's padding allows this for a shorter field too. */
    memcpy(&as, value, sizeof as);
    switch (code) {
    case RASTRO_D:
        return print_real(text, size, 'd', as.d);
    case RASTRO_F:
        return print_real(text, size, 'f', as.f);
    case RASTRO_L:
        return snprintf(text, size, " l=%" PRIu64, rastro_load64(value));
    case RASTRO_I:
        return snprintf(text, size, " i=%" PRIu32, rastro_load32(value));
    case RASTRO_W:
        return snprintf(text, size, " w=%u", as.w);
    case RASTRO_C:
        return snprintf(text, size, " c=%u", *value);
    default:
        return snprintf(text, size, " s=%s", (const char *)value);
    }
}

/* Returns the attributes of the instant. */
static uint32_t store_fields(struct rastro_reader *reader, const struct rastro_fields *fields)
{
    struct defs *defs = reader->reading->defs;
    char text[MAX_TEXT];
    size_t length = 0;
    for (uint32_t n = 0; n < fields->count && length < sizeof text; n++)
        length +=
            (size_t)print_field(text + length, sizeof text - length, fields->codes[n], fields->values[n]);
    if (length)
        attribute_list_add_text(&reader->attributes, defs_key(defs, "Fields", true), text + 1,
                                MIN(length, sizeof text - 1) - 1);
    return attribute_store_put(defs->attributes, &reader->attributes);
}

static struct event *add_instant(struct rastro_reader *reader, struct events *out, int64_t time,
                                 uint32_t track, uint32_t type)
{
    struct defs *defs = reader->reading->defs;
    if (!reader->instant_values[type]) {
        char name[16];
        snprintf(name, sizeof name, "%" PRIu32, type);
        reader->instant_values[type] = defs_value(defs, defs_type(defs, TYPE_INSTANT, "EVENT"), name) + 1;
    }
    uint32_t value = reader->instant_values[type] - 1;
    struct event *instant = events_add(out, EVENT_INSTANT, time, track, value);
    instant->sample.type = value_at(defs, value)->type;
    return instant;
}

bool rastro_read_instants(struct rastro_reader *reader, struct rastro_file *file, struct events *out,
                          size_t want)
{
    struct rastro_record record;
    struct rastro_fields fields;
    while (out->count < want) {
        if (!rastro_decode(&file->decoder, &record, &fields))
            return rastro_file_ended(file, false);
        int64_t time = rastro_clock_correct(&file->clock, record.time);
        if (record.type >= RASTRO_STOP) {
            events_add(out, EVENT_TOUCH, time, file->track, 0);
        } else {
            add_instant(reader, out, time, file->track, record.type)->attributes =
                store_fields(reader, &fields);
        }
        if (record.type == RASTRO_STOP)
            return rastro_file_ended(file, true);
    }
    return true;
}
