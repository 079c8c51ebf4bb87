/* The life of a thread, from its stacks to its Thread object. */
#include "jdk/crash.h"
#include "jni/env.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/lockstep.h"
#include "runtime/log.h"
#include "runtime/options.h"
#include "runtime/roots.h"
#include "runtime/stack_areas.h"
#include "runtime/text.h"
#include "runtime/world.h"
#include <jvmkit/compiler.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HANDLE_CAPACITY = 1 << 22,
    NATIVE_RESERVE = 96 << 10, /* of the C stack, for what runs between two limit checks */
    SMALLEST_STACK = 128 << 10,
    LARGEST_STACK = 1 << 30,
    HIDDEN_STACK = 16 << 20,
    /* Interpreter frames are larger than the compiled ones that programs size their stacks for. */
    INTERPRETER_STACK_FACTOR = 2,
    NORMAL_PRIORITY = 5,
    SPARE_STACKS = 4,
};

static _Thread_local VmThread *current __attribute__((tls_model("initial-exec")));
static VmHandle system_group, main_group;

static GMutex spare_lock;
static VmThreadRecord *spare_records;
/* Mapping a stack, and above all unmapping it, would cost as much as the rest of a short thread. */
static struct {
    void *base;
    size_t size;
} spare_stacks[SPARE_STACKS];

VmThread *vm_current_thread(void)
{
    return current;
}

static VmThread *_Atomic *thread_field(const VmObject *object)
{
    return &VM_FIELD(VmThread * _Atomic, object, vm_offsets.thread_vm_thread);
}

VmThread *vm_thread_of(const VmObject *object)
{
    return *thread_field(object);
}

void vm_handles_exhausted(void)
{
    vm_fatal("a thread holds more than %d JNI local references", HANDLE_CAPACITY);
}

static VmThreadRecord *blank_record(void)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&spare_lock);
    VmThreadRecord *record = spare_records;

    if (!record)
        return g_new0(VmThreadRecord, 1);
    spare_records = record->next;
    return memset(record, 0, sizeof *record);
}

/* NULL when there is no memory. */
static void *take_stack(size_t size)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&spare_lock);

    for (size_t i = 0; i < SPARE_STACKS; i++)
        if (spare_stacks[i].base && spare_stacks[i].size == size)
            return g_steal_pointer(&spare_stacks[i].base);
    void *base = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (base == MAP_FAILED)
        return NULL;
    madvise(base, size, MADV_NOHUGEPAGE);
    return base;
}

/* A larger one than usual may hold much memory. */
static bool keep_stack(const VmThreadRecord *record)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&spare_lock);
    size_t used = (size_t)(record->thread.stack_limit - record->stack_base) * sizeof(VmValue);

    for (size_t i = 0;
         i < SPARE_STACKS && used <= (size_t)VM_DEFAULT_STACK_SIZE * INTERPRETER_STACK_FACTOR;
         i++) {
        if (!spare_stacks[i].base) {
            spare_stacks[i].base = record->stack_base;
            spare_stacks[i].size = record->mapped_size;
            return true;
        }
    }
    return false;
}

typedef enum { USER, DAEMON, HIDDEN } Role;

/* The record is not running. NULL when there is no memory for its stacks. */
static VmThreadRecord *new_record(size_t stack_size, Role role)
{
    size_t slots = stack_size * INTERPRETER_STACK_FACTOR / sizeof(VmValue);
    size_t size =
        (slots + VM_STACK_SLACK_SLOTS) * sizeof(VmValue) + HANDLE_CAPACITY * sizeof(VmRef);
    VmValue *base = take_stack(size);

    if (!base)
        return NULL;
    VmThreadRecord *record = blank_record();
    VmThread *thread = &record->thread;
    record->jni_functions = &vm_jni_functions;
    record->is_daemon = role != USER;
    record->is_hidden = record->is_quiet = role == HIDDEN;
    record->mapped_size = size;
    thread->stack_top = record->stack_base = base;
    thread->stack_limit = base + slots;
    thread->poll_limit = (uintptr_t)thread->stack_limit;
    record->handle_base = (VmRef *)(thread->stack_limit + VM_STACK_SLACK_SLOTS);
    thread->handle_top = record->handle_base;
    thread->handle_limit = record->handle_base + HANDLE_CAPACITY;
    vm_locks_init(thread);
    vm_world_add(record);
    return record;
}

static void free_record(VmThreadRecord *record)
{
    vm_world_remove(record);
    if (!keep_stack(record))
        munmap(record->stack_base, record->mapped_size);
    g_free(record->thread.lock_base - 1);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&spare_lock);
    record->next = spare_records;
    spare_records = record;
}

static void become(VmThreadRecord *record)
{
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size = 0;

    record->os_thread = pthread_self();
    record->os_id = gettid();
    if (pthread_getattr_np(record->os_thread, &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        vm_crash_guard_thread(&attributes);
        pthread_attr_destroy(&attributes);
    }
    record->thread.c_stack_limit = (const char *)lowest + MIN(NATIVE_RESERVE, size / 2);
    record->c_stack_end = (const char *)lowest + size;
    current = &record->thread;
    /* An exception may have been sent already, so the first poll sets the limit. */
    current->machine_poll_limit = UINTPTR_MAX;
    vm_leave_safe(current);
}

static void log_thread(const VmThread *thread, const char *step)
{
    if (!vm_log_enabled[VM_LOG_THREAD] || !thread->object)
        return;
    g_autofree char *name =
        vm_string_to_mutf8(vm_load_ref(vm_decode(thread->object), vm_offsets.thread_name));
    VmLogEvent event = vm_log_begin(VM_LOG_THREAD, step);
    json_int(&event.json, "thread", (int64_t)vm_record(thread)->number);
    json_string(&event.json, "name", name);
    json_bool(&event.json, "daemon", vm_record(thread)->is_daemon);
    vm_log_end(&event, "%s \"%s\"", step, name ? name : "");
}

VmThread *vm_thread_attach(bool is_daemon)
{
    VmThreadRecord *record = new_record(vm_options.stack_size, is_daemon ? DAEMON : USER);

    if (!record)
        vm_fatal("no memory for the stack of an attaching thread");
    become(record);
    return &record->thread;
}

/* The constructor takes the current thread for its parent, so the object must be current first. */
static bool construct_own_object(VmThread *thread, VmHandle group, const char *name)
{
    VM_SCOPE(thread);
    VmObject *object = vm_new(thread, vm_known[VM_THREAD]);

    if (!object)
        return false;
    thread->object = vm_encode(object);
    *thread_field(object) = thread;
    VM_FIELD(int32_t, object, vm_offsets.thread_priority) = NORMAL_PRIORITY;
    VmHandle string = vm_root(thread, name ? vm_new_string(thread, cf_text(name)) : NULL);
    if (!vm_failed(thread))
        vm_upcall(thread, name ? VM_UPCALL_NEW_NAMED_THREAD : VM_UPCALL_NEW_UNNAMED_THREAD,
                  &thread->object, group, string);
    VM_FIELD(bool, vm_decode(thread->object), vm_offsets.thread_daemon) =
        vm_record(thread)->is_daemon;
    vm_set_status(thread, VM_THREAD_RUNNABLE);
    log_thread(thread, "attach");
    return !vm_failed(thread);
}

bool vm_thread_adopt(VmThread *thread, VmHandle group, const char *name)
{
    group = vm_deref(group) ? group : main_group;
    if (construct_own_object(thread, group, name))
        vm_upcall(thread, VM_UPCALL_GROUP_ADD, group, &thread->object);
    return !vm_failed(thread);
}

bool vm_threads_init(VmThread *thread)
{
    VM_SCOPE(thread);

    system_group = vm_loader_keep(vm_boot_loader, vm_construct(thread, VM_UPCALL_NEW_SYSTEM_GROUP));
    VmHandle name = vm_root(thread, *system_group ? vm_intern_text(thread, cf_text("main")) : NULL);
    if (!*name)
        return false;
    main_group = vm_loader_keep(
        vm_boot_loader, vm_construct(thread, VM_UPCALL_NEW_THREAD_GROUP, NULL, system_group, name));
    return *main_group && vm_known_class(thread, VM_THREAD) &&
           construct_own_object(thread, main_group, "main");
}

static void report_uncaught(VmThread *thread)
{
    VM_SCOPE(thread);
    VmHandle exception = vm_root(thread, vm_catch(thread));

    vm_upcall(thread, VM_UPCALL_THREAD_UNCAUGHT, &thread->object, exception);
    if (!vm_failed(thread))
        return;
    g_autofree char *type = vm_class_name(vm_class_of(vm_catch(thread)));
    g_autofree char *name =
        vm_string_to_mutf8(vm_load_ref(vm_decode(thread->object), vm_offsets.thread_name));
    fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            type, name ? name : "");
}

static void end_own_object(VmThread *thread)
{
    if (vm_failed(thread))
        report_uncaught(thread);
    log_thread(thread, "end");
    vm_upcall(thread, VM_UPCALL_THREAD_EXIT, &thread->object);
    vm_catch(thread);
    vm_release_all_locks(thread);
    vm_lock(thread, vm_decode(thread->object), NULL);
    vm_set_status(thread, VM_THREAD_TERMINATED);
    *thread_field(vm_decode(thread->object)) = NULL;
    vm_notify(thread, vm_decode(thread->object), true);
}

void vm_thread_detach(VmThread *thread)
{
    if (thread->object)
        end_own_object(thread);
    vm_release_all_locks(thread);
    vm_retire_buffer(thread);
    vm_close_stack_area(thread);
    thread->object = 0;
    vm_enter_safe(thread);
    current = NULL;
    free_record(vm_record(thread));
}

static void *thread_main(void *argument)
{
    VmThreadRecord *record = argument;

    vm_lockstep_take_turn(record);
    become(record);
    log_thread(&record->thread, "start");
    record->body(&record->thread);
    vm_thread_detach(&record->thread);
    return NULL;
}

static bool spawn(VmThreadRecord *record, size_t stack_size)
{
    pthread_attr_t attributes;
    pthread_t id;

    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_size + NATIVE_RESERVE);
    int failure = pthread_create(&id, &attributes, thread_main, record);
    pthread_attr_destroy(&attributes);
    return !failure;
}

bool vm_thread_start_hidden(void (*body)(VmThread *thread))
{
    VmThread *thread = current;

    vm_enter_safe(thread);
    VmThreadRecord *record = new_record(SMALLEST_STACK, HIDDEN);
    if (record)
        record->body = body;
    bool has_started = record && spawn(record, HIDDEN_STACK);
    if (record && !has_started)
        free_record(record);
    vm_leave_safe(thread);
    return has_started;
}

bool vm_set_quiet(VmThread *thread, bool is_quiet)
{
    bool before = vm_record(thread)->is_quiet;

    vm_record(thread)->is_quiet = is_quiet;
    return before;
}

static bool start(VmThread *thread, VmHandle object, void (*body)(VmThread *thread))
{
    int64_t wanted = VM_FIELD(int64_t, vm_deref(object), vm_offsets.thread_stack_size);
    size_t size =
        wanted > 0 ? (size_t)CLAMP(wanted, SMALLEST_STACK, LARGEST_STACK) : vm_options.stack_size;
    bool is_daemon = VM_FIELD(bool, vm_deref(object), vm_offsets.thread_daemon);

    vm_enter_safe(thread);
    VmThreadRecord *record = new_record(size, is_daemon ? DAEMON : USER);
    vm_leave_safe(thread);
    if (record) {
        record->body = body;
        record->thread.object = *object;
        *thread_field(vm_deref(object)) = &record->thread;
        vm_set_status(&record->thread, VM_THREAD_RUNNABLE);
        vm_lockstep_enrol(record);
        if (spawn(record, size)) {
            vm_lockstep_settle(thread);
            return true;
        }
        record->is_follower = false;
        *thread_field(vm_deref(object)) = NULL;
        vm_set_status(&record->thread, VM_THREAD_NEW);
        vm_enter_safe(thread);
        free_record(record);
        vm_leave_safe(thread);
    }
    vm_throw(thread, VM_OUT_OF_MEMORY_ERROR,
             "unable to create native thread: possibly out of memory or "
             "process/resource limits reached");
    return false;
}

static void run_java_thread(VmThread *thread)
{
    vm_upcall(thread, VM_UPCALL_THREAD_RUN, &thread->object);
}

bool vm_thread_start(VmThread *thread, VmHandle object)
{
    return start(thread, object, run_java_thread);
}

bool vm_thread_start_service(VmThread *thread, const char *name, void (*body)(VmThread *thread))
{
    VM_SCOPE(thread);
    VmHandle string = vm_root(thread, vm_new_string(thread, cf_text(name)));
    VmHandle object = vm_root(
        thread,
        *string ? vm_construct(thread, VM_UPCALL_NEW_NAMED_THREAD, system_group, string) : NULL);

    if (!*object)
        return false;
    VM_FIELD(bool, vm_deref(object), vm_offsets.thread_daemon) = true;
    vm_upcall(thread, VM_UPCALL_GROUP_ADD, system_group, object);
    return !vm_failed(thread) && start(thread, object, body);
}
