/* The layout of objects, access to their fields, and allocation. */
#pragma once
#include <jvmkit/class.h>
#include <jvmkit/thread.h>

struct VmObject {
    uint32_t cls;            /* narrowed */
    _Atomic uint32_t status; /* mutators change it only by compare-and-swap */
};

enum {
    VM_STATUS_LOCKED = 1 << 0,
    VM_STATUS_CONTENDED = 1 << 1, /* threads queue for the lock, in the monitor table */
    VM_STATUS_AGE_SHIFT = 2,      /* 4 bits, the collector's */
    VM_STATUS_HASH_SHIFT = 6,     /* 26 bits, 0 until the identity hash is asked for */
};

enum { VM_ARRAY_LENGTH_OFFSET = 8, VM_ARRAY_DATA_OFFSET = 16 };

/* Offsets in the library's classes that inline code needs. */
typedef struct {
    uint32_t mirror_class; /* a narrowed VmClass */
    uint32_t referent;
    uint32_t string_value, string_coder;
} VmLayout;

extern VmLayout vm_layout;

/* The field of C type `type` at `offset`. References need vm_load_ref and vm_store_ref. */
#define VM_FIELD(type, object, offset) (*(type *)((char *)(object) + (offset)))
#define VM_ELEMENTS(type, array) ((type *)((char *)(array) + VM_ARRAY_DATA_OFFSET))

VM_INLINE VmClass *vm_class_of(const VmObject *object)
{
    return vm_widen(object->cls);
}

VM_INLINE int32_t vm_array_length(const VmObject *array)
{
    return VM_FIELD(int32_t, array, VM_ARRAY_LENGTH_OFFSET);
}

VM_INLINE VmObject *vm_mirror(const VmClass *cls)
{
    return vm_decode(*cls->mirror);
}

VM_INLINE VmClass *vm_mirror_class(const VmObject *mirror)
{
    return vm_widen(VM_FIELD(uint32_t, mirror, vm_layout.mirror_class));
}

VM_INLINE bool vm_is_instance(const VmObject *object, const VmClass *cls)
{
    return object && vm_is_subtype(vm_class_of(object), cls);
}

VM_INLINE size_t vm_array_size(const VmClass *cls, uint32_t length)
{
    return (VM_ARRAY_DATA_OFFSET + ((size_t)length << cls->element_shift) + 7) & ~(size_t)7;
}

/* `cls` is passed in because a collector may have overwritten the header. */
VM_INLINE size_t vm_object_size(const VmObject *object, const VmClass *cls)
{
    if (cls->shape <= VM_SHAPE_REFERENCE)
        return cls->lk.instance_size;
    if (cls->shape == VM_SHAPE_MIRROR)
        return vm_mirror_class(object)->lk.mirror_size;
    return vm_array_size(cls, (uint32_t)vm_array_length(object));
}

/* Barriers. A collector names its kind as data, so that engines can inline the fast ones. */

/* The heap is divided into zones of 64 KiB, to which a collector may give flags. */
enum {
    VM_ZONE_YOUNG = 1 << 0,     /* stores into it need no barrier */
    VM_ZONE_TRACKED = 1 << 1,   /* references into it are remembered in the card table */
    VM_ZONE_CONDEMNED = 1 << 2, /* see vm_evacuate */
    VM_ZONE_MARKABLE = 1 << 3,  /* see vm_marker_begin */
};

enum { VM_ZONE_SHIFT = 16, VM_ZONE_SIZE = 1 << VM_ZONE_SHIFT };

static uint8_t *const vm_zones = (uint8_t *)VM_ZONES_START;

/* Null has no flags. */
VM_INLINE uint8_t vm_zone_of(VmRef ref)
{
    return vm_zones[ref >> (VM_ZONE_SHIFT - 3)];
}

/* What engines may assume of the hooks below. */
typedef enum {
    VM_BARRIER_NONE, /* there are none */
    /* after_store acts only on a value in a tracked zone, and there are no others */
    VM_BARRIER_CARD,
    /* The same, but while it marks, the collector sets before_store and weak_load, in a pause. */
    VM_BARRIER_SNAPSHOT,
    VM_BARRIER_CALL, /* nothing: they see every reference access */
} VmBarrierKind;

/* No hook may collect or block. Each may be NULL. Roots have no barrier. */
typedef struct {
    VmBarrierKind kind;
    /* Before `count` slots of `holder` are read. It may rewrite them. */
    void (*before_load)(VmObject *holder, VmRef *slots, size_t count);
    /* Around a write, or a compare-and-swap that may fail, to `count` slots of `holder`, unless
     * that lies in VM_ZONE_YOUNG. */
    void (*before_store)(VmObject *holder, VmRef *slots, size_t count);
    void (*after_store)(VmObject *holder, VmRef *slots, size_t count);
    /* When a weakly held object is handed to the program; `holder` is NULL for tables and handles.
     */
    void (*weak_load)(VmObject *holder, VmRef *slot);
    /* Optional: a bit for each 4 bytes of memory, which only a pause clears. Where it is set,
     * compiled code leaves after_store out. */
    const _Atomic uint64_t *(*remembered_slots)(void);
} VmBarrier;

extern VmBarrier vm_barrier;

VM_INLINE bool vm_is_young(VmRef ref)
{
    return vm_zone_of(ref) & VM_ZONE_YOUNG;
}

/* Whether references may be copied into `holder` as plain bytes. */
VM_INLINE bool vm_needs_no_barrier(const VmObject *holder)
{
    return vm_barrier.kind == VM_BARRIER_NONE ||
           (vm_barrier.kind != VM_BARRIER_CALL && vm_is_young(vm_encode(holder)));
}

/* Whether a CARD or SNAPSHOT barrier has nothing to do for this store. */
VM_INLINE bool vm_store_is_filtered(VmRef holder, VmRef value)
{
    return vm_is_young(holder) || !(vm_zone_of(value) & VM_ZONE_TRACKED || vm_barrier.before_store);
}

VM_INLINE void vm_before_load(const VmObject *holder, VmRef *slots, size_t count)
{
    if (VM_UNLIKELY(vm_barrier.before_load))
        vm_barrier.before_load((VmObject *)holder, slots, count);
}

VM_INLINE void vm_before_store(VmObject *holder, VmRef *slots, size_t count)
{
    if (VM_UNLIKELY(vm_barrier.before_store) && !vm_is_young(vm_encode(holder)))
        vm_barrier.before_store(holder, slots, count);
}

VM_INLINE void vm_after_store(VmObject *holder, VmRef *slots, size_t count)
{
    if (!vm_is_young(vm_encode(holder)) && vm_barrier.after_store)
        vm_barrier.after_store(holder, slots, count);
}

/* No access from here to the allocators ever collects. */

VM_INLINE VmRef *vm_slot(const VmObject *holder, size_t offset)
{
    return &VM_FIELD(VmRef, holder, offset);
}

VM_INLINE VmObject *vm_load_ref(const VmObject *holder, size_t offset)
{
    vm_before_load(holder, vm_slot(holder, offset), 1);
    return vm_decode(__atomic_load_n(vm_slot(holder, offset), __ATOMIC_ACQUIRE));
}

VM_INLINE void vm_store_ref(VmObject *holder, size_t offset, const VmObject *value)
{
    vm_before_store(holder, vm_slot(holder, offset), 1);
    __atomic_store_n(vm_slot(holder, offset), vm_encode(value), __ATOMIC_RELEASE);
    vm_after_store(holder, vm_slot(holder, offset), 1);
}

/* Sequentially consistent. Returns what the field held. */
VM_INLINE VmRef vm_exchange_ref_if(VmObject *holder, size_t offset, VmRef expected, VmRef value)
{
    VmRef *slot = vm_slot(holder, offset);

    vm_before_load(holder, slot, 1);
    vm_before_store(holder, slot, 1);
    __atomic_compare_exchange_n(slot, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    vm_after_store(holder, slot, 1);
    return expected;
}

/* Reads a referent, or with a NULL holder a slot of a weak table, and keeps the object alive. */
VM_INLINE VmObject *vm_load_weak(const VmObject *holder, VmRef *slot)
{
    if (VM_UNLIKELY(vm_barrier.weak_load))
        vm_barrier.weak_load((VmObject *)holder, slot);
    return vm_decode(__atomic_load_n(slot, __ATOMIC_ACQUIRE));
}

/* The object of a handle. JNI lets a weak global reference stand wherever a strong one can. */
VM_INLINE VmObject *vm_deref(const VmRef *handle)
{
    return handle ? vm_load_weak(NULL, (VmRef *)handle) : NULL;
}

/* These two check neither the index nor the type. */

VM_INLINE VmObject *vm_array_load(const VmObject *array, size_t index)
{
    return vm_load_ref(array, VM_ARRAY_DATA_OFFSET + index * sizeof(VmRef));
}

VM_INLINE void vm_array_store(VmObject *array, size_t index, const VmObject *value)
{
    vm_store_ref(array, VM_ARRAY_DATA_OFFSET + index * sizeof(VmRef), value);
}

/* A field or element whose descriptor starts with `type`. A volatile store is fenced. */
VmValue vm_load(const VmObject *holder, size_t offset, char type);
void vm_store(VmObject *holder, size_t offset, char type, VmValue value, bool is_volatile);

/* Allocation. */

/* The fast path, for every collector. Never collects or throws: NULL means "take the slow path". */
VM_INLINE VmObject *vm_try_allocate(VmThread *thread, const VmClass *cls, size_t size)
{
    char *start = thread->allocation_cursor;

    if (VM_UNLIKELY(size > (size_t)(thread->allocation_limit - start)))
        return NULL;
    thread->allocation_cursor = start + size;
    ((VmObject *)start)->cls = vm_narrow(cls);
    if (!start) /* an empty buffer has no room, which spares callers a second test */
        __builtin_unreachable();
    return (VmObject *)start;
}

/* The same, for the array class `cls`. */
VM_INLINE VmObject *vm_try_new_array(VmThread *thread, const VmClass *cls, int32_t length)
{
    if (VM_UNLIKELY(length < 0))
        return NULL;
    VmObject *array = vm_try_allocate(thread, cls, vm_array_size(cls, (uint32_t)length));
    if (VM_LIKELY(array))
        VM_FIELD(int32_t, array, VM_ARRAY_LENGTH_OFFSET) = length;
    return array;
}

/* What `new` does after resolution: refuses abstract classes, initialises, allocates. */
VmObject *vm_new(VmThread *thread, VmClass *cls);

/* What Object's constructor means (JLS 12.6.1): from here on, the object will be finalized if its
 * class has a finalizer. An engine calls it for each invokespecial of that constructor. */
bool vm_finish_construction(VmThread *thread, VmObject *object);

/* `cls` is the array's class. */
VmObject *vm_new_array(VmThread *thread, VmClass *cls, int32_t length);
VmObject *vm_new_multi_array(VmThread *thread, VmClass *cls, const int32_t *lengths,
                             uint32_t dimensions);

/* Never collects. */
int32_t vm_identity_hash(VmObject *object);
