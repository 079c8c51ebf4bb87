/* A slot's bit is set before its card, and a card is cleaned before its bits are taken, so a worker
 * may remember a slot while another harvests. */
#include "gc_kit/kit.h"

enum { SLOTS_PER_WORD = 64, WORDS_PER_CARD = 1 << (CARD_SHIFT - SLOT_WORD_SHIFT), DIRTY = 1 };

static uint64_t bit_of(const VmRef *slot)
{
    return UINT64_C(1) << (uintptr_t)slot / sizeof *slot % SLOTS_PER_WORD;
}

static void remember_bits(size_t index, uint64_t bits)
{
    _Atomic uint64_t *word = &vm_side.card_slots[index];

    if (bits & ~atomic_load_explicit(word, memory_order_relaxed))
        atomic_fetch_or(word, bits);
    __atomic_store_n(&vm_side.cards[index / WORDS_PER_CARD], DIRTY, __ATOMIC_RELEASE);
}

void vm_remember_slot(const VmRef *slot)
{
    remember_bits(INDEX(slot, SLOT_WORD_SHIFT), bit_of(slot));
}

/* The slots lie in more than one word. No harvest runs meanwhile, so bits are only ever set. */
static void remember_all(const VmRef *first, const VmRef *last)
{
    size_t start = INDEX(first, SLOT_WORD_SHIFT), end = INDEX(last, SLOT_WORD_SHIFT);

    memset(&vm_side.card_slots[start + 1], UINT8_MAX, (end - start - 1) * sizeof(uint64_t));
    memset(&vm_side.cards[start / WORDS_PER_CARD], DIRTY,
           end / WORDS_PER_CARD - start / WORDS_PER_CARD);
    remember_bits(start, -bit_of(first));
    remember_bits(end, bit_of(last) * 2 - 1);
}

/* A long run is remembered unseen. The next collection then looks at each slot once, however often
 * the array is copied into. */
void vm_mark_cards(VmObject *holder, VmRef *slots, size_t count)
{
    if (vm_is_young(vm_encode(holder)))
        return;
    if (count > SLOTS_PER_WORD) {
        remember_all(slots, slots + count - 1);
        return;
    }
    /* Another thread may be storing there too. */
    for (size_t i = 0; i < count; i++)
        if (vm_zone_of(__atomic_load_n(&slots[i], __ATOMIC_ACQUIRE)) & VM_ZONE_TRACKED)
            vm_remember_slot(&slots[i]);
}

const _Atomic uint64_t *vm_card_slots(void)
{
    return vm_side.card_slots;
}

bool vm_card_covers(const VmObject *holder, const VmRef *slot)
{
    return vm_is_young(vm_encode(holder)) || !vm_is_young(*slot) ||
           (vm_side.cards[INDEX(slot, CARD_SHIFT)] == DIRTY &&
            vm_side.card_slots[INDEX(slot, SLOT_WORD_SHIFT)] & bit_of(slot));
}

static void harvest_card(size_t card, VmSlotFunction visit, void *context)
{
    __atomic_store_n(&vm_side.cards[card], 0, __ATOMIC_SEQ_CST);
    for (size_t index = card * WORDS_PER_CARD; index < (card + 1) * WORDS_PER_CARD; index++) {
        if (!atomic_load_explicit(&vm_side.card_slots[index], memory_order_relaxed))
            continue;
        VmRef *slots = (VmRef *)(index << SLOT_WORD_SHIFT);
        for (uint64_t bits = atomic_exchange(&vm_side.card_slots[index], 0); bits; bits &= bits - 1)
            visit(context, &slots[__builtin_ctzll(bits)]);
    }
}

void vm_harvest_cards(VmSpan span, VmSlotFunction visit, void *context)
{
    const uint8_t *card = &vm_side.cards[INDEX(span.start, CARD_SHIFT)];
    const uint8_t *end = &vm_side.cards[INDEX(span.end - 1, CARD_SHIFT)] + 1;

    for (; (card = memchr(card, DIRTY, (size_t)(end - card))); card++)
        harvest_card((size_t)(card - vm_side.cards), visit, context);
}
