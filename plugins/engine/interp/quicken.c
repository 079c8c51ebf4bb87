/* Turning a LINK op into the op for what it resolves to. Other threads may be running it, so only
 * the fields that translation left spare are written, and the handler last. */
#include "interp.h"
#include <jvmkit/descriptor.h>

typedef struct {
    OpKind kind;
    uint32_t pointer;
    bool sets_b;
    uint16_t b;
    bool is_provisional; /* its class is being initialised, so the next run must check again */
} Linked;

static const Linked failed = {.kind = OP_UNWIND};

CfInstruction interp_instruction(const Op *op, const VmValue *fp)
{
    const Code *code = code_of(fp);
    CfInstruction instruction;

    cf_decode(code->method->code, info_of(code, op)->bci, &instruction);
    return instruction;
}

static Linked with(OpKind kind, const void *pointer)
{
    return (Linked){.kind = kind, .pointer = vm_narrow(pointer)};
}

static Linked with_b(OpKind kind, const void *pointer, uint32_t b)
{
    return (Linked){.kind = kind, .pointer = vm_narrow(pointer), .sets_b = true, .b = (uint16_t)b};
}

static Linked constant(const VmClass *owner, VmValue value)
{
    if (value.bits <= UINT32_MAX)
        return (Linked){.kind = OP_CONST, .pointer = value.ref};
    return with(OP_CONST_WIDE, memcpy(vm_class_alloc(owner, sizeof value), &value, sizeof value));
}

static Linked link_constant(VmThread *thread, VmClass *owner, uint16_t index)
{
    VmValue value;
    VmHandle root;

    if (!vm_resolve_constant(thread, owner, index, &value, &root))
        return failed;
    return root ? with(OP_ROOT, root) : constant(owner, value);
}

static bool needs_barrier(const VmField *field, bool is_store)
{
    return cf_type_is_reference(vm_field_type(field)) &&
           (is_store ? vm_barrier.kind != VM_BARRIER_NONE : vm_barrier.kind == VM_BARRIER_CALL);
}

/* On x86-64 a volatile load is a plain one; only a volatile store needs a fence. */
static Linked link_instance_field(const VmField *field, bool is_store)
{
    char type = vm_field_type(field);
    uint32_t size = lk_type_size(type);
    bool is_fenced = is_store && field->lk.access & CF_ACC_VOLATILE;
    Linked linked = {.pointer = field->lk.offset};

    if (needs_barrier(field, is_store) && !is_fenced && vm_barrier.kind != VM_BARRIER_CALL)
        linked.kind = OP_PUT_REFERENCE;
    else if (needs_barrier(field, is_store) || (is_fenced && size != 4))
        linked = with(is_store ? OP_PUT_ANY : OP_GET_ANY, field);
    else if (size == 8)
        linked.kind = is_store ? OP_PUT_64 : OP_GET_64;
    else if (size == 4)
        linked.kind = is_fenced ? OP_PUT_VOLATILE_32 : is_store ? OP_PUT_32 : OP_GET_32;
    else if (size == 2)
        linked.kind = is_store ? OP_PUT_16 : type == 'C' ? OP_GET_U16 : OP_GET_S16;
    else
        linked.kind = !is_store ? OP_GET_S8 : type == 'Z' ? OP_PUT_BOOLEAN : OP_PUT_8;
    return linked;
}

static Linked link_static_field(VmThread *thread, const VmField *field, bool is_store)
{
    VmClass *owner = vm_field_owner(field);
    uint32_t size = lk_type_size(vm_field_type(field)), offset = field->lk.offset;
    Linked general = with(is_store ? OP_PUT_STATIC_ANY : OP_GET_STATIC_ANY, field);

    if (!vm_initialize(thread, owner))
        return failed;
    general.is_provisional = !vm_is_initialized(owner);
    if (general.is_provisional || needs_barrier(field, is_store) || offset > UINT16_MAX ||
        size == 2 || (is_store && (size != 4 || field->lk.access & CF_ACC_VOLATILE)))
        return general;
    if (is_store)
        return with_b(OP_PUT_STATIC_32, owner->mirror, offset);
    return with_b(size == 8   ? OP_GET_STATIC_64
                  : size == 4 ? OP_GET_STATIC_32
                              : OP_GET_STATIC_S8,
                  owner->mirror, offset);
}

static Linked link_field(VmThread *thread, const VmMethod *method, const CfInstruction *access)
{
    const VmField *field = vm_resolve_field(thread, method, access);

    if (!field)
        return failed;
    if (access->opcode <= CF_OP_PUTSTATIC)
        return link_static_field(thread, field, access->opcode == CF_OP_PUTSTATIC);
    return link_instance_field(field, access->opcode == CF_OP_PUTFIELD);
}

static Linked link_new(const VmClass *cls)
{
    bool is_plain = cls->shape != VM_SHAPE_MIRROR &&
                    !(cls->lk.access & (CF_ACC_ABSTRACT | CF_ACC_INTERFACE)) &&
                    cls->lk.instance_size <= UINT16_MAX;

    if (is_plain && vm_is_initialized(cls))
        return with_b(OP_NEW, cls, cls->lk.instance_size);
    return (Linked){.kind = OP_NEW_ANY, .pointer = vm_narrow(cls), .is_provisional = is_plain};
}

static Linked link_type_check(const VmClass *cls, bool is_cast)
{
    if (lk_is_interface(&cls->lk))
        return is_cast ? with_b(OP_CAST_INTERFACE, cls, lk_interface_bit(&cls->lk))
                       : with(OP_IS_INTERFACE, cls);
    if (vm_is_array(cls) || cls->lk.depth >= LK_DISPLAY_SIZE)
        return with(is_cast ? OP_CAST_ANY : OP_IS_ANY, cls);
    return is_cast ? with_b(OP_CAST_CLASS, cls, cls->lk.depth) : with(OP_IS_CLASS, cls);
}

static Linked resolve(VmThread *thread, const Op *op, const VmValue *fp)
{
    const CfInstruction instruction = interp_instruction(op, fp);
    const VmMethod *method = code_of(fp)->method;
    VmClass *owner = vm_method_owner(method);
    bool is_cast = instruction.opcode == CF_OP_CHECKCAST;
    const VmClass *cls;

    switch (instruction.opcode) {
    case CF_OP_LDC:
    case CF_OP_LDC2_W:
        return link_constant(thread, owner, instruction.index);
    case CF_OP_GETSTATIC ... CF_OP_PUTFIELD:
        return link_field(thread, method, &instruction);
    case CF_OP_NEW:
        cls = vm_resolve_class(thread, owner, instruction.index);
        return cls ? link_new(cls) : failed;
    case CF_OP_CHECKCAST:
    case CF_OP_INSTANCEOF:
        cls = vm_resolve_class(thread, owner, instruction.index);
        return cls ? link_type_check(cls, is_cast) : failed;
    default:
        cls = vm_resolve_array(thread, method, &instruction);
        return cls ? with(instruction.opcode == CF_OP_MULTIANEWARRAY ? OP_NEW_MULTI_ARRAY
                                                                     : OP_NEW_ARRAY,
                          cls)
                   : failed;
    }
}

OpKind interp_link(Op *op, VmValue *fp, VmThread *thread)
{
    Code *code = code_of(fp);

    save_state(op, fp, thread);
    Linked linked = resolve(thread, op, fp);
    if (linked.kind == OP_UNWIND)
        return OP_UNWIND;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&interp_code_lock);
    if (info_of(code, op)->kind > OP_LINK_IS)
        return info_of(code, op)->kind;
    op->pointer = linked.pointer;
    if (linked.sets_b)
        op->b = linked.b;
    if (!linked.is_provisional)
        interp_install(code, op, linked.kind);
    return linked.kind;
}
