/* The Method, Constructor, Field, Parameter and RecordComponent objects of a class.
 * The `slot` of the first three is the narrowed VmMethod or VmField. */
#include "jdk/reflect/internal.h"
#include "jni/env.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/text.h"
#include <jvmkit/descriptor.h>

/* The flags that JVMS 4.5 and 4.6 assign. */
enum { FIELD_MODIFIERS = 0x50df, METHOD_MODIFIERS = 0x1dff };

typedef struct {
    uint32_t cls, slot, parameters, exceptions, modifiers;
    uint32_t signature, annotations, parameter_annotations;
} ExecutableOffsets;

#define AS_VALUE(id, member, ...) vm_offsets.member,
#define EXECUTABLE_OFFSETS(prefix) ((ExecutableOffsets){VM_EXECUTABLE_FIELDS(AS_VALUE, , prefix)})

static const CfAttribute *member_attribute(const CfMember *member, CfAttributeKind kind)
{
    return member ? cf_attribute_find(member->attributes, kind) : NULL;
}

VmObject *vm_attribute_bytes(VmThread *thread, const CfAttribute *attribute)
{
    return attribute ? vm_new_byte_array(thread, attribute->data, attribute->length) : NULL;
}

VmObject *vm_signature_string(VmThread *thread, const VmClass *cls, const CfAttribute *signature)
{
    return signature ? vm_new_string(thread, cf_utf8(cls->lk.file, cf_u2(signature->data))) : NULL;
}

static VmObject *member_bytes(VmThread *thread, const CfMember *member, CfAttributeKind kind)
{
    return vm_attribute_bytes(thread, member_attribute(member, kind));
}

static VmObject *member_signature(VmThread *thread, const VmClass *cls, const CfMember *member)
{
    return vm_signature_string(thread, cls, member_attribute(member, CF_ATTR_SIGNATURE));
}

static VmObject *type_mirror(VmThread *thread, const VmClass *user, CfText descriptor)
{
    return vm_mirror_or_null(vm_load_type(thread, user->loader, descriptor));
}

/* Before version 49, an attribute stood for the flag. */
static uint16_t synthetic_flag(const CfMember *member)
{
    return member_attribute(member, CF_ATTR_SYNTHETIC) ? CF_ACC_SYNTHETIC : 0;
}

uint16_t vm_method_modifiers(const VmMethod *method)
{
    return (method->lk.access & METHOD_MODIFIERS) | synthetic_flag(method->lk.file);
}

uint16_t vm_field_modifiers(const VmField *field)
{
    return (field->lk.access & FIELD_MODIFIERS) | synthetic_flag(field->lk.file);
}

bool vm_is_trusted_final(const VmField *field)
{
    const VmClass *owner = vm_field_owner(field);

    return (field->lk.access & CF_ACC_FINAL) &&
           ((field->lk.access & CF_ACC_STATIC) || owner->is_hidden || vm_is_record(owner));
}

static VmObject *parameter_types(VmThread *thread, const VmMethod *method)
{
    VM_SCOPE(thread);
    CfText descriptor = lk_text(method->lk.descriptor);
    VmHandle types = vm_new_blank_array(thread, VM_CLASS, cf_parameter_count(descriptor));
    size_t count = 0;

    for (CfParameters p = cf_parameters(descriptor); types && cf_parameters_next(&p);)
        if (!vm_set_element(thread, types, count++,
                            type_mirror(thread, vm_method_owner(method), p.type)))
            return NULL;
    return vm_deref(types);
}

static VmObject *exception_types(VmThread *thread, const VmMethod *method)
{
    VM_SCOPE(thread);
    const CfAttribute *table = member_attribute(method->lk.file, CF_ATTR_EXCEPTIONS);
    size_t count = vm_table_attribute_length(table);
    VmHandle types = vm_new_blank_array(thread, VM_CLASS, count);

    for (size_t i = 0; types && i < count; i++) {
        const VmClass *type =
            vm_resolve_class(thread, vm_method_owner(method), vm_table_attribute_index(table, i));
        if (!vm_set_element(thread, types, i, vm_mirror_or_null(type)))
            return NULL;
    }
    return vm_deref(types);
}

static bool fill_executable(VmThread *thread, VmHandle object, ExecutableOffsets at,
                            const VmMethod *method)
{
    const VmClass *owner = vm_method_owner(method);
    const CfMember *file = method->lk.file;

    VM_FIELD(uint32_t, vm_deref(object), at.slot) = vm_narrow(method);
    VM_FIELD(int32_t, vm_deref(object), at.modifiers) = vm_method_modifiers(method);
    return vm_set_field(thread, object, at.cls, vm_mirror(owner)) &&
           vm_set_field(thread, object, at.parameters, parameter_types(thread, method)) &&
           vm_set_field(thread, object, at.exceptions, exception_types(thread, method)) &&
           vm_set_field(thread, object, at.signature, member_signature(thread, owner, file)) &&
           vm_set_field(thread, object, at.annotations,
                        member_bytes(thread, file, CF_ATTR_VISIBLE_ANNOTATIONS)) &&
           vm_set_field(thread, object, at.parameter_annotations,
                        member_bytes(thread, file, CF_ATTR_VISIBLE_PARAMETER_ANNOTATIONS));
}

static bool fill_method(VmThread *thread, VmHandle object, const VmMethod *method)
{
    CfText result = cf_return_type(lk_text(method->lk.descriptor));

    return fill_executable(thread, object, EXECUTABLE_OFFSETS(method), method) &&
           vm_set_field(thread, object, vm_offsets.method_return_type,
                        type_mirror(thread, vm_method_owner(method), result)) &&
           vm_set_field(thread, object, vm_offsets.method_name,
                        vm_symbol_string(thread, method->lk.name)) &&
           vm_set_field(thread, object, vm_offsets.method_default,
                        member_bytes(thread, method->lk.file, CF_ATTR_ANNOTATION_DEFAULT));
}

VmObject *vm_reflect_method(VmThread *thread, VmMethod *method)
{
    VM_SCOPE(thread);
    bool is_constructor = vm_is_constructor(method);
    VmHandle object = vm_new_blank(thread, is_constructor ? VM_CONSTRUCTOR : VM_METHOD);

    if (!object)
        return NULL;
    bool is_filled = is_constructor
                         ? fill_executable(thread, object, EXECUTABLE_OFFSETS(constructor), method)
                         : fill_method(thread, object, method);
    return is_filled ? vm_deref(object) : NULL;
}

VmObject *vm_reflect_field(VmThread *thread, VmField *field)
{
    VM_SCOPE(thread);
    const VmClass *owner = vm_field_owner(field);
    VmHandle object = vm_new_blank(thread, VM_REFLECTED_FIELD);

    if (!object)
        return NULL;
    VM_FIELD(uint32_t, vm_deref(object), vm_offsets.field_slot) = vm_narrow(field);
    VM_FIELD(int32_t, vm_deref(object), vm_offsets.field_modifiers) = vm_field_modifiers(field);
    VM_FIELD(bool, vm_deref(object), vm_offsets.field_trusted_final) = vm_is_trusted_final(field);
    bool is_filled =
        vm_set_field(thread, object, vm_offsets.field_class, vm_mirror(owner)) &&
        vm_set_field(thread, object, vm_offsets.field_name,
                     vm_symbol_string(thread, field->lk.name)) &&
        vm_set_field(thread, object, vm_offsets.field_type,
                     type_mirror(thread, owner, lk_text(field->lk.descriptor))) &&
        vm_set_field(thread, object, vm_offsets.field_signature,
                     member_signature(thread, owner, field->lk.file)) &&
        vm_set_field(thread, object, vm_offsets.field_annotations,
                     member_bytes(thread, field->lk.file, CF_ATTR_VISIBLE_ANNOTATIONS));
    return is_filled ? vm_deref(object) : NULL;
}

VmMethod *vm_reflected_method(const VmObject *executable)
{
    bool is_method = vm_class_of(executable) == vm_known[VM_METHOD];

    return vm_widen(VM_FIELD(uint32_t, executable,
                             is_method ? vm_offsets.method_slot : vm_offsets.constructor_slot));
}

VmField *vm_reflected_field(const VmObject *field)
{
    return vm_widen(VM_FIELD(uint32_t, field, vm_offsets.field_slot));
}

/* Declared members, in the order of the class file. */

static bool link_for_reflection(VmThread *thread, VmClass *cls)
{
    return !cls->lk.file || vm_link_class(thread, cls);
}

static bool lists_method(const VmMethod *method, VmKnownClass kind, bool public_only)
{
    if (public_only && !(method->lk.access & CF_ACC_PUBLIC))
        return false;
    return kind == VM_CONSTRUCTOR ? vm_is_constructor(method) : method->lk.name->text[0] != '<';
}

/* `kind` is VM_METHOD or VM_CONSTRUCTOR. */
static jobjectArray declared_methods(VmThread *thread, VmClass *cls, VmKnownClass kind,
                                     bool public_only)
{
    size_t count = 0;

    if (!link_for_reflection(thread, cls))
        return NULL;
    for (uint32_t i = 0; i < cls->lk.method_count; i++)
        count += lists_method(vm_method(cls->lk.methods[i]), kind, public_only);
    VmHandle array = vm_new_blank_array(thread, kind, count);
    for (size_t i = 0, filled = 0; array && filled < count; i++) {
        VmMethod *method = vm_method(cls->lk.methods[i]);
        if (lists_method(method, kind, public_only) &&
            !vm_set_element(thread, array, filled++, vm_reflect_method(thread, method)))
            return NULL;
    }
    return (jobjectArray)array;
}

VM_EXPORT(jobjectArray, JVM_GetClassDeclaredMethods, JNIEnv *env, jclass cls, jboolean public_only)
{
    VM_ENTER(thread, env);
    return declared_methods(thread, vm_unwrap_class(cls), VM_METHOD, public_only);
}

VM_EXPORT(jobjectArray, JVM_GetClassDeclaredConstructors, JNIEnv *env, jclass cls,
          jboolean public_only)
{
    VM_ENTER(thread, env);
    return declared_methods(thread, vm_unwrap_class(cls), VM_CONSTRUCTOR, public_only);
}

static bool lists_field(const LkField *field, bool public_only)
{
    return field->file && (!public_only || (field->access & CF_ACC_PUBLIC));
}

VM_EXPORT(jobjectArray, JVM_GetClassDeclaredFields, JNIEnv *env, jclass mirror,
          jboolean public_only)
{
    VM_ENTER(thread, env);
    VmClass *cls = vm_unwrap_class(mirror);
    size_t count = 0;

    if (!link_for_reflection(thread, cls))
        return NULL;
    for (uint32_t i = 0; i < cls->lk.field_count; i++)
        count += lists_field(cls->lk.fields[i], public_only);
    VmHandle array = vm_new_blank_array(thread, VM_REFLECTED_FIELD, count);
    for (size_t i = 0, filled = 0; array && filled < count; i++) {
        const LkField *field = cls->lk.fields[i];
        if (lists_field(field, public_only) &&
            !vm_set_element(thread, array, filled++, vm_reflect_field(thread, vm_field(field))))
            return NULL;
    }
    return (jobjectArray)array;
}

VM_EXPORT(jbyteArray, JVM_GetMethodTypeAnnotations, JNIEnv *env, jobject executable)
{
    VM_ENTER(thread, env);
    const CfMember *file = vm_reflected_method(vm_unwrap(executable))->lk.file;

    return vm_local(thread, member_bytes(thread, file, CF_ATTR_VISIBLE_TYPE_ANNOTATIONS));
}

VM_EXPORT(jbyteArray, JVM_GetFieldTypeAnnotations, JNIEnv *env, jobject field)
{
    VM_ENTER(thread, env);
    const CfMember *file = vm_reflected_field(vm_unwrap(field))->lk.file;

    return vm_local(thread, member_bytes(thread, file, CF_ATTR_VISIBLE_TYPE_ANNOTATIONS));
}

/* Row `index` of MethodParameters, whose names are checked only now (JVMS 4.7.24). */
static VmObject *new_parameter(VmThread *thread, VmHandle executable, const CfAttribute *table,
                               size_t index)
{
    VM_SCOPE(thread);
    const CfClass *file = vm_reflected_method(vm_deref(executable))->lk.owner->file;
    const uint8_t *row = table->data + 1 + 4 * index;
    uint16_t name = cf_u2(row);

    if (name && !vm_check_pool_entry(thread, file, name, 1 << CF_TAG_UTF8))
        return NULL;
    VmHandle object = vm_new_blank(thread, VM_PARAMETER);
    if (!object || !vm_set_field(thread, object, vm_offsets.parameter_name,
                                 name ? vm_new_string(thread, cf_utf8(file, name)) : NULL))
        return NULL;
    VmObject *parameter = vm_deref(object);
    VM_FIELD(int32_t, parameter, vm_offsets.parameter_modifiers) = cf_u2(row + 2);
    VM_FIELD(int32_t, parameter, vm_offsets.parameter_index) = (int32_t)index;
    vm_store_ref(parameter, vm_offsets.parameter_executable, vm_deref(executable));
    return parameter;
}

VM_EXPORT(jobjectArray, JVM_GetMethodParameters, JNIEnv *env, jobject executable)
{
    VM_ENTER(thread, env);
    const VmMethod *method = vm_reflected_method(vm_unwrap(executable));
    const CfAttribute *table = member_attribute(method->lk.file, CF_ATTR_METHOD_PARAMETERS);
    VmHandle array = table ? vm_new_blank_array(thread, VM_PARAMETER, table->data[0]) : NULL;

    for (size_t i = 0; array && i < table->data[0]; i++)
        if (!vm_set_element(thread, array, i,
                            new_parameter(thread, (VmHandle)executable, table, i)))
            return NULL;
    return (jobjectArray)array;
}

/* Null when the record lacks it. */
static VmObject *component_accessor(VmThread *thread, const VmClass *record, CfText name,
                                    CfText type)
{
    g_autofree char *descriptor = g_strdup_printf("()%.*s", CF_TEXT_ARGS(type));
    const LkMethod *method = lk_find_method(&record->lk, vm_class_symbol(record, name),
                                            vm_class_symbol(record, cf_text(descriptor)));

    return method ? vm_reflect_method(thread, vm_method(method)) : NULL;
}

static VmObject *new_component(VmThread *thread, const VmClass *record, const CfMember *component)
{
    VM_SCOPE(thread);
    CfText name = cf_utf8(record->lk.file, component->name_index);
    CfText type = cf_utf8(record->lk.file, component->descriptor_index);
    VmHandle object = vm_new_blank(thread, VM_RECORD_COMPONENT);
    bool is_filled =
        object && vm_set_field(thread, object, vm_offsets.component_class, vm_mirror(record)) &&
        vm_set_field(thread, object, vm_offsets.component_name, vm_intern_text(thread, name)) &&
        vm_set_field(thread, object, vm_offsets.component_type,
                     type_mirror(thread, record, type)) &&
        vm_set_field(thread, object, vm_offsets.component_accessor,
                     component_accessor(thread, record, name, type)) &&
        vm_set_field(thread, object, vm_offsets.component_signature,
                     member_signature(thread, record, component)) &&
        vm_set_field(thread, object, vm_offsets.component_annotations,
                     member_bytes(thread, component, CF_ATTR_VISIBLE_ANNOTATIONS)) &&
        vm_set_field(thread, object, vm_offsets.component_type_annotations,
                     member_bytes(thread, component, CF_ATTR_VISIBLE_TYPE_ANNOTATIONS));

    return is_filled ? vm_deref(object) : NULL;
}

VM_EXPORT(jobjectArray, JVM_GetRecordComponents, JNIEnv *env, jclass mirror)
{
    VM_ENTER(thread, env);
    VmClass *cls = vm_unwrap_class(mirror);
    const CfClass *file = cls->lk.file;

    if (!vm_class_attribute(cls, CF_ATTR_RECORD) || !vm_link_class(thread, cls))
        return NULL;
    VmHandle array = vm_new_blank_array(thread, VM_RECORD_COMPONENT, file->component_count);
    for (size_t i = 0; array && i < file->component_count; i++)
        if (!vm_set_element(thread, array, i, new_component(thread, cls, &file->components[i])))
            return NULL;
    return (jobjectArray)array;
}
