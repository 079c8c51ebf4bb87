/* Copying between objects, with barriers. Nothing here collects. */
#pragma once
#include <jvmkit/object.h>

/* The most bytes that one memmove is trusted to copy without tearing a reference. */
enum { VM_WHOLE_MOVE_LIMIT = 1024 };

/* Everything after the header, into a fresh object of the same class and size. */
void vm_copy_contents(VmObject *to, const VmObject *from, size_t size);

/* Between arrays with elements of one size, with no checks. The ranges may overlap. */
void vm_move_elements(const VmObject *from, int32_t from_index, VmObject *to, int32_t to_index,
                      int32_t length);

/* System.arraycopy where it cannot fail; else false, with nothing copied. */
bool vm_try_array_copy(const VmObject *from, int32_t from_index, VmObject *to, int32_t to_index,
                       int32_t length);
