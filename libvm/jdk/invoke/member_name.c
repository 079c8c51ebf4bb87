#include "jdk/invoke/member_name.h"
#include "jdk/objects.h"
#include "jdk/reflection.h"
#include "jdk/stack/traits.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include <jvmkit/descriptor.h>

static void set_target(VmObject *member, const void *target, const VmClass *holder, uint32_t flags,
                       CfRefKind kind)
{
    VM_FIELD(uint32_t, member, vm_offsets.member_flags) = flags | kind << VM_MEMBER_KIND_SHIFT;
    VM_FIELD(uint32_t, member, vm_offsets.member_target) = vm_narrow(target);
    vm_store_ref(member, vm_offsets.member_class, vm_mirror(holder));
}

/* How a call through `holder` dispatches. A method that nothing can override is called directly. */
static CfRefKind dispatch_kind(const VmMethod *method, const VmClass *holder)
{
    if (vm_is_static(method))
        return CF_REF_INVOKE_STATIC;
    if ((method->lk.access & (CF_ACC_PRIVATE | CF_ACC_FINAL)) ||
        (method->lk.owner->access & CF_ACC_FINAL) || vm_is_constructor(method))
        return CF_REF_INVOKE_SPECIAL;
    return lk_is_interface(&holder->lk) ? CF_REF_INVOKE_INTERFACE : CF_REF_INVOKE_VIRTUAL;
}

static void set_method(VmObject *member, VmMethod *method, const VmClass *holder, CfRefKind kind)
{
    uint32_t flags = vm_method_modifiers(method);

    flags |= vm_is_constructor(method) ? VM_MEMBER_IS_CONSTRUCTOR : VM_MEMBER_IS_METHOD;
    if (vm_has_trait(method, VM_TRAIT_CALLER_SENSITIVE))
        flags |= VM_MEMBER_IS_CALLER_SENSITIVE;
    set_target(member, method, holder, flags, kind);
}

void vm_member_name_set_method(VmObject *member, VmMethod *method)
{
    const VmClass *owner = vm_method_owner(method);

    set_method(member, method, owner, dispatch_kind(method, owner));
}

void vm_member_name_set_field(VmObject *member, const VmField *field, bool is_setter)
{
    uint32_t flags = vm_field_modifiers(field) | VM_MEMBER_IS_FIELD;
    bool is_static = field->lk.access & CF_ACC_STATIC;
    CfRefKind getter = is_static ? CF_REF_GET_STATIC : CF_REF_GET_FIELD;
    CfRefKind setter = is_static ? CF_REF_PUT_STATIC : CF_REF_PUT_FIELD;

    if (vm_is_trusted_final(field))
        flags |= VM_MEMBER_IS_TRUSTED_FINAL;
    set_target(member, field, vm_field_owner(field), flags, is_setter ? setter : getter);
}

static void set_resolved_method(VmObject *member, VmMethod *method, const LkReference *reference)
{
    const VmClass *named = vm_class(reference->cls);

    if (reference->kind == CF_REF_INVOKE_SPECIAL)
        set_method(member, method, vm_method_owner(method), CF_REF_INVOKE_SPECIAL);
    else if (reference->kind == CF_REF_INVOKE_VIRTUAL && lk_is_interface(method->lk.owner))
        set_method(member, method, named, CF_REF_INVOKE_VIRTUAL); /* a class inherits it */
    else
        vm_member_name_set_method(member, method);
}

/* Descriptors. */

static void append_class(GString *out, const VmObject *mirror)
{
    const VmClass *cls = vm_mirror_class(mirror);

    if (vm_is_primitive(cls)) {
        g_string_append_c(out, cls->type);
        return;
    }
    if (!vm_is_array(cls))
        g_string_append_c(out, 'L');
    g_string_append_len(out, cls->lk.name->text, cls->lk.name->length);
    if (!vm_is_array(cls))
        g_string_append_c(out, ';');
}

/* `type` is a Class, a MethodType or a String. */
static const LkSymbol *descriptor_of(LkSymbols *lease, const VmObject *type)
{
    if (vm_class_of(type) == vm_known[VM_STRING])
        return vm_string_symbol(lease, type);
    g_autoptr(GString) out = g_string_sized_new(255);

    if (vm_class_of(type) == vm_known[VM_METHOD_TYPE]) {
        const VmObject *parameters = vm_load_ref(type, vm_offsets.type_parameters);
        g_string_append_c(out, '(');
        for (int32_t i = 0; i < vm_array_length(parameters); i++)
            append_class(out, vm_array_load(parameters, (size_t)i));
        g_string_append_c(out, ')');
        type = vm_load_ref(type, vm_offsets.type_result);
    }
    append_class(out, type);
    return lk_intern(lease, (CfText){out->str, (uint32_t)out->len});
}

static void append_basic_type(GString *out, char type)
{
    if (cf_type_is_reference(type))
        g_string_append(out, "Ljava/lang/Object;");
    else
        g_string_append_c(out, strchr("ZBCS", type) ? 'I' : type);
}

/* With Object for each reference and int for each smaller type, so that linkers are shared. */
static const LkSymbol *basic_descriptor(const LkSymbol *descriptor)
{
    g_autoptr(GString) out = g_string_new("(");

    for (CfParameters p = cf_parameters(lk_text(descriptor)); cf_parameters_next(&p);)
        append_basic_type(out, p.type.bytes[0]);
    g_string_append_c(out, ')');
    append_basic_type(out, cf_return_type(lk_text(descriptor)).bytes[0]);
    return vm_symbol_of(out->str);
}

/* Resolution. */

/* The library checks access to a field, and whether it is static, with its own messages. */
static VmField *find_field(VmThread *thread, const LkReference *reference)
{
    const LkField *field = lk_find_field(reference->cls, reference->name, reference->descriptor);

    if (field && field->file)
        return vm_field(field);
    vm_throw(thread, VM_NO_SUCH_FIELD_ERROR, "%s", reference->name->text);
    return NULL;
}

static VmMethod *find_method(VmThread *thread, LkReference reference)
{
    if (reference.kind == CF_REF_NEW_INVOKE_SPECIAL)
        reference.kind = CF_REF_INVOKE_SPECIAL;
    return vm_link_method(thread, &reference);
}

void *vm_find_handle_target(VmThread *thread, const LkReference *reference)
{
    VmClass *cls = vm_class(reference->cls);

    if (cls->lk.file && !vm_link_class(thread, cls))
        return NULL;
    if (vm_is_field_kind(reference->kind))
        return find_field(thread, reference);
    return find_method(thread, *reference);
}

static bool refuse(VmThread *thread, CfRefKind kind)
{
    if (vm_is_field_kind(kind))
        vm_throw(thread, VM_NO_SUCH_FIELD_ERROR, "field resolution failed");
    else
        vm_throw(thread, VM_NO_SUCH_METHOD_ERROR, "method resolution failed");
    return false;
}

static LkReference read_reference(LkSymbols *lease, const VmObject *member)
{
    VmClass *cls = vm_mirror_class(vm_load_ref(member, vm_offsets.member_class));
    CfRefKind kind = vm_member_name_kind(member);

    return (LkReference){
        .cls = vm_is_array(cls) ? &vm_known[VM_OBJECT]->lk : &cls->lk,
        .name = vm_string_symbol(lease, vm_load_ref(member, vm_offsets.member_name)),
        .descriptor = descriptor_of(lease, vm_load_ref(member, vm_offsets.member_type)),
        .kind = kind,
        .is_interface = kind == CF_REF_INVOKE_INTERFACE ||
                        (kind != CF_REF_INVOKE_VIRTUAL && lk_is_interface(&cls->lk)),
    };
}

static bool resolve_method(VmThread *thread, VmHandle member, LkReference *reference,
                           VmClass *caller, bool is_public)
{
    reference->from = caller && !is_public ? &caller->lk : NULL;
    VmMethod *method = vm_find_handle_target(thread, reference);

    if (method && caller && is_public && !(method->lk.access & CF_ACC_PUBLIC)) {
        reference->from = &caller->lk; /* for the error that says why it is out of reach */
        method = vm_find_handle_target(thread, reference);
    }
    if (!method)
        return false;
    /* Of the signature-polymorphic methods, the others need an appendix and have no one target. */
    if (lk_is_signature_polymorphic(&method->lk))
        method = vm_linker_method(reference->name, basic_descriptor(reference->descriptor));
    if (!method)
        return refuse(thread, reference->kind);
    set_resolved_method(vm_deref(member), method, reference);
    return true;
}

bool vm_member_name_resolve(VmThread *thread, VmHandle member, VmClass *caller, bool is_public)
{
    if (vm_member_name_target(vm_deref(member)))
        return true;
    VM_LEASE(lease);
    LkReference reference = read_reference(lease, vm_deref(member));

    if (!reference.cls->file || g_str_equal(reference.name->text, "<clinit>"))
        return refuse(thread, reference.kind);
    if (!vm_is_field_kind(reference.kind))
        return resolve_method(thread, member, &reference, caller, is_public);
    const VmField *field = vm_find_handle_target(thread, &reference);
    if (field)
        vm_member_name_set_field(vm_deref(member), field, reference.kind >= CF_REF_PUT_FIELD);
    return field != NULL;
}
