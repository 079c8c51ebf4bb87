/* The natives of java.lang.invoke. MethodHandleNatives.getMembers and copyOutBootstrapArguments
 * stay unbound: nothing calls the first, and bootstrap arguments are always passed whole. */
#include "jdk/bindings.h"
#include "jdk/invoke/member_name.h"
#include "jdk/objects.h"
#include "jdk/reflection.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/plugins.h"

enum { LOOKUP_UNCONDITIONAL = 0x20, LOOKUP_TRUSTED = -1 };

/* init(MemberName, Member). A signature-polymorphic method is left for the library to handle. */
static VmValue init(VmThread *thread G_GNUC_UNUSED, VmValue *args)
{
    VmObject *member = vm_decode(args[0].ref);
    const VmObject *reflected = vm_decode(args[1].ref);

    if (vm_class_of(reflected) == vm_known[VM_REFLECTED_FIELD])
        vm_member_name_set_field(member, vm_reflected_field(reflected), false);
    else if (!lk_is_signature_polymorphic(&vm_reflected_method(reflected)->lk))
        vm_member_name_set_method(member, vm_reflected_method(reflected));
    return VM_VOID;
}

static bool fill_if_null(VmThread *thread, VmHandle member, size_t offset, const LkSymbol *text)
{
    return vm_load_ref(vm_deref(member), offset) ||
           vm_set_field(thread, member, offset, vm_symbol_string(thread, text));
}

/* Fills in the name and the descriptor of a resolved member. */
static VmValue expand(VmThread *thread, VmValue *args)
{
    VmHandle member = &args[0].ref;
    const LkMethod *method = vm_member_name_target(vm_deref(member));
    const LkField *field = vm_member_name_target(vm_deref(member));
    bool is_field = vm_member_name_flags(vm_deref(member)) & VM_MEMBER_IS_FIELD;

    if (!method)
        vm_throw(thread, VM_INTERNAL_ERROR, "nothing to expand");
    else if (fill_if_null(thread, member, vm_offsets.member_name,
                          is_field ? field->name : method->name))
        fill_if_null(thread, member, vm_offsets.member_type,
                     is_field ? field->descriptor : method->descriptor);
    return VM_VOID;
}

/* resolve(MemberName, Class caller, int lookupMode, boolean speculative) */
static VmValue resolve(VmThread *thread, VmValue *args)
{
    VmClass *caller = args[1].ref ? vm_mirror_class(vm_decode(args[1].ref)) : NULL;
    bool is_public = args[2].i != LOOKUP_TRUSTED && (args[2].i & LOOKUP_UNCONDITIONAL);

    if (vm_member_name_resolve(thread, &args[0].ref, caller, is_public))
        return vm_ref(args[0].ref);
    if (args[3].i && vm_pending_is(thread, VM_LINKAGE_ERROR))
        vm_catch(thread);
    return vm_ref(0);
}

static const VmField *resolved_field(VmThread *thread, const VmValue *args)
{
    const VmObject *member = vm_decode(args[0].ref);

    if ((vm_member_name_flags(member) & VM_MEMBER_IS_FIELD) && vm_member_name_target(member))
        return vm_member_name_target(member);
    vm_throw(thread, VM_INTERNAL_ERROR, "a resolved field is required");
    return NULL;
}

static VmValue field_offset(VmThread *thread, VmValue *args)
{
    const VmField *field = resolved_field(thread, args);

    return field ? vm_long(field->lk.offset) : VM_VOID;
}

static VmValue static_field_base(VmThread *thread, VmValue *args)
{
    const VmField *field = resolved_field(thread, args);

    return field ? vm_object_value(vm_mirror(vm_field_owner(field))) : VM_VOID;
}

/* The offset of a field, the table index of a method that dispatches, or else -1. */
static int64_t member_index(const VmObject *member)
{
    CfRefKind kind = vm_member_name_kind(member);

    if (vm_is_field_kind(kind))
        return ((const LkField *)vm_member_name_target(member))->offset;
    if (kind == CF_REF_INVOKE_VIRTUAL || kind == CF_REF_INVOKE_INTERFACE)
        return ((const LkMethod *)vm_member_name_target(member))->index;
    return -1;
}

/* For the library's assertions: the index, then a field's class or a method's MemberName. */
static VmValue member_info(VmThread *thread, VmValue *args)
{
    VmValue index = vm_long(member_index(vm_decode(args[0].ref)));
    VmHandle info = vm_new_blank_array(thread, VM_OBJECT, 2);

    if (!info || !vm_set_element(thread, info, 0, vm_box(thread, 'J', index)))
        return VM_VOID;
    const VmObject *member = vm_decode(args[0].ref);
    bool is_field = vm_member_name_flags(member) & VM_MEMBER_IS_FIELD;
    vm_array_store(vm_deref(info), 1,
                   is_field ? vm_load_ref(member, vm_offsets.member_class) : member);
    return vm_ref(*info);
}

static VmValue set_call_site_target(VmThread *thread, VmValue *args)
{
    vm_store(vm_decode(args[0].ref), vm_offsets.site_target, 'L', args[1], true);
    vm_report_change(thread, VM_CHANGED_CALL_SITE, &args[0].ref);
    return VM_VOID;
}

/* Only an invoke instruction can link a signature-polymorphic method. */
static VmValue refuse_reflective_call(VmThread *thread, VmValue *args G_GNUC_UNUSED)
{
    const LkMethod *method = &thread->entry->native->lk;

    vm_throw(thread, VM_UNSUPPORTED_OPERATION_EXCEPTION, "%s.%s cannot be invoked reflectively",
             strrchr(method->owner->name->text, '/') + 1, method->name->text);
    return VM_VOID;
}

static const VmBinding natives[] = {
    {"init", .builtin = init},
    {"expand", .builtin = expand},
    {"resolve", .builtin = resolve},
    {"objectFieldOffset", .builtin = field_offset},
    {"staticFieldOffset", .builtin = field_offset},
    {"staticFieldBase", .builtin = static_field_base},
    {"getMemberVMInfo", .builtin = member_info},
    {"setCallSiteTargetNormal", .builtin = set_call_site_target},
    {"setCallSiteTargetVolatile", .builtin = set_call_site_target},
    {"registerNatives", .builtin = vm_do_nothing},
    {"clearCallSiteContext", .builtin = vm_do_nothing},
    {"getNamedCon", .builtin = vm_do_nothing}, /* the VM offers no constants to compare */
    {0},
};

// clang-format off
#define POLYMORPHIC(name) {name, .builtin = refuse_reflective_call}
#define WITH_ORDERS(name) POLYMORPHIC(name), POLYMORPHIC(name "Acquire"), POLYMORPHIC(name "Release")

static const VmBinding method_handle[] = {POLYMORPHIC("invoke"), POLYMORPHIC("invokeExact"), {0}};

static const VmBinding var_handle[] = {
    POLYMORPHIC("get"), POLYMORPHIC("getVolatile"), POLYMORPHIC("getOpaque"),
    POLYMORPHIC("set"), POLYMORPHIC("setVolatile"), POLYMORPHIC("setOpaque"),
    POLYMORPHIC("getAcquire"), POLYMORPHIC("setRelease"),
    POLYMORPHIC("compareAndSet"), WITH_ORDERS("compareAndExchange"),
    POLYMORPHIC("weakCompareAndSetPlain"), WITH_ORDERS("weakCompareAndSet"),
    WITH_ORDERS("getAndSet"), WITH_ORDERS("getAndAdd"),
    WITH_ORDERS("getAndBitwiseOr"), WITH_ORDERS("getAndBitwiseAnd"), WITH_ORDERS("getAndBitwiseXor"),
    {0},
};
// clang-format on

const VmClassBindings vm_handle_bindings[] = {
    {"java/lang/invoke/MethodHandleNatives", natives},
    {"java/lang/invoke/MethodHandle", method_handle},
    {"java/lang/invoke/VarHandle", var_handle},
    {0},
};
