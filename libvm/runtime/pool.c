/* Resolution of the classes, fields and constants in a run-time constant pool (JVMS 5.4.3).
 *
 * VmClass.resolved holds, by the kind of entry: a VmClass, a VmField, a chain of linked calls, the
 * root of an object, or the VmValue of a primitive. With FAILED set it is the root of an error. */
#include "runtime/pool.h"
#include "jdk/handles.h"
#include "runtime/calls.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/text.h"
#include <jvmkit/descriptor.h>

enum { FAILED = 1 };

VmHandle vm_keep_linkage_error(VmThread *thread, const VmClass *from)
{
    if (!vm_pending_is(thread, VM_LINKAGE_ERROR))
        return NULL;
    return vm_class_keep(from, vm_decode(thread->exception));
}

void vm_repeat_linkage_error(VmThread *thread, VmHandle error)
{
    VM_SCOPE(thread);
    const VmObject *first = vm_deref(error);
    const VmObject *cause = vm_load_ref(first, vm_offsets.throwable_cause);
    g_autofree char *message = vm_string_to_mutf8(vm_load_ref(first, vm_offsets.throwable_message));

    vm_throw_new(thread, vm_class_of(first), message,
                 vm_root(thread, cause == first ? NULL : cause));
    if (vm_class_of(vm_decode(thread->exception)) != vm_class_of(vm_deref(error)))
        vm_rethrow(thread, vm_deref(error));
}

static void *outcome(VmThread *thread, uint32_t entry)
{
    if (!(entry & FAILED))
        return vm_widen(entry);
    vm_repeat_linkage_error(thread, vm_widen(entry - FAILED));
    return NULL;
}

/* Records `result`, or for NULL the pending error. Of racing threads, the first decides for all. */
static void *settle(VmThread *thread, VmClass *from, uint16_t index, void *result)
{
    VmHandle error = result ? NULL : vm_keep_linkage_error(thread, from);
    uint32_t winner = 0, mine = result ? vm_narrow(result) : vm_narrow(error) | FAILED;

    if ((!result && !error) ||
        atomic_compare_exchange_strong(&from->resolved[index], &winner, mine))
        return result;
    vm_catch(thread);
    return outcome(thread, winner);
}

bool vm_has_security_manager(void)
{
    return vm_load_ref(vm_mirror(vm_known[VM_SYSTEM]), vm_offsets.system_security) != NULL;
}

bool vm_check_package_access(VmThread *thread, const VmLoader *loader, const VmClass *from,
                             const VmClass *to)
{
    if (!loader->object || from->skips_checks || !vm_has_security_manager())
        return true;
    VM_SCOPE(thread);
    VmHandle domain = vm_root(thread, vm_load_ref(vm_mirror(from), vm_offsets.class_domain));
    while (vm_is_array(to))
        to = vm_component(to);
    /* A domain always has access to its own classes. */
    if (*domain && !vm_is_primitive(to) &&
        vm_deref(domain) != vm_load_ref(vm_mirror(to), vm_offsets.class_domain))
        vm_upcall(thread, VM_UPCALL_CHECK_PACKAGE_ACCESS, loader->object, to->mirror, domain);
    return !vm_failed(thread);
}

VmClass *vm_resolve_class(VmThread *thread, VmClass *from, uint16_t index)
{
    uint32_t entry = from->resolved[index];

    if (entry)
        return outcome(thread, entry);
    VmClass *cls =
        vm_load_class(thread, from->loader, vm_class_symbol(from, cf_name(from->lk.file, index)));
    bool usable = cls && vm_check_package_access(thread, from->loader, from, cls) &&
                  vm_check_class_access(thread, from, cls);
    vm_log_resolve(thread, from, index, usable ? &cls->lk : NULL);
    return settle(thread, from, index, usable ? cls : NULL);
}

VmClass *vm_resolved_class(const VmClass *from, uint16_t index)
{
    uint32_t entry = from->resolved[index];

    return entry & FAILED ? NULL : vm_widen(entry);
}

VmObject *vm_resolution_error(const VmClass *from, uint16_t index)
{
    uint32_t entry = from->resolved[index];

    return entry & FAILED ? vm_deref(vm_widen(entry - FAILED)) : NULL;
}

VmClass *vm_resolve_array(VmThread *thread, const VmMethod *user, const CfInstruction *allocation)
{
    if (allocation->opcode == CF_OP_NEWARRAY)
        return vm_primitive_array_class(allocation->value);
    VmClass *named = vm_resolve_class(thread, vm_method_owner(user), allocation->index);
    return named && allocation->opcode == CF_OP_ANEWARRAY ? vm_array_class(thread, named) : named;
}

bool vm_pool_reference(VmThread *thread, VmClass *from, uint16_t index, CfRefKind kind,
                       LkReference *reference)
{
    VmClass *cls = vm_resolve_class(thread, from, cf_first(from->lk.file, index));

    if (cls)
        *reference = lk_pool_reference(vm_class_symbols(from), &from->lk, index, &cls->lk, kind);
    return cls;
}

VmField *vm_resolve_field(VmThread *thread, const VmMethod *user, const CfInstruction *access)
{
    VmClass *from = vm_method_owner(user);
    VmField *field = vm_widen(from->resolved[access->index]);
    bool is_static = access->opcode == CF_OP_GETSTATIC || access->opcode == CF_OP_PUTSTATIC;
    bool is_store = access->opcode == CF_OP_PUTSTATIC || access->opcode == CF_OP_PUTFIELD;
    LkReference reference;

    /* Instructions of every kind share the entry, so one may fail where another has succeeded. */
    if (field && is_static == !!(field->lk.access & CF_ACC_STATIC) &&
        (!is_store || lk_may_store(&user->lk, &field->lk)))
        return field;
    if (!vm_pool_reference(thread, from, access->index, lk_reference_kind(access->opcode),
                           &reference))
        return NULL;
    reference.writer = is_store ? &user->lk : NULL;
    field = vm_link_field(thread, &reference);
    vm_log_resolve(thread, from, access->index, field ? field->lk.owner : NULL);
    if (field)
        from->resolved[access->index] = vm_narrow(field);
    return field;
}

static bool is_reference_constant(const CfClass *file, uint16_t index)
{
    return cf_tag(file, index) != CF_TAG_DYNAMIC ||
           cf_type_is_reference(cf_ref_descriptor(file, index).bytes[0]);
}

/* A root or a VmValue that holds the constant for good. */
static void *link_constant(VmThread *thread, VmClass *from, uint16_t index)
{
    const CfClass *file = from->lk.file;
    VmValue value = VM_VOID;

    if (cf_tag(file, index) == CF_TAG_STRING)
        value = vm_object_value(vm_intern_text(thread, cf_name(file, index)));
    else
        vm_link_constant(thread, from, index, &value);
    if (vm_failed(thread))
        return NULL;
    if (is_reference_constant(file, index))
        return vm_class_keep(from, vm_decode(value.ref));
    return memcpy(vm_class_alloc(from, sizeof value), &value, sizeof value);
}

static void *constant_cell(VmThread *thread, VmClass *from, uint16_t index)
{
    if (cf_tag(from->lk.file, index) == CF_TAG_CLASS) {
        const VmClass *cls = vm_resolve_class(thread, from, index);
        return cls ? cls->mirror : NULL;
    }
    uint32_t entry = from->resolved[index];
    return entry ? outcome(thread, entry)
                 : settle(thread, from, index, link_constant(thread, from, index));
}

bool vm_literal(const VmMethod *method, const CfInstruction *instruction, VmValue *value)
{
    return cf_literal(method->lk.owner->file, instruction, &value->bits);
}

bool vm_resolve_constant(VmThread *thread, VmClass *from, uint16_t index, VmValue *value,
                         VmHandle *root)
{
    const CfClass *file = from->lk.file;

    *root = NULL;
    if (cf_number(file, index, &value->bits))
        return true;
    void *cell = constant_cell(thread, from, index);
    if (!cell)
        return false;
    if (is_reference_constant(file, index))
        *root = cell;
    *value = *root ? vm_ref(**root) : *(const VmValue *)cell;
    return true;
}
