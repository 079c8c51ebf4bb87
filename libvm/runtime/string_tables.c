/* The weak tables of interned strings, and of the bytes that deduplicated strings share. */
#include "runtime/roots.h"
#include "runtime/text.h"

enum { SMALLEST_CAPACITY = 1 << 12, NEVER_USED = 0 };

/* A row whose string has died keeps its hash, so that searches go on past it. */
typedef struct {
    VmRef object;
    uint32_t hash;
} Row;

/* Open addressing, at most half full. */
typedef struct {
    GMutex lock;
    Row *rows;
    size_t capacity, live, used;
    GArray *young; /* the indices of the rows that may hold young objects */
} Table;

const VmClass *vm_string_class;

static Table interned, shared_bytes;

static void note_if_young(const Table *table, size_t index)
{
    if (vm_is_young(table->rows[index].object))
        g_array_append_val(table->young, index);
}

static void rebuild(Table *table)
{
    g_autofree Row *old = table->rows;
    size_t old_capacity = table->capacity;

    for (table->capacity = SMALLEST_CAPACITY; table->capacity < table->live * 3;)
        table->capacity *= 2;
    table->rows = g_new0(Row, table->capacity);
    table->used = table->live;
    table->young = table->young ? g_array_set_size(table->young, 0)
                                : g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0, mask = table->capacity - 1; i < old_capacity; i++) {
        size_t at = old[i].hash & mask;
        if (!old[i].object)
            continue;
        while (table->rows[at].object)
            at = (at + 1) & mask;
        table->rows[at] = old[i];
        note_if_young(table, at);
    }
}

/* Of a String or a byte[]. */
static CfText bytes_of(const VmObject *object)
{
    const VmObject *bytes = vm_is_array(vm_class_of(object)) ? object : vm_string_bytes(object);

    return (CfText){VM_ELEMENTS(char, bytes), (uint32_t)vm_array_length(bytes)};
}

static bool are_equal(const VmObject *a, const VmObject *b)
{
    return (vm_is_array(vm_class_of(a)) || vm_string_coder(a) == vm_string_coder(b)) &&
           cf_text_equal(bytes_of(a), bytes_of(b));
}

/* The equal object in the table, which is `object` if there was none. */
static VmObject *canonical(Table *table, VmObject *object)
{
    uint32_t hash = MAX(lk_hash_text(bytes_of(object)), NEVER_USED + 1);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&table->lock);

    if (table->used >= table->capacity / 2)
        rebuild(table);
    size_t mask = table->capacity - 1, at = hash & mask;
    for (; table->rows[at].hash != NEVER_USED; at = (at + 1) & mask) {
        Row *row = &table->rows[at];
        VmObject *other = row->hash == hash ? vm_load_weak(NULL, &row->object) : NULL;
        if (other && are_equal(other, object))
            return other;
    }
    table->rows[at] = (Row){vm_encode(object), hash};
    table->live++;
    table->used++;
    note_if_young(table, at);
    return object;
}

VmObject *vm_intern(VmObject *string)
{
    return canonical(&interned, string);
}

void vm_deduplicate_string(VmObject *string)
{
    VmObject *bytes = vm_string_bytes(string);

    /* A string may be seen before its constructor has run. */
    if (bytes)
        vm_store_ref(string, vm_layout.string_value, canonical(&shared_bytes, bytes));
}

static void sweep_row(Table *table, VmTracer *tracer, size_t index)
{
    Row *row = &table->rows[index];

    if (!row->object)
        return;
    row->object = tracer->survivor(tracer, row->object);
    table->live -= !row->object;
    note_if_young(table, index);
}

static void sweep(Table *table, VmTracer *tracer, VmTraceScope scope)
{
    if (!table->rows)
        return;
    g_autoptr(GArray) young = table->young;
    table->young = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < (scope == VM_TRACE_YOUNG ? young->len : table->capacity); i++)
        sweep_row(table, tracer, scope == VM_TRACE_YOUNG ? g_array_index(young, size_t, i) : i);
}

void vm_sweep_string_tables(VmTracer *tracer, VmTraceScope scope)
{
    sweep(&interned, tracer, scope);
    sweep(&shared_bytes, tracer, scope);
}
