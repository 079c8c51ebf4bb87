/* What --log=class and -verbose:class show. Nothing here collects. */
#include "runtime/calls.h"
#include "runtime/classes.h"
#include "runtime/log.h"
#include "runtime/options.h"
#include "runtime/threads.h"

static bool is_on(void)
{
    return G_UNLIKELY(vm_log_enabled[VM_LOG_CLASS]);
}

/* Takes `detail`. */
static void log_step(const char *step, const VmClass *cls, char *detail)
{
    g_autofree char *name = vm_class_name(cls), *loader = vm_loader_name(cls->loader);
    VmLogEvent event = vm_log_begin(VM_LOG_CLASS, step);

    json_string(&event.json, "class", name);
    json_string(&event.json, "loader", loader);
    json_string(&event.json, "detail", detail);
    vm_log_end(&event, "%s %s (%s) %s", step, name, loader, detail);
    g_free(detail);
}

void vm_log_unload(const VmClass *cls)
{
    if (!is_on())
        return;
    g_autofree char *name = vm_class_name(cls);
    VmLogEvent event = vm_log_begin(VM_LOG_CLASS, "unload");
    json_string(&event.json, "class", name);
    vm_log_end(&event, "unload %s", name);
}

void vm_log_load(const VmClass *cls, const char *source)
{
    source = source ? source : "memory";
    if (vm_options.shows_class_loading) {
        g_autofree char *name = vm_class_name(cls);

        vm_log_like_hotspot("class,load", "%s source: %s", name, source);
    }
    if (is_on())
        log_step("load", cls, g_strconcat("from ", source, NULL));
}

void vm_log_verify(const VmClass *cls)
{
    if (is_on())
        log_step("verify", cls, g_strdup_printf("version=%u", cls->lk.file->major_version));
}

void vm_log_prepare(const VmClass *cls)
{
    if (!is_on())
        return;
    const LkClass *lk = &cls->lk;
    uint32_t statics = 0;
    for (uint32_t i = 0; i < lk->field_count; i++)
        statics += !!(lk->fields[i]->access & CF_ACC_STATIC);
    log_step("prepare", cls,
             lk_is_interface(lk)
                 ? g_strdup_printf("statics=%u interfaces=%u", statics, lk->itable_length)
                 : g_strdup_printf("statics=%u interfaces=%u size=%u vtable=%u", statics,
                                   lk->itable_length, lk->instance_size, lk->vtable_length));
}

static void append_entry(GString *out, const CfClass *file, uint16_t index)
{
    bool is_class = cf_tag(file, index) == CF_TAG_CLASS;
    size_t start = out->len;
    CfText name = cf_name(file, is_class ? index : cf_first(file, index));

    g_string_append_len(out, name.bytes, name.length);
    g_strdelimit(out->str + start, "/", '.');
    if (!is_class)
        g_string_append_printf(out, ".%.*s:%.*s", CF_TEXT_ARGS(cf_ref_name(file, index)),
                               CF_TEXT_ARGS(cf_ref_descriptor(file, index)));
}

void vm_log_resolve(const VmThread *thread, const VmClass *from, uint16_t index,
                    const LkClass *holder)
{
    if (!is_on() || (!holder && vm_record(thread)->is_quiet))
        return;
    GString *detail = g_string_new(NULL);
    g_string_printf(detail, "#%u ", index);
    append_entry(detail, from->lk.file, index);
    if (holder) {
        g_autofree char *name = lk_class_name(holder);
        g_autofree char *loader = vm_loader_name(vm_class(holder)->loader);

        g_string_append_printf(detail, " -> %s (%s)", name, loader);
    } else {
        g_autofree char *failure = vm_describe_throwable(vm_decode(thread->exception));

        g_string_append_printf(detail, " fails: %s", failure);
    }
    log_step("resolve", from, g_string_free(detail, FALSE));
}

static void append_place(GString *out, const VmFrame *frame)
{
    g_autofree char *owner = vm_class_name(vm_method_owner(frame->method));
    const CfCode *code = frame->method->code;
    int32_t line = code ? cf_code_line(code, frame->bci) : -1;

    g_string_append_printf(out, "%s.%s", owner, frame->method->lk.name->text);
    if (line >= 0)
        g_string_append_printf(out, ":%d", line);
}

/* The instruction or native method that is running, and the program's own code that led to it. */
static char *describe_trigger(const VmThread *thread)
{
    VmFrames frames = vm_frames(thread);
    CfInstruction instruction;

    if (!vm_frames_next(&frames))
        return g_strdup("for the VM or a JNI call");
    GString *out = g_string_new("for ");
    const VmMethod *top = frames.frame.method;
    if (top->code && cf_decode(top->code, frames.frame.bci, &instruction))
        g_string_append_printf(out, "%s at ", cf_op_info[instruction.opcode].mnemonic);
    append_place(out, &frames.frame);
    while (vm_is_native(top) && vm_frames_next(&frames)) {
        if (!vm_method_owner(frames.frame.method)->is_trusted) {
            append_place(g_string_append(out, ", under "), &frames.frame);
            break;
        }
    }
    return g_string_free(out, FALSE);
}

void vm_log_initialize(const VmThread *thread, const VmClass *cls, const VmClass *subtype)
{
    if (!is_on())
        return;
    g_autofree char *name = subtype ? vm_class_name(subtype) : NULL;
    log_step("initialise", cls,
             name ? g_strconcat("for its subtype ", name, NULL) : describe_trigger(thread));
}

void vm_log_initialization_failure(const VmThread *thread, const VmClass *cls)
{
    if (!is_on())
        return;
    g_autofree char *failure = vm_describe_throwable(vm_decode(thread->exception));
    log_step("initialise", cls, g_strconcat("fails: ", failure, NULL));
}
