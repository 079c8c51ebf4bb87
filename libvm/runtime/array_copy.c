/* System.arraycopy. Its messages follow HotSpot's. */
#include "runtime/exceptions.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/objects.h"

/* A racing reader must see no torn reference. memmove keeps aligned ones whole in its vector loops,
 * but for long runs it turns to a string instruction, which promises only whole bytes. */
static void move_references(char *target, const char *source, size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = MIN(size - done, VM_WHOLE_MOVE_LIMIT);
        size_t at = target < source ? done : size - done - piece;
        memmove(target + at, source + at, piece);
    }
}

void vm_move_elements(const VmObject *from, int32_t from_index, VmObject *to, int32_t to_index,
                      int32_t length)
{
    const VmClass *cls = vm_class_of(to);
    char *source = VM_ELEMENTS(char, from) + ((size_t)from_index << cls->element_shift);
    char *target = VM_ELEMENTS(char, to) + ((size_t)to_index << cls->element_shift);
    bool has_barrier = cls->shape == VM_SHAPE_OBJECT_ARRAY && !vm_needs_no_barrier(to);

    if (has_barrier) {
        vm_before_load(from, (VmRef *)source, (size_t)length);
        vm_before_store(to, (VmRef *)target, (size_t)length);
    }
    if (cls->shape == VM_SHAPE_OBJECT_ARRAY)
        move_references(target, source, (size_t)length * sizeof(VmRef));
    else
        memmove(target, source, (size_t)length << cls->element_shift);
    if (has_barrier)
        vm_after_store(to, (VmRef *)target, (size_t)length);
}

static bool is_in_range(const VmObject *array, int32_t index, int32_t length)
{
    return (index | length) >= 0 && (int64_t)index + length <= vm_array_length(array);
}

bool vm_try_array_copy(const VmObject *from, int32_t from_index, VmObject *to, int32_t to_index,
                       int32_t length)
{
    if (!from || !to || !vm_is_array(vm_class_of(to)) ||
        !vm_is_subtype(vm_class_of(from), vm_class_of(to)) ||
        !is_in_range(from, from_index, length) || !is_in_range(to, to_index, length))
        return false;
    vm_move_elements(from, from_index, to, to_index, length);
    return true;
}

static const char *kind_of(const VmObject *array)
{
    const VmClass *component = vm_component(vm_class_of(array));

    return vm_is_primitive(component) ? component->lk.name->text : "object array";
}

static bool check_types(VmThread *thread, const VmObject *from, const VmObject *to)
{
    const VmClass *source = vm_class_of(from), *target = vm_class_of(to);

    if (!vm_is_array(source) || !vm_is_array(target)) {
        g_autofree char *name = vm_class_name(vm_is_array(source) ? target : source);
        vm_throw(thread, VM_ARRAY_STORE_EXCEPTION, "arraycopy: %s type %s is not an array",
                 vm_is_array(source) ? "destination" : "source", name);
    } else if (source != target &&
               (source->shape != VM_SHAPE_OBJECT_ARRAY || target->shape != VM_SHAPE_OBJECT_ARRAY)) {
        vm_throw(thread, VM_ARRAY_STORE_EXCEPTION,
                 "arraycopy: type mismatch: can not copy %s[] into %s[]", kind_of(from),
                 kind_of(to));
    }
    return !vm_failed(thread);
}

static bool check_index(VmThread *thread, const char *role, const VmObject *array, int64_t index,
                        int32_t limit)
{
    if (index >= 0 && index <= limit)
        return true;
    vm_throw(thread, VM_ARRAY_INDEX_EXCEPTION,
             "arraycopy: %s index %" G_GINT64_FORMAT " out of bounds for %s[%d]", role, index,
             kind_of(array), vm_array_length(array));
    return false;
}

static void throw_element_mismatch(VmThread *thread, const VmObject *from, const VmObject *to)
{
    const VmClass *source = vm_component(vm_class_of(from)),
                  *target = vm_component(vm_class_of(to));
    g_autofree char *source_name = vm_class_name(source), *target_name = vm_class_name(target);

    vm_throw(thread, VM_ARRAY_STORE_EXCEPTION,
             vm_is_subtype(target, source)
                 ? "arraycopy: element type mismatch: can not cast one of the elements of %s[] to "
                   "the type of the destination array, %s"
                 : "arraycopy: type mismatch: can not copy %s[] into %s[]",
             source_name, target_name);
}

bool vm_array_copy(VmThread *thread, VmObject *from, int32_t from_index, VmObject *to,
                   int32_t to_index, int32_t length)
{
    if (vm_try_array_copy(from, from_index, to, to_index, length))
        return true;
    if (!from || !to) {
        vm_throw_null_pointer(thread);
        return false;
    }
    if (!check_types(thread, from, to) ||
        !check_index(thread, "source", from, from_index, INT32_MAX) ||
        !check_index(thread, "destination", to, to_index, INT32_MAX))
        return false;
    if (length < 0) {
        vm_throw(thread, VM_ARRAY_INDEX_EXCEPTION, "arraycopy: length %d is negative", length);
        return false;
    }
    if (!check_index(thread, "last source", from, (int64_t)from_index + length,
                     vm_array_length(from)) ||
        !check_index(thread, "last destination", to, (int64_t)to_index + length,
                     vm_array_length(to)))
        return false;

    /* Each element is checked as it is stored, since another thread may change the source. */
    const VmClass *component = vm_component(vm_class_of(to));
    for (size_t i = 0; i < (size_t)length; i++) {
        const VmObject *element = vm_array_load(from, (size_t)from_index + i);
        if (element && !vm_is_instance(element, component)) {
            throw_element_mismatch(thread, from, to);
            return false;
        }
        vm_array_store(to, (size_t)to_index + i, element);
    }
    return true;
}
