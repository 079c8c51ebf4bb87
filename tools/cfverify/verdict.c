/* From the bytes of a class to its findings. */
#include "cfverify.h"
#include "hierarchy.h"
#include "libtext/instruction.h"

char *instruction_text(const CfClass *file, const CfCode *code, uint32_t bci)
{
    GString *text = g_string_new(NULL);
    CfInstruction instruction;

    if (cf_decode(code, bci, &instruction))
        instruction_add(text, file, &instruction, code->bytes + bci);
    else
        g_string_printf(text, "byte 0x%02x", code->bytes[bci]);
    return g_string_free(text, false);
}

static void conclude(Run *run, Report *report, const Finding *findings, size_t count)
{
    Outcome outcome = OUTCOME_PASSED;

    for (size_t i = 0; i < count; i++)
        outcome = MAX(outcome, findings[i].error ? OUTCOME_REJECTED : OUTCOME_UNDECIDED);
    run->view->end(report, outcome, findings, count);
    run->counts[outcome]++;
}

static Finding finding_of(const Hierarchy *hierarchy, const VfFault *fault)
{
    if (fault->verdict == VF_UNDECIDED)
        return (Finding){.rule = hierarchy_failure(hierarchy, cf_text(fault->message)),
                         .fault = fault};
    return (Finding){fault->verdict == VF_MALFORMED ? "ClassFormatError" : "VerifyError",
                     fault->message, fault->reason, fault};
}

static void verify_methods(Run *run, Report *report)
{
    const CfClass *file = report->file;
    g_auto(Hierarchy) hierarchy = hierarchy_new(run->path, report->job->arena);
    const VfClass *cls = hierarchy_define(&hierarchy, file);
    const VfOptions options = {
        .finds_all = true,
        .trace = run->shows_frames ? run->view->frame : NULL,
        .trace_context = report,
    };

    if (!cls) {
        const char *why = hierarchy_failure(&hierarchy, cf_name(file, file->this_index));
        conclude(run, report, &(Finding){.rule = why}, 1);
        return;
    }
    g_autoptr(GPtrArray) faults = vf_verify(&hierarchy.host, cls, &options);
    size_t count = faults ? faults->len : 0;
    Finding *findings = cf_arena_array(report->job->arena, Finding, count);
    for (size_t i = 0; i < count; i++)
        findings[i] = finding_of(&hierarchy, faults->pdata[i]);
    conclude(run, report, findings, count);
}

void verify_class(Job *job, void *context)
{
    const CfParseOptions options = {.newest_version = JAVA_CLASS_VERSION, .allow_preview = true};
    Run *run = context;
    g_autoptr(GError) error = NULL;
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(job->input->bytes, &size);
    Report report = {job, cf_class_parse(job->arena, bytes, size, &options, &error),
                     .json = {job->out}};

    /* Only damage that a JVM minds counts here. */
    g_clear_error(&job->fault);
    if (g_error_matches(error, CF_ERROR, CF_ERROR_MODULE) &&
        cf_text_is(constant_name(job->cls, job->cls->this_index, CF_TAG_CLASS), "module-info"))
        return;
    if (run->view->begin)
        run->view->begin(&report);
    if (report.file) {
        verify_methods(run, &report);
        return;
    }
    const char *kind = error->code == CF_ERROR_VERSION  ? "UnsupportedClassVersionError"
                       : error->code == CF_ERROR_MODULE ? "NoClassDefFoundError"
                                                        : "ClassFormatError";
    conclude(run, &report, &(Finding){.error = kind, .rule = error->message}, 1);
}
