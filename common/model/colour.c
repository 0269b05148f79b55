#include "common/model/colour.h"

#include "common/base/map.h"

/* Hue in degrees; saturation and brightness out of 255. */
static uint32_t from_hsv(uint32_t hue, uint32_t saturation, uint32_t brightness)
{
    uint32_t colour = 0;
    for (uint32_t turn = 300, channel = 0; channel < 3; turn -= 120, channel++) {
        uint32_t angle = (hue + turn) % 360;
        uint32_t fade = angle >= 240 ? 0 : MIN(MIN(angle, 240 - angle), 60);
        colour = colour << 8 | (brightness - brightness * saturation * fade / (255 * 60));
    }
    return colour;
}

static uint32_t pick(const char *name, size_t length, uint32_t first_hue, uint32_t hues)
{
    uint64_t hash = key_of_text(0, name, length).c;
    return from_hsv(first_hue + (uint32_t)(hash >> 32) % hues, 120 + (uint32_t)(hash >> 16 & 0xffff) % 120,
                    160 + (uint32_t)(hash & 0xffff) % 90);
}

uint32_t colour_of_mpi_call(const char *name, size_t length)
{
    return pick(name, length, 330, 65);
}

uint32_t colour_of_name(const char *name, size_t length)
{
    return pick(name, length, 52, 233);
}
