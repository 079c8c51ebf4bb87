/* The long loops of the string and array intrinsics. Call one only where use_vectors allows it,
 * for the size of the wider array. */
#pragma once
#include "jdk/x86_64/cpu.h"

enum { VM_VECTOR_SIZE = 32, VM_HASH_LANES = 8 };

VM_INLINE bool use_vectors(size_t size)
{
    return size >= VM_VECTOR_SIZE && vm_cpu_has(VM_CPU_VECTORS);
}

/* The number of leading elements that are equal. */
size_t vm_vector_common_prefix(const uint8_t *a, const uint8_t *b, size_t size);
size_t vm_vector_mixed_prefix(const uint8_t *narrow, const uint16_t *wide, size_t count);

typedef struct {
    uint16_t head, tail;
    int32_t gap; /* from the head to the tail */
} VmCharPair;

/* The first index of the pair's head from `from` to `last`, or -1. */
int32_t vm_vector_find_latin1(const uint8_t *text, int32_t from, int32_t last, VmCharPair pair);
int32_t vm_vector_find_utf16(const uint8_t *text, int32_t from, int32_t last, VmCharPair pair);

bool vm_vector_has_negatives(const uint8_t *bytes, size_t size);
void vm_vector_widen(uint16_t *target, const uint8_t *source, size_t count);

/* Stops up to a vector before the first unit above `largest`, which is a power of two less one.
 * Gives the number copied. */
size_t vm_vector_narrow(uint8_t *target, const uint16_t *source, size_t count, uint16_t largest);

void vm_vector_fill(uint8_t *target, size_t size, uint64_t word);

typedef enum {
    HASH_LATIN1,
    HASH_BYTE,
    HASH_CHAR,
    HASH_SHORT,
    HASH_INT,
    HASH_LONG,
    HASH_FLOAT,
    HASH_DOUBLE,
} VmHashElement;

/* For the types up to HASH_INT, and a multiple of VM_HASH_LANES elements. */
uint32_t vm_vector_hash(uint32_t hash, const void *elements, size_t count, VmHashElement type);
