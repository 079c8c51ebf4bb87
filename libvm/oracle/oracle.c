/* The events that move an object's owner: stores, which the collector's barrier shows whoever makes
 * them; and returns, throws and native calls, which the engine's hooks show. */
#include "oracle/oracle.h"
#include "jdk/host.h"
#include "oracle/shadows.h"
#include "oracle/sites.h"
#include "runtime/options.h"
#include "runtime/plugins.h"
#include "trace/tracer.h"
#include <errno.h>
#include <jvmkit/descriptor.h>

static FILE *file;
static char *file_name;
static const VmGcPlugin *collector; /* the one that vm_gc wraps */

static _Thread_local uint32_t depth;  /* of the newest frame */
static _Thread_local bool is_cloning; /* the stores go into an object that has no shadow yet */

static void on_store(VmObject *holder, VmRef *slots, size_t count)
{
    uint32_t owner = shadow_depth(holder);

    for (size_t i = 0; i < count && !is_cloning; i++)
        shadow_lower(vm_decode(slots[i]), owner);
}

static void *on_enter(G_GNUC_UNUSED VmThread *thread, VmMethod *method,
                      G_GNUC_UNUSED const VmValue *slots)
{
    is_cloning = false;
    depth++;
    return method;
}

static bool has_java_caller(const VmThread *thread)
{
    VmFrame frame = {0};

    vm_engine->next_frame(thread->entry, &frame);
    return vm_engine->next_frame(thread->entry, &frame);
}

static void on_leave(VmThread *thread, void *context, VmValue result)
{
    const VmMethod *method = context;
    VmObject *object = vm_decode(vm_failed(thread)                           ? thread->exception
                                 : cf_type_is_reference(method->return_type) ? result.ref
                                                                             : 0);

    depth--;
    if (object)
        shadow_lower(object, has_java_caller(thread) ? depth : SHARED_DEPTH);
}

/* The inner arrays of a multianewarray belong to its site too. */
static void adopt(const VmObject *object, uint32_t site, bool is_nest)
{
    const VmClass *cls = vm_class_of(object);

    shadow_begin(object, site,
                 cls->has_finalizer || cls->shape == VM_SHAPE_REFERENCE ? SHARED_DEPTH : depth);
    if (!is_nest || cls->shape != VM_SHAPE_OBJECT_ARRAY)
        return;
    for (int32_t i = 0; i < vm_array_length(object) && vm_array_load(object, (size_t)i); i++)
        adopt(vm_array_load(object, (size_t)i), site, true);
}

static void on_allocate(VmThread *thread, VmObject *object)
{
    adopt(object, site_here(thread, vm_class_of(object)), true);
}

typedef enum { KEEPS_ARGUMENTS, KEEPS_NOTHING, ALLOCATES, CLONES } Native;

/* A native method shares its arguments, but for these, whose every store the barrier sees. */
static Native kind_of(const LkMethod *method)
{
    static const struct {
        const char *cls, *name; /* a NULL name stands for the rest */
        Native kind;
    } rows[] = {
        {"java/lang/System", "arraycopy", KEEPS_NOTHING},
        {"java/lang/System", "identityHashCode", KEEPS_NOTHING},
        {"java/lang/Object", "clone", CLONES},
        {"java/lang/Object", "getClass", KEEPS_NOTHING},
        {"java/lang/Object", "hashCode", KEEPS_NOTHING},
        {"java/lang/Class", "isInstance", KEEPS_NOTHING},
        {"java/lang/Throwable", "fillInStackTrace", KEEPS_NOTHING},
        {"java/lang/ref/Reference", "refersTo0", KEEPS_NOTHING},
        {"java/lang/reflect/Array", "getLength", KEEPS_NOTHING},
        {"java/lang/reflect/Array", "newArray", ALLOCATES},
        {"jdk/internal/misc/Unsafe", "allocateInstance", ALLOCATES},
        {"jdk/internal/misc/Unsafe", "throwException", KEEPS_ARGUMENTS},
        {"jdk/internal/misc/Unsafe", NULL, KEEPS_NOTHING},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if ((!rows[i].name || g_str_equal(rows[i].name, method->name->text)) &&
            g_str_equal(rows[i].cls, method->owner->name->text))
            return rows[i].kind;
    return KEEPS_ARGUMENTS;
}

static void share_arguments(const VmMethod *method, const VmValue *args)
{
    if (!vm_is_static(method))
        shadow_lower(vm_decode(args++->ref), SHARED_DEPTH);
    for (CfParameters p = cf_parameters(lk_text(method->lk.descriptor)); cf_parameters_next(&p);
         args += cf_type_slots(p.type.bytes[0]))
        if (cf_type_is_reference(p.type.bytes[0]))
            shadow_lower(vm_decode(args->ref), SHARED_DEPTH);
}

static VmValue call_native(VmThread *thread, VmMethod *method, VmValue *args)
{
    Native kind = kind_of(&method->lk);

    if (kind == KEEPS_ARGUMENTS)
        share_arguments(method, args);
    is_cloning = kind == CLONES;
    VmValue result = vm_call_native(thread, method, args);
    is_cloning = false;
    const VmObject *object = kind >= ALLOCATES && !vm_failed(thread) ? vm_decode(result.ref) : NULL;
    if (object && vm_engine->next_frame(thread->entry, &(VmFrame){0}))
        adopt(object, site_here(thread, vm_class_of(object)), false);
    return result;
}

/* An intrinsic that gives a reference may have made the object. */
static bool allows_intrinsic(const VmMethod *method)
{
    return !cf_type_is_reference(method->return_type);
}

static bool create(const VmHeapConfig *config, GError **error)
{
    return shadows_create(config->reserved, error) && collector->create(config, error);
}

static VmSpan allocate(size_t least, size_t wanted)
{
    VmSpan span = collector->allocate(least, wanted);

    if (span.start)
        shadows_clear(span);
    return span;
}

static bool can_host(const VmGcPlugin *gc)
{
    return gc->keeps_addresses && !gc->barrier;
}

static bool hosts_long_runs(const VmGcPlugin *gc)
{
    return can_host(gc) && gc->collect;
}

char *vm_oracle_collector(void)
{
    return vm_find_collector(hosts_long_runs);
}

static bool fail_to_write(GError **error)
{
    return vm_option_fail(error, "--escape-oracle=%s: cannot write: %s", file_name,
                          g_strerror(errno));
}

static void write_file(void)
{
    g_autoptr(GError) error = NULL;

    sites_write(file);
    if (ferror(file) | fclose(file)) {
        fail_to_write(&error);
        vm_print_error(error);
    }
}

bool vm_oracle_start(const char *path, GError **error)
{
    static const VmHooks hooks = {.enter = on_enter,
                                  .leave = on_leave,
                                  .allocate = on_allocate,
                                  .call_native = call_native,
                                  .allows_intrinsic = allows_intrinsic};
    static const VmBarrier barrier = {VM_BARRIER_CALL, .after_store = on_store};
    static VmGcPlugin wrapper;

    if (vm_tracer_is_wanted())
        return vm_option_fail(error, "--escape-oracle goes with neither --trace nor --step");
    if (!can_host(vm_gc))
        return vm_option_fail(error,
                              "--gc=%s: --escape-oracle needs a collector that moves no object and "
                              "has no barrier; leave out --gc",
                              vm_gc->info.name);
    file_name = g_strdup(path);
    file = fopen(path, "we");
    if (!file)
        return fail_to_write(error);
    collector = vm_gc;
    wrapper = *collector;
    wrapper.barrier = &barrier;
    wrapper.create = create;
    wrapper.allocate = allocate;
    vm_gc = &wrapper;
    vm_engine->set_hooks(&hooks);
    atexit(write_file);
    return true;
}
