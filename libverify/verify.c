/* A class, method by method, and the choice between type checking and inference (JVMS 4.10). */
#include "verifier.h"

/* Small methods share one arena, up to this size. */
enum { SHARED_SCRATCH = 64 << 10 };

void *vf_alloc_bounded(VfVerifier *v, size_t size)
{
    v->scratch_size += size;
    return cf_arena_alloc(v->scratch, size);
}

void *vf_alloc(VfVerifier *v, size_t size)
{
    if (size > v->memory_left) {
        vf_reject(v, "Method is too complex to verify in %d MiB", VF_MAX_MEMORY >> 20);
        return NULL;
    }
    v->memory_left -= size;
    return vf_alloc_bounded(v, size);
}

static void verify_method(VfVerifier *v, const CfMember *method)
{
    if (v->scratch_size > SHARED_SCRATCH) {
        cf_arena_free(v->scratch);
        v->scratch = cf_arena_new();
        v->scratch_size = 0;
    }
    v->method = method;
    v->memory_left = VF_MAX_MEMORY;
    v->steps_left = VF_MAX_STEPS;
    if (v->infers)
        vf_infer_types(v);
    else
        vf_check_types(v);
    if (v->types.is_full)
        vf_reject(v, "Class names more than %u classes", VF_DIMENSION);
}

static GPtrArray *verify_methods(VfVerifier *v, bool finds_all)
{
    GPtrArray *faults = NULL;

    for (uint32_t i = 0; i < v->file->method_count && (finds_all || !faults); i++) {
        if (v->file->methods[i].code)
            verify_method(v, &v->file->methods[i]);
        if (v->fault && !faults)
            faults = g_ptr_array_new_with_free_func((GDestroyNotify)vf_fault_free);
        if (v->fault)
            g_ptr_array_add(faults, g_steal_pointer(&v->fault));
    }
    return faults;
}

/* One frame serves every method. */
static void allocate_frame(VfVerifier *v, CfArena *arena)
{
    uint32_t max_locals = 0, max_stack = 0;

    for (uint32_t i = 0; i < v->file->method_count; i++) {
        const CfCode *code = v->file->methods[i].code;

        max_locals = code ? MAX(max_locals, code->max_locals) : max_locals;
        max_stack = code ? MAX(max_stack, code->max_stack) : max_stack;
    }
    v->frame.locals = cf_arena_array(arena, VfType, max_locals);
    v->frame.stack = cf_arena_array(arena, VfType, max_stack);
}

static void name_this_class(VfVerifier *v)
{
    const CfClass *file = v->file;

    if (v->options->is_hidden)
        v->types.of_entry[file->this_index] =
            vf_unnamed_type(&v->types, cf_name(file, file->this_index), v->cls);
    v->this_type = vf_class_type(&v->types, file->this_index);
    vf_name(&v->types, v->this_type)->cls = v->cls;
    v->super_type = file->super_index ? vf_class_type(&v->types, file->super_index) : VF_TOP;
}

/* At version 50 alone, a class that fails type checking gets a second chance by inference. */
static GPtrArray *verify_with_fallback(VfVerifier *v)
{
    GPtrArray *faults = verify_methods(v, false);

    v->infers = faults && !v->has_unreadable_map &&
                ((const VfFault *)faults->pdata[0])->verdict != VF_UNDECIDED;
    v->traces = v->options->trace;
    if (!v->infers && !v->traces && !(faults && v->options->finds_all))
        return faults;
    g_clear_pointer(&faults, g_ptr_array_unref);
    return verify_methods(v, v->options->finds_all);
}

GPtrArray *vf_verify(const VfHost *host, const VfClass *cls, const VfOptions *options)
{
    g_autoptr(CfArena) arena = cf_arena_new();
    const CfClass *file = host->file(cls);
    VfVerifier v = {
        .host = host,
        .options = options,
        .cls = cls,
        .file = file,
        .protection = cf_arena_array(arena, uint8_t, file->pool_count),
        .infers = file->major_version < VF_STACK_MAP_VERSION,
        .traces = options->trace && file->major_version != VF_STACK_MAP_VERSION,
        .scratch = cf_arena_new(),
    };

    vf_types_init(&v.types, arena, file);
    name_this_class(&v);
    allocate_frame(&v, arena);
    GPtrArray *faults = file->major_version == VF_STACK_MAP_VERSION
                            ? verify_with_fallback(&v)
                            : verify_methods(&v, options->finds_all);
    cf_arena_free(v.scratch);
    return faults;
}
