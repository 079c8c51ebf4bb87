#include <jvmkit/link.h>
#include <stdatomic.h>

enum { INITIAL_CAPACITY = 1 << 14 };

/* Open addressing, at most half full. Outgrown rows stay in the arena, so readers need no lock. */
typedef struct {
    uint32_t capacity;
    const LkSymbol *_Atomic slots[];
} Rows;

struct LkSymbols {
    Rows *_Atomic rows;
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

static Rows *new_rows(CfArena *arena, uint32_t capacity)
{
    Rows *rows = cf_arena_alloc(arena, sizeof(Rows) + capacity * sizeof(void *));

    rows->capacity = capacity;
    return rows;
}

/* The symbol with that text, or NULL; `position` receives the slot where the search ended. */
static const LkSymbol *probe(const Rows *rows, CfText text, uint32_t hash, uint32_t *position)
{
    for (uint32_t i = hash;; i++) {
        *position = i & (rows->capacity - 1);
        const LkSymbol *symbol = rows->slots[*position];
        if (!symbol || (symbol->hash == hash && cf_text_equal(lk_text(symbol), text)))
            return symbol;
    }
}

static void grow(LkSymbols *symbols)
{
    const Rows *old = symbols->rows;
    Rows *rows = new_rows(symbols->arena, old->capacity * 4);

    for (uint32_t i = 0, position; i < old->capacity; i++) {
        const LkSymbol *symbol = old->slots[i];
        if (symbol && !probe(rows, lk_text(symbol), symbol->hash, &position))
            atomic_store_explicit(&rows->slots[position], symbol, memory_order_relaxed);
    }
    symbols->rows = rows;
}

static const LkSymbol *add(LkSymbols *symbols, CfText text, uint32_t hash)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&symbols->lock);
    uint32_t position;
    const LkSymbol *found = probe(symbols->rows, text, hash, &position);

    if (found)
        return found;
    LkSymbol *symbol = cf_arena_alloc(symbols->arena, sizeof(LkSymbol) + text.length + 1);
    symbol->hash = hash;
    symbol->length = text.length;
    memcpy(symbol->text, text.bytes, text.length);
    atomic_store_explicit(&symbols->rows->slots[position], symbol, memory_order_release);
    if (++symbols->count > symbols->rows->capacity / 2)
        grow(symbols);
    return symbol;
}

const LkSymbol *lk_intern(LkSymbols *symbols, CfText text)
{
    uint32_t hash = lk_hash_text(text), position;
    const LkSymbol *symbol = probe(symbols->rows, text, hash, &position);

    return symbol ? symbol : add(symbols, text, hash);
}

LkSymbols *lk_symbols_new(CfArena *arena)
{
    LkSymbols *symbols = cf_arena_array(arena, LkSymbols, 1);

    symbols->arena = arena;
    symbols->rows = new_rows(arena, INITIAL_CAPACITY);
    g_mutex_init(&symbols->lock);
    return symbols;
}

void lk_symbols_free(LkSymbols *symbols)
{
    g_mutex_clear(&symbols->lock);
}
