/* The file in which a VM announces itself to jps: version 2, in the machine's byte order. */
#pragma once
#include <stdint.h>

typedef struct {
    uint32_t magic; /* big-endian */
    uint8_t byte_order, major, minor, accessible;
    uint32_t used, overflow;
    uint64_t modified;
    uint32_t first_counter, counter_count;
} CounterFile;

typedef struct {
    uint32_t size, name_offset, length;
    uint8_t type, flags, units, variability;
    uint32_t data_offset;
} Counter;
