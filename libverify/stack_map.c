/* The StackMapTable attribute (JVMS 4.7.4). A frame that adds no locals shares its array. */
#include "frame.h"
#include <jvmkit/reader.h>
#include <jvmkit/vocabulary.h>

typedef struct {
    VfVerifier *v;
    CfReader in;
    VfFrame frame; /* the one being read, which starts as the one before */
} MapReader;

/* For a map that can be read, but does not fit the code. */
static void reject_misfit(MapReader *reader, const char *problem)
{
    vf_malformed(reader->v, "StackMapTable format error: %s",
                 reader->in.failed ? "access beyond the end of attribute" : problem);
    reader->v->has_unreadable_map |= reader->in.failed;
}

static void reject_format(MapReader *reader, const char *problem)
{
    reject_misfit(reader, problem);
    reader->v->has_unreadable_map = true;
}

static VfType read_type(MapReader *reader)
{
    VfVerifier *v = reader->v;
    uint8_t tag = cf_read_u1(&reader->in);

    reader->frame.this_is_uninitialized |= tag == VF_UNINITIALIZED_THIS;
    if (tag < CF_ITEM_OBJECT)
        return tag;
    if (tag > CF_ITEM_UNINITIALIZED) {
        reject_format(reader, "bad verification type");
        return VF_TOP;
    }
    uint16_t operand = cf_read_u2(&reader->in);
    if (tag == CF_ITEM_OBJECT && cf_tag(v->file, operand) == CF_TAG_CLASS)
        return vf_class_type(&v->types, operand);
    if (tag == CF_ITEM_UNINITIALIZED && operand < v->code->length &&
        v->marks[operand] & VF_STARTS_NEW)
        return VF_UNINITIALIZED | operand;
    if (tag == CF_ITEM_OBJECT)
        reject_format(reader, "bad class index");
    else
        reject_misfit(reader, "bad offset for Uninitialized");
    return VF_TOP;
}

/* Replaces `*types` by its first `*slots`, followed by `count` values from the attribute. */
static void read_types(MapReader *reader, VfType **types, uint32_t *slots, uint32_t count,
                       uint32_t limit)
{
    VfType *longer = vf_alloc(reader->v, (*slots + 2 * count) * sizeof(VfType));

    if (!longer)
        return;
    if (*slots)
        memcpy(longer, *types, *slots * sizeof(VfType));
    *types = longer;
    while (count--) {
        VfType type = longer[(*slots)++] = read_type(reader);

        if (vf_is_wide(type))
            longer[(*slots)++] = vf_high_half(type);
    }
    if (*slots > limit)
        reject_misfit(reader, "bad type array size");
}

static void read_locals(MapReader *reader, uint32_t count)
{
    read_types(reader, &reader->frame.locals, &reader->frame.local_count, count,
               reader->v->code->max_locals);
}

static void read_stack(MapReader *reader, uint32_t count)
{
    read_types(reader, &reader->frame.stack, &reader->frame.depth, count,
               reader->v->code->max_stack);
}

static void chop_locals(MapReader *reader, uint32_t count)
{
    VfFrame *frame = &reader->frame;

    for (; count && frame->local_count; count--)
        frame->local_count -= 1 + vf_is_high_half(frame->locals[frame->local_count - 1]);
    if (count)
        reject_misfit(reader, "bad type array size");
    if (!frame->this_is_uninitialized)
        return;
    vf_spend(reader->v, frame->local_count);
    frame->this_is_uninitialized = false;
    for (uint32_t i = 0; i < frame->local_count; i++)
        frame->this_is_uninitialized |= frame->locals[i] == VF_UNINITIALIZED_THIS;
}

/* Gives the frame's offset_delta. */
static uint32_t read_frame(MapReader *reader)
{
    uint8_t kind = cf_read_u1(&reader->in);
    uint32_t delta = kind < CF_FRAME_RESERVED ? kind % CF_FRAME_ONE_ITEM : cf_read_u2(&reader->in);

    reader->frame.depth = 0;
    switch (kind) {
    case CF_FRAME_ONE_ITEM ... CF_FRAME_RESERVED - 1:
    case CF_FRAME_ONE_ITEM_EXTENDED:
        read_stack(reader, 1);
        break;
    case CF_FRAME_RESERVED ... CF_FRAME_ONE_ITEM_EXTENDED - 1:
        reject_format(reader, "reserved frame type");
        break;
    case CF_FRAME_CHOP ... CF_FRAME_SAME_EXTENDED - 1:
        chop_locals(reader, CF_FRAME_SAME_EXTENDED - kind);
        break;
    case CF_FRAME_APPEND ... CF_FRAME_FULL - 1:
        read_locals(reader, kind - CF_FRAME_SAME_EXTENDED);
        break;
    case CF_FRAME_FULL:
        reader->frame = (VfFrame){0};
        read_locals(reader, cf_read_u2(&reader->in));
        if (!reader->v->fault)
            read_stack(reader, cf_read_u2(&reader->in));
        break;
    default:
        break;
    }
    return delta;
}

static void read_frames(MapReader *reader, const VfFrame **frame_at)
{
    VfVerifier *v = reader->v;
    uint32_t count = cf_read_u2(&reader->in), bci = UINT32_MAX;
    VfFrame *frames = vf_alloc_bounded(v, MIN(count, v->code->length) * sizeof *frames);

    for (uint32_t i = 0; i < count; i++) {
        bci += read_frame(reader) + 1;
        if (reader->in.failed)
            break;
        if (v->fault)
            return;
        if (!vf_starts_instruction(v, bci)) {
            if (vf_reject(v, "StackMapTable error: bad offset"))
                vf_explain(v, "Frame %u is for index %u, where no instruction starts.", i, bci);
            return;
        }
        reader->frame.bci = bci;
        frames[i] = reader->frame;
        frame_at[bci] = &frames[i];
    }
    if (!cf_reader_done(&reader->in))
        reject_format(reader, "wrong attribute size");
}

const VfFrame **vf_read_stack_map(VfVerifier *v)
{
    const CfAttribute *table = cf_attribute_find(v->code->attributes, CF_ATTR_STACK_MAP_TABLE);

    if (!table || !table->length)
        return NULL;
    const VfFrame **frame_at = vf_alloc_bounded(v, v->code->length * sizeof *frame_at);
    MapReader reader = {v, cf_attribute_reader(table), v->frame};
    reader.frame.locals = vf_save_locals(v);
    read_frames(&reader, frame_at);
    return frame_at;
}
