/* ciphers.c: AES, its counter mode and GCM's GHASH, on the processor's own instructions.
 *
 * libcrypto cannot do these: it takes no key schedule but its own, and has GHASH only inside a whole mode. */
#include "support.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WITH_CRYPTO __attribute__((target("aes,pclmul,ssse3")))
#define PROVIDER "com/sun/crypto/provider/"

enum { BLOCK = 16, MOST_ROUNDS = 14 };

static bool processor_is_able(void)
{
    return __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul") &&
           __builtin_cpu_supports("ssse3");
}

/* ---- AES ---- */

typedef struct Schedule {
    const __m128i *keys; /* Of big-endian words. */
    int rounds;
} Schedule;

static bool schedule_of(const Object *cipher, Schedule *schedule)
{
    if (!cipher || !IS_BOOT_CLASS(class_of(cipher), PROVIDER "AESCrypt") || !processor_is_able())
        return false;
    const Object *words = field_load_ref(cipher, FIELD(PROVIDER "AESCrypt", "K"));
    if (!words)
        return false;
    *schedule = (Schedule){ELEMENTS(__m128i, words), array_length(words) / 4 - 1};
    return schedule->rounds > 0 && schedule->rounds <= MOST_ROUNDS;
}

WITH_CRYPTO static __m128i round_key(Schedule schedule, int round)
{
    return _mm_shuffle_epi8(_mm_loadu_si128(schedule.keys + round),
                            _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
}

WITH_CRYPTO static void encrypt_block(Schedule schedule, const void *from, void *to)
{
    __m128i block = _mm_xor_si128(_mm_loadu_si128(from), round_key(schedule, 0));
    for (int round = 1; round < schedule.rounds; round++)
        block = _mm_aesenc_si128(block, round_key(schedule, round));
    _mm_storeu_si128(to, _mm_aesenclast_si128(block, round_key(schedule, schedule.rounds)));
}

/* The library's schedule for decrypting has the last key first. */
WITH_CRYPTO static void decrypt_block(Schedule schedule, const void *from, void *to)
{
    __m128i block = _mm_xor_si128(_mm_loadu_si128(from), round_key(schedule, 1));
    for (int round = 2; round <= schedule.rounds; round++)
        block = _mm_aesdec_si128(block, round_key(schedule, round));
    _mm_storeu_si128(to, _mm_aesdeclast_si128(block, round_key(schedule, 0)));
}

/* (cipher, from, start, to, at) */
static Outcome one_block(const Slot *args, void (*crypt)(Schedule, const void *, void *))
{
    Schedule schedule;
    const void *from = units_in(OBJECT_ARG(1), INT_ARG(2), BLOCK, 1);
    void *to = units_in(OBJECT_ARG(3), INT_ARG(4), BLOCK, 1);
    if (!from || !to || !schedule_of(OBJECT_ARG(0), &schedule))
        return DECLINED;
    crypt(schedule, from, to);
    return DONE;
}

DEFINE_INTRINSIC(aes_encrypt, one_block(args, encrypt_block))
DEFINE_INTRINSIC(aes_decrypt, one_block(args, decrypt_block))

/* CounterMode.implCrypt(from, start, count, to, at). Of the key stream's block, `used` bytes are spent. */
INTRINSIC(counter_mode)
{
    Object *mode = OBJECT_ARG(0);
    Schedule schedule;
    if (!mode ||
        !schedule_of(field_load_ref(mode, FIELD(PROVIDER "FeedbackCipher", "embeddedCipher")), &schedule))
        return DECLINED;
    const uint8_t *from = units_in(OBJECT_ARG(1), INT_ARG(2), INT_ARG(3), 1);
    uint8_t *to = units_in(OBJECT_ARG(4), INT_ARG(5), INT_ARG(3), 1);
    uint8_t *counter = units_in(field_load_ref(mode, FIELD(PROVIDER "CounterMode", "counter")), 0, BLOCK, 1);
    uint8_t *stream =
        units_in(field_load_ref(mode, FIELD(PROVIDER "CounterMode", "encryptedCounter")), 0, BLOCK, 1);
    if (!from || !to || !counter || !stream)
        return DECLINED;
    uint32_t *used_field = &FIELD_AT(uint32_t, mode, FIELD(PROVIDER "CounterMode", "used")),
             used = *used_field;
    for (int32_t i = 0, count = INT_ARG(3); i < count; i++) {
        if (used >= BLOCK) {
            encrypt_block(schedule, counter, stream);
            for (int digit = BLOCK - 1; digit >= 0 && ++counter[digit] == 0; digit--)
                continue;
            used = 0;
        }
        to[i] = from[i] ^ stream[used++];
    }
    *used_field = used;
    return int_outcome(INT_ARG(3));
}

/* ---- GHASH. An element is two longs, and the top bit of the first is the coefficient of x^0. ---- */

typedef unsigned __int128 Polynomial;

WITH_CRYPTO static Polynomial carryless_product(uint64_t x, uint64_t y)
{
    return (Polynomial)_mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)x), _mm_cvtsi64_si128((int64_t)y), 0);
}

/* Modulo x^128 + x^7 + x^2 + x + 1. Higher powers lie to the right, so a shift right multiplies by x. */
WITH_CRYPTO static void field_multiply(uint64_t *state, const uint64_t *key)
{
    Polynomial middle = carryless_product(state[0], key[1]) ^ carryless_product(state[1], key[0]);
    Polynomial lower = carryless_product(state[0], key[0]) ^ middle >> 64;
    Polynomial higher = carryless_product(state[1], key[1]) ^ middle << 64;
    lower = lower << 1 | higher >> 127; /* The product has only 255 bits. */
    higher <<= 1;
    /* Folds in the bits that the next line would shift out. */
    higher ^= higher << 127 ^ higher << 126 ^ higher << 121;
    lower ^= higher ^ higher >> 1 ^ higher >> 2 ^ higher >> 7;
    state[0] = (uint64_t)(lower >> 64);
    state[1] = (uint64_t)lower;
}

/* blockMult(state, key) */
INTRINSIC(ghash_multiply)
{
    uint64_t *state = units_in(OBJECT_ARG(0), 0, BLOCK, 1), *key = units_in(OBJECT_ARG(1), 0, BLOCK, 1);
    if (!state || !key || !processor_is_able())
        return DECLINED;
    field_multiply(state, key);
    return DONE;
}

/* processBlocks(bytes, start, count, state, key) */
INTRINSIC(ghash_blocks)
{
    const uint8_t *bytes = units_in(OBJECT_ARG(0), INT_ARG(1), (int64_t)INT_ARG(2) * BLOCK, 1);
    uint64_t *state = units_in(OBJECT_ARG(3), 0, BLOCK, 1), *key = units_in(OBJECT_ARG(4), 0, BLOCK, 1);
    if (!bytes || !state || !key || !processor_is_able())
        return DECLINED;
    for (int32_t count = INT_ARG(2); count--; bytes += BLOCK) {
        uint64_t block[2];
        memcpy(block, bytes, BLOCK);
        state[0] ^= __builtin_bswap64(block[0]);
        state[1] ^= __builtin_bswap64(block[1]);
        field_multiply(state, key);
    }
    return DONE;
}

#else

DEFINE_INTRINSIC(aes_encrypt, DECLINED)
DEFINE_INTRINSIC(aes_decrypt, DECLINED)
DEFINE_INTRINSIC(counter_mode, DECLINED)
DEFINE_INTRINSIC(ghash_multiply, DECLINED)
DEFINE_INTRINSIC(ghash_blocks, DECLINED)

#endif
