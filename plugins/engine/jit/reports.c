/* What the compiler tells its user: events, totals, listings and the map for perf. */
#include "jit.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define TOPIC "jit"

/* "Foo.bar(I)V", with the loop that is entered if there is one. The caller frees it. */
static char *task_name(const VmMethod *method, int32_t entry_bci)
{
    g_autofree char *name = ir_method_name(&method->lk);

    return entry_bci == IR_USUAL_ENTRY ? g_steal_pointer(&name)
                                       : g_strdup_printf("%s@%d", name, entry_bci);
}

static bool is_selected(GPatternSpec *pattern, const VmMethod *method)
{
    if (!pattern)
        return false;
    g_autofree char *owner = lk_class_name(method->lk.owner);
    g_autofree char *name = g_strconcat(owner, ".", method->lk.name->text, NULL);
    return g_pattern_spec_match_string(pattern, name);
}

void report_inlining(IrHost *host, const IrState *caller, const LkMethod *callee, bool is_inlined,
                     const char *reason)
{
    g_autofree char *root = task_name(vm_method(host->graph->method), host->graph->entry_bci);
    g_autofree char *from = ir_method_name(caller->method), *name = ir_method_name(callee);
    const VmDatum data[] = {{"compiling", .text = root},
                            {"caller", .text = from},
                            {"bci", caller->bci, NULL},
                            {"method", .text = name},
                            {"depth", caller->depth + 1, NULL},
                            {"reason", .text = reason},
                            {0}};

    vm_report(TOPIC, is_inlined ? "inline" : "call", data, "%*s@%u %s %s: %s",
              2 * caller->depth + 2, "", caller->bci, is_inlined ? "inline" : "call", name, reason);
}

void report_pass(IrHost *host, IrGraph *graph, const char *pass)
{
    const Task *task = &((Compilation *)host)->task;
    g_autofree char *name = task_name(task->record->method, task->entry_bci);
    g_autofree char *title = g_strdup_printf("%s at level %u, after %s", name, task->level, pass);
    g_autofree char *fault = options.checks_ir ? ir_check(graph) : NULL;
    g_autoptr(GString) out = g_string_new(NULL);

    if (fault || is_selected(options.ir_pattern, task->record->method)) {
        graph->title = title;
        (options.prints_dot ? ir_print_dot : ir_print)(graph, out);
        graph->title = NULL;
        vm_show_text(out->str);
    }
    if (fault)
        g_error("the IR of %s is broken: %s", title, fault);
}

static void write_perf_map(const Compiled *code, const char *name)
{
    static int file;
    JIT_LOCKED;

    if (!file) {
        g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", getpid());
        unlink(path);
        file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (file < 0)
            fprintf(stderr, "modvm: --perf-map: cannot make %s: %s\n", path, g_strerror(errno));
    }
    g_autofree char *one_line = g_strdelimit(g_strdup(name), "\n\r", ' ');
    if (file > 0)
        dprintf(file, "%x %x L%u %s\n", (uint32_t)(uintptr_t)code->start, code->size, code->level,
                one_line);
}

void report_compiled(const Compiled *code, int64_t nanos)
{
    if (!options.writes_perf_map && !options.asm_pattern && !vm_is_reported(TOPIC))
        return;
    g_autofree char *name = task_name(code->method, code->entry_bci);
    const VmDatum data[] = {{"id", code->number, NULL},   {"method", .text = name},
                            {"level", code->level, NULL}, {"size", code->size, NULL},
                            {"duration_ns", nanos, NULL}, {0}};

    vm_report(TOPIC, "compile", data, "#%u compiled %s at level %u: %u bytes in %.3f ms",
              code->number, name, code->level, code->size, (double)nanos / 1e6);
    if (options.writes_perf_map)
        write_perf_map(code, name);
    if (is_selected(options.asm_pattern, code->method)) {
        g_autoptr(GString) out = g_string_new(NULL);
        g_string_printf(out, "# %s at level %u\n", name, code->level);
        machine_disassemble(code, out);
        vm_show_text(out->str);
    }
}

void report_refused(Task task, const char *reason)
{
    g_autofree char *name = task_name(task.record->method, task.entry_bci);
    const VmDatum data[] = {
        {"method", .text = name}, {"level", task.level, NULL}, {"reason", .text = reason}, {0}};

    vm_report(TOPIC, "refuse", data, "cannot compile %s at level %u: %s", name, task.level, reason);
}

void report_deoptimized(const Compiled *code, const VmMethod *method, uint32_t bci,
                        const char *reason)
{
    if (!vm_is_reported(TOPIC))
        return;
    g_autofree char *name = task_name(code->method, code->entry_bci),
                    *place = ir_method_name(&method->lk);
    const VmDatum data[] = {{"id", code->number, NULL}, {"method", .text = name},
                            {"in", .text = place},      {"bci", bci, NULL},
                            {"reason", .text = reason}, {0}};

    vm_report(TOPIC, "deoptimize", data, "#%u deoptimised %s: %s in %s @%u", code->number, name,
              reason, place, bci);
}

void report_invalidated(const Compiled *code, const char *reason)
{
    if (!vm_is_reported(TOPIC))
        return;
    g_autofree char *name = task_name(code->method, code->entry_bci);
    const VmDatum data[] = {
        {"id", code->number, NULL}, {"method", .text = name}, {"reason", .text = reason}, {0}};

    vm_report(TOPIC, "invalidate", data, "#%u invalidated %s: %s", code->number, name, reason);
}

static char *place_name(const LkMethod *method, uint32_t bci)
{
    g_autofree char *owner = lk_class_name(method->owner);
    int32_t line = vm_method(method)->code ? cf_code_line(vm_method(method)->code, bci) : -1;

    return line < 0 ? g_strdup_printf("%s.%s@%u", owner, method->name->text, bci)
                    : g_strdup_printf("%s.%s:%d", owner, method->name->text, line);
}

void report_verdict(const IrGraph *graph, const IrVerdict *verdict, const char *outcome)
{
    const IrPlace *place = verdict->allocation->place;
    g_autofree char *root = task_name(vm_method(graph->method), graph->entry_bci),
                    *type = lk_class_name(verdict->allocation->cls);
    g_autofree char *site = place_name(place->method, place->bci);
    g_autoptr(GString) why = g_string_new(NULL);

    for (const IrWhy *step = verdict->why; step; step = step->next) {
        g_autofree char *at = step->method ? place_name(step->method, step->bci) : NULL;
        g_string_append_printf(why, "%s%s%s%s", why->len ? ", " : "", step->text, at ? " at " : "",
                               at ? at : "");
    }
    const VmDatum data[] = {{"compiling", .text = root},
                            {"site", .text = site},
                            {"bci", place->bci, NULL},
                            {"type", .text = type},
                            {"escape", .text = ir_escape_names[verdict->escape]},
                            {"outcome", .text = outcome},
                            {"reason", .text = why->str},
                            {0}};
    vm_report("escape", "verdict", data, "%s: new %s at %s, in %s%s%s", outcome, type, site, root,
              why->len ? ": " : "", why->str);
}

const VmDatum *summarize(void)
{
    const VmDatum now[] = {
        {"compiled_level_1", totals.compiled[QUICK], NULL},
        {"compiled_level_2", totals.compiled[OPTIMIZED], NULL},
        {"compile_ns_level_1", totals.nanos[QUICK], NULL},
        {"compile_ns_level_2", totals.nanos[OPTIMIZED], NULL},
        {"compiled_at_loops", totals.loop_entries, NULL},
        {"not_compilable", totals.refused, NULL},
        {"deoptimizations", totals.deoptimized, NULL},
        {"invalidations", totals.invalidated, NULL},
        {"code_cache_used", (int64_t)code_cache_used(), NULL},
        {"code_cache_flushes", totals.flushes, NULL},
        {"allocation_sites", totals.sites, NULL},
        {"sites_removed", totals.sites_removed, NULL},
        {"sites_delayed", totals.sites_delayed, NULL},
        {"sites_on_stack", totals.sites_on_stack, NULL},
        {"bytes_removed", vm_total_saving(VM_BYTES_REMOVED), NULL},
        {"bytes_on_stack", vm_total_saving(VM_BYTES_ON_STACK), NULL},
        {"locks_removed", vm_total_saving(VM_LOCKS_REMOVED), NULL},
        {0},
    };
    static VmDatum kept[G_N_ELEMENTS(now)];

    return memcpy(kept, now, sizeof now);
}
