/* The weak table of interned strings: open addressing, at most half full. */
#include "runtime/roots.h"
#include "runtime/text.h"

enum { SMALLEST_CAPACITY = 1 << 12 };

typedef struct {
    VmRef string;
    uint32_t hash;
} Row;

static GMutex lock;
static Row *rows;
static size_t capacity, count;

static CfText bytes_of(const VmObject *string)
{
    const VmObject *bytes = vm_string_bytes(string);

    return (CfText){VM_ELEMENTS(char, bytes), (uint32_t)vm_array_length(bytes)};
}

static void rebuild(void)
{
    g_autofree Row *old = rows;
    size_t old_capacity = capacity;

    for (capacity = SMALLEST_CAPACITY; capacity < count * 3;)
        capacity *= 2;
    rows = g_new0(Row, capacity);
    for (size_t i = 0; i < old_capacity; i++) {
        size_t at = old[i].hash;
        if (!old[i].string)
            continue;
        while (rows[at & (capacity - 1)].string)
            at++;
        rows[at & (capacity - 1)] = old[i];
    }
}

VmObject *vm_intern(VmObject *string)
{
    CfText text = bytes_of(string);
    uint32_t hash = lk_hash_text(text);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    if (count >= capacity / 2)
        rebuild();
    for (size_t at = hash;; at++) {
        Row *row = &rows[at & (capacity - 1)];
        if (!row->string) {
            *row = (Row){vm_encode(string), hash};
            count++;
            return string;
        }
        if (row->hash != hash)
            continue;
        VmObject *other = vm_load_weak(NULL, &row->string);
        if (vm_string_coder(other) == vm_string_coder(string) &&
            cf_text_equal(bytes_of(other), text))
            return other;
    }
}

void vm_sweep_interned_strings(VmTracer *tracer)
{
    size_t before = count;

    for (size_t i = 0; i < capacity; i++) {
        if (rows[i].string) {
            rows[i].string = tracer->survivor(tracer, rows[i].string);
            count -= !rows[i].string;
        }
    }
    if (count != before)
        rebuild();
}
