/* The memory for objects on the stack. A reference cannot reach a C stack, so each thread that
 * needs one has an area of the same size below 4 GiB, where a frame's objects lie as far from the
 * start as the frame does. */
#include "runtime/stack_areas.h"
#include "runtime/metaspace.h"
#include "runtime/threads.h"
#include <jvmkit/compiler.h>
#include <sys/mman.h>

#define START ((uintptr_t)2 << 30)

enum { ZONE_COUNT = START / VM_ZONE_SIZE };

static GMutex lock;
static enum { UNTRIED, RESERVED, REFUSED } state;

/* The table of zones says which are taken. Like young objects, these need no barrier. */
static uint8_t *const zones = (uint8_t *)VM_ZONES_START + START / VM_ZONE_SIZE;

static size_t zones_for(const VmThreadRecord *record)
{
    return ((size_t)(record->c_stack_end - record->thread.c_stack_limit) + VM_ZONE_SIZE - 1) /
           VM_ZONE_SIZE;
}

void vm_open_stack_area(VmThread *thread)
{
    VmThreadRecord *record = vm_record(thread);
    size_t count = zones_for(record), length = 0, zone = 0;

    if (record->has_tried_stack_area)
        return;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    record->has_tried_stack_area = true;
    if (state == UNTRIED) {
        state = vm_reserve(START, START, "objects on the stack", NULL) ? RESERVED : REFUSED;
        if (state == RESERVED)
            madvise((void *)START, START, MADV_NOHUGEPAGE);
    }
    for (; state == RESERVED && zone < ZONE_COUNT && length < count; zone++)
        length = zones[zone] ? 0 : length + 1;
    if (!count || length < count)
        return;
    memset(zones + zone - count, VM_ZONE_YOUNG, count);
    thread->stack_area_offset =
        START + (zone - count) * VM_ZONE_SIZE - (uintptr_t)thread->c_stack_limit;
}

void vm_close_stack_area(VmThread *thread)
{
    uintptr_t start = (uintptr_t)thread->c_stack_limit + thread->stack_area_offset;
    size_t count = zones_for(vm_record(thread));

    if (!thread->stack_area_offset)
        return;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    madvise((void *)start, count * VM_ZONE_SIZE, MADV_DONTNEED);
    memset(zones + (start - START) / VM_ZONE_SIZE, 0, count);
    thread->stack_area_offset = 0;
}

static void visit_unless_on_stack(VmVisitor *filter, VmRef *slot)
{
    VmVisitor *visitor = ((VmHeapFilter *)filter)->next;

    if (!vm_is_on_stack(*slot))
        visitor->visit(visitor, slot);
}

VmHeapFilter vm_heap_filter(VmVisitor *visitor)
{
    return (VmHeapFilter){{visit_unless_on_stack}, visitor};
}
