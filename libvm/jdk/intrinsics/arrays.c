/* Making, copying, filling and comparing arrays. */
#include "jdk/intrinsics/bytes.h"
#include "jdk/intrinsics/hashing.h"
#include "jdk/intrinsics/intrinsic.h"
#include "runtime/heap.h"
#include "runtime/objects.h"

/* A copy within one class that needs no barrier is a move of bytes; the runtime has the rest. */
INTRINSIC(try_array_copy)
{
    VmObject *from = object_at(args, 0), *to = object_at(args, 2);
    int32_t from_index = args[1].i, to_index = args[3].i, count = args[4].i;

    if (from && to && from->cls == to->cls) {
        const VmClass *cls = vm_class_of(to);
        size_t shift = cls->element_shift, size = (size_t)count << shift;
        bool is_plain = cls->shape == VM_SHAPE_OBJECT_ARRAY
                            ? size <= VM_WHOLE_MOVE_LIMIT && vm_needs_no_barrier(to)
                            : vm_is_array(cls);
        if (is_plain && has_range(from, from_index, count, 0) &&
            has_range(to, to_index, count, 0)) {
            move_bytes(VM_ELEMENTS(char, to) + ((size_t)to_index << shift),
                       VM_ELEMENTS(char, from) + ((size_t)from_index << shift), size);
            return true;
        }
    }
    return vm_try_array_copy(from, from_index, to, to_index, count);
}

static VmValue array_copy(VmThread *thread, VmValue *args)
{
    return vm_int(vm_array_copy(thread, object_at(args, 0), args[1].i, object_at(args, 2),
                                args[3].i, args[4].i));
}

static bool copy_range(VmThread *thread, VmValue *args, int32_t from, int32_t to)
{
    const VmObject *original = object_at(args, 0);

    if (!has_range(original, from, 0, 0) || to < from)
        return false;
    VmObject *copy = vm_try_new_array(thread, vm_class_of(original), to - from);
    if (copy)
        vm_move_elements(original, from, copy, 0, MIN(to, vm_array_length(original)) - from);
    return give_new(args, copy);
}

INTRINSIC(copy_of)
{
    return copy_range(thread, args, 0, args[1].i);
}

INTRINSIC(copy_of_range)
{
    return copy_range(thread, args, args[1].i, args[2].i);
}

/* A word of copies of the low 1 << `shift` bytes. */
static uint64_t repeated(uint64_t bits, uint32_t shift)
{
    static const uint64_t each_element[] = {EACH_BYTE, 0x0001000100010001, 0x0000000100000001, 1};

    return (bits & UINT64_MAX >> (64 - (8 << shift))) * each_element[shift];
}

VM_INLINE bool fill_range(VmObject *array, int32_t from, int32_t to, VmValue value)
{
    if (to < from || !has_range(array, from, 0, 0) || to > vm_array_length(array))
        return false;
    const VmClass *cls = vm_class_of(array);
    if (cls->shape == VM_SHAPE_OBJECT_ARRAY &&
        (!vm_needs_no_barrier(array) ||
         (value.ref && !vm_is_instance(vm_decode(value.ref), vm_component(cls)))))
        return false;
    fill_bytes(VM_ELEMENTS(uint8_t, array) + ((size_t)from << cls->element_shift),
               (size_t)(to - from) << cls->element_shift, repeated(value.bits, cls->element_shift));
    return true;
}

INTRINSIC(fill_all)
{
    VmObject *array = object_at(args, 0);

    return array && fill_range(array, 0, vm_array_length(array), args[1]);
}

INTRINSIC(fill_part)
{
    return fill_range(object_at(args, 0), args[1].i, args[2].i, args[3]);
}

VM_INLINE bool have_same_bits(const VmObject *a, const VmObject *b)
{
    return a == b || (a && b && vm_array_length(a) == vm_array_length(b) &&
                      equal_bytes(VM_ELEMENTS(uint8_t, a), VM_ELEMENTS(uint8_t, b),
                                  (size_t)vm_array_length(a) << vm_class_of(a)->element_shift));
}

INTRINSIC(equals)
{
    return give(args, vm_int(have_same_bits(object_at(args, 0), object_at(args, 1))));
}

#define HASH_CODE(name, element)                                                            \
    INTRINSIC(name)                                                                         \
    {                                                                                       \
        const VmObject *array = object_at(args, 0);                                         \
        return array &&                                                                     \
               give(args, vm_int((int32_t)hash_elements(1, VM_ELEMENTS(char, array),        \
                                                        vm_array_length(array), element))); \
    }

HASH_CODE(hash_bytes, HASH_BYTE)
HASH_CODE(hash_chars, HASH_CHAR)
HASH_CODE(hash_shorts, HASH_SHORT)
HASH_CODE(hash_ints, HASH_INT)
HASH_CODE(hash_longs, HASH_LONG)
HASH_CODE(hash_floats, HASH_FLOAT)
HASH_CODE(hash_doubles, HASH_DOUBLE)

INTRINSIC(new_array)
{
    const VmClass *cls = args[0].ref ? vm_mirror_class(object_at(args, 0))->array_class : NULL;

    return cls && give_new(args, vm_try_new_array(thread, cls, args[1].i));
}

INTRINSIC(get_length)
{
    const VmObject *array = object_at(args, 0);

    return array && vm_is_array(vm_class_of(array)) && give(args, vm_int(vm_array_length(array)));
}

/* vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int log2Scale):
 * the index of the first difference, or the complement of the number of elements left unchecked. */
INTRINSIC(mismatch)
{
    const uint8_t *a = (const uint8_t *)object_at(args, 0) + args[1].j;
    const uint8_t *b = (const uint8_t *)object_at(args, 3) + args[4].j;
    size_t size = (size_t)args[6].i << args[7].i, at = common_prefix(a, b, size);

    return give(args, vm_int(at == size ? ~0 : (int32_t)(at >> args[7].i)));
}

static const VmBinding system_methods[] = {
    {"arraycopy", NULL, try_array_copy, array_copy},
    {0},
};

#define OVERLOADS(type)                                              \
    {"copyOf", "([" type "I)[" type, copy_of, NULL},                 \
        {"copyOfRange", "([" type "II)[" type, copy_of_range, NULL}, \
        {"fill", "([" type type ")V", fill_all, NULL},               \
    {                                                                \
        "fill", "([" type "II" type ")V", fill_part, NULL            \
    }

static const VmBinding arrays_methods[] = {
    OVERLOADS("B"),
    OVERLOADS("C"),
    OVERLOADS("S"),
    OVERLOADS("Z"),
    OVERLOADS("I"),
    OVERLOADS("J"),
    OVERLOADS("F"),
    OVERLOADS("D"),
    OVERLOADS("Ljava/lang/Object;"),
    {"equals", "([B[B)Z", equals, NULL},
    {"equals", "([C[C)Z", equals, NULL},
    {"equals", "([S[S)Z", equals, NULL},
    {"equals", "([Z[Z)Z", equals, NULL},
    {"equals", "([I[I)Z", equals, NULL},
    {"equals", "([J[J)Z", equals, NULL},
    {"hashCode", "([B)I", hash_bytes, NULL},
    {"hashCode", "([C)I", hash_chars, NULL},
    {"hashCode", "([S)I", hash_shorts, NULL},
    {"hashCode", "([I)I", hash_ints, NULL},
    {"hashCode", "([J)I", hash_longs, NULL},
    {"hashCode", "([F)I", hash_floats, NULL},
    {"hashCode", "([D)I", hash_doubles, NULL},
    {0},
};

static const VmBinding reflect_array_methods[] = {
    {"newArray", NULL, new_array, NULL},
    {"getLength", NULL, get_length, NULL},
    {0},
};

static const VmBinding support_methods[] = {
    {"vectorizedMismatch", NULL, mismatch, NULL},
    {0},
};

const VmClassBindings vm_array_bindings[] = {
    {"java/lang/System", system_methods},
    {"java/util/Arrays", arrays_methods},
    {"java/lang/reflect/Array", reflect_array_methods},
    {"jdk/internal/util/ArraysSupport", support_methods},
    {0},
};
