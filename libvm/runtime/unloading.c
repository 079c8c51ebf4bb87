#include "runtime/unloading.h"
#include "runtime/classes.h"
#include "runtime/code_flow.h"
#include "runtime/exceptions.h"
#include "runtime/modules.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include "runtime/roots.h"

/* A class's metadata and code are a few times its file. */
enum { METADATA_PER_FILE_BYTE = 4 };

static uint64_t unloaded_count;
/* The mortal metadata at which to collect next, if above -XX:MetaspaceSize. */
static _Atomic size_t threshold;

static bool fits(size_t size)
{
    VmMetaspaceUsage usage = vm_metaspace_usage();

    return size * METADATA_PER_FILE_BYTE <= usage.limit - usage.used;
}

bool vm_make_room_for_class(VmThread *thread, size_t size)
{
    size_t mortal = vm_mortal_metadata_size;

    if (mortal > MAX(threshold, vm_options.metaspace_threshold)) {
        threshold = mortal * 2;
        vm_collect(thread, VM_GC_METADATA);
    }
    if (!fits(size))
        vm_collect(thread, VM_GC_METADATA);
    if (!fits(size))
        vm_collect(thread, VM_GC_LAST_RESORT);
    if (fits(size))
        return true;
    vm_throw_out_of_memory(thread, "Metaspace");
    return false;
}

static bool claim(const VmTrace *trace, VmArena *arena)
{
    return arena->reached != trace->number &&
           atomic_exchange(&arena->reached, trace->number) != trace->number;
}

VmRootChunk *vm_reach_class(VmTrace *trace, const VmClass *cls)
{
    return trace->scope == VM_TRACE_FULL && claim(trace, cls->arena) ? cls->arena->roots : NULL;
}

/* An object never becomes young again, so a chunk stays settled until a slot is added. */
static bool is_settled(VmRootChunk *chunk)
{
    for (uint32_t i = 0; !chunk->is_settled && i < chunk->count; i++)
        if (vm_is_young(chunk->slots[i]))
            return false;
    return chunk->is_settled = true;
}

static void visit_arena(const VmArena *arena, VmVisitor *visitor, bool young_only)
{
    for (VmRootChunk *chunk = arena->roots; chunk; chunk = chunk->next)
        if (!young_only || !is_settled(chunk))
            for (uint32_t i = 0; i < chunk->count; i++)
                visitor->visit(visitor, &chunk->slots[i]);
}

void vm_visit_arena_roots(VmTrace *trace, VmVisitor *visitor)
{
    VmTraceScope scope = trace ? trace->scope : VM_TRACE_PARTIAL;

    for (VmArena *arena = vm_arenas; arena; arena = arena->next)
        if (scope != VM_TRACE_FULL || ((!arena->is_mortal || arena->pins) && claim(trace, arena)))
            visit_arena(arena, visitor, scope == VM_TRACE_YOUNG);
}

void vm_reach_live_loaders(VmTrace *trace, VmTracer *tracer)
{
    for (bool found = trace->scope == VM_TRACE_FULL; found;) {
        found = false;
        for (VmArena *arena = vm_arenas; arena; arena = arena->next) {
            if (arena->reached == trace->number || !arena->loader ||
                !tracer->survivor(tracer, *arena->loader->object))
                continue;
            found = claim(trace, arena);
            visit_arena(arena, &tracer->visitor, false);
            tracer->drain(tracer);
        }
    }
}

bool vm_is_unloading(const VmClass *cls)
{
    return cls->arena->is_dead;
}

static void retire_class(const VmClass *cls)
{
    if (cls->type != 'L')
        return;
    vm_log_unload(cls);
    for (uint32_t i = 0; i < cls->lk.method_count; i++)
        vm_free_frame_maps(vm_method(cls->lk.methods[i]));
    unloaded_count++;
}

/* Returns them as a chain of their own. */
static VmArena *unchain_dead(const VmTrace *trace)
{
    VmArena *dead = NULL;

    for (VmArena **link = (VmArena **)&vm_arenas; *link;) {
        VmArena *arena = *link;
        if (arena->reached == trace->number) {
            link = &arena->next;
            continue;
        }
        *link = arena->next;
        arena->is_dead = true;
        arena->next = dead;
        dead = arena;
    }
    return dead;
}

static void forget(const VmArena *dead)
{
    bool has_loader = false;

    for (; dead; dead = dead->next) {
        has_loader |= dead->loader != NULL;
        for (const VmClass *cls = dead->classes; cls; cls = cls->next_in_arena)
            retire_class(cls);
    }
    if (vm_engine->forget_classes)
        vm_engine->forget_classes();
    if (!has_loader)
        return;
    vm_purge_constraints();
    for (const VmArena *arena = vm_arenas; arena; arena = arena->next)
        if (arena->loader)
            vm_purge_modules(arena->loader);
}

void vm_unload_classes(const VmTrace *trace)
{
    VmArena *dead = unchain_dead(trace);

    if (dead)
        forget(dead);
    for (VmArena *next; dead; dead = next) {
        next = dead->next;
        vm_arena_free(dead);
    }
    threshold = vm_mortal_metadata_size * 2;
}

uint64_t vm_unloaded_class_count(void)
{
    return unloaded_count;
}
