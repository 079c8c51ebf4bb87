/* Conditional branches and switches: counting them, and acting on the counts. */
#include "builder.h"

/* A way that was not taken in this many runs is left out. */
enum { ENOUGH_RUNS = 40 };

#define TO_LEAVE_LOOP 0.1F
#define TO_THROW 0.001F

IrNode *count(Builder *b, uint32_t *counter)
{
    IrNode *node = append(b, ir_node_new(b->graph, IR_COUNT, IR_VOID, 0, NULL));

    node->counters = counter;
    return node;
}

/* The ones to add to, or else the ones to read; NULL for none. */
static uint32_t *counters_here(const Builder *b, uint32_t count)
{
    IrHost *host = b->host;

    if (!host->collects_profile && !host->uses_profile)
        return NULL;
    return host->counters(host, b->scope->method, b->scope->now.bci, IR_OF_INSTRUCTION,
                          host->collects_profile ? count : 0);
}

static const FlowBlock *block_at(const Builder *b, uint32_t bci)
{
    return &b->scope->flow->blocks[b->scope->flow->block_at[bci]];
}

/* How likely a way is, beside the other, by the look of the code. */
static float guessed_weight(const Builder *b, uint32_t bci)
{
    const FlowBlock *target = block_at(b, bci);

    if (target->throws)
        return TO_THROW;
    return target->loop_depth < block_at(b, b->scope->now.bci)->loop_depth ? TO_LEAVE_LOOP : 1;
}

static bool may_prune(const Builder *b, uint64_t runs)
{
    return b->host->uses_profile && runs >= ENOUGH_RUNS && ir_does(b->graph, IR_STEP_PRUNE) &&
           !has_trapped(b, IR_REASON_UNREACHED);
}

/* The loop that is being entered has not ended yet, but it will. */
static bool ends_loop(const Builder *b, uint32_t bci)
{
    const FlowBlock *here = block_at(b, b->scope->now.bci), *target = block_at(b, bci);

    return here->is_header && target->loop_depth < here->loop_depth && !target->throws;
}

static IrTest pop_test(const Builder *b)
{
    CfOpcode opcode = b->scope->now.opcode;
    IrNode *last = pop(b);

    if (opcode >= CF_OP_IFNULL)
        return (IrTest){opcode - CF_OP_IFNULL, last, null_constant(b)};
    if (opcode <= CF_OP_IFLE)
        return (IrTest){opcode - CF_OP_IFEQ, last, int_constant(b, 0)};
    return (IrTest){opcode - (opcode <= CF_OP_IF_ICMPLE ? CF_OP_IF_ICMPEQ : CF_OP_IF_ACMPEQ),
                    pop(b), last};
}

static void take(Builder *b, uint32_t *counters, uint32_t way, uint32_t bci)
{
    if (counters && b->host->collects_profile)
        count(b, counters + way);
    jump(b, bci);
}

void read_branch(Builder *b)
{
    const CfInstruction now = b->scope->now;
    const uint32_t targets[] = {now.target, now.bci + now.length};
    IrTest test = pop_test(b);
    IrTruth truth = ir_decide(&b->folder, &test);
    uint32_t *counters = counters_here(b, 2);
    uint64_t runs = counters && b->host->uses_profile ? (uint64_t)counters[0] + counters[1] : 0;

    if (truth != IR_UNKNOWN) {
        take(b, counters, !truth, targets[!truth]);
        return;
    }
    for (uint32_t way = 0; way < 2 && runs; way++) {
        if (counters[way] || ends_loop(b, targets[way]) || !may_prune(b, runs))
            continue;
        ir_guard(&b->folder, way ? test : ir_opposite(test), IR_REASON_UNREACHED, now.bci,
                 state_at(b, targets[way], IR_BEFORE, b->scope->top));
        jump(b, targets[!way]);
        return;
    }
    float taken = runs ? (float)counters[0] + 0.1F : guessed_weight(b, targets[0]);
    float not_taken = runs ? (float)counters[1] + 0.1F : guessed_weight(b, targets[1]);
    IrBlock *otherwise = fork_on(b, test, CLAMP(taken / (taken + not_taken), RARELY, 1 - RARELY));
    take(b, counters, 0, targets[0]);
    resume_where_not(b, otherwise);
    take(b, counters, 1, targets[1]);
}

/* The places that a switch goes to, the default first. Each has one counter. */
typedef struct {
    uint32_t count;
    uint32_t *bcis;
    IrCases *cases; /* whose successors are indices into `bcis` */
} Ways;

static Ways ways_of(const Builder *b, const CfInstruction *now)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Ways ways = {1, ir_array(b->graph, uint32_t, now->case_count + 1),
                 cf_arena_alloc(b->graph->arena,
                                sizeof(IrCases) + now->case_count * sizeof ways.cases->rows[0])};

    ways.bcis[0] = now->target;
    for (uint32_t i = 0; i < now->case_count; i++) {
        CfCase row = cf_switch_case(now, i);
        uint32_t way = GPOINTER_TO_UINT(g_hash_table_lookup(places, GUINT_TO_POINTER(row.target)));
        if (row.target == now->target)
            continue;
        if (!way) {
            ways.bcis[way = ways.count++] = row.target;
            g_hash_table_insert(places, GUINT_TO_POINTER(row.target), GUINT_TO_POINTER(way));
        }
        ways.cases->rows[ways.cases->count].key = row.key;
        ways.cases->rows[ways.cases->count++].successor = way;
    }
    return ways;
}

void read_switch(Builder *b)
{
    const Ways ways = ways_of(b, &b->scope->now);
    uint32_t *counters = counters_here(b, ways.count);
    IrNode *key = pop(b);
    IrBlock *block = b->folder.block;
    uint64_t runs = 0;

    if (ir_is_constant(key) || ways.count == 1) {
        uint32_t way = ir_case_of(ways.cases, key->value);
        take(b, counters, way, ways.bcis[way]);
        return;
    }
    for (uint32_t way = 0; counters && b->host->uses_profile && way < ways.count; way++)
        runs += counters[way];
    bool prunes = may_prune(b, runs / 4);
    append(b, ir_make(b->graph, IR_SWITCH, IR_VOID, key))->cases = ways.cases;
    for (uint32_t way = 0; way < ways.count; way++)
        add_successor(b, runs ? CLAMP((float)counters[way] / (float)runs, RARELY, 1)
                              : 1.0F / (float)ways.count);
    for (uint32_t way = 0; way < ways.count; way++) {
        ir_fold_at(&b->folder, block->successors[way]);
        if (prunes && !counters[way])
            trap(b, IR_REASON_UNREACHED);
        else
            take(b, counters, way, ways.bcis[way]);
    }
}
