#include "paje2paje/words.h"

#include "common/base/map.h"

static bool is_blank(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static ALWAYS_INLINE const char *find_word_end(const char *at, const char *end, bool quoted)
{
    for (; at < end; at += sizeof(sixteen_bytes)) {
        uint64_t bits = quoted ? byte_bits(at, '"') : blank_bits(at);
        if (bits)
            return MIN(at + __builtin_ctzll(bits), end);
    }
    return end;
}

/* Takes bare words for as long as they end within a window from `at`. Returns where it has stopped. */
static const char *take_bare_words(struct word *words, size_t *count, const char *at, const char *end)
{
    uint64_t blanks =
        blank_bits(at) | blank_bits(at + 16) << 16 | blank_bits(at + 32) << 32 | blank_bits(at + 48) << 48;
    blanks |= end - at < SHORT_LINE ? UINT64_MAX << (end - at) : 0;
    size_t taken = *count, stop = 0;
    for (uint64_t edges = blanks ^ (blanks << 1 | 1); edges & (edges - 1) && taken < MAX_WORDS;
         edges &= edges - 1) {
        size_t start = (unsigned)__builtin_ctzll(edges);
        if (may_start_quote_or_comment(at[start]))
            break;
        edges &= edges - 1;
        stop = (unsigned)__builtin_ctzll(edges);
        words[taken++] = (struct word){at + start, stop - start};
    }
    *count = taken;
    return at + stop;
}

/* NULL unless the word is quoted. GTG quotes with apostrophes, and only one that ends a word closes them. */
static const char *find_closing_quote(const char *at, const char *end)
{
    if (*at == '"')
        return find_word_end(at + 1, end, true);
    for (const char *next = at + 1; *at == '\'' && next < end; next++)
        if (*next == '\'' && (next + 1 == end || is_blank(next[1])))
            return next;
    return NULL;
}

size_t words_split(struct word *words, const char *at, const char *end)
{
    while (end > at && is_blank(end[-1]))
        end--;
    size_t count = 0;
    while (at < end && *at != '#' && count < MAX_WORDS) {
        if (is_blank(*at)) {
            at++;
            continue;
        }
        const char *stop = find_closing_quote(at, end);
        if (stop)
            words[count++] = (struct word){at + 1, (size_t)(stop - at - 1)};
        else if ((stop = take_bare_words(words, &count, at, end)) == at) /* It fills the window, or is odd. */
            words[count++] = (struct word){at, (size_t)((stop = find_word_end(at, end, false)) - at)};
        at = stop + 1;
    }
    return count;
}

char *word_copy(struct word word)
{
    char *text = mem_zeroed(word.length + 1, 1);
    for (size_t i = 0; i < word.length; i++)
        text[i] = (char)(word.text[i] ? word.text[i] : 1);
    return text;
}
