/* The commands of --step. */
#include "jdk/stack/traits.h"
#include "runtime/calls.h"
#include "runtime/options.h"
#include "runtime/threads.h"
#include "trace/trace.h"
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { LONGEST_COMMAND = 100 };

static int input = -1;
static _Atomic bool is_open;
static bool has_greeted, spares_standard_input;

typedef struct {
    VmThread *thread;
    TracedFrame *frame;
    bool goes_on;
    uint32_t stop_depth;
} Stop;

typedef struct {
    const char *name, *alias;
    void (*obey)(Stop *stop);
    const char *help;
} Command;

static void go_on(Stop *stop, uint32_t stop_depth)
{
    stop->goes_on = true;
    stop->stop_depth = stop_depth;
}

static void step(Stop *stop)
{
    go_on(stop, STOP_ANYWHERE);
}

static void next(Stop *stop)
{
    go_on(stop, stop->frame->depth + 1);
}

static void finish(Stop *stop)
{
    go_on(stop, stop->frame->depth);
}

static void resume(Stop *stop)
{
    go_on(stop, STOP_NOWHERE);
}

static void show_locals(Stop *stop)
{
    for (uint32_t i = 0; i < stop->frame->top; i++) {
        g_autoptr(GString) line =
            g_string_new(i < frame_local_count(stop->frame) ? "local " : "stack ");
        if (frame_add_slot(line, stop->frame, i, DETAIL_FULL))
            trace_write(line, "\n");
    }
}

static void show_backtrace(Stop *stop)
{
    uint32_t number = 0;

    for (VmFrames f = vm_frames(stop->thread); vm_frames_next(&f);) {
        if (vm_has_trait(f.frame.method, VM_TRAIT_HIDDEN))
            continue;
        g_autoptr(GString) line = g_string_new(NULL);
        g_string_printf(line, "#%u ", number++);
        add_method(line, f.frame.method);
        text_add(line, " at ");
        add_position(line, f.frame.method, f.frame.bci);
        g_string_append_printf(line, vm_is_native(f.frame.method) ? ", native" : ", pc %u",
                               f.frame.bci);
        trace_write(line, "\n");
    }
}

static void quit(G_GNUC_UNUSED Stop *stop)
{
    _exit(0);
}

static void show_help(Stop *stop);

static const Command commands[] = {
    {"step", "s", step, "run one instruction, and enter the program's own methods"},
    {"next", "n", next, "run one instruction, with all of a call"},
    {"finish", "f", finish, "run until this method has ended"},
    {"continue", "c", resume, "run until a chosen method is called again"},
    {"locals", "l", show_locals, "show the locals and the operand stack in full"},
    {"backtrace", "bt", show_backtrace, "show the calls that led here"},
    {"help", "h", show_help, "show this list"},
    {"quit", "q", quit, "end the program at once"},
};

static void show_help(G_GNUC_UNUSED Stop *stop)
{
    for (const Command *c = commands; c < commands + G_N_ELEMENTS(commands); c++)
        trace_say("%-9s %-2s  %s", c->name, c->alias, c->help);
    trace_say("An empty line repeats the last step or next.");
}

/* Whoever reads the trace on a terminal can answer there, which leaves the program its input. */
bool stepper_open(const char *path, GError **error)
{
    if (path && !g_str_equal(path, "-")) {
        input = open(path, O_RDONLY | O_CLOEXEC);
        if (input < 0 || g_file_test(path, G_FILE_TEST_IS_DIR))
            return vm_option_fail(error, "--step-input=%s: %s", path,
                                  g_strerror(input < 0 ? errno : EISDIR));
    } else if (!path && isatty(STDERR_FILENO)) {
        input = open("/dev/tty", O_RDONLY | O_CLOEXEC);
        spares_standard_input = input >= 0 && !isatty(STDIN_FILENO);
    }
    input = input < 0 ? STDIN_FILENO : input;
    is_open = true;
    return true;
}

bool stepper_is_open(void)
{
    return is_open;
}

/* A byte at a time, since what follows the line may be for the program. False at the end. */
static bool read_line(VmThread *thread, GString *line)
{
    char byte = 0;

    vm_enter_safe(thread);
    while (byte != '\n' && TEMP_FAILURE_RETRY(read(input, &byte, 1)) == 1)
        if (line->len < LONGEST_COMMAND)
            text_add_char(line, byte);
    vm_leave_safe(thread);
    return line->len;
}

static void obey(Stop *stop, const char *word)
{
    static void (*repeated)(Stop * stop) = step;
    TRACE_LOCKED;

    if (!isatty(input))
        trace_say("%s", word);
    if (!*word)
        return repeated(stop);
    for (const Command *c = commands; c < commands + G_N_ELEMENTS(commands); c++) {
        if (g_str_equal(word, c->name) || g_str_equal(word, c->alias)) {
            repeated = c->obey == step || c->obey == next ? c->obey : repeated;
            return c->obey(stop);
        }
    }
    trace_say("There is no command \"%s\"; help lists them.", word);
}

static void greet(void)
{
    trace_say("Stopped before that instruction. Enter steps; help lists the commands.");
    if (spares_standard_input)
        trace_say("They are read from the terminal; --step-input=- reads the standard input.");
    has_greeted = true;
}

uint32_t stepper_await(VmThread *thread, TracedFrame *frame)
{
    Stop stop = {thread, frame, .stop_depth = STOP_NOWHERE};

    if (!has_greeted)
        greet();
    while (is_open && !stop.goes_on) {
        g_autoptr(GString) line = g_string_new("(step) ");
        trace_write(line, "");
        is_open = read_line(thread, g_string_truncate(line, 0));
        if (is_open)
            obey(&stop, g_strstrip(line->str));
        else
            trace_say("No more commands, so the program runs on.");
    }
    return stop.stop_depth;
}
