/* A collector from outside the tree: it never collects, and has an option of its own. */
#include <jvmkit/gc.h>
#include <stdio.h>

#ifndef CLAIMED_ABI
#define CLAIMED_ABI VM_ABI_VERSION
#endif

static VmSpan heap;
static _Atomic size_t used;
static int greetings;

static const GOptionEntry options[] = {
    {"greetings", 0, 0, G_OPTION_ARG_INT, &greetings, "how often to say hello", "N"},
    G_OPTION_ENTRY_NULL,
};

static bool create(const VmHeapConfig *config, GError **error G_GNUC_UNUSED)
{
    heap = config->reserved;
    for (int i = 0; i < greetings; i++)
        fputs("hello\n", stderr);
    return true;
}

static VmSpan allocate(size_t least G_GNUC_UNUSED, size_t wanted)
{
    char *start = heap.start + atomic_fetch_add(&used, wanted);

    return start + wanted <= heap.end ? (VmSpan){start, start + wanted} : (VmSpan){0};
}

static size_t list_spaces(VmSpace *spaces)
{
    size_t size = (size_t)(heap.end - heap.start);

    spaces[0] = (VmSpace){"own", MIN(used, size), size, size};
    return 1;
}

static void walk(VmObjectCallback callback, void *context)
{
    vm_walk_span((VmSpan){heap.start, heap.start + used}, callback, context);
}

VM_PLUGIN_EXPORT const VmGcPlugin vm_gc_plugin = {
    .info = {CLAIMED_ABI, "own", "a test's collector", options},
    .create = create,
    .allocate = allocate,
    .list_spaces = list_spaces,
    .walk = walk,
};
