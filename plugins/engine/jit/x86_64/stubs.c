#include "stubs.h"
#include <jvmkit/ir_host.h>
#include <ucontext.h>

Features features;
Gates gates;
Stubs stubs;

/* The stubs are the first piece of the code cache, so their addresses are known as they are made.
 */
static uintptr_t begin(Assembler *as)
{
    align(as, 16, 0);
    return VM_INTERPRETER_ENTRY + as->buffers[MAIN].length;
}

enum {
    ALL_GENERAL = 0xffff & ~(1 << RSP | 1 << SCRATCH | 1 << THREAD),
    KEPT_BY_C = 1 << RBX | 1 << RBP | 1 << R12 | 1 << R13 | 1 << R14
};
#define ALL_FLOATING (0x7fffU << XMM0)

/* With a word that keeps the stack aligned below the registers. */
enum { SAVED_SIZE = sizeof(Registers) + 8 };

static void move_registers(Assembler *as, uint32_t mask, bool saves)
{
    if (saves)
        encode(as, LEA | WIDE, RSP, at(RSP, -SAVED_SIZE));
    for (Register reg = RAX; reg < REGISTER_COUNT; reg++) {
        Operand slot = at(RSP, 8 + reg * 8);
        if (!(mask >> reg & 1))
            continue;
        if (reg < XMM0)
            encode(as, (saves ? STORE : LOAD) | WIDE, reg, slot);
        else
            encode_sse(as, (saves ? STORE_SSE : LOAD_SSE) | PF2, reg, NO_REGISTER, slot);
    }
    if (!saves)
        encode(as, LEA | WIDE, RSP, at(RSP, SAVED_SIZE));
}

/* Shows the runtime the slot of the return address, `distance` above the stack pointer. */
static void leave_anchor(Assembler *as, int32_t distance)
{
    encode(as, LOAD | WIDE, RDI, IN_THREAD(entry));
    encode(as, LEA | WIDE, RCX, at(RSP, distance));
    encode(as, STORE | WIDE, RCX, at(RDI, offsetof(VmEntry, slots)));
    encode(as, LOAD | WIDE, RDI, in(THREAD));
}

static void return_unless_failed(Assembler *as, Label failed)
{
    alu_immediate(as, CMP, 0, IN_THREAD(exception), 0);
    jump(as, NOT_EQUAL, failed);
    ret(as, 0);
}

/* function(thread, RAX), with the arguments in the thread. */
static uintptr_t make_call_out(Assembler *as, uintptr_t function, Label unwind)
{
    uintptr_t start = begin(as);

    for (uint32_t i = 0; i < ARGUMENT_REGISTERS; i++)
        encode(as, STORE | WIDE, argument_registers[i], thread_argument(i));
    leave_anchor(as, 0);
    encode(as, LOAD | WIDE, RSI, in(RAX));
    push(as, RAX);
    call_c(as, function);
    pop(as, RCX);
    return_unless_failed(as, unwind);
    return start;
}

static void make_unwind(Assembler *as, Label unwind)
{
    stubs.unwind = begin(as);
    bind(as, unwind);
    encode(as, LOAD | WIDE, RDI, in(THREAD));
    encode(as, LOAD | WIDE, RSI, in(RSP));
    push(as, RAX);
    call_c(as, (uintptr_t)jit_unwind);
    encode(as, LOAD | WIDE, RSP, in(RDX));
    jump_through(as, in(RAX));
}

static void make_deoptimize(Assembler *as, Label deoptimize, Label unwind)
{
    gates.invalid_frame = begin(as);
    encode(as, 0xff, 6, at(RSP, 0)); /* push */
    gates.deoptimize = VM_INTERPRETER_ENTRY + as->buffers[MAIN].length;
    bind(as, deoptimize);
    move_registers(as, ALL_GENERAL | ALL_FLOATING, true);
    encode(as, LOAD | WIDE, RDI, in(THREAD));
    encode(as, LEA | WIDE, RSI, at(RSP, SAVED_SIZE));
    call_c(as, (uintptr_t)jit_deoptimize);
    encode(as, LOAD | WIDE, RSP, in(RDX));
    return_unless_failed(as, unwind);
}

static void make_entries(Assembler *as)
{
    static const Register kept[] = {RBX, RBP, R12, R13, R14, R15, RAX};
    Label call = new_label(as);

    for (int is_at_loop = 1; is_at_loop >= 0; is_at_loop--) {
        *(uintptr_t *)(is_at_loop ? &gates.enter_at_loop : &gates.enter) = begin(as);
        for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
            push(as, kept[i]);
        encode(as, LOAD | WIDE, THREAD, in(RDI));
        encode(as, LOAD | WIDE, RAX, in(RDX));
        encode(as, LOAD | WIDE, SCRATCH, in(RSI));
        if (is_at_loop)
            jump(as, ALWAYS, call);
    }
    for (uint32_t i = 0; i < ARGUMENT_REGISTERS; i++)
        encode(as, LOAD | WIDE, argument_registers[i], at(SCRATCH, i * sizeof(VmValue)));
    bind(as, call);
    call_through(as, in(RAX));
    gates.leave = VM_INTERPRETER_ENTRY + as->buffers[MAIN].length;
    pop(as, RCX);
    for (size_t i = G_N_ELEMENTS(kept) - 1; i--;)
        pop(as, kept[i]);
    ret(as, 0);
}

/* SCRATCH = function(thread, SCRATCH) */
static uintptr_t make_slow_path(Assembler *as, uintptr_t function, Label deoptimize)
{
    uintptr_t start = begin(as);

    move_registers(as, ALL_GENERAL | ALL_FLOATING, true);
    leave_anchor(as, SAVED_SIZE);
    encode(as, LOAD | WIDE, RSI, in(SCRATCH));
    call_c(as, function);
    encode(as, LOAD, SCRATCH, in(RAX));
    move_registers(as, ALL_GENERAL | ALL_FLOATING, false);
    return_unless_failed(as, deoptimize);
    return start;
}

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
    uintptr_t start = begin(as);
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
    uintptr_t start = begin(as);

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
    uintptr_t start = begin(as);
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
    uintptr_t start = begin(as);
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

    stubs.is_subtype = begin(as);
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

    stubs.note_class = begin(as);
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

static void make_search_itable(Assembler *as, Label unwind)
{
    Label miss = new_label(as);

    stubs.search_itable = begin(as);
    encode(as, LOAD, RAX, in_object(RDI, 0));
    encode(as, LOAD | WIDE, SCRATCH, IN_METHOD(R10, lk.owner));
    encode(as, LOAD | WIDE, R12, IN_CLASS(RAX, lk.itable));
    encode(as, LOAD, R13, IN_CLASS(RAX, lk.itable_length));
    Label next = here(as);
    alu_immediate(as, SUB, 0, in(R13), 1);
    jump(as, SIGNED, miss);
    alu_immediate(as, ADD, WIDE, in(R12), sizeof(LkInterface));
    alu(as, CMP, WIDE, SCRATCH, at(R12, -(int32_t)sizeof(LkInterface)));
    jump(as, NOT_EQUAL, next);
    encode(as, LOAD | WIDE, RAX,
           at(R12, (int32_t)offsetof(LkInterface, selected) - (int32_t)sizeof(LkInterface)));
    encode(as, LOAD, SCRATCH, IN_METHOD(R10, lk.index));
    encode(as, LOAD | WIDE, RAX, indexed(RAX, SCRATCH, 3, 0));
    encode(as, TEST, RAX, in(RAX));
    jump(as, EQUAL, miss);
    jump_through(as, IN_METHOD(RAX, machine_entry));
    bind(as, miss);
    encode(as, LOAD, RAX, in(R10));
    make_call_out(as, (uintptr_t)jit_call_by_interface, unwind);
    stubs.itable_search = begin(as) - offsetof(VmMethod, machine_entry);
    put_word(as, (uint32_t)stubs.search_itable);
    put_word(as, 0);
}

static void make_stubs(Assembler *as)
{
    Label unwind = new_label(as), deoptimize = new_label(as);

    make_call_out(as, (uintptr_t)jit_call_method, unwind);
    stubs.serve = make_call_out(as, (uintptr_t)jit_serve, unwind);
    make_unwind(as, unwind);
    make_deoptimize(as, deoptimize, unwind);
    make_entries(as);
    make_search_itable(as, unwind);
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
    stubs.poll = make_slow_path(as, (uintptr_t)jit_poll, deoptimize);
    stubs.count_passed = make_slow_path(as, (uintptr_t)jit_count_passed, deoptimize);
    stubs.new_object = make_slow_path(as, (uintptr_t)jit_new, deoptimize);
    stubs.new_array = make_slow_path(as, (uintptr_t)jit_new_array, deoptimize);
    stubs.new_for_stack = make_slow_path(as, (uintptr_t)jit_new_for_stack, deoptimize);
    stubs.lock = make_slow_path(as, (uintptr_t)jit_lock_object, deoptimize);
    stubs.unlock = make_slow_path(as, (uintptr_t)jit_unlock_object, deoptimize);
}

void machine_start(bool is_baseline)
{
    /* Every processor with these also has LZCNT. */
    features.is_modern = !is_baseline && __builtin_cpu_supports("avx2") &&
                         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    features.vector_size = features.is_modern ? 32 : 16;

    Assembler as = assembler_new(features.is_modern);
    make_stubs(&as);
    const uint8_t *start = code_cache_take(NULL, assembled_size(&as));
    g_assert((uintptr_t)start == VM_INTERPRETER_ENTRY);
    assembler_finish(&as, code_cache_writable(start), VM_INTERPRETER_ENTRY);
    assembler_free(&as);
}

/* A null check that is left to the processor has its site one byte into its instruction. */
bool machine_handle_fault(void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    uintptr_t site = (uintptr_t)registers[REG_RIP] + 1;
    const Compiled *code = code_cache_has(site) ? code_at_address(site) : NULL;
    SiteInfo info;

    if (!code || !site_find(code, site, &info))
        return false;
    registers[REG_RSP] -= (greg_t)sizeof site;
    *(uintptr_t *)registers[REG_RSP] = site;
    registers[REG_RIP] = (greg_t)gates.deoptimize;
    return true;
}
