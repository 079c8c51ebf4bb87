/* Where the boot loader looks: patches, then the JDK's image, then -Xbootclasspath/a. */
#include "image/image.h"
#include "runtime/classes.h"
#include "runtime/exceptions.h"
#include "runtime/modules.h"
#include "runtime/options.h"
#include <jvmkit/classpath.h>

CfImage *vm_jdk_classes;
static GMutex lock;
static GHashTable *containers;      /* path to CfContainer, or to NULL when it cannot be opened */
static GHashTable *package_sources; /* symbol to text */

bool vm_boot_path_init(GError **error)
{
    g_autofree char *path = g_build_filename(vm_options.java_home, "lib", "modules", NULL);

    containers = g_hash_table_new(g_str_hash, g_str_equal);
    package_sources = g_hash_table_new(NULL, NULL);
    vm_jdk_classes = cf_image_open(path, error);
    return vm_jdk_classes;
}

/* As on a class path, an entry that cannot be opened holds no classes. */
static CfContainer *container_at(char *path)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    if (!g_hash_table_contains(containers, path))
        g_hash_table_insert(containers, path, cf_container_open(path, NULL));
    return g_hash_table_lookup(containers, path);
}

static GBytes *read_from(char **paths, const char *file, char **source, GError **error)
{
    for (; paths && *paths && !*error; paths++) {
        CfContainer *container = container_at(*paths);
        GBytes *bytes = container ? cf_container_read(container, file, error) : NULL;
        if (bytes) {
            *source = g_strdup(*paths);
            return bytes;
        }
    }
    return NULL;
}

static GBytes *read_class(const LkSymbol *name, const LkSymbol *package, char **source,
                          bool *from_image, GError **error)
{
    g_autofree char *file = g_strconcat(name->text, ".class", NULL);
    const char *module = vm_module_name(vm_module_of_package(vm_boot_loader, package));

    if (!module)
        return read_from(vm_options.boot_append, file, source, error);
    GBytes *bytes = read_from(vm_options_patch_path(module), file, source, error);
    if (bytes || *error)
        return bytes;
    *source = g_strconcat("jrt:/", module, NULL);
    *from_image = true;
    const VmClass *prebuilt = vm_image_class(name, *source);
    if (prebuilt)
        return g_bytes_new_static(prebuilt->lk.file->bytes, prebuilt->lk.file->size);
    g_autoptr(GBytes) mapped = cf_image_read(vm_jdk_classes, module, file, error);
    return mapped ? cf_image_copy(vm_jdk_classes, mapped) : NULL;
}

static void note_package(const LkSymbol *package, const char *source)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    if (package->length && !g_hash_table_contains(package_sources, package))
        g_hash_table_insert(package_sources, (void *)package, g_strdup(source));
}

VmClass *vm_load_boot_class(VmThread *thread, const LkSymbol *name)
{
    VM_LEASE(lease);
    const LkSymbol *package = lk_package_of(lease, lk_text(name));
    g_autoptr(GError) error = NULL;
    g_autofree char *source = NULL;
    bool from_image = false;
    g_autoptr(GBytes) bytes = read_class(name, package, &source, &from_image, &error);

    if (error)
        vm_throw(thread, VM_NO_CLASS_DEF_FOUND_ERROR, "%s (%s)", name->text, error->message);
    if (!bytes)
        return NULL;
    VmDefinition definition = {
        .loader = vm_boot_loader,
        .name = name->text,
        .bytes = g_bytes_get_data(bytes, NULL),
        .size = g_bytes_get_size(bytes),
        .is_trusted = from_image,
        .may_race = true,
        .source = source,
        .prebuilt = from_image ? vm_image_class(name, source) : NULL,
    };
    VmClass *cls = vm_define_class(thread, &definition);
    if (cls)
        note_package(cls->lk.package, source);
    return cls;
}

const char *vm_boot_package_source(const LkSymbol *package)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    return g_hash_table_lookup(package_sources, package);
}

GPtrArray *vm_boot_packages(void)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);
    GPtrArray *packages = g_ptr_array_new();
    GHashTableIter iterator;
    void *package;

    for (g_hash_table_iter_init(&iterator, package_sources);
         g_hash_table_iter_next(&iterator, &package, NULL);)
        g_ptr_array_add(packages, package);
    return packages;
}
