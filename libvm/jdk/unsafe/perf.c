/* The library's performance counters. They are private to the process: no tool sees them. */
#include "jdk/boot.h"
#include "jdk/instances.h"
#include "jdk/unsafe/unsafe.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/log.h"

/* A counter is never freed. */
static VmValue new_counter(VmThread *thread, const void *initial, size_t initial_size, size_t size)
{
    void *memory = vm_loader_alloc(vm_boot_loader, size);

    memcpy(memory, initial, MIN(initial_size, size));
    return vm_object_value(vm_new_direct_buffer(thread, memory, (int64_t)size));
}

static VmValue create_long(VmThread *thread, VmValue *args)
{
    return new_counter(thread, &args[4].j, sizeof(int64_t), sizeof(int64_t));
}

static VmValue create_byte_array(VmThread *thread, VmValue *args)
{
    const VmObject *initial = vm_decode(args[4].ref);

    if (!vm_require_object(thread, initial))
        return VM_VOID;
    return new_counter(thread, VM_ELEMENTS(char, initial), (size_t)vm_array_length(initial),
                       (size_t)MAX(args[5].i, 1));
}

static VmValue attach(VmThread *thread, VmValue *args G_GNUC_UNUSED)
{
    vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "Perf.attach is not implemented");
    return VM_VOID;
}

static VmValue high_resolution_counter(VmThread *thread G_GNUC_UNUSED, VmValue *args G_GNUC_UNUSED)
{
    return vm_long(vm_nano_time() - vm_start_nanos);
}

static VmValue high_resolution_frequency(VmThread *thread G_GNUC_UNUSED,
                                         VmValue *args G_GNUC_UNUSED)
{
    return vm_long(1000000000);
}

const VmBinding vm_perf_bindings[] = {
    {"registerNatives", .builtin = vm_do_nothing},
    {"createLong", .builtin = create_long},
    {"createByteArray", .builtin = create_byte_array},
    {"attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", .builtin = attach},
    {"highResCounter", .builtin = high_resolution_counter},
    {"highResFrequency", .builtin = high_resolution_frequency},
    {NULL},
};
