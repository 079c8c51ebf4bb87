/* Roots that C code owns. Each kind has its own range of addresses, which tells them apart. */
#include "runtime/log.h"
#include "runtime/roots.h"
#include <sys/mman.h>

enum { CAPACITY = 1 << 26 };

typedef struct {
    VmRef *_Atomic slots;
    size_t count;
    GPtrArray *unused;
} Pool;

static Pool pools[VM_ROOT_WEAK + 1];
static GMutex lock;

VmHandle vm_global_new(VmRootKind kind, const VmObject *object)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    Pool *pool = &pools[kind];

    if (!pool->slots) {
        pool->unused = g_ptr_array_new();
        pool->slots = mmap(NULL, CAPACITY * sizeof(VmRef), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    if (pool->slots == MAP_FAILED || (pool->count == CAPACITY && !pool->unused->len))
        vm_fatal("no room for another JNI global reference; the limit is %d", CAPACITY);
    VmHandle handle = pool->unused->len
                          ? g_ptr_array_steal_index_fast(pool->unused, pool->unused->len - 1)
                          : &pool->slots[pool->count++];
    *handle = vm_encode(object);
    return handle;
}

VmRootKind vm_global_kind(const VmRef *handle)
{
    for (VmRootKind kind = VM_ROOT_STRONG; kind <= VM_ROOT_WEAK; kind++) {
        const VmRef *slots = pools[kind].slots;
        if (slots && handle >= slots && handle < slots + CAPACITY)
            return kind;
    }
    return VM_ROOT_NONE;
}

void vm_global_free(VmHandle handle)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    VmRootKind kind = vm_global_kind(handle);

    if (kind == VM_ROOT_NONE)
        return;
    *handle = 0;
    g_ptr_array_add(pools[kind].unused, handle);
}

void vm_visit_globals(VmVisitor *visitor)
{
    for (size_t i = 0; i < pools[VM_ROOT_STRONG].count; i++)
        visitor->visit(visitor, &pools[VM_ROOT_STRONG].slots[i]);
}

void vm_sweep_weak_globals(VmTracer *tracer)
{
    VmRef *slots = pools[VM_ROOT_WEAK].slots;

    for (size_t i = 0; i < pools[VM_ROOT_WEAK].count; i++)
        if (slots[i])
            slots[i] = tracer->survivor(tracer, slots[i]);
}
