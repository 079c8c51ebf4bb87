/* Faults and frames as text. */
#include "verifier.h"

static char *type_text(const VfVerifier *v, VfType type)
{
    GString *text = g_string_new(NULL);

    vf_append_type(text, &v->types, type);
    return g_string_free(text, false);
}

/* Many slots may have one long name, so past a limit each type is "...". */
static GStrv types_text(const VfVerifier *v, const VfType *types, uint32_t count)
{
    enum { MAX_TEXT = 1 << 20 };
    GStrv texts = g_new0(char *, count + 1);
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t i = 0, size = 0; i < count; i++, size += text->len) {
        if (size < MAX_TEXT)
            vf_append_type(g_string_truncate(text, 0), &v->types, types[i]);
        texts[i] = g_strdup(size < MAX_TEXT ? text->str : "...");
    }
    return texts;
}

static VfFrameText *frame_text(const VfVerifier *v, const VfFrame *frame, uint32_t depth)
{
    VfFrameText *text = g_new(VfFrameText, 1);
    uint32_t local_count = frame->local_count;

    while (local_count && frame->locals[local_count - 1] == VF_TOP)
        local_count--;
    *text = (VfFrameText){frame->bci, frame->this_is_uninitialized,
                          types_text(v, frame->locals, local_count),
                          types_text(v, frame->stack, depth)};
    return text;
}

static void frame_text_free(VfFrameText *text)
{
    if (!text)
        return;
    g_strfreev(text->locals);
    g_strfreev(text->stack);
    g_free(text);
}

void vf_trace(VfVerifier *v)
{
    VfFrameText *text = frame_text(v, &v->frame, v->frame.depth);

    v->options->trace(v->options->trace_context, v->method, text);
    frame_text_free(text);
}

bool vf_fail(VfVerifier *v, VfVerdict verdict, const char *format, ...)
{
    va_list arguments;

    if (v->fault)
        return false;
    v->fault = g_new(VfFault, 1);
    va_start(arguments, format);
    *v->fault = (VfFault){verdict, v->method, v->bci, v->infers,
                          .message = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    /* Popped slots keep their types, so this is the frame in which the instruction began. */
    if (v->depth_before != VF_NO_FRAME && verdict == VF_REJECTED)
        v->fault->found = frame_text(v, &v->frame, v->depth_before);
    return true;
}

void vf_fault_free(VfFault *fault)
{
    g_free(fault->message);
    g_free(fault->reason);
    frame_text_free(fault->found);
    frame_text_free(fault->expected);
    g_free(fault);
}

void vf_explain(VfVerifier *v, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    v->fault->reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void vf_explain_slot(VfVerifier *v, const char *place, uint32_t slot, VfType found,
                     const char *wanted)
{
    g_autofree char *text = type_text(v, found);

    vf_explain(v, "Type %s (current frame, %s[%u]) is not assignable to %s", text, place, slot,
               wanted);
}

void vf_explain_types(VfVerifier *v, const char *place, uint32_t slot, VfType found, VfType wanted)
{
    g_autofree char *text = type_text(v, wanted);

    vf_explain_slot(v, place, slot, found, text);
}

void vf_explain_frames(VfVerifier *v, const VfFrame *expected)
{
    frame_text_free(v->fault->found);
    v->fault->found = frame_text(v, &v->frame, v->frame.depth);
    v->fault->expected = frame_text(v, expected, expected->depth);
}

static void append_types(GString *out, const char *label, GStrv types)
{
    g_autofree char *list = g_strjoinv(", ", types);

    g_string_append_printf(out, "    %s: { %s%s}\n", label, list, *list ? " " : "");
}

static void append_frame(GString *out, const char *title, const VfFrameText *frame)
{
    if (!frame)
        return;
    g_string_append_printf(out, "  %s:\n    bci: @%u\n    flags: { %s}\n", title, frame->bci,
                           frame->this_is_uninitialized ? "flagThisUninit " : "");
    append_types(out, "locals", frame->locals);
    append_types(out, "stack", frame->stack);
}

static void append_instruction(GString *out, const CfCode *code, uint32_t bci)
{
    const char *mnemonic = cf_op_info[code->bytes[bci]].mnemonic;
    int32_t line = cf_code_line(code, bci);

    g_string_append_printf(out, " @%u: %s", bci, mnemonic ? mnemonic : "<illegal>");
    if (line >= 0)
        g_string_append_printf(out, " (line %d)", line);
}

char *vf_fault_describe(const CfClass *file, const VfFault *fault)
{
    GString *out = g_string_new(NULL);
    CfText owner = cf_name(file, file->this_index), name = cf_utf8(file, fault->method->name_index);
    CfText descriptor = cf_utf8(file, fault->method->descriptor_index);

    if (fault->is_inferred)
        g_string_printf(out, "(class: %.*s, method: %.*s signature: %.*s) ", CF_TEXT_ARGS(owner),
                        CF_TEXT_ARGS(name), CF_TEXT_ARGS(descriptor));
    g_string_append_printf(out, "%s\nException Details:\n  Location:\n    %.*s.%.*s%.*s",
                           fault->message, CF_TEXT_ARGS(owner), CF_TEXT_ARGS(name),
                           CF_TEXT_ARGS(descriptor));
    if (fault->bci != VF_NO_BCI)
        append_instruction(out, fault->method->code, (uint32_t)fault->bci);
    g_string_append_c(out, '\n');
    if (fault->reason)
        g_string_append_printf(out, "  Reason:\n    %s\n", fault->reason);
    append_frame(out, "Current Frame", fault->found);
    append_frame(out, fault->is_inferred ? "Frame at Target" : "Stackmap Frame", fault->expected);
    return g_string_free(out, false);
}
