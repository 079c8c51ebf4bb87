/* The message of a NullPointerException that the VM threw (JEP 358): what failed, and the
 * expression that was null, rebuilt from the bytecode. */
#include "jdk/stack/internal.h"
#include "jdk/stack/sources.h"
#include "jni/env.h"
#include "runtime/options.h"
#include "runtime/text.h"
#include <jvmkit/descriptor.h>

/* How many fields and array accesses of a chain are shown. */
enum { MAX_DETAIL = 5 };

/* Indices may nest without end, so the operands of one message are counted too. */
enum { MAX_OPERANDS = 200 };

typedef struct {
    const VmMethod *method;
    const CfClass *file;
    const CfCode *code;
    VmSources **states;
    GString *out;
    int operand_count;
} Message;

static bool is_invoke(CfOpcode opcode)
{
    return opcode >= CF_OP_INVOKEVIRTUAL && opcode <= CF_OP_INVOKEINTERFACE;
}

static void append_text(GString *out, CfText text)
{
    g_string_append_len(out, text.bytes, text.length);
}

/* Drops the package from a name at `start` that begins like Object or String. */
static void abbreviate(GString *out, size_t start)
{
    const char *name = out->str + start;

    if (g_str_has_prefix(name, "java.lang.Object") || g_str_has_prefix(name, "java.lang.String"))
        g_string_erase(out, (gssize)start, strlen("java.lang."));
}

/* a.B.name, for the member reference at `index`. */
static void append_member(const Message *message, uint16_t index)
{
    GString *out = message->out;
    CfText owner = cf_name(message->file, cf_first(message->file, index));
    size_t start = out->len;

    append_text(out, owner);
    g_strdelimit(out->str + start, "/", '.');
    if (owner.length == strlen("java/lang/Object"))
        abbreviate(out, start);
    g_string_append_c(out, '.');
    append_text(out, cf_ref_name(message->file, index));
}

static void append_method(const Message *message, uint16_t index)
{
    GString *out = message->out;
    const char *separator = "";

    append_member(message, index);
    g_string_append_c(out, '(');
    for (CfParameters p = cf_parameters(cf_ref_descriptor(message->file, index));
         cf_parameters_next(&p); separator = ", ") {
        size_t start = g_string_append(out, separator)->len;
        cf_append_type(out, p.type);
        abbreviate(out, start);
    }
    g_string_append_c(out, ')');
}

/* Counted from 1, without the receiver; 0 when `local` holds no parameter. */
static uint32_t parameter_number(const VmMethod *method, uint32_t local)
{
    uint32_t number = 1, slot = !vm_is_static(method);

    for (CfParameters p = cf_parameters(lk_text(method->lk.descriptor)); cf_parameters_next(&p);
         number++) {
        if (local == slot)
            return number;
        slot += cf_type_slots(p.type.bytes[0]);
    }
    return 0;
}

static void append_local(const Message *message, const CfInstruction *load, bool is_assigned)
{
    CfText name = cf_code_local_name(message->file, message->code, load->bci, load->index);
    uint32_t parameter = parameter_number(message->method, load->index);

    if (name.bytes)
        append_text(message->out, name);
    else if (!is_assigned && load->index == 0 && !vm_is_static(message->method))
        g_string_append(message->out, "this");
    else if (!is_assigned && parameter)
        g_string_append_printf(message->out, "<parameter%u>", parameter);
    else
        g_string_append_printf(message->out, "<local%u>", load->index);
}

/* The instruction that pushed the slot `depth` below the top of the stack before `bci`. */
static bool find_source(const Message *message, uint32_t bci, uint32_t depth, CfInstruction *source)
{
    const VmSources *state = message->states[bci];

    if (!state || depth >= state->depth)
        return false;
    uint32_t source_bci = state->sources[state->depth - 1 - depth];
    return source_bci != VM_NO_SOURCE && cf_decode(message->code, source_bci, source);
}

static bool append_operand(Message *message, uint32_t bci, uint32_t depth, int detail);

static void append_element(Message *message, const CfInstruction *load, int detail)
{
    if (!append_operand(message, load->bci, 1, detail - 1))
        g_string_append(message->out, "<array>");
    g_string_append_c(message->out, '[');
    if (!append_operand(message, load->bci, 0, detail))
        g_string_append(message->out, "...");
    g_string_append_c(message->out, ']');
}

/* Appends the expression whose value find_source locates; false when it has no short form. */
static bool append_operand(Message *message, uint32_t bci, uint32_t depth, int detail)
{
    CfInstruction source;

    if (detail == 0 || ++message->operand_count > MAX_OPERANDS ||
        !find_source(message, bci, depth, &source))
        return false;
    switch (source.opcode) {
    case CF_OP_ILOAD:
    case CF_OP_ALOAD:
        append_local(message, &source, vm_may_be_assigned(message->states[bci], source.index));
        return true;
    case CF_OP_ACONST_NULL:
        g_string_append(message->out, "null");
        return true;
    case CF_OP_ICONST_M1 ... CF_OP_ICONST_5:
    case CF_OP_BIPUSH:
    case CF_OP_SIPUSH:
        g_string_append_printf(message->out, "%d", source.value);
        return true;
    case CF_OP_IALOAD:
    case CF_OP_AALOAD:
        append_element(message, &source, detail);
        return true;
    case CF_OP_GETSTATIC:
        append_member(message, source.index);
        return true;
    case CF_OP_GETFIELD:
        if (append_operand(message, source.bci, 0, detail - 1))
            g_string_append_c(message->out, '.');
        append_text(message->out, cf_ref_name(message->file, source.index));
        return true;
    case CF_OP_INVOKEVIRTUAL ... CF_OP_INVOKEINTERFACE:
        append_method(message, source.index);
        return true;
    default:
        return false;
    }
}

/* In every instruction that can fail, the null is the deepest slot that it pops. */
static void append_cause(Message *message, const CfInstruction *failed)
{
    uint32_t depth = cf_stack_effect(message->file, failed).pops - 1U;
    size_t start = message->out->len;
    CfInstruction source;

    if (!find_source(message, failed->bci, depth, &source))
        return;
    g_string_append(message->out,
                    is_invoke(source.opcode) ? " because the return value of \"" : " because \"");
    if (append_operand(message, failed->bci, depth, MAX_DETAIL))
        g_string_append(message->out, "\" is null");
    else
        g_string_truncate(message->out, start);
}

/* False when the instruction dereferences nothing, and so the program made the exception itself. */
static bool append_action(const Message *message, const CfInstruction *failed)
{
    static const char *const element_names[] = {"int",    "long",         "float", "double",
                                                "object", "byte/boolean", "char",  "short"};
    GString *out = message->out;

    switch (failed->opcode) {
    case CF_OP_IALOAD ... CF_OP_SALOAD:
        g_string_printf(out, "Cannot load from %s array",
                        element_names[failed->opcode - CF_OP_IALOAD]);
        return true;
    case CF_OP_IASTORE ... CF_OP_SASTORE:
        g_string_printf(out, "Cannot store to %s array",
                        element_names[failed->opcode - CF_OP_IASTORE]);
        return true;
    case CF_OP_ARRAYLENGTH:
        g_string_assign(out, "Cannot read the array length");
        return true;
    case CF_OP_ATHROW:
        g_string_assign(out, "Cannot throw exception");
        return true;
    case CF_OP_MONITORENTER:
    case CF_OP_MONITOREXIT:
        g_string_printf(out, "Cannot %s synchronized block",
                        failed->opcode == CF_OP_MONITORENTER ? "enter" : "exit");
        return true;
    case CF_OP_GETFIELD:
    case CF_OP_PUTFIELD:
        g_string_printf(out, "Cannot %s field \"%.*s\"",
                        failed->opcode == CF_OP_GETFIELD ? "read" : "assign",
                        CF_TEXT_ARGS(cf_ref_name(message->file, failed->index)));
        return true;
    case CF_OP_INVOKEVIRTUAL:
    case CF_OP_INVOKESPECIAL:
    case CF_OP_INVOKEINTERFACE:
        g_string_assign(out, "Cannot invoke \"");
        append_method(message, failed->index);
        g_string_append_c(out, '"');
        return !cf_text_is(cf_ref_name(message->file, failed->index), "<init>");
    default:
        return false;
    }
}

static bool describe_failure(GString *out, const VmMethod *method, uint32_t bci)
{
    Message message = {method, method->lk.owner->file, method->code, .out = out};
    CfInstruction failed;

    if (!message.code || !cf_decode(message.code, bci, &failed) ||
        !append_action(&message, &failed))
        return false;
    g_autoptr(CfArena) scratch = cf_arena_new();
    message.states = vm_find_sources(scratch, message.file, message.code, bci);
    append_cause(&message, &failed);
    return true;
}

VM_EXPORT(jstring, JVM_GetExtendedNPEMessage, JNIEnv *env, jthrowable exception)
{
    VM_ENTER(thread, env);
    g_autoptr(GString) text = g_string_new(NULL);
    VmTraceFrame origin;

    if (!vm_options.show_null_details || !vm_backtrace_origin(vm_unwrap(exception), &origin) ||
        !describe_failure(text, vm_widen(origin.method), origin.bci))
        return NULL;
    return vm_local(thread, vm_new_string(thread, (CfText){text->str, (uint32_t)text->len}));
}
