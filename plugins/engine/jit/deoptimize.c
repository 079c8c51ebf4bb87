/* Leaving a compiled frame for the interpreter.
 *
 * The frame's values are read and rooted, and it is dropped. Objects that it never allocated are
 * made, and the interpreter gets a frame for each method that was inlined. Their result is the
 * compiled frame's, so no stack is ever rewritten. */
#include "jit.h"
#include <jvmkit/descriptor.h>

enum { LEAST_CACHED = -128 };

typedef struct {
    FrameInfo info;
    guint first; /* in Rebuild.values */
    VmValue *fp;
} Frame;

typedef struct {
    VirtualInfo info;
    guint first;
    VmHandle object;
    const VmObject *on_stack; /* what it is a copy of, if the frame had it on the stack */
    uint32_t status;
} Virtual;

typedef struct {
    VmThread *thread;
    GArray *frames; /* the outermost first */
    GArray *virtuals;
    GArray *values; /* of FrameValue, where a reference is a handle */
    const char *identity;
    uintptr_t area_start, area_size; /* where the frame has its objects */
} Rebuild;

static void add_value(const Rebuild *r, FrameValue value)
{
    if (value.kind == VALUE_REFERENCE)
        value.value.bits = (uintptr_t)vm_root(r->thread, vm_decode(value.value.ref));
    g_array_append_val(r->values, value);
}

static guint read_values(const Rebuild *r, ValueReader *reader, uint32_t count,
                         const VmClass *owner)
{
    guint first = r->values->len;

    if (owner->is_mortal)
        vm_root(r->thread, vm_mirror(owner));
    while (count--)
        add_value(r, value_read(reader));
    return first;
}

static void read_frames(const Rebuild *r, const Compiled *code, const uint8_t *record,
                        uintptr_t *slot)
{
    Frame frame = {.info = frame_read(code, record)};

    if (frame.info.outer)
        read_frames(r, code, frame.info.outer, slot);
    frame.first = read_values(r, &(ValueReader){frame.info.values, slot, 0}, frame.info.count,
                              vm_method_owner(frame.info.method));
    g_array_append_val(r->frames, frame);
}

static void read_virtuals(const Rebuild *r, const SiteInfo *site, uintptr_t *slot)
{
    ValueReader reader = {.return_slot = slot};
    Virtual object = {0};

    for (virtuals_begin(site, &reader); virtual_read(&reader, &object.info);) {
        object.first = read_values(r, &reader, object.info.count, object.info.cls);
        g_array_append_val(r->virtuals, object);
    }
}

static Frame *top_frame(const Rebuild *r)
{
    return &g_array_index(r->frames, Frame, r->frames->len - 1);
}

/* The call has returned, so the frame goes on after it with its result. */
static void finish_call(const Rebuild *r, uint64_t result)
{
    FrameInfo *frame = &top_frame(r)->info;
    CfInstruction call;

    cf_decode(frame->method->code, frame->bci, &call);
    CfStackEffect effect = cf_stack_effect(frame->method->lk.owner->file, &call);
    add_value(r,
              (FrameValue){effect.type == 'L' ? VALUE_REFERENCE : VALUE_NUMBER, {.bits = result}});
    frame->count += effect.pushes != 0;
    frame->bci += call.length;
}

static VmValue value_at(const Rebuild *r, guint index)
{
    FrameValue held = g_array_index(r->values, FrameValue, index);

    if (held.kind == VALUE_VIRTUAL)
        return vm_ref(*g_array_index(r->virtuals, Virtual, held.value.bits).object);
    return held.kind == VALUE_REFERENCE ? vm_ref(*(VmHandle)held.value.bits) : held.value;
}

/* The library's own box, as valueOf would have given it; or NULL. */
static VmObject *cached_box(const Rebuild *r, const Virtual *box)
{
    VmValue value = value_at(r, box->first);
    const VmObject *cache = vm_decode(value_at(r, box->first + 1).ref);
    uint64_t index =
        (uint64_t)(ir_field_at(&box->info.cls->lk, 0)->descriptor->text[0] == 'J' ? value.j
                                                                                  : value.i) -
        (uint64_t)LEAST_CACHED;

    return index < (uint64_t)vm_array_length(cache) ? vm_array_load(cache, index) : NULL;
}

/* The descriptor's first character, and the offset. */
static char place_of(const VmClass *cls, uint32_t index, size_t *offset)
{
    const LkField *field = vm_is_array(cls) ? NULL : ir_field_at(&cls->lk, index);

    *offset = field ? field->offset : VM_ARRAY_DATA_OFFSET + ((size_t)index << cls->element_shift);
    return field ? field->descriptor->text[0] : cls->element_type;
}

static void fill_virtual(const Rebuild *r, const Virtual *virtual)
{
    size_t offset;

    for (uint32_t i = 0; i < virtual->info.count; i++) {
        char type = place_of(virtual->info.cls, i, &offset);
        vm_store(vm_deref(virtual->object), offset, type, value_at(r, virtual->first + i), false);
    }
}

static void lock_virtual(const Rebuild *r, const Virtual *virtual)
{
    for (uint32_t i = 0; i < virtual->info.locks; i++)
        vm_lock(r->thread, vm_deref(virtual->object), (const VmValue *)r->identity);
}

/* The interpreter may let them escape, so the frame's objects on the stack are copied to the heap.
 */
static void read_stack_object(const Rebuild *r, const VmObject *object)
{
    VmClass *cls = vm_class_of(object);
    Virtual copy = {{cls, .count = vm_is_array(cls) ? (uint32_t)vm_array_length(object)
                                                    : ir_field_count(&cls->lk)},
                    r->values->len,
                    .on_stack = object,
                    .status = object->status};
    size_t offset;

    for (guint i = 0; i < r->virtuals->len; i++)
        if (g_array_index(r->virtuals, Virtual, i).on_stack == object)
            return;
    for (uint32_t i = 0; i < copy.info.count; i++) {
        char type = place_of(cls, i, &offset);
        add_value(r, (FrameValue){cf_type_is_reference(type) ? VALUE_REFERENCE : VALUE_NUMBER,
                                  vm_load(object, offset, type)});
    }
    g_array_append_val(r->virtuals, copy);
}

static void read_stack_objects(const Rebuild *r)
{
    for (guint i = 0, count = r->values->len; i < count; i++) {
        const VmObject *object = g_array_index(r->values, FrameValue, i).kind == VALUE_REFERENCE
                                     ? vm_decode(value_at(r, i).ref)
                                     : NULL;
        if (vm_is_on_stack(vm_encode(object)) && (uintptr_t)object - r->area_start < r->area_size)
            read_stack_object(r, object);
    }
}

/* The copy takes over the hash and the lock. */
static void replace_stack_object(const Rebuild *r, const Virtual *copy)
{
    VmRef old = vm_encode(copy->on_stack);

    atomic_fetch_or(&vm_deref(copy->object)->status, copy->status);
    for (VmLock *lock = r->thread->lock_base; lock < r->thread->lock_top; lock++)
        lock->object = lock->object == old ? *copy->object : lock->object;
    for (guint i = 0; i < r->values->len; i++) {
        FrameValue *held = &g_array_index(r->values, FrameValue, i);
        if (held->kind == VALUE_REFERENCE && value_at(r, i).ref == old)
            held->value.bits = (uintptr_t)copy->object;
    }
}

static VmObject *object_for(const Rebuild *r, Virtual *virtual)
{
    VirtualInfo *info = &virtual->info;
    bool may_be_real = info->kind == IR_REAL || info->kind == IR_REAL_OR_BOXED,
         is_box = info->kind == IR_BOXED || info->kind == IR_REAL_OR_BOXED;
    VmObject *existing =
        may_be_real ? vm_decode(value_at(r, virtual->first + --info->count).ref) : NULL;

    existing = existing || !is_box ? existing : cached_box(r, virtual);
    info->count = existing ? 0 : is_box ? 1 : info->count;
    info->kind = 0;
    if (existing)
        return existing;
    return vm_is_array(info->cls) ? vm_new_array(r->thread, info->cls, (int32_t)info->count)
                                  : vm_new(r->thread, info->cls);
}

/* The runtime frees a reserve as it throws OutOfMemoryError, so a second try is worth while. The
 * frames then get that error. Copies of stack objects come last, but are wanted first. */
static bool allocate_virtuals(const Rebuild *r, VmHandle pending)
{
    VmThread *thread = r->thread;

    for (guint i = r->virtuals->len; i-- && !vm_failed(thread);) {
        Virtual *virtual = &g_array_index(r->virtuals, Virtual, i);
        VmObject *object = object_for(r, virtual);
        if (!object) {
            *pending = thread->exception;
            thread->exception = 0;
            object = object_for(r, virtual);
        }
        virtual->object = vm_root(thread, object);
        if (object && virtual->on_stack)
            replace_stack_object(r, virtual);
    }
    return !vm_failed(thread);
}

static bool is_frame_lock(const Rebuild *r, const VmLock *lock, uint32_t frame_count)
{
    return (uintptr_t)lock->frame - (uintptr_t)r->identity < frame_count;
}

/* Without their objects the frames cannot run even their handlers, so the error ends them all. */
static void abandon_frames(const Rebuild *r)
{
    VmThread *thread = r->thread;

    for (VmLock *lock = thread->lock_top; lock-- > thread->lock_base;)
        if (is_frame_lock(r, lock, r->frames->len))
            vm_unlock(thread, vm_decode(lock->object));
    g_array_set_size(r->frames, 0);
}

static void make_objects(const Rebuild *r)
{
    VmThread *thread = r->thread;
    VmHandle pending = vm_root(thread, vm_decode(thread->exception));

    thread->exception = 0;
    if (!allocate_virtuals(r, pending)) {
        abandon_frames(r);
        return;
    }
    for (guint i = 0; i < r->virtuals->len; i++)
        fill_virtual(r, &g_array_index(r->virtuals, Virtual, i));
    for (guint i = 0; i < r->virtuals->len; i++)
        lock_virtual(r, &g_array_index(r->virtuals, Virtual, i));
    thread->exception = *pending;
}

static Op *op_for(const Code *code, const FrameInfo *frame, bool is_top)
{
    uint32_t index =
        frame->resume == IR_ENTERED ? 0 : ((const uint32_t *)vm_widen(code->op_of_bci))[frame->bci];
    OpKind kind = code->info[index].kind;
    Op *op = (Op *)&code->ops[index];

    /* Better code for the loop may be waiting. */
    if (kind == OP_COUNT_TURN && is_top)
        op->k = 0;
    return op + (kind == OP_INTRINSIC || (kind == OP_COUNT_TURN && !is_top));
}

static Resume push_frames(const Rebuild *r, VmValue *fp)
{
    Resume place = {NULL, NULL};

    for (guint n = 0; n < r->frames->len; n++) {
        Frame *frame = &g_array_index(r->frames, Frame, n);
        interp_entry(r->thread, frame->info.method);
        const Code *code = interp_unfused_code(r->thread, frame->info.method);
        *header_of(fp) = n ? (Header){place.fp, vm_narrow(place.op), vm_narrow(code->ops)}
                           : interp_first_header(fp, code->ops);
        memset(fp, 0, (code->frame_size - HEADER_SLOTS) * sizeof *fp);
        for (uint32_t i = 0; i < frame->info.count; i++)
            fp[i + (i > code->monitor ? SPARE_REGISTERS - 1 : 0)] = value_at(r, frame->first + i);
        if (frame->info.resume == IR_THROWN)
            r->thread->exception = fp[code->monitor + SPARE_REGISTERS].ref;
        place = (Resume){op_for(code, &frame->info, n + 1 == r->frames->len), frame->fp = fp};
        fp += code->frame_size;
    }
    for (VmLock *lock = r->thread->lock_base; lock < r->thread->lock_top; lock++)
        if (is_frame_lock(r, lock, r->frames->len))
            lock->frame =
                g_array_index(r->frames, Frame, (const char *)lock->frame - r->identity).fp;
    return place;
}

static void account(VmThread *thread, Compiled *code, const SiteInfo *site)
{
    FrameInfo frame = frame_read(code, site->frame);
    bool is_unhandled = site->kind == SITE_UNCAUGHT && vm_failed(thread);

    totals.deoptimized++;
    report_deoptimized(code, frame.method, site->kind == SITE_GUARD ? site->cause_bci : frame.bci,
                       site->kind == SITE_GUARD      ? ir_reason_names[site->reason]
                       : vm_failed(thread)           ? "exception"
                       : code->state == CODE_INVALID ? "invalid"
                                                     : "replaced");
    if (site->kind == SITE_GUARD) {
        interp_entry(thread, frame.method);
        note_trap(code, frame.method, site->cause_bci, site->reason);
    }
    for (const uint8_t *at = site->frame; is_unhandled && at; at = frame.outer) {
        frame = frame_read(code, at);
        if (frame.method->code->handler_count || frame.method->lk.access & CF_ACC_SYNCHRONIZED)
            note_trap(code, frame.method, 0, IR_REASON_EXCEPTION);
    }
}

/* Its op is NULL when no frame is left, and the pending exception goes to the caller. */
static Resume rebuild(VmThread *thread, uintptr_t *slot, Compiled *code)
{
    VM_SCOPE(thread);
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame)),
                      virtuals = g_array_new(FALSE, FALSE, sizeof(Virtual));
    g_autoptr(GArray) values = g_array_sized_new(FALSE, FALSE, sizeof(FrameValue), 32);
    const Rebuild r = {thread,
                       frames,
                       virtuals,
                       values,
                       frame_identity(thread->entry, slot, code),
                       (uintptr_t)slot + thread->stack_area_offset,
                       code->frame_size + sizeof *slot};
    SiteInfo site;

    site_find(code, return_address(slot), &site);
    account(thread, code, &site);
    read_frames(&r, code, site.frame, slot);
    if (top_frame(&r)->info.resume == IR_DURING && !vm_failed(thread))
        finish_call(&r, *location_in(slot, RESULT_LOCATION));
    read_virtuals(&r, &site, slot);
    read_stack_objects(&r);
    if (site.kind == SITE_LOCK)
        vm_unlock(thread, vm_decode(thread->lock_top[-1].object));
    if (top_frame(&r)->info.resume == IR_ENTERED && vm_failed(thread))
        g_array_set_size(frames, frames->len - 1);
    thread->entry->slots = (VmValue *)caller_slot(slot, code);
    if (virtuals->len && frames->len)
        make_objects(&r);
    return push_frames(&r, thread->stack_top + HEADER_SLOTS);
}

static VmValue interpret(VmThread *thread, Resume place)
{
    VmValue *top = thread->stack_top;
    VmEntry entry = {.previous = thread->entry};

    thread->entry = &entry;
    place = resume_frame(thread, place);
    VmValue result = place.op->run(place.op, place.fp, thread);
    thread->entry = entry.previous;
    thread->stack_top = top;
    return result;
}

/* The oldest frame goes back to the interpreter that called it, so a loop that is entered and left
 * again and again does not fill the C stack. */
Continuation jit_deoptimize(VmThread *thread, uintptr_t *slot)
{
    Compiled *code = code_at_address(return_address(slot));
    uintptr_t *outer = caller_slot(slot, code);
    Resume place = rebuild(thread, slot, code);

    if (place.op && *outer != gates.leave)
        return (Continuation){interpret(thread, place).bits, outer};
    if (place.op)
        ((Activation *)thread->entry)->resume = place;
    return (Continuation){0, outer};
}
