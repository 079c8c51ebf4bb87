/* A walk finds where objects start. It may show dead ones, whose fields may dangle, so the
 * references to check are found by a trace. */
#include "observe/heap_check.h"
#include "runtime/loaders.h"
#include "runtime/log.h"
#include "runtime/options.h"
#include "runtime/plugins.h"

/* A set of 8-aligned addresses in a span. Only the pages of it that are used take memory. */
typedef struct {
    uintptr_t start, size;
    uint64_t *bits;
} AddressSet;

typedef struct {
    VmVisitor root_visitor;
    const char *moment;
    const char *root_kind;
    AddressSet classes, objects, reached;
    VmObject **waiting;
    size_t waiting_count, waiting_capacity;
    VmObject *holder; /* NULL among the roots */
} Check;

static AddressSet set_over(uintptr_t start, uintptr_t size)
{
    return (AddressSet){start, size, g_new0(uint64_t, size / 512 + 1)};
}

VM_INLINE bool is_in_range(const AddressSet *set, const void *address)
{
    return (uintptr_t)address - set->start < set->size && (uintptr_t)address % 8 == 0;
}

VM_INLINE bool contains(const AddressSet *set, const void *address)
{
    uintptr_t index = ((uintptr_t)address - set->start) / 8;

    return is_in_range(set, address) && set->bits[index / 64] >> index % 64 & 1;
}

VM_INLINE void add(const AddressSet *set, const void *address)
{
    uintptr_t index = ((uintptr_t)address - set->start) / 8;

    set->bits[index / 64] |= UINT64_C(1) << index % 64;
}

static char *describe_object(const Check *check, const VmObject *object)
{
    if (!is_in_range(&check->objects, object))
        return g_strdup_printf("%p, which is outside the heap", (const void *)object);
    if (!contains(&check->objects, object))
        return g_strdup_printf("%p, where the collector has no object", (const void *)object);
    if (!contains(&check->classes, vm_class_of(object)))
        return g_strdup_printf("%p, whose header names no loaded class", (const void *)object);
    g_autofree char *name = vm_class_name(vm_class_of(object));
    return g_strdup_printf("%s at %p", name, (const void *)object);
}

static char *find_field(const VmClass *cls, size_t offset, bool is_static)
{
    for (; cls; cls = is_static ? NULL : vm_super(cls)) {
        for (uint32_t i = 0; i < cls->lk.field_count; i++) {
            const LkField *field = cls->lk.fields[i];
            if (field->offset != offset || !(field->access & CF_ACC_STATIC) == is_static)
                continue;
            g_autofree char *owner = vm_class_name(cls);
            return g_strdup_printf("%s%s.%s", is_static ? "static " : "", owner, field->name->text);
        }
    }
    return NULL;
}

static char *describe_field(const VmObject *holder, const VmRef *slot)
{
    const VmClass *cls = vm_class_of(holder);
    size_t offset = (size_t)((const char *)slot - (const char *)holder);

    if (vm_is_array(cls))
        return g_strdup_printf("[%td]", slot - VM_ELEMENTS(VmRef, holder));
    char *name = offset < cls->lk.instance_size ? find_field(cls, offset, false)
                                                : find_field(vm_mirror_class(holder), offset, true);
    return name ? name : g_strdup_printf("offset %zu", offset);
}

G_NORETURN static void fail(const Check *check, const char *fault, const VmRef *slot)
{
    const VmObject *holder = check->holder;

    vm_fatal("--verify-heap: %s %s: holder %s, field %s, target %s", fault, check->moment,
             holder ? describe_object(check, holder) : check->root_kind,
             holder ? describe_field(holder, slot) : "none",
             describe_object(check, vm_decode(*slot)));
}

VM_INLINE void reach(Check *check, const VmRef *slot)
{
    VmObject *target = vm_decode(*slot);

    if (contains(&check->reached, target))
        return;
    if (!contains(&check->objects, target) || !contains(&check->classes, vm_class_of(target)))
        fail(check, "bad edge", slot);
    add(&check->reached, target);
    if (check->waiting_count == check->waiting_capacity) {
        check->waiting_capacity = MAX(check->waiting_capacity * 2, 1024);
        check->waiting = g_renew(VmObject *, check->waiting, check->waiting_capacity);
    }
    check->waiting[check->waiting_count++] = target;
}

static void check_root(VmVisitor *visitor, VmRef *slot)
{
    if (*slot)
        reach((Check *)visitor, slot);
}

VM_INLINE void check_field(void *context, VmRef *slot)
{
    Check *check = context;

    vm_before_load(check->holder, slot, 1);
    if (!*slot)
        return;
    reach(check, slot);
    if (vm_gc->is_remembered && !vm_gc->is_remembered(check->holder, slot))
        fail(check, "missed barrier", slot);
}

static void note_class(VmClass *cls, void *context)
{
    add(&((Check *)context)->classes, cls);
}

static void note_object(VmObject *object, void *context)
{
    Check *check = context;

    if (!is_in_range(&check->objects, object) || !contains(&check->classes, vm_class_of(object)))
        vm_fatal("--verify-heap: bad walk %s: it shows %p, which is no object of a loaded class",
                 check->moment, (void *)object);
    add(&check->objects, object);
}

void vm_check_heap(const char *moment)
{
    VmSpan heap = vm_options.heap.reserved;
    Check check = {
        .root_visitor = {check_root},
        .moment = moment,
        .classes = set_over(0, INT32_MAX),
        .objects = set_over((uintptr_t)heap.start, vm_span_size(heap)),
        .reached = set_over((uintptr_t)heap.start, vm_span_size(heap)),
    };

    vm_each_class(note_class, &check);
    vm_gc->walk(note_object, &check);
    check.root_kind = "a root";
    vm_visit_roots(NULL, &check.root_visitor);
    check.root_kind = "a weak table";
    vm_visit_weak_roots(&check.root_visitor);
    while (check.waiting_count) {
        check.holder = check.waiting[--check.waiting_count];
        vm_scan_object(NULL, check.holder, vm_class_of(check.holder), check_field, &check);
    }
    g_free(check.classes.bits);
    g_free(check.objects.bits);
    g_free(check.reached.bits);
    g_free(check.waiting);
}
