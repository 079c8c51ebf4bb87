/* What the files of core reflection share. */
#pragma once
#include "jdk/bindings.h"
#include "jdk/objects.h"
#include "jdk/reflection.h"

/* An attribute of the class itself. NULL when it is absent, as for arrays and primitives. */
VM_INLINE const CfAttribute *vm_class_attribute(const VmClass *cls, CfAttributeKind kind)
{
    return cls->lk.file ? cf_attribute_find(cls->lk.file->attributes, kind) : NULL;
}

/* The length of an attribute that is a table, or 0 for NULL. */
VM_INLINE uint16_t vm_table_attribute_length(const CfAttribute *table)
{
    return table ? cf_u2(table->data) : 0;
}

/* Entry `n` of a table of pool indices. */
VM_INLINE uint16_t vm_table_attribute_index(const CfAttribute *table, size_t n)
{
    return cf_u2(table->data + 2 + 2 * n);
}

/* These two give null for a NULL attribute. */

/* Its body as a byte[]. */
VmObject *vm_attribute_bytes(VmThread *thread, const CfAttribute *attribute);
/* The text of a Signature attribute of `cls` or one of its members. */
VmObject *vm_signature_string(VmThread *thread, const VmClass *cls, const CfAttribute *signature);

/* Fails with IllegalArgumentException unless the tag of the entry is in the bit set `tags`. */
bool vm_check_pool_entry(VmThread *thread, const CfClass *file, int32_t index, uint32_t tags);

/* The builtins that spare the hottest natives their trip through JNI. */
extern const VmBinding vm_method_accessor_bindings[];
extern const VmBinding vm_constructor_accessor_bindings[];
extern const VmBinding vm_reflect_array_bindings[];
extern const VmBinding vm_class_query_bindings[];
extern const VmBinding vm_access_flags_bindings[];
