/* Comparing, moving and filling runs of bytes. Most runs are short, so those make no call: they
 * take a piece from each end, and let the two overlap. */
#pragma once
#include "jdk/x86_64/vectors.h"
#include <string.h>

#define EACH_BYTE UINT64_C(0x0101010101010101)

VM_INLINE uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;

    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The bytes of a run of less than 8, as a little-endian number. */
VM_INLINE uint64_t part_word_at(const uint8_t *bytes, size_t size)
{
    uint32_t first, last;

    if (size >= sizeof first) {
        memcpy(&first, bytes, sizeof first);
        memcpy(&last, bytes + size - sizeof last, sizeof last);
        return first | (uint64_t)last << 8 * (size - sizeof last);
    }
    return size ? bytes[0] | bytes[size / 2] << 8 * (size / 2) | bytes[size - 1] << 8 * (size - 1)
                : 0;
}

/* The number of leading bytes that are equal. */
VM_INLINE size_t common_prefix(const uint8_t *a, const uint8_t *b, size_t size)
{
    uint64_t changed;
    size_t at = 0;

    if (size < sizeof changed) {
        changed = part_word_at(a, size) ^ part_word_at(b, size);
    } else if (use_vectors(size)) {
        return vm_vector_common_prefix(a, b, size);
    } else {
        size_t last = size - sizeof changed;
        while (!(changed = word_at(a + at) ^ word_at(b + at)) && at < last)
            at = MIN(at + sizeof changed, last);
    }
    return changed ? at + (size_t)__builtin_ctzll(changed) / 8 : size;
}

VM_INLINE bool equal_bytes(const uint8_t *a, const uint8_t *b, size_t size)
{
    if (size > 16)
        return memcmp(a, b, size) == 0;
    if (size < 8)
        return part_word_at(a, size) == part_word_at(b, size);
    return !((word_at(a) ^ word_at(b)) | (word_at(a + size - 8) ^ word_at(b + size - 8)));
}

VM_INLINE void move_ends(uint8_t *target, const uint8_t *source, size_t size, size_t piece)
{
    uint8_t first[16], last[16];

    memcpy(first, source, piece);
    memcpy(last, source + size - piece, piece);
    memcpy(target, first, piece);
    memcpy(target + size - piece, last, piece);
}

/* As memmove. A short move splits no element of the arrays. */
VM_INLINE void move_bytes(void *target, const void *source, size_t size)
{
    if (size > 32)
        memmove(target, source, size);
    else if (size >= 16)
        move_ends(target, source, size, 16);
    else if (size >= 8)
        move_ends(target, source, size, 8);
    else if (size >= 4)
        move_ends(target, source, size, 4);
    else if (size >= 2)
        move_ends(target, source, size, 2);
    else if (size)
        move_ends(target, source, size, 1);
}

/* `word` repeats one element, and `size` is of whole elements. */
VM_INLINE void fill_bytes(uint8_t *target, size_t size, uint64_t word)
{
    if (size < sizeof word) {
        memcpy(target, &word, size);
    } else if (use_vectors(size)) {
        vm_vector_fill(target, size, word);
    } else {
        for (size_t at = 0; at < size - sizeof word; at += sizeof word)
            memcpy(target + at, &word, sizeof word);
        memcpy(target + size - sizeof word, &word, sizeof word);
    }
}
