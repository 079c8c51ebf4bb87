/* java.lang.invoke.MemberName: the library's reference to a field or a method. */
#pragma once
#include "jdk/known.h"
#include <jvmkit/object.h>

/* MemberName.flags, above the modifiers. */
enum {
    VM_MEMBER_IS_METHOD = 1 << 16,
    VM_MEMBER_IS_CONSTRUCTOR = 1 << 17,
    VM_MEMBER_IS_FIELD = 1 << 18,
    VM_MEMBER_IS_CALLER_SENSITIVE = 1 << 20,
    VM_MEMBER_IS_TRUSTED_FINAL = 1 << 21,
    VM_MEMBER_KIND_SHIFT = 24,
};

VM_INLINE bool vm_is_field_kind(CfRefKind kind)
{
    return kind <= CF_REF_PUT_STATIC;
}

/* Nothing in this group collects. */

VM_INLINE uint32_t vm_member_name_flags(const VmObject *member)
{
    return VM_FIELD(uint32_t, member, vm_offsets.member_flags);
}

VM_INLINE CfRefKind vm_member_name_kind(const VmObject *member)
{
    return vm_member_name_flags(member) >> VM_MEMBER_KIND_SHIFT & 0xf;
}

/* Its VmMethod or VmField; NULL until it is resolved. */
VM_INLINE void *vm_member_name_target(const VmObject *member)
{
    return vm_widen(VM_FIELD(uint32_t, member, vm_offsets.member_target));
}

/* These resolve it to a known member. Its name and type are filled in when the library asks. */
void vm_member_name_set_method(VmObject *member, VmMethod *method);
void vm_member_name_set_field(VmObject *member, const VmField *field, bool is_setter);

/* MethodHandleNatives.resolve. `caller` may be NULL. A public lookup stands for no class, and so
 * binds no loader. Fails with a LinkageError. */
bool vm_member_name_resolve(VmThread *thread, VmHandle member, VmClass *caller, bool is_public);

/* The VmMethod or VmField that a handle for `reference` would use. Fails with a LinkageError. */
void *vm_find_handle_target(VmThread *thread, const LkReference *reference);
