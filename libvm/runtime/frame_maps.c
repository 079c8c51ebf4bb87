/* Which slots of a frame hold live references.
 *
 * A local is live where some path reaches an aload of it before any store to it. In valid code such
 * a local holds a reference on every path that leads there, so no types need to be inferred. */
#include "runtime/code_flow.h"

/* Only the locals that are ever loaded as references get a bit. */
typedef struct VmFrameMaps {
    CfArena *arena;
    VmStackShape **shapes; /* made only for an engine that asks */
    uint32_t bit_count, words;
    uint16_t *local_of_bit;
    uint32_t *row_of_bci;
    uint32_t *rows; /* `words` for each instruction */
} VmFrameMaps;

enum { WORD_BITS = 32, NO_BIT = 0 };

typedef struct {
    VmFrameMaps *maps;
    const CfCode *code;
    GArray *instructions;
    uint32_t *bit_of_local; /* plus one; NO_BIT for none */
} Solver;

static uint32_t *row_at(const VmFrameMaps *maps, uint32_t bci)
{
    return &maps->rows[(size_t)maps->row_of_bci[bci] * maps->words];
}

static void include(const VmFrameMaps *maps, uint32_t *live, uint32_t bci)
{
    const uint32_t *row = row_at(maps, bci);

    for (uint32_t i = 0; i < maps->words; i++)
        live[i] |= row[i];
}

static void set_live(const Solver *solver, uint32_t *live, uint32_t local, bool is_live)
{
    if (solver->bit_of_local[local] == NO_BIT)
        return;
    uint32_t bit = solver->bit_of_local[local] - 1, mask = 1U << bit % WORD_BITS;
    live[bit / WORD_BITS] = is_live ? live[bit / WORD_BITS] | mask : live[bit / WORD_BITS] & ~mask;
}

static void compute_row(const Solver *solver, const CfInstruction *instruction, uint32_t *live)
{
    const CfCode *code = solver->code;
    CfOpcode opcode = instruction->opcode;
    uint32_t next = instruction->bci + instruction->length;

    memset(live, 0, solver->maps->words * sizeof *live);
    if (cf_falls_through(opcode) && next < code->length)
        include(solver->maps, live, next);
    for (uint32_t i = cf_target_count(instruction); i--;)
        include(solver->maps, live, cf_target(instruction, i));
    if (opcode == CF_OP_ALOAD || (opcode >= CF_OP_ISTORE && opcode <= CF_OP_ASTORE))
        set_live(solver, live, instruction->index, opcode == CF_OP_ALOAD);
    for (uint32_t i = 0; i < code->handler_count; i++)
        if (instruction->bci >= code->handlers[i].start && instruction->bci < code->handlers[i].end)
            include(solver->maps, live, code->handlers[i].target);
}

static void solve(const Solver *solver)
{
    size_t size = solver->maps->words * sizeof(uint32_t);
    g_autofree uint32_t *live = g_malloc(size);

    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = solver->instructions->len; i--;) {
            const CfInstruction *instruction =
                &g_array_index(solver->instructions, CfInstruction, i);
            uint32_t *row = row_at(solver->maps, instruction->bci);
            compute_row(solver, instruction, live);
            changed |= memcmp(row, live, size) != 0;
            memcpy(row, live, size);
        }
    }
}

static VmFrameMaps *build_maps(const CfCode *code)
{
    CfArena *arena = cf_arena_new();
    VmFrameMaps *maps = cf_arena_array(arena, VmFrameMaps, 1);
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(CfInstruction));
    g_autofree uint32_t *bit_of_local = g_new0(uint32_t, code->max_locals + 1);
    CfInstruction instruction;

    maps->arena = arena;
    maps->local_of_bit = cf_arena_array(arena, uint16_t, code->max_locals);
    maps->row_of_bci = cf_arena_array(arena, uint32_t, code->length);
    for (uint32_t bci = 0; bci < code->length; bci += instruction.length) {
        cf_decode(code, bci, &instruction);
        maps->row_of_bci[bci] = instructions->len;
        g_array_append_val(instructions, instruction);
        if (instruction.opcode == CF_OP_ALOAD && bit_of_local[instruction.index] == NO_BIT) {
            maps->local_of_bit[maps->bit_count++] = instruction.index;
            bit_of_local[instruction.index] = maps->bit_count;
        }
    }
    maps->words = maps->bit_count / WORD_BITS + 1;
    maps->rows = cf_arena_array(arena, uint32_t, (size_t)instructions->len * maps->words);
    solve(&(Solver){maps, code, instructions, bit_of_local});
    return maps;
}

static GMutex lock;

static VmFrameMaps *maps_of(VmMethod *method)
{
    if (!method->maps) {
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
        if (!method->maps)
            method->maps = build_maps(method->code);
    }
    return method->maps;
}

void vm_free_frame_maps(VmMethod *method)
{
    if (method->maps)
        cf_arena_free(method->maps->arena);
}

static bool is_set(const uint32_t *row, uint32_t bit)
{
    return row[bit / WORD_BITS] >> bit % WORD_BITS & 1;
}

bool vm_local_is_live(VmMethod *method, uint32_t bci, uint32_t index)
{
    const VmFrameMaps *maps = maps_of(method);

    for (uint32_t bit = 0; bit < maps->bit_count; bit++)
        if (maps->local_of_bit[bit] == index)
            return is_set(row_at(maps, bci), bit);
    return false;
}

void vm_visit_live_locals(VmMethod *method, uint32_t bci, VmValue *locals, VmVisitor *visitor)
{
    const VmFrameMaps *maps = maps_of(method);
    const uint32_t *row = row_at(maps, bci);

    for (uint32_t bit = 0; bit < maps->bit_count; bit++)
        if (is_set(row, bit))
            visitor->visit(visitor, &locals[maps->local_of_bit[bit]].ref);
}

const VmStackShape *vm_stack_shape(VmMethod *method, uint32_t bci)
{
    VmFrameMaps *maps = maps_of(method);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    if (!maps->shapes) {
        VmCodeFlow flow;
        vm_analyze_code(maps->arena, method, method->code, &flow);
        maps->shapes = flow.shapes;
    }
    return maps->shapes[bci];
}
