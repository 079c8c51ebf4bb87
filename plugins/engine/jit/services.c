/* What compiled code leaves to the runtime. */
#include "jit.h"

static VmValue new_multi_array(VmThread *thread, const VmValue *args)
{
    int32_t lengths[UINT8_MAX];

    for (int32_t i = 0; i < args[1].i; i++)
        lengths[i] = args[2 + i].i;
    return vm_object_value(
        vm_new_multi_array(thread, vm_widen(args[0].ref), lengths, (uint32_t)args[1].i));
}

VmValue jit_serve(VmThread *thread, IrService service)
{
    const VmValue *args = thread->arguments;

    switch (service) {
    case IR_SERVICE_THROW_NULL:
        vm_throw_null_pointer(thread);
        break;
    case IR_SERVICE_THROW_RANGE:
        vm_throw_array_index(thread, args[0].i, args[1].i);
        break;
    case IR_SERVICE_THROW_DIVISION:
        vm_throw_division_by_zero(thread);
        break;
    case IR_SERVICE_THROW_CAST:
        vm_throw_class_cast(thread, vm_class_of(vm_decode(args[0].ref)), vm_widen(args[1].ref));
        break;
    case IR_SERVICE_THROW_STORE:
        vm_throw_array_store(thread, vm_class_of(vm_decode(args[0].ref)));
        break;
    case IR_SERVICE_INITIALIZE:
        vm_initialize(thread, vm_widen(args[0].ref));
        break;
    case IR_SERVICE_FINISH_CONSTRUCTION:
        vm_finish_construction(thread, vm_decode(args[0].ref));
        break;
    case IR_SERVICE_NEW_MULTI_ARRAY:
        return new_multi_array(thread, args);
    case IR_SERVICE_FLOAT_REM:
        return vm_FREM(args[0], args[1]);
    default:
        return vm_DREM(args[0], args[2]);
    }
    return VM_VOID;
}

/* Only a method's first poll can find the stack full, as the frame is the same for all of them. */
void jit_poll(VmThread *thread)
{
    if ((const char *)(thread->entry->slots + 1) < thread->c_stack_limit)
        vm_throw_stack_overflow(thread);
    else
        vm_poll(thread, NULL);
}

static VmRef exempted(VmThread *thread, VmObject *object)
{
    if (vm_barrier.kind != VM_BARRIER_CALL)
        vm_exempt_from_barrier(thread, object);
    return vm_encode(object);
}

VmRef jit_new(VmThread *thread, VmClass *cls)
{
    return exempted(thread, vm_new(thread, cls));
}

VmRef jit_new_array(VmThread *thread, VmClass *cls)
{
    int32_t length = thread->arguments[0].i;
    VmObject *array = vm_new_array(thread, cls, length);

    return length <= LONGEST_FRESH_ARRAY ? exempted(thread, array) : vm_encode(array);
}

VmRef jit_new_for_stack(VmThread *thread, VmClass *cls)
{
    vm_open_stack_area(thread);
    return vm_is_array(cls) ? jit_new_array(thread, cls) : jit_new(thread, cls);
}

void jit_lock_object(VmThread *thread, VmRef object)
{
    vm_lock(thread, vm_decode(object), (const VmValue *)thread->arguments[0].bits);
}

void jit_unlock_object(VmThread *thread, VmRef object)
{
    vm_unlock(thread, vm_decode(object));
}

void jit_store_reference(VmRef *slot, VmRef value, VmRef holder)
{
    vm_store_ref(vm_decode(holder), (size_t)((char *)slot - (char *)vm_decode(holder)),
                 vm_decode(value));
}

void jit_before_load(VmRef *slot, G_GNUC_UNUSED VmRef unused, VmRef holder)
{
    vm_before_load(vm_decode(holder), slot, 1);
}

void jit_after_store(VmRef *slot, G_GNUC_UNUSED VmRef unused, VmRef holder)
{
    vm_after_store(vm_decode(holder), slot, 1);
}

void jit_copy(size_t size, void *to, const void *from)
{
    memmove(to, from, size);
}

uint32_t jit_same_bytes(size_t size, const void *a, const void *b)
{
    return memcmp(a, b, size) == 0;
}

bool jit_is_subtype(const VmClass *from, const VmClass *to)
{
    return vm_is_subtype(from, to);
}
