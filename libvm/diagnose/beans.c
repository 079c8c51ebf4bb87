/* HotSpotDiagnosticMXBean: heap dumps and flags. */
#include "diagnose/flags.h"
#include "diagnose/heap_dump.h"
#include "jdk/instances.h"
#include "jdk/management/management.h"
#include "jdk/objects.h"
#include "jdk/reflection.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/text.h"

static VmValue dump_heap(VmThread *thread, VmValue *args)
{
    g_autoptr(GError) error = NULL;

    if (!vm_require_object(thread, vm_decode(args[1].ref)))
        return VM_VOID;
    g_autofree char *path = vm_string_to_utf8(vm_decode(args[1].ref));
    if (!vm_dump_heap(thread, &(VmDumpRequest){path, .collects = args[2].i}, &(VmDumpResult){0},
                      &error))
        vm_throw(thread, VM_IO_EXCEPTION, "%s", error->message);
    return VM_VOID;
}

const VmBinding vm_diagnostic_bindings[] = {
    {"dumpHeap0", .builtin = dump_heap},
    {NULL},
};

static VmHandle new_text(VmThread *thread, const char *text)
{
    return vm_failed(thread) ? NULL : vm_root(thread, vm_new_string(thread, cf_text(text)));
}

static VmObject *new_flag(VmThread *thread, const VmFlag *flag)
{
    VM_SCOPE(thread);
    char type = flag->type == VM_FLAG_BOOL ? 'Z' : 'J';
    VmHandle value = flag->type == VM_FLAG_TEXT
                         ? new_text(thread, vm_flag_text(flag))
                         : vm_root(thread, vm_box(thread, type, vm_long(vm_flag_number(flag))));
    VmHandle name = new_text(thread, flag->name), origin = new_text(thread, vm_flag_origin(flag));

    if (!vm_failed(thread))
        *origin = vm_upcall(thread, VM_UPCALL_FLAG_ORIGIN, origin).ref;
    if (vm_failed(thread))
        return NULL;
    return vm_construct(thread, VM_UPCALL_NEW_FLAG, name, value, flag->is_writable, true, origin);
}

/* Null names ask for every flag. */
static VmValue get_flags(VmThread *thread, VmValue *args)
{
    int32_t found = 0;

    for (size_t i = 0; i < (size_t)args[2].i; i++) {
        const VmObject *names = vm_decode(args[0].ref);
        g_autofree char *name = names ? vm_string_to_mutf8(vm_array_load(names, i)) : NULL;
        const VmFlag *flag = names ? vm_find_flag(name) : i < vm_flag_count ? &vm_flags[i] : NULL;
        if (flag && !vm_set_element(thread, &args[1].ref, i, new_flag(thread, flag)))
            break;
        found += flag != NULL;
    }
    return vm_int(found);
}

static VmValue set_flag(VmThread *thread, VmValue string, const char *value)
{
    g_autofree char *name = vm_string_to_mutf8(vm_decode(string.ref));
    g_autoptr(GError) error = NULL;

    if (!vm_set_flag(name, value, &error))
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "%s", error->message);
    return VM_VOID;
}

static VmValue set_boolean(VmThread *thread, VmValue *args)
{
    return set_flag(thread, args[0], args[1].i ? "true" : "false");
}

static VmValue set_long(VmThread *thread, VmValue *args)
{
    g_autofree char *value = g_strdup_printf("%ld", args[1].j);

    return set_flag(thread, args[0], value);
}

static VmValue set_string(VmThread *thread, VmValue *args)
{
    g_autofree char *value = vm_string_to_utf8(vm_decode(args[1].ref));

    return set_flag(thread, args[0], value);
}

VM_GETTER(flag_count, vm_int((int32_t)vm_flag_count))

const VmBinding vm_flag_bindings[] = {
    {"getInternalFlagCount", .builtin = flag_count},
    {"getFlags", "([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I",
     .builtin = get_flags},
    {"setBooleanValue", .builtin = set_boolean},
    {"setLongValue", .builtin = set_long},
    {"setStringValue", .builtin = set_string},
    {NULL},
};
