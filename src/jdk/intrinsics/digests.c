/* digests.c: checksums through zlib, and the rounds of MD5 and SHA through libcrypto. */
#include "support.h"

/* Only libcrypto's older interface takes a digest's bare state. It also needs no setting up. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <dlfcn.h>
#include <openssl/md5.h>
#include <openssl/sha.h>
#include <zlib.h>

/* ---- Checksums. They are native methods already, so this saves only the passage through JNI. ---- */

typedef uLong Checksum(uLong sum, const Bytef *bytes, uInt count);

/* (sum, byte) */
static Outcome add_byte(Checksum *checksum, const Slot *args)
{
    return int_outcome((int32_t)checksum(args[0], &(Bytef){(Bytef)args[1]}, 1));
}

/* (sum, bytes, start, count) */
static Outcome add_bytes(Checksum *checksum, const Slot *args)
{
    const Bytef *bytes = units_in(OBJECT_ARG(1), INT_ARG(2), INT_ARG(3), 1);
    return bytes ? int_outcome((int32_t)checksum(args[0], bytes, args[3])) : DECLINED;
}

DEFINE_INTRINSIC(crc_byte, add_byte(crc32, args))
DEFINE_INTRINSIC(crc_bytes, add_bytes(crc32, args))
DEFINE_INTRINSIC(adler_byte, add_byte(adler32, args))
DEFINE_INTRINSIC(adler_bytes, add_bytes(adler32, args))

/* ---- Digests ---- */

#define LIBCRYPTO_FUNCTIONS(X) \
    X(MD5_Transform) \
    X(SHA1_Transform) \
    X(SHA256_Transform) \
    X(SHA512_Transform)

static struct {
#define X(name) _Atomic(__typeof__(name) *) name;
    LIBCRYPTO_FUNCTIONS(X)
#undef X
} libcrypto;

/* Opening the library takes about a millisecond, and so does interpreting this many blocks. */
enum { BLOCKS_TO_REPAY = 400 };

/* No thread waits for another to open it. While it cannot be opened the class library does all the work, and
 * each attempt comes after twice as many blocks as the last. */
static Outcome decline_block(void)
{
    static _Atomic uint64_t declined, next_attempt = BLOCKS_TO_REPAY;
    if (++declined != next_attempt)
        return DECLINED;
    void *library = os_open_private_library(CJVM_LIBCRYPTO);
    if (!library) {
        next_attempt = 2 * declined;
        return DECLINED;
    }
#define X(name) libcrypto.name = dlsym(library, #name);
    LIBCRYPTO_FUNCTIONS(X)
#undef X
    return DECLINED;
}

/* implCompress(block, start). Each context starts with the same words that the digest has in `state`. */
#define COMPRESS(name, class_name, Context, transform, block_size, state_size) \
    INTRINSIC(name) \
    { \
        if (!libcrypto.transform) \
            return decline_block(); \
        const uint8_t *block = units_in(OBJECT_ARG(1), INT_ARG(2), block_size, 1); \
        if (!args[0] || !block) \
            return DECLINED; \
        const Object *array = \
            field_load_ref(OBJECT_ARG(0), FIELD("sun/security/provider/" class_name, "state")); \
        void *state = units_in(array, 0, state_size, 1); \
        if (!state) \
            return DECLINED; \
        Context context; \
        memcpy(&context, state, state_size); \
        libcrypto.transform(&context, block); \
        memcpy(state, &context, state_size); \
        return DONE; \
    }

COMPRESS(md5_block, "MD5", MD5_CTX, MD5_Transform, MD5_CBLOCK, MD5_DIGEST_LENGTH)
COMPRESS(sha1_block, "SHA", SHA_CTX, SHA1_Transform, (int64_t)SHA_CBLOCK, SHA_DIGEST_LENGTH)
COMPRESS(sha256_block, "SHA2", SHA256_CTX, SHA256_Transform, (int64_t)SHA256_CBLOCK, SHA256_DIGEST_LENGTH)
COMPRESS(sha512_block, "SHA5", SHA512_CTX, SHA512_Transform, (int64_t)SHA512_CBLOCK, SHA512_DIGEST_LENGTH)
