/* The records of sites, as strings of LEB128 numbers.
 *
 *   site:    kind, [4 bytes of handler], frame, [reason, bci], roots, virtual objects
 *   frame:   method, bci, depth << 2 | resume, outer frame + 1, count, values
 *   value:   payload << 3 | tag
 *
 * A frame whose values lie where they did at its last site is written only once. */
#include "code.h"
#include <jvmkit/gc.h>

typedef enum { DEAD, NARROW_IN, WIDE_IN, REFERENCE_IN, SMALL_NUMBER, NUMBER, ROOT, VIRTUAL } Tag;
enum { TAG_BITS = 3, LONGEST_NUMBER = 10 };

typedef struct {
    uint32_t start, length;
} Span;

struct SiteWriter {
    CodeHost host;
    Locator locate;
    void *generator;
    uint8_t *bytes;
    uint32_t length, capacity;
    Span *last_frames; /* by the id of the state */
    Span last_guard;
    GPtrArray *virtuals; /* of the present site */
};

SiteWriter *site_writer_new(IrGraph *graph, CodeHost host, Locator locate, void *generator)
{
    SiteWriter *writer = ir_array(graph, SiteWriter, 1);

    *writer = (SiteWriter){.host = host, .locate = locate, .generator = generator};
    writer->last_frames = ir_array(graph, Span, graph->state_count);
    writer->virtuals = g_ptr_array_new();
    return writer;
}

uint8_t *site_writer_finish(SiteWriter *writer)
{
    g_ptr_array_unref(writer->virtuals);
    return g_realloc(writer->bytes, writer->length);
}

static void put(SiteWriter *w, uint64_t number)
{
    if (w->length + LONGEST_NUMBER > w->capacity)
        w->bytes = g_realloc(w->bytes, w->capacity = w->capacity * 2 + 1024);
    for (; number >= 0x80; number >>= 7)
        w->bytes[w->length++] = (uint8_t)(number | 0x80);
    w->bytes[w->length++] = (uint8_t)number;
}

static uint64_t take(const uint8_t **at)
{
    uint64_t number = 0;

    for (uint32_t shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static void put_tagged(SiteWriter *w, Tag tag, uint64_t payload)
{
    put(w, payload << TAG_BITS | tag);
}

static void put_constant(SiteWriter *w, const IrNode *constant)
{
    uint64_t bits =
        constant->type == IR_INT ? (uint32_t)constant->value : (uint64_t)constant->value;

    if (constant->type == IR_REF && constant->object) {
        put_tagged(w, ROOT, vm_narrow(w->host.root_of(w->host.context, constant->object)));
    } else if (bits <= UINT32_MAX) {
        put_tagged(w, SMALL_NUMBER, bits);
    } else {
        put_tagged(w, NUMBER, 0);
        put(w, bits);
    }
}

static void put_value(SiteWriter *w, IrNode *value)
{
    guint index = w->virtuals->len;

    if (ir_is_constant(value)) {
        put_constant(w, value);
    } else if (value->op == IR_VIRTUAL) {
        if (!g_ptr_array_find(w->virtuals, value, &index))
            g_ptr_array_add(w->virtuals, value);
        put_tagged(w, VIRTUAL, index);
    } else {
        put_tagged(w,
                   value->type == IR_REF        ? REFERENCE_IN
                   : ir_slots(value->type) == 2 ? WIDE_IN
                                                : NARROW_IN,
                   w->locate(w->generator, value));
    }
}

static void put_values(SiteWriter *w, IrNode *const *values, uint32_t count)
{
    put(w, count);
    for (uint32_t i = 0, dead = 0; i < count; i++) {
        if (values[i]) {
            put_value(w, values[i]);
        } else if (i + 1 < count && !values[i + 1]) {
            dead++;
        } else {
            put_tagged(w, DEAD, dead);
            dead = 0;
        }
    }
}

/* Takes back what has been written from `start` on if it repeats `last`. Returns where it is. */
static uint32_t share(SiteWriter *w, uint32_t start, Span *last)
{
    Span now = {start, w->length - start};

    if (now.length == last->length &&
        memcmp(w->bytes + now.start, w->bytes + last->start, now.length) == 0)
        w->length = start;
    else
        *last = now;
    return last->start;
}

static uint32_t put_frame(SiteWriter *w, const IrState *state)
{
    uint32_t outer = state->outer ? put_frame(w, state->outer) + 1 : 0, start = w->length;

    put(w, w->host.index_of(w->host.context, state->method));
    put(w, state->bci);
    put(w, (uint32_t)state->depth << 2 | state->resume);
    put(w, outer);
    put_values(w, state->values, state->count);
    return share(w, start, &w->last_frames[state->id]);
}

/* An object may name further ones, so the list has an end mark in place of a count. */
static void put_virtuals(SiteWriter *w)
{
    for (guint i = 0; i < w->virtuals->len; i++) {
        const IrNode *object = w->virtuals->pdata[i];
        put(w, vm_narrow(vm_class(object->cls)));
        put(w, (uint64_t)object->value);
        put(w, (uint64_t)object->kind);
        put_values(w, object->inputs, object->input_count);
    }
    put(w, 0);
    g_ptr_array_set_size(w->virtuals, 0);
}

uint32_t site_write(SiteWriter *w, SiteKind kind, const IrNode *node, const LiveRoot *roots,
                    uint32_t root_count)
{
    uint32_t frame = put_frame(w, node->state), start = w->length;

    put(w, kind);
    for (size_t i = 0; kind == SITE_HANDLED && i < sizeof(uint32_t); i++)
        put(w, 0);
    put(w, frame);
    if (kind == SITE_GUARD) {
        put(w, node->cause.reason);
        put(w, node->cause.bci);
    }
    put(w, root_count);
    for (uint32_t i = 0; i < root_count; i++)
        put(w, roots[i].location << 2 | roots[i].kind);
    put_virtuals(w);
    return kind == SITE_GUARD ? share(w, start, &w->last_guard) : start;
}

void site_set_handler(SiteWriter *w, uint32_t record, uint32_t offset)
{
    memcpy(w->bytes + record + 1, &offset, sizeof offset);
}

bool site_find(const Compiled *code, uintptr_t address, SiteInfo *info)
{
    uint32_t offset = (uint32_t)(address - (uintptr_t)code->start);
    const Site *site = code->sites;

    for (uint32_t left = code->site_count; left > 1; left -= left / 2)
        site += site[left / 2].offset <= offset ? left / 2 : 0;
    if (!code->site_count || site->offset != offset)
        return false;
    const uint8_t *at = code->records + site->record;
    *info = (SiteInfo){.kind = *at++};
    if (info->kind == SITE_HANDLED) {
        memcpy(&info->handler, at, sizeof info->handler);
        at += sizeof info->handler;
    }
    info->frame = code->records + take(&at);
    if (info->kind == SITE_GUARD) {
        info->reason = (IrReason)take(&at);
        info->cause_bci = (uint32_t)take(&at);
    }
    info->rest = at;
    return true;
}

static void show(void *visitor, VmRef *slot)
{
    ((VmVisitor *)visitor)->visit(visitor, slot);
}

void site_visit_roots(const SiteInfo *info, uintptr_t *return_slot, VmVisitor *visitor)
{
    const uint8_t *at = info->rest;

    for (uint64_t count = take(&at); count--;) {
        uint64_t root = take(&at), *word = location_in(return_slot, (Location)(root >> 2));
        VmRef ref = (root & 3) == HOLDS_ADDRESS ? vm_encode((const VmObject *)*word) : (VmRef)*word;
        if ((root & 3) == HOLDS_OWN_OBJECT && vm_is_on_stack(ref))
            vm_scan_object(NULL, vm_decode(ref), vm_class_of(vm_decode(ref)), show, visitor);
        show(visitor, (root & 3) == HOLDS_ADDRESS ? &ref : (VmRef *)word);
        if ((root & 3) == HOLDS_ADDRESS)
            *word = (uintptr_t)vm_decode(ref);
    }
}

FrameInfo frame_read(const Compiled *code, const uint8_t *frame)
{
    FrameInfo info = {.method = code->methods[take(&frame)]};

    info.bci = (uint32_t)take(&frame);
    info.depth = (uint32_t)take(&frame);
    info.resume = info.depth & 3;
    info.depth >>= 2;
    uint64_t outer = take(&frame);
    info.outer = outer ? code->records + outer - 1 : NULL;
    info.count = (uint32_t)take(&frame);
    info.values = frame;
    return info;
}

FrameValue value_read(ValueReader *reader)
{
    uint64_t word = reader->dead ? (uint64_t)(reader->dead - 1) << TAG_BITS : take(&reader->at),
             payload = word >> TAG_BITS;
    const uint64_t *held = location_in(reader->return_slot, (Location)payload);

    switch ((Tag)(word & ((1 << TAG_BITS) - 1))) {
    case NARROW_IN:
        return (FrameValue){VALUE_NUMBER, vm_int((int32_t)*held)};
    case WIDE_IN:
        return (FrameValue){VALUE_NUMBER, {.bits = *held}};
    case REFERENCE_IN:
        return (FrameValue){VALUE_REFERENCE, vm_ref((VmRef)*held)};
    case SMALL_NUMBER:
        return (FrameValue){VALUE_NUMBER, {.bits = payload}};
    case NUMBER:
        return (FrameValue){VALUE_NUMBER, {.bits = take(&reader->at)}};
    case ROOT:
        return (FrameValue){VALUE_REFERENCE, vm_ref(*(const VmRef *)vm_widen((uint32_t)payload))};
    case VIRTUAL:
        return (FrameValue){VALUE_VIRTUAL, {.bits = payload}};
    default:
        reader->dead = (uint32_t)payload;
        return (FrameValue){VALUE_DEAD, VM_VOID};
    }
}

void virtuals_begin(const SiteInfo *info, ValueReader *reader)
{
    reader->at = info->rest;
    for (uint64_t count = take(&reader->at); count--;)
        take(&reader->at);
}

bool virtual_read(ValueReader *reader, VirtualInfo *info)
{
    info->cls = vm_widen((uint32_t)take(&reader->at));
    if (!info->cls)
        return false;
    info->locks = (uint32_t)take(&reader->at);
    info->kind = (char)take(&reader->at);
    info->count = (uint32_t)take(&reader->at);
    return true;
}
