/* The strong roots. */
#include "runtime/roots.h"
#include "runtime/calls.h"
#include "runtime/plugins.h"
#include "runtime/stack_areas.h"
#include "runtime/threads.h"
#include "runtime/unloading.h"
#include "runtime/watch.h"
#include <jvmkit/descriptor.h>

static void visit_arguments(const VmMethod *method, VmValue *args, VmVisitor *visitor)
{
    if (!vm_is_static(method))
        visitor->visit(visitor, &args++->ref);
    for (CfParameters p = cf_parameters(lk_text(method->lk.descriptor)); cf_parameters_next(&p);) {
        if (cf_type_is_reference(p.type.bytes[0]))
            visitor->visit(visitor, &args->ref);
        args += cf_type_slots(p.type.bytes[0]);
    }
}

static void visit_open_calls(VmTrace *trace, VmOpenCall *open, VmVisitor *visitor)
{
    for (; open; open = open->outer) {
        vm_scan_class(trace, vm_method_owner(open->call.method), vm_show_visitor, visitor);
        visit_arguments(open->call.method, open->arguments, visitor);
        visitor->visit(visitor, &open->call.exception);
        if (cf_type_is_reference(open->call.method->return_type))
            visitor->visit(visitor, &open->call.result.ref);
    }
}

void vm_visit_thread_state(VmTrace *trace, VmThreadRecord *record, VmVisitor *visitor)
{
    VmRef *fields[] = {&record->thread.exception, &record->blocked_on, &record->released,
                       &record->sent_exception};

    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        visitor->visit(visitor, fields[i]);
    visit_open_calls(trace, record->open_calls, visitor);
}

void vm_visit_frame(const VmFrames *frames, VmVisitor *visitor)
{
    VmHeapFilter filter = vm_heap_filter(visitor);

    if (frames->entry->native)
        visit_arguments(frames->frame.method, frames->frame.slots, &filter.visitor);
    else
        vm_engine->visit_frame(&frames->frame, &filter.visitor);
}

static void visit_thread(VmTrace *trace, VmThreadRecord *record, VmVisitor *visitor)
{
    VmThread *thread = &record->thread;
    VmHeapFilter filter = vm_heap_filter(visitor);

    visitor->visit(visitor, &thread->object);
    vm_visit_thread_state(trace, record, &filter.visitor);
    for (VmRef *handle = record->handle_base; handle < thread->handle_top; handle++)
        filter.visitor.visit(&filter.visitor, handle);
    for (VmLock *lock = thread->lock_base; lock < thread->lock_top; lock++)
        filter.visitor.visit(&filter.visitor, &lock->object);
    for (VmFrames frames = vm_frames(thread); vm_frames_next(&frames);) {
        vm_scan_class(trace, vm_method_owner(frames.frame.method), vm_show_visitor, visitor);
        for (VmClass *const *cls = frames.frame.classes; cls && *cls; cls++)
            vm_scan_class(trace, *cls, vm_show_visitor, visitor);
        vm_visit_frame(&frames, visitor);
    }
}

void vm_visit_thread_roots(VmTrace *trace, VmVisitor *visitor)
{
    for (VmThreadRecord *record = vm_threads(); record; record = record->next)
        visit_thread(trace, record, visitor);
}

void vm_visit_roots(VmTrace *trace, VmVisitor *visitor)
{
    vm_visit_thread_roots(trace, visitor);
    vm_visit_arena_roots(trace, visitor);
    vm_visit_globals(visitor);
    vm_visit_pending_references(visitor);
}

typedef struct {
    VmTracer tracer;
    VmVisitor *visitor;
} Updater;

static VmRef updated(VmTracer *tracer, VmRef ref)
{
    VmVisitor *visitor = ((Updater *)tracer)->visitor;

    visitor->visit(visitor, &ref);
    return ref;
}

void vm_sweep_weak_roots(VmTracer *tracer, VmTraceScope scope)
{
    vm_sweep_weak_globals(tracer);
    vm_sweep_string_tables(tracer, scope);
}

void vm_visit_weak_roots(VmVisitor *visitor)
{
    vm_sweep_weak_roots(&(Updater){{.survivor = updated}, visitor}.tracer, VM_TRACE_FULL);
}
