/* A view of the characters of a String, in either coding. */
#pragma once
#include "jdk/intrinsics/bytes.h"
#include "jdk/intrinsics/intrinsic.h"
#include "runtime/text.h"

#define STRING "Ljava/lang/String;"

enum { LATIN1, UTF16 };

typedef struct {
    const uint8_t *bytes;
    int32_t length;
    uint32_t coder;
} Chars;

VM_INLINE Chars chars_at(const VmValue *args, size_t index)
{
    const VmObject *string = object_at(args, index), *value = vm_string_bytes(string);
    uint32_t coder = vm_string_coder(string);

    return (Chars){VM_ELEMENTS(uint8_t, value), vm_array_length(value) >> coder, coder};
}

VM_INLINE uint16_t char_of(Chars chars, int32_t index)
{
    return chars.coder == LATIN1 ? chars.bytes[index] : ((const uint16_t *)chars.bytes)[index];
}

/* How many characters of `b` equal those of `a` from `start`, up to `count`. */
VM_INLINE int32_t shared_chars(Chars a, int32_t start, Chars b, int32_t count)
{
    const uint8_t *from = a.bytes + ((size_t)start << a.coder);
    size_t at = 0;

    if (a.coder == b.coder)
        return (int32_t)(common_prefix(from, b.bytes, (size_t)count << a.coder) >> a.coder);
    const uint8_t *narrow = a.coder == LATIN1 ? from : b.bytes;
    const uint16_t *wide = (const uint16_t *)(a.coder == LATIN1 ? b.bytes : from);
    if (use_vectors((size_t)count * sizeof *wide))
        return (int32_t)vm_vector_mixed_prefix(narrow, wide, (size_t)count);
    while (at < (size_t)count && narrow[at] == wide[at])
        at++;
    return (int32_t)at;
}
