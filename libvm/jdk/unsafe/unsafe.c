/* The natives of jdk.internal.misc.Unsafe that are no loads or stores. Its Java half has already
 * checked most arguments. args[0] is the Unsafe itself. */
#include "jdk/unsafe/unsafe.h"
#include "jdk/instances.h"
#include "jdk/reflection.h"
#include "jni/functions.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/plugins.h"
#include "runtime/text.h"
#include <jvmkit/gc.h>

VmValue vm_do_nothing(VmThread *thread G_GNUC_UNUSED, VmValue *args G_GNUC_UNUSED)
{
    return VM_VOID;
}

static VmClass *class_argument(VmValue argument)
{
    return vm_mirror_class(vm_decode(argument.ref));
}

/* Memory. */

static bool allocate_memory(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    args[0].bits = (uintptr_t)malloc((size_t)args[1].j);
    return true;
}

static bool reallocate_memory(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    args[0].bits = (uintptr_t)realloc((void *)args[1].bits, (size_t)args[3].j);
    return true;
}

static bool free_memory(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    free((void *)args[1].bits);
    return true;
}

static bool set_memory(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    memset(vm_unsafe_address(args + 1), args[6].i, (size_t)args[4].j);
    return true;
}

static bool copy_memory(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    memmove(vm_unsafe_address(args + 4), vm_unsafe_address(args + 1), (size_t)args[7].j);
    return true;
}

/* A constant `width` becomes one instruction for each element. */
VM_INLINE void swap_elements(char *bytes, size_t size, size_t width)
{
    for (char *element = bytes; element < bytes + size; element += width) {
        uint64_t value = 0;
        memcpy(&value, element, width);
        value = __builtin_bswap64(value) >> (64 - 8 * width);
        memcpy(element, &value, width);
    }
}

static bool copy_swap_memory(VmThread *thread, VmValue *args)
{
    char *to = vm_unsafe_address(args + 4);
    size_t size = (size_t)args[7].j;

    copy_memory(thread, args);
    if (args[9].j == 2)
        swap_elements(to, size, 2);
    else if (args[9].j == 4)
        swap_elements(to, size, 4);
    else
        swap_elements(to, size, 8);
    return true;
}

/* Layout. */

static const VmField *field_argument(VmThread *thread, VmValue argument, bool is_static)
{
    const VmField *field = vm_reflected_field(vm_decode(argument.ref));

    if ((bool)(field->lk.access & CF_ACC_STATIC) == is_static)
        return field;
    vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, NULL);
    return NULL;
}

static VmValue object_field_offset(VmThread *thread, VmValue *args)
{
    const VmField *field = field_argument(thread, args[1], false);

    return field ? vm_long(field->lk.offset) : VM_VOID;
}

static VmValue static_field_offset(VmThread *thread, VmValue *args)
{
    const VmField *field = field_argument(thread, args[1], true);

    return field ? vm_long(field->lk.offset) : VM_VOID;
}

static VmValue static_field_base(VmThread *thread, VmValue *args)
{
    const VmField *field = field_argument(thread, args[1], true);

    return field ? vm_object_value(vm_mirror(vm_field_owner(field))) : VM_VOID;
}

static VmValue named_field_offset(VmThread *thread, VmValue *args)
{
    const LkClass *cls = &class_argument(args[1])->lk;
    g_autofree char *name = vm_string_to_mutf8(vm_decode(args[2].ref));

    for (uint32_t i = 0; i < cls->field_count; i++)
        if (cls->fields[i]->file && g_str_equal(cls->fields[i]->name->text, name))
            return vm_long(cls->fields[i]->offset);
    vm_throw(thread, VM_INTERNAL_ERROR, "%s has no field %s", cls->name->text, name);
    return VM_VOID;
}

static bool require_array_class(VmThread *thread, const VmClass *cls)
{
    if (vm_is_array(cls))
        return true;
    vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "%s is no array class", cls->lk.name->text);
    return false;
}

static VmValue array_base_offset(VmThread *thread, VmValue *args)
{
    require_array_class(thread, class_argument(args[1]));
    return vm_int(VM_ARRAY_DATA_OFFSET);
}

static VmValue array_index_scale(VmThread *thread, VmValue *args)
{
    const VmClass *cls = class_argument(args[1]);

    return require_array_class(thread, cls) ? vm_int(1 << cls->element_shift) : VM_VOID;
}

/* Classes and objects. */

static bool should_be_initialized(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    args[0] = vm_int(!vm_is_initialized(class_argument(args[1])));
    return true;
}

static VmValue ensure_class_initialized(VmThread *thread, VmValue *args)
{
    vm_initialize(thread, class_argument(args[1]));
    return VM_VOID;
}

static VmValue define_class(VmThread *thread, VmValue *args)
{
    const VmObject *array = vm_decode(args[2].ref);
    int32_t start = args[3].i, size = args[4].i;

    if (!vm_is_region(start, size, vm_array_length(array))) {
        vm_throw(thread, VM_ARRAY_INDEX_EXCEPTION, NULL);
        return VM_VOID;
    }
    g_autofree uint8_t *bytes = g_memdup2(VM_ELEMENTS(uint8_t, array) + start, (size_t)size);
    g_autofree char *name = vm_string_to_mutf8(vm_decode(args[1].ref));
    VmDefinition definition = {.loader = vm_loader_of(vm_decode(args[5].ref)),
                               .name = name ? g_strdelimit(name, ".", '/') : NULL,
                               .bytes = bytes,
                               .size = (size_t)size,
                               .protection_domain = &args[6].ref};
    const VmClass *cls = vm_define_class(thread, &definition);
    return cls ? vm_object_value(vm_mirror(cls)) : VM_VOID;
}

static bool try_allocate_instance(VmThread *thread, VmValue *args)
{
    const VmClass *cls = args[1].ref ? class_argument(args[1]) : NULL;

    if (!cls || !vm_is_initialized(cls) || !vm_is_instantiable(cls))
        return false;
    const VmObject *object = vm_try_allocate(thread, cls, cls->lk.instance_size);
    if (object)
        args[0] = vm_object_value(object);
    return object != NULL;
}

static VmValue allocate_instance(VmThread *thread, VmValue *args)
{
    if (!vm_require_object(thread, vm_decode(args[1].ref)))
        return VM_VOID;
    return vm_object_value(vm_instantiate(thread, class_argument(args[1])));
}

static bool allocate_primitive_array(VmThread *thread, VmValue *args)
{
    const VmClass *component = args[1].ref ? class_argument(args[1]) : NULL;
    const VmClass *cls = component && vm_is_primitive(component) ? component->array_class : NULL;
    const VmObject *array = cls ? vm_try_new_array(thread, cls, args[2].i) : NULL;

    if (array)
        args[0] = vm_object_value(array);
    return array != NULL;
}

static VmValue throw_exception(VmThread *thread, VmValue *args)
{
    if (vm_require_object(thread, vm_decode(args[1].ref)))
        vm_rethrow(thread, vm_decode(args[1].ref));
    return VM_VOID;
}

/* Threads. */

static VmValue park(VmThread *thread, VmValue *args)
{
    vm_park(thread, args[1].i, args[2].j);
    return VM_VOID;
}

static bool unpark(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    const VmObject *object = vm_decode(args[1].ref);
    VmThread *target = vm_is_instance(object, vm_known[VM_THREAD]) ? vm_thread_of(object) : NULL;

    if (target)
        vm_unpark(target);
    return true;
}

static bool get_load_average(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    args[0] = vm_int(getloadavg(VM_ELEMENTS(double, vm_decode(args[1].ref)), args[2].i));
    return true;
}

/* Each method of ScopedMemoryAccess takes its one or two scopes first, and keeps them alive. */
static bool is_accessing(const VmThread *thread, const VmClass *accessor, VmRef scope)
{
    for (VmFrames f = vm_frames(thread); vm_frames_next(&f);) {
        VmMethod *method = f.frame.method;
        if (vm_method_owner(method) != accessor || vm_is_native(method))
            continue;
        for (uint32_t slot = 1; slot <= 2 && slot < method->argument_slots; slot++)
            if (vm_local_is_live(method, f.frame.bci, slot) &&
                vm_frame_reference(&f.frame, slot) == scope)
                return true;
    }
    return false;
}

/* A shared scope may close only while no other thread is in the middle of an access to it. */
static VmValue close_scope(VmThread *thread, VmValue *args)
{
    const VmClass *accessor = vm_class_of(vm_decode(args[0].ref));
    bool is_idle = true;

    /* Compiled code may have moved its check of the scope out of a loop. */
    vm_report_change(thread, VM_CHANGED_SCOPE, NULL);
    vm_stop_world(thread);
    for (const VmThreadRecord *other = vm_threads(); other && is_idle; other = other->next)
        is_idle = &other->thread == thread || !is_accessing(&other->thread, accessor, args[1].ref);
    vm_resume_world();
    return vm_int(is_idle);
}

static const VmBinding unsafe_bindings[] = {
    {"registerNatives", .builtin = vm_do_nothing},
    {"allocateMemory0", .intrinsic = allocate_memory},
    {"reallocateMemory0", .intrinsic = reallocate_memory},
    {"freeMemory0", .intrinsic = free_memory},
    {"setMemory0", .intrinsic = set_memory},
    {"copyMemory0", .intrinsic = copy_memory},
    {"copySwapMemory0", .intrinsic = copy_swap_memory},
    {"objectFieldOffset0", .builtin = object_field_offset},
    {"objectFieldOffset1", .builtin = named_field_offset},
    {"staticFieldOffset0", .builtin = static_field_offset},
    {"staticFieldBase0", .builtin = static_field_base},
    {"arrayBaseOffset0", .builtin = array_base_offset},
    {"arrayIndexScale0", .builtin = array_index_scale},
    {"shouldBeInitialized0", .intrinsic = should_be_initialized},
    {"ensureClassInitialized0", .builtin = ensure_class_initialized},
    {"defineClass0", .builtin = define_class},
    {"allocateInstance", .intrinsic = try_allocate_instance, .builtin = allocate_instance},
    {"allocateUninitializedArray", .intrinsic = allocate_primitive_array},
    {"throwException", .builtin = throw_exception},
    {"park", .builtin = park},
    {"unpark", .intrinsic = unpark},
    {"getLoadAverage0", .intrinsic = get_load_average},
    {NULL},
};

static const VmBinding scope_bindings[] = {
    {"registerNatives", .builtin = vm_do_nothing},
    {"closeScope0", .builtin = close_scope},
    {NULL},
};

/* The Vector API runs as the library's own loops, so any width would do. */
static VmValue max_lane_count(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    enum { VECTOR_BYTES = 32 };

    return vm_int((int32_t)(VECTOR_BYTES / lk_type_size(class_argument(args[0])->type)));
}

static const VmBinding vector_bindings[] = {
    {"registerNatives", .builtin = vm_do_nothing},
    {"getMaxLaneCount", .builtin = max_lane_count},
    {NULL},
};

const VmClassBindings vm_unsafe_bindings[] = {
    {"jdk/internal/misc/Unsafe", unsafe_bindings},
    {"jdk/internal/misc/Unsafe", vm_unsafe_access_bindings},
    {"jdk/internal/misc/ScopedMemoryAccess", scope_bindings},
    {"jdk/internal/misc/ScopedMemoryAccess", vm_scoped_access_bindings},
    {"jdk/internal/vm/vector/VectorSupport", vector_bindings},
    {"jdk/internal/perf/Perf", vm_perf_bindings},
    {NULL},
};
