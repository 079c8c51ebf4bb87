/* The hash of String and Arrays: hash * 31 + element, for each element. */
#pragma once
#include "jdk/x86_64/vectors.h"
#include <math.h>

/* What the element's box gives as its hashCode, for which all NaNs are one. */
VM_INLINE uint32_t element_hash(const void *elements, size_t index, VmHashElement type)
{
    uint64_t bits;

    switch (type) {
    case HASH_LATIN1:
        return ((const uint8_t *)elements)[index];
    case HASH_BYTE:
        return (uint32_t)((const int8_t *)elements)[index];
    case HASH_CHAR:
        return ((const uint16_t *)elements)[index];
    case HASH_SHORT:
        return (uint32_t)((const int16_t *)elements)[index];
    case HASH_INT:
    case HASH_FLOAT:
        return type == HASH_FLOAT && isnan(((const float *)elements)[index])
                   ? 0x7fc00000
                   : ((const uint32_t *)elements)[index];
    default:
        bits = type == HASH_DOUBLE && isnan(((const double *)elements)[index])
                   ? 0x7ff8000000000000
                   : ((const uint64_t *)elements)[index];
        return (uint32_t)(bits ^ bits >> 32);
    }
}

VM_INLINE uint32_t hash_elements(uint32_t hash, const void *elements, int32_t length,
                                 VmHashElement type)
{
    size_t count = (size_t)length, at = 0;

    if (type <= HASH_INT && use_vectors(count)) {
        at = count - count % VM_HASH_LANES;
        hash = vm_vector_hash(hash, elements, at, type);
    }
    /* Two at a time halves the chain of dependent multiplications. */
    for (; at + 2 <= count; at += 2)
        hash = hash * (31 * 31) +
               (element_hash(elements, at, type) * 31 + element_hash(elements, at + 1, type));
    return at < count ? hash * 31 + element_hash(elements, at, type) : hash;
}
