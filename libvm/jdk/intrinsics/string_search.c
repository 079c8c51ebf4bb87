/* Finding characters and substrings, in both codings. */
#include "jdk/intrinsics/chars.h"

/* The first index from `from` to `last` that holds `head`, with `tail` lying `gap` further on. */
VM_INLINE int32_t find_pair(Chars text, int32_t from, int32_t last, VmCharPair pair)
{
    if (from <= last && use_vectors((size_t)(last - from + 1) << text.coder))
        return (text.coder == LATIN1 ? vm_vector_find_latin1
                                     : vm_vector_find_utf16)(text.bytes, from, last, pair);
    for (; from <= last; from++)
        if (char_of(text, from) == pair.head && char_of(text, from + pair.gap) == pair.tail)
            return from;
    return -1;
}

/* Testing both ends first leaves few places to compare in full. A UTF-16 string has a character
 * that Latin-1 lacks, so it is in no Latin-1 text. */
static int32_t find_part(Chars text, Chars part, int32_t from)
{
    int32_t at = CLAMP(from, 0, text.length), last = text.length - part.length;

    if (!part.length)
        return at;
    if (part.coder > text.coder)
        return -1;
    VmCharPair ends = {char_of(part, 0), char_of(part, part.length - 1), part.length - 1};
    while ((at = find_pair(text, at, last, ends)) >= 0 &&
           shared_chars(text, at, part, part.length) < part.length)
        at++;
    return at;
}

INTRINSIC(index_of_string)
{
    return args[1].ref && give(args, vm_int(find_part(chars_at(args, 0), chars_at(args, 1), 0)));
}

/* String.indexOf(byte[] text, byte coder, int length, String part, int from), which the builders
 * use too. */
INTRINSIC(index_in_bytes)
{
    const VmObject *text = object_at(args, 0);
    uint32_t coder = args[1].i != LATIN1;

    return args[3].ref && has_range(text, 0, args[2].i, coder) &&
           give(args, vm_int(find_part((Chars){VM_ELEMENTS(uint8_t, text), args[2].i, coder},
                                       chars_at(args, 3), args[4].i)));
}

/* StringLatin1.indexOf(byte[] text, int length, byte[] part, int partLength, int from) */
INTRINSIC(latin1_index_of)
{
    Chars text = {byte_range(object_at(args, 0), 0, args[1].i), args[1].i, LATIN1};
    Chars part = {byte_range(object_at(args, 2), 0, args[3].i), args[3].i, LATIN1};

    return text.bytes && part.bytes && part.length && args[4].i >= 0 &&
           give(args, vm_int(find_part(text, part, args[4].i)));
}

static bool give_position(VmValue *args, const uint8_t *text, const uint8_t *found)
{
    return give(args, vm_int(found ? (int32_t)(found - text) : -1));
}

VM_INLINE bool find_char(VmValue *args, int32_t from)
{
    Chars text = chars_at(args, 0);
    int32_t start = CLAMP(from, 0, text.length);
    uint32_t wanted = (uint32_t)args[1].i;

    if (text.coder == LATIN1)
        return wanted <= UINT8_MAX &&
               give_position(args, text.bytes,
                             memchr(text.bytes + start, args[1].i, (size_t)(text.length - start)));
    return wanted <= UINT16_MAX &&
           give(args, vm_int(find_pair(text, start, text.length - 1,
                                       (VmCharPair){(uint16_t)wanted, (uint16_t)wanted, 0})));
}

INTRINSIC(index_of_char)
{
    return find_char(args, 0);
}

INTRINSIC(index_of_char_from)
{
    return find_char(args, args[2].i);
}

INTRINSIC(last_index_of_char)
{
    Chars text = chars_at(args, 0);

    return text.coder == LATIN1 && (uint32_t)args[1].i <= UINT8_MAX &&
           give_position(args, text.bytes, memrchr(text.bytes, args[1].i, (size_t)text.length));
}

VM_INLINE bool starts_with_at(VmValue *args, int32_t start)
{
    if (!args[1].ref)
        return false;
    Chars text = chars_at(args, 0), prefix = chars_at(args, 1);
    return give(args, vm_int(start >= 0 && start <= text.length - prefix.length &&
                             shared_chars(text, start, prefix, prefix.length) == prefix.length));
}

INTRINSIC(starts_with)
{
    return starts_with_at(args, 0);
}

INTRINSIC(starts_with_from)
{
    return starts_with_at(args, args[2].i);
}

static const VmBinding string_methods[] = {
    {"startsWith", "(" STRING ")Z", starts_with, NULL},
    {"startsWith", "(" STRING "I)Z", starts_with_from, NULL},
    {"indexOf", "(I)I", index_of_char, NULL},
    {"indexOf", "(II)I", index_of_char_from, NULL},
    {"indexOf", "(" STRING ")I", index_of_string, NULL},
    {"indexOf", "([BBI" STRING "I)I", index_in_bytes, NULL},
    {"lastIndexOf", "(I)I", last_index_of_char, NULL},
    {0},
};

static const VmBinding latin1_methods[] = {{"indexOf", "([BI[BII)I", latin1_index_of, NULL}, {0}};

const VmClassBindings vm_search_bindings[] = {
    {"java/lang/String", string_methods},
    {"java/lang/StringLatin1", latin1_methods},
    {0},
};
