/* The first pass over a dump: it checks the extent of every record, so later passes need not. */
#include "hprof.h"
#include "common/progress.h"
#include "table.h"

enum {
    TAG_UTF8 = 1,
    TAG_LOAD_CLASS = 2,
    TAG_FRAME = 4,
    TAG_TRACE = 5,
    TAG_HEAP_DUMP = 0x0c,
    TAG_HEAP_SEGMENT = 0x1c,
    TAG_HEAP_END = 0x2c,
};

enum { MAX_OBJECTS = 2000000000, MAX_CLASSES = 16000000, LONGEST_NAME = 65535 };

#define LAYOUT_NOTE "jvmkit-layout "

static uint64_t read_id(const Heap *heap, CfReader *reader)
{
    const uint8_t *at = cf_read_bytes(reader, heap->id_size);

    return at ? hprof_id(heap, at) : 0;
}

/* A record's length stands just before its body. */
static CfText text_of_body(const Heap *heap, const uint8_t *body)
{
    return (CfText){(const char *)body + heap->id_size,
                    MIN(cf_u4(body - 4) - heap->id_size, LONGEST_NAME)};
}

const char *hprof_name(const Heap *heap, uint64_t id)
{
    const uint8_t *body = hprof_lookup(heap->texts, id);
    CfText text = body ? text_of_body(heap, body) : cf_text("?");
    g_autofree char *name = g_strndup(text.bytes, text.length);

    return g_string_chunk_insert_const(heap->names, name);
}

static void add_node(Loader *loader, const uint8_t *record, uint32_t cls)
{
    Heap *heap = loader->heap;

    if (G_UNLIKELY(heap->top + 1 >= loader->capacity)) {
        loader->capacity *= 2;
        table_resize(heap->places, loader->capacity);
        table_resize(loader->ids, loader->capacity);
    }
    heap->places[heap->top] = (Place){record - heap->dump.bytes, cls};
    loader->ids[heap->top++] = hprof_id(heap, record + 1);
}

/* Reads a type's code, and makes the reader fail if it is none. */
static ValueType read_type(CfReader *reader)
{
    uint8_t type = cf_read_u1(reader);

    if (type_size(type, 1))
        return type;
    cf_reader_fail(reader);
    return TYPE_NONE;
}

static void read_static(const Heap *heap, CfReader *reader, const uint8_t *record, const char *name,
                        ValueType type, GArray *statics)
{
    Field field = {name, (uint32_t)(reader->at - record), type, false};

    cf_read_bytes(reader, type_size(type, heap->id_size));
    g_array_append_val(statics, field);
}

static Fields keep_fields(const Heap *heap, const GArray *fields)
{
    Fields kept = {cf_arena_array(heap->arena, Field, fields->len), fields->len};

    for (uint32_t i = 0; i < kept.count; i++)
        kept.at[i] = g_array_index(fields, Field, i);
    return kept;
}

static Fields read_statics(const Heap *heap, CfReader *reader, const uint8_t *record)
{
    static const char *const links[] = {"<super>", "<loader>", "<signers>", "<protection domain>"};
    g_autoptr(GArray) statics = g_array_new(false, false, sizeof(Field));

    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        read_static(heap, reader, record, links[i], TYPE_OBJECT, statics);
    cf_read_bytes(reader, 2 * heap->id_size + 4); /* two reserved ids, and an instance's size */
    for (uint32_t left = cf_read_u2(reader); left > 0 && !reader->failed; left--) {
        cf_read_u2(reader);
        read_static(heap, reader, record, "<constant>", read_type(reader), statics);
    }
    for (uint32_t left = cf_read_u2(reader); left > 0 && !reader->failed; left--) {
        const char *name = hprof_name(heap, read_id(heap, reader));

        read_static(heap, reader, record, name, read_type(reader), statics);
    }
    return keep_fields(heap, statics);
}

static Fields read_declared(const Heap *heap, CfReader *reader)
{
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(Field));
    uint32_t offset = 0;

    for (uint32_t left = cf_read_u2(reader); left > 0 && !reader->failed; left--) {
        Field field = {.name = hprof_name(heap, read_id(heap, reader)), .offset = offset};

        field.type = read_type(reader);
        offset += type_size(field.type, heap->id_size);
        g_array_append_val(fields, field);
    }
    return keep_fields(heap, fields);
}

static void read_class(Loader *loader, CfReader *reader, const uint8_t *record)
{
    Heap *heap = loader->heap;
    HeapClass cls = {.node = heap->top};

    cf_read_bytes(reader, hprof_prefix_size(heap) - 1);
    cls.statics = read_statics(heap, reader, record);
    cls.declared = read_declared(heap, reader);
    if (reader->failed)
        return;
    add_node(loader, record, heap->classes->len);
    g_array_append_val(heap->classes, cls);
}

static void read_object(Loader *loader, CfReader *reader, const uint8_t *record)
{
    const Heap *heap = loader->heap;
    const uint8_t *counts = record + hprof_prefix_size(heap);
    uint64_t size;

    if (!cf_read_bytes(reader, hprof_values_offset(heap, *record) - 1))
        return;
    if (*record == RECORD_INSTANCE) {
        size = cf_u4(counts + heap->id_size);
    } else if (*record == RECORD_OBJECT_ARRAY) {
        size = (uint64_t)cf_u4(counts) * heap->id_size;
    } else if (type_size(counts[4], 0)) {
        size = (uint64_t)cf_u4(counts) * type_size(counts[4], 0);
    } else {
        cf_reader_fail(reader);
        return;
    }
    if (cf_read_bytes(reader, size))
        add_node(loader, record, UNKNOWN_CLASS);
}

static void read_root(Heap *heap, CfReader *reader, HeapTag tag)
{
    Root root = {.id = read_id(heap, reader), .tag = tag};
    bool has_frame = tag == ROOT_JNI_LOCAL || tag == ROOT_JAVA_FRAME;

    if (tag == ROOT_JNI_GLOBAL)
        read_id(heap, reader);
    if (has_frame || tag == ROOT_NATIVE_STACK || tag == ROOT_THREAD_BLOCK || tag == ROOT_THREAD)
        root.thread = cf_read_u4(reader);
    if (has_frame || tag == ROOT_THREAD)
        root.frame = cf_read_u4(reader);
    if (!reader->failed)
        g_array_append_val(heap->roots, root);
}

static bool is_too_large(const Heap *heap)
{
    return heap->top > MAX_OBJECTS || heap->classes->len > MAX_CLASSES;
}

/* False when the rest of the dump cannot be read. */
static bool scan_heap_records(Loader *loader, CfReader reader)
{
    Heap *heap = loader->heap;

    while (cf_reader_left(&reader) > 0 && !is_too_large(heap)) {
        const uint8_t *record = reader.at;
        size_t offset = (size_t)(record - heap->dump.bytes);
        uint8_t tag = cf_read_u1(&reader);

        if (G_UNLIKELY(offset >= loader->paced + PACE_BYTES))
            loader_pace(loader, offset);
        if (tag >= RECORD_INSTANCE && tag <= RECORD_PRIMITIVE_ARRAY)
            read_object(loader, &reader, record);
        else if (tag == RECORD_CLASS)
            read_class(loader, &reader, record);
        else if ((tag >= ROOT_JNI_GLOBAL && tag <= ROOT_THREAD) || tag == ROOT_UNKNOWN)
            read_root(heap, &reader, tag);
        else
            cf_reader_fail(&reader);
        if (G_UNLIKELY(reader.failed)) {
            heap_note_damage(heap, "a bad heap record, with tag 0x%02x, is at byte %zu", tag,
                             offset);
            return false;
        }
    }
    return !is_too_large(heap);
}

static void remember(GHashTable *table, uint64_t key, const uint8_t *body)
{
    g_hash_table_insert(table, GSIZE_TO_POINTER(key), (void *)body);
}

static void note_text(Loader *loader, const uint8_t *body)
{
    Heap *heap = loader->heap;
    CfText text = text_of_body(heap, body);
    uint32_t prefix = strlen(LAYOUT_NOTE);

    remember(heap->texts, hprof_id(heap, body), body);
    if (text.length > prefix && memcmp(text.bytes, LAYOUT_NOTE, prefix) == 0)
        loader->layout_note = (CfText){text.bytes + prefix, text.length - prefix};
}

/* Keeps the records that give names, unless they are too short for their contents. */
static void note_record(Loader *loader, uint8_t tag, const uint8_t *body, size_t size)
{
    Heap *heap = loader->heap;
    size_t id_size = heap->id_size;

    if (tag == TAG_UTF8 && size >= id_size) {
        note_text(loader, body);
    } else if (tag == TAG_LOAD_CLASS && size >= 2 * id_size + 8) {
        remember(heap->load_of_serial, cf_u4(body), body);
        remember(heap->load_of_id, hprof_id(heap, body + 4), body);
    } else if (tag == TAG_FRAME && size >= 4 * id_size + 8) {
        remember(heap->frames, hprof_id(heap, body), body);
    } else if (tag == TAG_TRACE && size >= 12 && size >= 12 + cf_u4(body + 8) * id_size) {
        remember(heap->trace_of_thread, cf_u4(body + 4), body);
    }
}

static void note_truncation(Heap *heap)
{
    heap_note_damage(heap, "the dump is truncated at byte %zu", heap->dump.size);
}

/* Stops at the end of the first heap dump. */
static void scan_records(Loader *loader, CfReader *reader)
{
    for (;;) {
        uint8_t tag = cf_read_u1(reader);
        cf_read_u4(reader); /* the time */
        uint32_t size = cf_read_u4(reader);
        CfReader body = cf_reader(reader->at, MIN(size, cf_reader_left(reader)));

        if (!cf_read_bytes(reader, size) || reader->failed)
            note_truncation(loader->heap);
        if (tag == TAG_HEAP_DUMP || tag == TAG_HEAP_SEGMENT) {
            if (!scan_heap_records(loader, body))
                return;
        } else if (!reader->failed) {
            note_record(loader, tag, body.at, size);
        }
        if (reader->failed || tag == TAG_HEAP_DUMP || tag == TAG_HEAP_END)
            return;
    }
}

static bool read_header(Heap *heap, CfReader *reader, GError **error)
{
    const char *magic = (const char *)cf_read_bytes(reader, strlen(HPROF_MAGIC));
    const char *version = (const char *)cf_read_bytes(reader, sizeof "1.0.2");

    heap->id_size = cf_read_u4(reader);
    cf_read_bytes(reader, 8); /* the time */
    if (!magic || memcmp(magic, HPROF_MAGIC, strlen(HPROF_MAGIC)) != 0)
        g_set_error(error, HEAP_ERROR, 0, "not an HPROF heap dump");
    else if (reader->failed)
        g_set_error(error, HEAP_ERROR, 0, "the dump is truncated within its header");
    else if (version[5] || (!g_str_equal(version, "1.0.1") && !g_str_equal(version, "1.0.2")))
        g_set_error(error, HEAP_ERROR, 0, "HPROF version %.5s is not 1.0.1 or 1.0.2", version);
    else if (heap->id_size != 4 && heap->id_size != 8)
        g_set_error(error, HEAP_ERROR, 0, "its ids have %u bytes, not 4 or 8", heap->id_size);
    else if (heap->dump.size >= MAX_DUMP_SIZE)
        g_set_error(error, HEAP_ERROR, 0, "the dump is past the limit of 1 TiB");
    else
        return true;
    return false;
}

bool hprof_scan(Loader *loader, GError **error)
{
    Heap *heap = loader->heap;
    CfReader reader = cf_reader(heap->dump.bytes, heap->dump.size);

    if (!read_header(heap, &reader, error))
        return false;
    loader->capacity = 16;
    table_resize(heap->places, loader->capacity);
    table_resize(loader->ids, loader->capacity);
    progress_begin("Reading objects", heap->dump.size);
    scan_records(loader, &reader);
    loader_pace(loader, heap->dump.size);
    heap->places[heap->top] = (Place){0, UNKNOWN_CLASS};
    if (is_too_large(heap))
        g_set_error(error, HEAP_ERROR, 0, "the dump is past the limit of %d objects or %d classes",
                    MAX_OBJECTS, MAX_CLASSES);
    return !is_too_large(heap);
}
