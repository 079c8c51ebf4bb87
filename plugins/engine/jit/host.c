/* The VM as the host of the IR. */
#include "jit.h"

enum {
    LARGE_CODE = 2000,        /* bytes on the usual paths of a method that is not inlined again */
    MOST_RECOMPILATIONS = 12, /* after which a method's code speculates on nothing */
};

static Compilation *compilation_of(IrHost *host)
{
    return (Compilation *)host;
}

/* The thread is quiet, so what fails has merely not been resolved yet. */
static bool succeeded(VmThread *thread)
{
    bool has_failed = vm_failed(thread);

    thread->exception = 0;
    return !has_failed;
}

static const CfCode *code(IrHost *host, const LkMethod *of)
{
    VmMethod *method = vm_method(of);

    if (of->access & (CF_ACC_NATIVE | CF_ACC_ABSTRACT) ||
        vm_method_owner(method)->state == VM_CLASS_LOADED)
        return NULL;
    if (method->entry)
        return method->code;
    RUNNING(compilation_of(host));
    interp_entry(thread, method);
    return succeeded(thread) ? method->code : NULL;
}

/* What a compilation remembers of a method. */
typedef struct {
    uint32_t traits;
    uint32_t index; /* in Compilation.methods, plus one; or 0 */
} Facts;

static uint32_t find_traits(VmMethod *method)
{
    const Record *record = find_record(method);
    uint32_t hints = vm_method_hints(method);
    JIT_LOCKED;

    return (hints & VM_HINT_LIBRARY ? IR_TRAIT_LIBRARY : 0) |
           (method->intrinsic ? IR_TRAIT_INTRINSIC : 0) |
           (hints & VM_HINT_FORCE_INLINE ? IR_TRAIT_FORCE_INLINE : 0) |
           (hints & VM_HINT_NEVER_INLINE ? IR_TRAIT_NEVER_INLINE : 0) |
           (hints & VM_HINT_FORWARDS ? IR_TRAIT_FORWARDS : 0) |
           (method->is_watched ? IR_TRAIT_OPAQUE : 0) |
           (record && record->code[OPTIMIZED] && record->code[OPTIMIZED]->hot_size > LARGE_CODE
                ? IR_TRAIT_LARGE
                : 0);
}

static Facts *facts_of(Compilation *c, const LkMethod *method)
{
    Facts *facts = g_hash_table_lookup(c->facts, method);

    if (!facts) {
        facts = cf_arena_array(c->arena, Facts, 1);
        facts->traits = find_traits(vm_method(method));
        g_hash_table_insert(c->facts, (void *)method, facts);
    }
    return facts;
}

static uint32_t traits(IrHost *host, const LkMethod *method)
{
    return facts_of(compilation_of(host), method)->traits;
}

uint32_t index_of_method(void *compilation, const LkMethod *method)
{
    Compilation *c = compilation;
    Facts *facts = facts_of(c, method);

    if (!facts->index) {
        g_ptr_array_add(c->methods, (void *)method);
        facts->index = c->methods->len;
    }
    return facts->index - 1;
}

static void note_absorbed(IrHost *host, const LkMethod *method)
{
    index_of_method(host, method);
    if (vm_class(method->owner)->is_mortal) {
        RUNNING(compilation_of(host));
        use_class(compilation_of(host), vm_class(method->owner));
    }
}

_Static_assert((int)IR_LINKER_INTERFACE == (int)VM_LINKER_INTERFACE, "the linkers have one order");

static IrLinker linker(G_GNUC_UNUSED IrHost *host, const LkMethod *method)
{
    return vm_method(method)->linker;
}

static const LkClass *resolve_class(IrHost *host, const LkMethod *user, const CfInstruction *use)
{
    bool is_array = use->opcode == CF_OP_NEWARRAY || use->opcode == CF_OP_ANEWARRAY;
    RUNNING(compilation_of(host));
    const VmClass *cls = is_array ? vm_resolve_array(thread, vm_method(user), use)
                                  : vm_resolve_class(thread, vm_class(user->owner), use->index);

    if (!succeeded(thread) ||
        (use->opcode == CF_OP_NEW &&
         (cls->lk.access & (CF_ACC_ABSTRACT | CF_ACC_INTERFACE) || cls->shape == VM_SHAPE_MIRROR)))
        return NULL;
    return &cls->lk;
}

static const LkField *resolve_field(IrHost *host, const LkMethod *user, const CfInstruction *use)
{
    RUNNING(compilation_of(host));
    const VmField *field = vm_resolve_field(thread, vm_method(user), use);

    return succeeded(thread) ? &field->lk : NULL;
}

static bool resolve_call(IrHost *host, const LkMethod *user, const CfInstruction *use,
                         IrTarget *target)
{
    static const IrCallKind kinds[] = {[VM_DISPATCH_DIRECT] = IR_CALL_DIRECT,
                                       [VM_DISPATCH_VIRTUAL] = IR_CALL_VIRTUAL,
                                       [VM_DISPATCH_INTERFACE] = IR_CALL_INTERFACE};
    RUNNING(compilation_of(host));
    const VmCall *call = vm_resolve_call(thread, vm_method(user), use);

    if (!succeeded(thread))
        return false;
    *target = (IrTarget){&call->method->lk, kinds[call->dispatch],
                         call->receiver_type ? &call->receiver_type->lk : NULL,
                         call->appendix ? lasting_constant(compilation_of(host), call->appendix,
                                                           vm_class(user->owner))
                                        : NULL};
    return true;
}

static IrNode *resolve_constant(IrHost *host, const LkMethod *user, const CfInstruction *use)
{
    IrType type = ir_type_of(cf_stack_effect(user->owner->file, use).type);
    VmValue value;
    VmHandle root;

    if (vm_literal(vm_method(user), use, &value))
        return ir_number(host->graph, type, value.j);
    RUNNING(compilation_of(host));
    vm_resolve_constant(thread, vm_class(user->owner), use->index, &value, &root);
    if (!succeeded(thread))
        return NULL;
    return root ? lasting_constant(compilation_of(host), root, vm_class(user->owner))
                : ir_number(host->graph, type, value.j);
}

static const LkClass *find_type(IrHost *host, const LkClass *from, CfText descriptor)
{
    RUNNING(compilation_of(host));
    const VmClass *cls = vm_find_loaded_type(vm_class(from), descriptor);

    return cls ? &cls->lk : NULL;
}

static const LkClass *array_class(G_GNUC_UNUSED IrHost *host, const LkClass *component)
{
    const VmClass *cls = vm_class(component)->array_class;

    return cls ? &cls->lk : NULL;
}

static const IrObject *mirror(IrHost *host, const LkClass *cls)
{
    RUNNING(compilation_of(host));

    return lasting_constant(compilation_of(host), vm_class(cls)->mirror, vm_class(cls))->object;
}

static IrClassState class_state(G_GNUC_UNUSED IrHost *host, const LkClass *cls)
{
    VmClassState state = vm_class(cls)->state;

    return state == VM_CLASS_INITIALIZED    ? IR_INITIALIZED
           : state == VM_CLASS_INITIALIZING ? IR_INITIALIZING
                                            : IR_UNINITIALIZED;
}

static bool has_finalizer(G_GNUC_UNUSED IrHost *host, const LkClass *cls)
{
    return vm_class(cls)->has_finalizer;
}

static bool is_plain(G_GNUC_UNUSED IrHost *host, const LkClass *cls)
{
    return vm_class(cls)->shape != VM_SHAPE_REFERENCE && vm_class(cls)->shape != VM_SHAPE_MIRROR;
}

/* One flag is set before the other is read, and the definer of a class does the reverse. */
static bool assume_final(IrHost *host, const LkMethod *of)
{
    VmMethod *method = vm_method(of);
    GPtrArray *assumed = compilation_of(host)->assumed;

    if (method->is_overridden || host->is_exhaustive)
        return false;
    method->is_assumed_final = true;
    if (!g_ptr_array_find(assumed, method, NULL))
        g_ptr_array_add(assumed, method);
    return true;
}

static bool is_immutable(G_GNUC_UNUSED IrHost *host, const LkField *field)
{
    VmFieldTrust trust =
        field->access & CF_ACC_STATIC ? VM_TRUST_NONE : vm_field_trust(vm_field(field));

    return trust == VM_TRUST_FINAL || (trust == VM_TRUST_STABLE && field->access & CF_ACC_FINAL);
}

static IrHandleFields handle_fields(G_GNUC_UNUSED IrHost *host)
{
    VmHandleFields fields = vm_handle_fields();

    return (IrHandleFields){(const LkField *)fields.form, (const LkField *)fields.entry,
                            (const LkField *)fields.target};
}

static const LkMethod *numbered_method(G_GNUC_UNUSED IrHost *host, int32_t number)
{
    return vm_widen((uint32_t)number);
}

static uint32_t *counters(G_GNUC_UNUSED IrHost *host, const LkMethod *method, uint32_t bci,
                          IrCounterKind kind, uint32_t count)
{
    Record *record = count ? record_of(vm_method(method)) : find_record(vm_method(method));

    return record ? record_counters(record, bci, kind, count) : NULL;
}

static void add_seen_class(IrClassProfile *profile, const LkClass *cls, uint32_t count)
{
    uint32_t place = IR_CLASS_ROWS - 1;

    for (; place && profile->counts[place - 1] < count; place--) {
        profile->classes[place] = profile->classes[place - 1];
        profile->counts[place] = profile->counts[place - 1];
    }
    profile->classes[place] = cls;
    profile->counts[place] = count;
    profile->total += count;
}

static bool class_profile(IrHost *host, const LkMethod *method, uint32_t bci,
                          IrClassProfile *profile)
{
    const volatile uint32_t *row = counters(host, method, bci, IR_OF_CLASSES, 0);

    if (!row)
        return false;
    RUNNING(compilation_of(host));
    *profile = (IrClassProfile){.total = row[IR_CLASS_COUNTERS - 1]};
    for (uint32_t i = 0; i < IR_CLASS_ROWS; i++, row += 2) {
        const VmClass *cls = vm_widen(row[0]);
        uint32_t count = row[1];
        if (cls && count) {
            use_class(compilation_of(host), cls);
            add_seen_class(profile, &cls->lk, count);
        }
    }
    return true;
}

static bool has_trapped(IrHost *host, const LkMethod *method, uint32_t bci, IrReason reason)
{
    const Record *record = find_record(vm_method(method));
    bool is_optional = reason == IR_REASON_UNREACHED || reason == IR_REASON_PROFILE;

    return host->is_exhaustive ||
           (is_optional &&
            compilation_of(host)->task.record->recompilations >= MOST_RECOMPILATIONS) ||
           (record && record_has_trap(record, bci, reason));
}

void init_host(Compilation *c)
{
    bool is_for_summary = c->task.level == FOR_SUMMARY;
    bool removes_allocations = c->task.level == OPTIMIZED && options.analyzes_escapes;

    c->host = (IrHost){
        .code = code,
        .traits = traits,
        .linker = linker,
        .resolve_class = resolve_class,
        .resolve_field = resolve_field,
        .resolve_call = resolve_call,
        .resolve_constant = resolve_constant,
        .find_type = find_type,
        .array_class = array_class,
        .mirror = mirror,
        .class_state = class_state,
        .has_finalizer = has_finalizer,
        .is_plain = is_plain,
        .assume_final = assume_final,
        .is_immutable = is_immutable,
        .fold_field = fold_field,
        .fold_element = fold_element,
        .handle_fields = handle_fields,
        .numbered_method = numbered_method,
        .counters = counters,
        .class_profile = class_profile,
        .has_trapped = has_trapped,
        .note_absorbed = note_absorbed,
        .note_inlining =
            c->task.level == OPTIMIZED && vm_is_reported("jit") ? report_inlining : NULL,
        .after_pass = options.checks_ir || options.ir_pattern ? report_pass : NULL,
        .collects_profile = c->task.level == QUICK && options.levels == OPTIMIZED,
        .uses_profile = c->task.level == OPTIMIZED,
        .is_exhaustive = is_for_summary,
        .keeps_places = options.ir_pattern || (c->task.level != QUICK && vm_is_reported("escape")),
        .keeps_checkpoints = removes_allocations,
        .counts_savings = removes_allocations && vm_is_summarized(),
        .has_stack_objects = vm_barrier.kind != VM_BARRIER_CALL,
        .has_weak_barrier = vm_barrier.kind >= VM_BARRIER_SNAPSHOT,
        .has_load_barrier = vm_barrier.kind == VM_BARRIER_CALL,
        .is_stressed = options.stress_interval && !is_for_summary,
        .has_fma = features.is_modern,
        .vector_size = features.vector_size,
        .disabled = options.disabled | (uint32_t)is_for_summary << IR_STEP_INLINE,
    };
}
