#include "common/write/html/packed.h"

void packed_begin(struct emitter *json, const char *key)
{
    emit_verbatim(json, key, "\"");
}

void packed_end(struct emitter *json)
{
    output_text(json->output, "\"");
}

size_t packed_add(struct emitter *json, uint64_t number)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char text[16];
    size_t length = 0;
    for (; number >= 32; number /= 32)
        text[length++] = digits[32 + number % 32];
    text[length++] = digits[number];
    if (json)
        output_bytes(json->output, text, length);
    return length;
}

void packed_add_signed(struct emitter *json, int64_t number)
{
    packed_add(json, (uint64_t)llabs(number) * 2 + (number < 0));
}
