/* The heap: allocation policy, collections, roots and weak references. */
#pragma once
#include <jvmkit/gc.h>

/* Completes `config` from the options and the machine. */
bool vm_size_heap(VmHeapConfig *config, GError **error);
bool vm_heap_init(GError **error);

/* A zeroed object of `size` bytes, with no check of its class and no finalizer. */
VmObject *vm_allocate(VmThread *thread, const VmClass *cls, size_t size);

/* As vm_try_new_array, but it also asks the collector for room. It never collects or throws. */
VmObject *vm_new_array_if_room(VmThread *thread, const VmClass *cls, int32_t length);

/* A shallow copy, whether or not the class is Cloneable. */
VmObject *vm_clone(VmThread *thread, VmHandle original);

/* `component` is the class of the elements. */
VmObject *vm_new_array_of(VmThread *thread, VmClass *component, int32_t length);
/* Copies `length` bytes from outside the heap. */
VmObject *vm_new_byte_array(VmThread *thread, const void *bytes, size_t length);

/* System.arraycopy, with all its checks. */
bool vm_array_copy(VmThread *thread, VmObject *from, int32_t from_index, VmObject *to,
                   int32_t to_index, int32_t length);

void vm_collect(VmThread *thread, VmGcCause cause);

/* Shows every object, dead ones included. The caller has stopped the world. */
void vm_heap_walk(VmObjectCallback callback, void *context);

/* The sum over the collector's spaces. */
VmSpace vm_heap_usage(void);

/* By all threads so far, with the whole of the buffers that they hold now. */
uint64_t vm_allocated_bytes(void);

/* Roots that C code owns, such as JNI's global references. None of these collects. */

typedef enum { VM_ROOT_NONE, VM_ROOT_STRONG, VM_ROOT_WEAK } VmRootKind;

/* A weak one reads as null once its object is dead. */
VmHandle vm_global_new(VmRootKind kind, const VmObject *object);
void vm_global_free(VmHandle handle);
/* VM_ROOT_NONE for any other address. */
VmRootKind vm_global_kind(const VmRef *handle);

/* The references that collections have cleared, chained for the Reference Handler thread. */

bool vm_has_pending_references(void);
VmObject *vm_take_pending_references(void);
void vm_wait_for_pending_references(VmThread *thread);
