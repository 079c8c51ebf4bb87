/* String and its builders. Most intrinsics here take Latin-1 text, and decline the rest. */
#include "jdk/intrinsics/intrinsic.h"
#include "runtime/text.h"

enum { LATIN1, UTF16 };

/* The characters of a String. */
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

INTRINSIC(length)
{
    return give(args, vm_int(chars_at(args, 0).length));
}

INTRINSIC(char_at)
{
    Chars chars = chars_at(args, 0);

    return (uint32_t)args[1].i < (uint32_t)chars.length &&
           give(args, vm_int(char_of(chars, args[1].i)));
}

INTRINSIC(equals)
{
    if (args[0].ref == args[1].ref)
        return give(args, vm_int(true));
    if (!args[1].ref || object_at(args, 1)->cls != object_at(args, 0)->cls)
        return give(args, vm_int(false));
    Chars a = chars_at(args, 0), b = chars_at(args, 1);
    return give(args, vm_int(a.length == b.length && a.coder == b.coder &&
                             memcmp(a.bytes, b.bytes, (size_t)a.length << a.coder) == 0));
}

INTRINSIC(hash_code)
{
    VmObject *string = object_at(args, 0);
    uint32_t hash = VM_FIELD(uint32_t, string, vm_offsets.string_hash);

    if (!hash && !VM_FIELD(bool, string, vm_offsets.string_hash_is_zero)) {
        Chars chars = chars_at(args, 0);
        for (int32_t i = 0; i < chars.length; i++)
            hash = hash * 31 + char_of(chars, i);
        if (hash)
            VM_FIELD(uint32_t, string, vm_offsets.string_hash) = hash;
        else
            VM_FIELD(bool, string, vm_offsets.string_hash_is_zero) = true;
    }
    return give(args, vm_int((int32_t)hash));
}

INTRINSIC(compare_to)
{
    if (!args[1].ref)
        return false;
    Chars a = chars_at(args, 0), b = chars_at(args, 1);
    int32_t shared = MIN(a.length, b.length), at = 0;
    if (a.coder == b.coder)
        at = (int32_t)(common_prefix(a.bytes, b.bytes, (size_t)shared << a.coder) >> a.coder);
    while (at < shared && char_of(a, at) == char_of(b, at))
        at++;
    return give(args, vm_int(at < shared ? char_of(a, at) - char_of(b, at) : a.length - b.length));
}

static bool starts_with_at(VmValue *args, int32_t start)
{
    if (!args[1].ref)
        return false;
    Chars text = chars_at(args, 0), prefix = chars_at(args, 1);
    return (text.coder | prefix.coder) == LATIN1 &&
           give(args, vm_int(start >= 0 && start <= text.length - prefix.length &&
                             memcmp(text.bytes + start, prefix.bytes, (size_t)prefix.length) == 0));
}

INTRINSIC(starts_with)
{
    return starts_with_at(args, 0);
}

INTRINSIC(starts_with_from)
{
    return starts_with_at(args, args[2].i);
}

static bool give_position(VmValue *args, const uint8_t *text, const uint8_t *found)
{
    return give(args, vm_int(found ? (int32_t)(found - text) : -1));
}

static bool find_char(VmValue *args, int32_t from)
{
    Chars text = chars_at(args, 0);
    int32_t start = CLAMP(from, 0, text.length);

    return text.coder == LATIN1 && (uint32_t)args[1].i <= UINT8_MAX &&
           give_position(args, text.bytes,
                         memchr(text.bytes + start, args[1].i, (size_t)(text.length - start)));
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

/* StringLatin1.indexOf(byte[] text, int length, byte[] part, int partLength, int from) */
INTRINSIC(latin1_index_of)
{
    const VmObject *text = object_at(args, 0), *part = object_at(args, 2);
    int32_t end = args[1].i, from = args[4].i;

    return has_range(text, 0, end, 0) && has_range(part, 0, args[3].i, 0) && from >= 0 &&
           from <= end &&
           give_position(args, VM_ELEMENTS(uint8_t, text),
                         memmem(VM_ELEMENTS(uint8_t, text) + from, (size_t)(end - from),
                                VM_ELEMENTS(uint8_t, part), (size_t)args[3].i));
}

/* Both the array and the string, or neither. */
static VmObject *try_new_latin1(VmThread *thread, const uint8_t *bytes, int32_t count)
{
    const VmClass *cls = vm_known[VM_STRING], *array = vm_primitive_class('B')->array_class;
    VmObject *string =
        vm_try_allocate(thread, cls, cls->lk.instance_size + vm_array_size(array, (uint32_t)count));

    if (!string)
        return NULL;
    VmObject *value = &VM_FIELD(VmObject, string, cls->lk.instance_size);
    value->cls = vm_narrow(array);
    VM_FIELD(int32_t, value, VM_ARRAY_LENGTH_OFFSET) = count;
    memcpy(VM_ELEMENTS(uint8_t, value), bytes, (size_t)count);
    vm_store_ref(string, vm_layout.string_value, value);
    return string;
}

/* The library answers an empty or a whole range with a string that exists, so those decline. */
INTRINSIC(substring)
{
    Chars text = chars_at(args, 0);
    int32_t begin = args[1].i, end = args[2].i;

    return text.coder == LATIN1 && begin >= 0 && begin < end && end <= text.length &&
           end - begin < text.length &&
           give_new(args, try_new_latin1(thread, text.bytes + begin, end - begin));
}

INTRINSIC(intern)
{
    return give(args, vm_object_value(vm_intern(object_at(args, 0))));
}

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
    for (int32_t i = 0; i < count; i++)
        target[i] = source[i];
    return true;
}

/* The number of units copied before one above `largest`; -1 when a range is not valid.
 * The arguments are (char[] or byte[] from, int fromIndex, byte[] to, int toIndex, int count). */
static int32_t narrow_units(const VmValue *args, uint16_t largest)
{
    const VmObject *from = object_at(args, 0), *to = object_at(args, 2);
    int32_t count = args[4].i, done = 0;

    if (!has_range(from, args[1].i, count, unit_shift(from)) || !has_range(to, args[3].i, count, 0))
        return -1;
    const uint16_t *source = VM_ELEMENTS(uint16_t, from) + args[1].i;
    uint8_t *target = VM_ELEMENTS(uint8_t, to) + args[3].i;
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
    const VmObject *array = object_at(args, 0);
    int8_t all_bits = 0;

    if (!has_range(array, args[1].i, args[2].i, 0))
        return false;
    const int8_t *bytes = VM_ELEMENTS(int8_t, array) + args[1].i;
    for (int32_t i = 0, count = args[2].i; i < count; i++)
        all_bits = (int8_t)(all_bits | bytes[i]);
    return give(args, vm_int(all_bits < 0));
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

/* The Latin-1 bytes of a builder that has room for `extra` more, else NULL. */
VM_INLINE uint8_t *builder_bytes(const VmObject *builder, int32_t extra, int32_t *count)
{
    const VmObject *value = vm_load_ref(builder, vm_offsets.builder_value);

    *count = VM_FIELD(int32_t, builder, vm_offsets.builder_count);
    return VM_FIELD(uint8_t, builder, vm_offsets.builder_coder) == LATIN1 &&
                   has_range(value, *count, extra, 0)
               ? VM_ELEMENTS(uint8_t, value)
               : NULL;
}

VM_INLINE bool append_latin1(VmObject *builder, const uint8_t *bytes, int32_t extra)
{
    int32_t count;
    uint8_t *value = builder_bytes(builder, extra, &count);

    if (!value)
        return false;
    memcpy(value + count, bytes, (size_t)extra);
    VM_FIELD(int32_t, builder, vm_offsets.builder_count) = count + extra;
    return true;
}

INTRINSIC(append_char)
{
    return args[1].i <= UINT8_MAX &&
           append_latin1(object_at(args, 0), &(uint8_t){(uint8_t)args[1].i}, 1);
}

INTRINSIC(append_string)
{
    if (!args[1].ref)
        return false;
    Chars text = chars_at(args, 1);
    return text.coder == LATIN1 && append_latin1(object_at(args, 0), text.bytes, text.length);
}

INTRINSIC(builder_to_string)
{
    int32_t count;
    const uint8_t *value = builder_bytes(object_at(args, 0), 0, &count);

    return value && count && give_new(args, try_new_latin1(thread, value, count));
}

#define STRING "Ljava/lang/String;"

static const VmBinding string_methods[] = {
    {"length", NULL, length, NULL},
    {"charAt", NULL, char_at, NULL},
    {"equals", NULL, equals, NULL},
    {"hashCode", NULL, hash_code, NULL},
    {"compareTo", "(" STRING ")I", compare_to, NULL},
    {"startsWith", "(" STRING ")Z", starts_with, NULL},
    {"startsWith", "(" STRING "I)Z", starts_with_from, NULL},
    {"indexOf", "(I)I", index_of_char, NULL},
    {"indexOf", "(II)I", index_of_char_from, NULL},
    {"lastIndexOf", "(I)I", last_index_of_char, NULL},
    {"substring", "(II)" STRING, substring, NULL},
    {"intern", NULL, intern, NULL},
    {0},
};

static const VmBinding latin1_methods[] = {
    {"indexOf", "([BI[BII)I", latin1_index_of, NULL},
    {"inflate", "([BI[CII)V", inflate, NULL},
    {"inflate", "([BI[BII)V", inflate, NULL},
    {0},
};

static const VmBinding utf16_methods[] = {
    {"getChar", NULL, utf16_get_char, NULL},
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

static const VmBinding abstract_builder_methods[] = {
    {"append", "(C)Ljava/lang/AbstractStringBuilder;", append_char, NULL},
    {"append", "(" STRING ")Ljava/lang/AbstractStringBuilder;", append_string, NULL},
    {0},
};

static const VmBinding builder_methods[] = {
    {"append", "(C)Ljava/lang/StringBuilder;", append_char, NULL},
    {"append", "(" STRING ")Ljava/lang/StringBuilder;", append_string, NULL},
    {"toString", NULL, builder_to_string, NULL},
    {0},
};

const VmClassBindings vm_string_bindings[] = {
    {"java/lang/String", string_methods},
    {"java/lang/StringLatin1", latin1_methods},
    {"java/lang/StringUTF16", utf16_methods},
    {"java/lang/StringCoding", coding_methods},
    {"java/lang/AbstractStringBuilder", abstract_builder_methods},
    {"java/lang/StringBuilder", builder_methods},
    {0},
};
