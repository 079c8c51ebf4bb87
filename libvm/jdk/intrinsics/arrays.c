/* Making, copying, filling and comparing arrays. */
#include "jdk/intrinsics/intrinsic.h"
#include "runtime/heap.h"
#include "runtime/objects.h"

INTRINSIC(try_array_copy)
{
    return vm_try_array_copy(object_at(args, 0), args[1].i, object_at(args, 2), args[3].i,
                             args[4].i);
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

#define FILL(type, array, from, to, value)  \
    for (int32_t i = (from); i < (to); i++) \
    VM_ELEMENTS(type, array)[i] = (type)(value)

static bool fill_range(VmObject *array, int32_t from, int32_t to, VmValue value)
{
    if (to < from || !has_range(array, from, 0, 0) || to > vm_array_length(array))
        return false;
    const VmClass *cls = vm_class_of(array);
    if (cls->shape == VM_SHAPE_OBJECT_ARRAY &&
        (!vm_needs_no_barrier(array) ||
         (value.ref && !vm_is_instance(vm_decode(value.ref), vm_component(cls)))))
        return false;
    if (cls->element_shift == 0)
        FILL(uint8_t, array, from, to, value.bits);
    else if (cls->element_shift == 1)
        FILL(uint16_t, array, from, to, value.bits);
    else if (cls->element_shift == 2)
        FILL(uint32_t, array, from, to, value.bits);
    else
        FILL(uint64_t, array, from, to, value.bits);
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
