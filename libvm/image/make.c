/* --make-boot-image: builds the sections in place while the library starts, and writes them out. */
#include "image/format.h"
#include "jdk/host.h"
#include "runtime/classes.h"
#include "runtime/log.h"
#include "runtime/options.h"
#include <sys/stat.h>

typedef struct {
    char *cursor, *limit;
    CfArena *arena;
} Section;

static Section sections[VM_IMAGE_SECTION_COUNT];
static VmImageHeader header;

static void *take(Section *section, size_t size)
{
    if (size > (size_t)(section->limit - section->cursor))
        vm_fatal("this JDK's classes do not fit a boot image");
    section->cursor += size;
    return section->cursor - size;
}

static void *allocate(void *context, size_t size)
{
    Section *section = context;

    take(section, -(uintptr_t)section->cursor % sizeof(void *));
    return take(section, size);
}

CfArena *vm_image_arena(VmImageSection section)
{
    return sections[section].arena;
}

const void *vm_image_copy_to(VmImageSection section, const void *data, size_t size)
{
    return size ? memcpy(allocate(&sections[section], size), data, size) : NULL;
}

const void *vm_image_copy(const void *data, size_t size)
{
    return vm_image_copy_to(VM_IMAGE_CONSTANTS, data, size);
}

const uint8_t *vm_image_copy_bytes(const uint8_t *bytes, size_t size)
{
    return memcpy(take(&sections[VM_IMAGE_CONSTANTS], size), bytes, size);
}

LkSymbols *vm_image_begin(void)
{
    if (!vm_image_layer_applies())
        vm_fatal("--make-boot-image takes no option that changes modules or the boot class path");
    for (VmImageSection i = 0; i < VM_IMAGE_SECTION_COUNT; i++)
        sections[i] = (Section){vm_image_section_start(i), vm_image_section_start(i + 1),
                                cf_arena_new_from(allocate, &sections[i])};
    return lk_symbols_new(vm_image_arena(VM_IMAGE_SYMBOLS));
}

void vm_image_save_layer(void)
{
    header.layer = vm_image_copy_layer();
}

static void write_file(const char *path)
{
    g_autoptr(GByteArray) file = g_byte_array_new();
    g_autoptr(GError) error = NULL;
    uint8_t first_page[VM_IMAGE_PAGE] = {0};

    g_byte_array_append(file, first_page, sizeof first_page);
    for (VmImageSection i = 0; i < VM_IMAGE_SECTION_COUNT; i++) {
        const char *start = vm_image_section_start(i);
        header.section_sizes[i] =
            (size_t)(sections[i].cursor - start + VM_IMAGE_PAGE - 1) & -VM_IMAGE_PAGE;
        g_byte_array_append(file, (const uint8_t *)start, (guint)header.section_sizes[i]);
    }
    g_autofree char *key = vm_image_key(&header);
    memcpy(header.key, key, sizeof header.key);
    memcpy(file->data, &header, sizeof header);
    if (!g_file_set_contents_full(path, (const char *)file->data, file->len,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  S_IRUSR | S_IWUSR, &error))
        vm_fatal("--make-boot-image: %s", error->message);
}

void vm_image_finish(VmThread *thread)
{
    vm_image_rehearse(thread);
    vm_image_prebuild(&header);
    header.symbols = lk_symbols_freeze(vm_symbols, vm_image_arena(VM_IMAGE_CONSTANTS));
    write_file(vm_options.boot_image_output);
    vm_exit(0);
}
