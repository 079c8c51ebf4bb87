#include "jni/lookup.h"
#include "jdk/host.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/text.h"

static void append_mangled_unit(GString *symbol, uint16_t unit)
{
    if (unit < 0x80 && g_ascii_isalnum(unit))
        g_string_append_c(symbol, (char)unit);
    else if (unit == '/')
        g_string_append_c(symbol, '_');
    else if (unit == '_')
        g_string_append(symbol, "_1");
    else if (unit == ';')
        g_string_append(symbol, "_2");
    else if (unit == '[')
        g_string_append(symbol, "_3");
    else
        g_string_append_printf(symbol, "_0%04x", unit);
}

/* JNI, "Resolving Native Method Names". False for a name that would read as an escape. */
static bool append_mangled(GString *symbol, const char *separator, CfText text)
{
    g_autofree uint16_t *units = g_new(uint16_t, text.length + 1);
    size_t count = cf_mutf8_decode(text, units);

    g_string_append(symbol, separator);
    for (size_t i = 0; i < count; i++) {
        if (units[i] >= '0' && units[i] <= '3' && (i == 0 || units[i - 1] == '/'))
            return false;
        append_mangled_unit(symbol, units[i]);
    }
    return true;
}

static void *find_symbol(VmThread *thread, const VmLoader *loader, const char *symbol)
{
    void *function = loader == vm_boot_loader ? vm_libjava_symbol(symbol) : NULL;

    if (function)
        return function;
    VM_SCOPE(thread);
    VmHandle name = vm_root(thread, vm_new_string(thread, cf_text(symbol)));
    if (!*name)
        return NULL;
    VmValue address = vm_upcall(thread, VM_UPCALL_FIND_NATIVE, loader->object, name);
    return vm_failed(thread) ? NULL : (void *)(uintptr_t)address.j;
}

static CfText parameters_of(const VmMethod *method)
{
    const char *first = method->lk.descriptor->text + 1;

    return (CfText){first, (uint32_t)(strchr(first, ')') - first)};
}

/* Tries the short name, then the one with the parameters. */
static void *find_function(VmThread *thread, const VmMethod *method)
{
    const VmClass *owner = vm_method_owner(method);
    g_autoptr(GString) symbol = g_string_sized_new(128);

    if (!append_mangled(symbol, "Java_", lk_text(owner->lk.name)) ||
        !append_mangled(symbol, "_", lk_text(method->lk.name)))
        return NULL;
    void *function = find_symbol(thread, owner->loader, symbol->str);
    if (function || vm_failed(thread) || !append_mangled(symbol, "__", parameters_of(method)))
        return function;
    return find_symbol(thread, owner->loader, symbol->str);
}

void *vm_look_up_native(VmThread *thread, const VmMethod *method)
{
    void *function = find_function(thread, method);

    if (!function && !vm_failed(thread)) {
        g_autofree char *name = vm_method_name(method);
        vm_throw(thread, VM_UNSATISFIED_LINK_ERROR, "'%s'", name);
    }
    return function;
}
