#include <jvmkit/link.h>
#include <stdatomic.h>

enum { INITIAL_CAPACITY = 1 << 11, ADDRESS_BITS = 48, FROZEN_OFFSET_BITS = 22, ALIGNMENT = 8 };

/* Both kinds of index use open addressing. A slot has the top bits of its symbol's hash above the
 * symbol's place, so that a search reads no symbol but the one that it finds. */

/* At most half full. Outgrown rows are kept, so readers need no lock. */
typedef struct Rows {
    struct Rows *outgrown;
    uint32_t capacity;
    _Atomic uint64_t slots[];
} Rows;

struct LkFrozenSymbols {
    uintptr_t base; /* just below the first symbol, so that no used slot is 0 */
    uint32_t capacity;
    uint32_t slots[];
};

struct LkSymbols {
    Rows *_Atomic rows;
    const LkFrozenSymbols *frozen;
    CfArena *arena;
    uint32_t count;
    GMutex lock;
};

/* The last eight bytes, or all of a shorter text. Overlapping loads spare a loop. */
static uint64_t last_word(CfText text)
{
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    uint64_t word = 0;

    if (text.length >= sizeof word)
        memcpy(&word, bytes + text.length - sizeof word, sizeof word);
    else if (text.length >= 4)
        word = (uint64_t)cf_u4(bytes) << 32 | cf_u4(bytes + text.length - 4);
    else if (text.length)
        word = (uint32_t)bytes[0] << 16 | bytes[text.length / 2] << 8 | bytes[text.length - 1];
    return word;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    return (hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15;
}

uint32_t lk_hash_text(CfText text)
{
    uint64_t hash = text.length, word;

    for (size_t at = 0; at + sizeof word < text.length; at += sizeof word) {
        memcpy(&word, text.bytes + at, sizeof word);
        hash = mix(hash, word);
    }
    /* A product's low bits miss its factor's high ones, so the halves are folded once more. */
    return (uint32_t)(mix(mix(hash, last_word(text)), 0) >> 32);
}

static Rows *new_rows(Rows *outgrown, uint32_t capacity)
{
    Rows *rows = g_malloc0(sizeof(Rows) + capacity * sizeof(uint64_t));

    rows->outgrown = outgrown;
    rows->capacity = capacity;
    return rows;
}

static uint64_t tag_of(uint32_t hash)
{
    return hash >> (ADDRESS_BITS - 32);
}

static const LkSymbol *symbol_in(uint64_t slot)
{
    return (const LkSymbol *)(uintptr_t)(slot & ((UINT64_C(1) << ADDRESS_BITS) - 1));
}

static const LkSymbol *find(const Rows *rows, CfText text, uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        uint64_t slot = rows->slots[i & (rows->capacity - 1)];
        if (!slot ||
            (slot >> ADDRESS_BITS == tag_of(hash) && cf_text_equal(lk_text(symbol_in(slot)), text)))
            return symbol_in(slot);
    }
}

static void insert(Rows *rows, const LkSymbol *symbol)
{
    uint32_t mask = rows->capacity - 1, at = symbol->hash & mask;

    while (rows->slots[at])
        at = (at + 1) & mask;
    atomic_store_explicit(&rows->slots[at],
                          tag_of(symbol->hash) << ADDRESS_BITS | (uintptr_t)symbol,
                          memory_order_release);
}

static void grow(LkSymbols *symbols)
{
    Rows *old = symbols->rows, *rows = new_rows(old, old->capacity * 4);

    for (uint32_t i = 0; i < old->capacity; i++)
        if (old->slots[i])
            insert(rows, symbol_in(old->slots[i]));
    symbols->rows = rows;
}

static const LkSymbol *add(LkSymbols *symbols, CfText text, uint32_t hash)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&symbols->lock);
    const LkSymbol *found = find(symbols->rows, text, hash);

    if (found)
        return found;
    LkSymbol *symbol = cf_arena_alloc(symbols->arena, sizeof(LkSymbol) + text.length + 1);
    symbol->hash = hash;
    symbol->length = text.length;
    memcpy(symbol->text, text.bytes, text.length);
    insert(symbols->rows, symbol);
    if (++symbols->count > symbols->rows->capacity / 2)
        grow(symbols);
    return symbol;
}

static const LkSymbol *find_frozen(const LkFrozenSymbols *frozen, CfText text, uint32_t hash)
{
    for (uint32_t i = hash, slot; (slot = frozen->slots[i & (frozen->capacity - 1)]); i++) {
        uint32_t offset = slot ^ hash >> FROZEN_OFFSET_BITS << FROZEN_OFFSET_BITS;
        const LkSymbol *symbol = (const LkSymbol *)(frozen->base + (size_t)offset * ALIGNMENT);
        if (!(offset >> FROZEN_OFFSET_BITS) && cf_text_equal(lk_text(symbol), text))
            return symbol;
    }
    return NULL;
}

const LkSymbol *lk_intern(LkSymbols *symbols, CfText text)
{
    uint32_t hash = lk_hash_text(text);
    const LkSymbol *symbol = symbols->frozen ? find_frozen(symbols->frozen, text, hash) : NULL;

    symbol = symbol ? symbol : find(symbols->rows, text, hash);
    return symbol ? symbol : add(symbols, text, hash);
}

static void insert_frozen(LkFrozenSymbols *frozen, const LkSymbol *symbol)
{
    uint32_t mask = frozen->capacity - 1, at = symbol->hash & mask;
    uintptr_t offset = ((uintptr_t)symbol - frozen->base) / ALIGNMENT;

    g_assert(!(offset >> FROZEN_OFFSET_BITS));
    while (frozen->slots[at])
        at = (at + 1) & mask;
    frozen->slots[at] = symbol->hash >> FROZEN_OFFSET_BITS << FROZEN_OFFSET_BITS | (uint32_t)offset;
}

const LkFrozenSymbols *lk_symbols_freeze(const LkSymbols *symbols, CfArena *arena)
{
    const Rows *rows = symbols->rows;
    uint32_t capacity = 1U << g_bit_storage(symbols->count + symbols->count / 2);
    LkFrozenSymbols *frozen = cf_arena_alloc(arena, sizeof *frozen + capacity * sizeof(uint32_t));

    frozen->capacity = capacity;
    frozen->base = UINTPTR_MAX;
    for (uint32_t i = 0; i < rows->capacity; i++)
        if (rows->slots[i])
            frozen->base = MIN(frozen->base, (uintptr_t)symbol_in(rows->slots[i]) - ALIGNMENT);
    for (uint32_t i = 0; i < rows->capacity; i++)
        if (rows->slots[i])
            insert_frozen(frozen, symbol_in(rows->slots[i]));
    return frozen;
}

LkSymbols *lk_symbols_extend(CfArena *arena, const LkFrozenSymbols *frozen)
{
    LkSymbols *symbols = g_new0(LkSymbols, 1);

    symbols->arena = arena;
    symbols->frozen = frozen;
    symbols->rows = new_rows(NULL, INITIAL_CAPACITY);
    g_mutex_init(&symbols->lock);
    return symbols;
}

LkSymbols *lk_symbols_new(CfArena *arena)
{
    return lk_symbols_extend(arena, NULL);
}

void lk_symbols_free(LkSymbols *symbols)
{
    for (Rows *rows = symbols->rows, *outgrown; rows; rows = outgrown) {
        outgrown = rows->outgrown;
        g_free(rows);
    }
    g_mutex_clear(&symbols->lock);
    g_free(symbols);
}
