/* Moving text between Latin-1, UTF-16 and ASCII. */
#include "jdk/intrinsics/chars.h"
#include "runtime/heap.h"

/* log2 of the elements of a char[] or byte[] that hold one UTF-16 unit. */
static uint32_t unit_shift(const VmObject *array)
{
    return array && vm_class_of(array)->element_shift == 0;
}

/* inflate(byte[] from, int fromIndex, char[] or byte[] to, int toIndex, int count) */
INTRINSIC(inflate)
{
    const VmObject *from = object_at(args, 0), *to = object_at(args, 2);
    int32_t count = args[4].i;

    if (!has_range(from, args[1].i, count, 0) || !has_range(to, args[3].i, count, unit_shift(to)))
        return false;
    const uint8_t *source = VM_ELEMENTS(uint8_t, from) + args[1].i;
    uint16_t *target = VM_ELEMENTS(uint16_t, to) + args[3].i;
    if (use_vectors((size_t)count * sizeof *target))
        vm_vector_widen(target, source, (size_t)count);
    else
        for (int32_t i = 0; i < count; i++)
            target[i] = source[i];
    return true;
}

/* The number of units copied before one above `largest`; -1 when a range is not valid.
 * The arguments are (char[] or byte[] from, int fromIndex, byte[] to, int toIndex, int count). */
VM_INLINE int32_t narrow_units(const VmValue *args, uint16_t largest)
{
    const VmObject *from = object_at(args, 0), *to = object_at(args, 2);
    int32_t count = args[4].i, done = 0;

    if (!has_range(from, args[1].i, count, unit_shift(from)) || !has_range(to, args[3].i, count, 0))
        return -1;
    const uint16_t *source = VM_ELEMENTS(uint16_t, from) + args[1].i;
    uint8_t *target = VM_ELEMENTS(uint8_t, to) + args[3].i;
    if (use_vectors((size_t)count * sizeof *source))
        done = (int32_t)vm_vector_narrow(target, source, (size_t)count, largest);
    for (uint16_t unit; done < count && (unit = source[done]) <= largest; done++)
        target[done] = (uint8_t)unit;
    return done;
}

INTRINSIC(compress)
{
    int32_t done = narrow_units(args, UINT8_MAX);

    return done >= 0 && give(args, vm_int(done == args[4].i ? done : 0));
}

INTRINSIC(encode_latin1)
{
    int32_t done = narrow_units(args, UINT8_MAX);

    return done >= 0 && give(args, vm_int(done));
}

INTRINSIC(encode_ascii)
{
    int32_t done = narrow_units(args, INT8_MAX);

    return done >= 0 && give(args, vm_int(done));
}

INTRINSIC(has_negatives)
{
    const uint8_t *bytes = byte_range(object_at(args, 0), args[1].i, args[2].i);
    size_t size = (size_t)args[2].i;
    uint64_t all_bits = 0;

    if (!bytes)
        return false;
    if (use_vectors(size))
        return give(args, vm_int(vm_vector_has_negatives(bytes, size)));
    for (; size >= sizeof all_bits; size -= sizeof all_bits)
        all_bits |= word_at(bytes + size - sizeof all_bits);
    while (size)
        all_bits |= bytes[--size];
    return give(args, vm_int((all_bits & 0x80 * EACH_BYTE) != 0));
}

/* StringUTF16.getChars(byte[] from, int start, int end, char[] to, int toIndex) */
INTRINSIC(utf16_get_chars)
{
    const VmObject *from = object_at(args, 0), *to = object_at(args, 3);
    int32_t start = args[1].i, end = args[2].i;

    if (start < 0 || end < start || !has_range(from, 0, end, UTF16) ||
        !has_range(to, args[4].i, end - start, 0))
        return false;
    move_bytes(VM_ELEMENTS(uint16_t, to) + args[4].i, VM_ELEMENTS(uint16_t, from) + start,
               (size_t)(end - start) << UTF16);
    return true;
}

/* StringUTF16.toBytes(char[] from, int start, int count) */
INTRINSIC(utf16_to_bytes)
{
    const VmObject *from = object_at(args, 0);
    int32_t count = args[2].i;

    if (!has_range(from, args[1].i, count, 0) || count >= INT32_MAX >> UTF16)
        return false;
    VmObject *to =
        vm_new_array_if_room(thread, vm_primitive_class('B')->array_class, count << UTF16);
    if (to)
        move_bytes(VM_ELEMENTS(uint8_t, to), VM_ELEMENTS(uint16_t, from) + args[1].i,
                   (size_t)count << UTF16);
    return give_new(args, to);
}

INTRINSIC(utf16_get_char)
{
    const VmObject *array = object_at(args, 0);

    return has_range(array, args[1].i, 1, UTF16) &&
           give(args, vm_int(VM_ELEMENTS(uint16_t, array)[args[1].i]));
}

INTRINSIC(utf16_put_char)
{
    VmObject *array = object_at(args, 0);

    if (!has_range(array, args[1].i, 1, UTF16))
        return false;
    VM_ELEMENTS(uint16_t, array)[args[1].i] = (uint16_t)args[2].i;
    return true;
}

static const VmBinding latin1_methods[] = {
    {"inflate", "([BI[CII)V", inflate, NULL},
    {"inflate", "([BI[BII)V", inflate, NULL},
    {0},
};

static const VmBinding utf16_methods[] = {
    {"getChar", NULL, utf16_get_char, NULL},
    {"getChars", "([BII[CI)V", utf16_get_chars, NULL},
    {"toBytes", "([CII)[B", utf16_to_bytes, NULL},
    {"putChar", NULL, utf16_put_char, NULL},
    {"compress", "([CI[BII)I", compress, NULL},
    {"compress", "([BI[BII)I", compress, NULL},
    {0},
};

static const VmBinding coding_methods[] = {
    {"hasNegatives", NULL, has_negatives, NULL},
    {"implEncodeISOArray", NULL, encode_latin1, NULL},
    {"implEncodeAsciiArray", NULL, encode_ascii, NULL},
    {0},
};

static const VmBinding encoder_methods[] = {
    {"implEncodeISOArray", NULL, encode_latin1, NULL},
    {0},
};

const VmClassBindings vm_coding_bindings[] = {
    {"java/lang/StringLatin1", latin1_methods},
    {"java/lang/StringUTF16", utf16_methods},
    {"java/lang/StringCoding", coding_methods},
    {"sun/nio/cs/ISO_8859_1$Encoder", encoder_methods},
    {0},
};
