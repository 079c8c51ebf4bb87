/* No analysis: every allocation keeps the verdict that it starts with. */
#include <jvmkit/escape.h>

static void analyze(IrEscapeJob *job)
{
    static const IrWhy unexamined = {.text = "not analysed"};

    for (uint32_t i = 0; i < job->verdict_count; i++)
        job->verdicts[i].why = &unexamined;
}

VM_PLUGIN_EXPORT const IrEscapePlugin ir_escape_plugin = {
    .info = {VM_ABI_VERSION, "none", "every object escapes", NULL},
    .analyze = analyze,
};
