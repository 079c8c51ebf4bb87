#include "jdk/objects.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/text.h"

VmHandle vm_new_blank(VmThread *thread, VmKnownClass id)
{
    VmClass *cls = vm_known_class(thread, id);

    return cls ? vm_root_result(thread, vm_new(thread, cls)) : NULL;
}

VmHandle vm_new_blank_array(VmThread *thread, VmKnownClass component, size_t length)
{
    VmClass *cls = vm_known_class(thread, component);

    return cls ? vm_root_result(thread, vm_new_array_of(thread, cls, (int32_t)length)) : NULL;
}

VmObject *vm_new_mirror_array(VmThread *thread, const GPtrArray *classes)
{
    VmObject *array = vm_new_array_of(thread, vm_known[VM_CLASS], (int32_t)classes->len);

    for (guint i = 0; array && i < classes->len; i++)
        vm_array_store(array, i, vm_mirror(classes->pdata[i]));
    return array;
}

VmObject *vm_symbol_string(VmThread *thread, const LkSymbol *symbol)
{
    return symbol ? vm_intern_text(thread, lk_text(symbol)) : NULL;
}

const LkSymbol *vm_string_symbol(LkSymbols *symbols, const VmObject *string)
{
    g_autofree char *text = vm_string_to_mutf8(string);

    return text ? lk_intern(symbols, cf_text(text)) : NULL;
}

const LkSymbol *vm_internal_name(const VmObject *string)
{
    g_autofree char *text = vm_string_to_mutf8(string);

    return text ? vm_symbol_of(g_strdelimit(text, ".", '/')) : NULL;
}
