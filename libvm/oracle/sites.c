#include "oracle/sites.h"
#include "runtime/loaders.h"
#include "runtime/plugins.h"
#include <inttypes.h>

enum { CHUNK_BITS = 12, CHUNK_SIZE = 1 << CHUNK_BITS };

/* It names its method by symbols, which are made to outlast the unloading of a class. */
typedef struct {
    const LkSymbol *cls, *name, *descriptor;
    uint32_t code_length, bci;
} Call;

typedef struct {
    uint64_t hash;
    const LkSymbol *type;
    Call calls[ORACLE_CALLERS + 1]; /* the innermost first; the rest is zero */
} Key;

typedef struct {
    Key key;
    uint32_t number;
    struct {
        _Atomic int64_t objects, bytes;
    } fates[ORACLE_FATES];
} Site;

static GMutex lock;
static GHashTable *by_key;
static Site
    *chunks[1 << (SITE_BITS - CHUNK_BITS)]; /* which never move, so counting needs no lock */
static uint32_t last_number;

static Site *site_numbered(uint32_t number)
{
    return &chunks[number >> CHUNK_BITS][number % CHUNK_SIZE];
}

static guint hash_key(const void *key)
{
    return (guint)(((const Key *)key)->hash >> 32);
}

static gboolean equal_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Key)) == 0;
}

static void keep_symbols(const Key *key)
{
    vm_symbol(lk_text(key->type));
    for (const Call *call = key->calls; call <= key->calls + ORACLE_CALLERS && call->cls; call++) {
        vm_symbol(lk_text(call->cls));
        vm_symbol(lk_text(call->name));
        vm_symbol(lk_text(call->descriptor));
    }
}

static uint32_t add_site(const Key *key)
{
    uint32_t number = ++last_number;

    if (number >> SITE_BITS)
        g_error("--escape-oracle: too many sites");
    if (!chunks[number >> CHUNK_BITS])
        chunks[number >> CHUNK_BITS] = g_new0(Site, CHUNK_SIZE);
    Site *site = site_numbered(number);
    keep_symbols(key);
    site->key = *key;
    site->number = number;
    g_hash_table_add(by_key, site);
    return number;
}

uint32_t site_here(const VmThread *thread, const VmClass *cls)
{
    Key key = {.hash = cls->lk.name->hash, .type = cls->lk.name};
    VmFrame frame = {0};

    for (Call *call = key.calls;
         call <= key.calls + ORACLE_CALLERS && vm_engine->next_frame(thread->entry, &frame);
         call++) {
        const LkMethod *method = &frame.method->lk;
        *call = (Call){method->owner->name, method->name, method->descriptor,
                       frame.method->code->length, frame.bci};
        key.hash = (key.hash + (uintptr_t)method->name + ((uintptr_t)call->cls << 16) + frame.bci) *
                   0x9e3779b97f4a7c15U;
    }
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    if (!by_key)
        by_key = g_hash_table_new(hash_key, equal_keys);
    const Site *site = g_hash_table_lookup(by_key, &key);
    return site ? site->number : add_site(&key);
}

void site_count(uint32_t site, uint32_t fate, int64_t count, size_t size)
{
    site_numbered(site)->fates[fate].objects += count;
    site_numbered(site)->fates[fate].bytes += count * (int64_t)size;
}

static void append_name(GString *out, const LkSymbol *name)
{
    g_string_append_c(out, ' ');
    g_string_append_uri_escaped(out, name->text, ORACLE_PLAIN_CHARACTERS, false);
}

/* Writes the method's line if it has none yet. */
static uint32_t number_of_method(FILE *file, GHashTable *numbers, const Call *call)
{
    g_autoptr(GString) line = g_string_new("method");

    append_name(line, call->cls);
    append_name(line, call->name);
    append_name(line, call->descriptor);
    g_string_append_printf(line, " %u\n", call->code_length);
    if (!g_hash_table_contains(numbers, line->str)) {
        fputs(line->str, file);
        g_hash_table_insert(numbers, g_strdup(line->str),
                            GUINT_TO_POINTER(g_hash_table_size(numbers)));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(numbers, line->str));
}

static void write_site(FILE *file, GHashTable *numbers, const Site *site)
{
    g_autoptr(GString) line = g_string_new("site");
    const Call *calls = site->key.calls;

    append_name(line, site->key.type);
    for (uint32_t i = 0; i <= ORACLE_CALLERS && calls[i].cls; i++)
        g_string_append_printf(line, " %u@%u", number_of_method(file, numbers, &calls[i]),
                               calls[i].bci);
    for (uint32_t fate = 0; fate < ORACLE_FATES; fate++) {
        int64_t objects = site->fates[fate].objects, bytes = site->fates[fate].bytes;
        if (objects > 0 && bytes > 0)
            g_string_append_printf(line, " %u:%" PRId64 ":%" PRId64, fate, objects, bytes);
    }
    fprintf(file, "%s\n", line->str);
}

void sites_write(FILE *file)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    fprintf(file, ORACLE_MAGIC " %d\n", ORACLE_VERSION);
    for (uint32_t number = 1; number <= last_number; number++)
        write_site(file, numbers, site_numbered(number));
    fprintf(file, "end %u\n", last_number);
}
