/* When to compile, and when to compile again.
 *
 * The interpreter counts calls and turns of loops until a method is warm. Quick code then counts
 * everything, until the method is hot. Optimised code that fails goes back to quick code, whose
 * profile learns the new case; each failure rules its own speculation out, so none repeats. */
#include "jit.h"

enum {
    TURNS_PER_CALL = 8, /* that are worth as much */
    RETRY_CALLS = 32,   /* while a task waits */
    LONG_LOOP = 2000,   /* the turns for each entry, from which a loop is entered on the stack */
    STACK_TO_ENTER = 48 << 10,
    FREE_RECOMPILATIONS =
        3, /* for unresolved code, before each needs twice the traps of the last */
    WIDEST_MASK = 255,
    LONGEST_WAIT = 1 << 20, /* in calls or turns, for a method that has been flushed */
};

int32_t *jit_stress_counter;
static Tiers tiers;

static uint8_t first_level(void)
{
    return options.levels == OPTIMIZED && !options.thresholds[OPTIMIZED] ? OPTIMIZED : QUICK;
}

/* Each flush doubles a method's wait, or hot code that does not fit would be compiled for ever. */
static int32_t wait_for(const Record *record, int32_t count)
{
    return (int32_t)MAX(count, MIN((int64_t)MAX(count, 1) << record->flushes, LONGEST_WAIT));
}

void note_flush(Record *record)
{
    Code *interpreted = code_at(record->method->entry);

    record->flushes += wait_for(record, 1) < LONGEST_WAIT;
    if (interpreted->start)
        interpreted->ops[0].k = wait_for(record, tiers.first_call_count);
}

/* Compiled frames need the C stack, so near its end the interpreter goes on with its own. */
static bool has_stack(const VmThread *thread)
{
    return (const char *)__builtin_frame_address(0) > thread->c_stack_limit + STACK_TO_ENTER;
}

/* The arguments are roots meanwhile, as those of a native method are. */
__attribute__((noinline)) static void request_at_start(VmThread *thread, VmValue *fp,
                                                       VmMethod *method)
{
    interp_leave_frame(fp, thread);
    VmEntry entry = {.previous = thread->entry, .native = method, .slots = fp};
    thread->entry = &entry;
    thread->stack_top = fp + method->argument_slots;
    request(thread, (Task){record_of(method), IR_USUAL_ENTRY, first_level()});
    thread->entry = entry.previous;
}

static Resume count_ended(Op *op, VmValue *fp, VmThread *thread)
{
    VmMethod *method = code_at(op)->method;

    if (VM_UNLIKELY(method->machine_entry == VM_INTERPRETER_ENTRY)) {
        op->k = MIN(RETRY_CALLS, tiers.first_call_count);
        request_at_start(thread, fp, method);
    }
    uintptr_t code = method->machine_entry;
    if (VM_UNLIKELY(code == VM_INTERPRETER_ENTRY || !has_stack(thread)))
        return (Resume){op + 1, fp};
    return run_compiled(thread, fp, code, method);
}

/* The best; or NULL. */
static const Compiled *entry_at(const Record *record, uint32_t bci)
{
    const Compiled *best = NULL;
    JIT_LOCKED;

    for (const Compiled *code = record->loop_entries; code; code = code->next_entry)
        if (code->entry_bci == (int32_t)bci && (!best || code->level > best->level))
            best = code;
    return best;
}

/* The whole method comes first, as a loop that is merely warm will soon be called again. `a` counts
 * how often the op has run out. */
static Resume loop_ended(Op *op, VmValue *fp, VmThread *thread)
{
    VmMethod *method = code_of(fp)->method;
    uint32_t bci = info_of(code_of(fp), op)->bci;
    Record *record = record_of(method);

    if (!entry_at(record, bci) && !method->is_watched) {
        op->k = wait_for(record, tiers.first_turn_count);
        save_state(op, fp, thread);
        if (method->machine_entry == VM_INTERPRETER_ENTRY &&
            !g_str_equal(method->lk.name->text, "<clinit>"))
            request(thread, (Task){record, IR_USUAL_ENTRY, first_level()});
        if (op->a++)
            request(thread, (Task){record, (int32_t)bci, first_level()});
    }
    const Compiled *code = entry_at(record, bci);
    if (!code || !has_stack(thread))
        return (Resume){op + 1, fp};
    return run_compiled(thread, fp, (uintptr_t)code->start, NULL);
}

void start_policy(void)
{
    tiers = (Tiers){options.thresholds[QUICK], MAX(options.thresholds[QUICK], 1) * TURNS_PER_CALL,
                    count_ended, loop_ended};
    interp_tiers = &tiers;
}

uint32_t jit_report_mask(void)
{
    return MIN((1U << g_bit_storage((gulong)options.thresholds[OPTIMIZED])) / 4, WIDEST_MASK + 1) -
           (options.thresholds[OPTIMIZED] > 1);
}

static uint32_t calls_of(const Record *record)
{
    return record->calls ? *record->calls - record->calls_before : 0;
}

/* A frame that has the loop ahead of it for long leaves for optimised code, by way of the
 * interpreter. */
static void consider_loop(VmThread *thread, Record *record, uintptr_t *slot, uint32_t bci)
{
    const uint32_t *counters = record_counters(record, bci, IR_OF_LOOP, 0);
    const Compiled *entry = entry_at(record, bci);
    bool is_long = counters[0] / MAX(counters[1], 1) >=
                   MIN(LONG_LOOP, (uint32_t)options.thresholds[OPTIMIZED]);

    if (entry && entry->level == OPTIMIZED)
        patch_return(slot);
    else if (record->turns >= (uint32_t)options.thresholds[OPTIMIZED] * TURNS_PER_CALL &&
             (is_long || record->code[OPTIMIZED] || !calls_of(record)))
        request(thread, (Task){record, (int32_t)bci, OPTIMIZED});
}

void jit_count_passed(VmThread *thread)
{
    uintptr_t *slot = (uintptr_t *)thread->entry->slots;
    const Compiled *code = code_at_address(return_address(slot));
    Record *record = find_record(code->method);
    SiteInfo site;

    site_find(code, return_address(slot), &site);
    FrameInfo frame = frame_read(code, site.frame);
    bool is_at_loop = frame.resume != IR_ENTERED;
    record->turns += is_at_loop && record->turns < INT32_MAX ? jit_report_mask() + 1 : 0;
    if (!record->code[OPTIMIZED] && calls_of(record) > 1 &&
        calls_of(record) + record->turns / TURNS_PER_CALL >=
            (uint32_t)options.thresholds[OPTIMIZED])
        request(thread, (Task){record, IR_USUAL_ENTRY, OPTIMIZED});
    if (is_at_loop && !frame.depth && frame.count == frame.method->code->max_locals + 1U)
        consider_loop(thread, record, slot, frame.bci);
}

/* A fixed sequence, so that a synchronous run repeats. */
static void restart_stress(void)
{
    static uint32_t seed;

    seed = seed * 1664525 + 1013904223;
    *jit_stress_counter = 1 + (int32_t)((seed >> 8) % ((uint32_t)options.stress_interval * 2));
}

/* What has not been resolved yet usually is by the next time. What never can be must not keep the
 * compiler busy, so the patience doubles. */
static bool has_failed(Compiled *code, const Record *record, bool is_new_speculation)
{
    uint32_t doublings =
        MIN(MAX(record->recompilations, FREE_RECOMPILATIONS) - FREE_RECOMPILATIONS, 24);

    return ++code->traps >= 2U << doublings || is_new_speculation;
}

void note_trap(Compiled *code, VmMethod *method, uint32_t bci, IrReason reason)
{
    if (reason == IR_REASON_STRESS)
        restart_stress();
    if (reason >= IR_REASON_RARE)
        return;
    bool is_new = record_trap(record_of(method), bci, reason);
    Record *record = find_record(code->method);
    JIT_LOCKED;

    if (code->state != CODE_IN_USE ||
        !has_failed(code, record, is_new && reason != IR_REASON_UNRESOLVED))
        return;
    retire(code);
    record->recompilations += record->recompilations < UINT8_MAX;
    if (code->level == OPTIMIZED) {
        record->calls_before += calls_of(record);
        record->turns = 0;
    }
}
