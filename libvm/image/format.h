/* The layout of an image, and what the parts that make and read one share.
 *
 * A file is a page with the header, then the sections. Each is mapped at the address where it was
 * built, so it holds plain pointers, and nothing is relocated. */
#pragma once
#include "image/image.h"
#include "runtime/metaspace.h"

typedef enum {
    VM_IMAGE_SYMBOLS,
    VM_IMAGE_FILES,     /* class files, which a run seldom reads; see packing.c */
    VM_IMAGE_CONSTANTS, /* what it does read of them, their fields, and the boot layer */
    VM_IMAGE_VARIABLES, /* what a run writes to, kept apart so that it copies few pages */
    VM_IMAGE_SECTION_COUNT,
} VmImageSection;

enum { VM_IMAGE_PAGE = 4 << 10, VM_IMAGE_KEY_LENGTH = 64 };

/* With VM_IMAGE_SECTION_COUNT, the end of the last. */
static inline char *vm_image_section_start(VmImageSection section)
{
    static const uint32_t mebibytes[] = {0, 4, 28, 52, VM_IMAGE_SPACE_SIZE >> 20};

    return vm_widen(VM_IMAGE_SPACE_START + (mebibytes[section] << 20));
}

typedef struct {
    const LkSymbol *name, *source;
    VmClass *cls;
} VmImageClass;

/* The boot layer. Its objects are numbered from 1: the borrowed ones, the strings, the others. */

/* A constant of the library, such as the empty layer, which each run takes from its static field.
 */
typedef struct {
    const LkSymbol *owner;
    uint32_t offset;
    uint32_t hash; /* the identity hash that tables in the layer rely on, or 0 */
} VmImageBorrowed;

enum { VM_IMAGE_ALL_UNNAMED = -1, VM_IMAGE_EVERYONE = -2 };

/* An export or, without a package, a module that is read. */
typedef struct {
    const LkSymbol *package;
    int32_t to; /* the index of a module, or one of the two above */
} VmImageEdge;

typedef struct {
    const LkSymbol *name, *version, *location;
    const LkSymbol *const *packages;
    const VmImageEdge *edges;
    uint32_t package_count, edge_count;
    uint32_t object;
    bool is_open;
} VmImageModule;

typedef struct {
    const LkSymbol *const *classes, *const *strings;
    const VmImageBorrowed *borrowed;
    /* Copies, with an index in `classes` for each class word and a number for each reference. */
    const VmObject *const *objects;
    const VmImageModule *modules;
    uint32_t class_count, string_count, borrowed_count, object_count, module_count;
    uint32_t archived_loaders, archived_layer;
} VmImageLayer;

typedef struct {
    uint64_t section_sizes[VM_IMAGE_SECTION_COUNT]; /* in whole pages */
    const LkFrozenSymbols *symbols;
    const VmImageClass *classes; /* in the order of vm_image_compare_classes */
    uint64_t class_count;
    const VmImageLayer *layer;
    char key[VM_IMAGE_KEY_LENGTH];
} VmImageHeader;

/* Of the image that this run has mapped; zeroed when there is none. */
extern VmImageHeader vm_image;

/* identity.c */

/* A digest of the VM's build, the JDK's build and the rest of `header`. The caller frees it. */
char *vm_image_key(const VmImageHeader *header);
/* Whether no option of this run has a say in the boot layer. */
bool vm_image_layer_applies(void);

/* classes.c */
int vm_image_compare_classes(const void *a, const void *b);

/* make.c */

/* Only while an image is being made. */
CfArena *vm_image_arena(VmImageSection section);
/* A copy; NULL for one of no size. */
const void *vm_image_copy_to(VmImageSection section, const void *data, size_t size);
/* These two put it among the constants. The second does not align it. */
const void *vm_image_copy(const void *data, size_t size);
const uint8_t *vm_image_copy_bytes(const uint8_t *bytes, size_t size);

/* packing.c. The bytes of `file` lie in VM_IMAGE_FILES. `entries` maps the GBytes of each text so
 * far to its copy. */
const CfClass *vm_image_pack_class(const CfClass *file, GHashTable *entries);

/* rehearsal.c */
void vm_image_rehearse(VmThread *thread);

/* prebuild.c: fills in the header's classes. */
void vm_image_prebuild(VmImageHeader *header);

/* layer_save.c */
const VmImageLayer *vm_image_copy_layer(void);
