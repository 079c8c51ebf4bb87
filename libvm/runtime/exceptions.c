#include "runtime/exceptions.h"
#include "diagnose/heap_dump.h"
#include "jdk/backtrace.h"
#include "jdk/host.h"
#include "runtime/calls.h"
#include "runtime/heap.h"
#include "runtime/loaders.h"
#include "runtime/log.h"
#include "runtime/modules.h"
#include "runtime/options.h"
#include "runtime/text.h"
#include "runtime/threads.h"
#include <jvmkit/compiler.h>

enum { OUT_OF_MEMORY_STATUS = 3 };

/* Thrown when not even an error fits on the heap. */
static VmHandle last_resort_error;

bool vm_pending_is(const VmThread *thread, VmKnownClass id)
{
    return vm_known[id] && vm_is_instance(vm_decode(thread->exception), vm_known[id]);
}

bool vm_can_compile(void)
{
    return last_resort_error && *last_resort_error;
}

bool vm_refuse_if_quiet(VmThread *thread)
{
    if (VM_LIKELY(!vm_record(thread)->is_quiet))
        return false;
    thread->exception = *last_resort_error;
    return true;
}

static VmMethod *find_constructor(VmThread *thread, VmClass *cls, const char *descriptor)
{
    const LkReference reference = {
        .cls = &cls->lk,
        .name = vm_symbol_of("<init>"),
        .descriptor = vm_symbol_of(descriptor),
        .kind = CF_REF_NEW_INVOKE_SPECIAL,
    };

    return vm_link_method(thread, &reference);
}

void vm_throw_new(VmThread *thread, VmClass *cls, const char *message, VmHandle cause)
{
    VM_SCOPE(thread);

    if (vm_refuse_if_quiet(thread))
        return;
    vm_catch(thread);
    VmMethod *constructor =
        find_constructor(thread, cls, message ? "(Ljava/lang/String;)V" : "()V");
    VmHandle exception = vm_root(thread, constructor ? vm_new(thread, cls) : NULL);
    VmObject *text = *exception && message ? vm_new_string(thread, cf_text(message)) : NULL;
    if (vm_failed(thread))
        return;
    vm_call(thread, constructor, (VmValue[]){vm_ref(*exception), vm_object_value(text)});
    if (vm_failed(thread))
        return;
    if (vm_deref(cause))
        vm_store_ref(vm_deref(exception), vm_offsets.throwable_cause, vm_deref(cause));
    vm_rethrow(thread, vm_deref(exception));
}

void vm_throw(VmThread *thread, VmKnownClass id, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *message = format ? g_strdup_vprintf(format, args) : NULL;
    va_end(args);
    if (!last_resort_error)
        vm_fatal("the JDK's class library cannot be loaded: %s", message ? message : "");
    vm_catch(thread);
    VmClass *cls = vm_known_class(thread, id);
    if (cls)
        vm_throw_new(thread, cls, message, NULL);
}

void vm_wrap_pending(VmThread *thread, VmKnownMethod constructor)
{
    VM_SCOPE(thread);
    VmHandle cause = vm_root(thread, vm_catch(thread));
    const VmObject *wrapper = vm_construct(thread, constructor, cause);

    if (wrapper)
        vm_rethrow(thread, wrapper);
}

void vm_throw_error(VmThread *thread, const GError *error)
{
    static const VmKnownClass of_file[] = {
        [CF_ERROR_FORMAT] = VM_CLASS_FORMAT_ERROR,
        [CF_ERROR_VERSION] = VM_UNSUPPORTED_CLASS_VERSION_ERROR,
        [CF_ERROR_MODULE] = VM_NO_CLASS_DEF_FOUND_ERROR,
        [CF_ERROR_CODE] = VM_VERIFY_ERROR,
        [CF_ERROR_IO] = VM_NO_CLASS_DEF_FOUND_ERROR,
    };
    static const VmKnownClass of_link[] = {
        [LK_ERROR_NO_SUCH_FIELD] = VM_NO_SUCH_FIELD_ERROR,
        [LK_ERROR_NO_SUCH_METHOD] = VM_NO_SUCH_METHOD_ERROR,
        [LK_ERROR_ILLEGAL_ACCESS] = VM_ILLEGAL_ACCESS_ERROR,
        [LK_ERROR_ABSTRACT_METHOD] = VM_ABSTRACT_METHOD_ERROR,
        [LK_ERROR_INCOMPATIBLE_CLASS_CHANGE] = VM_INCOMPATIBLE_CLASS_CHANGE_ERROR,
    };

    vm_throw(thread, (error->domain == LK_ERROR ? of_link : of_file)[error->code], "%s",
             error->message);
}

/* No constructor runs, since that needs the very stack or heap that has run out. */
static VmObject *new_bare_error(VmThread *thread, VmKnownClass id, const char *message)
{
    VM_SCOPE(thread);
    const VmClass *cls = vm_known[id];

    if (!cls)
        vm_fatal("the heap or the stack is too small to start the VM");
    vm_catch(thread);
    VmHandle text = vm_root(thread, message ? vm_new_string(thread, cf_text(message)) : NULL);
    VmObject *error = vm_failed(thread) ? NULL : vm_allocate(thread, cls, cls->lk.instance_size);
    if (error)
        vm_store_ref(error, vm_offsets.throwable_message, vm_deref(text));
    return error;
}

static void throw_bare_error(VmThread *thread, VmKnownClass id, const char *message)
{
    VM_SCOPE(thread);
    VmHandle error = vm_root(thread, new_bare_error(thread, id, message));

    if (!*error)
        return;
    vm_fill_backtrace(thread, error);
    vm_rethrow(thread, vm_deref(error));
}

void vm_throw_stack_overflow(VmThread *thread)
{
    throw_bare_error(thread, VM_STACK_OVERFLOW_ERROR, NULL);
}

void vm_throw_out_of_memory(VmThread *thread, const char *message)
{
    VmThreadRecord *record = vm_record(thread);

    if (!last_resort_error)
        vm_fatal("the heap is too small to start the VM");
    if (record->is_out_of_memory || record->is_quiet) {
        vm_rethrow(thread, vm_deref(last_resort_error));
        return;
    }
    record->is_out_of_memory = true;
    vm_dump_on_out_of_memory(thread, message);
    if (vm_options.exits_on_out_of_memory) {
        vm_print(stdout, "Terminating due to java.lang.OutOfMemoryError: %s\n", message);
        vm_exit(OUT_OF_MEMORY_STATUS);
    }
    throw_bare_error(thread, VM_OUT_OF_MEMORY_ERROR, message);
    record->is_out_of_memory = false;
}

void vm_exceptions_init(VmThread *thread)
{
    vm_known_class(thread, VM_STACK_OVERFLOW_ERROR);
    vm_known_class(thread, VM_OUT_OF_MEMORY_ERROR);
    last_resort_error = vm_loader_keep(
        vm_boot_loader, new_bare_error(thread, VM_OUT_OF_MEMORY_ERROR, "Java heap space"));
}

void vm_throw_null_pointer(VmThread *thread)
{
    vm_throw(thread, VM_NULL_POINTER_EXCEPTION, NULL);
}

void vm_throw_division_by_zero(VmThread *thread)
{
    vm_throw(thread, VM_ARITHMETIC_EXCEPTION, "/ by zero");
}

void vm_throw_array_index(VmThread *thread, int32_t index, int32_t length)
{
    vm_throw(thread, VM_ARRAY_INDEX_EXCEPTION, "Index %d out of bounds for length %d", index,
             length);
}

void vm_throw_array_store(VmThread *thread, const VmClass *value)
{
    g_autofree char *name = vm_class_name(value);

    vm_throw(thread, VM_ARRAY_STORE_EXCEPTION, "%s", name);
}

void vm_throw_class_cast(VmThread *thread, const VmClass *from, const VmClass *to)
{
    g_autofree char *from_name = vm_class_name(from), *to_name = vm_class_name(to);
    g_autofree char *modules = vm_describe_modules(from, to);

    vm_throw(thread, VM_CLASS_CAST_EXCEPTION, "class %s cannot be cast to class %s (%s)", from_name,
             to_name, modules);
}

void vm_throw_internal_error(VmThread *thread, const VmMethod *method, const char *reason)
{
    g_autofree char *name = vm_method_name(method);

    vm_throw(thread, VM_INTERNAL_ERROR, "%s: %s", name, reason);
}

/* For a class whose superclasses are all in java.lang, which only the boot loader can define. */
static bool has_superclass_named(const VmClass *cls, CfText name)
{
    for (const LkClass *super = &cls->lk; super; super = super->super)
        if (cf_text_equal(lk_text(super->name), name))
            return true;
    return false;
}

/* If the type cannot be resolved, that error becomes the pending exception. */
static bool catches(VmThread *thread, VmClass *owner, uint16_t catch_type)
{
    const VmClass *type = vm_resolved_class(owner, catch_type);
    const VmClass *thrown = vm_class_of(vm_decode(thread->exception));

    if (!type) {
        /* Resolution runs a class loader, which needs the very heap or stack that has run out. */
        if (thrown == vm_known[VM_OUT_OF_MEMORY_ERROR] ||
            thrown == vm_known[VM_STACK_OVERFLOW_ERROR])
            return has_superclass_named(thrown, cf_name(owner->lk.file, catch_type));
        VM_SCOPE(thread);
        VmHandle exception = vm_root(thread, vm_catch(thread));
        type = vm_resolve_class(thread, owner, catch_type);
        if (!type)
            return false;
        vm_rethrow(thread, vm_deref(exception));
    }
    return vm_is_instance(vm_decode(thread->exception), type);
}

int32_t vm_find_handler(VmThread *thread, const VmMethod *method, uint32_t bci)
{
    const CfCode *code = method->code;

    for (uint32_t i = 0; i < code->handler_count; i++) {
        const CfHandler *handler = &code->handlers[i];
        if (bci >= handler->start && bci < handler->end &&
            (!handler->catch_type || catches(thread, vm_method_owner(method), handler->catch_type)))
            return (int32_t)i;
    }
    return -1;
}
