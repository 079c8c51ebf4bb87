#include "oracle/shadows.h"
#include "oracle/sites.h"
#include "runtime/options.h"
#include <errno.h>
#include <sys/mman.h>

typedef struct {
    uint32_t depth;
    uint32_t site : SITE_BITS, fate : 32 - SITE_BITS;
} Shadow;

static VmSpan heap;
static _Atomic Shadow *shadows; /* one for each place where an object can start */

bool shadows_create(VmSpan span, GError **error)
{
    heap = span;
    shadows = mmap(NULL, vm_span_size(heap) / LK_OBJECT_ALIGNMENT * sizeof(Shadow),
                   PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return shadows != MAP_FAILED ||
           vm_option_fail(error, "--escape-oracle: no room for a shadow of the heap: %s",
                          g_strerror(errno));
}

static _Atomic Shadow *shadow_of(const void *object)
{
    return &shadows[((const char *)object - heap.start) / LK_OBJECT_ALIGNMENT];
}

void shadows_clear(VmSpan span)
{
    memset((void *)shadow_of(span.start), 0,
           vm_span_size(span) / LK_OBJECT_ALIGNMENT * sizeof(Shadow));
}

static size_t size_of(const VmObject *object)
{
    return vm_object_size(object, vm_class_of(object));
}

void shadow_begin(const VmObject *object, uint32_t site, uint32_t depth)
{
    Shadow shadow = {depth, site, depth == SHARED_DEPTH ? ORACLE_SHARED : 0};

    atomic_store_explicit(shadow_of(object), shadow, memory_order_relaxed);
    site_count(site, shadow.fate, 1, size_of(object));
}

uint32_t shadow_depth(const VmObject *object)
{
    if ((const char *)object < heap.start || (const char *)object >= heap.end)
        return SHARED_DEPTH;
    Shadow shadow = atomic_load_explicit(shadow_of(object), memory_order_relaxed);
    return shadow.depth;
}

/* An object is visible to other threads just before it is known to be, so they may race here. */
static bool lower_one(const VmObject *object, uint32_t depth)
{
    if (shadow_depth(object) <= depth)
        return false;
    Shadow old = *shadow_of(object), lowered;
    do {
        if (old.depth <= depth)
            return false;
        lowered = (Shadow){depth, old.site,
                           depth == SHARED_DEPTH ? ORACLE_SHARED
                                                 : MIN(old.fate + old.depth - depth, ORACLE_FAR)};
    } while (!atomic_compare_exchange_weak(shadow_of(object), &old, lowered));
    if (lowered.fate != old.fate) {
        site_count(old.site, lowered.fate, 1, size_of(object));
        site_count(old.site, old.fate, -1, size_of(object));
    }
    return true;
}

typedef struct {
    uint32_t depth;
    GPtrArray *unscanned; /* NULL until it is needed */
} Lowering;

static void lower_slot(void *context, VmRef *slot)
{
    Lowering *lowering = context;
    VmObject *object = vm_decode(*slot);

    if (!lower_one(object, lowering->depth) ||
        vm_class_of(object)->shape == VM_SHAPE_PRIMITIVE_ARRAY)
        return;
    if (!lowering->unscanned)
        lowering->unscanned = g_ptr_array_new();
    g_ptr_array_add(lowering->unscanned, object);
}

void shadow_lower(VmObject *object, uint32_t depth)
{
    Lowering lowering = {depth, NULL};

    if (!lower_one(object, depth))
        return;
    while (object) {
        vm_scan_object(NULL, object, vm_class_of(object), lower_slot, &lowering);
        GPtrArray *rest = lowering.unscanned;
        object = rest && rest->len ? g_ptr_array_steal_index_fast(rest, rest->len - 1) : NULL;
    }
    g_clear_pointer(&lowering.unscanned, g_ptr_array_unref);
}
