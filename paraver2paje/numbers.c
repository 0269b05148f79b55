#include "paraver2paje/numbers.h"

#include <endian.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define EACH_BYTE 0x0101010101010101LL

enum {
    MAX_DIGITS = 15
};

/* A bit for each of 64 bytes. */
struct classes {
    uint64_t digits, colons, newlines;
};

/* The three steps of a scan, for one kind of vectors. Each may write up to 32 items too many. */
typedef struct classes classify_bytes(const uint8_t *bytes);
/* Writes `offset` plus the place of each of the `ends`; and `count` plus the `ends` up to each newline. */
typedef void list_ends(uint64_t ends, uint64_t newlines, size_t offset, size_t count, uint16_t *bounds,
                       uint16_t *starts);
/* Reads each number that starts at a bound and stops just before the next. */
typedef void read_values(const uint8_t *text, const uint16_t *bounds, size_t count, uint64_t *values);

/* A bit inside each line that has a byte of another kind, or a number with no digit or too many. */
static ALWAYS_INLINE uint64_t unusual_bytes(struct classes classes, uint64_t digits_before)
{
    uint64_t ends = classes.colons | classes.newlines, run = classes.digits;
#pragma GCC unroll 4
    for (int shift = 1; shift <= MAX_DIGITS; shift *= 2)
        run &= run << shift;
    int first_length = __builtin_clzll(~digits_before | 1) + __builtin_ctzll(~classes.digits | 1ULL << 63);
    return ~(classes.digits | ends) | (ends & ends << 1) | run | ((unsigned)first_length - 1 >= MAX_DIGITS);
}

static ALWAYS_INLINE size_t scan(struct numbers *numbers, const uint8_t *text, size_t size,
                                 classify_bytes *classify, list_ends *list, read_values *read)
{
    size_t count = 0, lines = 0;
    uint64_t digits_before = 0;
    for (size_t at = 0; at < size; at += 64) {
        struct classes classes = classify(text + at);
        uint64_t ends = classes.colons | classes.newlines, stop = unusual_bytes(classes, digits_before);
        if (UNLIKELY(stop || size - at < 64)) {
            stop |= size - at < 64 ? UINT64_MAX << (size - at) : 0;
            ends &= ~stop & (stop - 1);
            size = at;
        }
        list(ends, classes.newlines & ends, at + 1, count + 1, numbers->bounds + count + 1,
             numbers->starts + lines + 1);
        count += (size_t)__builtin_popcountll(ends);
        lines += (size_t)__builtin_popcountll(classes.newlines & ends);
        digits_before = classes.digits;
    }
    count = numbers->starts[lines];
    for (size_t i = 1; i < 8; i++) /* Vectors read whole groups. */
        numbers->bounds[count + i] = numbers->bounds[count];
    read(text, numbers->bounds, count, numbers->values);
    numbers->lines = lines;
    return numbers_offset(numbers, lines);
}

/* It goes in rounds, so that the ends of its loops can be predicted. `bounds` is volatile because gcc would
 * else spend more on joining the stores than they cost. */
static ALWAYS_INLINE void list_each_end(uint64_t ends, uint64_t newlines, size_t offset, size_t count,
                                        uint16_t *first_bound, uint16_t *starts)
{
    volatile uint16_t *bounds = first_bound;
    do {
        for (int i = 0; i < 2; i++, newlines &= newlines - 1)
            *starts++ = (uint16_t)(count + (size_t)__builtin_popcountll(ends & ~newlines & (newlines - 1)));
    } while (newlines);
    do {
#pragma GCC unroll 6
        for (int i = 0; i < 6; i++, ends &= ends - 1)
            *bounds++ = (uint16_t)(offset + (size_t)__builtin_ctzll(ends | 1ULL << 63));
    } while (ends);
}

/* From byte `length` + 1 on, 16 bytes of this keep the low halves of the last `length` of 16 bytes. */
static const uint8_t tail_masks[2 * (MAX_DIGITS + 1) + 1] = {
    [MAX_DIGITS + 2] = 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15};

static ALWAYS_INLINE uint64_t load_word(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* The compiler makes what it can of this: SSE2, NEON or plain words. */
typedef uint8_t sixteen_bytes __attribute__((vector_size(16)));

/* Takes the result of a comparison. */
static ALWAYS_INLINE uint64_t bits_of_sixteen(sixteen_bytes matches)
{
    matches &= (sixteen_bytes){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t halves[2];
    memcpy(halves, &matches, sizeof halves);
    return halves[0] * EACH_BYTE >> 56 | halves[1] * EACH_BYTE >> 56 << 8;
}

static ALWAYS_INLINE struct classes classify_portably(const uint8_t *bytes)
{
    struct classes classes = {0};
#pragma GCC unroll 4
    for (unsigned at = 0; at < 64; at += 16) {
        sixteen_bytes some;
        memcpy(&some, bytes + at, sizeof some);
        classes.digits |= bits_of_sixteen((sixteen_bytes)(some - '0' < 10)) << at;
        classes.colons |= bits_of_sixteen((sixteen_bytes)(some == ':')) << at;
        classes.newlines |= bits_of_sixteen((sixteen_bytes)(some == '\n')) << at;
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

static ALWAYS_INLINE void read_portably(const uint8_t *text, const uint16_t *bounds, size_t count,
                                        uint64_t *values)
{
    for (size_t i = 0; i < count; i++) {
        size_t length = (size_t)(bounds[i + 1] - bounds[i] - 1);
        const uint8_t *end = text + bounds[i + 1] - 1, *mask = tail_masks + length + 1;
        values[i] = eight_digits(load_word(end - 8) & load_word(mask + 8));
        if (length > 8)
            values[i] += eight_digits(load_word(end - 16) & load_word(mask)) * 100000000;
    }
}

#ifdef __x86_64__ /* NOLINTBEGIN(portability-simd-intrinsics) */
#define AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#define AVX512 __attribute__((target("avx512bw,avx512vbmi,avx512vbmi2,bmi,bmi2,lzcnt,popcnt")))

static AVX2 ALWAYS_INLINE uint64_t bits_of(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high) << 32;
}

static AVX2 ALWAYS_INLINE struct classes classify_avx2(const uint8_t *bytes)
{
    __m256i low = _mm256_loadu_si256((const __m256i *)bytes);
    __m256i high = _mm256_loadu_si256((const __m256i *)bytes + 1);
    /* The shift makes the digits the ten lowest signed bytes. */
    __m256i shift = _mm256_set1_epi8(128 - '0'), ten = _mm256_set1_epi8(-128 + 10);
    __m256i colon = _mm256_set1_epi8(':'), newline = _mm256_set1_epi8('\n');
    return (struct classes){bits_of(_mm256_cmpgt_epi8(ten, _mm256_add_epi8(low, shift)),
                                    _mm256_cmpgt_epi8(ten, _mm256_add_epi8(high, shift))),
                            bits_of(_mm256_cmpeq_epi8(low, colon), _mm256_cmpeq_epi8(high, colon)),
                            bits_of(_mm256_cmpeq_epi8(low, newline), _mm256_cmpeq_epi8(high, newline))};
}

/* The number that starts at the bound, as 16 digits. */
static AVX2 ALWAYS_INLINE __m128i digits_avx2(const uint8_t *text, const uint16_t *bound)
{
    return _mm_and_si128(_mm_loadu_si128((const __m128i *)(text + bound[1] - 17)),
                         _mm_loadu_si128((const __m128i *)(tail_masks + (bound[1] - bound[0]))));
}

static AVX2 ALWAYS_INLINE __m256i fours_avx2(__m128i low, __m128i high)
{
    __m256i pairs = _mm256_maddubs_epi16(_mm256_set_m128i(high, low), _mm256_set1_epi16(1 << 8 | 10));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
}

static AVX2 ALWAYS_INLINE void read_avx2(const uint8_t *text, const uint16_t *bounds, size_t count,
                                         uint64_t *values)
{
    for (const uint16_t *end = bounds + count; bounds < end; bounds += 4, values += 4) {
        __m128i a = digits_avx2(text, bounds), b = digits_avx2(text, bounds + 1);
        __m128i c = digits_avx2(text, bounds + 2), d = digits_avx2(text, bounds + 3);
        __m256i eights = _mm256_madd_epi16(_mm256_packus_epi32(fours_avx2(a, c), fours_avx2(b, d)),
                                           _mm256_set1_epi32(1 << 16 | 10000));
        __m256i high = _mm256_mul_epu32(eights, _mm256_set1_epi64x(100000000));
        _mm256_storeu_si256((__m256i *)values, _mm256_add_epi64(high, _mm256_srli_epi64(eights, 32)));
    }
}

static AVX2 size_t scan_avx2(struct numbers *numbers, const uint8_t *text, size_t size)
{
    return scan(numbers, text, size, classify_avx2, list_each_end, read_avx2);
}

static AVX512 ALWAYS_INLINE struct classes classify_avx512(const uint8_t *bytes)
{
    __m512i all = _mm512_loadu_si512(bytes);
    return (struct classes){
        _mm512_cmplt_epu8_mask(_mm512_sub_epi8(all, _mm512_set1_epi8('0')), _mm512_set1_epi8(10)),
        _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8(':')),
        _mm512_cmpeq_epi8_mask(all, _mm512_set1_epi8('\n'))};
}

#define RISING_BYTES 0x0706050403020100LL

/* Each byte is the number of its lane of 64 bits. */
static AVX512 ALWAYS_INLINE __m512i lane_numbers(void)
{
    return _mm512_setr_epi64(0, EACH_BYTE, 2 * EACH_BYTE, 3 * EACH_BYTE, 4 * EACH_BYTE, 5 * EACH_BYTE,
                             6 * EACH_BYTE, 7 * EACH_BYTE);
}

/* Writes `base` plus the place of each bit, of which there are up to 32. */
static AVX512 ALWAYS_INLINE void list_bits(uint64_t bits, size_t base, uint16_t *list)
{
    __m512i places = _mm512_add_epi8(_mm512_slli_epi64(lane_numbers(), 3), _mm512_set1_epi64(RISING_BYTES));
    __m512i found = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(_mm512_maskz_compress_epi8(bits, places)));
    _mm512_storeu_si512(list, _mm512_add_epi16(found, _mm512_set1_epi16((short)base)));
}

static AVX512 ALWAYS_INLINE void list_avx512(uint64_t ends, uint64_t newlines, size_t offset, size_t count,
                                             uint16_t *bounds, uint16_t *starts)
{
    list_bits(ends, offset, bounds);
    list_bits(_pext_u64(newlines, ends), count, starts);
}

/* In each lane of 64 bits, the digits at those `places` of 128 bytes that are not before `start`, in fours.
 */
static AVX512 ALWAYS_INLINE __m512i fours_avx512(__m512i low, __m512i high, __m512i places, __m512i start)
{
    __m512i taken = _mm512_maskz_permutex2var_epi8(_mm512_cmpge_epi8_mask(places, start), low, places, high);
    __m512i pairs =
        _mm512_maddubs_epi16(_mm512_and_si512(taken, _mm512_set1_epi8(15)), _mm512_set1_epi16(1 << 8 | 10));
    return _mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 100));
}

/* In each lane, the low byte of one of eight bounds, counted from `base`. */
static AVX512 ALWAYS_INLINE __m512i spread_bounds(const uint16_t *bounds, __m512i base)
{
    __m512i eight = _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)bounds));
    return _mm512_sub_epi8(_mm512_shuffle_epi8(eight, _mm512_add_epi8(lane_numbers(), lane_numbers())), base);
}

/* Eight numbers at a time: they lie within 64 bytes either way of the fifth's start. */
static AVX512 ALWAYS_INLINE void read_avx512(const uint8_t *text, const uint16_t *bounds, size_t count,
                                             uint64_t *values)
{
    __m512i back = _mm512_sub_epi8(_mm512_set1_epi64(RISING_BYTES), _mm512_set1_epi8(9)),
            eight = _mm512_set1_epi8(8);
    for (size_t i = 0; i < count; i += 8) {
        __m512i low = _mm512_loadu_si512(text + bounds[i + 4] - 64),
                high = _mm512_loadu_si512(text + bounds[i + 4]);
        __m512i base = _mm512_set1_epi8((char)(bounds[i + 4] - 64));
        __m512i start = spread_bounds(bounds + i, base),
                last = _mm512_add_epi8(spread_bounds(bounds + i + 1, base), back);
        __m512i fours = _mm512_packus_epi32(fours_avx512(low, high, _mm512_sub_epi8(last, eight), start),
                                            fours_avx512(low, high, last, start));
        __m512i eights =
            _mm512_shuffle_epi32(_mm512_madd_epi16(fours, _mm512_set1_epi32(1 << 16 | 10000)), _MM_PERM_DBCA);
        __m512i upper = _mm512_mul_epu32(eights, _mm512_set1_epi64(100000000));
        _mm512_storeu_si512(values + i, _mm512_add_epi64(upper, _mm512_srli_epi64(eights, 32)));
    }
}

static AVX512 size_t scan_avx512(struct numbers *numbers, const uint8_t *text, size_t size)
{
    return scan(numbers, text, size, classify_avx512, list_avx512, read_avx512);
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
    return scan(numbers, text, size, classify_portably, list_each_end, read_portably);
}
