#include "jdk/peek.h"
#include "jdk/reflection.h"
#include "runtime/loaders.h"
#include "runtime/modules.h"
#include "runtime/options.h"
#include "runtime/text.h"

/* The field `name` of the library's class `owner`, if `cls` is that or a subclass. */
static const LkField *find_field(const VmClass *cls, const char *owner, const char *name)
{
    while (cls && !(cls->loader == vm_boot_loader && g_str_equal(cls->lk.name->text, owner)))
        cls = vm_super(cls);
    for (uint32_t i = 0; cls && i < cls->lk.field_count; i++)
        if (g_str_equal(cls->lk.fields[i]->name->text, name))
            return cls->lk.fields[i];
    return NULL;
}

static VmValue load(const VmObject *holder, const LkField *field)
{
    return field ? vm_load(holder, field->offset, field->descriptor->text[0]) : VM_VOID;
}

/* 0 or null unless `object` is an instance of `owner`. */
static VmValue peek(const VmObject *object, const char *owner, const char *name)
{
    return load(object, object ? find_field(vm_class_of(object), owner, name) : NULL);
}

static VmObject *follow(const VmObject *object, const char *owner, const char *name)
{
    return vm_decode(peek(object, owner, name).ref);
}

static bool is_a(const VmObject *object, const char *owner, const char *some_field)
{
    return find_field(vm_class_of(object), owner, some_field);
}

VmSpace vm_direct_memory(void)
{
    static const char name[] = "java/nio/Bits";
    const VmClass *bits = vm_find_loaded_class(vm_boot_loader, vm_symbol_of(name));

    if (!bits)
        return (VmSpace){.name = "direct"};
    VmValue reserved = load(vm_mirror(bits), find_field(bits, name, "RESERVED_MEMORY"));
    size_t used =
        peek(vm_decode(reserved.ref), "java/util/concurrent/atomic/AtomicLong", "value").bits;
    return (VmSpace){"direct", used, used,
                     load(vm_mirror(bits), find_field(bits, name, "MAX_MEMORY")).bits};
}

static char *url_text(const VmObject *url)
{
    g_autofree char *protocol = vm_string_to_mutf8(follow(url, "java/net/URL", "protocol"));
    g_autofree char *authority = vm_string_to_mutf8(follow(url, "java/net/URL", "authority"));
    g_autofree char *file = vm_string_to_mutf8(follow(url, "java/net/URL", "file"));
    /* It may hold a password. */
    const char *host =
        authority && strchr(authority, '@') ? strrchr(authority, '@') + 1 : authority;

    return protocol ? g_strconcat(protocol, host && *host ? "://" : ":", host ?: "", file, NULL)
                    : NULL;
}

char *vm_class_source(const VmClass *cls)
{
    const VmObject *source =
        follow(vm_protection_domain(cls), "java/security/ProtectionDomain", "codesource");

    if (cls->loader == vm_boot_loader && !cls->is_hidden)
        return g_strdup(vm_boot_package_source(cls->lk.package));
    return url_text(follow(source, "java/security/CodeSource", "location"));
}

GStrv vm_search_path(const VmObject *loader)
{
    g_autoptr(GStrvBuilder) path = g_strv_builder_new();
    const VmObject *finder = follow(loader, "java/net/URLClassLoader", "ucp")
                                 ?: follow(loader, "jdk/internal/loader/BuiltinClassLoader", "ucp");
    int32_t count = 0;
    const VmObject *urls =
        vm_list_storage(follow(finder, "jdk/internal/loader/URLClassPath", "path"), &count);

    if (!loader) {
        g_autofree char *image = g_build_filename(vm_options.java_home, "lib", "modules", NULL);
        g_strv_builder_add(path, image);
        g_strv_builder_addv(path, (const char **)vm_options.boot_append);
    }
    for (int32_t i = 0; i < count; i++) {
        g_autofree char *url = url_text(vm_array_load(urls, (size_t)i));
        if (url)
            g_strv_builder_add(path, url);
    }
    return g_strv_builder_end(path);
}

const VmObject *vm_enum_name(const VmObject *object)
{
    return follow(object, "java/lang/Enum", "name");
}

const VmObject *vm_list_storage(const VmObject *object, int32_t *size)
{
    static const char *const lists[][3] = {
        {"java/util/ArrayList", "elementData", "size"},
        {"java/util/Vector", "elementData", "elementCount"},
        {"java/util/Arrays$ArrayList", "a", NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const VmObject *array = follow(object, lists[i][0], lists[i][1]);
        if (!array)
            continue;
        *size = lists[i][2] ? peek(object, lists[i][0], lists[i][2]).i : INT32_MAX;
        *size = CLAMP(*size, 0, vm_array_length(array));
        return array;
    }
    return NULL;
}

typedef struct {
    const char *map, *size, *node, *value;
} MapKind;

/* Gives false when there is no room. */
static bool add_entry(GPtrArray *pairs, uint32_t most, const MapKind *kind, const VmObject *node)
{
    if (pairs->len / 2 == most)
        return false;
    g_ptr_array_add(pairs, follow(node, kind->node, "key"));
    g_ptr_array_add(pairs, follow(node, kind->node, kind->value));
    return true;
}

static GPtrArray *entries_of(const VmObject *map, const MapKind *kind, uint32_t most)
{
    enum { MOST_BUCKETS = 1 << 16 };
    const VmObject *table = follow(map, kind->map, "table");
    const VmObject *head = follow(map, "java/util/LinkedHashMap", "head");
    GPtrArray *pairs = g_ptr_array_new();

    for (const VmObject *node = head; node && add_entry(pairs, most, kind, node);)
        node = follow(node, "java/util/LinkedHashMap$Entry", "after");
    for (int32_t i = 0;
         !head && table && pairs->len / 2 < most && i < MIN(vm_array_length(table), MOST_BUCKETS);
         i++) {
        const VmObject *node = vm_array_load(table, (size_t)i);
        if (node && is_a(node, "java/util/concurrent/ConcurrentHashMap$TreeBin", "first"))
            node = follow(node, "java/util/concurrent/ConcurrentHashMap$TreeBin", "first");
        else if (peek(node, "java/util/concurrent/ConcurrentHashMap$Node", "hash").i < 0)
            continue; /* a marker */
        while (node && add_entry(pairs, most, kind, node))
            node = follow(node, kind->node, "next");
    }
    return pairs;
}

GPtrArray *vm_map_entries(const VmObject *object, uint32_t most, int32_t *size)
{
    static const MapKind kinds[] = {
        {"java/util/HashMap", "size", "java/util/HashMap$Node", "value"},
        {"java/util/concurrent/ConcurrentHashMap", "baseCount",
         "java/util/concurrent/ConcurrentHashMap$Node", "val"},
    };

    for (const MapKind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
        if (!is_a(object, kind->map, "table"))
            continue;
        const VmObject *cells = follow(object, kind->map, "counterCells");
        *size = peek(object, kind->map, kind->size).i;
        for (int32_t i = 0; cells && i < vm_array_length(cells); i++)
            *size += peek(vm_array_load(cells, (size_t)i),
                          "java/util/concurrent/ConcurrentHashMap$CounterCell", "value")
                         .i;
        return entries_of(object, kind, most);
    }
    return NULL;
}
