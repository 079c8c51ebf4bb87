/* String and its builders. Those that make text take Latin-1, and decline the rest. */
#include "jdk/intrinsics/chars.h"
#include "jdk/intrinsics/hashing.h"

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
                             equal_bytes(a.bytes, b.bytes, (size_t)a.length << a.coder)));
}

INTRINSIC(hash_code)
{
    VmObject *string = object_at(args, 0);
    uint32_t hash = VM_FIELD(uint32_t, string, vm_offsets.string_hash);

    if (!hash && !VM_FIELD(bool, string, vm_offsets.string_hash_is_zero)) {
        Chars chars = chars_at(args, 0);
        hash = chars.coder == LATIN1 ? hash_elements(0, chars.bytes, chars.length, HASH_LATIN1)
                                     : hash_elements(0, chars.bytes, chars.length, HASH_CHAR);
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
    int32_t shared = MIN(a.length, b.length);
    /* Most pairs differ early, and an array that is not empty fills a whole word. */
    uint64_t changed = shared && a.coder == b.coder ? word_at(a.bytes) ^ word_at(b.bytes) : 0;
    int32_t at = changed ? __builtin_ctzll(changed) / 8 >> a.coder : shared_chars(a, 0, b, shared);
    return give(args, vm_int(at < shared ? char_of(a, at) - char_of(b, at) : a.length - b.length));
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
    move_bytes(VM_ELEMENTS(uint8_t, value), bytes, (size_t)count);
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

/* Lengthens a Latin-1 builder and gives its new bytes; NULL when it has no room. */
VM_INLINE uint8_t *extend_builder(VmObject *builder, int32_t extra)
{
    int32_t count;
    uint8_t *value = builder_bytes(builder, extra, &count);

    if (!value)
        return NULL;
    VM_FIELD(int32_t, builder, vm_offsets.builder_count) = count + extra;
    return value + count;
}

INTRINSIC(append_char)
{
    uint8_t *added = args[1].i <= UINT8_MAX ? extend_builder(object_at(args, 0), 1) : NULL;

    if (added)
        *added = (uint8_t)args[1].i;
    return added;
}

INTRINSIC(append_string)
{
    if (!args[1].ref)
        return false;
    Chars text = chars_at(args, 1);
    uint8_t *added = text.coder == LATIN1 ? extend_builder(object_at(args, 0), text.length) : NULL;
    if (added)
        move_bytes(added, text.bytes, (size_t)text.length);
    return added;
}

INTRINSIC(builder_to_string)
{
    int32_t count;
    const uint8_t *value = builder_bytes(object_at(args, 0), 0, &count);

    return value && count && give_new(args, try_new_latin1(thread, value, count));
}

static const VmBinding string_methods[] = {
    {"length", NULL, length, NULL},
    {"charAt", NULL, char_at, NULL},
    {"equals", NULL, equals, NULL},
    {"hashCode", NULL, hash_code, NULL},
    {"compareTo", "(" STRING ")I", compare_to, NULL},
    {"substring", "(II)" STRING, substring, NULL},
    {"intern", NULL, intern, NULL},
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
    {"java/lang/AbstractStringBuilder", abstract_builder_methods},
    {"java/lang/StringBuilder", builder_methods},
    {0},
};
