#include "rst2paje/record.h"

enum {
    HOST_AT = 44,
    NARROW_HOST_AT = 28,
    NARROW_RATE = 1000000,
    MAX_HOST = 256,
};

static const uint8_t field_sizes[] = {
    [RASTRO_D] = 8, [RASTRO_F] = 4, [RASTRO_L] = 8, [RASTRO_W] = 2, [RASTRO_C] = 1, [RASTRO_I] = 4,
};

/* One attempt at a record, on the bytes at hand. */
struct parse {
    const uint8_t *start;
    size_t size, used; /* The record goes on past what is at hand if used > size. */
    const char *fault;
};

/* Whether a host name starts there. One that the end of the file cuts will be reported as such. */
static bool has_host(const struct input *input, size_t at)
{
    for (const uint8_t *byte = input->at + at; byte < input->end && *byte; byte++)
        if (*byte < ' ' || byte > input->at + at + MAX_HOST)
            return false;
    return true;
}

bool rastro_decoder_start(struct rastro_decoder *decoder, struct input *input)
{
    size_t have = input_fill(input, HOST_AT + MAX_HOST + 2);
    *decoder = (struct rastro_decoder){.input = input, .rate = RASTRO_NANOSECONDS};
    uint32_t header = have < 4 ? 0 : rastro_load32(input->at);
    if ((header & ~(uint32_t)RASTRO_NEW_BASE) != RASTRO_HEADER(RASTRO_INIT, RASTRO_FIELDS_LLS))
        return false;
    if (have <= NARROW_HOST_AT)
        return true;
    bool based = header & RASTRO_NEW_BASE;
    if (based && !rastro_load32(input->at + 8) && rastro_load64(input->at + 12) && has_host(input, HOST_AT))
        return true;
    decoder->narrow = true;
    decoder->rate = NARROW_RATE;
    size_t host = based ? NARROW_HOST_AT : NARROW_HOST_AT - 4;
    return input->at[host] && has_host(input, host);
}

/* 0 past the end. */
static uint64_t take(struct parse *parse, size_t size)
{
    parse->used += size;
    if (parse->used > parse->size)
        return 0;
    const uint8_t *at = parse->start + parse->used - size;
    return size == 8 ? rastro_load64(at) : rastro_load32(at);
}

static int64_t take_time(struct parse *parse, struct rastro_decoder *decoder, bool new_base)
{
    size_t width = decoder->narrow ? 4 : 8;
    __uint128_t base = decoder->base;
    if (new_base) {
        base = (__uint128_t)take(parse, width) * RASTRO_NANOSECONDS;
        decoder->rate = decoder->narrow ? NARROW_RATE : take(parse, 8);
        decoder->base = (uint64_t)base;
    }
    __uint128_t time = take(parse, width);
    if (decoder->rate && decoder->rate != RASTRO_NANOSECONDS)
        time = (time * RASTRO_NANOSECONDS + decoder->rate / 2) / decoder->rate;
    time += base;
    if (parse->used <= parse->size && (!decoder->rate || time >> 62))
        parse->fault = decoder->rate ? "its time is out of range" : "its clock has 0 ticks per second";
    return (int64_t)time;
}

static void add_codes(struct parse *parse, struct rastro_fields *fields, uint32_t word, int count)
{
    for (int shift = 4 * (count - 1); shift >= 0 && !parse->fault; shift -= 4) {
        uint8_t code = word >> shift & 15;
        if (!code)
            return;
        if (code > RASTRO_I)
            parse->fault = "it has a field of no known kind";
        else if (fields->count == RASTRO_MAX_FIELDS)
            parse->fault = "it has more than 256 fields";
        else
            fields->codes[fields->count++] = code;
    }
}

static void take_codes(struct parse *parse, struct rastro_fields *fields, uint32_t header)
{
    fields->count = 0;
    add_codes(parse, fields, header, RASTRO_HEADER_CODES);
    for (bool last = header & RASTRO_LAST; !last && !parse->fault && parse->used <= parse->size;) {
        uint32_t word = (uint32_t)take(parse, 4);
        last = word & RASTRO_MORE_LAST;
        if (!word && parse->used <= parse->size)
            parse->fault = "its list of fields has a gap";
        add_codes(parse, fields, word, RASTRO_MORE_CODES);
    }
}

static void align(struct parse *parse)
{
    parse->used = (parse->used + 3) & ~(size_t)3;
}

static void take_values(struct parse *parse, struct rastro_fields *fields)
{
    for (uint32_t n = 0; n < fields->count && parse->used <= parse->size; n++) {
        fields->values[n] = parse->start + parse->used;
        if (fields->codes[n] == RASTRO_S) {
            parse->used += strnlen((const char *)fields->values[n], parse->size - parse->used) + 1;
            align(parse);
        } else {
            parse->used += field_sizes[fields->codes[n]];
        }
    }
    align(parse);
}

static void gather_integers(struct rastro_record *record, const struct rastro_fields *fields)
{
    record->l_count = record->i_count = record->w_count = 0;
    for (uint32_t n = 0; n < fields->count; n++) {
        const uint8_t *value = fields->values[n];
        if (fields->codes[n] == RASTRO_L && record->l_count < COUNT_OF(record->l))
            record->l[record->l_count++] = rastro_load64(value);
        else if (fields->codes[n] == RASTRO_I && record->i_count < COUNT_OF(record->i))
            record->i[record->i_count++] = rastro_load32(value);
        else if (fields->codes[n] == RASTRO_W && record->w_count < COUNT_OF(record->w))
            memcpy(&record->w[record->w_count++], value, sizeof *record->w);
    }
}

static void parse_record(struct parse *parse, struct rastro_decoder *decoder, struct rastro_record *record,
                         struct rastro_fields *fields)
{
    uint32_t header = (uint32_t)take(parse, 4);
    record->type = header >> RASTRO_TYPE_SHIFT;
    record->time = take_time(parse, decoder, header & RASTRO_NEW_BASE);
    take_codes(parse, fields, header);
    take_values(parse, fields);
}

static bool give_up(struct input *input, const struct parse *parse)
{
    if (parse->fault)
        input_damage(input, "cannot decode this record: %s; the rest of the file is lost", parse->fault);
    else if (parse->size && !input->failed)
        input_damage(input, "the file ends %zu bytes into a record; was the disk full?", parse->size);
    input->failed |= parse->size > 0;
    return false;
}

bool rastro_decode(struct rastro_decoder *decoder, struct rastro_record *record, struct rastro_fields *fields)
{
    struct input *input = decoder->input;
    for (size_t want = 64;; want *= 2) {
        size_t have = input_fill(input, want);
        struct parse parse = {.start = input->at, .size = MIN(have, (size_t)RASTRO_MAX_RECORD)};
        struct rastro_decoder after = *decoder;
        parse_record(&parse, &after, record, fields);
        if (!parse.fault && parse.used <= parse.size) {
            gather_integers(record, fields);
            input->at += parse.used;
            *decoder = after;
            return true;
        }
        if (!parse.fault && parse.size == RASTRO_MAX_RECORD)
            parse.fault = "it is longer than 64 KiB";
        if (parse.fault || have < want)
            return give_up(input, &parse);
    }
}
