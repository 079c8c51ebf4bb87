/* jsr and ret (JVMS 4.10.2.5). After a ret, the locals that the subroutine has used keep their
 * types, and the others get back those that they had at the jsr. */
#include "inference.h"

enum { WORD_BITS = 32 };

/* Each row is the subroutine's bytecode index, then a bit for each local that it has used. */
struct VfCalls {
    uint32_t count;
    uint32_t rows[];
};

static uint32_t row_length(const VfVerifier *v)
{
    return 2 + v->code->max_locals / WORD_BITS;
}

static uint32_t count_of(const VfCalls *calls)
{
    return calls ? calls->count : 0;
}

static const uint32_t *row_of(const VfVerifier *v, const VfCalls *calls, uint32_t n)
{
    return calls->rows + (size_t)n * row_length(v);
}

static bool uses(const uint32_t *row, uint32_t local)
{
    return row[1 + local / WORD_BITS] >> local % WORD_BITS & 1;
}

/* The first row from `n` on that is for the subroutine at `entry`; else the count of rows. */
static uint32_t find_row(VfVerifier *v, const VfCalls *calls, uint32_t n, uint32_t entry)
{
    vf_spend(v, count_of(calls));
    while (n < count_of(calls) && *row_of(v, calls, n) != entry)
        n++;
    return n;
}

/* A copy with `count` rows, of which any new one is empty. NULL after a fault. */
static VfCalls *resize(VfVerifier *v, const VfCalls *calls, uint32_t count)
{
    size_t row_size = row_length(v) * sizeof(uint32_t);
    VfCalls *copy = vf_alloc(v, sizeof *copy + count * row_size);

    if (copy && calls)
        memcpy(copy->rows, calls->rows, MIN(count, calls->count) * row_size);
    if (copy)
        copy->count = count;
    return copy;
}

void vf_use_local(VfInference *inference, uint32_t index)
{
    VfVerifier *v = inference->v;
    uint32_t count = count_of(inference->calls), n = 0;

    vf_spend(v, count);
    while (n < count && uses(row_of(v, inference->calls, n), index))
        n++;
    VfCalls *copy = n < count ? resize(v, inference->calls, count) : NULL;
    if (!copy)
        return;
    for (; n < count; n++)
        copy->rows[(size_t)n * row_length(v) + 1 + index / WORD_BITS] |= 1U << index % WORD_BITS;
    inference->calls = copy;
    vf_show_to_handlers(v, index, index + 1);
}

/* Writes the rows that both have, in order, to `merged` unless that is NULL. Gives whether they
 * differ from `known`. */
static bool merge_rows(VfVerifier *v, const VfCalls *arriving, const VfCalls *known,
                       VfCalls *merged)
{
    uint32_t length = row_length(v), count = 0, from = 0;
    bool gains_bits = false;

    for (uint32_t n = 0; n < known->count && vf_spend(v, length); n++) {
        const uint32_t *old = row_of(v, known, n);
        uint32_t match = find_row(v, arriving, from, *old);

        if (match == count_of(arriving))
            continue;
        const uint32_t *other = row_of(v, arriving, match);
        for (uint32_t i = 0; i < length; i++) {
            gains_bits |= (other[i] & ~old[i]) != 0;
            if (merged)
                merged->rows[(size_t)count * length + i] = old[i] | other[i];
        }
        from = match + 1;
        count++;
    }
    if (merged)
        merged->count = count;
    return gains_bits || count < known->count;
}

const VfCalls *vf_merge_calls(VfVerifier *v, const VfCalls *arriving, const VfCalls *known)
{
    if (!known || arriving == known || !merge_rows(v, arriving, known, NULL))
        return known;
    VfCalls *merged = resize(v, NULL, known->count);
    if (merged)
        merge_rows(v, arriving, known, merged);
    return count_of(merged) ? merged : NULL;
}

/* A subroutine could not tell the objects of its callers apart. */
static void forget_new_objects(VfVerifier *v)
{
    VfFrame *frame = &v->frame;

    vf_spend(v, frame->local_count + frame->depth);
    for (uint32_t i = 0; i < frame->local_count; i++)
        if (vf_is_new(frame->locals[i]))
            vf_set_local(v, i, VF_TOP);
    for (uint32_t i = 0; i < frame->depth; i++)
        if (vf_is_new(frame->stack[i]))
            frame->stack[i] = VF_TOP;
}

void vf_call_subroutine(VfInference *inference, const CfInstruction *jsr)
{
    VfVerifier *v = inference->v;
    uint32_t count = count_of(inference->calls);
    VfJoin *ret = inference->join_at[jsr->bci]->ret;

    if (find_row(v, inference->calls, 0, jsr->target) < count)
        vf_reject(v, "Recursive call to jsr entry");
    VfCalls *deeper = resize(v, inference->calls, count + 1);
    if (v->fault)
        return;
    deeper->rows[(size_t)count * row_length(v)] = jsr->target;
    inference->calls = deeper;
    forget_new_objects(v);
    vf_flow_to(inference, jsr->target);
    if (ret)
        vf_schedule(inference, ret);
}

/* The two sources may each supply one half of a long or double. */
static void drop_lone_halves(VfFrame *frame)
{
    for (uint32_t i = 0; i < frame->local_count; i++) {
        VfType type = frame->locals[i];

        if (vf_is_wide(type) && vf_local(frame, i + 1) == vf_high_half(type))
            i++;
        else if (vf_is_wide(type) || vf_is_high_half(type))
            frame->locals[i] = VF_TOP;
    }
}

static void combine_locals(VfVerifier *v, const uint32_t *row, const VfFrame *at_ret,
                           const VfFrame *at_jsr)
{
    VfFrame *frame = &v->frame;

    frame->local_count = MAX(at_ret->local_count, at_jsr->local_count);
    vf_spend(v, 4 * frame->local_count);
    for (uint32_t i = 0; i < frame->local_count; i++)
        frame->locals[i] = vf_local(uses(row, i) ? at_ret : at_jsr, i);
    drop_lone_halves(frame);
    v->saved_locals = NULL;
    v->changed = VF_ALL_LOCALS;
}

static void return_to_callers(VfInference *inference, VfJoin *ret, uint32_t entry)
{
    VfVerifier *v = inference->v;
    const VfCalls *calls = inference->calls;
    uint32_t level = find_row(v, calls, 0, entry);
    VfFrame at_ret = v->frame;

    if (level == count_of(calls)) {
        vf_reject(v, "Illegal return from subroutine");
        return;
    }
    at_ret.locals = vf_save_locals(v);
    inference->calls = level ? resize(v, calls, level) : NULL;
    for (VfJoin *jsr = inference->join_at[entry]->first_caller; jsr && vf_spend(v, 4);
         jsr = jsr->next_caller) {
        uint32_t next = jsr->frame.bci + cf_op_info[v->code->bytes[jsr->frame.bci]].length;

        if (jsr->ret && jsr->ret != ret)
            vf_reject(v, "Multiple returns to single jsr");
        jsr->ret = ret;
        if (jsr->is_reached)
            combine_locals(v, row_of(v, calls, level), &at_ret, &jsr->frame);
        if (jsr->is_reached || next == v->code->length)
            vf_flow_to(inference, next);
    }
}

void vf_return_from_subroutine(VfInference *inference, const CfInstruction *ret)
{
    VfVerifier *v = inference->v;
    VfType address = vf_local(&v->frame, ret->index);

    if (!vf_is_return_address(address)) {
        if (vf_reject_local(v, ret->index, address))
            vf_explain_slot(v, "locals", ret->index, address, "returnAddress");
        return;
    }
    forget_new_objects(v);
    return_to_callers(inference, inference->join_at[ret->bci], address & VF_BCI_MASK);
}
