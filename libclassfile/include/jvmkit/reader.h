/* A cursor over big-endian bytes that cannot run past their end. */
#pragma once
#include <jvmkit/classfile.h>

/* A read past the end gives zero or NULL and sets `failed`. The cursor then stays where it is, and
 * every later read fails too, so a caller may check once after several. */
typedef struct {
    const uint8_t *at, *end;
    bool failed;
} CfReader;

static inline CfReader cf_reader(const uint8_t *bytes, size_t size)
{
    return (CfReader){bytes, bytes + size, false};
}

static inline CfReader cf_attribute_reader(const CfAttribute *attribute)
{
    return cf_reader(attribute->data, attribute->length);
}

static inline size_t cf_reader_left(const CfReader *reader)
{
    return (size_t)(reader->end - reader->at);
}

/* Whether everything was read, and no more. */
static inline bool cf_reader_done(const CfReader *reader)
{
    return !reader->failed && reader->at == reader->end;
}

static inline void cf_reader_fail(CfReader *reader)
{
    reader->failed = true;
    reader->end = reader->at;
}

static inline const uint8_t *cf_read_bytes(CfReader *reader, size_t size)
{
    const uint8_t *start = reader->at;

    if (G_UNLIKELY(size > cf_reader_left(reader))) {
        cf_reader_fail(reader);
        return NULL;
    }
    reader->at += size;
    return start;
}

static inline uint8_t cf_read_u1(CfReader *reader)
{
    const uint8_t *at = cf_read_bytes(reader, 1);
    return at ? *at : 0;
}

static inline uint16_t cf_read_u2(CfReader *reader)
{
    const uint8_t *at = cf_read_bytes(reader, 2);
    return at ? cf_u2(at) : 0;
}

static inline uint32_t cf_read_u4(CfReader *reader)
{
    const uint8_t *at = cf_read_bytes(reader, 4);
    return at ? cf_u4(at) : 0;
}
