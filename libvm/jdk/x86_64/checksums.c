/* CRC32C, which the library computes in Java and x86-64 in one instruction. */
#include "jdk/intrinsics/intrinsic.h"
#include <nmmintrin.h>

__attribute__((target("sse4.2"))) static VmValue crc32c(uint32_t crc, const uint8_t *at,
                                                        size_t size)
{
    uint64_t word, wide = crc;

    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        wide = _mm_crc32_u64(wide, word);
    }
    for (crc = (uint32_t)wide; size; size--)
        crc = _mm_crc32_u8(crc, *at++);
    return vm_int((int32_t)crc);
}

/* updateBytes(int crc, byte[] bytes, int start, int end) */
INTRINSIC(update_bytes)
{
    const VmObject *array = object_at(args, 1);
    int32_t start = args[2].i, end = args[3].i;

    return start >= 0 && end >= start && has_range(array, start, end - start, 0) &&
           give(args,
                crc32c(args[0].ref, VM_ELEMENTS(uint8_t, array) + start, (size_t)(end - start)));
}

/* updateDirectByteBuffer(int crc, long address, int start, int end) */
INTRINSIC(update_memory)
{
    int32_t start = args[3].i, end = args[4].i;

    return start >= 0 && end >= start &&
           give(args,
                crc32c(args[0].ref, (const uint8_t *)args[1].bits + start, (size_t)(end - start)));
}

static const VmBinding crc32c_methods[] = {
    {"updateBytes", NULL, update_bytes, NULL},
    {"updateDirectByteBuffer", NULL, update_memory, NULL},
    {0},
};

const VmClassBindings vm_checksum_bindings[] = {{"java/util/zip/CRC32C", crc32c_methods}, {0}};
