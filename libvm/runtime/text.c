#include "runtime/text.h"
#include "jdk/known.h"
#include "runtime/heap.h"

enum { LATIN1, UTF16 };

static VmObject *wrap_bytes(VmThread *thread, const VmObject *bytes, uint8_t coder)
{
    VM_SCOPE(thread);
    VmHandle value = vm_root(thread, bytes);
    const VmClass *cls = vm_known[VM_STRING];
    VmObject *string = bytes ? vm_allocate(thread, cls, cls->lk.instance_size) : NULL;

    if (string) {
        vm_store_ref(string, vm_layout.string_value, vm_deref(value));
        VM_FIELD(uint8_t, string, vm_layout.string_coder) = coder;
    }
    return string;
}

VmObject *vm_new_string_utf16(VmThread *thread, const uint16_t *units, size_t count)
{
    uint16_t all_bits = 0;

    for (size_t i = 0; i < count; i++)
        all_bits |= units[i];
    if (all_bits > UINT8_MAX)
        return wrap_bytes(thread, vm_new_byte_array(thread, units, count * 2), UTF16);
    VmObject *bytes =
        vm_new_array_of(thread, vm_primitive_class('B'), (int32_t)MIN(count, INT32_MAX));
    for (size_t i = 0; bytes && i < count; i++)
        VM_ELEMENTS(uint8_t, bytes)[i] = (uint8_t)units[i];
    return wrap_bytes(thread, bytes, LATIN1);
}

VmObject *vm_new_string(VmThread *thread, CfText text)
{
    uint8_t all_bits = 0;

    for (uint32_t i = 0; i < text.length; i++)
        all_bits |= (uint8_t)text.bytes[i];
    if (all_bits <= INT8_MAX)
        return wrap_bytes(thread, vm_new_byte_array(thread, text.bytes, text.length), LATIN1);

    /* Only plain UTF-8 has sequences of four bytes, and only the modified form is invalid. */
    long count = 0;
    g_autofree uint16_t *units = g_utf8_to_utf16(text.bytes, text.length, NULL, &count, NULL);
    if (!units) {
        units = g_new(uint16_t, text.length);
        count = (long)cf_mutf8_decode(text, units);
    }
    return vm_new_string_utf16(thread, units, (size_t)count);
}

VmObject *vm_intern_text(VmThread *thread, CfText text)
{
    VmObject *string = vm_new_string(thread, text);

    return string ? vm_intern(string) : NULL;
}

void vm_string_region(const VmObject *string, int32_t start, int32_t count, uint16_t *units)
{
    const VmObject *bytes = vm_string_bytes(string);
    bool is_wide = vm_string_coder(string) == UTF16;

    for (int32_t i = 0; i < count; i++)
        units[i] = is_wide ? VM_ELEMENTS(uint16_t, bytes)[start + i]
                           : VM_ELEMENTS(uint8_t, bytes)[start + i];
}

/* Whether the bytes are their own modified UTF-8, as those of nearly every name are. */
static bool is_plain_ascii(const uint8_t *bytes, size_t count)
{
    uint8_t all_bits = 0;

    for (size_t i = 0; i < count; i++)
        all_bits |= bytes[i] | (uint8_t)(bytes[i] - 1);
    return all_bits <= INT8_MAX;
}

char *vm_string_to_mutf8(const VmObject *string)
{
    if (!string)
        return NULL;
    size_t count = (size_t)vm_string_length(string);
    const uint8_t *bytes = VM_ELEMENTS(uint8_t, vm_string_bytes(string));
    if (vm_string_coder(string) == LATIN1 && is_plain_ascii(bytes, count))
        return g_strndup((const char *)bytes, count);
    g_autofree uint16_t *units = g_new(uint16_t, count + 1);
    vm_string_region(string, 0, (int32_t)count, units);
    char *text = g_malloc(cf_mutf8_encode(units, count, NULL) + 1);
    text[cf_mutf8_encode(units, count, text)] = '\0';
    return text;
}

gunichar vm_next_character(CfText text, uint32_t *at)
{
    gunichar c = cf_mutf8_next_code_point(text, at);

    return c && g_unichar_validate(c) ? c : 0xfffd;
}

char *vm_to_utf8(const char *mutf8)
{
    CfText text = cf_text(mutf8);
    GString *utf8 = g_string_sized_new(text.length);

    for (uint32_t at = 0; at < text.length;)
        g_string_append_unichar(utf8, vm_next_character(text, &at));
    return g_string_free(utf8, false);
}

char *vm_string_to_utf8(const VmObject *string)
{
    g_autofree char *mutf8 = vm_string_to_mutf8(string);

    return vm_to_utf8(mutf8);
}
