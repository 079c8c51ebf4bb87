/* The profiles of methods: counters that compiled code adds to, and the traps that it has taken. */
#include "jit.h"

/* After this many of a method's branches have proved to be taken after all, none is left out. */
enum { MOST_PRUNINGS_UNDONE = 6 };

typedef struct {
    uint32_t key;      /* the bci and the IrCounterKind; they ascend */
    uint32_t counters; /* narrowed; 0 for none */
    uint32_t reasons;  /* a bit for each trap */
} Note;

enum { KIND_BITS = 2 };

static Record *records;

Record *find_record(const VmMethod *method)
{
    const Op *entry = atomic_load_explicit(&method->entry, memory_order_acquire);

    return entry ? vm_widen(code_at(entry)->record) : NULL;
}

Record *record_of(VmMethod *method)
{
    if (find_record(method))
        return find_record(method);
    JIT_LOCKED;
    if (!find_record(method)) {
        Record *record = vm_class_alloc(vm_method_owner(method), sizeof *record);
        *record = (Record){.method = method, .next = records};
        code_at(method->entry)->record = vm_narrow(records = record);
    }
    return find_record(method);
}

/* With `adds`, it makes one if need be; else it may give NULL. */
static Note *note_at(Record *record, uint32_t bci, IrCounterKind kind, bool adds)
{
    uint32_t key = bci << KIND_BITS | kind, low = 0, high = record->notes ? record->notes->len : 0;

    while (low < high) {
        uint32_t middle = (low + high) / 2;
        Note *note = &g_array_index(record->notes, Note, middle);
        if (note->key == key)
            return note;
        *(note->key < key ? &low : &high) = middle + (note->key < key);
    }
    if (!adds)
        return NULL;
    record->notes = record->notes ? record->notes : g_array_new(FALSE, FALSE, sizeof(Note));
    g_array_insert_vals(record->notes, low, &(Note){.key = key}, 1);
    return &g_array_index(record->notes, Note, low);
}

uint32_t *record_counters(Record *record, uint32_t bci, IrCounterKind kind, uint32_t count)
{
    JIT_LOCKED;
    Note *note = note_at(record, bci, kind, count);

    if (count && !note->counters)
        note->counters =
            vm_narrow(vm_class_alloc(vm_method_owner(record->method), count * sizeof(uint32_t)));
    if (count && kind == IR_OF_METHOD)
        record->calls = vm_widen(note->counters);
    return note ? vm_widen(note->counters) : NULL;
}

bool record_has_trap(const Record *record, uint32_t bci, IrReason reason)
{
    if (!(record->reasons >> reason & 1))
        return false;
    JIT_LOCKED;
    const Note *note = note_at((Record *)record, bci, IR_OF_INSTRUCTION, false);
    return (note && note->reasons >> reason & 1) ||
           (reason == IR_REASON_UNREACHED && record->prunings_undone >= MOST_PRUNINGS_UNDONE);
}

bool record_trap(Record *record, uint32_t bci, IrReason reason)
{
    JIT_LOCKED;
    Note *note = note_at(record, bci, IR_OF_INSTRUCTION, true);
    bool is_new = !(note->reasons >> reason & 1);

    note->reasons |= 1U << reason;
    record->reasons |= (uint16_t)(1U << reason);
    record->prunings_undone +=
        is_new && reason == IR_REASON_UNREACHED && record->prunings_undone < MOST_PRUNINGS_UNDONE;
    return is_new;
}

static void forget_seen_classes(const Record *record)
{
    for (guint i = 0; record->notes && i < record->notes->len; i++) {
        Note note = g_array_index(record->notes, Note, i);
        uint32_t *row = vm_widen(note.counters);
        for (uint32_t n = 0; note.key % (1 << KIND_BITS) == IR_OF_CLASSES && n < IR_CLASS_ROWS;
             n++, row += 2)
            if (row[0] && vm_is_unloading(vm_widen(row[0])))
                row[0] = row[1] = 0;
    }
}

void forget_records(void)
{
    for (Record **link = &records, *record; (record = *link);) {
        if (vm_is_unloading(vm_method_owner(record->method))) {
            g_clear_pointer(&record->notes, g_array_unref);
            forget_summary(record);
            *link = record->next;
        } else {
            forget_seen_classes(record);
            link = &record->next;
        }
    }
}
