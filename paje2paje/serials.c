#include "paje2paje/serials.h"

#include "paje2paje/numbers.h"

bool serial_of_key(struct word key, uint64_t *serial)
{
    size_t start = key.length;
    while (start && key.text[start - 1] != '_')
        start--;
    return start && word_to_whole((struct word){key.text + start, key.length - start}, serial);
}

void serials_check(struct serials *serials, struct word key, bool shared)
{
    uint64_t serial;
    serials->unfit = !serial_of_key(key, &serial) || serial / 64 + SERIAL_WORDS <= serials->last_word;
    if (serials->unfit || shared)
        return;
    for (uint64_t i = 0; serials->last_word + i < serial / 64 && i < SERIAL_WORDS; i++)
        serials->seen[(serial / 64 - i) % SERIAL_WORDS] = 0;
    serials->last_word = MAX(serials->last_word, serial / 64);
    uint64_t *word = &serials->seen[serial / 64 % SERIAL_WORDS];
    serials->unfit = *word >> serial % 64 & 1;
    *word |= 1ULL << serial % 64;
}
