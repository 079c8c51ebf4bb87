/* What the runtime offers an engine that compiles, beyond engine.h. */
#pragma once
#include <jvmkit/engine.h>

/* Threads. */

/* False until the library has started far enough for a thread to be quiet. */
bool vm_can_compile(void);

/* Starts a daemon that runs `body` in the running state. It has no Thread object, the program
 * cannot see it, and it is quiet. False when the system refuses. */
bool vm_thread_start_hidden(void (*body)(VmThread *thread));

/* A quiet thread loads no class, runs no Java code and starts no collection. Whatever would need
 * to fails, with an exception that no constant pool remembers. Returns the previous setting. */
bool vm_set_quiet(VmThread *thread, bool is_quiet);

/* Shows the newest entry of each thread. The world is stopped. */
void vm_visit_entries(void (*visit)(VmEntry *newest, void *context), void *context);

/* Lets compiled code store into `object`, which it has just had allocated, without a barrier, until
 * the thread next allocates or stops. Objects from below young_limit need no such notice. */
void vm_exempt_from_barrier(VmThread *thread, VmObject *object);

/* Escape analysis. */

/* The analysis that the user has chosen, or the default, which is loaded when first asked for.
 * NULL when that cannot be. */
const struct IrEscapePlugin *vm_escape_plugin(void);

/* Tries, once, to give the thread memory for objects that die with their frames. An object may then
 * lie at any address in a frame plus stack_area_offset. It needs no barrier, no collector sees it,
 * and its frame must show its fields as roots. Only frames may refer to it. Never collects. */
void vm_open_stack_area(VmThread *thread);

VM_INLINE bool vm_is_on_stack(VmRef ref)
{
    return ref >> 28 == 1;
}

/* The sum of VmThread.savings, over all threads there have been. */
int64_t vm_total_saving(VmSaving saving);

/* Roots and classes. None of these collects. */

/* Gives back a root from vm_class_keep. */
void vm_class_release(const VmClass *cls, VmHandle root);

/* The class that `from` means by a field descriptor, if its loader has loaded that; else NULL. */
VmClass *vm_find_loaded_type(const VmClass *from, CfText descriptor);

/* What may be assumed of a field of an object that is known, or of an initialised class. */
typedef enum {
    VM_TRUST_NONE,
    VM_TRUST_FINAL,     /* it keeps its value */
    VM_TRUST_STABLE,    /* it keeps a value that is not zero, and so do its elements */
    VM_TRUST_CALL_SITE, /* it keeps its value until VM_CHANGED_CALL_SITE is reported */
} VmFieldTrust;

VmFieldTrust vm_field_trust(const VmField *field);

enum {
    VM_HINT_LIBRARY = 1 << 0, /* the boot loader has defined it */
    VM_HINT_FORCE_INLINE = 1 << 1,
    VM_HINT_NEVER_INLINE = 1 << 2,
    VM_HINT_FORWARDS = 1 << 3, /* getCallerClass looks past it */
};

/* Where a method is from, and what the JDK's annotations ask for it. */
uint32_t vm_method_hints(VmMethod *method);

/* The fields through which a method handle leads to the method that it runs. Each is NULL
 * until its class is loaded. */
typedef struct {
    const VmField *form, *entry;
    const VmField *target; /* of a MemberName: a narrowed VmMethod */
} VmHandleFields;

VmHandleFields vm_handle_fields(void);

/* Options and observation. */

/* A size such as 512k or 64m. `error` may be NULL. */
bool vm_parse_size(const char *text, size_t *size, GError **error);

/* Whether the user asked for runs that repeat exactly. */
bool vm_is_deterministic(void);

/* The processors that the VM may use; -XX:ActiveProcessorCount overrides it. */
uint32_t vm_processor_count(void);

/* A member of an event or of the summary: a number, unless it has `text`. */
typedef struct VmDatum {
    const char *key; /* NULL ends a list */
    int64_t number;
    const char *text;
} VmDatum;

/* Whether there will be a summary, for --stats. */
bool vm_is_summarized(void);

/* Whether the events of a topic of --log go anywhere. */
bool vm_is_reported(const char *topic);

/* An event with the members `data`, and its line for --log. Any thread may call it. */
void vm_report(const char *topic, const char *name, const VmDatum *data, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Writes lines to standard error in one piece, with what could drive a terminal escaped. */
void vm_show_text(const char *text);
