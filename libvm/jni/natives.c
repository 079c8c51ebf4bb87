/* Binds native methods, and calls them. */
#include "jdk/bindings.h"
#include "jni/functions.h"
#include "jni/lookup.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/log.h"
#include <ffi.h>
#include <jvmkit/descriptor.h>

/* The calling conventions of 64-bit Linux assign integer and floating arguments independently, and
 * ignore surplus ones. So one prototype can call nearly every native, far faster than libffi. */
enum { DIRECT_WORDS = 6, DIRECT_FLOATS = 4 };
#define DIRECT_PARAMETERS \
    JNIEnv *, jobject, jlong, jlong, jlong, jlong, jlong, jlong, double, double, double, double

/* The JNIEnv, then the receiver or the class. */
enum { IMPLICIT_ARGUMENTS = 2 };

/* What VmMethod.binding points to. Only `function` ever changes. */
typedef struct {
    VmBuiltin builtin;      /* where it is set, the rest is unused */
    void *_Atomic function; /* NULL until it is looked up or registered */
    ffi_cif *cif;           /* NULL when a direct call will do */
    /* For a direct call, the slot of each argument, and a bit for each word that is a reference. */
    uint8_t word_slots[DIRECT_WORDS], float_slots[DIRECT_FLOATS], references;
    char types[]; /* the first character of each parameter's descriptor, then NUL */
} Binding;

static bool is_floating(char type)
{
    return type == 'F' || type == 'D';
}

/* Every integer is passed as a word. */
static ffi_type *ffi_type_of(char type)
{
    if (is_floating(type))
        return type == 'F' ? &ffi_type_float : &ffi_type_double;
    return &ffi_type_sint64;
}

static ffi_cif *prepare_cif(const VmMethod *method, const char *parameters)
{
    const VmClass *owner = vm_method_owner(method);
    uint32_t count = IMPLICIT_ARGUMENTS + (uint32_t)strlen(parameters);
    ffi_cif *cif = vm_class_alloc(owner, sizeof *cif);
    ffi_type **types = vm_class_alloc(owner, count * sizeof(ffi_type *));

    types[0] = types[1] = &ffi_type_pointer;
    for (uint32_t i = IMPLICIT_ARGUMENTS; i < count; i++)
        types[i] = ffi_type_of(*parameters++);
    if (ffi_prep_cif(cif, FFI_DEFAULT_ABI, count, ffi_type_of(method->return_type), types) !=
        FFI_OK)
        vm_fatal("libffi cannot call %s", method->lk.name->text);
    return cif;
}

static bool plan_direct_call(Binding *binding)
{
    uint32_t words = 0, floats = 0;
    uint8_t slot = 0;

    for (const char *type = binding->types; *type; slot += cf_type_slots(*type++)) {
        if (is_floating(*type) ? floats == DIRECT_FLOATS : words == DIRECT_WORDS)
            return false;
        binding->references |= cf_type_is_reference(*type) << words;
        *(is_floating(*type) ? &binding->float_slots[floats++] : &binding->word_slots[words++]) =
            slot;
    }
    return true;
}

static Binding *new_binding(const VmMethod *method)
{
    Binding *binding =
        vm_class_alloc(vm_method_owner(method), sizeof *binding + method->argument_slots + 1);
    uint32_t count = 0;

    binding->builtin = vm_find_builtin(method);
    for (CfParameters p = cf_parameters(lk_text(method->lk.descriptor)); cf_parameters_next(&p);)
        binding->types[count++] = p.type.bytes[0];
    if (!plan_direct_call(binding))
        binding->cif = prepare_cif(method, binding->types);
    return binding;
}

static Binding *binding_of(VmMethod *method)
{
    void *binding = atomic_load_explicit(&method->binding, memory_order_acquire);

    if (VM_LIKELY(binding))
        return binding;
    Binding *made = new_binding(method);
    return atomic_compare_exchange_strong(&method->binding, &binding, made) ? made : binding;
}

static void set_function(VmMethod *method, void *function, const char *how)
{
    atomic_store(&binding_of(method)->function, function);
    if (vm_log_enabled[VM_LOG_JNI]) {
        g_autofree char *name = vm_method_name(method);
        VmLogEvent event = vm_log_begin(VM_LOG_JNI, how);
        json_string(&event.json, "method", name);
        vm_log_end(&event, "%s %s", how, name);
    }
}

/* The C value of an argument. A reference becomes a handle to its slot, which is a root. Of an int
 * or a float, the callee reads only the low half. */
VM_INLINE jlong word_of(bool is_reference, VmValue *argument)
{
    if (is_reference)
        return argument->ref ? (jlong)(uintptr_t)&argument->ref : 0;
    return argument->j;
}

/* Both kinds of call read their arguments while the thread runs, and return while it does not. */

VM_INLINE jvalue call_directly(VmThread *thread, const VmMethod *method, const Binding *binding,
                               void *function, jobject self, VmValue *args)
{
#define WORD(i) word_of(binding->references >> (i)&1, &args[binding->word_slots[i]])
#define FLOAT(i) args[binding->float_slots[i]].d
#define ARGUMENTS vm_env(thread), self, w[0], w[1], w[2], w[3], w[4], w[5], f[0], f[1], f[2], f[3]
    const jlong w[] = {WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5)};
    const double f[] = {FLOAT(0), FLOAT(1), FLOAT(2), FLOAT(3)};

    vm_env_leave(&thread);
    if (is_floating(method->return_type))
        return (jvalue){.d = ((double (*)(DIRECT_PARAMETERS))function)(ARGUMENTS)};
    return (jvalue){.j = ((jlong(*)(DIRECT_PARAMETERS))function)(ARGUMENTS)};
#undef WORD
#undef FLOAT
#undef ARGUMENTS
}

G_GNUC_NO_INLINE static jvalue call_through_libffi(VmThread *thread, const Binding *binding,
                                                   void *function, jobject self, VmValue *args)
{
    enum { MOST = IMPLICIT_ARGUMENTS + VM_MAX_ARGUMENT_SLOTS };
    jlong words[MOST];
    void *pointers[MOST];
    uint32_t count = 0;
    jvalue result = {.j = 0};

    words[count++] = (jlong)(uintptr_t)vm_env(thread);
    words[count++] = (jlong)(uintptr_t)self;
    for (const char *type = binding->types; *type; args += cf_type_slots(*type++))
        words[count++] = word_of(cf_type_is_reference(*type), args);
    for (uint32_t i = 0; i < count; i++)
        pointers[i] = &words[i];
    vm_env_leave(&thread);
    ffi_call(binding->cif, FFI_FN(function), &result, pointers);
    return result;
}

static VmValue call_function(VmThread *thread, const VmMethod *method, const Binding *binding,
                             void *function, VmValue *args)
{
    VmThreadRecord *record = vm_record(thread);
    jobject self = vm_is_static(method) ? vm_local_class(thread, vm_method_owner(method))
                                        : (jobject)&args++->ref;
    VmLocalFrame frame = {.outer = record->jni_frame, .base = thread->handle_top};

    record->jni_frame = &frame;
    jvalue result = binding->cif ? call_through_libffi(thread, binding, function, self, args)
                                 : call_directly(thread, method, binding, function, self, args);
    vm_env_enter(vm_env(thread));
    VmValue value = vm_failed(thread) ? VM_VOID : vm_from_jvalue(method->return_type, result);
    while (VM_UNLIKELY(record->jni_frame != &frame))
        vm_pop_local_frame(thread);
    record->jni_frame = frame.outer;
    return value;
}

VM_INLINE VmValue run_native(VmThread *thread, VmMethod *method, VmValue *args)
{
    Binding *binding = binding_of(method);

    if (binding->builtin)
        return binding->builtin(thread, args);
    void *function = atomic_load_explicit(&binding->function, memory_order_acquire);
    if (VM_UNLIKELY(!function)) {
        function = vm_look_up_native(thread, method);
        if (!function)
            return VM_VOID;
        set_function(method, function, "linked");
    }
    return call_function(thread, method, binding, function, args);
}

static VmObject *monitor_of(const VmMethod *method, const VmValue *args)
{
    return vm_is_static(method) ? vm_mirror(vm_method_owner(method)) : vm_decode(args[0].ref);
}

/* A thread that was suspended while in a native method runs no bytecode until it is resumed. */
static VmValue await_resume(VmThread *thread, const VmMethod *method, VmValue result)
{
    bool is_reference = method->return_type == 'L' || method->return_type == '[';
    VmHandle kept =
        vm_root(thread, is_reference && !vm_failed(thread) ? vm_decode(result.ref) : NULL);

    vm_poll(thread, NULL);
    return is_reference ? vm_ref(*kept) : result;
}

static VmValue call_native(VmThread *thread, VmMethod *method, VmValue *args)
{
    if (method->intrinsic && method->intrinsic(thread, args))
        return args[0];

    VM_SCOPE(thread);
    VmEntry entry = {.previous = thread->entry, .native = method, .slots = args};
    VmValue *top = thread->stack_top;
    bool is_synchronized = method->lk.access & CF_ACC_SYNCHRONIZED;

    thread->entry = &entry;
    thread->stack_top = args + method->argument_slots + 1;
    if (is_synchronized)
        vm_lock(thread, monitor_of(method, args), args);
    VmValue result = run_native(thread, method, args);
    if (VM_UNLIKELY(vm_record(thread)->is_suspended))
        result = await_resume(thread, method, result);
    if (is_synchronized)
        vm_unlock(thread, monitor_of(method, args));
    thread->stack_top = top;
    thread->entry = entry.previous;
    return result;
}

VmValue vm_call_native(VmThread *thread, VmMethod *method, VmValue *args)
{
    if (VM_LIKELY(!method->is_watched))
        return call_native(thread, method, args);
    vm_watched_call_begin(thread, method, args);
    return vm_watched_call_end(thread, call_native(thread, method, args));
}

static bool register_native(VmThread *thread, const VmClass *cls, const JNINativeMethod *native)
{
    const LkSymbol *name = vm_symbol_of(native->name), *type = vm_symbol_of(native->signature);
    VmMethod *method = vm_method(lk_find_method(&cls->lk, name, type));

    if (method && vm_is_native(method)) {
        set_function(method, native->fnPtr, "registered");
        return true;
    }
    g_autofree char *described = cf_is_method_descriptor(lk_text(type))
                                     ? lk_method_name(&cls->lk, name, type)
                                     : g_strconcat(name->text, type->text, NULL);
    vm_throw(thread, VM_NO_SUCH_METHOD_ERROR, "Method '%s' %s", described,
             method ? "is not declared as native" : "name or signature does not match");
    return false;
}

static jint register_natives(JNIEnv *env, jclass mirror, const JNINativeMethod *natives, jint count)
{
    VM_ENTER(thread, env);
    const VmClass *cls = vm_unwrap_class(mirror);

    for (jint i = 0; i < count; i++)
        if (!register_native(thread, cls, &natives[i]))
            return JNI_ERR;
    return JNI_OK;
}

static jint unregister_natives(JNIEnv *env, jclass mirror)
{
    VM_ENTER(thread, env);
    const LkClass *cls = &vm_unwrap_class(mirror)->lk;

    for (uint32_t i = 0; i < cls->method_count; i++)
        if (vm_is_native(vm_method(cls->methods[i])))
            set_function(vm_method(cls->methods[i]), NULL, "unregistered");
    return JNI_OK;
}

void vm_jni_add_natives(VmJniTable *table)
{
    table->RegisterNatives = register_natives;
    table->UnregisterNatives = unregister_natives;
}
