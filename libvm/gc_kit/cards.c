/* A slot's bit is set before its card, and a card is cleaned before its bits are taken, so marking
 * may race with harvesting. */
#include "gc_kit/kit.h"

enum { SLOTS_PER_WORD = 64, WORDS_PER_CARD = 1 << (CARD_SHIFT - SLOT_WORD_SHIFT), DIRTY = 1 };

static uint64_t bit_of(const VmRef *slot)
{
    return UINT64_C(1) << (uintptr_t)slot / sizeof *slot % SLOTS_PER_WORD;
}

void vm_remember_slot(const VmRef *slot)
{
    _Atomic uint64_t *word = &vm_side.card_slots[INDEX(slot, SLOT_WORD_SHIFT)];

    if (!(atomic_load_explicit(word, memory_order_relaxed) & bit_of(slot)))
        atomic_fetch_or(word, bit_of(slot));
    __atomic_store_n(&vm_side.cards[INDEX(slot, CARD_SHIFT)], DIRTY, __ATOMIC_RELEASE);
}

static void remember_if_tracked(const VmRef *slot, const VmRef *end)
{
    for (; slot < end; slot++)
        if (vm_zone_of(__atomic_load_n(slot, __ATOMIC_ACQUIRE)) & VM_ZONE_TRACKED)
            vm_remember_slot(slot);
}

/* A whole word of slots is remembered unseen. The next collection then looks at each slot once,
 * however often the array is copied into. */
void vm_mark_cards(VmObject *holder, VmRef *slots, size_t count)
{
    const VmRef *end = slots + count;
    size_t first = INDEX(slots + SLOTS_PER_WORD - 1, SLOT_WORD_SHIFT),
           last = INDEX(end, SLOT_WORD_SHIFT);

    if (vm_is_young(vm_encode(holder)))
        return;
    if (first >= last) {
        remember_if_tracked(slots, end);
        return;
    }
    remember_if_tracked(slots, (VmRef *)(first << SLOT_WORD_SHIFT));
    for (size_t index = first; index < last; index++) {
        atomic_store_explicit(&vm_side.card_slots[index], UINT64_MAX, memory_order_release);
        __atomic_store_n(&vm_side.cards[index / WORDS_PER_CARD], DIRTY, __ATOMIC_RELEASE);
    }
    remember_if_tracked((VmRef *)(last << SLOT_WORD_SHIFT), end);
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
