/* --sizes: the number and size of the chosen entries by kind, over all the classes. */
#include "cpdump.h"
#include "libtext/json.h"
#include <inttypes.h>

void view_sizes(Pool *pool, Query *query)
{
    uint32_t entries[TAG_COUNT] = {0}, bytes[TAG_COUNT] = {0};

    for (uint32_t index = 1; index < pool->cls->pool_count; index++) {
        if (pool->chosen[index]) {
            entries[cf_tag(pool->cls, index)]++;
            bytes[cf_tag(pool->cls, index)] += cf_entry_size(pool->cls, (uint16_t)index);
        }
    }
    query->sizes.classes++;
    query->sizes.file_bytes += pool->cls->size;
    for (size_t tag = 0; tag < TAG_COUNT; tag++) {
        query->sizes.entries[tag] += entries[tag];
        query->sizes.bytes[tag] += bytes[tag];
    }
}

static void add_row(GString *out, const char *kind, uint64_t entries, uint64_t bytes,
                    uint64_t file_bytes)
{
    g_string_append_printf(out, "%-18s %10" PRIu64 " %12" PRIu64 " %8.1f%%\n", kind, entries, bytes,
                           100.0 * (double)bytes / (double)MAX(file_bytes, 1));
}

static void add_table(GString *out, const Sizes *sizes)
{
    uint64_t entries = 0, bytes = 0;

    g_string_append_printf(out, "%-18s %10s %12s %9s\n", "kind", "entries", "bytes", "of files");
    for (uint32_t tag = 0; tag < TAG_COUNT; tag++) {
        if (sizes->entries[tag])
            add_row(out, cf_tag_name(tag), sizes->entries[tag], sizes->bytes[tag],
                    sizes->file_bytes);
        entries += sizes->entries[tag];
        bytes += sizes->bytes[tag];
    }
    add_row(out, "total", entries, bytes, sizes->file_bytes);
    add_row(out, "class files", sizes->classes, sizes->file_bytes, sizes->file_bytes);
}

static void add_json(GString *out, const Sizes *sizes)
{
    Json json = {.out = out};

    json_open(&json, NULL, '{');
    json_int(&json, "schema", SCHEMA_VERSION);
    json_int(&json, "classes", (int64_t)sizes->classes);
    json_int(&json, "file_bytes", (int64_t)sizes->file_bytes);
    json_open(&json, "kinds", '{');
    for (uint32_t tag = 0; tag < TAG_COUNT; tag++) {
        if (!sizes->entries[tag])
            continue;
        json_open(&json, cf_tag_name(tag), '{');
        json_int(&json, "entries", (int64_t)sizes->entries[tag]);
        json_int(&json, "bytes", (int64_t)sizes->bytes[tag]);
        json_close(&json, '}');
    }
    text_add(out, "}}\n");
}

void print_sizes(Tool *tool, const Sizes *sizes, bool as_json)
{
    g_autoptr(GString) out = g_string_new(NULL);

    (as_json ? add_json : add_table)(out, sizes);
    tool_write(tool, out);
}
