/* java.lang.String objects. */
#pragma once
#include <jvmkit/object.h>

/* `text` is modified UTF-8 or UTF-8, outside the heap. */
VmObject *vm_new_string(VmThread *thread, CfText text);
VmObject *vm_new_string_utf16(VmThread *thread, const uint16_t *units, size_t count);
/* The interned string with that text. */
VmObject *vm_intern_text(VmThread *thread, CfText text);

/* None of the following collects. */

VmObject *vm_intern(VmObject *string);

VM_INLINE VmObject *vm_string_bytes(const VmObject *string)
{
    return vm_load_ref(string, vm_layout.string_value);
}

/* 0 for Latin-1, 1 for UTF-16: log2 of the bytes in a character. */
VM_INLINE uint32_t vm_string_coder(const VmObject *string)
{
    return VM_FIELD(uint8_t, string, vm_layout.string_coder);
}

VM_INLINE int32_t vm_string_length(const VmObject *string)
{
    return vm_array_length(vm_string_bytes(string)) >> vm_string_coder(string);
}

/* Copies `count` characters from `start`, which the caller has checked. */
void vm_string_region(const VmObject *string, int32_t start, int32_t count, uint16_t *units);

/* The text in modified UTF-8, to be freed with g_free. NULL for null. */
char *vm_string_to_mutf8(const VmObject *string);

/* True UTF-8, for the world outside Java. NUL and lone surrogates become U+FFFD. */

gunichar vm_next_character(CfText text, uint32_t *at);
/* The caller frees these two. */
char *vm_to_utf8(const char *mutf8);
char *vm_string_to_utf8(const VmObject *string);
