/* What an image depends on: two builds, and the absence of some options. */
#include "image/format.h"
#include "jdk/home.h"
#include "runtime/options.h"
#include <link.h>
#include <sys/stat.h>

/* The linker's name for the start of this library. */
extern const uint8_t library_start[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));

/* Among the notes is the build ID, a digest of the whole library. */
static void add_vm_build(GChecksum *sum)
{
    const ElfW(Ehdr) *header = (const void *)library_start;
    const ElfW(Phdr) *segments = (const void *)(library_start + header->e_phoff);

    for (uint32_t i = 0; i < header->e_phnum; i++)
        if (segments[i].p_type == PT_NOTE)
            g_checksum_update(sum, library_start + segments[i].p_vaddr,
                              (gssize)segments[i].p_memsz);
}

static void add_jdk_build(GChecksum *sum)
{
    g_autofree char *modules = g_build_filename(vm_options.java_home, "lib", "modules", NULL);
    g_autofree char *release = g_build_filename(vm_options.java_home, "release", NULL);
    g_autofree char *description = NULL;
    struct stat status = {0};

    stat(modules, &status);
    const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    g_checksum_update(sum, (const uint8_t *)facts, sizeof facts);
    g_checksum_update(sum, (const uint8_t *)modules, -1);
    if (g_file_get_contents(release, &description, NULL, NULL))
        g_checksum_update(sum, (const uint8_t *)description, -1);
}

char *vm_image_key(const VmImageHeader *header)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

    add_vm_build(sum);
    add_jdk_build(sum);
    g_checksum_update(sum, (const uint8_t *)header, offsetof(VmImageHeader, key));
    return g_strdup(g_checksum_get_string(sum));
}

static gboolean shapes_layer(void *name, void *value G_GNUC_UNUSED, void *unused G_GNUC_UNUSED)
{
    return g_str_has_prefix(name, "jdk.module.") || g_str_has_prefix(name, "jdk.system.module.") ||
           g_str_equal(name, "jdk.boot.class.path.append");
}

bool vm_image_layer_applies(void)
{
    g_autofree char *modules = g_build_filename(vm_property("java.home"), "lib", "modules", NULL);

    return !g_hash_table_find(vm_properties, shapes_layer, NULL) &&
           vm_is_modules_of(vm_options.java_home, modules);
}
