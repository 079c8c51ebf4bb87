/* Conditional branches and switches. */
#include "generator.h"

enum { FEWEST_IN_TABLE = 5, HOLES_PER_CASE = 4, FEW_CASES = 3 };

static Label label_of(const Generator *g, const IrNode *node, uint32_t successor)
{
    return info_of(g, node->block->successors[successor])->label;
}

void emit_if(Generator *g, const IrNode *node)
{
    IrBlock *const *ways = node->block->successors;
    uint32_t fallen = ways[0] == g->next_block   ? 0
                      : ways[1] == g->next_block ? 1
                                                 : ways[0]->frequency > ways[1]->frequency;

    jump_if(g, fallen ? ir_test_of(node) : ir_opposite(ir_test_of(node)),
            label_of(g, node, !fallen));
    bind_successor(g, ways[0]);
    bind_successor(g, ways[1]);
    g->falls_through = ways[fallen] == g->next_block;
    if (!g->falls_through)
        jump(g->as, ALWAYS, label_of(g, node, fallen));
}

static void jump_by_table(Generator *g, const IrNode *node, Register key, uint32_t first,
                          uint32_t count)
{
    Assembler *as = g->as;
    int64_t low = node->cases->rows[first].key,
            span = node->cases->rows[first + count - 1].key - low + 1;
    Operand entry = indexed(NO_REGISTER, SCRATCH, 2, 0);

    encode(as, LEA, SCRATCH, at(key, -low));
    alu_immediate(as, CMP, 0, in(SCRATCH), (int32_t)span);
    jump(as, ABOVE_EQUAL, label_of(g, node, 0));
    entry.label = new_label(as);
    encode(as, LOAD, SCRATCH, entry);
    jump_through(as, in(SCRATCH));
    as->section = DATA;
    bind(as, entry.label);
    for (int64_t value = low, row = first; value < low + span; value++)
        put_address(
            as,
            label_of(g, node,
                     node->cases->rows[row].key == value ? node->cases->rows[row++].successor : 0));
    as->section = MAIN;
}

static void jump_if_case(const Generator *g, const IrNode *node, Register key, uint32_t row)
{
    alu_immediate(g->as, CMP, 0, in(key), node->cases->rows[row].key);
    jump(g->as, EQUAL, label_of(g, node, node->cases->rows[row].successor));
}

static void search_cases(Generator *g, const IrNode *node, Register key, uint32_t first,
                         uint32_t count)
{
    if (count <= FEW_CASES) {
        for (uint32_t row = first; row < first + count; row++)
            jump_if_case(g, node, key, row);
        jump(g->as, ALWAYS, label_of(g, node, 0));
    } else if (count >= FEWEST_IN_TABLE &&
               (int64_t)node->cases->rows[first + count - 1].key - node->cases->rows[first].key <
                   (int64_t)count * HOLES_PER_CASE) {
        jump_by_table(g, node, key, first, count);
    } else {
        Label upper = new_label(g->as);
        alu_immediate(g->as, CMP, 0, in(key), node->cases->rows[first + count / 2].key);
        jump(g->as, GREATER_EQUAL, upper);
        search_cases(g, node, key, first, count / 2);
        bind(g->as, upper);
        search_cases(g, node, key, first + count / 2, count - count / 2);
    }
}

/* A key that is most of the runs is tested first. */
static void try_usual_case(const Generator *g, const IrNode *node, Register key)
{
    uint32_t found = 0, count = 0;

    for (uint32_t row = 0; row < node->cases->count; row++) {
        if (node->block->successors[node->cases->rows[row].successor]->frequency >
            0.6F * node->block->frequency) {
            found = row;
            count++;
        }
    }
    if (count == 1 && node->cases->count > 1)
        jump_if_case(g, node, key, found);
}

void emit_switch(Generator *g, const IrNode *node)
{
    Register key = use(g, node->inputs[0]);

    try_usual_case(g, node, key);
    search_cases(g, node, key, 0, node->cases->count);
    for (uint32_t i = 0; i < node->block->successor_count; i++)
        bind_successor(g, node->block->successors[i]);
}
