/* The ways into and out of compiled code, and its slow paths that may stop the thread. */
#include "stub_parts.h"
#include <ucontext.h>

Features features;
Gates gates;
Stubs stubs;

uintptr_t begin_stub(Assembler *as)
{
    align(as, 16, 0);
    return VM_INTERPRETER_ENTRY + as->buffers[MAIN].length;
}

void move_registers(Assembler *as, uint32_t mask, bool saves)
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
    uintptr_t start = begin_stub(as);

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
    stubs.unwind = begin_stub(as);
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
    gates.invalid_frame = begin_stub(as);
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
        *(uintptr_t *)(is_at_loop ? &gates.enter_at_loop : &gates.enter) = begin_stub(as);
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
    uintptr_t start = begin_stub(as);

    move_registers(as, ALL_GENERAL | ALL_FLOATING, true);
    leave_anchor(as, SAVED_SIZE);
    encode(as, LOAD | WIDE, RSI, in(SCRATCH));
    call_c(as, function);
    encode(as, LOAD, SCRATCH, in(RAX));
    move_registers(as, ALL_GENERAL | ALL_FLOATING, false);
    return_unless_failed(as, deoptimize);
    return start;
}

static void make_search_itable(Assembler *as, Label unwind)
{
    Label miss = new_label(as);

    stubs.search_itable = begin_stub(as);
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
    stubs.itable_search = begin_stub(as) - offsetof(VmMethod, machine_entry);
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
    make_leaves(as);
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
