/* Loads and stores, with the collector's barriers.
 *
 * The processor keeps loads in order, and stores in order, so only a volatile store needs a fence.
 */
#include "generator.h"

static Operand in_base(Generator *g, IrNode *base, int64_t offset)
{
    Register reg = use(g, base);
    Operand operand = base->type == IR_ADDRESS ? at(reg, offset) : in_object(reg, offset);

    operand.is_guarded = g->null_check && g->null_check->inputs[0] == base;
    return operand;
}

static Operand address_in_array(Generator *g, IrNode *array, IrNode *index, char kind,
                                int64_t addend)
{
    uint32_t scale = (uint32_t)__builtin_ctz(lk_type_size(kind));
    int64_t offset = VM_ARRAY_DATA_OFFSET + addend * (1 << scale);

    if (ir_is_constant(index) && llabs(index->value) < INT32_MAX >> 4)
        return in_base(g, array, offset + index->value * (1 << scale));
    Register base = use(g, array), place = use(g, index);
    if (array->type == IR_ADDRESS)
        return indexed(base, place, scale, offset);
    if (!scale)
        return indexed(place, base, 3, offset);
    encode(g->as, LEA | WIDE, SCRATCH, indexed(place, base, 3 - scale, 0));
    return indexed(NO_REGISTER, SCRATCH, scale, offset);
}

static Operand raw_address(Generator *g, IrNode *base, IrNode *offset)
{
    if (ir_is(base, 0))
        return at(use(g, offset), 0);
    if (is_immediate(offset))
        return in_base(g, base, immediate(offset));
    Register object = use(g, base);
    return indexed(use(g, offset), object, 3, 0);
}

Operand address_of(Generator *g, const IrNode *access)
{
    switch (access->op) {
    case IR_LENGTH:
        return in_base(g, access->inputs[0], VM_ARRAY_LENGTH_OFFSET);
    case IR_CLASS_OF:
        return in_base(g, access->inputs[0], offsetof(VmObject, cls));
    case IR_KNOWN_HASH:
        return in_base(g, access->inputs[0], offsetof(VmObject, status));
    case IR_MIRRORED:
        return in_base(g, access->inputs[0], vm_layout.mirror_class);
    case IR_GET_FIELD:
    case IR_PUT_FIELD:
        return in_base(g, access->inputs[0], access->field->offset);
    case IR_GET_ELEMENT:
    case IR_PUT_ELEMENT:
        return address_in_array(g, access->inputs[0], access->inputs[1], access->kind,
                                access->value);
    default:
        return raw_address(g, access->inputs[0], access->inputs[1]);
    }
}

void load_from(Generator *g, const IrNode *load, Register reg, Operand address)
{
    char kind = load->type == IR_INT ? load->kind : 0;

    if (kind && kind != 'I')
        encode(g->as,
               kind == 'C'   ? MOVZX_WORD
               : kind == 'S' ? MOVSX_WORD
                             : MOVSX_BYTE,
               reg, address);
    else
        move(g, load->type, in(reg), address);
}

static void call_barrier(const Generator *g, const uintptr_t *stub, Register holder, Register value,
                         Operand slot)
{
    encode(g->as, LEA | WIDE, SCRATCH, slot);
    push(g->as, holder);
    push(g->as, value);
    call_far(g->as, stub[has_live_xmm(g)]);
}

void emit_load(Generator *g, IrNode *node)
{
    if (has_barrier(node)) {
        Register holder = use(g, node->inputs[0]);
        call_barrier(g, stubs.before_load, holder, holder, address_of(g, node));
    }
    Operand address = address_of(g, node);
    Register result = define_over(g, node);
    load_from(g, node, result, address);
    if (node->op == IR_KNOWN_HASH)
        shift(g->as, SHR, 0, result, VM_STATUS_HASH_SHIFT);
}

/* The test of the zone needs a register of its own when the address is in SCRATCH. */
static void store_with_barrier(Generator *g, const IrNode *node)
{
    Assembler *as = g->as;
    Register holder = use(g, node->inputs[0]), value = use(g, node->inputs[node->input_count - 1]);
    Register zone = node->op == IR_PUT_ELEMENT ? temporary(g, false) : SCRATCH;
    Operand slot = address_of(g, node);
    Label old = new_label(as);

    if (vm_barrier.kind == VM_BARRIER_CALL) {
        call_barrier(g, stubs.store_reference, holder, value, slot);
        return;
    }
    encode(as, LOAD, zone, in(holder));
    test_zone(as, zone, VM_ZONE_YOUNG);
    jump(as, EQUAL, old);
    encode(as, STORE, value, slot);
    Label done = here(as);
    begin_slow(g, old);
    call_barrier(g, stubs.store_reference, holder, value, slot);
    end_slow(g, done);
}

static void store_plainly(Generator *g, const IrNode *node)
{
    IrNode *value = node->inputs[node->input_count - 1];
    uint32_t size = value->type == IR_VECTOR ? 8 : lk_type_size(node->kind);
    uint32_t prefix = size == 1 ? OF_BYTES : size == 2 ? P66 : size == 8 ? WIDE : 0;

    if (is_immediate(value) ||
        (ir_is_constant(value) && ir_is_floating(value->type) && (size == 4 || !value->value))) {
        store_immediate(g->as, prefix, address_of(g, node), immediate(value));
        return;
    }
    Register reg = use(g, value);
    if (size < 4)
        encode(g->as, size == 1 ? STORE_BYTE : STORE | P66, reg, address_of(g, node));
    else
        move(g, value->type, address_of(g, node), in(reg));
}

void emit_fence(Generator *g)
{
    alu_immediate(g->as, ADD, LOCKED, at(RSP, -64), 0);
}

void emit_store(Generator *g, IrNode *node)
{
    if (has_barrier(node))
        store_with_barrier(g, node);
    else
        store_plainly(g, node);
    if (node->flags & IR_VOLATILE)
        emit_fence(g);
}

/* No slot can be read once something has been pushed, so the addresses wait in registers. */
void emit_bulk(Generator *g, IrNode *node)
{
    bool copies = node->op == IR_COPY;
    uint32_t scale = copies ? (uint32_t)__builtin_ctz(lk_type_size(node->kind)) : 0;
    Register count = use(g, node->inputs[node->input_count - 1]), starts[2];

    for (uint32_t i = 0; i < 2; i++) {
        Operand start = copies ? address_in_array(g, node->inputs[2 * i], node->inputs[2 * i + 1],
                                                  node->kind, 0)
                               : in_base(g, node->inputs[i], VM_ARRAY_DATA_OFFSET);
        encode(g->as, LEA | WIDE, starts[i] = temporary(g, false), start);
    }
    push(g->as, starts[0]);
    push(g->as, starts[1]);
    encode(g->as, LOAD, SCRATCH, in(count));
    if (scale)
        shift(g->as, SHL, WIDE, SCRATCH, scale);
    call_far(g->as, (copies ? stubs.copy : stubs.same_bytes)[has_live_xmm(g)]);
    if (!copies)
        encode(g->as, LOAD, g->result = starts[0], in(SCRATCH));
}

/* Only a card barrier lets the exchange be inline, and that comes afterwards. */
static void note_exchange(Generator *g, const IrNode *node, Operand slot)
{
    Label old = new_label(g->as);

    if (node->kind != 'L' || vm_barrier.kind == VM_BARRIER_NONE || ir_is(node->inputs[0], 0))
        return;
    encode(g->as, LOAD, SCRATCH, in(slot.index));
    test_zone(g->as, SCRATCH, VM_ZONE_YOUNG);
    jump(g->as, EQUAL, old);
    Label done = here(g->as);
    begin_slow(g, old);
    call_barrier(g, stubs.after_store, slot.index, slot.index, slot);
    end_slow(g, done);
}

void emit_atomic(Generator *g, IrNode *node)
{
    uint32_t size = size_of(node->type);

    if (node->op == IR_EXCHANGE_IF)
        claim(g, RAX);
    Operand address = address_of(g, node);
    Register reg = node->op == IR_EXCHANGE_IF ? use(g, node->inputs[2]) : define(g, node);
    if (node->op == IR_EXCHANGE_IF)
        move_value(g, in(g->result = RAX), node->inputs[3]);
    else
        move_value(g, in(reg), node->inputs[2]);
    encode(g->as,
           (node->op == IR_EXCHANGE_IF ? CMPXCHG
            : node->op == IR_FETCH_ADD ? XADD
                                       : XCHG) |
               size,
           reg, address);
    note_exchange(g, node, address);
}

Flag test_class(const Generator *g, IrClassFlag flag, Register cls)
{
    switch (flag) {
    case IR_IS_ARRAY:
        alu_immediate(g->as, CMP, OF_BYTES, IN_CLASS(cls, type), '[');
        return EQUAL;
    case IR_IS_INTERFACE:
        test_immediate(g->as, P66, IN_CLASS(cls, lk.access), CF_ACC_INTERFACE);
        return NOT_EQUAL;
    case IR_IS_PRIMITIVE:
        encode(g->as, LOAD | WIDE, SCRATCH, IN_CLASS(cls, lk.file));
        alu(g->as, OR, WIDE, SCRATCH, IN_CLASS(cls, lk.component));
        return EQUAL;
    case IR_IS_SUBCLASS:
        alu_immediate(g->as, CMP, 0, IN_CLASS(cls, lk.super), 0);
        return NOT_EQUAL;
    case IR_IS_INITIALIZED:
        alu_immediate(g->as, CMP, OF_BYTES, IN_CLASS(cls, state), VM_CLASS_INITIALIZED);
        return EQUAL;
    default:
        alu_immediate(g->as, CMP, OF_BYTES, IN_CLASS(cls, has_finalizer), false);
        return NOT_EQUAL;
    }
}

void emit_class_read(Generator *g, IrNode *node)
{
    Register cls = use(g, node->inputs[0]), result = define_over(g, node);

    if (node->type == IR_CLASS) {
        encode(g->as, LOAD, result,
               node->op == IR_SUPER ? IN_CLASS(cls, lk.super) : IN_CLASS(cls, lk.component));
        alu_immediate(g->as, SUB, 0, in(result), offsetof(VmClass, lk));
    } else if (node->op == IR_MODIFIERS) {
        encode(g->as, MOVSX_WORD, result, IN_CLASS(cls, modifiers));
        alu_immediate(g->as, XOR, 0, in(result), -VM_MODIFIERS_KNOWN);
    } else if (node->op == IR_MIRROR) {
        encode(g->as, LOAD, result, IN_CLASS(cls, mirror));
        encode(g->as, LOAD, result, at(result, 0));
    } else {
        encode(g->as, SET | test_class(g, node->kind, cls), 0, in(result));
        encode(g->as, MOVZX_BYTE, result, in(result));
    }
}
