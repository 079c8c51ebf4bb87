/* The interface between the runtime and an execution engine. */
#pragma once
#include <jvmkit/bytecode.h>
#include <jvmkit/monitor.h>
#include <jvmkit/plugin.h>

/* One Java frame, whatever engine runs it. */
typedef struct {
    VmMethod *method;
    uint32_t bci; /* in method->code; 0 in a native method */
    /* Unique among the thread's frames. The local variables, unless the engine has read_reference.
     */
    VmValue *slots;
    const void *pc, *place;  /* the engine's own */
    VmClass *const *classes; /* more classes that the frame keeps loaded, up to a NULL; or NULL */
} VmFrame;

/* What an observer is told as bytecode runs, on the thread that runs it. No hook may throw or run
 * Java code, and only `instruction` may collect. All but `enter` and `leave` may be NULL. */
typedef struct {
    /* A frame begins. For as long as it lasts, `slots` are its max_locals locals and then its
     * operand stack. The other hooks get the result as `context`; for NULL they are not called. */
    void *(*enter)(VmThread *thread, VmMethod *method, const VmValue *slots);
    /* Before each instruction. */
    void (*instruction)(VmThread *thread, void *context, const CfInstruction *instruction);
    /* A handler of the frame is about to take the pending exception. */
    void (*handle)(VmThread *thread, void *context);
    /* The frame ends: with the pending exception if there is one, or else with `result`. */
    void (*leave)(VmThread *thread, void *context, VmValue result);

    /* An instruction of the newest frame has made the object. */
    void (*allocate)(VmThread *thread, VmObject *object);
    /* Is called in place of vm_call_native, and may do all that does. */
    VmValue (*call_native)(VmThread *thread, VmMethod *method, VmValue *args);
    /* False when the bytecode of the method is to run instead. */
    bool (*allows_intrinsic)(const VmMethod *method);
} VmHooks;

/* What compiled code may have assumed, and its subject. */
typedef enum {
    VM_CHANGED_OVERRIDE,  /* a VmMethod that is_assumed_final is being overridden */
    VM_CHANGED_CALL_SITE, /* a handle of the CallSite whose target has been set */
    VM_CHANGED_SCOPE,     /* NULL: some memory scope has been closed */
} VmChange;

struct VmDatum;

/* An engine exports one of these as `vm_engine_plugin`. */
typedef struct {
    VmPluginInfo info;

    /* Runs `method`, which has bytecode, on the stack from thread->stack_top. `entry` is already
     * the thread's newest. `args` are not roots: it copies them before anything can collect. */
    VmValue (*call)(VmThread *thread, VmEntry *entry, VmMethod *method, const VmValue *args);

    /* Steps `frame` to its caller, or from a zeroed one to the newest frame of `entry`.
     * False when the entry has no more frames. */
    bool (*next_frame)(const VmEntry *entry, VmFrame *frame);

    /* Shows each slot of the frame that holds a live reference, once. */
    void (*visit_frame)(const VmFrame *frame, VmVisitor *visitor);

    /* Drops what it caches of classes for which vm_is_unloading holds, with the world stopped.
     * NULL for an engine that caches none. */
    void (*forget_classes)(void);

    /* Says that method->is_watched has changed, with the world stopped by `thread`. NULL for an
     * engine that reads it at every call. */
    void (*watch_changed)(VmThread *thread, VmMethod *method);

    /* Takes hooks that last for good, before any code runs. NULL for an engine that has none. */
    void (*set_hooks)(const VmHooks *hooks);

    /* The rest may be NULL, and serve engines that compile. */

    /* Is shown, in order, each option that would only tune HotSpot, such as -Xcomp. True if it
     * acts on it; the user is told of the others. */
    bool (*tune)(const char *option);
    /* Once the options are known, and before any code runs. */
    bool (*start)(GError **error);
    /* A local variable of the frame that holds a live reference. */
    VmRef (*read_reference)(const VmFrame *frame, uint32_t index);
    /* When it returns, no code runs that relies on what has changed. It may stop the world. */
    void (*changed)(VmThread *thread, VmChange change, void *subject);
    /* From a handler of SIGSEGV. True when it has changed the ucontext_t so that the thread goes
     * on. */
    bool (*handle_fault)(void *context);
    /* Its members of --stats. The list lasts until the next call. */
    const struct VmDatum *(*summarize)(void);
} VmEnginePlugin;

/* Code. */

/* The types on an operand stack, as a chain from the top. Equal stacks are the same node. */
typedef struct VmStackShape VmStackShape;
struct VmStackShape {
    VmStackShape *below;
    VmStackShape *above[2]; /* indexed by is_reference */
    uint32_t depth;         /* in slots; 0 for the empty stack */
    bool is_reference;
};

/* What holds before each instruction; both arrays are indexed by bci. */
typedef struct {
    VmStackShape **shapes; /* NULL where no reachable instruction starts */
    bool *is_target;       /* of a branch or a handler */
} VmCodeFlow;

/* Sets method->code to checked code without subroutines, and analyses it in `scratch`.
 * Fails with VerifyError, and collects only then. */
bool vm_method_prepare(VmThread *thread, VmMethod *method, CfArena *scratch, VmCodeFlow *flow);

/* The value of aconst_null, a const or push instruction, or an ldc of a number; else false. */
bool vm_literal(const VmMethod *method, const CfInstruction *instruction, VmValue *value);

/* Reference maps of a prepared method, made when first asked for. They never collect. */

/* Whether local `index` holds a reference that the code from `bci` on may use. */
bool vm_local_is_live(VmMethod *method, uint32_t bci, uint32_t index);
void vm_visit_live_locals(VmMethod *method, uint32_t bci, VmValue *locals, VmVisitor *visitor);
const VmStackShape *vm_stack_shape(VmMethod *method, uint32_t bci);

/* Resolution (JVMS 5.4.3), cached in the pool. None initialises a class. */

VmClass *vm_resolve_class(VmThread *thread, VmClass *from, uint16_t index);

/* The class of the array that newarray, anewarray or multianewarray in `user` makes. */
VmClass *vm_resolve_array(VmThread *thread, const VmMethod *user, const CfInstruction *allocation);

/* The operand of getfield, putfield, getstatic or putstatic in `user`. */
VmField *vm_resolve_field(VmThread *thread, const VmMethod *user, const CfInstruction *access);

/* The value for ldc. For a reference, `root` receives a slot that holds it for good. */
bool vm_resolve_constant(VmThread *thread, VmClass *from, uint16_t index, VmValue *value,
                         VmHandle *root);

typedef enum {
    VM_DISPATCH_DIRECT,    /* `method` runs */
    VM_DISPATCH_VIRTUAL,   /* through the vtable */
    VM_DISPATCH_INTERFACE, /* through an itable row */
} VmDispatch;

/* A linked invoke instruction. */
typedef struct {
    VmMethod *method;
    VmClass *receiver_type; /* what a receiver must be an instance of; NULL when it always is */
    VmHandle appendix;      /* an extra, last argument for `method`; NULL for none */
    uint8_t dispatch;       /* a VmDispatch */
    uint8_t opcode;         /* the instruction that it was linked for */
} VmCall;

/* The operand of any invoke instruction in `user`. */
const VmCall *vm_resolve_call(VmThread *thread, const VmMethod *user, const CfInstruction *invoke);

/* The method that `call` runs on a receiver of class `receiver`. Collects only when it fails. */
VmMethod *vm_select(VmThread *thread, const VmCall *call, const VmClass *receiver);

/* What the runtime offers an engine. */

/* Runs exactly `method`, whose class the caller has initialised. `args` need not be roots.
 * Nothing may be pending, and the caller checks vm_failed afterwards. */
VmValue vm_call(VmThread *thread, VmMethod *method, const VmValue *args);

/* The method that the VmLinker method `linker` passes `args` on to. That method may take one
 * argument fewer, and may be native. Collects only when it fails. */
VmMethod *vm_linker_target(VmThread *thread, const VmMethod *linker, const VmValue *args);

/* Runs a native method, with its intrinsic and its monitor. `args` lie on the interpreter stack,
 * in no frame: the runtime makes them roots, and raises the stack top above them. */
VmValue vm_call_native(VmThread *thread, VmMethod *method, VmValue *args);

/* Copies them to the top of the stack. They have just been stored one by one, so a wider load would
 * stall. */
VM_INLINE VmValue *vm_push_arguments(const VmThread *thread, const VmMethod *method,
                                     const volatile VmValue *args)
{
    for (uint32_t i = 0; i < method->argument_slots; i++)
        thread->stack_top[i].bits = args[i].bits;
    return thread->stack_top;
}

/* An engine brackets with these two each call of a method that has bytecode and is_watched, even
 * when its intrinsic does the work. The first never collects. The second comes once the frame is
 * gone, whether or not an exception is pending, and gives `result` back, as it may have moved. */
void vm_watched_call_begin(VmThread *thread, VmMethod *method, const VmValue *args);
VmValue vm_watched_call_end(VmThread *thread, VmValue result);

/* Shows each method of each loaded class. The world is stopped. */
void vm_visit_methods(void (*visit)(VmMethod *method, void *context), void *context);

/* The row of the exception table that catches the pending exception at `bci`, or -1. The exception
 * stays pending, but an error in resolving a catch type replaces it. */
int32_t vm_find_handler(VmThread *thread, const VmMethod *method, uint32_t bci);

void vm_throw_stack_overflow(VmThread *thread);
void vm_throw_null_pointer(VmThread *thread);
void vm_throw_division_by_zero(VmThread *thread);
void vm_throw_array_index(VmThread *thread, int32_t index, int32_t length);
void vm_throw_array_store(VmThread *thread, const VmClass *value);
void vm_throw_class_cast(VmThread *thread, const VmClass *from, const VmClass *to);
/* For a limit of the engine. */
void vm_throw_internal_error(VmThread *thread, const VmMethod *method, const char *reason);
