/* Chooses the image's classes, and does for each what does not depend on its loader. */
#include "image/format.h"
#include "runtime/arenas.h"
#include "runtime/classes.h"
#include "runtime/options.h"
#include <jvmkit/classpath.h>

typedef struct {
    GHashTable *by_name; /* symbol to VmClass, or to NULL for one that cannot be built */
    GHashTable *texts;   /* for vm_image_pack_class */
    GArray *rows;        /* of VmImageClass */
} Builder;

static VmClass *build(Builder *builder, const LkSymbol *name);

static LkClass *build_named(Builder *builder, CfText name)
{
    VmClass *cls = build(builder, vm_symbol(name));

    return cls ? &cls->lk : NULL;
}

static const CfClass *parse(const Builder *builder, const LkSymbol *name, const char *module)
{
    g_autofree char *path = g_strconcat(name->text, ".class", NULL);
    g_autoptr(GBytes) bytes = cf_image_read(vm_jdk_classes, module, path, NULL);
    const CfParseOptions options = {.newest_version = VM_NEWEST_CLASS_VERSION};
    size_t size = bytes ? g_bytes_get_size(bytes) : 0;

    if (!size)
        return NULL;
    g_autoptr(CfArena) scratch = cf_arena_new();
    const uint8_t *copy = vm_image_copy_to(VM_IMAGE_FILES, g_bytes_get_data(bytes, NULL), size);
    const CfClass *file = cf_class_parse(scratch, copy, size, &options, NULL);
    return file ? vm_image_pack_class(file, builder->texts) : NULL;
}

static bool build_supertypes(Builder *builder, LkClass *cls)
{
    const CfClass *file = cls->file;

    cls->interface_count = file->interface_count;
    cls->interfaces =
        cf_arena_array(vm_image_arena(VM_IMAGE_CONSTANTS), LkClass *, file->interface_count);
    for (uint32_t i = 0; i < file->interface_count; i++)
        if (!(cls->interfaces[i] = build_named(builder, cf_name(file, file->interfaces[i]))))
            return false;
    return !file->super_index ||
           (cls->super = build_named(builder, cf_name(file, file->super_index)));
}

static VmClass *derive(Builder *builder, const LkSymbol *name, const char *module)
{
    const CfClass *file = parse(builder, name, module);
    CfArena *variables = vm_image_arena(VM_IMAGE_VARIABLES);

    if (!file)
        return NULL;
    VmClass *cls = cf_arena_array(variables, VmClass, 1);
    cls->type = 'L';
    cls->lk.file = file;
    cls->lk.access = file->access;
    cls->lk.name = name;
    cls->lk.package = lk_package_of(vm_symbols, lk_text(name));
    if (!build_supertypes(builder, &cls->lk) ||
        !vm_prepare_class(vm_image_arena(VM_IMAGE_CONSTANTS), variables, cls, NULL, NULL))
        return NULL;
    lk_lay_out_statics(&cls->lk, vm_known[VM_CLASS]->lk.instance_size);
    return cls;
}

static VmClass *build(Builder *builder, const LkSymbol *name)
{
    if (g_hash_table_contains(builder->by_name, name))
        return g_hash_table_lookup(builder->by_name, name);
    g_hash_table_insert(builder->by_name, (void *)name, NULL);
    const LkSymbol *package = lk_package_of(vm_symbols, lk_text(name));
    const char *module = cf_image_package_module(vm_jdk_classes, lk_text(package));
    VmClass *cls = module ? derive(builder, name, module) : NULL;
    if (!cls)
        return NULL;
    g_autofree char *source = g_strconcat("jrt:/", module, NULL);
    g_array_append_vals(builder->rows, &(VmImageClass){name, vm_symbol_of(source), cls}, 1);
    g_hash_table_insert(builder->by_name, (void *)name, cls);
    return cls;
}

static void build_loaded(Builder *builder)
{
    g_autoptr(GSList) oldest_first = NULL;

    for (VmClass *cls = vm_boot_loader->arena->classes; cls; cls = cls->next_in_arena)
        if (cls->lk.file && !cls->is_hidden)
            oldest_first = g_slist_prepend(oldest_first, (void *)cls->lk.name);
    for (const GSList *item = oldest_first; item; item = item->next)
        build(builder, item->data);
}

/* The list has a name on each line, between comments and directives that name no class. */
static void build_listed(Builder *builder)
{
    g_autofree char *path = g_build_filename(vm_options.java_home, "lib", "classlist", NULL);
    g_autofree char *text = NULL;

    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_ascii_isalpha(**line))
            build(builder, vm_symbol_of(*line));
}

/* It is the largest of the JDK's programs, and also runs FILE.java. */
static void build_compiler(Builder *builder)
{
    static const char *const prefixes[] = {"jdk.compiler/com/sun/tools/javac/",
                                           "jdk.compiler/com/sun/source/", "java.compiler/"};
    g_autoptr(GPtrArray) resources = cf_image_list(vm_jdk_classes);

    for (size_t n = 0; n < G_N_ELEMENTS(prefixes); n++) {
        for (guint i = 0; i < resources->len; i++) {
            const char *resource = resources->pdata[i], *name = strchr(resource, '/') + 1;
            if (g_str_has_prefix(resource, prefixes[n]) && g_str_has_suffix(name, ".class"))
                build_named(builder, (CfText){name, (uint32_t)(strlen(name) - strlen(".class"))});
        }
    }
}

static const LkClass *find_for_verifier(void *builder, CfText name)
{
    return build_named(builder, name);
}

/* A run does not verify java.base. The verifier may add classes, which then take their turn. */
static void verify_all(Builder *builder)
{
    const LkSymbol *java_base = vm_symbol_of("jrt:/java.base");

    for (guint i = 0; i < builder->rows->len; i++) {
        const VmImageClass row = g_array_index(builder->rows, VmImageClass, i);
        row.cls->is_preverified =
            row.source != java_base && vm_passes_verifier(row.cls, find_for_verifier, builder);
    }
}

void vm_image_prebuild(VmImageHeader *header)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(VmImageClass));
    g_autoptr(GHashTable) texts =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Builder builder = {by_name, texts, rows};

    build_loaded(&builder);
    build_listed(&builder);
    build_compiler(&builder);
    verify_all(&builder);
    g_array_sort(rows, vm_image_compare_classes);
    header->classes = vm_image_copy(rows->data, rows->len * sizeof(VmImageClass));
    header->class_count = rows->len;
}
