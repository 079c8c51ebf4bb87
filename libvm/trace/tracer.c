/* The hooks, and the lines that they write. */
#include "trace/tracer.h"
#include "jdk/known.h"
#include "libtext/instruction.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include "runtime/threads.h"
#include "trace/trace.h"

enum { INDENT = 2, DEEPEST_INDENT = 16, INSTRUCTION_WIDTH = 26, STACK_WIDTH = 18 };

static Patterns traced, stepped;
static bool is_stepping;
static char *step_input;

static _Thread_local TracedFrame *newest;
/* The thread stops before each instruction of a frame whose depth is below this. */
static _Thread_local uint32_t stop_depth;
static _Thread_local bool has_spoken;
static const VmThread *last_speaker;
/* Held from showing where a thread has stopped until it goes on. */
static GMutex console;

static bool is_stopping(const TracedFrame *frame)
{
    return frame->depth < stop_depth && stepper_is_open();
}

/* A program with one thread is spared the mention of it. */
static void announce(const VmThread *thread)
{
    bool is_other = last_speaker && (thread != last_speaker || !has_spoken);

    last_speaker = thread;
    has_spoken = true;
    if (!is_other || !thread->object)
        return;
    g_autoptr(GString) line = g_string_new("== thread ");
    add_value(line, 'L', vm_load(vm_decode(thread->object), vm_offsets.thread_name, 'L'),
              DETAIL_FULL);
    trace_write(line, "\n");
}

static GString *begin_line(const VmThread *thread, TracedFrame *frame, const char *mark)
{
    GString *line = g_string_new(NULL);

    announce(thread);
    frame->was_shown = true;
    text_add_spaces(line, (ptrdiff_t)MIN(frame->indent, DEEPEST_INDENT) * INDENT);
    return g_string_append(line, mark);
}

static void show_entry(const VmThread *thread, TracedFrame *frame)
{
    TRACE_LOCKED;
    g_autoptr(GString) line = begin_line(thread, frame, "-> ");

    add_method(line, frame->method);
    text_add_char(line, '(');
    frame_add_slots(line, frame, 0, frame->method->argument_slots, DETAIL_BRIEF);
    trace_write(line, ")\n");
}

static void *on_entry(VmThread *thread, VmMethod *method, const VmValue *slots)
{
    bool is_traced = patterns_match(&traced, method);
    bool is_chosen = patterns_match(&stepped, method);

    if (!is_traced &&
        !(stepper_is_open() && (is_chosen || is_program_class(vm_method_owner(method)))))
        return NULL;
    newest = frame_new(newest, method, slots);
    newest->is_traced = is_traced;
    if (is_chosen && stop_depth == STOP_NOWHERE)
        stop_depth = STOP_ANYWHERE;
    if (is_traced || is_stopping(newest))
        show_entry(thread, newest);
    return newest;
}

static void show_source(const VmThread *thread, TracedFrame *frame)
{
    int32_t number = cf_code_line(frame->method->code, frame->bci);

    if (number == frame->shown_line || number < 0)
        return;
    g_autoptr(GString) line = begin_line(thread, frame, "   ");
    const char *text = source_line(vm_method_owner(frame->method), number);
    add_position(line, frame->method, frame->bci);
    if (text)
        g_string_append_printf(line, "  %s", text);
    trace_write(line, "\n");
    frame->shown_line = number;
}

static void end_column(GString *line, size_t start, ptrdiff_t width)
{
    text_add_spaces(line, MAX(width - (ptrdiff_t)(line->len - start), 2));
}

static void show_instruction(const VmThread *thread, TracedFrame *frame,
                             const CfInstruction *instruction)
{
    TRACE_LOCKED;

    show_source(thread, frame);
    g_autoptr(GString) line = begin_line(thread, frame, "");
    g_string_append_printf(line, "%7u: ", frame->bci);
    size_t start = line->len;
    instruction_add(line, frame->method->lk.owner->file, instruction,
                    frame->method->code->bytes + frame->bci);
    end_column(line, start, INSTRUCTION_WIDTH);
    text_add_char(line, '[');
    frame_add_slots(line, frame, frame_local_count(frame), frame->top, DETAIL_NAME);
    text_add_char(line, ']');
    end_column(line, start, INSTRUCTION_WIDTH + STACK_WIDTH);
    frame_add_slots(line, frame, 0, frame_local_count(frame), DETAIL_BRIEF);
    trace_write(g_string_truncate(line, strlen(g_strchomp(line->str))), "\n");
}

static void on_instruction(VmThread *thread, void *context, const CfInstruction *instruction)
{
    TracedFrame *frame = context;

    frame->bci = instruction->bci;
    if (is_stopping(frame)) {
        vm_mutex_lock(thread, &console);
        show_instruction(thread, frame, instruction);
        stop_depth = stepper_await(thread, frame);
        g_mutex_unlock(&console);
    } else if (frame->is_traced) {
        show_instruction(thread, frame, instruction);
    }
    frame_advance(frame, instruction);
}

/* Says what the frame does with a value. */
static void show_event(const VmThread *thread, TracedFrame *frame, const char *mark,
                       const char *verb, char type, VmValue value)
{
    TRACE_LOCKED;
    g_autoptr(GString) line = begin_line(thread, frame, mark);

    add_method(line, frame->method);
    text_add(line, verb);
    if (type != 'V') {
        text_add_char(line, ' ');
        add_value(line, type, value, DETAIL_BRIEF);
    }
    trace_write(line, "\n");
}

static void on_catch(VmThread *thread, void *context)
{
    TracedFrame *frame = context;

    frame_catch(frame);
    frame->shown_line = -1;
    if (frame->is_traced || is_stopping(frame))
        show_event(thread, frame, "!! ", " catches", 'L', vm_ref(thread->exception));
}

static void on_leave(VmThread *thread, void *context, VmValue result)
{
    g_autofree TracedFrame *frame = context;

    newest = frame->caller;
    if (frame->was_shown || is_stopping(frame)) {
        if (vm_failed(thread))
            show_event(thread, frame, "<- ", " throws", 'L', vm_ref(thread->exception));
        else
            show_event(thread, frame, "<- ", " returns", frame->method->return_type, result);
        if (newest)
            newest->shown_line = -1;
    }
    /* A later call at this depth is not the one that `next` was given in. */
    if (stop_depth != STOP_ANYWHERE)
        stop_depth = newest ? MIN(stop_depth, frame->depth) : STOP_NOWHERE;
}

static void report_unused_patterns(void)
{
    patterns_report_unused(&traced, "--trace");
    if (stepped.items != traced.items)
        patterns_report_unused(&stepped, "--step");
}

bool vm_tracer_option(const char *option, GError **error)
{
    const char *equals = strchr(option, '=');

    if (g_str_has_prefix(option, "--trace="))
        return patterns_add(&traced, equals + 1, error);
    is_stepping = true;
    if (g_str_has_prefix(option, "--step="))
        return patterns_add(&stepped, equals + 1, error);
    if (equals)
        step_input = g_strdup(equals + 1);
    return true;
}

bool vm_tracer_is_wanted(void)
{
    return traced.items || is_stepping;
}

bool vm_tracer_start(GError **error)
{
    static const VmHooks hooks = {
        .enter = on_entry, .instruction = on_instruction, .handle = on_catch, .leave = on_leave};

    if (!vm_tracer_is_wanted())
        return true;
    if (is_stepping && !stepper_open(step_input, error))
        return false;
    if (is_stepping && !stepped.items) {
        stepped = traced;
        if (!traced.items)
            patterns_add(&stepped, "*.main", NULL);
    }
    atexit(report_unused_patterns);
    vm_engine->set_hooks(&hooks);
    return true;
}
