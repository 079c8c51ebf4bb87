#include "diagnose/census.h"

/* Each zone that holds an object gets a bitmap, with a bit for each possible reference. */
enum {
    REF_SHIFT = VM_ZONE_SHIFT - 3,
    ZONE_COUNT = 1 << (32 - REF_SHIFT),
    WORDS_PER_ZONE = (1 << REF_SHIFT) / 64,
};

struct VmCensus {
    uint64_t *bitmaps[ZONE_COUNT];
};

typedef struct {
    VmVisitor roots;
    VmCensus *census;
    const VmObject *holder; /* that is being scanned */
    VmRef *stack;
    size_t depth, capacity;
} Search;

VM_INLINE void reach(Search *search, VmRef ref)
{
    if (!ref)
        return;
    uint64_t **bitmap = &search->census->bitmaps[ref >> REF_SHIFT];
    if (VM_UNLIKELY(!*bitmap))
        *bitmap = g_new0(uint64_t, WORDS_PER_ZONE);
    uint64_t *word = &(*bitmap)[ref / 64 % WORDS_PER_ZONE], bit = UINT64_C(1) << ref % 64;
    if (*word & bit)
        return;
    *word |= bit;
    if (VM_UNLIKELY(search->depth == search->capacity)) {
        search->capacity = search->capacity * 2 + VM_ZONE_SIZE;
        search->stack = g_renew(VmRef, search->stack, search->capacity);
    }
    search->stack[search->depth++] = ref;
}

static void reach_root(VmVisitor *search, VmRef *slot)
{
    reach((Search *)search, *slot);
}

VM_INLINE void reach_field(void *search, VmRef *slot)
{
    vm_before_load(((Search *)search)->holder, slot, 1);
    reach(search, *slot);
}

VmCensus *vm_census_take(void)
{
    Search search = {{reach_root}, .census = g_new0(VmCensus, 1)};

    vm_visit_roots(NULL, &search.roots);
    while (search.depth) {
        VmObject *object = vm_decode(search.stack[--search.depth]);
        search.holder = object;
        vm_scan_object(NULL, object, vm_class_of(object), reach_field, &search);
    }
    g_free(search.stack);
    return search.census;
}

void vm_census_free(VmCensus *census)
{
    for (size_t zone = 0; zone < ZONE_COUNT; zone++)
        g_free(census->bitmaps[zone]);
    g_free(census);
}

void vm_census_each(const VmCensus *census, VmObjectCallback callback, void *context)
{
    for (uint32_t zone = 0; zone < ZONE_COUNT; zone++) {
        const uint64_t *bitmap = census->bitmaps[zone];
        for (uint32_t i = 0; bitmap && i < WORDS_PER_ZONE; i++)
            for (uint64_t bits = bitmap[i]; bits; bits &= bits - 1)
                callback(vm_decode((zone << REF_SHIFT) + i * 64 + (VmRef)__builtin_ctzll(bits)),
                         context);
    }
}
