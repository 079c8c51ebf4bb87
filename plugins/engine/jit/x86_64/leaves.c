/* The stubs that never stop the thread: barriers, short copies, type tests and the profile. */
#include "stub_parts.h"
#include <jvmkit/ir_host.h>

/* SCRATCH = function(SCRATCH, the last word pushed, the one before), of two. */
static void call_leaf(Assembler *as, uintptr_t function, bool keeps_floating)
{
    uint32_t mask = (ALL_GENERAL & ~KEPT_BY_C) | (keeps_floating ? ALL_FLOATING : 0);

    move_registers(as, mask, true);
    encode(as, LOAD | WIDE, RDI, in(SCRATCH));
    encode(as, LOAD | WIDE, RSI, at(RSP, SAVED_SIZE + 8));
    encode(as, LOAD | WIDE, RDX, at(RSP, SAVED_SIZE + 16));
    call_c(as, function);
    encode(as, LOAD, SCRATCH, in(RAX));
    move_registers(as, mask, false);
}

/* Sets the flags to BELOW if the slot in SCRATCH is remembered already. It uses RAX. */
static void test_remembered(Assembler *as)
{
    push(as, RCX);
    load_immediate(as, RAX, (intptr_t)vm_barrier.remembered_slots());
    encode(as, LOAD | WIDE, RCX, in(SCRATCH));
    shift(as, SHR, WIDE, RCX, 8);
    encode(as, LOAD | WIDE, RAX, indexed(RAX, RCX, 3, 0));
    encode(as, LOAD, RCX, in(SCRATCH));
    shift(as, SHR, 0, RCX, 2);
    encode(as, MAP_0F | 0xa3 | WIDE, RCX, in(RAX)); /* bt */
    pop(as, RCX);
}

/* The holder is not young. */
static uintptr_t make_store_reference(Assembler *as, bool keeps_floating)
{
    uintptr_t start = begin_stub(as);
    Label full = new_label(as), tracked = new_label(as);

    if (vm_barrier.kind != VM_BARRIER_CALL) {
        push(as, RAX);
        if (vm_barrier.kind == VM_BARRIER_SNAPSHOT) {
            load_immediate(as, RAX, (intptr_t)&vm_barrier.before_store);
            alu_immediate(as, CMP, WIDE, at(RAX, 0), 0);
            jump(as, NOT_EQUAL, full);
        }
        encode(as, LOAD, RAX, at(RSP, 16));
        test_zone(as, RAX, VM_ZONE_TRACKED);
        jump(as, NOT_EQUAL, tracked);
        Label store = here(as);
        encode(as, LOAD, RAX, at(RSP, 16));
        encode(as, STORE, RAX, at(SCRATCH, 0));
        pop(as, RAX);
        ret(as, 16);
        bind(as, tracked);
        if (vm_barrier.remembered_slots) {
            test_remembered(as);
            jump(as, BELOW, store);
        }
        bind(as, full);
        pop(as, RAX);
    }
    call_leaf(as, (uintptr_t)jit_store_reference, keeps_floating);
    ret(as, 16);
    return start;
}

static uintptr_t make_leaf(Assembler *as, uintptr_t function, bool keeps_floating)
{
    uintptr_t start = begin_stub(as);

    call_leaf(as, function, keeps_floating);
    ret(as, 16);
    return start;
}

/* These work on the SCRATCH bytes at RSI and at RDI. */

static Operand tail_of(Register start, uint32_t size)
{
    return indexed(start, SCRATCH, 0, -(int32_t)size);
}

static void load_piece(Assembler *as, Register reg, uint32_t size, Operand from)
{
    encode(as,
           size == 8   ? LOAD | WIDE
           : size == 4 ? LOAD
           : size == 2 ? MOVZX_WORD
                       : MOVZX_BYTE,
           reg, from);
}

static void store_piece(Assembler *as, Register reg, uint32_t size, Operand to)
{
    encode(as,
           size == 8   ? STORE | WIDE
           : size == 4 ? STORE
           : size == 2 ? STORE | P66
                       : STORE_BYTE,
           reg, to);
}

/* The first and the last `size` bytes, which may overlap. All is read before any is written. */
static void copy_piece(Assembler *as, uint32_t size)
{
    uint32_t word = MIN(size, 8);

    load_piece(as, RAX, word, size > word ? tail_of(RSI, size) : at(RSI, 0));
    if (size > word)
        encode_sse(as, LOAD_SSE, FLOATING_SCRATCH, NO_REGISTER, at(RSI, 0));
    load_piece(as, RSI, word, tail_of(RSI, word));
    if (size > word)
        encode_sse(as, STORE_SSE, FLOATING_SCRATCH, NO_REGISTER, at(RDI, 0));
    store_piece(as, RAX, word, size > word ? tail_of(RDI, size) : at(RDI, 0));
    store_piece(as, RSI, word, tail_of(RDI, word));
}

/* Arrays fill whole words, whose spare bytes are zero. Leaves 1 or 0 in SCRATCH. */
static void compare_words(Assembler *as)
{
    Label done = new_label(as);

    alu_immediate(as, ADD, 0, in(SCRATCH), 7);
    alu_immediate(as, AND, 0, in(SCRATCH), -8);
    jump(as, EQUAL, done);
    Label next = here(as);
    encode(as, LOAD | WIDE, RAX, tail_of(RSI, 8));
    alu(as, CMP, WIDE, RAX, tail_of(RDI, 8));
    jump(as, NOT_EQUAL, done);
    alu_immediate(as, SUB, 0, in(SCRATCH), 8);
    jump(as, NOT_EQUAL, next);
    bind(as, done);
    encode(as, SET | EQUAL, 0, in(SCRATCH));
    encode(as, MOVZX_BYTE, SCRATCH, in(SCRATCH));
}

static void begin_bytes(Assembler *as, int32_t longest, Label longer)
{
    alu_immediate(as, CMP, WIDE, in(SCRATCH), longest);
    jump(as, ABOVE, longer);
    push(as, RAX);
    push(as, RSI);
    push(as, RDI);
    encode(as, LOAD | WIDE, RDI, at(RSP, 32));
    encode(as, LOAD | WIDE, RSI, at(RSP, 40));
}

static void end_bytes(Assembler *as)
{
    pop(as, RDI);
    pop(as, RSI);
    pop(as, RAX);
    ret(as, 16);
}

static uintptr_t make_copy(Assembler *as, bool keeps_floating)
{
    uintptr_t start = begin_stub(as);
    Label longer = new_label(as);

    begin_bytes(as, 32, longer);
    for (uint32_t size = 16; size; size /= 2) {
        Label shorter = new_label(as);
        alu_immediate(as, CMP, 0, in(SCRATCH), (int32_t)size);
        jump(as, BELOW, shorter);
        copy_piece(as, size);
        end_bytes(as);
        bind(as, shorter);
    }
    end_bytes(as);
    bind(as, longer);
    make_leaf(as, (uintptr_t)jit_copy, keeps_floating);
    return start;
}

static uintptr_t make_same_bytes(Assembler *as, bool keeps_floating)
{
    uintptr_t start = begin_stub(as);
    Label longer = new_label(as);

    begin_bytes(as, 64, longer);
    compare_words(as);
    end_bytes(as);
    bind(as, longer);
    make_leaf(as, (uintptr_t)jit_same_bytes, keeps_floating);
    return start;
}

/* The supertype is pushed twice, to keep the stack aligned, so one copy can hold a register. */
static void make_is_subtype(Assembler *as)
{
    Label done = new_label(as), search = new_label(as);

    stubs.is_subtype = begin_stub(as);
    alu(as, CMP, 0, SCRATCH, at(RSP, 8));
    jump(as, EQUAL, done);
    encode(as, STORE | WIDE, RAX, at(RSP, 16));
    encode(as, LOAD, RAX, at(RSP, 8));
    encode(as, LOAD, RAX, IN_CLASS(RAX, lk.depth));
    alu_immediate(as, AND, 0, in(RAX), LK_DISPLAY_SIZE - 1);
    encode(as, LOAD, RAX, indexed(SCRATCH, RAX, 3, offsetof(VmClass, lk.display)));
    alu_immediate(as, SUB, 0, in(RAX), offsetof(VmClass, lk));
    alu(as, CMP, 0, RAX, at(RSP, 8));
    encode(as, LOAD | WIDE, RAX, at(RSP, 16));
    jump(as, NOT_EQUAL, search);
    bind(as, done);
    ret(as, 16);
    bind(as, search);
    call_leaf(as, (uintptr_t)jit_is_subtype, true);
    alu_immediate(as, CMP, OF_BYTES, in(SCRATCH), true);
    ret(as, 16);
}

/* A row is claimed by the first class that finds it empty. Threads may lose each other's counts. */
static void make_note_class(Assembler *as)
{
    Label next = new_label(as), done = new_label(as), found = new_label(as), claim = new_label(as);

    stubs.note_class = begin_stub(as);
    push(as, RAX);
    encode(as, LOAD, RAX, at(RSP, 16));
    encode(as, TEST, RAX, in(RAX));
    jump(as, EQUAL, done);
    encode(as, LOAD, RAX, in_object(RAX, 0));
    alu(as, CMP, 0, RAX, at(SCRATCH, 0));
    jump(as, NOT_EQUAL, next);
    bind(as, found);
    alu_immediate(as, ADD, 0, at(SCRATCH, 4), 1);
    bind(as, done);
    pop(as, RAX);
    ret(as, 8);
    bind(as, next);
    for (uint32_t row = 0; row < IR_CLASS_ROWS; row++) {
        if (row) {
            alu_immediate(as, ADD, 0, in(SCRATCH), 8);
            alu(as, CMP, 0, RAX, at(SCRATCH, 0));
            jump(as, EQUAL, found);
        }
        alu_immediate(as, CMP, 0, at(SCRATCH, 0), 0);
        jump(as, EQUAL, claim);
    }
    alu_immediate(as, ADD, 0, in(SCRATCH), 4);
    jump(as, ALWAYS, found);
    bind(as, claim);
    encode(as, STORE, RAX, at(SCRATCH, 0));
    jump(as, ALWAYS, found);
}

void make_leaves(Assembler *as)
{
    make_is_subtype(as);
    make_note_class(as);
    for (int keeps_floating = 0; keeps_floating < 2; keeps_floating++) {
        stubs.store_reference[keeps_floating] = make_store_reference(as, keeps_floating);
        stubs.before_load[keeps_floating] =
            make_leaf(as, (uintptr_t)jit_before_load, keeps_floating);
        stubs.after_store[keeps_floating] =
            make_leaf(as, (uintptr_t)jit_after_store, keeps_floating);
        stubs.copy[keeps_floating] = make_copy(as, keeps_floating);
        stubs.same_bytes[keeps_floating] = make_same_bytes(as, keeps_floating);
    }
}
