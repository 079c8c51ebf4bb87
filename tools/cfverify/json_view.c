/* The report as JSON Lines, one for each class. */
#include "cfverify.h"

enum { SCHEMA = 1 };

static void begin(Report *report)
{
    const CfClass *file = report->file;

    json_open(&report->json, NULL, '{');
    json_int(&report->json, "schema", SCHEMA);
    json_string(&report->json, "location", report->job->input->location);
    if (file)
        json_text(&report->json, "class", cf_name(file, file->this_index));
}

static void add_method(Report *report, const CfMember *method)
{
    json_text(&report->json, "method", cf_utf8(report->file, method->name_index));
    json_text(&report->json, "descriptor", cf_utf8(report->file, method->descriptor_index));
}

static void add_instruction(Report *report, const CfCode *code, uint32_t bci)
{
    g_autofree char *text = instruction_text(report->file, code, bci);
    int32_t line = cf_code_line(code, bci);

    json_string(&report->json, "instruction", text);
    if (line >= 0)
        json_int(&report->json, "line", line);
}

static void open_frame(Json *json, const char *key, const VfFrameText *frame)
{
    json_open(json, key, '{');
    json_int(json, "offset", frame->bci);
    json_strings(json, "locals", (const char *const *)frame->locals);
    json_strings(json, "stack", (const char *const *)frame->stack);
    json_bool(json, "this_uninitialized", frame->this_is_uninitialized);
}

static void add_frame(Json *json, const char *key, const VfFrameText *frame)
{
    if (!frame)
        return;
    open_frame(json, key, frame);
    json_close(json, '}');
}

static void close_method(Json *json)
{
    json_close(json, ']');
    json_close(json, '}');
}

static void show_frame(void *context, const CfMember *method, const VfFrameText *frame)
{
    Report *report = context;
    Json *json = &report->json;

    if (report->traced != method) {
        if (report->traced)
            close_method(json);
        else
            json_open(json, "methods", '[');
        json_open(json, NULL, '{');
        add_method(report, report->traced = method);
        json_open(json, "frames", '[');
    }
    open_frame(json, NULL, frame);
    add_instruction(report, method->code, frame->bci);
    json_close(json, '}');
    job_relieve(report->job);
}

static void add_fault(Report *report, const VfFault *fault)
{
    add_method(report, fault->method);
    if (fault->bci >= 0) {
        json_int(&report->json, "offset", fault->bci);
        add_instruction(report, fault->method->code, (uint32_t)fault->bci);
    }
    if (fault->verdict == VF_UNDECIDED)
        json_string(&report->json, "needs", fault->message);
    add_frame(&report->json, "found", fault->found);
    add_frame(&report->json, "expected", fault->expected);
}

static void end(Report *report, Outcome outcome, const Finding *findings, size_t count)
{
    static const char *const verdicts[] = {"passed", "undecided", "rejected"};
    Json *json = &report->json;

    if (report->traced) {
        close_method(json);
        json_close(json, ']');
    }
    json_string(json, "verdict", verdicts[outcome]);
    json_open(json, "findings", '[');
    for (const Finding *finding = findings; finding < findings + count; finding++) {
        json_open(json, NULL, '{');
        json_string(json, "error", finding->error);
        json_string(json, "rule", finding->rule);
        if (finding->reason)
            json_string(json, "reason", finding->reason);
        if (finding->fault)
            add_fault(report, finding->fault);
        json_close(json, '}');
        job_relieve(report->job);
    }
    json_close(json, ']');
    json_close(json, '}');
    text_add_char(json->out, '\n');
}

const View json_view = {begin, show_frame, end};
