/* The life of compiled code: in use, retired or invalid, and freed once it has no frames. */
#include "jit.h"

enum { LEAST_RECLAIMED = 1 << 20 };

static Compiled *all_code;
static size_t retired_size;
static GHashTable *folded_call_sites; /* their identity hashes */

/* Calls go to the best code that the method has. */
static void choose_entry(const Record *record)
{
    const Compiled *best = record->code[OPTIMIZED] ? record->code[OPTIMIZED] : record->code[QUICK];
    Code *interpreted = code_at(record->method->entry);

    record->method->machine_entry = best ? (uintptr_t)best->start : VM_INTERPRETER_ENTRY;
    if (best && interpreted->start)
        interpreted->ops[0].k = 0;
}

void retire(Compiled *code)
{
    if (code->state != CODE_IN_USE)
        return;
    Record *record = find_record(code->method);
    Compiled **link =
        code->entry_bci == IR_USUAL_ENTRY ? &record->code[code->level] : &record->loop_entries;

    while (*link != code)
        link = &(*link)->next_entry;
    *link = code->next_entry;
    choose_entry(record);
    code->state = CODE_RETIRED;
    retired_size += code->size;
}

static bool still_holds(const Compilation *c, Compiled *code)
{
    for (uint32_t i = 0; i < code->assumed_count; i++)
        if (code->assumed[i]->is_overridden)
            return false;
    for (uint32_t i = 0; i < code->method_count; i++)
        if (code->methods[i]->is_watched)
            return false;
    for (uint32_t i = 0; i < code->call_site_count; i++) {
        const FoldedSite *folded = &g_array_index(c->call_sites, FoldedSite, i);
        folded_call_sites = folded_call_sites ? folded_call_sites : g_hash_table_new(NULL, NULL);
        g_hash_table_add(folded_call_sites, GINT_TO_POINTER(code->call_sites[i] = vm_identity_hash(
                                                                vm_deref(folded->site))));
        if (vm_load_ref(vm_deref(folded->site), folded->offset) != vm_deref(folded->target))
            return false;
    }
    return true;
}

bool install(Compilation *c, Compiled *code)
{
    static uint32_t count;
    Record *record = c->task.record;
    JIT_LOCKED;

    if (!still_holds(c, code))
        return false;
    code->number = ++count;
    code->next = all_code;
    all_code = code;
    if (code->entry_bci != IR_USUAL_ENTRY) {
        code->next_entry = record->loop_entries;
        record->loop_entries = code;
        return true;
    }
    if (record->code[code->level])
        retire(record->code[code->level]);
    record->code[code->level] = code;
    choose_entry(record);
    return true;
}

void discard(Compiled *code)
{
    for (uint32_t i = 0; i < code->root_count; i++)

        vm_class_release(code->roots[i].anchor, code->roots[i].slot);
    if (code->start)
        code_cache_give_back(code->start, code->size);
    void *parts[] = {code->sites,      code->records, code->methods, code->assumed,
                     code->call_sites, code->classes, code->roots,   code};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_free(parts[i]);
}

static void mark_on_stack(G_GNUC_UNUSED uintptr_t *slot, Compiled *code)
{
    code->is_on_stack = true;
}

static void sweep(void)
{
    visit_compiled_frames(mark_on_stack);
    for (Compiled **link = &all_code, *code; (code = *link);) {
        if (code->state == CODE_IN_USE || code->is_on_stack) {
            code->is_on_stack = false;
            link = &code->next;
        } else {
            *link = code->next;
            discard(code);
        }
    }
    retired_size = 0;
}

/* What is still hot after a flush is compiled again, and the rest is gone. */
void reclaim(VmThread *thread, bool is_full)
{
    if (!is_full && retired_size < MAX(LEAST_RECLAIMED, code_cache_used() / 4))
        return;
    vm_stop_world(thread);
    g_mutex_lock(&jit_lock);
    bool flushes = is_full && retired_size < code_cache_used() / 4;
    for (Compiled *code = all_code; flushes && code; code = code->next) {
        if (code->state != CODE_IN_USE)
            continue;
        retire(code);
        note_flush(find_record(code->method));
    }
    totals.flushes += flushes;
    sweep();
    g_mutex_unlock(&jit_lock);
    vm_resume_world();
}

static void patch_if_invalid(uintptr_t *slot, Compiled *code)
{
    if (code->state == CODE_INVALID)
        patch_return(slot);
}

typedef bool (*Relies)(const Compiled *code, const void *subject);

/* The world is stopped, and the caller holds jit_lock. */
static void invalidate(Relies relies, const void *subject, const char *reason)
{
    bool is_any = false;

    for (Compiled *code = all_code; code; code = code->next) {
        if (code->state == CODE_INVALID || !relies(code, subject))
            continue;
        report_invalidated(code, reason);
        retire(code);
        code->state = CODE_INVALID;
        totals.invalidated++;
        is_any = true;
    }
    if (is_any)
        visit_compiled_frames(patch_if_invalid);
}

static bool is_among(VmMethod *const *methods, uint32_t count, const void *method)
{
    while (count && methods[count - 1] != method)
        count--;
    return count;
}

static bool assumes_final(const Compiled *code, const void *method)
{
    return is_among(code->assumed, code->assumed_count, method);
}

static bool has_absorbed(const Compiled *code, const void *method)
{
    return is_among(code->methods, code->method_count, method);
}

static bool has_folded(const Compiled *code, const void *hash)
{
    for (uint32_t i = 0; i < code->call_site_count; i++) {
        if (code->call_sites[i] != GPOINTER_TO_INT(hash))
            continue;
        Record *record = find_record(code->method);
        record->recompilations += record->recompilations < UINT8_MAX;
        return true;
    }
    return false;
}

static void patch_any(uintptr_t *slot, G_GNUC_UNUSED Compiled *code)
{
    patch_return(slot);
}

static bool is_folded_call_site(VmHandle site)
{
    JIT_LOCKED;

    return folded_call_sites &&
           g_hash_table_contains(folded_call_sites,
                                 GINT_TO_POINTER(vm_identity_hash(vm_deref(site))));
}

void note_change(VmThread *thread, VmChange change, void *subject)
{
    if (change == VM_CHANGED_CALL_SITE && !is_folded_call_site(subject))
        return;
    vm_stop_world(thread);
    g_mutex_lock(&jit_lock);
    if (change == VM_CHANGED_OVERRIDE) {
        invalidate(assumes_final, subject, "a new class overrides a method");
        ((VmMethod *)subject)->is_assumed_final = false;
    } else if (change == VM_CHANGED_CALL_SITE) {
        void *hash = GINT_TO_POINTER(vm_identity_hash(vm_deref(subject)));
        invalidate(has_folded, hash, "a call site has a new target");
        g_hash_table_remove(folded_call_sites, hash);
    } else {
        visit_compiled_frames(patch_any);
    }
    g_mutex_unlock(&jit_lock);
    vm_resume_world();
}

void invalidate_users_of(const VmMethod *method)
{
    JIT_LOCKED;

    invalidate(has_absorbed, method, "a method is being watched");
}

static bool uses_unloading_class(const Compiled *code, G_GNUC_UNUSED const void *nothing)
{
    for (VmClass *const *cls = code->classes; cls && *cls; cls++)
        if (vm_is_unloading(*cls))
            return true;
    return false;
}

/* Such code has no frames, which would have kept its classes, but it is freed with the rest. */
void forget_code(void)
{
    invalidate(uses_unloading_class, NULL, "a class is being unloaded");
    for (Compiled *code = all_code; code; code = code->next) {
        if (!uses_unloading_class(code, NULL))
            continue;
        for (uint32_t i = 0; i < code->root_count; i++)
            if (!vm_is_unloading(code->roots[i].anchor))
                vm_class_release(code->roots[i].anchor, code->roots[i].slot);
        code->root_count = 0;
        code->method = NULL;
        g_clear_pointer(&code->classes, g_free);
    }
}
