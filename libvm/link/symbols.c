#include <jvmkit/link.h>
#include <stdatomic.h>

enum { INITIAL_CAPACITY = 1 << 11, ADDRESS_BITS = 48, FROZEN_OFFSET_BITS = 22, ALIGNMENT = 8 };

/* Both kinds of index use open addressing. A slot has the top bits of its symbol's hash above the
 * symbol's place, so that a search reads no symbol but the one that it finds. */

/* In a slot: only leases keep the symbol, which lies just after a Leased. */
enum { LEASED = 1 };

typedef struct {
    _Alignas(ALIGNMENT) uint32_t lease_count;
} Leased;

/* At most half full. Outgrown rows are kept until a sweep, so readers need no lock. */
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

/* A lease has only the first two members. */
struct LkSymbols {
    LkSymbols *table; /* which a table is itself */
    GHashTable *held; /* the symbols that a lease counts for; may be NULL */
    Rows *_Atomic rows;
    const LkFrozenSymbols *frozen;
    CfArena *arena;
    uint32_t count, unheld_count;
    bool keeps_all;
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
    return (const LkSymbol *)(uintptr_t)(slot & ((UINT64_C(1) << ADDRESS_BITS) - ALIGNMENT));
}

static Leased *leased(const LkSymbol *symbol)
{
    return (Leased *)symbol - 1;
}

/* Returns what the slot at `place` held: the text's symbol, or 0 where that would go. */
static uint64_t find(const Rows *rows, CfText text, uint32_t hash, uint32_t *place)
{
    for (uint32_t i = hash;; i++) {
        uint64_t slot = rows->slots[ *place = i & (rows->capacity - 1)];
        if (!slot ||
            (slot >> ADDRESS_BITS == tag_of(hash) && cf_text_equal(lk_text(symbol_in(slot)), text)))
            return slot;
    }
}

static void copy_slots(Rows *to, const Rows *from)
{
    for (uint32_t i = 0, mask = to->capacity - 1; i < from->capacity; i++) {
        uint64_t slot = from->slots[i];
        if (!slot)
            continue;
        uint32_t at = symbol_in(slot)->hash & mask;
        while (to->slots[at])
            at = (at + 1) & mask;
        atomic_store_explicit(&to->slots[at], slot, memory_order_relaxed);
    }
}

static void grow(LkSymbols *table)
{
    Rows *rows = new_rows(table->rows, table->rows->capacity * 4);

    copy_slots(rows, table->rows);
    table->rows = rows;
}

static uint64_t new_slot(LkSymbols *table, CfText text, uint32_t hash, bool is_leased)
{
    size_t size = sizeof(LkSymbol) + text.length + 1;
    LkSymbol *symbol = is_leased ? (LkSymbol *)((Leased *)g_malloc0(sizeof(Leased) + size) + 1)
                                 : cf_arena_alloc(table->arena, size);

    symbol->hash = hash;
    symbol->length = text.length;
    memcpy(symbol->text, text.bytes, text.length);
    table->count++;
    table->unheld_count += is_leased;
    return tag_of(hash) << ADDRESS_BITS | (uintptr_t)symbol | (is_leased ? LEASED : 0);
}

static void hold(LkSymbols *lease, const LkSymbol *symbol)
{
    lease->held = lease->held ? lease->held : g_hash_table_new(NULL, NULL);
    if (g_hash_table_add(lease->held, (void *)symbol) && !leased(symbol)->lease_count++)
        lease->table->unheld_count--;
}

static const LkSymbol *add(LkSymbols *symbols, CfText text, uint32_t hash)
{
    LkSymbols *table = symbols->table;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&table->lock);
    bool is_lease = symbols != table && !table->keeps_all;
    uint32_t place;
    uint64_t slot = find(table->rows, text, hash, &place);

    slot = slot ? slot : new_slot(table, text, hash, is_lease);
    if (slot & LEASED && is_lease) {
        hold(symbols, symbol_in(slot));
    } else if (slot & LEASED) { /* the table becomes a holder that never lets go */
        table->unheld_count -= !leased(symbol_in(slot))->lease_count++;
        slot -= LEASED;
    }
    atomic_store_explicit(&table->rows->slots[place], slot, memory_order_release);
    if (table->count > table->rows->capacity / 2)
        grow(table);
    return symbol_in(slot);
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

/* A frozen symbol serves as its own slot. */
static uint64_t look_up(const LkSymbols *table, CfText text, uint32_t hash)
{
    const LkSymbol *frozen = table->frozen ? find_frozen(table->frozen, text, hash) : NULL;

    return frozen ? (uintptr_t)frozen : find(table->rows, text, hash, &(uint32_t){0});
}

const LkSymbol *lk_intern(LkSymbols *symbols, CfText text)
{
    uint32_t hash = lk_hash_text(text);
    uint64_t slot = look_up(symbols->table, text, hash);

    return slot && !(slot & LEASED) ? symbol_in(slot) : add(symbols, text, hash);
}

const LkSymbol *lk_find_symbol(const LkSymbols *symbols, CfText text)
{
    return symbol_in(look_up(symbols->table, text, lk_hash_text(text)));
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

    symbols->table = symbols;
    symbols->arena = arena;
    symbols->frozen = frozen;
    symbols->rows = new_rows(NULL, INITIAL_CAPACITY);
    g_mutex_init(&symbols->lock);
    return symbols;
}

LkSymbols *lk_symbols_new(CfArena *arena)
{
    LkSymbols *symbols = lk_symbols_extend(arena, NULL);

    symbols->keeps_all = true;
    return symbols;
}

LkSymbols *lk_symbols_lease(LkSymbols *table)
{
    LkSymbols *lease = g_new0(LkSymbols, 1);

    lease->table = table;
    return lease;
}

static void let_go(void *symbol, G_GNUC_UNUSED void *same, void *table)
{
    ((LkSymbols *)table)->unheld_count += !--leased(symbol)->lease_count;
}

static void free_rows(Rows *rows)
{
    for (Rows *outgrown; rows; rows = outgrown) {
        outgrown = rows->outgrown;
        g_free(rows);
    }
}

void lk_symbols_free(LkSymbols *symbols)
{
    if (symbols->held) {
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&symbols->table->lock);
        g_hash_table_foreach(symbols->held, let_go, symbols->table);
        g_hash_table_unref(symbols->held);
    }
    free_rows(symbols->rows);
    g_mutex_clear(&symbols->lock);
    g_free(symbols);
}

void lk_symbols_sweep(LkSymbols *table, bool is_thorough)
{
    Rows *old = table->rows;

    if (table->unheld_count <= (is_thorough ? 0 : old->capacity / 8))
        return;
    for (uint32_t i = 0; i < old->capacity; i++) {
        uint64_t slot = old->slots[i];
        if (slot & LEASED && !leased(symbol_in(slot))->lease_count) {
            g_free(leased(symbol_in(slot)));
            old->slots[i] = 0;
        }
    }
    table->count -= table->unheld_count;
    table->unheld_count = 0;
    table->rows = new_rows(NULL, MAX(INITIAL_CAPACITY, 2U << g_bit_storage(table->count)));
    copy_slots(table->rows, old);
    free_rows(old);
}
