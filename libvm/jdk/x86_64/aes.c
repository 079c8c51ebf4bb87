/* AES (FIPS 197) and its ECB, CBC and CTR modes (NIST SP 800-38A). The library expands the key. */
#include "jdk/intrinsics/intrinsic.h"
#include "jdk/x86_64/simd.h"

/* A round takes several cycles, but others can start meanwhile, so blocks go BATCH at a time. */
enum { BLOCK = 16, BATCH = 8, FEWEST_ROUNDS = 10, MOST_ROUNDS = 14 };

typedef enum { ENCRYPT, DECRYPT } Direction;

typedef struct {
    __m128i keys[MOST_ROUNDS + 1];
    size_t rounds;
    const uint8_t *in;
    uint8_t *out;
    size_t size;
} Job;

/* The library holds keys as big-endian words, and for decryption puts the last round's first. */
SIMD_INLINE bool load_keys(Job *job, const VmObject *cipher, Direction direction)
{
    if (vm_class_of(cipher) != vm_known[VM_AES])
        return false;
    const VmObject *words = vm_load_ref(cipher, vm_offsets.aes_round_keys);
    job->rounds = words ? (size_t)vm_array_length(words) / 4 - 1 : 0;
    if (job->rounds < FEWEST_ROUNDS || job->rounds > MOST_ROUNDS)
        return false;
    const uint8_t *keys = VM_ELEMENTS(uint8_t, words);
    for (size_t i = 0; i < job->rounds; i++)
        job->keys[i] = swap_words(load16(keys + (i + (direction == DECRYPT)) * BLOCK));
    job->keys[job->rounds] =
        swap_words(load16(keys + (direction == DECRYPT ? 0 : job->rounds * BLOCK)));
    return true;
}

/* A mode's arguments are (byte[] in, int inStart, int size, byte[] out, int outStart). Output that
 * runs ahead of its input in one array would make the order of the stores matter. */
SIMD_INLINE bool start_mode(Job *job, const VmValue *args, Direction direction)
{
    job->size = (size_t)args[3].i;
    job->in = byte_range(object_at(args, 1), args[2].i, args[3].i);
    job->out = byte_range(object_at(args, 4), args[5].i, args[3].i);
    return job->in && job->out && (job->out <= job->in || job->out >= job->in + job->size) &&
           load_keys(job, vm_load_ref(object_at(args, 0), vm_offsets.mode_cipher), direction);
}

SIMD_INLINE void transform(const Job *job, __m128i *blocks, size_t count, Direction direction)
{
    UNROLLED_FOR(size_t i = 0; i < count; i++)
        blocks[i] ^= job->keys[0];
    for (size_t round = 1; round < job->rounds; round++)
        UNROLLED_FOR(size_t i = 0; i < count; i++)
            blocks[i] = direction == ENCRYPT ? _mm_aesenc_si128(blocks[i], job->keys[round])
                                             : _mm_aesdec_si128(blocks[i], job->keys[round]);
    UNROLLED_FOR(size_t i = 0; i < count; i++)
        blocks[i] = direction == ENCRYPT ? _mm_aesenclast_si128(blocks[i], job->keys[job->rounds])
                                         : _mm_aesdeclast_si128(blocks[i], job->keys[job->rounds]);
}

SIMD_INLINE void advance(Job *job, size_t size)
{
    job->in += size;
    job->out += size;
    job->size -= size;
}

SIMD_INLINE void store_blocks(Job *job, const __m128i *blocks, size_t count)
{
    UNROLLED_FOR(size_t i = 0; i < count; i++)
        store16(job->out + i * BLOCK, blocks[i]);
    advance(job, count * BLOCK);
}

SIMD_INLINE void transform_input(const Job *job, __m128i *blocks, size_t count, Direction direction)
{
    UNROLLED_FOR(size_t i = 0; i < count; i++)
        blocks[i] = load16(job->in + i * BLOCK);
    transform(job, blocks, count, direction);
}

/* With VAES a vector is four blocks. Each function for it takes as many whole runs as there are. */
enum { VECTOR = 4 * BLOCK, VECTORS = 4, RUN = VECTORS * VECTOR };

static bool has_wide_run(const Job *job)
{
    return job->size >= RUN && vm_cpu_has(VM_CPU_WIDE);
}

WIDE_INLINE __m512i input_vector(const Job *job, size_t index)
{
    return _mm512_loadu_si512(job->in + index * VECTOR);
}

/* Writes the transformed `vectors`, each xored with its mask. */
WIDE_INLINE void finish_run(Job *job, __m512i *vectors, const __m512i *masks, Direction direction)
{
    uint8_t *out = job->out;
    __m512i key = _mm512_broadcast_i32x4(job->keys[0]);

    UNROLLED_FOR(size_t i = 0; i < VECTORS; i++)
        vectors[i] ^= key;
    for (size_t round = 1; round < job->rounds; round++) {
        key = _mm512_broadcast_i32x4(job->keys[round]);
        UNROLLED_FOR(size_t i = 0; i < VECTORS; i++)
            vectors[i] = direction == ENCRYPT ? _mm512_aesenc_epi128(vectors[i], key)
                                              : _mm512_aesdec_epi128(vectors[i], key);
    }
    key = _mm512_broadcast_i32x4(job->keys[job->rounds]);
    UNROLLED_FOR(size_t i = 0; i < VECTORS; i++)
        _mm512_storeu_si512(out + i * VECTOR,
                            direction == ENCRYPT
                                ? _mm512_aesenclast_epi128(vectors[i], key ^ masks[i])
                                : _mm512_aesdeclast_epi128(vectors[i], key ^ masks[i]));
    advance(job, RUN);
}

WIDE static void code_book_runs(Job *job, Direction direction)
{
    __m512i vectors[VECTORS], masks[VECTORS] = {0};

    while (job->size >= RUN) {
        UNROLLED_FOR(size_t i = 0; i < VECTORS; i++)
            vectors[i] = input_vector(job, i);
        if (direction == ENCRYPT)
            finish_run(job, vectors, masks, ENCRYPT);
        else
            finish_run(job, vectors, masks, DECRYPT);
    }
}

WIDE static void unchain_runs(Job *job, uint8_t *chain)
{
    __m512i vectors[VECTORS], masks[VECTORS], last = _mm512_broadcast_i32x4(load16(chain));

    while (job->size >= RUN) {
        UNROLLED_FOR(size_t i = 0; i < VECTORS; i++) {
            vectors[i] = input_vector(job, i);
            masks[i] = _mm512_alignr_epi64(vectors[i], last, 6);
            last = vectors[i];
        }
        finish_run(job, vectors, masks, DECRYPT);
    }
    store16(chain, _mm512_extracti32x4_epi32(last, 3));
}

/* The vectors count in the low half only, so this leaves a job that would carry out of it. */
WIDE static void counter_runs(Job *job, unsigned __int128 *counter)
{
    const __m512i reversal = _mm512_broadcast_i32x4(byte_reversal());
    __m512i vectors[VECTORS], masks[VECTORS];
    __m512i counters = _mm512_broadcast_i32x4(load16(counter));

    if ((uint64_t)*counter > UINT64_MAX - job->size / BLOCK)
        return;
    *counter += job->size / RUN * (RUN / BLOCK);
    counters = _mm512_add_epi64(counters, (__m512i){0, 0, 1, 0, 2, 0, 3, 0});
    while (job->size >= RUN) {
        UNROLLED_FOR(size_t i = 0; i < VECTORS; i++) {
            vectors[i] = _mm512_shuffle_epi8(counters, reversal);
            masks[i] = input_vector(job, i);
            counters = _mm512_add_epi64(counters, (__m512i){4, 0, 4, 0, 4, 0, 4, 0});
        }
        finish_run(job, vectors, masks, ENCRYPT);
    }
}

SIMD_INLINE void code_book_blocks(Job *job, size_t count, Direction direction)
{
    __m128i blocks[BATCH];

    while (job->size >= count * BLOCK) {
        transform_input(job, blocks, count, direction);
        store_blocks(job, blocks, count);
    }
}

/* (byte[] in, int inStart, byte[] out, int outStart) */
SIMD_INLINE bool one_block(VmValue *args, Direction direction)
{
    Job job;

    job.in = byte_range(object_at(args, 1), args[2].i, BLOCK);
    job.out = byte_range(object_at(args, 3), args[4].i, BLOCK);
    job.size = BLOCK;
    if (!job.in || !job.out || !load_keys(&job, object_at(args, 0), direction))
        return false;
    code_book_blocks(&job, 1, direction);
    return true;
}

SIMD INTRINSIC(encrypt_block)
{
    return one_block(args, ENCRYPT);
}

SIMD INTRINSIC(decrypt_block)
{
    return one_block(args, DECRYPT);
}

SIMD_INLINE bool code_book(VmValue *args, Direction direction)
{
    Job job;

    if (!start_mode(&job, args, direction))
        return false;
    if (has_wide_run(&job))
        code_book_runs(&job, direction);
    code_book_blocks(&job, BATCH, direction);
    code_book_blocks(&job, 1, direction);
    return give(args, args[3]);
}

SIMD INTRINSIC(code_book_encrypt)
{
    return code_book(args, ENCRYPT);
}

SIMD INTRINSIC(code_book_decrypt)
{
    return code_book(args, DECRYPT);
}

/* A block that the mode keeps between calls; NULL before it is initialised. */
static uint8_t *kept_block(const VmValue *args, uint32_t field)
{
    return byte_range(vm_load_ref(object_at(args, 0), field), 0, BLOCK);
}

SIMD INTRINSIC(chaining_encrypt)
{
    uint8_t *chain = kept_block(args, vm_offsets.chaining_block);
    Job job;

    if (!chain || args[3].i % BLOCK || !start_mode(&job, args, ENCRYPT))
        return false;
    __m128i block = load16(chain);
    while (job.size) {
        block ^= load16(job.in);
        transform(&job, &block, 1, ENCRYPT);
        store_blocks(&job, &block, 1);
    }
    store16(chain, block);
    return give(args, args[3]);
}

SIMD_INLINE void unchain_blocks(Job *job, size_t count, uint8_t *chain)
{
    __m128i blocks[BATCH];

    while (job->size >= count * BLOCK) {
        transform_input(job, blocks, count, DECRYPT);
        UNROLLED_FOR(size_t i = 0; i < count; i++)
            blocks[i] ^= load16(i ? job->in + (i - 1) * BLOCK : chain);
        store16(chain, load16(job->in + (count - 1) * BLOCK));
        store_blocks(job, blocks, count);
    }
}

/* The library reads each block again after it has written the result, so any overlap declines. */
SIMD INTRINSIC(chaining_decrypt)
{
    uint8_t *chain = kept_block(args, vm_offsets.chaining_block);
    Job job;

    if (!chain || args[3].i % BLOCK || !start_mode(&job, args, DECRYPT) ||
        (job.out <= job.in && job.in < job.out + BLOCK))
        return false;
    if (has_wide_run(&job))
        unchain_runs(&job, chain);
    unchain_blocks(&job, BATCH, chain);
    unchain_blocks(&job, 1, chain);
    return give(args, args[3]);
}

SIMD_INLINE void next_pads(const Job *job, __m128i *pads, size_t count, unsigned __int128 *counter)
{
    UNROLLED_FOR(size_t i = 0; i < count; i++, ++*counter)
        pads[i] = reverse_bytes(_mm_set_epi64x((int64_t)(*counter >> 64), (int64_t)*counter));
    transform(job, pads, count, ENCRYPT);
}

SIMD_INLINE void counter_blocks(Job *job, size_t count, unsigned __int128 *counter)
{
    __m128i blocks[BATCH];

    while (job->size >= count * BLOCK) {
        next_pads(job, blocks, count, counter);
        UNROLLED_FOR(size_t i = 0; i < count; i++)
            blocks[i] ^= load16(job->in + i * BLOCK);
        store_blocks(job, blocks, count);
    }
}

/* Gives how much of the pad is used afterwards. */
SIMD_INLINE uint32_t use_pad(Job *job, const uint8_t *pad, uint32_t used)
{
    for (; used < BLOCK && job->size; advance(job, 1))
        *job->out = *job->in ^ pad[used++];
    return used;
}

SIMD INTRINSIC(counter_crypt)
{
    uint8_t *kept = kept_block(args, vm_offsets.counter_block);
    uint8_t *pad = kept_block(args, vm_offsets.counter_pad);
    uint32_t *used = &VM_FIELD(uint32_t, object_at(args, 0), vm_offsets.counter_used);
    unsigned __int128 counter;
    Job job;

    if (!kept || !pad || !start_mode(&job, args, ENCRYPT))
        return false;
    store16(&counter, reverse_bytes(load16(kept)));
    *used = use_pad(&job, pad, *used);
    if (has_wide_run(&job))
        counter_runs(&job, &counter);
    counter_blocks(&job, BATCH, &counter);
    counter_blocks(&job, 1, &counter);
    if (job.size) {
        __m128i last;
        next_pads(&job, &last, 1, &counter);
        store16(pad, last);
        *used = use_pad(&job, pad, 0);
    }
    store16(kept, reverse_bytes(_mm_set_epi64x((int64_t)(counter >> 64), (int64_t)counter)));
    return give(args, args[3]);
}

static const VmBinding cipher_methods[] = {
    {"implEncryptBlock", NULL, encrypt_block, NULL},
    {"implDecryptBlock", NULL, decrypt_block, NULL},
    {0},
};

static const VmBinding code_book_methods[] = {
    {"implECBEncrypt", NULL, code_book_encrypt, NULL},
    {"implECBDecrypt", NULL, code_book_decrypt, NULL},
    {0},
};

static const VmBinding chaining_methods[] = {
    {"implEncrypt", NULL, chaining_encrypt, NULL},
    {"implDecrypt", NULL, chaining_decrypt, NULL},
    {0},
};

static const VmBinding counter_methods[] = {{"implCrypt", NULL, counter_crypt, NULL}, {0}};

const VmClassBindings vm_aes_bindings[] = {
    {"com/sun/crypto/provider/AESCrypt", cipher_methods},
    {"com/sun/crypto/provider/ElectronicCodeBook", code_book_methods},
    {"com/sun/crypto/provider/CipherBlockChaining", chaining_methods},
    {"com/sun/crypto/provider/CounterMode", counter_methods},
    {0},
};
