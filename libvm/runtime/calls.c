#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/plugins.h"
#include "runtime/threads.h"
#include <jvmkit/arithmetic.h>
#include <jvmkit/descriptor.h>

static bool has_room_for_call(VmThread *thread)
{
    if (VM_UNLIKELY(vm_record(thread)->is_quiet) && vm_refuse_if_quiet(thread))
        return false;
    if (VM_LIKELY((const char *)__builtin_frame_address(0) >= thread->c_stack_limit &&
                  thread->stack_top < thread->stack_limit))
        return true;
    vm_throw_stack_overflow(thread);
    return false;
}

VmValue vm_call(VmThread *thread, VmMethod *method, const VmValue *args)
{
    VmValue *top = thread->stack_top;

    if (!has_room_for_call(thread))
        return VM_VOID;
    if (method->linker) {
        VmMethod *target = vm_linker_target(thread, method, args);
        return target ? vm_call(thread, target, args) : VM_VOID;
    }
    if (vm_is_native(method))
        return vm_call_native(thread, method, vm_push_arguments(thread, method, args));
    if (method->lk.access & CF_ACC_ABSTRACT) {
        g_autofree char *name = vm_method_name(method);
        vm_throw(thread, VM_ABSTRACT_METHOD_ERROR, "'%s'", name);
        return VM_VOID;
    }
    VmEntry entry = {.previous = thread->entry};
    thread->entry = &entry;
    VmValue result = vm_engine->call(thread, &entry, method, args);
    thread->entry = entry.previous;
    thread->stack_top = top;
    return result;
}

VmValue vm_call_virtual(VmThread *thread, VmMethod *method, const VmValue *args)
{
    const VmCall call = {.method = method, .dispatch = VM_DISPATCH_VIRTUAL};
    VmMethod *selected = vm_select(thread, &call, vm_class_of(vm_decode(args[0].ref)));

    return selected ? vm_call(thread, selected, args) : VM_VOID;
}

void vm_read_arguments(const VmMethod *method, va_list list, VmValue *args)
{
    for (CfParameters p = cf_parameters(lk_text(method->lk.descriptor)); cf_parameters_next(&p);) {
        char type = p.type.bytes[0];
        if (cf_type_is_reference(type))
            *args = vm_object_value(vm_deref(va_arg(list, VmHandle)));
        else if (type == 'J')
            *args = vm_long(va_arg(list, int64_t));
        else if (type == 'D')
            *args = vm_double(va_arg(list, double));
        else if (type == 'F')
            *args = vm_float((float)va_arg(list, double));
        else if (type == 'Z')
            *args = vm_int((uint8_t)va_arg(list, int) != 0);
        else
            *args = vm_int(vm_narrow_int(va_arg(list, int), type));
        args += cf_type_slots(type);
    }
}

enum { MAX_UPCALL_SLOTS = 32 };

VmValue vm_upcall(VmThread *thread, VmKnownMethod id, ...)
{
    VmMethod *method = vm_known_method(thread, id);
    VmValue args[MAX_UPCALL_SLOTS];
    va_list list;

    if (!method)
        return VM_VOID;
    g_assert(method->argument_slots <= MAX_UPCALL_SLOTS);
    bool has_receiver = !vm_is_static(method);
    va_start(list, id);
    if (has_receiver)
        args[0] = vm_object_value(vm_deref(va_arg(list, VmHandle)));
    vm_read_arguments(method, list, args + has_receiver);
    va_end(list);
    return has_receiver ? vm_call_virtual(thread, method, args) : vm_call(thread, method, args);
}

VmObject *vm_construct(VmThread *thread, VmKnownMethod id, ...)
{
    VM_SCOPE(thread);
    VmMethod *method = vm_known_method(thread, id);
    VmHandle object = vm_root(thread, method ? vm_new(thread, vm_method_owner(method)) : NULL);
    VmValue args[MAX_UPCALL_SLOTS] = {vm_ref(*object)};
    va_list list;

    if (!method || !*object)
        return NULL;
    g_assert(method->argument_slots <= MAX_UPCALL_SLOTS);
    va_start(list, id);
    vm_read_arguments(method, list, args + 1);
    va_end(list);
    vm_call(thread, method, args);
    return vm_failed(thread) ? NULL : vm_deref(object);
}

bool vm_frames_next(VmFrames *frames)
{
    for (; frames->entry; frames->entry = frames->entry->previous) {
        const VmEntry *entry = frames->entry;
        if (entry->native && !frames->frame.method) {
            frames->frame = (VmFrame){.method = entry->native, .slots = entry->slots};
            return true;
        }
        if (!entry->native && vm_engine->next_frame(entry, &frames->frame))
            return true;
        frames->frame = (VmFrame){0};
    }
    return false;
}

VmRef vm_frame_reference(const VmFrame *frame, uint32_t index)
{
    return vm_engine->read_reference ? vm_engine->read_reference(frame, index)
                                     : frame->slots[index].ref;
}
