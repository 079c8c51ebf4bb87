/* The types of a frame's slots, which follow from the instructions that have run in it. */
#include "observe/collections.h"
#include "runtime/heap.h"
#include "trace/trace.h"
#include <jvmkit/descriptor.h>

enum { LONGEST_SHUFFLE = 4 };

static Slot new_slot(char type)
{
    return (Slot){.type = type, .collections = vm_tally(VM_TALLY_ALL)->count};
}

/* Returns the index after the value. */
static uint32_t put(TracedFrame *frame, uint32_t index, Slot slot)
{
    if (index && cf_type_slots(frame->slots[index - 1].type) == 2)
        frame->slots[index - 1] = (Slot){0};
    frame->slots[index++] = slot;
    if (cf_type_slots(slot.type) == 2)
        frame->slots[index++] = (Slot){0};
    return index;
}

TracedFrame *frame_new(TracedFrame *caller, VmMethod *method, const VmValue *values)
{
    const CfCode *code = method->code;
    size_t slots = MAX(code->max_locals, method->argument_slots) + code->max_stack;
    TracedFrame *frame = g_malloc0(sizeof *frame + slots * sizeof(Slot));
    uint32_t index = vm_is_static(method) ? 0 : put(frame, 0, new_slot('L'));

    for (CfParameters p = cf_parameters(lk_text(method->lk.descriptor)); cf_parameters_next(&p);)
        index = put(frame, index, new_slot(p.type.bytes[0]));
    frame->caller = caller;
    frame->method = method;
    frame->values = values;
    frame->top = code->max_locals;
    frame->depth = caller ? caller->depth + 1 : 1;
    frame->indent = caller ? caller->indent + caller->was_shown : 0;
    frame->shown_line = -1;
    return frame;
}

void frame_advance(TracedFrame *frame, const CfInstruction *instruction)
{
    CfStackEffect effect = cf_stack_effect(frame->method->lk.owner->file, instruction);
    Slot popped[LONGEST_SHUFFLE];

    frame->top -= effect.pops;
    if (instruction->opcode >= CF_OP_ISTORE && instruction->opcode <= CF_OP_ASTORE) {
        put(frame, instruction->index, frame->slots[frame->top]);
    } else if (effect.shuffle) {
        memcpy(popped, &frame->slots[frame->top], effect.pops * sizeof *popped);
        for (uint32_t i = 0; i < effect.pushes; i++)
            frame->slots[frame->top++] = popped[effect.shuffle[i] - '0'];
    } else if (effect.pushes) {
        frame->top = put(frame, frame->top, new_slot(effect.type));
    }
}

void frame_catch(TracedFrame *frame)
{
    frame->top = put(frame, frame_local_count(frame), new_slot('L'));
}

/* A collector leaves a slot behind as soon as the code has no more use for it. */
static bool is_root(const TracedFrame *frame, uint32_t index)
{
    if (index < frame_local_count(frame))
        return vm_local_is_live(frame->method, frame->bci, index);
    const VmStackShape *shape = vm_stack_shape(frame->method, frame->bci);
    while (shape->depth > index + 1 - frame_local_count(frame))
        shape = shape->below;
    return shape->is_reference;
}

static void add_reference(GString *out, TracedFrame *frame, uint32_t index, Detail detail)
{
    Slot *slot = &frame->slots[index];
    const VmObject *object = vm_decode(frame->values[index].ref);

    if (object && (slot->collections == vm_tally(VM_TALLY_ALL)->count || is_root(frame, index)))
        slot->key = object_key(object);
    else if (object && !(slot->key && (object = object_of_key(slot->key))))
        return text_add(out, slot->key ? "(collected)" : "(dead)");
    add_value(out, 'L', vm_object_value(object), detail);
}

/* Appends "1:name=", and returns the local's type. Only the declaration tells what an int is. */
static char add_local(GString *out, const TracedFrame *frame, uint16_t index)
{
    const CfClass *file = frame->method->lk.owner->file;
    CfText name = cf_code_local_name(file, frame->method->code, frame->bci, index);
    CfText declared = cf_code_local_type(file, frame->method->code, frame->bci, index);
    char type = frame->slots[index].type;

    if (!name.bytes && !index && !vm_is_static(frame->method))
        name = cf_text("this");
    g_string_append_printf(out, "%u%s%.*s=", index, name.bytes ? ":" : "", (int)name.length,
                           name.bytes ? name.bytes : "");
    if (type == 'I' && declared.length && (*declared.bytes == 'Z' || *declared.bytes == 'C'))
        return *declared.bytes;
    return type;
}

bool frame_add_slot(GString *out, TracedFrame *frame, uint32_t index, Detail detail)
{
    char type = frame->slots[index].type;

    if (!type)
        return false;
    if (index < frame_local_count(frame))
        type = add_local(out, frame, (uint16_t)index);
    if (cf_type_is_reference(type))
        add_reference(out, frame, index, detail);
    else
        add_value(out, type, frame->values[index], detail);
    return true;
}

void frame_add_slots(GString *out, TracedFrame *frame, uint32_t first, uint32_t end, Detail detail)
{
    for (const char *separator = ""; first < end; first++) {
        if (!frame->slots[first].type)
            continue;
        text_add(out, separator);
        frame_add_slot(out, frame, first, detail);
        separator = ", ";
    }
}
