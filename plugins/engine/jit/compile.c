/* One compilation, from a task to installed code. */
#include "jit.h"

Totals totals;

static void *copy_of(const GPtrArray *array)
{
    return g_memdup2(array->pdata, array->len * sizeof *array->pdata);
}

/* What the code depends on. It has the roots even if it was not made, so that they are given back.
 */
static void hand_over(const Compilation *c, Compiled *code)
{
    code->methods = copy_of(c->methods);
    code->method_count = c->methods->len;
    code->assumed = copy_of(c->assumed);
    code->assumed_count = c->assumed->len;
    code->call_sites = g_new(int32_t, c->call_sites->len);
    code->call_site_count = c->call_sites->len;
    code->roots = g_memdup2(c->roots->data, c->roots->len * sizeof(HeldRoot));
    code->root_count = c->roots->len;
    if (c->classes->len) {
        g_ptr_array_add(c->classes, NULL);
        code->classes = copy_of(c->classes);
    }
}

/* Returns why there is no code, or NULL. */
static const char *translate(Compilation *c, Compiled *code)
{
    const char *refusal = NULL;

    index_of_method(c, &code->method->lk);
    IrGraph *graph = ir_build(c->arena, &c->host, &code->method->lk, code->entry_bci, &refusal);
    if (!graph)
        return refusal;
    if (code->level == OPTIMIZED)
        ir_optimize(graph, options.analyzes_escapes ? remove_allocations : NULL);
    return machine_generate(graph, code, (CodeHost){root_of_object, index_of_method, c});
}

/* A method that would fill a quarter of the cache could only make it thrash. */
static void give_up(VmThread *thread, Task task, const Compiled *code, const char *refusal)
{
    if (refusal == code_cache_is_full && code->size < options.cache_size / 4) {
        reclaim(thread, true);
        return;
    }
    report_refused(task, refusal);
    totals.refused++;
    task.record->is_refused = true;
}

static void make_stress_counter(void)
{
    JIT_LOCKED;

    if (!jit_stress_counter)
        jit_stress_counter = vm_class_alloc(vm_primitive_class('I'), sizeof *jit_stress_counter);
}

Compilation compilation_new(VmThread *thread, Task task)
{
    Compilation c = {
        .thread = thread,
        .task = task,
        .arena = cf_arena_new(),
        .constants = g_ptr_array_new(),
        .call_sites = g_array_new(FALSE, FALSE, sizeof(FoldedSite)),
        .methods = g_ptr_array_new(),
        .assumed = g_ptr_array_new(),
        .classes = g_ptr_array_new(),
        .roots = g_array_new(FALSE, FALSE, sizeof(HeldRoot)),
        .facts = g_hash_table_new(NULL, NULL),
    };

    init_host(&c);
    return c;
}

void compilation_clear(Compilation *c)
{
    GPtrArray *lists[] = {c->constants, c->methods, c->assumed, c->classes};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_array_unref(c->call_sites);
    g_array_unref(c->roots);
    g_hash_table_unref(c->facts);
    cf_arena_free(c->arena);
}

void compile(VmThread *thread, Task task)
{
    int64_t start = g_get_monotonic_time();
    g_auto(Compilation) c = compilation_new(thread, task);
    Compiled *code = g_new(Compiled, 1);

    *code =
        (Compiled){.method = task.record->method, .entry_bci = task.entry_bci, .level = task.level};
    if (options.stress_interval)
        make_stress_counter();
    use_class(&c, vm_method_owner(code->method));
    vm_enter_safe(thread);
    const char *refusal = translate(&c, code);
    vm_leave_safe(thread);
    hand_over(&c, code);
    int64_t nanos = (g_get_monotonic_time() - start) * 1000;
    totals.nanos[task.level] += nanos;
    if (refusal)
        give_up(thread, task, code, refusal);
    if (refusal || !install(&c, code)) {
        discard(code);
        return;
    }
    totals.compiled[task.level]++;
    totals.loop_entries += task.entry_bci != IR_USUAL_ENTRY;
    report_compiled(code, nanos);
    reclaim(thread, false);
}
