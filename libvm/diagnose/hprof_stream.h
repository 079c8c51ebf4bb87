/* The framing of HPROF 1.0.2: big-endian records, and segments that hold the heap's items. It
 * never seeks, so the output may be compressed or be a pipe. */
#pragma once
#include <jvmkit/object.h>
#include <zlib.h>

typedef enum {
    HPROF_TEXT = 0x01,
    HPROF_LOAD_CLASS = 0x02,
    HPROF_FRAME = 0x04,
    HPROF_TRACE = 0x05,
    HPROF_SEGMENT = 0x1c,
    HPROF_END = 0x2c,
} HprofRecord;

typedef enum {
    HPROF_ROOT_JNI_GLOBAL = 0x01,
    HPROF_ROOT_JNI_LOCAL = 0x02,
    HPROF_ROOT_FRAME = 0x03,
    HPROF_ROOT_CLASS = 0x05,
    HPROF_ROOT_THREAD_BLOCK = 0x06,
    HPROF_ROOT_MONITOR = 0x07,
    HPROF_ROOT_THREAD = 0x08,
    HPROF_CLASS = 0x20,
    HPROF_INSTANCE = 0x21,
    HPROF_OBJECT_ARRAY = 0x22,
    HPROF_PRIMITIVE_ARRAY = 0x23,
    HPROF_ROOT_UNKNOWN = 0xff,
} HprofItem;

enum {
    HPROF_ID_SIZE = 8,
    HPROF_NO_TRACE = 1, /* the serial number of the empty stack trace */
    HPROF_BUFFER_SIZE = 1 << 20,
};

typedef struct {
    gzFile file;
    uint8_t *at, *end;
    uint8_t *segment;  /* the start of the open segment's items, or NULL */
    GHashTable *texts; /* those that have been written */
    int failure;       /* the first errno */
    uint8_t buffer[HPROF_BUFFER_SIZE];
} Hprof;

/* Writes the header to `fd`, which it takes over. A `gzip_level` of 0 is no compression. */
Hprof *hprof_open(int fd, uint32_t gzip_level);
/* Ends the dump and frees `out`. Gives the errno of the first failure, or 0. */
int hprof_close(Hprof *out);

/* Each is followed by exactly `size` bytes. */
void hprof_record(Hprof *out, HprofRecord tag, size_t size);
void hprof_segment(Hprof *out, size_t size);
void hprof_flush(Hprof *out);

/* Writes the record of a symbol, unless that has been done. Its address is its id. */
void hprof_text(Hprof *out, const LkSymbol *symbol);

/* `size` is at most HPROF_BUFFER_SIZE. */
VM_INLINE uint8_t *hprof_claim(Hprof *out, size_t size)
{
    if (VM_UNLIKELY(size > (size_t)(out->end - out->at)))
        hprof_flush(out);
    out->at += size;
    return out->at - size;
}

VM_INLINE void hprof_u1(Hprof *out, uint8_t value)
{
    *hprof_claim(out, 1) = value;
}

VM_INLINE void hprof_u2(Hprof *out, uint16_t value)
{
    memcpy(hprof_claim(out, 2), &(uint16_t){GUINT16_TO_BE(value)}, 2);
}

VM_INLINE void hprof_u4(Hprof *out, uint32_t value)
{
    memcpy(hprof_claim(out, 4), &(uint32_t){GUINT32_TO_BE(value)}, 4);
}

VM_INLINE void hprof_u8(Hprof *out, uint64_t value)
{
    memcpy(hprof_claim(out, 8), &(uint64_t){GUINT64_TO_BE(value)}, 8);
}

VM_INLINE void hprof_id(Hprof *out, const void *address)
{
    hprof_u8(out, (uintptr_t)address);
}

/* Starts the item about `id`, which exactly `size` more bytes follow. */
VM_INLINE void hprof_item(Hprof *out, HprofItem tag, const void *id, size_t size)
{
    size += 1 + HPROF_ID_SIZE;
    if (VM_UNLIKELY(!out->segment || size > (size_t)(out->end - out->at)))
        hprof_segment(out, size);
    hprof_u1(out, tag);
    hprof_id(out, id);
}
