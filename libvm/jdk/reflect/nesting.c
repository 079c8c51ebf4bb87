/* The relatives of a class: inner and outer classes, nestmates and permitted subclasses. */
#include "jdk/reflect/internal.h"
#include "jni/env.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/text.h"

enum {
    CLASS_MODIFIERS = 0x761f, /* the flags that JVMS 4.7.6 assigns */
};

/* A row of InnerClasses. `outer` is 0 unless the class is a member; `name` if it is anonymous. */
typedef struct {
    uint16_t inner, outer, name, access;
} InnerRow;

/* for (InnerRows r = inner_rows(cls); next_inner_row(&r);) use(r.row); */
typedef struct {
    InnerRow row;
    const uint8_t *next;
    uint16_t left;
} InnerRows;

static InnerRows inner_rows(const VmClass *cls)
{
    const CfAttribute *table = vm_class_attribute(cls, CF_ATTR_INNER_CLASSES);

    return table ? (InnerRows){.next = table->data + 2, .left = cf_u2(table->data)}
                 : (InnerRows){0};
}

static bool next_inner_row(InnerRows *rows)
{
    const uint8_t *at = rows->next;

    if (!rows->left)
        return false;
    rows->row = (InnerRow){cf_u2(at), cf_u2(at + 2), cf_u2(at + 4), cf_u2(at + 6)};
    rows->next += 8;
    rows->left--;
    return true;
}

/* Whether pool entry `index` of `from`, which may be 0, has the name of `cls`. */
static bool has_name_of(const VmClass *from, uint16_t index, const VmClass *cls)
{
    if (from == cls && index == from->lk.file->this_index)
        return true;
    return index && cf_text_equal(cf_name(from->lk.file, index), lk_text(cls->lk.name));
}

/* The same, and it resolves to `cls`. The caller checks vm_failed. */
static bool refers_to(VmThread *thread, VmClass *from, uint16_t index, const VmClass *cls)
{
    return has_name_of(from, index, cls) && vm_resolve_class(thread, from, index) == cls;
}

/* The row that describes `cls` itself; zeroed for a top-level class. */
static InnerRow own_row(const VmClass *cls)
{
    for (InnerRows r = inner_rows(cls); next_inner_row(&r);)
        if (has_name_of(cls, r.row.inner, cls))
            return r.row;
    return (InnerRow){0};
}

static uint16_t find_modifiers(const VmClass *cls)
{
    const uint16_t visibility = CF_ACC_PUBLIC | CF_ACC_PRIVATE | CF_ACC_PROTECTED;

    if (vm_is_primitive(cls))
        return CF_ACC_PUBLIC | CF_ACC_ABSTRACT | CF_ACC_FINAL;
    if (vm_is_array(cls))
        return (vm_class_modifiers(vm_component(cls)) & visibility) | CF_ACC_ABSTRACT |
               CF_ACC_FINAL;
    InnerRow row = own_row(cls);
    uint16_t access = row.inner ? row.access : cls->lk.access;

    /* Old class files leave these two flags implicit. */
    if (access & CF_ACC_INTERFACE)
        access |= CF_ACC_ABSTRACT;
    if (!row.inner && vm_class_attribute(cls, CF_ATTR_SYNTHETIC))
        access |= CF_ACC_SYNTHETIC;
    return access & CLASS_MODIFIERS;
}

uint16_t vm_class_modifiers(VmClass *cls)
{
    uint16_t cached = atomic_load_explicit(&cls->modifiers, memory_order_relaxed);

    if (!cached) {
        cached = find_modifiers(cls) | VM_MODIFIERS_KNOWN;
        atomic_store_explicit(&cls->modifiers, cached, memory_order_relaxed);
    }
    return cached & CLASS_MODIFIERS;
}

/* Fails unless `outer` too lists `inner`, as its member or else as a local class. */
static bool check_agreement(VmThread *thread, VmClass *outer, const VmClass *inner, bool is_member)
{
    for (InnerRows r = inner_rows(outer); next_inner_row(&r) && !vm_failed(thread);)
        if ((is_member ? has_name_of(outer, r.row.outer, outer) : !r.row.outer) &&
            refers_to(thread, outer, r.row.inner, inner))
            return true;
    if (vm_failed(thread))
        return false;
    g_autofree char *outer_name = vm_class_name(outer), *inner_name = vm_class_name(inner);
    vm_throw(thread, VM_INCOMPATIBLE_CLASS_CHANGE_ERROR,
             "%s and %s disagree on InnerClasses attribute", outer_name, inner_name);
    return false;
}

VM_EXPORT(jobjectArray, JVM_GetDeclaredClasses, JNIEnv *env, jclass mirror)
{
    VM_ENTER(thread, env);
    VmClass *cls = vm_unwrap_class(mirror);
    g_autoptr(GPtrArray) members = g_ptr_array_new();

    for (InnerRows r = inner_rows(cls); next_inner_row(&r);) {
        if (!has_name_of(cls, r.row.outer, cls))
            continue;
        VmClass *member = vm_resolve_class(thread, cls, r.row.inner);
        if (!member)
            return NULL;
        g_ptr_array_add(members, member);
    }
    return vm_local(thread, vm_new_mirror_array(thread, members));
}

VM_EXPORT(jclass, JVM_GetDeclaringClass, JNIEnv *env, jclass mirror)
{
    VM_ENTER(thread, env);
    VmClass *cls = vm_unwrap_class(mirror);
    const CfAttribute *enclosing = vm_class_attribute(cls, CF_ATTR_ENCLOSING_METHOD);
    InnerRow row = own_row(cls);

    if (!row.inner || (!row.outer && !enclosing))
        return NULL;
    VmClass *outer = vm_resolve_class(thread, cls, row.outer ? row.outer : cf_u2(enclosing->data));
    if (!outer || !check_agreement(thread, outer, cls, row.outer != 0))
        return NULL;
    return row.outer ? vm_local_class(thread, outer) : NULL;
}

VM_EXPORT(jstring, JVM_GetSimpleBinaryName, JNIEnv *env, jclass mirror)
{
    VM_ENTER(thread, env);
    const VmClass *cls = vm_unwrap_class(mirror);
    uint16_t name = own_row(cls).name;

    return name ? vm_local(thread, vm_intern_text(thread, cf_utf8(cls->lk.file, name))) : NULL;
}

/* The class, then the method's name and descriptor, which are null in an initialiser. */
VM_EXPORT(jobjectArray, JVM_GetEnclosingMethodInfo, JNIEnv *env, jclass mirror)
{
    VM_ENTER(thread, env);
    VmClass *cls = vm_unwrap_class(mirror);
    const CfClass *file = cls->lk.file;
    const CfAttribute *enclosing = vm_class_attribute(cls, CF_ATTR_ENCLOSING_METHOD);
    const VmClass *outer = enclosing ? vm_resolve_class(thread, cls, cf_u2(enclosing->data)) : NULL;
    VmHandle info = outer ? vm_new_blank_array(thread, VM_OBJECT, 3) : NULL;

    if (!info)
        return NULL;
    vm_array_store(vm_deref(info), 0, vm_mirror(outer));
    uint16_t method = cf_u2(enclosing->data + 2);
    if (method && vm_set_element(thread, info, 1, vm_intern_text(thread, cf_name(file, method))))
        vm_set_element(thread, info, 2,
                       vm_intern_text(thread, cf_utf8(file, cf_second(file, method))));
    return (jobjectArray)info;
}

/* Adds the classes that `table` names. One that does not resolve is left out. */
static bool resolve_listed(VmThread *thread, VmClass *cls, const CfAttribute *table,
                           GPtrArray *classes)
{
    for (size_t i = 0; i < vm_table_attribute_length(table); i++) {
        VmClass *listed = vm_resolve_class(thread, cls, vm_table_attribute_index(table, i));
        if (listed && !vm_is_array(listed))
            g_ptr_array_add(classes, listed);
        if (vm_failed(thread) && vm_pending_is(thread, VM_VIRTUAL_MACHINE_ERROR))
            return false;
        vm_catch(thread);
    }
    return true;
}

VM_EXPORT(jobjectArray, JVM_GetPermittedSubclasses, JNIEnv *env, jclass mirror)
{
    VM_ENTER(thread, env);
    VmClass *cls = vm_unwrap_class(mirror);
    const CfAttribute *table = vm_class_attribute(cls, CF_ATTR_PERMITTED_SUBCLASSES);
    g_autoptr(GPtrArray) permitted = g_ptr_array_new();

    if (!table || !resolve_listed(thread, cls, table, permitted))
        return NULL;
    return vm_local(thread, vm_new_mirror_array(thread, permitted));
}

VM_EXPORT(jclass, JVM_GetNestHost, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    return vm_local_class(thread, vm_nest_host(thread, vm_unwrap_class(cls)));
}

VM_EXPORT(jobjectArray, JVM_GetNestMembers, JNIEnv *env, jclass cls)
{
    VM_ENTER(thread, env);
    VmClass *host = vm_nest_host(thread, vm_unwrap_class(cls));
    g_autoptr(GPtrArray) listed = g_ptr_array_new(), members = g_ptr_array_new();

    if (!host ||
        !resolve_listed(thread, host, vm_class_attribute(host, CF_ATTR_NEST_MEMBERS), listed))
        return NULL;
    g_ptr_array_add(members, host);
    for (guint i = 0; i < listed->len; i++) {
        const VmClass *claimed = vm_nest_host(thread, listed->pdata[i]);
        if (!claimed)
            return NULL;
        if (claimed == host)
            g_ptr_array_add(members, listed->pdata[i]);
    }
    return vm_local(thread, vm_new_mirror_array(thread, members));
}

VM_EXPORT(jboolean, JVM_AreNestMates, JNIEnv *env, jclass a, jclass b)
{
    VM_ENTER(thread, env);
    const VmClass *host = vm_nest_host(thread, vm_unwrap_class(a));

    return host && host == vm_nest_host(thread, vm_unwrap_class(b));
}
