/* The report for people. */
#include "cfverify.h"

enum { MAX_COLUMN = 60 };

static void add(GString *out, const char *untrusted)
{
    text_add_escaped(out, cf_text(untrusted), ESCAPE_TERMINAL);
}

static void add_method(const Report *report, const CfMember *method)
{
    const CfClass *file = report->file;
    GString *out = report->job->out;

    tool_add_style(report->job->tool, out, STYLE_HEADING);
    text_add_escaped(out, cf_name(file, file->this_index), ESCAPE_TERMINAL);
    text_add_char(out, '.');
    text_add_escaped(out, cf_utf8(file, method->name_index), ESCAPE_TERMINAL);
    text_add_escaped(out, cf_utf8(file, method->descriptor_index), ESCAPE_TERMINAL);
    tool_add_style(report->job->tool, out, STYLE_PLAIN);
}

static void add_instruction(const Report *report, const CfCode *code, uint32_t bci, int width)
{
    g_autofree char *text = instruction_text(report->file, code, bci);
    GString *out = report->job->out;

    text_add_int(out, bci, width);
    text_add(out, ": ");
    add(out, text);
    text_add_char(out, '\n');
}

static void add_types(GString *out, const char *label, GStrv types)
{
    text_add(out, label);
    text_add(out, " [");
    for (char **type = types; *type; type++) {
        text_add(out, type == types ? "" : ", ");
        add(out, *type);
    }
    text_add_char(out, ']');
}

static void show_frame(void *context, const CfMember *method, const VfFrameText *frame)
{
    Report *report = context;
    GString *out = report->job->out;

    if (report->traced != method) {
        add_method(report, report->traced = method);
        text_add_char(out, '\n');
    }
    tool_add_style(report->job->tool, out, STYLE_COMMENT);
    add_types(out, "         locals", frame->locals);
    add_types(out, "  stack", frame->stack);
    tool_add_style(report->job->tool, out, STYLE_PLAIN);
    text_add_char(out, '\n');
    add_instruction(report, method->code, frame->bci, 7);
    job_relieve(report->job);
}

/* `right` is NULL in a table of one frame. */
static void add_row(GString *out, const char *label, const char *left, const char *right,
                    size_t width)
{
    g_string_append_printf(out, "    %-14s", label);
    size_t start = out->len;
    add(out, left);
    if (right && *right) {
        text_add_spaces(out, MAX((ptrdiff_t)width - g_utf8_strlen(out->str + start, -1), 0) + 2);
        add(out, right);
    }
    text_add_char(out, '\n');
}

/* `absent` stands for the slots past the end of the shorter list. */
static void add_rows(GString *out, const char *place, GStrv left, GStrv right, const char *absent,
                     size_t width)
{
    for (uint32_t slot = 0; *left || (right && *right); slot++) {
        g_autofree char *label = g_strdup_printf("%s[%u]", place, slot);
        const char *found = *left ? *left++ : absent;

        add_row(out, label, found, !right ? NULL : *right ? *right++ : absent, width);
    }
}

static size_t widen(size_t width, GStrv types)
{
    for (; *types; types++)
        width = MAX(width, MIN(strlen(*types), MAX_COLUMN));
    return width;
}

static const char *flag_text(const VfFrameText *frame)
{
    return !frame ? NULL : frame->this_is_uninitialized ? "flagThisUninit" : "none";
}

static void add_frames(GString *out, const VfFrameText *found, const VfFrameText *expected)
{
    size_t width = widen(widen(strlen("flagThisUninit"), found->locals), found->stack);
    g_autofree char *title = expected ? g_strdup_printf("expected at %u", expected->bci) : NULL;

    add_row(out, "", *found->locals || *found->stack || title ? "found" : "found an empty frame",
            title, width);
    add_rows(out, "locals", found->locals, expected ? expected->locals : NULL, "top", width);
    add_rows(out, "stack", found->stack, expected ? expected->stack : NULL, "-", width);
    if (found->this_is_uninitialized || (expected && expected->this_is_uninitialized))
        add_row(out, "flags", flag_text(found), flag_text(expected), width);
}

static void add_place(const Report *report, const CfCode *code, uint32_t bci)
{
    const CfAttribute *source = cf_attribute_find(report->file->attributes, CF_ATTR_SOURCE_FILE);
    int32_t line = cf_code_line(code, bci);
    GString *out = report->job->out;

    text_add(out, "  at ");
    if (line >= 0) {
        text_add_escaped(out, source ? cf_utf8(report->file, cf_u2(source->data)) : cf_text("line"),
                         ESCAPE_TERMINAL);
        g_string_append_printf(out, "%c%d, ", source ? ':' : ' ', line);
    }
    add_instruction(report, code, bci, 0);
}

static void add_finding(const Report *report, const Finding *finding)
{
    const VfFault *fault = finding->fault;
    GString *out = report->job->out;

    add(out, report->job->input->location);
    text_add(out, ": ");
    if (fault) {
        add_method(report, fault->method);
        text_add(out, ": ");
    }
    tool_add_style(report->job->tool, out, finding->error ? STYLE_REMOVED : STYLE_COMMENT);
    text_add(out, finding->error ? finding->error : "undecided");
    tool_add_style(report->job->tool, out, STYLE_PLAIN);
    text_add(out, ": ");
    add(out, finding->rule);
    text_add_char(out, '\n');
    if (fault && fault->bci >= 0)
        add_place(report, fault->method->code, (uint32_t)fault->bci);
    if (finding->reason) {
        text_add(out, "  ");
        add(out, finding->reason);
        text_add_char(out, '\n');
    }
    if (fault && fault->found)
        add_frames(out, fault->found, fault->expected);
}

static void show_findings(Report *report, G_GNUC_UNUSED Outcome outcome, const Finding *findings,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_finding(report, &findings[i]);
        job_relieve(report->job);
    }
}

const View text_view = {NULL, show_frame, show_findings};
