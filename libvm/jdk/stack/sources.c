#include "jdk/stack/sources.h"

/* Bounds the memory that a hostile method can claim. */
enum { MAX_TOTAL_SLOTS = 1000000, MAX_SHUFFLED_SLOTS = 4 };

typedef struct {
    CfArena *arena;
    const CfClass *file;
    const CfCode *code;
    VmSources **states;
    VmSources *current;
    size_t total_slots;
    bool has_grown;
} Analysis;

static VmSources *new_state(CfArena *arena, size_t capacity)
{
    return cf_arena_alloc(arena, sizeof(VmSources) + capacity * sizeof(uint32_t));
}

static void copy_state(VmSources *to, const VmSources *from)
{
    memcpy(to, from, sizeof *from + from->depth * sizeof *from->sources);
}

static void flow_to(Analysis *analysis, uint32_t bci)
{
    const VmSources *current = analysis->current;
    VmSources *state = analysis->states[bci];

    if (!state) {
        analysis->states[bci] = new_state(analysis->arena, current->depth);
        copy_state(analysis->states[bci], current);
        analysis->total_slots += current->depth;
        analysis->has_grown = true;
        return;
    }
    state->assigned |= current->assigned;
    for (uint32_t i = 0; i < MIN(state->depth, current->depth); i++)
        if (state->sources[i] != current->sources[i])
            state->sources[i] = VM_NO_SOURCE;
}

static void note_store(VmSources *state, const CfInstruction *instruction, uint32_t slots)
{
    if (instruction->opcode < CF_OP_ISTORE || instruction->opcode > CF_OP_ASTORE)
        return;
    for (uint32_t local = instruction->index; local < MIN(instruction->index + slots, 64); local++)
        state->assigned |= UINT64_C(1) << local;
}

/* False when the stack does not fit, which only the handler of dead code can bring about. */
static bool execute(const Analysis *analysis, const CfInstruction *instruction)
{
    VmSources *state = analysis->current;
    CfStackEffect effect = cf_stack_effect(analysis->file, instruction);

    if (effect.pops > state->depth ||
        state->depth - effect.pops + effect.pushes > analysis->code->max_stack)
        return false;
    if (instruction->opcode == CF_OP_CHECKCAST)
        return true; /* the value keeps its source */
    uint32_t *top = state->sources + state->depth - effect.pops;
    uint32_t popped[MAX_SHUFFLED_SLOTS];

    if (effect.shuffle)
        memcpy(popped, top, effect.pops * sizeof *top);
    for (uint32_t i = 0; i < effect.pushes; i++)
        top[i] = effect.shuffle ? popped[effect.shuffle[i] - '0'] : instruction->bci;
    state->depth += effect.pushes - effect.pops;
    note_store(state, instruction, effect.pops);
    return true;
}

static void step(Analysis *analysis, const CfInstruction *instruction)
{
    copy_state(analysis->current, analysis->states[instruction->bci]);
    if (!execute(analysis, instruction))
        return;
    if (cf_falls_through(instruction->opcode))
        flow_to(analysis, instruction->bci + instruction->length);
    for (uint32_t i = 0; i < cf_target_count(instruction); i++)
        flow_to(analysis, cf_target(instruction, i));
}

/* One pass in code order. False when the analysis is over. */
static bool sweep(Analysis *analysis, uint32_t goal)
{
    const CfCode *code = analysis->code;
    CfInstruction instruction;

    analysis->has_grown = false;
    for (uint32_t bci = 0; bci < code->length; bci += instruction.length) {
        if ((bci == goal && analysis->states[bci]) || analysis->total_slots > MAX_TOTAL_SLOTS ||
            !cf_decode(code, bci, &instruction))
            return false;
        if (analysis->states[bci])
            step(analysis, &instruction);
    }
    return analysis->has_grown;
}

VmSources **vm_find_sources(CfArena *arena, const CfClass *file, const CfCode *code, uint32_t goal)
{
    Analysis analysis = {
        .arena = arena,
        .file = file,
        .code = code,
        .states = cf_arena_array(arena, VmSources *, code->length + 1),
        .current = new_state(arena, code->max_stack + 1),
    };

    flow_to(&analysis, 0);
    analysis.current->depth = 1;
    analysis.current->sources[0] = VM_NO_SOURCE;
    for (uint32_t i = 0; i < code->handler_count; i++)
        flow_to(&analysis, code->handlers[i].target);
    while (sweep(&analysis, goal))
        continue;
    return analysis.states;
}
