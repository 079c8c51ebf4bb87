/* The list of a job's verdicts. */
#include <jvmkit/escape.h>

const char *const ir_escape_names[] = {"global", "partial", "argument", "none"};

void ir_escape_begin(IrEscapeJob *job)
{
    uint32_t count = 0;

    IR_EACH_BLOCK(job->graph, block)
        IR_EACH_NODE(block, node)
            count += ir_is_allocation(node);
    job->verdicts = ir_array(job->graph, IrVerdict, count);
    job->verdict_count = 0;
    IR_EACH_BLOCK(job->graph, block)
        IR_EACH_NODE(block, node)
            if (ir_is_allocation(node))
                job->verdicts[job->verdict_count++].allocation = node;
}

IrVerdict *ir_verdict_of(const IrEscapeJob *job, const IrNode *allocation)
{
    for (uint32_t i = 0; ir_is_allocation(allocation) && i < job->verdict_count; i++)
        if (job->verdicts[i].allocation == allocation)
            return &job->verdicts[i];
    return NULL;
}
