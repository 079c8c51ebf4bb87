#include "translator.h"

Op *emit(Translator *t, OpKind kind, uint32_t a, uint32_t b, int32_t k)
{
    /* A call is filled in after both its ops exist, so the arrays never move between the two. */
    if (t->length + CALL_LENGTH > t->capacity && kind != OP_CALL_TAIL) {
        t->capacity = t->capacity * 2 + 64;
        t->ops = g_renew(Op, t->ops, t->capacity);
        t->info = g_renew(OpInfo, t->info, t->capacity);
    }
    t->info[t->length] = (OpInfo){t->now.bci, kind, t->current_roots};
    t->ops[t->length] = (Op){.a = (uint16_t)a, .b = (uint16_t)b, .k = k};
    return &t->ops[t->length++];
}

/* Several slots may stand for one register, which is listed once. */
static void note_root(Translator *t, uint16_t reg)
{
    Noted *noted = &t->noted[reg];

    if (noted->note == t->note_count)
        return;
    noted->note = t->note_count;
    if (!noted->root || g_array_index(t->roots, Root, noted->root).below != t->current_roots) {
        noted->root = t->roots->len;
        g_array_append_vals(t->roots, &(Root){t->current_roots, reg}, 1);
    }
    t->current_roots = noted->root;
}

void note_roots(Translator *t)
{
    t->note_count++;
    t->current_roots = 0;
    for (uint32_t i = 0; i < t->depth; i++)
        if (t->stack[i].is_reference && t->stack[i].place == IN_REGISTER)
            note_root(t, t->stack[i].reg);
}

static void *keep(const Translator *t, const void *data, size_t size)
{
    return memcpy(vm_class_alloc(vm_method_owner(t->method), size), data, size);
}

static void patch(const Translator *t, const Code *code, uint32_t *target)
{
    *target = vm_narrow(&code->ops[t->op_of_bci[*target]]);
}

static void patch_targets(const Translator *t, const Code *code, Op *op, OpKind kind)
{
    if (kind >= OP_IF_EQ && kind <= OP_GOTO)
        patch(t, code, &op->pointer);
    if (kind != OP_TABLE_SWITCH && kind != OP_LOOKUP_SWITCH)
        return;
    Cases *cases = vm_widen(op->pointer);
    uint32_t *targets = cases->words + (kind == OP_LOOKUP_SWITCH ? cases->count : 0);
    patch(t, code, &cases->fallback);
    for (uint32_t i = 0; i < cases->count; i++)
        patch(t, code, &targets[i]);
}

static const uint32_t *handler_ops(const Translator *t, const Code *code)
{
    uint32_t count = t->code ? t->code->handler_count : 0;
    uint32_t *targets = vm_class_alloc(vm_method_owner(t->method), count * sizeof *targets);

    for (uint32_t i = 0; i < count; i++) {
        targets[i] = t->code->handlers[i].target;
        patch(t, code, &targets[i]);
    }
    return targets;
}

Code *finish_code(Translator *t)
{
    size_t size = sizeof(Code) + t->length * sizeof(Op);
    char *memory = vm_class_alloc(vm_method_owner(t->method), size + sizeof(VmValue));
    Code *code = (Code *)(memory + (uintptr_t)memory % _Alignof(Code));

    code->method = t->method;
    code->info = keep(t, t->info, t->length * sizeof(OpInfo));
    code->roots = keep(t, t->roots->data, t->roots->len * sizeof(Root));
    code->handlers = handler_ops(t, code);
    code->length = t->length;
    code->frame_size = t->frame_size;
    code->monitor = t->monitor;
    code->is_watched = t->is_watched;
    code->start = t->info[0].kind == OP_COUNT_CALL;
    if (t->is_unfused)
        code->op_of_bci = vm_narrow(keep(t, t->op_of_bci, t->code->length * sizeof(uint32_t)));
    memcpy(code->ops, t->ops, t->length * sizeof(Op));
    for (uint32_t i = 0; i < t->length; i++)
        patch_targets(t, code, &code->ops[i], t->info[i].kind);
    interp_install_all(code);
    return code;
}
