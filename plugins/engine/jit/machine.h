/* What the code for one kind of processor offers the rest of the compiler, and needs of it. */
#pragma once
#include "code.h"

/* What the code may use. */
typedef struct {
    bool is_modern; /* x86-64-v3: AVX2, BMI2, FMA and LZCNT */
    uint32_t vector_size;
} Features;

extern Features features;

/* Asks the processor, unless `is_baseline`, and makes the stubs in the empty code cache. */
void machine_start(bool is_baseline);

typedef struct {
    /* From C. The code takes its arguments from `slots`, or at a loop its locals. */
    VmValue (*enter)(VmThread *thread, const VmValue *slots, uintptr_t code);
    VmValue (*enter_at_loop)(VmThread *thread, const VmValue *slots, uintptr_t code);
    uintptr_t leave;         /* where the oldest compiled frame of an entry returns to */
    uintptr_t deoptimize;    /* as if called from a site */
    uintptr_t invalid_frame; /* returned to in place of a site */
} Gates;

extern Gates gates;

/* The argument slots past these are passed in VmThread.arguments. */
enum { ARGUMENT_REGISTERS = 8 };

/* Where a call leaves its result. */
enum { RESULT_LOCATION = 0 };

/* Code may fill a new array of up to this length without barriers. */
enum { LONGEST_FRESH_ARRAY = 64 };

/* Fills in the code's place, sizes and sites. Returns why it cannot, or NULL. */
const char *machine_generate(IrGraph *graph, Compiled *code, CodeHost host);

extern const char code_cache_is_full[];

/* VmEnginePlugin.handle_fault */
bool machine_handle_fault(void *context);

/* Appends a listing. */
void machine_disassemble(const Compiled *code, GString *out);

/* What the stubs call. Those that may stop the thread find its frames in its newest entry. */

/* Where a stub goes on. */
typedef struct {
    uint64_t value;
    uintptr_t *stack;
} Continuation;

/* transitions.c. The arguments are in the thread. */
VmValue jit_call_method(VmThread *thread, VmMethod *method);
VmValue jit_call_by_interface(VmThread *thread, VmMethod *method);
/* The value is the address to jump to. */
Continuation jit_unwind(VmThread *thread, uintptr_t *return_slot);

/* deoptimize.c: the frame's result, and the slot of its own return address. */
Continuation jit_deoptimize(VmThread *thread, uintptr_t *return_slot);

/* services.c. A second operand is the thread's first argument. */
VmValue jit_serve(VmThread *thread, IrService service);
void jit_poll(VmThread *thread);
VmRef jit_new(VmThread *thread, VmClass *cls);
VmRef jit_new_array(VmThread *thread, VmClass *cls);
/* On the heap this once, as the thread has no memory for it yet, or cannot have any. */
VmRef jit_new_for_stack(VmThread *thread, VmClass *cls);
void jit_lock_object(VmThread *thread, VmRef object);
void jit_unlock_object(VmThread *thread, VmRef object);
/* These never stop the thread. */
void jit_store_reference(VmRef *slot, VmRef value, VmRef holder);
void jit_before_load(VmRef *slot, VmRef unused, VmRef holder);
void jit_after_store(VmRef *slot, VmRef unused, VmRef holder);
void jit_copy(size_t size, void *to, const void *from);
uint32_t jit_same_bytes(size_t size, const void *a, const void *b);
bool jit_is_subtype(const VmClass *from, const VmClass *to);

/* policy.c */
void jit_count_passed(VmThread *thread);
/* A counter with a state reports each time that it is 0 in these bits. */
uint32_t jit_report_mask(void);
/* Counts down to the next failure of a guard under --deopt-stress. */
extern int32_t *jit_stress_counter;
