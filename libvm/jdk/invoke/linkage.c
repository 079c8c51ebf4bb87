/* The up-calls of handles.h. */
#include "jdk/handles.h"
#include "jdk/invoke/member_name.h"
#include "jdk/invoke/shortcuts.h"
#include "jdk/objects.h"
#include "jdk/reflection.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/text.h"
#include "runtime/threads.h"
#include <jvmkit/descriptor.h>

/* More handles than one level of nested constants takes, with the calls that it makes. */
enum { HANDLE_HEADROOM = 1024 };

/* What a bootstrap method is called with (JVMS 5.4.3.6). */
typedef struct {
    VmHandle method, name, type, arguments;
} Bootstrap;

static VmObject *result_object(const VmThread *thread, VmValue result)
{
    return vm_failed(thread) ? NULL : vm_decode(result.ref);
}

VmClass *vm_resolve_type(VmThread *thread, VmClass *from, CfText descriptor)
{
    VmClass *cls = vm_load_type(thread, from->loader, descriptor);

    return cls && (vm_is_primitive(cls) || vm_check_class_access(thread, from, cls)) ? cls : NULL;
}

bool vm_resolve_signature(VmThread *thread, VmClass *from, CfText descriptor,
                          VmSignature *signature)
{
    if (cf_parameter_count(descriptor) >= G_N_ELEMENTS(signature->parameters))
        return false;
    signature->descriptor = descriptor;
    signature->count = 0;
    for (CfParameters p = cf_parameters(descriptor); cf_parameters_next(&p);)
        if (!(signature->parameters[signature->count++] = vm_resolve_type(thread, from, p.type)))
            return false;
    signature->result = vm_resolve_type(thread, from, cf_return_type(descriptor));
    return signature->result != NULL;
}

static VmObject *resolve_type(VmThread *thread, VmClass *from, CfText descriptor)
{
    return vm_mirror_or_null(vm_resolve_type(thread, from, descriptor));
}

static VmObject *resolve_method_type(VmThread *thread, VmClass *from, CfText descriptor)
{
    VM_SCOPE(thread);
    VmHandle parameters = vm_new_blank_array(thread, VM_CLASS, cf_parameter_count(descriptor));
    size_t count = 0;

    if (!parameters)
        return NULL;
    for (CfParameters p = cf_parameters(descriptor); cf_parameters_next(&p);)
        if (!vm_set_element(thread, parameters, count++, resolve_type(thread, from, p.type)))
            return NULL;
    VmHandle result =
        vm_root_result(thread, resolve_type(thread, from, cf_return_type(descriptor)));
    if (!result)
        return NULL;
    return result_object(thread, vm_upcall(thread, VM_UPCALL_FIND_METHOD_TYPE, result, parameters));
}

/* Roots the name of a member, and its type as a MethodType or a Class. */
static bool resolve_name_and_type(VmThread *thread, VmClass *from, CfText name_text,
                                  CfText descriptor, VmHandle *name, VmHandle *type)
{
    *name = vm_root_result(thread, vm_intern_text(thread, name_text));
    if (!*name)
        return false;
    *type = vm_root_result(thread, descriptor.bytes[0] == '('
                                       ? resolve_method_type(thread, from, descriptor)
                                       : resolve_type(thread, from, descriptor));
    return *type != NULL;
}

/* JVMS 5.4.3.5. The member is resolved here first, so that it fails as an instruction would. */
static VmObject *resolve_method_handle(VmThread *thread, VmClass *from, uint16_t index)
{
    VM_SCOPE(thread);
    const CfClass *file = from->lk.file;
    CfRefKind kind = cf_handle_kind(file, index);
    LkReference reference;
    VmHandle name, type;

    if (!vm_pool_reference(thread, from, cf_handle_member(file, index), kind, &reference) ||
        !resolve_name_and_type(thread, from, lk_text(reference.name), lk_text(reference.descriptor),
                               &name, &type) ||
        !vm_find_handle_target(thread, &reference))
        return NULL;
    return result_object(thread, vm_upcall(thread, VM_UPCALL_LINK_HANDLE_CONSTANT, from->mirror,
                                           (int)kind, vm_class(reference.cls)->mirror, name, type));
}

/* The first character of the descriptor of a loadable constant. */
static char constant_type(const CfClass *file, uint16_t index)
{
    switch (cf_tag(file, index)) {
    case CF_TAG_INTEGER:
        return 'I';
    case CF_TAG_FLOAT:
        return 'F';
    case CF_TAG_LONG:
        return 'J';
    case CF_TAG_DOUBLE:
        return 'D';
    case CF_TAG_DYNAMIC:
        return cf_ref_descriptor(file, index).bytes[0];
    default:
        return 'L';
    }
}

/* It may be null; the caller checks vm_failed. */
static VmObject *boxed_constant(VmThread *thread, VmClass *from, uint16_t index)
{
    VmValue value;
    VmHandle root;

    if (!vm_resolve_constant(thread, from, index, &value, &root))
        return NULL;
    return vm_box(thread, constant_type(from->lk.file, index), value);
}

/* The library wants null for no arguments, a lone one that is not null or an array by itself, and
 * otherwise an Object[]. The caller checks vm_failed. */
static VmObject *resolve_arguments(VmThread *thread, VmClass *from, const CfBootstrap *row)
{
    VM_SCOPE(thread);
    size_t count = row->argument_count;
    VmHandle arguments = count ? vm_new_blank_array(thread, VM_OBJECT, count) : NULL;

    if (!arguments)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (!vm_set_element(thread, arguments, i,
                            boxed_constant(thread, from, cf_u2(row->arguments + 2 * i))))
            return NULL;
    VmObject *first = vm_array_load(vm_deref(arguments), 0);
    return count == 1 && first && !vm_is_array(vm_class_of(first)) ? first : vm_deref(arguments);
}

/* A constant that is its own argument recurses without a Java call to notice it. */
static bool check_recursion(VmThread *thread)
{
    if ((const char *)__builtin_frame_address(0) > thread->c_stack_limit &&
        thread->handle_limit - thread->handle_top > HANDLE_HEADROOM)
        return true;
    vm_throw_stack_overflow(thread);
    return false;
}

/* For the Dynamic or InvokeDynamic at `index`. The handles are in the caller's scope. */
static bool resolve_bootstrap(VmThread *thread, VmClass *from, uint16_t index, Bootstrap *bootstrap)
{
    const CfClass *file = from->lk.file;
    const CfBootstrap *row = &file->bootstraps[cf_first(file, index)];

    if (!check_recursion(thread))
        return false;
    bootstrap->method = vm_root_result(thread, boxed_constant(thread, from, row->handle_index));
    if (!bootstrap->method ||
        !resolve_name_and_type(thread, from, cf_ref_name(file, index),
                               cf_ref_descriptor(file, index), &bootstrap->name, &bootstrap->type))
        return false;
    bootstrap->arguments = vm_root(thread, resolve_arguments(thread, from, row));
    return !vm_failed(thread);
}

/* An Error passes; any other exception becomes the cause of a BootstrapMethodError. */
static bool fail_bootstrap(VmThread *thread)
{
    if (!vm_pending_is(thread, VM_ERROR))
        vm_wrap_pending(thread, VM_UPCALL_NEW_BOOTSTRAP_ERROR);
    return false;
}

/* Takes the MemberName that an up-call returned, and the appendix that it left in `box`. */
static bool take_invoker(VmThread *thread, VmValue member, VmHandle box, VmInvoker *invoker)
{
    if (vm_failed(thread))
        return false;
    invoker->method = vm_member_name_target(vm_decode(member.ref));
    *invoker->appendix = vm_encode(vm_array_load(vm_deref(box), 0));
    return vm_initialize(thread, vm_method_owner(invoker->method));
}

bool vm_link_call_site(VmThread *thread, VmClass *from, uint16_t index, VmInvoker *invoker)
{
    invoker->appendix = vm_root(thread, NULL);
    if (vm_link_by_shortcut(thread, from, index, invoker))
        return true;
    VM_SCOPE(thread);
    VmHandle box = vm_failed(thread) ? NULL : vm_new_blank_array(thread, VM_OBJECT, 1);
    Bootstrap bootstrap;

    if (!box || !resolve_bootstrap(thread, from, index, &bootstrap))
        return fail_bootstrap(thread);
    VmValue member =
        vm_upcall(thread, VM_UPCALL_LINK_CALL_SITE, from->mirror, (int)index, bootstrap.method,
                  bootstrap.name, bootstrap.type, bootstrap.arguments, box);
    return take_invoker(thread, member, box, invoker) || fail_bootstrap(thread);
}

bool vm_link_polymorphic(VmThread *thread, const LkReference *reference, VmInvoker *invoker)
{
    invoker->appendix = vm_root(thread, NULL);
    VM_SCOPE(thread);
    VmClass *from = vm_class(reference->from);
    const VmClass *owner = vm_class(reference->cls);
    VmHandle box = vm_new_blank_array(thread, VM_OBJECT, 1), name, type;

    if (!box || !resolve_name_and_type(thread, from, lk_text(reference->name),
                                       lk_text(reference->descriptor), &name, &type))
        return false;
    while (owner != vm_known[VM_METHOD_HANDLE] && owner != vm_known[VM_VAR_HANDLE])
        owner = vm_super(owner);
    VmValue member = vm_upcall(thread, VM_UPCALL_LINK_METHOD, from->mirror,
                               (int)CF_REF_INVOKE_VIRTUAL, owner->mirror, name, type, box);
    return take_invoker(thread, member, box, invoker);
}

static bool link_dynamic_constant(VmThread *thread, VmClass *from, uint16_t index, VmValue *value)
{
    VM_SCOPE(thread);
    Bootstrap bootstrap;

    if (!resolve_bootstrap(thread, from, index, &bootstrap))
        return fail_bootstrap(thread);
    *value = vm_upcall(thread, VM_UPCALL_LINK_DYNAMIC_CONSTANT, from->mirror, (int)index,
                       bootstrap.method, bootstrap.name, bootstrap.type, bootstrap.arguments);
    if (vm_failed(thread))
        return fail_bootstrap(thread);
    /* The library has converted a primitive to the box of the declared type. */
    if (!cf_type_is_reference(constant_type(from->lk.file, index)))
        vm_unbox(vm_decode(value->ref), value);
    return true;
}

bool vm_link_constant(VmThread *thread, VmClass *from, uint16_t index, VmValue *value)
{
    const CfClass *file = from->lk.file;

    if (cf_tag(file, index) == CF_TAG_DYNAMIC)
        return link_dynamic_constant(thread, from, index, value);
    *value = vm_object_value(cf_tag(file, index) == CF_TAG_METHOD_TYPE
                                 ? resolve_method_type(thread, from, cf_name(file, index))
                                 : resolve_method_handle(thread, from, index));
    return !vm_failed(thread);
}
