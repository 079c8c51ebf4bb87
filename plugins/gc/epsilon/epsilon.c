/* The collector that never collects: a baseline, and the least that a collector must do. */
#include <jvmkit/gc.h>

static VmSpan heap;
static char *_Atomic top;

static bool epsilon_create(const VmHeapConfig *config, G_GNUC_UNUSED GError **error)
{
    heap = config->reserved;
    top = heap.start;
    return true;
}

static VmSpan epsilon_allocate(size_t least, size_t wanted)
{
    return vm_bump(&top, heap.end, least, wanted);
}

static size_t epsilon_list_spaces(VmSpace *spaces)
{
    size_t used = (size_t)(top - heap.start);

    spaces[0] = (VmSpace){"heap", used, used, (size_t)(heap.end - heap.start)};
    return 1;
}

static void epsilon_walk(VmObjectCallback callback, void *context)
{
    vm_walk_span((VmSpan){heap.start, top}, callback, context);
}

VM_PLUGIN_EXPORT const VmGcPlugin vm_gc_plugin = {
    .info = {VM_ABI_VERSION, "epsilon", "allocates and never collects", NULL},
    .create = epsilon_create,
    .allocate = epsilon_allocate,
    .list_spaces = epsilon_list_spaces,
    .walk = epsilon_walk,
    .keeps_addresses = true,
};
