/* A collector that frees nothing, and checks the barrier instead.
 *
 * It keeps a shadow of every reference slot, which only its hooks update. A slot that differs from
 * its shadow at a collection was written without the barrier. With --hide-references, a collection
 * also leaves a wild value in each slot for the hooks to repair, so that a load without the barrier
 * goes wrong. */
#include <jvmkit/gc.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef CLAIMED_ABI_VERSION
#define CLAIMED_ABI_VERSION VM_ABI_VERSION
#endif

enum { HIDDEN = 1, MISSED_STORE_STATUS = 70 };

static VmSpan heap;
static _Atomic(char *) top;
static _Atomic VmRef *shadows;
static gboolean hides_references;

static _Atomic VmRef *shadow_of(const VmRef *slot)
{
    return &shadows[slot - (const VmRef *)heap.start];
}

static void reveal(VmObject *holder G_GNUC_UNUSED, VmRef *slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (__atomic_load_n(&slots[i], __ATOMIC_SEQ_CST) == HIDDEN)
            __sync_bool_compare_and_swap(&slots[i], HIDDEN, *shadow_of(&slots[i]));
}

static void record(VmObject *holder G_GNUC_UNUSED, VmRef *slots, size_t count)
{
    /* Repeats until it holds, as two threads may store to one slot. */
    for (size_t i = 0; i < count; i++)
        for (VmRef ref; (ref = __atomic_load_n(&slots[i], __ATOMIC_SEQ_CST)) !=
                        atomic_load(shadow_of(&slots[i]));)
            atomic_store(shadow_of(&slots[i]), ref);
}

static void check_slot(void *holder, VmRef *slot)
{
    if (*slot == HIDDEN || *slot == *shadow_of(slot))
        return;
    fprintf(stderr, "shadow: missed a store at offset %td of a %s\n", (char *)slot - (char *)holder,
            vm_class_of(holder)->lk.name->text);
    _exit(MISSED_STORE_STATUS);
}

static void check_and_hide_slot(void *holder, VmRef *slot)
{
    check_slot(holder, slot);
    if (hides_references)
        *slot = HIDDEN;
}

static void check_object(VmObject *object, void *count)
{
    const VmClass *cls = vm_class_of(object);

    ++*(size_t *)count;
    if (cls->shape != VM_SHAPE_REFERENCE) {
        vm_scan_object(NULL, object, cls, check_and_hide_slot, object);
        return;
    }
    /* Scanning would start weak processing; and refersTo may read a referent as it is. */
    for (uint32_t i = 0; i < cls->lk.reference_count; i++)
        check_and_hide_slot(object, vm_slot(object, cls->lk.reference_offsets[i]));
    check_slot(object, vm_slot(object, vm_layout.referent));
}

static void walk(VmObjectCallback callback, void *context)
{
    vm_walk_span((VmSpan){heap.start, top}, callback, context);
}

static VmCollection collect(VmGcCause cause G_GNUC_UNUSED, size_t needed G_GNUC_UNUSED)
{
    size_t count = 0;

    walk(check_object, &count);
    fprintf(stderr, "shadow: checked %zu objects\n", count);
    return (VmCollection){.kind = "check"};
}

static bool create(const VmHeapConfig *config, GError **error)
{
    heap = config->reserved;
    top = heap.start;
    shadows = mmap(NULL, heap.end - heap.start, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shadows == MAP_FAILED)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOMEM, "no room for the shadows");
    return shadows != MAP_FAILED;
}

static VmSpan allocate(size_t least, size_t wanted)
{
    return vm_bump(&top, heap.end, least, wanted);
}

static size_t list_spaces(VmSpace *spaces)
{
    spaces[0] = (VmSpace){"heap", top - heap.start, top - heap.start, heap.end - heap.start};
    return 1;
}

static const GOptionEntry options[] = {
    {"hide-references", 0, 0, G_OPTION_ARG_NONE, &hides_references, "check loads too", NULL},
    {0},
};

static const VmBarrier barrier = {
    .kind = VM_BARRIER_CALL,
    .before_load = reveal,
    .before_store = reveal,
    .after_store = record,
};

VM_PLUGIN_EXPORT const VmGcPlugin vm_gc_plugin = {
    .info = {CLAIMED_ABI_VERSION, "shadow", "checks the barrier", options},
    .barrier = &barrier,
    .create = create,
    .allocate = allocate,
    .collect = collect,
    .list_spaces = list_spaces,
    .walk = walk,
};
