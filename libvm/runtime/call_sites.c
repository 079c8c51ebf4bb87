/* Linking of invoke instructions, and selection of the method that they run. */
#include "jdk/handles.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/pool.h"

/* A pool entry chains one for each opcode that uses it, or for each invokedynamic instruction. */
typedef struct Site Site;
struct Site {
    VmCall call;
    uint32_t user, bci; /* a narrowed VmMethod and a place in it; 0 unless it is invokedynamic */
    VmHandle error;
    const Site *next;
};

static const char *const linker_names[] = {
    [VM_LINKER_INVOKE_BASIC] = "invokeBasic",  [VM_LINKER_STATIC] = "linkToStatic",
    [VM_LINKER_SPECIAL] = "linkToSpecial",     [VM_LINKER_VIRTUAL] = "linkToVirtual",
    [VM_LINKER_INTERFACE] = "linkToInterface",
};

VmMethod *vm_linker_method(const LkSymbol *name, const LkSymbol *descriptor)
{
    static VmTable made[G_N_ELEMENTS(linker_names)];
    uint8_t linker = VM_LINKER_INTERFACE;

    while (linker != VM_LINKER_NONE && !g_str_equal(linker_names[linker], name->text))
        linker--;
    if (linker == VM_LINKER_NONE)
        return NULL;
    VmMethod *method = vm_table_get(&made[linker], descriptor);
    if (method)
        return method;
    method = vm_loader_alloc(vm_boot_loader, sizeof *method);
    method->lk = (LkMethod){
        .owner = &vm_known[VM_METHOD_HANDLE]->lk,
        .name = vm_symbol(lk_text(name)),
        .descriptor = vm_symbol(lk_text(descriptor)), /* which makes the given one last */
        .index = LK_NO_INDEX,
        .access = CF_ACC_NATIVE | CF_ACC_SYNTHETIC |
                  (linker == VM_LINKER_INVOKE_BASIC ? CF_ACC_FINAL : CF_ACC_STATIC),
    };
    method->linker = linker;
    vm_describe_method(method);
    return vm_table_add(&made[linker], vm_boot_loader, descriptor, method);
}

static VmMethod *select_method(VmThread *thread, VmMethod *resolved, const VmClass *receiver,
                               bool by_interface)
{
    g_autoptr(GError) error = NULL;
    const LkMethod *selected =
        lk_select(&receiver->lk, &resolved->lk,
                  by_interface ? CF_REF_INVOKE_INTERFACE : CF_REF_INVOKE_VIRTUAL, &error);

    if (!selected)
        vm_throw_error(thread, error);
    return vm_method(selected);
}

VmMethod *vm_linker_target(VmThread *thread, const VmMethod *linker, const VmValue *args)
{
    if (linker->linker == VM_LINKER_INVOKE_BASIC) {
        const VmObject *form = vm_load_ref(vm_decode(args[0].ref), vm_offsets.handle_form);
        const VmObject *entry = vm_load_ref(form, vm_offsets.form_entry);
        return vm_widen(VM_FIELD(uint32_t, entry, vm_offsets.member_target));
    }
    const VmObject *member = vm_decode(args[linker->argument_slots - 1].ref);
    VmMethod *target = vm_widen(VM_FIELD(uint32_t, member, vm_offsets.member_target));
    if (linker->linker == VM_LINKER_STATIC)
        return target;
    if (!args[0].ref) {
        vm_throw_null_pointer(thread);
        return NULL;
    }
    if (linker->linker == VM_LINKER_SPECIAL && !(target->lk.access & CF_ACC_ABSTRACT))
        return target;
    if (linker->linker == VM_LINKER_SPECIAL) {
        g_autofree char *name = vm_method_name(target);
        vm_throw(thread, VM_ABSTRACT_METHOD_ERROR, "'%s'", name);
        return NULL;
    }
    return select_method(thread, target, vm_class_of(vm_decode(args[0].ref)),
                         linker->linker == VM_LINKER_INTERFACE);
}

VmMethod *vm_select(VmThread *thread, const VmCall *call, const VmClass *receiver)
{
    if (call->receiver_type && !vm_is_subtype(receiver, call->receiver_type)) {
        g_autofree char *found = vm_class_name(receiver);
        g_autofree char *wanted = vm_class_name(call->receiver_type);
        if (call->opcode == CF_OP_INVOKESPECIAL)
            vm_throw(thread, VM_ILLEGAL_ACCESS_ERROR,
                     "Receiver class %s must be the current class or a subtype of interface %s",
                     found, wanted);
        else
            vm_throw(thread, VM_INCOMPATIBLE_CLASS_CHANGE_ERROR,
                     "Class %s does not implement the requested interface %s", found, wanted);
        return NULL;
    }
    if (call->dispatch == VM_DISPATCH_DIRECT)
        return call->method;
    return select_method(thread, call->method, receiver, call->opcode == CF_OP_INVOKEINTERFACE);
}

static bool call_invoker(const VmClass *from, const VmInvoker *invoker, VmCall *call)
{
    const VmObject *appendix = vm_deref(invoker->appendix);

    call->method = invoker->method;
    vm_depend_on(from->arena, vm_method_owner(invoker->method));
    call->appendix = appendix ? vm_class_keep(from, appendix) : NULL;
    return true;
}

static bool link_polymorphic(VmThread *thread, const LkReference *reference, VmCall *call)
{
    VmInvoker invoker;

    call->method = vm_linker_method(reference->name, reference->descriptor);
    return call->method || (vm_link_polymorphic(thread, reference, &invoker) &&
                            call_invoker(vm_class(reference->from), &invoker, call));
}

static bool link_call(VmThread *thread, VmClass *from, const CfInstruction *invoke, VmCall *call)
{
    VM_SCOPE(thread);
    LkReference reference;
    VmInvoker invoker;

    if (invoke->opcode == CF_OP_INVOKEDYNAMIC)
        return vm_link_call_site(thread, from, invoke->index, &invoker) &&
               call_invoker(from, &invoker, call);
    if (!vm_pool_reference(thread, from, invoke->index, lk_reference_kind(invoke->opcode),
                           &reference))
        return false;
    call->method = vm_link_method(thread, &reference);
    vm_log_resolve(thread, from, invoke->index, call->method ? call->method->lk.owner : NULL);
    if (!call->method)
        return false;
    const LkMethod *method = &call->method->lk;
    if (lk_is_signature_polymorphic(method))
        return link_polymorphic(thread, &reference, call);

    /* The verifier lets any reference pass for an interface, so these are checked as they run. */
    if (invoke->opcode == CF_OP_INVOKEINTERFACE)
        call->receiver_type = vm_class(reference.cls);
    if (invoke->opcode == CF_OP_INVOKESPECIAL && lk_is_interface(&from->lk) &&
        method->name->text[0] != '<')
        call->receiver_type = from;
    if (invoke->opcode != CF_OP_INVOKESPECIAL && method->index != LK_NO_INDEX)
        call->dispatch =
            lk_is_interface(method->owner) ? VM_DISPATCH_INTERFACE : VM_DISPATCH_VIRTUAL;
    return true;
}

static const Site *find_site(uint32_t chain, const Site *wanted)
{
    for (const Site *site = vm_widen(chain); site; site = site->next)
        if (site->call.opcode == wanted->call.opcode && site->user == wanted->user &&
            site->bci == wanted->bci)
            return site;
    return NULL;
}

/* Of racing threads, the first decides for all. */
static const Site *add_site(const VmClass *from, uint16_t index, const Site *linked)
{
    Site *site = memcpy(vm_class_alloc(from, sizeof *site), linked, sizeof *site);
    uint32_t chain = from->resolved[index];

    do {
        const Site *winner = find_site(chain, site);
        if (winner)
            return winner;
        site->next = vm_widen(chain);
    } while (!atomic_compare_exchange_strong(&from->resolved[index], &chain, vm_narrow(site)));
    return site;
}

const VmCall *vm_resolve_call(VmThread *thread, const VmMethod *user, const CfInstruction *invoke)
{
    VmClass *from = vm_method_owner(user);
    bool is_dynamic = invoke->opcode == CF_OP_INVOKEDYNAMIC;
    Site linked = {
        .call.opcode = (uint8_t)invoke->opcode,
        .user = is_dynamic ? vm_narrow(user) : 0,
        .bci = is_dynamic ? invoke->bci : 0,
    };
    const Site *site = find_site(from->resolved[invoke->index], &linked);

    if (!site) {
        if (!link_call(thread, from, invoke, &linked.call)) {
            linked.error = is_dynamic ? vm_keep_linkage_error(thread, from) : NULL;
            if (!linked.error)
                return NULL;
        }
        site = add_site(from, invoke->index, &linked);
        if (linked.error && site->error == linked.error)
            return NULL;
        vm_catch(thread);
    }
    if (!site->error)
        return &site->call;
    vm_repeat_linkage_error(thread, site->error);
    return NULL;
}
