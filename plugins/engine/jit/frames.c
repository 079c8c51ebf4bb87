/* Compiled frames as the runtime sees them: each inlined method has its own. A VmFrame's `place` is
 * the return slot, and its `pc` the record of the frame. */
#include "jit.h"

void patch_return(uintptr_t *slot)
{
    slot[1] = return_address(slot);
    slot[0] = gates.invalid_frame;
}

char *frame_identity(const VmEntry *entry, const uintptr_t *slot, const Compiled *code)
{
    return code->entry_bci == IR_USUAL_ENTRY ? (char *)(slot + 1) : (char *)entry;
}

static void visit_entries(VmEntry *entry, void *visit)
{
    for (; entry; entry = entry->previous) {
        for (uintptr_t *slot = (uintptr_t *)entry->slots;
             entry->pc == COMPILED_ENTRY && *slot != gates.leave;) {
            Compiled *code = code_at_address(return_address(slot));
            ((void (*)(uintptr_t *, Compiled *))visit)(slot, code);
            slot = caller_slot(slot, code);
        }
    }
}

void visit_compiled_frames(void (*visit)(uintptr_t *slot, Compiled *code))
{
    vm_visit_entries(visit_entries, (void *)visit);
}

static const Compiled *code_of_frame(const VmFrame *frame)
{
    return code_at_address(return_address(frame->place));
}

static bool next_compiled_frame(const VmEntry *entry, VmFrame *frame)
{
    const Compiled *code = frame->place ? code_of_frame(frame) : NULL;
    SiteInfo site;

    frame->pc = code ? frame_read(code, frame->pc).outer : NULL;
    if (!frame->pc) {
        const uintptr_t *slot =
            code ? caller_slot(frame->place, code) : (const uintptr_t *)entry->slots;
        if (!slot || *slot == gates.leave)
            return false;
        frame->place = slot;
        code = code_of_frame(frame);
        if (!site_find(code, return_address(slot), &site))
            return false;
        frame->pc = site.frame;
    }
    FrameInfo info = frame_read(code, frame->pc);
    frame->method = info.method;
    frame->bci = info.bci;
    frame->slots = (VmValue *)(frame_identity(entry, frame->place, code) + info.depth);
    frame->classes = info.outer ? NULL : code->classes;
    return true;
}

bool next_frame(const VmEntry *entry, VmFrame *frame)
{
    return entry->pc == COMPILED_ENTRY ? next_compiled_frame(entry, frame)
                                       : interp_next_frame(entry, frame);
}

/* The code's own method has the references of all that are inlined in it. */
void visit_frame(const VmFrame *frame, VmVisitor *visitor)
{
    SiteInfo site;

    if (!frame->place)
        interp_visit_frame(frame, visitor);
    else if (!frame_read(code_of_frame(frame), frame->pc).outer &&
             site_find(code_of_frame(frame), return_address(frame->place), &site))
        site_visit_roots(&site, (uintptr_t *)frame->place, visitor);
}

VmRef read_reference(const VmFrame *frame, uint32_t index)
{
    if (!frame->place)
        return frame->slots[index].ref;
    ValueReader reader = {frame_read(code_of_frame(frame), frame->pc).values,
                          (uintptr_t *)frame->place, 0};
    FrameValue local = value_read(&reader);
    while (index--)
        local = value_read(&reader);
    return local.kind == VALUE_REFERENCE ? local.value.ref : 0;
}
