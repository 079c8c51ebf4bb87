/* Inlining of jsr and ret. The method's body and each call of a subroutine become one Copy: a run
 * of nodes, in the original order, for the instructions that it reaches and no caller holds. The
 * nodes refer to each other by number until the last step lays them out as bytes. */
#include <jvmkit/builder.h>
#include <jvmkit/bytecode.h>

enum { MAX_LENGTH = 1 << 20, MAX_DEPTH = 256, MAX_HANDLER_TESTS = 1 << 26 };
enum { UNKNOWN_SLOT = -1, NO_SLOT = -2 };
#define NO_NODE UINT32_MAX

typedef struct {
    uint32_t bci;
    uint32_t links; /* where its targets start in Inliner.links */
    uint32_t next;  /* the node that it falls into, if that takes a goto; else NO_NODE */
    uint32_t position;
} Node;

typedef struct Copy {
    const struct Copy *caller;
    uint32_t entry, depth;
    uint32_t return_node;
    int32_t return_slot; /* the local that holds the return address, UNKNOWN_SLOT, or NO_SLOT */
} Copy;

typedef enum { UNKNOWN, MAY_RETURN, NEVER_RETURNS } Outcome;

typedef struct {
    const CfClass *cls;
    const CfCode *code;
    GArray *nodes;     /* Node */
    GArray *links;     /* node numbers */
    GArray *handlers;  /* CfHandler, in node numbers */
    uint32_t *node_at; /* for each index, its node in the current copy or a caller; else NO_NODE */
    uint8_t *outcomes; /* for the index of each subroutine, an Outcome */
    uint64_t handler_tests;
    const char *problem;
    bool far; /* whether a branch may need 32 bits */
    GByteArray *out;
} Inliner;

static const char too_large[] = "the code grows too large";

static Node *node(const Inliner *inliner, uint32_t number)
{
    return &g_array_index(inliner->nodes, Node, number);
}

static uint32_t *link_of(const Inliner *inliner, uint32_t number, uint32_t n)
{
    return &g_array_index(inliner->links, uint32_t, node(inliner, number)->links + n);
}

static CfInstruction instruction_of(const Inliner *inliner, uint32_t number)
{
    CfInstruction instruction;

    cf_decode(inliner->code, node(inliner, number)->bci, &instruction);
    return instruction;
}

static bool fail(Inliner *inliner, const char *problem)
{
    inliner->problem = problem;
    return false;
}

/* Where the return address is after an instruction: bit n stands for n slots below the top. */
static uint64_t carry_address(const CfClass *cls, const CfInstruction *instruction, uint64_t places)
{
    CfStackEffect effect = cf_stack_effect(cls, instruction);
    uint64_t after = effect.pops < 64 ? places >> effect.pops : 0;

    for (uint32_t i = 0; i < effect.pushes; i++)
        after = after << 1 |
                (effect.shuffle ? places >> (effect.pops - 1 - (effect.shuffle[i] - '0')) & 1 : 0);
    return after;
}

/* The local that the subroutine stores its return address in, if it does before it branches. */
static int32_t return_slot_of(const Inliner *inliner, uint32_t bci)
{
    enum { LONGEST_PROLOGUE = 64 };
    CfInstruction instruction;
    uint64_t places = 1;

    for (uint32_t n = 0; n < LONGEST_PROLOGUE && cf_decode(inliner->code, bci, &instruction); n++) {
        CfFlow flow = cf_op_info[instruction.opcode].flow;

        if (instruction.opcode == CF_OP_ASTORE && places & 1)
            return places == 1 ? instruction.index : UNKNOWN_SLOT;
        if (!places)
            return NO_SLOT;
        if (flow != CF_FLOW_NEXT && flow != CF_FLOW_JUMP)
            break;
        places = carry_address(inliner->cls, &instruction, places);
        bci = flow == CF_FLOW_JUMP ? instruction.target : bci + instruction.length;
    }
    return UNKNOWN_SLOT;
}

static bool covers(const CfHandler *row, uint32_t bci)
{
    return row->start <= bci && bci < row->end;
}

static bool goes_on(Inliner *inliner, const CfInstruction *instruction, uint32_t depth);

static void enqueue(GArray *work, GHashTable *seen, uint32_t bci)
{
    if (g_hash_table_add(seen, GUINT_TO_POINTER(bci)))
        g_array_append_val(work, bci);
}

/* Whether a ret that may be its own can be reached from a subroutine. In doubt, one can. */
static bool reaches_ret(Inliner *inliner, uint32_t entry, uint32_t depth)
{
    enum { TESTS_FOR_INSTRUCTION = 16 };
    const CfCode *code = inliner->code;
    g_autoptr(GArray) work = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    int32_t slot = return_slot_of(inliner, entry);
    CfInstruction instruction;

    enqueue(work, seen, entry);
    for (uint32_t i = 0; i < work->len; i++) {
        if (!cf_decode(code, g_array_index(work, uint32_t, i), &instruction))
            continue;
        inliner->handler_tests += TESTS_FOR_INSTRUCTION + instruction.length + code->handler_count;
        if (inliner->handler_tests > MAX_HANDLER_TESTS ||
            (instruction.opcode == CF_OP_RET &&
             (slot == UNKNOWN_SLOT || slot == instruction.index)))
            return true;
        if (goes_on(inliner, &instruction, depth + 1))
            enqueue(work, seen, instruction.bci + instruction.length);
        for (uint32_t n = 0; n < cf_target_count(&instruction); n++)
            enqueue(work, seen, cf_target(&instruction, n));
        for (uint32_t n = 0; n < code->handler_count; n++)
            if (covers(&code->handlers[n], instruction.bci))
                enqueue(work, seen, code->handlers[n].target);
    }
    return false;
}

/* What follows the call of a subroutine that never returns is dead, and may hold anything. */
static bool goes_on(Inliner *inliner, const CfInstruction *instruction, uint32_t depth)
{
    if (instruction->opcode != CF_OP_JSR)
        return cf_falls_through(instruction->opcode);
    uint8_t *outcome = &inliner->outcomes[instruction->target];
    if (*outcome == UNKNOWN) {
        *outcome = MAY_RETURN;
        if (depth <= MAX_DEPTH && !reaches_ret(inliner, instruction->target, depth))
            *outcome = NEVER_RETURNS;
    }
    return *outcome == MAY_RETURN;
}

static void reach(Inliner *inliner, uint32_t bci)
{
    if (bci < inliner->code->length && inliner->node_at[bci] == NO_NODE) {
        Node reached = {.bci = bci, .next = NO_NODE};

        inliner->node_at[bci] = inliner->nodes->len;
        g_array_append_val(inliner->nodes, reached);
    }
}

static int compare_nodes(const void *a, const void *b)
{
    return (int)((const Node *)a)->bci - (int)((const Node *)b)->bci;
}

static bool add_nodes(Inliner *inliner, uint32_t entry)
{
    const CfCode *code = inliner->code;
    uint32_t first = inliner->nodes->len;

    reach(inliner, entry);
    for (uint32_t number = first; number < inliner->nodes->len; number++) {
        CfInstruction instruction = instruction_of(inliner, number);

        inliner->handler_tests += code->handler_count;
        if (number >= MAX_LENGTH || inliner->handler_tests > MAX_HANDLER_TESTS)
            return fail(inliner, too_large);
        if (goes_on(inliner, &instruction, 0))
            reach(inliner, instruction.bci + instruction.length);
        for (uint32_t n = 0; n < cf_target_count(&instruction); n++)
            if (instruction.opcode != CF_OP_JSR)
                reach(inliner, cf_target(&instruction, n));
        for (uint32_t i = 0; i < code->handler_count; i++)
            if (covers(&code->handlers[i], instruction.bci))
                reach(inliner, code->handlers[i].target);
    }
    qsort(node(inliner, first), inliner->nodes->len - first, sizeof(Node), compare_nodes);
    for (uint32_t number = first; number < inliner->nodes->len; number++)
        inliner->node_at[node(inliner, number)->bci] = number;
    return true;
}

static bool add_handlers(Inliner *inliner, uint32_t first, uint32_t end)
{
    for (uint32_t i = 0; i < inliner->code->handler_count; i++) {
        const CfHandler *old = &inliner->code->handlers[i];
        CfHandler row = {first, end, inliner->node_at[old->target], old->catch_type};

        while (row.start < end && node(inliner, row.start)->bci < old->start)
            row.start++;
        while (row.end > row.start && node(inliner, row.end - 1)->bci >= old->end)
            row.end--;
        if (row.start < row.end)
            g_array_append_val(inliner->handlers, row);
    }
    return inliner->handlers->len <= MAX_LENGTH || fail(inliner, too_large);
}

static bool add_copy(Inliner *inliner, const Copy *copy, uint32_t *entry_node);

static bool link_call(Inliner *inliner, const Copy *caller, const CfInstruction *jsr,
                      uint32_t *entry_node)
{
    Copy callee = {caller, jsr->target, caller->depth + 1, inliner->node_at[jsr->bci + jsr->length],
                   return_slot_of(inliner, jsr->target)};

    for (const Copy *copy = caller; copy->caller; copy = copy->caller)
        if (copy->entry == callee.entry)
            return fail(inliner, "a subroutine calls itself");
    if (callee.depth > MAX_DEPTH)
        return fail(inliner, "subroutines nest too deeply");
    return add_copy(inliner, &callee, entry_node);
}

/* A ret may leave several subroutines at once, by using an outer one's return address. */
static bool link_return(Inliner *inliner, const Copy *copy, uint16_t slot, uint32_t *return_node)
{
    const Copy *left = NULL;

    for (const Copy *open = copy; open->caller; open = open->caller) {
        if (open->return_slot == UNKNOWN_SLOT && copy->depth > 1)
            return fail(inliner, "a nested subroutine hides where it keeps its return address");
        if (!left && (open->return_slot == slot || open->return_slot == UNKNOWN_SLOT))
            left = open;
    }
    *return_node = left ? left->return_node : NO_NODE;
    return *return_node != NO_NODE || fail(inliner, "a ret has nowhere to return to");
}

static bool link_node(Inliner *inliner, const Copy *copy, uint32_t number)
{
    CfInstruction instruction = instruction_of(inliner, number);
    uint32_t target = NO_NODE;

    if (instruction.opcode == CF_OP_JSR && !link_call(inliner, copy, &instruction, &target))
        return false;
    if (instruction.opcode == CF_OP_RET && !link_return(inliner, copy, instruction.index, &target))
        return false;
    node(inliner, number)->links = inliner->links->len;
    if (target != NO_NODE) {
        g_array_append_val(inliner->links, target);
        return true;
    }
    for (uint32_t n = 0; n < cf_target_count(&instruction); n++)
        g_array_append_val(inliner->links, inliner->node_at[cf_target(&instruction, n)]);
    if (cf_falls_through(instruction.opcode)) {
        uint32_t next = inliner->node_at[instruction.bci + instruction.length];

        if (next == NO_NODE)
            return fail(inliner, "execution runs past the end of the code");
        if (next != number + 1)
            node(inliner, number)->next = next;
    }
    return inliner->links->len <= MAX_LENGTH || fail(inliner, too_large);
}

static bool add_copy(Inliner *inliner, const Copy *copy, uint32_t *entry_node)
{
    uint32_t first = inliner->nodes->len;

    if (!add_nodes(inliner, copy->entry))
        return false;
    uint32_t end = inliner->nodes->len;
    *entry_node = inliner->node_at[copy->entry];
    if (end > first && !add_handlers(inliner, first, end))
        return false;
    for (uint32_t number = first; number < end; number++)
        if (!link_node(inliner, copy, number))
            return false;
    for (uint32_t number = first; number < end; number++)
        inliner->node_at[node(inliner, number)->bci] = NO_NODE;
    return true;
}

static void emit(Inliner *inliner, uint32_t value, uint32_t size)
{
    cf_put(inliner->out, value, size);
}

static void emit_branch(Inliner *inliner, CfOpcode opcode, uint32_t target)
{
    if (inliner->far && opcode != CF_OP_GOTO) {
        /* Conditions come in pairs of opposites. The opposite one skips a goto_w. */
        emit(inliner, opcode >= CF_OP_IFNULL ? opcode ^ 1 : ((opcode + 1) ^ 1) - 1, 1);
        emit(inliner, 8, 2);
    }
    uint32_t offset = node(inliner, target)->position - inliner->out->len;
    emit(inliner, inliner->far ? CF_OP_GOTO_W : opcode, 1);
    emit(inliner, offset, inliner->far ? 4 : 2);
}

static void emit_switch(Inliner *inliner, uint32_t number, const CfInstruction *instruction)
{
    uint32_t start = inliner->out->len, count = instruction->case_count;
    bool is_table = instruction->opcode == CF_OP_TABLESWITCH;
    uint32_t bounds = is_table ? 8 : 4;

    emit(inliner, instruction->opcode, 1);
    emit(inliner, 0, 3 - start % 4);
    emit(inliner, node(inliner, *link_of(inliner, number, count))->position - start, 4);
    g_byte_array_append(inliner->out, instruction->cases - bounds, bounds);
    for (uint32_t n = 0; n < count; n++) {
        if (!is_table)
            emit(inliner, (uint32_t)cf_switch_case(instruction, n).key, 4);
        emit(inliner, node(inliner, *link_of(inliner, number, n))->position - start, 4);
    }
}

static void emit_node(Inliner *inliner, uint32_t number)
{
    CfInstruction instruction = instruction_of(inliner, number);

    if (instruction.opcode == CF_OP_JSR)
        emit(inliner, CF_OP_ACONST_NULL, 1);
    if (instruction.opcode == CF_OP_JSR || instruction.opcode == CF_OP_RET)
        emit_branch(inliner, CF_OP_GOTO, *link_of(inliner, number, 0));
    else if (cf_op_info[instruction.opcode].flow == CF_FLOW_SWITCH)
        emit_switch(inliner, number, &instruction);
    else if (cf_target_count(&instruction))
        emit_branch(inliner, instruction.opcode, *link_of(inliner, number, 0));
    else
        g_byte_array_append(inliner->out, inliner->code->bytes + instruction.bci,
                            instruction.length);
    if (node(inliner, number)->next != NO_NODE)
        emit_branch(inliner, CF_OP_GOTO, node(inliner, number)->next);
}

/* Sizes do not depend on targets, so one pass finds the positions and the next uses them. */
static void emit_nodes(Inliner *inliner)
{
    g_byte_array_set_size(inliner->out, 0);
    for (uint32_t number = 0; number < inliner->nodes->len; number++) {
        node(inliner, number)->position = inliner->out->len;
        emit_node(inliner, number);
    }
}

static bool lay_out(Inliner *inliner)
{
    emit_nodes(inliner);
    inliner->far = inliner->out->len > INT16_MAX;
    if (inliner->far)
        emit_nodes(inliner);
    emit_nodes(inliner);
    return inliner->out->len <= MAX_LENGTH || fail(inliner, too_large);
}

static uint32_t position_of(const Inliner *inliner, uint32_t number)
{
    return number < inliner->nodes->len ? node(inliner, number)->position : inliner->out->len;
}

static const CfCode *finish(const Inliner *inliner, CfArena *arena)
{
    CfCode *code = cf_arena_array(arena, CfCode, 1);
    uint32_t length = inliner->out->len;
    uint16_t *origins = cf_arena_array(arena, uint16_t, length);
    CfHandler *handlers = cf_arena_array(arena, CfHandler, inliner->handlers->len);

    for (uint32_t number = 0; number < inliner->nodes->len; number++)
        for (uint32_t at = position_of(inliner, number); at < position_of(inliner, number + 1);
             at++)
            origins[at] = (uint16_t)node(inliner, number)->bci;
    for (uint32_t i = 0; i < inliner->handlers->len; i++) {
        CfHandler row = g_array_index(inliner->handlers, CfHandler, i);

        handlers[i] = (CfHandler){position_of(inliner, row.start), position_of(inliner, row.end),
                                  position_of(inliner, row.target), row.catch_type};
    }
    *code = *inliner->code;
    code->bytes = memcpy(cf_arena_alloc(arena, length), inliner->out->data, length);
    code->length = length;
    code->handlers = handlers;
    code->handler_count = inliner->handlers->len;
    code->origins = origins;
    return code;
}

static bool has_subroutines(const CfCode *code)
{
    CfInstruction instruction;

    for (uint32_t bci = 0; cf_decode(code, bci, &instruction); bci += instruction.length)
        if (instruction.opcode == CF_OP_JSR || instruction.opcode == CF_OP_RET)
            return true;
    return false;
}

const CfCode *cf_inline_subroutines(CfArena *arena, const CfClass *cls, const CfCode *code,
                                    GError **error)
{
    if (!has_subroutines(code))
        return code;
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(Node));
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) handlers = g_array_new(false, false, sizeof(CfHandler));
    g_autoptr(GByteArray) out = g_byte_array_new();
    g_autofree uint32_t *node_at = g_new(uint32_t, code->length + 1);
    g_autofree uint8_t *outcomes = g_malloc0(code->length);
    Inliner inliner = {cls, code, nodes, links, handlers, node_at, outcomes, .out = out};
    Copy body = {.return_node = NO_NODE, .return_slot = NO_SLOT};
    uint32_t entry_node;

    memset(node_at, 0xff, sizeof *node_at * (code->length + 1));
    if (add_copy(&inliner, &body, &entry_node) && lay_out(&inliner))
        return finish(&inliner, arena);
    g_set_error(error, CF_ERROR, CF_ERROR_CODE, "cannot inline subroutines: %s", inliner.problem);
    return NULL;
}
