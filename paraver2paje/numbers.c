#include "paraver2paje/numbers.h"

#include <endian.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Each step loads 64 bytes, and takes the numbers that end in the last 48: their digits are all among the 64.
 */
enum {
    LOOK_BACK = 16,
    STEP = 48
};
#define NEW_BYTES (UINT64_MAX << LOOK_BACK)

/* A bit for each of the 64 bytes. */
struct classes {
    uint64_t digits, colons, newlines;
};

typedef struct classes classify_bytes(const uint8_t *window);
/* Reads the number between each two neighbouring `bounds`, and may write 16 values too many. */
typedef void read_values(const uint8_t *window, uint64_t bounds, uint64_t *values);

/* Bytes of another kind, numbers with no digit, and the 16th digit in a row. */
static ALWAYS_INLINE uint64_t unusual_bytes(struct classes classes)
{
    uint64_t ends = classes.colons | classes.newlines, run = classes.digits;
    run &= run << 1;
    run &= run << 2;
    run &= run << 4;
    run &= run << 8;
    return (~(classes.digits | ends) | (ends & ~(classes.digits << 1)) | run) & NEW_BYTES;
}

/* Writes `count` plus the `ends` up to each newline. It goes in twos, so that its end can be predicted. */
static ALWAYS_INLINE void note_lines(uint64_t ends, uint64_t newlines, size_t count, uint16_t *starts)
{
    do {
        for (int i = 0; i < 2; i++, newlines &= newlines - 1)
            *starts++ = (uint16_t)(count + (size_t)__builtin_popcountll(ends & (newlines ^ (newlines - 1))));
    } while (newlines);
}

static ALWAYS_INLINE size_t scan(struct numbers *numbers, const uint8_t *text, size_t size,
                                 classify_bytes *classify, read_values *read)
{
    size_t count = 0, lines = 0, at = 0;
    numbers->starts[0] = 0;
    for (uint64_t inside = NEW_BYTES; at < size; at += STEP, inside = UINT64_MAX) {
        const uint8_t *window = text + at - LOOK_BACK;
        struct classes classes = classify(window);
        classes.digits &= inside;
        uint64_t ends = (classes.colons | classes.newlines) & NEW_BYTES, stop = unusual_bytes(classes);
        if (UNLIKELY(stop || size - at < STEP)) {
            stop |= size - at < STEP ? UINT64_MAX << (LOOK_BACK + size - at) : 0;
            ends &= ~stop & (stop - 1);
            size = at + (size_t)__builtin_ctzll(stop) - LOOK_BACK;
        }
        uint64_t before_first = (uint64_t)1 << (63 - __builtin_clzll((~classes.digits & ~NEW_BYTES) | 1));
        read(window, before_first | ends, numbers->values + count);
        note_lines(ends, classes.newlines & ends, count, numbers->starts + lines + 1);
        count += (size_t)__builtin_popcountll(ends);
        lines += (size_t)__builtin_popcountll(classes.newlines & ends);
    }
    numbers->lines = lines;
    return lines ? (size_t)((const uint8_t *)memrchr(text, '\n', size) + 1 - text) : 0;
}

/* From byte `length` + 1 on, 16 bytes of this keep the low halves of the last `length` of 16 bytes. */
static const uint8_t tail_masks[2 * LOOK_BACK + 64] = {
    [LOOK_BACK + 1] = 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15};

static ALWAYS_INLINE uint64_t load_word(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* A bit for each byte that, after an exclusive or with `first`, is below `count`. */
static ALWAYS_INLINE uint64_t bytes_among(uint64_t word, uint8_t first, uint8_t count)
{
    const uint64_t each = 0x0101010101010101U;
    word ^= first * each;
    uint64_t above = ((word & 127 * each) + (128U - count) * each) | word;
    return (~above >> 7 & each) * 0x0102040810204080U >> 56;
}

static ALWAYS_INLINE struct classes classify_words(const uint8_t *window)
{
    struct classes classes = {0};
#pragma GCC unroll 8
    for (unsigned at = 0; at < 64; at += 8) {
        classes.digits |= bytes_among(load_word(window + at), '0', 10) << at;
        classes.colons |= bytes_among(load_word(window + at), ':', 1) << at;
        classes.newlines |= bytes_among(load_word(window + at), '\n', 1) << at;
    }
    return classes;
}

/* Joins pairs of digits, then fours, then all. */
static ALWAYS_INLINE uint64_t eight_digits(uint64_t word)
{
    word = word * (10 << 8 | 1) >> 8;
    word = (word & 0x00ff00ff00ff00ffU) * (100 << 16 | 1) >> 16;
    return (word & 0x0000ffff0000ffffU) * (10000ULL << 32 | 1) >> 32;
}

static ALWAYS_INLINE void read_words(const uint8_t *window, uint64_t bounds, uint64_t *values)
{
    for (int before = __builtin_ctzll(bounds), end; bounds &= bounds - 1; before = end) {
        end = __builtin_ctzll(bounds);
        const uint8_t *mask = tail_masks + (end - before);
        *values++ = eight_digits(load_word(window + end - 16) & load_word(mask)) * 100000000 +
                    eight_digits(load_word(window + end - 8) & load_word(mask + 8));
    }
}

#ifdef __x86_64__ /* NOLINTBEGIN(portability-simd-intrinsics) */
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define AVX512 __attribute__((target("avx512bw,avx512vbmi,avx512vbmi2,bmi,bmi2,popcnt")))

static AVX2 ALWAYS_INLINE uint64_t bits_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high) << 32;
}

static AVX2 ALWAYS_INLINE struct classes classify_avx2(const uint8_t *window)
{
    __m256i low = _mm256_loadu_si256((const __m256i *)window);
    __m256i high = _mm256_loadu_si256((const __m256i *)window + 1);
    /* The shift makes the digits the ten lowest signed bytes. */
    __m256i shift = _mm256_set1_epi8(128 - '0'), ten = _mm256_set1_epi8(-128 + 10);
    __m256i colon = _mm256_set1_epi8(':'), newline = _mm256_set1_epi8('\n');
    return (struct classes){bits_of(_mm256_cmpgt_epi8(ten, _mm256_add_epi8(low, shift)),
                                    _mm256_cmpgt_epi8(ten, _mm256_add_epi8(high, shift))),
                            bits_of(_mm256_cmpeq_epi8(low, colon), _mm256_cmpeq_epi8(high, colon)),
                            bits_of(_mm256_cmpeq_epi8(low, newline), _mm256_cmpeq_epi8(high, newline))};
}

/* The 16 digits of the number after the first bound, which is then removed. */
static AVX2 ALWAYS_INLINE __m128i take_digits(const uint8_t *window, uint64_t *bounds)
{
    uint64_t before = _tzcnt_u64(*bounds), end = _tzcnt_u64(*bounds = _blsr_u64(*bounds));
    return _mm_and_si128(_mm_loadu_si128((const __m128i *)(window + end - 16)),
                         _mm_loadu_si128((const __m128i *)(tail_masks + (end - before))));
}

static AVX2 ALWAYS_INLINE __m256i fours_avx2(__m128i low, __m128i high)
{
    __m256i pairs = _mm256_maddubs_epi16(_mm256_set_m128i(high, low), _mm256_set1_epi16(1 << 8 | 10));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
}

static AVX2 ALWAYS_INLINE void read_avx2(const uint8_t *window, uint64_t bounds, uint64_t *values)
{
    for (int round = 0; round < 3 || _blsr_u64(bounds); round++, values += 4) {
        __m128i a = take_digits(window, &bounds), b = take_digits(window, &bounds);
        __m128i c = take_digits(window, &bounds), d = take_digits(window, &bounds);
        __m256i eights = _mm256_madd_epi16(_mm256_packus_epi32(fours_avx2(a, c), fours_avx2(b, d)),
                                           _mm256_set1_epi32(1 << 16 | 10000));
        __m256i high = _mm256_mul_epu32(eights, _mm256_set1_epi64x(100000000));
        _mm256_storeu_si256((__m256i *)values, _mm256_add_epi64(high, _mm256_srli_epi64(eights, 32)));
    }
}

static AVX2 size_t scan_avx2(struct numbers *numbers, const uint8_t *text, size_t size)
{
    return scan(numbers, text, size, classify_avx2, read_avx2);
}

static AVX512 ALWAYS_INLINE __m512i digits_avx512(const uint8_t *window)
{
    return _mm512_sub_epi8(_mm512_loadu_si512(window), _mm512_set1_epi8('0'));
}

static AVX512 ALWAYS_INLINE struct classes classify_avx512(const uint8_t *window)
{
    __m512i bytes = _mm512_loadu_si512(window);
    return (struct classes){_mm512_cmplt_epu8_mask(digits_avx512(window), _mm512_set1_epi8(10)),
                            _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(':')),
                            _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8('\n'))};
}

/* In each lane of 64 bits, the digits at `places` that lie after `before`, joined in fours. */
static AVX512 ALWAYS_INLINE __m512i fours_avx512(__m512i digits, __m512i places, __m512i before)
{
    __m512i taken = _mm512_maskz_permutexvar_epi8(_mm512_cmpgt_epi8_mask(places, before), places, digits);
    __m512i pairs = _mm512_maddubs_epi16(taken, _mm512_set1_epi16(1 << 8 | 10));
    return _mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 100));
}

static AVX512 ALWAYS_INLINE void read_avx512(const uint8_t *window, uint64_t bounds, uint64_t *values)
{
    const long long each = 0x0101010101010101, rising = 0x0706050403020100;
    __m512i lanes = _mm512_setr_epi64(0, each, 2 * each, 3 * each, 4 * each, 5 * each, 6 * each, 7 * each);
    __m512i within = _mm512_set1_epi64(rising), eight = _mm512_set1_epi8(8), digits = digits_avx512(window);
    __m512i places = _mm512_maskz_compress_epi8(bounds, _mm512_add_epi8(_mm512_slli_epi64(lanes, 3), within));
#pragma GCC unroll 3
    for (int done = 0; done < 24; done += 8, lanes = _mm512_add_epi8(lanes, eight)) {
        if (done == 16 && __builtin_popcountll(bounds) <= 17)
            break;
        __m512i before = _mm512_permutexvar_epi8(lanes, places);
        __m512i end = _mm512_permutexvar_epi8(_mm512_add_epi8(lanes, _mm512_set1_epi8(1)), places);
        __m512i last = _mm512_add_epi8(end, _mm512_sub_epi8(within, eight));
        __m512i fours = _mm512_packus_epi32(fours_avx512(digits, _mm512_sub_epi8(last, eight), before),
                                            fours_avx512(digits, last, before));
        __m512i eights =
            _mm512_shuffle_epi32(_mm512_madd_epi16(fours, _mm512_set1_epi32(1 << 16 | 10000)), _MM_PERM_DBCA);
        __m512i high = _mm512_mul_epu32(eights, _mm512_set1_epi64(100000000));
        _mm512_storeu_si512(values + done, _mm512_add_epi64(high, _mm512_srli_epi64(eights, 32)));
    }
}

static AVX512 size_t scan_avx512(struct numbers *numbers, const uint8_t *text, size_t size)
{
    return scan(numbers, text, size, classify_avx512, read_avx512);
}
#endif /* NOLINTEND(portability-simd-intrinsics) */

enum vectors numbers_best_vectors(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return __builtin_cpu_supports("avx512vbmi2") ? VECTORS_AVX512 : VECTORS_AVX2;
#endif
    return VECTORS_NONE;
}

size_t numbers_scan(struct numbers *numbers, const uint8_t *text, size_t size, enum vectors vectors)
{
    size = MIN(size, NUMBERS_BYTES);
#ifdef __x86_64__
    if (vectors != VECTORS_NONE)
        return (vectors == VECTORS_AVX512 ? scan_avx512 : scan_avx2)(numbers, text, size);
#endif
    (void)vectors;
    return scan(numbers, text, size, classify_words, read_words);
}
