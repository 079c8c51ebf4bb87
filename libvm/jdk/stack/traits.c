#include "jdk/stack/traits.h"
#include "jdk/known.h"
#include "jdk/reflection.h"
#include "runtime/loaders.h"

bool vm_is_annotated(const VmMethod *method, const char *descriptor)
{
    const VmClass *owner = vm_method_owner(method);

    return method->lk.file && vm_loader_is_privileged(owner->loader) &&
           cf_has_annotation(owner->lk.file, method->lk.file->attributes, descriptor);
}

static bool is_named(const VmMethod *method, const char *name)
{
    return g_str_equal(method->lk.name->text, name);
}

static bool is_hidden(const VmMethod *method)
{
    return method->linker || vm_method_owner(method)->is_hidden ||
           vm_is_annotated(method, "Ljdk/internal/vm/annotation/Hidden;");
}

static bool forwards(const VmMethod *method)
{
    const VmClass *owner = vm_method_owner(method), *accessor = vm_known[VM_METHOD_ACCESSOR];

    return method->linker || (owner == vm_known[VM_METHOD] && is_named(method, "invoke")) ||
           (accessor && vm_is_subtype(owner, accessor)) ||
           vm_is_annotated(method, "Ljava/lang/invoke/LambdaForm$Compiled;");
}

uint8_t vm_find_traits(VmMethod *method)
{
    uint8_t traits = VM_TRAITS_KNOWN;

    if (is_hidden(method))
        traits |= VM_TRAIT_HIDDEN;
    if (vm_is_annotated(method, "Ljdk/internal/reflect/CallerSensitive;"))
        traits |= VM_TRAIT_CALLER_SENSITIVE;
    if (forwards(method))
        traits |= VM_TRAIT_FORWARDS;
    if (vm_is_constructor(method))
        traits |= VM_TRAIT_CONSTRUCTOR;
    if (is_named(method, "fillInStackTrace"))
        traits |= VM_TRAIT_FILLS_TRACE;
    if (vm_method_owner(method) == vm_known[VM_ACCESS_CONTROLLER] &&
        is_named(method, "executePrivileged"))
        traits |= VM_TRAIT_PRIVILEGED;
    atomic_store_explicit(&method->traits, traits, memory_order_relaxed);
    return traits;
}
