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

uint32_t lk_hash_text(CfText text)
{
    const uint64_t multiplier = 0x9e3779b97f4a7c15;
    uint64_t hash = text.length, word = 0;
    uint32_t at = 0;

    for (; at + sizeof word <= text.length; at += sizeof word) {
        memcpy(&word, text.bytes + at, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * multiplier;
    }
    for (word = 0; at < text.length; at++)
        word = word << 8 | (uint8_t)text.bytes[at];
    return (uint32_t)((hash ^ hash >> 32 ^ word) * multiplier >> 32);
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
