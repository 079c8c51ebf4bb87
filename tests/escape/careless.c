/* An analysis that is wrong on purpose: it says that nothing escapes. */
#include <jvmkit/escape.h>

static void analyze(IrEscapeJob *job)
{
    for (uint32_t i = 0; i < job->verdict_count; i++)
        job->verdicts[i].escape = IR_ARGUMENT_ESCAPE;
}

VM_PLUGIN_EXPORT const IrEscapePlugin ir_escape_plugin = {
    .info = {VM_ABI_VERSION, "careless", "wrong", NULL},
    .analyze = analyze,
};
