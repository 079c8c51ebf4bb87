/* The general call, which also picks the best op for its site.
 *
 * While threads run, a site changes at most twice: from CALL, and from a CACHED kind when a second
 * receiver class turns up. A thread still in a CACHED handler then sees a cache whose low half is
 * no class. */
#include "interp.h"
#include <jvmkit/descriptor.h>

typedef struct {
    OpKind kind;
    uint64_t cache;
} Site;

/* A site that caches a class which may be unloaded before its own. */
typedef struct {
    Code *code;
    Op *op;
} Fragile;

static GArray *fragile_sites;

/* A method that needs no frame, because it only returns a 32-bit field or constant, or nothing. */
typedef struct {
    enum { NOT_TRIVIAL, GETTER, CONSTANT } kind;
    uint32_t operand; /* the offset or the value */
} Trivial;

static Trivial as_getter(VmThread *thread, VmMethod *method, const CfInstruction *access)
{
    const CfClass *file = method->lk.owner->file;
    char type = cf_ref_descriptor(file, access->index).bytes[0];

    /* Only a field of the class itself is sure to resolve without loading anything. */
    if (cf_first(file, access->index) != file->this_index || lk_type_size(type) != 4 ||
        lk_type_size(method->return_type) != 4 ||
        (cf_type_is_reference(type) && vm_barrier.kind == VM_BARRIER_CALL))
        return (Trivial){NOT_TRIVIAL, 0};
    const VmField *field = vm_resolve_field(thread, method, access);
    thread->exception = 0;
    return field ? (Trivial){GETTER, field->lk.offset} : (Trivial){NOT_TRIVIAL, 0};
}

static Trivial as_trivial(VmThread *thread, VmMethod *method, const Op *entry)
{
    const Code *code = code_at(entry);
    const uint8_t *bytes = method->code ? method->code->bytes : NULL;
    const OpInfo *info = &code->info[code->start];
    CfInstruction access;

    if (info[0].kind == OP_RETURN_K || info[0].kind == OP_RETURN_VOID)
        return (Trivial){CONSTANT, entry[code->start].pointer};
    if (bytes && code->length == code->start + 2U && method->code->length == 5 &&
        bytes[0] == CF_OP_ALOAD_0 && bytes[1] == CF_OP_GETFIELD && info[1].kind == OP_RETURN &&
        cf_decode(method->code, 1, &access))
        return as_getter(thread, method, &access);
    return (Trivial){NOT_TRIVIAL, 0};
}

static uint32_t passed_slots(const VmCall *call)
{
    return call->method->argument_slots - (call->appendix != NULL);
}

static Site site_of(OpKind family, const VmCall *call, uint32_t low, const void *high)
{
    return (Site){family + MIN(passed_slots(call), MANY_ARGUMENTS), cache_of(low, vm_narrow(high))};
}

static Site first_site(VmThread *thread, const VmCall *call, VmMethod *target, const Op *entry,
                       const VmClass *receiver)
{
    bool is_intrinsic = code_at(entry)->info[code_at(entry)->start].kind == OP_INTRINSIC;

    if (call->appendix)
        return site_of(receiver ? OP_HANDLE_0 : OP_DYNAMIC_0, call, vm_narrow(call->appendix),
                       entry);
    if (!receiver)
        return site_of(is_intrinsic ? OP_STATIC_INTRINSIC_0 : OP_STATIC_0, call, vm_narrow(target),
                       entry);

    bool is_direct = call->dispatch == VM_DISPATCH_DIRECT && !call->receiver_type;
    Trivial trivial = as_trivial(thread, target, entry);
    if (trivial.kind != NOT_TRIVIAL)
        return (Site){(is_direct ? OP_DIRECT_GETTER : OP_CACHED_GETTER) +
                          (trivial.kind == CONSTANT),
                      cache_of(vm_narrow(receiver), trivial.operand)};
    if (!is_direct)
        return site_of(OP_CACHED_0, call, vm_narrow(receiver), entry);
    return site_of(is_intrinsic ? OP_DIRECT_INTRINSIC_0 : OP_DIRECT_0, call, vm_narrow(target),
                   entry);
}

static Site polymorphic_site(const VmCall *call)
{
    const LkMethod *method = &call->method->lk;

    if (call->receiver_type && &call->receiver_type->lk != method->owner)
        return site_of(OP_SELECTED_0, call, 0, call);
    if (call->dispatch == VM_DISPATCH_VIRTUAL)
        return site_of(OP_VIRTUAL_0, call, method->index, NULL);
    if (call->dispatch == VM_DISPATCH_INTERFACE)
        return site_of(OP_INTERFACE_0, call, method->index << 8 | lk_interface_bit(method->owner),
                       method->owner);
    return site_of(OP_SELECTED_0, call, 0, call);
}

static bool is_cached(OpKind kind)
{
    return (kind >= OP_CACHED_0 && kind <= OP_CACHED_MANY) || kind >= OP_CACHED_GETTER;
}

static void improve(VmThread *thread, Code *code, Op *op, const VmCall *call, VmMethod *target,
                    const VmClass *receiver)
{
    OpKind before = info_of(code, op)->kind;
    const Op *entry = target->entry;
    Call *site = (Call *)op;

    if (before != OP_CALL && (!is_cached(before) || (uint32_t)site->cache == vm_narrow(receiver)))
        return;
    if (call->opcode == CF_OP_INVOKESTATIC && !vm_is_initialized(vm_method_owner(target)))
        return;
    Site better = before == OP_CALL ? first_site(thread, call, target, entry, receiver)
                                    : polymorphic_site(call);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&interp_code_lock);
    if (info_of(code, op)->kind != before || target->entry != entry)
        return;
    atomic_store_explicit(&site->cache, better.cache, memory_order_release);
    interp_install(code, op, better.kind);
    if (is_cached(better.kind) && receiver->is_mortal &&
        receiver->arena != vm_method_owner(code->method)->arena) {
        fragile_sites = fragile_sites ? fragile_sites : g_array_new(FALSE, FALSE, sizeof(Fragile));
        g_array_append_vals(fragile_sites, &(Fragile){code, op}, 1);
    }
}

void interp_forget_classes(void)
{
    for (uint32_t i = fragile_sites ? fragile_sites->len : 0; i--;) {
        Fragile site = g_array_index(fragile_sites, Fragile, i);
        if (!vm_is_unloading(vm_method_owner(site.code->method)) &&
            is_cached(info_of(site.code, site.op)->kind)) {
            if (!vm_is_unloading(vm_widen((uint32_t)((Call *)site.op)->cache)))
                continue;
            interp_install(site.code, site.op, OP_CALL);
        }
        g_array_remove_index_fast(fragile_sites, i);
    }
}

/* An inlined trivial method leaves no trace in its site, so any such site may be one of them. */
static bool may_lead_to(const Op *op, OpKind kind, const Op *entry)
{
    return kind > OP_CALL &&
           (kind >= OP_DIRECT_GETTER || ((const Call *)op)->cache >> 32 == vm_narrow(entry));
}

static void reset_sites(Code *code, const Op *entry)
{
    for (uint32_t i = 0; code && i < code->length; i++)
        if (may_lead_to(&code->ops[i], code->info[i].kind, entry))
            interp_install(code, &code->ops[i], OP_CALL);
}

static void reset_with_unfused(Code *code, const Op *entry)
{
    reset_sites(code, entry);
    reset_sites(code ? vm_widen(code->unfused) : NULL, entry);
}

/* Frames may still be running the twin. */
static void forget_entry(VmMethod *user, void *entry)
{
    if (!user->entry)
        return;
    reset_with_unfused(code_at(user->entry), entry);
    reset_with_unfused(vm_widen(code_at(user->entry)->twin), entry);
}

void interp_watch_changed(VmThread *thread, VmMethod *method)
{
    if (!method->entry)
        return;
    Code *old = code_at(method->entry);
    /* What has been translated once cannot fail to be translated again. */
    Code *code = old->twin ? vm_widen(old->twin) : interp_new_code(thread, method);

    code->twin = vm_narrow(old);
    code->record = old->record;
    old->twin = vm_narrow(code);
    method->entry = code->ops;
    vm_visit_methods(forget_entry, old->ops);
}

/* Returns the method to run, which is translated. */
static VmMethod *prepare_call(VmThread *thread, Op *op, const VmValue *fp, const VmCall *call)
{
    const VmClass *receiver = NULL;
    VmMethod *target = call->method;

    if (call->opcode == CF_OP_INVOKESTATIC) {
        if (!vm_initialize(thread, vm_method_owner(target)))
            return NULL;
    } else if (call->opcode != CF_OP_INVOKEDYNAMIC) {
        const VmObject *object = vm_decode(fp[((Call *)op)->arguments[0]].ref);
        if (!object) {
            vm_throw_null_pointer(thread);
            return NULL;
        }
        receiver = vm_class_of(object);
        target = vm_select(thread, call, receiver);
    }
    if (!target || !interp_entry(thread, target))
        return NULL;
    improve(thread, code_of(fp), op, call, target, receiver);
    return target;
}

Resume interp_call(Op *op, VmValue *fp, VmThread *thread)
{
    const Call *site = (const Call *)op;
    const CfInstruction instruction = interp_instruction(op, fp);
    VmValue *callee = fp + site->frame;

    save_state(op, fp, thread);
    const VmCall *call = vm_resolve_call(thread, code_of(fp)->method, &instruction);
    const VmMethod *target = call ? prepare_call(thread, op, fp, call) : NULL;
    if (!target || (vm_must_poll(thread, callee) && !vm_poll(thread, callee)))
        return interp_unwind(thread);

    uint32_t count = passed_slots(call);
    const uint16_t *registers =
        count > INLINE_ARGUMENTS ? vm_widen(site->many.list) : site->arguments;
    for (uint32_t i = 0; i < count; i++)
        callee[i] = fp[registers[i]];
    if (call->appendix)
        callee[count] = vm_ref(*call->appendix);
    *header_of(callee) = (Header){fp, vm_narrow(op), vm_narrow(target->entry)};
    return (Resume){target->entry, callee};
}
