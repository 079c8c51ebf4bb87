/* What the parts of the engine offer each other. docs/jit.md describes the whole. */
#pragma once
#include "../interp/interp.h"
#include "machine.h"
#include <jvmkit/escape.h>

/* The levels. The first makes no code, but a graph for an escape analysis to summarise. */
enum { FOR_SUMMARY, QUICK, OPTIMIZED };

/* options.c */

typedef struct {
    int32_t levels;
    int32_t thresholds[OPTIMIZED + 1]; /* the calls before each level */
    gboolean is_synchronous, is_baseline, checks_ir, writes_perf_map;
    bool analyzes_escapes;
    int32_t stress_interval;
    uint32_t disabled; /* a bit for each IrStep */
    size_t cache_size;
    GPatternSpec *ir_pattern, *asm_pattern; /* may be NULL */
    bool prints_dot;
} Options;

extern Options options;
extern const GOptionEntry option_entries[];
bool apply_hotspot_option(const char *option);

/* It guards records, the queue and the list of code. No thread holds it across a safepoint. */
extern GMutex jit_lock;
#define JIT_LOCKED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&jit_lock)

/* records.c */

/* What is kept of a method that is warm. It lies in its class's metadata. */
typedef struct Record {
    VmMethod *method;
    Compiled *code[OPTIMIZED + 1]; /* in use, by level */
    Compiled *loop_entries;        /* in use */
    GArray *notes;                 /* see records.c */
    uint32_t *calls;               /* its counter; NULL until it has one */
    uint32_t calls_before, turns;  /* at, and since, the last failure of optimised code */
    _Atomic uint16_t reasons;      /* a bit for each that it has trapped for anywhere */
    uint8_t prunings_undone, recompilations;
    uint8_t queued; /* see queue.c */
    bool is_refused;
    uint8_t flushes;       /* that have taken its code */
    void *_Atomic summary; /* see escape.c */
    struct Record *next;
} Record;

/* NULL when it has none. */
Record *find_record(const VmMethod *method);
/* The method has been translated. */
Record *record_of(VmMethod *method);
uint32_t *record_counters(Record *record, uint32_t bci, IrCounterKind kind, uint32_t count);
bool record_has_trap(const Record *record, uint32_t bci, IrReason reason);
/* Returns whether it is new. */
bool record_trap(Record *record, uint32_t bci, IrReason reason);
void forget_records(void);

/* queue.c */

typedef struct {
    Record *record;
    int32_t entry_bci;
    uint8_t level;
} Task;

/* Has the task compiled, unless one like it is waiting. It collects only under --jit-sync. */
void request(VmThread *thread, Task task);
void forget_tasks(void);

/* policy.c */

/* Sets the interpreter counting. */
void start_policy(void);
/* The method's code has been flushed from a full cache, so it must become hot again. */
void note_flush(Record *record);
/* Compiled code has been left at `bci` of `method`, which may be inlined in it. Never collects. */
void note_trap(Compiled *code, VmMethod *method, uint32_t bci, IrReason reason);

/* compile.c */

typedef struct {
    _Atomic int64_t compiled[OPTIMIZED + 1], nanos[OPTIMIZED + 1];
    _Atomic int64_t loop_entries, refused, deoptimized, invalidated, flushes;
    _Atomic int64_t sites, sites_removed, sites_delayed, sites_on_stack; /* of allocation */
} Totals;

extern Totals totals;

/* Compiles and installs, on this thread. */
void compile(VmThread *thread, Task task);

/* An object that a compilation knows. */
typedef struct {
    IrObject object;
    VmHandle handle;
    bool is_lasting;           /* the handle is a root of `anchor`, and code may use it */
    const VmClass *anchor;     /* which keeps the object alive */
    uint8_t stable_dimensions; /* of an array whose elements keep any value but zero */
} Constant;

typedef struct {
    VmHandle site, target;
    uint32_t offset; /* of the target in the site */
} FoldedSite;

/* One compilation. Its thread is safe but for short whiles, so that it delays no collection. */
typedef struct {
    IrHost host;
    VmThread *thread;
    Task task;
    CfArena *arena;
    GPtrArray *constants;
    GArray *call_sites; /* of FoldedSite */
    GPtrArray *methods, *assumed, *classes;
    GArray *roots;
    GHashTable *facts; /* from a method to its index in `methods` and its traits; see host.c */
} Compilation;

Compilation compilation_new(VmThread *thread, Task task);
void compilation_clear(Compilation *c);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compilation, compilation_clear)

static inline void end_running(VmThread *const *thread)
{
    vm_enter_safe(*thread);
}

/* The thread may touch objects until the end of the enclosing block. */
#define RUNNING(compilation)                                                              \
    __attribute__((cleanup(end_running))) VmThread *const thread = (compilation)->thread; \
    vm_leave_safe(thread)

/* host.c */

void init_host(Compilation *c);
uint32_t index_of_method(void *compilation, const LkMethod *method);

/* constants.c. The thread is running for the first two. */

/* Keeps the class loaded while compiling, and makes the code depend on that. */
void use_class(Compilation *c, const VmClass *cls);
/* The object in a root of `anchor`. */
IrNode *lasting_constant(Compilation *c, VmHandle root, const VmClass *anchor);
IrNode *fold_field(IrHost *host, const IrObject *object, const LkField *field);
IrNode *fold_element(IrHost *host, const IrObject *array, int32_t index);
VmHandle root_of_object(void *compilation, const IrObject *object);

/* escape.c */

void remove_allocations(IrGraph *graph);
void forget_summary(Record *record);

/* reports.c */

void report_inlining(IrHost *host, const IrState *caller, const LkMethod *callee, bool is_inlined,
                     const char *reason);
void report_pass(IrHost *host, IrGraph *graph, const char *pass);
void report_compiled(const Compiled *code, int64_t nanos);
void report_refused(Task task, const char *reason);
void report_deoptimized(const Compiled *code, const VmMethod *method, uint32_t bci,
                        const char *reason);
void report_invalidated(const Compiled *code, const char *reason);
void report_verdict(const IrGraph *graph, const IrVerdict *verdict, const char *outcome);
const VmDatum *summarize(void);

/* registry.c: the life of code. */

/* Makes the code its method's, unless what it assumes has changed. The thread is running. */
bool install(Compilation *c, Compiled *code);
/* Frees code that is in no list. */
void discard(Compiled *code);
/* Keeps calls from entering it. The caller holds jit_lock. */
void retire(Compiled *code);
/* Frees retired code that has no frames, if there is enough of it; or when the cache `is_full`,
 * what it must. */
void reclaim(VmThread *thread, bool is_full);
void note_change(VmThread *thread, VmChange change, void *subject);
/* With the world stopped. */
void invalidate_users_of(const VmMethod *method);
void forget_code(void);

/* frames.c */

/* The entry of a run of compiled frames. Its slots are the return slot of the newest. Lock records
 * name the frames of code that is entered at a loop by its bytes, so it has enough of those. */
typedef struct {
    VmEntry entry;
    VmValue *fp;   /* the interpreter's frame that the oldest stands for */
    Resume resume; /* where the interpreter takes over, if that frame has been deoptimised */
    uint64_t padding;
} Activation;

/* The pc of such an entry. */
#define COMPILED_ENTRY ((const void *)VM_CODE_START)

/* Where the slot led before it was patched. */
static inline uintptr_t return_address(const uintptr_t *slot)
{
    return *slot == gates.invalid_frame ? slot[1] : *slot;
}

static inline uintptr_t *caller_slot(const uintptr_t *slot, const Compiled *code)
{
    return (uintptr_t *)slot + 1 + code->frame_size / sizeof *slot;
}

/* Makes the frame deoptimise when control comes back to it. */
void patch_return(uintptr_t *slot);
/* VmFrame.slots of the code's own method; each inlined one has the next byte. */
char *frame_identity(const VmEntry *entry, const uintptr_t *slot, const Compiled *code);
/* Shows the return slot of every compiled frame of every thread. The world is stopped. */
void visit_compiled_frames(void (*visit)(uintptr_t *slot, Compiled *code));

/* These are members of VmEnginePlugin. */
bool next_frame(const VmEntry *entry, VmFrame *frame);
void visit_frame(const VmFrame *frame, VmVisitor *visitor);
VmRef read_reference(const VmFrame *frame, uint32_t index);

/* transitions.c */

/* Runs compiled code in place of the interpreter's frame, from its start or else from a loop. */
Resume run_compiled(VmThread *thread, VmValue *fp, uintptr_t code, const VmMethod *from_start);
/* Goes on in a frame that has been deoptimised, with the pending exception if there is one. */
Resume resume_frame(VmThread *thread, Resume place);
